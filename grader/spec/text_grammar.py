"""The expressions in an author's text: the formula language, with words, filters and `a if c else b` added."""

import re
from dataclasses import dataclass
from itertools import pairwise

from grader.formula.parser import NAME, TOKEN, FormulaError, Parser, call_of, deeper
from grader.formula.tree import Call, Expr, Name, Words

# The helpers for tables and plots, each with a call that shows what it takes.
BLOCKS = {
    "table": 'table(x, y, headers=["Hours", "Score"])',
    "crosstab": "crosstab(a, b, margins=true)",
    "file": "file(x, y)",
    "summary": "summary(blank=[t_b1, p_b1])",
    "anova": "anova(blank=[mse, f], total=true)",
    "scatter": 'scatter(x, y, xlabel="Hours", ylabel="Score")',
    "histogram": 'histogram(x, xlabel="Hours")',
    "boxplot": 'boxplot(y, by=group, ylabel="Score")',
    "barplot": 'barplot(names, heights, xlabel="Day", ylabel="Sales")',
    "qqplot": 'qqplot(x, ylabel="Hours")',
    "residualplot": 'residualplot(x, residual, xlabel="Hours")',
}
# The solvers' quantities that these helpers print.
CELLS_OF_FITS = {
    "summary": r"(se_|t_|z_|p_)?b\d+|s|df|r2|r2_adj|f|k|p_f|null_deviance|df_null|deviance|aic",
    "anova": r"k|df[12]?|ss[rebwt]|ms[rebw]|f|p|p_f",
}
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
            if is_named and name == "blank" and function in CELLS_OF_FITS:
                value = _as_words(value)
            arguments.append(Keyword(name, value) if is_named else value)
        return Call(function, tuple(arguments))


def _as_words(cells: Expr) -> Expr:
    """The cells to leave blank are named, and their values are not wanted."""
    words = []
    for each in cells.arguments if isinstance(cells, Call) and cells.function == "list" else [cells]:
        if not isinstance(each, Name | Words):
            raise FormulaError("blank lists the names of cells, as in blank=[t_b1, p_b1]")
        words.append(Words((each.id if isinstance(each, Name) else each.text).rpartition(".")[2]))
    return Call("list", tuple(words))
