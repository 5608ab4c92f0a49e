"""Sets of numbers as intervals, and where rounding takes them."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import ceil, floor

from grader.formula.numbers import HALF, ZERO, Number, decimals_for, round_to, unit

Interval = tuple[Number, Number]
Span = list[Interval]  # in rising order, and apart

_FINER_PLACES = 4
_THIRD_DIGIT = Number(1005, 1000)  # the most that rounding to three significant digits can add


def merged(intervals: Sequence[Interval], pieces: int) -> Span:
    """A cover with at most so many pieces, which keeps the widest gaps open."""
    if pieces == 1:
        lows, highs = zip(*intervals, strict=True)
        return [(min(lows), max(highs))]
    span: Span = []
    for low, high in sorted(intervals):
        if span and low <= span[-1][1]:
            span[-1] = span[-1][0], max(high, span[-1][1])
        else:
            span.append((low, high))
    widest = sorted(range(1, len(span)), key=lambda i: span[i - 1][1] - span[i][0])[: pieces - 1]
    starts = [0, *sorted(widest), len(span)]
    return [(span[start][0], span[end - 1][1]) for start, end in pairwise(starts)]


def length(span: Span) -> Number:
    return sum((high - low for low, high in span), ZERO)


def _rounded_ends(interval: Interval, places: int) -> Interval:
    """A tie may go either way, since R and Python round it to even."""
    step = unit(places)
    return ceil(interval[0] / step - HALF) * step, floor(interval[1] / step + HALF) * step


def roundings(interval: Interval, decimals: int) -> list[Interval]:
    """Where an interval goes when rounded to `decimals` or more, and to three significant digits or more."""
    low, high = interval
    if low < 0 < high:
        return [(low * _THIRD_DIGIT, high * _THIRD_DIGIT)]
    first = decimals_for(max(-low, high), decimals)
    found: list[Interval] = []
    for places in range(first, first + _FINER_PLACES):
        down, up = _rounded_ends(interval, places)
        if down == low == high:
            return found
        found += [(down, down), (up, up)] if up - down <= unit(places) else [(down, up)]
    rest = unit(first + _FINER_PLACES) / 2
    return [*found, (low - rest, high + rest)]


def rounded_hull(interval: Interval, decimals: int) -> Interval:
    """One interval around all the roundings. It runs for every term of every sum, so it is found directly."""
    low, high = interval
    if low < 0 < high:
        return low * _THIRD_DIGIT, high * _THIRD_DIGIT
    places = decimals_for(max(-low, high), decimals)
    down, up = _rounded_ends(interval, places)
    if down == low == high:
        return interval
    # Rounding to further places moves a value by no more than this.
    finer = unit(places + 1) / 2
    return min(down, low - finer), max(up, high + finer)


def from_table(interval: Interval, decimals: int) -> Iterable[Interval]:
    low, high = interval
    for places in range(decimals, decimals + 3):
        yield round_to(low, places), round_to(high, places)
    # Some tables round 1.645 once more, to 1.65.
    yield round_to(round_to(low, decimals + 1), decimals), round_to(round_to(high, decimals + 1), decimals)
