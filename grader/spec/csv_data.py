"""A problem's `csv`: which of its columns and rows become data."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Any

from grader.errors import GraderError
from grader.formula.kinds import did_you_mean
from grader.formula.labels import codes_of, in_order
from grader.formula.tree import Name
from grader.formula.values import MAX_COLUMN, Column
from grader.spec.csv_columns import holds_labels, labels_in, numbers_in
from grader.spec.reading import Names
from grader.spec.schema import CsvKeys
from grader.spec.source import Spot

_TOTAL = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)
_MOST_LISTED = 10


class CsvData:
    """Every full column of numbers is data. One with words or gaps becomes data only once the problem names it,
    so a column of remarks, or a gap in a column that nothing uses, changes nothing.
    """

    def __init__(
        self, spot: Spot, keys: CsvKeys, header: list[str], rows: list[tuple[int, list[str]]], names: Names
    ) -> None:
        self._spot, self._keys, self._names = spot, keys, names
        self._lines = [line for line, _ in rows]
        self._columns: dict[str, Sequence[Any]] = {}  # numbers or labels, with None for a gap
        self._of_labels: set[str] = set()
        self._used: set[str] = set()
        self.drawn_rows = keys.rows
        if not (keys.rows or 1) <= len(rows) <= MAX_COLUMN:
            spot.report(f"{keys.file} has {len(rows):,} rows; it needs from {keys.rows or 1} to {MAX_COLUMN:,}.")
        if rows and (total := next(filter(_TOTAL.fullmatch, rows[-1][1]), None)):
            spot.report(f"{keys.file}, line {rows[-1][0]}: the row '{total}' would count as an observation. Delete it.")
        self._read_columns(header, rows)
        self.use([name for name, cells in self._columns.items() if name not in self._of_labels and None not in cells])
        names.on_demand = dict.fromkeys(self._columns.keys() - self._used, self.use)

    def _read_columns(self, header: list[str], rows: list[tuple[int, list[str]]]) -> None:
        keys, names = self._keys, self._names
        titles = keys.columns or {re.sub(r"\W+", "_", each).strip("_"): each for each in header}
        for name in sorted(set(keys.labels) - titles.keys()):
            self._spot["labels"].report(f"there is no column '{name}'.{did_you_mean(name, titles)}")
        folded = [title.strip().casefold() for title in header]
        for name, title in titles.items():
            try:
                if folded.count(title.strip().casefold()) != 1:
                    raise GraderError(f"{keys.file} needs one column '{title}'.{did_you_mean(title, header)}")
                place = folded.index(title.strip().casefold())
                cells = [(line, row[place]) for line, row in rows]
                if name in keys.labels or holds_labels(cells):
                    self._of_labels.add(name)
                column = labels_in(cells) if name in self._of_labels else numbers_in(keys.file, title, cells)
                if rows and set(column) == {None}:
                    raise GraderError(f"{keys.file} has no values under '{title}'.")
                self._columns[name] = column
            except GraderError as error:
                names.reasons[name] = str(error)  # it matters only if the column is used
                if keys.columns:
                    self._spot["columns"][name].report(str(error))
                    names.broken.add(name)
        if not self._columns and not keys.columns:
            self._spot.report(f"{keys.file} has no column that can be used. {next(iter(names.reasons.values()), '')}")

    def use(self, wanted: Collection[str]) -> None:
        """Makes these columns data. A label that occurs only in incomplete rows is no level."""
        self._used.update(wanted)
        rows, working = self._complete_rows() or range(len(self._lines)), self._names.working
        for name in filter(wanted.__contains__, self._columns):
            working.data[name] = "column"
            self._names.meanings[name] = Name(name)
            if name in self._of_labels:
                working.levels[name] = in_order(filter(None, (self._columns[name][row] for row in rows)))

    def _complete_rows(self) -> list[int]:
        columns = [self._columns[name] for name in self._used]
        return [row for row in range(len(self._lines)) if all(column[row] is not None for column in columns)]

    def table(self) -> dict[str, Column]:
        """To be called once the whole problem has been read."""
        rows, levels = self._complete_rows(), self._names.working.levels
        if len(rows) < min(self.drawn_rows or 1, len(self._lines)):
            self._spot.report(
                f"only {len(rows):,} rows of {self._keys.file} are complete in {self._with_gaps()}; "
                f"it needs {self.drawn_rows or 1}. Fill the gaps, or use fewer rows or columns."
            )
        kept = {name: tuple(cells[row] for row in rows) for name, cells in self._columns.items() if name in self._used}
        return {name: codes_of(each, levels[name]) if name in levels else each for name, each in kept.items()}

    def _with_gaps(self) -> str:
        return ", ".join(name for name, cells in self._columns.items() if name in self._used and None in cells)

    def notes(self) -> Iterator[str]:
        for name in filter(self._used.__contains__, self._columns):
            for first, second in pairwise(self._names.working.levels.get(name, ())):
                if first.casefold() == second.casefold():
                    yield f"in {self._keys.file}, {name} has both '{first}' and '{second}', which count as two groups."
        complete = set(self._complete_rows())
        if lines := [str(line) for row, line in enumerate(self._lines) if row not in complete]:
            listed = ", ".join(lines[:_MOST_LISTED]) + (" …" if len(lines) > _MOST_LISTED else "")
            verb, noun = ("is", "line") if len(lines) == 1 else ("are", "lines")
            yield (
                f"{len(lines):,} of the {len(self._lines):,} rows of {self._keys.file} {verb} left out, "
                f"for a gap in {self._with_gaps()} ({noun} {listed})."
            )
