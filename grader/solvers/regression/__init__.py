"""Least squares: the columns, then the coefficients, then what is inferred from them."""

from dataclasses import replace

from grader.formula.kinds import did_you_mean
from grader.formula.labels import levels_of
from grader.solvers.regression import (
    coefficients,
    columns,
    comparison,
    inference,
    influence,
    key_figures,
    mistakes,
    summaries,
    weighted,
)
from grader.solvers.regression.model import Model, read_model, read_reduced
from grader.solvers.steps import Request, SolveError, Steps
from grader.working.graph import Working

OPTIONS = ("at", "level", "given", "weights", "versus")
_GIVEN = "n xbar ybar sx sy r sxx sxy syy sum_x sum_y sum_x2 sum_xy sum_y2 cov var_x var_y b0 b1 sse ssr sst s r2"
_POSSIBLE = {
    "sxx >= 0": "Sxx would be negative",
    "syy >= 0": "Syy would be negative",
    "sxy^2 <= sxx * syy": "the correlation would be beyond ±1",
    "0 <= sse <= sst": "SSE would not lie between 0 and SST",
}


def add(working: Working, request: Request) -> dict[str, str]:
    model = _read(working, request)
    steps = Steps(working, "ols", request.say)
    has_columns = "given" not in request.options
    letters = columns.add(steps, model, has_columns)
    columns.state_base_levels(steps, model)
    if model.weights:
        letters["w"] = weighted.add_weights(steps, model)
    summaries.add(steps, model, letters)
    coefficients.add(steps, model, letters)
    inference.add(steps, model, letters, request.level())
    influence.add(steps, model)
    if "at" in request.options:
        point = columns.Point(steps, request, model, model.weights.names if model.weights else frozenset())
        inference.add_prediction(steps, model, letters, point)
    mistakes.add(steps, model)
    key_figures.add(steps, model, letters, has_columns)
    if not has_columns:
        _give(steps, request, model)
    names = steps.finish()
    for test, cause in {} if has_columns else _POSSIBLE.items():
        if steps.formula(test).names <= working.quantities.keys():
            steps.require(test, f"no data could have these summaries: {cause}")
    if "hat" in names:  # with `at`, the leverage is that of the new point
        names.setdefault("leverage", names["hat"])
    if "versus" in request.options:
        names |= comparison.add(steps, request, model, read_reduced(working, request, model, "ols"), letters)
    if model.weights:
        weighted.add_mistakes(steps)
    return names


def _read(working: Working, request: Request) -> Model:
    model = read_model(working, request, "ols")
    if levels_of(model.response, working.levels):
        raise SolveError("ols", "the response is a text column. Least squares needs numbers; for two outcomes, use glm")
    for option in ("weights", "versus"):
        if option in request.options and "given" in request.options:
            raise SolveError(option, f"{option} needs the data's columns, so leave out given")
    if "weights" in request.options:
        return replace(model, weights=request.column("weights", request.options["weights"]))
    return model


def _give(steps: Steps, request: Request, model: Model) -> None:
    given = request.options["given"]
    if not isinstance(given, list) or len(model.terms) > 1:
        raise SolveError("given", "list the summaries of a model with one predictor: [n, xbar, ybar, sx, sy, r]")
    spellings = {name.replace("_", ""): name for name in _GIVEN.split()} | {
        "sumxx": "sum_x2",
        "sumyy": "sum_y2",
    }
    for name in map(str, given):
        request.number("given", name)
        summary = spellings.get(name.replace("_", "").lower())
        if summary is None or (summary == "b0" and not model.has_intercept):
            raise SolveError("given", f"'{name}' is not one of {_GIVEN}.{did_you_mean(name, _GIVEN.split())}")
        steps.give(summary, name)
