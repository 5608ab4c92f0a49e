"""How a solver declares its quantities: formulas as text, under its own short names."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from grader.content import Block, Equation, Prose
from grader.formula.kinds import did_you_mean, kind_of
from grader.formula.numbers import Number
from grader.formula.parser import parse
from grader.formula.tree import CONSTANTS, Expr, Name, Num, Root
from grader.formula.values import Kind
from grader.phrases import Phrases
from grader.working.display import Display
from grader.working.graph import Condition, Derivation, KeyFigure, Mistake, Quantity, Rank, Route, Working


class SolveError(Exception):
    """A `solve` entry that is not written rightly. `key` is the option at fault."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


@dataclass(frozen=True)
class Request:
    """A problem's `solve` entry, with what a solver may need to know of the problem."""

    options: Mapping[str, object]  # each value is text as typed, or a list or mapping of it
    say: Phrases
    # Reads an author's formula over the data, given the option's key. It raises SolveError.
    formula: Callable[[str, str], Expr]
    columns: frozenset[str]  # the data entries that are columns
    distributions: Mapping[str, object] = field(default_factory=dict)  # the author's own, by name

    def number(self, key: str, text: object) -> Expr:
        formula = self.formula(key, text) if isinstance(text, str) else None
        if formula is None or self.kind_of(formula) != "number":
            raise SolveError(key, "one number is needed here, or a formula that gives one")
        return formula

    def column(self, key: str, text: object) -> Expr:
        formula = self.formula(key, text) if isinstance(text, str) else None
        if formula is None or self.kind_of(formula) != "column":
            raise SolveError(key, "a column of data is needed here, or a formula that gives one")
        return formula

    def kind_of(self, formula: Expr) -> Kind:
        kinds: dict[str, Kind] = {name: "column" if name in self.columns else "number" for name in formula.names}
        return kind_of(formula, kinds)

    def one_of(self, key: str, *words: str) -> str | None:
        """The word that an option is set to, or None if it is not set."""
        word = self.options.get(key)
        if word is not None and str(word).lower() not in words:
            raise SolveError(key, f"write one of {', '.join(words)}.{did_you_mean(str(word), words)}")
        return None if word is None else str(word).lower()

    def level(self) -> Expr:
        """The confidence level as a share, from `0.95` or `95%`."""
        text = self.options.get("level", "0.95")
        is_percent = isinstance(text, str) and text.endswith("%")
        level = self.number("level", f"{str(text)[:-1]}e-2" if is_percent else text)
        if isinstance(level, Num) and not 0.5 <= level.value < 1:
            raise SolveError("level", "a confidence level lies between 0.5 and 1. For a test at 5%, write 0.95")
        return level


class Steps:
    """Collects quantities, which `finish` adds to the working under the names `prefix.name`."""

    def __init__(self, working: Working, prefix: str, say: Phrases) -> None:
        self.working, self.prefix, self._say = working, prefix, say
        self.blanks: dict[str, str] = {}  # fills {blanks} in every label, sentence and message
        self.borrowed: dict[str, Expr] = {}  # short names for what other steps hold
        self._declared: dict[str, Quantity] = {}
        self._mistakes: list[Mistake] = []
        self._given: set[str] = set()

    def key(self, name: str) -> str:
        borrowed = self.borrowed.get(name)
        return borrowed.id if isinstance(borrowed, Name) else f"{self.prefix}.{name}"

    def say(self, phrase: str) -> str:
        return self._say(phrase, **self.blanks) if phrase else ""

    def formula(self, text: str | Expr) -> Expr:
        """Text is in the short names. A tree is taken as it is."""
        if not isinstance(text, str):
            return text
        tree = parse(text)
        return tree.bind({**{name: Name(self.key(name)) for name in tree.names}, **CONSTANTS, **self.borrowed})

    def add(
        self,
        name: str,
        formula: str | Expr,
        symbol: str,
        label: str = "",
        why: str = "",
        *,
        also: Sequence[str | Expr] = (),
        shortcuts: Sequence[str] = (),
        fragile: Sequence[str] = (),
        conventions: Sequence[str] = (),
        from_typed: Mapping[str, str] = {},
        low: str | None = None,
        high: str | None = None,
        needs: Mapping[str, str] = {},
        derivations: Sequence[Derivation] = (),
        table_decimals: int | None = None,
        exact: bool = False,
        p_value: bool = False,
        silent: bool = False,
        summary: bool = False,
    ) -> None:
        """A quantity without a `label` cannot be named in a spec.

        `also`, `shortcuts`, `fragile` and `conventions` list other routes (see Route and Rank); one that names a
        quantity which does not exist is dropped.
        `from_typed` maps a route to the names (separated by spaces) that a student must have typed for it to count.
        `needs` maps a condition to the cause that is reported when it fails.
        """
        routes = [Route(self.formula(route)) for route in also]
        routes += [Route(self.formula(route), rank=Rank.SHORTCUT) for route in shortcuts]
        routes += [Route(self.formula(route), rank=Rank.FRAGILE) for route in fragile]
        routes += [Route(self.formula(route), is_convention=True) for route in conventions]
        for route, typed in from_typed.items():
            routes.append(Route(self.formula(route), frozenset(map(self.key, typed.split()))))
        limits = [None if limit is None else self.formula(limit) for limit in (low, high)]
        self._declared[self.key(name)] = Quantity(
            self.key(name), self.formula(formula), "number", symbol, self.say(label), self.say(why), tuple(routes),
            limits[0], limits[1], self._conditions(needs), tuple(derivations), table_decimals,
            is_exact=exact, is_p_value=p_value, is_silent=silent, is_summary=summary,
        )  # fmt: skip

    def _conditions(self, causes: Mapping[str, str]) -> tuple[Condition, ...]:
        return tuple(Condition(self.formula(test), cause) for test, cause in causes.items())

    def require(self, test: str, cause: str) -> None:
        """A condition on the data without which nothing is solved, whatever is asked."""
        self.working.conditions += self._conditions({test: cause})

    def state(self, sentence: str, *names: str) -> None:
        """The sheet says this if an answer rests on one of these steps."""
        stated = self.working.conventions_of
        for key in map(self.key, names):
            stated[key] = f"{stated.get(key, '')} {self.say(sentence)}".strip()

    def add_level(self, level: Expr) -> None:
        """Adds `level` and `tail_end`, the area below a two-sided critical value, and the blank {level}."""
        self.add("level", level, r"1 - \alpha", exact=True, silent=True)
        self.add("tail_end", "(1 + level) / 2", r"1 - \alpha/2", exact=True, silent=True)
        self.require("0 < level < 1", "a confidence level must lie between 0 and 1")
        self.add("percent", "100 * level", "", exact=True, silent=True)
        self.blanks["level"] = self.printed("percent") + "%"

    def printed(self, name: str) -> str:
        """Stands for a quantity's value in a label or a convention, and is filled in for each student."""
        return f"⟦{self.key(name)}⟧"

    def root(
        self,
        unknowns: Mapping[str, str],
        functions: Sequence[str | Expr],
        starts: Sequence[str | Expr],
        limits: Sequence[tuple[Number | None, Number | None]],
    ) -> Root:
        """A formula that Newton's method solves. `unknowns` maps short names to symbols."""
        self.working.unknowns.update({self.key(name): symbol for name, symbol in unknowns.items()})
        keys = tuple(map(self.key, unknowns))
        return Root(keys, tuple(map(self.formula, functions)), tuple(map(self.formula, starts)), tuple(limits))

    def derivation(self, *lines: str) -> Derivation:
        """A line that starts with `$$` is an equation; any other is a paragraph."""
        fill = Phrases()
        return Derivation(
            tuple(
                Equation(fill(line[2:], **self.blanks)) if line.startswith("$$") else Prose(self.say(line))
                for line in lines
            ),
            leads=True,
        )

    def mistake(self, name: str, message: str, /, **formulas: str | Expr) -> None:
        """Replacements for quantities that turn out not to exist, or to be given, are dropped."""
        replacements = {self.key(quantity): self.formula(text) for quantity, text in formulas.items()}
        self._mistakes.append(Mistake(name, self.say(message), replacements))

    def key_figure(self, after: str, blocks: Callable[[Display], Iterable[Block]]) -> None:
        self.working.key_figures.append(KeyFigure(tuple(map(self.key, after.split())), blocks))

    def give(self, name: str, datum: str) -> None:
        """A declared quantity is read from the data, and no longer worked out."""
        self._given.add(self.key(name))
        declared = self._declared[self.key(name)]
        for limit, sign in ((declared.low, ">="), (declared.high, "<=")):
            if isinstance(limit, Num):
                self.require(f"{name} {sign} {limit.value}", f"the given {name} is not {sign} {limit.value}")
        self._declared[self.key(name)] = replace(
            declared,
            formula=Name(datum), routes=(), needs=(), derivations=(), why="", is_exact=True, is_silent=True,
        )  # fmt: skip

    def finish(self) -> dict[str, str]:
        """Add all that can be worked out from the data. Returns the names that a spec may use, with their keys."""
        working = self.working
        known = {*working.data, *working.quantities}
        given = self._given
        waiting = dict(sorted(self._declared.items(), key=lambda item: item[0] not in given))
        while ready := next(filter(None, (_workable(each, known, given) for each in waiting.values())), None):
            working.quantities[ready.name] = replace(ready, kind=working.kind_of(ready.formula))
            known.add(waiting.pop(ready.name).name)
        added = [working.quantities[key] for key in self._declared if key in known]
        for quantity in added:
            working.quantities[quantity.name] = _within(quantity, known)
        for mistake in self._mistakes:
            formulas = {
                key: formula
                for key, formula in mistake.formulas.items()
                if key in known and formula.names <= known and not working.is_datum(key)
            }
            if formulas:
                working.mistakes.append(replace(mistake, formulas=formulas))
        return {each.name.removeprefix(f"{self.prefix}."): each.name for each in added if each.label}


def _workable(quantity: Quantity, known: set[str], given: set[str]) -> Quantity | None:
    """With only summaries at hand, another route may have to become the printed formula."""
    formulas = [quantity.formula, *(route.formula for route in quantity.routes if not route.is_convention)]
    direct = [each for each in formulas if given and each.names <= given & known]
    chosen = next(iter(direct or (each for each in formulas if each.names <= known)), None)
    if chosen is None or chosen is quantity.formula:
        return quantity if chosen else None
    others = [route for route in quantity.routes if route.formula is not chosen]
    return replace(quantity, formula=chosen, why="", routes=(Route(quantity.formula), *others))


def _within(quantity: Quantity, known: set[str]) -> Quantity:
    low, high = (limit if limit and limit.names <= known else None for limit in (quantity.low, quantity.high))
    routes = tuple(route for route in quantity.routes if route.formula.names <= known)
    needs = tuple(condition for condition in quantity.needs if condition.test.names <= known)
    return replace(quantity, low=low, high=high, routes=routes, needs=needs)
