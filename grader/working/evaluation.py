"""A working with one student's data in it, evaluated lazily."""

from collections.abc import Iterable, Iterator, Mapping

from grader.formula.evaluate import Scope, holds
from grader.formula.numbers import Number, Undefined, bounded, subtract
from grader.formula.tree import Expr
from grader.formula.values import Value
from grader.working.graph import Condition, Quantity, Route, Working

MAX_OUTCOMES = 48


class Evaluation(Scope):
    """The exact solution, or with `overriding`, one that takes a wrong turn or a student's own answers."""

    def __init__(self, working: Working, data: Mapping[str, Value]) -> None:
        self.working = working
        self.values: dict[str, Value] = dict(data)
        self.overrides: Mapping[str, Expr] = {}
        self.changed: frozenset[str] = frozenset()  # what may differ from the exact solution
        self.slack: Mapping[str, Number] = {}  # how far an override may have been rounded
        self._chosen: Mapping[str, Value] = {}

    def value(self, name: str) -> Value:
        found = self.values.get(name)
        if found is None:
            found = self.values[name] = self._compute(self.working.quantities[name])
        return found

    def _compute(self, quantity: Quantity) -> Value:
        # Wrong work may pass through impossible values, and is still followed.
        is_exact = quantity.name not in self.changed
        if is_exact:
            self.require(quantity.needs)
        result = self.overrides.get(quantity.name, quantity.formula).evaluate(self)
        if quantity.kind == "column":
            return tuple(map(bounded, result))
        return bounded(result) if quantity.kind == "number" else result

    def require(self, conditions: Iterable[Condition]) -> None:
        for condition in conditions:
            if not holds(condition.test, self):
                raise Undefined(condition.cause)

    def allows(self, name: str, value: Number) -> bool:
        """Whether a quantity could have this value at all."""
        quantity = self.working.quantities[name]
        is_too_low = quantity.low is not None and value < quantity.low.evaluate(self)
        return not (is_too_low or (quantity.high is not None and value > quantity.high.evaluate(self)))

    def overriding(self, overrides: Mapping[str, Expr], slack: Mapping[str, Number] = {}) -> "Evaluation":
        other = self._without(frozenset(overrides))
        other.overrides, other.slack = {**self.overrides, **overrides}, {**self.slack, **slack}
        return other

    def _without(self, names: frozenset[str]) -> "Evaluation":
        stale = self.working.downstream(names)
        other = Evaluation(self.working, {name: each for name, each in self.values.items() if name not in stale})
        other.values.update(self._chosen)
        other.slack = self.slack
        other.overrides, other.changed, other._chosen = self.overrides, self.changed | stale, self._chosen
        return other

    def routes(self, quantity: Quantity) -> Iterator[Route]:
        """The printed formula, and then each other route that is open."""
        if quantity.name in self.overrides:
            yield Route(self.overrides[quantity.name])
            return
        yield quantity.printed_route
        for route in quantity.routes:
            if not route.typed or route.typed <= self.overrides.keys():
                yield route

    def outcomes(self, name: str) -> list["Evaluation"]:
        """Routes agree on right inputs and part on wrong ones: one evaluation for each way they can part."""
        working = self.working
        forks = working.upstream(name, frozenset(self.overrides)) & self.changed - self.overrides.keys()
        found = [self]
        for fork in sorted(forks, key=working.order.__getitem__):
            quantity = working.quantities[fork]
            if quantity.routes and quantity.kind == "number":
                for evaluation in list(found):
                    if len(found) < MAX_OUTCOMES or fork == name:
                        found += evaluation._other_results(quantity, fork == working.origin(name))
                if fork != name:  # nobody works on from a negative sum of squares
                    found = found[:1] + [each for each in found[1:] if each._is_possible(fork)]
        return found

    def _is_possible(self, name: str) -> bool:
        try:
            return self.allows(name, self.value(name))
        except Undefined:
            return False

    def _other_results(self, quantity: Quantity, is_asked: bool) -> Iterator["Evaluation"]:
        results: list[Number] = []
        for place, route in enumerate(self.routes(quantity)):
            formula = route.formula
            ahead = {each for each in formula.names if self.working.is_later(each, quantity.name)}
            if ahead and not ahead & self.overrides.keys():
                continue
            # Every further outcome is one more chance for a lucky guess.
            if route.is_rare and not is_asked and not formula.names & self.overrides.keys():
                continue
            try:
                result = formula.evaluate(self) if place else self.value(quantity.name)
            except Undefined:
                continue
            if all(subtract(result, each) for each in results):
                results.append(result)
                if place:
                    other = self._without(frozenset([quantity.name]))
                    other._chosen = {**self._chosen, quantity.name: result}
                    other.values[quantity.name] = result
                    yield other
