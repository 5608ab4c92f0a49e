"""All that needs a person."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from grader.course.assignment import Assignment
from grader.course.cases import doubt_about
from grader.course.rows import MAY_BE_ATTEMPTS
from grader.course.scoring import basis
from grader.course.ties import tie_items
from grader.digests import digest
from grader.documents.results import ReviewItem, StudentResult
from grader.marking.copying import resemblances
from grader.people import Student
from grader.store.folder import KEPT
from grader.store.records import Appeal, Dismissal, Received

_OFF = ("wrong", "mistake", "follow_through")


def review_items(
    assignment: Assignment, received: Sequence[Received], results: Sequence[StudentResult]
) -> Iterator[ReviewItem]:
    students = {each.student.id: each.student for each in results}
    yield from _submissions(assignment, received, students)
    yield from tie_items(assignment, received)
    appeals = open_appeals(assignment)
    for result in results:
        for mark in result.marks:
            appeal = appeals.get((result.student.id, mark.label))
            asked = f"The student asks for a second look: {appeal.text}" if appeal else ""
            if reason := f"{mark.review} {asked}".strip():
                yield ReviewItem(
                    "answer",
                    basis(mark),
                    reason + _where(mark.files),
                    result.student,
                    mark,
                    mark.submitted,
                    appeal=appeal,
                )
    dismissed = {each.item for each in assignment.store.all(Dismissal)}
    yield from (each for each in resemblance_items(assignment, results) if each.item not in dismissed)


def open_appeals(assignment: Assignment) -> dict[tuple[str, str], Appeal]:
    """By student and label."""
    waiting = (each for each in assignment.store.all(Appeal) if not each.is_answered)
    return {
        (each.student, each.label): each for each in waiting if each.issue == assignment.handout(each.student).issue
    }


def _submissions(
    assignment: Assignment, received: Sequence[Received], students: Mapping[str, Student]
) -> Iterator[ReviewItem]:
    layout, work, files = (
        assignment.layout,
        defaultdict[str, list[Received]](list),
        defaultdict[int, list[Received]](list),
    )
    names = {label: name for name, label in layout.labels.items()}
    for entry in received:
        if entry.student:
            work[entry.student].append(entry)
        if entry.group and entry.state == "held":
            files[entry.group].append(entry)
    for group, entries in files.items():
        first = next((each for each in entries if each.answers), entries[0])
        file = first.source.rpartition(", ")[0] or first.source
        advice = "Under assign_to, write accept or ignore for all its rows."
        if first.reason.startswith(MAY_BE_ATTEMPTS):
            advice = "Under assign_to, write accept, attempt or ignore for all its rows."
        yield ReviewItem(
            "submission", f"F{group}", f"{file}: {first.reason}. {advice}", advice=advice, entries=tuple(entries)
        )
    for entry in received:
        if not entry.group and (doubt := doubt_about(layout, entry, work.get(entry.student, ()))):
            advice = _advice(entry)
            reason = f"{entry.source}: {doubt.removeprefix(entry.source).lstrip(':, ').rstrip('.')}."
            reason += f"{_where(entry.files.get('page', ()))} {advice}"
            typed = "; ".join(
                f"{names.get(label, label)}: {text or '(emptied)'}"
                for label, text in entry.answers.items()
                if text or not entry.page
            )
            student = students.get(entry.student)
            yield ReviewItem(
                "submission", f"S{entry.number}", reason, student, submitted=typed, advice=advice, entries=(entry,)
            )


def _where(files: Sequence[str]) -> str:
    return f" See {' and '.join(f'{KEPT}/{name}' for name in files)}." if files else ""


def _advice(entry: Received) -> str:
    if entry.awaits:
        return "Scan it and grade again. If it was not handed in, write ignore under assign_to."
    if entry.is_unread and entry.student and (entry.time or entry.is_marked_late):
        return (
            "Type its answers into the template, and they take its time. If you typed them before, write accept under "
            "assign_to; if it holds none, write ignore."
        )
    if entry.kind == "remark" and entry.stamp:
        return "To say that they do not, you can also write ignore under assign_to."
    if not entry.answers:
        return "Once it is dealt with, write ignore under assign_to."
    if entry.student:
        return "Under assign_to, write accept, ignore, or the id of the student whose it is."
    return "Under assign_to, write the student's id, or ignore."


def resemblance_items(assignment: Assignment, results: Sequence[StudentResult]) -> Iterator[ReviewItem]:
    numeric = {question.name for question in assignment.layout.questions if question.kind == "number"}
    students = {each.student.id: each.student for each in results}
    marks = {
        each.student.id: {mark.question: mark for mark in each.marks if mark.question in numeric}
        for each in results
        if all(mark.expected for mark in each.marks if mark.question in numeric)
    }
    keys = {student: {name: mark.expected for name, mark in own.items()} for student, own in marks.items()}
    versions = {key: each.version for key, each in assignment.handouts.items() if each.version and key in keys}
    twins = versions.keys() - {letter: key for key, letter in versions.items()}.values()
    wrong = {
        student: {name: mark.value for name, mark in own.items() if mark.value is not None and mark.verdict in _OFF}
        for student, own in marks.items()
    }
    for found in resemblances(keys, wrong, twins):
        typed = {name: marks[found.student][name].submitted for name in found.questions}
        evidence = "; ".join(
            f"{name}: typed {text}, their key {keys[found.classmate][name]}" for name, text in typed.items()
        )
        advice = "To dismiss this, write ignore under assign_to."
        whose = f"version {letter}" if (letter := versions.get(found.classmate)) else students[found.classmate].title
        reason = f"{len(found.questions)} answers match the key of {whose}. No mark was changed. {evidence}. {advice}"
        item = f"R{digest(found.student, found.classmate, list(typed.values()))[:8]}"
        yield ReviewItem("resemblance", item, reason, students[found.student], advice=advice)
