"""Lifetimes with right censoring. `x_observed` is 1 where a lifetime ended, and 0 where it is only known to be longer.

An ended lifetime gives the likelihood its density, and a censored one its probability of lasting so long.
"""

from dataclasses import replace

from grader.solvers.distributions.common import CONCAVE, RISES_THEN_FALLS
from grader.solvers.distributions.declaration import Distribution, Estimate, Fit, Slip, Statistic
from grader.solvers.distributions.lifetimes import EXPONENTIAL, EXPONENTIAL_BY_MEAN, WEIBULL

_EVENTS = Statistic("events", "sum(x_observed)", "r", "The number of uncensored observations", low="0", is_exact=True)
_ANY_EVENT = {"events > 0": "every observation is censored, so the likelihood has no maximum"}
_ANY_TIME = {**_ANY_EVENT, "sum_x > 0": "every time is zero, so the estimate would lie outside the parameter's range"}
_IGNORED = "censoring ignored", "This counts censored times as if they had ended. Only the uncensored ones are events."
_DROPPED = "censored times dropped", "The censored times were left out. They add to the total time at risk."


def _censored(distribution: Distribution) -> Distribution:
    return replace(distribution, mom=(), is_information_observed=True, has_other_observed_information=False)


_EXPONENTIAL = replace(
    _censored(EXPONENTIAL),
    density="rate^x_observed * exp(-rate * x)",
    loglik="events * ln(rate) - rate * sum_x",
    scores={"rate": "events / rate - sum_x"},
    information={"rate": "events / rate^2"},
    statistics=(_EVENTS,),
    mle=(
        Fit(
            (Estimate("rate", "events / sum_x", standard_error="rate / sqrt(events)"),),
            why_maximum=CONCAVE.format("-(events / rate^2)"),
            needs=_ANY_TIME,
            loglik_also=("events * ln(rate) - events",),
        ),
    ),
    slips=(
        Slip(*_IGNORED, {"rate": "n / sum_x"}),
        Slip(*_DROPPED, {"rate": "events / sum(x_observed * x)"}),
        replace(EXPONENTIAL.slips[0], formulas={"rate": "sum_x / events"}),
    ),
)

_EXPONENTIAL_BY_MEAN = replace(
    _censored(EXPONENTIAL_BY_MEAN),
    density="(1 / mean)^x_observed * e^(-x / mean)",
    loglik="-events * ln(mean) - sum_x / mean",
    scores={"mean": "-(events / mean) + sum_x / mean^2"},
    information={"mean": "2 * sum_x / mean^3 - events / mean^2"},
    statistics=(_EVENTS,),
    mle=(
        Fit(
            (Estimate("mean", "sum_x / events", standard_error="mean / sqrt(events)"),),
            why_maximum=RISES_THEN_FALLS,
            needs=_ANY_TIME,
        ),
    ),
    slips=(
        Slip(*_IGNORED, {"mean": "sum_x / n"}),
        Slip(*_DROPPED, {"mean": "sum(x_observed * x) / events"}),
        replace(EXPONENTIAL_BY_MEAN.slips[0], formulas={"mean": "events / sum_x"}),
    ),
)

_SCALE = Estimate("scale", "(sum(x^shape) / events)^(1 / shape)")
_HAZARDS = "sum((x / scale)^shape)"
_SHAPE_SCORE = "events / shape - events * ln(scale) + sum_ln - sum((x / scale)^shape * ln(x / scale))"
_SHAPE_INFORMATION = "events / shape^2 + sum((x / scale)^shape * ln(x / scale)^2)"
_START = "1.28 / sqrt(sum((ln(x) - sum_ln / events)^2) / n)"

_WEIBULL = replace(
    _censored(WEIBULL),
    density="(shape / scale * (x / scale)^(shape - 1))^x_observed * e^(-(x / scale)^shape)",
    loglik=f"events * ln(shape) - events * shape * ln(scale) + (shape - 1) * sum_ln - {_HAZARDS}",
    scores={"shape": _SHAPE_SCORE, "scale": f"shape / scale * ({_HAZARDS} - events)"},
    information={
        "shape": _SHAPE_INFORMATION,
        "scale": f"shape / scale^2 * ((shape + 1) * {_HAZARDS} - events)",
        "cross": f"(events - {_HAZARDS} - shape * sum((x / scale)^shape * ln(x / scale))) / scale",
    },
    statistics=(
        _EVENTS,
        Statistic("sum_ln", "sum(x_observed * ln(x))", label="The sum of the logarithms of the uncensored times"),
    ),
    mle=(
        Fit(
            (
                Estimate(
                    "shape",
                    equation="1 / shape + sum_ln / events - sum(x^shape * ln(x)) / sum(x^shape)",
                    start=_START,
                ),
                _SCALE,
            ),
            algebra=(
                "The second equation gives `scale^shape = sum(x^shape) / events`. Putting that into the first "
                "leaves an equation in `shape` alone.",
            ),
            why_maximum=WEIBULL.mle[0].why_maximum,
            needs={
                **_ANY_EVENT,
                "sum(x_observed * (x_max - x)) > 0": "only the longest time is uncensored, so no shape fits best",
            },
        ),
        Fit(
            (replace(_SCALE, standard_error="scale / (shape * sqrt(events))"),),
            why_maximum=RISES_THEN_FALLS,
            needs=_ANY_EVENT,
        ),
        Fit(
            (replace(WEIBULL.mle[2].estimates[0], equation=_SHAPE_SCORE),),
            why_maximum=CONCAVE.format(f"-({_SHAPE_INFORMATION})"),
            needs={**_ANY_EVENT, **WEIBULL.mle[2].needs},
        ),
    ),
    slips=(Slip(*_IGNORED, {"events": "n", "sum_ln": "sum(ln(x))"}), *WEIBULL.slips),
)

_FORMS = ((EXPONENTIAL, _EXPONENTIAL), (EXPONENTIAL_BY_MEAN, _EXPONENTIAL_BY_MEAN), (WEIBULL, _WEIBULL))


def censored(distribution: Distribution) -> Distribution | None:
    """Its form for censored data, if it has one."""
    return next((form for plain, form in _FORMS if plain is distribution), None)
