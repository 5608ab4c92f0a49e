"""Logistic and Poisson regression by maximum likelihood."""

from dataclasses import replace

from grader.formula.latex import symbol_for
from grader.formula.tree import Expr, Name
from grader.solvers.glm import deviance, fitting, inference
from grader.solvers.glm.families import BERNOULLI, FAMILIES, Family
from grader.solvers.regression import columns
from grader.solvers.regression.model import Model, read_model, read_reduced
from grader.solvers.regression.terms import indicator
from grader.solvers.solver import Example, Solver
from grader.solvers.steps import Request, SolveError, Steps
from grader.working.graph import Working


def add(working: Working, request: Request) -> dict[str, str]:
    family = _family(request)
    steps = Steps(working, "glm", request.say)
    model = _with_numeric_response(steps, read_model(working, request, "glm"), family)
    letters = columns.add(steps, model)
    columns.state_base_levels(steps, model)
    steps.add("n", "count(y)", "n", "The number of observations", low="1", exact=True, silent=True, summary=True)
    size = _add_sizes(steps, request, model, family)
    for test, cause in family.needs.items():
        steps.require(test, f"the data do not fit this family: {cause}")
    fitting.add(steps, model, family, letters)
    inference.add(steps, model, family, request.level())
    reduced = read_reduced(working, request, model, "glm") if "versus" in request.options else None
    deviance.add(steps, model, family, reduced)
    exposure = size if family.size_option == "exposure" else None
    if "at" in request.options:
        point = columns.Point(steps, request, model, exposure.names if exposure else frozenset())
        inference.add_prediction(steps, model, family, letters, point, exposure)
    names = steps.finish()
    if exposure:
        message = "This treats every exposure as the same. Put its logarithm into the model as an offset."
        columns.add_wrong_column(steps, "exposure ignored", message, "size", "size^0")
    return names


def _family(request: Request) -> Family:
    name = request.one_of("family", *FAMILIES)
    if name is None:
        raise SolveError("glm", "add family: binomial for a logistic regression, or family: poisson for counts")
    for other, (family, _) in FAMILIES.items():
        if other != name and family.size_option in request.options:
            raise SolveError(family.size_option, f"{family.size_option} is for family: {other}. Leave it out")
    plain, with_sizes = FAMILIES[name]
    return with_sizes if plain.size_option in request.options else plain


def _with_numeric_response(steps: Steps, model: Model, family: Family) -> Model:
    """As in R, the second of two labels is the success."""
    if not isinstance(model.response, Name) or model.response.id not in model.levels:
        return model
    name, labels = model.response.id, model.levels[model.response.id]
    if family is not BERNOULLI:
        raise SolveError("glm", f"{name} is text, and this model needs counts")
    if len(labels) != 2:
        raise SolveError("glm", f'{name} needs two labels, or name the success: ({name} == "{labels[0]}") ~ …')
    success = indicator(name, 2, model.levels)
    steps.blanks["success"] = f"${symbol_for(name)} = {model.label(name, 2)}$"
    steps.working.conventions.append(steps.say("The model is for the probability that {success}."))
    return replace(model, response=success)


def _add_sizes(steps: Steps, request: Request, model: Model, family: Family) -> Expr | None:
    """Each observation's trials or exposure, if the problem has those."""
    text = request.options.get(family.size_option)
    if text is None:
        steps.add("size", "1", "1", exact=True, silent=True)
        return None
    if not isinstance(text, str):
        raise SolveError(family.size_option, "name a column of the data here, or give one number for all rows")
    size = request.formula(family.size_option, text)
    is_column = steps.working.kind_of(size) == "column"
    if size.names & model.levels.keys() and isinstance(size, Name):
        raise SolveError(family.size_option, f"{text} is text, and numbers are needed here")
    letter = size.id if isinstance(size, Name) else family.size_letter
    steps.blanks["size_i"] = symbol_for(letter, is_column)
    if is_column:
        columns.add_column(steps, model, "size", size, letter)
        steps.require(
            "count(size) == count(y)", f"the columns of the model and of {family.size_option} differ in length"
        )
    else:
        steps.add("common_size", size, steps.blanks["size_i"], exact=True, silent=True)
        steps.add("size", "rep(common_size, n)", steps.blanks["size_i"], exact=True, silent=True)
    return size


SOLVER = Solver(
    ("glm",),
    ("family", "at", "level", "trials", "exposure", "versus"),
    add,
    examples=(
        Example("{glm: y ~ x, family: binomial, at: {x: 3}}"),
        Example("{glm: y ~ x1 + x2, family: poisson, exposure: x, versus: y ~ x1}"),
    ),
    hints={
        "fit eta se_eta ci_low ci_high": "Say where to predict: add at: {x: 3} under solve.",
        "weights": "Write trials for a binomial count, or exposure for a Poisson one.",
        "offset": "Write exposure: t for an offset of ln(t).",
        "t_b0 t_b1 t_b2": "In this model the statistics are z_b0, z_b1 and so on.",
    },
)
