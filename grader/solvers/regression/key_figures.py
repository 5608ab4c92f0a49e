"""What a key shows beside its steps: the fitted equation, its plot and the ANOVA table."""

from collections.abc import Iterator

from grader.content import Block, Equation, Plot, Prose, Table
from grader.formula.evaluate import Scope
from grader.formula.latex import symbol_for, with_symbols
from grader.formula.tree import Name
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
        value = display.evaluation.value
        xs, ys, fitted = value(across[0]), value(steps.key("y")), value(steps.key("fitted"))
        if len(xs) > _MAX_POINTS:
            return
        count = 1 if model.terms == (Name(across[0]),) else _CURVE_POINTS
        curve = []
        for place in range(count + 1):
            x = min(xs) + (max(xs) - min(xs)) * place / count
            scope = Scope({across[0]: x}, display.evaluation)
            heights = [1] * model.has_intercept + [term.evaluate(scope) for term in model.terms]
            height = sum(value(steps.key(f"b{j}")) * each for j, each in zip(model.numbers, heights, strict=True))
            curve.append((float(x), float(height)))
        points = tuple((float(x), float(y)) for x, y in zip(xs, ys, strict=True))
        dashes = tuple((point, (point[0], float(each))) for point, each in zip(points, fitted, strict=True))
        yield Plot(f"${symbol_for(across[0])}$", f"${response}$", points, tuple(curve), dashes)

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
    # A term such as x - mean(x) has no value at a single point.
    has_one_axis = has_columns and len(across) == 1 and not model.factors
    if has_one_axis and not any(term.calls() & {"mean", "sd", "sum"} for term in model.terms):
        steps.key_figure(coefficients, plot)
    steps.key_figure("f", anova)
