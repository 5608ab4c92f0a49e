"""The incomplete beta and gamma functions, written once for two kinds of arithmetic."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, islice
from typing import Any, TypeAlias

import gmpy2

from grader.formula.numbers import Undefined

Real: TypeAlias = Any  # a float, or an mpfr


@dataclass(frozen=True, eq=False)
class Arithmetic:
    accuracy: float  # a series ends when its terms fall below this share of it
    real: Callable[[float], Real]
    log: Callable[[Real], Real]
    exp: Callable[[Real], Real]
    sqrt: Callable[[Real], Real]
    lgamma: Callable[[Real], Real]
    erfc: Callable[[Real], Real]


PRECISE = Arithmetic(1e-65, gmpy2.mpfr, gmpy2.log, gmpy2.exp, gmpy2.sqrt, gmpy2.lngamma, gmpy2.erfc)
FLOATS = Arithmetic(1e-15, float, math.log, math.exp, math.sqrt, math.lgamma, math.erfc)


def _continued_fraction(first: Real, terms: Iterator[tuple[Real, Real]], accuracy: float) -> Real:
    """first + a1/(b1 + a2/(b2 + …)), by Lentz's method."""
    value, upper, lower, tiny = first, first, 0.0, accuracy**2
    for a, b in islice(terms, 100_000):
        lower = 1 / ((b + a * lower) or tiny)
        upper = (b + a / upper) or tiny
        change = upper * lower
        value *= change
        if abs(change - 1) < accuracy:
            return value
    raise Undefined("a probability could not be computed for such extreme values")


def beta_share(using: Arithmetic, x: Real, rest: Real, a: Real, b: Real) -> Real:
    """The regularized incomplete beta function; `rest` is 1 - x without the cancellation."""
    if x > (a + 1) / (a + b + 2):
        return 1 - _small_beta_share(using, rest, x, b, a)
    return _small_beta_share(using, x, rest, a, b)


def _small_beta_share(using: Arithmetic, x: Real, rest: Real, a: Real, b: Real) -> Real:
    if not x:
        return 0

    def terms() -> Iterator[tuple[Real, Real]]:
        for m in count():
            yield -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)), 1
            yield (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2)), 1

    front = using.exp(a * using.log(x) + b * using.log(rest) - _log_beta(using, a, b))
    return front / a / _continued_fraction(1, terms(), using.accuracy)


@lru_cache(maxsize=256)
def _log_beta(using: Arithmetic, a: Real, b: Real) -> Real:
    return using.lgamma(a) + using.lgamma(b) - using.lgamma(a + b)


def gamma_shares(using: Arithmetic, x: Real, a: Real) -> tuple[Real, Real]:
    """The regularized incomplete gamma functions, below and above x."""
    if x <= 0:
        return 0, 1
    front = using.exp(a * using.log(x) - x - using.lgamma(a))
    if x > a + 1:
        terms = ((m * (a - m), x + 2 * m + 1 - a) for m in count(1))
        above = front / _continued_fraction(x + 1 - a, terms, using.accuracy)
        return 1 - above, above
    term = total = 1 / a
    while term > total * using.accuracy:
        a += 1
        term *= x / a
        total += term
    return front * total, 1 - front * total
