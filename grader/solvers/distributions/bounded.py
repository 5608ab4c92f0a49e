"""Distributions whose support has an end that matters: uniform, Pareto and beta."""

from grader.solvers.distributions.common import CONCAVE, MEAN_LN, NOT_ALL_ZERO, POSITIVE, SUM_LN, VARIED
from grader.solvers.distributions.declaration import (
    Accuracy,
    Distribution,
    Estimate,
    Fit,
    Parameter,
    Slip,
    Statistic,
)

UNIFORM = Distribution(
    name="uniform",
    parameters=(Parameter("theta", r"\theta", "the upper end"),),
    density="1 / theta",
    support={"x >= 0": "a value is negative, and this uniform distribution starts at 0"},
    loglik="-n * ln(theta)",
    scores={"theta": "-(n / theta)"},
    information={},
    moments={"mean": "theta / 2"},
    mle=(
        Fit(
            (
                Estimate(
                    "theta",
                    "x_max",
                    accuracy=Accuracy("-theta / (n + 1)", "n * theta^2 / ((n + 1)^2 * (n + 2))"),
                    is_on_boundary=True,
                ),
            ),
            algebra=(
                "This holds only for `theta >= x_max`: a smaller `theta` could not have given the largest "
                "value, and has likelihood 0. The log-likelihood falls as `theta` grows, so no derivative is "
                "zero, and the maximum is at the smallest `theta` that the data allow.",
            ),
            needs=NOT_ALL_ZERO,
        ),
    ),
    mom=(Fit((Estimate("theta", "2 * xbar", accuracy=Accuracy("0", "theta^2 / (3 * n)")),), needs=NOT_ALL_ZERO),),
    slips=(
        Slip(
            "mean for the upper end",
            "This is the sample mean, which estimates the middle of the interval and not its upper end.",
            {"theta": "xbar"},
        ),
    ),
    convention="The distribution is uniform from 0 to `theta`.",
    draw_arguments=("low", "high"),
    sampler=lambda rng, low, high, size: rng.uniform(low, high, size),
    drawable=lambda low, high: low <= high,
    draw_rule="a low that is not above its high",
)

_PARETO_DENSITY = "shape * minimum^shape / x^(shape + 1)"
_SMALLEST = Estimate("minimum", "x_min", is_on_boundary=True)
_UP_TO_THE_SMALLEST = (
    "The log-likelihood rises with `minimum`, but a `minimum` above the smallest value has likelihood 0. "
    "So the maximum is on that boundary, and not where a derivative is zero."
)
_MINIMUM_FROM_MEAN = Estimate("minimum", "xbar * (shape - 1) / shape")
_ABOVE_MINIMUM = {"x_max > minimum": "every value equals the minimum, so the shape has no finite estimate"}


def _pareto_shape(accuracy: Accuracy) -> Estimate:
    return Estimate(
        "shape", "n / sum(ln(x / minimum))",
        also=("n / (sum_ln - n * ln(minimum))", "1 / (mean_ln - ln(minimum))"),
        standard_error="shape / sqrt(n)", accuracy=accuracy,
    )  # fmt: skip


PARETO = Distribution(
    name="pareto",
    parameters=(Parameter("shape", r"\alpha", "the shape"), Parameter("minimum", "c", "the minimum")),
    density=_PARETO_DENSITY,
    support={**POSITIVE, "x >= minimum": "a value lies below the distribution's minimum"},
    loglik="n * ln(shape) + n * shape * ln(minimum) - (shape + 1) * sum_ln",
    scores={"shape": "n / shape + n * ln(minimum) - sum_ln", "minimum": "n * shape / minimum"},
    information={"shape": "n / shape^2"},
    moments={
        "mean": "shape * minimum / (shape - 1)",
        "variance": "shape * minimum^2 / ((shape - 1)^2 * (shape - 2))",
    },
    statistics=(SUM_LN, MEAN_LN),
    mle=(
        Fit(
            (
                _SMALLEST,
                _pareto_shape(Accuracy("2 * shape / (n - 2)", "n^2 * shape^2 / ((n - 2)^2 * (n - 3))", 4)),
            ),
            algebra=(_UP_TO_THE_SMALLEST,),
            why_maximum="In `shape` the second derivative is `-(n / shape^2) < 0`, so this is the maximum.",
            needs=VARIED,
        ),
        Fit(
            (_pareto_shape(Accuracy("shape / (n - 1)", "n^2 * shape^2 / ((n - 1)^2 * (n - 2))", 3)),),
            why_maximum=CONCAVE.format("-(n / shape^2)"),
            needs=_ABOVE_MINIMUM,
        ),
        Fit((_SMALLEST,), algebra=(_UP_TO_THE_SMALLEST,)),
    ),
    mom=(
        Fit(
            (Estimate("shape", "1 + sqrt(1 + xbar^2 / variance)"), _MINIMUM_FROM_MEAN),
            algebra=(
                "Dividing the squared mean by the variance leaves `shape * (shape - 2)`. The variance exists "
                "only for `shape > 2`, which picks the larger root.",
            ),
            matches=("mean", "variance"),
            needs=VARIED,
        ),
        Fit((Estimate("shape", "xbar / (xbar - minimum)"),), needs=_ABOVE_MINIMUM),
        Fit((_MINIMUM_FROM_MEAN,), needs={"shape > 1": "with a shape of 1 or less there is no mean to match"}),
    ),
    convention=f"The density is `{_PARETO_DENSITY}` for `x >= minimum`, with shape `shape`.",
    draw_arguments=("shape", "minimum"),
    sampler=lambda rng, shape, minimum, size: minimum * (1 + rng.pareto(shape, size)),
    drawable=lambda shape, minimum: (shape > 0) & (minimum > 0),
    draw_rule="a positive shape and minimum",
)

_ALPHA_EQUATION = "digamma(alpha + beta) - digamma(alpha) + mean_ln"
_BETA_EQUATION = "digamma(alpha + beta) - digamma(beta) + sum_ln_rest / n"
_ALPHA_FROM_BETA, _BETA_FROM_ALPHA = "beta * xbar / (1 - xbar)", "alpha * (1 - xbar) / xbar"
_BETA_TOTAL = "(xbar * (1 - xbar) / (sum((x - xbar)^2) / n) - 1)"

BETA = Distribution(
    name="beta",
    parameters=(
        Parameter("alpha", r"\alpha", "the first shape"),
        Parameter("beta", r"\beta", "the second shape"),
    ),
    density="gammafn(alpha + beta) / (gammafn(alpha) * gammafn(beta)) * x^(alpha - 1) * (1 - x)^(beta - 1)",
    support={"0 < x < 1": "a value does not lie strictly between 0 and 1"},
    loglik="n * (lgamma(alpha + beta) - lgamma(alpha) - lgamma(beta))"
    " + (alpha - 1) * sum_ln + (beta - 1) * sum_ln_rest",
    scores={
        "alpha": "n * (digamma(alpha + beta) - digamma(alpha)) + sum_ln",
        "beta": "n * (digamma(alpha + beta) - digamma(beta)) + sum_ln_rest",
    },
    information={
        "alpha": "n * (trigamma(alpha) - trigamma(alpha + beta))",
        "beta": "n * (trigamma(beta) - trigamma(alpha + beta))",
        "cross": "-n * trigamma(alpha + beta)",
    },
    moments={
        "mean": "alpha / (alpha + beta)",
        "variance": "alpha * beta / ((alpha + beta)^2 * (alpha + beta + 1))",
    },
    statistics=(SUM_LN, Statistic("sum_ln_rest", "sum(ln(1 - x))"), MEAN_LN),
    mle=(
        Fit(
            (
                Estimate("alpha", equation=_ALPHA_EQUATION, start=f"xbar * {_BETA_TOTAL}"),
                Estimate("beta", equation=_BETA_EQUATION, start=f"(1 - xbar) * {_BETA_TOTAL}"),
            ),
            why_maximum="The matrix of second derivatives is minus the information, whatever the data. So "
            "the log-likelihood is concave, and the solution is its maximum.",
            needs=VARIED,
        ),
        *(
            Fit(
                (Estimate(name, equation=equation, start=start),),
                why_maximum=CONCAVE.format(f"n * (trigamma(alpha + beta) - trigamma({name}))"),
            )
            for name, equation, start in (
                ("alpha", _ALPHA_EQUATION, _ALPHA_FROM_BETA),
                ("beta", _BETA_EQUATION, _BETA_FROM_ALPHA),
            )
        ),
    ),
    mom=(
        Fit(
            (
                Estimate("alpha", "xbar * total", also=(_ALPHA_FROM_BETA,)),
                Estimate("beta", "(1 - xbar) * total", also=(_BETA_FROM_ALPHA, "total - alpha")),
            ),
            algebra=(
                "With `total = alpha + beta`, the second equation reads `xbar * (1 - xbar) / (total + 1) = "
                "variance`. That gives `total`, and the first equation shares it out.",
            ),
            matches=("mean", "variance"),
            steps=(Statistic("total", "xbar * (1 - xbar) / variance - 1", "c", low="0"),),
            needs=VARIED,
        ),
        Fit((Estimate("alpha", _ALPHA_FROM_BETA),)),
        Fit((Estimate("beta", _BETA_FROM_ALPHA),)),
    ),
    draw_arguments=("alpha", "beta"),
    sampler=lambda rng, alpha, beta, size: rng.beta(alpha, beta, size),
    drawable=lambda alpha, beta: (alpha > 0) & (beta > 0),
    draw_rule="a positive alpha and beta",
)
