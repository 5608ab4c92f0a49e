"""The tables that a text can ask for: of columns, of groups, and of counts by two criteria."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from grader.content import Block, Table
from grader.formula.labels import label_markdown
from grader.formula.numbers import ZERO, Number, Undefined
from grader.formula.plain import plain_markdown
from grader.formula.values import MAX_BY_HAND
from grader.spec.figures import Figure, Figures, exact
from grader.spec.shown import Context, heading
from grader.spec.text_values import Thing, as_labels, has_labels, is_true, members, number


def cells_of(column: Thing) -> list[Figure | str]:
    items = [] if isinstance(column, Figure | str) else list(column)
    cells = [each for each in items if isinstance(each, Figure | str)]
    if not cells or len(cells) < len(items):
        raise Undefined("a table or a plot needs columns of numbers or of words")
    return cells


def by_group(column: Thing, groups: Thing) -> list[Figures]:
    """A column for each label that occurs, named after it."""
    values, (labels,) = cells_of(column), as_labels(groups)
    if not isinstance(labels, Figures) or len(labels) != len(values):
        raise Undefined("each value needs its group, so the two columns must have the same length")
    found: dict[str, list[Figure]] = {label: [] for label in labels.levels}
    for value, label in zip(values, labels, strict=True):
        if isinstance(value, str):
            raise Undefined("only a column of data can be divided into groups")
        found[label.text].append(value)
    return [Figures(label, tuple(figures)) for label, figures in found.items() if figures]


def table(context: Context, /, *unnamed: Thing, headers: Thing = "", **named: Thing) -> Sequence[Block] | str:
    """Columns may differ in length. `table(y, by=group)` has one for each group."""
    if len(unnamed) == 1 and named.keys() == {"by"} and has_labels(named["by"]):
        groups = by_group(unnamed[0], named["by"])
        columns: list[Thing] = [*groups]
        titles = [label_markdown(each.name) for each in groups]
        context.shown.labels += [each.name for each in groups]
    else:
        columns, titles = [*unnamed, *named.values()], [*map(heading, unnamed), *named]
    titles = _titles(context, headers, titles, "a table needs one header for each column")
    cells = list(map(cells_of, columns))
    is_long = max(map(len, cells), default=0) > MAX_BY_HAND
    if not cells:
        raise Undefined("a table needs a column, as in table(x, y)")
    if is_long or context.shown.is_all_filed:
        for column, title, own in zip(columns, titles, cells, strict=True):
            _file(context, column.name if isinstance(column, Figures) else "", title, own)
    if is_long:
        return context.say("For the data, {where}.", where=where_filed(context, max(map(len, cells))))
    texts = [[_cell(context, each) for each in own] for own in cells]
    return [Table(tuple(titles), tuple(zip_longest(*texts, fillvalue="")), is_data=True)]


def file(context: Context, /, *unnamed: Thing, **named: Thing) -> str:
    """Columns that go into the data file and are not printed. It gives the file's name."""
    if not unnamed and not named:
        raise Undefined("say which columns the file holds, as in file(x, y)")
    for name, column in [*((getattr(each, "name", ""), each) for each in unnamed), *named.items()]:
        _file(context, name, "", cells_of(column))
    return context.shown.mention_file()


def where_filed(context: Context, rows: int) -> str:
    return context.say("see the file {file} ({count} rows)", file=context.shown.mention_file(), count=rows)


def _file(context: Context, name: str, title: str, cells: Sequence[Figure | str]) -> None:
    plain = [plain_markdown(context.markdown(each)) if isinstance(each, str) else each for each in cells]
    context.shown.add_column(name or plain_markdown(title), plain)


def _cell(context: Context, cell: Figure | str) -> str:
    return context.markdown(cell) if isinstance(cell, str) else context.shown.markdown(cell)


def _titles(context: Context, written: Thing, usual: list[str], fault: str) -> list[str]:
    titles = [_cell(context, each) for each in cells_of(written)] if written else usual
    if len(titles) != len(usual):
        raise Undefined(fault)
    return titles


def crosstab(
    context: Context, /, *unnamed: Thing, rows: Thing = "", headers: Thing = "", margins: Thing = "", **named: Thing
) -> Sequence[Block]:
    """From two text columns, or from rows of counts."""
    if len(unnamed) == 2 and not named and all(map(has_labels, unnamed)):
        corner, row_titles, titles, counts = _counted(*unnamed)
    else:
        corner, row_titles = "", [*map(heading, unnamed), *named]
        counts = [_counts(each) for each in (*unnamed, *named.values())]
        if len({len(row) for row in counts}) != 1:
            raise Undefined("a two-way table needs two text columns, or rows of counts that have the same length")
        titles = [str(place) for place in range(1, len(counts[0]) + 1)]
    row_titles = _titles(context, rows, row_titles, "a two-way table needs one name under rows for each row")
    titles = _titles(context, headers, titles, "a two-way table needs one header for each column of counts")
    if context.shown.is_all_filed:
        _file(context, "", corner or context.say("Group"), row_titles)
        for title, column in zip(titles, zip(*counts, strict=True), strict=True):
            _file(context, "", title, column)
    has_margins = is_true(margins)
    if has_margins:
        counts = [[*row, _total(row)] for row in counts]
        counts.append([_total(column) for column in zip(*counts, strict=True)])
        titles, row_titles = [*titles, context.say("Total")], [*row_titles, context.say("Total")]
    lines = [(title, *map(context.shown.record, row)) for title, row in zip(row_titles, counts, strict=True)]
    footer = lines.pop() if has_margins else ()
    return [Table((corner, *titles), tuple(lines), footer)]


def _counted(down: Thing, across: Thing) -> tuple[str, list[str], list[str], list[list[Figure]]]:
    assert isinstance(down, Figure | Figures)
    assert isinstance(across, Figure | Figures)
    if len(members(down)) != len(members(across)):
        raise Undefined("the two text columns of a two-way table must have the same length")
    found = Counter(zip(map(str, members(down)), map(str, members(across)), strict=True))
    counts = [[number(found[row, column]) for column in across.levels] for row in down.levels]
    # Both columns may have the labels yes and no, so the headers say which is which.
    before = f"{heading(across)}: " if heading(across) else ""
    titles = [before + label_markdown(label) for label in across.levels]
    return heading(down), list(map(label_markdown, down.levels)), titles, counts


def _counts(row: Thing) -> list[Figure]:
    if not isinstance(row, Figures) or row.levels:
        raise Undefined("a two-way table needs two text columns, or rows of counts such as [12, 30]")
    return list(row)


def _total(figures: Sequence[Figure]) -> Figure:
    total: Number = sum(map(exact, figures), ZERO)
    return Figure(total, total)
