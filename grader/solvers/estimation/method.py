"""The estimates of one method."""

from dataclasses import replace

from grader.formula.numbers import Number
from grader.formula.parser import parse
from grader.formula.tree import Call, Expr, Name, Num, Root
from grader.solvers.distributions.declaration import Accuracy, Estimate, Fit, Parameter
from grader.solvers.estimation import search
from grader.solvers.estimation.notation import ModelSteps
from grader.working.graph import Condition, Derivation

_ESTIMATE = {"mle": "maximum likelihood", "mom": "method of moments"}
_PAIR = ["solution[1]", "solution[2]"]
_NEWTON = "No formula solves this, so use Newton's method: subtract $g/g'$ from a guess until it settles."


class MethodSteps(ModelSteps):
    """Steps under the prefix `mle` or `mom`, in which a parameter's name stands for its estimate."""

    def __init__(self, sample: ModelSteps, method: str) -> None:
        super().__init__(sample.working, method, sample.phrases, sample.model)
        fit = self.model.fit(method)
        assert fit is not None
        self.fit: Fit = fit
        self.blanks["method"] = self.say(_ESTIMATE[method])
        self.symbols |= sample.symbols
        self.under_hypothesis: dict[str, Expr] = {}  # what stands for each parameter, once h0 has been added
        shared = [key for key in self.working.quantities if key.startswith(f"{sample.prefix}.")]
        self.borrowed = {key.partition(".")[2]: Name(key) for key in shared}
        self.borrowed["variance"] = self.borrowed["s2" if self.model.is_corrected else "m2"]
        self.borrowed |= sample.borrowed
        self.restated = [each for each in self.distribution.restated if each.of in self.model.unknown]
        # Beside a maximum likelihood estimate, a moment estimate wears a tilde.
        accent = r"\tilde" if method == "mom" and len(self.model.methods) > 1 else r"\hat"
        estimated = [
            *map(self.distribution.parameter, fit.parameters),
            *(each.parameter for each in self.restated),
        ]
        for parameter in estimated:
            self.borrowed[parameter.name] = Name(self.key(f"{parameter.name}_hat"))
            self.symbols[f"{parameter.name}_hat"] = _accented(parameter.symbol, accent)
        self.symbols |= {step.name: step.symbol for step in fit.steps}

    def about(self, parameter: Parameter) -> str:
        """Fills the blank {parameter}, and returns the estimate's symbol."""
        self.blanks["parameter"] = self.say(parameter.noun)
        return self.symbols[f"{parameter.name}_hat"]

    def accuracy(self, estimate: Estimate) -> Accuracy | None:
        is_corrected = self.model.is_corrected and "variance" in parse(estimate.formula or "0").names
        return estimate.corrected_accuracy if is_corrected else estimate.accuracy

    def variables(self) -> dict[str, Expr]:
        """The unknown parameters as variables, and not as their estimates."""
        return {name: Name(self.key(f"trial_{name}")) for name in self.fit.parameters}


def _accented(symbol: str, accent: str) -> str:
    cut = min((symbol.index(mark) for mark in "^_" if mark in symbol and "mathrm" not in symbol), default=None)
    return f"{accent}{{{symbol[:cut]}}}{symbol[cut:] if cut else ''}"


def add_estimates(steps: MethodSteps, derivation: Derivation) -> None:
    fit = steps.fit
    for step in fit.steps:
        steps.add_statistic(step, is_summary=False, needs=fit.needs, derivations=[derivation])
    iterated = [estimate for estimate in fit.estimates if estimate.equation]
    formulas = {each.parameter: steps.formula(each.formula) for each in fit.estimates if each.formula}
    if iterated:
        formulas |= _newton(steps, iterated, derivation)
    checks = search.checks(steps, formulas)
    for estimate in fit.estimates:
        parameter, formula = steps.distribution.parameter(estimate.parameter), formulas[estimate.parameter]
        name, symbol = f"{parameter.name}_hat", steps.about(parameter)
        is_root = formula.children and not estimate.formula and len(iterated) == 1
        # Equal values leave a variance undefined, but not the mean that is estimated before it.
        is_plain = isinstance(formula, Name) and estimate is fit.estimates[0] and len(fit.estimates) > 1
        steps.add(
            name, formula, symbol, "The {method} estimate of {parameter}", _NEWTON if is_root else "",
            also=[*estimate.also, *_in_another_order(steps, estimate), *_solved_again(steps, iterated, estimate)],
            from_typed=_from_restated(steps, parameter),
            low=parameter.low, high=parameter.high, needs={} if is_plain else fit.needs,
            derivations=[derivation],
        )  # fmt: skip
        if estimate.formula and (parameter.low or parameter.high):
            cause = f"the estimate of {parameter.name} falls outside its range, {parameter.rule}"
            steps.also_needs(name, [Condition(steps.formula(parameter.inside(estimate.formula)), cause)])
        steps.also_needs(name, checks)
    for restated in steps.restated:
        parameter = restated.parameter
        steps.add(
            f"{parameter.name}_hat", restated.formula, steps.about(parameter),
            "The {method} estimate of {parameter}", low=parameter.low,
            also=_through_others(steps, restated.of, restated.formula),
        )  # fmt: skip


def _in_another_order(steps: MethodSteps, estimate: Estimate) -> list[Expr]:
    """A route that looks ahead sees only a printed formula, so a later estimate gets a hidden earlier step."""
    routes = []
    for later in steps.fit.estimates[steps.fit.estimates.index(estimate) + 1 :]:
        through = [route for route in estimate.also if later.parameter in parse(route).names]
        if through and later.formula and parse(later.formula).names.isdisjoint(steps.fit.parameters):
            first = f"{later.parameter}_first"
            steps.add(first, later.formula, steps.symbols[f"{later.parameter}_hat"], silent=True)
            routes += [steps.meaning(route, {later.parameter: steps.formula(first)}) for route in through]
    return routes


def _from_restated(steps: MethodSteps, parameter: Parameter) -> dict[str, str]:
    return {each.inverse: each.parameter.name for each in steps.restated if each.of == parameter.name}


def _through_others(steps: MethodSteps, name: str, formula: str) -> list[Expr]:
    """A restated parameter straight from the data, as its own textbook formula has it."""
    estimate = steps.fit.estimates[steps.fit.parameters.index(name)]
    routes = filter(None, [estimate.formula, *estimate.also])
    return [steps.meaning(formula, {name: steps.formula(route)}) for route in routes]


def _solved_again(steps: MethodSteps, iterated: list[Estimate], estimate: Estimate) -> list[Expr]:
    """Rounding is not followed through a matrix, so two unknowns also get a route from the rounded sums."""
    if len(iterated) < 2 or any("sum" in parse(each.equation).calls() for each in iterated):
        return []
    root = replace(_root(steps, iterated), starts=tuple(map(steps.formula, _PAIR)))
    return [Call("index", (root, Num(Number(iterated.index(estimate) + 1))))]


def _root(steps: MethodSteps, estimates: list[Estimate]) -> Root:
    parameters = [steps.distribution.parameter(estimate.parameter) for estimate in estimates]
    variables = {each.name: steps.variables()[each.name] for each in parameters}
    equations = [steps.meaning(estimate.equation, variables) for estimate in estimates]
    starts: list[str | Expr] = [estimate.start for estimate in estimates]
    return steps.root(
        {f"trial_{each.name}": each.symbol for each in parameters},
        equations,
        starts if all(starts) else search.starts(steps, variables, equations),
        [each.limits for each in parameters],
    )


def _newton(steps: MethodSteps, estimates: list[Estimate], derivation: Derivation) -> dict[str, Expr]:
    root, parameters = (
        _root(steps, estimates),
        [steps.distribution.parameter(each.parameter) for each in estimates],
    )
    if len(estimates) == 1 and not steps.distribution.feasible:
        return {parameters[0].name: root}
    if len(estimates) == 1:
        # A step of its own, so that it can be checked before it is called the estimate.
        symbol, why, entries = f"{{{parameters[0].symbol}}}_*", _NEWTON, ["solution"]
    else:
        symbol, entries = r"\mathbf{v}", _PAIR
        why = r"No formula solves these, so use Newton's method on both. It settles on the pair $\mathbf{v}$."
    steps.add("solution", root, symbol, why=why, needs=steps.fit.needs, derivations=[derivation])
    return {each.name: steps.formula(entry) for each, entry in zip(parameters, entries, strict=True)}
