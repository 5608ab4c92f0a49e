"""What a key shows beside its steps: the fitted equation, its plot and the ANOVA table."""

from collections.abc import Iterator

from grader.content import Block, Equation, Plot, Point, Prose, Table
from grader.formula.evaluate import Scope
from grader.formula.latex import symbol_for, with_symbols
from grader.formula.numbers import Number
from grader.solvers.regression.coefficients import fitted_terms
from grader.solvers.regression.model import Model
from grader.solvers.steps import Steps
from grader.working.display import Display

_MAX_POINTS = 500
_CURVE_POINTS = 40


def add(steps: Steps, model: Model, letters: dict[str, str], has_columns: bool) -> None:
    response = with_symbols(model.response)
    predicted = symbol_for(f"{letters['y']}hat") if len(response) == 1 else rf"\widehat{{{response}}}"
    across = [name for name in model.names if steps.working.data.get(name) == "column"]

    def equation(display: Display) -> Iterator[Block]:
        yield Prose(display.say("The fitted equation is"))
        yield Equation(f"{predicted} = {fitted_terms(display, steps, model)}")

    def plot(display: Display) -> Iterator[Block]:
        """One term is plotted on its own scale, where the fit is a straight line. Several make a curve."""
        value = display.evaluation.value
        has_one_term = len(model.terms) == 1
        xs = value(steps.key("x") if has_one_term else across[0])
        if len(xs) > _MAX_POINTS:
            return
        points = tuple((float(x), float(y)) for x, y in zip(xs, value(steps.key("y")), strict=True))
        fitted = [(float(x), float(y)) for x, y in zip(xs, value(steps.key("fitted")), strict=True)]
        line = (min(fitted), max(fitted)) if has_one_term else tuple(curve(display, min(xs), max(xs)))
        name = model.written(model.terms[0]) if has_one_term else symbol_for(across[0])
        yield Plot(f"${name}$", f"${response}$", points, line, tuple(zip(points, fitted, strict=True)))

    def curve(display: Display, low: Number, high: Number) -> Iterator[Point]:
        coefficients = [display.evaluation.value(steps.key(f"b{number}")) for number in model.numbers]
        for place in range(_CURVE_POINTS + 1):
            x = low + (high - low) * place / _CURVE_POINTS
            scope = Scope({across[0]: x}, display.evaluation)
            heights = [term.evaluate(scope) for term in model.terms]
            heights = [1, *heights] if model.has_intercept else heights
            yield float(x), float(sum(b * each for b, each in zip(coefficients, heights, strict=True)))

    def anova(display: Display) -> Iterator[Block]:
        def cells(source: str, *names: str) -> tuple[str, ...]:
            values = [display.cell(display.evaluation.value(steps.key(name))) for name in names]
            return (source, *values, *[""] * (4 - len(values)))

        say = display.say
        freedom = sum(display.evaluation.value(steps.key(name)) for name in ("k", "df"))
        rows = cells(say("Regression"), "k", "ssr", "msr", "f"), cells(say("Error"), "df", "sse", "mse")
        total = (say("Total"), str(freedom), *cells("", "sst")[1:4])
        yield Table((say("Source"), say("df"), say("SS"), say("MS"), "$F$"), rows, total)

    coefficients = " ".join(f"b{number}" for number in model.numbers)
    steps.key_figure(coefficients, equation)
    # A term such as x - mean(x) has no value at a single point, so no curve can be drawn through it.
    is_pointwise = not any(term.calls() & {"mean", "sd", "sum"} for term in model.terms)
    if has_columns and not model.factors and (len(model.terms) == 1 or (len(across) == 1 and is_pointwise)):
        steps.key_figure(coefficients, plot)
    steps.key_figure("f", anova)
