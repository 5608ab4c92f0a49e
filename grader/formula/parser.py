"""Text to a formula tree. Nothing is ever handed to Python's `eval`."""

import re
from functools import lru_cache

from grader.formula.numbers import Number, precise
from grader.formula.tree import Call, Expr, Name, Num

MAX_LENGTH = 4000
MAX_DEPTH = 60
MAX_EXPONENT = 1000

NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
NAME = r"[^\W\d]\w*"
_TOKEN = re.compile(rf"\s*({NUMBER}|{NAME}(?:\.{NAME})?|\*\*|[<>=!]=|\S)")
_SPELLINGS = {"**": "^", "=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "·": "*", "÷": "/"}
_SYNONYMS = {"log": "ln", "length": "count", "len": "count", "ifelse": "if", "ceiling": "ceil"}
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_BINDING = {"or": 1, "and": 2, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "/": 6, "^": 8}
_NOT, _NEGATION = 3, 7


class FormulaError(Exception):
    """A formula that is not written rightly, whatever the data."""


def read_number(text: str) -> Number:
    """A decimal literal, digit for digit."""
    digits, _, exponent = text.lower().partition("e")
    if len(exponent) > 6 or abs(int(exponent or 0)) > MAX_EXPONENT or len(digits) > MAX_EXPONENT:
        raise FormulaError(f"{text[:30]} is out of range; numbers lie within 10^±{MAX_EXPONENT}")
    whole, _, fraction = digits.partition(".")
    return Number(int(whole + fraction)) * Number(10) ** (int(exponent or 0) - len(fraction))


@lru_cache(maxsize=4096)
def parse(text: str) -> Expr:
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"a formula may have at most {MAX_LENGTH} characters")
    parser = _Parser([_SPELLINGS.get(token, token) for token in _TOKEN.findall(text)])
    tree = parser.expression(0, 0)
    if parser.next:
        raise parser.unexpected()
    return tree


def as_typed(formula: Expr, tighter_than: int = 0) -> str:
    """Text that parses to this formula."""
    if isinstance(formula, Name):
        return formula.id
    if isinstance(formula, Num):
        return f"({precise(formula.value)})" if formula.value < 0 and tighter_than else precise(formula.value)
    assert isinstance(formula, Call)
    name, arguments = formula.function, formula.arguments
    if name in _BINDING:
        binding, is_power = _BINDING[name], name == "^"
        sign = name if binding > 5 else f" {name} "
        text = as_typed(arguments[0], binding - (not is_power)) + sign + as_typed(arguments[1], binding - is_power)
    elif name == "neg":
        binding, text = _BINDING["-"], f"-{as_typed(arguments[0], _BINDING['-'])}"
    elif name == "index":
        return f"{as_typed(arguments[0], 9)}[{', '.join(map(as_typed, arguments[1:]))}]"
    else:
        listed = ", ".join(map(as_typed, arguments))
        return f"[{listed}]" if name == "list" else f"{name}({listed})" if arguments else name
    return text if binding > tighter_than else f"({text})"


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._tokens = [*tokens, ""]
        self._place = 0

    @property
    def next(self) -> str:
        return self._tokens[self._place]

    def _take(self, token: str) -> bool:
        found = self.next == token
        self._place += found
        return found

    def unexpected(self) -> FormulaError:
        if not self.next:
            return FormulaError("the formula ends too early; look for a missing bracket or value")
        if not self._place:
            return FormulaError(f"a formula cannot start with '{self.next}'")
        previous = self._tokens[self._place - 1]
        is_product = re.match(r"[\w(]", self.next) and re.search(r"[\w)]$", previous)
        hint = "; write * for a product" if is_product else ""
        return FormulaError(f"'{self.next}' cannot follow '{previous}'{hint}")

    def expression(self, tighter_than: int, depth: int) -> Expr:
        left = self._operand(depth := _deeper(depth))
        compared = None
        while _BINDING.get(operator := self.next, 0) > tighter_than:
            self._place += 1
            depth = _deeper(depth)
            # A power groups from the right, and its exponent may have a sign.
            right = self.expression(_NEGATION if operator == "^" else _BINDING[operator], depth)
            if compared and operator in COMPARISONS:
                left = Call("and", (left, Call(operator, (compared, right))))
            else:
                left = Call(operator, (left, right))
            compared = right if operator in COMPARISONS else None
        return left

    def _operand(self, depth: int) -> Expr:
        if self._take("not"):
            return Call("not", (self.expression(_NOT, depth),))
        if self._take("-"):
            operand = self.expression(_NEGATION, depth)
            return Num(-operand.value) if isinstance(operand, Num) else Call("neg", (operand,))
        if self._take("+"):
            return self.expression(_NEGATION, depth)
        tree = self._atom(depth)
        while self._take("["):
            tree = Call("index", (tree, *self._items("]", depth := _deeper(depth))))
        return tree

    def _atom(self, depth: int) -> Expr:
        token = self.next
        if self._take("("):
            inner = self.expression(0, depth)
            if not self._take(")"):
                raise self.unexpected()
            return inner
        if self._take("["):
            return Call("list", self._items("]", depth))
        if re.fullmatch(NUMBER, token):
            self._place += 1
            return Num(read_number(token))
        if not re.match(NAME, token) or token in _BINDING:
            raise self.unexpected()
        self._place += 1
        if not self._take("("):
            return Name(token)
        arguments = self._items(")", depth)
        if token == "gamma" and len(arguments) == 1:  # with more, it draws from the distribution
            return Call("gammafn", arguments)
        return Call(_SYNONYMS.get(token, token), arguments)

    def _items(self, closing: str, depth: int) -> tuple[Expr, ...]:
        items: list[Expr] = []
        while not self._take(closing):
            if items and not self._take(","):
                raise self.unexpected()
            items.append(self.expression(0, depth))
        return tuple(items)


def _deeper(depth: int) -> int:
    if depth >= MAX_DEPTH:
        raise FormulaError(f"a formula may nest or chain at most {MAX_DEPTH} operations; split it up")
    return depth + 1
