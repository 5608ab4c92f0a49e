"""Blackboard's Grade Center upload."""

import re
from decimal import Decimal

from grader.errors import GraderError
from grader.exchange.columns import value
from grader.exchange.gradebooks.common import Column, Transfer, import_file, number

# Calculated columns say "up to 30", and take no grades.
_GRADE_COLUMN = re.compile(r"(?P<title>.+?) \[[^:\]]+: (?P<points>\d[\d.,]*) ?(?P<shown>[^\]]*)\] ?\|\d+")
_NOT_POINTS = ("Percentage", "Letter", "Complete/Incomplete")


def write(transfer: Transfer) -> bytes:
    export = transfer.export
    transfer.keep_identified((entry for entry in transfer.entries if entry.listed.login), "Username")
    headings = {index: _GRADE_COLUMN.fullmatch(heading) for index, heading in enumerate(export.table.header)}
    columns = [Column(h[0], h["title"], index, _points(h["points"])) for index, h in headings.items() if h]
    column = transfer.choose(columns) or Column(transfer.new_title, transfer.new_title)
    if column.index is None:
        transfer.notes.append("Blackboard makes a new column a text column (Original) or worth 100 points (Ultra).")
    elif (heading := headings[column.index]) and heading["shown"] in _NOT_POINTS:
        raise GraderError(
            f"{export.table.name}: the column “{column.title}” is shown as {heading['shown']}, "
            "so points could be misread. Set its display to Score and download the file again."
        )
    rows = [["Last Name", "First Name", "Username", "Student ID", column.heading]]
    for entry, grade in transfer.grades(column):
        last, first = (value(entry.row.cells, export.roles, role) for role in ("last_name", "first_name"))
        rows.append([last or entry.listed.name, first, entry.listed.login, entry.school_id, grade])
    return import_file(rows, bom=True, quote_all=True)


def _points(text: str) -> Decimal | None:
    return number(re.sub(r",(?=\d{3}$)", "", text))  # 1,000 is a thousand here
