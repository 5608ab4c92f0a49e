"""Statistics as workings."""

from collections.abc import Callable
from dataclasses import dataclass

from grader.formula.kinds import did_you_mean
from grader.solvers import estimation, regression
from grader.solvers.steps import Request, SolveError
from grader.working.graph import Working


@dataclass(frozen=True)
class Solver:
    """`add` fills a working and returns the names that a spec may use, with their keys in the working."""

    methods: tuple[str, ...]
    options: tuple[str, ...]
    add: Callable[[Working, Request], dict[str, str]]


SOLVERS = (
    Solver(("ols",), regression.OPTIONS, regression.add),
    Solver(("mle", "mom"), estimation.OPTIONS, estimation.add),
)


def add_solvers(working: Working, request: Request) -> dict[str, str]:
    methods = [method for solver in SOLVERS for method in solver.methods]
    chosen = [solver for solver in SOLVERS if request.options.keys() & solver.methods]
    allowed = [*methods, *(option for solver in chosen for option in solver.options)]
    for key in request.options:
        if key not in allowed:
            hint = " From summaries alone, write the estimator under define." * (key == "given")
            raise SolveError(key, f"'{key}' is not one of {', '.join(allowed)}.{did_you_mean(key, allowed)}{hint}")
    names: dict[str, str] = {}
    for solver in chosen:
        names = solver.add(working, request) | names
    return names
