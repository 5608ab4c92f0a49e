"""Both methods for an author's distribution, from what was derived."""

import math
import re
from dataclasses import replace

from grader.formula.evaluate import Scope
from grader.formula.floats import in_floats
from grader.formula.parser import parse
from grader.formula.tree import CONSTANTS, Name
from grader.solvers.distributions.common import CONCAVE
from grader.solvers.distributions.declaration import SAMPLE_MOMENTS, Estimate, Fit, Moment, Statistic
from grader.solvers.distributions.own.density import Density
from grader.solvers.distributions.own.findings import Findings

_SINH, _COSH = "pi / 4 * (exp(grid) - exp(-grid))", "pi / 4 * (exp(grid) + exp(-grid))"
_MOST_INTEGERS = 500
_MEANS = {"sum_x": "xbar", "sum_x2": "raw2", "sum_ln": "mean_ln"}
_NO_SOLUTION = "no value of the parameters gives the distribution the moments of this sample"
_INEXACT = "the distribution's moments cannot be computed accurately for these data"


def feasible(density: Density) -> str:
    """The condition under which the parameters allow the data."""
    if density.table and len(density.unknown) == 2:
        return " and ".join(f"({chance}) >= 0" for chance in density.declaration.table.values())
    ends = zip(density.ends, (f"({density.low}) <= x_min", f"x_max <= ({density.high})"), strict=True)
    return " and ".join(test for end, test in ends if end and end.names & density.moving) or "1"


def _also_by_means(estimate: Estimate) -> Estimate:
    """Where SymPy leaves a sum, a student may as well work from the mean, and round that."""
    route = re.sub(rf"\b({'|'.join(_MEANS)})\b", lambda found: f"(n * {_MEANS[found[0]]})", estimate.formula)
    return estimate if route == estimate.formula else replace(estimate, also=(*estimate.also, route))


def by_likelihood(density: Density, findings: Findings) -> tuple[Fit, ...]:
    if "mle" in findings.unsolved:
        return ()
    algebra = [f"This holds only where `{feasible(density)}`. Elsewhere the data cannot occur: $L = 0$."] * bool(
        density.moving
    )
    algebra += [
        f"The derivative in `{each.parameter}` is `{findings.scores[each.parameter]}`, which keeps "
        f"its sign. So the maximum is on the boundary, with `{each.parameter}` as far as the data allow."
        for each in findings.mle
        if each.is_on_boundary
    ]
    is_smooth = not all(each.is_on_boundary for each in findings.mle)
    why = "A zero score alone proves no maximum, but a numerical search of the range finds nothing higher."
    if findings.concavity:
        why = CONCAVE.format(findings.concavity)
    checks = {feasible(density): "the estimate gives a distribution under which these data cannot occur"}
    return (Fit(tuple(map(_also_by_means, findings.mle)), tuple(algebra), why * is_smooth, checks=checks),)


def by_moments(density: Density, findings: Findings) -> tuple[Fit, ...]:
    if "mom" in findings.unsolved or (density.moving and not findings.moments):
        return ()
    matches = tuple(findings.matches)
    algebra = ["The mean does not fix the parameter, so the second moment is used."] * (matches == ("square",))
    moments = findings.moments
    checks: dict[str, str] = {}
    steps: tuple[Statistic, ...] = ()
    if not moments:
        steps = _nodes(density)
        moments, checks = _numeric_moments(density, matches)
        algebra.append(
            "No closed form is at hand for the distribution's side. It is worked numerically, as a sum over "
            "points `node` of the support with weights `weight`."
        )
    misses = [f"{moments[each]} - {SAMPLE_MOMENTS[each]}" for each in matches]
    if findings.mom:
        # Squaring both sides, on the way to a closed form, can let in a false solution.
        checks = {f"abs({miss}) <= (1 + raw2) / 10^30": _NO_SOLUTION for miss in misses}
    iterated = [Estimate(name, equation=miss) for name, miss in zip(density.unknown, misses, strict=True)]
    return (Fit(tuple(findings.mom or iterated), tuple(algebra), matches=matches, steps=steps, checks=checks),)


def _nodes(density: Density) -> tuple[Statistic, ...]:
    """The rule of `masses.on_interval` as formulas, so that a working can evaluate it to many digits."""
    low, high, slope = f"({density.low})", f"({density.high})", f"{_COSH} / 64"
    if density.is_discrete:
        last = high if density.high else f"{low} + {_MOST_INTEGERS}"
        return _silent(f"seq(ceil{low}, {last})", "grid", "1 + 0 * grid")
    if density.low and density.high:
        node = f"{low} + ({high} - {low}) / (1 + exp(-2 * {_SINH}))"
        weight = f"2 * (node - {low}) * ({high} - node) / ({high} - {low}) * {slope}"
    elif density.low or density.high:
        node = f"{low} + exp({_SINH})" if density.low else f"{high} - exp({_SINH})"
        weight = f"exp({_SINH}) * {slope}"
    else:
        node, weight = f"exp({_SINH}) - exp(-{_SINH})", f"(exp({_SINH}) + exp(-{_SINH})) * {slope}"
    ends = [_reach(density, node, way) for way in (-1, 1)]
    return _silent(f"seq({ends[0]}, {ends[1]}, 1 / 64)", node, weight)


def _reach(density: Density, node: str, way: int) -> float:
    """How far out the grid can go before the density overflows, as exp(exp(x)) soon does."""
    place = density.function(parse(node).bind({**CONSTANTS, "grid": Name("x")}))
    height = in_floats(density.formula, ["x", *density.names], Scope({}))
    for quarters in range(16, 0, -1):
        if all(math.isfinite(height((place((way * quarters / 4, *at)), *at))) for at in density.probes):
            break
    return way * quarters / 4


def _silent(grid: str, node: str, weight: str) -> tuple[Statistic, ...]:
    named = (("grid", grid, "u_j"), ("node", node, "t_j"), ("weight", weight, "w_j"))
    return tuple(Statistic(*each, is_exact=True, is_silent=True) for each in named)


def _numeric_moments(density: Density, matches: tuple[Moment, ...]) -> tuple[dict[Moment, str], dict[str, str]]:
    at_node = re.sub(r"\bx\b", "node", density.declaration.density)
    mean, square = (f"sum(weight * {power} * ({at_node}))" for power in ("node", "node^2"))
    checks = {f"abs(sum(weight * ({at_node})) - 1) < 10^-13": _INEXACT}
    if not (density.low and density.high):
        power = 1 if matches == ("mean",) else 2
        checks[f"abs((weight * node^{power} * ({at_node}))[count(node)]) < 10^-15"] = _INEXACT
    return {"mean": mean, "square": square, "variance": f"{square} - {mean}^2"}, checks
