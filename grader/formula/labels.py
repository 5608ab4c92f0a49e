"""Words as data. A text column holds the numbers 1, 2 … of its labels, which stand in alphabetical order."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from grader.formula.kinds import did_you_mean
from grader.formula.numbers import Number
from grader.formula.parser import FormulaError
from grader.formula.tree import Call, Expr, Label, Name, Num, Words

Levels = tuple[str, ...]

# Each takes labels as its first argument, and gives some of them back.
KEEP_LABELS = ("index", "select", "rep", "sort", "unique", "pick", "shuffle")
# Each takes labels as all its arguments, and gives numbers.
COUNT_LABELS = ("==", "!=", "tally", "count")
_IN_LATEX = {"\\": r"\backslash{}", "^": "ˆ", "~": "∼", **{sign: "\\" + sign for sign in "_%$&#{}"}}


def tidy_label(text: str) -> str:
    """Labels that look the same are the same."""
    visible = "".join(sign for sign in " ".join(text.split()) if unicodedata.category(sign) not in ("Cc", "Co"))
    return unicodedata.normalize("NFC", visible)


def in_order(labels: Iterable[str]) -> Levels:
    """As R sorts a factor's levels: by the letters, and only then by accents and capitals."""

    def place(label: str) -> tuple[str, str, str]:
        parts = unicodedata.normalize("NFD", label.casefold())
        return "".join(sign for sign in parts if not unicodedata.combining(sign)), parts, label.swapcase()

    return tuple(sorted(set(labels), key=place))


def label_of(code: Number, levels: Levels) -> str:
    return levels[int(code) - 1]


def codes_of(labels: Iterable[str], levels: Levels) -> tuple[Number, ...]:
    codes = {label: Number(place) for place, label in enumerate(levels, 1)}
    return tuple(codes[label] for label in labels)


def escaped(text: str) -> str:
    """Plain text as Markdown."""
    return "".join(f"\\{each}" if each in "\\`*_[]<>$&|#~" else each for each in text)


def label_markdown(label: str) -> str:
    """Markdown that prints just this, and that nothing takes for a number or a list."""
    text = re.sub(r"^[-+]|!$", r"\\\g<0>", escaped(label))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", text)


def label_latex(label: str) -> str:
    latex = "".join(_IN_LATEX.get(sign, sign) for sign in label)
    # Apart, the 1 and the .5 of a label are not taken for a number that needs the decimal mark.
    return "".join(rf"\text{{{part}}}" for part in re.split(r"(?<=\d)(?=\.\d)", latex))


def no_such_label(label: str, levels: Levels) -> str:
    listed = ", ".join(levels[:10]) + (" …" if len(levels) > 10 else "")
    return f"'{label}' is not one of the labels ({listed}).{did_you_mean(label, levels)}"


def not_a_number(what: str) -> str:
    return (
        f"{what} is text, and cannot be calculated with. "
        'Compare it with a label, as in group == "A", or select by it, as in y[group == "A"]'
    )


def levels_of(formula: Expr, known: Mapping[str, Levels]) -> Levels:
    """The labels that it can give. A formula that gives numbers has none."""
    if isinstance(formula, Words | Label):
        return (tidy_label(formula.text),)
    if isinstance(formula, Name):
        return known.get(formula.id, ())
    if isinstance(formula, Call) and formula.function == "relabel":
        return levels_of(formula.arguments[0], known)
    return in_order(label for each in _passed_on(formula).values() for label in levels_of(each, known))


def _passed_on(formula: Expr) -> dict[int, Expr]:
    """The arguments whose entries make up its result, by their places."""
    if not isinstance(formula, Call):
        return {}
    places = dict(enumerate(formula.arguments))
    if formula.function == "if":
        return {place: each for place, each in places.items() if place}
    if formula.function in KEEP_LABELS:
        return {place: each for place, each in places.items() if not place}
    return places if formula.function == "list" else {}


def with_codes(formula: Expr, known: Mapping[str, Levels]) -> Expr:
    """Each word becomes its number: with the labels A and B, `group == "B"` is worked as `group == 2`."""
    return _coded(formula, levels_of(formula, known), known)


def _coded(formula: Expr, levels: Levels, known: Mapping[str, Levels]) -> Expr:
    """`levels` are those by which its result is to be numbered, and are empty where a number is needed."""
    own = levels_of(formula, known)
    if own and not levels:
        source = next(each for each in formula.walk() if not each.children and levels_of(each, known))
        raise FormulaError(not_a_number(source.id if isinstance(source, Name) else f'"{own[0]}"'))
    if levels and not own:
        raise FormulaError(f'words and numbers are mixed here. Put every label in quotes, such as "{levels[0]}"')
    if isinstance(formula, Words):
        if not own[0]:
            raise FormulaError("a label cannot be empty")
        return Label(codes_of(own, levels)[0], own[0])
    if isinstance(formula, Name) and own != levels:
        return Call("relabel", (formula, *map(Num, codes_of(own, levels))))
    if not isinstance(formula, Call):
        return formula
    if formula.function in COUNT_LABELS:
        shared = _shared_levels(formula.arguments, known)
        return formula.rebuilt(lambda each: _coded(each, shared, known))
    passed_on, places = _passed_on(formula), enumerate(formula.arguments)
    return Call(formula.function, tuple(_coded(each, levels if at in passed_on else (), known) for at, each in places))


def _shared_levels(sides: tuple[Expr, ...], known: Mapping[str, Levels]) -> Levels:
    """A misspelt label would quietly match nothing, so it is refused."""
    of_data = in_order(label for side in sides if side.names & known.keys() for label in levels_of(side, known))
    every = in_order(label for side in sides for label in levels_of(side, known))
    if of_data and (unknown := in_order(set(every) - set(of_data))):
        raise FormulaError(no_such_label(unknown[0], of_data))
    return every
