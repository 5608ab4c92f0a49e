"""Numbers and columns as a problem's text sees them: exact, and knowing how they print."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import total_ordering
from typing import Any

from grader.formula.numbers import Number, Undefined, decimals_for, exact_decimals, fixed, round_to, trimmed
from grader.formula.time_limit import check_time
from grader.formula.values import Value, whole
from grader.spec.draws import Entry

_DATA_DECIMALS = 40


def exact(thing: Any) -> Value:
    if isinstance(thing, Figure):
        return thing.value
    if isinstance(thing, Figures | list | tuple | range):
        check_time()
        return tuple(Number(exact(each)) for each in thing)
    if isinstance(thing, int | float):
        return Number(repr(thing + 0))
    raise Undefined(f"'{str(thing)[:30]}' is not a number")


@total_ordering
@dataclass(frozen=True, eq=False)
class Figure:
    value: Number
    text: str
    source: Number  # the exact value that this one was rounded from

    def __eq__(self, other: object) -> bool:
        return not isinstance(other, str) and bool(self.value == exact(other))

    def __lt__(self, other: object) -> bool:
        return bool(self.value < exact(other))

    def __bool__(self) -> bool:
        return bool(self.value)

    def __str__(self) -> str:
        return self.text

    def rounded(self, decimals: int) -> "Figure":
        value = round_to(self.value, decimals)
        return Figure(value, fixed(value, max(decimals, 0)), self.source)


@dataclass(frozen=True)
class Figures:
    name: str
    figures: tuple[Figure, ...]

    def __iter__(self) -> Iterator[Figure]:
        return iter(self.figures)

    def __len__(self) -> int:
        return len(self.figures)

    def at(self, place: Any) -> Figure:
        return self.figures[whole(exact(place), "an index (columns count from 1)", 1, len(self)) - 1]


def computed(value: Value, name: str = "") -> Figure | Figures:
    if type(value) is list:
        raise Undefined("a matrix cannot be printed in text")
    if type(value) is tuple:
        return Figures(name, tuple(_figure(each) for each in value))
    return _figure(value)


def _figure(value: Number) -> Figure:
    short = exact_decimals(value, 4)
    return Figure(value, trimmed(value, decimals_for(value, 3) if short is None else short), value)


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
    figures = tuple(Figure(each, text, each) for each, text in zip(values, texts, strict=True))
    return Figures(name, figures) if type(value) is tuple else figures[0]
