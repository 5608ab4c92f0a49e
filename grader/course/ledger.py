"""Numbered changes: recording one, what it did to scores, and taking one back."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from typing import Any

from grader.course.assignment import Assignment
from grader.course.cases import cases
from grader.course.cells import filled
from grader.course.results import results_of, score_text
from grader.documents.results import LogEntry, ScoreChange, StudentResult
from grader.errors import GraderError
from grader.people import Student
from grader.store.database import FEW, Store
from grader.store.records import (
    Change,
    ChangeKind,
    Effect,
    Excuse,
    Extension,
    Issue,
    IssuedProblem,
    IssuedVariant,
    Override,
    Received,
    Score,
    SpecFile,
    TableCopy,
)
from grader.workers import Workers


def last_change(store: Store) -> Change | None:
    return store.get(Change, store.highest(Change, "number"))


@contextmanager
def recording(
    assignment: Assignment, what: str, workers: Workers, kind: ChangeKind = "record", undoes: int | None = None
) -> Iterator[None]:
    """All that is written within is one change, committed at the end. If nothing is, there is no change."""
    score_last_change(assignment, workers)
    assignment.store.begin_change(what, kind, undoes)
    yield
    assignment.store.end_change()
    assignment.store.commit()


@contextmanager
def recording_for(
    assignment: Assignment, students: Collection[str], what: str, kind: ChangeKind = "record"
) -> Iterator[None]:
    """A change that can touch only these students' scores. Its effects are committed with it."""
    alone = Workers(count=1)
    with recording(assignment, what, alone, kind):
        yield
        wanted = [cases(assignment, student)[student] for student in students]
        record_effects(assignment.store, results_of(assignment, wanted, alone))


def score_last_change(assignment: Assignment, workers: Workers) -> None:
    """Marking can be long, so a change is committed first. Its effects are worked out before the next one."""
    change = last_change(assignment.store)
    if change is None or change.is_scored:
        return
    scored = {each.student for each in assignment.store.all(Effect)}
    wanted = [case for key, case in cases(assignment).items() if case.received or case.overrides or key in scored]
    record_effects(assignment.store, results_of(assignment, wanted, workers))


def record_effects(store: Store, results: Sequence[StudentResult]) -> None:
    """`results` are those of at least every student whom the last change can have touched."""
    change = last_change(store)
    if change is None or change.is_scored:
        return
    if len(results) < FEW:
        earlier = [effect for each in results for effect in store.where(Effect, "student", each.student.id)]
    else:
        earlier = store.all(Effect)
    before = {each.student: each.after for each in earlier}
    after = {each.student.id: score_text(each.score) for each in results}
    changed = [student for student, score in after.items() if before.get(student, "") != score]
    store.put(Effect(change.number, student, before.get(student, ""), after[student]) for student in changed)
    if store.author:  # it came through the server, and the next command must not list it as its own effect
        store.put(Score(student, after[student]) for student in changed)
    store.put([replace(change, is_scored=True)])


def log(assignment: Assignment) -> list[LogEntry]:
    students, effects = assignment.directory.students, defaultdict[int, list[ScoreChange]](list)
    for each in assignment.store.all(Effect):
        if each.before != each.after:
            before, after = (Decimal(text) if text else None for text in (each.before, each.after))
            effects[each.number].append(ScoreChange(students.get(each.student, Student(each.student)), before, after))
    undone = assignment.store.undone
    return [
        LogEntry(each.number, each.time, each.author, each.what, each.number in undone, effects[each.number], each.kind)
        for each in assignment.store.all(Change)
    ]


def change_to_undo(assignment: Assignment) -> int:
    """The last one. A student may have handed in since the slip that is meant, and must not lose that."""
    changes = assignment.store.all(Change)
    if changes[-1].kind == "online":
        own = next(each for each in reversed(changes) if each.kind != "online")
        raise GraderError(
            f"The last change, {changes[-1].number}, is a student's own ({changes[-1].what}). The last one by staff is "
            f"{own.number} ({own.what}). Say which you mean, as in {assignment.command('undo', own.number)}"
        )
    return changes[-1].number


def undo(assignment: Assignment, number: int, workers: Workers) -> bool:
    """Takes a change out of force. Returns whether that touched the spec, the roster or the issued data."""
    store = assignment.store
    changes = {each.number: each for each in store.all(Change)}
    change = changes.get(number)
    if change is None:
        raise GraderError(f"There is no change {number}. {assignment.command('log')} lists them.")
    _refuse_if_final(assignment, change, changes.values())
    # Undoing an undo brings back what that took out, so the change at the end of the chain is the one that matters.
    origin = change
    while origin.undoes:
        origin = changes[origin.undoes]
    issued = _issued_in(store, [origin.number])
    if issued:
        _refuse_if_built_on(assignment, origin.number, issued)
    _refuse_if_tied_since(assignment, origin.number)
    if origin.number in store.undone:
        _refuse_if_uncorrectable(assignment, origin.number)
    else:
        _refuse_if_corrected(assignment, origin.number)
    with recording(assignment, f"undo {change.number}: {change.what}", workers, "undo", change.number):
        store.log_change()
        assignment.forget()
        _refuse_if_work_is_orphaned(assignment, change)
    return bool(issued or store.written_by(Student, [origin.number]))


def _refuse_if_final(assignment: Assignment, change: Change, changes: Collection[Change]) -> None:
    undone = assignment.store.undone
    if change.number in undone:
        undoer = max(each.number for each in changes if each.undoes == change.number and each.number not in undone)
        raise GraderError(
            f"Change {change.number} is undone already. {assignment.command('undo', undoer)} restores it."
        )
    if change.kind == "send":
        raise GraderError(
            f"Change {change.number} sent letters, which cannot be called back. Give the number of another change: "
            f"{assignment.command('log')} lists them."
        )
    if change.kind == "link":
        raise GraderError(
            f"Change {change.number} made or replaced a link, and an old link never works again. Give the number of "
            f"another change: {assignment.command('log')} lists them."
        )
    if change.number == 1:
        raise GraderError("Change 1 made this assignment, so nothing is before it. To start again, build a new folder.")


_EVERYONE = ""


def _issued_in(store: Store, changes: Collection[int]) -> set[str]:
    """The students whose sheets these changes wrote."""
    students = {each.student for each in store.written_by(IssuedVariant, changes)}
    is_new_spec = any(store.written_by(kind, changes) for kind in (SpecFile, IssuedProblem))
    return students | {_EVERYONE} if is_new_spec else students


def _refuse_if_built_on(assignment: Assignment, origin: int, issued: set[str]) -> None:
    """Sheets are issued on top of earlier ones, and points are set on a sheet, so these go in reverse order."""
    store = assignment.store
    earlier = {(each.student, each.number) for each in store.written_by(Issue, [origin])}
    for number in range(store.highest(Change, "number"), origin, -1):
        if number in store.undone:
            continue
        theirs = _issued_in(store, [number])
        is_decided = any((each.student, each.issue) in earlier for each in store.written_by(Override, [number]))
        if (
            is_decided
            or theirs & issued
            or (theirs and _EVERYONE in issued)
            or store.written_by(IssuedProblem, [number])
        ):
            raise GraderError(
                f"Change {number} rests on change {origin}. Undo that first: {assignment.command('undo', number)}"
            )


def _refuse_if_tied_since(assignment: Assignment, origin: int) -> None:
    """A tie writes a copy's decisions anew under the student, where an undo of the first writing would not reach."""
    store = assignment.store
    decided: list[Any] = [each for kind in (Override, Excuse, Extension) for each in store.written_by(kind, [origin])]
    for student in {each.student for each in decided}:
        history = [] if store.get(Student, student) else store.history(Student, student)
        tied_in = history[-1][0] if history else 0
        if tied_in > origin:
            raise GraderError(
                f"Change {tied_in} has tied the copy {student} to a student since. Decide anew for that student, or "
                f"undo that first: {assignment.command('undo', tied_in)}"
            )


def _refuse_if_corrected(assignment: Assignment, origin: int) -> None:
    """Of a later version of a file only the changes are recorded, so it needs the cells that it left as they were."""
    entries = assignment.received()
    own = {each.number: each for each in entries if each.recorded_in == origin and each.state == "counted"}
    resting = [
        entry.recorded_in
        for entry in entries
        for number in entry.corrects
        if entry.state == "counted" and number in own and filled(own[number].answers).keys() - entry.answers.keys()
    ]
    for number, copy in assignment.store.history(TableCopy) if own else ():
        rows = (each for each in own.values() if each.table == copy.table and each.kind == "table")
        if any(filled(each.answers).items() & copy.rows.get(each.student, {}).items() for each in rows):
            resting.append(number)
    if (last := max(resting, default=0)) > origin:
        raise GraderError(
            f"Change {last} read a later version of what change {origin} recorded, and rests on it. Undo that first: "
            f"{assignment.command('undo', last)}"
        )


def _refuse_if_uncorrectable(assignment: Assignment, origin: int) -> None:
    """Corrections come back only after the rows that they correct."""
    store = assignment.store
    corrected = {number for each in store.written_by(Received, [origin]) for number in each.corrects[:1]}
    for entry in store.written_by(Received, store.undone - {origin}) if corrected else ():
        if entry.number in corrected and entry.recorded_in in store.undone - {origin}:
            undoer = max(each.number for each in store.all(Change) if each.undoes == entry.recorded_in)
            raise GraderError(
                f"Change {origin} corrects change {entry.recorded_in}, which is undone. Restore that first: "
                f"{assignment.command('undo', undoer)}"
            )


def _refuse_if_work_is_orphaned(assignment: Assignment, change: Change) -> None:
    for entry in assignment.received():
        if entry.student and entry.student not in assignment.handouts:
            raise GraderError(
                f"Change {change.number} added {entry.student}, who has handed in work since. Undo that first: "
                f"{assignment.command('undo', entry.recorded_in)}"
            )
