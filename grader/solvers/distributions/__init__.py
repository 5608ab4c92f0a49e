"""The distributions that can be drawn from and fitted."""

from grader.solvers.distributions import bounded, counts, lifetimes, normal
from grader.solvers.distributions.declaration import Distribution

__all__ = ["BUILT_IN", "VARIANTS", "Distribution"]

BUILT_IN: dict[str, Distribution] = {
    distribution.name: distribution
    for distribution in (
        normal.NORMAL,
        normal.LOGNORMAL,
        counts.BERNOULLI,
        counts.BINOMIAL,
        counts.GEOMETRIC,
        counts.POISSON,
        lifetimes.EXPONENTIAL,
        lifetimes.GAMMA,
        lifetimes.WEIBULL,
        bounded.UNIFORM,
        bounded.PARETO,
        bounded.BETA,
    )
}

# By distribution: the option of `solve` that chooses another textbook's form, and the form for each value.
VARIANTS: dict[str, tuple[str, dict[str, Distribution]]] = {
    "exponential": ("by", {"rate": lifetimes.EXPONENTIAL, "mean": lifetimes.EXPONENTIAL_BY_MEAN}),
    "gamma": ("by", {"scale": lifetimes.GAMMA, "rate": lifetimes.GAMMA_BY_RATE}),
    "geometric": ("from", {"1": counts.GEOMETRIC, "0": counts.GEOMETRIC_FROM_ZERO}),
}
