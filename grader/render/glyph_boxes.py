"""Boxes of placed glyphs and lines: what is drawn into a slot. Lengths are in em, and y points up."""

from collections.abc import Iterable
from typing import NamedTuple

Glyph = tuple[str, int, str]  # face, number in the font, the text that it is copied as


class Run(NamedTuple):
    face: str
    shown: str  # the inside of a PDF text array
    glyphs: frozenset[Glyph]
    text: str


Mark = tuple[float, float, float, Run | str]  # x, y, scale, and a run or PDF path operators


class Box(NamedTuple):
    width: float = 0.0
    height: float = 0.0
    depth: float = 0.0
    marks: tuple[Mark, ...] = ()
    # Only a lone glyph has these: how far it leans past its width, and where an accent sits.
    lean: float = 0.0
    accent_at: float | None = None

    @property
    def text(self) -> str:
        return "".join(mark[3].text for mark in self.marks if isinstance(mark[3], Run))


def overlay(width: float, placed: Iterable[tuple[float, float, Box]]) -> Box:
    """Boxes at their x and y, given in reading order."""
    height = depth = 0.0
    marks: list[Mark] = []
    for x, y, box in placed:
        if y + box.height > height:
            height = y + box.height
        if box.depth - y > depth:
            depth = box.depth - y
        for mark_x, mark_y, scale, drawn in box.marks:
            marks.append((x + mark_x, y + mark_y, scale, drawn))
    return Box(width, height, depth, tuple(marks))


def beside(boxes: Iterable[Box]) -> Box:
    x = 0.0
    placed = []
    for box in boxes:
        placed.append((x, 0.0, box))
        x += box.width
    return placed[0][2] if len(placed) == 1 else overlay(x, placed)


def raised(box: Box, by: float) -> Box:
    return overlay(box.width, [(0.0, by, box)])


def scaled(box: Box, factor: float) -> Box:
    if factor == 1:
        return box
    marks = tuple((x * factor, y * factor, scale * factor, drawn) for x, y, scale, drawn in box.marks)
    accent_at = None if box.accent_at is None else box.accent_at * factor
    return Box(box.width * factor, box.height * factor, box.depth * factor, marks, box.lean * factor, accent_at)


def shrunk_to(box: Box, room: float) -> Box:
    return scaled(box, room / box.width) if box.width > room else box


def rule(width: float, height: float) -> Box:
    return Box(width, height, 0.0, ((0.0, 0.0, 1.0, f"0 0 {width:.3f} {height:.3f} re f"),))


def operators(box: Box, glyphs: set[Glyph]) -> str:
    """The PDF operators that draw `box`. The glyphs that they use are added to `glyphs`."""
    paths = []
    text = []
    face = ""
    for x, y, scale, drawn in box.marks:
        size = "1" if scale == 1 else f"{scale:.4f}"
        matrix = f"{size} 0 0 {size} {x:.3f} {y:.3f}"
        if isinstance(drawn, str):
            paths.append(f"q {matrix} cm {drawn} Q\n")
            continue
        if drawn.face != face:
            face = drawn.face
            text.append(f"/{face} 1 Tf ")
        text.append(f"{matrix} Tm [{drawn.shown}] TJ\n")
        glyphs |= drawn.glyphs
    return f"{''.join(paths)}BT\n{''.join(text)}ET"
