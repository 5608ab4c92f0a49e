"""One value, and the answers that count as it."""

from dataclasses import dataclass

from grader.formula.numbers import Number, ceil_to, cut_to, exact_decimals, fixed, floor_to, round_to, unit
from grader.marking import constants
from grader.marking.typed import Bound, Reading
from grader.spec.model import Question
from grader.spec.variant import Variant

Interval = tuple[Number, Number]


def limit(centre: Number, decimals: int) -> Number:
    return max(constants.LIMIT * abs(centre), unit(decimals))


@dataclass(frozen=True, slots=True)
class Target:
    centre: Number
    spread: Number  # how far rounding along the way can move it
    decimals: int
    reached: Interval  # what is then typed, which may go beyond what is accepted
    low: Number
    high: Number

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
        half, most = last_place / 2, limit(centre, decimals)
        cut = cut_to(centre, decimals) if may_be_cut else centre
        low = max(min(least, centre - half, cut), centre - most)
        high = min(max(greatest, centre + half, cut), centre + most)
        return cls(centre, spread, decimals, (least, greatest), low, high)

    @property
    def digits(self) -> Number:
        return round_to(self.centre, self.decimals)

    @property
    def is_within_limit(self) -> bool:
        return bool(
            max(self.centre - self.reached[0], self.reached[1] - self.centre) <= limit(self.centre, self.decimals)
        )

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
