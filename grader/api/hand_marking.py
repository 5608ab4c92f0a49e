"""What staff record at the desk: marks, rubrics, replies, and a paper's answers."""

from collections.abc import Mapping
from dataclasses import replace

from grader.api.decisions import deciding
from grader.api.grading import moment
from grader.api.opening import StrPath, open_assignment
from grader.course.assignment import now
from grader.course.direct import record_online, record_typed
from grader.course.hand_marking import (
    MAX_COMMENT_CHARACTERS,
    ConflictError,
    Decider,
    HandMark,
    mark_by_hand,
    put_rubric_item,
    refuse_if_decided,
)
from grader.course.ledger import recording_for
from grader.course.online import MAX_CHARACTERS, OnlineWork
from grader.errors import GraderError
from grader.store.records import Appeal, Change, Override, Received, RubricItem


def mark(folder: StrPath, label: str, answers: Mapping[str, str], given: HandMark, by: Decider) -> dict[str, Change]:
    """One mark for these students, each with the basis of the answer that was shown.

    Returns the students whom someone else has marked meanwhile, with that change. Theirs stay as they are.
    """
    with open_assignment(folder, "append", author=by.name) as assignment:
        question, students = assignment.layout.question(label), list(answers)
        who = students[0] if len(students) == 1 else f"{len(students)} students"
        with recording_for(assignment, students, f"mark {label} for {who}"):
            outcomes = {each: mark_by_hand(assignment, each, question, answers[each], given, by) for each in students}
        return {student: change for student, change in outcomes.items() if change}


def set_rubric_item(folder: StrPath, label: str, known_id: str, text: str, points: str, by: Decider) -> RubricItem:
    with open_assignment(folder, "append", author=by.name) as assignment:
        having = [each.student for each in assignment.store.where(Override, "label", label) if known_id in each.rubric]
        with recording_for(assignment, having, f"rubric of {label}: {' '.join(text.split())} ({points.strip()})"):
            return put_rubric_item(assignment, assignment.layout.question(label), known_id, text, points, by)


def keep_mark(folder: StrPath, student: str, label: str, reply: str, by: Decider) -> None:
    """Answer a request for a second look without changing the mark."""
    with deciding(folder, f"keep the mark of {label} for {student}", by, student) as assignment:
        if len(reply) > MAX_COMMENT_CHARACTERS:
            raise GraderError(f"A reply can have up to {MAX_COMMENT_CHARACTERS:,} characters.")
        refuse_if_decided(assignment.store, by, Appeal, student, label)
        if appeal := assignment.store.get(Appeal, student, label):
            assignment.store.put([replace(appeal, is_answered=True, reply=reply)])


def type_in(folder: StrPath, student: str, answers: Mapping[str, str], received: str, by: Decider) -> Received | None:
    """A paper's answers by label, and when it came if that matters. Returns the entry, unless nothing was new."""
    with deciding(folder, f"type in answers of {student}", by, student) as assignment:
        if any(len(text) > MAX_CHARACTERS for text in answers.values()):
            raise GraderError(f"An answer can have up to {MAX_CHARACTERS:,} characters.")
        for entry in assignment.received(student):
            if entry.kind == "desk":
                refuse_if_decided(assignment.store, by, Received, entry.number)
        layout = assignment.layout
        asked = {
            label: answers[label] for label in layout.questions_of(assignment.handout(student)) if label in answers
        }
        return record_typed(assignment, student, asked, moment(layout.spec, received) if received else None)


def hand_in_draft(folder: StrPath, student: str, saved: str, by: Decider) -> None:
    """Record a student's draft with its files, as on time. `saved` is the time of the draft that the page showed."""
    with deciding(folder, f"hand in the draft of {student}", by, student) as assignment:
        work = OnlineWork(assignment, assignment.find(student).id, now())
        labels = work.unsent()
        if not labels or saved != work.draft.time.isoformat():
            raise ConflictError("The draft has changed since your page was opened. Look at it again.")
        time = min(work.draft.time, work.window.due or work.draft.time)
        record_online(assignment, work, labels, time)
