"""The likelihood, its maximum and the fitted values."""

import re
from collections.abc import Iterator

from grader.content import Block, Equation, Prose, Table
from grader.formula import scoring
from grader.formula.latex import symbol_for
from grader.formula.numbers import decimals_for, fixed
from grader.solvers.glm.families import Family
from grader.solvers.regression.coefficients import COLLINEAR, combination, fitted_terms, symbol
from grader.solvers.regression.columns import blank_of, design, predictors
from grader.solvers.regression.model import Model
from grader.solvers.steps import Steps
from grader.working.display import Display
from grader.working.graph import Derivation

_MAX_TABLE_COLUMNS = 6


def add(steps: Steps, model: Model, family: Family, letters: dict[str, str]) -> None:
    listed = [steps.blanks[blank_of(column)] for column in predictors(model)]
    steps.blanks["columns"] = ", ".join(["$1$", *listed] if model.has_intercept else listed)
    steps.add("design", design(model), r"\mathbf{X}", silent=True)
    steps.add("counts", "columns(y, size)", rf"\mathbf{{{letters['y'][0]}}}", silent=True)
    steps.add(
        "beta",
        f"{family.function}_estimate(design, counts)",
        r"\hat{\boldsymbol{\beta}}",
        why=r"The columns of $\mathbf{X}$ are {columns}. Software finds the maximum by Newton's method.",
        needs={"is_invertible(times(transpose(design), design))": COLLINEAR},
        derivations=[_derivation(steps, family, letters)],
    )
    for place, number in enumerate(model.numbers, 1):
        steps.blanks["column"] = listed[number - 1]
        label = "The estimated coefficient of {column}" if number else "The estimated intercept"
        steps.add(f"b{number}", f"beta[{place}]", symbol(number), label)
    steps.add("linear", combination(model, predictors(model)), r"\hat{\eta}_i", "The linear predictor")
    steps.add(
        "fitted",
        family.fitted.replace("eta", "linear"),
        symbol_for(f"{family.letter}_hat", True),
        family.fitted_label,
        "Undo the link to get each observation's fitted value.",
    )
    _add_key_figures(steps, model, family)
    _add_mistakes(steps, model, family)


def _derivation(steps: Steps, family: Family, letters: dict[str, str]) -> Derivation:
    steps.blanks["y_i"] = symbol_for(letters["y"], True)
    kernel = r"{y_i} \ln \mu_i - \mu_i"
    if family.link is scoring.LOGIT:
        trials = "{size_i}" if "size_i" in steps.blanks else "1"
        kernel = rf"{{y_i}} \ln p_i + ({trials} - {{y_i}}) \ln(1 - p_i)"
    return steps.derivation(
        family.model,
        rf"$${family.link_equation} = \eta_i = \mathbf{{x}}_i^{{\mathsf T}} \boldsymbol\beta",
        "The observations are independent, so the log-likelihood is a sum. But for a constant, it is",
        rf"$$\ell(\boldsymbol\beta) = \sum \left[{kernel}\right]",
        "Set its gradient, the score, to zero:",
        rf"$$\mathbf{{U}}(\boldsymbol\beta) = \sum ({{y_i}} - {family.mean})\,\mathbf{{x}}_i = \mathbf{{0}}",
        "No formula solves this. Each of Newton's steps divides the score by the information:",
        r"$$\boldsymbol\beta \leftarrow \boldsymbol\beta + \mathbf{J}^{-1} \mathbf{U}, \qquad "
        rf"\mathbf{{J}} = \sum {family.weights}\,\mathbf{{x}}_i \mathbf{{x}}_i^{{\mathsf T}}",
        "The log-likelihood is concave, so where the steps settle is the maximum.",
    )


def _add_key_figures(steps: Steps, model: Model, family: Family) -> None:
    def iterations(display: Display) -> Iterator[Block]:
        value = display.evaluation.value
        found = scoring.iterates(family.link, value(steps.key("design")), value(steps.key("counts")))
        places = [decimals_for(each, display.decimals + 1, 4) for each in found[-1].coefficients]
        rows: list[tuple[str, ...]] = []
        for count, iterate in enumerate(found, 1):
            rows.append((str(count), *map(fixed, iterate.coefficients, places), fixed(iterate.deviance, 4)))
            if count > 1 and rows[-1][1:] == rows[-2][1:]:
                break
        symbols = [rf"$\beta_{{{number}}}$" for number in model.numbers]
        yield Prose(display.say("Newton's method settles in these steps:"))
        yield Table((display.say("Iteration"), *symbols, display.say("Deviance")), tuple(rows))

    def equation(display: Display) -> Iterator[Block]:
        yield Prose(display.say("The fitted linear predictor is"))
        yield Equation(rf"\hat\eta = {fitted_terms(display, steps, model)}")

    if len(model.numbers) <= _MAX_TABLE_COLUMNS:
        steps.key_figure("beta", iterations)
    steps.key_figure(" ".join(f"b{number}" for number in model.numbers), equation)


def _add_mistakes(steps: Steps, model: Model, family: Family) -> None:
    places = {f"b{number}": place for place, number in enumerate(model.numbers, 1)}
    line = "times(inverse(times(transpose(design), design)), times(transpose(design), columns(y / size)))"
    steps.mistake(
        "least squares for maximum likelihood",
        "This is from a straight line fitted by least squares. Tell the software the family, so that it uses the link.",
        linear=re.sub(r"\bb\d+\b", lambda b: f"beta[{places[b[0]]}]", combination(model, predictors(model))),
        **{b: f"{line}[{place}]" for b, place in places.items()},
    )
    if family.link is scoring.LOGIT:
        steps.mistake(
            "failures for successes",
            "The sign is reversed: this models the other outcome. Check which one counts as a success.",
            **{b: f"-beta[{place}]" for b, place in places.items()},
        )
