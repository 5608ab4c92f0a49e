"""Least squares: the columns, then the coefficients, then what is inferred from them."""

import re
from collections.abc import Mapping

from grader.formula.kinds import did_you_mean
from grader.formula.latex import symbol_for, with_symbols
from grader.formula.tree import Expr, Name
from grader.solvers.regression import coefficients, inference, key_figures, mistakes, summaries
from grader.solvers.regression.model import Model, read_model
from grader.solvers.steps import Request, SolveError, Steps
from grader.working.graph import Working

OPTIONS = ("at", "level", "given")
_GIVEN = "n xbar ybar sx sy r sxx sxy syy sum_x sum_y sum_x2 sum_xy sum_y2 cov var_x var_y b0 b1 sse ssr sst s r2"
_POSSIBLE = {
    "sxx >= 0": "Sxx would be negative",
    "syy >= 0": "Syy would be negative",
    "sxy^2 <= sxx * syy": "the correlation would be beyond ±1",
    "0 <= sse <= sst": "SSE would not lie between 0 and SST",
}


def add(working: Working, request: Request) -> dict[str, str]:
    model = read_model(working, request)
    steps = Steps(working, "ols", request.say)
    has_columns = "given" not in request.options
    letters = _add_columns(steps, model, has_columns)
    summaries.add(steps, model, letters)
    coefficients.add(steps, model, letters)
    inference.add(steps, model, letters, request.level())
    if "at" in request.options:
        inference.add_prediction(steps, model, letters, _point(steps, request, model))
    mistakes.add(steps, model)
    key_figures.add(steps, model, letters, has_columns)
    if has_columns:
        for column in summaries.predictors(model):
            steps.require(f"count({column}) == count(y)", "the model's columns differ in length")
    else:
        _give(steps, request, model)
    names = steps.finish()
    for test, cause in {} if has_columns else _POSSIBLE.items():
        if steps.formula(test).names <= working.quantities.keys():
            steps.require(test, f"no data could have these summaries: {cause}")
    return names | {f"ols.{name}": key for name, key in names.items()}


def _add_columns(steps: Steps, model: Model, has_columns: bool) -> dict[str, str]:
    """Returns the letter that stands for each column in the key, by its short name."""
    columns = {"y": model.response, **dict(zip(summaries.predictors(model), model.terms, strict=True))}
    own = {short: column.id for short, column in columns.items() if isinstance(column, Name)}
    letters: dict[str, str] = {}
    for short, column in columns.items():
        written = with_symbols(column)
        is_letter = bool(re.fullmatch(r"[A-Za-z]\d*", own.get(short, "")))
        taken = short in own.values() or any(short in each.names for each in columns.values())
        stand_in = {"y": "v", "x": "u"}[short[0]] + short[1:] if taken else short
        letters[short] = own[short] if is_letter else stand_in
        steps.blanks[{"y": "response", "x": "predictor"}.get(short, f"term{short[1:]}")] = f"${written}$"
        if has_columns:
            why = "" if short in own else "Work out this column from the data."
            steps.add(short, column, symbol_for(letters[short], True), why=why, silent=is_letter, summary=True)
    return letters


def _point(steps: Steps, request: Request, model: Model) -> list[Expr]:
    """Each term's value where the prediction is made."""
    working_names = sorted(frozenset().union(*(term.names for term in model.terms)))
    columns = [name for name in working_names if "given" in request.options or name in request.columns]
    point = request.options["at"]
    if isinstance(point, str) and len(columns) == 1:
        point = {columns[0]: point}
    if not isinstance(point, Mapping) or sorted(point) != columns:
        example = ", ".join(f"{name}: 3" for name in columns)
        raise SolveError("at", f"give a value for each predictor and no other, such as at: {{{example}}}")
    values = {name: request.number("at", point[name]) for name in columns}
    for place, value in enumerate(values.values()):
        steps.add(f"given{place}", value, symbol_for(f"{columns[place]}_0"), exact=True, silent=True)
    named = [f"${symbol_for(name)} = {steps.printed(f'given{place}')}$" for place, name in enumerate(values)]
    steps.blanks["point"] = ", ".join(named)
    at_point = {name: Name(steps.key(f"given{place}")) for place, name in enumerate(values)}

    def moved(node: Expr) -> Expr:
        # In x - mean(x), the mean stays that of the data.
        if (
            node.names
            and all(name in steps.working.data for name in node.names)
            and steps.working.kind_of(node) == "number"
        ):
            return node
        return at_point.get(node.id, node) if isinstance(node, Name) else node.rebuilt(moved)

    return [moved(term) for term in model.terms]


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
