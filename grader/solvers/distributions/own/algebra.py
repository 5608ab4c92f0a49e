"""Between our formulas and SymPy's. An author's text is parsed by us, and never reaches `sympify`."""

import _thread
import operator
import threading
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias, TypeVar

import sympy

from grader.formula.kinds import kind_of
from grader.formula.parser import parse
from grader.formula.tree import Call, Expr, Name, Num

Symbolic: TypeAlias = Any
T = TypeVar("T")

SECONDS_A_STEP = 5.0
TOTAL = sympy.Function("sum")  # over the observations

_FUNCTIONS: dict[str, Callable[..., Symbolic]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow,
    "neg": operator.neg, "pi": lambda: sympy.pi, "e": lambda: sympy.E, "sqrt": sympy.sqrt, "exp": sympy.exp,
    "ln": sympy.log, "log10": lambda value: sympy.log(value, 10), "log2": lambda value: sympy.log(value, 2),
    "abs": sympy.Abs, "sin": sympy.sin, "cos": sympy.cos, "atan": sympy.atan, "factorial": sympy.factorial,
    "choose": sympy.binomial, "gammafn": sympy.gamma, "lgamma": sympy.loggamma,
}  # fmt: skip
_CONSTANTS = {sympy.pi: "pi", sympy.E: "e", sympy.EulerGamma: "(-digamma(1))"}
_OUR_NAMES = {"log": "ln", "Abs": "abs", "loggamma": "lgamma", "gamma": "gammafn", "binomial": "choose"}


class Unsolved(Exception):
    """Why an estimator cannot be derived, with the remedy."""


def to_sympy(formula: Expr, symbols: Mapping[str, Symbolic]) -> Symbolic:
    if isinstance(formula, Num):
        return sympy.Rational(int(formula.value.numerator), int(formula.value.denominator))
    if isinstance(formula, Name):
        return symbols[formula.id]
    assert isinstance(formula, Call)
    if formula.function not in _FUNCTIONS:
        raise Unsolved(f"a formula with '{formula.function}' cannot be derived from, so write it without")
    return _FUNCTIONS[formula.function](*(to_sympy(each, symbols) for each in formula.arguments))


def to_text(expression: Symbolic, typical: Mapping[str, float] = {}) -> str:
    """As a person would write it: a factor that is negative at the `typical` values is turned round.

    It raises FormulaError for what our language cannot say.
    """
    text = _text(expression, typical)
    formula = parse(text)
    kind_of(formula, dict.fromkeys(formula.names, "number"))
    return text


def _text(node: Symbolic, typical: Mapping[str, float]) -> str:
    if node.is_Symbol or (node.is_Integer and node >= 0):
        return str(node)
    if node in _CONSTANTS:
        return _CONSTANTS[node]
    if node.is_Add:
        terms = [_text(term, typical) for term in node.as_ordered_terms()]
        terms.sort(key=lambda term: term.startswith("-"))
        return f"({' + '.join(terms).replace('+ -', '- ')})"
    if node.is_Mul or node.is_Rational or (node.is_Pow and node.exp.is_Rational and node.exp < 0):
        return _product(node, typical)
    parts = [_text(argument, typical) for argument in node.args]
    if node.is_Pow:
        return f"sqrt({parts[0]})" if node.exp == sympy.S.Half else f"({parts[0]})^({parts[1]})"
    name = type(node).__name__
    if name == "polygamma" and node.args[0] in (0, 1):
        name, parts = ("digamma", "trigamma")[node.args[0]], parts[1:]
    return f"{_OUR_NAMES.get(name, name)}({', '.join(parts)})"


def _product(node: Symbolic, typical: Mapping[str, float]) -> str:
    number, rest = node.as_coeff_Mul(rational=True)
    powers = [factor.as_base_exp() for factor in rest.as_ordered_factors() if factor != 1]
    roots = [(base, power) for base, power in powers if abs(power) == sympy.S.Half]
    above: list[str] = []
    below: list[str] = []
    if len(roots) > 1:  # under one root sign
        square = number**2 * sympy.Mul(*(base ** (2 * power) for base, power in roots))
        above.append(f"sqrt({_text(square, typical)})")
        number, powers = sympy.sign(number), [each for each in powers if each not in roots]
    for place, (base, power) in enumerate(powers):
        if base.is_Add and power.is_Integer and _is_negative(base, typical):
            powers[place], number = (-base, power), number * (-1) ** power
    # A sum over the observations stands last, where it is clear what it covers.
    for base, power in sorted(powers, key=lambda each: str(each[0]).startswith(("sum", "total_"))):
        is_difference = base.is_Add and any(term.could_extract_minus_sign() for term in base.args)
        if is_difference and power == 1 and number < 0 and all(each.is_Add for each, _ in powers):
            base, number = -base, -number
        is_divisor = bool(power.is_Rational and power < 0)
        (below if is_divisor else above).append(_text(base ** (-power if is_divisor else power), typical))
    above[:0] = [str(abs(number.p))] * (abs(number.p) != 1 or not above)
    below[:0] = [str(number.q)] * (number.q != 1)
    text = " * ".join(above) + (f" / ({' * '.join(below)})" if below else "")
    return f"-({text})" if number < 0 else f"({text})"


def _is_negative(node: Symbolic, typical: Mapping[str, float]) -> bool:
    values = {symbol: sympy.Float(typical[symbol.name]) for symbol in node.free_symbols if symbol.name in typical}
    return bool(node.xreplace(values).is_negative)


def tidied(expression: Symbolic) -> Symbolic:
    forms = [attempt(partial(rewrite, expression)) for rewrite in (sympy.factor, sympy.simplify, sympy.expand)]
    return min((form for form in [*forms, expression] if form is not None), key=sympy.count_ops)


def attempt(work: Callable[[], T]) -> T | None:
    """None if SymPy gives up or takes too long. An interrupt, unlike an alarm, works on every system."""
    timer = threading.Timer(SECONDS_A_STEP, _thread.interrupt_main)
    try:
        timer.start()
        try:
            return work()
        finally:
            timer.cancel()
    except (KeyboardInterrupt, Exception):  # SymPy gives up with errors of many kinds
        return None
