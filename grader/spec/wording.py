"""Filling an author's text with one student's data."""

import re
from functools import partial

from grader.content import Block, Prose
from grader.formula.labels import label_latex, label_markdown
from grader.formula.numbers import Undefined, trimmed
from grader.formula.tree import Name
from grader.formula.values import MAX_BY_HAND, Value
from grader.phrases import Phrases
from grader.spec import text_tables
from grader.spec.draws import Entry
from grader.spec.figures import Figure, Figures, computed, given, labelled
from grader.spec.markdown import pieces
from grader.spec.model import Problem
from grader.spec.shown import Context, Shown
from grader.spec.template import Template
from grader.spec.text_helpers import HELPERS
from grader.spec.text_values import Thing
from grader.working.evaluation import Evaluation

# Values are bracketed until it is known whether they stand in maths or in prose.
_VALUE = re.compile("\ue000(.*?)\ue001")
_BLOCK = re.compile("\ue002(\\d+)\ue003")
_LABEL = re.compile("\ue004(\\d+)\ue005")
_SOLVER_VALUE = re.compile("⟦(.*?)⟧")


class Wording:
    def __init__(
        self, problem: Problem, evaluation: Evaluation, say: Phrases, data_file: str = "", files_all: bool = False
    ) -> None:
        """With `files_all`, every column that is shown goes into the data file, however short."""
        self._problem, self._evaluation, self._say = problem, evaluation, say
        self._blocks: list[Block] = []
        self.shown = Shown(data_file, files_all or problem.has_data_file)
        self.printed, self.in_full = self.shown.printed, self.shown.in_full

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
        context = Context(self.shown, self._say, self._evaluation, self._markdown, template.blanks)
        helpers = {name: partial(self._helper, context, name) for name in HELPERS}
        text = template.render(self._value, partial(self._show, context), helpers)
        return self._placed_all(_SOLVER_VALUE.sub(lambda found: self._solver_value(found[1]), text))

    def _helper(self, context: Context, name: str, /, *things: Thing, **named: Thing) -> str:
        made = HELPERS[name](context, *things, **named)
        return made if isinstance(made, str) else "".join(map(self._keep, made))

    def _keep(self, block: Block) -> str:
        self._blocks.append(block)
        return f"\ue002{len(self._blocks) - 1}\ue003"

    def _markdown(self, thing: Thing) -> str:
        if isinstance(thing, Figures | list):
            raise Undefined("a title is one word or phrase in quotes, and not a list")
        return self._placed_all(thing if isinstance(thing, str) else self._bracketed(thing))

    def _solver_value(self, key: str) -> str:
        if key in self._problem.working.levels and isinstance(label := self._value(key), Figure):
            return self._bracketed(label)
        if key not in self._problem.working.quantities:
            return key
        self.in_full.add(self._evaluation.value(key))
        return f"\ue000{trimmed(self._evaluation.value(key), 6)}\ue001"

    def _placed_all(self, text: str) -> str:
        return "".join(sign + self._placed(piece, bool(sign)) + sign for sign, piece in pieces(text))

    def _placed(self, text: str, is_maths: bool) -> str:
        text = _VALUE.sub(_in_maths if is_maths else lambda found: self._say.number(found[1]), text)
        escaped = (lambda label: f"{{{label_latex(label)}}}") if is_maths else label_markdown
        return _LABEL.sub(lambda found: escaped(self.shown.labels[int(found[1])]), text)

    def _value(self, name: str) -> Figure | Figures:
        meaning = self._problem.names[name]
        value = meaning.evaluate(self._evaluation)
        key = meaning.id if isinstance(meaning, Name) else ""
        entry = self._problem.recipe.by_name.get(key)
        if levels := self._problem.working.levels.get(key):
            found = labelled(value, levels, name)
        elif key in self._problem.working.data and (not entry or entry.is_printed or _is_rounded_column(entry, value)):
            found = given(value, name, entry)
        else:
            found = computed(value, name)
        return found.with_places() if isinstance(found, Figures) and self.shown.is_all_filed else found

    def _show(self, context: Context, thing: Thing) -> str:
        if isinstance(thing, str):
            return thing
        if isinstance(thing, Figure):
            self.shown.add_entry(thing)
            return self._bracketed(thing)
        between = ", " if self._say.decimal_mark == "." else "; "
        if isinstance(thing, list):
            return between.join(self._show(context, each) for each in thing)
        is_long = len(thing) > MAX_BY_HAND
        if is_long or (self.shown.is_all_filed and thing.name):
            self.shown.add_column(thing.name, thing.figures)
        return text_tables.where_filed(context, len(thing)) if is_long else between.join(map(self._bracketed, thing))

    def _bracketed(self, figure: Figure) -> str:
        text = self.shown.record(figure)
        return f"\ue004{len(self.shown.labels) - 1}\ue005" if figure.levels else f"\ue000{text}\ue001"


def _in_maths(value: re.Match[str]) -> str:
    """LaTeX takes one character for an argument, and a minus sign binds more loosely than it seems to."""
    before, after = value.string[: value.start()].rstrip(), value.string[value.end() :].lstrip()
    text = value[1]
    if text.startswith("-") and (after.startswith("^") or re.search(r"([-+]|\\(cdot|times))$", before)):
        return f"({text})"
    is_argument = re.search(r"([_^\]}\ue001]|\\(?!cdot|times|le|ge|ne|approx|pm|sim)[a-zA-Z]+)$", before)
    return f"{{{text}}}" if is_argument else text


def _is_rounded_column(entry: Entry, value: Value) -> bool:
    """One that is worked out, and that the sheet does not print, keeps all its digits."""
    return type(value) is tuple and (entry.is_drawn or bool(entry.typed) or entry.decimals is not None)
