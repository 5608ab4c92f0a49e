"""The bundled fonts, and short text set in them."""

import re
import unicodedata
from functools import cache, lru_cache

import uharfbuzz as hb

from grader.render.glyph_boxes import Box, Run, beside
from grader.resources import TEMPLATES

REGULAR, ITALIC, BOLD, BOLD_ITALIC, MATHS = "Regular", "Italic", "Bold", "BoldItalic", "Maths"
FILES = {
    **{face: f"fonts/STIXTwoText-{face}.ttf" for face in (REGULAR, ITALIC, BOLD, BOLD_ITALIC)},
    MATHS: "fonts/STIXTwoMath-Regular.ttf",
}
UNITS = 1000  # to the em, in all of these fonts and in PDF
NO_GLYPH = 0
MISSING_SIGN = "□"  # an accessible PDF may not show a font's own sign for a missing character
NUMBER = re.compile(r"[-−]?[0-9]+(?:\.[0-9]+)?")
_FIGURES = "0123456789.,− "
_FIGURE_HEIGHT = 0.66


@cache
def font(face: str) -> hb.Font:
    return hb.Font(hb.Face(hb.Blob((TEMPLATES / FILES[face]).read_bytes())))


@cache
def _characters(face: str) -> frozenset[str]:
    return frozenset(chr(point) for point in font(face).face.unicodes if point >= ord(" "))


def covers(text: str, face: str = REGULAR) -> bool:
    return _characters(face).issuperset(text)


def can_set(text: str, face: str = REGULAR) -> bool:
    """Whether `words` sets this as well as Pango would. It takes signs from the maths font, but places no accents."""
    if text.isascii():
        return covers(text, face)
    return all((covers(each, face) or covers(each, MATHS)) and not unicodedata.combining(each) for each in text)


def as_copied(text: str) -> str:
    """What a glyph pastes as: a spreadsheet wants an ASCII minus, and a search wants x, not 𝑥."""
    return "".join(
        unicodedata.normalize("NFKC", character) if character >= "𝐀" or character in "ℎ\xa0" else character
        for character in text
    ).replace("−", "-")


def shape(text: str, face: str, features: dict[str, int]) -> hb.Buffer:
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(character) for character in text])
    buffer.guess_segment_properties()
    if face == MATHS:
        buffer.set_script_from_ot_tag("math")
    hb.shape(font(face), buffer, features)
    return buffer


@lru_cache(maxsize=4096)
def glyph(face: str, number: int, text: str) -> Box:
    extents = font(face).get_glyph_extents(number)
    copied = as_copied(text)
    run = Run(face, f"<{number:04x}>", frozenset({(face, number, copied)}), copied)
    top, bottom = (extents.y_bearing, extents.y_bearing + extents.height) if extents else (0, 0)
    width = font(face).get_glyph_h_advance(number)
    return Box(width / UNITS, top / UNITS, -bottom / UNITS, ((0.0, 0.0, 1.0, run),))


def missing(character: str) -> Box:
    """The empty square that stands for a character that no bundled font has. Its glyphs tell which that was."""
    square = words(MISSING_SIGN, MATHS)
    run = square.marks[0][3]
    assert isinstance(run, Run)
    return square._replace(marks=((0.0, 0.0, 1.0, run._replace(glyphs=run.glyphs | {(MATHS, NO_GLYPH, character)})),))


@lru_cache(maxsize=4096)
def words(text: str, face: str = REGULAR) -> Box:
    """One kerned line, left to right."""
    text = unicodedata.normalize("NFC", text)
    if not text:
        return Box()
    if not text.strip(_FIGURES):
        return figures(text, face)
    if not covers(text, face):
        return beside(_letter(character, face) for character in text)
    buffer = shape(text, face, {"liga": 0, "ccmp": 0})
    shown = []
    boxes = []
    width = 0
    for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        box = glyph(face, info.codepoint, text[info.cluster])
        kern = round(box.width * UNITS) - position.x_advance
        shown.append(f"{info.codepoint:04x}>{kern}<" if kern else f"{info.codepoint:04x}")
        boxes.append(box)
        width += position.x_advance
    glyphs = frozenset().union(*(run.glyphs for box in boxes for *_, run in box.marks if isinstance(run, Run)))
    run = Run(face, f"<{''.join(shown)}>", glyphs, as_copied(text))
    height, depth = max(box.height for box in boxes), max(box.depth for box in boxes)
    return Box(width / UNITS, height, depth, ((0.0, 0.0, 1.0, run),))


@cache
def space() -> Run:
    run = words(" ").marks[0][3]
    assert isinstance(run, Run)
    return run


def _letter(character: str, face: str) -> Box:
    for candidate in (face, MATHS):
        if covers(character, candidate):
            return words(character, candidate)
    return missing(character)


@cache
def _figures(face: str) -> tuple[dict[int, str], dict[str, float], Run]:
    numbers = {figure: font(face).get_nominal_glyph(ord(figure)) or NO_GLYPH for figure in _FIGURES}
    codes = {ord(figure): f"{number:04x}" for figure, number in numbers.items()}
    widths = {figure: glyph(face, number, figure).width for figure, number in numbers.items()}
    glyphs = frozenset((face, number, as_copied(figure)) for figure, number in numbers.items())
    return codes, widths, Run(face, "", glyphs, "")


@lru_cache(maxsize=8192)
def figures(text: str, face: str = REGULAR) -> Box:
    """Numbers, with a true minus. The size depends on the count of digits and not on which they are."""
    signed = text.replace("-", "−")
    if signed.strip(_FIGURES):
        return words(signed, face)
    codes, widths, blank = _figures(face)
    run = Run(face, f"<{signed.translate(codes)}>", blank.glyphs, text)
    return Box(sum(map(widths.__getitem__, signed)), _FIGURE_HEIGHT, 0.0, ((0.0, 0.0, 1.0, run),))
