"""The exact bias and variance of an estimator of one parameter, in the cases where they have a closed form.

The estimator is linear in sums over the sample, or is made of powers of a sum that has a gamma distribution, or
is linear in the largest or the smallest value.
"""

from collections.abc import Mapping
from dataclasses import replace

import sympy

from grader.formula.parser import parse
from grader.formula.tree import CONSTANTS, Expr
from grader.solvers.distributions.declaration import Accuracy, Estimate
from grader.solvers.distributions.own.algebra import Symbolic, attempt, to_sympy, to_text
from grader.solvers.distributions.own.findings import Findings
from grader.solvers.distributions.own.likelihood import X_MAX, X_MIN, N
from grader.solvers.distributions.own.symbolic import MAX_OPERATIONS, Family


def with_accuracy(family: Family, findings: Findings, estimates: list[Estimate]) -> list[Estimate]:
    if len(estimates) != 1 or not estimates[0].formula:
        return estimates
    return [replace(estimates[0], accuracy=attempt(lambda: _Sampling(family, findings).of(estimates[0].formula)))]


class _Sampling:
    def __init__(self, family: Family, findings: Findings) -> None:
        self._family, self._findings = family, findings
        (self._parameter,), x = family.unknowns, family.x
        self._symbols = {each.name: each for each in (x, N, X_MIN, X_MAX, *family.parameters)}
        terms = {"sum_x": x, "sum_x2": x**2}
        for statistic in findings.statistics:
            inside = parse(statistic.formula).children[0]
            is_count = bool(family.table)
            terms[statistic.name] = (
                sympy.KroneckerDelta(x, self._read(inside.children[1])) if is_count else self._read(inside)
            )
        self._symbols |= {name: sympy.Symbol(name, real=True) for name in terms}
        self._symbols |= {"xbar": self._symbols["sum_x"] / N, "raw2": self._symbols["sum_x2"] / N}
        self._terms = {self._symbols[name]: term for name, term in terms.items()}  # what each sum adds up

    def _read(self, formula: Expr) -> Symbolic:
        return to_sympy(formula.bind(CONSTANTS), self._symbols)

    def of(self, text: str) -> Accuracy | None:
        estimator = self._read(parse(text))
        sums = [each for each in self._terms if estimator.has(each)]
        if estimator.has(X_MIN, X_MAX):
            return None if sums else self._of_extreme(estimator)
        if not any(estimator.diff(each).has(*sums) for each in sums):
            return self._of_linear(estimator, sums)
        return self._of_gamma(estimator, sums[0]) if len(sums) == 1 else None

    def _accuracy(self, mean: Symbolic, variance: Symbolic, finite_if: Symbolic | None = None) -> Accuracy | None:
        forms = [sympy.factor(sympy.gammasimp(each)) for each in (mean - self._parameter, variance)]
        if max(map(sympy.count_ops, forms)) > MAX_OPERATIONS:
            return None
        typical = {**self._family.typical, "n": 30.0}
        bias, spread = (to_text(each, typical) for each in forms)
        return Accuracy(bias, spread, finite_if="" if finite_if is None else f"{to_text(finite_if)} > 0")

    def _of_linear(self, estimator: Symbolic, sums: list[Symbolic]) -> Accuracy | None:
        """It is a constant plus the mean of one term for each observation."""
        constant = estimator.subs(dict.fromkeys(sums, 0))
        if self._family.table:
            term = sum(estimator.diff(each) * self._terms[each] for each in sums)
            mean, square = (self._family.integral(term**power) for power in (1, 2))
            return self._accuracy(constant + N * mean, N * (square - mean**2))
        moments = self._cumulants(sums[0]) or self._integrated(self._terms[sums[0]])
        if len(sums) > 1 or moments is None:
            return None
        slope = estimator.diff(sums[0])
        return self._accuracy(constant + slope * N * moments[0], slope**2 * N * moments[1])

    def _integrated(self, term: Symbolic) -> list[Symbolic] | None:
        mean, square = (self._family.expectation(term**power) for power in (1, 2))
        is_finite = len(self._family.expectations(term**2)) == len(self._family.density.probes)
        return [mean, square - mean**2] if is_finite and mean is not None and square is not None else None

    def _cumulants(self, total: Symbolic) -> list[Symbolic] | None:
        """The first three of a sum's term, if the score is linear in that sum and has no other.

        The score a·T + n·b has mean zero, so a term's mean is -b/a. Each further cumulant is the derivative of
        the last, over a. No integral is needed.
        """
        text = self._findings.scores.get(self._parameter.name)
        if not text or self._family.density.moving or "sum" in parse(text).calls():
            return None
        score = self._read(parse(text))
        slope = score.diff(total)
        if slope == 0 or slope.has(*self._terms) or score.subs(total, 0).has(*self._terms):
            return None
        cumulants = [sympy.factor(-score.subs(total, 0) / (N * slope))]
        for _ in range(2):
            cumulants.append(sympy.factor(cumulants[-1].diff(self._parameter) / slope))
        return cumulants if self._family.is_expectation(cumulants[0], self._terms[total]) else None

    def _of_gamma(self, estimator: Symbolic, total: Symbolic) -> Accuracy | None:
        """A term is a shifted gamma variable if the shape and the shift that fit its cumulants are constants."""
        cumulants = self._cumulants(total)
        if cumulants is None or cumulants[2] == 0:
            return None
        scale = sympy.factor(cumulants[2] / (2 * cumulants[1]))
        shape = sympy.factor(cumulants[1] / scale**2)
        shift = sympy.simplify(cumulants[0] - shape * scale)
        if shape.has(self._parameter) or shift.has(self._parameter):
            return None
        standard = sympy.Dummy(positive=True)  # gamma, with shape n·shape and scale 1
        in_standard = sympy.powdenest(sympy.expand(sympy.factor(estimator.subs(total, N * shift + scale * standard))))
        powers = _powers(in_standard, standard)
        if powers is None:
            return None

        def moment(power: Symbolic) -> Symbolic:
            return sympy.expand_func(sympy.gamma(N * shape + power) / sympy.gamma(N * shape))

        mean = sum(factor * moment(power) for power, factor in powers.items())
        square = sum(one * other * moment(p + q) for p, one in powers.items() for q, other in powers.items())
        negative = [power for power in powers if not power.is_nonnegative]
        if len(negative) > 1:
            return None
        return self._accuracy(mean, square - mean**2, N * shape + 2 * negative[0] if negative else None)

    def _of_extreme(self, estimator: Symbolic) -> Accuracy | None:
        """The area beyond which the largest value lies, or short of which the smallest does, has density n·uⁿ⁻¹."""
        family, x = self._family, self._family.x
        extreme = X_MAX if estimator.has(X_MAX) else X_MIN
        slope = estimator.diff(extreme)
        if family.density.is_discrete or slope.has(X_MIN, X_MAX) or (estimator - slope * extreme).has(X_MIN, X_MAX):
            return None
        end, share = sympy.Dummy(positive=True), sympy.Dummy(positive=True)
        limits = (family.low, end) if extreme == X_MAX else (end, family.high)
        area = sympy.simplify(sympy.integrate(family.formula, (x, *limits), conds="none"))
        for quantile in sympy.solve(area - share, end, check=False):
            value = sympy.expand(estimator.subs(extreme, sympy.powdenest(quantile, force=True)))
            mean, square = (
                sympy.integrate(sympy.expand(value**power * N * share ** (N - 1)), (share, 0, 1), conds="none")
                for power in (1, 2)
            )
            of_six = estimator.subs(extreme, x) * 6 * area.subs(end, x) ** 5
            if family.is_expectation(mean.subs(N, 6), of_six):
                variance = sympy.factor(square - mean**2)
                return self._accuracy(mean, variance, variance)
        return None


def _powers(expression: Symbolic, variable: Symbolic) -> Mapping[Symbolic, Symbolic] | None:
    """Each power of the variable with its factor, if the expression is a sum of such terms."""
    found: dict[Symbolic, Symbolic] = {}
    for term in sympy.Add.make_args(expression):
        factor, rest = term.as_independent(variable, as_Add=False)
        base, power = (variable, sympy.S.Zero) if rest == 1 else sympy.powsimp(rest).as_base_exp()
        if base != variable:
            return None
        found[power] = found.get(power, 0) + factor
    return found
