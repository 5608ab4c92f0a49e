"""The normal equations and their solution, and the fitted values."""

from grader.formula.latex import symbol_for
from grader.formula.numbers import decimals_for, magnitude
from grader.formula.tree import Name
from grader.solvers.regression.columns import design, predictors
from grader.solvers.regression.model import Model
from grader.solvers.steps import Steps
from grader.working.display import Display, number_latex

COLLINEAR = "the predictors are collinear: one is a combination of the others"
_AIM = "Least squares picks the line whose squared vertical distances from the points have the smallest sum:"
_WEIGHTED_AIM = "Weighted least squares multiplies each squared residual by its weight, and makes the sum least:"


def symbol(number: int) -> str:
    return rf"\hat{{\beta}}_{{{number}}}"


def combination(model: Model, values: list[str]) -> str:
    """The model's formula at these values of its terms."""
    products = [f"b{place + 1} * {value}" for place, value in enumerate(values)]
    return " + ".join(["b0"] * model.has_intercept + products)


def fitted_terms(display: Display, steps: Steps, model: Model) -> str:
    """The right side of the fitted equation, as LaTeX."""
    text = ""
    for number in model.numbers:
        value = display.evaluation.value(steps.key(f"b{number}"))
        size = number_latex(
            abs(value), decimals_for(value, min(display.decimals, 4) + _lever(display, steps, model, number))
        )
        term = model.written(model.terms[number - 1]) if number else ""
        factor = f"({term})" if " + " in term or " - " in term else term
        between = r" \cdot " if factor[:1].isdigit() else r"\," * (len(factor) > 1)
        text += f" {'-' if value < 0 else '+'} {size}{between}{factor}"
    return text.removeprefix(" +").strip()


def _lever(display: Display, steps: Steps, model: Model, number: int) -> int:
    """The further decimals that a coefficient needs where its column is large: 2.40 × 2014 is 7 from 2.4036 × 2014."""
    key = steps.key(predictors(model)[number - 1]) if number else ""
    power = max(map(magnitude, display.evaluation.value(key))) if key in display.working.quantities else 0
    return power if power > 1 else 0


def add(steps: Steps, model: Model, letters: dict[str, str]) -> None:
    y = letters["y"]
    steps.blanks |= {"y_i": symbol_for(y, True), "y_bar": symbol_for(f"{y}bar")}
    steps.blanks["weight"] = symbol_for(letters["w"], True) + " " if model.weights else ""
    if len(model.terms) > 1:
        _add_matrices(steps, model, y)
    else:
        x = letters["x"]
        steps.blanks |= {"x_i": symbol_for(x, True), "x_bar": symbol_for(f"{x}bar")}
        steps.blanks["slope"] = r"\frac{S_{%s%s}}{S_{%s%s}}" % tuple(map(symbol_for, (x, y, x, x)))  # noqa: UP031
        is_renamed = (model.terms[0], model.response) != (Name(x), Name(y))
        naming = ["Write ${x_i}$ for the values of {predictor}, and ${y_i}$ for those of {response}."] * is_renamed
        (_add_line if model.has_intercept else _add_through_origin)(steps, model, naming)
    steps.add(
        "fitted", combination(model, predictors(model)), symbol_for(f"{y}hat", True), "The fitted value",
        "A fitted value is what the model predicts for an observation.",
    )  # fmt: skip
    steps.add("residual", "y - fitted", "e_i", "The residual", "A residual is the observed less the fitted value.")


def _add_line(steps: Steps, model: Model, naming: list[str]) -> None:
    derivation = steps.derivation(
        *naming,
        _WEIGHTED_AIM if model.weights else _AIM,
        r"$$Q(\beta_0, \beta_1) = \sum {weight}({y_i} - \beta_0 - \beta_1 {x_i})^2",
        "$Q$ is a bowl that opens upward, so it is least where both partial derivatives are zero. "
        "These are the normal equations:",
        r"$$\frac{\partial Q}{\partial \beta_0} = -2 \sum {weight}({y_i} - \beta_0 - \beta_1 {x_i}) = 0",
        r"$$\frac{\partial Q}{\partial \beta_1} = -2 \sum {weight}{x_i} ({y_i} - \beta_0 - \beta_1 {x_i}) = 0",
        r"The first gives $\hat\beta_0 = {y_bar} - \hat\beta_1 {x_bar}$. Putting that into the second leaves",
        r"$$\sum {weight}({x_i} - {x_bar})({y_i} - {y_bar}) = \hat\beta_1 \sum {weight}({x_i} - {x_bar})^2"
        r"\quad \Rightarrow \quad \hat\beta_1 = {slope}",
    )
    steps.add(
        "b1", "sxy / sxx", symbol(1), "The slope", also=["r * sy / sx", "cov / var_x"],
        from_typed={"(ybar - b0) / xbar": "b0"},
        needs={"sxx > 0": "the predictor is constant, so no line can be fitted"}, derivations=[derivation],
    )  # fmt: skip
    steps.add(
        "b0", "ybar - b1 * xbar", symbol(0), "The intercept",
        "The line passes through the point of means, which fixes the intercept.",
        also=[f"(sum_y - b1 * sum_x) / {model.total_weight}"], derivations=[derivation],
    )  # fmt: skip


def _add_through_origin(steps: Steps, model: Model, naming: list[str]) -> None:
    derivation = steps.derivation(
        *naming,
        "With no intercept, least squares has one coefficient to choose:",
        r"$$Q(\beta_1) = \sum {weight}({y_i} - \beta_1 {x_i})^2",
        "$Q$ is a parabola that opens upward, so it is least where its derivative is zero:",
        r"$$\frac{dQ}{d\beta_1} = -2 \sum {weight}{x_i} ({y_i} - \beta_1 {x_i}) = 0"
        r"\quad \Rightarrow \quad \hat\beta_1 = \frac{\sum {weight}{x_i} {y_i}}{\sum {weight}{x_i}^2}",
    )
    steps.add(
        "b1", "sum_xy / sum_x2", symbol(1), "The slope",
        needs={"sum_x2 > 0": "the predictor is zero throughout, so no line can be fitted"},
        derivations=[derivation],
    )  # fmt: skip


def _add_matrices(steps: Steps, model: Model, y: str) -> None:
    matrix, response, beta = r"\mathbf{X}", rf"\mathbf{{{y[0]}}}", r"\hat{\boldsymbol{\beta}}"
    weights = r"\mathbf{W}" if model.weights else ""
    gram, cross = (rf"{matrix}^{{\mathsf T}}{weights}{each}" for each in (matrix, response))
    steps.blanks |= {"vector": response, "gram": gram, "cross": cross, "weights": weights}
    derivation = steps.derivation(
        r"Stack the observations in the rows of the design matrix $\mathbf{X}$. Least squares minimizes",
        r"$$Q(\boldsymbol\beta) = ({vector} - \mathbf{X}\boldsymbol\beta)^{\mathsf T}{weights}"
        r"({vector} - \mathbf{X}\boldsymbol\beta)",
        "$Q$ is a bowl that opens upward, so it is least where its gradient is zero. These are the normal equations:",
        r"$$-2\,\mathbf{X}^{\mathsf T}{weights}({vector} - \mathbf{X}\boldsymbol\beta) = \mathbf{0}"
        r"\quad \Rightarrow \quad {gram}\,\hat{\boldsymbol\beta} = {cross}",
    )
    columns = predictors(model)
    listed = [steps.blanks[f"term{column[1:]}"] for column in columns]
    steps.blanks["columns"] = ", ".join(["$1$"] * model.has_intercept + listed)
    too_few = {f"n >= {len(model.numbers)}": f"{len(model.numbers)} coefficients need as many observations"}
    steps.add("design", design(model), matrix, silent=True)
    steps.add("response", "columns(y)", response, silent=True)
    why = r"The columns of $\mathbf{X}$ are {columns}. Multiply each by each, and add."
    right_sides = "design", "response"
    if model.weights:
        why = r"The columns of $\mathbf{X}$ are {columns}, and the weights are the diagonal of $\mathbf{W}$."
        steps.add("weighted_design", design(model, "w"), weights + matrix, silent=True)
        steps.add("weighted_response", "columns(w * y)", weights + response, silent=True)
        right_sides = "weighted_design", "weighted_response"
    steps.add(
        "gram", f"times(transpose(design), {right_sides[0]})", gram, why=why, needs=too_few, derivations=[derivation]
    )
    steps.add("cross", f"times(transpose(design), {right_sides[1]})", cross)
    steps.add("inverted", "inverse(gram)", r"\mathbf{C}", needs={"is_invertible(gram)": COLLINEAR})
    steps.add("beta", "times(inverted, cross)", beta, why="Solve the normal equations.")
    by_hand = _add_centred_sums(steps, model) if model.has_intercept and len(columns) == 2 else {}
    for place, number in enumerate(model.numbers, 1):
        if number:
            steps.blanks["column"] = listed[number - 1]
            label = "The coefficient of {column}"
            steps.add(f"b{number}", f"beta[{place}]", symbol(number), label, also=by_hand.get(number, []))
    if model.has_intercept:
        means = "".join(f" - b{column[1:]} * {column}bar" for column in columns)
        steps.add("b0", "beta[1]", symbol(0), "The intercept", also=[f"ybar{means}"])


def _add_centred_sums(steps: Steps, model: Model) -> dict[int, list[str]]:
    """Two predictors are often solved without matrices. Returns that route to each slope."""
    size = model.total_weight
    for u, v in (("x1", "x1"), ("x2", "x2"), ("x1", "x2"), ("x1", "y"), ("x2", "y")):
        pair, raw = u[-1] + v[-1], model.summed(f"{u} * {v}")
        steps.add(
            f"centred_{pair}", model.summed(f"({u} - {u}bar) * ({v} - {v}bar)"), f"S_{{{pair}}}",
            shortcuts=[f"{raw} - sum_{u} * sum_{v} / {size}", f"{raw} - {size} * {u}bar * {v}bar"], silent=True,
        )  # fmt: skip
    determinant = "(centred_11 * centred_22 - centred_12^2)"
    return {
        own: [f"(centred_{other}{other} * centred_{own}y - centred_12 * centred_{other}y) / {determinant}"]
        for own, other in ((1, 2), (2, 1))
    }
