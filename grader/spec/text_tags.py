"""Reading the tags of an author's text into parts. The tags are written as in Jinja2."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from grader.formula.kinds import did_you_mean
from grader.formula.parser import NAME, QUOTED, FormulaError
from grader.formula.tree import Call, Expr, Name, Num, Words
from grader.spec.text_grammar import BLOCKS, CELLS_OF_FITS, Keyword, TextParser
from grader.spec.text_values import COUNTS, number

MAX_NESTING = 20

# In \frac{{{ a }}}{2} the outer pair of braces is LaTeX's.
_OPENING = re.compile(r"\{\{(?![{%])|\{%")
# A dash at either end of a tag removes the white space beside it, but {{-x}} is a negative.
_VALUE = re.compile(rf"""\{{\{{(-\s)?((?:{QUOTED}|[^"'])*?)(-?)\}}\}}""", re.DOTALL)
_STATEMENT = re.compile(rf"""\{{%(?:(-)|\+)?((?:{QUOTED}|[^"'])*?)(?:(-)|\+)?%\}}""", re.DOTALL)
_END_OF_RAW = re.compile(r"\{%-?\s*endraw\s*-?%\}")
_TARGETS = rf"\(?\s*({NAME}(?:\s*,\s*{NAME})*)\s*\)?"
LOOP_NAMES = ("loop.index", "loop.index0", "loop.first", "loop.last")
TRUTHS = {"true": number(1), "True": number(1), "false": number(0), "False": number(0)}
_BRACES = "If these braces are LaTeX, put a space between them: { {"


class TemplateError(Exception):
    """Text that is not written rightly. `line` counts from its start, and `unknown` is a name that it lacks."""

    def __init__(self, message: str, line: int = 1, unknown: str = "") -> None:
        super().__init__(message)
        self.line, self.unknown = line, unknown


@dataclass(frozen=True)
class _Tag:
    keyword: str  # empty for a value
    rest: str
    line: int


@dataclass(frozen=True)
class If:
    branches: list[tuple[Expr, "list[Part]"]]


@dataclass(frozen=True)
class For:
    targets: list[str]
    things: Expr
    test: Expr | None
    body: "list[Part]"
    otherwise: "list[Part]"


@dataclass(frozen=True)
class Set:
    targets: list[str]
    value: Expr


Part: TypeAlias = str | Expr | If | For | Set


def _split(source: str) -> Iterator[str | _Tag]:
    place = 0
    while opening := _OPENING.search(source, place):
        line, is_value = source.count("\n", 0, opening.start()) + 1, opening[0] == "{{"
        tag = (_VALUE if is_value else _STATEMENT).match(source, opening.start())
        if not tag:
            raise TemplateError(f"{opening[0]} is never closed, or a quotation mark within it is not. {_BRACES}", line)
        before = source[place : opening.start()]
        yield before.rstrip() if tag[1] else before
        place = len(source) - len(source[tag.end() :].lstrip()) if tag[3] else tag.end()
        inner = tag[2].strip()
        keyword = "" if is_value else re.split(r"\W", inner)[0] or "?"
        if keyword == "raw" and (end := _END_OF_RAW.search(source, place)):
            yield source[place : end.start()]
            place = end.end()
        else:
            yield _Tag(keyword, inner.removeprefix(keyword).strip(), line)
    yield source[place:].removesuffix("\n")


class TextReader:
    """Builds the parts of a text, and checks each name and call in them."""

    def __init__(self, source: str, known: Collection[str], rewritten: Callable[[Expr], Expr]) -> None:
        self._pieces, self._known, self._rewritten = _split(source), known, rewritten
        self._ever_set: set[str] = set()
        self._nesting = 0
        self.names: set[str] = set()
        self.calculates = False
        self.cells: set[str] = set()  # of a fit that it prints
        self.blanks: set[str] = set()
        self.helper_calls: list[tuple[Call, int]] = []  # each with its line

    def parts(self, own: set[str], opening: _Tag | None = None, *ends: str) -> tuple[list[Part], _Tag]:
        """All up to one of `ends`, and that tag. `own` holds the names that the text itself has surely set."""
        self._nesting += 1
        if opening and self._nesting > MAX_NESTING:
            raise TemplateError("this text is nested too deeply", opening.line)
        parts: list[Part] = []
        for piece in self._pieces:
            if isinstance(piece, _Tag) and piece.keyword in ends:
                if piece.rest and piece.keyword != "elif":
                    raise TemplateError(f"nothing may follow {piece.keyword} in its tag", piece.line)
                self._nesting -= 1
                return parts, piece
            parts.append(piece if isinstance(piece, str) else self._part(piece, own))
        if opening:
            raise TemplateError(f"{{% {opening.keyword} %}} needs an {{% {ends[-1]} %}}", opening.line)
        return parts, _Tag("", "", 0)

    def _part(self, tag: _Tag, own: set[str]) -> Part:
        if not tag.keyword:
            return self._expression(tag, tag.rest, own)
        if tag.keyword in ("elif", "else", "endif", "endfor"):
            raise TemplateError(f"{{% {tag.keyword} %}} has no if or for to belong to here", tag.line)
        readers = {"if": self._if, "for": self._for, "set": self._set}
        if tag.keyword not in readers:
            raise TemplateError("text may hold values, if, for and set, and no more of Jinja2", tag.line)
        return readers[tag.keyword](tag, own)

    def _if(self, opening: _Tag, own: set[str]) -> Part:
        branches, tag = [], opening
        while tag.keyword != "endif":
            is_last = tag.keyword == "else"
            test = Num(number(1).value) if is_last else self._expression(tag, tag.rest, own)
            body, tag = self.parts(set(own), opening, *(() if is_last else ("elif", "else")), "endif")
            branches.append((test, body))
        return If(branches)

    def _for(self, tag: _Tag, own: set[str]) -> Part:
        targets, rest = self._heading(tag, r"\bin\b", "for v in x")
        try:
            parser = TextParser(rest)
            things = parser.values(may_choose=False)
            test = parser.values() if parser.take("if") else None
            parser.finish()
        except FormulaError as error:
            raise _unreadable(tag, error) from None
        self._check(tag, things, own)
        if test:
            self._check(tag, test, {*own, *targets})
        body, end = self.parts({*own, *targets, *LOOP_NAMES}, tag, "else", "endfor")
        otherwise = self.parts(set(own), tag, "endfor")[0] if end.keyword == "else" else []
        return For(targets, things, test, body, otherwise)

    def _set(self, tag: _Tag, own: set[str]) -> Part:
        targets, rest = self._heading(tag, "=", "set a = 2 * b")
        value = self._expression(tag, rest, own)
        own.update(targets)
        self._ever_set.update(targets)
        return Set(targets, value)

    def _heading(self, tag: _Tag, separator: str, example: str) -> tuple[list[str], str]:
        found = re.fullmatch(rf"{_TARGETS}\s*{separator}(.*)", tag.rest, re.DOTALL)
        if not found:
            raise TemplateError(f"write this in the form {{% {example} %}}", tag.line)
        return re.findall(NAME, found[1]), found[2]

    def _expression(self, tag: _Tag, text: str, own: set[str]) -> Expr:
        try:
            parser = TextParser(text)
            tree = parser.values() if tag.keyword == "set" else parser.expression(0, 0)
            parser.finish()
        except FormulaError as error:
            raise _unreadable(tag, error) from None
        tree = self._rewritten(tree)
        self._check(tag, tree, own)
        return tree

    def _check(self, tag: _Tag, tree: Expr, own: set[str]) -> None:
        for node in tree.walk():
            if isinstance(node, Name) and node.id not in own:
                self._check_name(tag, node.id, own)
            elif isinstance(node, Call) and node.function in BLOCKS:
                self._note_helper(tag, node)
            elif isinstance(node, Call) and node.function not in ("list", "index", "select"):
                self.calculates = True
                _check_call(tag, node)

    def _note_helper(self, tag: _Tag, call: Call) -> None:
        self.helper_calls.append((call, tag.line))
        if call.function == "residualplot" and "ols.residual" in self._known:
            self.names.add("ols.residual")
        if call.function in CELLS_OF_FITS:
            self._note_fit(call)

    def _note_fit(self, call: Call) -> None:
        self.calculates = True
        options = {each.name: each.value for each in call.arguments if isinstance(each, Keyword)}
        if "blank" in options:
            self.blanks |= {each.text for each in options["blank"].children if isinstance(each, Words)}
        cells = {name for name in self._known if re.fullmatch(rf"\w+\.({CELLS_OF_FITS[call.function]})", name)}
        self.cells |= {name for name in cells if "total" in options or not name.endswith(".sst")}

    def _check_name(self, tag: _Tag, name: str, own: set[str]) -> None:
        stem, _, attribute = name.partition(".")
        if name in self._known:
            self.names.add(name)
        elif attribute and (stem == "loop" or stem in own or stem in self._known):
            raise TemplateError(f"there is no '.{attribute}' here", tag.line)
        elif name not in self._ever_set and name not in TRUTHS:
            advice = did_you_mean(name, [*self._known, *sorted(own)]) or f" {_BRACES}"
            raise TemplateError(f"'{name}' is not defined.{advice}", tag.line, name)


def _check_call(tag: _Tag, call: Call) -> None:
    if call.function in TextParser.binding or call.function in ("neg", "not"):
        return
    if call.function not in COUNTS:
        advice = did_you_mean(call.function, [*COUNTS, *BLOCKS]) or " Write * for a product."
        raise TemplateError(f"the function '{call.function}' is not defined.{advice}", tag.line)
    if len(call.arguments) not in COUNTS[call.function]:
        raise TemplateError(f"{call.function} cannot take {len(call.arguments)} argument(s)", tag.line)


def _unreadable(tag: _Tag, error: FormulaError) -> TemplateError:
    if tag.keyword:
        return TemplateError(f"{{% {tag.keyword} {tag.rest[:60]} %}} cannot be read: {error}", tag.line)
    return TemplateError(f"{{{{ {tag.rest[:60]} }}}} cannot be read: {error}. {_BRACES}", tag.line)
