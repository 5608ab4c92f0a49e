"""Drawing a student's data."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from grader.formula.evaluate import Scope
from grader.formula.numbers import (
    Number,
    Undefined,
    bounded,
    decimals_for,
    exact_decimals,
    magnitude,
    round_to,
)
from grader.formula.tree import Call, Expr
from grader.formula.values import MAX_COLUMN, Column, Value, entries, whole
from grader.solvers.distributions import Distribution

MAX_VALUES = 500_000
_LARGEST = 10**15
# More decimals than this were not chosen by anyone.
_MOST_DECIMALS = 12
_SIMPLE_FRACTION = 1000


@dataclass(frozen=True)
class Entry:
    name: str
    formula: Expr
    is_drawn: bool  # it holds a draw itself
    is_random: bool  # it holds a draw, or rests on one
    is_printed: bool = False
    typed: tuple[str, ...] = ()  # a literal's digits
    decimals: int | None = None  # where the author rounds it


@dataclass(frozen=True, eq=False)
class Recipe:
    """How a problem's data are made."""

    entries: tuple[Entry, ...]
    distributions: Mapping[str, Distribution]
    table: Mapping[str, Column] = field(default_factory=dict)  # from a CSV file
    rows: int | None = None
    fingerprint: str = ""  # differs whenever the data would be drawn differently
    notes: tuple[str, ...] = ()  # for the author, on the CSV file
    formulas: Mapping[str, str] = field(default_factory=dict)  # each entry's, in one spelling
    basis: str = ""  # a fingerprint of all but the entries

    @cached_property
    def is_random(self) -> bool:
        return self.rows is not None or any(entry.is_random for entry in self.entries)

    @cached_property
    def by_name(self) -> dict[str, Entry]:
        return {entry.name: entry for entry in self.entries}

    def draw(self, *seed: object) -> dict[str, Value]:
        import numpy

        digest = hashlib.sha256("\0".join(map(str, seed)).encode()).digest()
        generator = numpy.random.default_rng(int.from_bytes(digest))
        data: dict[str, Value] = dict(self.table)
        if self.rows is not None:
            size = len(next(iter(self.table.values())))
            rows = sorted(generator.choice(size, self.rows, replace=False).tolist())
            data = {name: tuple(column[row] for row in rows) for name, column in self.table.items()}
        return self._filled(data, generator)

    def keeps_data_of(self, earlier: "Recipe") -> bool:
        """Whether it differs at most by entries that draw nothing, which were added or taken out."""
        shared = self.formulas.keys() & earlier.formulas.keys()
        return (
            self.basis == earlier.basis
            and all(self.formulas[name] == earlier.formulas[name] for name in shared)
            and not any(entry.is_drawn for entry in (*self.entries, *earlier.entries) if entry.name not in shared)
        )

    def extended(self, data: Mapping[str, Value]) -> dict[str, Value]:
        """Data from a recipe whose data this one keeps, with this one's entries."""
        return self._filled({name: each for name, each in data.items() if name in (*self.table, *self.by_name)}, None)

    def _filled(self, data: dict[str, Value], generator: Any) -> dict[str, Value]:
        scope = _Drawing(data, generator, self.distributions)
        for entry in self.entries:
            if entry.name in data:
                continue
            try:
                data[entry.name] = _as_printed(entry, entry.formula.evaluate(scope))
            except Undefined as error:
                raise Undefined(f"data entry '{entry.name}': {error}") from None
            if size_of(data) > MAX_VALUES:
                raise Undefined(f"a problem's data may have at most {MAX_VALUES:,} values")
        return data


def size_of(data: Mapping[str, Value]) -> int:
    return sum(len(entries(each)) for each in data.values())


def _as_printed(entry: Entry, value: Value) -> Value:
    """What is printed is what is solved, so a value with endless digits is rounded before anything uses it.

    One that is only worked out from others, and never printed, stays exact, as it does in a student's calculator.
    """
    values = tuple(map(bounded, entries(value)))
    is_column = type(value) is tuple
    is_long = not (entry.typed or entry.decimals is not None) and not all(map(_is_short, values))
    is_fraction = not entry.is_random and all(each.denominator <= _SIMPLE_FRACTION for each in values)
    if is_long and not is_fraction and (entry.is_drawn or entry.is_printed):
        decimals = _sensible_decimals(values)
        values = tuple(round_to(each, decimals) for each in values)
    return values if is_column else values[0]


def _is_short(value: Number) -> bool:
    return value.denominator == 1 or exact_decimals(value, decimals_for(value, _MOST_DECIMALS // 2, 9)) is not None


def _sensible_decimals(values: Column) -> int:
    spread = max(values) - min(values)
    if not spread:
        return decimals_for(values[0], 2)
    decimals = max(0, 2 - magnitude(spread))
    # A positive value must not become zero, which may lie outside the support.
    smallest = min(values)
    return min(decimals + 6, decimals_for(smallest, decimals, 1)) if smallest > 0 else decimals


def _integer(generator: Any, low: Value, high: Value, size: Value = None) -> Any:
    first = whole(low, "integer's low end", -_LARGEST, _LARGEST)
    return generator.integers(first, whole(high, "integer's high end", first, _LARGEST) + 1, _size(size))


def _sample(generator: Any, low: Value, high: Value, size: Value) -> Any:
    first = whole(low, "sample's low end", -_LARGEST, _LARGEST)
    available = whole(high, "sample's high end", first, _LARGEST) - first + 1
    count = whole(size, "the number of distinct integers in a sample", 1, min(available, MAX_COLUMN))
    return first + generator.choice(available, count, replace=False)


def _pick(generator: Any, options: Value, size: Value = None) -> Value:
    places = generator.integers(len(entries(options)), size=_size(size)).tolist()
    return entries(options)[places] if size is None else tuple(entries(options)[place] for place in places)


def _shuffle(generator: Any, column: Value) -> Value:
    return tuple(entries(column)[place] for place in generator.permutation(len(entries(column))))


def _size(count: Value) -> int | None:
    return None if count is None else whole(count, "the number of draws", 1, MAX_COLUMN)


# Each with the numbers of arguments that it takes.
_PLAIN_DRAWS: dict[str, tuple[Callable[..., Any], range]] = {
    "integer": (_integer, range(2, 4)),
    "sample": (_sample, range(3, 4)),
    "pick": (_pick, range(1, 3)),
    "shuffle": (_shuffle, range(1, 2)),
}


def draw_counts(distributions: Mapping[str, Distribution]) -> dict[str, range]:
    """The numbers of arguments that each draw takes. A last, optional one is how many values to draw."""
    sizes = {name: len(each.draw_arguments) for name, each in distributions.items()}
    counts = {name: range(size, size + 2) for name, size in sizes.items()}
    return counts | {name: takes for name, (_, takes) in _PLAIN_DRAWS.items()}


def declared_decimals(formula: Expr) -> int | None:
    """`round(…, 2)` asks for 12.50, not 12.5."""
    while isinstance(formula, Call) and formula.function in ("sort", "shuffle"):
        formula = formula.arguments[0]
    if isinstance(formula, Call) and formula.function == "round" and not formula.arguments[-1].children:
        places = getattr(formula.arguments[1], "value", None) if len(formula.arguments) > 1 else 0
        return None if places is None else max(int(places), 0)
    return None


class _Drawing(Scope):
    def __init__(self, data: Mapping[str, Value], generator: Any, distributions: Mapping[str, Distribution]) -> None:
        super().__init__(data)
        self._generator, self._distributions = generator, distributions

    def draw(self, function: str, arguments: list[Value]) -> Value:
        import numpy

        try:
            if function in _PLAIN_DRAWS:
                drawn = _PLAIN_DRAWS[function][0](self._generator, *arguments)
            else:
                distribution = self._distributions[function]
                count = len(distribution.draw_arguments)
                floats = [numpy.array(each, float) if type(each) is tuple else float(each) for each in arguments]
                size = _size(arguments[count]) if len(arguments) > count else None
                drawn = distribution.draw(self._generator, *floats[:count], size=size)
            if type(drawn) in (tuple, Number):
                return drawn
            listed = numpy.asarray(drawn).tolist()
            return tuple(map(Number, listed)) if isinstance(listed, list) else Number(listed)
        except (ValueError, OverflowError) as error:
            raise Undefined(f"{function} cannot draw with these arguments ({error})") from None
