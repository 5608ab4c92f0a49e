"""The values that count as one answer."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from grader.formula.numbers import (
    Number,
    Undefined,
    ceil_to,
    cut_to,
    exact_decimals,
    fixed,
    floor_to,
    round_to,
    unit,
)
from grader.formula.tree import Num
from grader.marking.typed import Bound, Reading
from grader.spec.model import Question
from grader.spec.variant import Variant
from grader.working.evaluation import Evaluation
from grader.working.rounding_bounds import Reach
from grader.working.spans import Interval, Span, merged

_FINE_PIECES = 12
_TABLE_LEVELS = {
    Number(thousandths) / 1000
    for thousandths in (0, "0.01", "0.1", "0.5", 1, 2, "2.5", 5, 10, 20, 25, 40, 50, 100, 150, 200, 250, 300, 400, 500,
                        800, 900, 950, 975, 990, 995, 1000)
}  # fmt: skip
# Tables differ, but a bound that skips one of these is looser than any table requires.
_ABOVE = [Number(each) for each in ("0.002", "0.01", "0.05", "0.1", "0.2", "0.5")]
_BELOW = [Number(each) for each in ("0.001", "0.01", "0.05", "0.1")]


class Ranges:
    """Makes the targets of one variant, and shares their work."""

    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self._reaches: dict[tuple[Evaluation, int, int], Reach] = {}
        self._exact: dict[Question, Target] = {}

    def _reach(self, evaluation: Evaluation, decimals: int, pieces: int) -> Reach:
        if (evaluation, decimals, pieces) not in self._reaches:
            exact = self.variant.evaluation
            self._reaches[evaluation, decimals, pieces] = (
                Reach(exact, decimals, self.variant.printed, pieces=pieces)
                if evaluation is exact
                else self._reach(exact, decimals, pieces).around(evaluation)
            )
        return self._reaches[evaluation, decimals, pieces]

    def exact(self, question: Question) -> "Target":
        if question not in self._exact:
            self._exact[question] = self.target(question, question.key, self.variant.evaluation)
        return self._exact[question]

    def right(self, question: Question) -> list["Target"]:
        """The answer, and then each that the author also accepts."""
        others = (self.target(question, key, self.variant.evaluation) for key in question.also_accept)
        return [self.exact(question), *others]

    def targets(self, question: Question, key: str, evaluations: Iterable[Evaluation]) -> Iterator["Target"]:
        """One for each value that the quantity takes in them."""
        seen = set()
        for evaluation in evaluations:
            with suppress(Undefined):
                if evaluation.value(key) not in seen:
                    seen.add(evaluation.value(key))
                    yield self.target(question, key, evaluation)

    def target(self, question: Question, key: str, evaluation: Evaluation) -> "Target":
        """Raises Undefined where the quantity has no value."""
        decimals = self.variant.decimals(question)
        centre = evaluation.value(key)
        allowed = question.tolerance.around(centre) if question.tolerance and question.kind == "number" else None
        return Target(key, centre, decimals, allowed, lambda pieces: self._reach(evaluation, decimals, pieces))


class Target:
    def __init__(
        self, key: str, centre: Number, decimals: int, tolerance: Number | None, reach: Callable[[int], Reach]
    ) -> None:
        self._key, self.centre, self._decimals, self._tolerance, self._reach = (
            key,
            centre,
            decimals,
            tolerance,
            reach,
        )

    def _widened(self, reach: Callable[[], Reach], pieces: int) -> Span:
        centre, decimals = self.centre, self._decimals
        if self._tolerance is not None:
            on_key = round_to(centre, decimals)
            return merged([(centre - self._tolerance, centre + self._tolerance), (on_key, on_key)], 1)
        half, cut = unit(decimals) / 2, cut_to(centre, decimals)
        reached = reach().span(self._key)
        span = [(low - half, high + half) for low, high in reached]
        if reach().routes and reached[0][0] != reached[-1][1]:
            # Someone who keeps one more place throughout rounds the result twice.
            twice = [(end, round_to(round_to(end, decimals + 1), decimals)) for piece in reached for end in piece]
            span += [(min(pair), max(pair)) for pair in twice]
        return merged([*span, (min(cut, centre), max(cut, centre))], pieces)

    @cached_property
    def printed(self) -> Interval:
        """The range by the key's own route."""
        return self._widened(lambda: self._reach(1).printed_route, 1)[0]

    @cached_property
    def outer(self) -> Interval:
        """Nothing outside this is accepted."""
        return self._widened(lambda: self._reach(1), 1)[0]

    @cached_property
    def accepted(self) -> Span:
        return merged([self.printed, *self._widened(lambda: self._reach(_FINE_PIECES), _FINE_PIECES)], _FINE_PIECES)

    def printed_ends(self) -> tuple[str, str]:
        """Rounded inward, so that both are accepted."""
        places = self._decimals + 1
        if self._tolerance is not None:
            needed = [exact_decimals(end, places + 2) for end in self.printed]
            places = max(self._decimals, *(places + 2 if each is None else each for each in needed))
        low, high = self.printed
        low = max(low, 0) if self.centre >= 0 and self._is_never_negative() else low
        return fixed(ceil_to(low, places), places), fixed(floor_to(high, places), places)

    def _is_never_negative(self) -> bool:
        least = self._reach(1).evaluation.working.quantities[self._key].low
        return isinstance(least, Num) and least.value == 0

    def meets(self, low: Number, high: Number) -> bool:
        """The cheap tests come first: most answers are plainly right or plainly wrong."""
        if low <= round_to(self.centre, self._decimals) <= high:
            return True
        if self._tolerance is None and low == high and abs(low - self.centre) * 2 <= unit(self._decimals):
            return True
        if high < self.outer[0] or low > self.outer[1]:
            return False
        if low <= self.printed[1] and self.printed[0] <= high:
            return True
        return any(low <= end and start <= high for start, end in self.accepted)

    def holds(self, answer: Reading | Bound) -> bool:
        if isinstance(answer, Reading):
            return self.meets(answer.value, answer.value)
        # Only at the end of a table is there no upper bound to give.
        is_open = answer.high == 1 and answer.low < _BELOW[2]
        if is_open or not {answer.low, answer.high} <= _TABLE_LEVELS:
            return False
        low, high = answer.low, answer.high
        if high < 1:
            low = max([low, *(level for level in _ABOVE if level < high)])
        if answer.low > 0:
            high = min([high, *(level for level in _BELOW if level > answer.low)])
        # Not widened by the last decimal: "< 0.0001" must be true of the value itself.
        return any(low <= end and start <= high for start, end in self._reach(1).printed_route.span(self._key))

    def is_coarse(self, answer: Reading | Bound) -> bool:
        """Rightly rounded, but to fewer places than asked."""
        if isinstance(answer, Bound) or answer.places is None:
            return False
        if answer.places >= self._decimals or answer.significant < 2:
            return False
        if round_to(self.centre, answer.places) == answer.value:
            return True
        ends = [] if self._tolerance is not None else self._reach(1).printed_route.span(self._key)[0]
        return bool(ends) and round_to(ends[0], answer.places) <= answer.value <= round_to(ends[1], answer.places)

    def overlaps(self, other: "Target") -> bool:
        if other.outer[1] < self.outer[0] or other.outer[0] > self.outer[1]:
            return False
        return self.meets(*other.printed) or any(self.meets(low, high) for low, high in other.accepted)

    def options(self) -> set[int]:
        """For a choice: the options that honest rounding can lead to."""
        low, high = self._reach(1).span(self._key)[0]
        span = [(low, high)] if low == high else self._reach(_FINE_PIECES).span(self._key)
        return {int(end) for piece in span for end in piece}

    def leeway(self, value: Number, by_any_route: bool = True) -> Number:
        """A generous bound on how far the range of the same steps can reach from another value."""
        scale = max(abs(value / self.centre), 1) if self.centre else 1
        width, printed = self.outer[1] - self.outer[0], self.printed[1] - self.printed[0]
        return scale * (2 * width * by_any_route + 5 * min(width, 3 * printed))
