"""What SciPy says of a sample and a family of distributions, by numeric means unlike ours."""

import numpy as np
from scipy import optimize, special, stats

LEVEL = 0.9


def summaries(x):
    with np.errstate(all="ignore"):
        logs = np.log(x)
        return {
            "n": len(x), "sum_x": x.sum(), "xbar": x.mean(), "sum_x2": x @ x, "raw2": np.mean(x**2),
            "sxx": x.var() * len(x), "m2": x.var(), "s2": x.var(ddof=1), "s": x.std(ddof=1), "x_min": x.min(),
            "x_max": x.max(), "sum_ln": logs.sum(), "mean_ln": logs.mean(), "m2_ln": logs.var(),
        }  # fmt: skip


def log_density(frozen, x):
    return frozen.logpmf(x) if hasattr(frozen.dist, "pmf") else frozen.logpdf(x)


def slopes(function, point):
    """Central differences, a row for each coordinate."""
    point = np.asarray(point, dtype=float)
    nudges = np.diag(1e-5 * np.abs(point))
    return np.array([(function(point + each) - function(point - each)) / (2 * each.sum()) for each in nudges])


def maximum(family, x, near):
    """Where the numeric gradient is zero; `near` is off on purpose, and only picks the neighbourhood."""
    start = np.asarray(near) * 1.02
    found = optimize.root(lambda at: slopes(lambda p: log_density(family(*p), x).sum(), at), start, tol=1e-11)
    return found.x


def matching(family, x, near, ddof=0):
    targets = np.array([x.mean(), x.var(ddof=ddof)])[: len(near)]
    start = np.asarray(near) * 1.02
    return optimize.root(lambda at: np.array(family(*at).stats())[: len(near)] - targets, start, tol=1e-13).x


def information(family, point, n):
    """The expected outer product of the scores."""
    frozen = family(*point)
    if hasattr(frozen.dist, "pmf"):
        values = np.arange(frozen.support()[0], frozen.ppf(1 - 1e-14) + 1)
        weights = frozen.pmf(values)
    else:
        logits = np.arange(-30, 30, 0.25)
        values, weights = frozen.ppf(special.expit(logits)), stats.logistic.pdf(logits) * 0.25
    scores = slopes(lambda at: log_density(family(*at), values), point)
    return n * (scores * weights) @ scores.T


def wald(name, estimate, error):
    critical = stats.norm.ppf((1 + LEVEL) / 2)
    return {
        "z_crit": critical, f"{name}_hat": estimate, f"se_{name}": error, f"{name}_margin": critical * error,
        f"{name}_low": estimate - critical * error, f"{name}_high": estimate + critical * error,
    }  # fmt: skip
