"""The values that honest work can reach when intermediate results are rounded.

Each step is evaluated at the ends of what its inputs can be, so the time is linear in the steps. Evaluating
whole steps, where interval arithmetic would bound each operation, keeps a sum of squared deviations tight.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import product
from math import prod

from grader.formula.evaluate import is_calculator_key
from grader.formula.numbers import Number, Undefined, subtract, unit
from grader.formula.tree import Expr, Num, Root
from grader.working.corners import Corner
from grader.working.evaluation import Evaluation
from grader.working.graph import Quantity, Route, Working
from grader.working.spans import Span, from_table, length, merged, rounded_hull, roundings

_MAX_COMBINATIONS = 120
# Rounding errors that fill more of the answer than this would let any guess pass.
_DENSE = Number(3, 100)
_FAR = Number(10, 100)  # a rare route that rounding takes further off than this has broken down


class Routes(IntEnum):
    PRINTED = 0
    USUAL = 1
    ALL = 2


@dataclass(eq=False)
class Reach:
    """What can be reached around one evaluation by someone who keeps `decimals` places or more.

    With one piece, a span is a quick outer bound. With more it keeps its gaps, since a route that magnifies
    rounding reaches a few far values and not all between, and routes are combined only where that stays so.
    """

    evaluation: Evaluation
    decimals: int
    shown: Mapping[Number, Sequence[Number]]  # exact values, with how the problem's text rounds them
    routes: Routes = Routes.ALL
    pieces: int = 1
    exact: "Reach | None" = None  # shares what a wrong turn does not touch

    def __post_init__(self) -> None:
        self._working = self.evaluation.working
        self._spans: dict[str, Span] = {}
        self._uses: dict[str, Span] = {}

    def around(self, evaluation: Evaluation) -> "Reach":
        """The same rounding after a wrong turn."""
        return replace(self, evaluation=evaluation, exact=self)

    @cached_property
    def usual(self) -> "Reach":
        if self.routes <= Routes.USUAL:
            return self
        return replace(self, routes=Routes.USUAL, exact=self.exact and self.exact.usual)

    @cached_property
    def printed_route(self) -> "Reach":
        if self.routes != Routes.USUAL:
            return self.usual.printed_route if self.routes else self
        return replace(self, routes=Routes.PRINTED, exact=self.exact and self.exact.printed_route)

    def span(self, name: str) -> Span:
        if self.exact and name not in self.evaluation.changed:
            return self.exact.span(name)
        if name not in self._spans:
            self._spans[name] = self._compute(name)
        return self._spans[name]

    def _compute(self, name: str) -> Span:
        centre = self.evaluation.value(name)
        slack = self.evaluation.slack.get(name, 0)
        reached = [(centre - slack, centre + slack)]
        quantity = self._working.quantities.get(name)
        if quantity is None or quantity.is_exact:
            return reached
        for place, route in enumerate(self.evaluation.routes(quantity)):
            if place and self.routes < Routes.USUAL + route.is_rare:
                continue
            try:
                # After a wrong turn the routes part, and each is an outcome of its own.
                may_part = place or name in self.evaluation.changed
                if not (may_part and subtract(route.formula.evaluate(self.evaluation), centre)):
                    span = self._by(route, quantity, is_printed=not place)
                    reached += self._near(span, centre) if route.is_rare else span
            except Undefined:
                continue
        if quantity.table_decimals is not None:
            reached += [each for interval in reached for each in from_table(interval, quantity.table_decimals)]
        return merged(reached, self.pieces)

    def _by(self, route: Route, quantity: Quantity, is_printed: bool) -> Span:
        """Where errors from other routes pile up until they are dense, fewer routes feed this one."""
        formula = route.formula
        if self.pieces > 1 and route.is_rare:
            following = self._following(formula, quantity)
            ways = product((self, self.usual, self.printed_route), ({}, following) if following else ({},))
            spans = (source._through(formula, quantity, tied) for source, tied in ways)
            return next((span for span in spans if not self._is_dense(span, quantity)), [])
        span = self._through(formula, quantity)
        if self.pieces == 1 or not self.routes or not self._is_dense(span, quantity):
            return span
        if not is_printed:
            return span if self.usual is self else self.usual._through(formula, quantity)
        if following := self._following(formula, quantity):
            return self._through(formula, quantity, following) + self.printed_route.span(quantity.name)
        return span

    def _near(self, span: Span, centre: Number) -> Span:
        allowed = _FAR * abs(centre) + 5 * unit(self.decimals)
        clipped = [(max(low, centre - allowed), min(high, centre + allowed)) for low, high in span]
        return [(low, high) for low, high in clipped if low <= high]

    def _is_dense(self, span: Span, quantity: Quantity) -> bool:
        allowed = _DENSE * abs(self.evaluation.value(quantity.name)) + unit(self.decimals)
        return bool(length(span) > allowed + length(self.printed_route.span(quantity.name)))

    def _following(self, formula: Expr, step: Quantity) -> dict[str, Expr]:
        """Inputs that are worked out from other inputs: an intercept moves with its slope."""
        numbers, following = _inputs(self._working, formula.names)[0], dict[str, Expr]()
        numbers = tuple(name for name in numbers if self._working.is_later(step.name, name))
        for name in numbers:
            quantity = self._working.quantities.get(name)
            for route in self.evaluation.routes(quantity) if quantity and not quantity.is_exact else ():
                names = route.formula.names
                is_plain = all(
                    self._working.is_later(name, each) and self._working.kind(each) == "number" for each in names
                )
                if is_plain and any(length(merged(self._use(each), 1)) for each in names.intersection(numbers)):
                    following.setdefault(name, route.formula)
        return following

    def _use(self, name: str) -> Span:
        """What a later step may take this quantity to be."""
        if self.exact and name not in self.evaluation.changed:
            return self.exact._use(name)
        if name not in self._uses:
            reached = list(self.span(name))
            quantity = self._working.quantities.get(name)
            if quantity and not quantity.is_exact and self.pieces == 1:
                reached = [rounded_hull(reached[0], self.decimals)]
            elif quantity and not quantity.is_exact:
                reached += [each for interval in reached for each in roundings(interval, self.decimals)]
            reached += [(value, value) for value in self.shown.get(self.evaluation.value(name), ())]
            self._uses[name] = merged(reached, self.pieces)
        return self._uses[name]

    def _through(self, formula: Expr, quantity: Quantity, following: Mapping[str, Expr] = {}) -> Span:
        names = formula.names.union(*(each.names for each in following.values()))
        numbers, has_columns = _inputs(self._working, names)
        uses = {}
        for name in numbers:
            # A route that looks ahead takes the later quantity by its printed formula, which ends the circle.
            use = (self.printed_route if self._working.is_later(name, quantity.name) else self)._use(name)
            if use[0][0] != use[-1][1] and name not in following:
                uses[name] = merged(use, 1) if has_columns else use
        if not uses and not has_columns and not _has_parts(formula):
            return []
        while prod(map(len, uses.values())) > _MAX_COMBINATIONS:
            name = max(uses, key=lambda each: len(uses[each]))
            uses[name] = merged(uses[name], len(uses[name]) * 2 // 3)
        if isinstance(formula, Root) and quantity.kind == "number":
            # A corner lies next to the exact root, and the end of a range needs few digits.
            near = (Num(self.evaluation.value(quantity.name)),)
            formula = replace(formula, starts=near, digits=self.decimals + 10)
        corner = Corner(self.evaluation, self.decimals, bool(uses), not quantity.is_iterated, following)
        reached = []
        for intervals in product(*uses.values()):
            results = corner.extremes(formula, dict(zip(uses, intervals, strict=True)))
            if has_columns or not results:
                results.append(self.evaluation.value(quantity.name))  # a sum of squares is least in the middle
            reached.append((min(results), max(results)))
        return merged(reached, self.pieces)


@lru_cache(maxsize=4096)
def _has_parts(formula: Expr) -> bool:
    return any(map(is_calculator_key, formula.walk()))


@lru_cache(maxsize=4096)
def _inputs(working: Working, names: frozenset[str]) -> tuple[tuple[str, ...], bool]:
    """The numbers that a formula uses, also by way of computed columns, and whether it uses a column."""
    numbers = {name for name in names if working.data.get(name) == "number"}
    for name in names & working.quantities.keys():
        quantity = working.quantities[name]
        if quantity.kind == "number":
            numbers.add(name)
        elif quantity.kind == "column":
            numbers.update(_inputs(working, quantity.formula.names)[0])
    return tuple(sorted(numbers)), any(working.kind(name) == "column" for name in names)
