"""Fitting a table to the page: decimal alignment, turning data sideways, wrapping and shrinking."""

from functools import lru_cache
from itertools import zip_longest
from math import ceil, floor, inf
from typing import NamedTuple
from unicodedata import east_asian_width

from grader.content import Table
from grader.render import fonts
from grader.render.glyph_boxes import Box, Run, beside, overlay, shrunk_to, tagged
from grader.render.maths import Speech
from grader.render.paragraphs import one_line, printable
from grader.render.tags import Tag

_GAP = 1.3
_SMALLEST_SCALE = 0.8
_WRAP_WIDTHS = (inf, 24.0, 16.0, 11.0, 7.0)
_MOST_SIDEWAYS_ROWS = 6
# Few sizes and widths, so that most tables share their layouts.
_SCALES = (1.0, 0.9, _SMALLEST_SCALE)
_WIDTH_STEP = 8
_CELL = Tag("TD")


class Cell(NamedTuple):
    source: str
    width: float
    box: Box | None  # None where only Pango can set it
    whole_part: float | None = None  # of a number: the width before its decimal mark
    wraps: bool = False


class Wrapped(NamedTuple):
    """A cell that is left to the page's own line breaking."""

    source: str
    width: float
    indent: float


Row = list[Box | Wrapped]


class Panel(NamedTuple):
    """A table, or as many of its columns as fit across the page. Its widths are before scaling."""

    head: Row
    body: list[Row]
    foot: Row
    width: float
    scale: float = 1.0
    has_row_headers: bool = False  # the first cell of a row names it


class _Column(NamedTuple):
    cells: tuple[Cell, ...]
    width: float
    point: float  # where the decimal marks stand
    flush_left: bool


@lru_cache(maxsize=8192)
def cell(source: str, speech: Speech, plain: bool = False) -> Cell:
    number = source if plain else source.strip("$")
    if fonts.NUMBER.fullmatch(number):
        figures, space = fonts.figures(speech.say.number(number)), fonts.space()
        run = figures.marks[0][3]
        assert isinstance(run, Run)
        whole_cell = Run(run.face, run.shown + space.shown, run.glyphs, run.text, is_cell=True)
        drawn = Box(figures.width, figures.height, 0.0, ((0.0, 0.0, 1.0, whole_cell),))
        return Cell(source, figures.width, drawn, fonts.figures(number.partition(".")[0]).width)
    source = printable(source)
    box = (fonts.words(source) if fonts.covers(source) else None) if plain else one_line(source, speech)
    guess = sum(1.05 if east_asian_width(character) in "WF" else 0.65 for character in source)
    only_maths = not plain and source.startswith("$") and source.endswith("$") and source.count("$") == 2
    return Cell(source, guess if box is None else box.width, box, wraps=not only_maths)


def panels(table: Table, room: float, speech: Speech, plain: bool = False, labels: int = 1) -> list[Panel]:
    """`plain` cells are not Markdown. The first `labels` columns are repeated in each panel."""
    lines = [line for line in (table.header, *table.rows, table.footer) if line]
    cells = [tuple(cell(source, speech, plain) for source in column) for column in zip_longest(*lines, fillvalue="")]
    if not cells:
        return []
    turns = table.is_data and table.header and len(cells) <= min(_MOST_SIDEWAYS_ROWS, len(table.rows))
    if turns and not table.footer:
        return _sideways(list(zip(*cells, strict=True)), room)
    if table.is_working and len(cells) < len(lines):
        bands = _sideways(list(zip(*cells, strict=True)), room, is_working=True)
        if len(bands) * len(cells) < len(lines):
            return bands
    for widest in _WRAP_WIDTHS[:1] if table.is_working else _WRAP_WIDTHS:
        columns = [_column(column, min(widest, room / 2), room / 2) for column in cells]
        if _width(columns) <= room or (plain and widest <= _WRAP_WIDTHS[2]):
            break
    fitted = []
    shrinks = _width(columns) * _SMALLEST_SCALE <= floor(room) - 1
    if table.is_working and not shrinks:  # Too wide upright, it would be divided; sideways it may still be whole.
        bands = _sideways(list(zip(*cells, strict=True)), room, is_working=True)
        if len(bands) == 1:
            return bands
    for group in [columns] if shrinks else _groups(columns[:labels], columns[labels:], room):
        width, scale = _size(_width(group), room, table.is_working)
        rows = _rows(group, width)
        head = rows.pop(0) if table.header else []
        foot = rows.pop() if table.footer else []
        fitted.append(Panel(head, rows, foot, width, scale, group[0].flush_left or table.is_working))
    return fitted


def _sideways(records: list[tuple[Cell, ...]], room: float, is_working: bool = False) -> list[Panel]:
    names = _column(records[0], room / 4, room / 4)._replace(flush_left=True)
    columns = [_column(record, room / 4, room / 4, aligned=False) for record in records[1:]]
    even = max(column.width for column in columns)
    shrinks = is_working and _width([names, *columns]) * _SMALLEST_SCALE <= floor(room) - 1
    if (_width([names, *columns]) > room and not shrinks) or names.width + _GAP + (even + _GAP) * len(columns) <= room:
        columns = [column._replace(width=even) for column in columns]
    groups = [[names, *columns]] if shrinks else _groups([names], columns, room)
    width, scale = _size(max(map(_width, groups)), room, is_working)
    bands = [_rows(group, width, sideways=True, is_spread=len(groups) == 1) for group in groups]
    return [Panel(rows.pop(0) if is_working else [], rows, [], width, scale, has_row_headers=True) for rows in bands]


def _size(needed: float, room: float, is_working: bool) -> tuple[float, float]:
    """The width that a table is spread to, and the scale at which that fits the room."""
    scales = _SCALES[1:] if is_working else _SCALES
    scale = next((each for each in scales if needed <= floor(room / each)), floor(room / ceil(needed) * 50) / 50)
    most = max(floor(room / scale), ceil(needed))
    if is_working and needed > most * 0.6:
        return most, scale
    return min(most, ceil(needed / _WIDTH_STEP) * _WIDTH_STEP), scale


def _column(cells: tuple[Cell, ...], wrap_at: float, shrink_at: float, aligned: bool = True) -> _Column:
    numbers = [(cell.whole_part, cell.width) for cell in cells if cell.whole_part is not None]
    before = max((whole for whole, _ in numbers), default=0.0)
    after = max((width - whole for whole, width in numbers), default=0.0)
    others = [min(cell.width, wrap_at if cell.wraps else shrink_at) for cell in cells if cell.whole_part is None]
    width = max([before + after if aligned else max((size for _, size in numbers), default=0.0), *others])
    flush_left = aligned and not numbers and any(cell.wraps and cell.source for cell in cells[1:])
    return _Column(cells, width, (width + before - after) / 2, flush_left)


def _width(columns: list[_Column]) -> float:
    return sum(column.width + _GAP for column in columns)


def _groups(labels: list[_Column], columns: list[_Column], room: float) -> list[list[_Column]]:
    """As few groups as fit, and those as even as they can be."""

    def filled(most: float) -> list[list[_Column]]:
        groups: list[list[_Column]] = [[]]
        for column in columns:
            if groups[-1] and (len(groups[-1]) >= most or _width([*labels, *groups[-1], column]) > floor(room)):
                groups.append([])
            groups[-1].append(column)
        return groups

    fewest = filled(inf)
    even = filled(ceil(len(columns) / len(fewest)))
    return [labels + group for group in min(even, fewest, key=len)]


def _rows(columns: list[_Column], width: float, sideways: bool = False, is_spread: bool = True) -> list[Row]:
    gap = _GAP + ((width - _width(columns)) / len(columns) if is_spread else 0)
    space = fonts.words(" ")  # keeps neighbours apart when they are copied
    rows = []
    for cells in zip(*(column.cells for column in columns), strict=True):
        row: Row = []
        placed: list[tuple[float, float, Box]] = []
        x = 0.0
        for cell, column in zip(cells, columns, strict=True):
            if cell.box is None or (cell.wraps and cell.width > column.width):
                row += [overlay(x, placed)] if placed else []
                row.append(Wrapped(cell.source, round(column.width, 2), round(gap / 2, 2)))
                placed, x = [], 0.0
                continue
            box = shrunk_to(cell.box, column.width + 0.01)
            if column.flush_left:
                left = 0.0
            elif sideways:
                left = column.width - box.width
            elif cell.whole_part is None:
                left = (column.width - box.width) / 2
            else:
                left = column.point - cell.whole_part
            if cell.whole_part is None:
                box = tagged(beside([box, space]), _CELL)
            placed.append((x + gap / 2 + left, 0.0, box))
            x += column.width + gap
        rows.append(row + ([overlay(x, placed)] if placed else []))
    return rows
