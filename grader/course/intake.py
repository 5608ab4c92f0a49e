"""Recording what was handed in. Each row or file is counted, held for a person, or skipped with a reason."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path

from grader.course.assignment import Assignment, now
from grader.course.matching import NO_ANSWERS, SubmissionMatcher, file_of
from grader.documents.results import Intake
from grader.exchange.submissions import (
    QuestionName,
    ReadOptions,
    Skipped,
    Submission,
    Unusable,
    read_submissions,
)
from grader.marking.typed import is_blank
from grader.store.records import Received


class Recorder:
    """`received` is the time of submissions that carry none."""

    def __init__(self, assignment: Assignment, options: ReadOptions, received: datetime | None, intake: Intake) -> None:
        self._assignment, self._options, self._received, self._intake = assignment, options, received, intake
        self._matcher, self._now = SubmissionMatcher(assignment, received.isoformat() if received else ""), now()
        self._by_digest = {each.digest: each for each in assignment.store.all(Received)}
        self._changed: list[Received] = []

    def record(self, paths: Sequence[Path]) -> None:
        layout = self._assignment.layout
        names = [QuestionName(question.name, layout.labels[question.name]) for question in layout.questions]
        # The roster may have grown since these came.
        for each in [each for each in self._by_digest.values() if each.state == "held" and not each.student]:
            self._keep(self._matcher.placed(each))
        for path in paths:
            self._matcher.next_batch()
            for item in read_submissions([path], names, self._options):
                if isinstance(item, Skipped):
                    self._intake.skipped.append(f"{item.source}: {item.reason}")
                else:
                    self._take(item)
        self._assignment.store.put(self._changed)

    def _keep(self, item: Received) -> Received:
        self._by_digest[item.digest] = item
        self._changed.append(item)
        return item

    def _take(self, item: Submission | Unusable) -> None:
        new, known = self._as_received(item), self._by_digest.get(item.digest)
        if isinstance(item, Submission) and new.answers == NO_ANSWERS:
            self._intake.skipped.append(f"{item.source}: no answers")
            return
        if known and known.answers == NO_ANSWERS != new.answers:
            new = replace(new, number=known.number)
        elif known:
            self._correct_time(known, new, item)
            if self._matcher.is_superseded(known):
                self._note(
                    f"{file_of(new)} is exactly as it was once before, so the answers that came since still count. "
                    "To go back to it, add an empty line to it and grade it again."
                )
            self._intake.repeated += 1
            return
        whole = self._by_digest.get(item.file_digest) if isinstance(item, Submission) else None
        if whole and whole.answers == NO_ANSWERS and whole.number != new.number:
            self._keep(replace(whole, state="ignored"))  # the file can be read after all
        state = self._keep(self._matcher.placed(new)).state
        self._intake.recorded += state == "counted"
        self._intake.held += state == "held"
        self._intake.repeated += state == "ignored"

    def _as_received(self, item: Submission | Unusable) -> Received:
        claims = json.dumps({name: value for name, value in asdict(item.identity).items() if value})
        number = len(self._by_digest) + 1
        new = Received(number, item.digest, item.source, claims, NO_ANSWERS, "", self._now, False, "", 0, "held", "")
        if isinstance(item, Unusable):
            return replace(new, reason=item.reason)
        time = item.time or self._received
        answers = json.dumps({name: text for name, text in item.answers.items() if not is_blank(text)})
        return replace(new, answers=answers, time=time.isoformat() if time else "", is_marked_late=item.late)

    def _correct_time(self, known: Received, new: Received, item: Submission | Unusable) -> None:
        """A stamp is read anew, as the zone or the date order may have been put right.

        `received` can only make a file earlier: a folder that is graded again also holds what came on time.
        """
        if not isinstance(item, Submission) or new.time in ("", known.time):
            return
        if item.time or (known.time and datetime.fromisoformat(new.time) < datetime.fromisoformat(known.time)):
            self._keep(replace(known, time=new.time))
        else:
            self._note("--received does not make what was already recorded any later.")

    def _note(self, note: str) -> None:
        if note not in self._assignment.folder.notes:
            self._assignment.folder.notes.append(note)
