"""The digits that a sheet must ask students to carry, and what no number of digits can keep apart."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import partial

from grader.formula.numbers import Number, magnitude, round_to, unit
from grader.marking.candidates import LOOKED_UP, Given
from grader.marking.constants import FEWEST_DIGITS, LIMIT, MOST_DIGITS, NEAR_LIMITS, SOFTWARE_DIGITS
from grader.marking.ranges import Precision, Ranges, WrongMethod
from grader.marking.targets import Target
from grader.spec.model import Question
from grader.spec.variant import ENOUGH_DIGITS, Variant
from grader.working.graph import Rank

# A question's id, and a wrong method that cannot be told from its answer.
Clash = tuple[str, str]
ROUNDING = "rounding"  # in the place of a method: honest rounding goes past the limit, or turns a choice
_CARRIED = LOOKED_UP << 500  # above the bits of values that a text shows


class Demands:
    """What one variant demands of a student's precision."""

    def __init__(self, ranges: Ranges) -> None:
        self.ranges = ranges
        self._at_asked_decimals = found = set(_clashes(ranges, Precision(0)))
        if not all(_has_right_digits(ranges, *each) for each in found):
            found = set(_clashes(ranges, Precision(SOFTWARE_DIGITS, Rank.PRINTED)))
        self.unavoidable = found  # the clashes that are left however many digits are carried

    def carry(self) -> int:
        """The fewest significant digits that keep honest work inside every range and wrong methods outside.

        It is 0 where the asked decimals do that. Routes that would need more than MOST_DIGITS are left out.
        """
        if self._at_asked_decimals <= self.unavoidable and not _is_led_astray_by_answers(self.ranges):
            return 0
        fewest = max(FEWEST_DIGITS, min(_digits_asked(self.ranges.variant), ENOUGH_DIGITS))
        for routes, most in ((Rank.SHORTCUT, MOST_DIGITS), (Rank.USUAL, MOST_DIGITS), (Rank.PRINTED, SOFTWARE_DIGITS)):
            digits = fewest + bisect_left(range(fewest, most + 1), True, key=partial(self._is_enough, routes))
            if digits <= most:
                return digits
        return SOFTWARE_DIGITS

    def _is_enough(self, routes: Rank, digits: int) -> bool:
        return all(each in self.unavoidable for each in _clashes(self.ranges, Precision(digits, routes)))


def _has_right_digits(ranges: Ranges, question_id: str, name: str) -> bool:
    """Whether a wrong method gives the key's own digits, which no precision mends."""
    variant = ranges.variant
    return any(
        method.digits == round_to(variant.answer(each), variant.decimals(each))
        for each in variant.problem.as_marked
        if each.id == question_id
        for method in ranges.wrong_methods(each)
        if method.mistake.name == name
    )


def _digits_asked(variant: Variant) -> int:
    """A sheet must not invite students to keep fewer digits than its answers have."""
    numbers = [each for each in variant.problem.questions if each.kind == "number"]
    return max((magnitude(variant.answer(each)) + 1 + variant.decimals(each) for each in numbers), default=0)


def _is_led_astray_by_answers(ranges: Ranges) -> bool:
    """Whether an answer that is asked to few decimals takes a later one out of any range, when it is carried on."""
    variant = ranges.variant
    numbers = [each for each in variant.problem.as_marked if each.kind == "number"]
    for place, question in enumerate(numbers):
        found = ranges.candidates
        for earlier in numbers[:place]:
            answer, decimals = variant.answer(earlier), variant.decimals(earlier)
            digits = round_to(answer, decimals)
            is_coarse = decimals < variant.working_decimals(question) or 0 < abs(answer) < abs(digits) <= unit(decimals)
            if is_coarse and not variant.is_whole(earlier):
                found = found.given(Given(variant.working.origin(earlier.key), digits, _CARRIED))
        if found is not ranges.candidates and not question.tolerance:
            carried = [Number(each.bounded[0]) for each in found.of(question.key) if each.rests_on == _CARRIED]
            if not all(ranges.widest(question).meets((value, value)) for value in carried):
                return True
    return False


def _clashes(ranges: Ranges, precision: Precision) -> Iterator[Clash]:
    for question in ranges.variant.problem.as_marked:
        if question.kind == "choice" and len(ranges.options(question, precision)) > 1:
            yield question.id, ROUNDING
        elif question.kind == "number":
            right = ranges.reached(question, precision)
            if not all(each.is_within_limit for each in right):
                yield question.id, ROUNDING
            for method in ranges.wrong_methods(question):
                is_near = any(_is_near(each, method.value) for each in right)
                if is_near and _is_confused(ranges, question, method, precision):
                    yield question.id, method.mistake.name


def _is_near(target: Target, value: Number) -> bool:
    reach = NEAR_LIMITS * max(LIMIT * abs(value), unit(target.decimals))
    return target.meets((value - reach, value + reach))


def _is_confused(ranges: Ranges, question: Question, method: WrongMethod, precision: Precision) -> bool:
    """Whether the method gives right digits, can be rounded into a range, or cuts right work out of one."""
    digits = method.digits
    if any(each.digits == digits for each in ranges.reached(question, precision)):
        return True
    right = [each for each in ranges.accepted_at(question, precision) if _is_near(each, method.value)]
    if any(each.reached[1] > each.high if digits > each.centre else each.reached[0] < each.low for each in right):
        return True
    return any(each.meets(wrong.reached) for wrong in ranges.wrong(question, method, precision) for each in right)
