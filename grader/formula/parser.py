"""Text to a formula tree. Nothing is ever handed to Python's `eval`."""

import re
from collections.abc import Mapping
from functools import lru_cache

from grader.formula.numbers import Number, precise
from grader.formula.tree import Call, Expr, Label, Name, Num, Words

MAX_LENGTH = 4000
MAX_DEPTH = 60
MAX_EXPONENT = 1000

NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
NAME = r"[^\W\d]\w*"
QUOTED = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
TOKEN = rf"{QUOTED}|{NUMBER}|{NAME}(?:\.{NAME})?|\*\*|[<>=!]=|\S"
_SPELLINGS = {"**": "^", "=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "·": "*", "÷": "/"}
SYNONYMS = {"log": "ln", "length": "count", "len": "count", "ifelse": "if", "ceiling": "ceil"}
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_BINDING = {"or": 1, "and": 2, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "/": 6, "^": 8}
_CONDITIONS = (*COMPARISONS, "and", "or", "not")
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
    parser = Parser(re.findall(TOKEN, text))
    tree = parser.expression(0, 0)
    parser.finish()
    return tree


def call_of(function: str, arguments: tuple[Expr, ...]) -> Call:
    """A call, under the one name that the function has in a tree."""
    if function == "gamma" and len(arguments) == 1:  # with more, it draws from the distribution
        return Call("gammafn", arguments)
    last = arguments[-1] if function == "quantile" and len(arguments) == 3 else None
    if isinstance(last, Call) and last.function == "==" and last.arguments[0] == Name("type"):
        return Call(function, (*arguments[:2], last.arguments[1]))
    return Call(SYNONYMS.get(function, function), arguments)


def as_typed(formula: Expr, tighter_than: int = 0) -> str:
    """Text that parses to this formula."""
    if isinstance(formula, Name):
        return formula.id
    if isinstance(formula, Words | Label):
        return '"' + re.sub(r'["\\]', r"\\\g<0>", formula.text) + '"'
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
    elif name == "relabel":
        return as_typed(arguments[0], tighter_than)
    elif name in ("index", "select"):
        return f"{as_typed(arguments[0], 9)}[{', '.join(map(as_typed, arguments[1:]))}]"
    else:
        listed = ", ".join(map(as_typed, arguments))
        return f"[{listed}]" if name == "list" else f"{name}({listed})" if arguments else name
    return text if binding > tighter_than else f"({text})"


class Parser:
    """The grammar of formulas. The expressions in an author's text extend it."""

    binding: Mapping[str, int] = _BINDING  # how tightly each operator holds its operands

    def __init__(self, tokens: list[str]) -> None:
        self._tokens = [*(_SPELLINGS.get(token, token) for token in tokens), ""]
        self._place = 0

    @property
    def next(self) -> str:
        return self._tokens[self._place]

    def take(self, token: str) -> bool:
        found = self.next == token
        self._place += found
        return found

    def finish(self) -> None:
        if self.next:
            raise self.unexpected()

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
        left = self._operand(depth := deeper(depth))
        compared = None
        while self.binding.get(operator := self.next, 0) > tighter_than:
            self._place += 1
            depth = deeper(depth)
            if operator not in COMPARISONS:
                left, compared = self._operation(left, operator, depth), None
                continue
            # a < b < c means a < b and b < c.
            right = self.expression(self.binding[operator], depth)
            comparison = Call(operator, (compared or left, right))
            left, compared = Call("and", (left, comparison)) if compared else comparison, right
        return left

    def _operation(self, left: Expr, operator: str, depth: int) -> Expr:
        # A power groups from the right, and its exponent may have a sign.
        return Call(operator, (left, self.expression(_NEGATION if operator == "^" else self.binding[operator], depth)))

    def _operand(self, depth: int) -> Expr:
        if self.take("not"):
            return Call("not", (self.expression(_NOT, depth),))
        if self.take("-"):
            operand = self.expression(_NEGATION, depth)
            return Num(-operand.value) if isinstance(operand, Num) else Call("neg", (operand,))
        if self.take("+"):
            return self.expression(_NEGATION, depth)
        return self._suffixed(self._atom(depth), depth)

    def _suffixed(self, tree: Expr, depth: int) -> Expr:
        while self.take("["):
            places = self._items("]", depth := deeper(depth))
            is_condition = len(places) == 1 and isinstance(places[0], Call) and places[0].function in _CONDITIONS
            tree = Call("select" if is_condition else "index", (tree, *places))
        return tree

    def _atom(self, depth: int) -> Expr:
        token = self.next
        if self.take("("):
            return self._bracketed(depth)
        if self.take("["):
            return Call("list", self._items("]", depth))
        if re.fullmatch(NUMBER, token):
            self._place += 1
            return Num(read_number(token))
        if re.fullmatch(QUOTED, token, re.DOTALL):
            self._place += 1
            # Any other backslash is LaTeX's, as in "$\bar x$".
            return Words(re.sub(r"""\\([\\"']|n(?![a-z]))""", lambda found: found[1].replace("n", "\n"), token[1:-1]))
        if token in tuple("\"'“”‘’"):
            raise FormulaError('put a word between two straight quotation marks, as in "low"')
        if not re.match(NAME, token) or token in _BINDING:
            raise self.unexpected()
        self._place += 1
        return self._call(token, depth) if self.take("(") else Name(token)

    def _bracketed(self, depth: int) -> Expr:
        inner = self.expression(0, depth)
        if not self.take(")"):
            raise self.unexpected()
        return inner

    def _call(self, function: str, depth: int) -> Expr:
        return call_of(function, self._items(")", depth))

    def _items(self, closing: str, depth: int) -> tuple[Expr, ...]:
        items: list[Expr] = []
        while not self.take(closing):
            if items and not self.take(","):
                raise self.unexpected()
            items.append(self.expression(0, depth))
        return tuple(items)


def deeper(depth: int) -> int:
    if depth >= MAX_DEPTH:
        raise FormulaError(f"a formula may nest or chain at most {MAX_DEPTH} operations; split it up")
    return depth + 1
