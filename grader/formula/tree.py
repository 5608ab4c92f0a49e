"""A parsed formula. Operators, lists and indexing are all calls, so a walk over the tree has few cases."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from grader.formula.numbers import Number


@dataclass(frozen=True)
class Expr:
    @property
    def children(self) -> tuple["Expr", ...]:
        return ()

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(child.names for child in self.children))

    @cached_property
    def evaluate(self) -> Callable[[Any], Any]:
        """Call it with a Scope. The tree is turned into closures once, since a class shares one formula."""
        from grader.formula.evaluate import compiled

        return compiled(self)

    def walk(self) -> Iterator["Expr"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def calls(self) -> set[str]:
        return {node.function for node in self.walk() if isinstance(node, Call)}

    def rebuilt(self, change: Callable[["Expr"], "Expr"]) -> "Expr":
        """This node with `change` applied to each child."""
        return self

    def bind(self, meanings: Mapping[str, "Expr"]) -> "Expr":
        """Put formulas in the place of names."""
        return self.rebuilt(lambda child: child.bind(meanings))


@dataclass(frozen=True)
class Num(Expr):
    value: Number


@dataclass(frozen=True)
class Words(Expr):
    """Text in quotes. Before a formula is evaluated, each becomes a Label."""

    text: str


@dataclass(frozen=True)
class Label(Num):
    """A word, as its number among the labels that it stands with."""

    text: str


@dataclass(frozen=True)
class Name(Expr):
    id: str

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset([self.id])

    def bind(self, meanings: Mapping[str, Expr]) -> Expr:
        return meanings.get(self.id, self)


@dataclass(frozen=True)
class Call(Expr):
    function: str
    arguments: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.arguments

    def rebuilt(self, change: Callable[[Expr], Expr]) -> Expr:
        return Call(self.function, tuple(map(change, self.arguments)))


@dataclass(frozen=True)
class Root(Expr):
    """Where all `functions` are zero, by Newton's method: a number for one unknown, else a one-column matrix.

    Each unknown stays strictly between its `limits`, where None is no limit.
    """

    unknowns: tuple[str, ...]
    functions: tuple[Expr, ...]
    starts: tuple[Expr, ...]
    limits: tuple[tuple[Number | None, Number | None], ...]
    digits: int = 24

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.functions + self.starts

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(child.names for child in self.children)) - set(self.unknowns)

    def rebuilt(self, change: Callable[[Expr], Expr]) -> Expr:
        functions, starts = tuple(map(change, self.functions)), tuple(map(change, self.starts))
        return replace(self, functions=functions, starts=starts)

    def bind(self, meanings: Mapping[str, Expr]) -> Expr:
        return super().bind({name: expr for name, expr in meanings.items() if name not in self.unknowns})


CONSTANTS: Mapping[str, Expr] = {"pi": Call("pi", ()), "e": Call("e", ())}
