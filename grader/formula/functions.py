"""The table of functions: what each computes, takes and gives, and how it prints."""

import operator
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import accumulate, compress
from typing import Literal

import gmpy2

from grader.formula import counts, groups, matrices, numbers, probability, scoring
from grader.formula.numbers import ONE, REAL, ZERO, Number, Undefined, rational
from grader.formula.probability import Law, in_floats, precisely
from grader.formula.sample_quantiles import quantile
from grader.formula.values import MAX_COLUMN, Column, Kind, Value, entries, spread, whole


@dataclass(frozen=True)
class Function:
    apply: Callable[..., Value]
    counts: range  # of arguments
    gives: Kind | Literal["entrywise"]
    latex: str = ""  # with #1, #2 … for the arguments; by default the name and a bracket
    help: str = ""  # empty for operators and for what only solvers use
    on_numbers: Callable[..., Number] | None = None
    takes_matrices: bool = False
    in_floats: Callable[..., float] | None = None  # where that is much quicker


def _entrywise(
    operation: Callable[..., Number], least: int, most: int = 0, latex: str = "", help: str = ""
) -> Function:
    return Function(spread(operation), range(least, (most or least) + 1), "entrywise", latex, help, operation)


def _on_columns(
    operation: Callable[..., Value], gives: Kind, least: int, most: int = 0, latex: str = "", help: str = ""
) -> Function:
    return Function(operation, range(least, (most or least) + 1), gives, latex, help)


def _on_matrices(operation: Callable[..., Value], count: int, latex: str) -> Function:
    return Function(operation, range(count, count + 1), "matrix", latex, takes_matrices=True)


def _real(operation: Callable[[Number], object], cause: str, positive: bool = False) -> Callable[..., Number]:
    def apply(value: Number) -> Number:
        if positive and not 0 < value < 1e100:
            raise Undefined(cause)
        return rational(operation(value), cause)

    return apply


def _comparison(holds: Callable[[Number, Number], bool]) -> Function:
    return _entrywise(lambda left, right: ONE if holds(numbers.subtract(left, right), ZERO) else ZERO, 2)


def _places(decimals: Number) -> int:
    return whole(decimals, "the number of decimals", -100, 100)


def _significant(value: Number, digits: Number) -> Number:
    return numbers.round_to(value, _places(digits) - 1 - numbers.magnitude(value))


def _total(column: Value) -> Number:
    values = entries(column)
    total = sum(values[:100], ZERO)
    # Reciprocals have ever longer common denominators, which would take time as the square of the count.
    for start in range(100, len(values), 100):
        total = sum(values[start : start + 100], numbers.bounded(total))
    return numbers.denoised(total, max(values))


def _running(so_far: Number, entry: Number) -> Number:
    return numbers.compact(so_far + entry)


def _mean(column: Value) -> Number:
    return _total(column) / len(entries(column))


def _covariance(left: Value, right: Value) -> Number:
    deviations = [spread(numbers.subtract)(entries(each), _mean(each)) for each in (left, right)]
    return _total(spread(operator.mul)(*deviations)) / (len(deviations[0]) - 1)


def _correlation(left: Value, right: Value) -> Number:
    return _covariance(left, right) / numbers.square_root(_covariance(left, left) * _covariance(right, right))


def _median(column: Value) -> Number:
    ordered = sorted(entries(column))
    return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2


def _joined(*parts: Value) -> Column:
    if not 0 < sum(len(entries(part)) for part in parts) <= MAX_COLUMN:
        raise Undefined(f"a column must have from 1 to {MAX_COLUMN:,} values")
    return tuple(entry for part in parts for entry in entries(part))


def _sequence(first: Number, last: Number, step: Number = ONE) -> Column:
    length = whole(numbers.floor_to((last - first) / step, 0) + 1, "the length of a sequence", 1, MAX_COLUMN)
    return tuple(first + place * step for place in range(length))


def _repeated(values: Value, times: Value) -> Column:
    """A column of times repeats entry by entry, and a number repeats the whole."""
    pairs = zip(entries(values), times, strict=False) if type(times) is tuple else [(values, times)]
    if type(times) is tuple and len(times) != len(entries(values)):
        raise Undefined("each value needs its own count")
    counted = [(entries(each), whole(count, "a count", 0, MAX_COLUMN)) for each, count in pairs]
    whole(Number(sum(len(each) * count for each, count in counted)), "a column's length", 1, MAX_COLUMN)
    return _joined(*(each * count for each, count in counted))


def _tally(column: Value, values: Value) -> Column:
    found = Counter(entries(column))
    return tuple(Number(found[value]) for value in entries(values))


def _entry(container: Value, place: Number, second: Number = ONE) -> Number:
    rows = container if type(container) is list else entries(container)
    found = rows[whole(place, "an index", 1, len(rows)) - 1]
    return found[whole(second, "an index", 1, len(found)) - 1] if type(found) is list else found


def _selected(column: Value, condition: Value) -> Column:
    values, tests = entries(column), entries(condition)
    if len(values) != len(tests):
        raise Undefined(f"a condition on {len(tests)} value(s) cannot select among {len(values)}")
    if not any(tests):
        raise Undefined("no value meets the condition in square brackets")
    return tuple(compress(values, tests))


def _factorial(value: Number) -> Number:
    return Number(gmpy2.fac(whole(value, "a factorial's argument", 0, 1500)))


def _choose(total: Number, chosen: Number) -> Number:
    size = whole(total, "the first argument of choose", 0, 15_000)
    return Number(gmpy2.comb(size, whole(chosen, "the second argument of choose", 0, MAX_COLUMN)))


_ln = _real(REAL.log, "only a positive number has a logarithm")
_digamma = _real(REAL.digamma, "digamma needs a positive number", positive=True)


def _trigamma(value: Number) -> Number:
    step = value * numbers.unit(25)  # a central difference of this size is right to fifty digits
    return (_digamma(value + step) - _digamma(value - step)) / (2 * step)


def _law(
    law: Law, least: int, most: int, latex: str, help: str, exactly: Callable[..., Number] = precisely
) -> Function:
    return replace(_entrywise(partial(exactly, law), least, most, latex, help), in_floats=partial(in_floats, law))


def _product(column: Value) -> Number:
    return reduce(lambda so_far, entry: numbers.bounded(so_far * entry), entries(column))


AREAS = ("pnorm", "pt", "pt_upper", "pchisq", "pchisq_upper", "pf", "pf_upper", "pbinom", "ppois")
MASSES = ("dbinom", "dpois")
QUANTILES = ("qnorm", "qt", "qchisq", "qf", "qbinom", "qpois")
_MAXIMUM = r"\operatorname{arg\,max}\ \ell(\boldsymbol\beta;\ #1,\ #2)"
_ANY = 10_000
_ORDERS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}

# fmt: off
FUNCTIONS: dict[str, Function] = {
    "+": _entrywise(numbers.add, 2),
    "-": _entrywise(numbers.subtract, 2),
    "*": _entrywise(operator.mul, 2),
    "/": _entrywise(operator.truediv, 2),
    "^": _entrywise(numbers.power, 2),
    "neg": _entrywise(operator.neg, 1),
    **{sign: _comparison(getattr(operator, name)) for sign, name in _ORDERS.items()},
    "and": _entrywise(lambda left, right: ONE if left and right else ZERO, 2),
    "or": _entrywise(lambda left, right: ONE if left or right else ZERO, 2),
    "not": _entrywise(lambda value: ZERO if value else ONE, 1),
    "pi": Function(lambda: Number(REAL.const_pi()), range(1), "number", r"\pi"),
    "e": Function(lambda: Number(REAL.exp(1)), range(1), "number", "e"),
    "list": _on_columns(_joined, "column", 1, MAX_COLUMN),
    "index": Function(_entry, range(2, 4), "number", takes_matrices=True),
    "select": _on_columns(_selected, "column", 2),
    "relabel": _entrywise(lambda code, *new_codes: new_codes[int(code) - 1], 2, MAX_COLUMN + 1),
    "if": _entrywise(lambda test, yes, no: yes if test else no, 3, help="if(condition, a, b)"),
    "sqrt": _entrywise(numbers.square_root, 1, latex=r"\sqrt{#1}", help="square root"),
    "ln": _entrywise(_ln, 1, help="natural logarithm; log is the same"),
    "log10": _entrywise(lambda value: _ln(value) / _ln(10), 1, help="logarithm to base 10"),
    "log2": _entrywise(lambda value: _ln(value) / _ln(2), 1, help="logarithm to base 2"),
    "exp": _entrywise(_real(REAL.exp, "a number is too large"), 1, help="e to the power"),
    "sin": _entrywise(lambda value: rational(REAL.sin(value)), 1, help="sine, in radians"),
    "cos": _entrywise(lambda value: rational(REAL.cos(value)), 1, help="cosine, in radians"),
    "atan": _entrywise(lambda value: rational(REAL.atan(value)), 1, help="inverse tangent"),
    "abs": _entrywise(abs, 1, latex=r"\left|#1\right|", help="absolute value"),
    "sign": _entrywise(lambda value: Number(gmpy2.sign(value)), 1, help="-1, 0 or 1"),
    "round": _entrywise(lambda value, decimals=ZERO: numbers.round_to(value, _places(decimals)), 1, 2,
                        help="round(x) or round(x, decimals); ties go away from zero"),
    "signif": _entrywise(_significant, 2, help="signif(x, digits)"),
    "floor": _entrywise(lambda value: numbers.floor_to(value, 0), 1, 1, r"\lfloor #1\rfloor", "round down"),
    "ceil": _entrywise(lambda value: numbers.ceil_to(value, 0), 1, 1, r"\lceil #1\rceil", "round up"),
    "pmin": _entrywise(min, 2, help="the smaller of two, entry by entry"),
    "pmax": _entrywise(max, 2, help="the larger of two, entry by entry"),
    "factorial": _entrywise(_factorial, 1, help="k!"),
    "choose": _entrywise(_choose, 2, latex=r"\binom{#1}{#2}", help="choose(n, k)"),
    "gammafn": _entrywise(_real(REAL.gamma, "the gamma function is undefined or too large here", True), 1,
                          latex=r"\Gamma(#1)", help="the gamma function; gamma with one argument is the same"),
    "lgamma": _entrywise(_real(REAL.lngamma, "lgamma needs a positive number", True), 1,
                         latex=r"\ln\Gamma(#1)", help="the logarithm of the gamma function"),
    "digamma": _entrywise(_digamma, 1, latex=r"\psi(#1)", help="the derivative of lgamma"),
    "trigamma": _entrywise(_trigamma, 1, latex=r"\psi'(#1)", help="the derivative of digamma"),
    "sum": _on_columns(_total, "number", 1, help="the total; sum(x > 5) counts"),
    "prod": _on_columns(_product, "number", 1, help="the product"),
    "count": _on_columns(lambda column: Number(len(entries(column))), "number", 1, help="how many values"),
    "mean": _on_columns(_mean, "number", 1, help="the mean"),
    "median": _on_columns(_median, "number", 1, help="the median"),
    "var": _on_columns(lambda column: _covariance(column, column), "number", 1, help="variance, over n - 1"),
    "sd": _on_columns(lambda column: numbers.square_root(_covariance(column, column)), "number", 1,
                      help="standard deviation, over n - 1"),
    "cov": _on_columns(_covariance, "number", 2, help="cov(x, y), over n - 1"),
    "cor": _on_columns(_correlation, "number", 2, help="cor(x, y), Pearson's"),
    "min": _on_columns(lambda *parts: min(_joined(*parts)), "number", 1, _ANY, help="the smallest of all"),
    "max": _on_columns(lambda *parts: max(_joined(*parts)), "number", 1, _ANY, help="the largest of all"),
    "all": _on_columns(lambda tests: Number(all(entries(tests))), "number", 1, help="all(x > 0)"),
    "any": _on_columns(lambda tests: Number(any(entries(tests))), "number", 1, help="any(x > 0)"),
    "sort": _on_columns(lambda column: tuple(sorted(entries(column))), "column", 1, help="in rising order"),
    "unique": _on_columns(lambda column: tuple(sorted(set(entries(column)))), "column", 1,
                          help="each value once, in rising order"),
    "cumsum": _on_columns(lambda column: tuple(accumulate(entries(column), _running)), "column", 1,
                          help="running totals"),
    "seq": _on_columns(_sequence, "column", 2, 3, help="seq(first, last) or seq(first, last, step)"),
    "rep": _on_columns(_repeated, "column", 2, help="rep(x, times), or rep(x, counts) with a count for each"),
    "tally": _on_columns(_tally, "column", 2, help="tally(x, values): how often each value occurs in x"),
    "quantile": _on_columns(quantile, "number", 2, 3, r"Q_{#2}(#1)",
                            "quantile(x, p) or quantile(x, p, type=6), as in R, whose usual type is 7"),
    "dnorm": _law(probability.dnorm, 1, 3, r"\varphi(#1)", "dnorm(z) or dnorm(x, mean, sd): the density"),
    "pnorm": _law(probability.pnorm, 1, 3, r"\Phi(#1)", "pnorm(z) or pnorm(x, mean, sd): the area below"),
    "pt": _law(probability.pt, 2, 2, r"P(T_{#2} \le #1)", "pt(t, df): the area below"),
    "pt_upper": _law(probability.pt_upper, 2, 2, r"P(T_{#2} > #1)", "pt_upper(t, df): the area above"),
    "pchisq": _law(probability.pchisq, 2, 2, r"P(\chi^2_{#2} \le #1)", "pchisq(x, df): the area below"),
    "pchisq_upper": _law(probability.pchisq_upper, 2, 2, r"P(\chi^2_{#2} > #1)", "pchisq_upper(x, df): the area above"),
    "pf": _law(probability.pf, 3, 3, r"P(F_{#2,\,#3} \le #1)", "pf(f, df1, df2): the area below"),
    "pf_upper": _law(probability.pf_upper, 3, 3, r"P(F_{#2,\,#3} > #1)", "pf_upper(f, df1, df2): the area above"),
    "qnorm": _law(probability.qnorm, 1, 3, "z_{#1}", "qnorm(p) or qnorm(p, mean, sd): the point with area p below"),
    "qt": _law(probability.qt, 2, 2, r"t_{#1;\,#2}", "qt(p, df)"),
    "qchisq": _law(probability.qchisq, 2, 2, r"\chi^2_{#1;\,#2}", "qchisq(p, df)"),
    "qf": _law(probability.qf, 3, 3, r"F_{#1;\,#2,\,#3}", "qf(p, df1, df2)"),
    "dbinom": _law(counts.dbinom, 3, 3, "", "dbinom(k, n, p): the probability of k successes in n trials",
                   counts.binomial_fraction),
    "pbinom": _law(counts.pbinom, 3, 3, r"P(\operatorname{Bin}(#2,\ #3) \le #1)", "pbinom(k, n, p): of k or fewer",
                   counts.binomial_fraction),
    "qbinom": _law(counts.qbinom, 3, 3, r"\min\{j : P(\operatorname{Bin}(#2,\ #3) \le j) \ge #1\}",
                   "qbinom(q, n, p): the least k whose pbinom is q or more"),
    "dpois": _law(counts.dpois, 2, 2, "", "dpois(k, mean): the probability of k events"),
    "ppois": _law(counts.ppois, 2, 2, r"P(\operatorname{Poisson}(#2) \le #1)", "ppois(k, mean): of k or fewer"),
    "qpois": _law(counts.qpois, 2, 2, r"\min\{j : P(\operatorname{Poisson}(#2) \le j) \ge #1\}",
                  "qpois(q, mean): the least k whose ppois is q or more"),
    "group_sums": _on_columns(groups.group_sums, "column", 2),
    "of_own_group": _on_columns(groups.of_own_group, "column", 2),
    "columns": Function(matrices.from_columns, range(1, _ANY), "matrix"),
    "transpose": _on_matrices(matrices.transposed, 1, r"{#1}^{\mathsf T}"),
    "times": _on_matrices(matrices.times, 2, r"#1\,#2"),
    "quadratic_forms": Function(matrices.quadratic_forms, range(2, 3), "column",
                                r"\mathbf{x}_i^{\mathsf T}\,#2\,\mathbf{x}_i", takes_matrices=True),
    "logistic_estimate": _on_matrices(partial(scoring.estimate, scoring.LOGIT), 2, _MAXIMUM),
    "poisson_estimate": _on_matrices(partial(scoring.estimate, scoring.LOG), 2, _MAXIMUM),
    "logistic_covariance_in_r": _on_matrices(partial(scoring.covariance_in_r, scoring.LOGIT), 2, ""),
    "poisson_covariance_in_r": _on_matrices(partial(scoring.covariance_in_r, scoring.LOG), 2, ""),
    "is_invertible": Function(matrices.is_invertible, range(1, 2), "number", takes_matrices=True),
    "inverse": _on_matrices(matrices.inverse, 1, r"\left(#1\right)^{-1}"),
}
# fmt: on
