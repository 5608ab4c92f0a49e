"""One run of the autograder, from an upload to its results."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from grader.api.autograder.attempts import Attempts
from grader.api.autograder.outcome import at_once, published, scaled_score
from grader.api.autograder.reading import NotMarkedError, own_answers, read_files, student_of
from grader.course.assignment import Assignment
from grader.course.results import rulings
from grader.exchange.gradescope.metadata import History, Metadata, Upload
from grader.exchange.gradescope.results import Published, results_json

_GAP = (
    "Gradescope did not pass on what an earlier upload held, so its answers, tries and time are not counted. "
    "Compare the submission history."
)


class Run:
    def __init__(self, assignment: Assignment, metadata: Metadata, tell_staff: Callable[[str], None]) -> None:
        self._assignment, self._metadata, self._tell_staff = assignment, metadata, tell_staff
        self._layout, self._say = assignment.layout, assignment.layout.spec.say
        self._notices: list[str] = []
        self._history: History = metadata.history

    def results(self, folder: Path) -> bytes:
        try:
            return self._marked(self._taken_in(folder))
        except NotMarkedError as error:
            # Gradescope shows a message only beside a score. This one is hidden, and no question has points.
            title = self._say("Not marked yet")
            self._tell_staff(f"NOT MARKED, so the 0 is no mark: {error}")
            text = "\n\n".join([f"{title.upper()}. {self._say('This is not a zero.')} {error}", *self._notices])
            return results_json(Decimal(0), text, [Published(title, text)], self._history)

    def _taken_in(self, folder: Path) -> Attempts:
        assignment, metadata, say = self._assignment, self._metadata, self._say
        items = read_files(assignment, folder)
        student = student_of(assignment, metadata.accounts, items)
        self._tell_staff(f"Student {student}, at {metadata.time:%Y-%m-%d %H:%M:%S %z}.")
        if not metadata.accounts:
            self._notices.append(f"A test run, as the student {student}.")
        extension = metadata.accounts[0].extension if metadata.accounts else None
        attempts = Attempts(assignment, student, metadata.history, extension)
        found = own_answers(assignment, student, items, metadata.time)
        self._notices += found.notices
        self._refer(found.for_staff)
        upload = Upload(metadata.time, found.code, found.answers)
        if attempts.is_after_solutions(upload):
            self._notices.append(say("This upload came after worked solutions were sent, so it was not counted."))
            self._refer(["This upload came after worked solutions were sent, and was not counted."])
        elif not found.answers and attempts.uploads:
            self._notices.append(say("No answers were found in this upload. Your earlier ones stand."))
        elif settled := attempts.add(upload):
            self._notices.append(
                say(
                    "Your earlier answer to {labels} stands, since it was correct or no tries are left.",
                    labels=", ".join(settled),
                )
            )
        if metadata.history.has_gap:
            self._notices.append(
                say("An earlier upload could not be looked up. Check that all your answers are listed here.")
            )
            self._refer([_GAP])
        self._history = replace(metadata.history, uploads=attempts.uploads)
        return attempts

    def _marked(self, attempts: Attempts) -> bytes:
        layout, say, scored = self._layout, self._say, attempts.scored()
        ruled = rulings(self._assignment)
        excused = [
            each.label
            for each in scored.marks
            if each.label in attempts.case.excused and ruled.get(each.label) != "void"
        ]
        total = None if scored.score is None else scaled_score(layout, scored, excused)
        if total is None and ("" in attempts.case.excused or scored.score is not None):
            raise NotMarkedError(say("You are excused from this assignment."))
        if total is None:
            raise NotMarkedError(
                say(
                    "No answers were taken. Upload your own sheet, filled in and saved (not printed or scanned), "
                    "or a text file with lines such as `{label}: 2.35`.",
                    label=scored.marks[0].label,
                )
            )
        self._refer([f"{mark.label}: {mark.review}" for mark in scored.marks if mark.review])
        self._refer([f"{label}: excused." for label in excused if layout.question(label).kind == "manual"])
        parts = [published(layout, mark) for mark in scored.marks]
        if waiting := [mark.label for mark in scored.marks if mark.review]:
            parts.append(Published(say("Some answers await a person, so this score may rise."), ", ".join(waiting)))
        if total != scored.score:
            scaled = say("You are excused from {labels}, so your score is scaled up.", labels=", ".join(excused))
            parts.append(Published(scaled, f"{scored.score} → {total}"))
        closing = say("Your points and the answers are shown when grades are published.")
        listed = "\n".join(at_once(layout, attempts))
        return results_json(total, "\n\n".join([*self._notices, listed, closing]), parts, self._history)

    def _refer(self, matters: Sequence[str]) -> None:
        for matter in matters:
            self._tell_staff(f"NEEDS A PERSON: {matter}")
