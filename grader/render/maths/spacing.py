"""The space between the atoms of a formula, which depends on their kinds."""

from typing import NamedTuple

from grader.render.glyph_boxes import Box
from grader.render.maths.shapes import SCRIPT, Style
from grader.render.maths.symbols import (
    BINARY,
    CLOSE,
    INNER,
    OPEN,
    OPERATOR,
    ORDINARY,
    PUNCTUATION,
    RELATION,
    SPACE,
)

_ORDER = (ORDINARY, OPERATOR, BINARY, RELATION, OPEN, CLOSE, PUNCTUATION, INNER)
# Eighteenths of an em between a kind (row) and the next (column).
_GAPS = ("03450003", "33050003", "44004004", "55005005", "00000000", "03450003", "33033333", "33453033")
_MAKES_A_SIGN = (None, OPERATOR, BINARY, RELATION, OPEN, PUNCTUATION)


class Atom(NamedTuple):
    kind: str
    box: Box
    has_limits: bool = False


def spaced(atoms: list[Atom], style: Style) -> list[Atom]:
    row = []
    before = None
    for place, atom in enumerate(atoms):
        if atom.kind == SPACE:
            row.append(atom)
            continue
        if atom.kind == BINARY and (
            before in _MAKES_A_SIGN or place + 1 == len(atoms) or atoms[place + 1].kind in (RELATION, CLOSE)
        ):
            atom = Atom(ORDINARY, atom.box)
        if before:
            gap = int(_GAPS[_ORDER.index(before)][_ORDER.index(atom.kind)])
            if gap and (style.level < SCRIPT or (gap == 3 and OPERATOR in (before, atom.kind))):
                row.append(Atom(SPACE, Box(gap / 18 * style.size)))
        row.append(atom)
        if atom.box.lean and atom.kind == ORDINARY and len(atoms) > 1:
            row.append(Atom(SPACE, Box(atom.box.lean)))
        before = atom.kind
    return row
