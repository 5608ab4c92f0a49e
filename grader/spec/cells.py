"""`expected[2, 3]`: a cell of a two-way table that a working holds as one column, row after row."""

from grader.formula.latex import with_symbols
from grader.formula.parser import parse
from grader.formula.tree import Call, Expr, Name
from grader.working.graph import Condition, Quantity, Working


def with_cells(working: Working, formula: Expr) -> Expr:
    """In a table of 4 columns, `expected[2, 3]` becomes entry 7. That place is a step, which prints as "2,3"."""
    node = formula.rebuilt(lambda child: with_cells(working, child))
    if not (isinstance(node, Call) and node.function == "index" and len(node.arguments) == 3):
        return node
    table, row, column = node.arguments
    if not isinstance(table, Name) or table.id not in working.row_lengths:
        return node
    parts = {"table": table, "i": row, "j": column, "c": Name(working.row_lengths[table.id])}
    symbol = f"{with_symbols(row, working.symbol)},{with_symbols(column, working.symbol)}"
    name = f"cell {symbol} of {table.id}"
    is_inside = Condition(parse("1 <= i <= count(table) / c and 1 <= j <= c").bind(parts), "the table has no such cell")
    place = parse("(i - 1) * c + j").bind(parts)
    step = Quantity(name, place, "number", symbol, needs=(is_inside,), is_exact=True, is_silent=True)
    working.quantities.setdefault(name, step)
    return Call("index", (table, Name(name)))
