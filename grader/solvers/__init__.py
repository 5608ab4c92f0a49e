"""Statistics as workings: the table of solvers, and all that the author of a new one needs to import."""

from collections.abc import Collection

from grader.content import Equation, Prose, Table
from grader.formula.kinds import did_you_mean
from grader.solvers import estimation, glm, regression
from grader.solvers.distributions import BUILT_IN
from grader.solvers.inference import anova, chisq, describe, proportion, ttest
from grader.solvers.intervals import add_interval
from grader.solvers.solver import Example, Solver, installed, load
from grader.solvers.steps import Request, SolveError, Steps
from grader.working.display import Display
from grader.working.graph import Working

__all__ = [
    "Display",
    "Equation",
    "Example",
    "Prose",
    "Request",
    "SolveError",
    "Solver",
    "Steps",
    "Table",
    "Working",
    "add_interval",
]

_MUST_BE_KNOWN = {"binomial": "(trials=10)", "pareto": "(minimum=1)"}

SOLVERS = (
    Solver(
        ("ols",),
        regression.OPTIONS,
        regression.add,
        examples=(
            Example("{ols: y ~ x, at: {x: 3}}"),
            Example("{ols: y ~ 0 + x, at: {x: 3}}"),
            Example("{ols: y ~ x1 + x2, at: {x1: 3, x2: 5}}"),
            Example("{ols: y ~ x1 + x2, weights: x, versus: y ~ x1}"),
        ),
        hints={
            "fit se_fit ci_low ci_high": "Say where to predict: add at: {x: 3} under solve.",
            "se_pred pi_low pi_high": "Say where to predict, with any weight: add at: {x: 3} under solve.",
            "f_partial p_partial": "Name the smaller model: add versus: y ~ x1 under solve.",
        },
    ),
    glm.SOLVER,
    Solver(
        ("mle", "mom"),
        estimation.OPTIONS,
        estimation.add,
        examples=tuple(
            Example(f"{{{method}: x ~ {name}{_MUST_BE_KNOWN.get(name, '')}}}")
            for name in BUILT_IN
            for method in ("mle", "mom")
        ),
        hints={
            "given": "From summaries alone, write the estimator under define.",
            "lrt p_lrt": "State the hypothesis: add h0: {rate: 3} under solve.",
        },
    ),
    describe.SOLVER,
    ttest.SOLVER,
    proportion.SOLVER,
    chisq.SOLVER,
    anova.SOLVER,
)
METHODS = tuple(method for solver in SOLVERS for method in solver.methods)


def names_a_method(keys: Collection[str]) -> bool:
    """Whether the keys of a `solve` entry choose a solver, or are only options."""
    return any(key in METHODS for key in keys) or any(key in installed() for key in keys)


def solvers_for(keys: Collection[str]) -> list[Solver]:
    """Those that a `solve` entry chooses. Other packages are asked only about keys that grader does not know."""
    chosen = [solver for solver in SOLVERS if any(method in keys for method in solver.methods)]
    for key in keys:
        if key not in _keys_of(chosen) and (entry := installed().get(key)):
            chosen.append(load(entry))
    return chosen


def other_solvers() -> list[Solver]:
    """Every solver of another package. None can take the place of one of grader's."""
    loaded = (load(entry) for method, entry in sorted(installed().items()) if method not in METHODS)
    return list({solver.methods: solver for solver in loaded}.values())


def _keys_of(solvers: list[Solver]) -> list[str]:
    return [key for solver in solvers for key in (*solver.methods, *solver.options)]


def add_solvers(working: Working, request: Request) -> dict[str, str]:
    """Returns the names that a spec may use, with their keys. `b1` is also there as `ols.b1`."""
    chosen = solvers_for(request.options)
    for key in request.options:
        if key not in _keys_of(chosen):
            allowed = list(dict.fromkeys([*METHODS, *installed(), *_keys_of(chosen)]))
            hint = next((f" {each.hint_by_name[key]}" for each in chosen if key in each.hint_by_name), "")
            raise SolveError(key, f"'{key}' is not one of {', '.join(allowed)}.{did_you_mean(key, allowed)}{hint}")
    names: dict[str, str] = {}
    for solver in chosen:
        own = solver.add(working, request)
        method = next(each for each in solver.methods if each in request.options)
        qualified = {f"{method}.{name}": key for name, key in own.items() if "." not in name}
        names = own | {name: key for name, key in qualified.items() if name not in own} | names
    return names
