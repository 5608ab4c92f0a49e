"""One student's answers and result, without reading the rest of the class."""

from collections.abc import Mapping

from grader.api.opening import StrPath, open_assignment
from grader.course.direct import record_direct
from grader.course.ledger import recording_for
from grader.course.results import result_of
from grader.documents.results import StudentResult


def submit(folder: StrPath, student: str, answers: Mapping[str, str]) -> StudentResult:
    """Record answers, by label or name, as handed in now. The caller vouches that they are this student's.

    The files in results/ show them after the next `grade`.
    """
    with open_assignment(folder, "append") as assignment:
        found, layout = assignment.find(student).id, assignment.layout
        cells = {layout.labels[layout.question(name).name]: str(text).strip() for name, text in answers.items()}
        with recording_for(assignment, [found], f"submit {found}"):
            record_direct(assignment, found, cells)
        return result_of(assignment, found)


def result(folder: StrPath, student: str) -> StudentResult:
    """As the ledger has it now. It waits for no other command."""
    with open_assignment(folder, "read") as assignment:
        return result_of(assignment, assignment.find(student).id)
