"""What the parts of a spec share while they are read: its files, and the names defined so far."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from grader.formula.functions import FUNCTIONS
from grader.formula.kinds import did_you_mean, kind_of
from grader.formula.labels import levels_of, with_codes
from grader.formula.parser import FormulaError, parse
from grader.formula.tree import CONSTANTS, Expr
from grader.formula.values import Kind
from grader.spec.cells import with_cells
from grader.spec.frequency_table import FrequencyTable
from grader.spec.source import Fault, Place, Spot
from grader.spec.template import Template, TemplateError
from grader.spec.text_helpers import check_helpers
from grader.working.graph import Working


class Files(Protocol):
    """All that a spec can read. Paths are POSIX, from its folder. Each method raises GraderError."""

    @property
    def main(self) -> str: ...

    def read(self, path: str) -> bytes: ...

    def below(self, folder: str) -> list[str]: ...

    def shipped_with(self, problem_id: str) -> str:
        """The path of the shipped problem set that holds this problem."""

    def table(self, path: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
        """A CSV file's header, and each row with its line number."""

    def remembered(self, name: str) -> str | None:
        """What an earlier reading of this spec worked out at some cost."""

    def remember(self, name: str, text: str) -> None: ...


class UnknownName(FormulaError):
    pass


@dataclass
class Names:
    """What an author's formula can name at this point of a problem."""

    working: Working
    draws: Mapping[str, range]
    meanings: dict[str, Expr] = field(default_factory=lambda: dict(CONSTANTS))
    reasons: dict[str, str] = field(default_factory=dict)  # why a name is not available
    broken: set[str] = field(default_factory=set)  # entries already reported
    is_incomplete: bool = False  # a faulty `solve` might have defined any name
    table: FrequencyTable | None = None
    # Names that are defined once they are used, each with what defines it.
    on_demand: dict[str, Callable[[Collection[str]], None]] = field(default_factory=dict)

    def demand(self, names: Iterable[str]) -> None:
        if wanted := (self.on_demand.keys() & names) - self.meanings.keys():
            self.on_demand[min(wanted)](wanted)

    def rewritten(self, tree: Expr) -> Expr:
        return self.table.over_observations(tree) if self.table else tree

    def read(self, text: str, may_draw: bool = False) -> tuple[Expr, Kind]:
        self.demand(parse(text).names)
        tree = self.rewritten(parse(text))
        for name in sorted(tree.names - self.meanings.keys()):
            if self.is_incomplete or name in self.broken:
                raise UnknownName()
            raise UnknownName(f"'{name}' is not defined. {self._advice(name)}")
        if factors := sorted((tree.calls() & self.meanings.keys()) - FUNCTIONS.keys() - self.draws.keys()):
            raise FormulaError(f"write * for a product: {factors[0]} * (…)")
        if not may_draw and (draws := tree.calls() & self.draws.keys()):
            raise FormulaError(f"{min(draws)} draws at random, which only entries under data may do")
        bound = with_codes(tree.bind(self.meanings), self.working.levels)
        bound = with_cells(self.working, bound)
        return bound, kind_of(bound, {name: self.working.kind(name) for name in bound.names}, self.draws)

    def _advice(self, name: str) -> str:
        qualified = [known for known in self.meanings if known.endswith(f".{name}")]
        if name in self.reasons or qualified:
            return self.reasons.get(name) or f"Write {' or '.join(qualified)}."
        known = [each for each in {**self.meanings, **self.on_demand} if each not in CONSTANTS]
        listed = ", ".join(each for each in known if "." not in each) or f'none. A word needs quotes: ["{name}"]'
        return did_you_mean(name, known).strip() or f"The names here are: {listed}."

    def _refuse_hidden(self, formula: Expr) -> None:
        """With `probabilities: p`, a question about p was surely meant to be about the p-value."""
        for name in sorted(formula.names & self.working.data.keys()):
            own = [known for known in self.meanings if known.endswith(f".{name}")]
            if own and self.working.data[name] == "column":
                raise FormulaError(f"'{name}' is your column of data. For the solver's {name}, write {own[0]}")

    def formula(self, spot: Spot, text: str, kind: Kind | None = None, may_draw: bool = False) -> Expr | None:
        """Reports what is wrong with it, if anything."""
        try:
            formula, found = self.read(text, may_draw)
            if not may_draw and levels_of(formula, self.working.levels):
                raise FormulaError('this gives text, and a number is needed. Compare it with a label: group == "A"')
            if kind == "number" and found != kind:
                self._refuse_hidden(formula)
                raise FormulaError(f"this is a whole {found}. Ask for one entry, such as '{text}[1]', or a summary")
        except FormulaError as error:
            if str(error):
                spot.report(str(error) if isinstance(error, UnknownName) else f"in '{text[:60]}': {error}")
            return None
        return formula

    def template(self, spot: Spot, text: str) -> Template:
        try:
            template = Template(text, dict.fromkeys([*self.meanings, *self.broken, *self.on_demand]), self.rewritten)
            if not self.is_incomplete:
                check_helpers(template, self.working)
        except TemplateError as error:
            if not (self.is_incomplete and "not defined" in str(error)):
                line = spot.place.line + (error.line if "\n" in text else 0)
                reason = self.reasons.get(error.unknown)
                message = f"'{error.unknown}' is not defined. {reason}" if reason else str(error)
                spot.faults.append(Fault(Place(spot.place.file, line), spot.field, message))
            return Template("")
        self.demand(template.names)
        return template
