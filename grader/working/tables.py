"""The tables behind steps: the terms of sums, and Newton's iterates."""

from collections.abc import Iterable
from functools import lru_cache

from grader.content import Block, Equation, Table
from grader.formula.evaluate import newton
from grader.formula.numbers import ZERO, decimals_for, fixed, round_to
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
    earlier = () if working.is_datum(column.id) else _on_the_way(working, working.quantities[column.id].formula)
    return (*(each for each in earlier if isinstance(each, Name)), column)


@lru_cache(maxsize=1024)
def _layout(working: Working, totals: tuple[Expr, ...]) -> tuple[tuple[str, Expr], ...]:
    before = [column for terms in totals for column in _on_the_way(working, terms)]
    data = list(working.data)

    def place(column: Expr) -> int:
        """Data as the author lists them, then named columns, then the rest."""
        if not isinstance(column, Name):
            return len(data) + 1
        return data.index(working.origin(column.id)) if working.is_datum(column.id) else len(data)

    before.sort(key=place)
    columns = [*(column for column in before if column not in totals or isinstance(column, Name)), *totals]
    return tuple({symbolic(working, column): column for column in columns}.items())


def table_of_terms(display: Display, totals: tuple[Expr, ...]) -> Iterable[Table]:
    layout = _layout(display.working, totals)
    columns = [column.evaluate(display.evaluation) for _, column in layout]
    if len({len(column) for column in columns}) > 1 or len(columns[0]) > MAX_ROWS:
        return
    cells, footer = [], []
    for (_, column), values in zip(layout, columns, strict=True):
        is_summed = column in totals
        texts = display.column((*values, sum(values, ZERO)) if is_summed else values)
        footer.append(texts.pop() if is_summed else "")
        cells.append(texts)
    footer[0] = footer[0] or display.say("Sum")
    yield Table(tuple(f"${symbol}$" for symbol, _ in layout), tuple(zip(*cells, strict=True)), tuple(footer))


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
