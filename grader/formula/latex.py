"""A formula as LaTeX, with brackets only where a reader needs them."""

import re
from collections.abc import Callable

from grader.formula.densities import written_out
from grader.formula.functions import FUNCTIONS
from grader.formula.labels import label_latex
from grader.formula.numbers import precise
from grader.formula.tree import Call, Expr, Label, Name, Num

# How tightly a piece of LaTeX holds together, loosest first.
LOGIC, RELATION, SUM, SIGNED, OPEN, PRODUCT, POWER, ATOM = range(8)
Piece = tuple[str, int]
# Gives the LaTeX for a node, or None to print it by the usual rules. It must answer for every name.
Spelling = Callable[[Expr], str | None]

_INFIX = {
    "or": (r"\text{ or }", LOGIC),
    "and": (r"\text{ and }", LOGIC),
    **{sign: (sign, RELATION) for sign in "<>"},
    "<=": (r"\le", RELATION),
    ">=": (r"\ge", RELATION),
    "==": ("=", RELATION),
    "!=": (r"\ne", RELATION),
    "+": ("+", SUM),
    "-": ("-", SUM),
}
_PREFIX = {"ln": r"\ln", "log10": r"\log_{10}", "log2": r"\log_2", "sin": r"\sin", "cos": r"\cos"}
_LARGE = {"sum": r"\sum", "prod": r"\prod"}
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi omega"
_TALL = re.compile(r"\\(frac|sum|prod|binom)")


def symbol_for(name: str, is_column: bool = False) -> str:
    """A symbol read off a name: `theta_hat`, `xbar`, `x0`, `sigma2`, `mu_0`, `weight`."""
    parts = re.fullmatch(r"([^\W\d_]+?)(\d*)(?:_?(hat|bar))?(?:_([^\W_]+))?", name)
    stem, digits, accent, below = parts.groups("") if parts else (name, "", "", "")
    if stem in _GREEK.split():
        text = "\\" + stem
    else:
        text = stem if len(stem) == 1 else r"\mathrm{" + stem.replace("_", r"\_") + "}"
    if accent:
        text = rf"\{accent}{{{text}}}"
    if stem in ("sigma", "chi") and digits == "2":
        text, digits = text + "^2", ""
    below = rf"\mathrm{{{below}}}" if len(below) > 1 else below
    subscript = ",".join(filter(None, [digits, below, "i" * is_column]))
    return f"{text}_{{{subscript}}}" if subscript else text


def at_place(symbol: str, place: str) -> str:
    """The symbol of a column's entry with another index than i."""
    return re.sub(r"_i\b|(?<=[{,])i(?=})", lambda i: f"_{{{place}}}" if i[0] == "_i" else place, symbol)


def latex(expr: Expr, spell: Spelling) -> str:
    return _Printer(spell).piece(expr)[0]


def with_symbols(expr: Expr, symbol: Callable[[str], str] = symbol_for) -> str:
    """LaTeX in which each name is its symbol."""
    return latex(expr, lambda node: symbol(node.id) if isinstance(node, Name) else None)


def _spelled(text: str) -> Piece:
    bare = text
    while (shorter := re.sub(r"\{[^{}]*\}|\([^()]*\)", "", bare)) != bare:
        bare = shorter
    if re.search(r".[-+]", bare):
        return text, SUM
    if bare.startswith("-"):
        return text, SIGNED
    if re.match(r"\\(sum|ln|log)", bare):
        return text, OPEN
    return text, POWER if re.search(r"\^|\\frac|\\times", bare) else ATOM


def _bracketed(text: str) -> str:
    return rf"\left({text}\right)" if _TALL.search(text) else f"({text})"


class _Printer:
    def __init__(self, spell: Spelling) -> None:
        self._spell = spell

    def piece(self, expr: Expr) -> Piece:
        if (text := self._spell(expr)) is not None:
            return _spelled(text)
        if isinstance(expr, Label):
            return label_latex(expr.text), ATOM
        if isinstance(expr, Num):
            return _spelled(precise(expr.value))
        assert isinstance(expr, Call), expr
        if density := written_out(expr):
            return self.piece(density)
        name, arguments = expr.function, expr.arguments
        if name in _INFIX:
            return self._infix(name, *arguments)
        if name == "*":
            return self._product(*arguments)
        if name == "/":
            return rf"\frac{{{self.piece(arguments[0])[0]}}}{{{self.piece(arguments[1])[0]}}}", POWER
        if name == "^":
            return f"{self._tight(arguments[0], ATOM)}^{{{self._flat(arguments[1])}}}", POWER
        if name == "relabel":
            return self.piece(arguments[0])
        if name == "select":
            return rf"{self._tight(arguments[0], SUM)} \mid {self.piece(arguments[1])[0]}", LOGIC
        if name == "neg":
            return "-" + self._tight(arguments[0], OPEN), SIGNED
        if name in _LARGE:
            return f"{_LARGE[name]} {self._tight(arguments[0], OPEN)}", OPEN
        if name in _PREFIX:
            return f"{_PREFIX[name]} {self._tight(arguments[0], ATOM)}", OPEN
        return self._other(name, arguments)

    def _other(self, name: str, arguments: tuple[Expr, ...]) -> Piece:
        texts = [self.piece(argument)[0] for argument in arguments]
        if name == "columns" and len(texts) == 1:
            return texts[0] + r"^{\mathsf T}", POWER
        if name == "exp" and not _TALL.search(texts[0]):
            return f"e^{{{texts[0]}}}", POWER
        if name == "factorial":
            return self._tight(arguments[0], ATOM) + "!", POWER
        if name == "index":
            base, place = self._tight(arguments[0], POWER), ",".join(texts[1:])
            if isinstance(arguments[0], Name) and (moved := at_place(base, place)) != base:
                return _spelled(moved)
            return rf"\left[{texts[0]}\right]_{{{place}}}", ATOM
        if name == "if":
            yes, no = rf"{texts[1]} & \text{{if }} {texts[0]}", rf"{texts[2]} & \text{{otherwise}}"
            return rf"\begin{{cases}} {yes} \\ {no} \end{{cases}}", OPEN
        template = FUNCTIONS[name].latex
        if template and f"#{len(texts)}" in template + "#0":
            text = re.sub(r"#(\d)", lambda place: texts[int(place[1]) - 1], template)
            return text, POWER if name.startswith("q") else ATOM
        head = "" if name == "list" else r"\operatorname{" + name.replace("_", r"\_") + "}"
        return head + _bracketed(r",\ ".join(texts)), ATOM

    def _tight(self, expr: Expr, at_least: int) -> str:
        text, binding = self.piece(expr)
        return text if binding >= at_least else _bracketed(text)

    def _flat(self, expr: Expr) -> str:
        """An exponent stays on one line."""
        if isinstance(expr, Call) and expr.function == "/" and self._spell(expr) is None:
            return f"{self._tight(expr.arguments[0], SIGNED)}/{self._tight(expr.arguments[1], POWER)}"
        return self.piece(expr)[0]

    def _infix(self, name: str, left: Expr, right: Expr) -> Piece:
        sign, binding = _INFIX[name]
        text, right_binding = self.piece(right)
        if (binding == SUM and (text.startswith("-") or right_binding < SUM + (name == "-"))) or right_binding == LOGIC:
            text = _bracketed(text)
        return f"{self._tight(left, max(binding, RELATION))} {sign} {text}", binding

    def _product(self, left: Expr, right: Expr) -> Piece:
        first, binding = self.piece(left)
        if binding < SIGNED:
            first, binding = _bracketed(first), ATOM
        second, second_binding = self.piece(right)
        if second_binding <= SIGNED:
            second, second_binding = _bracketed(second), ATOM
        # Side by side, a number and what follows could be read as one number or as a mixed fraction.
        is_numeric = re.match(r"\(?-?[\d.]+(\)|$|\^|\\times)|\d|\\frac", second)
        between = r" \cdot " if is_numeric or binding == OPEN else r"\,"
        return first + between + second, min(binding, second_binding, PRODUCT)
