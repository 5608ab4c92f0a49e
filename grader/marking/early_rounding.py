"""The slip of rounding each step to the asked decimals, where the problem needs more."""

from collections.abc import Sequence
from math import floor, log10

from grader.marking.candidates import Candidate, Candidates
from grader.marking.ways import Way, Ways
from grader.working.graph import Quantity

_FIRST_BIT = 1 << 1000  # above those of givens


class RoundedEarly(Candidates):
    """Every step is rounded before it is used, on the printed route or with one step by another route.

    A candidate rests on one more bit for each step whose rounding changed it.
    """

    most_detours = 1

    def __init__(self, ways: Ways, decimals: int, digits: int, only: str = "") -> None:
        """Small values keep `digits` significant digits. With `only`, no other step is rounded."""
        super().__init__(ways)
        self._decimals, self._digits, self._only = decimals, digits, only
        self._moved = frozenset(self._working.quantities.keys() - self._working.never_rounded)
        self._rounded: dict[Candidate, list[Candidate]] = {}
        self.small_values: set[float] = set()  # those that kept more than the decimals

    def _bit(self, name: str) -> int:
        return _FIRST_BIT << self._working.order[name]

    def _ways(self, quantity: Quantity) -> Sequence[Way]:
        return [way for way in super()._ways(quantity) if not way.looks_ahead]

    def _inputs(self, name: str, way: Way) -> list[Candidate]:
        found = self.of(name)
        if name not in self._moved or self._only not in ("", name):
            return found
        if found[0] not in self._rounded:
            self._rounded[found[0]] = self._after_rounding(found)
        return self._rounded[found[0]]

    def _after_rounding(self, found: list[Candidate]) -> list[Candidate]:
        if any(each.rests_on >= _FIRST_BIT and not each.detours for each in found):
            found = found[1:]  # the rounding of earlier steps has moved this one off its exact value
        if type(found[0].bounded) is list:  # a column is as often left in the calculator
            return found + [self._as(each, [self._rounded_off(entry) for entry in each.bounded]) for each in found]
        # Where routes round to the same value, the first stands for all.
        distinct = {self._rounded_off(each.bounded): each for each in reversed(found)}
        return [self._as(each, rounded) for rounded, each in distinct.items()]

    def _as(self, found: Candidate, rounded: object) -> Candidate:
        rests_on = found.rests_on if rounded == found.bounded else found.rests_on | self._bit(found.step)
        return Candidate(found.step, rounded, rests_on, found.detours, found.takes, found.rules_out)

    def _rounded_off(self, bounded: tuple[float, float]) -> tuple[float, float]:
        """Ties go away from zero, where a float may lie just short of one."""
        value, places = bounded[0], self._decimals
        if 0 < abs(value) < 10.0 ** (self._digits - 1 - places):
            places = self._digits - 1 - floor(log10(abs(value)))
            self.small_values.add(value)
        return round(value * (1 + 1e-14), places), 0.0

    def culprit(self, found: Candidate) -> Quantity | None:
        """The step whose rounding alone moves the answer most, by the same route."""
        centre = float(self.exact.value(found.step))

        def effect(step: Quantity) -> float:
            alone = RoundedEarly(self.ways, self._decimals, self._digits, step.name).of(found.step)
            same_route = [each for each in alone if each.detours in (0, found.detours)]
            return float(max(abs(each.bounded[0] - centre) for each in same_route))

        steps = self._working.quantities.values()
        return max((each for each in steps if found.rests_on & self._bit(each.name)), key=effect, default=None)
