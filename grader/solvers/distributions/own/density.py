"""An author's density or mass function: read, checked, and laid out as masses  on points."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, product

from grader.formula.evaluate import Scope
from grader.formula.floats import along, in_floats
from grader.formula.kinds import did_you_mean, kind_of
from grader.formula.latex import symbol_for
from grader.formula.numbers import Number, Undefined
from grader.formula.parser import NAME, FormulaError, parse
from grader.formula.tree import CONSTANTS, Call, Expr
from grader.solvers.distributions.declaration import Parameter
from grader.solvers.distributions.own.masses import Masses, on_integers, on_interval
from grader.solvers.steps import SolveError

Point = tuple[float, ...]  # a value for each parameter

MAX_PARAMETERS = 4  # of which two may be estimated, and the others are known
_RESERVED = re.compile(
    r"x|n|e|pi|inf|xbar|m2|s2|sxx|raw2|variance|freq|level|tail_end|percent|loglik|solution|cross|observed"
    r"|node|weight|grid|best|reached|(x|sum|total|count|trial|true|known|null|z)_.*|.*_hat|.*_h0|lrt"
)
_INFINITY = re.compile(r"\s*([-+−]?)\s*(\.?inf|infinity|∞)\s*", re.IGNORECASE)


@dataclass(frozen=True)
class OwnDeclaration:
    """All text is as typed. A `table` of values and probabilities stands in for `density` and `support`."""

    name: str
    density: str
    is_discrete: bool
    support: tuple[str, ...]
    parameters: dict[str, tuple[str, str]]
    table: dict[str, str]


class Density:
    """It raises SolveError for a declaration that is not written rightly."""

    def __init__(self, declaration: OwnDeclaration, known: tuple[str, ...] = ()) -> None:
        self.declaration, self.is_discrete, self.known = declaration, declaration.is_discrete, known
        self.key = "pmf" if self.is_discrete else "pdf"
        if not 1 <= len(declaration.parameters) <= MAX_PARAMETERS:
            raise SolveError("parameters", "give one to four parameters with their ranges, such as {theta: [0, inf]}")
        self.parameters = tuple(_parameter(name, ends) for name, ends in declaration.parameters.items())
        self.names = [parameter.name for parameter in self.parameters]
        self.unknown = [name for name in self.names if name not in known]
        self.table = {
            _constant("pmf", value): _read("pmf", chance, self.names) for value, chance in declaration.table.items()
        }
        if len(self.table) < len(declaration.table):
            raise SolveError("pmf", "a value is listed twice. Give each value one probability")
        self.low: str | None = None
        self.high: str | None = None
        if not self.table:
            self.formula = _read(self.key, declaration.density, ["x", *self.names])
            self.low, self.high = _ends("support", declaration.support)
            if self.is_discrete and self.low is None:
                raise SolveError("support", "a pmf needs a first value, such as support: [0, inf]")
        self.ends = [None if end is None else _read("support", end, self.names) for end in (self.low, self.high)]
        self._in_ends = frozenset[str]().union(*(end.names for end in self.ends if end))
        self.moving = self._in_ends.difference(known)  # the estimated parameters that the support depends on
        self._formulas = list(self.table.values() or [self.formula])
        used = self._in_ends.union(*(each.names for each in self._formulas))
        if unused := [name for name in self.names if name not in used]:
            raise SolveError("parameters", f"the {self.key} does not use {unused[0]}. Remove it, or use it")
        self._masses: dict[Point, Masses] = {}

    def function(self, formula: Expr) -> Callable[[Sequence[float]], float]:
        """Of x and then the parameters."""
        names = ["x", *self.names]
        rough = in_floats(formula, names, Scope({}))

        def value(point: Sequence[float]) -> float:
            if math.isfinite(found := rough(point)):
                return found
            try:  # a factor may overflow a float where the whole does not
                return float(formula.evaluate(Scope(dict(zip(names, map(Number, point), strict=True)))))
            except (Undefined, OverflowError):
                return math.nan

        return value

    def interval(self, point: Point) -> tuple[float, float]:
        low, high = (None if end is None else self.function(end)((0, *point)) for end in self.ends)
        return -math.inf if low is None else low, math.inf if high is None else high

    def masses(self, point: Point) -> Masses:
        if point not in self._masses:
            if len(self._masses) > 20:  # a class may draw with other parameters for every student
                self._masses.clear()
            self._masses[point] = self._lay_out(point)
        return self._masses[point]

    def _lay_out(self, point: Point) -> Masses:
        if self.table:
            chances = [self.function(chance)((0, *point)) for chance in self.table.values()]
            return Masses(list(map(float, self.table)), chances, 0)
        density = self.function(self.formula)
        if self.is_discrete:
            return on_integers(lambda x: density((x, *point)), *self.interval(point))
        at_once = along(self.formula, ["x", *self.names], Scope({}))

        def heights(points: list[float]) -> list[float]:
            quick = at_once((points, *point)) or [math.nan] * len(points)
            return [
                each if math.isfinite(each) else density((x, *point)) for x, each in zip(points, quick, strict=True)
            ]

        return on_interval(heights, *self.interval(point))

    def fault(self, point: Point) -> str:
        """Why this is no distribution at these parameter values, if it is not."""
        at = " and ".join(f"{name} = {value:.6g}" for name, value in zip(self.names, point, strict=True))
        low, high = self.interval(point)
        if not (low <= high if self.is_discrete else low < high):
            return f"the support is empty when {at}. Write its lower end first"
        masses = self.masses(point)
        for x, mass in zip(masses.points, masses.weights, strict=True):
            if mass < -1e-15:
                return f"the {self.key} is negative at x = {x:.6g} when {at}. Check it and the ranges"
        total = sum(masses.weights)
        if not abs(total - 1) <= 1e-7 + masses.error:
            verb = "sums" if self.is_discrete else "integrates"
            return f"the {self.key} {verb} to {total:.6g}, not 1, when {at}. Check its constant and its support"
        return ""

    def check(self) -> None:
        """It raises SolveError for what is not a distribution."""
        assert self.probes

    def _grid(self) -> list[Point]:
        """Every mix of the estimated parameters' values, with each of two settings of the known ones."""
        values = {each.name: _spread(each, self._is_whole(each.name)) for each in self.parameters}
        mixes = list(
            product(*(values[name] if len(self.unknown) == 1 else values[name][1:-1] for name in self.unknown))
        )
        settings = [{name: values[name][place] for name in self.known} for place in ((1, 3) if self.known else (0,))]
        thinned = mixes if len(self.unknown) <= 2 else mixes[:: len(mixes) // 9 + 1]
        named = [setting | dict(zip(self.unknown, mix, strict=True)) for setting in settings for mix in thinned]
        return [tuple(each[name] for name in self.names) for each in named]

    def _is_whole(self, name: str) -> bool:
        counting = ("choose", "factorial") if name in self.known else ("choose",)
        calls = (node for formula in self._formulas for node in formula.walk() if isinstance(node, Call))
        is_counted = any(call.function in counting and name in call.names for call in calls)
        return is_counted or (self.is_discrete and name in self._in_ends)

    def known_at(self, point: Point) -> dict[str, float]:
        return {name: value for name, value in zip(self.names, point, strict=True) if name in self.known}

    @cached_property
    def probes(self) -> list[Point]:
        """Parameter values spread over their ranges, at which the density and all findings are tried."""
        points = self._grid()
        faults = {point: self.fault(point) for point in points}
        sound = [point for point in points if not faults[point]]
        # Two ranges cannot say that a < b, or that p + q < 1, so such a pair may fail at some points.
        is_linked = len(self.names) > 1 and (bool(self.table) or len(self._in_ends) > 1)
        if len(sound) < (2 if is_linked else len(points)):
            raise SolveError(self.key, next(filter(None, faults.values())))
        return sound

    def quantiles(self, point: Point, shares: Sequence[float]) -> list[float]:
        masses = self.masses(point)
        below = list(accumulate(masses.weights))
        found = []
        for share in shares:
            place = min(bisect_left(below, share * below[-1]), len(below) - 1)
            rest = (below[place] - share * below[-1]) / (masses.weights[place] or 1)
            found.append(masses.within(place, 0.5 - rest) if masses.within else masses.points[place])
        return found


def _read(key: str, text: str, names: Sequence[str]) -> Expr:
    try:
        formula = parse(text).bind(CONSTANTS)
        for name in sorted(formula.names - set(names)):
            allowed = f"only {', '.join(names)}" if names else "no names"
            raise FormulaError(f"'{name}' is unknown: {allowed} may stand here.{did_you_mean(name, names)}")
        if kind_of(formula, dict.fromkeys(names, "number")) != "number":
            raise FormulaError("one number is needed here, not a list")
    except FormulaError as error:
        raise SolveError(key, str(error)) from None
    return formula


def _constant(key: str, text: str) -> Number:
    try:
        return _read(key, text, []).evaluate(Scope({}))
    except Undefined as cause:
        raise SolveError(key, f"{text} has no value: {cause}") from None


def _ends(key: str, ends: Sequence[str]) -> tuple[str | None, str | None]:
    signs = [found and bool(found[1].strip("+")) for found in map(_INFINITY.fullmatch, ends)]
    if len(ends) != 2 or signs[0] is False or signs[1] is True:
        raise SolveError(key, "give the lower end and then the upper end, such as [0, 1] or [0, inf]")
    low, high = (end if sign is None else None for end, sign in zip(ends, signs, strict=True))
    return low, high


def _parameter(name: str, ends: Sequence[str]) -> Parameter:
    if not re.fullmatch(NAME, name) or _RESERVED.fullmatch(name) or name in ("and", "or", "not"):
        raise SolveError("parameters", f"a parameter cannot be called '{name}'. Choose another name, such as theta")
    low, high = _ends("parameters", ends)
    limits = [_constant("parameters", end) for end in (low, high) if end is not None]
    if len(limits) == 2 and limits[0] >= limits[1]:
        raise SolveError("parameters", f"the range of {name} is empty. Write its lower end first")
    return Parameter(name, symbol_for(name), f"${symbol_for(name)}$", low, high)


def _spread(parameter: Parameter, is_whole: bool) -> list[float]:
    low, high = parameter.ends
    if math.isfinite(high - low):
        values = [low + (high - low) * share for share in (0.04, 0.17, 0.31, 0.73, 0.96)]
    elif math.isinf(low) and math.isinf(high):
        values = [-3.1, -1.3, 0.7, 2.1, 5.3]
    else:
        values = [low + step if math.isinf(high) else high - step for step in (0.45, 1.3, 2.6, 3.7, 6.4)]
    return sorted(map(math.ceil, values)) if is_whole else sorted(values)


def scope_of(values: Mapping[str, float | Sequence[float]]) -> Scope:
    return Scope(
        {
            name: tuple(map(Number, value)) if isinstance(value, Sequence) else Number(value)
            for name, value in values.items()
        }
    )
