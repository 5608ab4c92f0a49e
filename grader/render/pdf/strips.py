"""Strips, which are paintings with their slots filled, and their make-up into pages."""

from typing import NamedTuple

from grader.render import glyph_boxes
from grader.render.glyph_boxes import Box, Glyph
from grader.render.pages import Asked
from grader.render.pdf.layout_cache import Painting


class Strip(NamedTuple):
    painting: Painting
    operators: str
    glyphs: frozenset[Glyph]
    stays_with_next: bool = False
    heading: tuple["Strip", ...] = ()  # repeated above it when it opens a page
    asks: Asked | None = None  # the question that its form field is for


Page = list[tuple[float, Strip]]  # each with its distance below the head of the text


def filled(painting: Painting, boxes: list[Box]) -> Strip:
    glyphs = set(painting.glyphs)
    operators = [painting.operators[0]]
    for number, after in zip(painting.slots, painting.operators[1:], strict=True):
        box = boxes[number]
        tall = box.height + box.depth
        operators.append(f"{1 / box.width:.7f} 0 0 {1 / tall:.6f} 0 {box.depth / tall:.5f} cm 0 g\n")
        operators += [glyph_boxes.operators(box, glyphs), after]
    return Strip(painting, "".join(operators), frozenset(glyphs))


def kept(strips: list[Strip], with_next: bool = True) -> list[Strip]:
    """The same strips, with no page break among them, nor after them if `with_next`."""
    last = len(strips) - (not with_next)
    return [strip._replace(stays_with_next=True) for strip in strips[:last]] + strips[last:]


def paginate(strips: list[Strip], height: float) -> list[Page]:
    runs: list[list[Strip]] = [[]]
    for strip in strips:
        runs[-1].append(strip)
        if not strip.stays_with_next:
            runs.append([])
    pages: list[Page] = [[]]
    y = 0.0
    for run in runs:
        for part in _parts(run, height / 2):
            if pages[-1] and y + _height(part) > height + 0.01:
                pages.append([])
                y = 0.0
                if part and _height([*part[0].heading, *part]) <= height:
                    part = [*part[0].heading, *part]
            for strip in part:
                pages[-1].append((y, strip))
                y += strip.painting.height
    return pages


def _height(strips: list[Strip]) -> float:
    return sum(strip.painting.height for strip in strips)


def _parts(run: list[Strip], tallest: float) -> list[list[Strip]]:
    """A run too tall to move whole would leave much of a page empty, so it may be broken."""
    parts: list[list[Strip]] = [[]]
    for strip in run:
        so_far, with_it = _height(parts[-1]), _height([*parts[-1], strip])
        if with_it > 2 * tallest or (with_it > tallest and so_far > tallest / 4):
            parts.append([])
        parts[-1].append(strip)
    return [part for part in parts if part]
