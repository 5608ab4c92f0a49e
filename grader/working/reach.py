"""The values that honest work can reach when intermediate results are rounded.

Each step is evaluated at the ends of what its inputs can be, so the time is linear in the steps. Evaluating
whole steps, where interval arithmetic would bound each operation, keeps a sum of squared deviations tight.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import product
from math import prod

from grader.formula.evaluate import Scope, is_calculator_key
from grader.formula.numbers import Number, Undefined, decimals_for, round_to, subtract, unit
from grader.formula.tree import Expr
from grader.formula.values import Band, Value
from grader.working.evaluation import Evaluation
from grader.working.graph import Quantity, Working

Interval = tuple[Number, Number]
Span = list[Interval]  # in rising order, and apart

MAX_BY_HAND = 100  # a longer column is worked by software, which does not round its entries
_MAX_CORNER_INPUTS = 4
_MAX_COMBINATIONS = 150
_FINER_PLACES = 6
_THIRD_DIGIT = Number(1005, 1000)  # the most that rounding to three significant digits can add


def merged(intervals: Sequence[Interval], pieces: int) -> Span:
    """A cover with at most so many pieces, which keeps the widest gaps open."""
    if pieces == 1:
        lows, highs = zip(*intervals, strict=True)
        return [(min(lows), max(highs))]
    span: Span = []
    for low, high in sorted(intervals):
        if span and low <= span[-1][1]:
            span[-1] = span[-1][0], max(high, span[-1][1])
        else:
            span.append((low, high))
    while len(span) > pieces:
        place = min(range(1, len(span)), key=lambda i: span[i][0] - span[i - 1][1])
        span[place - 1 : place + 1] = [(span[place - 1][0], span[place][1])]
    return span


class Reach:
    """What can be reached around one evaluation by someone who keeps `decimals` places or more.

    `printed` maps exact values to how the problem's text shows them. With `pieces` above one, a span keeps its
    gaps: a route that magnifies rounding reaches a few far values, and not all that lies between them.
    """

    def __init__(
        self,
        evaluation: Evaluation,
        decimals: int,
        printed: Mapping[Number, Sequence[Number]],
        every_route: bool,
        pieces: int = 1,
        exact: "Reach | None" = None,
    ) -> None:
        self.evaluation, self.decimals, self._printed = evaluation, decimals, printed
        self._every_route, self._pieces, self._exact = every_route, pieces, exact
        self._working = evaluation.working
        self._spans: dict[str, Span] = {}
        self._uses: dict[str, Span] = {}
        # A route that looks ahead takes the later quantity by its printed formula, which ends the circle.
        self.printed_route: Reach = self
        if every_route:
            self.printed_route = Reach(evaluation, decimals, printed, False, 1, exact and exact.printed_route)

    def around(self, evaluation: Evaluation) -> "Reach":
        """The same rounding after a wrong turn. What the turn does not touch is shared."""
        return Reach(evaluation, self.decimals, self._printed, self._every_route, self._pieces, self)

    def span(self, name: str) -> Span:
        if self._exact and name not in self.evaluation.changed:
            return self._exact.span(name)
        if name not in self._spans:
            self._spans[name] = self._compute(name)
        return self._spans[name]

    def _compute(self, name: str) -> Span:
        centre = self.evaluation.value(name)
        reached = [(centre, centre)]
        quantity = self._working.quantities.get(name)
        if quantity is None or quantity.is_exact:
            return reached
        for place, formula in enumerate(self.evaluation.routes(quantity)):
            if place and not self._every_route:
                break
            try:
                # After a wrong turn the routes part, and each is an outcome of its own.
                if (place or name in self.evaluation.changed) and subtract(
                    formula.evaluate(self.evaluation), centre
                ):
                    continue
                reached += self._through(formula, quantity, centre)
            except Undefined:
                continue
        if quantity.table_decimals is not None:
            reached += [
                each for interval in reached for each in _from_table(interval, quantity.table_decimals)
            ]
        return merged(reached, self._pieces)

    def _use(self, name: str) -> Span:
        """What a later step may take this quantity to be."""
        if self._exact and name not in self.evaluation.changed:
            return self._exact._use(name)
        if name not in self._uses:
            reached = list(self.span(name))
            quantity = self._working.quantities.get(name)
            if quantity and not quantity.is_exact:
                reached += [each for interval in reached for each in self._roundings(interval)]
            reached += [(value, value) for value in self._printed.get(self.evaluation.value(name), ())]
            self._uses[name] = merged(reached, self._pieces)
        return self._uses[name]

    def _roundings(self, interval: Interval) -> list[Interval]:
        if self._pieces == 1:
            return [rounded_hull(interval, self.decimals)]
        return roundings(interval, self.decimals)

    def _through(self, formula: Expr, quantity: Quantity, centre: Number) -> Iterable[Interval]:
        numbers, has_columns = _inputs(self._working, formula.names)
        uses = {}
        for name in numbers:
            source = self.printed_route if self._working.is_later(name, quantity.name) else self
            use = source._use(name)
            if use[0][0] != use[-1][1]:
                uses[name] = use
        if not uses and not has_columns and not any(map(is_calculator_key, formula.walk())):
            return
        corner = _Corner(self.evaluation, self.decimals, bool(uses), is_rounding=not quantity.is_iterated)
        if has_columns or prod(map(len, uses.values())) > _MAX_COMBINATIONS:
            uses = {name: merged(use, 1) for name, use in uses.items()}
        for intervals in product(*uses.values()):
            results = corner.extremes(formula, dict(zip(uses, intervals, strict=True)))
            if has_columns or len(results) < 2:
                results.append(centre)  # a sum of squares is least in the middle
            yield min(results), max(results)


@lru_cache(maxsize=4096)
def _inputs(working: Working, names: frozenset[str]) -> tuple[tuple[str, ...], bool]:
    """The numbers that a formula uses, also by way of computed columns, and whether it uses a column."""
    numbers = {name for name in names if working.data.get(name) == "number"}
    for name in names & working.quantities.keys():
        quantity = working.quantities[name]
        if quantity.kind == "number":
            numbers.add(name)
        elif quantity.kind == "column":
            numbers.update(_inputs(working, quantity.formula.names)[0])
    return tuple(sorted(numbers)), any(working.kind(name) == "column" for name in names)


def roundings(interval: Interval, decimals: int) -> list[Interval]:
    """Where an interval goes when rounded to `decimals` or more, and to three significant digits or more."""
    low, high = interval
    if low < 0 < high:
        return [(low * _THIRD_DIGIT, high * _THIRD_DIGIT)]
    first = decimals_for(max(-low, high), decimals)
    found: list[Interval] = []
    for places in range(first, first + _FINER_PLACES):
        down = round_to(low, places)
        up = down if low == high else round_to(high, places)
        if down == low == high:
            return found
        found += [(down, down), (up, up)] if up - down <= unit(places) else [(down, up)]
    rest = unit(first + _FINER_PLACES) / 2
    return [*found, (low - rest, high + rest)]


def rounded_hull(interval: Interval, decimals: int) -> Interval:
    """One interval around all the roundings. It runs for every term of every sum, so it is found directly."""
    low, high = interval
    if low < 0 < high:
        return low * _THIRD_DIGIT, high * _THIRD_DIGIT
    places = decimals_for(max(-low, high), decimals)
    down = round_to(low, places)
    if down == low == high:
        return interval
    # Rounding to further places moves a value by no more than this.
    finer = unit(places + 1) / 2
    return min(down, low - finer), max(down if low == high else round_to(high, places), high + finer)


def _from_table(interval: Interval, decimals: int) -> Iterable[Interval]:
    low, high = interval
    for places in range(decimals, decimals + 3):
        yield round_to(low, places), round_to(high, places)
    # Some tables round 1.645 once more, to 1.65.
    yield round_to(round_to(low, decimals + 1), decimals), round_to(round_to(high, decimals + 1), decimals)


class _Corner(Scope):
    """One step's inputs at the ends of their intervals, with computed columns, terms and parts rounded."""

    def __init__(self, evaluation: Evaluation, decimals: int, is_moving: bool, is_rounding: bool) -> None:
        self._evaluation, self._decimals = evaluation, decimals
        self._is_moving, self._is_rounding = is_moving, is_rounding
        self.values: dict[str, Value] = {}

    def value(self, name: str) -> Value:
        found = self.values.get(name)
        if found is not None:
            return found
        quantity = self._evaluation.working.quantities.get(name)
        if quantity is None or quantity.kind != "column" or quantity.is_exact:
            return self._evaluation.value(name)
        column = self._evaluation.overrides.get(name, quantity.formula).evaluate(self)
        found = self.values[name] = column if quantity.is_alias else self.terms(column)
        return found

    def terms(self, column: Value) -> Value:
        lows, highs = (column.low, column.high) if type(column) is Band else (column, column)
        if not self._is_rounding or type(lows) is not tuple or len(lows) > MAX_BY_HAND:
            return column
        if self._is_moving or lows is not highs:
            half = unit(self._decimals) / 2
            return Band(
                tuple([each - min(half, abs(each) / 200) for each in lows]),
                tuple([each + min(half, abs(each) / 200) for each in highs]),
            )
        lows, highs = zip(*[rounded_hull((each, each), self._decimals) for each in column], strict=True)
        return column if lows == highs else Band(lows, highs)

    def part(self, value: Value) -> Value:
        ends = (value.low, value.high) if type(value) is Band else (value, value)
        if not self._is_rounding or type(ends[0]) is not Number:
            return value
        if self._is_moving:  # between the corners it may round either way
            slack = min(unit(self._decimals) / 2, max(map(abs, ends)) / 200)
            return Band(ends[0] - slack, ends[1] + slack)
        low, high = rounded_hull(ends, self._decimals)
        return value if low == high else Band(low, high)

    def _at(self, formula: Expr, point: Iterable[tuple[str, Number]]) -> list[Number]:
        self.values = dict(point)
        try:
            result = formula.evaluate(self)
        except Undefined:
            return []
        return [result.low, result.high] if type(result) is Band else [result]

    def extremes(self, formula: Expr, inputs: Mapping[str, Interval]) -> list[Number]:
        corners: Iterable[Sequence[Number]] = product(*inputs.values())
        if len(inputs) > _MAX_CORNER_INPUTS:
            # Too many corners to visit: see which way each input pushes, and go to the two far ones.
            rises = [
                self._at(formula, [(name, high)]) >= self._at(formula, [(name, low)])
                for name, (low, high) in inputs.items()
            ]
            ends = list(zip(inputs.values(), rises, strict=True))
            corners = [[interval[rise == way] for interval, rise in ends] for way in (True, False)]
            corners += map(list, zip(*inputs.values(), strict=True))
        return [
            result for corner in corners for result in self._at(formula, zip(inputs, corner, strict=True))
        ]
