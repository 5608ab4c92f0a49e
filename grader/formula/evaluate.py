"""The one evaluator. A Scope decides what names stand for, and so which reading of a formula this is."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from grader.formula import matrices
from grader.formula.floats import in_floats, is_arithmetic
from grader.formula.functions import FUNCTIONS
from grader.formula.numbers import ONE, Number, Undefined, shortened, unit
from grader.formula.tree import Call, Expr, Name, Num, Root
from grader.formula.values import Matrix, Value, entries

_MAX_ITERATIONS = 80
_FLOAT_DIGITS = 12
_Heights = Callable[[list[Number]], list[Number]]


class Scope:
    """Names from a mapping, and what it lacks from an outer scope."""

    def __init__(self, values: Mapping[str, Value], outer: "Scope | None" = None) -> None:
        self.values = values
        self.outer = outer

    def value(self, name: str) -> Value:
        found = self.values.get(name)
        return self.outer.value(name) if found is None and self.outer else found

    def draw(self, function: str, arguments: list[Value]) -> Value:
        raise Undefined(f"{function} cannot be used here")


def holds(condition: Expr, scope: Scope) -> bool:
    """A condition on a column must hold for every entry."""
    return all(entries(condition.evaluate(scope)))


def compiled(expr: Expr) -> Callable[[Scope], Value]:
    if isinstance(expr, Num):
        number = expr.value
        return lambda scope: number
    if isinstance(expr, Name):
        name = expr.id
        return lambda scope: scope.value(name)
    if isinstance(expr, Root):
        return lambda scope: _as_value(_solution(expr, scope))
    assert isinstance(expr, Call)
    operands = [argument.evaluate for argument in expr.arguments]
    if expr.function not in FUNCTIONS:
        return lambda scope: scope.draw(expr.function, [operand(scope) for operand in operands])
    function = FUNCTIONS[expr.function]
    if expr.function == "if":
        return _conditional(function.apply, *operands)
    if function.on_numbers and len(operands) == 2:
        return _binary(function.on_numbers, function.apply, *operands)

    def call(scope: Scope) -> Value:
        try:
            return function.apply(*[operand(scope) for operand in operands])
        except ZeroDivisionError:
            raise Undefined("there is a division by zero") from None

    return call


_Operand = Callable[[Scope], Value]


def _binary(
    on_numbers: Callable[..., Number], apply: Callable[..., Value], first: _Operand, second: _Operand
) -> _Operand:
    def call(scope: Scope) -> Value:
        left, right = first(scope), second(scope)
        try:
            return on_numbers(left, right) if type(left) is type(right) is Number else apply(left, right)
        except ZeroDivisionError:
            raise Undefined("there is a division by zero") from None

    return call


def _conditional(apply: Callable[..., Value], test: _Operand, yes: _Operand, no: _Operand) -> _Operand:
    def call(scope: Scope) -> Value:
        outcome = test(scope)
        if type(outcome) is tuple:
            return apply(outcome, yes(scope), no(scope))
        return yes(scope) if outcome else no(scope)  # the other branch may be undefined

    return call


@dataclass(frozen=True)
class Iterate:
    point: list[Number]
    heights: list[Number]
    slopes: Matrix
    step: list[Number]  # to be subtracted from the point


def _as_value(point: list[Number]) -> Value:
    return point[0] if len(point) == 1 else [[coordinate] for coordinate in point]


def newton(root: Root, scope: Scope) -> list[Iterate]:
    """Every iterate, for a key to show."""
    return _iterates(root, _exact_heights(root, scope), _start(root, scope), root.digits, unit(25))


def _solution(root: Root, scope: Scope) -> list[Number]:
    """Floats find the first digits cheaply. Each exact step doubles them, so it need only start from half of all."""
    point = _start(root, scope)
    if all(is_arithmetic(function, root.unknowns) for function in root.functions):
        with suppress(Undefined):  # floats overflow, or are too coarse, where exact numbers may still do
            point = _last(_iterates(root, _rough_heights(root, scope), point, _FLOAT_DIGITS - 2, unit(7)))
            if root.digits <= _FLOAT_DIGITS:
                return point
    return _last(_iterates(root, _exact_heights(root, scope), point, root.digits // 2, unit(25)))


def _start(root: Root, scope: Scope) -> list[Number]:
    return [start.evaluate(scope) for start in root.starts]


def _last(iterates: list[Iterate]) -> list[Number]:
    return [shortened(at - move) for at, move in zip(iterates[-1].point, iterates[-1].step, strict=True)]


def _exact_heights(root: Root, scope: Scope) -> _Heights:
    def heights_at(point: list[Number]) -> list[Number]:
        local = Scope(dict(zip(root.unknowns, point, strict=True)), scope)
        return [shortened(function.evaluate(local)) for function in root.functions]

    return heights_at


def _rough_heights(root: Root, scope: Scope) -> _Heights:
    functions = [in_floats(function, root.unknowns, scope) for function in root.functions]

    def heights_at(point: list[Number]) -> list[Number]:
        is_small = all(abs(each) < 1e300 for each in point)
        heights = [function(list(map(float, point))) if is_small else math.nan for function in functions]
        if not all(map(math.isfinite, heights)):
            raise Undefined("a number is too large for floats")
        return list(map(Number, heights))

    return heights_at


def _iterates(root: Root, heights_at: _Heights, point: list[Number], digits: int, nudge: Number) -> list[Iterate]:
    """A step is halved until it stays within the limits and brings the functions nearer zero."""

    def is_inside(point: list[Number]) -> bool:
        return all(
            (low is None or coordinate > low) and (high is None or coordinate < high)
            for coordinate, (low, high) in zip(point, root.limits, strict=True)
        )

    if not is_inside(point):
        raise Undefined("Newton's method has no starting value for these data")
    heights = heights_at(point)
    iterates: list[Iterate] = []
    for _ in range(_MAX_ITERATIONS):
        slopes = _slopes(heights_at, point, heights, nudge)
        step = [row[0] for row in matrices.times(matrices.inverse(slopes), [[each] for each in heights])]
        iterates.append(Iterate(point, heights, slopes, step))
        if all(abs(move) <= (abs(at) or ONE) * unit(digits) for move, at in zip(step, point, strict=True)):
            return iterates
        for halvings in range(40):
            trial = [shortened(at - move / 2**halvings) for at, move in zip(point, step, strict=True)]
            if is_inside(trial) and _size(nearer := heights_at(trial)) < _size(heights):
                point, heights = trial, nearer
                break
        else:
            break
    raise Undefined("Newton's method does not converge for these data")


def _size(heights: list[Number]) -> Number:
    return sum(height * height for height in heights)


def _slopes(heights_at: _Heights, point: list[Number], heights: list[Number], share: Number) -> Matrix:
    columns = []
    for place, coordinate in enumerate(point):
        nudge = (abs(coordinate) or ONE) * share
        moved = heights_at([*point[:place], coordinate + nudge, *point[place + 1 :]])
        columns.append([(after - before) / nudge for after, before in zip(moved, heights, strict=True)])
    return matrices.transposed(columns)
