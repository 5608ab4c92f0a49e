"""The normal and lognormal distributions, whose likelihoods differ only in taking logarithms first."""

from dataclasses import replace

from grader.solvers.distributions.common import CONCAVE, MEAN_LN, POSITIVE, RISES_THEN_FALLS, SUM_LN, VARIED
from grader.solvers.distributions.declaration import (
    Accuracy,
    Distribution,
    Estimate,
    Fit,
    Parameter,
    Restated,
    Slip,
    Statistic,
)

_MEAN = Accuracy("0", "sigma2 / n")
_VARIANCE = Accuracy("-sigma2 / n", "2 * (n - 1) * sigma2^2 / n^2")
_VARIANCE_ABOUT_MU = Accuracy("0", "2 * sigma2^2 / n")
_SIGMA = Parameter("sigma", r"\sigma", "the standard deviation")


def _about_mu(value: str) -> Estimate:
    return Estimate(
        "sigma2", f"sum(({value} - mu)^2) / n", accuracy=_VARIANCE_ABOUT_MU,
        standard_error="sigma2 * sqrt(2 / n)"
    )  # fmt: skip


def _off_mu(value: str) -> dict[str, str]:
    return {f"sum(({value} - mu)^2) > 0": "no value differs from the known mean, so the variance would be zero"}


def _likelihood_fits(value: str, mean: str, variance: str, jacobian: str) -> tuple[Fit, ...]:
    mu = Estimate("mu", mean, accuracy=_MEAN, standard_error="sqrt(sigma2) / sqrt(n)")
    at_maximum = (f"-n / 2 * (ln(2 * pi * sigma2) + 1){jacobian}",)
    both = Fit(
        (mu, replace(_about_mu(value), formula=variance, accuracy=_VARIANCE)),
        why_maximum="For any `sigma2`, `mu_hat` makes the sum of squares least. With it, the second score is "
        "positive below `sigma2_hat` and negative above, so this is the maximum.",
        needs=VARIED, loglik_also=at_maximum,
    )  # fmt: skip
    return (
        both,
        Fit((mu,), why_maximum=CONCAVE.format("-n / sigma2")),
        Fit((_about_mu(value),), why_maximum=RISES_THEN_FALLS, needs=_off_mu(value), loglik_also=at_maximum),
    )


def _scores(value: str) -> dict[str, str]:
    return {
        "mu": f"sum({value} - mu) / sigma2",
        "sigma2": f"-(n / (2 * sigma2)) + sum(({value} - mu)^2) / (2 * sigma2^2)",
    }


_MU_BY_MOMENTS = Estimate("mu", "xbar", accuracy=_MEAN)

NORMAL = Distribution(
    name="normal",
    parameters=(Parameter("mu", r"\mu", "the mean", None), Parameter("sigma2", r"\sigma^2", "the variance")),
    density="1 / sqrt(2 * pi * sigma2) * exp(-((x - mu)^2 / (2 * sigma2)))",
    support={},
    loglik="-(n / 2) * ln(2 * pi * sigma2) - sum((x - mu)^2) / (2 * sigma2)",
    scores=_scores("x"),
    information={"mu": "n / sigma2", "sigma2": "n / (2 * sigma2^2)"},
    moments={"mean": "mu", "variance": "sigma2"},
    mle=_likelihood_fits("x", "xbar", "m2", ""),
    mom=(
        Fit(
            (
                _MU_BY_MOMENTS,
                Estimate(
                    "sigma2",
                    "variance",
                    accuracy=_VARIANCE,
                    corrected_accuracy=Accuracy("0", "2 * sigma2^2 / (n - 1)"),
                ),
            ),
            matches=("mean", "variance"),
            needs=VARIED,
        ),
        Fit((_MU_BY_MOMENTS,)),
        Fit(
            (_about_mu("x"),),
            algebra=("The mean is known, so match the second moment about it, which is `sigma2`.",),
            matches=(),
            needs=_off_mu("x"),
        ),
    ),
    restated=(Restated(_SIGMA, "sigma2", "sqrt(sigma2)", "sigma^2", "sigma / sqrt(2 * n)"),),
    slips=(
        Slip(
            "sample mean for the known mean",
            "The deviations are taken from the sample mean. The true mean is known, so take them from it.",
            {"sigma2": "m2"},
            only_given="mu",
        ),
    ),
    draw_arguments=("mean", "sd"),
    sampler=lambda rng, mean, sd, size: rng.normal(mean, sd, size),
    drawable=lambda mean, sd: sd >= 0,
    draw_rule="an sd that is not negative",
)

_MU_FROM_MEAN = Estimate("mu", "ln(xbar) - sigma2 / 2")

LOGNORMAL = replace(
    NORMAL,
    name="lognormal",
    parameters=(
        Parameter("mu", r"\mu", "the mean of the logarithm", None),
        Parameter("sigma2", r"\sigma^2", "the variance of the logarithm"),
    ),
    density="1 / (x * sqrt(2 * pi * sigma2)) * exp(-((ln(x) - mu)^2 / (2 * sigma2)))",
    support=POSITIVE,
    loglik="-(n / 2) * ln(2 * pi * sigma2) - sum_ln - sum((ln(x) - mu)^2) / (2 * sigma2)",
    scores=_scores("ln(x)"),
    moments={"mean": "exp(mu + sigma2 / 2)", "variance": "(exp(sigma2) - 1) * exp(2 * mu + sigma2)"},
    statistics=(
        SUM_LN,
        MEAN_LN,
        Statistic(
            "m2_ln",
            "sum((ln(x) - mean_ln)^2) / n",
            "v",
            "The mean squared deviation of the logarithms",
            also=("sum(ln(x)^2) / n - mean_ln^2",),
            low="0",
        ),
    ),
    mle=_likelihood_fits("ln(x)", "mean_ln", "m2_ln", " - sum_ln"),
    mom=(
        Fit(
            (
                Estimate("sigma2", "ln(1 + variance / xbar^2)", also=("ln(variance + xbar^2) - 2 * ln(xbar)",)),
                replace(_MU_FROM_MEAN, also=("2 * ln(xbar) - ln(variance + xbar^2) / 2",)),
            ),
            algebra=("Dividing the variance by the squared mean leaves `exp(sigma2) - 1`.",),
            matches=("mean", "variance"),
            needs=VARIED,
        ),
        Fit((_MU_FROM_MEAN,)),
        Fit((Estimate("sigma2", "2 * (ln(xbar) - mu)"),)),
    ),
    restated=(replace(NORMAL.restated[0], parameter=replace(_SIGMA, noun="the standard deviation of the logarithm")),),
    slips=(
        Slip(
            "logarithm of the mean",
            "This is the logarithm of the mean. The parameter is the mean of the logarithms.",
            {"mu": "ln(xbar)"},
        ),
        Slip(
            "n - 1 for n",
            "This divides by n - 1. The maximum likelihood estimate of a variance divides by n.",
            {"m2_ln": "sum((ln(x) - mean_ln)^2) / (n - 1)"},
        ),
    ),
    convention="The logarithm of an observation is normal with mean `mu` and variance `sigma2`.",
    draw_arguments=("mu", "sigma"),
    sampler=lambda rng, mu, sigma, size: rng.lognormal(mu, sigma, size),
    draw_rule="a sigma that is not negative",
)
