"""The derivative of a formula, short enough to print."""

from grader.formula.numbers import ONE, ZERO, Number
from grader.formula.parser import FormulaError, parse
from grader.formula.tree import CONSTANTS, Call, Expr, Name, Num

_NOTHING, _UNIT = Num(ZERO), Num(ONE)
# Of each function of one argument, at u.
_SLOPES = {
    "sqrt": "1 / (2 * sqrt(u))",
    "exp": "exp(u)",
    "ln": "1 / u",
    "log10": "1 / (u * ln(10))",
    "log2": "1 / (u * ln(2))",
    "abs": "sign(u)",
    "sin": "cos(u)",
    "cos": "-sin(u)",
    "atan": "1 / (1 + u^2)",
    "gammafn": "gammafn(u) * digamma(u)",
    "lgamma": "digamma(u)",
    "digamma": "trigamma(u)",
    "pnorm": "exp(-(u^2 / 2)) / sqrt(2 * pi)",
}


def derivative(formula: Expr, name: str) -> Expr:
    """By `rate`, exp(-rate * t) gives -(t * exp(-rate * t)). It raises FormulaError where it has no rule."""
    if name not in formula.names:
        return _NOTHING
    if isinstance(formula, Name):
        return _UNIT
    assert isinstance(formula, Call)
    function, arguments = formula.function, formula.arguments
    if function in ("pnorm", "qnorm") and len(arguments) > 1:
        spelled_out = "pnorm((u - mean) / sd)" if function == "pnorm" else "mean + sd * qnorm(u)"
        parts = dict(zip(("u", "mean", "sd"), (*arguments, _UNIT), strict=False))
        return derivative(parse(spelled_out).bind(parts), name)
    slopes = [derivative(each, name) for each in arguments]
    match function, arguments, slopes:
        case "neg", _, [slope]:
            return _negated(slope)
        case "+", _, [first, second]:
            return _plus(first, second)
        case "-", _, [first, second]:
            return _plus(first, _negated(second))
        case "*", (left, right), [first, second]:
            return _plus(_times(first, right), _times(left, second))
        case "/", (above, below), [first, second]:
            return _plus(_over(first, below), _negated(_over(_times(above, second), _power(below, Num(Number(2))))))
        case "^", (base, power), [first, second]:
            lower = Num(power.value - 1) if isinstance(power, Num) else Call("-", (power, _UNIT))
            logarithm = _UNIT if base == CONSTANTS["e"] else Call("ln", (base,))
            by_base = _times(first, _times(power, _power(base, lower)))
            return _plus(by_base, _times(second, _times(formula, logarithm)))
        case _, (inner,), [slope] if function in _SLOPES:
            return _times(slope, parse(_SLOPES[function]).bind({**CONSTANTS, "u": inner}))
    raise FormulaError(f"{function} cannot be differentiated")


def _without_sign(formula: Expr) -> Expr | None:
    """None unless it is written with a minus sign in front."""
    if isinstance(formula, Num) and formula.value < 0:
        return Num(-formula.value)
    return formula.arguments[0] if isinstance(formula, Call) and formula.function == "neg" else None


def _negated(formula: Expr) -> Expr:
    if isinstance(formula, Num):
        return Num(-formula.value)
    return _without_sign(formula) or Call("neg", (formula,))


def _plus(left: Expr, right: Expr) -> Expr:
    if _NOTHING in (left, right):
        return right if left == _NOTHING else left
    size = _without_sign(right)
    return Call("-", (left, size)) if size else Call("+", (left, right))


def _times(left: Expr, right: Expr) -> Expr:
    if _NOTHING in (left, right):
        return _NOTHING
    for one, other in ((left, right), (right, left)):
        if one == _UNIT:
            return other
        if size := _without_sign(one):
            return _negated(_times(size, other))
    if isinstance(right, Call) and right.function == "/":
        return _over(_times(left, right.arguments[0]), right.arguments[1])
    return Call("*", (left, right))


def _over(above: Expr, below: Expr) -> Expr:
    if size := _without_sign(above):
        return _negated(_over(size, below))
    return above if above == _NOTHING else Call("/", (above, below))


def _power(base: Expr, power: Expr) -> Expr:
    return base if power == _UNIT else Call("^", (base, power))
