"""How far a student's rounding along the way can move each step."""

from collections.abc import Sequence
from math import inf
from typing import Any, Self

from grader.marking.calculations import FLOAT_NOISE, NO_VALUE, Rounding, as_bounded
from grader.marking.candidates import Candidate
from grader.marking.ways import Way, Ways
from grader.working.graph import Rank


class RoundingBounds:
    """A step's error is the most that any route gives it, from the errors of its inputs and its own rounding."""

    def __init__(
        self, ways: Ways, rounding: Rounding, routes: Rank, printed: Self | None, unchanged: Self | None
    ) -> None:
        """Routes above the rank `routes` are not rounded.

        `printed` is the same by the printed route alone, and `unchanged` serves where a wrong method does not reach.
        """
        self._ways, self._exact, self._rounding, self._routes = ways, ways.exact, rounding, routes
        self._printed, self._unchanged = printed or self, unchanged
        self._results: dict[str | Candidate, Any] = {}
        self._rounded: dict[str, Any] = {}

    def of(self, candidate: Candidate) -> Any:
        """Its value with its error."""
        if not candidate.rests_on and candidate.step:
            return self.of_step(candidate.step)
        if candidate not in self._results:
            self._results[candidate] = self._from_sources(candidate)
        return self._results[candidate]

    def _from_sources(self, candidate: Candidate) -> Any:
        results = []
        for way, inputs in candidate.sources:
            if way.route.rank <= self._routes:
                bounds = [self._as_input(each, way) for each in inputs]
                results.append(self._worked(way, bounds) or candidate.bounded)
        if type(candidate.bounded) is list:
            return results[0] if results else candidate.bounded
        return candidate.bounded[0], max((_error(each) for each in results), default=candidate.slack)

    def _as_input(self, candidate: Candidate, way: Way) -> Any:
        bounded = self.of(candidate)
        return self._after_rounding(candidate.step, bounded) if way.rounds_inputs else bounded

    def of_step(self, name: str) -> Any:
        """The exact value with its error."""
        found = self._results.get(name)
        if found is None:
            is_shared = self._unchanged and name not in self._exact.changed
            found = self._results[name] = (
                self._unchanged.of_step(name) if self._unchanged and is_shared else self._work(name)
            )
        return found

    def _work(self, name: str) -> Any:
        quantity = self._exact.working.quantities.get(name)
        ways = self._ways.to(name) if quantity and not quantity.is_exact else []
        if ways and quantity and quantity.kind == "column":
            return self._by(ways[0]) or as_bounded(self._exact.value(name))
        bounded = as_bounded(self._exact.value(name))
        centre, error = bounded[0], 0.0
        for way in ways:
            is_open = way.route.rank <= self._routes and not (way.route.typed or way.route.is_convention)
            found = self._by(way) if is_open else None
            # A route that a wrong method, or an author's slip, leads elsewhere is not this value's.
            if found and not abs(found[0] - centre) > found[1] + 1e3 * FLOAT_NOISE * abs(centre):
                error = max(error, _error(found))
        return (centre, error) if ways else bounded

    def _by(self, way: Way) -> Any:
        try:
            if not way.rounds_inputs and not way.looks_ahead:
                return self._worked(way, [self.of_step(name) for name in way.inputs])
            # A later step is taken by the printed formulas alone, which ends the circle.
            ahead = way.looks_ahead
            return self._worked(way, [(self._printed if name in ahead else self)._written(name) for name in way.inputs])
        except NO_VALUE:
            return None

    def _worked(self, way: Way, inputs: Sequence[Any]) -> Any:
        try:
            return way.calculation(inputs, self._rounding, self._exact)
        except NO_VALUE:
            return None

    def _written(self, name: str) -> Any:
        found = self._rounded.get(name)
        if found is None:
            found = self._rounded[name] = self._after_rounding(name, self.of_step(name))
        return found

    def _after_rounding(self, name: str, bounded: Any) -> Any:
        if name in self._exact.working.never_rounded:
            return bounded
        rounded = self._rounding.of_step
        return list(map(rounded, bounded)) if type(bounded) is list else rounded(bounded)


def _error(bounded: tuple[float, float]) -> float:
    """Infinity times zero is not a number, which `max` would pass over."""
    return bounded[1] if bounded[1] < inf else inf
