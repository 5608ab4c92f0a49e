"""Formulas in floating point, for plots, searches and draws: there speed matters, and the last digit not."""

import math
import operator
from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any

from grader.formula.evaluate import Scope
from grader.formula.functions import FUNCTIONS
from grader.formula.numbers import Number, Undefined
from grader.formula.tree import Call, Expr, Name

_Part = Callable[[Sequence[float]], Any]  # gives a float or a list of them

_ENTRYWISE: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": math.pow,
    "neg": operator.neg, "abs": abs, "sqrt": math.sqrt, "ln": math.log, "exp": math.exp,
    "lgamma": math.lgamma, "gammafn": math.gamma, "factorial": lambda value: math.gamma(value + 1),
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "and": lambda left, right: left and right,
}  # fmt: skip


def in_floats(formula: Expr, variables: Sequence[str], scope: Scope) -> Callable[[Sequence[float]], float]:
    """A function of the variables' values, NaN where it is undefined. The scope gives every other name."""
    whole = _part(formula, list(variables), scope)

    def value(point: Sequence[float]) -> float:
        try:
            return float(whole(point))
        except (ArithmeticError, ValueError, Undefined):
            return math.nan

    return value


def _part(node: Expr, variables: list[str], scope: Scope) -> _Part:
    if node.names.isdisjoint(variables):
        exact = node.evaluate(scope)
        constant = list(map(_float, exact)) if type(exact) is tuple else _float(exact)
        return lambda point: constant
    if isinstance(node, Name):
        return operator.itemgetter(variables.index(node.id))
    assert isinstance(node, Call)
    parts = [_part(argument, variables, scope) for argument in node.arguments]
    if node.function == "sum":
        return lambda point: sum(parts[0](point))
    operation = _ENTRYWISE.get(node.function) or _by_way_of_exact(node.function)

    def apply(point: Sequence[float]) -> Any:
        operands = [part(point) for part in parts]
        if list in map(type, operands):
            return list(map(operation, *[each if type(each) is list else repeat(each) for each in operands]))
        return operation(*operands)

    return apply


def _float(value: Number) -> float:
    return float(value) if abs(value) < 1e308 else math.inf if value > 0 else -math.inf


def _by_way_of_exact(function: str) -> Callable[..., float]:
    return lambda *operands: float(FUNCTIONS[function].apply(*(Number(float(each)) for each in operands)))
