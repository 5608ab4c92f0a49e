"""The expressions in an author's text: the formula language, with words, filters and `a if c else b` added."""

import re
from dataclasses import dataclass
from itertools import pairwise

from grader.formula.parser import NAME, TOKEN, FormulaError, Parser, call_of, deeper
from grader.formula.tree import Call, Expr, Words

BLOCKS = ("table", "scatter", "histogram")
FILTERS = ("round", "abs", "sum", "min", "max", "sort", "count", "length", "int", "format", "join")

_TOKEN = re.compile(rf"//|\bnot\s+in\b|{TOKEN}", re.DOTALL)
_COMPARISON, _SUM, _PRODUCT = Parser.binding["=="], Parser.binding["+"], Parser.binding["*"]
_OPERATORS = {"in": _COMPARISON, "not in": _COMPARISON, "|": _SUM, "//": _PRODUCT, "%": _PRODUCT}


@dataclass(frozen=True)
class Keyword(Expr):
    """An argument with a name, as in table(Hours=x)."""

    name: str
    value: Expr

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.value,)


class TextParser(Parser):
    """A filter takes the value just before it. Only a final `| round` takes all the arithmetic before it, so that
    `100 * p | round(1)` rounds the product, and not p.
    """

    binding = dict(Parser.binding) | _OPERATORS

    def __init__(self, text: str) -> None:
        tokens = [re.sub(r"^not\s+", "not ", token) for token in _TOKEN.findall(text)]
        # A list may end in a comma.
        self._as_typed = [token for token, after in pairwise([*tokens, ""]) if token != "," or after not in (")", "]")]
        super().__init__(self._as_typed)

    def values(self, may_choose: bool = True) -> Expr:
        """One expression, or the list of several. In a loop's heading `if` does not choose, but picks entries."""
        items = [self.expression(0, 0) if may_choose else super().expression(0, 0)]
        while self.take(","):
            items.append(super().expression(0, 0))
        return items[0] if len(items) == 1 else Call("list", tuple(items))

    def expression(self, tighter_than: int, depth: int) -> Expr:
        tree = super().expression(tighter_than, depth)
        while not tighter_than and self.take("if"):
            test = super().expression(0, depth := deeper(depth))
            tree = Call("if", (test, tree, self.expression(0, depth) if self.take("else") else Words("")))
        return tree

    def _operation(self, left: Expr, operator: str, depth: int) -> Expr:
        return self._filtered(left, depth) if operator == "|" else super()._operation(left, operator, depth)

    def _suffixed(self, tree: Expr, depth: int) -> Expr:
        tree = super()._suffixed(tree, depth)
        while not self._is_at_final_rounding() and self.take("|"):
            tree = super()._suffixed(self._filtered(tree, depth := deeper(depth)), depth)
        return tree

    def _is_at_final_rounding(self) -> bool:
        """Whether `| round` comes next, and no more arithmetic after it."""
        if self._tokens[self._place : self._place + 2] != ["|", "round"]:
            return False
        open_brackets = 0
        for token in self._tokens[self._place + 2 :]:
            if not open_brackets and token != "(":
                return token != "[" and self.binding.get(token, 0) <= _COMPARISON
            open_brackets += (token == "(") - (token == ")")
        return True

    def _filtered(self, tree: Expr, depth: int) -> Expr:
        name = self.next
        if name not in FILTERS:
            raise FormulaError(f"the filters are {', '.join(FILTERS)}; not '{name}'")
        self.take(name)
        return call_of(name, (tree, *(self._items(")", depth) if self.take("(") else ())))

    def _bracketed(self, depth: int) -> Expr:
        items = self._items(")", depth)
        return items[0] if len(items) == 1 else Call("list", items)

    def _call(self, function: str, depth: int) -> Expr:
        if function not in BLOCKS:
            return super()._call(function, depth)
        arguments: list[Expr] = []
        while not self.take(")"):
            if arguments and not self.take(","):
                raise self.unexpected()
            name = self.next
            is_named = re.fullmatch(NAME, name) and self._as_typed[self._place + 1 : self._place + 2] == ["="]
            self._place += 2 if is_named else 0
            value = self.expression(0, depth)
            arguments.append(Keyword(name, value) if is_named else value)
        return Call(function, tuple(arguments))
