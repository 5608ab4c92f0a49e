"""The verdict on one number, or on bounds for a p-value."""

from collections.abc import Iterator, Sequence

from grader.formula.numbers import Number, round_to, unit
from grader.formula.plain import plain, plain_markdown
from grader.marking.calculations import as_number
from grader.marking.candidates import Candidate, Candidates
from grader.marking.constants import (
    EARLY_SHARE,
    FEWEST_DIGITS,
    LIMIT,
    MOST_DIGITS,
    NEAR_LIMITS,
    POINT_SHARE,
    POINT_UNITS,
)
from grader.marking.early_rounding import RoundedEarly
from grader.marking.follow import EarlierAnswers
from grader.marking.judgement import Judgement
from grader.marking.ranges import Precision, Ranges, WrongMethod
from grader.marking.targets import Target, limit
from grader.marking.typed import Bound, Reading
from grader.phrases import Phrases
from grader.spec.model import OwnMistake, Question
from grader.spec.wording import Wording
from grader.working.graph import Rank

EARLY_ROUNDING = "rounded too early"
Answer = Reading | Bound


class NumberJudge:
    def __init__(self, ranges: Ranges, say: Phrases) -> None:
        self._ranges, self._variant, self._say = ranges, ranges.variant, say
        self._precision = Precision(ranges.variant.carry or 0)
        self._roundings: dict[tuple[int, int], RoundedEarly] = {}

    def judge(self, question: Question, answer: Answer, earlier: EarlierAnswers) -> Judgement:
        """Rounding is bounded only for values that lie near the answer, since most are plainly right or wrong."""
        ranges, decimals = self._ranges, self._variant.decimals(question)
        if isinstance(answer, Reading) and answer.value == round_to(self._variant.answer(question), decimals):
            return Judgement.of(question, "correct")
        if not self._near(question, answer, ranges.right(question)):
            return self._outside(question, answer, earlier, [])
        right = ranges.accepted(question)
        is_right = any(target.holds(answer) for target in right)
        judgement = Judgement.of(question, "correct") if is_right else self._outside(question, answer, earlier, right)
        if judgement.verdict in ("mistake", "wrong") and isinstance(answer, Reading):
            judgement = self._if_honest_too(question, answer, earlier, right, judgement) or judgement
        return judgement._replace(is_close_call=True)

    def _if_honest_too(
        self, question: Question, answer: Reading, earlier: EarlierAnswers, right: Sequence[Target], found: Judgement
    ) -> Judgement | None:
        """Where too few decimals are asked, no number of digits keeps right work apart from a wrong method."""
        if self._variant.carry is None or question.tolerance or self._variant.is_whole(question):
            return None
        if found.verdict == "mistake" and round_to(answer.value, right[0].decimals) == right[0].digits:
            return Judgement.of(question, "correct")
        is_reached = any(each.is_within_limit and each.reached[0] <= answer.value <= each.reached[1] for each in right)
        followed = self._followed(question, answer, earlier, is_forgiving=False)
        is_followed = any(each.verdict == "correct" for each in followed)
        if is_reached or (is_followed and self._variant.evaluation.allows(question.key, answer.value)):
            note = self._say("Right work and a wrong method can both give this value, so a person will look at it.")
            return Judgement("pending", note=note)
        return None

    def _outside(
        self, question: Question, answer: Answer, earlier: EarlierAnswers, right: Sequence[Target]
    ) -> Judgement:
        """The kindest verdict on an answer that is in no accepted range. `right` has those that it lies near."""
        say, decimals = self._say, self._variant.decimals(question)
        found = list(self._followed(question, answer, earlier))
        if isinstance(answer, Bound):
            if answer.low <= self._variant.answer(question) <= answer.high:
                wrong = say("These are not the table levels that lie next to the p-value.")
            else:
                wrong = say("The p-value does not lie within these bounds.")
            return max(found, key=lambda each: each.rank, default=Judgement.of(question, "wrong", wrong))
        is_possible = self._variant.evaluation.allows(question.key, answer.value)
        mistakes = list(self._mistakes(question, answer, self._precision))
        # A wrong method's result or a negative variance is never correct, even if right answers lead there.
        if any(each.verdict == "correct" for each in found):
            is_silent_sheet = self._variant.carry is None
            strict = self._mistakes(question, answer, Precision(MOST_DIGITS)) if is_silent_sheet else mistakes
            if not is_possible or (right and self._is_fenced_off(question, answer)) or any(strict):
                found = [each for each in found if each.verdict != "correct"]
        found += mistakes
        if any(target.is_coarse(answer, question.is_p_value) for target in right):
            note = say(
                "The value is right, but has fewer than the {count} decimals that were asked for.", count=decimals
            )
            found.insert(0, Judgement.of(question, "imprecise", note))
        if not found and not question.tolerance:
            found += self._early_rounding(question, answer, earlier)
        if is_possible:
            wrong = say("This is outside the accepted range.")
        else:
            wrong = say("This quantity cannot have that value, so nothing can follow from it.")
        return max(found, key=lambda each: each.rank, default=Judgement.of(question, "wrong", wrong))

    def _is_fenced_off(self, question: Question, answer: Reading) -> bool:
        """Within the limit, but nearer to a wrong method's digits than to the key's."""
        if self._variant.carry is None or question.tolerance or not self._is_within_limit(question, answer.value):
            return False
        return not self._ranges.widest(question).holds(answer)

    def _near(self, question: Question, answer: Answer, found: Sequence[Candidate]) -> Sequence[Candidate]:
        if isinstance(answer, Bound) or question.tolerance:
            return found
        decimals, value = self._variant.decimals(question), float(answer.value)
        last_place = 10.0 ** -(decimals if answer.places is None else max(min(answer.places, decimals), -300))
        share = float(LIMIT)
        return [
            each for each in found if abs(each.bounded[0] - value) <= 1.01 * (share * abs(each.bounded[0]) + last_place)
        ]

    def _mistakes(self, question: Question, answer: Reading, precision: Precision) -> Iterator[Judgement]:
        """Where two wrong methods fit, the nearer one is the likelier."""
        ranges = self._ranges
        for method in sorted(ranges.wrong_methods(question), key=lambda each: abs(each.value - answer.value)):
            if method.value != self._variant.answer(question):
                near = self._near(question, answer, ranges.candidates_by(method.mistake).of(method.key))
                if any(ranges.target(question, each, precision, method).holds(answer) for each in near):
                    yield self.as_mistake(question, method)

    def as_mistake(self, question: Question, method: WrongMethod) -> Judgement:
        mistake = method.mistake
        if not isinstance(mistake, OwnMistake):
            return Judgement("mistake", question.credit["mistake"], mistake.message, mistake=mistake.name)
        note = Wording(self._variant.problem, self._variant.evaluation, self._say).line(mistake.message)
        return Judgement("mistake", mistake.credit, plain_markdown(note), mistake=mistake.name)

    def _points(self, question: Question, candidates: Candidates) -> list[Candidate]:
        return [each for key in (question.key, *question.also_accept) for each in candidates.of(key) if each.rests_on]

    def _followed(
        self, question: Question, answer: Answer, earlier: EarlierAnswers, is_forgiving: bool = True
    ) -> Iterator[Judgement]:
        ranges = self._ranges
        for found in self._near(question, answer, self._points(question, earlier.added_to(ranges.candidates))):
            if judgement := earlier.credit(question, found.rests_on):
                # Right answers must not open a stretch beyond the limit, but a slip moves the whole range.
                if judgement.verdict == "correct" and not self._is_within_limit(question, found.bounded[0]):
                    target = self._point(question, found, POINT_SHARE)
                else:
                    target = ranges.target(question, found, self._precision)
                    target = ranges.forgiving(question, found, target, self._precision) if is_forgiving else target
                if target.holds(answer):
                    yield judgement
                elif target.is_coarse(answer, question.is_p_value):
                    yield self._with_too_few_decimals(question, judgement)

    def _with_too_few_decimals(self, question: Question, following: Judgement) -> Judgement:
        count = self._variant.decimals(question)
        note = self._say("It has fewer than the {count} decimals that were asked for.", count=count)
        credit = min(following.credit, question.credit["imprecise"])
        return following._replace(verdict="imprecise", credit=credit, note=f"{following.note} {note}")

    def _early_rounding(self, question: Question, answer: Reading, earlier: EarlierAnswers) -> Iterator[Judgement]:
        if self._variant.carry == 0 and not self._may_be_rounded_into(question, answer, earlier):
            return
        for rounded in self._rounded_early(question):
            # A sheet that asks for more digits has warned of this, but none warns of what a slip magnifies.
            rounded = rounded if self._variant.carry else earlier.added_to(rounded)
            for found in self._near(question, answer, self._points(question, rounded)):
                if self._point(question, found, EARLY_SHARE).holds(answer):
                    if earlier.behind(found.rests_on):
                        judgement = earlier.credit(question, found.rests_on)
                    else:
                        judgement = self._as_early_rounding(question, rounded, found)
                    if judgement:
                        yield judgement
                        return

    def _may_be_rounded_into(self, question: Question, answer: Reading, earlier: EarlierAnswers) -> bool:
        """Where the asked decimals are enough, only a slip or a fragile route takes rounding out of the range."""
        value, found = float(answer.value), earlier.added_to(self._ranges.candidates).of(question.key)
        nearest = min(found, key=lambda each: abs(each.bounded[0] - value))
        if abs(nearest.bounded[0] - value) > (NEAR_LIMITS if nearest.rests_on else 1) * LIMIT * abs(value):
            return False
        least, greatest = self._ranges.target(question, nearest, Precision(0, Rank.FRAGILE)).reached
        return bool(least <= answer.value <= greatest)

    def early_roundings(self, question: Question) -> Iterator[tuple[Target, Judgement]]:
        """All of them, for a quiz, which marks by ranges alone."""
        for rounded in self._rounded_early(question) if self._variant.carry and not question.tolerance else ():
            for found in self._points(question, rounded):
                if judgement := self._as_early_rounding(question, rounded, found):
                    yield self._point(question, found, EARLY_SHARE), judgement

    def _rounded_early(self, question: Question) -> Iterator[RoundedEarly]:
        """Some keep a few significant digits of a small number, and some do not."""
        decimals = self._variant.working_decimals(question)
        for digits in (FEWEST_DIGITS, 1):
            if (decimals, digits) not in self._roundings:
                self._roundings[decimals, digits] = RoundedEarly(self._ranges.candidates.ways, decimals, digits)
            yield self._roundings[decimals, digits]
            if not self._roundings[decimals, digits].small_values:
                return

    def _point(self, question: Question, found: Candidate, share: Number) -> Target:
        centre = as_number(found.bounded[0])
        spread = min(share * abs(centre), POINT_UNITS * unit(self._variant.decimals(question)))
        return Target.around(centre, spread, self._variant, question)

    def _is_within_limit(self, question: Question, value: Number | float) -> bool:
        centre = self._variant.answer(question)
        return bool(abs(value - centre) <= limit(centre, self._variant, question))

    def _as_early_rounding(self, question: Question, rounded: RoundedEarly, found: Candidate) -> Judgement | None:
        """None where it stays in the range, which has spoken."""
        value = Number(found.bounded[0])
        step = None if self._ranges.exact(question).meets((value, value)) else rounded.culprit(found)
        if step is None:
            return None
        note = self._say("This comes from rounding {step} too early.", step=plain(step.symbol))
        if not self._variant.carry:  # the sheet has no word on precision
            return Judgement.of(question, "correct", note)
        advice = self._say("Keep at least {count} significant digits in your working.", count=self._variant.carry)
        return Judgement.of(question, "imprecise", f"{note} {advice}")._replace(mistake=EARLY_ROUNDING)
