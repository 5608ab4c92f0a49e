"""An xlsx workbook, for people who keep their own gradebook."""

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from grader.exchange.writing import cell_text

_SHEET_NAME_LENGTH = 31
_WIDEST_COLUMN = 60


def xlsx_bytes(sheets: Mapping[str, tuple[Sequence[str], Iterable[Sequence[object]]]]) -> bytes:
    """Each sheet is a header and rows. `Decimal` and `int` cells are numbers, and all else is text."""
    import xlsxwriter

    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as workbook:
        bold = workbook.add_format({"bold": True})
        for title, (header, rows) in sheets.items():
            sheet = workbook.add_worksheet(re.sub(r"[\[\]:*?/\\']", " ", title)[:_SHEET_NAME_LENGTH])
            widths: dict[int, int] = {}
            for down, row in enumerate((header, *rows)):
                for across, value in enumerate(row):
                    text = cell_text(value)
                    widths[across] = max(widths.get(across, 0), len(text))
                    if isinstance(value, Decimal | int):
                        sheet.write_number(down, across, value)
                    elif text:
                        sheet.write_string(down, across, text, None if down else bold)
            for across, width in widths.items():
                sheet.set_column(across, across, min(width + 2, _WIDEST_COLUMN))
            sheet.freeze_panes(1, 0)
    return out.getvalue()
