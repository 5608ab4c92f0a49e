"""What a formula can be worth, and how an operation on numbers spreads over columns."""

from collections.abc import Callable
from itertools import repeat
from typing import Any, Literal, TypeAlias

from grader.formula.numbers import Number, Undefined, compact
from grader.formula.time_limit import check_time

Kind = Literal["number", "column", "matrix"]
Column: TypeAlias = tuple[Number, ...]
Matrix: TypeAlias = list[list[Number]]
Value: TypeAlias = Any  # a Number, Column or Matrix; kinds are checked before evaluation

MAX_COLUMN = 100_000
MAX_BY_HAND = 100  # a longer column is not printed, and is worked by software, which does not round its entries
LONG_COLUMN = 1000  # from here on, the size of each entry is kept down


def spread(operation: Callable[..., Number]) -> Callable[..., Value]:
    """Apply an operation entry by entry."""

    def apply(*operands: Value) -> Value:
        length = None
        for operand in operands:
            if type(operand) is tuple:
                if length not in (None, len(operand)):
                    raise Undefined(f"columns of {length} and {len(operand)} values are combined")
                length = len(operand)
        if length is None:
            return operation(*operands)
        results = map(operation, *[each if type(each) is tuple else repeat(each) for each in operands])
        if length < LONG_COLUMN:
            return tuple(results)
        check_time()
        return tuple(map(compact, results))

    return apply


def entries(value: Value) -> Column:
    return value if type(value) is tuple else (value,)


def whole(value: Number, what: str, low: int, high: int) -> int:
    if type(value) is not Number or value.denominator != 1 or not low <= value <= high:
        raise Undefined(f"{what} must be a whole number from {low:,} to {high:,}")
    return int(value)
