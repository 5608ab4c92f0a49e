"""Reading the `variables` of a formula question."""

import re
from collections.abc import Collection, Iterable

from grader.formula.latex import symbol_for
from grader.formula.parser import NAME, FormulaError, parse
from grader.formula.tree import Call, Expr, Num
from grader.spec.reading import Names
from grader.spec.schema import VariableKeys
from grader.spec.source import Spot
from grader.spec.validation import validated
from grader.working.graph import Variable

_COUNTS = re.compile(r"[nmkN](_?\w)?|df")
_OBSERVATIONS = re.compile(r"[xyXY]\d?")
_OVER_A_SAMPLE = {"sum", "prod", "count", "mean", "median", "var", "sd", "min", "max"}
_INFINITY = re.compile(r"([-+]?)(\.?inf(inity)?|∞|oo)", re.IGNORECASE)


def variable_key(name: str) -> str:
    return f"free.{name}"


def typed_name(name: str, variable: Variable) -> str:
    r"""What students call it: `rate`, which prints as \lambda, is lambda."""
    read = re.sub(r"[\\{}^_]", "", variable.symbol)
    return read if re.fullmatch(NAME, read) and variable.symbol != symbol_for(name, variable.is_sample) else name


def is_parameter(name: str, variable: Variable) -> bool:
    return not (variable.is_whole or variable.is_sample or _OBSERVATIONS.fullmatch(name))


class Usage:
    """What the way a formula uses its variables tells of them: x is a sample in sum(x), and whole in factorial(x)."""

    def __init__(self, text: str, variables: Collection[str], columns: Collection[str]) -> None:
        try:
            calls = [node for node in parse(text).walk() if isinstance(node, Call)]
        except FormulaError:
            calls = []  # it is reported when the formula is read
        self.counted = _names_in(call for call in calls if call.function in ("factorial", "choose"))
        self.samples: set[str] = set()
        for call in calls:
            if call.function in _OVER_A_SAMPLE and len(call.arguments) == 1 and call.names.isdisjoint(columns):
                inside = call.names.intersection(variables)
                self.samples |= inside if len(inside) == 1 else set(filter(_OBSERVATIONS.fullmatch, inside))


def _names_in(formulas: Iterable[Expr]) -> set[str]:
    return {name for formula in formulas for name in formula.names}


def read_variable(spot: Spot, name: str, names: Names, usage: Usage) -> Variable | None:
    """From `[0, 1]`, `[2, 50, whole]` or `{range: [2, 50], whole: true}`."""
    keys = _keys(spot)
    if keys is None:
        return None
    limits: list[Expr | None] = []
    for text, is_low in zip(keys.range, (True, False), strict=True):
        infinite = _INFINITY.fullmatch(text.strip())
        if infinite and (infinite[1] == "-") != is_low:
            spot.report("the low end comes first, as in [0, inf] or [-inf, 0].")
            return None
        limits.append(None if infinite else names.formula(spot, text, "number"))
        if not infinite and limits[-1] is None:
            return None
    low, high = limits
    if isinstance(low, Num) and isinstance(high, Num) and low.value >= high.value:
        spot.report("the low end must be less than the high end. A fixed number belongs under data.")
        return None
    ends = [each.value for each in limits if isinstance(each, Num)]
    is_wide = len(ends) < 2 or ends[1] - ends[0] > 2
    is_count = bool(_COUNTS.fullmatch(name)) and is_wide and all(each.denominator == 1 for each in ends)
    is_whole = (is_count or name in usage.counted) if keys.whole is None else keys.whole
    is_sample = name in usage.samples if keys.sample is None else keys.sample
    return Variable(symbol_for(name, is_sample), low, high, is_whole, is_sample)


def _keys(spot: Spot) -> VariableKeys | None:
    if isinstance(spot.value, dict):
        return validated(VariableKeys, spot)
    match spot.value:
        case [str(low), str(high)]:
            return VariableKeys(range=(low, high))
        case [str(low), str(high), "whole" | "integer" | "int"]:
            return VariableKeys(range=(low, high), whole=True)
    spot.report("give its range, such as [0, 1] or [0, inf]. For whole numbers write [2, 50, whole].")
    return None
