"""The verdict on an interval. Each limit is marked as a number is, and carries half of the points."""

from collections.abc import Iterator
from dataclasses import replace

from grader.formula.numbers import unit
from grader.marking.follow import EarlierAnswers
from grader.marking.judgement import VERDICTS, Judgement
from grader.marking.numbers import NumberJudge
from grader.marking.typed import Reading
from grader.marking.typed_intervals import Limits
from grader.phrases import Phrases
from grader.spec.model import Question


def judge_interval(
    question: Question, limits: Limits, decimals: int, numbers: NumberJudge, earlier: EarlierAnswers, say: Phrases
) -> Judgement:
    """Neither limit follows from the other, or any interval with the right centre would earn half."""

    def judged(low: Reading, high: Reading) -> Judgement:
        parts = [
            numbers.judge(part, reading, earlier)._replace(value=reading.value, places=reading.places)
            for part, reading in zip(question.parts, (low, high), strict=True)
        ]
        return _together(question, parts[0], parts[1], say)

    as_typed = judged(limits.low, limits.high)
    if not limits.has_margin or as_typed.verdict in ("correct", "mistake"):
        return as_typed
    # The other limit must be good as it stands, so moving one never earns part of the points by itself.
    moved = [judged(*pair) for pair in _before_rounding(limits, decimals)]
    return max([as_typed, *(each for each in moved if each.verdict != "wrong")], key=lambda each: each.rank)


def _before_rounding(limits: Limits, decimals: int) -> Iterator[tuple[Reading, Reading]]:
    """2.34 ± 1.15 rounds to 2.3 ± 1.2, whose lower limit 1.1 is not 1.19 rounded. Only one limit can be so far out."""
    low, high = limits.low, limits.high
    if low.places is None:
        return
    step = unit(low.places) if low.places < decimals else unit(low.places) / 2
    for move in (-step, step):
        yield replace(low, value=low.value + move), high
        yield low, replace(high, value=high.value + move)


def _together(question: Question, low: Judgement, high: Judgement, say: Phrases) -> Judgement:
    worse = max(low, high, key=lambda each: (-each.credit, VERDICTS.index(each.verdict)))
    if low.note == high.note:
        note = low.note
    else:
        right = say("This is right.")
        note = say("Lower limit: {low} Upper limit: {high}", low=low.note or right, high=high.note or right)
    return Judgement(
        worse.verdict,
        (low.credit + high.credit) / 2 if question.has_part_credit else worse.credit,
        note,
        mistake=worse.mistake or low.mistake or high.mistake,
        rests_on=tuple(dict.fromkeys(low.rests_on + high.rests_on)),
        may_be_invented=(low.may_be_invented or high.may_be_invented) and "correct" not in (low.verdict, high.verdict),
        parts=(low, high),
    )
