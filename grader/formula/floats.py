"""Formulas in floating point, for plots, searches and draws: there speed matters, and the last digit not."""

import math
import operator
from collections.abc import Callable, Collection, Sequence
from itertools import repeat
from typing import Any, Protocol

from grader.formula.functions import FUNCTIONS
from grader.formula.numbers import Number, Undefined
from grader.formula.tree import Call, Expr, Name
from grader.formula.values import Value

_Part = Callable[[Sequence[float]], Any]  # gives a float or a list of them

_ENTRYWISE: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": math.pow,
    "neg": operator.neg, "abs": abs, "sqrt": math.sqrt, "ln": math.log, "exp": math.exp,
    "lgamma": math.lgamma, "gammafn": math.gamma, "factorial": lambda value: math.gamma(value + 1),
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "and": lambda left, right: left and right,
}  # fmt: skip
_ARITHMETIC = {"+", "-", "*", "/", "^", "neg", "abs", "sqrt", "ln", "exp", "lgamma", "digamma", "sum"}


class Values(Protocol):
    def value(self, name: str) -> Value: ...


def is_arithmetic(formula: Expr, variables: Collection[str]) -> bool:
    """Whether the variables pass only through sums and functions of single numbers, and never meet a comparison."""
    calls = (node for node in formula.walk() if node.children and not node.names.isdisjoint(variables))
    return all(isinstance(call, Call) and call.function in _ARITHMETIC for call in calls)


def in_floats(formula: Expr, variables: Sequence[str], scope: Values) -> Callable[[Sequence[float]], float]:
    """A function of the variables' values, NaN where it is undefined. The scope gives every other name."""
    whole, _ = _part(formula, list(variables), scope)

    def value(point: Sequence[float]) -> float:
        try:
            return float(whole(point))
        except (ArithmeticError, ValueError, Undefined):
            return math.nan

    return value


def along(formula: Expr, variables: Sequence[str], scope: Values) -> Callable[[Sequence[Any]], list[float]]:
    """Like `in_floats`, with a list of values for the first variable. It gives no values if one is undefined."""
    whole, is_column = _part(formula, list(variables), scope, variables[0])

    def values(point: Sequence[Any]) -> list[float]:
        try:
            return list(map(float, whole(point))) if is_column else [float(whole(point))] * len(point[0])
        except (ArithmeticError, ValueError, Undefined):
            return []

    return values


def _part(node: Expr, variables: list[str], scope: Values, column: str = "") -> tuple[_Part, bool]:
    """Its function, and whether that gives a column."""
    if node.names.isdisjoint(variables):
        constant = _constant(node, scope)
        return (lambda point: constant), type(constant) is list
    if isinstance(node, Name):
        return operator.itemgetter(variables.index(node.id)), node.id == column
    assert isinstance(node, Call)
    operands = [_part(argument, variables, scope, column) for argument in node.arguments]
    first, last = operands[0][0], operands[-1][0]
    if node.function == "sum":
        return (lambda point: sum(first(point))) if operands[0][1] else first, False
    operation = _ENTRYWISE.get(node.function) or _by_way_of_exact(node.function)

    def on_columns(point: Sequence[float]) -> list[float]:
        return list(
            map(operation, *[part(point) if is_column else repeat(part(point)) for part, is_column in operands])
        )

    if any(is_column for _, is_column in operands):
        return on_columns, True
    # Draws and searches call these thousands of times, so the usual counts of operands build no list.
    if len(operands) == 1:
        return (lambda point: operation(first(point))), False
    if len(operands) == 2:
        return (lambda point: operation(first(point), last(point))), False
    return (lambda point: operation(*[part(point) for part, _ in operands])), False


def _constant(node: Expr, scope: Values) -> float | list[float]:
    # Exact logarithms of a whole sample would take longer than a search does.
    if isinstance(node, Call) and node.function == "ln":
        column = node.arguments[0].evaluate(scope)
        if type(column) is tuple and min(column) > 1e-300 and max(column) < 1e300:
            return list(map(math.log, map(float, column)))
    exact = node.evaluate(scope)
    if type(exact) is not tuple:
        return _float(exact)
    try:
        return list(map(float, exact))
    except OverflowError:
        return list(map(_float, exact))


def _float(value: Number) -> float:
    return float(value) if abs(value) < 1e308 else math.inf if value > 0 else -math.inf


def _by_way_of_exact(function: str) -> Callable[..., float]:
    return lambda *operands: float(FUNCTIONS[function].apply(*(Number(float(each)) for each in operands)))
