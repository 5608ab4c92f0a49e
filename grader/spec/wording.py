"""Filling an author's text with one student's data."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from grader.content import Block, Plot, Prose, Table
from grader.formula.labels import label_latex, label_markdown
from grader.formula.latex import symbol_for
from grader.formula.numbers import Number, Undefined, trimmed
from grader.formula.tree import Name
from grader.formula.values import MAX_BY_HAND
from grader.phrases import Phrases
from grader.spec.figures import Figure, Figures, computed, exact, given, labelled
from grader.spec.markdown import pieces
from grader.spec.model import Problem
from grader.spec.template import Template
from grader.spec.text_grammar import BLOCKS
from grader.working.evaluation import Evaluation

# Values are bracketed until it is known whether they stand in maths or in prose.
_VALUE = re.compile("\ue000(.*?)\ue001")
_BLOCK = re.compile("\ue002(\\d+)\ue003")
_LABEL = re.compile("\ue004(\\d+)\ue005")
_SOLVER_VALUE = re.compile("⟦(.*?)⟧")


class Wording:
    def __init__(self, problem: Problem, evaluation: Evaluation, say: Phrases, data_file: str = "") -> None:
        self._problem, self._evaluation, self._say, self._data_file = problem, evaluation, say, data_file
        self._blocks: list[Block] = []
        self.printed: dict[Number, list[Number]] = {}  # exact values that were shown rounded
        self.in_full: set[Number] = set()  # values that were shown unrounded, plotted or put in the data file
        self.labels: list[str] = []  # those that were shown
        self.long_columns: dict[str, list[str]] = {}  # for the data file

    def blocks(self, template: Template) -> tuple[Block, ...]:
        parts = _BLOCK.split(self._filled(template))
        blocks = [self._blocks[int(part)] if place % 2 else Prose(part.strip("\n")) for place, part in enumerate(parts)]
        return tuple(block for block in blocks if not isinstance(block, Prose) or block.markdown.strip())

    def line(self, template: Template) -> str:
        text = self._filled(template)
        if _BLOCK.search(text):
            raise Undefined("a table or a plot belongs in the problem's text, not in a prompt or an answer")
        return text.strip()

    def _filled(self, template: Template) -> str:
        blocks = {name: getattr(self, f"_{name}") for name in BLOCKS}
        text = template.render(self._value, self._show, blocks)
        text = _SOLVER_VALUE.sub(lambda found: self._solver_value(found[1]), text)
        return "".join(sign + self._placed(piece, bool(sign)) + sign for sign, piece in pieces(text))

    def _solver_value(self, key: str) -> str:
        if key in self._problem.working.levels:
            return self._show(self._value(key))
        if key not in self._problem.working.quantities:
            return key
        self.in_full.add(self._evaluation.value(key))
        return f"\ue000{trimmed(self._evaluation.value(key), 6)}\ue001"

    def _placed(self, text: str, is_maths: bool) -> str:
        text = _VALUE.sub(_in_maths if is_maths else lambda found: self._say.number(found[1]), text)
        escaped = label_latex if is_maths else label_markdown
        return _LABEL.sub(lambda found: escaped(self.labels[int(found[1])]), text)

    def _value(self, name: str) -> Figure | Figures:
        meaning = self._problem.names[name]
        value = meaning.evaluate(self._evaluation)
        key = meaning.id if isinstance(meaning, Name) else ""
        if levels := self._problem.working.levels.get(key):
            return labelled(value, levels, name)
        entry = self._problem.recipe.by_name.get(key)
        is_given = key in self._problem.working.data and (type(value) is tuple or not entry or entry.is_printed)
        return given(value, name, entry) if is_given else computed(value, name)

    def _show(self, thing: Any) -> str:
        if isinstance(thing, str):
            return thing
        if isinstance(thing, Figures) and len(thing) > MAX_BY_HAND:
            return self._in_file([thing])
        if isinstance(thing, Figures | list):
            return (", " if self._say.decimal_mark == "." else "; ").join(map(self._show, thing))
        text = self._recorded(thing)
        return f"\ue004{len(self.labels) - 1}\ue005" if thing.levels else f"\ue000{text}\ue001"

    def _recorded(self, figure: Figure) -> str:
        """The figure's digits, which count as printed from now on."""
        if figure.levels:
            self.labels.append(figure.text)
            return figure.text
        shown = Number(figure.text)
        if shown != figure.source:
            self.printed.setdefault(figure.source, []).append(shown)
        else:
            self.in_full.add(shown)
        return figure.text

    def _cell(self, figure: Figure) -> str:
        text = self._recorded(figure)
        return label_markdown(text) if figure.levels else text

    def _in_file(self, columns: list[Figures]) -> str:
        for column in columns:
            name = column.name or f"column{len(self.long_columns) + 1}"
            self.long_columns[name] = list(map(self._recorded, column))
        return self._say("see the file {file} ({count} rows)", file=f"`{self._data_file}`", count=len(columns[0]))

    def _keep(self, block: Block) -> str:
        self._blocks.append(block)
        return f"\ue002{len(self._blocks) - 1}\ue003"

    def _table(self, *unnamed: Any, headers: Any = (), **named: Any) -> str:
        columns = _columns([*unnamed, *named.values()])
        titles = list(headers) or [*map(_heading, columns[: len(unnamed)]), *named]
        if len(titles) != len(columns):
            raise Undefined("a table needs one header for each column")
        if len(columns[0]) > MAX_BY_HAND:
            return self._say("For the data, {where}.", where=self._in_file(columns))
        rows = tuple(zip(*(map(self._cell, column) for column in columns), strict=True))
        return self._keep(Table(tuple(map(str, titles)), rows, is_data=True))

    def _scatter(self, x: Any, y: Any, xlabel: str = "", ylabel: str = "") -> str:
        across, up = _columns([x, y])
        self.in_full.update(figure.source for figure in (*across, *up))
        points = tuple(zip(map(float, exact(across)), map(float, exact(up)), strict=True))
        return self._keep(Plot(str(xlabel) or _heading(across), str(ylabel) or _heading(up), points))

    def _histogram(self, x: Any, xlabel: str = "") -> str:
        (column,) = _columns([x])
        self.in_full.update(figure.source for figure in column)
        bars = tuple((float(left), float(right), float(count)) for (left, right), count in _bins(column).items())
        return self._keep(Plot(str(xlabel) or _heading(column), self._say("Frequency"), bars=bars))


def _in_maths(value: re.Match[str]) -> str:
    """LaTeX takes one character for an argument, and a minus sign binds more loosely than it seems to."""
    before, after = value.string[: value.start()].rstrip(), value.string[value.end() :].lstrip()
    text = value[1]
    if text.startswith("-") and (after.startswith("^") or re.search(r"([-+]|\\(cdot|times))$", before)):
        return f"({text})"
    is_argument = re.search(r"([_^\]}\ue001]|\\(?!cdot|times|le|ge|ne|approx|pm|sim)[a-zA-Z]+)$", before)
    return f"{{{text}}}" if is_argument else text


def _columns(things: list[Any]) -> list[Figures]:
    columns = [thing for thing in things if isinstance(thing, Figures) and len(thing)]
    if len(columns) < len(things) or len({len(column) for column in columns}) != 1:
        raise Undefined("a table or a plot needs columns of numbers, all of the same length")
    return columns


def _heading(column: Figures) -> str:
    symbol = symbol_for(column.name)
    return column.name.replace("_", " ") if "mathrm" in symbol else f"${symbol}$"


def _bins(column: Figures) -> Mapping[tuple[Number, Number], int]:
    """Sturges' count of bins, widened to a round width. Whole numbers sit in the middle of narrow bins."""
    values = exact(column)
    rough = float(max(values) - min(values)) / (1 + math.log2(len(values))) or 1
    power = Number(10) ** math.floor(math.log10(rough))
    width = next(power * step for step in (1, 2, 5, 10) if power * step >= rough)
    shift = Number(0)
    if width <= 1 and all(value.denominator == 1 for value in values):
        width, shift = Number(1), Number(1, 2)
    places = Counter(math.floor((value + shift) / width) for value in values)
    edges = range(min(places), max(places) + 1)
    return {(place * width - shift, (place + 1) * width - shift): places[place] for place in edges}
