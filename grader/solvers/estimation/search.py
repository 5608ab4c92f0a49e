"""A search over the parameters of an author's own distribution.

No theorem says that its likelihood has a single peak. So Newton's method starts from the best point that a
search finds, and an estimate stands only if the search finds nothing more likely.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, reduce
from itertools import product
from operator import call
from typing import TYPE_CHECKING

from grader.formula.evaluate import Scope
from grader.formula.floats import in_floats
from grader.formula.numbers import Number, Undefined
from grader.formula.tree import Call, Expr, Name, Num
from grader.formula.values import Value
from grader.solvers.distributions.declaration import Parameter
from grader.working.graph import Condition

if TYPE_CHECKING:
    from grader.solvers.estimation.method import MethodSteps

_REACH = 18.0  # of the grid, on a scale like a logarithm's
_GRID = {1: 72, 2: 18}  # intervals a parameter, by the number of parameters
_MAX_MOVES = 400
_Height = Callable[[Sequence[float]], float]


@dataclass(frozen=True)
class _Search(Expr):
    """The greatest `height`, or with `coordinate`, a round number near where it is reached.

    It appears only in starts and conditions, which are never printed.
    """

    height: Expr
    sample: Expr
    variables: tuple[str, ...]
    parameters: tuple[Parameter, ...]
    coordinate: int | None = None

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.height, self.sample

    @cached_property
    def names(self) -> frozenset[str]:
        return (self.height.names | self.sample.names) - set(self.variables)

    def rebuilt(self, change: Callable[[Expr], Expr]) -> Expr:
        return replace(self, height=change(self.height), sample=change(self.sample))

    @cached_property
    def evaluate(self) -> Callable[[Scope], Number]:
        return self._result

    def _result(self, scope: Scope) -> Number:
        values = tuple((name, scope.value(name)) for name in sorted(self.names))
        rounded, top, is_interior = _searched(replace(self, coordinate=None), values)
        if self.coordinate is None:
            return Number(top)
        if not is_interior:
            raise Undefined("the fit improves towards an end of the parameter's range: there is no interior solution")
        return Number(rounded[self.coordinate])

    def climbed(self, scope: Scope) -> tuple[list[str], float, bool]:
        """A round point near the top, the top's height, and whether it is interior."""
        rough = in_floats(self.height, self.variables, scope)

        def height(point: Sequence[float]) -> float:
            return found if math.isfinite(found := rough(point)) else -math.inf

        values = sorted(set(map(float, self.sample.evaluate(scope))))
        landmarks = values[:: 1 + len(values) * len(self.variables) ** 2 // 30]
        point, is_interior = _climb(height, [_Axis(each) for each in self.parameters], landmarks)
        if height(point) == -math.inf:
            raise Undefined("no value of the parameters can give these data")
        return _rounded(height, point), height(point), is_interior


@lru_cache(maxsize=16)
def _searched(search: _Search, values: tuple[tuple[str, Value], ...]) -> tuple[list[str], float, bool]:
    """Each estimate's start and each one's check need the same search."""
    return search.climbed(Scope(dict(values)))


class _Axis:
    """Maps the whole line onto a parameter's range."""

    def __init__(self, parameter: Parameter) -> None:
        self.low, self.high = parameter.ends

    def value(self, place: float) -> float:
        if math.isinf(self.low) and math.isinf(self.high):
            return math.sinh(place)
        if math.isinf(self.low) or math.isinf(self.high):
            return self.low + math.exp(place) if math.isinf(self.high) else self.high - math.exp(place)
        return self.low + (self.high - self.low) / (1 + math.exp(-place))

    def place(self, value: float) -> float:
        if math.isinf(self.low) and math.isinf(self.high):
            return math.asinh(value)
        above, below = value - self.low, self.high - value
        return math.log(min(above, below) if math.isinf(above + below) else above / below)


def _climb(height: _Height, axes: list[_Axis], landmarks: list[float]) -> tuple[list[float], bool]:
    """The best point of a grid, improved by ever smaller moves; and whether it is off the grid's edge."""

    values = [cache(axis.value) for axis in axes]

    @cache  # each move looks again at points beside the last
    def at(places: tuple[float, ...]) -> float:
        is_outside = max(map(abs, places)) > 2 * _REACH
        return -math.inf if is_outside else height(list(map(call, values, places)))

    stride = 2 * _REACH / _GRID[len(axes)]
    even = [stride * count - _REACH for count in range(_GRID[len(axes)] + 1)]
    # A peak in a location parameter is narrow, and lies near a data value.
    grids = [even + [axis.place(each) for each in landmarks if axis.low < each < axis.high] for axis in axes]
    top, best = max((at(places), places) for places in product(*grids))
    for _ in range(_MAX_MOVES):
        around = product(*([each - stride, each, each + stride] for each in best))
        reached, places = max((at(places), places) for places in around)
        if reached > top:
            top, best = reached, places
        elif (stride := stride / 3) < 1e-7:
            break
    return [axis.value(each) for axis, each in zip(axes, best, strict=True)], max(map(abs, best)) < _REACH


def _rounded(height: _Height, point: list[float]) -> list[str]:
    """As few digits as keep the point near the top: a first guess that a person might have made."""
    for digits in range(1, 17):
        texts = [f"{each:.{digits}e}" for each in point]
        if height(list(map(float, texts))) > height(point) - 0.01:
            break
    return texts


def _search(steps: "MethodSteps", height: Expr, variables: Mapping[str, Expr]) -> _Search:
    keys = tuple(variable.id for variable in variables.values() if isinstance(variable, Name))
    return _Search(height, steps.formula("x"), keys, tuple(map(steps.distribution.parameter, variables)))


def _likelihood(steps: "MethodSteps", meanings: Mapping[str, Expr]) -> Expr:
    """The log-likelihood, undefined where the parameters do not allow the data."""
    distribution = steps.distribution
    return steps.meaning(f"({distribution.loglik}) / ({distribution.feasible})", meanings)


def starts(
    steps: "MethodSteps", variables: Mapping[str, Expr], equations: list[Expr], fixed: Mapping[str, Expr] = {}
) -> list[Expr]:
    if steps.prefix == "mle":
        height = _likelihood(steps, {**fixed, **variables})
    else:
        # Each equation is a moment less its sample value, measured here against the data's size.
        scales = [steps.formula(scale) for scale in ("mean(x^2)", "mean(x^2)^2")]
        misses = [
            Call("/", (Call("^", (each, Num(Number(2)))), scale))
            for each, scale in zip(equations, scales, strict=False)
        ]
        height = Call("*", (Num(Number(-100)), reduce(lambda left, right: Call("+", (left, right)), misses)))
    search = _search(steps, height, variables)
    return [replace(search, coordinate=place) for place in range(len(variables))]


def checks(steps: "MethodSteps", formulas: Mapping[str, Expr]) -> list[Condition]:
    """The fit's own checks on its estimates, and that nothing is more likely."""
    # A condition on an estimate cannot name the estimate, so it takes the formulas in their place.
    unfolded: dict[str, Expr] = {}
    for name in steps.fit.parameters:
        unfolded[name] = formulas[name].bind({steps.key(other): each for other, each in unfolded.items()})
    found = [Condition(steps.meaning(test, unfolded), cause) for test, cause in steps.fit.checks.items()]
    if steps.prefix == "mle" and steps.distribution.feasible:
        best = _search(steps, _likelihood(steps, steps.variables()), steps.variables())
        heights = {"reached": _likelihood(steps, unfolded), "best": best}
        test = steps.meaning("reached + (1 + abs(reached)) / 10^7 >= best", heights)
        found.append(Condition(test, "the likelihood has no interior maximum for these data"))
    return found
