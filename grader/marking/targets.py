"""One value, and the answers that count as it."""

from functools import lru_cache
from typing import NamedTuple

from grader.formula.functions import QUANTILES
from grader.formula.numbers import ZERO, Number, ceil_to, cut_to, exact_decimals, fixed, floor_to, round_to, unit
from grader.formula.tree import Call, Expr
from grader.marking import constants
from grader.marking.typed import Bound, Reading
from grader.spec.model import Question
from grader.spec.variant import Variant
from grader.working.graph import Working

Interval = tuple[Number, Number]


def limit(centre: Number, variant: Variant, question: Question) -> Number:
    """An end of an interval is judged by its margin of error, since 2% of 750 would swallow 750 ± 0.2 whole."""
    if variant.is_whole(question):
        return ZERO
    size, margin = abs(centre), _margin(variant.working, question.key)
    if margin:
        size = min(size, abs(margin.evaluate(variant.evaluation)))
    return max(constants.LIMIT * size, unit(variant.decimals(question)))


@lru_cache(maxsize=4096)
def _margin(working: Working, key: str) -> Expr | None:
    """The term that holds a critical value, where the answer is an estimate plus or minus such a term."""
    step = working.quantities.get(working.origin(key))
    if not step or not isinstance(step.formula, Call) or step.formula.function not in ("+", "-"):
        return None
    terms = step.formula.arguments
    holds = [any(each.formula.calls() & set(QUANTILES) for each in working.steps_for(term.names)) for term in terms]
    return terms[holds.index(True)] if holds.count(True) == 1 else None


class Target(NamedTuple):
    centre: Number
    spread: Number  # how far rounding along the way can move it
    decimals: int
    reached: Interval  # what is then typed, which may go beyond what is accepted
    low: Number
    high: Number
    is_within_limit: bool = True  # of all that is reached

    @classmethod
    def around(
        cls, centre: Number, spread: Number, variant: Variant, question: Question, may_be_cut: bool = False
    ) -> "Target":
        """It may be typed rounded, with more digits, or perhaps cut off. Nothing beyond the limit is accepted."""
        decimals = variant.decimals(question)
        if question.tolerance:
            allowed, digits = question.tolerance.around(centre), round_to(centre, decimals)
            low, high = min(centre - allowed, digits), max(centre + allowed, digits)
            return cls(centre, spread, decimals, (centre, centre), low, high)
        # Someone who keeps one more place throughout rounds the result twice.
        last_place = variant.last_place(question)
        twice = spread + min(last_place, unit(decimals)) / 20
        least = min(centre - twice, round_to(centre - twice, decimals))
        greatest = max(centre + twice, round_to(centre + twice, decimals))
        half, most = last_place / 2, limit(centre, variant, question)
        cut = cut_to(centre, decimals) if may_be_cut else centre
        low = max(min(least, centre - half, cut), centre - most)
        high = min(max(greatest, centre + half, cut), centre + most)
        return cls(
            centre, spread, decimals, (least, greatest), low, high, max(centre - least, greatest - centre) <= most
        )

    @property
    def digits(self) -> Number:
        return round_to(self.centre, self.decimals)

    def meets(self, interval: Interval) -> bool:
        return bool(self.low <= interval[1] and interval[0] <= self.high)

    def holds(self, answer: Reading | Bound) -> bool:
        return self._is_bounded_by(answer) if isinstance(answer, Bound) else self.low <= answer.value <= self.high

    def _is_bounded_by(self, bound: Bound) -> bool:
        """A bound on a p-value must be true, and say as much as a table does or the key's 0.0000."""
        low, high = bound.low, bound.high
        is_tiny = not self.digits and high <= constants.COMMON_LEVELS[2]
        if high > constants.COMMON_LEVELS[0] and not is_tiny:
            is_open = high == 1 and low < constants.COMMON_LEVELS[2]  # no table ends there
            if is_open or not {low, high} <= constants.TABLE_LEVELS:
                return False
            if bound.high < 1:
                low = max([low, *(level for level in constants.COMMON_UPPER_LEVELS if level < bound.high)])
            if bound.low > 0:
                high = min([high, *(level for level in constants.COMMON_LEVELS if level > bound.low)])
        if not self.centre:  # a table's 0.0000 says no more than that
            return bool(not low and high >= unit(self.decimals))
        spread = min(self.spread, constants.LIMIT * self.centre)
        return bool(low <= self.centre + spread and self.centre - spread <= high)

    def is_coarse(self, answer: Reading | Bound, is_p_value: bool) -> bool:
        """Rightly rounded, but to fewer places than asked."""
        if isinstance(answer, Bound) or answer.places is None or answer.places >= self.decimals:
            return False
        is_reported_so = is_p_value and answer.places >= constants.COARSE_P_DECIMALS
        if answer.significant < constants.COARSE_DIGITS and not is_reported_so:
            return False
        low, high = max(self.low, self.centre - self.spread), min(self.high, self.centre + self.spread)
        return bool(round_to(low, answer.places) <= answer.value <= round_to(high, answer.places))

    def printed_ends(self) -> tuple[str, str]:
        """Rounded inward, so that both are accepted."""
        needed = [exact_decimals(end, self.decimals + 1) for end in (self.low, self.high)]
        places = self.decimals + (needed[0] is None or needed[1] is None or max(needed[0], needed[1]) > self.decimals)
        return fixed(ceil_to(self.low, places), places), fixed(floor_to(self.high, places), places)
