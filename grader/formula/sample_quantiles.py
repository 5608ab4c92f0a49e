"""The nine kinds of sample quantile, numbered as in R."""

import math

from grader.formula.numbers import HALF, ONE, ZERO, Number, Undefined
from grader.formula.values import Value, entries, whole

# For types 4 to 9, the k-th smallest of n values is the quantile at (k - a) / (n + 1 - a - b).
_A_AND_B = {
    4: (ZERO, ONE),
    5: (HALF, HALF),
    6: (ZERO, ZERO),
    7: (ONE, ONE),
    8: (Number(1, 3), Number(1, 3)),
    9: (Number(3, 8), Number(3, 8)),
}
_USUAL_TYPE = Number(7)


def quantile(column: Value, level: Number, kind: Number = _USUAL_TYPE) -> Number:
    """Of 1, 2, 4, 8 the type 7 quantile at 0.25 has the rank 1.75, so it is 1 + 0.75 (2 - 1)."""
    if not 0 <= level <= 1:
        raise Undefined("a quantile needs a probability from 0 to 1")
    ordered = sorted(entries(column))
    rank = min(max(_rank(len(ordered), level, whole(kind, "a quantile's type", 1, 9)), ONE), Number(len(ordered)))
    below, above = ordered[math.floor(rank) - 1], ordered[math.ceil(rank) - 1]
    return below + (rank - math.floor(rank)) * (above - below)


def _rank(size: int, level: Number, kind: int) -> Number:
    share = size * level
    if kind == 1:
        return Number(math.ceil(share))
    if kind == 2:
        return share + HALF if share.denominator == 1 else Number(math.ceil(share))
    if kind == 3:
        return Number(round(share))  # a tie goes to the even rank
    a, b = _A_AND_B[kind]
    return a + level * (size + 1 - a - b)
