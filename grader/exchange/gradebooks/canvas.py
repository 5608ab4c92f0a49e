"""Canvas's gradebook CSV."""

import re
from collections import Counter

from grader.errors import GraderError
from grader.exchange.gradebooks.common import Column, Transfer, import_file, number

# Canvas checks these by position and in English.
_IDENTITY = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
_ASSIGNMENT = re.compile(r"(.+) \(\d+\)")
_RESERVED = re.compile(r"(?:Current|Final) (?:Score|Points|Grade)|Override (?:Score|Grade)")


def write(transfer: Transfer) -> bytes:
    column = transfer.choose(_columns(transfer)) or Column(transfer.new_title, transfer.new_title)
    if reserved := _RESERVED.search(column.heading):
        raise GraderError(f"Canvas ignores a column whose title holds “{reserved[0]}”. Give it another title.")
    transfer.keep_identified(
        (e for e in transfer.entries if e.listed.canvas_id or e.school_id or e.listed.login or e.listed.email),
        "Canvas ID, SIS User ID or login",
    )
    rows = [[*_IDENTITY, column.heading]]
    if column.index is None:
        rows.append(["Points Possible", "", "", "", "", f"{transfer.max_score:f}"])
    namesakes = Counter(student.sort_name for _, student in transfer.export.entries)
    for entry, grade in transfer.grades(column):
        listed = entry.listed
        # Where no id matches, Canvas takes the first student with the name.
        name = listed.sort_name if listed.canvas_id or namesakes[listed.sort_name] == 1 else ""
        rows.append([name, listed.canvas_id, entry.school_id, listed.login or listed.email, listed.section, grade])
    return import_file(rows)


def _columns(transfer: Transfer) -> list[Column]:
    table = transfer.export.table
    if "canvas_id" not in transfer.export.roles:
        return []
    points = next((row.cells for row in table.rows if "points possible" in row.cells[0].casefold()), None)
    return [
        Column(heading, assignment[1], index, number(points[index]) if points else None)
        for index, heading in enumerate(table.header)
        if (assignment := _ASSIGNMENT.fullmatch(heading))
    ]
