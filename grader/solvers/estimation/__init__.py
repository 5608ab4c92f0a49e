"""Maximum likelihood and the method of moments: the sample first, then each method's estimates."""

from grader.formula.tree import Expr
from grader.solvers.estimation import (
    derivations,
    formulas,
    invariance,
    key_figures,
    mistakes,
    precision,
    ratio_test,
    sample,
)
from grader.solvers.estimation.method import MethodSteps, add_estimates
from grader.solvers.estimation.model import read_model
from grader.solvers.estimation.notation import ModelSteps
from grader.solvers.steps import Request
from grader.working.graph import Working

OPTIONS = ("freq", "level", "divisor", "by", "from", "truth", "observed", "h0", "of")


def add(working: Working, request: Request) -> dict[str, str]:
    model = read_model(working, request)
    shared = ModelSteps(working, "sample", request.say, model)
    sample.add(shared)
    summaries = shared.finish()
    summaries = {name.removeprefix("known_"): key for name, key in summaries.items()} | {
        name: key for name, key in summaries.items() if not name.startswith("known_")
    }
    methods = [MethodSteps(shared, method) for method in model.methods]
    _state_conventions(methods[-1])
    by_method = {steps.prefix: _add_method(steps, request) for steps in methods}
    if len(methods) > 1:
        key_figures.add_comparison(*methods)
    _offer_formulas(working, methods)
    names = dict(summaries)
    for method, own in reversed(by_method.items()):
        names |= {f"{method}.{name}": key for name, key in (summaries | own).items()}
        for name, key in own.items():
            if len({_unfolded(working, each[name]) for each in by_method.values() if name in each}) == 1:
                names[name] = key
    return names


def _add_method(steps: MethodSteps, request: Request) -> dict[str, str]:
    if steps.prefix == "mle":
        add_estimates(steps, derivations.likelihood(steps))
        precision.add_likelihood(steps, request.level())
        if steps.model.hypothesis:
            ratio_test.add(steps)
        if "of" in request.options:
            invariance.add(steps, request)
        key_figures.add_curve(steps)
    else:
        add_estimates(steps, derivations.moments(steps))
    precision.add_accuracy(steps)
    mistakes.add(steps)
    names = steps.finish()
    functions = {name: key for name, key in names.items() if name.startswith(invariance.PREFIX)}
    others = {name: key for name, key in names.items() if name not in functions}
    return others | {name.removeprefix(invariance.PREFIX): key for name, key in functions.items()}


def _offer_formulas(working: Working, methods: list[MethodSteps]) -> None:
    """As with quantities, a name stands without its method where the methods do not differ in it."""
    by_method = {steps.prefix: formulas.offered(steps) for steps in methods}
    for method, own in reversed(by_method.items()):
        for name, free in own.items():
            working.free_formulas[f"{method}.{name}"] = free
            if len({each[name].formula for each in by_method.values() if name in each}) == 1:
                working.free_formulas[name] = free


def _state_conventions(steps: MethodSteps) -> None:
    lines = [steps.distribution.convention]
    if steps.prefix == "mom" and "variance" in steps.fit.matches:
        divisor = "n - 1" if steps.model.is_corrected else "n"
        lines.append(f"For the method of moments, use the sample variance with divisor `{divisor}`.")
    if steps.prefix == "mom" and not steps.fit.matches:
        lines.append("For the method of moments, use the second moment about the known mean.")
    letter = steps.symbols["letter"]
    steps.working.conventions += [steps.sentence(line, x=letter) for line in lines if line]


def _unfolded(working: Working, key: str) -> Expr:
    """In terms of the sample alone, to tell whether the two methods agree."""
    formula = working.quantities[key].formula
    return formula.bind({name: _unfolded(working, name) for name in formula.names if name in working.quantities})
