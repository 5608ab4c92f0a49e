"""The structure of a working. It depends on the spec alone, so a whole class shares one."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING

from grader.content import Block
from grader.formula.kinds import kind_of
from grader.formula.latex import symbol_for
from grader.formula.tree import Expr, Name, Root
from grader.formula.values import Kind

if TYPE_CHECKING:
    from grader.working.display import Display


class Rank(IntEnum):
    """How much a route magnifies rounding. A sheet may have to forbid rounding from some rank on."""

    PRINTED = 0
    USUAL = 1
    SHORTCUT = 2  # it subtracts large sums, as Σx² - n·x̄² does
    FRAGILE = 3  # it does so with estimates in them, as Σy² - b₀Σy - b₁Σxy does


@dataclass(frozen=True)
class Route:
    """Another way to a quantity. Some count only from answers that were `typed`.

    A convention gives another value, which is right too.
    """

    formula: Expr
    typed: frozenset[str] = frozenset()
    rank: Rank = Rank.USUAL
    is_convention: bool = False


@dataclass(frozen=True)
class Entry:
    column: str
    place: Expr


@dataclass(frozen=True)
class Condition:
    test: Expr
    cause: str  # what is the matter when the test fails


@dataclass(frozen=True)
class Derivation:
    """Text that is the same for every student, printed once before the first step that rests on it."""

    blocks: tuple[Block, ...]
    leads: bool = False  # it comes before all of a question's steps, since it says which are needed


@dataclass(frozen=True)
class Quantity:
    name: str
    formula: Expr
    kind: Kind
    symbol: str  # LaTeX; a column's has the index i
    label: str = ""  # Markdown, such as "The slope"; with the symbol it makes the default prompt
    why: str = ""  # the sentence above the step
    routes: tuple[Route, ...] = ()
    # Its possible values, ends included. Follow-through never starts outside them.
    low: Expr | None = None
    high: Expr | None = None
    needs: tuple[Condition, ...] = ()
    derivations: tuple[Derivation, ...] = ()
    table_decimals: int | None = None  # it may be read from a printed table with so few decimals
    is_exact: bool = False  # a count or a constant, which nobody rounds
    is_p_value: bool = False
    is_silent: bool = False  # the key prints no step for it
    is_summary: bool = False  # a formula answer may name it
    entry_of: Entry | None = None

    @cached_property
    def is_alias(self) -> bool:
        return isinstance(self.formula, Name) and self.table_decimals is None

    @cached_property
    def is_iterated(self) -> bool:
        return isinstance(self.formula, Root)


@dataclass(frozen=True, eq=False)
class Mistake:
    """A typical wrong method: formulas that replace some steps."""

    name: str
    message: str  # plain text that teaches
    formulas: Mapping[str, Expr]


@dataclass(frozen=True, eq=False)
class KeyFigure:
    """A table, plot or remark that the key shows once it has shown the steps in `after`."""

    after: tuple[str, ...]
    blocks: Callable[["Display"], Iterable[Block]]


@dataclass(frozen=True)
class Variable:
    """A letter that stays free in a formula answer, and is tried between its limits.

    A limit may name data, steps and the variables before this one, as max(x) does. None is no limit.
    """

    symbol: str  # LaTeX. Students type it as it reads: \lambda as λ or lambda, and \sigma^2 as σ² or sigma2
    low: Expr | None = None
    high: Expr | None = None
    is_whole: bool = False  # its limits are then among its values
    is_sample: bool = False  # a column of such values, where the data hold no sample


@dataclass(frozen=True, eq=False)
class FreeFormula:
    """A formula in free variables that a solver offers as a question, such as a log-likelihood.

    With `working.free_formulas["score"] = FreeFormula(…)` an author writes `ask: [score]`, or `{id: u, type: formula,
    value: score}`, or builds on it with `{id: half, type: formula, value: score / 2}`. Where a quantity has the same
    name, only `type: formula` asks for the formula. The author's own `variables` replace those of the same name.

    `formula` names the keys of `variables`, and data and steps by their keys in the working. For the exponential's
    score it is `sample.n / rate - sample.total`, with `variables={"rate": Variable(r"\\lambda", low=Num(ZERO))}`.
    The key prints it with the steps written out, down to the data, n and the means.
    """

    label: str  # Markdown, such as "The score"; with the symbol it makes the default prompt
    symbol: str  # LaTeX, such as U(\lambda)
    variables: Mapping[str, Variable]
    formula: Expr
    up_to_constant: bool = False  # terms that are free of the parameters may be dropped, and the sheet says so
    derivations: tuple[Derivation, ...] = ()
    mistakes: tuple[Mistake, ...] = ()  # each has one formula, under any key, which replaces the whole


@dataclass(eq=False)
class Working:
    """Quantities stand in order: a formula uses only data and earlier quantities, though a route may look ahead.

    It is filled while a spec is read, and only read after that.
    """

    data: dict[str, Kind]
    quantities: dict[str, Quantity] = field(default_factory=dict)
    conditions: list[Condition] = field(default_factory=list)  # without these nothing can be solved
    mistakes: list[Mistake] = field(default_factory=list)
    key_figures: list[KeyFigure] = field(default_factory=list)
    conventions: list[str] = field(default_factory=list)  # Markdown that the sheet must state
    conventions_of: dict[str, str] = field(default_factory=dict)  # stated only if an answer rests on that step
    unknowns: dict[str, str] = field(default_factory=dict)  # the symbols of what Newton's method solves for
    # A text column holds the numbers 1, 2 … of its labels, which stand here in alphabetical order.
    levels: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # A two-way table is a column, row after row. This names the step that counts the entries of a row.
    row_lengths: dict[str, str] = field(default_factory=dict)
    symbols: dict[str, str] = field(default_factory=dict)  # of data that do not go by their names
    free_formulas: dict[str, FreeFormula] = field(default_factory=dict)  # by the names that a spec may use
    _downstream: dict[frozenset[str], frozenset[str]] = field(default_factory=dict)

    def kind_of(self, formula: Expr) -> Kind:
        return kind_of(formula, {name: self.kind(name) for name in formula.names})

    def kind(self, name: str) -> Kind:
        return "number" if name in self.unknowns else self.data.get(name) or self.quantities[name].kind

    def symbol(self, name: str) -> str:
        if name in self.data:
            return self.symbols.get(name) or symbol_for(name, self.data[name] == "column")
        return self.unknowns.get(name) or self.quantities[name].symbol

    def origin(self, name: str) -> str:
        """The quantity or datum behind a chain of aliases."""
        while (quantity := self.quantities.get(name)) and quantity.is_alias:
            (name,) = quantity.formula.names
        return name

    def is_datum(self, name: str) -> bool:
        """Whether it is data, or only another name for data."""
        return self.origin(name) in self.data

    def steps_for(self, names: Iterable[str]) -> list[Quantity]:
        """The quantities that the printed formulas of these pass through, in order."""
        needed = set(names)
        for quantity in reversed(self.quantities.values()):
            if quantity.name in needed:
                needed |= quantity.formula.names
        return [quantity for quantity in self.quantities.values() if quantity.name in needed]

    def data_behind(self, names: Iterable[str]) -> set[str]:
        """The data that the printed formulas of these rest on."""
        names = set(names)
        return names.union(*(step.formula.names for step in self.steps_for(names))) & self.data.keys()

    @cached_property
    def order(self) -> dict[str, int]:
        return dict.fromkeys(self.data, -1) | {name: place for place, name in enumerate(self.quantities)}

    @cached_property
    def _inputs(self) -> dict[str, tuple[frozenset[str], frozenset[str]]]:
        """What each quantity uses by any route: first always, and then only from a typed answer."""
        inputs = {}
        for name, quantity in self.quantities.items():
            always, typed = set(quantity.formula.names), set[str]()
            for route in quantity.routes:
                typed |= route.typed | {each for each in route.formula.names if self.is_later(each, name)}
                always |= {each for each in route.formula.names - route.typed if self.is_later(name, each)}
            inputs[name] = frozenset(always), frozenset(typed)
        return inputs

    def is_later(self, name: str, than: str) -> bool:
        return self.order[name] > self.order[than]

    @cached_property
    def opened_by(self) -> dict[str, frozenset[str]]:
        """For each quantity, the steps with a route from it that is fragile, or counts only from typed answers."""
        opened: dict[str, frozenset[str]] = {}
        for name, quantity in self.quantities.items():
            for route in quantity.routes:
                for each in route.formula.names if route.rank == Rank.FRAGILE else route.typed:
                    opened[each] = opened.get(each, frozenset()) | {name}
        return opened

    @cached_property
    def looked_up(self) -> frozenset[str]:
        """The quantities that have several right values, by tables or by conventions."""
        steps = self.quantities.values()
        return frozenset(
            each.name
            for each in steps
            if each.table_decimals is not None or any(route.is_convention for route in each.routes)
        )

    @cached_property
    def never_rounded(self) -> frozenset[str]:
        """Data, counts and constants, by any of their names."""
        exact = {*self.data, *(name for name, each in self.quantities.items() if each.is_exact)}
        return frozenset(exact | {name for name in self.quantities if self.origin(name) in exact})

    def downstream(self, changed: frozenset[str]) -> frozenset[str]:
        """All that may differ when these are replaced."""
        if changed not in self._downstream:
            reached = set(changed)
            for name, (always, typed) in self._inputs.items():
                if always & reached or typed & changed:
                    reached.add(name)
            self._downstream[changed] = frozenset(reached)
        return self._downstream[changed]
