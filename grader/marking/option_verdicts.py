"""The verdict on one option, or on several."""

from collections.abc import Collection

from grader.formula.numbers import ZERO, Number
from grader.formula.plain import plain_markdown
from grader.marking.follow import EarlierAnswers
from grader.marking.judgement import Judgement
from grader.marking.ranges import Ranges
from grader.phrases import Phrases
from grader.spec.model import Question
from grader.spec.wording import Wording

_RIGHT, _NOT_RIGHT = 1, 2


class OptionJudge:
    def __init__(self, ranges: Ranges, say: Phrases) -> None:
        self._ranges, self._variant, self._say = ranges, ranges.variant, say

    def one(self, question: Question, number: int, earlier: EarlierAnswers) -> Judgement:
        judgement = self._accepted(question, number, earlier)
        if judgement is None:
            note = " ".join([self._say("This is not the right option."), *self._reasons(question, [number])])
            judgement = Judgement.of(question, "wrong", note)
        return judgement._replace(read_as=question.choices[number - 1])

    def several(self, question: Question, picked: Collection[int], earlier: EarlierAnswers) -> Judgement:
        """The share of the right options that were picked, less the share of the others that were.

        With two right options of five, one right pick earns 1/2, both and a wrong one 1 - 1/3, and all five nothing.
        """
        say, numbers = self._say, range(1, len(question.choices) + 1)
        judged = {
            number: self._accepted(part, _RIGHT if number in picked else _NOT_RIGHT, earlier)
            for number, part in zip(numbers, question.parts, strict=True)
        }
        accepted = [each for each in judged.values() if each]
        wrongly_picked = [number for number in sorted(picked) if not judged[number]]
        missed = [number for number in numbers if number not in picked and not judged[number]]
        least = min(accepted, key=lambda each: (each.rank, not each.note), default=None)
        if least and len(accepted) == len(judged):
            judgement = least
            if len(picked) == len(judged):
                note = say("Every option was picked, so a person will look at it.")
                judgement = Judgement("pending", note=note)
        else:
            found = len(picked) - len(wrongly_picked)
            right = found + len(missed)
            share = Number(found, right or 1) - Number(len(wrongly_picked), len(judged) - right or 1)
            earned = share * least.credit if least and question.has_part_credit else ZERO
            notes = [say("These are not exactly the right options."), *self._reasons(question, wrongly_picked)]
            judgement = Judgement("wrong", max(earned, question.credit["wrong"]), " ".join(notes))
        read_as = "; ".join(question.choices[number - 1] for number in sorted(picked))
        return judgement._replace(read_as=read_as or say("none"))

    def _accepted(self, choice: Question, number: int, earlier: EarlierAnswers) -> Judgement | None:
        ranges = self._ranges
        if number == self._variant.answer(choice) or number in ranges.options(choice, ranges.precision):
            return Judgement.of(choice, "correct")
        reached = dict(ranges.options_from(choice, ranges.precision, earlier.added_to(ranges.candidates)))
        return earlier.credit(choice, reached.get(number, 0))

    def _reasons(self, question: Question, numbers: list[int]) -> list[str]:
        wording = Wording(self._variant.problem, self._variant.evaluation, self._say)
        reasons = [question.reasons[number - 1] for number in numbers]
        return [plain_markdown(wording.line(reason)) for reason in reasons if reason]
