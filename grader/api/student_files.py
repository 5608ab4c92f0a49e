"""The files that go to each student. Only this module chooses them, so a key can never be among them."""

import json
from dataclasses import dataclass
from typing import Literal

from grader.api.feedback import FEEDBACK, feedback_inputs, shows_solutions
from grader.api.grading import mark_all
from grader.api.publishing import paper_inputs
from grader.course.assignment import Assignment, now
from grader.course.matching import SOLUTIONS_SENT
from grader.digests import digest
from grader.documents.papers import data_file
from grader.errors import GraderError
from grader.people import Student
from grader.store.records import Fact
from grader.workers import Workers

What = Literal["sheets", "feedback"]


@dataclass(frozen=True)
class StudentFiles:
    student: Student
    names: list[str]  # within the assignment folder
    version: str  # differs when the student should get it again

    def contents(self, assignment: Assignment) -> list[tuple[str, bytes]]:
        """Refuses a file that was replaced after it was written."""
        try:
            return [(name.rpartition("/")[2], assignment.folder.read(name)) for name in self.names]
        except GraderError as error:
            raise GraderError(f"{error}. Delete it, and let `grader build` or `grader grade` write it again.") from None


def student_files(assignment: Assignment, what: What, include_incomplete: bool) -> tuple[list[StudentFiles], list[str]]:
    """Also says who gets nothing, and why."""
    folder, layout, found, left_out = assignment.folder, assignment.layout, [], []
    if what == "sheets":
        for handout in assignment.handouts.values():
            if not folder.is_current(handout.file("sheets"), paper_inputs(layout, handout)):
                raise GraderError("The sheets are missing or out of date. Run `grader build` without --no-pdf first.")
            data = [name for problem in layout.problems if folder.inputs(name := data_file(handout, problem))]
            found.append(
                StudentFiles(
                    handout.student,
                    [handout.file("sheets"), *data],
                    folder.fingerprint(handout.file("sheets")),
                )
            )
        return found, []
    with Workers() as workers:
        results = mark_all(assignment, workers)
    with_solutions = shows_solutions(assignment)
    for result in results:
        handout = assignment.handouts[result.student.id]
        if result.score is None or (result.status == "incomplete" and not include_incomplete):
            left_out.append(f"{result.student.title}: {result.status}")
        elif folder.is_current(handout.file(FEEDBACK), feedback_inputs(layout, handout, result, with_solutions)):
            version = digest(handout.code, [(m.submitted, m.points, m.note) for m in result.marks], with_solutions)
            found.append(StudentFiles(result.student, [handout.file(FEEDBACK)], version))
        else:
            raise GraderError("The feedback is missing or out of date. Run `grader grade` without --no-pdf first.")
    return found, left_out


def note_release(assignment: Assignment, what: What) -> None:
    """From now on, what comes in may have been copied from a worked solution."""
    if what == "feedback" and shows_solutions(assignment):
        times = json.loads(assignment.store.fact(SOLUTIONS_SENT, "[]"))
        assignment.store.put([Fact(SOLUTIONS_SENT, json.dumps([*times, now()]))])
        assignment.store.commit()
