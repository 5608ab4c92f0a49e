"""The geometry of maths: fractions, scripts, roots, accents and brackets that grow."""

from functools import cache, lru_cache
from math import ceil
from typing import NamedTuple

import uharfbuzz as hb

from grader.render import fonts
from grader.render.fonts import MATHS, UNITS
from grader.render.glyph_boxes import Box, beside, overlay, raised, rule, scaled

DISPLAY, TEXT, SCRIPT, SMALLEST = range(4)
_SIZES = (1.0, 1.0, 0.72, 0.58)
_BESIDE_FRACTION = 0.12


class Style(NamedTuple):
    level: int
    decimal_mark: str = "."
    cramped: bool = False
    alphabet: str | None = None

    @property
    def size(self) -> float:
        return _SIZES[self.level]

    def measure(self, name: str) -> float:
        return _constant(name) * _SIZES[self.level]

    def at(self, level: int, cramped: bool = False) -> "Style":
        return Style(min(level, SMALLEST), self.decimal_mark, self.cramped or cramped, self.alphabet)

    def script(self, cramped: bool = False) -> "Style":
        return self.at(max(SCRIPT, self.level + 1), cramped)


@cache
def _constant(name: str) -> float:
    return float(fonts.font(MATHS).get_math_constant(hb.OTMathConstant[name]) / UNITS)


def _glyph(number: int, text: str) -> Box:
    font = fonts.font(MATHS)
    return fonts.glyph(MATHS, number, text)._replace(
        lean=font.get_math_glyph_italics_correction(number) / UNITS,
        accent_at=font.get_math_glyph_top_accent_attachment(number) / UNITS,
    )


@lru_cache(maxsize=2048)
def character(text: str, level: int) -> Box:
    if not fonts.covers(text, MATHS):
        return scaled(fonts.words(text), _SIZES[level])
    # The font has sturdier forms for small sizes.
    number = fonts.shape(text, MATHS, {"ssty": max(0, level - TEXT)}).glyph_infos[0].codepoint
    box = _glyph(number, text)
    extents = fonts.font(MATHS).get_glyph_extents(number)
    # The tail of a β or an f would run into what comes before.
    if extents and extents.x_bearing < 0 and text.isalpha():
        tail = -extents.x_bearing / UNITS
        box = beside([Box(tail), box])._replace(lean=box.lean, accent_at=(box.accent_at or 0) + tail)
    return scaled(box, _SIZES[level])


def stretched(text: str, length: float, style: Style, direction: str = "TTB") -> Box:
    """The smallest form of a bracket, root, arrow or brace that is `length` long."""
    font = fonts.font(MATHS)
    number = font.get_nominal_glyph(ord(text)) or fonts.NO_GLYPH
    wanted = length / style.size * UNITS
    variants = font.get_math_glyph_variants(number, direction)
    for variant in variants:
        if variant.advance >= wanted:
            return scaled(_glyph(variant.glyph, text), style.size)
    parts, _ = font.get_math_glyph_assembly(number, direction)
    if not any(part.flags for part in parts):
        return scaled(_glyph(variants[-1].glyph if variants else number, text), style.size)
    return scaled(_assembled(parts, wanted, direction), style.size)


def _assembled(parts: list[hb.OTMathGlyphPart], wanted: float, direction: str) -> Box:
    least = fonts.font(MATHS).get_math_min_connector_overlap(direction)
    fixed = sum(part.full_advance - least for part in parts if not part.flags) + least
    growth = sum(part.full_advance - least for part in parts if part.flags)
    repeats = max(1, ceil((wanted - fixed) / growth))
    chain = [part for part in parts for _ in range(repeats if part.flags else 1)]
    most = min(part.start_connector_length for part in chain[1:]) if chain[1:] else least
    excess = sum(part.full_advance for part in chain) - wanted
    overlap = max(least, min(most, excess / max(1, len(chain) - 1)))
    placed = []
    along = 0.0
    for part in chain:
        box = _glyph(part.glyph, " ")
        placed.append((0.0, along + box.depth, box) if direction == "TTB" else (along, 0.0, box))
        along += (part.full_advance - overlap) / UNITS
    return overlay(placed[0][2].width if direction == "TTB" else along + overlap / UNITS, placed)


def on_axis(box: Box, style: Style) -> Box:
    return raised(box, style.measure("AXIS_HEIGHT") - (box.height - box.depth) / 2)._replace(lean=box.lean)


def bracket(text: str, around: Box, style: Style) -> Box:
    if not text:
        return Box(_BESIDE_FRACTION * style.size)
    axis = style.measure("AXIS_HEIGHT")
    span = 2 * max(around.height - axis, around.depth + axis)
    return on_axis(stretched(text, max(span * 0.9, span - 0.5), style), style)


def bracketed(left: str, inside: Box, right: str, style: Style) -> Box:
    return beside([bracket(left, inside, style), inside, bracket(right, inside, style)])


def large_operator(text: str, style: Style) -> Box:
    least = style.measure("DISPLAY_OPERATOR_MIN_HEIGHT") if style.level == DISPLAY else 0
    # The font's own least height would pick a sum twice as tall as the line.
    return on_axis(stretched(text, least if "∫" <= text <= "∳" else min(least, 1.3), style), style)


def fraction(top: Box, bottom: Box, style: Style, ruled: bool = True) -> Box:
    display = "DISPLAY_STYLE_" if style.level == DISPLAY else ""
    axis, thickness = style.measure("AXIS_HEIGHT"), style.measure("FRACTION_RULE_THICKNESS") * 0.8
    gap = style.measure("FRACTION_NUM_DISPLAY_STYLE_GAP_MIN" if display else "FRACTION_NUMERATOR_GAP_MIN")
    clear = gap + thickness / 2
    up = max(style.measure(f"FRACTION_NUMERATOR_{display}SHIFT_UP"), axis + clear + top.depth)
    down = max(style.measure(f"FRACTION_DENOMINATOR_{display}SHIFT_DOWN"), bottom.height + clear - axis)
    margin = _BESIDE_FRACTION * style.size if ruled else 0
    width = max(top.width, bottom.width) + 3 * margin
    placed = [((width - top.width) / 2, up, top), ((width - bottom.width) / 2, -down, bottom)]
    if ruled:
        placed.append((margin, axis - thickness / 2, rule(width - 2 * margin, thickness)))
    return overlay(width, placed)


def scripts(base: Box, below: Box | None, above: Box | None, style: Style, tucked: bool = False) -> Box:
    """`tucked` is for an integral, whose lower limit goes under its slope."""
    up = style.measure("SUPERSCRIPT_SHIFT_UP_CRAMPED" if style.cramped else "SUPERSCRIPT_SHIFT_UP")
    down = style.measure("SUBSCRIPT_SHIFT_DOWN")
    if base.accent_at is None:
        up = max(up, base.height - style.measure("SUPERSCRIPT_BASELINE_DROP_MAX") * 1.3)
        down = max(down, base.depth + style.measure("SUBSCRIPT_BASELINE_DROP_MIN") / 2)
    if above:
        up = max(up, above.depth + style.measure("SUPERSCRIPT_BOTTOM_MIN"))
    if below:
        down = max(down, below.height - style.measure("SUBSCRIPT_TOP_MAX"))
    if above and below:
        down = max(down, style.measure("SUB_SUPERSCRIPT_GAP_MIN") + below.height + above.depth - up)
    x = base.width - base.lean if tucked else base.width
    placed = [(0.0, 0.0, base)]
    if below:
        placed.append((x, -down, below))
    if above:
        placed.append((x + base.lean, up, above))
    return overlay(max(x + box.width for x, _, box in placed) + style.measure("SPACE_AFTER_SCRIPT"), placed)


def limits(base: Box, below: Box | None, above: Box | None, style: Style) -> Box:
    stack = [(0.0, base)]
    if below:
        stack.append((-base.depth - style.measure("LOWER_LIMIT_GAP_MIN") - below.height, below))
    if above:
        stack.append((base.height + style.measure("UPPER_LIMIT_GAP_MIN") + above.depth, above))
    width = max(box.width for _, box in stack)
    return overlay(width, [((width - box.width) / 2, y, box) for y, box in stack])


def root(inside: Box, degree: Box | None, style: Style) -> Box:
    thickness = style.measure("RADICAL_RULE_THICKNESS")
    gap = style.measure(f"RADICAL_{'DISPLAY_STYLE_' if style.level == DISPLAY else ''}VERTICAL_GAP")
    needed = inside.height + inside.depth + gap + thickness
    sign = stretched("√", needed, style)
    tall = sign.height + sign.depth
    top = inside.height + gap + thickness + max(0, tall - needed) / 2
    x = max(0, degree.width - 0.45 * style.size) if degree else 0
    placed = [(0.0, top - 0.4 * tall, degree)] if degree else []
    placed += [(x, top - sign.height, sign), (x + sign.width, 0.0, inside)]
    placed.append((x + sign.width - 0.01, top - thickness, rule(inside.width + 0.06, thickness)))
    return overlay(x + sign.width + inside.width + 0.1, placed)


def accented(base: Box, accent: str, wide: bool, style: Style) -> Box:
    mark = stretched(accent, base.width * 0.8 if wide else 0, style, "LTR")
    centre = base.width / 2 if base.accent_at is None else base.accent_at
    x = centre - (mark.width / 2 if mark.accent_at is None else mark.accent_at)
    lift = max(0, base.height - style.measure("ACCENT_BASE_HEIGHT"))
    box = overlay(base.width, [(0.0, 0.0, base), (x, lift, mark)])
    return box._replace(lean=base.lean, accent_at=base.accent_at)


def lined(base: Box, above: bool, style: Style) -> Box:
    thickness = 0.05 * style.size
    y = base.height + 2.5 * thickness if above else -base.depth - 3.5 * thickness
    return overlay(base.width, [(0.0, 0.0, base), (0.0, y, rule(base.width, thickness))])


def framed(inside: Box) -> Box:
    margin, line = 0.3, 0.04
    width, tall = inside.width + 2 * margin, inside.height + inside.depth + 2 * margin
    foot = -inside.depth - margin
    across, upright = rule(width, line), rule(line, tall)
    sides = [(0.0, foot, across), (0.0, foot + tall - line, across), (0.0, foot, upright)]
    return overlay(width, [(margin, 0.0, inside), *sides, (width - line, foot, upright)])


def grid(rows: list[list[Box]], columns: str, gaps: list[float], lines_above: set[int], style: Style) -> Box:
    """`columns` is as for LaTeX's array, and `gaps` holds the space after each column."""
    aligns = columns.replace("|", "")
    widths = [max((row[n].width for row in rows if n < len(row)), default=0) for n in range(len(aligns))]
    lefts = [sum(widths[:n]) + sum(gaps[:n]) for n in range(len(aligns))]
    width = lefts[-1] + widths[-1]
    leading = (0.4 if style.level == DISPLAY else 0.2) * style.size
    placed = []
    y = 0.0
    for number, row in enumerate(rows):
        if number in lines_above:
            placed.append((0.0, y + leading / 2, rule(width, 0.04)))
        y -= max([0.75 * style.size, *(cell.height for cell in row)])
        for cell, left, room, align in zip(row, lefts, widths, aligns, strict=False):
            placed.append((left + (room - cell.width) * "lcr".index(align) / 2, y, cell))
        y -= max([0.25 * style.size, *(cell.depth for cell in row)]) + leading
    if len(rows) in lines_above:
        placed.append((0.0, y + leading / 2, rule(width, 0.04)))
    y += leading
    for place, sign in enumerate(columns):
        if sign == "|":
            n = place - columns.count("|", 0, place)
            x = 0 if n == 0 else lefts[n - 1] + widths[n - 1] + gaps[n - 1] / 2
            placed.append((min(x, width), y, rule(0.04, -y)))
    return on_axis(overlay(width, placed)._replace(height=0.0, depth=-y), style)
