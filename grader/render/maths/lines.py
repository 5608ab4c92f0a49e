"""Whole formulas, broken to fit a line."""

from contextlib import suppress
from functools import lru_cache

from grader.errors import GraderError
from grader.render import fonts
from grader.render.glyph_boxes import Box, Run, beside, shrunk_to
from grader.render.maths.shapes import DISPLAY, TEXT, Style
from grader.render.maths.spacing import Atom
from grader.render.maths.stand_ins import with_stand_ins
from grader.render.maths.symbols import BINARY, CLOSE, OPEN, PUNCTUATION, RELATION, SPACE
from grader.render.maths.tokens import LatexError, parse
from grader.render.maths.typeset import spaced_atoms

_INDENT = 2.0
_LONGEST_UNBROKEN_INLINE = 12.0


def _row(latex: str, style: Style) -> list[Atom]:
    try:
        return spaced_atoms(parse(latex), style)
    except LatexError as error:
        raise GraderError(f"The maths ${latex}$ cannot be typeset: {error}.") from None


def latex_problem(latex: str) -> str | None:
    """Why this LaTeX cannot be typeset, or None where it can."""
    try:
        spaced_atoms(parse(latex), Style(DISPLAY))
    except LatexError as error:
        return str(error)
    return None


def _width(atoms: list[Atom]) -> float:
    return sum(atom.box.width for atom in atoms)


def _joined(atoms: list[Atom]) -> Box:
    return beside([atom.box for atom in atoms])


def _cut(atoms: list[Atom], kinds: tuple[str, ...], inside_brackets: bool = False) -> list[list[Atom]]:
    """Cut before each atom of these kinds, but after punctuation."""
    pieces: list[list[Atom]] = [[]]
    depth = 0
    before = ""
    for atom in atoms:
        if atom.kind != SPACE:
            cuts = PUNCTUATION in kinds if before == PUNCTUATION else atom.kind in kinds
            if cuts and atom.kind != PUNCTUATION and pieces[-1] and (inside_brackets or depth <= 0):
                pieces.append([])
            depth += (atom.kind == OPEN) - (atom.kind == CLOSE)
            before = atom.kind
        pieces[-1].append(atom)
    return pieces


@lru_cache(maxsize=2048)
def inline_pieces(latex: str, decimal_mark: str = ".") -> tuple[Box, ...]:
    """Maths within a sentence. A line may end between the pieces."""
    atoms = _row(latex, Style(TEXT, decimal_mark))
    if _width(atoms) <= _LONGEST_UNBROKEN_INLINE:
        box = _joined(atoms)
        return (box._replace(width=box.width + box.lean),)
    return tuple(map(_joined, _cut(atoms, (RELATION, BINARY, PUNCTUATION), inside_brackets=True)))


def display_lines(latex: str, room: float, decimal_mark: str = ".") -> list[Box]:
    """An equation as lines no wider than `room`. Later lines start under the first relation."""
    pattern, numbers = with_stand_ins(latex, decimal_mark)
    with suppress(GraderError):  # its message must quote the real numbers
        lines = [_with_numbers(line, numbers) for line in _lines(pattern, room, decimal_mark)]
        # A number in a script or in text is not set in one piece, so it cannot be put back.
        if sum(found for _, found in lines) == len(numbers):
            return [line for line, _ in lines]
    return _lines(latex, room, decimal_mark)


def _with_numbers(line: Box, numbers: dict[str, str]) -> tuple[Box, int]:
    """The line with its stand-ins replaced, and how many there were."""
    marks, found = list(line.marks), 0
    for place, (x, y, scale, drawn) in enumerate(marks):
        if isinstance(drawn, Run) and drawn.text in numbers and drawn.face == fonts.REGULAR:
            marks[place] = x, y, scale, fonts.figures(numbers[drawn.text]).marks[0][3]
            found += 1
    return Box(line.width, line.height, line.depth, tuple(marks)), found


@lru_cache(maxsize=2048)
def _lines(latex: str, room: float, decimal_mark: str) -> list[Box]:
    atoms = _row(latex, Style(DISPLAY, decimal_mark))
    if _width(atoms) <= room:
        return [_joined(atoms)]
    sides = _cut(atoms, (RELATION,))
    indent = _width(sides[0]) if _width(sides[0]) < room / 4 else _INDENT
    lines: list[tuple[float, list[Atom]]] = [(0.0, [])]
    for side in sides:
        for number, piece in enumerate(_terms(side, room - indent - _INDENT, room - indent)):
            start, line = lines[-1]
            needed = _width(piece if number else side)
            if start + _width(line) + needed > room and _width(line) > indent:
                lines.append((indent + _INDENT * bool(number), []))
            lines[-1][1].extend(piece)
    return [beside([Box(start), shrunk_to(_joined(line), room - start)]) for start, line in lines]


def _terms(side: list[Atom], term_room: float, side_room: float) -> list[list[Atom]]:
    if _width(side) <= side_room:
        return [side]
    kinds = (BINARY, PUNCTUATION)
    return [
        piece
        for term in _cut(side, kinds)
        for piece in ([term] if _width(term) <= term_room else _cut(term, kinds, inside_brackets=True))
    ]
