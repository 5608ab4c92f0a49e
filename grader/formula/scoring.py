"""Newton's method for logistic and Poisson regression, which is also called Fisher scoring.

It starts where R's glm does, so its iterates are R's. It goes on until every digit has settled.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from operator import mul
from typing import Any, TypeAlias

import gmpy2

from grader.formula import matrices
from grader.formula.numbers import REAL, ZERO, Number, Undefined, rational
from grader.formula.time_limit import check_time
from grader.formula.values import Matrix

Real: TypeAlias = Any  # gmpy2's floats, which unlike the machine's give the same digits everywhere
_Rows = tuple[tuple[Number, ...], ...]

# Where there is no maximum, each step moves the fit about as far as the last, and this many are never enough.
_MAX_ITERATIONS = 35
_MAX_HALVINGS = 30
_SETTLED = 1e-31  # a step this small leaves an error of about its square
_NOISE = 1e-55
_R_TOLERANCE = 1e-8


@dataclass(frozen=True)
class Link:
    """Its functions take a linear predictor or a count, and the observation's trials or exposure."""

    start: Callable[[Real, Real], Real]
    # The mean, the variance, and the cumulant: y·η less this is the log-likelihood, but for a constant.
    moments: Callable[[Real, Real], tuple[Real, Real, Real]]
    best: Callable[[Real, Real], Real]  # that log-likelihood where the mean is the count itself
    no_maximum: str


def _logistic_moments(eta: Real, trials: Real) -> tuple[Real, Real, Real]:
    odds = gmpy2.exp(eta)
    mean = trials * odds / (1 + odds)
    return mean, mean / (1 + odds), trials * gmpy2.log1p(odds)


def _poisson_moments(eta: Real, exposure: Real) -> tuple[Real, Real, Real]:
    mean = exposure * gmpy2.exp(eta)
    return mean, mean, mean


def _times_log(count: Real, size: Real) -> Real:
    return count * gmpy2.log(count / size) if count else 0


LOGIT = Link(
    start=lambda y, trials: gmpy2.log((y + 0.5) / (trials - y + 0.5)),
    moments=_logistic_moments,
    best=lambda y, trials: _times_log(y, trials) + _times_log(trials - y, trials),
    no_maximum="there is separation: the predictors part the successes from the failures, so an estimate is infinite",
)
LOG = Link(
    start=lambda y, exposure: gmpy2.log((y + 0.1) / exposure),
    moments=_poisson_moments,
    best=lambda y, exposure: _times_log(y, exposure) - y,
    no_maximum="there is separation: every count of a group, or beyond some point, is zero, so an estimate is infinite",
)


@dataclass(frozen=True)
class Scored:
    coefficients: list[Number]
    deviance: Number
    covariance: list[list[Real]]  # the inverse of the information that led to these coefficients


def estimate(link: Link, design: Matrix, counts: Matrix) -> Matrix:
    """`counts` has two columns: the response, and the trials or the exposure."""
    coefficients = iterates(link, design, counts)[-1].coefficients
    return [[each] for each in coefficients]


def covariance_in_r(link: Link, design: Matrix, counts: Matrix) -> Matrix:
    """R stops when the deviance settles, and keeps the weights of the step before. That shows in the fifth digit."""
    found = iterates(link, design, counts)
    settled = (
        after
        for before, after in pairwise(found)
        if abs(after.deviance - before.deviance) < _R_TOLERANCE * (float(after.deviance) + 0.1)
    )
    return [list(map(rational, row)) for row in next(settled, found[-1]).covariance]


def iterates(link: Link, design: Matrix, counts: Matrix) -> list[Scored]:
    return _iterates(link, tuple(map(tuple, design)), tuple(map(tuple, counts)))


@lru_cache(maxsize=8)
def _iterates(link: Link, design: _Rows, counts: _Rows) -> list[Scored]:
    with gmpy2.context(REAL):
        return list(_Scoring(link, design, counts).steps())


class _Scoring:
    def __init__(self, link: Link, design: _Rows, counts: _Rows) -> None:
        self._link = link
        self._rows = [list(map(gmpy2.mpfr, row)) for row in design]
        self._columns = matrices.transposed(self._rows)
        self._y, self._sizes = ([gmpy2.mpfr(each) for each in column] for column in zip(*counts, strict=True))
        self._best = sum(map(link.best, self._y, self._sizes))

    def steps(self) -> Iterator[Scored]:
        eta = list(map(self._link.start, self._y, self._sizes))
        means, variances, deviance = self._at(eta)
        previous: list[Real] = []
        for _ in range(_MAX_ITERATIONS):
            check_time()
            covariance, point = self._weighted_fit(eta, means, variances)
            earlier_eta, earlier_deviance = eta, deviance
            for _ in range(_MAX_HALVINGS):
                eta = [sum(map(mul, row, point)) for row in self._rows]
                means, variances, deviance = self._at(eta)
                if not previous or deviance <= earlier_deviance + 1e-20:
                    break
                point = [(new + old) / 2 for new, old in zip(point, previous, strict=True)]
            previous = point
            yield Scored(self._denoised(point), rational(deviance, self._link.no_maximum), covariance)
            if all(abs(new - old) < _SETTLED for new, old in zip(eta, earlier_eta, strict=True)):
                return
        raise Undefined(self._link.no_maximum)

    def _at(self, eta: list[Real]) -> tuple[list[Real], list[Real], Real]:
        means, variances, cumulants = zip(*map(self._link.moments, eta, self._sizes), strict=True)
        return list(means), list(variances), 2 * (self._best - sum(map(mul, self._y, eta)) + sum(cumulants))

    def _weighted_fit(self, eta: list[Real], means: list[Real], variances: list[Real]) -> tuple[Matrix, list[Real]]:
        """One of Newton's steps is least squares, with the variances as weights."""
        weighted = [list(map(mul, column, variances)) for column in self._columns]
        information = [[sum(map(mul, one, other)) for other in self._columns] for one in weighted]
        targets = [w * each + y - mean for w, each, y, mean in zip(variances, eta, self._y, means, strict=True)]
        sums = [sum(map(mul, column, targets)) for column in self._columns]
        covariance = self._inverse(information)
        return covariance, [sum(map(mul, sums, row)) for row in covariance]

    def _inverse(self, information: list[list[Real]]) -> list[list[Real]]:
        """It is positive definite, so no rows need swapping. Rationals would take longer than all the rest."""
        size = len(information)
        rows = [[*row, *(int(i == j) for j in range(size))] for i, row in enumerate(information)]
        for place in range(size):
            pivot = rows[place][place]
            if not pivot > information[place][place] * _NOISE:
                raise Undefined(self._link.no_maximum)
            leading = [entry / pivot for entry in rows[place]]
            rows = [[entry - row[place] * own for entry, own in zip(row, leading, strict=True)] for row in rows]
            rows[place] = leading
        return [row[size:] for row in rows]

    def _denoised(self, point: list[Real]) -> list[Number]:
        """Two groups with equal counts differ by zero, and not by what is left of the arithmetic."""
        sizes = [max(map(abs, column)) for column in self._columns]
        return [rational(each) if abs(each) * size > _NOISE else ZERO for each, size in zip(point, sizes, strict=True)]
