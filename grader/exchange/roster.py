"""Class lists: plain tables, and the exports of Canvas, Moodle, Blackboard and Brightspace."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.errors import GraderError
from grader.exchange import limits
from grader.exchange.columns import IDENTIFIERS, Roles, check_roles, find_roles, names, value
from grader.exchange.matching import identifier_key
from grader.exchange.tables import InputTable, Row, heading_key, read_tables
from grader.people import Student

_CANVAS_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")
_SUMMARY = re.compile(
    r"(?:points possible|points|date|(?:grand )?totals?|sum|count|(?:class )?average|mean|median)\W*\d*",
    re.IGNORECASE,
)
_STAFF = {"teacher", "noneditingteacher", "instructor", "ta", "teachingassistant", "observer", "designer"}
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Roster:
    students: list[Student]
    skipped: list[str]  # where each row that is not a student is, and why


@dataclass(frozen=True, slots=True)
class ClassList:
    """A roster that still has its table, for writing grades back into."""

    table: InputTable
    roles: Roles
    entries: list[tuple[Row, Student]]
    skipped: list[str]


def read_roster(path: Path, columns: Mapping[str, str] = {}) -> Roster:
    listed = read_class_list(limits.read_file(path), path.name, columns)
    seen: dict[str, Row] = {}
    for row, student in listed.entries:
        if _ROUNDED_ID.fullmatch(student.id):
            raise GraderError(
                f"{listed.table.place(row)}: a spreadsheet has rounded the id to {student.id}. "
                "Use the original export, or format the column as text and enter the ids again."
            )
        first = seen.setdefault(identifier_key(student.id), row)
        if first is not row:
            raise GraderError(
                f"{listed.table.place(row)}: the id {student.id!r} is also in row {first.line}. "
                "Remove one of the rows, or give each student an id of their own."
            )
    return Roster([student for _, student in listed.entries], listed.skipped)


def read_class_list(content: bytes, name: str, columns: Mapping[str, str] = {}) -> ClassList:
    check_roles(columns)

    def recognise(cells: Sequence[str]) -> int:
        roles = find_roles(cells, columns)
        return len(roles) if roles.keys() & IDENTIFIERS else 0

    tables = read_tables(content, name, recognise)
    table = next((table for table in tables if table.header), None)
    if table is None:
        raise GraderError(
            f"{name} has no column of student ids, logins or emails. Give it a header row such as "
            "student_id,name, or name the column with --column id=HEADING."
        )
    roles = find_roles(table.header, columns)
    for role, heading in columns.items():
        if table.column(heading) is None:
            raise GraderError(
                f"{table.name} has no column {heading!r} for --column {role}. "
                f"Its columns are: {', '.join(table.header)}."
            )
    entries = []
    skipped = [f"{table.place(row)}: above the header" for row in table.above]
    table.filled_rows()  # refuses shifted cells
    for row in table.rows:
        student = _student(row.cells, roles)
        if reason := _why_no_student(table, row, student):
            skipped.append(f"{table.place(row)}: {reason}")
        elif student.id:
            entries.append((row, student))
        else:
            raise GraderError(
                f"{table.place(row)}: {student.name} has no id, login or email. Fill one in, or remove the row."
            )
    skipped += [f"{other.name}: only one sheet is read" for other in tables if other is not table]
    if not entries:
        raise GraderError(f"{table.name} lists no students. Add a row for each below the header.")
    return ClassList(table, roles, entries, skipped)


def _student(cells: list[str], roles: Roles) -> Student:
    school_id, login, email, canvas_id, moodle_id = found = [value(cells, roles, role) for role in IDENTIFIERS]
    name, sort_name = names(cells, roles)
    return Student(
        id=school_id or next(filter(None, found), ""),
        name=name,
        sort_name=sort_name,
        section=value(cells, roles, "section"),
        email=email or (login if "@" in login else ""),
        login=login,
        canvas_id=canvas_id,
        moodle_id=moodle_id,
    )


def _why_no_student(table: InputTable, row: Row, student: Student) -> str | None:
    filled = [cell for cell in row.cells if cell]
    if not filled:
        return "empty"
    if row.cells == table.header:
        return "the header again"
    if not student.id and not student.name:
        return "no name or id"
    if not student.id and student.name.casefold() == "points possible":
        return "“Points Possible” is not a student"
    has_both = student.id and any(map(str.isalpha, student.name))
    if _SUMMARY.fullmatch(filled[0]) and not has_both:
        return f"“{filled[0]}” is not a student"
    if len(filled) == 1 and len(table.header) > 1 and _is_remark(student.id):
        return f"“{filled[0]}” is a remark"
    if student.canvas_id and student.id == student.login and _CANVAS_TEST_LOGIN.fullmatch(student.login):
        return "Canvas's test student"
    if student.sort_name.casefold() == "student, test" and student.id == student.canvas_id:
        return "Canvas's test student"
    if student.login.endswith("_previewuser"):
        return "Blackboard's preview user"
    if (role := table.column("role")) is not None and heading_key(row.cells[role]) in _STAFF:
        return f"{student.name or student.id} has the role {row.cells[role]}"
    return None


def _is_remark(text: str) -> bool:
    return text.startswith("#") or (" " in text and re.search(r"[^\W\d]{4}", text) is not None)
