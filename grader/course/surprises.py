"""Entries that would turn mostly right work into mostly wrong work."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from grader.course.cases import Case
from grader.course.scoring import score
from grader.documents.layout import Handout, Layout
from grader.documents.results import Mark
from grader.store.records import Received

# Answers to other data often follow through, so work is looked at both with and without that.
_RIGHT = (("correct", "imprecise"), ("correct", "imprecise", "follow_through"))


@dataclass(frozen=True)
class Harm:
    spoiled: int  # right answers that would become wrong
    emptied: int  # right answers that would go


def harm_of(layout: Layout, handout: Handout, others: Sequence[Received], entry: Received) -> Harm | None:
    """What counting `entry` would do to the student's other work, if that is mostly right and would not stay so."""
    with_it = sorted([*others, entry], key=lambda each: each.number)
    before, after = (score(layout, {}, Case(handout, work)).marks for work in (others, with_it))
    for verdicts in _RIGHT:
        was_right, was_answered = _tally(before, verdicts)
        right, answered = _tally(after, verdicts)
        lost = was_right - right
        if lost and 2 * len(was_right) > len(was_answered) and 2 * len(right) < len(answered | was_answered):
            return Harm(len(lost & answered), len(lost - answered))
    return None


def is_attempt_scored_otherwise(layout: Layout, handout: Handout, others: Sequence[Received], entry: Received) -> bool:
    """Whether it matters if `entry` corrects the student's other work or comes after it."""
    outcomes = []
    for corrects in (entry.corrects, ()):
        work = [*others, replace(entry, state="counted", corrects=corrects)]
        marks = score(layout, {}, Case(handout, work)).marks
        outcomes.append([(mark.points, mark.review and mark.submitted) for mark in marks])
    return outcomes[0] != outcomes[1]


def _tally(marks: Sequence[Mark], verdicts: Collection[str]) -> tuple[set[str], set[str]]:
    """The labels that are right, and those that are answered and marked."""
    answered = [mark for mark in marks if mark.submitted and mark.verdict != "pending"]
    return {mark.label for mark in answered if mark.verdict in verdicts}, {mark.label for mark in answered}
