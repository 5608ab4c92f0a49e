"""Moodle's offline grading worksheet, and its gradebook's CSV import."""

import re

from grader.errors import GraderError
from grader.exchange.gradebooks.common import Column, Transfer, import_file, number

_ITEM = re.compile(r"(?:[^:]+: )?(.+) \(Real\)")
_BRACKET = re.compile("[(（]")


def write(transfer: Transfer) -> bytes:
    return _worksheet(transfer) if "moodle_id" in transfer.export.roles else _grade_import(transfer)


def _worksheet(transfer: Transfer) -> bytes:
    """Only the three columns that Moodle needs, since a column of comments would overwrite the teacher's own."""
    table = transfer.export.table
    index = table.column("Grade")
    if index is None and transfer.wanted:
        index = table.column(transfer.wanted)
    if index is None:
        raise GraderError(f"{table.name} has no Grade column. Name the one to fill: {'; '.join(table.header)}.")
    if table.column("Scale") is not None:
        raise GraderError(f"{table.name}: the assignment is graded on a scale. Set it to points and download again.")
    # The maximum is the next column, in any language.
    beside = table.column("Maximum grade") or index + 1
    maxima = (number("".join(row.cells[beside : beside + 1])) for row, _ in transfer.export.entries)
    maximum = next((each for each in maxima if each is not None), None)
    if maximum is None:
        raise GraderError(f"{table.name} has no maximum grade that can be read. Download it again.")
    if (changeable := table.column("Grade can be changed")) is not None:
        locked = [entry for entry in transfer.entries if entry.row.cells[changeable].casefold() == "no"]
        transfer.note_about(locked, "Locked in Moodle, and left so")
        transfer.locked = {entry.student_id for entry in locked}
    # In any language, "Last modified (grade)" is the last heading with brackets.
    bracketed = [place for place, heading in enumerate(table.header) if place > index and _BRACKET.search(heading)]
    modified = table.column("Last modified (grade)")
    modified = max(bracketed, default=None) if modified is None else modified
    if modified is None:
        raise GraderError(f"{table.name} lacks “Last modified (grade)”, which Moodle needs. Download it again.")
    grades = transfer.grades(Column("Grade", "Grade", index, maximum), keep_others=True)
    identifier = transfer.export.roles["moodle_id"][0]
    rows = [[entry.row.cells[identifier], grade, entry.row.cells[modified]] for entry, grade in grades]
    return import_file([[table.header[identifier], table.header[index], table.header[modified]], *rows], bom=True)


def _grade_import(transfer: Transfer) -> bytes:
    columns = [
        Column(heading, item[1], index)
        for index, heading in enumerate(transfer.export.table.header)
        if (item := _ITEM.fullmatch(heading)) and not item[1].endswith(" total")
    ]
    column = transfer.choose(columns) or Column(transfer.new_title, transfer.new_title)
    # The import maps one column to users, and one user that it cannot find stops all of it.
    keys = {
        "Email address": {entry.student_id: entry.listed.email for entry in transfer.entries},
        "ID number": {entry.student_id: entry.school_id for entry in transfer.entries},
        "Username": {entry.student_id: entry.listed.login for entry in transfer.entries},
    }
    heading, key = max(keys.items(), key=lambda candidate: sum(map(bool, candidate[1].values())))
    transfer.keep_identified((entry for entry in transfer.entries if key[entry.student_id]), heading)
    transfer.notes.append(
        f"On import, map “{heading}” to the same user field and “{column.heading}” to an item out of "
        f"{transfer.max_score:f}. For an assignment activity, the grading worksheet is the better route."
    )
    rows = [[key[entry.student_id], grade] for entry, grade in transfer.grades(column)]
    return import_file([[heading, column.heading], *rows])
