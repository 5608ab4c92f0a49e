"""How the key derives each estimator, from the distribution's declaration."""

from grader.content import Block, Equation
from grader.formula.parser import parse
from grader.solvers.distributions.declaration import SAMPLE_MOMENTS
from grader.solvers.estimation.method import MethodSteps
from grader.working.graph import Derivation

_IN_THEORY = {"mean": "E[{}]", "variance": r"\operatorname{{Var}}({})", "square": "E[{}^2]"}
# A derivation comes before the steps that define these.
_SPELLED_OUT = {
    "m2": "sum((x - xbar)^2) / n",
    "s2": "sum((x - xbar)^2) / (n - 1)",
    "raw2": "sum(x^2) / n",
    "x_min": "min(x)",
    "x_max": "max(x)",
}


def log_likelihood(steps: MethodSteps) -> list[Block]:
    distribution = steps.distribution
    variables = ", ".join(steps.symbols[name] for name in steps.model.unknown)
    loglik = Equation(rf"\ell({variables}) = {steps.written(distribution.loglik)}")
    if not distribution.density:
        opening = "If a value $k$ occurs $n_k$ times, its probability is $n_k$ factors of the likelihood. So"
        return [*steps.blocks([opening]), loglik]
    opening = "The observations are independent, so the likelihood is a product. Its logarithm is a sum:"
    if steps.model.observed:
        opening = (
            "An uncensored time, with `x_observed` = 1, gives the likelihood its density. A censored one gives the "
            "probability of lasting longer. With `events = sum(x_observed)`, the product and its logarithm are"
        )
    product = Equation(f"L({variables}) = {steps.written(f'prod({distribution.density})')}")
    return [*steps.blocks([opening]), product, loglik]


def slope_symbol(steps: MethodSteps, name: str) -> str:
    d = r"\partial " if len(steps.model.unknown) > 1 else "d"
    return rf"\frac{{{d}\ell}}{{{d}{steps.symbols[name]}}}"


def likelihood(steps: MethodSteps) -> Derivation:
    fit, blocks = steps.fit, log_likelihood(steps)
    smooth = [each.parameter for each in fit.estimates if not each.is_on_boundary]
    has_boundary = len(smooth) < len(fit.estimates)
    if has_boundary:
        blocks += steps.blocks(fit.algebra)
    if smooth:
        blocks += _scores(steps, [name for name in steps.model.unknown if name in smooth])
    if not has_boundary:
        blocks += steps.blocks(fit.algebra)
    return Derivation((*blocks, *solution(steps, "This gives"), *steps.blocks([fit.why_maximum])), leads=True)


def _scores(steps: MethodSteps, names: list[str]) -> list[Block]:
    one, both = (
        "Set its derivative, the score, to zero:",
        "Set both partial derivatives, the scores, to zero:",
    )
    blocks = steps.blocks([one if len(names) == 1 else both])
    scores = [steps.distribution.scores[name] for name in names]
    for name, score in zip(names, scores, strict=True):
        blocks.append(Equation(f"{slope_symbol(steps, name)} = {steps.written(score)} = 0"))
    if any("digamma" in parse(score).calls() for score in scores):
        blocks += steps.blocks([r"Here $\psi$ is the digamma function, the derivative of $\ln\Gamma$."])
    return blocks


def moments(steps: MethodSteps) -> Derivation:
    fit = steps.fit
    one = "With one unknown, set one moment of the distribution equal to that of the sample:"
    both = "With two unknowns, set the distribution's mean and variance equal to those of the sample:"
    blocks = steps.blocks([one if len(fit.matches) == 1 else both] if fit.matches else [])
    equations = []
    for moment in fit.matches:
        name, in_sample = _IN_THEORY[moment], SAMPLE_MOMENTS[moment]
        spelled_out = _SPELLED_OUT.get(steps.key(in_sample).partition(".")[2])
        sides = " = ".join(filter(None, [steps.distribution.moments.get(moment), in_sample, spelled_out]))
        equations.append(f"{name.format(steps.symbols['letter'].upper())} = {steps.written(sides)}")
    blocks += map(Equation, equations)
    return Derivation((*blocks, *steps.blocks(fit.algebra), *solution(steps, "This gives")), leads=True)


def solution(steps: MethodSteps, opening: str = "The estimator is") -> list[Block]:
    if not all(estimate.formula for estimate in steps.fit.estimates):
        return []
    hats = {name: steps.symbols[f"{name}_hat"] for name in steps.fit.parameters}
    spelled_out = _SPELLED_OUT | {each.name: each.formula for each in steps.distribution.statistics}
    solved = [
        f"{hats[each.parameter]} = {steps.written(spelled_out.get(each.formula, each.formula), **hats)}"
        for each in steps.fit.estimates
    ]
    return [*steps.blocks([opening]), Equation(r", \qquad ".join(solved))]
