"""The rules of a student's own page: when it is open, how many tries are left, and what a hand-in would count."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from functools import cached_property

from grader.course.answers import states, submissions_in_order
from grader.course.assignment import Assignment
from grader.course.cases import cases, is_on_present_data
from grader.course.release import window_of
from grader.course.results import results_of, rulings
from grader.course.scoring import score
from grader.documents.online import Window
from grader.documents.results import Mark, StudentResult
from grader.marking.typed import is_blank
from grader.spec.model import Question, Spec
from grader.store.records import Draft, Received
from grader.workers import Workers

USUAL_TRIES = 3
MAX_CHARACTERS = 20_000  # in one answer
MAX_HAND_INS = 500  # of one student


def tries_allowed(spec: Spec, question: Question) -> int | None:
    """None is any number. Where no verdict is shown, another try tells the student nothing."""
    if spec.resubmissions == "first":
        return 1
    if question.kind == "manual" or question.tries == "unlimited" or (spec.holds_feedback and not question.tries):
        return None
    return int(question.tries or (1 if question.choices else USUAL_TRIES))


class OnlineWork:
    """One student's page at one moment."""

    def __init__(self, assignment: Assignment, student: str, moment: datetime) -> None:
        self._assignment, self._moment, self._spec = assignment, moment, assignment.layout.spec
        self.case = cases(assignment, student)[student]
        self.handout = self.case.handout
        self.questions = assignment.layout.questions_of(self.handout)
        self.entries = [
            each for each in self.case.received if each.kind == "online" and each.state in ("counted", "held")
        ]
        draft = assignment.store.get(Draft, student)
        self.draft = (
            draft if draft and draft.code == self.handout.code else Draft(student, self.handout.code, {}, {}, moment)
        )

    @cached_property
    def window(self) -> Window:
        return window_of(self._assignment, self.handout, self.case.extension, self._moment)

    @cached_property
    def result(self) -> StudentResult:
        return results_of(self._assignment, [self.case], Workers(count=1))[0]

    @cached_property
    def marks(self) -> dict[str, Mark]:
        """By label, those that the student may see. Until release that is the checker's word on their last tries.

        A marker's comment may hold the key, and a verdict on what came another way would be a free try.
        """
        if self.window.is_released:
            return {mark.label: mark for mark in self.result.marks if self.result.score is not None}
        if self._spec.holds_feedback or not self.entries:
            return {}
        excused = [label for label in self.case.excused if label]  # one who is excused from it all may still try
        own = replace(self.case, received=self.entries, overrides={}, kept={}, rubric={}, excused=excused)
        if own == self.case and self._spec.resubmissions != "best":
            marks = self.result.marks
        else:
            marks = score(self._assignment.layout, rulings(self._assignment), own, rule="latest").marks
        counted = {label for label in self.questions if (last := self.last_try(label)) and last.state == "counted"}
        return {mark.label: mark for mark in marks if mark.label in counted - self.other_answers.keys()}

    @cached_property
    def other_answers(self) -> dict[str, str]:
        """By label, those that stand now and came another way. A machine's reading is no text of the student's."""
        if len(self.entries) == len(self.case.received):
            return {}
        rule = "first" if self._spec.resubmissions == "first" else "latest"
        sheets = list(states(rule, submissions_in_order(self._assignment.layout, self.case), list(self.questions)))
        standing = sheets[-1].items() if sheets else ()
        return {
            label: each.text if each.doubt is None else ""
            for label, each in standing
            if not (each.is_online or each.is_empty_box)
        }

    def unsent(self) -> list[str]:
        """The labels that handing in would count."""
        return [label for label in self.questions if self.is_new(label)]

    def tries(self, label: str) -> list[Received]:
        layout = self._assignment.layout
        given = [each for each in self.entries if label in each.answers]
        return [each for each in given if is_on_present_data(layout, self.handout, each, label)]

    def last_try(self, label: str) -> Received | None:
        return next(reversed(self.tries(label)), None)

    def tries_left(self, label: str) -> int | None:
        allowed = tries_allowed(self._spec, self.questions[label])
        return None if allowed is None else max(0, allowed - len(self.tries(label)))

    def is_settled(self, label: str) -> bool:
        """No try is left, or none could do better."""
        if self._spec.resubmissions == "first" and self.other_answers.get(label):
            return True
        return self.tries_left(label) == 0 or (label in self.marks and self.marks[label].verdict == "correct")

    def handed_in(self, label: str) -> tuple[str, list[str]]:
        last = self.last_try(label)
        return (last.answers[label], last.files.get(label, [])) if last else ("", [])

    def in_box(self, label: str) -> tuple[str, list[str]]:
        """The text and the files that the student's page shows."""
        text, files = self.handed_in(label)
        if self.is_settled(label):
            return text, files
        return self.draft.answers.get(label, text), self.draft.files.get(label, files)

    def is_new(self, label: str) -> bool:
        """Handing in would count it. An emptied box takes nothing back, and the same answer again costs no try."""
        text, files = self.in_box(label)
        return (text, files) != self.handed_in(label) and bool(files or not is_blank(text))

    def type(self, answers: Mapping[str, str], files: Mapping[str, list[str]] = {}) -> None:
        """Into the draft, which is then the caller's to save."""
        typed = {label: text for label, text in answers.items() if label in self.questions}
        self.draft = replace(
            self.draft, answers=self.draft.answers | typed, files=self.draft.files | dict(files), time=self._moment
        )
