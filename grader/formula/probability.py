"""Distribution functions and quantiles to some fifty digits, in either tail."""

from collections.abc import Callable, Iterator
from functools import lru_cache, wraps
from itertools import count, islice
from typing import Any

import gmpy2
from gmpy2 import mpfr

from grader.formula.numbers import HALF, REAL, ZERO, Number, Undefined, rational, shortened
from grader.formula.time_limit import check_time

MAX_FREEDOM = 10**7
_ACCURACY = 1e-65


def _in_reals(function: Callable[..., Any]) -> Callable[..., Number]:
    """The arguments after the first are degrees of freedom."""

    @wraps(function)
    def exact(point: Number, *freedoms: Number) -> Number:
        if not all(0 < freedom <= MAX_FREEDOM for freedom in freedoms):
            raise Undefined(f"degrees of freedom must be above 0 and at most {MAX_FREEDOM:,}")
        check_time()
        with gmpy2.context(REAL):
            return rational(mpfr(function(mpfr(point), *map(mpfr, freedoms))))

    return exact


def _continued_fraction(first: Any, terms: Iterator[tuple[Any, Any]]) -> Any:
    """first + a1/(b1 + a2/(b2 + …)), by Lentz's method."""
    value, upper, lower = first, first, mpfr(0)
    for a, b in islice(terms, 100_000):
        lower = 1 / ((b + a * lower) or _ACCURACY**2)
        upper = (b + a / upper) or _ACCURACY**2
        value *= upper * lower
        if abs(upper * lower - 1) < _ACCURACY:
            return value
    raise Undefined("a probability could not be computed for such extreme values")


def _beta_share(x: Any, rest: Any, a: Any, b: Any) -> Any:
    """The regularized incomplete beta function; `rest` is 1 - x without the cancellation."""
    if not x:
        return 0
    if x > (a + 1) / (a + b + 2):
        return 1 - _beta_share(rest, x, b, a)

    def terms() -> Iterator[tuple[Any, Any]]:
        for m in count():
            yield -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)), 1
            yield (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2)), 1

    log_beta = gmpy2.lngamma(a) + gmpy2.lngamma(b) - gmpy2.lngamma(a + b)
    front = gmpy2.exp(a * gmpy2.log(x) + b * gmpy2.log(rest) - log_beta)
    return front / a / _continued_fraction(mpfr(1), terms())


def _gamma_shares(x: Any, a: Any) -> tuple[Any, Any]:
    """The regularized incomplete gamma functions, below and above x."""
    if x <= 0:
        return 0, 1
    front = gmpy2.exp(a * gmpy2.log(x) - x - gmpy2.lngamma(a))
    if x > a + 1:
        above = front / _continued_fraction(x + 1 - a, ((m * (a - m), x + 2 * m + 1 - a) for m in count(1)))
        return 1 - above, above
    term = total = 1 / a
    while term > total * _ACCURACY:
        a += 1
        term *= x / a
        total += term
    return front * total, 1 - front * total


@_in_reals
def pnorm(z: Any) -> Any:
    return gmpy2.erfc(-z / gmpy2.sqrt(2)) / 2


@_in_reals
def pt(t: Any, freedom: Any) -> Any:
    total = freedom + t * t
    tail = _beta_share(freedom / total, t * t / total, freedom / 2, mpfr(0.5)) / 2
    return tail if t < 0 else 1 - tail


@_in_reals
def pchisq(x: Any, freedom: Any) -> Any:
    return _gamma_shares(x / 2, freedom / 2)[0]


@_in_reals
def pchisq_upper(x: Any, freedom: Any) -> Any:
    return _gamma_shares(x / 2, freedom / 2)[1]


@_in_reals
def pf(f: Any, top: Any, bottom: Any) -> Any:
    total = top * f + bottom
    return _beta_share(top * f / total, bottom / total, top / 2, bottom / 2) if f > 0 else 0


def pf_upper(f: Number, top: Number, bottom: Number) -> Number:
    return pf(1 / f, bottom, top) if f > 0 else Number(1)


@lru_cache(maxsize=1024)
def _positive_quantile(cdf: Callable[..., Number], level: Number, *freedoms: Number) -> Number:
    if not 0 < level < 1:
        raise Undefined("a quantile needs a probability strictly between 0 and 1")
    low, high = HALF, Number(2)
    for _ in range(10):
        if cdf(low, *freedoms) <= level <= cdf(high, *freedoms):
            break
        low, high = low * low, high * high
    else:
        raise Undefined("a quantile lies too far out in the tail")
    while high / low > 1.001:
        middle = rational(REAL.sqrt(low * high))
        low, high = (middle, high) if cdf(middle, *freedoms) < level else (low, middle)
    # The secant method finishes what halving began.
    low_miss = cdf(low, *freedoms) - level
    for _ in range(12):
        high_miss = cdf(high, *freedoms) - level
        if high_miss == low_miss or abs(high - low) < high * 1e-50:
            break
        step = shortened(high_miss * (high - low) / (high_miss - low_miss))
        low, low_miss, high = high, high_miss, high - step
    return high


def _symmetric_quantile(cdf: Callable[..., Number], level: Number, *freedoms: Number) -> Number:
    if level == HALF:
        return ZERO
    size = _positive_quantile(cdf, max(level, 1 - level), *freedoms)
    return size if level > HALF else -size


def qnorm(level: Number) -> Number:
    return _symmetric_quantile(pnorm, level)


def qt(level: Number, freedom: Number) -> Number:
    return _symmetric_quantile(pt, level, freedom)


def qchisq(level: Number, freedom: Number) -> Number:
    return _positive_quantile(pchisq, level, freedom)


def qf(level: Number, top: Number, bottom: Number) -> Number:
    return _positive_quantile(pf, level, top, bottom)
