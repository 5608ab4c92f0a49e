"""Distributions of counts: Bernoulli, binomial, geometric and Poisson."""

from dataclasses import replace

from grader.solvers.distributions.common import CONCAVE, NOT_ALL_ZERO
from grader.solvers.distributions.declaration import Accuracy, Distribution, Estimate, Fit, Parameter, Slip

_P = Parameter("p", "p", "the probability of success", "0", "1")
_PROBABILITY = "a p from 0 to 1"


def _whole_from(least: int) -> dict[str, str]:
    cause = f"a value is not one of the whole numbers {least}, {least + 1}, {least + 2}, …"
    return {f"x == floor(x) and x >= {least}": cause}


def _fits(estimate: Estimate, second_derivative: str, needs: dict[str, str]) -> tuple[Fit, ...]:
    """For all of these, the two methods agree."""
    return (Fit((estimate,), why_maximum=CONCAVE.format(second_derivative), needs=needs),)


def _mixed(most: str) -> dict[str, str]:
    return {f"0 < xbar < {most}": "the trials all end alike, so there is no interior maximum between 0 and 1"}


_BERNOULLI_FITS = _fits(
    Estimate("p", "xbar", accuracy=Accuracy("0", "p * (1 - p) / n"), standard_error="sqrt(p * (1 - p) / n)"),
    "-(sum_x / p^2) - (n - sum_x) / (1 - p)^2",
    _mixed("1"),
)

BERNOULLI = Distribution(
    name="bernoulli",
    parameters=(_P,),
    density="p^x * (1 - p)^(1 - x)",
    support={"x == 0 or x == 1": "a value is neither 0 nor 1"},
    loglik="sum_x * ln(p) + (n - sum_x) * ln(1 - p)",
    scores={"p": "sum_x / p - (n - sum_x) / (1 - p)"},
    information={"p": "n / (p * (1 - p))"},
    moments={"mean": "p"},
    mle=_BERNOULLI_FITS,
    mom=_BERNOULLI_FITS,
    slips=(Slip("failures for successes", "This is the share of failures. Count the ones.", {"p": "1 - xbar"}),),
    draw_arguments=("p",),
    sampler=lambda rng, p, size: rng.binomial(1, p, size),
    drawable=lambda p: (p >= 0) & (p <= 1),
    draw_rule=_PROBABILITY,
)

_BINOMIAL_FITS = _fits(
    Estimate(
        "p",
        "xbar / trials",
        also=("sum_x / (n * trials)",),
        accuracy=Accuracy("0", "p * (1 - p) / (n * trials)"),
        standard_error="sqrt(p * (1 - p) / (n * trials))",
    ),
    "-(sum_x / p^2) - (n * trials - sum_x) / (1 - p)^2",
    _mixed("trials"),
)

BINOMIAL = Distribution(
    name="binomial",
    parameters=(Parameter("trials", "m", "the number of trials"), _P),
    density="choose(trials, x) * p^x * (1 - p)^(trials - x)",
    support={
        "trials == floor(trials)": "the number of trials is not a whole number",
        **_whole_from(0),
        "x <= trials": "a value is greater than the number of trials",
    },
    loglik="sum(ln(choose(trials, x))) + sum_x * ln(p) + (n * trials - sum_x) * ln(1 - p)",
    scores={"p": "sum_x / p - (n * trials - sum_x) / (1 - p)"},
    information={"p": "n * trials / (p * (1 - p))"},
    moments={"mean": "trials * p"},
    mle=_BINOMIAL_FITS,
    mom=_BINOMIAL_FITS,
    slips=(
        Slip(
            "observations for trials",
            "This divides the mean by the number of observations. Divide it by the number of trials in each.",
            {"p": "xbar / n"},
        ),
    ),
    unsolved=dict.fromkeys(("mle", "mom"), "give the number of trials, as in binomial(trials=10)"),
    draw_arguments=("trials", "p"),
    sampler=lambda rng, trials, p, size: rng.binomial(
        trials.astype(int) if hasattr(trials, "astype") else int(trials), p, size
    ),
    drawable=lambda trials, p: (trials >= 0) & (trials < 2**53) & (trials % 1 == 0) & (p >= 0) & (p <= 1),
    draw_rule=f"a whole number of trials and {_PROBABILITY}",
)

_NO_FAILURE = "every first trial is a success, so the estimate would be 1, with no interior maximum"
_TRIALS_FITS = _fits(
    Estimate("p", "1 / xbar", also=("n / sum_x",), standard_error="p * sqrt((1 - p) / n)"),
    "-(n / p^2) - (sum_x - n) / (1 - p)^2",
    {"xbar > 1": _NO_FAILURE},
)

GEOMETRIC = Distribution(
    name="geometric",
    parameters=(_P,),
    density="p * (1 - p)^(x - 1)",
    support=_whole_from(1),
    loglik="n * ln(p) + (sum_x - n) * ln(1 - p)",
    scores={"p": "n / p - (sum_x - n) / (1 - p)"},
    information={"p": "n / (p^2 * (1 - p))"},
    moments={"mean": "1 / p"},
    mle=_TRIALS_FITS,
    mom=_TRIALS_FITS,
    slips=(
        Slip(
            "failures for trials",
            "This is for a count of failures, which starts at 0. Here the successful trial is counted too.",
            {"p": "1 / (1 + xbar)"},
        ),
    ),
    convention="An observation counts the trials up to and including the first success: 1, 2, 3, …",
    draw_arguments=("p",),
    sampler=lambda rng, p, size: rng.geometric(p, size),
    drawable=lambda p: (p > 0) & (p <= 1),
    draw_rule="a p above 0 and at most 1",
)

_FAILURES_FITS = _fits(
    replace(_TRIALS_FITS[0].estimates[0], formula="1 / (1 + xbar)", also=("n / (n + sum_x)",)),
    "-(n / p^2) - sum_x / (1 - p)^2",
    {"xbar > 0": _NO_FAILURE},
)

GEOMETRIC_FROM_ZERO = replace(
    GEOMETRIC,
    density="p * (1 - p)^x",
    support=_whole_from(0),
    loglik="n * ln(p) + sum_x * ln(1 - p)",
    scores={"p": "n / p - sum_x / (1 - p)"},
    moments={"mean": "(1 - p) / p"},
    mle=_FAILURES_FITS,
    mom=_FAILURES_FITS,
    slips=(
        Slip(
            "trials for failures",
            "This is for a count of trials, which starts at 1. Here only the failures are counted.",
            {"p": "1 / xbar"},
        ),
    ),
    convention="An observation counts the failures before the first success: 0, 1, 2, …",
    sampler=lambda rng, p, size: rng.geometric(p, size) - 1,
)

_POISSON_FITS = _fits(
    Estimate("rate", "xbar", accuracy=Accuracy("0", "rate / n"), standard_error="sqrt(rate / n)"),
    "-(sum_x / rate^2)",
    NOT_ALL_ZERO,
)

POISSON = Distribution(
    name="poisson",
    parameters=(Parameter("rate", r"\lambda", "the rate"),),
    density="rate^x * exp(-rate) / factorial(x)",
    support=_whole_from(0),
    loglik="-n * rate + sum_x * ln(rate) - sum(ln(factorial(x)))",
    scores={"rate": "-n + sum_x / rate"},
    information={"rate": "n / rate"},
    moments={"mean": "rate"},
    mle=_POISSON_FITS,
    mom=_POISSON_FITS,
    slips=(
        Slip(
            "reciprocal of the mean",
            "One over the mean estimates an exponential rate. A Poisson rate is the mean count itself.",
            {"rate": "1 / xbar"},
        ),
    ),
    draw_arguments=("rate",),
    sampler=lambda rng, rate, size: rng.poisson(rate, size),
    drawable=lambda rate: rate >= 0,
    draw_rule="a rate that is not negative",
)
