"""What to tell the instructor about entries that have just been recorded."""

from collections.abc import Sequence

from grader.course.assignment import Assignment
from grader.course.entries import Entries
from grader.course.rows import disagree
from grader.store.records import Excuse, Extension, Received


def lateness(assignment: Assignment, heading: str, counted: Sequence[Received]) -> None:
    deadline = assignment.layout.spec.deadline
    if not (heading and deadline):
        return
    due = {each.student: each.due for each in assignment.store.all(Extension)}
    timed = [each for each in counted if each.kind == "form" and not each.corrects]
    if late := {each.student for each in timed if each.time and each.time > due.get(each.student, deadline.time)}:
        assignment.note(f"By the times in the column {heading!r}, {len(late):,} student(s) handed in late.")


def work_of_the_excused(assignment: Assignment, added: Sequence[Received]) -> None:
    students = {each.student for each in added if each.state == "counted" and any(each.answers.values())}
    for excuse in assignment.store.all(Excuse) if students else ():
        if not excuse.label and excuse.student in students:
            undo = assignment.command("excuse", excuse.student, "--undo")
            assignment.note(f"{excuse.student} is excused, so their work does not count. To count it: {undo}")


def answers_without_effect(assignment: Assignment, entries: Entries, counted: Sequence[Received]) -> None:
    if assignment.layout.spec.resubmissions != "first":
        return
    for entry in counted:
        earlier = [each for each in entries.counted(entry.student) if each.number < entry.number]
        others = [each for each in earlier if each.number not in entry.corrects]
        if any(disagree([each, entry]) for each in others):
            assignment.note("Some answers came a second time. With `resubmissions: first`, the first counts.")
            return
