"""A step's routes, made ready to be worked in floats."""

from dataclasses import dataclass
from functools import lru_cache

from grader.formula.tree import Expr, Name, Root
from grader.formula.values import MAX_BY_HAND
from grader.marking.calculations import Calculation, by_hand, by_software
from grader.working.evaluation import Evaluation
from grader.working.graph import Mistake, Rank, Route, Working


@dataclass(frozen=True, eq=False)
class Way:
    step: str
    route: Route
    inputs: tuple[str, ...]
    calculation: Calculation
    looks_ahead: frozenset[str] = frozenset()  # inputs that the key works out after this step
    rounds_inputs: bool = True


class Ways:
    """For the exact solution of one variant, or for that of a wrong method."""

    def __init__(self, exact: Evaluation, mistake: Mistake | None = None) -> None:
        self.exact, self._mistake, self._working = exact, mistake, exact.working
        self._has_long_data = any(self._is_long(name) for name in exact.working.data)

    def to(self, name: str) -> list[Way]:
        """The printed one comes first. There are none to data, or to a column that nobody rounds."""
        if name in self._working.data:
            return []
        is_long = self._has_long_data and any(map(self._is_long, _columns(self._working, name)))
        return _ways(self._working, name, self._mistake if name in self.exact.overrides else None, is_long)

    def to_condition(self, formula: Expr) -> Way:
        return _way(self._working, "", Route(formula, rank=Rank.PRINTED), any(map(self._is_long, formula.names)))

    def _is_long(self, name: str) -> bool:
        return type(value := self.exact.value(name)) is tuple and len(value) > MAX_BY_HAND


@lru_cache(maxsize=4096)
def _columns(working: Working, name: str) -> tuple[str, ...]:
    quantity = working.quantities[name]
    names = quantity.formula.names.union(*(route.formula.names for route in quantity.routes))
    return tuple(each for each in names if working.kind(each) == "column")


@lru_cache(maxsize=4096)
def _ways(working: Working, name: str, mistake: Mistake | None, is_long: bool) -> list[Way]:
    quantity = working.quantities[name]
    is_by_software = is_long or quantity.is_exact
    if is_by_software and quantity.kind == "column":
        return []
    printed = Route(mistake.formulas[name] if mistake else quantity.formula, rank=Rank.PRINTED)
    routes = [printed] if mistake or quantity.kind == "column" else [printed, *quantity.routes]
    return [_way(working, name, route, is_by_software) for route in routes]


@lru_cache(maxsize=4096)
def _way(working: Working, name: str, route: Route, is_by_software: bool) -> Way:
    formula, names = route.formula, route.formula.names
    if is_by_software or any(isinstance(node, Root) for node in formula.walk()):
        if isinstance(formula, Root):  # its starting point is no input
            names &= frozenset().union(*(each.names for each in formula.functions))
        inputs = tuple(sorted(_numbers_behind(working, names)))
        calculation = by_software(name, formula, inputs)
    else:
        inputs = tuple(sorted(each for each in names if working.kind(each) != "matrix"))
        calculation = by_hand(working, formula, inputs)
    ahead = frozenset(each for each in inputs if name and not working.is_later(name, each))
    return Way(name, route, inputs, calculation, ahead, rounds_inputs=not isinstance(formula, Name))


def _numbers_behind(working: Working, names: frozenset[str]) -> set[str]:
    """The steps that are numbers, also by way of computed columns."""
    steps = [working.quantities[name] for name in names if name in working.quantities]
    behind = (_numbers_behind(working, step.formula.names) for step in steps if step.kind == "column")
    return {step.name for step in steps if step.kind == "number"}.union(*behind)
