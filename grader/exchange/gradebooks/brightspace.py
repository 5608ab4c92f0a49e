"""Brightspace's grade import."""

import re

from grader.exchange.gradebooks.common import Column, Transfer, import_file, number

_GRADE_COLUMN = re.compile(r"(?P<heading>(?P<title>.+) Points Grade)(?: <.*?MaxPoints:(?P<points>[\d.,]+).*>| <.*>)?")


def write(transfer: Transfer) -> bytes:
    transfer.keep_identified((e for e in transfer.entries if e.school_id or e.listed.login), "OrgDefinedId or Username")
    columns = [
        Column(found["heading"], found["title"], index, number(found["points"] or ""))
        for index, heading in enumerate(transfer.export.table.header)
        if (found := _GRADE_COLUMN.fullmatch(heading))
    ]
    if transfer.wanted and (found := _GRADE_COLUMN.fullmatch(transfer.wanted)):
        transfer.wanted = found["title"]
    column = transfer.choose(columns) or Column(f"{transfer.new_title} Points Grade", transfer.new_title)
    grades = transfer.grades(column)
    keys = {
        "OrgDefinedId": [entry.school_id for entry, _ in grades],
        "Username": [entry.listed.login for entry, _ in grades],
    }
    keys = {heading: cells for heading, cells in keys.items() if any(cells)} or keys
    rows = [[*keys, column.heading, "End-of-Line Indicator"]]
    for (_, grade), *cells in zip(grades, *keys.values(), strict=True):
        rows.append([*(f"#{cell}" if cell else "" for cell in cells), grade, "#"])
    return import_file(rows)
