"""Excel and OpenDocument workbooks as text."""

import datetime
import io
import lzma
import zipfile
import zlib
from collections.abc import Sequence
from decimal import Decimal

from grader.errors import GraderError
from grader.exchange import limits
from grader.exchange.sheet_xml import Survey, survey

ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
# RuntimeError is how zipfile reports a password or an unknown compression method.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)
_UNCOMPUTED = "#FORMULA WITHOUT A SAVED VALUE!"
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    """Told by content, since Blackboard's `.xls` is text."""
    if not content.startswith(ZIP_SIGNATURES):
        return content.startswith(_OLD_OFFICE_SIGNATURE)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if "mimetype" not in archive.namelist():
                return "xl/workbook.xml" in archive.namelist()
            with archive.open("mimetype") as media_type:
                return b"spreadsheet" in media_type.read(100)
    except ZIP_ERRORS:
        return False


def read_sheets(content: bytes, name: str) -> dict[str, list[list[str]]]:
    """The cells of each visible sheet, from A1."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        zipped = content.startswith(ZIP_SIGNATURES)
        surveys = survey(zipfile.ZipFile(io.BytesIO(content)), name) if zipped else {}
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets: dict[str, Sequence[Sequence[object]]] = {}
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                limits.check_extent(name, sheet.total_height, sheet.total_width)
                sheets[about.name] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    except (GraderError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        raise GraderError(
            f"{name} cannot be read as a workbook: it is damaged, protected by a password or another kind of "
            "document. Save it again as xlsx or CSV."
        ) from error
    return {title: _grid(rows, surveys.get(title, Survey())) for title, rows in sheets.items()}


def _grid(rows: Sequence[Sequence[object]], found: Survey) -> list[list[str]]:
    grid = [
        [_text(value, (down, across) in found.percentages) for across, value in enumerate(row)]
        for down, row in enumerate(rows)
    ]
    # Such a cell would pass for an empty one, and may lie beyond all that calamine sees.
    for down, across in found.uncomputed:
        grid += [[] for _ in range(down + 1 - len(grid))]
        grid[down] += [""] * (across + 1 - len(grid[down]))
        grid[down][across] = _UNCOMPUTED
    return grid


def _text(value: object, is_percentage: bool) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        number = Decimal(repr(value))
        # "85.3%" is what was typed, and is right whether or not the question's unit is a percentage.
        return f"{number.scaleb(2).normalize():f}%" if is_percentage else f"{number.normalize():f}"
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return str(value)
    return str(getattr(value, "value", value))  # an error such as #DIV/0!
