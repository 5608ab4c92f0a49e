"""Boxes of placed glyphs and lines: what is drawn into a slot. Lengths are in em, and y points up."""

from collections.abc import Iterable
from typing import NamedTuple

from grader.render.tags import BEGIN_CONTENT, END_CONTENT, Kid, PlainCell, Tag

Glyph = tuple[str, int, str]  # face, number in the font, the text that it is copied as


class Run(NamedTuple):
    face: str
    shown: str  # the inside of a PDF text array
    glyphs: frozenset[Glyph]
    text: str
    is_cell: bool = False  # it is the whole of a table's cell, and is tagged so


# x, y, scale, and then a run, PDF path operators, a tag for the marks that follow, or None where that tag ends.
Mark = tuple[float, float, float, Run | str | Tag | None]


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


def tagged(box: Box, tag: Tag) -> Box:
    return Box(box.width, box.height, box.depth, ((0.0, 0.0, 1.0, tag), *box.marks, (0.0, 0.0, 1.0, None)))


class Drawing:
    """Collects PDF operators and the glyphs that they use, and numbers the stretches that tags refer to."""

    def __init__(self) -> None:
        self.operators: list[str] = []
        self.glyphs: set[Glyph] = set()
        self.stretches = 0

    def begin_stretch(self) -> int:
        self.operators.append(BEGIN_CONTENT)
        self.stretches += 1
        return self.stretches - 1

    def draw(self, box: Box) -> list[Kid]:
        """Returns the box's tags, and the numbers of the stretches between them."""
        kids: list[Kid] = []
        outer: list[tuple[Tag, list[Kid]]] = []
        paths: list[str] = []
        text: list[str] = []
        face = ""

        def end_stretch(kind: type[int] = int) -> None:
            kids.append(kind(self.begin_stretch()))
            self.operators += [*paths, "BT\n", *text, "ET\n", END_CONTENT]
            paths.clear()
            text.clear()

        for x, y, scale, drawn in box.marks:
            if isinstance(drawn, Run):
                if drawn.is_cell and (text or paths):
                    end_stretch()
                if drawn.face != face:
                    face = drawn.face
                    text.append(f"/{face} 1 Tf ")
                size = "1" if scale == 1 else f"{scale:.4f}"
                text.append(f"{size} 0 0 {size} {x:.3f} {y:.3f} Tm [{drawn.shown}] TJ\n")
                self.glyphs |= drawn.glyphs
                if drawn.is_cell:
                    end_stretch(PlainCell)
            elif isinstance(drawn, str):
                paths.append(f"q {scale:.4f} 0 0 {scale:.4f} {x:.3f} {y:.3f} cm {drawn} Q\n")
            else:
                if text or paths:
                    end_stretch()
                if drawn is None:
                    inner, (tag, kids) = tuple(kids), outer.pop()
                    kids.append(Tag(tag.role, tag.description, inner, tag.scope, tag.continues))
                else:
                    outer.append((drawn, kids))
                    kids = []
        if text or paths:
            end_stretch()
        return kids
