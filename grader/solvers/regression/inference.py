"""The analysis of variance, standard errors, tests and intervals."""

from grader.formula.latex import symbol_for
from grader.formula.tree import Expr
from grader.solvers.intervals import add_interval
from grader.solvers.regression.coefficients import combination, symbol
from grader.solvers.regression.columns import Point
from grader.solvers.regression.model import Model
from grader.solvers.steps import Steps

IMPERFECT = {"sse > 0": "the fit is perfect, so there is no error to test against"}


def add(steps: Steps, model: Model, letters: dict[str, str], level: Expr) -> None:
    add_sums_of_squares(steps, model)
    _add_ratios(steps, model)
    steps.add_level(level)
    steps.add(
        "t_crit", "qt(tail_end, df)", "t^*", "The critical value for a {level} interval",
        "Read the two-sided critical value from a $t$ table.", low="0", table_decimals=2,
    )  # fmt: skip
    for place, number in enumerate(model.numbers, 1):
        _add_coefficient_tests(steps, model, number, place)


def add_sums_of_squares(steps: Steps, model: Model) -> None:
    is_single = len(model.terms) == 1
    if model.has_intercept:
        total, why = "syy", "The total sum of squares measures the response's spread about its mean."
        from_slope, from_fitted = ["b1 * sxy", "b1^2 * sxx", "sxy^2 / sxx"], model.summed("(fitted - ybar)^2")
    else:
        total, why = "sum_y2", "Without an intercept, the total sum of squares is taken about zero."
        from_slope, from_fitted = ["b1 * sum_xy", "b1^2 * sum_x2", "sum_xy^2 / sum_x2"], model.summed("fitted^2")
        convention = steps.say("With no intercept, sums of squares, $R^2$ and $F$ are taken about zero.")
        steps.working.conventions_of |= {steps.key("sst"): convention, steps.key("ssr"): convention}
    steps.add(
        "sst", total, r"\mathrm{SST}", "The total sum of squares", why, from_typed={"ssr + sse": "ssr sse"}, low="0"
    )
    printed, *others = [*from_slope, from_fitted] if is_single else [from_fitted]
    steps.add(
        "ssr", printed, r"\mathrm{SSR}", "The regression sum of squares",
        "The regression sum of squares is the part of the total that the model accounts for.",
        also=["sst - sse", *others], from_typed={"r2 * sst": "r2"}, low="0",
    )  # fmt: skip
    products = ["b0 * sum_y"] if model.has_intercept else []
    products += ["b1 * sum_xy"] if is_single else [f"b{j} * {model.summed(f'x{j} * y')}" for j in model.numbers if j]
    steps.add(
        "sse", model.summed("residual^2"), r"\mathrm{SSE}", "The error sum of squares",
        "The error sum of squares is what the fit leaves unexplained.",
        also=["sst - ssr", "(1 - r^2) * sst"] if model.is_line else ["sst - ssr"],
        fragile=[f"sum_y2 - {' - '.join(products)}"],
        from_typed={"(1 - r2) * sst": "r2", "df * s^2": "s", "df * mse": "mse"}, low="0",
    )  # fmt: skip


def _add_ratios(steps: Steps, model: Model) -> None:
    size, is_single = len(model.numbers), len(model.terms) == 1
    steps.add("k", str(len(model.terms)), "k", exact=True, silent=True)
    steps.add(
        "df", f"n - {size}", r"\mathrm{df}", "The error degrees of freedom",
        "Each estimated coefficient uses up one degree of freedom.", low="1", exact=True,
        needs={f"n > {size}": f"estimating the error needs more than {size} observations"},
    )  # fmt: skip
    steps.add("mse", "sse / df", r"\mathrm{MSE}", "The mean squared error", from_typed={"s^2": "s"}, low="0")
    steps.add("s", "sqrt(mse)", "s", "The residual standard error", low="0")
    steps.add("msr", "ssr / k", r"\mathrm{MSR}", "The regression mean square", low="0")
    steps.add(
        "r2", "1 - sse / sst", "R^2", "The coefficient of determination",
        "$R^2$ is the share of the total sum of squares that the model accounts for.",
        also=["ssr / sst", "r^2"] if model.is_line else ["ssr / sst"], low="0", high="1",
        needs={"sst > 0": "the response is constant, so R² is undefined"},
    )  # fmt: skip
    if len(model.terms) > 1:
        steps.add("r", "sqrt(r2)", "R", "The multiple correlation coefficient", low="0", high="1")
    total_freedom = "(n - 1)" if model.has_intercept else "n"
    steps.add(
        "r2_adj", f"1 - (1 - r2) * {total_freedom} / df", r"R^2_{\mathrm{adj}}",
        "The adjusted coefficient of determination", "The adjustment charges for each coefficient.",
        also=[f"1 - mse / (sst / {total_freedom})"], high="1",
    )  # fmt: skip
    steps.add(
        "f", "msr / mse", "F", "The overall test statistic",
        "$F$ compares the explained with the unexplained variation, each per degree of freedom.",
        also=["(r2 / k) / ((1 - r2) / df)", *(["t_b1^2"] if is_single else [])], low="0", needs=IMPERFECT,
    )  # fmt: skip
    steps.add(
        "p_f", "pf_upper(f, k, df)", "p", "The p-value of the overall $F$ test",
        from_typed={"p_b1": "p_b1"} if is_single else {}, low="0", high="1", p_value=True,
    )  # fmt: skip


def _standard_errors(model: Model, number: int, place: int) -> list[str]:
    if len(model.terms) > 1:
        return [f"s * sqrt(inverted[{place}, {place}])", f"sqrt(mse * inverted[{place}, {place}])"]
    if not model.has_intercept:
        return ["s / sqrt(sum_x2)", "sqrt(mse / sum_x2)"]
    if number:
        return ["s / sqrt(sxx)", "sqrt(mse / sxx)", "s / (sx * sqrt(n - 1))"]
    share = f"1 / {model.total_weight} + xbar^2 / sxx"
    return [f"s * sqrt({share})", f"sqrt(mse * ({share}))", f"se_b1 * sqrt(sum_x2 / {model.total_weight})"]


def _add_coefficient_tests(steps: Steps, model: Model, number: int, place: int) -> None:
    b, estimate = f"b{number}", symbol(number)
    steps.blanks["coefficient"] = rf"\beta_{{{number}}}"
    formula, *routes = _standard_errors(model, number, place)
    steps.add(f"se_{b}", formula, rf"\mathrm{{se}}({estimate})", "The standard error", also=routes, low="0")
    is_slope = number == 1 and len(model.terms) == 1
    steps.add(
        f"t_{b}", f"{b} / se_{b}", "t" if is_slope else f"t_{{{number}}}",
        "The test statistic for ${coefficient} = 0$", "Measure the estimate in standard errors.",
        also=["r * sqrt(df) / sqrt(1 - r^2)"] if is_slope and model.is_line else [],
        from_typed={"sign(b1) * sqrt(f)": "f"} if is_slope else {}, needs=IMPERFECT,
    )  # fmt: skip
    steps.add(
        f"p_{b}", f"2 * pt_upper(abs(t_{b}), df)", "p" if is_slope else f"p_{{{number}}}",
        "The two-sided p-value for ${coefficient} = 0$", "The test is two-sided, so both tails count.",
        from_typed={"p_f": "p_f"} if is_slope else {}, low="0", high="1", p_value=True,
    )  # fmt: skip
    steps.blanks["target"] = rf"$\beta_{{{number}}}$"
    add_interval(steps, b, b, f"t_crit * se_{b}", "confidence interval for {target}")


def add_prediction(steps: Steps, model: Model, letters: dict[str, str], point: Point) -> None:
    values = point.add_predictors(letters)
    predicted = symbol_for(f"{letters['y']}hat_0")
    steps.add(
        "fit", combination(model, values), predicted, "The predicted {response} at {point}",
        "Put the new values into the fitted equation.",
        also=["ybar + b1 * (at_x - xbar)"] if model.is_line else [],
    )  # fmt: skip
    if len(model.terms) > 1:
        leverage = variance_at_point(steps, model, values, "inverted")
    elif model.has_intercept:
        leverage = f"1 / {model.total_weight} + (at_x - xbar)^2 / sxx"
    else:
        leverage = "at_x^2 / sum_x2"
    steps.add(
        "leverage", leverage, "h_0", "The leverage at {point}",
        "The leverage grows as the new point moves away from the data.", low="0",
    )  # fmt: skip
    steps.add(
        "se_fit", "s * sqrt(leverage)", rf"\mathrm{{se}}({predicted})",
        "The standard error of the mean response at {point}", also=["sqrt(mse * leverage)"], low="0",
    )  # fmt: skip
    add_interval(steps, "ci", "fit", "t_crit * se_fit", "confidence interval for the mean {response} at {point}")
    own, routes = "1", ["sqrt(mse + se_fit^2)", "sqrt(s^2 + se_fit^2)"]
    if model.weights:
        if not point.fixes(model.weights):  # nothing is known of a new observation's error
            return
        point.add("at_w", model.weights, letters["w"])
        own, routes = "1 / at_w", ["sqrt(mse / at_w + se_fit^2)"]
    steps.add(
        "se_pred",
        f"s * sqrt({own} + leverage)",
        r"\mathrm{se}_{\mathrm{pred}}",
        "The standard error of a prediction at {point}",
        "One new observation adds an error of its own.",
        also=[f"sqrt(mse * ({own} + leverage))", *routes],
        low="0",
    )
    add_interval(steps, "pi", "fit", "t_crit * se_pred", "prediction interval for one new {response} at {point}")


def variance_at_point(steps: Steps, model: Model, values: list[str], covariance: str) -> str:
    """Adds the new point as a vector, and returns the formula of its quadratic form in a matrix."""
    ones = ["1"] if model.has_intercept else []
    steps.add("point", f"columns([{', '.join(ones + values)}])", r"\mathbf{x}_0")
    return f"times(times(transpose(point), {covariance}), point)[1]"
