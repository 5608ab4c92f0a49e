"""What a person decides. Each is recorded at once, and shows in the results with the next `grade`."""

from decimal import Decimal
from typing import Literal

from grader.api.grading import cases, moment
from grader.api.opening import StrPath, open_assignment
from grader.course import review
from grader.errors import GraderError
from grader.store.records import Extension, Override, Ruling


def override(
    folder: StrPath, student: str, question: str, points: Decimal | float | str | None, comment: str = ""
) -> None:
    """Set the points for one answer, with a comment that the student reads. `None` takes an override back."""
    with open_assignment(folder) as assignment:
        found = assignment.directory.find(student).id
        if points is None:
            assignment.store.delete(Override, found, assignment.layout.question(question).name)
        else:
            review.set_points(assignment, cases(assignment)[found], question, str(points), comment)
        assignment.store.commit()


def rule(folder: StrPath, question: str, ruling: Literal["void", "full"] | None) -> None:
    """Take a question out of the total, give its points to everyone, or with `None` mark it as usual again."""
    with open_assignment(folder) as assignment:
        name = assignment.layout.question(question).name
        assignment.store.delete(Ruling, name)
        assignment.store.put([Ruling(name, ruling)] if ruling else [])
        assignment.store.commit()


def assign(folder: StrPath, item: str, student: str) -> None:
    """Decide on something held in review.csv: `student` is whose it is, or `accept`, or `ignore`."""
    with open_assignment(folder) as assignment:
        review.assign(assignment, item, student)
        assignment.store.commit()


def extend(folder: StrPath, student: str, due: str) -> None:
    """Give one student another deadline."""
    with open_assignment(folder) as assignment:
        spec = assignment.layout.spec
        if spec.deadline is None:
            raise GraderError("Nothing can be late, since the spec has no due date with a time zone.")
        assignment.store.put([Extension(assignment.directory.find(student).id, moment(spec, due).isoformat())])
        assignment.store.commit()
