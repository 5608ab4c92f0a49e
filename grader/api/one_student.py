"""One student's answers and result, without reading the rest of the class."""

from collections.abc import Mapping

from grader.api.opening import StrPath, open_assignment
from grader.course.intake import record_direct
from grader.course.ledger import record_effects, recording
from grader.course.results import result_of
from grader.documents.results import StudentResult
from grader.workers import Workers


def submit(folder: StrPath, student: str, answers: Mapping[str, str]) -> StudentResult:
    """Record answers, by label or name, as handed in now. The caller vouches that they are this student's.

    The files in results/ show them after the next `grade`.
    """
    with open_assignment(folder, "append") as assignment:
        found, layout = assignment.find(student).id, assignment.layout
        cells = {layout.labels[layout.question(name).name]: str(text).strip() for name, text in answers.items()}
        with recording(assignment, f"submit {found}", Workers(count=1)):
            record_direct(assignment, found, cells)
        marked = result_of(assignment, found)
        record_effects(assignment.store, [marked])
        assignment.store.commit()
        return marked


def result(folder: StrPath, student: str) -> StudentResult:
    """As the ledger has it now. It waits for no other command."""
    with open_assignment(folder, "read") as assignment:
        return result_of(assignment, assignment.find(student).id)
