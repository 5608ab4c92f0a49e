"""The tables behind steps: the terms of sums, and Newton's iterates."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from grader.content import Block, Equation, Table
from grader.formula.evaluate import newton
from grader.formula.labels import label_markdown, label_of, levels_of
from grader.formula.numbers import ZERO, Undefined, decimals_for, fixed, round_to
from grader.formula.tree import Call, Expr, Name, Root
from grader.working.display import Display, symbolic
from grader.working.graph import Quantity, Working

MAX_ROWS = 20
_MAX_ITERATES = 10


@lru_cache(maxsize=4096)
def summed(working: Working, quantity: str) -> tuple[Expr, ...]:
    """The computed columns that a step adds up."""
    formula = working.quantities[quantity].formula
    if isinstance(formula, Root):
        return ()
    sums = [node.arguments[0] for node in formula.walk() if isinstance(node, Call) and node.function == "sum"]
    columns = [terms for terms in sums if working.kind_of(terms) == "column"]
    return tuple(each for each in columns if not (isinstance(each, Name) and working.is_datum(each.id)))


@lru_cache(maxsize=4096)
def _on_the_way(working: Working, column: Expr) -> tuple[Expr, ...]:
    """The columns that someone would write down before this one, and then itself if it is worth writing."""
    if working.kind_of(column) != "column":
        return ()
    if not isinstance(column, Name):
        before = [each for child in column.children for each in _on_the_way(working, child)]
        is_written = isinstance(column, Call) and column.function in ("-", "ln")
        return tuple(dict.fromkeys([*before, *[column] * is_written]))
    # Behind an indicator stand the numbers of a text column's labels, which mean nothing to a reader.
    is_indicator = column.id in working.never_rounded and working.data_behind([column.id]) & working.levels.keys()
    if is_indicator or working.is_datum(column.id):
        return (column,)
    earlier = _on_the_way(working, working.quantities[column.id].formula)
    return (*(each for each in earlier if isinstance(each, Name)), column)


@lru_cache(maxsize=1024)
def _layout(working: Working, totals: tuple[Expr, ...]) -> tuple[tuple[str, Expr], ...]:
    columns = [column for terms in totals for column in (*_on_the_way(working, terms), terms)]
    data = list(working.data)

    def place(column: Expr) -> int:
        """Data as the author lists them, and then the rest as they are needed."""
        is_datum = isinstance(column, Name) and working.is_datum(column.id)
        return data.index(working.origin(*column.names)) if is_datum else len(data)

    columns.sort(key=place)
    return tuple({symbolic(working, column): column for column in columns}.items())


def tables_of_terms(display: Display, totals: tuple[Expr, ...]) -> Iterator[Table]:
    """One table, or one for each length of column."""
    by_length: dict[int, list[Expr]] = {}
    for terms in totals:
        with suppress(Undefined):  # only in the branch of an `if` that was not taken
            length = len(terms.evaluate(display.evaluation))
            by_length.setdefault(length, []).append(terms)
    for length, group in by_length.items():
        if length <= MAX_ROWS:
            yield _table_of_terms(display, tuple(group), length)


def _table_of_terms(display: Display, totals: tuple[Expr, ...], length: int) -> Table:
    header, cells, footer = ["$i$"], [[str(place + 1) for place in range(length)]], [display.say("Sum")]
    for symbol, column in _layout(display.working, totals):
        values = column.evaluate(display.evaluation)
        if len(values) == length:
            is_summed = column in totals
            texts = display.column((*values, sum(values, ZERO)) if is_summed else values)
            if levels := levels_of(column, display.working.levels):
                texts = [label_markdown(label_of(each, levels)) for each in values]
            header.append(f"${symbol}$")
            footer.append(texts.pop() if is_summed else "")
            cells.append(texts)
    return Table(tuple(header), tuple(zip(*cells, strict=True)), tuple(footer), is_working=True)


def iterations(display: Display, quantity: Quantity) -> Iterable[Block]:
    root = quantity.formula
    assert isinstance(root, Root)
    symbols = [display.working.symbol(name) for name in root.unknowns]
    at = f"({', '.join(symbols)})"
    names = ["g"] if len(symbols) == 1 else [f"g_{place + 1}" for place in range(len(symbols))]
    for name, function in zip(names, root.functions, strict=True):
        yield Equation(f"{name}{at} = {symbolic(display.working, function)} = 0")
    iterates = newton(root, display.evaluation)
    places = [decimals_for(value, display.decimals + 2, 6) for value in iterates[-1].point]
    rows: list[tuple[str, ...]] = []
    for count, iterate in enumerate(iterates):
        point = [fixed(value, each) for value, each in zip(iterate.point, places, strict=True)]
        slope = [display.cell(iterate.slopes[0][0])] if len(symbols) == 1 else []
        heights = [fixed(round_to(height, 6), 6) for height in iterate.heights]
        rows.append((str(count), *point, *heights, *slope))
        if count and rows[-2][1 : len(point) + 1] == tuple(point):
            break
    if len(rows) > _MAX_ITERATES:
        rows[3 : 4 - _MAX_ITERATES] = [("…",) * len(rows[0])]
    header = [*symbols, *(name + at for name in names), *(["g'" + at] if len(symbols) == 1 else [])]
    yield Table((display.say("Iteration"), *(f"${each}$" for each in header)), tuple(rows))
