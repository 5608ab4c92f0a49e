"""The wrong methods that students of estimation use most. Those in the sample's summaries stand with them."""

from grader.formula.parser import parse
from grader.formula.tree import Expr
from grader.solvers.estimation.method import MethodSteps

_OTHER_METHOD = {
    "mle": (
        "mom",
        "moment estimator for the MLE",
        "This is the method of moments estimate. Maximizing the likelihood gives another estimator here.",
    ),
    "mom": (
        "mle",
        "MLE for the moment estimator",
        "This is the maximum likelihood estimate. Matching moments gives another estimator here.",
    ),
}


def add(steps: MethodSteps) -> None:
    formulas = {estimate.parameter: estimate.formula for estimate in steps.fit.estimates}
    given = {each.name for each in steps.distribution.parameters} - formulas.keys()
    for slip in steps.distribution.slips:
        if given.isdisjoint(slip.formulas) and slip.only_given in (None, *given):
            steps.mistake(slip.name, slip.message, **slip.formulas)
    _add_other_method(steps, formulas)
    _add_common_logarithms(steps, formulas)
    for restated in steps.restated:
        name = restated.parameter.name
        if name == "sigma":
            _add_spread(steps, formulas["sigma2"])
        else:
            message = f"This is the {restated.of}. The {name} is one divided by it."
            steps.mistake(f"{restated.of} for {name}", message, **{name: restated.of})


def _add_other_method(steps: MethodSteps, formulas: dict[str, str]) -> None:
    method, name, message = _OTHER_METHOD[steps.prefix]
    other = steps.model.fit(method)
    # Nobody runs Newton's method by mistake.
    if other is None or not all(estimate.formula for estimate in other.estimates):
        return
    # Each in terms of the sample alone, since the two methods may work their estimates in different orders.
    wrong = {step.name: steps.formula(step.formula) for step in other.steps}
    for estimate in other.estimates:
        wrong[estimate.parameter] = steps.meaning(estimate.formula, wrong)
    if any(wrong[each] != steps.formula(formula or "0") for each, formula in formulas.items()):
        steps.mistake(name, message, **{each: wrong[each] for each in formulas})


def _add_common_logarithms(steps: MethodSteps, formulas: dict[str, str]) -> None:
    candidates = {each.name: each.formula for each in steps.fit.steps} | formulas
    if steps.prefix == "mle":
        candidates |= {each.name: each.formula for each in steps.distribution.statistics}
        candidates["loglik"] = steps.distribution.loglik
    wrong: dict[str, str | Expr] = {
        name: formula.replace("ln(", "log10(")
        for name, formula in candidates.items()
        if formula and "ln" in parse(formula).calls()
    }
    if steps.under_hypothesis and "loglik" in wrong:
        wrong["loglik_h0"] = steps.meaning(str(wrong["loglik"]), steps.under_hypothesis)
    steps.mistake("log10 for ln", "This uses logarithms to base 10. Use natural logarithms, the ln key.", **wrong)


def _add_spread(steps: MethodSteps, variance: str) -> None:
    steps.mistake(
        "variance for standard deviation", "This is the variance. The standard deviation is its square root.",
        sigma="sigma2",
    )  # fmt: skip
    if variance in ("m2", "variance"):
        return  # the sample's own mistakes cover it
    steps.mistake(
        "standard deviation for variance", "This is the standard deviation. The variance is its square.",
        sigma2=f"sqrt({variance})", sigma=f"sqrt({variance})",
    )  # fmt: skip
    if variance.endswith("/ n"):
        steps.mistake(
            "n - 1 for n", "This divides by n - 1. The mean is known and not estimated, so divide by n.",
            sigma2=f"{variance.removesuffix('n')}(n - 1)",
        )  # fmt: skip
