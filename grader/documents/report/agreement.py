"""Signs of a wrong key: a class that agrees on something else, although each student has other data."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from grader.documents.results import Mark
from grader.formula.numbers import fixed
from grader.spec.model import Question

MIN_AGREEING = 4
_LARGEST = 10**100  # whose square is still a float
_EARLY_ROUNDING = 0.001  # of the key
# A plainer description wins unless a later one fits clearly more students.
_NEARLY_AS_MANY = 0.9
_RELATIONS: dict[str, Callable[[float], float]] = {
    "gave their key with the opposite sign": lambda key: -key,
    "gave the square of their key": lambda key: key * key,
    "gave the square root of their key": lambda key: math.sqrt(abs(key)),
    "gave one over their key": lambda key: 1 / key if key else math.inf,
    "gave one minus their key": lambda key: 1 - key,
}
_Interval = tuple[float, float]


@dataclass(frozen=True)
class Agreement:
    what: str  # continues "12 students …"
    agreeing: int
    correct: int
    answered: int


@dataclass(frozen=True, slots=True)
class _Pair:
    """What was typed and the student's key, each with the room that rounding leaves it."""

    typed: _Interval
    key: _Interval

    def fits(self, relation: Callable[[float], float]) -> bool:
        low, high = sorted(map(relation, self.key))
        return low <= self.typed[1] and self.typed[0] <= high


def agreement(question: Question, marks: Sequence[Mark]) -> Agreement | None:
    """Follow-through is left out: the earlier question that it follows from is the one to look at."""
    off = [mark for mark in marks if mark.verdict in ("mistake", "wrong")]
    correct = sum(mark.verdict in ("correct", "imprecise") for mark in marks)
    answered = len(off) + correct

    def is_telling(count: int) -> bool:
        # On a hard question, even the true answer is not that of a majority.
        dwarfs_the_key = 4 * count >= answered and count >= 3 * correct
        return count >= MIN_AGREEING and (2 * count > answered or dwarfs_the_key)

    if not is_telling(len(off)):
        return None
    found = [(what, count) for what, count in _candidates(question, off) if is_telling(count)]
    if not found:
        return None
    enough = _NEARLY_AS_MANY * max(count for _, count in found)
    return next(Agreement(what, count, correct, answered) for what, count in found if count >= enough)


def _candidates(question: Question, off: Sequence[Mark]) -> Iterator[tuple[str, int]]:
    yield from _commonest("made the mistake “{}”", (mark.mistake for mark in off))
    if question.kind != "number":
        yield from _commonest("answered “{}”", (mark.read_as for mark in off))
        if question.kind == "choice" and len(question.choices) == 2:
            yield "chose the opposite of their key", len(off)
        return
    values = [(mark.value, mark.expected) for mark in off if mark.value is not None]
    values = [(value, key) for value, key in values if max(abs(value), abs(float(key))) < _LARGEST]
    yield from _commonest("answered {}", (fixed(value, _decimals(key)) for value, key in values))
    pairs = [_pair(float(value), key) for value, key in values]
    signed = [pair for pair in pairs if math.prod(pair.key) > 0]  # a key of 0 has no ratio to anything
    for what, relation in _RELATIONS.items():
        yield what, sum(pair.fits(relation) for pair in signed)
    offsets = [(pair.typed[0] - pair.key[1], pair.typed[1] - pair.key[0]) for pair in pairs]
    offset, count = _most_shared(offsets, but=0)
    yield f"gave their key {'plus' if offset > 0 else 'minus'} about {_rough(abs(offset))}", count
    ratios = [[a / b for a in pair.typed for b in pair.key] for pair in signed]
    ratio, count = _most_shared([(min(each), max(each)) for each in ratios], but=1)
    yield f"gave about {_rough(ratio)} times their key", count


def _commonest(what: str, texts: Iterable[str]) -> list[tuple[str, int]]:
    return [(what.format(text), count) for text, count in Counter(filter(None, texts)).most_common(1)]


def _decimals(key: str) -> int:
    return len(key.partition(".")[2])


def _pair(typed: float, key_text: str) -> _Pair:
    key, decimals = float(key_text), _decimals(key_text)
    room = 0.5 * 10.0**-decimals if decimals else 0.01  # whole numbers are mostly counts, and exact
    key_room = room + _EARLY_ROUNDING * abs(key)
    return _Pair((typed - room, typed + room), (key - key_room, key + key_room))


def _most_shared(intervals: Sequence[_Interval], but: float) -> tuple[float, int]:
    """The most intervals with a point in common, and their typical middle. `but` would mean no change."""
    intervals = [(low, high) for low, high in intervals if not low <= but <= high]
    if not intervals:
        return but, 0
    ends = sorted([(low, False) for low, _ in intervals] + [(high, True) for _, high in intervals])
    depth, deepest, point = 0, 0, but
    for end, is_closing in ends:
        depth += -1 if is_closing else 1
        if depth > deepest:
            deepest, point = depth, end
    return median((low + high) / 2 for low, high in intervals if low <= point <= high), deepest


def _rough(value: float) -> str:
    return f"{float(f'{value:.3g}'):g}"
