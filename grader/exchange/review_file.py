"""review.csv, as it is handed out and as it comes back."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path

from grader.errors import GraderError
from grader.exchange.limits import read_file
from grader.exchange.tables import heading_key, read_tables
from grader.exchange.writing import csv_bytes

_WORKBOOKS = (".xlsx", ".ods", ".xls")
_REQUIRED = {"studentid", "question", "points"}


@dataclass(frozen=True, slots=True)
class ReviewRow:
    """The fields are the file's columns."""

    student_id: str = ""
    name: str = ""
    question: str = ""
    submitted: str = ""
    expected: str = ""
    reason: str = ""
    max_points: str = ""
    points: str = ""
    comment: str = ""
    assign_to: str = ""
    item: str = ""
    version: str = ""  # the assignment, and its last change when the row was written


@dataclass(frozen=True, slots=True)
class ReturnedRow:
    place: str
    cells: ReviewRow
    problem: str = ""


_HEADER = [each.name for each in fields(ReviewRow)]


def review_csv(rows: Iterable[ReviewRow]) -> bytes:
    return csv_bytes(_HEADER, ([getattr(row, name) for name in _HEADER] for row in rows))


def read_review(path: Path) -> list[ReturnedRow] | None:
    """None unless it is a table with a person's points, rather than one with students' answers."""
    if not path.is_file() or path.suffix.lower() not in (".csv", ".tsv", ".txt", *_WORKBOOKS):
        return None
    try:
        content = read_file(path)
        if path.suffix.lower() not in _WORKBOOKS and b"points" not in content[:20_000].lower().replace(b"\0", b""):
            return None
        tables = read_tables(content, path.name, lambda cells: set(map(heading_key, cells)) >= _REQUIRED)
    except GraderError:
        if path.name.startswith("review"):
            raise
        return None
    tables = [each for each in tables if each.column("reason") is not None or each.column("comment") is not None]
    rows = []
    for table in tables:
        places = {name: at for name in _HEADER if (at := table.column(name)) is not None}
        for row in table.rows:
            cells = ReviewRow(**{name: row.cells[at] for name, at in places.items()})
            if row.cells != table.header:
                rows.append(ReturnedRow(table.place(row), cells, table.shift_problem(row) if row.is_shifted else ""))
    return rows if tables else None
