"""What an expression in an author's text is worth. All arithmetic is done by the formula language's functions."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

from grader.formula.functions import FUNCTIONS
from grader.formula.labels import COUNT_LABELS, KEEP_LABELS, codes_of, in_order, no_such_label, tidy_label
from grader.formula.numbers import Number, Undefined, bounded, precise
from grader.formula.time_limit import check_time
from grader.formula.tree import Call, Expr, Name, Num, Words
from grader.formula.values import MAX_COLUMN, Value, entries, whole
from grader.spec.figures import Figure, Figures, computed, exact, labelled
from grader.spec.text_grammar import Keyword

MAX_OUTPUT = 100_000
Thing: TypeAlias = Figure | Figures | str | list["Thing"]


def number(value: int) -> Figure:
    return Figure(Number(value), Number(value))


def is_true(thing: Thing) -> bool:
    """A condition on a column must hold for every entry."""
    return bool(thing) if isinstance(thing, str | list) else all(entries(exact(thing)))


def members(thing: Thing) -> list[Thing]:
    if isinstance(thing, Figure | str):
        raise Undefined(f"'{str(thing)[:30]}' is not a list")
    return list(thing)


def check_length(length: int) -> None:
    if length > MAX_OUTPUT:
        raise Undefined(f"the text is longer than {MAX_OUTPUT:,} characters")


def has_labels(thing: Thing) -> bool:
    return isinstance(thing, Figure | Figures) and bool(thing.levels)


def _is_text(thing: Thing) -> bool:
    return isinstance(thing, str) or has_labels(thing) or (isinstance(thing, list) and all(map(_is_text, thing)))


def as_labels(*things: Thing) -> list[Figure | Figures]:
    """Labels and quoted words, all numbered by the same levels. A word beside labels must be one of them."""
    if not all(map(_is_text, things)):
        raise Undefined('words and numbers are mixed here. Put every label in quotes, such as "A"')
    groups = [[thing] if isinstance(thing, Figure | str) else members(thing) for thing in things]
    texts = [[tidy_label(str(each)) for each in group] for group in groups]
    known = {each.levels for group in groups for each in group if isinstance(each, Figure)}
    levels = in_order(label for each in known or texts for label in each)
    if unknown := in_order({text for each in texts for text in each} - set(levels)):
        raise Undefined(no_such_label(unknown[0], levels))
    codes = [codes_of(each, levels) for each in texts]
    return [
        labelled(own[0] if isinstance(thing, Figure | str) else own, levels, getattr(thing, "name", ""))
        for thing, own in zip(things, codes, strict=True)
    ]


def _codes(labels: Figure | Figures) -> Value:
    return labels.value if isinstance(labels, Figure) else tuple(each.value for each in labels)


def _calculated(function: str, *things: Thing) -> Figure | Figures:
    if function in COUNT_LABELS and any(map(_is_text, things)):
        return computed(FUNCTIONS[function].apply(*map(_codes, as_labels(*things))))
    if function in KEEP_LABELS and _is_text(things[0]):
        (labels,) = as_labels(things[0])
        kept = FUNCTIONS[function].apply(_codes(labels), *map(exact, things[1:]))
        return labelled(kept, labels.levels)
    result = FUNCTIONS[function].apply(*map(exact, things))
    return computed(tuple(map(bounded, result)) if type(result) is tuple else bounded(result))


def _round(thing: Thing, decimals: Thing | None = None) -> Thing:
    """It prints with just so many decimals, and remembers the value that it came from."""
    if isinstance(decimals, Figures):
        return _calculated("round", thing, decimals)
    places = 0 if decimals is None else whole(exact(decimals), "the number of decimals", -100, 100)
    if isinstance(thing, Figures):
        return Figures(thing.name, tuple(figure.rounded(places) for figure in thing))
    return thing.rounded(places) if isinstance(thing, Figure) else _calculated("round", thing)


def _significant(thing: Thing, digits: Thing) -> Thing:
    def in_full(figure: Figure, rounded: Figure) -> Figure:
        return Figure(rounded.value, figure.source, precise(rounded.value), place=figure.place)

    rounded = _calculated("signif", thing, digits)
    if isinstance(thing, Figures) and isinstance(rounded, Figures):
        return replace(thing, figures=tuple(map(in_full, thing, rounded)))
    return in_full(thing, rounded) if isinstance(thing, Figure) and isinstance(rounded, Figure) else rounded


def _format(pattern: Thing, thing: Thing) -> Thing:
    found = re.fullmatch(r"%(?:\.(\d\d?)f|d)", pattern) if isinstance(pattern, str) else None
    if not found:
        raise Undefined("format knows only '%.2f' and the like; or write round(x, 2)")
    return _round(thing, number(int(found[1] or 0)))


def _range(*ends: Thing) -> Thing:
    places = range(*(whole(exact(end), "an end of a range", -MAX_COLUMN, MAX_COLUMN) for end in ends))
    return Figures("", tuple(map(number, places)))


def _zip(*columns: Thing) -> Thing:
    if len({len(members(column)) for column in columns}) != 1:
        raise Undefined("zip needs lists of the same length")
    return [_list(*row) for row in zip(*map(members, columns), strict=True)]


def _list(*things: Thing) -> Thing:
    """Lists within a list are joined, as in a formula."""
    items: list[Thing] = []
    for thing in things:
        items += [thing] if isinstance(thing, Figure | str) else thing
        if len(items) > MAX_COLUMN:
            raise Undefined(f"a list may have at most {MAX_COLUMN:,} values")
    if any(isinstance(item, Figures | list) for item in items):
        raise Undefined("a list may hold only numbers and words")
    figures = tuple(item for item in items if isinstance(item, Figure))
    is_column = len(figures) == len(items) and len({figure.levels for figure in figures}) == 1
    return Figures("", figures) if is_column else items


def _entry(things: Thing, place: Thing) -> Thing:
    items = [things] if isinstance(things, Figure) else members(things)
    return items[whole(exact(place), "an index (lists count from 1)", 1, len(items)) - 1]


def _selected(things: Thing, condition: Thing) -> Thing:
    """The entries keep the digits that they print with."""
    items = members(things)
    places = FUNCTIONS["select"].apply(tuple(map(Number, range(len(items)))), exact(condition))
    chosen = _list(*(items[int(place)] for place in places))
    return _named_after(things, chosen, getattr(condition, "name", "") or "selected")


def _sorted(things: Thing) -> Thing:
    return _named_after(things, _calculated("sort", things), "sorted")


def _named_after(source: Thing, column: Thing, how: str) -> Thing:
    """For the heading of a table or of the data file."""
    if isinstance(source, Figures) and source.name and isinstance(column, Figures):
        return replace(column, name=f"{source.name}_{how}")
    return column


def _quotient(left: Thing, right: Thing) -> Thing:
    return _calculated("floor", _calculated("/", left, right))


def _remainder(left: Thing, right: Thing) -> Thing:
    return _calculated("-", left, _calculated("*", _quotient(left, right), right))


def _equals(left: Thing, right: Thing) -> Thing:
    if (isinstance(left, str) or isinstance(right, str)) and not (has_labels(left) or has_labels(right)):
        return number(left == right)
    found = _calculated("==", left, right)
    if isinstance(found, Figures) and isinstance(right, Figure | str):
        return replace(found, name=str(right))  # it names what it selects: y[group == "A"] is y_A
    return found


def _is_among(thing: Thing, things: Thing) -> Thing:
    return number(any(is_true(_equals(thing, each)) for each in members(things)))


# Each of these keeps the digits that a value prints with, or takes words, or is no part of formulas.
_OPERATIONS: dict[str, Callable[..., Thing]] = {
    "round": _round,
    "signif": _significant,
    "format": _format,
    "range": _range,
    "zip": _zip,
    "list": _list,
    "index": _entry,
    "sort": _sorted,
    "select": _selected,
    "int": lambda thing: _calculated("floor", thing),
    "count": lambda thing: number(len(thing)) if isinstance(thing, list) else _calculated("count", thing),
    "//": _quotient,
    "%": _remainder,
    "==": _equals,
    "!=": lambda left, right: _calculated("not", _equals(left, right)),
    "in": _is_among,
    "not in": lambda thing, things: _calculated("not", _is_among(thing, things)),
    "not": lambda thing: number(not thing) if isinstance(thing, str | list) else _calculated("not", thing),
}
# How many arguments each function takes.
COUNTS: dict[str, range] = {name: function.counts for name, function in FUNCTIONS.items() if function.help} | {
    "format": range(2, 3),
    "int": range(1, 2),
    "join": range(1, 3),
    "range": range(1, 4),
    "zip": range(1, 101),
}


@dataclass(frozen=True)
class TextScope:
    value: Callable[[str], Thing]  # what a name stands for
    show: Callable[[Thing], str]  # the text for what is printed
    blocks: Mapping[str, Callable[..., str]]

    def evaluate(self, tree: Expr) -> Thing:
        if isinstance(tree, Words):
            return tree.text
        if isinstance(tree, Num):
            return computed(tree.value)
        if isinstance(tree, Name):
            return self.value(tree.id)
        assert isinstance(tree, Call)
        check_time()
        if tree.function == "if":
            return self._chosen(*tree.arguments)
        if tree.function in ("and", "or"):
            return self._connected(tree.function, *tree.arguments)
        things = [self.evaluate(each) for each in tree.arguments if not isinstance(each, Keyword)]
        if tree.function in self.blocks:
            named = {each.name: self.evaluate(each.value) for each in tree.arguments if isinstance(each, Keyword)}
            return self.blocks[tree.function](*things, **named)
        if tree.function == "join":
            return self._joined(*things)
        operation = _OPERATIONS.get(tree.function)
        return operation(*things) if operation else _calculated(tree.function, *things)

    def _chosen(self, test: Expr, yes: Expr, no: Expr) -> Thing:
        outcome = self.evaluate(test)
        if isinstance(outcome, Figures):
            branches = [self.evaluate(yes), self.evaluate(no)]
            if not any(isinstance(branch, str) for branch in branches):
                return _calculated("if", outcome, *branches)
        return self.evaluate(yes if is_true(outcome) else no)

    def _connected(self, connective: str, first: Expr, second: Expr) -> Thing:
        left = self.evaluate(first)
        is_decided = is_true(left) == (connective == "or")
        try:
            right = self.evaluate(second)
        except (Undefined, ZeroDivisionError):
            if not is_decided:
                raise
            right = left  # as in `n > 0 and 1 / n < 0.1`
        if isinstance(left, str) or isinstance(right, str):
            return left if is_decided else right
        return _calculated(connective, left, right)

    def _joined(self, things: Thing, between: Thing = "") -> str:
        separator, parts, length = self.show(between), [], 0
        for thing in members(things):
            parts.append(self.show(thing))
            check_length(length := length + len(parts[-1]) + len(separator))
        return separator.join(parts)
