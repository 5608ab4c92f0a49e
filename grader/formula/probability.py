"""Distribution functions and quantiles, in either tail.

Each is written once, for any Arithmetic. `precisely` gives some sixty digits, and `in_floats` about eleven.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

import gmpy2
from gmpy2 import mpfr

from grader.formula.numbers import REAL, Number, Undefined, rational
from grader.formula.special_functions import FLOATS, PRECISE, Arithmetic, Real, beta_share, gamma_shares
from grader.formula.time_limit import check_time

MAX_FREEDOM = 10**7
# Floats lose digits to large parameters, and to a level that is nearly 0 or 1.
_LARGEST_FOR_FLOATS, _LEAST_TAIL_FOR_FLOATS = 5000, 1e-5
_FEW_DEGREES, _LEAST_TAIL_BY_SUM = frozenset(range(1, 201)), 1e-12  # a smaller tail is lost in the subtraction

# Takes an Arithmetic, a point or a level, and the parameters.
Law: TypeAlias = Callable[..., Real]


def precisely(law: Law, *arguments: Number | Real) -> Number:
    check_time()
    with gmpy2.context(REAL):
        return rational(mpfr(law(PRECISE, *map(mpfr, arguments))))


def in_floats(law: Law, point: float, *parameters: float) -> float:
    if abs(point) < 1e100 and max(parameters, default=0) <= _LARGEST_FOR_FLOATS:
        return float(law(FLOATS, point, *parameters))
    return float(precisely(law, point, *parameters))


def _check_freedom(*freedoms: Real) -> None:
    if not all(0 < freedom <= MAX_FREEDOM for freedom in freedoms):
        raise Undefined(f"degrees of freedom must be above 0 and at most {MAX_FREEDOM:,}")


def pnorm(using: Arithmetic, x: Real, mean: Real = 0, sd: Real = 1) -> Real:
    if not sd:
        raise ZeroDivisionError
    return using.erfc((mean - x) / sd / using.sqrt(2)) / 2


def dnorm(using: Arithmetic, x: Real, mean: Real = 0, sd: Real = 1) -> Real:
    if sd <= 0:
        raise Undefined("a standard deviation must be above 0")
    root_of_pi = using.exp(using.lgamma(0.5))
    return using.exp(-(((x - mean) / sd) ** 2) / 2) / (sd * using.sqrt(2) * root_of_pi)


def pt(using: Arithmetic, t: Real, freedom: Real) -> Real:
    _check_freedom(freedom)
    total = freedom + t * t
    tail = _t_tail_by_sum(abs(t), int(freedom)) if using is PRECISE and freedom in _FEW_DEGREES else 0
    if tail < _LEAST_TAIL_BY_SUM:
        tail = beta_share(using, freedom / total, t * t / total, freedom / 2, 0.5) / 2
    return tail if t < 0 else 1 - tail


def _t_tail_by_sum(t: Real, freedom: int) -> Real:
    """With whole degrees of freedom the area is a short sum, where sixty digits of a continued fraction are slow."""
    angle = gmpy2.atan(t / gmpy2.sqrt(freedom))
    square = freedom / (freedom + t * t)  # of the angle's cosine
    total, term = 0, gmpy2.sqrt(square) if freedom % 2 else 1
    for power in range(freedom % 2, freedom - 1, 2):
        total += term
        term = term * square * (power + 1) / (power + 2)
    middle = t / gmpy2.sqrt(freedom + t * t) * total
    return (1 - (2 * (angle + middle) / gmpy2.const_pi() if freedom % 2 else middle)) / 2


def pt_upper(using: Arithmetic, t: Real, freedom: Real) -> Real:
    return pt(using, -t, freedom)


def pchisq(using: Arithmetic, x: Real, freedom: Real) -> Real:
    _check_freedom(freedom)
    return gamma_shares(using, x / 2, freedom / 2)[0]


def pchisq_upper(using: Arithmetic, x: Real, freedom: Real) -> Real:
    _check_freedom(freedom)
    return gamma_shares(using, x / 2, freedom / 2)[1]


def pf(using: Arithmetic, f: Real, top: Real, bottom: Real) -> Real:
    _check_freedom(top, bottom)
    total = top * f + bottom
    return beta_share(using, top * f / total, bottom / total, top / 2, bottom / 2) if f > 0 else 0


def pf_upper(using: Arithmetic, f: Real, top: Real, bottom: Real) -> Real:
    _check_freedom(top, bottom)
    total = top * f + bottom
    return beta_share(using, bottom / total, top * f / total, bottom / 2, top / 2) if f > 0 else 1


def _bracket(using: Arithmetic, cdf: Callable[[Real], Real], level: Real) -> tuple[Real, Real]:
    """Two positive points within 0.1% of each other, with the quantile between them."""
    high = using.real(2)
    for _ in range(10):
        if cdf(1 / high) <= level <= cdf(high):
            break
        high *= high
    else:
        raise Undefined("a quantile lies too far out in the tail")
    low = 1 / high
    while high / low > 1.001:
        middle = using.sqrt(low) * using.sqrt(high)
        low, high = (middle, high) if cdf(middle) < level else (low, middle)
    return low, high


@lru_cache(maxsize=4096)
def _positive_quantile(using: Arithmetic, law: Law, level: Real, *freedoms: Real) -> Real:
    """By the secant method, which floats give a close start wherever they can."""
    if not 0 < level < 1:
        raise Undefined("a quantile needs a probability strictly between 0 and 1")

    def cdf(point: Real) -> Real:
        return law(using, point, *freedoms)

    suits_floats = min(level, 1 - level) >= _LEAST_TAIL_FOR_FLOATS and max(freedoms, default=0) <= _LARGEST_FOR_FLOATS
    if using is FLOATS and not suits_floats:
        return float(precisely(lambda other, *rest: _positive_quantile(other, law, *rest), level, *freedoms))
    if using is PRECISE and suits_floats and float(level) != 0.5:
        last = mpfr(_positive_quantile(FLOATS, law, float(level), *map(float, freedoms)))
        point = last * (1 + 1e-12)
    else:
        last, point = _bracket(using, cdf, level)
    last_miss = cdf(last) - level
    for _ in range(12):
        miss = cdf(point) - level
        if miss == last_miss or abs(point - last) < point * using.accuracy**0.75:
            break
        last, last_miss, point = point, miss, point - miss * (point - last) / (miss - last_miss)
    return point


def _symmetric_quantile(using: Arithmetic, law: Law, level: Real, *freedoms: Real) -> Real:
    if level == 0.5:
        return 0
    size = _positive_quantile(using, law, max(level, 1 - level), *freedoms)
    return size if level > 0.5 else -size


def qnorm(using: Arithmetic, level: Real, mean: Real = 0, sd: Real = 1) -> Real:
    return mean + sd * _symmetric_quantile(using, pnorm, level)


def qt(using: Arithmetic, level: Real, freedom: Real) -> Real:
    return _symmetric_quantile(using, pt, level, freedom)


def qchisq(using: Arithmetic, level: Real, freedom: Real) -> Real:
    return _positive_quantile(using, pchisq, level, freedom)


def qf(using: Arithmetic, level: Real, top: Real, bottom: Real) -> Real:
    return _positive_quantile(using, pf, level, top, bottom)
