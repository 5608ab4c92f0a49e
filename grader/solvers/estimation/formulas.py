"""What a problem can ask as a formula in the parameters: the log-likelihood, scores, information, bias and MSE."""

from collections.abc import Iterable, Mapping

from grader.content import Block, Equation
from grader.formula.numbers import Number
from grader.formula.tree import Expr, Name, Num
from grader.solvers.distributions.declaration import Accuracy
from grader.solvers.estimation import derivations
from grader.solvers.estimation.method import MethodSteps
from grader.working.graph import Derivation, FreeFormula, Mistake, Variable


def offered(steps: MethodSteps) -> dict[str, FreeFormula]:
    """By name. With one unknown, `score`, `information`, `bias`, `variance` and `mse` need not name it."""
    found = _of_likelihood(steps) if steps.prefix == "mle" else {}
    for estimate in steps.fit.estimates:
        if accuracy := steps.accuracy(estimate):
            found |= _of_accuracy(steps, estimate.parameter, accuracy)
    if len(steps.model.unknown) == 1:
        short = {
            "score": "score",
            "information": "info",
            "info": "info",
            "bias": "bias",
            "variance": "var",
            "mse": "mse",
        }
        names = {word: f"{stem}_{steps.model.unknown[0]}" for word, stem in short.items()}
        found |= {word: found[name] for word, name in names.items() if name in found}
    return found


def _free(
    steps: MethodSteps,
    label: str,
    symbol: str,
    text: str,
    blocks: Iterable[Block] = (),
    mistakes: Mapping[str, tuple[str, str]] = {},
    up_to_constant: bool = False,
) -> FreeFormula:
    """`mistakes` has each one's message and formula, by its name."""
    letters: dict[str, Expr] = {name: Name(name) for name in steps.model.unknown}
    variables = {}
    for parameter in map(steps.distribution.parameter, steps.model.unknown):
        low, high = (None if end is None else Num(Number(end)) for end in parameter.limits)
        variables[parameter.name] = Variable(parameter.symbol, low, high)
    wrong = tuple(
        Mistake(name, steps.say(message), {name: steps.meaning(formula, letters)})
        for name, (message, formula) in mistakes.items()
    )
    explained = tuple(blocks)
    derived = (Derivation(explained),) if explained else ()
    return FreeFormula(
        steps.say(label), symbol, variables, steps.meaning(text, letters), up_to_constant, derived, wrong
    )


def _of_likelihood(steps: MethodSteps) -> dict[str, FreeFormula]:
    distribution, unknown = steps.distribution, steps.model.unknown
    at = f"({', '.join(steps.symbols[name] for name in unknown)})"
    opening = derivations.log_likelihood(steps)
    is_bounded = any(each.is_on_boundary for each in steps.fit.estimates)
    label = "The log-likelihood, where the likelihood is not zero," if is_bounded else "The log-likelihood"
    found = {"loglik": _free(steps, label, rf"\ell{at}", distribution.loglik, opening, up_to_constant=True)}
    for place, name in enumerate(unknown, 1):
        steps.about(distribution.parameter(name))
        index = f"_{{{place}}}" if len(unknown) > 1 else ""
        if score := distribution.scores.get(name):
            blocks = [*opening, *steps.blocks(["The score is its derivative:"]), _score(steps, name)]
            label = "The score for {parameter} in the whole sample"
            found[f"score_{name}"] = _free(steps, label, f"U{index}{at}", score, blocks)
        if score and name in distribution.information:
            found[f"info_{name}"] = _information(steps, name, f"I_{{{place}{place}}}{at}" if index else f"I_n{at}")
    return found


def _score(steps: MethodSteps, name: str) -> Equation:
    return Equation(f"{derivations.slope_symbol(steps, name)} = {steps.written(steps.distribution.scores[name])}")


def _information(steps: MethodSteps, name: str, symbol: str) -> FreeFormula:
    distribution = steps.distribution
    information = distribution.information[name]
    mistakes = {"sign of the information": ("The information is minus the second derivative.", f"-({information})")}
    if distribution.is_information_observed:
        label, how = (
            "The observed information about {parameter} in the whole sample",
            "Differentiate again, and change the sign:",
        )
    else:
        label = "The expected Fisher information about {parameter} in the whole sample"
        how = "Differentiate again, take the expected value over the sample, and change the sign:"
        message = "This is the information in one observation. The whole sample holds n times as much."
        mistakes["one observation's information"] = message, f"({information}) / n"
    result = Equation(f"{symbol} = {steps.written(information)}")
    blocks = [*steps.blocks(["The score is"]), _score(steps, name), *steps.blocks([how]), result]
    return _free(steps, label, symbol, information, blocks, mistakes)


def _of_accuracy(steps: MethodSteps, name: str, accuracy: Accuracy) -> dict[str, FreeFormula]:
    hat = steps.about(steps.distribution.parameter(name))
    bias, variance, is_biased = accuracy.bias, accuracy.variance, accuracy.bias != "0"
    mean = f"{name} + ({bias})" if is_biased else name
    estimator = derivations.solution(steps)
    expected = [*steps.blocks(["Over repeated samples, its mean is"]), Equation(f"E[{hat}] = {steps.written(mean)}")]
    wrong_bias = {
        "sign of the bias": ("The bias is the estimator's mean minus the parameter.", f"-({bias})"),
        "mean for bias": ("This is the estimator's mean. Subtract the parameter from it.", mean),
    }
    wrong_error = {"bias left out": ("This is the variance alone. The MSE adds the squared bias.", variance)}
    return {
        f"bias_{name}": _free(
            steps,
            "The bias of the {method} estimator of {parameter}",
            rf"\mathrm{{bias}}({hat})",
            bias,
            [*estimator, *expected] if estimator else [],
            wrong_bias if is_biased else {},
        ),
        f"var_{name}": _free(
            steps, "The variance of the {method} estimator of {parameter}", rf"\mathrm{{Var}}({hat})", variance
        ),
        f"mse_{name}": _free(
            steps,
            "The mean squared error of the {method} estimator of {parameter}",
            rf"\mathrm{{MSE}}({hat})",
            f"{variance} + ({bias})^2" if is_biased else variance,
            steps.blocks(["The mean squared error is the variance plus the squared bias."]),
            wrong_error if is_biased else {},
        ),
    }
