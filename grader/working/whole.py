"""Telling counts and degrees of freedom from answers that only happen to be whole numbers."""

from functools import lru_cache

from grader.formula.parser import COMPARISONS
from grader.formula.tree import Call, Expr, Name, Num
from grader.working.graph import Working

_ALWAYS_WHOLE = {"count", "tally", "floor", "ceil", "sign", "choose", "factorial", "and", "or", "not", "all", "any"}
_ALWAYS_WHOLE |= {"qbinom", "qpois"}
_KEEP_WHOLE = {"+", "-", "*", "neg", "abs", "sum", "prod", "min", "max", "pmin", "pmax", "list", "sort", "unique"}
_KEEP_WHOLE |= {"index", "select", "cumsum", "seq", "rep", "if"}


@lru_cache(maxsize=4096)
def whole_if(working: Working, name: str) -> frozenset[str] | None:
    """The data that must be whole for this to be: `n - 1` gives {n}, and `sum(x > 5)` nothing. A mean gives None."""
    return frozenset([name]) if name in working.data else _needed(working, working.quantities[name].formula)


def _needed(working: Working, formula: Expr) -> frozenset[str] | None:
    if isinstance(formula, Name):
        return whole_if(working, formula.id)
    if isinstance(formula, Num):
        return frozenset() if formula.value.denominator == 1 else None
    if not isinstance(formula, Call):
        return None
    function, arguments = formula.function, formula.arguments
    if function in _ALWAYS_WHOLE or function in COMPARISONS or (function == "round" and len(arguments) == 1):
        return frozenset()
    is_power = function == "^" and isinstance(arguments[1], Num) and arguments[1].value >= 0
    if function not in _KEEP_WHOLE and not is_power:
        return None
    parts = [_needed(working, each) for each in arguments]
    return None if None in parts else frozenset().union(*filter(None, parts))
