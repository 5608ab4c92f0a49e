"""The log-likelihood of an author's distribution, its scores, its maximum and its information."""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement

import sympy

from grader.solvers.distributions.common import SUM_LN
from grader.solvers.distributions.declaration import Estimate, Statistic
from grader.solvers.distributions.own.algebra import TOTAL, Symbolic, Unsolved, attempt, tidied, to_text
from grader.solvers.distributions.own.density import Point
from grader.solvers.distributions.own.findings import Findings
from grader.solvers.distributions.own.symbolic import Family, solutions, value_of

N = sympy.Symbol("n", positive=True)
SUM_X, XBAR, X_MIN, X_MAX = sympy.symbols("sum_x xbar x_min x_max", real=True)
_SUMMARIES = {
    "n": "count(x)", "sum_x": "sum(x)", "xbar": "mean(x)", "sum_x2": "sum(x^2)",
    "x_min": "min(x)", "x_max": "max(x)",
}  # fmt: skip
_Values = dict[str, float | Sequence[float]]
_SHARES = [(place + 0.5) / 60 for place in range(60)]


class Likelihood:
    def __init__(self, family: Family) -> None:
        self._family, self._x, self._density = family, family.x, family.density
        self._statistics: dict[Symbolic, Statistic] = {}
        # Evenly spread samples from the distribution itself.
        self._samples = {at: self._density.quantiles(at, _SHARES) for at in self._density.probes}
        if family.table:
            self._counts = [self._count(place, value) for place, value in enumerate(family.table)]
            self._logs = [sympy.log(chance, evaluate=False) for chance in family.table.values()]
        else:
            self._logs = [self._logarithm()]

    def _logarithm(self) -> Symbolic:
        """A sum over the density's factors, each taken with the sign that makes it positive."""
        terms = []
        for factor in sympy.Mul.make_args(sympy.factor_terms(self._family.formula)):
            base, power = factor.as_base_exp()
            signs = self._signs(base)
            if signs not in ({1}, {-1}):
                base, power, signs = factor, 1, self._signs(factor)
            if signs not in ({1}, {-1}):
                return sympy.log(self._family.formula)
            is_gamma = isinstance(base, sympy.gamma)
            logarithm = sympy.loggamma(*base.args) if is_gamma else sympy.log(signs.pop() * base)
            terms.append(power * sympy.expand_log(logarithm))
        return sympy.Add(*terms)

    def _signs(self, term: Symbolic) -> set[int]:
        """That a term takes over the support and the parameters' ranges."""
        function = self._family.numeric(term)
        values = [function((x, *at)) for at, sample in self._samples.items() for x in sample[::6]]
        return {(value > 0) - (value < 0) for value in values}

    def _count(self, place: int, value: Symbolic) -> Symbolic:
        symbol = sympy.Symbol(f"count_{place + 1}", positive=True)
        written = f"{float(value):g}"
        self._statistics[symbol] = Statistic(
            symbol.name, f"sum(x == {value})", f"n_{{{written}}}", is_exact=True, is_silent=True
        )
        return symbol

    def _summed(self, term: Symbolic) -> Symbolic:
        """Over the observations, with whatever does not depend on x taken out of the sums."""
        if not term.has(self._x):
            return N * term
        if term.is_Add:
            return sympy.Add(*map(self._summed, term.args))
        factor, rest = term.as_independent(self._x, as_Add=False)
        if factor != 1:
            return factor * self._summed(rest)
        if rest.has(*self._family.unknowns):
            return TOTAL(rest)
        if rest == self._x:
            return SUM_X
        if rest == self._x**2:
            return sympy.Symbol("sum_x2", positive=True)
        formula = f"sum({to_text(rest)})"
        named = {each.formula: each for each in (SUM_LN, *self._statistics.values())}
        statistic = named.get(formula) or Statistic(f"total_{len(self._statistics) + 1}", formula)
        symbol = sympy.Symbol(statistic.name, real=True)
        self._statistics[symbol] = statistic
        return symbol

    def _derivative(self, *parameters: Symbolic, expand: bool = False) -> Symbolic:
        """Of the whole sample's log-likelihood."""
        terms = [log.diff(*parameters) if parameters else log for log in self._logs]
        if any(term.has(sympy.sign, sympy.DiracDelta) for term in terms):
            raise Unsolved("its likelihood has corners, where no score can be set to zero, so use mom")
        if self._family.table:
            shorter = [sympy.factor(sympy.cancel(term)) if parameters else term for term in terms]
            return sum(count * term for count, term in zip(self._counts, shorter, strict=True))
        return self._summed(sympy.expand(terms[0]) if expand else terms[0])

    def find(self, findings: Findings) -> None:
        parameters, typical = self._family.unknowns, self._family.typical
        findings.loglik = to_text(self._derivative(), typical)
        findings.scores = {each.name: to_text(self._derivative(each), typical) for each in parameters}
        boundary = [estimate for each in parameters if (estimate := self._on_boundary(each))]
        smooth = [each for each in parameters if each.name not in [estimate.parameter for estimate in boundary]]
        iterated = [Estimate(each.name, equation=findings.scores[each.name]) for each in smooth]
        if not self._density.moving:
            self._find_information(findings)
        findings.mle = boundary + ((smooth and self._closed(smooth, boundary)) or iterated)
        if len(parameters) == 1 and not boundary and all(_is_concave(log, *parameters) for log in self._logs):
            findings.concavity = to_text(self._derivative(*parameters, *parameters), typical)
        findings.statistics = list(self._statistics.values())

    def _on_boundary(self, parameter: Symbolic) -> Estimate | None:
        """A parameter of the support goes as far as the data allow, if the likelihood rises all the way."""
        if parameter.name not in self._density.moving:
            return None
        signs = self._signs(self._logs[0].diff(parameter))
        if signs == {0}:
            raise Unsolved("its likelihood is flat, so the maximum is not unique. Use mom")
        if len(signs) > 1:
            return None
        (way,), bounds = signs, []
        for end, extreme, outward in ((self._family.low, X_MIN, -1), (self._family.high, X_MAX, 1)):
            if end.has(parameter):
                rate = end.diff(parameter)
                if end.free_symbols & set(self._family.unknowns) != {parameter} or rate.has(parameter):
                    raise Unsolved("write each end of the support as one parameter, or a multiple of one")
                if self._signs(rate) == {-way * outward}:  # this end closes in on the data
                    bounds.append(to_text(sympy.solve(end - extreme, parameter)[0]))
        if not bounds:
            raise Unsolved("its likelihood rises without end, so use mom")
        formula = bounds[0] if len(bounds) == 1 else f"{'min' if way > 0 else 'max'}({', '.join(bounds)})"
        return Estimate(parameter.name, formula, is_on_boundary=True)

    def _closed(self, unknowns: list[Symbolic], earlier: list[Estimate]) -> list[Estimate]:
        for expand in (False, True):
            scores = [self._derivative(each, expand=expand) for each in unknowns]
            if not any(total.has(*unknowns) for score in scores for total in score.atoms(TOTAL)):
                break
        else:
            return []
        summaries = [self._summaries(at, earlier) for at in self._samples]
        typical = {name: value for name, value in summaries[1].items() if isinstance(value, float)}
        possible = []
        for solution in solutions(scores, unknowns):
            estimates = [self._estimate(*each, typical) for each in zip(unknowns, solution, strict=True)]
            if 2 * sum(self._is_in_range(estimates, each) for each in summaries) > len(summaries):
                possible.append(estimates)
        # Which of several roots is the maximum may depend on the data, and that is left to the search.
        return possible[0] if len(possible) == 1 else []

    def _estimate(self, parameter: Symbolic, formula: Symbolic, typical: Mapping[str, float]) -> Estimate:
        rewritings = [(SUM_X, N * XBAR)]
        if self._family.table:
            rewritings = [(count, N + count - sum(self._counts)) for count in self._counts[::-1]]
        forms = [*(tidied(formula.subs(*each)) for each in rewritings), formula]
        shortest, *others = dict.fromkeys(to_text(form, typical) for form in sorted(forms, key=sympy.count_ops))
        return Estimate(parameter.name, shortest, also=tuple(others[-1:]))

    def _summaries(self, at: Point, earlier: list[Estimate]) -> _Values:
        values: _Values = {"x": self._samples[at], **self._density.known_at(at)}
        formulas = _SUMMARIES | {each.name: each.formula for each in self._statistics.values()}
        for name, formula in (formulas | {each.parameter: each.formula for each in earlier}).items():
            values[name] = value_of(formula, values)
        return values

    def _is_in_range(self, estimates: list[Estimate], summaries: _Values) -> bool:
        ranges = {each.name: each.ends for each in self._density.parameters}
        return all(
            ranges[each.parameter][0] < value_of(each.formula, summaries) < ranges[each.parameter][1]
            for each in estimates
        )

    def _find_information(self, findings: Findings) -> None:
        pairs = {
            first.name if first == second else "cross": (first, second)
            for first, second in combinations_with_replacement(self._family.unknowns, 2)
        }
        entries = {}
        for key, pair in pairs.items():
            if (expected := self._expected_curvature(*pair)) is None:
                findings.is_information_observed = True
                entries = {key: -self._derivative(*pair) for key, pair in pairs.items()}
                break
            entries[key] = N * expected
        findings.information = {
            key: to_text(entry, self._family.typical) for key, entry in entries.items() if entry != 0
        }

    def _expected_curvature(self, first: Symbolic, second: Symbolic) -> Symbolic | None:
        x, curvatures = self._x, [-log.diff(first, second) for log in self._logs]
        if self._family.table:
            return tidied(sum(map(sympy.Mul, self._family.table.values(), curvatures)))
        if not curvatures[0].has(self._x):
            return tidied(curvatures[0])
        # A score has mean zero. So if taking a multiple of it from the curvature removes x, no integral is needed.
        score = self._logs[0].diff(first)
        rest = attempt(lambda: sympy.factor(curvatures[0] - curvatures[0].diff(x) / score.diff(x) * score))
        if rest is not None and not rest.has(x) and self._family.is_expectation(rest, curvatures[0]):
            return tidied(rest)
        return self._family.expectation(curvatures[0])


def _is_concave(log: Symbolic, parameter: Symbolic) -> bool:
    """Only where SymPy can prove it."""
    return all(part.is_nonnegative for part in sympy.fraction(sympy.factor(-log.diff(parameter, 2))))
