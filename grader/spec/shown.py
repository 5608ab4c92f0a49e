"""What a text has shown of one student's values, and what therefore goes into their data file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count

from grader.formula.labels import label_markdown
from grader.formula.latex import symbol_for
from grader.formula.numbers import Number, decimals_for, trimmed
from grader.phrases import Phrases
from grader.spec.figures import Figure, Figures
from grader.spec.text_values import Thing
from grader.working.evaluation import Evaluation

_DIGITS_OF_A_FRACTION = 15  # in a data file, since R reads 1/3 as a word


@dataclass
class Shown:
    file_name: str
    is_all_filed: bool  # short columns go into the file too
    printed: dict[Number, list[Number]] = field(default_factory=dict)  # exact values that were shown rounded
    in_full: set[Number] = field(default_factory=set)  # values that were shown unrounded
    labels: list[str] = field(default_factory=list)
    file_columns: dict[str, list[str]] = field(default_factory=dict)
    is_file_named: bool = False
    _entries: dict[str, dict[int, Figure]] = field(default_factory=dict)

    def record(self, figure: Figure) -> str:
        """The figure's digits or label, which count as printed from now on."""
        if figure.levels:
            self.labels.append(figure.text)
        elif (shown := Number(figure.text)) != figure.source:
            self.printed.setdefault(figure.source, []).append(shown)
        else:
            self.in_full.add(shown)
        return figure.text

    def markdown(self, figure: Figure) -> str:
        text = self.record(figure)
        return label_markdown(text) if figure.levels else text

    def add_column(self, name: str, cells: Sequence[Figure | str]) -> None:
        """To the file. A column that is printed twice goes in once, and two with one name are told apart."""
        texts = [each if isinstance(each, str) else _for_software(self.record(each), each) for each in cells]
        name = name or f"column{len(self.file_columns) + 1}"
        names = (name if number == 1 else f"{name}_{number}" for number in count(1))
        self.file_columns[next(each for each in names if self.file_columns.get(each, texts) == texts)] = texts

    def add_entry(self, figure: Figure) -> None:
        """A column that a loop prints entry by entry goes into the file once all of it has been printed."""
        if self.is_all_filed and (place := figure.place):
            entries = self._entries.setdefault(place.column, {})
            entries[place.row] = figure
            if len(entries) == place.length:
                self.add_column(place.column, [entries[row] for row in range(place.length)])
                entries.clear()

    def mention_file(self) -> str:
        self.is_file_named = True
        return label_markdown(self.file_name)  # as code, it would need a layout of its own for each student


def _for_software(text: str, figure: Figure) -> str:
    if figure.levels or "/" not in text:
        return text
    return trimmed(figure.value, decimals_for(figure.value, 0, _DIGITS_OF_A_FRACTION))


@dataclass(frozen=True)
class Context:
    """What the helpers for tables and plots work with."""

    shown: Shown
    say: Phrases
    evaluation: Evaluation
    markdown: Callable[[Thing], str]  # of a title or a word
    blanks: frozenset[str]  # the cells of a fit that the text leaves blank


def heading(column: Thing) -> str:
    name = column.name if isinstance(column, Figures) else ""
    symbol = symbol_for(name)
    return label_markdown(name.replace("_", " ")) if "mathrm" in symbol or not name.isidentifier() else f"${symbol}$"
