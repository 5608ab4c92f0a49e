"""Means, sums of squares and the correlation."""

from grader.formula.latex import symbol_for
from grader.solvers.regression import weighted
from grader.solvers.regression.columns import blank_of, predictors
from grader.solvers.regression.model import Model
from grader.solvers.steps import Steps


def add(steps: Steps, model: Model, letters: dict[str, str]) -> None:
    steps.add("n", "count(y)", "n", "The number of observations", low="1", exact=True, silent=True, summary=True)
    if model.weights:
        weighted.add_summaries(steps, model, letters)
        return
    columns = [*predictors(model), "y"]
    for column in columns:
        _add_mean(steps, column, letters[column])
    if len(model.terms) > 1:
        _add_squares(steps, "y", letters["y"])
        return
    _add_squares(steps, "x", letters["x"])
    _add_products(steps, letters["x"], letters["y"], model.is_line)
    _add_squares(steps, "y", letters["y"])
    x, y = symbol_for(letters["x"]), symbol_for(letters["y"])
    steps.add("cov", "sxy / (n - 1)", f"s_{{{x}{y}}}", "The sample covariance", summary=True)
    steps.add(
        "r", "sxy / sqrt(sxx * syy)", "r", "The correlation coefficient",
        "The correlation scales the sum of products by the spread of both variables.",
        also=["cov / (sx * sy)", *(["b1 * sx / sy", "sign(sxy) * sqrt(r2)"] if model.is_line else [])],
        low="-1", high="1", needs={"sxx * syy > 0": "a constant column has no correlation"}, summary=True,
    )  # fmt: skip


def _name_column(steps: Steps, column: str) -> None:
    steps.blanks["column"] = steps.blanks[blank_of(column)]


def _add_mean(steps: Steps, column: str, letter: str) -> None:
    _name_column(steps, column)
    entry = symbol_for(letter, True)
    steps.add(f"sum_{column}", f"sum({column})", rf"\sum {entry}", "The sum of {column}", silent=True, summary=True)
    steps.add(
        f"{column}bar", f"sum_{column} / n", symbol_for(f"{letter}bar"), "The mean of {column}",
        low=f"min({column})", high=f"max({column})", summary=True,
    )  # fmt: skip


def _add_squares(steps: Steps, column: str, letter: str) -> None:
    _name_column(steps, column)
    plain, squares, raw = symbol_for(letter), f"s{column}{column}", f"sum_{column}2"
    steps.add(
        raw, f"sum({column}^2)", rf"\sum {symbol_for(letter, True)}^2", "The sum of the squares of {column}",
        low="0", summary=True,
    )  # fmt: skip
    steps.add(
        squares, f"sum(({column} - {column}bar)^2)", f"S_{{{plain}{plain}}}",
        "The sum of squared deviations of {column}", "Add up the squared deviations of {column} from its mean.",
        shortcuts=[f"{raw} - sum_{column}^2 / n", f"{raw} - n * {column}bar^2"],
        from_typed={f"(n - 1) * s{column}^2": f"s{column}", f"(n - 1) * var_{column}": f"var_{column}"},
        low="0", summary=True,
    )  # fmt: skip
    steps.add(
        f"var_{column}", f"{squares} / (n - 1)", f"s_{{{plain}}}^2", "The sample variance of {column}",
        from_typed={f"s{column}^2": f"s{column}"}, low="0", summary=True,
    )  # fmt: skip
    steps.add(
        f"s{column}", f"sqrt(var_{column})", f"s_{{{plain}}}", "The sample standard deviation of {column}",
        low="0", summary=True,
    )  # fmt: skip


def _add_products(steps: Steps, x: str, y: str, is_line: bool) -> None:
    symbol = rf"\sum {symbol_for(x, True)}\,{symbol_for(y, True)}"
    steps.add("sum_xy", "sum(x * y)", symbol, "The sum of products", summary=True)
    steps.add(
        "sxy", "sum((x - xbar) * (y - ybar))", f"S_{{{symbol_for(x)}{symbol_for(y)}}}",
        "The sum of products of deviations", "Add up the products of the two deviations.",
        shortcuts=["sum_xy - sum_x * sum_y / n", "sum_xy - n * xbar * ybar"],
        from_typed={"(n - 1) * r * sx * sy": "r", "r * sqrt(sxx * syy)": "r", "(n - 1) * cov": "cov"}
        | ({"b1 * sxx": "b1"} if is_line else {}),
        summary=True,
    )  # fmt: skip
