"""What a person decides. Each is recorded at once, and shows in the results with the next `grade`.

`by` is someone at the desk. Their decision waits for no command, and is refused if another came since they looked.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from typing import Literal

from grader.api.grading import moment
from grader.api.opening import OpenAssignment, StrPath, open_assignment
from grader.api.taking_in import take_edits
from grader.course import decisions
from grader.course.hand_marking import Decider, refuse_if_decided
from grader.course.ledger import recording, recording_for, score_last_change
from grader.course.release import set_solutions
from grader.course.sittings import set_version, versions_held
from grader.course.ties import Tying, copy_called, seat_for_pages
from grader.documents.results import Intake
from grader.errors import GraderError, require_one_of
from grader.store.records import Excuse, Extension, Issue, Override, Received, Ruling
from grader.workers import Workers


@contextmanager
def deciding(folder: StrPath, what: str, by: Decider | None, student: str | None = None) -> Iterator[OpenAssignment]:
    """Before a command's decision, what was typed into review.csv is recorded, and so gives way to it."""
    with (
        open_assignment(folder, "append" if by else "write", shows_notes=False, author=by.name if by else "") as opened,
        Workers() as workers,
    ):
        intake = Intake()
        if not by:
            take_edits(opened, workers, intake)
        if intake.refused:
            raise GraderError("\n".join([*intake.refused, "The other rows were applied. Run this command again."]))
        score_last_change(opened, workers)
        with recording_for(opened, [opened.find(student).id], what) if student else recording(opened, what, workers):
            yield opened
        if by:  # or else the next student to hand in would wait for the class to be marked
            score_last_change(opened, workers)
            opened.store.commit()


def override(
    folder: StrPath,
    student: str,
    question: str,
    points: Decimal | float | str | None,
    comment: str = "",
    *,
    by: Decider | None = None,
) -> None:
    """Set the points for one answer, with a comment that the student reads. `None` takes an override back."""
    what = f"override {student} {question} {'--undo' if points is None else points}"
    with deciding(folder, what, by, student) as opened:
        found, asked = opened.find(student).id, opened.layout.question(question)
        refuse_if_decided(opened.store, by, Override, found, opened.layout.labels[asked.name])
        if points is None:
            opened.store.delete(Override, found, opened.layout.labels[asked.name])
        else:
            decisions.put_override(opened.store, decisions.override_for(opened, found, asked, str(points), comment))


def rule(folder: StrPath, question: str, ruling: Literal["void", "full"] | None, *, by: Decider | None = None) -> None:
    """Take a question out of the total, give its points to everyone, or with `None` mark it as usual again."""
    require_one_of("ruling", ruling, ("void", "full", None))
    option = {"void": "", "full": " --give", None: " --undo"}[ruling]
    with deciding(folder, f"void {question}{option}", by) as assignment:
        label = assignment.layout.labels[assignment.layout.question(question).name]
        refuse_if_decided(assignment.store, by, Ruling, label)
        if ruling:
            assignment.store.put([Ruling(label, ruling)])
        else:
            assignment.store.delete(Ruling, label)


def assign(folder: StrPath, item: str, student: str, *, by: Decider | None = None) -> None:
    """Decide on something held in review.csv: `student` is whose it is, or `accept`, `attempt` or `ignore`.

    An `item` that is the code of an anonymous copy ties that copy to the student.
    """
    with deciding(folder, f"assign {item} {student}", by) as assignment:
        if decisions.is_resemblance(item):
            decisions.dismiss(assignment, item, student, Workers(count=1))
        elif sheet := copy_called(assignment, item):
            tying = Tying(assignment)
            tying.decide(sheet, student)
            tying.finish()
        else:
            entries = decisions.entries_called(assignment.received(), item)
            for entry in entries:
                refuse_if_decided(assignment.store, by, Received, entry.number)
            seat_for_pages(assignment, entries, student)
            assignment.store.put(decisions.decided(assignment, entries, student, decisions.BY_COMMAND))


def extend(folder: StrPath, student: str, due: str, *, by: Decider | None = None) -> None:
    """Give one student another deadline."""
    with deciding(folder, f"extend {student} {due}", by, student) as assignment:
        spec, found = assignment.layout.spec, assignment.find(student).id
        if spec.deadline is None:
            raise GraderError("Nothing can be late, since the spec has no due date with a time zone.")
        refuse_if_decided(assignment.store, by, Extension, found)
        if (time := moment(spec, due)) < spec.deadline.time:
            raise GraderError(f"{due} is before the class's deadline, {spec.due}. Check the date.")
        assignment.store.put([Extension(found, time)])


def excuse(
    folder: StrPath, student: str, question: str | None = None, *, undo: bool = False, by: Decider | None = None
) -> None:
    """Take one question out of one student's total, or without a question excuse them from the assignment."""
    words = ["excuse", student, question, "--undo" if undo else None]
    with deciding(folder, " ".join(filter(None, words)), by, student) as assignment:
        found, layout = assignment.find(student).id, assignment.layout
        label = "" if question is None else layout.labels[layout.question(question).name]
        refuse_if_decided(assignment.store, by, Excuse, found, label)
        if undo:
            assignment.store.delete(Excuse, found, label)
        else:
            assignment.store.put([Excuse(found, label)])


def sat(folder: StrPath, student: str, version: str, *, by: Decider | None = None) -> None:
    """Say which version of the exam a student sat. All their answers are then marked on it."""
    with deciding(folder, f"sat {student} {version}", by, student) as assignment:
        found = assignment.find(student).id
        refuse_if_decided(assignment.store, by, Issue, found)
        set_version(assignment, found, version.strip().upper(), versions_held(assignment))


def tie_copies(folder: StrPath, students: Mapping[str, str], by: Decider) -> dict[str, str]:
    """`students` has a student for each copy's code. Returns why any could not be tied, by its code."""
    refused = {}
    with deciding(folder, f"tie {len(students)} copies to students", by) as assignment:
        tying = Tying(assignment)
        for code, student in students.items():
            try:
                sheet = copy_called(assignment, code)
                if sheet is None or sheet.is_tied:
                    raise GraderError("Someone has decided on this copy meanwhile.")
                tying.decide(sheet, student)
            except GraderError as error:
                refused[code] = str(error)
        tying.finish()
    return refused


def release(folder: StrPath, are_shown: bool = True, *, by: Decider | None = None) -> None:
    """Show students their marks and solutions on their pages, and solutions in their feedback, or stop doing so."""
    with deciding(folder, "release solutions" if are_shown else "withhold solutions", by) as assignment:
        set_solutions(assignment, are_shown)
