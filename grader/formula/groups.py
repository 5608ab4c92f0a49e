"""Columns taken apart by a column of groups. The groups are its distinct values, in rising order."""

from grader.formula.numbers import ZERO, Undefined
from grader.formula.values import Column, Value, entries


def _pairs(column: Value, other: Value) -> list[Column]:
    if len(entries(column)) != len(entries(other)):
        raise Undefined(f"columns of {len(entries(column))} and {len(entries(other))} values are combined")
    return list(zip(entries(column), entries(other), strict=True))


def group_sums(column: Value, groups: Value) -> Column:
    sums = dict.fromkeys(sorted(entries(groups)), ZERO)
    for value, group in _pairs(column, groups):
        sums[group] += value
    return tuple(sums.values())


def of_own_group(per_group: Value, groups: Value) -> Column:
    """With the groups [2, 1, 2], the means [10, 20] give [20, 10, 20]."""
    by_group = {group: value for value, group in _pairs(per_group, tuple(sorted(set(entries(groups)))))}
    return tuple(by_group[group] for group in entries(groups))
