"""What a person decides. Each is recorded at once, and shows in the results with the next `grade`."""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Literal

from grader.api.grading import moment
from grader.api.opening import OpenAssignment, StrPath, open_assignment
from grader.api.taking_in import take_edits
from grader.course import decisions
from grader.course.ledger import record_effects, recording
from grader.course.results import result_of
from grader.documents.results import Intake
from grader.errors import GraderError, require_one_of
from grader.store.records import Excuse, Extension, Override, Ruling
from grader.workers import Workers


@contextmanager
def _deciding(folder: StrPath, what: str, student: str | None = None) -> Iterator[OpenAssignment]:
    """What was typed into review.csv before this decision is recorded before it, and so gives way to it."""
    with open_assignment(folder, shows_notes=False) as assignment, Workers() as workers:
        intake = Intake()
        take_edits(assignment, workers, intake)
        if intake.refused:
            raise GraderError("\n".join([*intake.refused, "The other rows were applied. Run this command again."]))
        with recording(assignment, what, workers):
            yield assignment
        if student is not None:
            record_effects(assignment.store, [result_of(assignment, assignment.find(student).id)])
            assignment.store.commit()


def override(
    folder: StrPath, student: str, question: str, points: Decimal | float | str | None, comment: str = ""
) -> None:
    """Set the points for one answer, with a comment that the student reads. `None` takes an override back."""
    with _deciding(
        folder, f"override {student} {question} {'--undo' if points is None else points}", student
    ) as opened:
        found, asked = opened.find(student).id, opened.layout.question(question)
        if points is None:
            opened.store.delete(Override, found, opened.layout.labels[asked.name])
        else:
            opened.store.put([decisions.override_for(opened, found, asked, str(points), comment)])


def rule(folder: StrPath, question: str, ruling: Literal["void", "full"] | None) -> None:
    """Take a question out of the total, give its points to everyone, or with `None` mark it as usual again."""
    require_one_of("ruling", ruling, ("void", "full", None))
    option = {"void": "", "full": " --give", None: " --undo"}[ruling]
    with _deciding(folder, f"void {question}{option}") as assignment:
        label = assignment.layout.labels[assignment.layout.question(question).name]
        if ruling:
            assignment.store.put([Ruling(label, ruling)])
        else:
            assignment.store.delete(Ruling, label)


def assign(folder: StrPath, item: str, student: str) -> None:
    """Decide on something held in review.csv: `student` is whose it is, or `accept`, `attempt` or `ignore`."""
    with _deciding(folder, f"assign {item} {student}") as assignment:
        if decisions.is_resemblance(item):
            decisions.dismiss(assignment, item, student, Workers(count=1))
        else:
            entries = decisions.entries_called(assignment.received(), item)
            assignment.store.put(decisions.decided(assignment, entries, student, decisions.BY_COMMAND))


def extend(folder: StrPath, student: str, due: str) -> None:
    """Give one student another deadline."""
    with _deciding(folder, f"extend {student} {due}", student) as assignment:
        spec = assignment.layout.spec
        if spec.deadline is None:
            raise GraderError("Nothing can be late, since the spec has no due date with a time zone.")
        assignment.store.put([Extension(assignment.find(student).id, moment(spec, due))])


def excuse(folder: StrPath, student: str, question: str | None = None, *, undo: bool = False) -> None:
    """Take one question out of one student's total, or without a question excuse them from the assignment."""
    words = ["excuse", student, question, "--undo" if undo else None]
    with _deciding(folder, " ".join(filter(None, words)), student) as assignment:
        found, layout = assignment.find(student).id, assignment.layout
        label = "" if question is None else layout.labels[layout.question(question).name]
        if undo:
            assignment.store.delete(Excuse, found, label)
        else:
            assignment.store.put([Excuse(found, label)])
