"""The binomial and Poisson distribution functions and quantiles, as laws like those of `probability`."""

import math
from bisect import bisect_left
from collections.abc import Callable

from grader.formula.numbers import Number, Undefined, round_to
from grader.formula.probability import Law, precisely
from grader.formula.special_functions import Arithmetic, Real, beta_share, gamma_shares

MAX_COUNT = 10**7
_NEARLY_WHOLE = 1e-9  # a count that was worked out in floats may be so far off
_SURE_BITS = 170  # of a precise result


def _whole_part(count: Real) -> int:
    return int((count + _NEARLY_WHOLE) // 1)


def _is_whole(count: Real) -> bool:
    return bool(count - _whole_part(count) <= _NEARLY_WHOLE)


def _trials(trials: Real, chance: Real) -> int:
    if not (_is_whole(trials) and 0 <= trials <= MAX_COUNT):
        raise Undefined(f"the number of trials must be a whole number from 0 to {MAX_COUNT:,}")
    if not 0 <= chance <= 1:
        raise Undefined("a probability must lie between 0 and 1")
    return _whole_part(trials)


def _check_mean(mean: Real) -> None:
    if not 0 <= mean <= MAX_COUNT:
        raise Undefined(f"a Poisson mean must lie between 0 and {MAX_COUNT:,}")


def dbinom(using: Arithmetic, count: Real, trials: Real, chance: Real) -> Real:
    n, k = _trials(trials, chance), _whole_part(count)
    if not _is_whole(count) or not 0 <= k <= n:
        return 0
    if chance in (0, 1):
        return int(k == n * chance)
    ways = using.lgamma(n + 1) - using.lgamma(k + 1) - using.lgamma(n - k + 1)
    return using.exp(ways + k * using.log(chance) + (n - k) * using.log(1 - chance))


def pbinom(using: Arithmetic, count: Real, trials: Real, chance: Real) -> Real:
    n, k = _trials(trials, chance), _whole_part(count)
    if not 0 <= k < n:
        return int(k >= n)
    return beta_share(using, 1 - chance, chance, using.real(n - k), using.real(k + 1))


def binomial_fraction(law: Law, count: Number, trials: Number, chance: Number) -> Number:
    """With p = 1/6 and 4 trials a probability is a whole number of 1296ths, so the nearest such is exact."""
    found = precisely(law, count, trials, chance)
    if trials * math.log2(chance.denominator) > _SURE_BITS:
        return found
    outcomes = chance.denominator ** round(trials)
    return round_to(found * outcomes, 0) / outcomes


def dpois(using: Arithmetic, count: Real, mean: Real) -> Real:
    _check_mean(mean)
    k = _whole_part(count)
    if not _is_whole(count) or k < 0:
        return 0
    return using.exp(k * using.log(mean) - mean - using.lgamma(k + 1)) if mean else int(k == 0)


def ppois(using: Arithmetic, count: Real, mean: Real) -> Real:
    _check_mean(mean)
    k = _whole_part(count)
    return gamma_shares(using, mean, using.real(k + 1))[1] if k >= 0 else 0


def _first_reaching(using: Arithmetic, cdf: Callable[[Real], Real], level: Real, most: int) -> int:
    """A probability that equals the level, but for its last digits, reaches it."""
    if not 0 < level < 1:
        raise Undefined("a quantile needs a probability strictly between 0 and 1")
    reached = level * (1 - using.real(using.accuracy**0.8))
    return bisect_left(range(most), True, key=lambda count: cdf(count) >= reached)


def qbinom(using: Arithmetic, level: Real, trials: Real, chance: Real) -> Real:
    most = _trials(trials, chance)
    return _first_reaching(using, lambda count: pbinom(using, count, trials, chance), level, most)


def qpois(using: Arithmetic, level: Real, mean: Real) -> Real:
    _check_mean(mean)
    most = int(2 * mean) + 1000  # the area beyond is below 10^-100
    return _first_reaching(using, lambda count: ppois(using, count, mean), level, most)
