"""What follows from a student's own earlier answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from grader.formula.numbers import ZERO, Number, decimals_for, exact_decimals, round_to, unit
from grader.formula.tree import Num
from grader.spec.model import Question
from grader.spec.variant import Variant
from grader.working.evaluation import Evaluation
from grader.working.graph import Working

MAX_SUBSETS = 96
_MOST_TYPED = 12
# A wrong value this many times too large was made up, and not worked out.
_IMPLAUSIBLE = 1000


@dataclass(frozen=True)
class Earlier:
    question: Question
    key: str
    value: Number
    is_correct: bool
    slack: Number  # after a slip, the student may have worked on with more digits than they typed
    is_bare_one: bool  # typed as 1, and not worked out to be 1.000


def as_earlier(variant: Variant, question: Question, value: Number, verdict: str, typed: str) -> Earlier | None:
    """None where later work cannot rest on this answer."""
    working, exact = variant.problem.working, variant.evaluation
    key = working.origin(question.key)
    if key in working.data:
        return None
    if verdict != "correct":
        if not round_to(value, variant.decimals(question)):
            return None
        if not (exact.allows(key, value) and exact.allows(question.key, value)):
            return None
        is_huge = abs(value) > _IMPLAUSIBLE * max(abs(exact.value(key)), 1)
        if (verdict == "wrong" and is_huge) or (question.is_p_value and value == 1):
            return None
    places = exact_decimals(value, _MOST_TYPED)
    slack = ZERO if verdict == "correct" or places is None else unit(max(places, variant.decimals(question))) / 2
    return Earlier(question, key, value, verdict == "correct", slack, abs(value) == 1 and "0" not in typed)


def continuations(
    variant: Variant, question: Question, key: str, answers: Sequence[Earlier]
) -> Iterator[tuple[tuple[Earlier, ...], list[Evaluation]]]:
    """Each subset of the earlier answers that bears on a quantity, with each way to work on from it."""
    working = variant.problem.working
    bearing = [each for each in answers if each.key in working.upstream(key)]
    turns = [each for each in bearing if not _is_allowed_for(variant, question, each)]
    # After a wrong turn, an answer that is right all the same is a turn back.
    moved = working.downstream(frozenset(each.key for each in turns))
    opening = working.opening(key) if turns else frozenset()
    usable = [each for each in bearing if each.key in moved or each.key in opening]
    usable.sort(key=lambda each: -working.order[each.key])
    subsets = [
        subset
        for subset in islice(_subsets(working, key, usable, ()), MAX_SUBSETS)
        if any(each in turns for each in subset)
    ]
    # Right answers part from the exact solution too, when a shortcut magnifies their rounding.
    right = [each for each in bearing if each not in turns]
    for step, typed in working.shortcuts(key):
        if typed <= {each.key for each in right}:
            alone = tuple(each for each in right if each.key in typed)
            beside = tuple(each for each in right if each.key not in working.downstream(frozenset([step])))
            subsets += dict.fromkeys([alone, beside])
    # Those that rest on right answers alone come first, so that the first to fit is the best.
    for subset in sorted(subsets, key=lambda subset: not all(each.is_correct for each in subset)):
        evaluation = variant.evaluation.overriding(
            {each.key: Num(each.value) for each in subset}, {each.key: each.slack for each in subset}
        )
        yield subset, evaluation.outcomes(key)


def _is_allowed_for(variant: Variant, question: Question, earlier: Earlier) -> bool:
    """The question's range covers a rightly rounded value already, unless typing it opens another route."""
    exact = variant.evaluation.value(earlier.key)
    if earlier.value == exact:
        return True
    if not earlier.is_correct or earlier.key in variant.problem.working.opening(question.key):
        return False
    first = decimals_for(exact, variant.decimals(question))
    is_rounded = any(round_to(exact, places) == earlier.value for places in range(first, first + 4))
    return is_rounded and not question.tolerance


def _subsets(
    working: Working, key: str, waiting: Sequence[Earlier], taken: tuple[Earlier, ...]
) -> Iterator[tuple[Earlier, ...]]:
    """Latest first, so that an answer which a later one stands in front of is never tried in vain."""
    if not waiting:
        yield taken
        return
    keys = frozenset(each.key for each in taken)
    if waiting[0].key not in keys and waiting[0].key in working.upstream(key, keys):
        yield from _subsets(working, key, waiting[1:], (*taken, waiting[0]))
    yield from _subsets(working, key, waiting[1:], taken)
