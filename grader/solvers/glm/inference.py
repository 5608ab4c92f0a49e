"""Standard errors, Wald tests and intervals, ratios, and the fit at a new point."""

from grader.formula.latex import symbol_for
from grader.formula.scoring import LOGIT
from grader.formula.tree import Expr
from grader.solvers.glm.families import Family
from grader.solvers.intervals import add_interval
from grader.solvers.large_sample import add_normal_critical_value
from grader.solvers.regression.coefficients import combination, symbol
from grader.solvers.regression.columns import Point, design
from grader.solvers.regression.inference import variance_at_point
from grader.solvers.regression.model import Model
from grader.solvers.steps import Steps


def add(steps: Steps, model: Model, family: Family, level: Expr) -> None:
    steps.add("w", family.variance, "w_i", why="An observation's weight is its variance under the fit.", exact=True)
    steps.add("weighted_design", design(model, "w"), r"\mathbf{W}\mathbf{X}", silent=True)
    why = r"With the weights on the diagonal of $\mathbf{W}$, the information at the estimate is"
    steps.add("information", "times(transpose(design), weighted_design)", r"\mathbf{J}", why=why)
    why = "In a large sample, its inverse is the covariance matrix of the estimates."
    steps.add("covariance", "inverse(information)", r"\mathbf{C}", why=why)
    steps.add("covariance_in_r", f"{family.function}_covariance_in_r(design, counts)", r"\mathbf{C}", silent=True)
    add_normal_critical_value(steps, level)
    steps.blanks["ratio"] = steps.say(family.ratio)
    for place, number in enumerate(model.numbers, 1):
        _add_test(steps, number, place)
        if number:
            _add_ratio(steps, number)
    _add_mistakes(steps, model)


def _add_test(steps: Steps, number: int, place: int) -> None:
    b = f"b{number}"
    steps.blanks["coefficient"] = rf"\beta_{{{number}}}"
    steps.add(
        f"se_{b}",
        f"sqrt(covariance[{place}, {place}])",
        rf"\mathrm{{se}}({symbol(number)})",
        "The standard error",
        conventions=[f"sqrt(covariance_in_r[{place}, {place}])"],
        low="0",
    )
    label = "The Wald statistic for ${coefficient} = 0$"
    steps.add(f"z_{b}", f"{b} / se_{b}", f"z_{{{number}}}", label, "Measure the estimate in standard errors.")
    # A normal table is entered with two decimals, and gives four.
    steps.add(f"entry_{b}", f"-abs(z_{b})", f"-|z_{{{number}}}|", table_decimals=2, silent=True)
    steps.add(f"tail_{b}", f"pnorm(entry_{b})", rf"\Phi(-|z_{{{number}}}|)", table_decimals=4, low="0", high="1")
    steps.add(
        f"p_{b}",
        f"2 * tail_{b}",
        f"p_{{{number}}}",
        "The two-sided p-value of the Wald test of ${coefficient} = 0$",
        "The test is two-sided, so both tails count.",
        low="0",
        high="1",
        p_value=True,
    )
    add_interval(steps, b, b, f"z_crit * se_{b}", "Wald interval for ${coefficient}$")


def _add_ratio(steps: Steps, number: int) -> None:
    b = f"b{number}"
    steps.add(
        f"exp_{b}",
        f"exp({b})",
        f"e^{{{symbol(number)}}}",
        "The estimated {ratio}",
        "A coefficient adds on the scale of logarithms, so its exponential multiplies.",
        low="0",
    )
    _add_transformed_limits(steps, f"exp_{b}", b, "exp(eta)", "Wald interval for the {ratio} $e^{{coefficient}}$")


def _add_transformed_limits(steps: Steps, name: str, source: str, formula: str, what: str) -> None:
    """Puts each limit of the interval `source` through a formula in `eta`."""
    steps.blanks["interval"] = steps.say(what)
    why = "Transform each limit in the same way as the estimate."
    for end, letter, label in (
        ("low", "L'", "The lower limit of the {level} {interval}"),
        ("high", "U'", "The upper limit of the {level} {interval}"),
    ):
        steps.add(f"{name}_{end}", formula.replace("eta", f"{source}_{end}"), letter, label, why, low="0")


def _add_mistakes(steps: Steps, model: Model) -> None:
    names = [f"b{number}" for number in model.numbers]
    steps.mistake(
        "variance for standard error",
        "A variance stands where its square root, the standard error, is needed.",
        **{f"se_{b}": f"covariance[{place}, {place}]" for place, b in enumerate(names, 1)},
    )
    steps.mistake(
        "one tail for a two-sided test",
        "Only one tail was counted. A two-sided test uses both tails.",
        **{f"p_{b}": f"tail_{b}" for b in names},
    )
    steps.mistake(
        "coefficient for ratio",
        "This is on the scale of logarithms. Raise e to this power to get the ratio.",
        **{f"exp_{b}{end}": f"{b}{end}" for b in names for end in ("", "_low", "_high")},
    )


def add_prediction(
    steps: Steps, model: Model, family: Family, letters: dict[str, str], point: Point, exposure: Expr | None
) -> None:
    values = point.add_predictors(letters)
    steps.add(
        "eta",
        combination(model, values),
        r"\hat{\eta}_0",
        "The linear predictor at {point}",
        "Put the new values into the fitted equation.",
    )
    variance = variance_at_point(steps, model, values, "covariance")
    steps.add(
        "se_eta",
        f"sqrt({variance})",
        r"\mathrm{se}(\hat{\eta}_0)",
        "The standard error of the linear predictor at {point}",
        conventions=[f"sqrt({variance.replace('covariance', 'covariance_in_r')})"],
        low="0",
    )
    add_interval(steps, "eta", "eta", "z_crit * se_eta", "Wald interval for the linear predictor at {point}")
    formula, what = family.inverse_link, family.fit_label
    if exposure and point.fixes(exposure):
        point.add("at_size", exposure, family.size_letter)
        formula = f"at_size * {formula}"
    elif exposure:
        what = "fitted rate, per unit of exposure, at {point}"
    steps.blanks["fit"] = steps.say(what)
    is_probability = family.link is LOGIT
    steps.add(
        "fit",
        formula,
        symbol_for(f"{family.letter}_hat_0"),
        "The {fit}",
        "Undo the link.",
        also=["exp(eta) / (1 + exp(eta))"] if is_probability else [],
        low="0",
        high="1" if is_probability else None,
    )
    _add_transformed_limits(steps, "ci", "eta", formula, "interval for the {fit}, from that for the linear predictor")
    message = "This is the linear predictor. Undo the link to get back to the scale of the response."
    steps.mistake("link not undone", message, fit="eta", ci_low="eta_low", ci_high="eta_high")
    if is_probability:
        message = "These are the odds. The probability is the odds divided by one plus the odds."
        steps.mistake("odds for probability", message, fit="exp(eta)", ci_low="exp(eta_low)", ci_high="exp(eta_high)")
