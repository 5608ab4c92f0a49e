"""Answers that come in no file: from a student's own page, from a program, or typed in at the desk."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Literal

from grader.course.assignment import Assignment, now
from grader.course.cases import is_on_present_data
from grader.course.entries import Entries
from grader.course.matching import SubmissionMatcher
from grader.course.online import OnlineWork
from grader.digests import digest
from grader.exchange.identity import Identity
from grader.marking.typed import is_blank
from grader.store.records import Answers, Received


def _entry(assignment: Assignment, student: str, kind: Literal["file", "online", "desk"], cells: Answers) -> Received:
    arrival = now()
    return Received(
        number=0,
        recorded_in=assignment.store.change,
        kind=kind,
        digest=digest(student, cells, arrival),
        source=f"answers of {arrival:%Y-%m-%d %H:%M} UTC",
        path="",
        identity=Identity(ids=(student,)),
        recorded=arrival,
        answers=cells,
        student=student,
        issue=assignment.handout(student).issue,
    )


def _placed(assignment: Assignment, entry: Received) -> Received:
    entries = Entries(assignment, entry.student)
    placed = SubmissionMatcher(assignment, entries).placed(entry)
    entries.save()
    return placed


def record_direct(assignment: Assignment, student: str, cells: Answers) -> None:
    """Answers that come this moment from someone who is known to be the student."""
    if given := {label: text for label, text in cells.items() if not is_blank(text)}:
        entry = _entry(assignment, student, "file", given)
        _placed(assignment, replace(entry, time=entry.recorded, is_proven=True))


def record_online(assignment: Assignment, work: OnlineWork, labels: Sequence[str], time: datetime) -> Received:
    """What stands in these boxes. It never sorts before an earlier hand-in, though two tabs may overtake each other."""
    boxes = {label: work.in_box(label) for label in labels}
    entry = _entry(assignment, work.handout.student.id, "online", {label: text for label, (text, _) in boxes.items()})
    attached = {label: list(names) for label, (_, names) in boxes.items() if names}
    time = max([time, *(each.time for each in work.entries if each.time)])
    return _placed(assignment, replace(entry, files=attached, time=time, is_proven=True))


def _typed_in(assignment: Assignment, student: str) -> list[Received]:
    return [each for each in assignment.received(student) if each.kind == "desk" and each.state == "counted"]


def typed_so_far(assignment: Assignment, student: str) -> Answers:
    layout, handout = assignment.layout, assignment.handout(student)
    return {
        label: text
        for entry in _typed_in(assignment, student)
        for label, text in entry.answers.items()
        if is_on_present_data(layout, handout, entry, label)
    }


def record_typed(assignment: Assignment, student: str, cells: Answers, time: datetime | None) -> Received | None:
    """A paper's answers. They correct what was typed in before, so an emptied cell empties."""
    before = typed_so_far(assignment, student)
    changed = {label: text for label, text in cells.items() if text != before.get(label, "") or (time and text)}
    if not changed:
        return None
    entry = replace(_entry(assignment, student, "desk", changed), time=time)
    corrects = tuple(each.number for each in _typed_in(assignment, student))
    return _placed(assignment, replace(entry, source=f"typed in by {assignment.store.author}", corrects=corrects))
