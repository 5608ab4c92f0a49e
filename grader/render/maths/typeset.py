"""From tokens to a row of spaced atoms."""

import re
import unicodedata
from functools import lru_cache

from grader.render import fonts
from grader.render.glyph_boxes import Box, beside, overlay, scaled
from grader.render.maths import shapes
from grader.render.maths import symbols as kinds
from grader.render.maths.shapes import DISPLAY, SCRIPT, SMALLEST, TEXT, Style
from grader.render.maths.spacing import Atom, spaced
from grader.render.maths.symbols import BINARY, CLOSE, OPEN, OPERATOR, ORDINARY, RELATION, SPACE
from grader.render.maths.tokens import Group, Item, Items, LatexError, Reader, source, split

_LEVELS = {
    r"\displaystyle": DISPLAY,
    r"\textstyle": TEXT,
    r"\scriptstyle": SCRIPT,
    r"\scriptscriptstyle": SMALLEST,
}
_SWITCHES = {r"\rm": "", r"\bf": "BOLD", r"\it": "ITALIC", r"\cal": "SCRIPT"}
_TEXT_FACES = {
    **dict.fromkeys((r"\text", r"\textrm", r"\textnormal", r"\textup", r"\mbox"), fonts.REGULAR),
    **dict.fromkeys((r"\textsf", r"\texttt"), fonts.REGULAR),
    **dict.fromkeys((r"\textit", r"\emph"), fonts.ITALIC),
    r"\textbf": fonts.BOLD,
}
_FRACTION = re.compile(r"\\([dtc]?)(frac|binom)")
_BIG = re.compile(r"\\(big|Big|bigg|Bigg)([lrm]?)")
_BIG_LENGTHS = {"big": 1.15, "Big": 1.7, "bigg": 2.3, "Bigg": 2.9}
_MATRICES = {
    "matrix": "",
    "pmatrix": "()",
    "bmatrix": "[]",
    "Bmatrix": "{}",
    "vmatrix": "||",
    "Vmatrix": "‖‖",
}
_LENGTH = re.compile(r"(-?[0-9]*\.?[0-9]+) ?(em|ex|pt|mm|cm|in|mu)")
_EMS = {"em": 1, "ex": 0.47, "pt": 0.091, "mm": 0.26, "cm": 2.6, "in": 6.5, "mu": 1 / 18}


@lru_cache(maxsize=4096)
def typeset(items: Items, style: Style) -> Box:
    return beside([atom.box for atom in spaced_atoms(items, style)])


def spaced_atoms(items: Items, style: Style) -> list[Atom]:
    if "\\\\" in items or "&" in items:
        items = (Group("aligned" if "&" in items else "gathered", items),)
    for infix, command in ((r"\over", r"\frac"), (r"\choose", r"\binom")):
        if infix in items:
            items = (command, *(Group("{", half) for half in split(items, infix)))
    return spaced(_atoms(Reader(items), style), style)


def _atoms(reader: Reader, style: Style) -> list[Atom]:
    atoms = []
    while (item := reader.peek()) is not None:
        if item in _LEVELS:
            style = style.at(_LEVELS[str(reader.take())])
        elif item in _SWITCHES:
            style = style._replace(alphabet=_SWITCHES[str(reader.take())])
        else:
            bare = Atom(ORDINARY, Box()) if item in ("^", "_", "'") else _atom(reader.take(), reader, style)
            atoms.append(_with_scripts(bare, reader, style))
    return atoms


def _with_scripts(atom: Atom, reader: Reader, style: Style) -> Atom:
    found: dict[Item, Items] = {}
    primes: Items = ()
    has_limits = atom.has_limits
    while reader.peek() in ("^", "_", "'", r"\limits", r"\nolimits"):
        sign = str(reader.take())
        if sign == "'":
            primes += (r"\prime",)
        elif sign.endswith("limits"):
            has_limits = sign == r"\limits"
        elif sign in found:
            raise LatexError(f"one symbol has {sign} twice; group them with braces")
        else:
            found[sign] = reader.script(sign)
    if not found and not primes:
        return atom
    upper = primes + found.get("^", ())
    above = typeset(upper, style.script()) if upper else None
    below = typeset(found["_"], style.script(cramped=True)) if "_" in found else None
    if has_limits:
        return Atom(atom.kind, shapes.limits(atom.box, below, above, style))
    return Atom(atom.kind, shapes.scripts(atom.box, below, above, style, tucked=atom.kind == OPERATOR))


def _atom(item: Item, reader: Reader, style: Style) -> Atom:
    if isinstance(item, Group):
        if item.kind == "{":
            return Atom(ORDINARY, typeset(item.items, style))
        return _fenced(item, style) if item.kind == r"\left" else _environment(item, style)
    if "0" <= item[0] <= "9":
        return Atom(ORDINARY, _number(item.replace(".", style.decimal_mark), style))
    return (item[0] == "\\" and _command(item, reader, style)) or _symbol(item, style)


def _number(digits: str, style: Style) -> Box:
    if style.level < SCRIPT and not style.alphabet:
        return fonts.figures(digits)
    return beside([shapes.character(kinds.styled(digit, style.alphabet), style.level) for digit in digits])


@lru_cache(maxsize=2048)
def _symbol(token: str, style: Style) -> Atom:
    if token in kinds.SPACES:
        return Atom(SPACE, Box(kinds.SPACES[token] * style.size))
    if token in kinds.FUNCTIONS or token in kinds.FUNCTIONS_WITH_LIMITS:
        has_limits = token in kinds.FUNCTIONS_WITH_LIMITS and style.level == DISPLAY
        return Atom(OPERATOR, scaled(fonts.words(token[1:]), style.size), has_limits)
    if token[0] == "\\" and not kinds.symbol(token):
        raise LatexError(f"{token} is not a known command")
    text, kind = kinds.symbol(token) or (token, ORDINARY)
    if kind == OPERATOR:
        return Atom(kind, shapes.large_operator(text, style), style.level == DISPLAY and not "∫" <= text <= "∳")
    return Atom(kind, shapes.character(kinds.styled(text, style.alphabet), style.level))


def _command(name: str, reader: Reader, style: Style) -> Atom | None:
    """A command that takes arguments, or None for any other."""

    def argument(inner: Style = style) -> Box:
        return typeset(reader.argument(name), inner)

    if match := _FRACTION.fullmatch(name):
        outer = style.at({"": style.level, "t": TEXT}.get(match[1], DISPLAY))
        top, bottom = argument(outer.at(outer.level + 1)), argument(outer.at(outer.level + 1, cramped=True))
        box = shapes.fraction(top, bottom, outer, ruled=match[2] == "frac")
        return Atom(ORDINARY, box if match[2] == "frac" else shapes.bracketed("(", box, ")", outer))
    if name in kinds.ACCENTS:
        wide = name.startswith((r"\wide", r"\over"))
        return Atom(ORDINARY, shapes.accented(argument(), kinds.ACCENTS[name], wide, style))
    if name in kinds.ALPHABETS:
        return Atom(ORDINARY, argument(style._replace(alphabet=kinds.ALPHABETS[name])))
    if name in _TEXT_FACES:
        return Atom(ORDINARY, _text(reader.argument(name), _TEXT_FACES[name], style))
    if match := _BIG.fullmatch(name):
        text = _delimiter(source(reader.argument(name)))
        box = shapes.on_axis(shapes.stretched(text or " ", _BIG_LENGTHS[match[1]], style), style)
        return Atom({"l": OPEN, "r": CLOSE, "m": RELATION, "": ORDINARY}[match[2]], box)
    match name[1:]:
        case "sqrt":
            degree = reader.option()
            index = typeset(degree, style.at(SMALLEST)) if degree else None
            return Atom(ORDINARY, shapes.root(argument(style.at(style.level, cramped=True)), index, style))
        case "operatorname" | "mathop":
            has_limits = (reader.skip("*") or name == r"\mathop") and style.level == DISPLAY
            box = argument(style._replace(alphabet=""))
            return Atom(OPERATOR, box._replace(lean=0.0, accent_at=0.0), has_limits)
        case "mathrel" | "mathbin" | "mathord" | "mathopen" | "mathclose" | "mathpunct":
            return Atom(name.removeprefix(r"\math"), argument())
        case "overline" | "underline":
            return Atom(ORDINARY, shapes.lined(argument(), name == r"\overline", style))
        case "overset" | "stackrel" | "underset":
            note, items = argument(style.script()), reader.argument(name)
            kind = (kinds.symbol(source(items)) or ("", ORDINARY))[1]
            below, above = (note, None) if name == r"\underset" else (None, note)
            return Atom(kind, shapes.limits(typeset(items, style), below, above, style))
        case "overbrace" | "underbrace":
            box, over = argument(), name == r"\overbrace"
            brace = shapes.stretched("⏞" if over else "⏟", box.width, style, "LTR")
            y = box.height - 0.55 if over else -box.depth
            placed = [(0.0, 0.0, box), ((box.width - brace.width) / 2, y, brace)]
            return Atom(ORDINARY, overlay(box.width, placed), has_limits=True)
        case "xrightarrow" | "xleftarrow":
            below, above = typeset(reader.option(), style.script()), argument(style.script())
            length = max(below.width, above.width) + 0.6
            arrow = shapes.stretched("→" if name == r"\xrightarrow" else "←", length, style, "LTR")
            return Atom(RELATION, shapes.limits(arrow, below, above, style))
        case "not":
            text = (kinds.symbol(source(reader.argument(name))) or ("=",))[0]
            struck = unicodedata.normalize("NFC", text + "\u0338")
            return Atom(RELATION, beside([shapes.character(sign, style.level) for sign in struck]))
        case "substack":
            return _environment(Group("gathered", reader.argument(name)), style)
        case "boxed":
            return Atom(ORDINARY, shapes.framed(argument()))
        case "phantom":
            return Atom(ORDINARY, argument()._replace(marks=()))
        case "hphantom":
            return Atom(ORDINARY, Box(argument().width))
        case "vphantom":
            return Atom(ORDINARY, argument()._replace(width=0.0, marks=()))
        case "hspace":
            if not (length_given := _LENGTH.fullmatch(source(reader.argument(name)))):
                raise LatexError(r"\hspace needs a length, such as 2em")
            return Atom(SPACE, Box(float(length_given[1]) * _EMS[length_given[2]]))
        case "bmod" | "mod":
            return Atom(BINARY, _text(("mod",), fonts.REGULAR, style))
        case "pmod":
            return Atom(ORDINARY, typeset((r"\quad", "(", r"\mod", r"\;", *reader.argument(name), ")"), style))
        case "tag":
            return Atom(ORDINARY, _text((r"\qquad", "(", *reader.argument(name), ")"), fonts.REGULAR, style))
        case "label" | "color" | "textcolor":  # Pages are black and white, and have no references.
            reader.argument(name)
            return Atom(SPACE, Box())
    return None


def _text(items: Items, face: str, style: Style) -> Box:
    boxes = []
    for number, stretch in enumerate(split(items, "$")):
        if number % 2:
            boxes.append(typeset(stretch, style))
        else:
            boxes.append(scaled(fonts.words(_spelled(stretch), face), style.size))
    return beside(boxes)


def _spelled(items: Items) -> str:
    letters = []
    for item in items:
        if isinstance(item, Group):
            letters.append(_spelled(item.items))
        elif item in kinds.SPACES:
            letters.append(" " * round(kinds.SPACES[item] * 4))
        elif item[0] != "\\":
            letters.append(item)
        elif known := kinds.symbol(item):
            letters.append(known[0])
        elif item not in _TEXT_FACES:
            raise LatexError(rf"{item} cannot be used in \text")
    return "".join(letters)


def _delimiter(token: str) -> str:
    text, kind = kinds.symbol({"<": r"\langle", ">": r"\rangle"}.get(token, token)) or ("?", "")
    if kind not in (OPEN, CLOSE) and text not in ".|‖∣/\\↑↓":
        raise LatexError(f"{token} is not a bracket")
    return text.replace(".", "").replace("∣", "|")


def _fenced(group: Group, style: Style) -> Atom:
    first, *others = split(group.items, r"\middle")
    readers = [Reader(items) for items in others]
    signs = [group.left, *(source(reader.argument(r"\middle")) for reader in readers)]
    parts = [typeset(first, style), *(typeset(reader.rest(), style) for reader in readers)]
    whole = beside(parts)
    boxes = []
    for sign, part in zip(signs, parts, strict=True):
        boxes += [shapes.bracket(_delimiter(sign), whole, style), part, Box(part.lean)]
    boxes.append(shapes.bracket(_delimiter(group.right), whole, style))
    return Atom(ORDINARY, beside(boxes))


def _environment(group: Group, style: Style) -> Atom:
    name = group.kind.removesuffix("*")
    reader = Reader(group.items)
    columns = source(reader.argument(name)).replace(" ", "") if name in ("array", "alignedat") else ""
    rows, lines_above = _rows(reader.rest())
    count = max(len(row) for row in rows)
    inner, gaps, brackets = style.at(max(TEXT, style.level)), [0.9] * count, ""
    if name in ("aligned", "align", "alignedat", "split", "eqnarray"):
        # The empty group gives a leading relation its space.
        rows = [[(Group("{", ()), *cell) if n % 2 else cell for n, cell in enumerate(row)] for row in rows]
        inner, columns, gaps = style, ("rl" * count)[:count], [0.0, 2.0] * count
    elif name in ("gathered", "gather", "equation", "multline"):
        inner, columns = style, "c" * count
    elif name in ("cases", "dcases"):
        columns, brackets = "l" * count, "{"
    elif name in _MATRICES or name == "smallmatrix":
        columns, brackets = "c" * count, _MATRICES.get(name, "")
        inner = style.script() if name == "smallmatrix" else inner
    elif name != "array":
        raise LatexError(f"{name} is not a known environment")
    elif columns.strip("lcr|") or len(columns.replace("|", "")) < count:
        raise LatexError("array needs one of l, c and r for each column")
    cells = [[typeset(cell, inner) for cell in row] for row in rows]
    box = shapes.grid(cells, columns, gaps + [0.9] * len(columns), lines_above, inner)
    if brackets:
        box = shapes.bracketed(brackets[0], beside([Box(0.15), box, Box(0.15)]), brackets[1:], style)
    return Atom(ORDINARY, box)


def _rows(items: Items) -> tuple[list[list[Items]], set[int]]:
    rows: list[list[Items]] = []
    lines_above = set()
    for line in split(items, "\\\\"):
        reader = Reader(line)
        if rows and line[:1] == ("[",):
            reader.option()
        while reader.skip(r"\hline"):
            lines_above.add(len(rows))
        if reader.peek() is not None:
            rows.append(split(reader.rest(), "&"))
    return rows or [[()]], lines_above
