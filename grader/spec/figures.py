"""Numbers and columns as a problem's text sees them: exact, and knowing how they print."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from grader.formula.labels import Levels, label_of, not_a_number
from grader.formula.numbers import Number, Undefined, decimals_for, exact_decimals, fixed, round_to, trimmed
from grader.formula.time_limit import check_time
from grader.formula.values import Value, entries
from grader.spec.draws import Entry

_DATA_DECIMALS = 40


def exact(thing: Any) -> Value:
    if isinstance(thing, Figure | Figures) and thing.levels:
        raise Undefined(not_a_number(f"'{thing.levels[0]}'"))
    if isinstance(thing, Figure):
        return thing.value
    if isinstance(thing, Figures):
        check_time()
        return tuple(figure.value for figure in thing)
    if isinstance(thing, list):
        raise Undefined("a list of words or of rows is not a number")
    raise Undefined(f"'{str(thing)[:30]}' is not a number")


class Place(NamedTuple):
    column: str
    row: int
    length: int


@dataclass(frozen=True)
class Figure:
    value: Number
    source: Number  # the exact value that this one was rounded from
    digits: str = ""  # how it must print, where that is settled
    levels: Levels = ()  # where it is a label, and `value` its number among these
    place: Place | None = None  # where it is an entry of a column

    @cached_property
    def text(self) -> str:
        if self.digits:
            return self.digits
        short = exact_decimals(self.value, 4)
        return trimmed(self.value, decimals_for(self.value, 3) if short is None else short)

    def __str__(self) -> str:
        return self.text

    def rounded(self, decimals: int) -> "Figure":
        value = round_to(exact(self), decimals)
        return Figure(value, self.source, fixed(value, max(decimals, 0)), place=self.place)


@dataclass(frozen=True)
class Figures:
    name: str
    figures: tuple[Figure, ...]

    def __iter__(self) -> Iterator[Figure]:
        return iter(self.figures)

    def __len__(self) -> int:
        return len(self.figures)

    def with_places(self) -> "Figures":
        figures = (replace(each, place=Place(self.name, row, len(self))) for row, each in enumerate(self.figures))
        return Figures(self.name, tuple(figures))

    @property
    def levels(self) -> Levels:
        return self.figures[0].levels if self.figures else ()


def labelled(value: Value, levels: Levels, name: str = "") -> Figure | Figures:
    figures = tuple(Figure(code, code, label_of(code, levels), levels) for code in entries(value))
    return Figures(name, figures) if type(value) is tuple else figures[0]


def computed(value: Value, name: str = "") -> Figure | Figures:
    if type(value) is list:
        raise Undefined("a matrix cannot be printed in text")
    if type(value) is tuple:
        return Figures(name, tuple(Figure(each, each) for each in value))
    return Figure(value, value)


def given(value: Value, name: str, entry: Entry | None) -> Figure | Figures:
    """Data print in full: as typed, or with the same decimals throughout."""
    values = value if type(value) is tuple else (value,)
    if entry and entry.typed:
        texts = list(entry.typed)
    elif entry and entry.decimals is not None:
        texts = [fixed(each, entry.decimals) for each in values]
    else:
        needed = [exact_decimals(each, _DATA_DECIMALS) for each in values]
        decimals = max(filter(None, needed), default=0)
        texts = list(map(str, values)) if None in needed else [fixed(each, decimals) for each in values]
    figures = tuple(Figure(each, each, text) for each, text in zip(values, texts, strict=True))
    return Figures(name, figures) if type(value) is tuple else figures[0]
