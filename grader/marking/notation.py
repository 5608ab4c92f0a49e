"""A student's notation to formula trees. It knows names and their kinds, and nothing of samples.

Wherever a student may have meant something else, the parser notes a doubt, and the other way is a reading too.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce

from grader.formula.kinds import kind_of
from grader.formula.numbers import ONE
from grader.formula.parser import COMPARISONS, FormulaError, deeper, read_number
from grader.formula.tree import Call, Expr, Name, Num
from grader.formula.values import Kind
from grader.marking.foreign_functions import applied
from grader.marking.notation_products import Factor, Products
from grader.marking.notation_tokens import Token, tokens_of

MAX_READINGS = 256
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_LARGE_SIGNS = {"Σ": "sum", "Π": "prod"}
_END = Token("sign", "")
_Doubt = tuple[str, int]  # what is in doubt, and at which token


class TooManyReadings(FormulaError):
    pass


def readings(text: str, names: Mapping[str, Kind]) -> Iterator[Expr]:
    """Each way to read normalized text as one number, the most usual first.

    `Σx+1` gives sum(x) + 1 and then sum(x + 1). `sum(x - xbar)(y - ybar)` gives only the sum of the products, since
    the usual reading is a column. Raises TooManyReadings when there are more than can be tried.
    """
    try:
        tokens = tokens_of(text, names)
    except FormulaError:
        return
    waiting: list[frozenset[_Doubt]] = [frozenset()]
    seen = set()
    for tried, unusual in enumerate(waiting):
        if tried == MAX_READINGS:
            raise TooManyReadings
        parser = _Parser(tokens, names, unusual)
        try:
            tree = parser.whole()
        except FormulaError:
            tree = None
        if tree and tree not in seen and kind_of(tree, names) == "number":
            seen.add(tree)
            yield tree
        for doubt in parser.doubts:
            if len(waiting) <= MAX_READINGS and (more := unusual | {doubt}) not in waiting:
                waiting.append(more)


class _Parser:
    def __init__(self, tokens: list[Token], names: Mapping[str, Kind], unusual: frozenset[_Doubt]) -> None:
        self._tokens, self._names, self._unusual = [*tokens, _END, _END], names, unusual
        self._place = 0
        self._open_bars = 0
        self._products = Products(names, self._is_meant)
        self.doubts: list[_Doubt] = []

    def _is_meant(self, unusual_way: str, place: int) -> bool:
        self.doubts.append((unusual_way, place))
        return (unusual_way, place) in self._unusual

    @property
    def _next(self) -> Token:
        return self._tokens[self._place]

    def _take(self, *signs: str) -> str:
        token = self._next
        if token.kind != "sign" or token.text not in signs:
            return ""
        self._place += 1
        return token.text

    def _expect(self, sign: str) -> None:
        if not self._take(sign):
            raise FormulaError(f"'{sign}' is missing")

    def whole(self) -> Expr:
        tree = self._comparison(0)
        if self._next is not _END:
            raise FormulaError(f"'{self._next.text}' is out of place")
        kind_of(tree, self._names)  # checks every call
        return tree

    def _comparison(self, depth: int) -> Expr:
        left = self._sum(depth := deeper(depth))
        sign = self._take(*COMPARISONS)
        return Call(sign, (left, self._sum(depth))) if sign else left

    def _sum(self, depth: int) -> Expr:
        terms = [(self._take("+", "-"), self._factors(depth))]
        while sign := self._take("+", "-"):
            place, factors = self._place, self._factors(depth := deeper(depth))
            earlier = terms[-1][1]
            signs = [index for index, factor in enumerate(earlier) if factor.is_large_sign]
            if signs and not any(each.is_large_sign for each in factors) and self._is_meant("Σ(a + b)", place):
                start = signs[-1] + 1
                both = Call(sign, (self._products.product(earlier[start:]), self._products.product(factors)))
                earlier[start:] = [Factor("", place, both)]
            else:
                terms.append((sign, factors))
        total = _signed(terms[0][0], self._products.product(terms[0][1]))
        return reduce(lambda left, term: Call(term[0], (left, self._products.product(term[1]))), terms[1:], total)

    def _factors(self, depth: int) -> list[Factor]:
        factors = [self._factor("", depth)]
        while (joint := self._take("*", "/")) or self._starts_factor():
            previous = factors[-1]
            if not joint and self._next.kind == "number" and previous.value:
                raise FormulaError("a number follows a value with no sign between")
            sign = self._take("-") if joint else ""
            factor = self._factor(joint or ("" if self._next.touches else " "), depth := deeper(depth))
            if sign and not factor.value:
                factors += [Factor(joint, factor.place, Num(-ONE)), factor]
            else:
                factors.append(replace(factor, value=_signed(sign, factor.value)) if factor.value else factor)
        return factors

    def _starts_factor(self) -> bool:
        token = self._next
        if token.text == "|":
            return not self._open_bars
        return token.kind in ("number", "name", "function") or token.text in (*_BRACKETS, *_LARGE_SIGNS, "√")

    def _factor(self, joint: str, depth: int) -> Factor:
        place, token = self._place, self._next
        if self._take(*_LARGE_SIGNS):
            if self._is_at_raised_bracket() and self._is_meant("(Σa)²", place):
                total = self._called(_LARGE_SIGNS[token.text], (), depth)
                return Factor(joint, place, self._raised(total, depth))
            return Factor(joint, place, function=_LARGE_SIGNS[token.text])
        if self._take("√"):
            token, self._place = Token("function", "sqrt"), place
        if token.kind != "function" or token.text in ("frac", "binom"):
            return Factor(joint, place, self._raised(self._atom(depth), depth))
        self._place += 1
        function = "log10" if token.text == "log" and self._is_meant("base 10", 0) else token.text
        if function in self._names and self._is_meant("a name", place):
            return Factor(joint, place, self._raised(Name(function), depth))
        power = self._exponent(depth) if self._take("^") else None
        may_reach_on = function in ("sum", "prod") and not self._is_at_lone_name()
        if self._next.text not in _BRACKETS or (may_reach_on and self._is_meant("sum as Σ", place)):
            return Factor(joint, place, function=function, power=power)
        value = self._suffixed(self._called(function, (), depth), depth)
        return Factor(joint, place, self._raised(Call("^", (value, power)) if power else value, depth))

    def _is_at_lone_name(self) -> bool:
        """In `sum(x) * a - b` the brackets can only be the function's."""
        after = self._tokens[self._place + 1 : self._place + 4]
        return after[0].kind == "name" and after[1].text == ")" and after[2].text in ("+", "-", "*", "/")

    def _is_at_raised_bracket(self) -> bool:
        open_brackets = 0
        for passed, token in enumerate(self._tokens[self._place :]):
            open_brackets += (token.text in _BRACKETS) - (token.text in _BRACKETS.values())
            if not open_brackets:
                return passed > 0 and self._tokens[self._place + passed + 1].text == "^"
        return False

    def _raised(self, base: Expr, depth: int) -> Expr:
        if self._take("!"):
            base = Call("factorial", (base,))
        if not self._take("^"):
            return base
        exponent, place = self._exponent(depth), self._place
        if exponent == Num(ONE) and self._next.text == "/" and self._is_meant("a^(1/b)", place):
            self._place += 1
            exponent = Call("/", (exponent, self._atom(depth)))
        while base == Name("e") and self._next.kind == "name" and self._is_meant("e^(ab)", place):
            exponent = Call("*", (exponent, self._raised(self._atom(depth), depth := deeper(depth))))
        return Call("^", (base, exponent))

    def _exponent(self, depth: int) -> Expr:
        sign = self._take("+", "-")
        factor = self._factor("", deeper(depth))
        if not factor.value:
            raise FormulaError("an exponent needs brackets here")
        return _signed(sign, factor.value)

    def _atom(self, depth: int) -> Expr:
        token, after = self._next, self._tokens[self._place + 1 : self._place + 4]
        if token is _END:
            raise FormulaError("the formula ends too early")
        self._place += 1
        if token.kind == "number":
            return Num(read_number(token.text))
        if token.kind == "name":
            is_extreme = [each.text for each in after] in (["(", "n", ")"], ["(", "1", ")"])
            if is_extreme and self._names[token.text] == "column":  # x(n) is the largest value
                self._place += 3
                return Call("max" if after[1].text == "n" else "min", (Name(token.text),))
            return self._suffixed(Name(token.text), depth)
        if token.text == "frac":
            return Call("/", (self._atom(deeper(depth)), self._atom(deeper(depth))))
        if token.text == "binom":
            return Call("choose", (self._atom(deeper(depth)), self._atom(deeper(depth))))
        if token.text not in (*_BRACKETS, "|"):
            raise FormulaError(f"'{token.text}' is out of place")
        open_bars, self._open_bars = self._open_bars, token.text == "|"
        inner = self._comparison(depth)
        self._expect(_BRACKETS.get(token.text, "|"))
        self._open_bars = open_bars
        return Call("abs", (inner,)) if token.text == "|" else self._suffixed(inner, depth)

    def _suffixed(self, value: Expr, depth: int) -> Expr:
        """With any index, as in x[1], and any method, as in x.mean()."""
        while True:
            token, depth = self._next, deeper(depth)
            if token.kind == "method":
                self._place += 1
                if token.text == "size":
                    value = Call("count", (value,))
                else:
                    value = self._called(f".{token.text}", (value,), depth)
            elif token.text == "[" and self._products.is_column(value) and self._tokens[self._place + 2].text == "]":
                value = Call("index", (value, self._atom(depth)))
            else:
                return value

    def _called(self, function: str, first: tuple[Expr, ...], depth: int) -> Expr:
        if function == "sqrt" and self._next.text == "[" and self._tokens[self._place + 2].text == "]":
            degree = self._atom(depth)  # LaTeX's \sqrt[3]{…}
            if self._next.text != "{":
                return Call("sqrt", (degree,))
            return Call("^", (self._atom(depth), Call("/", (Num(ONE), degree))))
        closing = _BRACKETS.get(self._take(*_BRACKETS), "(")
        arguments: list[Expr] = []
        ddof = None
        while not self._take(closing):
            if arguments:
                self._expect(",")
            if self._take("ddof"):
                self._expect("=")
                ddof = self._atom(depth)
            else:
                arguments.append(self._comparison(depth))
        return applied(function, (*first, *arguments), ddof)


def _signed(sign: str, value: Expr) -> Expr:
    return Call("neg", (value,)) if sign == "-" else value
