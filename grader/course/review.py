"""review.csv: all that needs a person, and their decisions when it is handed back."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from grader.course.assignment import Assignment
from grader.course.matching import NO_ANSWERS
from grader.course.scoring import Case, basis, score
from grader.documents.results import ReviewItem, StudentResult, as_points
from grader.errors import GraderError
from grader.exchange.limits import read_file
from grader.exchange.matching import identifier_key
from grader.exchange.tables import InputTable, read_table
from grader.exchange.writing import csv_bytes
from grader.marking.copying import resemblances
from grader.marking.typed import read_answer
from grader.store.records import Override, Received

REVIEW = "results/review.csv"
_HEADER = "student_id name question submitted expected reason max_points points comment assign_to item"
_UNREAD = "Once it is dealt with (type its answers into the template), write ignore under assign_to."
_HOW_TO_DECIDE = {
    False: "Under assign_to, write the student's id, or ignore.",
    True: "Under assign_to, write accept or ignore.",
}


def review_items(assignment: Assignment, results: Sequence[StudentResult]) -> Iterator[ReviewItem]:
    students = assignment.directory.students
    for held in assignment.store.all(Received):
        if held.state == "held":
            answers = json.loads(held.answers)
            advice = _HOW_TO_DECIDE[bool(held.student)] if answers else _UNREAD
            reason = f"{held.source}: {held.reason.removeprefix(held.source).lstrip(':, ').rstrip('.')}. {advice}"
            typed = "; ".join(f"{name}: {text}" for name, text in answers.items())
            yield ReviewItem("submission", f"S{held.number}", reason, students.get(held.student), submitted=typed)
    for result in results:
        for mark in result.marks:
            if mark.review:
                yield ReviewItem("answer", basis(mark), mark.review, result.student, mark, mark.submitted)
    numeric = {question.name for question in assignment.layout.questions if question.kind == "number"}
    marks = {
        each.student.id: {mark.question: mark for mark in each.marks if mark.question in numeric} for each in results
    }
    keys = {student: {name: mark.expected for name, mark in own.items()} for student, own in marks.items()}
    wrong = {
        student: {name: mark.value for name, mark in own.items() if mark.value is not None and mark.verdict in _OFF}
        for student, own in marks.items()
    }
    for found in resemblances(keys, wrong):
        evidence = "; ".join(
            f"{name}: typed {marks[found.student][name].submitted}, their key {keys[found.classmate][name]}"
            for name in found.questions
        )
        classmate = students[found.classmate].title
        reason = f"{len(found.questions)} answers match the key of {classmate}. No mark was changed. {evidence}"
        yield ReviewItem("resemblance", "", reason, students[found.student])


_OFF = ("wrong", "mistake", "follow_through")


def review_csv(items: Iterable[ReviewItem]) -> bytes:
    def row(item: ReviewItem) -> list[object]:
        who = [item.student.id, item.student.name] if item.student else ["", ""]
        question, expected, most = (
            (item.mark.question, item.mark.expected, item.mark.max_points) if item.mark else ("", "", "")
        )
        return [*who, question, item.submitted, expected, item.reason, most, "", "", "", item.item]

    return csv_bytes(_HEADER.split(), map(row, items))


def as_review(path: Path) -> InputTable | None:
    """A table with a person's points, and not one with students' answers."""
    if not path.is_file() or path.suffix.lower() not in (".csv", ".tsv", ".txt", ".xlsx", ".ods"):
        return None
    try:
        content = read_file(path)
        is_workbook = path.suffix.lower() in (".xlsx", ".ods")
        if not is_workbook and b"points" not in content[:20_000].lower().replace(b"\0", b""):
            return None
        table = read_table(content, path.name, ["student_id", "question", "points"])
    except GraderError:
        if path.name.startswith("review"):
            raise
        return None
    return table if any(table.column(name) is not None for name in ("reason", "comment")) else None


def apply_review(assignment: Assignment, table: InputTable, cases: dict[str, Case]) -> int:
    """Returns how many decisions it held. One faulty row refuses them all, so that the file can be mended."""
    faults, count = [], 0
    for row in table.rows:
        cells = {name: "" if (at := table.column(name)) is None else row.cells[at] for name in _HEADER.split()}
        try:
            if cells["assign_to"]:
                assign(assignment, cells["item"], cells["assign_to"])
            elif cells["points"] and not cells["question"]:
                raise GraderError("points need a student_id and a question, such as 1c. Add a row for each.")
            elif cells["points"]:
                case = cases[assignment.directory.find(cells["student_id"]).id]
                seen = cells["item"] if cells["item"].startswith("a") else ""
                set_points(assignment, case, cells["question"], cells["points"], cells["comment"], seen)
            elif cells["comment"] and cells["question"]:
                raise GraderError("there is a comment but no points. Fill in the points too.")
            count += bool(cells["assign_to"] or cells["points"])
        except GraderError as error:
            faults.append(f"{table.place(row)}: {error}")
    if faults:
        raise GraderError("\n".join([*faults, "Nothing in that file was applied. Mend it and hand it back."]))
    return count


def set_points(assignment: Assignment, case: Case, asked: str, points: str, comment: str, seen: str = "") -> None:
    """`seen` is the basis of the row that the person filled in, which may be older than the latest answer."""
    question = assignment.layout.question(asked)
    readings = [each.value for each in read_answer(points) if 0 <= each.value <= question.points and "%" not in points]
    if not readings:
        raise GraderError(
            f"'{points}' is not a number of points from 0 to {as_points(question.points)} for {question.name}."
        )
    if not seen:
        result = score(assignment.layout, {}, replace(case, overrides={}))
        seen = basis(next(mark for mark in result.marks if mark.question == question.name))
    given: Decimal = as_points(readings[0])
    assignment.store.put(
        [Override(case.handout.student.id, question.name, str(given), comment, case.handout.issue, seen)]
    )


def assign(assignment: Assignment, item: str, decision: str) -> None:
    """`item` is such as S12, or an unknown id as it was typed. `decision` is a student, `accept` or `ignore`."""
    received, wanted = assignment.store.all(Received), identifier_key(item)
    found = [each for each in received if f"s{each.number}" == wanted]
    claimed = [each for each in received if each.state == "held" and wanted in _claimed(each)]
    if not (claimed or found):
        raise GraderError(f"Nothing that was handed in is called '{item}'. Use the item column of review.csv.")
    for each in claimed or found:
        if decision.casefold() == "ignore":
            assignment.store.put([replace(each, state="ignored")])
            continue
        if each.answers == NO_ANSWERS:
            raise GraderError(f"No answers could be read from {each.source}. Type them in, then ignore {item}.")
        if decision.casefold() == "accept" and not each.student:
            raise GraderError(f"It is not known whose {each.source} is. Give the student's id.")
        student = each.student if decision.casefold() == "accept" else assignment.directory.find(decision).id
        issue = each.issue if student == each.student else assignment.handouts[student].issue
        assignment.store.put([replace(each, student=student, issue=issue, state="counted", reason="")])


def _claimed(item: Received) -> set[str]:
    claims = json.loads(item.claims)
    texts = [*claims.get("ids", ()), *claims.get("emails", ()), claims.get("name", ""), item.source]
    return set(map(identifier_key, texts)) - {""}
