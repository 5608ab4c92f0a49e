"""Grouping a row of factors, some of which are signs such as Σ and ln, into a tree.

How far a sign reaches, in the usual reading:

- Σ and Π take the factors that follow, up to the last that holds a column. They stop at +, - and the next Σ or Π.
- ln, √ and a slash take the next factor with its power, and the factors that touch it: `ln 2x`, `1/2n`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from grader.formula.kinds import kind_of
from grader.formula.parser import FormulaError
from grader.formula.tree import Call, Expr
from grader.formula.values import Kind
from grader.marking.foreign_functions import applied


@dataclass(frozen=True)
class Factor:
    """A value in a product, or a function without brackets, whose reach is not yet known."""

    joint: str  # before it: *, /, a space, or nothing
    place: int
    value: Expr | None = None
    function: str = ""
    power: Expr | None = None  # of the function, as in ln²x

    @property
    def is_large_sign(self) -> bool:
        return self.function in ("sum", "prod")


@dataclass(frozen=True)
class Products:
    _names: Mapping[str, Kind]
    _is_meant: Callable[[str, int], bool]  # whether this reading takes the unusual way at a place

    def is_column(self, value: Expr) -> bool:
        return kind_of(value, self._names) == "column"

    def product(self, factors: list[Factor]) -> Expr:
        if not factors:
            raise FormulaError("a function has nothing to work on")
        product, rest = self._first_of(factors)
        while rest:
            joint = rest[0].joint
            value, rest = self._divisor(rest) if joint == "/" else self._first_of(rest)
            product = Call("/" if joint == "/" else "*", (product, value))
        return product

    def _divisor(self, factors: list[Factor]) -> tuple[Expr, list[Factor]]:
        """`1/2n` divides by n too, and `1/n Σx` does not divide by the sum."""
        divisor, rest = self._first_of(factors)
        while rest and rest[0].joint in ("", " "):
            is_usual = factors[0].is_large_sign if rest[0].is_large_sign else not rest[0].joint
            if is_usual == self._is_meant("the other side of the slash", rest[0].place):
                break
            value, rest = self._first_of(rest)
            divisor = Call("*", (divisor, value))
        return divisor, rest

    def _first_of(self, factors: list[Factor]) -> tuple[Expr, list[Factor]]:
        """The first factor, with all that it takes in if it is a function, and the factors that are left."""
        first, *rest = factors
        if first.value:
            return first.value, rest
        if not rest or rest[0].joint in ("*", "/"):
            raise FormulaError("a function has nothing to work on")
        operand, rest = self._terms(first, rest) if first.is_large_sign else self._operand(rest)
        value = applied(first.function, (operand,))
        return Call("^", (value, first.power)) if first.power else value, rest

    def _terms(self, sign: Factor, factors: list[Factor]) -> tuple[Expr, list[Factor]]:
        """In `Σfx/n`, the terms are fx."""
        stop = next((place for place, each in enumerate(factors) if place and each.is_large_sign), len(factors))
        varying = [place for place, each in enumerate(factors[:stop]) if each.value and self.is_column(each.value)]
        end = varying[-1] + 1 if varying else 1
        # A constant factor may be taken out of a sum, but not out of a product or a divisor.
        may_matter = sign.function == "prod" or sign.joint == "/"
        if may_matter and end < stop and self._is_meant("a longer term", sign.place):
            end = stop
        terms = self.product(factors[:end])
        if not self.is_column(terms):
            raise FormulaError("there is no column to go through")
        return terms, factors[end:]

    def _operand(self, factors: list[Factor]) -> tuple[Expr, list[Factor]]:
        """What a function without brackets takes: `ln 2x` is ln(2x), and `√x/n` is perhaps √(x/n)."""
        operand, rest = self._first_of(factors)
        while rest:
            joint, is_usual = rest[0].joint, not rest[0].joint and not rest[0].function
            if is_usual == self._is_meant("the other side of the function", rest[0].place):
                break
            value, rest = self._divisor(rest) if joint == "/" else self._first_of(rest)
            operand = Call("/" if joint == "/" else "*", (operand, value))
        return operand, rest
