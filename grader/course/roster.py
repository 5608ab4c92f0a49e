"""A new roster against the students who have sheets already."""

from collections.abc import Collection, Sequence
from dataclasses import astuple
from difflib import SequenceMatcher

from grader.course.assignment import Assignment
from grader.errors import GraderError
from grader.exchange.matching import identifier_key, name_words
from grader.people import Student
from grader.store.records import Dropped, Enrolled, Issue

_ALIKE = 0.75  # two words that differ by a slip


def take_roster(assignment: Assignment, students: Sequence[Student], renamed: Collection[str]) -> None:
    """Refuses a roster that would part a student from their sheet, and records who has left.

    `renamed` holds the ids of those who are the same person, however much their name has changed.
    """
    known, listed = {key: each.student for key, each in assignment.handouts.items()}, {each.id for each in students}
    _require_ids(students)
    absent = [each for key, each in known.items() if key not in listed and not each.is_anonymous]
    _refuse_respelled_ids([each for each in students if each.id not in known], absent)
    strangers = [
        f"The id {new.id} was issued to {known[new.id].name}, and this roster gives it to {new.name or new.email}. "
        f"Give each person their own id, or if they are one person, add: --same-person {new.id}"
        for new in students
        if new.id in known and new.id not in renamed and not _is_same_person(known[new.id], new)
    ]
    if strangers:
        raise GraderError("\n".join(strangers))
    for each in assignment.store.all(Dropped):
        if each.student in listed:
            assignment.store.delete(Dropped, each.student)
    assignment.store.put(Dropped(each.id) for each in absent)
    if absent:
        ids = ", ".join(each.id for each in absent[:10])
        assignment.note(f"{len(absent)} student(s) not on this roster keep their sheets, and get no more mail: {ids}")


def has_only_copies(assignment: Assignment) -> bool:
    first_sheets = [each for each in assignment.store.all(Issue) if each.number == 1]
    return bool(first_sheets) and all(each.is_tied or each.student == each.code for each in first_sheets)


def take_class_list(assignment: Assignment, students: Sequence[Student]) -> None:
    """They get no sheets. Anonymous copies are tied to them afterwards."""
    _require_ids(students)
    listed = {each.id for each in students}
    for each in assignment.store.all(Enrolled):
        if each.id not in listed:
            assignment.store.remove(each)
    assignment.store.put(Enrolled(*astuple(each)) for each in students)
    assignment.note(
        f"The roster's {len(students):,} students get no sheets, as this folder has anonymous copies. "
        "Grading suggests whose each copy is. For sheets with names, build a new folder without --copies."
    )


def _require_ids(students: Sequence[Student]) -> None:
    if len({identifier_key(each.id) for each in students} - {""}) < len(students) or not students:
        raise GraderError("The roster needs at least one student, each with an id of their own.")


def _refuse_respelled_ids(newcomers: Sequence[Student], absent: Sequence[Student]) -> None:
    """Someone who came back under another spelling of their id would get new data, and lose their sheet."""

    def spellings(student: Student) -> set[str]:
        return {identifier_key(text).lstrip("0") for text in (student.id, student.email, student.login)} - {""}

    by_spelling = {spelling: student for student in absent for spelling in spellings(student)}
    for student in newcomers:
        if same := spellings(student) & by_spelling.keys():
            old = by_spelling[min(same)].id
            raise GraderError(
                f"The roster's '{student.id}' looks like '{old}', who has a sheet already. Write the id as '{old}', "
                "or list both if they are two people."
            )


def _is_same_person(old: Student, new: Student) -> bool:
    """Ann Li may become Anne Li or Ann B. Li. To become Ann Okafor she must keep an account, and she is never Bo Ek."""
    fewer, more = sorted((name_words(old.name), name_words(new.name)), key=len)
    if old.name == new.name or not fewer:
        return True
    kept = [word for word in fewer if any(SequenceMatcher(None, word, other).ratio() >= _ALIKE for other in more)]
    accounts = [(old.email, new.email), (old.login, new.login), (old.canvas_id, new.canvas_id)]
    agree = [identifier_key(before) == identifier_key(after) for before, after in accounts if before and after]
    if agree and not any(agree):
        return set(fewer) <= set(more)
    return len(kept) == len(fewer) or (bool(kept) and any(agree))
