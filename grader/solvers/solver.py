"""What the rest of grader knows of a solver, and how one from another package is found."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from grader.solvers.steps import Request, SolveError
from grader.working.graph import Working

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINT_GROUP = "grader.solvers"


@dataclass(frozen=True)
class Example:
    """A `solve` entry and a `data` entry that it fits, both as YAML. `grader list` shows the names that it gives."""

    solve: str
    data: str = "{x: [1, 2], y: [1, 2], x1: [1, 2], x2: [1, 2]}"


@dataclass(frozen=True)
class Solver:
    methods: tuple[str, ...]  # the keys under `solve` that choose it
    options: tuple[str, ...]
    # Fills a working, and returns the names that a spec may use with their keys in the working.
    add: Callable[[Working, Request], dict[str, str]]
    examples: tuple[Example, ...] = ()
    # What to tell an author who uses one of these names or options (separated by spaces) where it does not exist.
    hints: Mapping[str, str] = field(default_factory=dict)

    @property
    def hint_by_name(self) -> dict[str, str]:
        return {name: hint for names, hint in self.hints.items() for name in names.split()}


def installed() -> dict[str, "EntryPoint"]:
    """The solvers that other packages offer, by method. None of their code has run yet."""
    from importlib.metadata import entry_points  # slow to import, and most specs never need it

    return {entry.name: entry for entry in entry_points(group=ENTRY_POINT_GROUP)}


def load(entry: "EntryPoint") -> Solver:
    """Whatever goes wrong in another package's code is reported as that package's fault."""

    def broken(cause: str) -> SolveError:
        package = entry.dist.name if entry.dist else entry.module
        remedy = "Update or uninstall that package, or tell its author."
        return SolveError(entry.name, f"the solver '{entry.name}' from the package {package} {cause}. {remedy}")

    try:
        solver = entry.load()
    except Exception as error:
        raise broken(f"could not be loaded ({type(error).__name__}: {error})") from error
    if not isinstance(solver, Solver) or entry.name not in solver.methods:
        raise broken(f"is not a Solver with the method '{entry.name}'")

    def add(working: Working, request: Request) -> dict[str, str]:
        try:
            return dict(solver.add(working, request))
        except SolveError:
            raise
        except Exception as error:
            raise broken(f"failed ({type(error).__name__}: {error})") from error

    return replace(solver, add=add)
