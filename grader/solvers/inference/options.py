"""Reading the options that these solvers share: lists, groups and given summaries."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from grader.formula.kinds import did_you_mean
from grader.formula.latex import with_symbols
from grader.formula.numbers import Number
from grader.formula.tree import Call, Expr, Name, Num
from grader.solvers.steps import Request, SolveError, Steps
from grader.working.graph import Working


def listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def read_column(request: Request, key: str, written: object) -> Expr:
    """A column by its name or formula, or written out as a list of numbers."""
    if isinstance(written, list) and written:
        return Call("list", tuple(request.number(key, each) for each in written))
    return request.column(key, written)


def read_measurements(working: Working, request: Request, key: str, written: object) -> Expr:
    column = read_column(request, key, written)
    if isinstance(column, Name) and column.id in working.levels:
        raise SolveError(key, f"'{column.id}' holds words, and numbers are needed here")
    return column


def read_switch(request: Request, key: str) -> bool | None:
    word = request.one_of(key, "true", "false", "yes", "no")
    return None if word is None else word in ("true", "yes")


def is_zero(formula: Expr) -> bool:
    return formula == Num(Number(0))


def is_as_printed(column: Expr) -> bool:
    """Whether its entries are copied from the data, so that nobody rounds them."""
    if not isinstance(column, Call):
        return True
    if column.function == "select":
        return is_as_printed(column.arguments[0])
    return column.function in ("list", "neg") and all(map(is_as_printed, column.arguments))


def in_words(column: Expr) -> str:
    """How a sheet calls a column, in Markdown. It is the heading that a table gives it."""
    symbol = with_symbols(column)
    return column.id.replace("_", " ") if isinstance(column, Name) and "mathrm" in symbol else f"${symbol}$"


def read_group_names(request: Request, defaults: list[str]) -> list[str]:
    names = request.options.get("groups", defaults)
    if not isinstance(names, list) or len(names) != len(defaults) or not all(isinstance(each, str) for each in names):
        raise SolveError("groups", f"list {len(defaults)} names, as the sheet calls the groups")
    return names


def numbered_groups(request: Request, count: int) -> list[str]:
    return [request.say("group {number}", number=number) for number in range(1, count + 1)]


@dataclass(frozen=True)
class Grouping:
    column: Expr
    labels: tuple[str, ...]  # in Markdown. There are none where the groups are numbers

    def add(self, steps: Steps, name: str) -> None:
        steps.add(name, self.column, "g_i", exact=True, silent=True)
        for number, label in enumerate(self.labels, 1):
            steps.require(f"any({name} == {number})", f"the group '{label}' has no observations")


def read_grouping(working: Working, request: Request, key: str, written: str) -> Grouping:
    column = request.column(key, written.strip())
    labels = working.levels.get(column.id, ()) if isinstance(column, Name) else ()
    if column.calls() and column.names & working.levels.keys():
        raise SolveError(key, "name one column of groups. For several factors, use ols")
    return Grouping(column, tuple(re.sub(r"[\\`*_\[\]<>$|]", r"\\\g<0>", label) for label in labels))


def give_summaries(
    steps: Steps, request: Request, spellings: Mapping[str, str], columns: Collection[str] = ()
) -> set[str]:
    """Takes steps from the data, by `given: [n, xbar]` or `given: {n: size, xbar: average}`. Returns those steps.

    `spellings` maps each way to write a summary to its step. Case and underscores do not matter.
    """
    given = request.options["given"]
    pairs = given.items() if isinstance(given, Mapping) else [(each, each) for each in listed(given)]
    by_spelling = {_plain(spelling): step for spelling, step in spellings.items()}
    known = list(dict.fromkeys(spellings.values()))
    taken = set()
    for name, datum in pairs:
        step = by_spelling.get(_plain(str(name)))
        if step is None:
            raise SolveError("given", f"'{name}' is not one of {', '.join(known)}.{did_you_mean(str(name), known)}")
        formula = request.column("given", datum) if step in columns else request.number("given", datum)
        if not isinstance(formula, Name):
            raise SolveError("given", f"put {name} under data, and give its name here")
        steps.give(step, formula.id)
        taken.add(step)
    return taken


def _plain(name: str) -> str:
    return name.replace("_", "").lower()
