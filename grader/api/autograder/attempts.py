"""One student's uploads so far: which answers count, and how many tries are left."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache

from grader.api.autograder.frozen import unseen_overrides
from grader.course.assignment import Assignment
from grader.course.cases import Case, cases, is_on_present_data
from grader.course.online import tries_allowed
from grader.course.results import rulings
from grader.course.scoring import Scored, basis, score
from grader.documents.results import Mark
from grader.exchange.gradescope.metadata import History, Upload
from grader.exchange.identity import Identity
from grader.formula.time_limit import limited
from grader.marking.verdicts import Marker
from grader.store.records import Issue, Received, Release


class Attempts:
    def __init__(self, assignment: Assignment, student: str, history: History, extension: datetime | None) -> None:
        """`extension` is Gradescope's. The later of it and ours holds."""
        self._assignment, self._layout, self.uploads = assignment, assignment.layout, list(history.uploads)
        # Where the tries are not known, a verdict could be a free one.
        self.shows_verdicts = not (self._layout.spec.holds_feedback or history.has_gap)
        self._issues = {each.code: each for each in assignment.store.all(Issue, student)}
        self.case = cases(assignment, student)[student]
        if extension and (deadline := self._layout.spec.deadline):
            self.case = replace(self.case, extension=max(extension, self.case.extension or deadline.time))
        self.is_unreadable = cache(self._is_unreadable)

    def is_after_solutions(self, upload: Upload) -> bool:
        if self.case.extension and upload.time <= self.case.extension:
            return False
        issued = max(each.time for each in self._issues.values())
        return any(issued < each.time < upload.time for each in self._assignment.store.all(Release))

    def add(self, upload: Upload) -> list[str]:
        """Keeps the answers that are new. Returns the labels of those that came after a question was settled."""
        marks = self.last_tries()
        new = {
            label: text
            for label, text in upload.answers.items()
            if label in marks and self._is_current(upload, label) and [text] != self._texts(label)[-1:]
        }
        settled = [label for label in marks if label in new and self.is_settled(marks[label])]
        if taken := {label: text for label, text in new.items() if label not in settled}:
            self.uploads.append(replace(upload, answers=taken))
        return settled

    def tries_left(self, label: str) -> int | None:
        """An answer that cannot be read gets no verdict, and so costs no try."""
        allowed = tries_allowed(self._layout.spec, self._layout.question(label))
        used = sum(not self.is_unreadable(label, text) for text in self._texts(label))
        return None if allowed is None else max(0, allowed - used)

    def is_settled(self, mark: Mark) -> bool:
        """No try is left, or the student has been told that none could do better."""
        return (self.shows_verdicts and mark.verdict == "correct") or self.tries_left(mark.label) == 0

    def last_tries(self) -> dict[str, Mark]:
        """By label, the checker's word alone, since a marker's comment may hold the key."""
        case = replace(self.case, received=self._entries(self.uploads), overrides={}, kept={}, rubric={})
        return {mark.label: mark for mark in self._score(case, "latest").marks}

    def scored(self) -> Scored:
        case = replace(self.case, received=self._entries(self.uploads))
        overrides = dict(case.overrides)
        # Points that were set without an answer in the ledger are for the one that Gradescope had at the time.
        for label, time in unseen_overrides(self._assignment, case.handout.student.id).items():
            by_then = [each for each in self.uploads if each.time <= time]
            seen = self._entries(by_then if any(label in each.answers for each in by_then) else self.uploads)
            marks = score(self._layout, {}, replace(case, received=seen, overrides={}, excused=())).marks
            if label in overrides and (mark := next((each for each in marks if each.label == label), None)):
                answer, key = basis(mark).partition("-")[0], overrides[label].basis.partition("-")[2]
                overrides[label] = replace(overrides[label], basis=f"{answer}-{key}")
        return self._score(replace(case, overrides=overrides))

    def _score(self, case: Case, rule: str = "") -> Scored:
        return score(self._layout, rulings(self._assignment), case, rule=rule)

    def _texts(self, label: str) -> list[str]:
        return [each.answers[label] for each in self.uploads if label in each.answers and self._is_current(each, label)]

    def _is_current(self, upload: Upload, label: str) -> bool:
        is_asked = upload.code in self._issues and label in self._layout.labels.values()
        return is_asked and is_on_present_data(self._layout, self.case.handout, self._entry(upload, 0), label)

    def _entries(self, uploads: Sequence[Upload]) -> list[Received]:
        """Without the unreadable answers that were typed again, which under `first` would be the ones to count."""
        entries, later = list[Received](), set[str]()
        for number, upload in reversed(list(enumerate(uploads, 1))):
            answers = {
                label: text
                for label, text in upload.answers.items()
                if self._is_current(upload, label) and not (label in later and self.is_unreadable(label, text))
            }
            later |= answers.keys()
            if answers:
                entries.append(self._entry(replace(upload, answers=answers), number))
        return entries[::-1]

    def _entry(self, upload: Upload, number: int) -> Received:
        return Received(
            number=number,
            recorded_in=0,
            kind="online",
            digest="",
            source="Gradescope",
            path="",
            identity=Identity(),
            recorded=upload.time,
            answers=upload.answers,
            time=upload.time,
            student=self.case.handout.student.id,
            issue=self._issues[upload.code].number,
            is_proven=True,
            state="counted",
        )

    def _is_unreadable(self, label: str, text: str) -> bool:
        question = self._layout.question(label)
        try:
            with limited():
                marker = Marker(self.case.handout.variant(self._layout.problem_of(label)), self._layout.spec.say)
                return marker.alone(question, text).verdict == "unreadable"
        except Exception:  # marking meets the same fault and gives no verdict, so this costs no try either
            return True
