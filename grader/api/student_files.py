"""The files that go to each student. Only this module chooses them, so a key can never be among them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal

from grader.api.feedback import FEEDBACK, feedback_inputs
from grader.api.opening import OpenAssignment
from grader.api.publishing import paper_inputs
from grader.api.result_files import write_results
from grader.api.taking_in import take_edits
from grader.commands import command
from grader.course.assignment import now
from grader.course.issuing import SPEC_PATH
from grader.course.release import given_solutions, note_own_solutions, still_answering
from grader.course.results import class_results
from grader.digests import digest
from grader.documents.papers import data_file
from grader.documents.results import Intake
from grader.errors import GraderError
from grader.people import Student
from grader.store.records import Dropped, Release
from grader.workers import Workers

What = Literal["sheets", "feedback"]
Mailed = Literal["sheets", "feedback", "links"]


@dataclass(frozen=True)
class StudentFiles:
    student: Student
    names: list[str]  # within the assignment folder
    version: str  # differs when the student should get it again
    link: str = ""
    has_solutions: bool = False

    def contents(self, assignment: OpenAssignment) -> list[tuple[str, bytes]]:
        """Refuses a file that was replaced after it was written."""
        try:
            return [(name.rpartition("/")[2], assignment.folder.read(name)) for name in self.names]
        except GraderError as error:
            raise GraderError(f"{error}. Delete it, and run {_writing(assignment, self.names[0])} again.") from None


def _writing(assignment: OpenAssignment, name: str) -> str:
    """The command that writes this file."""
    if name.startswith(FEEDBACK):
        return assignment.command("grade")
    return command("build", assignment.store.memo(SPEC_PATH) or assignment.sources.main, "--out", assignment.name)


def bring_up_to_date(assignment: OpenAssignment, workers: Workers) -> None:
    """Scores leave the folder only with the decisions and answers that were typed into it."""
    intake = Intake()
    if take_edits(assignment, workers, intake):
        write_results(assignment, intake, workers)
        assignment.notes += intake.refused


def student_files(
    assignment: OpenAssignment, what: What, include_incomplete: bool, chosen: Collection[str] = ()
) -> tuple[list[StudentFiles], list[str]]:
    """Also says who gets nothing, and why. Someone who has left the roster gets files only if they are `chosen`."""
    folder, layout, found = assignment.folder, assignment.layout, []
    dropped = [each.student for each in assignment.store.all(Dropped) if each.student not in chosen]
    left_out = [f"{assignment.handouts[each].student.title}: not on the latest roster" for each in dropped]
    if what == "sheets":
        for handout in [each for key, each in assignment.handouts.items() if key not in dropped]:
            if not folder.is_current(handout.file("sheets"), paper_inputs(layout, handout)):
                raise GraderError(f"The sheets are missing or out of date. Run {_writing(assignment, 'sheets')} first.")
            data = [name for problem in layout.problems if folder.inputs(name := data_file(handout, problem))]
            found.append(
                StudentFiles(
                    handout.student,
                    [handout.file("sheets"), *data],
                    folder.fingerprint(handout.file("sheets")),
                )
            )
        return found, left_out
    with Workers() as workers:
        results = [each for each in class_results(assignment, workers) if each.student.id not in dropped]
    solved = given_solutions(assignment)
    answering = still_answering(assignment) if layout.spec.holds_feedback else set()
    for result in results:
        handout, with_solutions = assignment.handouts[result.student.id], result.student.id in solved
        if result.score is None or (result.status == "incomplete" and not include_incomplete):
            left_out.append(f"{result.student.title}: {result.status}")
        elif result.student.id in answering:
            left_out.append(f"{result.student.title}: can still answer, and the spec holds feedback")
        elif folder.is_current(handout.file(FEEDBACK), feedback_inputs(layout, handout, result, with_solutions)):
            version = digest(handout.code, [(m.submitted, m.points, m.note) for m in result.marks], with_solutions)
            found.append(StudentFiles(result.student, [handout.file(FEEDBACK)], version, has_solutions=with_solutions))
        else:
            raise GraderError(f"The feedback is missing or out of date. Run {_writing(assignment, FEEDBACK)} first.")
    return found, left_out


def note_release(assignment: OpenAssignment, leaving: Iterable[StudentFiles]) -> None:
    """From now on, what comes in may have been copied from a worked solution."""
    if students := [each.student.id for each in leaving if each.has_solutions]:
        assignment.store.put([Release(now())])
        note_own_solutions(assignment, students)
