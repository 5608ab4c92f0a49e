"""A distribution in SymPy's terms, and its moments. Each closed form is checked numerically."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise

import sympy

from grader.formula.numbers import Undefined
from grader.formula.parser import parse
from grader.formula.tree import CONSTANTS
from grader.solvers.distributions.declaration import SAMPLE_MOMENTS, Estimate, Moment
from grader.solvers.distributions.own.algebra import Symbolic, attempt, tidied, to_sympy, to_text
from grader.solvers.distributions.own.density import Density, Point, scope_of
from grader.solvers.distributions.own.findings import Findings

MAX_OPERATIONS = 45  # a longer closed form teaches less than Newton's method


class Family:
    def __init__(self, density: Density) -> None:
        self.density = density
        is_positive = not density.is_discrete and all(density.interval(at)[0] >= 0 for at in density.probes)
        self.typical = dict(zip(density.names, density.probes[len(density.probes) // 2], strict=True))
        self.x = _symbol("x", is_positive)
        self.parameters = [_symbol(each.name, each.ends[0] >= 0) for each in density.parameters]
        self.unknowns = [each for each in self.parameters if each.name in density.unknown]
        symbols = {symbol.name: symbol for symbol in (self.x, *self.parameters)}
        self.table = {sympy.Rational(str(value)): to_sympy(chance, symbols) for value, chance in density.table.items()}
        self.formula = None if self.table else to_sympy(density.formula, symbols)
        low, high = (None if end is None else to_sympy(end, symbols) for end in density.ends)
        self.low, self.high = -sympy.oo if low is None else low, sympy.oo if high is None else high

    def numeric(self, expression: Symbolic) -> Callable[[Sequence[float]], float]:
        """A function of x and then the parameters."""
        return self.density.function(parse(to_text(expression)).bind(CONSTANTS))

    def expectations(self, term: Symbolic) -> dict[Point, float]:
        """At each probe where it is finite."""
        function = self.numeric(term)
        found = {
            at: self.density.masses(at).expectation(lambda x, at=at: function((x, *at)))  # type: ignore[misc]
            for at in self.density.probes
        }
        return {at: value for at, value in found.items() if math.isfinite(value)}

    def expectation(self, term: Symbolic) -> Symbolic | None:
        """In closed form, if one is found and proves right."""
        closed = attempt(lambda: self.integral(term))
        if closed is None or closed.has(sympy.Integral, sympy.Sum):
            return None
        closed = tidied(closed)
        return closed if self.is_expectation(closed, term) else None

    def is_expectation(self, closed: Symbolic, term: Symbolic) -> bool:
        function, expected = attempt(lambda: self.numeric(closed)), self.expectations(term)
        is_right = function and all(is_close(function((0, *at)), value) for at, value in expected.items())
        return bool(is_right) and len(expected) > 1

    def integral(self, term: Symbolic) -> Symbolic:
        if self.table:
            return sum(chance * term.subs(self.x, value) for value, chance in self.table.items())
        # SymPy knows that a symbol is positive, but not that it is above -1.
        there, back = {}, {}
        for symbol, parameter in zip(self.parameters, self.density.parameters, strict=True):
            low = parameter.limits[0]
            if low:
                above = sympy.Dummy(positive=True)
                there[symbol], back[above] = (
                    above + sympy.Rational(str(low)),
                    symbol - sympy.Rational(str(low)),
                )
        terms, low, high = (each.subs(there) for each in (term * self.formula, self.low, self.high))
        if self.density.is_discrete:
            count = sympy.Dummy(integer=True, nonnegative=True)
            whole = sympy.summation(terms.subs(self.x, count + low), (count, 0, high - low))
        else:
            whole = sympy.integrate(terms, (self.x, low, high), conds="none")
        # The first case is the one in which the sum converges.
        return whole.replace(sympy.Piecewise, lambda *cases: cases[0][0]).subs(back)


def _symbol(name: str, is_positive: bool) -> Symbolic:
    return sympy.Symbol(name, positive=True) if is_positive else sympy.Symbol(name, real=True)


def is_close(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-4, abs_tol=1e-7)


def solutions(equations: Sequence[Symbolic], unknowns: Sequence[Symbolic]) -> list[list[Symbolic]]:
    """The closed forms that are short enough to print. They are yet to be checked."""
    numerators = [sympy.numer(sympy.together(equation)) for equation in equations]
    found = attempt(lambda: sympy.solve(numerators, unknowns, dict=True, check=False)) or []
    complete = [[each[unknown] for unknown in unknowns] for each in found if set(each) == set(unknowns)]
    short = [each for each in complete if max(map(sympy.count_ops, each)) <= 3 * MAX_OPERATIONS]
    tidy = [[tidied(formula) for formula in each] for each in short]
    return [
        each
        for each in tidy
        if all(sympy.count_ops(formula) <= MAX_OPERATIONS and attempt(partial(to_text, formula)) for formula in each)
    ]


def value_of(text: str, values: Mapping[str, float | Sequence[float]]) -> float:
    try:
        return float(parse(text).bind(CONSTANTS).evaluate(scope_of(values)))
    except (Undefined, OverflowError, ValueError):
        return math.nan


def find_moments(family: Family, findings: Findings) -> None:
    x = family.x
    mean, square = family.expectations(x), family.expectations(x**2)
    variance = {at: square[at] - mean[at] ** 2 for at in square if at in mean}
    numeric: dict[Moment, dict[Point, float]] = {"mean": mean, "square": square, "variance": variance}
    if len(family.unknowns) == 2:
        findings.matches = ["mean", "variance"] if len(variance) > 1 else []
    else:
        candidates: list[Moment] = ["mean", "square"]
        findings.matches = [each for each in candidates if _is_monotone(family.density, numeric[each])][:1]
    if not findings.matches:
        findings.unsolved["mom"] = "its first two moments are infinite or do not fix the parameters, so use mle"
        return
    closed: list[Symbolic] = [family.expectation(x if moment == "mean" else x**2) for moment in findings.matches]
    if None in closed:
        return
    if len(closed) == 2:
        closed[1] = tidied(closed[1] - closed[0] ** 2)
    findings.moments = dict(zip(findings.matches, (to_text(each, family.typical) for each in closed), strict=True))
    names = [SAMPLE_MOMENTS[moment] for moment in findings.matches]
    equations = [each - _symbol(name, name != "xbar") for each, name in zip(closed, names, strict=True)]
    moments = {
        at: {SAMPLE_MOMENTS[each]: numeric[each][at] for each in findings.matches} | family.density.known_at(at)
        for at in numeric[findings.matches[-1]]
    }
    for solution in solutions(equations, family.unknowns):
        # The right root gives the parameters back from the distribution's own moments.
        texts = [to_text(each, next(iter(moments.values()))) for each in solution]
        if all(
            is_close(value_of(text, moments[at]), at[family.density.names.index(name)])
            for at in moments
            for text, name in zip(texts, family.density.unknown, strict=True)
        ):
            findings.mom = list(map(Estimate, family.density.unknown, texts))
            return


def _is_monotone(density: Density, moments: dict[Point, float]) -> bool:
    pairs = [(one, other) for one, other in pairwise(moments) if density.known_at(one) == density.known_at(other)]
    steps = [moments[other] - moments[one] for one, other in pairs]
    return bool(steps) and (min(steps) > 1e-6 or max(steps) < -1e-6)
