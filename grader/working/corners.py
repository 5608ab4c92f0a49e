"""One step, evaluated at the ends of what its inputs can be."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product

from grader.formula.evaluate import Scope
from grader.formula.numbers import Number, Undefined, unit
from grader.formula.tree import Expr
from grader.formula.values import Band, Value
from grader.working.evaluation import Evaluation
from grader.working.spans import Interval, rounded_hull

MAX_BY_HAND = 100  # a longer column is worked by software, which does not round its entries
_MAX_CORNER_INPUTS = 4


class Corner(Scope):
    """Computed columns, the terms of sums and parts such as roots may all be rounded on the way.

    A number in `following` is worked out from the corner by that formula, and does not vary on its own.
    """

    def __init__(
        self,
        evaluation: Evaluation,
        decimals: int,
        is_moving: bool,
        is_rounding: bool,
        following: Mapping[str, Expr],
    ) -> None:
        self._following = following
        self._evaluation, self._decimals = evaluation, decimals
        self._is_moving, self._is_rounding = is_moving, is_rounding
        self.values: dict[str, Value] = {}

    def value(self, name: str) -> Value:
        found = self.values.get(name)
        if found is not None:
            return found
        if name in self._following:
            return self.part(self._following[name].evaluate(self))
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
        corners: Iterable[Sequence[Number]] = product(*map(set, inputs.values()))
        if len(inputs) > _MAX_CORNER_INPUTS:
            # Too many corners to visit: see which way each input pushes, and go to the two far ones.
            rises = [
                self._at(formula, [(name, high)]) >= self._at(formula, [(name, low)])
                for name, (low, high) in inputs.items()
            ]
            ends = list(zip(inputs.values(), rises, strict=True))
            corners = [[interval[rise == way] for interval, rise in ends] for way in (True, False)]
            corners += map(list, zip(*inputs.values(), strict=True))
        return [result for corner in corners for result in self._at(formula, zip(inputs, corner, strict=True))]
