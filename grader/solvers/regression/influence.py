"""What each observation does to the fit: its leverage, its standardized residual and Cook's distance."""

from grader.solvers.regression.model import Model
from grader.solvers.steps import Steps


def add(steps: Steps, model: Model) -> None:
    if len(model.terms) > 1:
        hat = "quadratic_forms(design, inverted)"
    elif model.has_intercept:
        hat = f"1 / {model.total_weight} + (x - xbar)^2 / sxx"
    else:
        hat = "x^2 / sum_x2"
    steps.add(
        "hat",
        f"w * ({hat})" if model.weights else hat,
        "h_i",
        "The leverage",
        "An observation's leverage is the share of its own response in its fitted value.",
        low="0",
        high="1",
    )
    residual, squared = ("sqrt(w) * residual", "w * residual^2") if model.weights else ("residual", "residual^2")
    needs = {
        "sse > 0": "the fit is perfect, so the residuals have no scale",
        "hat < 1": "an observation has leverage 1, as the only one of a level has, so it cannot be left out",
    }
    steps.add(
        "standardized",
        f"{residual} / (s * sqrt(1 - hat))",
        "r_i",
        "The standardized residual",
        "Divide a residual by its own standard error, which is smaller where the leverage is high.",
        needs=needs,
    )
    size = len(model.numbers)
    steps.add("size", str(size), "p", exact=True, silent=True)
    steps.blanks["size"] = str(size)
    steps.add(
        "cooks",
        f"{squared} / (size * mse) * (hat / (1 - hat)^2)",
        "D_i",
        "Cook's distance",
        "Cook's distance measures how far the fit moves without the observation. There are $p = {size}$ coefficients.",
        low="0",
        needs=needs,
    )
    _add_mistakes(steps, model, residual, squared)


def _add_mistakes(steps: Steps, model: Model, residual: str, squared: str) -> None:
    if model.is_line:
        steps.mistake(
            "leverage without the intercept's share",
            "This is only the part that comes from the distance to the mean. Add the intercept's share.",
            hat="w * (x - xbar)^2 / sxx" if model.weights else "(x - xbar)^2 / sxx",
        )
    steps.mistake(
        "leverage left out",
        "This divides the residual by s alone. Its standard error is s times the square root of 1 - h.",
        standardized=f"{residual} / s",
    )
    steps.mistake(
        "1 - h not squared",
        "With the raw residual, Cook's distance divides by the square of 1 - h.",
        cooks=f"{squared} / (size * mse) * (hat / (1 - hat))",
    )
    if model.has_intercept:
        steps.mistake(
            "intercept not counted",
            "This divides by the number of predictors. Cook's distance divides by that of all the coefficients.",
            cooks=f"{squared} / (k * mse) * (hat / (1 - hat)^2)",
        )
