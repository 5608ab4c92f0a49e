"""An author's text, with values in {{ … }} and `if`, `for` and `set` in {% … %}. It can only print and count."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from functools import cache

from grader.formula.numbers import Undefined
from grader.formula.tree import Call, Expr
from grader.spec.text_tags import LOOP_NAMES, TRUTHS, For, If, Part, Set, TextReader
from grader.spec.text_tags import TemplateError as TemplateError
from grader.spec.text_values import TextScope, Thing, check_length, is_true, members, number

MAX_LENGTH = 20_000
MAX_TURNS = 10_000


class Template:
    def __init__(
        self,
        source: str,
        known: Mapping[str, object] | None = None,
        rewritten: Callable[[Expr], Expr] = lambda tree: tree,
    ) -> None:
        """Without `known`, the names that it may use, the source is taken as it is."""
        self.source = source
        self.names: frozenset[str] = frozenset()
        self.calculates = False
        self.helper_calls: list[tuple[Call, int]] = []  # each with its line
        self.blanks: frozenset[str] = frozenset()  # cells of a fit; what one table leaves blank, all do
        self._parts: list[Part] | None = None
        if len(source) > MAX_LENGTH:
            raise TemplateError(f"a text may have at most {MAX_LENGTH:,} characters")
        if known is not None and re.search(r"\{[{%]", source):
            reader = TextReader(source, known, rewritten)
            self._parts, _ = reader.parts(set())
            self.calculates, self.blanks = reader.calculates, frozenset(reader.blanks)
            self.helper_calls = reader.helper_calls
            cells = (name for name in reader.cells if name.partition(".")[2] not in self.blanks)
            self.names = frozenset(reader.names).union(cells)

    @property
    def fills_file(self) -> bool:
        return any(call.function == "file" for call, _ in self.helper_calls)

    def render(
        self, value: Callable[[str], Thing], show: Callable[[Thing], str], blocks: Mapping[str, Callable[..., str]]
    ) -> str:
        """`value` gives what a name stands for, and `show` the text for what is printed."""
        if self._parts is None:
            return self.source

        @cache
        def named(name: str) -> Thing:
            if name not in self.names and name not in TRUTHS:
                raise Undefined(f"'{name}' is used where it has not been set")
            return value(name) if name in self.names else TRUTHS[name]

        text = ""
        try:
            for piece in _Filler(TextScope(named, show, blocks)).pieces(self._parts, ChainMap()):
                text += piece
                check_length(len(text))
        except ZeroDivisionError:
            raise Undefined("there is a division by zero") from None
        except (TypeError, ValueError) as error:
            raise Undefined(f"the text cannot be filled in: {error}") from None
        return text


class _Filler:
    """Goes through a text's parts once. `own` holds what the text has set, and each turn of a loop has its own."""

    def __init__(self, scope: TextScope) -> None:
        self._scope, self._turns = scope, 0

    def _evaluate(self, tree: Expr, own: Mapping[str, Thing]) -> Thing:
        outer = self._scope
        scope = TextScope(lambda name: own[name] if name in own else outer.value(name), outer.show, outer.blocks)
        return scope.evaluate(tree)

    def pieces(self, parts: list[Part], own: ChainMap[str, Thing]) -> Iterator[str]:
        for part in parts:
            if isinstance(part, str):
                yield part
            elif isinstance(part, If):
                chosen = (body for test, body in part.branches if is_true(self._evaluate(test, own)))
                yield from self.pieces(next(chosen, []), own)
            elif isinstance(part, For):
                yield from self._loop(part, own)
            elif isinstance(part, Set):
                own.update(_assigned(part.targets, self._evaluate(part.value, own)))
            else:
                yield self._scope.show(self._evaluate(part, own))

    def _loop(self, loop: For, own: ChainMap[str, Thing]) -> Iterator[str]:
        things = members(self._evaluate(loop.things, own))
        self._turns += len(things)
        if self._turns > MAX_TURNS:
            raise Undefined(f"loops may take at most {MAX_TURNS:,} turns")
        turns = [own.new_child(_assigned(loop.targets, thing)) for thing in things]
        turns = [turn for turn in turns if not loop.test or is_true(self._evaluate(loop.test, turn))]
        for place, turn in enumerate(turns):
            facts = (place + 1, place, place == 0, place == len(turns) - 1)
            turn.update(zip(LOOP_NAMES, map(number, facts), strict=True))
            yield from self.pieces(loop.body, turn)
        if not turns:
            yield from self.pieces(loop.otherwise, own.new_child())


def _assigned(targets: list[str], thing: Thing) -> dict[str, Thing]:
    things = [thing] if len(targets) == 1 else members(thing)
    if len(things) != len(targets):
        raise Undefined(f"{', '.join(targets)} need {len(targets)} values, and get {len(things)}")
    return dict(zip(targets, things, strict=True))
