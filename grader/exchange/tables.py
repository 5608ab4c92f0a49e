"""Any table that people save, as a header and rows of text."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from grader.errors import GraderError
from grader.exchange import limits, spreadsheets
from grader.exchange.writing import unguard
from grader.files import decode

# How many of a row's cells are known headings; 0 where it cannot be the header.
Recogniser = Callable[[Sequence[str]], int]

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30
_NUMBER = re.compile(r"[-+−]?[\d.,\s]*\d[.,]?(?:[eE][-+]?\d+)?%?")
_CODE_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202e\u2060]")


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]  # in a table, as many as the header has
    overflow: tuple[str, ...] = ()  # delimited cells beyond the header

    @property
    def is_shifted(self) -> bool:
        return any(self.overflow)

    @property
    def is_empty(self) -> bool:
        return not any(self.cells) and not self.is_shifted


@dataclass(frozen=True, slots=True)
class InputTable:
    name: str  # the file's, with the sheet's where there are several
    header: list[str]  # empty where no row could be the header
    rows: list[Row]  # below the header, empty ones included
    above: list[Row]  # titles and the like
    delimiter: str = ""  # empty for a workbook

    def column(self, heading: str) -> int | None:
        """The place of a column, ignoring case, spaces and punctuation."""
        keys = [heading_key(cell) for cell in self.header]
        return keys.index(heading_key(heading)) if heading_key(heading) in keys else None

    def place(self, row: Row) -> str:
        return f"{self.name}, row {row.line}"

    def shift_problem(self, row: Row) -> str:
        return (
            f"it has {len(self.header) + len(row.overflow)} cells where the header has {len(self.header)}, "
            f"so some are in the wrong column. Put quotes around any cell that holds {self.delimiter!r}"
            + (", such as a number with a decimal comma." if self.delimiter == "," else ".")
        )

    def header_problem(self) -> str | None:
        """Tables pasted one below another can be read as one only where their headers are the same."""
        headings = {cell for cell in self.header if cell and not cell.isdigit()}
        for row in (*self.above, *self.rows):
            if len(headings.intersection(row.cells)) > 1 and row.cells != self.header:
                return f"row {row.line} is a second header, with other columns. Save each table as its own file."
        return None

    def filled_rows(self) -> list[Row]:
        """The rows that hold something. Cells under the wrong heading are an error."""
        if problem := self.header_problem():
            raise GraderError(f"{self.name}: {problem}")
        for row in self.rows:
            if row.is_shifted:
                raise GraderError(f"{self.place(row)}: {self.shift_problem(row)}")
        return [row for row in self.rows if not row.is_empty]


def heading_key(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def read_table(content: bytes, name: str, required: Collection[str] = ()) -> InputTable:
    """The first table that has the `required` headings, without its empty rows."""
    wanted = {heading_key(heading) for heading in required}
    tables = read_tables(content, name, lambda cells: wanted <= set(map(heading_key, cells)))
    for table in tables:
        if table.header:
            return InputTable(table.name, table.header, table.filled_rows(), table.above, table.delimiter)
    raise GraderError(f"{name} has no header row. Add one that names the columns {', '.join(required)}".strip() + ".")


def read_tables(content: bytes, name: str, recognise: Recogniser) -> list[InputTable]:
    """A text file's table, or one for each sheet of a workbook that holds anything."""
    limits.check_size(name, len(content), limits.FILE_BYTES)
    if spreadsheets.is_workbook(content):
        tables = _workbook_tables(content, name, recognise)
    else:
        tables = [_delimited_table(read_text(content, name), name, recognise)]
    if not any(table.header or table.above for table in tables):
        raise GraderError(f"{name} is empty. Check that it was saved.")
    return tables


def read_text(content: bytes, name: str) -> str:
    text = decode(content)
    if text is None or "\0" in text:
        raise GraderError(
            f"{name} is in an encoding other than UTF-8, UTF-16 and Windows-1252, or is neither text nor a workbook. "
            "Save it as CSV (UTF-8) or xlsx."
        )
    return _CODE_FENCE.sub("", _INVISIBLE.sub("", text))


def _workbook_tables(content: bytes, name: str, recognise: Recogniser) -> list[InputTable]:
    sheets = {title: grid for title, grid in spreadsheets.read_sheets(content, name).items() if grid}
    tables = []
    for title, grid in sheets.items():
        rows = [Row(line, _tidy([_INVISIBLE.sub("", cell) for cell in cells])) for line, cells in enumerate(grid, 1)]
        _, start = _best_header(rows[:_HEADER_WITHIN], recognise)
        tables.append(_table(f"{name}, sheet {title}" if len(sheets) > 1 else name, rows, start, ""))
    return tables


def _delimited_table(text: str, name: str, recognise: Recogniser) -> InputTable:
    limits.check_extent(name, max(text.count("\n"), text.count("\r")), 1)
    limits.check_extent(name, 1, max(map(text.count, _DELIMITERS)))
    trials = {
        delimiter: _best_header(list(islice(_split(text, name, delimiter), _HEADER_WITHIN)), recognise)
        for delimiter in _DELIMITERS
    }
    delimiter = max(trials, key=lambda delimiter: trials[delimiter][0])
    start = trials[delimiter][1]
    rows = list(_split(text, name, delimiter, check_quotes=start is not None))
    return _table(name, rows, start, delimiter)


def _split(text: str, name: str, delimiter: str, *, check_quotes: bool = False) -> Iterator[Row]:
    lines = io.StringIO(text, newline=None).readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if check_quotes and (reader.line_num > line or line == len(lines)) and "\n" in "".join(cells):
                # A quote left open swallows the rows below it, which only the strict reader notices.
                next(csv.reader(lines[line - 1 :], delimiter=delimiter, skipinitialspace=True, strict=True))
            yield Row(line, _tidy(cells))
            line = reader.line_num + 1
    except csv.Error as error:
        if check_quotes:
            raise GraderError(
                f"{name}, row {line}: a quotation mark is not closed, or a cell is far too long. Correct that row."
            ) from error


def _tidy(cells: list[str]) -> list[str]:
    return [unguard(cell.strip()).strip() for cell in cells]


def _best_header(rows: list[Row], recognise: Recogniser) -> tuple[tuple[int, ...], int | None]:
    """The merit and index of the row that is most like a header. The earliest wins a tie."""
    best: tuple[tuple[int, ...], int | None] = ((), None)
    for index, row in enumerate(rows):
        words = sum(1 for cell in row.cells if cell and not _NUMBER.fullmatch(cell))
        if not words or not (known := recognise(row.cells)):
            continue
        below = [other.cells for other in rows[index + 1 :] if any(other.cells)]
        heads_numbers = bool(below) and all(_NUMBER.fullmatch(cell) for cell in below[0] if cell)
        merit = (known, _fits(row.cells, below), words, heads_numbers)
        if merit > best[0]:
            best = (merit, index)
    return best


def _fits(header: list[str], below: list[list[str]]) -> bool:
    if not below:
        return False
    if len(header) == 1:
        return all(len(cells) == 1 for cells in below) and not set(header[0]) & set(_DELIMITERS)
    return 2 * sum(len(cells) > 1 and not any(cells[len(header) :]) for cells in below) >= len(below)


def _table(name: str, rows: list[Row], start: int | None, delimiter: str) -> InputTable:
    above = [row for row in rows[:start] if not row.is_empty]
    if start is None:
        return InputTable(name, [], [], above, delimiter)
    header = rows[start].cells
    while delimiter and not header[-1]:
        header = header[:-1]
    width = len(header)
    limits.check_extent(name, len(rows), width)
    body = [
        row if len(row.cells) == width else Row(row.line, (row.cells + [""] * width)[:width], tuple(row.cells[width:]))
        for row in rows[start + 1 :]
    ]
    return InputTable(name, header, body, above, delimiter)
