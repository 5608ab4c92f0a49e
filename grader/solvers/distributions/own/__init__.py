"""An author's own distribution: derived once with SymPy, and from then on used like a built-in one."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from grader.solvers.distributions.common import MEAN_LN, SUM_LN
from grader.solvers.distributions.declaration import Distribution
from grader.solvers.distributions.own import fits
from grader.solvers.distributions.own.density import Density, OwnDeclaration
from grader.solvers.distributions.own.findings import Findings

if TYPE_CHECKING:
    from numpy.random import Generator

__all__ = ["Density", "OwnDeclaration", "distribution"]

# Gives SymPy's findings as JSON, for a density with its known parameters and for some methods.
Derive = Callable[[Density, tuple[str, ...]], str]


def distribution(declaration: OwnDeclaration, derive: Derive) -> Distribution:
    """It can be drawn from at once, and has its fits after `derived_for`."""

    def derived_for(known: tuple[str, ...], methods: tuple[str, ...]) -> Distribution:
        density = Density(declaration, known)
        return _with_findings(density, Findings.from_json(derive(density, methods)))

    underived = Findings(unsolved={"mle": "", "mom": ""})
    return replace(_with_findings(Density(declaration), underived), derived_for=derived_for)


def _with_findings(density: Density, findings: Findings) -> Distribution:
    declaration = density.declaration
    return Distribution(
        name=declaration.name,
        parameters=density.parameters,
        density=declaration.density,
        support=_support(density),
        loglik=findings.loglik,
        scores=findings.scores,
        information=findings.information,
        moments=findings.moments,
        statistics=(*findings.statistics, *[MEAN_LN] * (SUM_LN in findings.statistics)),
        mle=fits.by_likelihood(density, findings),
        mom=fits.by_moments(density, findings),
        feasible=fits.feasible(density),
        is_information_observed=findings.is_information_observed,
        has_other_observed_information=not findings.is_information_observed,
        unsolved=findings.unsolved,
        draw_arguments=tuple(density.names),
        sampler=partial(_draw, density),
    )


def _support(density: Density) -> dict[str, str]:
    if density.table:
        values = list(density.declaration.table)
        return {" or ".join(f"x == {each}" for each in values): f"a value is not one of {', '.join(values)}"}
    tests = {"x == floor(x)": "a value is not a whole number"} if density.is_discrete else {}
    if density.low:
        tests[f"x >= {density.low}"] = f"a value lies below {density.low}"
    if density.high:
        tests[f"x <= {density.high}"] = f"a value lies above {density.high}"
    return tests


def _draw(density: Density, rng: "Generator", *arguments: Any) -> Any:
    """By inverting the distribution function. The last argument is the size."""
    import numpy

    *values, size = arguments
    shares, *columns = numpy.broadcast_arrays(rng.random(size), *values)
    drawn = numpy.empty(shares.shape)
    for point in set(zip(*(map(float, column.flat) for column in columns), strict=True)):
        for parameter, value in zip(density.parameters, point, strict=True):
            if not parameter.ends[0] <= value <= parameter.ends[1]:
                raise ValueError(f"{density.declaration.name} needs {parameter.rule}")
        if fault := density.fault(point):
            raise ValueError(fault)
        chosen = numpy.all([column == value for column, value in zip(columns, point, strict=True)], axis=0)
        drawn[chosen] = density.quantiles(point, shares[chosen].tolist())
    return drawn if size is not None else float(drawn)
