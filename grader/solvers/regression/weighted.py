"""Weighted least squares: the weights, the weighted summaries, and the wrong ways to weigh."""

from grader.formula.latex import symbol_for
from grader.formula.tree import Name
from grader.solvers.regression import columns
from grader.solvers.regression.model import Model
from grader.solvers.steps import Steps

_WRONG_WEIGHTS = (
    ("weights ignored", "Every observation was counted alike. Multiply each term of each sum by its weight.", "w^0"),
    ("weights inverted", "This divides by the weights. Multiply by them: a precise observation counts more.", "1 / w"),
    ("weights squared", "Each weight was used twice. It multiplies the squared residual, not the residual.", "w^2"),
)


def add_weights(steps: Steps, model: Model) -> str:
    """Returns their letter."""
    assert model.weights
    letter = "omega" if "w" in model.names | model.response.names | model.weights.names else "w"
    if isinstance(model.weights, Name) and len(model.weights.id) == 1:
        letter = model.weights.id
    columns.add_column(steps, model, "w", model.weights, letter)
    steps.blanks["weights"] = f"${model.written(model.weights)}$"
    steps.working.conventions.append(steps.say("Use weighted least squares, with the weights {weights}."))
    steps.require("count(w) == count(y)", "the weights and the observations differ in number")
    steps.require("w > 0", "a weight is zero or negative")
    return letter


def add_summaries(steps: Steps, model: Model, letters: dict[str, str]) -> None:
    weight = symbol_for(letters["w"], True)
    steps.add("sum_w", "sum(w)", rf"\sum {weight}", "The sum of the weights", low="0", summary=True)
    is_single = len(model.terms) == 1
    for column in [*columns.predictors(model), "y"]:
        steps.blanks["column"] = steps.blanks[columns.blank_of(column)]
        entry, plain = symbol_for(letters[column], True), symbol_for(letters[column])
        total, raw = f"sum_{column}", f"sum_{column}2"
        steps.add(total, f"sum(w * {column})", rf"\sum {weight}\,{entry}", "The weighted sum of {column}", summary=True)
        steps.add(
            f"{column}bar",
            f"{total} / sum_w",
            symbol_for(f"{letters[column]}bar"),
            "The weighted mean of {column}",
            low=f"min({column})",
            high=f"max({column})",
            summary=True,
        )
        if is_single or column == "y":
            label = "The weighted sum of the squares of {column}"
            steps.add(raw, f"sum(w * {column}^2)", rf"\sum {weight}\,{entry}^2", label, low="0", summary=True)
            steps.add(
                f"s{column}{column}",
                f"sum(w * ({column} - {column}bar)^2)",
                f"S_{{{plain}{plain}}}",
                "The weighted sum of squared deviations of {column}",
                "Weigh the squared deviations of {column} from its weighted mean, and add.",
                shortcuts=[f"{raw} - {total}^2 / sum_w", f"{raw} - sum_w * {column}bar^2"],
                low="0",
                summary=True,
            )
    if is_single:
        _add_products(steps, model, letters)


def _add_products(steps: Steps, model: Model, letters: dict[str, str]) -> None:
    entries = r"\,".join(symbol_for(letters[column], True) for column in "wxy")
    steps.add("sum_xy", "sum(w * x * y)", rf"\sum {entries}", "The weighted sum of products", summary=True)
    steps.add(
        "sxy",
        "sum(w * (x - xbar) * (y - ybar))",
        f"S_{{{symbol_for(letters['x'])}{symbol_for(letters['y'])}}}",
        "The weighted sum of products of deviations",
        "Weigh the products of the two deviations, and add.",
        shortcuts=["sum_xy - sum_x * sum_y / sum_w", "sum_xy - sum_w * xbar * ybar"],
        from_typed={"b1 * sxx": "b1"} if model.is_line else {},
        summary=True,
    )
    steps.add(
        "r",
        "sxy / sqrt(sxx * syy)",
        "r",
        "The weighted correlation coefficient",
        low="-1",
        high="1",
        needs={"sxx * syy > 0": "a constant column has no correlation"},
    )


def add_mistakes(steps: Steps) -> None:
    for name, message, formula in _WRONG_WEIGHTS:
        columns.add_wrong_column(steps, name, message, "w", formula)
