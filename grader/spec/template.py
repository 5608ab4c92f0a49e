"""An author's text: a small, sandboxed part of Jinja2, which can only print and count."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

import jinja2
from jinja2 import meta, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from grader.formula.functions import FUNCTIONS
from grader.formula.kinds import did_you_mean
from grader.formula.numbers import Undefined, bounded, floor_to
from grader.formula.values import MAX_COLUMN, whole
from grader.spec.figures import Figure, Figures, computed, exact

MAX_LENGTH = 20_000
MAX_OUTPUT = 100_000
MAX_TURNS = 10_000
BLOCKS = ("table", "scatter", "histogram")

_ALLOWED = (
    nodes.Output, nodes.TemplateData, nodes.Name, nodes.Const, nodes.For, nodes.If, nodes.CondExpr, nodes.Compare,
    nodes.Operand, nodes.BinExpr, nodes.UnaryExpr, nodes.Getitem, nodes.Getattr, nodes.Call, nodes.Filter,
    nodes.Keyword, nodes.List, nodes.Tuple, nodes.Assign,
)  # fmt: skip
_BRACES = "If these braces are LaTeX, put a space between them: { {"


class TemplateError(Exception):
    """Text that is not written rightly. `line` counts from its start."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


def _calculated(function: str) -> Callable[..., Figure | Figures]:
    def call(*arguments: Any) -> Figure | Figures:
        result = FUNCTIONS[function].apply(*map(exact, arguments))
        return computed(tuple(map(bounded, result)) if type(result) is tuple else bounded(result))

    return call


def _round(thing: Any, decimals: Any = 0) -> Figure | Figures:
    places = whole(exact(decimals), "the number of decimals", -30, 30)
    shown = thing if isinstance(thing, Figure | Figures) else computed(exact(thing))
    if isinstance(shown, Figures):
        return Figures(shown.name, tuple(figure.rounded(places) for figure in shown))
    return shown.rounded(places)


def _format(pattern: str, thing: Any) -> Figure | Figures:
    found = re.fullmatch(r"%(?:\.(\d\d?)f|d)", str(pattern))
    if not found:
        raise Undefined("format knows only '%.2f' and the like; or write round(x, 2)")
    return _round(thing, int(found[1] or 0))


def _range(*ends: Any) -> range:
    return range(*(whole(exact(end), "an end of a range", -MAX_COLUMN, MAX_COLUMN) for end in ends))


def _join(things: Any, between: str = "") -> str:
    if (len(things) + 1) * (len(between) + max(map(len, map(str, things)), default=0)) > MAX_OUTPUT:
        raise Undefined(f"the text is longer than {MAX_OUTPUT:,} characters")
    return str(between).join(map(str, things))


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _calculated(name) for name, function in FUNCTIONS.items() if function.help and name != "if"},
    "round": _round,
    "range": _range,
    "zip": lambda *columns: zip(*columns, strict=True),
}
_FILTERS: dict[str, Callable[..., Any]] = {
    **{name: _FUNCTIONS[name] for name in ("round", "abs", "sum", "min", "max", "sort", "count")},
    "length": _FUNCTIONS["count"],
    "int": lambda thing: computed(floor_to(exact(thing), 0)),
    "format": _format,
    "join": _join,
}


class _Environment(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(["+", "-", "*", "/", "//", "%", "**"])
    intercepted_unops = frozenset(["-", "+"])

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        if operator in ("//", "%"):
            quotient = floor_to(exact(left) / exact(right), 0)
            return computed(quotient if operator == "//" else exact(left) - quotient * exact(right))
        return _calculated(operator.replace("**", "^"))(left, right)

    def call_unop(self, context: Any, operator: str, arg: Any) -> Any:
        return _calculated("neg")(arg) if operator == "-" else arg

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, Figures):
            return obj.at(argument)
        return obj[whole(exact(argument), "an index (lists count from 1)", 1, len(obj)) - 1]

    def getattr(self, obj: Any, attribute: str) -> Any:
        if isinstance(obj, jinja2.runtime.LoopContext) and attribute in ("index", "index0", "first", "last"):
            return getattr(obj, attribute)
        raise Undefined(f"there is no '.{attribute}' here")


@jinja2.pass_context
def _counted(context: Any, things: Any) -> Iterator[Any]:
    for thing in things:
        if next(context["turns left"], None) is None:
            raise Undefined(f"loops may take at most {MAX_TURNS:,} turns")
        yield thing


@jinja2.pass_context
def _shown(context: Any, thing: Any) -> Any:
    return context["show value"](thing)


@cache
def _environment() -> _Environment:
    # `{#` is ordinary LaTeX, so comments get a mark that nobody types.
    environment = _Environment(
        undefined=jinja2.StrictUndefined, comment_start_string="\0#", finalize=_shown, optimized=False
    )
    environment.globals = {}
    environment.filters = {**_FILTERS, "counted": _counted}
    return environment


class Template:
    def __init__(self, source: str, known: Mapping[str, object] | None = None) -> None:
        """Without `known`, the names that it may use, the source is taken as it is."""
        self.source = source
        self.names: frozenset[str] = frozenset()
        self.calculates = False
        self._compiled: jinja2.Template | None = None
        if len(source) > MAX_LENGTH:
            raise TemplateError(f"a text may have at most {MAX_LENGTH:,} characters")
        if known is not None and re.search(r"\{[{%]", source):
            try:
                self._compile(known)
            except jinja2.TemplateSyntaxError as error:
                raise TemplateError(f"{{{{ … }}}} cannot be read: {error.message}. {_BRACES}", error.lineno) from None
            except (RecursionError, SyntaxError, ValueError):
                raise TemplateError("this text is nested too deeply, or holds too long a number") from None

    def _compile(self, known: Mapping[str, object]) -> None:
        # In \frac{{{ a }}}{2} the outer pair of braces is LaTeX's.
        source = re.sub(r"\{(?=\{\{(?!\{))", "{{ '{' }}", self.source)
        source = re.sub(r"\{\{.*?\}\}", lambda found: _as_jinja(found[0]), source)
        tree = _environment().parse(source)
        for node in tree.find_all(nodes.Node):
            if not isinstance(node, _ALLOWED) or getattr(node, "recursive", False):
                raise TemplateError("text may hold values, if, for and set, and no more of Jinja2", node.lineno)
            is_list = isinstance(node, nodes.List | nodes.Tuple) and getattr(node, "ctx", "") != "store"
            if is_list and not all(isinstance(each, nodes.Const | nodes.Neg) for each in node.iter_child_nodes()):
                raise TemplateError("a list in text may hold only plain numbers and words", node.lineno)
            if isinstance(node, nodes.Filter) and node.name not in _FILTERS:
                raise TemplateError(f"the filters are {', '.join(_FILTERS)}; not '{node.name}'", node.lineno)
            is_block = isinstance(node, nodes.Call) and getattr(node.node, "name", "") in BLOCKS
            self.calculates |= isinstance(node, nodes.Call | nodes.Filter | nodes.BinExpr) and not is_block
        called = {node.node.name for node in tree.find_all(nodes.Call) if isinstance(node.node, nodes.Name)}
        undeclared = meta.find_undeclared_variables(tree)
        for node in tree.find_all(nodes.Name):
            options = [*_FUNCTIONS, *BLOCKS] if node.name in called else [name.replace(".", "__") for name in known]
            if node.name in undeclared and node.name not in options:
                advice = did_you_mean(node.name, options) or f" {_BRACES}"
                raise TemplateError(f"'{node.name}' is not defined.{advice}", node.lineno)
        for call in tree.find_all(nodes.Call):
            if isinstance(call.node, nodes.Name):
                call.node.name = f"call_{call.node.name}"  # data may be called `count` or `min`
        for loop in tree.find_all(nodes.For):
            loop.iter = nodes.Filter(loop.iter, "counted", [], [], None, None, lineno=loop.lineno)
        self.names = frozenset(name.replace("__", ".") for name in undeclared).intersection(known)
        self._compiled = _environment().from_string(tree)

    def render(
        self,
        value: Callable[[str], Any],
        show: Callable[[Any], str],
        blocks: Mapping[str, Callable[..., str]],
    ) -> str:
        """`value` gives what a name stands for, and `show` the text for what is printed."""
        if self._compiled is None:
            return self.source
        context = {name.replace(".", "__"): value(name) for name in self.names}
        context |= {f"call_{name}": function for name, function in (_FUNCTIONS | dict(blocks)).items()}
        context |= {"show value": show, "turns left": iter(range(MAX_TURNS))}
        text = ""
        try:
            for piece in self._compiled.generate(context):
                text += piece
                if len(text) > MAX_OUTPUT:
                    raise Undefined(f"the text is longer than {MAX_OUTPUT:,} characters")
        except (jinja2.TemplateError, TypeError, ValueError, ZeroDivisionError) as error:
            raise Undefined(f"the text cannot be filled in: {error}") from None
        return text


def _as_jinja(expression: str) -> str:
    """Formulas' spellings: a ^ for a power, and mle.theta_hat."""
    return re.sub(r"\b(mle|mom|ols)\.(?=\w)", r"\1__", expression).replace("^", "**")
