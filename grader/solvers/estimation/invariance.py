"""Functions of the parameters: their estimates by invariance, and their standard errors by the delta method."""

import re
from collections.abc import Mapping

from grader.formula.derivative import derivative
from grader.formula.kinds import did_you_mean
from grader.formula.latex import symbol_for, with_symbols
from grader.formula.parser import NAME, FormulaError, parse
from grader.formula.tree import CONSTANTS, Expr, Name
from grader.solvers.estimation.method import MethodSteps
from grader.solvers.intervals import add_interval
from grader.solvers.steps import Request, SolveError

# Starts the names of these steps, so that an author's function may be called anything. Specs do not write it.
PREFIX = "of__"
_EXAMPLE = "name each function of the parameters, such as of: {tau: exp(-rate)}"


def add(steps: MethodSteps, request: Request) -> None:
    functions = request.options["of"]
    if not isinstance(functions, Mapping) or not functions:
        raise SolveError("of", _EXAMPLE)
    for name, text in functions.items():
        if not re.fullmatch(NAME, name) or not isinstance(text, str):
            raise SolveError("of", _EXAMPLE)
        if name in steps.model.unknown:
            raise SolveError("of", f"{name} is a parameter already. Give the function another name, such as tau")
        try:
            _add_function(steps, name, _read(steps, request, text))
        except FormulaError as error:
            raise SolveError("of", f"{name}: {error}") from None


def _estimated(steps: MethodSteps) -> list[str]:
    return [*steps.model.unknown, *(each.parameter.name for each in steps.restated)]


def _read(steps: MethodSteps, request: Request, text: str) -> Expr:
    """In the keys of steps and data. A parameter's name hides an entry of data, such as its true value."""
    tree, estimated = parse(text), _estimated(steps)
    meanings = dict(CONSTANTS)
    for name in sorted(tree.names):
        if name.removesuffix("_hat") in estimated or f"sample.known_{name}" in steps.working.quantities:
            meanings[name] = steps.formula(name.removesuffix("_hat"))
            continue
        try:
            meanings[name] = request.formula("of", name)
        except SolveError:
            hint = did_you_mean(name, estimated)
            raise FormulaError(f"'{name}' is neither data nor a parameter: {', '.join(estimated)}.{hint}") from None
    formula = tree.bind(meanings)
    numbers = {steps.key(name): parse("1") for name in estimated}
    if formula.names.isdisjoint(numbers):
        raise FormulaError(f"it must use an estimated parameter: {', '.join(estimated)}")
    if steps.working.kind_of(formula.bind(numbers)) != "number":
        raise FormulaError("it must give one number, not a column")
    return formula


def _add_function(steps: MethodSteps, name: str, formula: Expr) -> None:
    step, symbol, hat = PREFIX + name, symbol_for(name), symbol_for(f"{name}_hat")
    parameters = [*steps.distribution.parameters, *(each.parameter for each in steps.restated)]
    symbols = {steps.key(each.name): each.symbol for each in parameters}
    written = with_symbols(formula, lambda key: symbols.get(key) or steps.working.symbol(key))
    steps.blanks["function"] = f"${symbol} = {written}$"
    why = "By invariance, the estimate of a function of the parameters is that function of their estimates."
    steps.add(f"{step}_hat", formula, hat, "The maximum likelihood estimate of {function}", why)
    used = [each for each in _estimated(steps) if steps.key(each) in formula.names]
    if len(used) > 1:
        formula = formula.bind({steps.key(each.parameter.name): steps.formula(each.formula) for each in steps.restated})
        used = [each for each in steps.model.unknown if steps.key(each) in formula.names]
    bases = {each.parameter.name: each.of for each in steps.restated}
    if any(bases.get(each, each) not in steps.distribution.information for each in used):
        return  # an estimate on a boundary has no standard error
    try:
        slopes = [derivative(formula, steps.key(each)) for each in used]
    except FormulaError as error:
        raise FormulaError(f"{error}, so the delta method fails. For the estimate alone, use define") from None
    for place, (each, slope) in enumerate(zip(used, slopes, strict=True), 1):
        if isinstance(slope, Name):  # a step would only rename it
            steps.borrowed[f"{step}_slope{place}"] = slope
            continue
        d = r"\partial " if len(used) > 1 else "d"
        why = "For the delta method, differentiate the function and put in the estimate." if place == 1 else ""
        from_estimate = _replaced(slope, formula, steps.formula(f"{step}_hat"))  # as in d/dλ e^(-λt) = -t·Ŝ
        written = rf"\frac{{{d}{symbol}}}{{{d}{symbols[steps.key(each)]}}}"
        steps.add(f"{step}_slope{place}", slope, written, why=why, also=[from_estimate] * (from_estimate != slope))
    _add_standard_error(steps, name, used)
    add_interval(steps, step, f"{step}_hat", f"z_crit * {PREFIX}se_{name}", "Wald interval for {function}")


def _replaced(formula: Expr, part: Expr, by: Expr) -> Expr:
    return by if formula == part else formula.rebuilt(lambda child: _replaced(child, part, by))


def _add_standard_error(steps: MethodSteps, name: str, used: list[str]) -> None:
    se, first, second = f"{PREFIX}se_{name}", f"{PREFIX}{name}_slope1", f"{PREFIX}{name}_slope2"
    a, b = used[0], used[-1]
    variance = apart = f"({first} * se_{a})^2 + ({second} * se_{b})^2"
    conventions = []
    if len(used) == 1:
        variance = f"{first}^2 * se_{a}^2"
        formula, why = f"abs({first}) * se_{a}", "The slope's size scales the parameter's standard error."
        routes = [f"sqrt({variance})", f"sqrt({first}^2 / info_{a})"] if _is_alone(steps) else [f"sqrt({variance})"]
        message = "This is the parameter's own standard error. Multiply it by the size of the function's derivative."
        steps.mistake("derivative left out", message, **{se: f"se_{a}"})
        message = "The variance is scaled by the square of the derivative, and the standard error by its size."
        steps.mistake("derivative not squared", message, **{se: f"sqrt(abs({first})) * se_{a}"})
    else:

        def by_information(own: str, other: str, cross: str) -> str:
            above = f"{first}^2 * {other} - 2 * {first} * {second} * {cross} + {second}^2 * {own}"
            return f"({above}) / ({own} * {other} - {cross}^2)"

        routes = []
        if "cross" in steps.distribution.information:
            variance = by_information(f"info_{a}", f"info_{b}", "cross")
            message = (
                "The two estimates are correlated. The variance also has twice their covariance times both slopes."
            )
            steps.mistake("covariance left out", message, **{se: f"sqrt({apart})"})
        formula, why = f"sqrt({variance})", "Put the gradient on both sides of the inverse information matrix."
        if steps.distribution.has_other_observed_information:
            observed = by_information(f"observed_{a}_{a}", f"observed_{b}_{b}", f"observed_{a}_{b}")
            conventions.append(f"sqrt({observed})")
    steps.add(
        se,
        formula,
        rf"\mathrm{{se}}({symbol_for(f'{name}_hat')})",
        "The standard error of the estimate of {function}, by the delta method",
        why,
        also=routes,
        conventions=conventions,
        low="0",
    )
    message = "A variance stands where its square root, the standard error, is needed."
    steps.mistake("variance for standard error", message, **{se: variance})


def _is_alone(steps: MethodSteps) -> bool:
    return len(steps.model.unknown) == 1
