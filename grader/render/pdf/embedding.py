"""The part of a bundled font that a PDF carries."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache

import uharfbuzz as hb

from grader.render import fonts
from grader.render.glyph_boxes import Glyph
from grader.render.pdf.objects import Portable, compressed, portable

_ASCII = "".join(map(chr, range(32, 127)))
# Carried whether used or not, so that most students' fonts are equal and a merged file holds them once.
_ALWAYS = {fonts.REGULAR: _ASCII + "−", fonts.BOLD: _ASCII, fonts.MATHS: "0123456789.,+−()"}
# What a form field can show whatever fonts the viewer has: Latin, Greek, Cyrillic, scripts and the everyday signs.
_TYPED_RANGES = (range(0xA1, 0x180), range(0x391, 0x3CA), range(0x400, 0x460), range(0x2070, 0x208F))
_TYPED = _ASCII + "".join(chr(code) for codes in _TYPED_RANGES for code in codes) + "€‘’“”–—…′−∓√∞∑∫∂≈≠≤≥⋅→\u0302\u0304"


@cache
def _always(face: str) -> frozenset[Glyph]:
    characters = _ALWAYS.get(face, "")
    sizes = (0, 1, 2) if face == fonts.MATHS else (0,)
    return frozenset(
        (
            face,
            fonts.shape(character, face, {"ssty": size}).glyph_infos[0].codepoint,
            fonts.as_copied(character),
        )
        for character in characters
        for size in sizes
    )


def embedded(glyphs: set[Glyph]) -> dict[str, Portable]:
    """A font for each face among these glyphs."""
    by_face: dict[str, set[Glyph]] = {}
    for glyph in glyphs:
        if glyph[1] != fonts.NO_GLYPH:
            by_face.setdefault(glyph[0], set()).add(glyph)
    return {face: _font(face, _always(face) | used) for face, used in sorted(by_face.items())}


@lru_cache(maxsize=8)
def field_font(choices: str) -> Portable:
    """For what a student types or chooses. It is the maths font, which has letters and signs alike."""
    font = fonts.font(fonts.MATHS)
    numbers = {character: font.get_nominal_glyph(ord(character)) for character in _TYPED + choices}
    glyphs = frozenset((fonts.MATHS, number, character) for character, number in numbers.items() if number)
    # Some viewers will not type in a font whose name marks it as a subset.
    return _font(fonts.MATHS, glyphs, "/GraderAnswers")


def subset(program: bytes, index: int, numbers: Iterable[int]) -> bytes:
    """Any font's file with only these glyphs, or whole if it cannot be cut."""
    with suppress(RuntimeError):
        return _subset(hb.Face(hb.Blob(program), index), numbers) or program
    return program


def _subset(face: hb.Face, numbers: Iterable[int]) -> bytes:
    wanted = hb.SubsetInput()
    wanted.glyph_set.update(list(numbers))
    # Glyphs keep their numbers because the strips, already painted, refer to them.
    wanted.flags = hb.SubsetFlags.RETAIN_GIDS | hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.NOTDEF_OUTLINE
    wanted.drop_table_tag_set.update([int.from_bytes(tag) for tag in (b"GSUB", b"GPOS", b"GDEF", b"MATH")])
    return bytes(hb.subset(face, wanted).blob.data)


@lru_cache(maxsize=128)
def _font(face: str, glyphs: frozenset[Glyph], name: str = "") -> Portable:
    font = fonts.font(face)
    texts = {number: text for _, number, text in sorted(glyphs, reverse=True)}
    numbers = sorted(texts)
    program = _subset(font.face, numbers)
    file = compressed(program, f"/Length1 {len(program)}")
    name = name or "/" + "".join(chr(ord("A") + int(digit, 16)) for digit in file.digest[:6]) + f"+STIXTwo-{face}"
    slant = -12 if fonts.ITALIC in face else 0
    descriptor = portable(
        f"<</Type /FontDescriptor /FontName {name} /Flags 6 /FontBBox [-500 -300 1500 1000] "
        f"/ItalicAngle {slant} /Ascent 762 /Descent -238 /CapHeight 657 /StemV 80 /FontFile2 ",
        file,
        ">>",
    )
    widths = " ".join(f"{number} [{font.get_glyph_h_advance(number)}]" for number in numbers)
    descendant = portable(
        f"<</Type /Font /Subtype /CIDFontType2 /BaseFont {name} /CIDToGIDMap /Identity /W [{widths}]"
        " /CIDSystemInfo <</Registry (Adobe) /Ordering (Identity) /Supplement 0>> /FontDescriptor ",
        descriptor,
        ">>",
    )
    return portable(
        f"<</Type /Font /Subtype /Type0 /BaseFont {name} /Encoding /Identity-H /DescendantFonts [",
        descendant,
        "] /ToUnicode ",
        _text_map(texts),
        ">>",
    )


def _text_map(texts: dict[int, str]) -> Portable:
    pairs = [f"<{number:04x}> <{text.encode('utf-16-be').hex()}>" for number, text in sorted(texts.items())]
    lines = [
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
        "/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def",
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
        "1 begincodespacerange\n<0000> <ffff>\nendcodespacerange",
    ]
    for start in range(0, len(pairs), 100):  # the most that the format allows in one run
        batch = pairs[start : start + 100]
        lines += [f"{len(batch)} beginbfchar", *batch, "endbfchar"]
    lines.append("endcmap CMapName currentdict /CMap defineresource pop end end")
    return compressed("\n".join(lines).encode())
