"""Working one formula in floats, with a bound on how far rounding can have moved its result.

A value travels with a bound on its error. If a slope is 4.2536 and may have been rounded to 4.25, it is
(4.2536, 0.0036), and 58 times it is (246.71, 0.21). Floats serve, since a bound needs few digits.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial, reduce
from itertools import repeat
from typing import Any

from grader.formula.evaluate import Scope
from grader.formula.floats import in_floats, is_arithmetic
from grader.formula.functions import FUNCTIONS, QUANTILES
from grader.formula.numbers import Number, Undefined, round_to
from grader.formula.parser import COMPARISONS
from grader.formula.tree import Call, Expr, Name, Num, Root
from grader.formula.values import Value
from grader.marking.constants import FEWEST_DIGITS, MOST_TERMS
from grader.working.evaluation import Evaluation
from grader.working.graph import Working

Bounded = tuple[float, float]
Rounder = Callable[[Bounded], Bounded]

NO_VALUE = (ArithmeticError, ValueError, Undefined)
LARGEST = 1e300  # no answer that can be typed is larger
_MASSES = {"pbinom": "dbinom", "ppois": "dpois"}
FLOAT_NOISE = 1e-11  # as a share of a value


@dataclass(frozen=True, eq=False)
class Rounding:
    """The coarsest rounding that a sheet allows: of a step's result, and of the results within a step."""

    of_step: Rounder
    within_step: Rounder


# Given its inputs, how results within it may be rounded, and the exact solution. A column is a list of Bounded.
Calculation = Callable[[Sequence[Any], Rounding, Evaluation], Any]
NO_ROUNDING = Rounding(lambda number: number, lambda number: number)


@cache
def to_decimals(decimals: int) -> Rounding:
    """Nobody rounds a step away to zero, or cuts what they have not even written down to a digit or two."""
    return Rounding(_rounder(10.0**-decimals, 1), _rounder(10.0**-decimals, FEWEST_DIGITS))


@cache
def to_digits(digits: int) -> Rounding:
    return Rounding(_rounder(math.inf, digits), _rounder(math.inf, digits))


def as_number(value: float) -> Number:
    """Without the noise of floats, so that 400.00000000000006 is not rounded up."""
    return Number(f"{value:.14g}")


def as_bounded(value: Value) -> Any:
    if type(value) is tuple:
        return list(map(as_bounded, value))
    try:
        return float(value), 0.0
    except OverflowError:
        return (LARGEST if value > 0 else -LARGEST), 0.0


def _rounder(coarsest: float, digits: int) -> Rounder:
    has_enough_digits, smallest = coarsest * 10 ** (digits - 1), 1 / LARGEST
    floor, log10, remainder = math.floor, math.log10, math.remainder  # this is the innermost loop of issuing

    def rounded(number: Bounded) -> Bounded:
        value, error = number
        size = abs(value)
        if not (error < size < LARGEST) or size < smallest:
            return (value, 2 * error) if error < math.inf else (value, math.inf)
        grid = coarsest if size >= has_enough_digits else 10.0 ** (floor(log10(size)) + 1 - digits)
        off = abs(remainder(value, grid))
        if not error:
            return number if off < max(grid * 1e-6, 2 * math.ulp(size)) else (value, off)
        # To the far side of the nearest multiple, to the near side, or to one more place. A tie may go either way.
        far = ((error + off) / grid + 0.500001) // 1 * grid - off
        near = ((error - off) / grid + 0.500001) // 1 * grid + off
        most, finer = far if far > near else near, error + grid / 20
        return value, most if most > finer else finer

    return rounded


def _add(a: Bounded, b: Bounded) -> Bounded:
    return a[0] + b[0], a[1] + b[1]


def _subtract(a: Bounded, b: Bounded) -> Bounded:
    return a[0] - b[0], a[1] + b[1]


def _multiply(a: Bounded, b: Bounded) -> Bounded:
    return a[0] * b[0], abs(a[0]) * b[1] + (abs(b[0]) + b[1]) * a[1]


def _divide(a: Bounded, b: Bounded) -> Bounded:
    quotient, least = a[0] / b[0], abs(b[0]) - b[1]
    return quotient, (a[1] + abs(quotient) * b[1]) / least if least > 0 else math.inf


def _square(a: Bounded, _: Bounded) -> Bounded:
    return a[0] * a[0], (2 * abs(a[0]) + a[1]) * a[1]


def _total(column: Iterable[Bounded]) -> Bounded:
    total = bound = 0.0
    for value, error in column:
        total += value
        bound += error
    return total, bound


def _compare(sign: str, a: Bounded, b: Bounded) -> Bounded:
    """An error of 1 says that rounding could turn the outcome."""
    gap = 0 if math.isclose(a[0], b[0], rel_tol=FLOAT_NOISE) else a[0] - b[0]
    can_turn = sign not in ("==", "!=") and a[1] + b[1] > 0 and a[1] + b[1] >= abs(gap)
    return float(FUNCTIONS[sign].apply(Number(gap), Number(0))), float(can_turn)


def _by_trial(function: Callable[..., Any], *operands: Bounded) -> Bounded:
    """Any other function is tried at both ends of each operand."""
    values = [value for value, _ in operands]
    result, total = float(function(*values)), 0.0
    for place, (value, error) in enumerate(operands):
        try:
            ends = [function(*values[:place], value + move, *values[place + 1 :]) for move in (-error, error) if move]
            total += max([abs(float(each) - result) for each in ends], default=0)
        except NO_VALUE:  # rounding could leave a negative number under a root
            return result, math.inf
    return result, total


def _on_columns(function: Callable[..., Value], *operands: Any) -> Any:
    """A median, a maximum or an entry: it is tried with every entry at the top of its bound."""

    def at(share: int) -> Value:
        def moved(number: Bounded) -> Number:
            return Number(number[0] + share * number[1])

        return function(*(tuple(map(moved, each)) if type(each) is list else moved(each) for each in operands))

    middle, top = at(0), at(1)
    if type(middle) is tuple:
        return [(float(each), float(abs(other - each))) for each, other in zip(middle, top, strict=True)]
    return float(middle), float(abs(top - middle))


_OPERATIONS: dict[str, Callable[..., Bounded]] = {
    "+": _add,
    "-": _subtract,
    "*": _multiply,
    "/": _divide,
    "neg": lambda a: (-a[0], a[1]),
    "^": partial(_by_trial, math.pow),
    "sqrt": partial(_by_trial, math.sqrt),
    "ln": partial(_by_trial, math.log),
    "exp": partial(_by_trial, math.exp),
    **{sign: partial(_compare, sign) for sign in COMPARISONS},
}


def _operation(call: Call, has_columns: bool) -> Callable[..., Any]:
    function = FUNCTIONS[call.function]
    if function.gives != "entrywise":
        return _total if call.function == "sum" and has_columns else partial(_on_columns, function.apply)
    exactly = partial(_by_trial, function.in_floats or (lambda *values: function.apply(*map(as_number, values))))
    if call.function in QUANTILES:  # nobody rounds the level that they look up
        return lambda level, *others: exactly((level[0], 0), *others)
    is_square = call.function == "^" and call.arguments[1] == Num(Number(2))
    return _square if is_square else _OPERATIONS.get(call.function, exactly)


def by_hand(working: Working, formula: Expr, inputs: Sequence[str], is_within: bool = False) -> Calculation:
    """The result of every operation may be written down and rounded. The last is the step's own."""
    if isinstance(formula, Name):
        place = inputs.index(formula.id)
        return lambda values, rounding, exact: values[place]
    if isinstance(formula, Num):
        constant = float(formula.value), 0.0
        return lambda values, rounding, exact: constant
    assert isinstance(formula, Call)
    kinds = [working.kind_of(each) for each in formula.arguments]
    is_large = not formula.calls().isdisjoint(("factorial", "choose")) and formula.names <= working.never_rounded
    if is_large and formula.function in ("ln", "log10"):  # 200! is beyond floats, though its logarithm is not
        return partial(_worked_exactly, formula)
    if "matrix" in kinds and working.kind_of(formula) == "column":
        return lambda values, rounding, exact: as_bounded(formula.evaluate(exact))
    if "matrix" in kinds:
        return lambda values, rounding, exact: rounding.within_step((float(formula.evaluate(exact)), 0.0))
    operation = _operation(formula, "column" in kinds)
    is_rounded = is_within and formula.function not in ("neg", "abs")
    operands = [by_hand(working, each, inputs, formula.function not in QUANTILES) for each in formula.arguments]

    def on_two_numbers(values: Sequence[Any], rounding: Rounding, exact: Evaluation) -> Bounded:
        result: Bounded = operation(first(values, rounding, exact), second(values, rounding, exact))
        return rounding.within_step(result) if is_rounded else result

    def on_entries(values: Sequence[Any], rounding: Rounding, exact: Evaluation) -> list[Bounded]:
        found = [operand(values, rounding, exact) for operand in operands]
        results = map(operation, *[each if type(each) is list else repeat(each) for each in found])
        return list(map(rounding.within_step, results) if is_rounded else results)

    def on_anything(values: Sequence[Any], rounding: Rounding, exact: Evaluation) -> Any:
        result = operation(*[operand(values, rounding, exact) for operand in operands])
        return rounding.within_step(result) if is_rounded and type(result) is tuple else result

    def one_branch(values: Sequence[Any], rounding: Rounding, exact: Evaluation) -> Any:
        outcome, can_turn = operands[0](values, rounding, exact)
        return (on_anything if can_turn else operands[1 if outcome else 2])(values, rounding, exact)

    def total(values: Sequence[Any], rounding: Rounding, exact: Evaluation) -> Bounded:
        """Worked terms are written down like steps."""
        result = _total(map(rounding.of_step, terms(values, rounding, exact)))
        return rounding.within_step(result) if is_rounded else result

    def summed_masses(values: Sequence[Any], rounding: Rounding, exact: Evaluation) -> Bounded:
        """P(X ≤ 2) is added up from three terms, or taken from 1 as those above it, and each may be rounded."""
        area, error = on_anything(values, rounding, exact)
        last, *parameters = (as_number(operand(values, rounding, exact)[0]) for operand in operands)
        sides = [range(int(last) + 1), range(int(last) + 1, int(parameters[0]) + 1 if len(parameters) > 1 else 0)]
        mass = FUNCTIONS[_MASSES[formula.function]].apply
        masses = ([float(mass(Number(k), *parameters)) for k in side] for side in sides if len(side) <= MOST_TERMS)
        errors = (sum(rounding.of_step((each, 0.0))[1] for each in side) for side in masses)
        return area, error + max(errors, default=0.0)

    if formula.function in _MASSES and "column" not in kinds:
        return summed_masses
    if formula.function == "sum" and kinds == ["column"] and isinstance(formula.arguments[0], Call):
        terms = by_hand(working, formula.arguments[0], inputs)
        return total
    if "column" in kinds:
        return on_entries if FUNCTIONS[formula.function].gives == "entrywise" else on_anything
    if len(operands) == 2 and working.kind_of(formula) == "number":
        first, second = operands
        return on_two_numbers
    return one_branch if formula.function == "if" else on_anything


def _worked_exactly(formula: Expr, _: Sequence[Any], rounding: Rounding, exact: Evaluation) -> Any:
    result = as_bounded(formula.evaluate(exact))
    return list(map(rounding.within_step, result)) if type(result) is list else rounding.within_step(result)


def from_table(grids: Sequence[Number], values: Sequence[Bounded], _: Rounding, __: Evaluation) -> Bounded:
    """The nearest entry. It has an error only where earlier rounding could lead to the next one."""

    def entry(value: float) -> Number:
        return reduce(lambda number, grid: round_to(number / grid, 0) * grid, grids, as_number(value))

    return _by_trial(entry, values[0])


def with_entries(
    entries: Mapping[int, Bounded], values: Sequence[Any], rounding: Rounding, _: Evaluation
) -> list[Bounded]:
    """A column in which some entries are given."""
    return [entries.get(place, each) for place, each in enumerate(values[0])]


def by_software(step: str, formula: Expr, inputs: Sequence[str]) -> Calculation:
    """Newton's method, or a sum over a long column: only the numbers that go in are rounded."""

    @lru_cache(maxsize=4)  # each number of digits that is tried asks again, about the same solution
    def function_for(exact: Evaluation) -> Callable[..., float | Number]:
        worked = formula
        if isinstance(formula, Root):  # the exact root is a good start, and floats need few digits
            worked = replace(formula, starts=(Num(exact.value(step)),), digits=10)

        worked = _with_columns_worked(worked, exact)
        is_rough = step not in exact.working.never_rounded and is_arithmetic(worked, inputs)
        rough = in_floats(worked, inputs, exact) if is_rough else None

        @lru_cache(maxsize=64)
        def at(*point: float) -> float | Number:
            if rough and math.isfinite(found := rough(point)):
                return found
            return Number(worked.evaluate(Scope(dict(zip(inputs, map(Number, point), strict=True)), exact)))

        return at

    def calculation(values: Sequence[Bounded], _: Rounding, exact: Evaluation) -> Bounded:
        # A long column is worked from the unrounded numbers. Once one of them was typed, the others may be rounded.
        named = list(zip(inputs, values, strict=True))
        is_typed = any(value != as_bounded(exact.value(name))[0] for name, (value, _) in named)
        direct = [each if is_typed or name in formula.names else (each[0], 0) for name, each in named]
        return _by_trial(function_for(exact), *direct)

    return calculation


def _with_columns_worked(formula: Expr, exact: Evaluation) -> Expr:
    """Computed columns are written out, so that they are worked anew from the given numbers."""
    steps = filter(None, map(exact.working.quantities.get, formula.names))
    columns = {
        step.name: _with_columns_worked(exact.overrides.get(step.name, step.formula), exact)
        for step in steps
        if step.kind == "column" and not step.is_exact
    }
    return formula.bind(columns) if columns else formula
