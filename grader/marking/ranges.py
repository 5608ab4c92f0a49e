"""The targets of one variant: its right answers, and its named wrong methods."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from grader.formula.numbers import ZERO, Number, Undefined, round_to, unit
from grader.formula.tree import Call, Num
from grader.marking.calculations import FLOAT_NOISE, LARGEST, Rounding, as_number, to_decimals, to_digits
from grader.marking.candidates import LOOKED_UP, Candidate, Candidates, Given
from grader.marking.constants import SOFTWARE_DIGITS
from grader.marking.rounding_bounds import RoundingBounds
from grader.marking.targets import Target
from grader.marking.ways import Ways
from grader.spec.model import OwnMistake, Question
from grader.spec.variant import Variant
from grader.working.graph import Mistake, Rank, Working


class Precision(NamedTuple):
    """Students may round to `carry` significant digits, or with 0 to the asked decimals, in routes up to a rank."""

    carry: int
    routes: Rank = Rank.SHORTCUT


@dataclass(frozen=True, slots=True)
class WrongMethod:
    mistake: Mistake | OwnMistake
    key: str
    value: Number
    digits: Number = ZERO  # the value to the asked decimals


@lru_cache(maxsize=1024)
def bearing_on(working: Working, key: str) -> list[Mistake]:
    """The solver's mistakes that replace a step on the way to this quantity."""
    steps = {step.name for step in working.steps_for([key])}
    return [mistake for mistake in working.mistakes if steps & mistake.formulas.keys()]


class Ranges:
    """Everything is worked out on first use, and shared between questions."""

    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self._by_mistake: dict[Mistake, Candidates] = {}
        self._bounds: dict[tuple[Rounding, Rank, Mistake | None], RoundingBounds] = {}
        self._methods: dict[Question, list[WrongMethod]] = {}
        self._reached: dict[tuple[Question, Precision], list[Target]] = {}
        self._accepted: dict[Question, list[Target]] = {}

    @cached_property
    def precision(self) -> Precision:
        """The sheet's digits, in as many routes as they keep within the limit."""
        numbers = [each for each in self.variant.problem.as_marked if each.kind == "number"]
        for routes in (Rank.FRAGILE, Rank.SHORTCUT, Rank.USUAL):
            precision = Precision(self.variant.carry or 0, routes)
            if all(self.reached(each, precision)[0].is_within_limit for each in numbers):
                return precision
        return Precision(self.variant.carry or 0, Rank.PRINTED)

    @cached_property
    def candidates(self) -> Candidates:
        """Work may start from the values that the text shows rounded."""
        found = Candidates(Ways(self.variant.evaluation))
        for place, (step, value) in enumerate(self.variant.shown, 1):
            found = found.given(Given(step, value, LOOKED_UP << place))
        return found

    def candidates_by(self, mistake: Mistake | OwnMistake) -> Candidates:
        if isinstance(mistake, OwnMistake):
            return self.candidates
        if mistake not in self._by_mistake:
            self._by_mistake[mistake] = Candidates(Ways(self.variant.evaluation.overriding(mistake.formulas), mistake))
        return self._by_mistake[mistake]

    def bounds(self, question: Question, precision: Precision, mistake: Mistake | None = None) -> RoundingBounds:
        carry, routes = precision
        rounding = to_digits(carry) if carry else to_decimals(self.variant.working_decimals(question))
        if (rounding, routes, mistake) not in self._bounds:
            ways = (self.candidates_by(mistake) if mistake else self.candidates).ways
            unchanged = self.bounds(question, precision) if mistake else None
            printed = self.bounds(question, Precision(carry, Rank.PRINTED), mistake) if routes else None
            self._bounds[rounding, routes, mistake] = RoundingBounds(ways, rounding, routes, printed, unchanged)
        return self._bounds[rounding, routes, mistake]

    def target(
        self, question: Question, found: Candidate, precision: Precision, method: WrongMethod | None = None
    ) -> Target:
        mistake = method.mistake if method and isinstance(method.mistake, Mistake) else None
        value, error = found.bounded if question.tolerance else self.bounds(question, precision, mistake).of(found)
        if precision.carry and not self.variant.is_whole(question):  # the last step may be rounded like any other
            value, error = to_digits(precision.carry).of_step((value, error))
        if error or (found.rests_on and not self.variant.is_whole(question)):
            error = min(error + abs(value) * FLOAT_NOISE, LARGEST)
        if found.rests_on:
            return Target.around(as_number(value), Number(error), self.variant, question)
        exact = method.value if method else self.variant.evaluation.value(found.step)
        return Target.around(exact, Number(error), self.variant, question, may_be_cut=True)

    def right(self, question: Question) -> list[Candidate]:
        """The answer, then the points that tables and the text lead to, then the same for what is also accepted."""
        return [each for key in (question.key, *question.also_accept) for each in self.candidates.of(key)]

    def reached(self, question: Question, precision: Precision) -> list[Target]:
        """Where right work ends up with so much rounding."""
        if (question, precision) not in self._reached:
            self._reached[question, precision] = [
                self.target(question, each, precision) for each in self.right(question)
            ]
        return self._reached[question, precision]

    def accepted(self, question: Question) -> list[Target]:
        """The first is the range that the key prints."""
        if question not in self._accepted:
            self._accepted[question] = self.accepted_at(question, self.precision)
        return self._accepted[question]

    def accepted_at(self, question: Question, precision: Precision) -> list[Target]:
        targets = self.reached(question, precision)
        if question.tolerance:
            return targets
        pairs = zip(self.right(question), targets, strict=True)
        return [self._fenced(question, self.forgiving(question, found, target, precision)) for found, target in pairs]

    def forgiving(self, question: Question, found: Candidate, target: Target, precision: Precision) -> Target:
        """Coarser work passes as far as the limit.

        That is rounding to the asked decimals (on the key's route, if the sheet asks for more), and to the sheet's
        digits on usual routes that those digits cannot be trusted to keep within the limit.
        """
        lenient = [Precision(0, Rank.PRINTED if precision.carry else Rank.SHORTCUT)]
        if precision.routes == Rank.PRINTED and precision.carry < SOFTWARE_DIGITS:
            lenient.append(Precision(precision.carry, Rank.USUAL))
        for other in (self.target(question, found, each) for each in lenient if each != precision):
            target = target._replace(low=min(target.low, other.low), high=max(target.high, other.high))
        return target

    def exact(self, question: Question) -> Target:
        return self.accepted(question)[0]

    def widest(self, question: Question) -> Target:
        """As far as any range could reach."""
        centre = self.variant.answer(question)
        return self._fenced(question, Target.around(centre, Number(LARGEST), self.variant, question))

    def _fenced(self, question: Question, target: Target) -> Target:
        """A range stops short of halfway to a wrong method's digits, and at zero if it cannot be negative."""
        low, high, own, nudge = target.low, target.high, target.digits, unit(target.decimals + 2)
        rightly_rounded = target.centre, round_to(target.centre, target.decimals + 1)
        for method in self.wrong_methods(question):
            halfway = (own + method.digits) / 2
            if halfway > own:
                high = min(high, max(halfway - nudge, *rightly_rounded))
            elif halfway < own:
                low = max(low, min(halfway + nudge, *rightly_rounded))
        if low < 0 <= target.centre and self.variant.working.quantities[question.key].low == Num(ZERO):
            return target._replace(low=ZERO, high=high, reached=(max(target.reached[0], ZERO), target.reached[1]))
        return target._replace(low=low, high=high)

    def wrong_methods(self, question: Question) -> list[WrongMethod]:
        """The author's own come first, so that their words win where the values are the same."""
        if question not in self._methods:
            found = self._methods[question] = []
            mistakes: list[Mistake | OwnMistake] = [*question.mistakes, *bearing_on(self.variant.working, question.key)]
            for mistake in mistakes:
                key = mistake.key if isinstance(mistake, OwnMistake) else question.key
                with suppress(Undefined):
                    value = self.candidates_by(mistake).exact.value(key)
                    found.append(WrongMethod(mistake, key, value, round_to(value, self.variant.decimals(question))))
        return self._methods[question]

    def wrong(self, question: Question, method: WrongMethod, precision: Precision) -> list[Target]:
        """Where a wrong method ends up with so much rounding."""
        found = self.candidates_by(method.mistake).of(method.key)
        return [self.target(question, each, precision, method) for each in found]

    def options(self, question: Question, precision: Precision) -> set[int]:
        """For a choice: the right option, and any other that honest rounding or a table leads to."""
        reached = self.options_from(question, precision, self.candidates)
        return {int(self.variant.answer(question)), *(number for number, _ in reached)}

    def options_from(
        self, question: Question, precision: Precision, candidates: Candidates
    ) -> Iterator[tuple[int, int]]:
        """The number of each option whose condition can be the first to hold, with what that rests on."""
        formula, rests_on = self.variant.working.quantities[question.key].formula, 0
        bounds = self.bounds(question, precision)
        while isinstance(formula, Call):
            test, number, formula = formula.arguments
            assert isinstance(number, Num)
            tried = sorted(candidates.of_condition(test), key=lambda each: candidates.cost(each.rests_on))
            holding = next((each for each in tried if each.bounded[0] or bounds.of(each)[1]), None)
            failing = next((each for each in tried if not each.bounded[0] or bounds.of(each)[1]), None)
            if holding:
                yield int(number.value), rests_on | holding.rests_on
            if not failing:
                return
            rests_on |= failing.rests_on
        if isinstance(formula, Num) and formula.value:
            yield int(formula.value), rests_on
