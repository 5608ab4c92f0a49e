"""A working with one student's data in it, evaluated lazily."""

from collections.abc import Iterable, Mapping

from grader.formula.evaluate import Scope, holds
from grader.formula.numbers import Number, Undefined, bounded
from grader.formula.tree import Expr
from grader.formula.values import Value
from grader.working.graph import Condition, Quantity, Working


class Evaluation(Scope):
    """The exact solution, or with `overriding`, one that takes a wrong turn."""

    def __init__(self, working: Working, data: Mapping[str, Value]) -> None:
        self.working = working
        self.values: dict[str, Value] = dict(data)
        self.overrides: Mapping[str, Expr] = {}
        self.changed: frozenset[str] = frozenset()  # what may differ from the exact solution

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

    def overriding(self, overrides: Mapping[str, Expr]) -> "Evaluation":
        stale = self.working.downstream(frozenset(overrides))
        other = Evaluation(self.working, {name: each for name, each in self.values.items() if name not in stale})
        other.overrides, other.changed = {**self.overrides, **overrides}, self.changed | stale
        return other
