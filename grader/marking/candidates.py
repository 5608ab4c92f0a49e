"""Every value that a step can honestly have, before any rounding.

Say that the slope is 1.6 and a student typed 1.7. The slope then has the candidates 1.6 and 1.7, and the intercept
0.5 and, resting on that answer, 0.25. A critical value has its table entries as candidates in the same way.
"""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, count, islice, product
from math import prod
from typing import Any, NamedTuple, Self

from grader.formula.numbers import unit
from grader.formula.time_limit import check_time
from grader.formula.tree import Expr, Name
from grader.marking.calculations import LARGEST, NO_ROUNDING, NO_VALUE, as_bounded, from_table, with_entries
from grader.marking.constants import LIMIT, MOST_COMBINATIONS, MOST_DETOURS
from grader.marking.ways import Way, Ways
from grader.working.graph import Quantity, Rank, Route

# What a candidate rests on is a set of bits. This one stands for tables and other conventions; givens have the rest.
LOOKED_UP = 1


@dataclass(eq=False, slots=True)
class Candidate:
    """`takes` and `rules_out` have a bit for each candidate, so that no work mixes two values of one step."""

    step: str
    bounded: Any  # its value with no error, or for a column a list of such
    rests_on: int = 0  # nothing, for the exact value
    detours: int = 0  # a bit for each step at which it parts from the printed route
    takes: int = 0
    rules_out: int = 0
    sources: list[tuple[Way, Sequence["Candidate"]]] = field(default_factory=list)  # none, for a given
    slack: float = 0.0


class Given(NamedTuple):
    """A value that work may start from: an earlier answer, or a rounded one in the text."""

    step: str
    value: Any
    bit: int
    is_slip: bool = False
    slack: float = 0.0  # after a slip, the student may have worked on with more digits than they typed
    place: int | None = None  # of an entry in a column
    is_covered: bool = False  # ranges allow for it already, so it counts only in the routes that it opens


class Candidates:
    most_detours = MOST_DETOURS

    def __init__(self, ways: Ways) -> None:
        self.ways, self.exact, self._working = ways, ways.exact, ways.exact.working
        self._givens: dict[str, list[Given]] = {}
        self._slips = 0
        self._moved = self._working.downstream(self._working.looked_up)  # the steps that may have several
        self._found: dict[str, list[Candidate]] = {}
        self._serials = count()

    def given(self, given: Given) -> Self:
        """These candidates, and also those that start from one more value."""
        changed = frozenset([given.step])
        if given.is_covered and given.step not in self._moved:
            changed = self._working.opened_by.get(given.step, frozenset())
        other, stale = copy(self), self._working.downstream(changed)
        other._givens = {**self._givens, given.step: [*self._givens.get(given.step, ()), given]}
        other._slips |= given.bit if given.is_slip else 0
        other._moved |= stale
        other._found = {name: each for name, each in self._found.items() if name not in stale}
        return other

    def cost(self, rests_on: int) -> tuple[int, int]:
        """Of two ways to a value, the one that rests on fewer slips is credited, and then the shorter."""
        return (rests_on & self._slips).bit_count(), rests_on.bit_count()

    def of(self, name: str) -> list[Candidate]:
        """The exact value comes first."""
        found = self._found.get(name)
        if found is None:
            found = self._work(self._working.quantities[name]) if name in self._moved else [self._exact(name)]
            found = self._found[name] = self._with_givens(found) if name in self._givens else found
            if len(found) > 2:
                self._set_apart(found)
        return found

    def of_condition(self, formula: Expr) -> list[Candidate]:
        return list(self._results(self.ways.to_condition(formula), with_exact=True))

    def _exact(self, name: str) -> Candidate:
        return Candidate(name, as_bounded(self.exact.value(name)))

    def _work(self, quantity: Quantity) -> list[Candidate]:
        check_time()
        exact = self._exact(quantity.name)
        found = {_identity(exact.bounded): exact}
        for way in self._ways(quantity):
            for each in self._results(way):
                self._merge(found, each)
        entries: dict[object, Candidate] = {}
        for each, way in product(found.values(), _table_ways(quantity)) if quantity.table_decimals else ():
            self._merge(entries, self._changed(each, way, LOOKED_UP))
        return [*found.values(), *entries.values()]

    def _set_apart(self, found: list[Candidate]) -> None:
        """An exact value goes with anything, since it may have come from a calculator's memory."""
        bits = [1 << next(self._serials) for _ in found[1:]]
        every = sum(bits)
        for each, bit in zip(found[1:], bits, strict=True):
            each.takes |= bit
            each.rules_out |= every - bit

    def _changed(self, start: Candidate, way: Way, rests_on: int) -> Candidate:
        bounded = way.calculation([start.bounded], NO_ROUNDING, self.exact)
        return replace(start, bounded=bounded, rests_on=start.rests_on | rests_on, sources=[(way, [start])])

    def _merge(self, found: dict[object, Candidate], new: Candidate) -> None:
        """Routes that agree give one candidate."""
        known = found.setdefault(_identity(new.bounded), new)
        if known is not new and known.rests_on:
            known.sources += new.sources
            known.takes &= new.takes
            known.rules_out &= new.rules_out
            if new.detours.bit_count() < known.detours.bit_count():
                known.detours = new.detours
            if new.rests_on != known.rests_on:
                known.rests_on = min(known.rests_on, new.rests_on, key=self.cost)

    def _ways(self, quantity: Quantity) -> Sequence[Way]:
        return [way for way in self.ways.to(quantity.name) if way.route.typed <= self._givens.keys()]

    def _results(self, way: Way, with_exact: bool = False) -> Iterator[Candidate]:
        try:
            pools = [self._inputs(name, way) for name in way.inputs]
        except NO_VALUE:
            return
        combinations: Iterable[tuple[Candidate, ...]] = product(*pools)
        if self._givens and prod(map(len, pools)) > MOST_COMBINATIONS:
            # Most students use all of their answers, or none.
            both_ends = combinations, product(*(pool[::-1] for pool in pools))
            combinations = chain(*(islice(each, MOST_COMBINATIONS // 2) for each in both_ends))
        convention = LOOKED_UP if way.route.is_convention else 0
        detour = 1 << self._working.order[way.step] if way.route.rank and not convention else 0
        for inputs in combinations:
            rests_on, detours, takes, rules_out = convention, detour, 0, 0
            for each in inputs:
                rests_on |= each.rests_on
                detours |= each.detours
                takes |= each.takes
                rules_out |= each.rules_out
            if (rests_on or with_exact) and not takes & rules_out and detours.bit_count() <= self.most_detours:
                try:
                    result = way.calculation([each.bounded for each in inputs], NO_ROUNDING, self.exact)
                except NO_VALUE:
                    continue
                if type(result) is list or abs(result[0]) < LARGEST:
                    yield Candidate(way.step, result, rests_on, detours, takes, rules_out, [(way, inputs)])

    def _inputs(self, name: str, way: Way) -> list[Candidate]:
        if name in way.route.typed or name in way.looks_ahead:
            # A later step counts as it is or as typed, and is not worked out, which would run in a circle.
            typed = [_as_candidate(each) for each in self._givens.get(name, ())]
            return typed if name in way.route.typed else [self._exact(name), *typed]
        if way.route.rank == Rank.FRAGILE:
            return self.of(name) + [_as_candidate(each) for each in self._givens.get(name, ()) if each.is_covered]
        return self.of(name)

    def _with_givens(self, worked: list[Candidate]) -> list[Candidate]:
        """A step that was written down has that value, give or take its digits, or else the exact one."""
        exact, *others = worked
        givens = self._givens[exact.step]
        found = [_as_candidate(each) for each in givens if each.place is None and not each.is_covered]
        if type(exact.bounded) is not list:
            values = [float(each.value) for each in givens]
            near = [each for each in others if any(abs(each.bounded[0] - v) <= LIMIT * abs(v) for v in values)]
            return [exact, *near, *found]
        # The given entries of a column go into it together, in the place of those that were worked out.
        if entries := {each.place: (float(each.value), each.slack) for each in givens if each.place is not None}:
            bits = sum(each.bit for each in givens if each.place is not None)
            way = _on_itself(exact.step, partial(with_entries, entries))
            found += [self._changed(column, way, bits) for column in worked]
        return worked + found


def _as_candidate(given: Given) -> Candidate:
    return Candidate(given.step, as_bounded(given.value), given.bit, slack=given.slack)


def _identity(bounded: Any) -> object:
    """The same for values that differ only by the noise of floats."""
    return id(bounded) if type(bounded) is list else f"{bounded[0]:.10g}"


def _on_itself(step: str, calculation: Any) -> Way:
    return Way(step, Route(Name(step), rank=Rank.PRINTED), (step,), calculation, rounds_inputs=False)


def _table_ways(quantity: Quantity) -> list[Way]:
    """Tables differ by a decimal. Some round 1.645 once more, to 1.65, or give 2.575 between two rows."""
    coarse = unit(quantity.table_decimals or 0)
    grids = [[coarse], [coarse / 10], [coarse / 10, coarse]]
    if "qnorm" in quantity.formula.calls():
        grids.append([coarse / 2])
    return [_on_itself(quantity.name, partial(from_table, each)) for each in grids]
