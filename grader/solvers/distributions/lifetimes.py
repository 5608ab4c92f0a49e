"""Distributions of waiting times: exponential, gamma and Weibull."""

from dataclasses import replace

from grader.solvers.distributions.common import (
    CONCAVE,
    MEAN_LN,
    NOT_ALL_ZERO,
    POSITIVE,
    RISES_THEN_FALLS,
    SUM_LN,
    VARIED,
)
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

_SHAPE = Parameter("shape", r"\alpha", "the shape")
_SCALE = Parameter("scale", r"\theta", "the scale")
_RATE = Parameter("rate", r"\lambda", "the rate")
_MEAN = Parameter("mean", r"\theta", "the mean")
_DENSITY = "The density is `{}`, with {}."


def _reciprocal(parameter: Parameter, of: str) -> tuple[Restated]:
    name = parameter.name
    return (Restated(parameter, of, f"1 / {of}", f"1 / {name}", f"se_{of} / {of}^2"),)


def _swapped(given: str, wanted: str, formula: str) -> tuple[Slip]:
    message = f"The {given} and the {wanted} are mixed up. Each is one divided by the other."
    return (Slip(f"{given} for {wanted}", message, {wanted: formula}),)


_RATE_FITS = (
    Fit(
        (
            Estimate(
                "rate",
                "1 / xbar",
                also=("n / sum_x",),
                standard_error="rate / sqrt(n)",
                accuracy=Accuracy("rate / (n - 1)", "n^2 * rate^2 / ((n - 1)^2 * (n - 2))", 3),
            ),
        ),
        why_maximum=CONCAVE.format("-(n / rate^2)"),
        needs=NOT_ALL_ZERO,
        loglik_also=("n * ln(rate) - n", "-n * ln(xbar) - n"),
    ),
)

EXPONENTIAL = Distribution(
    name="exponential",
    parameters=(_RATE,),
    density="rate * exp(-rate * x)",
    support={"x >= 0": "a value is negative, which an exponential distribution never gives"},
    loglik="n * ln(rate) - rate * sum_x",
    scores={"rate": "n / rate - sum_x"},
    information={"rate": "n / rate^2"},
    moments={"mean": "1 / rate"},
    mle=_RATE_FITS,
    mom=_RATE_FITS,
    restated=_reciprocal(_MEAN, "rate"),
    slips=_swapped("mean", "rate", "xbar"),
    convention=_DENSITY.format("rate * exp(-rate * x)", "rate `rate`"),
    draw_arguments=("rate",),
    sampler=lambda rng, rate, size: rng.exponential(1 / rate, size),
    drawable=lambda rate: rate > 0,
    draw_rule="a positive rate",
)

_MEAN_FITS = (
    Fit(
        (Estimate("mean", "xbar", standard_error="mean / sqrt(n)", accuracy=Accuracy("0", "mean^2 / n")),),
        why_maximum=RISES_THEN_FALLS,
        needs=NOT_ALL_ZERO,
    ),
)

EXPONENTIAL_BY_MEAN = replace(
    EXPONENTIAL,
    parameters=(_MEAN,),
    density="1 / mean * e^(-x / mean)",
    loglik="-n * ln(mean) - sum_x / mean",
    scores={"mean": "-(n / mean) + sum_x / mean^2"},
    information={"mean": "n / mean^2"},
    moments={"mean": "mean"},
    mle=_MEAN_FITS,
    mom=_MEAN_FITS,
    restated=_reciprocal(_RATE, "mean"),
    slips=_swapped("rate", "mean", "1 / xbar"),
    convention=_DENSITY.format("1 / mean * e^(-x / mean)", "mean `mean`"),
)


def _gamma_likelihood_fits(second: Estimate, log_scale: str, alone: str) -> tuple[Fit, ...]:
    """`second` estimates the scale or the rate from the shape."""
    name = second.parameter
    both = Fit(
        # The root lies between 1/(2d) and 1/d, and from the left Newton's method cannot overshoot it.
        (
            Estimate("shape", equation="ln(shape) - digamma(shape) - gap", start="1 / (2 * gap)"),
            replace(second, accuracy=None, standard_error=""),
        ),
        algebra=(
            f"The second equation gives `{name} = {second.formula}`. Putting that into the first leaves",
            "$$ln(shape) - digamma(shape) = ln(xbar) - mean_ln",
        ),
        why_maximum="The left side falls steadily from infinity to 0. So there is one solution, the "
        "log-likelihood rises up to it and falls after it, and it is the maximum.",
        steps=(Statistic("gap", "ln(xbar) - mean_ln", "d"),),
        needs=VARIED,
    )
    target = f"mean_ln {log_scale}"
    start = f"if({target} > -2, exp({target}) + 0.5, -1 / ({target}))"
    shape = Estimate("shape", equation=f"{target} - digamma(shape)", start=start)
    return (
        both,
        Fit((second,), why_maximum=alone),
        Fit((shape,), why_maximum=CONCAVE.format("-n * trigamma(shape)")),
    )


def _gamma_moment_fits(second: Estimate, from_variance: str, shape: str) -> tuple[Fit, ...]:
    both = Fit(
        (
            Estimate("shape", "xbar^2 / variance", also=(shape,)),
            Estimate(second.parameter, from_variance, also=(second.formula,)),
        ),
        algebra=("Dividing one equation by the other removes `shape`.",),
        matches=("mean", "variance"),
        needs=VARIED,
    )
    return both, Fit((second,)), Fit((Estimate("shape", shape),))


_GAMMA_SCALE = Estimate(
    "scale",
    "xbar / shape",
    also=("sum_x / (n * shape)",),
    standard_error="scale / sqrt(n * shape)",
    accuracy=Accuracy("0", "scale^2 / (n * shape)"),
)
_GAMMA_DENSITY = "x^(shape - 1) * e^(-x / scale) / (gammafn(shape) * scale^shape)"

GAMMA = Distribution(
    name="gamma",
    parameters=(_SHAPE, _SCALE),
    density=_GAMMA_DENSITY,
    support=POSITIVE,
    loglik="(shape - 1) * sum_ln - sum_x / scale - n * lgamma(shape) - n * shape * ln(scale)",
    scores={
        "shape": "sum_ln - n * digamma(shape) - n * ln(scale)",
        "scale": "sum_x / scale^2 - n * shape / scale",
    },
    information={"shape": "n * trigamma(shape)", "scale": "n * shape / scale^2", "cross": "n / scale"},
    moments={"mean": "shape * scale", "variance": "shape * scale^2"},
    statistics=(SUM_LN, MEAN_LN),
    mle=_gamma_likelihood_fits(_GAMMA_SCALE, "- ln(scale)", RISES_THEN_FALLS),
    mom=_gamma_moment_fits(_GAMMA_SCALE, "variance / xbar", "xbar / scale"),
    restated=_reciprocal(_RATE, "scale"),
    slips=_swapped("rate", "scale", "shape / xbar"),
    convention="The gamma distribution has shape `shape` and scale `scale`, the reciprocal of its rate.",
    draw_arguments=("shape", "scale"),
    sampler=lambda rng, shape, scale, size: rng.gamma(shape, scale, size),
    drawable=lambda shape, scale: (shape > 0) & (scale > 0),
    draw_rule="a positive shape and scale",
)

_GAMMA_RATE = Estimate("rate", "shape / xbar", also=("n * shape / sum_x",), standard_error="rate / sqrt(n * shape)")

GAMMA_BY_RATE = replace(
    GAMMA,
    parameters=(_SHAPE, _RATE),
    density="rate^shape * x^(shape - 1) * exp(-rate * x) / gammafn(shape)",
    loglik="n * shape * ln(rate) + (shape - 1) * sum_ln - rate * sum_x - n * lgamma(shape)",
    scores={"shape": "n * ln(rate) + sum_ln - n * digamma(shape)", "rate": "n * shape / rate - sum_x"},
    information={"shape": "n * trigamma(shape)", "rate": "n * shape / rate^2", "cross": "-(n / rate)"},
    moments={"mean": "shape / rate", "variance": "shape / rate^2"},
    mle=_gamma_likelihood_fits(_GAMMA_RATE, "+ ln(rate)", CONCAVE.format("-(n * shape / rate^2)")),
    mom=_gamma_moment_fits(_GAMMA_RATE, "xbar / variance", "rate * xbar"),
    restated=_reciprocal(_SCALE, "rate"),
    slips=_swapped("scale", "rate", "xbar / shape"),
    convention="The gamma distribution has shape `shape` and rate `rate`, the reciprocal of its scale.",
)

_WEIBULL_SCALE = Estimate("scale", "(sum(x^shape) / n)^(1 / shape)")
_WEIBULL_SCALE_FROM_MEAN = Estimate("scale", "xbar / gammafn(1 + 1 / shape)")
_WEIBULL_DENSITY = "shape / scale * (x / scale)^(shape - 1) * e^(-(x / scale)^shape)"
_WEIBULL_SCORE = "n / shape - n * ln(scale) + sum_ln - sum((x / scale)^shape * ln(x / scale))"

WEIBULL = replace(
    GAMMA,
    name="weibull",
    parameters=(replace(_SHAPE, symbol="k"), _SCALE),
    density=_WEIBULL_DENSITY,
    loglik="n * ln(shape) - n * shape * ln(scale) + (shape - 1) * sum_ln - sum((x / scale)^shape)",
    scores={"shape": _WEIBULL_SCORE, "scale": "shape / scale * (sum((x / scale)^shape) - n)"},
    information={
        "shape": "n * (pi^2 / 6 + digamma(2)^2) / shape^2",
        "scale": "n * shape^2 / scale^2",
        "cross": "-(n * digamma(2) / scale)",
    },
    moments={
        "mean": "scale * gammafn(1 + 1 / shape)",
        "variance": "scale^2 * (gammafn(1 + 2 / shape) - gammafn(1 + 1 / shape)^2)",
    },
    # Both starts use that the logarithm of an observation has a standard deviation of 1.28 over the shape.
    mle=(
        Fit(
            (
                Estimate(
                    "shape",
                    equation="1 / shape + mean_ln - sum(x^shape * ln(x)) / sum(x^shape)",
                    start="1.28 / sqrt(sum((ln(x) - mean_ln)^2) / n)",
                ),
                _WEIBULL_SCALE,
            ),
            algebra=(
                "The second equation gives `scale^shape = sum(x^shape) / n`. Putting that into the first "
                "leaves an equation in `shape` alone.",
            ),
            why_maximum="What is left of the score falls steadily from positive to negative, so its one zero "
            "is the maximum.",
            needs=VARIED,
        ),
        Fit(
            (replace(_WEIBULL_SCALE, standard_error="scale / (shape * sqrt(n))"),),
            why_maximum=RISES_THEN_FALLS,
        ),
        Fit(
            (Estimate("shape", equation=_WEIBULL_SCORE, start="1.28 / sqrt(sum(ln(x / scale)^2) / n)"),),
            why_maximum=CONCAVE.format("-(n / shape^2) - sum((x / scale)^shape * ln(x / scale)^2)"),
            needs={"any(x != scale)": "every value equals the scale, so the likelihood has no maximum"},
        ),
    ),
    mom=(
        Fit(
            (
                Estimate(
                    "shape",
                    equation="lgamma(1 + 2 / shape) - 2 * lgamma(1 + 1 / shape) - ln(1 + variance / xbar^2)",
                    start="xbar / sqrt(variance)",
                ),
                _WEIBULL_SCALE_FROM_MEAN,
            ),
            algebra=(
                "Dividing the variance by the squared mean removes `scale`:",
                "$$gammafn(1 + 2 / shape) / gammafn(1 + 1 / shape)^2 = 1 + variance / xbar^2",
            ),
            matches=("mean", "variance"),
            needs=VARIED,
        ),
        Fit((_WEIBULL_SCALE_FROM_MEAN,)),
    ),
    has_other_observed_information=True,
    restated=(),
    slips=(
        Slip(
            "mean for scale",
            "This is the sample mean. A Weibull distribution's scale is its mean only when the shape is 1.",
            {"scale": "xbar"},
        ),
    ),
    convention=_DENSITY.format(_WEIBULL_DENSITY, "shape `shape` and scale `scale`"),
    unsolved={"mom": "two shapes can give the same mean, so leave the scale unknown or use mle"},
    sampler=lambda rng, shape, scale, size: scale * rng.weibull(shape, size),
)
