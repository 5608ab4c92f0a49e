"""The wrong methods that students of regression use most."""

from grader.solvers.regression.columns import predictors
from grader.solvers.regression.model import Model
from grader.solvers.steps import Steps


def add(steps: Steps, model: Model) -> None:
    _add_fitting(steps, model)
    _add_variation(steps, model)
    _add_inference(steps, model)


def _add_fitting(steps: Steps, model: Model) -> None:
    swapped = (
        "The roles of the two variables are swapped. Divide by the predictor's sum of squares, not the response's."
    )
    if model.is_line:
        steps.mistake(
            "x and y swapped", swapped,
            b1="sxy / syy", b0="xbar - b1 * ybar", sst="sxx", sse="sxx - b1 * sxy", se_b1="s / sqrt(syy)",
        )  # fmt: skip
        steps.mistake(
            "uncentred sums", "The sums are of the raw values. Subtract each mean first, then square or multiply.",
            sxx="sum_x2", sxy="sum_xy", syy="sum_y2",
        )  # fmt: skip
    elif len(model.terms) == 1:
        steps.mistake("x and y swapped", swapped, b1="sum_xy / sum_y2")
        steps.mistake(
            "centred sums", "This is the slope of a line with an intercept. Through the origin, use the raw sums.",
            b1="sxy / sxx",
        )  # fmt: skip
    if not model.has_intercept:
        steps.mistake(
            "centred total", "Without an intercept the total sum of squares is taken about zero, not about the mean.",
            sst="syy",
        )  # fmt: skip
    steps.mistake(
        "sign in the intercept",
        "The slope's term was added. The intercept is the mean response minus the slope times the predictor's mean.",
        b0="ybar" + "".join(f" + b{j} * {column}bar" for j, column in enumerate(predictors(model), 1)),
    )
    steps.mistake(
        "sign of a residual", "The sign is reversed. A residual is the observed value minus the fitted value.",
        residual="fitted - y",
    )  # fmt: skip


def _add_variation(steps: Steps, model: Model) -> None:
    steps.mistake(
        "n for n - 1", "This divides by n. A sample variance or covariance divides by n - 1.",
        var_x="sxx / n", var_y="syy / n", cov="sxy / n",
    )  # fmt: skip
    steps.mistake(
        "r for R²", "This is the correlation r. The coefficient of determination is its square.",
        r2="r" if model.is_line else "sqrt(1 - sse / sst)",
    )  # fmt: skip
    steps.mistake(
        "R² for r", "This is R². The correlation is its square root, with the sign of the slope.",
        r="sxy^2 / (sxx * syy)" if len(model.terms) == 1 else "r2",
    )  # fmt: skip
    steps.mistake(
        "unexplained share", "This is the share left unexplained. R² is one minus it.", r2="sse / sst"
    )  # fmt: skip
    steps.mistake(
        "variance for standard deviation", "A variance stands where its square root is needed.",
        s="mse", sx="var_x", sy="var_y",
    )  # fmt: skip
    steps.mistake(
        "standard deviation for variance", "This is a standard deviation. The variance is its square.",
        mse="sqrt(sse / df)", s="sqrt(sse / df)", var_x="sqrt(sxx / (n - 1))", sx="sqrt(sxx / (n - 1))",
        var_y="sqrt(syy / (n - 1))", sy="sqrt(syy / (n - 1))",
    )  # fmt: skip


def _add_inference(steps: Steps, model: Model) -> None:
    size = len(model.numbers)
    steps.blanks["size"] = str(size)
    for used in sorted({0, 1, 2, size - 1} - {size}):
        steps.blanks["used"] = f"n - {used}" if used else "n"
        steps.mistake(
            f"{steps.blanks['used']} degrees of freedom",
            "This uses {used} degrees of freedom. Each estimated coefficient takes one, which leaves n - {size}.",
            df=f"n - {used}",
        )
    steps.mistake(
        "z for t", "This uses the normal distribution. The error's spread is estimated, so the t distribution applies.",
        t_crit="qnorm(tail_end)", **{f"p_b{j}": f"2 * pnorm(-abs(t_b{j}))" for j in model.numbers},
    )  # fmt: skip
    steps.mistake(
        "one tail for two", "Only one tail was counted. A two-sided test or interval uses both tails.",
        t_crit="qt(level, df)", **{f"p_b{j}": f"pt_upper(abs(t_b{j}), df)" for j in model.numbers},
    )  # fmt: skip
    steps.mistake(
        "mean's interval for a prediction's",
        "This is for the mean response. One new observation varies more: add 1 under the square root.",
        se_pred="se_fit",
    )
    steps.mistake(
        "prediction's interval for the mean's",
        "This is for one new observation. For the mean response, leave out the 1 under the square root.",
        se_fit="s * sqrt(1 / at_w + leverage)" if model.weights else "s * sqrt(1 + leverage)",
    )
