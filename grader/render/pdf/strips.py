"""Strips, which are paintings with their slots filled, and their make-up into pages."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from grader.render import fonts
from grader.render.glyph_boxes import Box, Drawing, Glyph, beside
from grader.render.pdf.objects import Resource
from grader.render.pdf.paintings import Painting
from grader.render.tags import BEGIN_ARTIFACT, BEGIN_CONTENT, END_CONTENT, Kid, Tag
from grader.sheet_map import Place, Rectangle


class Strip(NamedTuple):
    height: float
    operators: str
    stretches: int  # how many numbers its operators need filled in
    tags: tuple[Kid, ...]
    glyphs: frozenset[Glyph]
    resources: frozenset[Resource]
    areas: Mapping[str, Rectangle] = {}  # of the elements that have an id
    stays_with_next: bool = False
    heading: tuple["Strip", ...] = ()  # repeated above it when it opens a page
    places: tuple[Place, ...] = ()
    opens_page: bool = False


Page = list[tuple[float, Strip]]  # each with its distance below the head of the text


def filled(painting: Painting, boxes: list[Box]) -> Strip:
    drawing = Drawing()
    drawn: dict[int, list[Kid]] = {}
    for part in painting.parts:
        if isinstance(part, str):
            drawing.operators.append(part)
        elif part.slot is None:
            drawn[part.number] = [drawing.begin_stretch()]
            drawing.operators += [_with_space(part.before, drawing) if part.needs_space else part.before, END_CONTENT]
        else:
            box = boxes[part.slot]
            tall = box.height + box.depth
            matrix = f"{1 / box.width:.7f} 0 0 {1 / tall:.6f} 0 {box.depth / tall:.5f} cm 0 g\n"
            drawing.operators += [part.before, matrix]
            drawn[part.number] = drawing.draw(beside([box, fonts.words(" ")]) if part.needs_space else box)
            drawing.operators.append(part.after)
    operators, glyphs = "".join(drawing.operators), painting.glyphs | drawing.glyphs
    tags = _with_drawn(painting.tags, drawn)
    return Strip(painting.height, operators, drawing.stretches, tags, glyphs, painting.resources, painting.areas)


def _with_space(operators: str, drawing: Drawing) -> str:
    text, end, rest = operators.rpartition("ET\n")
    space = fonts.space()
    drawing.glyphs |= space.glyphs
    return f"{text}/{space.face} 10 Tf [{space.shown}] TJ\n{end}{rest}" if end else operators


def _with_drawn(kids: Iterable[Kid], drawn: dict[int, list[Kid]]) -> tuple[Kid, ...]:
    result: list[Kid] = []
    for kid in kids:
        if isinstance(kid, int):
            result += drawn[kid]
        elif isinstance(kid, Tag):
            result.append(Tag(kid.role, kid.description, _with_drawn(kid.kids, drawn), kid.scope))
        else:
            result.append(kid)
    return tuple(result)


def unspoken(strip: Strip) -> Strip:
    """The same to the eye, but a screen reader passes over it."""
    return strip._replace(operators=strip.operators.replace(BEGIN_CONTENT, BEGIN_ARTIFACT), stretches=0, tags=())


def height_of(strips: Iterable[Strip]) -> float:
    return sum(strip.height for strip in strips)


def kept(strips: list[Strip], with_next: bool = True) -> list[Strip]:
    """The same strips, with no page break among them, nor after them if `with_next`."""
    last = len(strips) - (not with_next)
    return [each if each.stays_with_next else each._replace(stays_with_next=True) for each in strips[:last]] + strips[
        last:
    ]


def paginate(strips: list[Strip], height: float) -> list[Page]:
    runs: list[list[Strip]] = [[]]
    for strip in strips:
        runs[-1].append(strip)
        if not strip.stays_with_next:
            runs.append([])
    pages: list[Page] = [[]]
    y = 0.0
    for run in filter(None, runs):
        # What no page can hold is broken wherever a page is full.
        for part in [run] if height_of(run) <= height else [[strip] for strip in run]:
            if pages[-1] and (part[0].opens_page or y + height_of(part) > height + 0.01):
                pages.append([])
                y = 0.0
                if height_of([*part[0].heading, *part]) <= height:
                    part = [*map(unspoken, part[0].heading), *part]
            for strip in part:
                pages[-1].append((y, strip))
                y += strip.height
    return pages
