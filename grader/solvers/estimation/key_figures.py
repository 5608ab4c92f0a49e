"""What a key shows beside its steps: the log-likelihood's curve, and the two methods side by side."""

import math
from collections.abc import Callable, Iterator

from grader.content import Block, Plot, Prose, Table
from grader.formula.floats import in_floats
from grader.formula.tree import Name
from grader.solvers.estimation.method import MethodSteps
from grader.working.display import Display
from grader.working.graph import KeyFigure

_CURVE_POINTS = 32
_DROP = 2.0  # of the log-likelihood at the plot's ends: about two standard errors out


def add_curve(steps: MethodSteps) -> None:
    estimate = min(steps.fit.estimates, key=lambda each: each.is_on_boundary)
    parameter = steps.distribution.parameter(estimate.parameter)
    loglik = steps.meaning(steps.distribution.loglik, {parameter.name: Name("across")})
    feasible = steps.meaning(steps.distribution.feasible or "1", {parameter.name: Name("across")})
    others = [name for name in steps.fit.parameters if name != parameter.name]
    caption = "The log-likelihood is highest at the estimate."
    if others:
        steps.blanks["other"] = steps.symbols[others[0]]
        caption = "With ${other}$ held at its estimate, the log-likelihood is highest at the marked point."
    caption, (low, high) = steps.say(caption), parameter.ends

    def plot(display: Display) -> Iterator[Block]:
        curve, allows = (in_floats(each, ["across"], display.evaluation) for each in (loglik, feasible))
        best = float(display.evaluation.value(steps.key(parameter.name)))
        top = curve([best])

        def height(value: float) -> float:
            found = curve([value]) if low < value < high and allows([value]) else math.nan
            # Past a boundary the formula goes on rising, though the likelihood is zero.
            return math.nan if estimate.is_on_boundary and found > top else found

        left, right = (best + _extent(height, best, top, way) for way in (-1, 1))
        across = [left + (right - left) * place / _CURVE_POINTS for place in range(_CURVE_POINTS + 1)]
        points = [(value, height(value)) for value in sorted({*across, best})]
        points = [point for point in points if math.isfinite(point[1])]
        if len(points) > 2 and math.isfinite(top):
            foot = best, min(each for _, each in points)
            yield Prose(caption)
            yield Plot(f"${parameter.symbol}$", r"$\ell$", ((best, top),), tuple(points), ((foot, (best, top)),))

    steps.key_figure(" ".join(steps.fit.parameters), plot)


def _extent(height: Callable[[float], float], best: float, top: float, way: int) -> float:
    """How far to one side the curve has dropped enough, or ends."""
    inside, step = 0.0, way * (abs(best) or 1) / 8
    for _ in range(12):
        if not top - height(best + step) < _DROP:
            break
        inside, step = step, 2 * step
    for _ in range(40):
        middle = (inside + step) / 2
        inside, step = (middle, step) if top - height(best + middle) < _DROP else (inside, middle)
        if abs(step - inside) < abs(inside) / 16:
            break
    return inside


def add_comparison(likelihood: MethodSteps, moments: MethodSteps) -> None:
    names = likelihood.model.unknown

    def table(display: Display) -> Iterator[Block]:
        header = display.say("Parameter"), display.say("Maximum likelihood"), display.say("Method of moments")
        rows = []
        for name in names:
            values = [display.evaluation.value(steps.key(name)) for steps in (likelihood, moments)]
            rows.append((f"${likelihood.symbols[name]}$", *display.column(values)))
        yield Prose(display.say("The two methods side by side:"))
        yield Table(header, tuple(rows))

    keys = [steps.key(name) for steps in (likelihood, moments) for name in names]
    likelihood.working.key_figures.append(KeyFigure(tuple(keys), table))
