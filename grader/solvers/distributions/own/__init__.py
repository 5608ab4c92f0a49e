"""An author's own distribution: derived once with SymPy, and from then on used like a built-in one."""

import json
import os
import subprocess
import sys
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

from grader.solvers.distributions.common import MEAN_LN, SUM_LN
from grader.solvers.distributions.declaration import Distribution
from grader.solvers.distributions.own import fits
from grader.solvers.distributions.own.density import Density, OwnDeclaration
from grader.solvers.distributions.own.findings import Findings
from grader.solvers.steps import SolveError

if TYPE_CHECKING:
    from numpy.random import Generator

__all__ = ["OwnDeclaration", "derive", "distribution"]

MAX_SECONDS = 90


def derive(declaration: OwnDeclaration) -> str:
    """JSON of all that SymPy finds. It raises SolveError for what is not a distribution."""
    density = Density(declaration)
    assert density.probes  # finding them is the check
    search_path = os.pathsep.join(map(os.path.abspath, sys.path))
    try:
        child = subprocess.run(
            # With -P and our search path, the child imports just what this process would.
            [sys.executable, "-P", "-m", __name__],
            input=json.dumps(asdict(declaration)), capture_output=True, text=True, timeout=MAX_SECONDS,
            check=False, env=os.environ | {"PYTHONPATH": search_path, "PYTHONHASHSEED": "0"},
        )  # fmt: skip
    except subprocess.TimeoutExpired:
        raise SolveError(
            density.key, f"its estimators were not derived in {MAX_SECONDS} seconds. Write it more simply"
        ) from None
    if child.returncode:
        raise RuntimeError(f"deriving the estimators of {declaration.name} failed:\n{child.stderr}")
    return child.stdout.strip()


def distribution(declaration: OwnDeclaration, derived: str) -> Distribution:
    density, findings = Density(declaration), Findings.from_json(derived)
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
