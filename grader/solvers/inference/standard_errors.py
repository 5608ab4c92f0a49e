"""The standard error of a mean or of a difference of means, with its degrees of freedom."""

from grader.solvers.inference.options import listed
from grader.solvers.inference.samples import Sample
from grader.solvers.steps import Request, SolveError, Steps

_SE, _DF = r"\mathrm{se}", r"\mathrm{df}"
_UNPOOLED = "sqrt(var1 / n1 + var2 / n2)"
_POOLED_VARIANCE = "((n1 - 1) * var1 + (n2 - 1) * var2) / (n1 + n2 - 2)"
# Each rule for Welch's degrees of freedom, with what a sheet says of it.
_WELCH_RULES = {
    "exact": ("welch", "Use Welch's degrees of freedom without rounding them."),
    "floor": ("floor(welch)", "Round Welch's degrees of freedom down to a whole number."),
    "smaller": ("min(n1, n2) - 1", "For the degrees of freedom, use the smaller sample size minus one."),
}


def add_standard_error(steps: Steps, request: Request, found: list[Sample]) -> None:
    """Adds `se`, and `df` unless sigma is known."""
    is_pooled = request.one_of("variances", "equal", "unequal") == "equal"
    is_estimated_twice = len(found) == 2 and "sigma" not in request.options
    if "variances" in request.options and not is_estimated_twice:
        raise SolveError("variances", "this is for two independent samples whose sigma is not known")
    if "df" in request.options and (is_pooled or not is_estimated_twice):
        raise SolveError("df", "this is for Welch's test of two independent samples")
    if "sigma" in request.options:
        _add_known(steps, request, found)
    elif len(found) == 1:
        _add_single(steps)
    elif is_pooled:
        _add_pooled(steps)
    else:
        _add_welch(steps, request.one_of("df", *_WELCH_RULES))


def _add_known(steps: Steps, request: Request, found: list[Sample]) -> None:
    sigmas = listed(request.options["sigma"])
    if len(sigmas) not in (1, len(found)):
        raise SolveError("sigma", "give one standard deviation, or one for each sample")
    for sample, sigma in zip(found, (sigmas[0], sigmas[-1]), strict=False):
        name, formula = f"sigma{sample.number}", request.number("sigma", sigma)
        steps.add(name, formula, sample.numbered(r"\sigma"), exact=not formula.calls(), silent=not formula.calls())
        steps.require(f"{name} > 0", "sigma must be above zero")
    if len(found) == 1:
        formula_of_se, from_sample = "sigma / sqrt(n)", "s / sqrt(n)"
        _add_mistakes_with_root(steps, "sigma")
    else:
        formula_of_se, from_sample = "sqrt(sigma1^2 / n1 + sigma2^2 / n2)", _UNPOOLED
        _add_errors_added(steps, "sigma")
    steps.add("se", formula_of_se, _SE, "The standard error", "The population's spread is known.", low="0")
    message = "This uses the sample's standard deviation. The population's is known, so use that."
    steps.mistake("s for a known sigma", message, se=from_sample)


def _add_single(steps: Steps) -> None:
    why = "A mean varies less than one observation, by the square root of the sample size."
    steps.add("se", "s / sqrt(n)", _SE, "The standard error", why, also=["sqrt(s2 / n)"], low="0")
    steps.add("df", "n - 1", _DF, "The degrees of freedom", low="1", exact=True)
    _add_mistakes_with_root(steps, "s")
    steps.mistake(
        "n degrees of freedom", "Estimating the mean takes one degree of freedom, which leaves n - 1.", df="n"
    )


def _add_mistakes_with_root(steps: Steps, spread: str) -> None:
    steps.mistake(
        "standard deviation for standard error",
        "This uses the spread of one observation. For a mean, divide it by the square root of n.",
        se=spread,
    )
    steps.mistake("n for its root", "This divides by n. Divide by the square root of n.", se=f"{spread} / n")


def _add_errors_added(steps: Steps, spread: str) -> None:
    steps.mistake(
        "standard errors added",
        "The two standard errors were added. Add their squares, and then take the root.",
        se=f"{spread}1 / sqrt(n1) + {spread}2 / sqrt(n2)",
    )


def _add_pooled(steps: Steps) -> None:
    steps.add("df", "n1 + n2 - 2", _DF, "The degrees of freedom", low="1", exact=True)
    steps.add(
        "sp2",
        _POOLED_VARIANCE,
        "s_p^2",
        "The pooled variance",
        "Both samples estimate one variance, so weight each by its degrees of freedom.",
        also=["((n1 - 1) * s1^2 + (n2 - 1) * s2^2) / (n1 + n2 - 2)"],
        from_typed={"sp^2": "sp", "((n1 - 1) * var1 + (n2 - 1) * var2) / df": "df"},
        low="0",
    )
    steps.add("sp", "sqrt(sp2)", "s_p", "The pooled standard deviation", low="0")
    routes = ["sqrt(sp2 * (1 / n1 + 1 / n2))", "sqrt(sp2 / n1 + sp2 / n2)"]
    steps.add("se", "sp * sqrt(1 / n1 + 1 / n2)", _SE, "The standard error", also=routes, low="0")
    steps.state("Assume that the two populations have equal variances.", "sp2", "df")
    steps.mistake("variances not pooled", "The variances are assumed equal, so pool them first.", se=_UNPOOLED)
    steps.mistake("variance for pooled spread", "The pooled variance stands where its root is needed.", sp="sp2")


def _add_welch(steps: Steps, named: str | None) -> None:
    for j in "12":
        why = "Each mean has a variance of its own."
        steps.add(f"v{j}", f"var{j} / n{j}", f"v_{j}", why=why, also=[f"s{j}^2 / n{j}"], low="0")
    why = "The samples are independent, so the variances of their means add."
    steps.add("se", "sqrt(v1 + v2)", _SE, "The standard error", why, low="0")
    steps.add(
        "welch",
        "(v1 + v2)^2 / (v1^2 / (n1 - 1) + v2^2 / (n2 - 1))",
        r"\nu",
        why="Welch's formula gives the degrees of freedom.",
        also=["se^4 / (v1^2 / (n1 - 1) + v2^2 / (n2 - 1))"],
        low="1",
    )
    if named:
        formula, sentence = _WELCH_RULES[named]
        steps.add("df", formula, _DF, "The degrees of freedom", sentence, low="1", exact=named != "exact")
        steps.state(sentence, "df")
    else:
        why = "Rounding them to a whole number is right too, and so is the smaller sample size minus one."
        others = ["floor(welch)", "round(welch)", "min(n1, n2) - 1"]
        steps.add("df", "welch", _DF, "The degrees of freedom", why, conventions=others, low="1")
    steps.state("Do not assume that the two populations have equal variances.", "v1")
    steps.mistake(
        "variances pooled",
        "This is the pooled test. The variances are not assumed equal, so keep them apart.",
        se=f"sqrt({_POOLED_VARIANCE} * (1 / n1 + 1 / n2))",
        df="n1 + n2 - 2",
    )
    _add_errors_added(steps, "s")
