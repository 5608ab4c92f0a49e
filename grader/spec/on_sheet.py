"""Which values a student's sheet shows, and how it rounds them."""

from collections.abc import Iterator
from contextlib import suppress

from grader.formula.labels import label_of
from grader.formula.numbers import Number, Undefined
from grader.formula.values import Value, entries
from grader.phrases import Phrases
from grader.spec.model import Problem
from grader.spec.template import Template
from grader.spec.wording import Wording
from grader.working.evaluation import Evaluation
from grader.working.from_sheet import from_sheet, shown_name


class OnSheet:
    def __init__(self, problem: Problem, source: Evaluation) -> None:
        self._problem, self._source = problem, source
        self._wording = wording = Wording(problem, source, Phrases())
        templates = [problem.text, *(question.prompt for question in problem.questions)]
        self._shows_results = any(
            each.calculates or not each.names <= problem.working.data.keys() for each in templates
        )
        if self._shows_results:
            for template in (*templates, Template(" ".join(problem.working.conventions))):
                wording.blocks(template)
        self.rounded = [(name, shown) for name, value, shown in self._steps() if shown != value]

    def _steps(self) -> Iterator[tuple[str, Value, Value]]:
        """Each step that the sheet shows, with its exact value and the one that is shown."""
        for step in self._source.working.quantities.values() if self._shows_results else ():
            if not step.is_alias and step.kind != "matrix":
                with suppress(Undefined):
                    value = self._source.value(step.name)
                    if step.kind == "number":
                        yield from ((step.name, value, each) for each in self._as_shown(value))
                    elif all(map(self._as_shown, value)):
                        yield step.name, value, tuple(self._as_shown(each)[0] for each in value)

    def _as_shown(self, value: Number) -> list[Number]:
        """A share may be printed as a percentage, and a negative slope as a fall."""
        wording = self._wording
        found = [value] if value in wording.in_full else []
        return found + [shown / scale for scale in (1, -1, 100) for shown in wording.printed.get(value * scale, ())]

    def solution(self) -> Evaluation:
        """From the data as they are printed; or where the sheet gives results in their place, from those."""
        problem, working = self._problem, self._source.working
        if not self._shows_results:
            return self._source
        exact = {name: self._source.value(name) for name in working.data}
        data = {name: self._closest(value) for name, value in exact.items()}
        from_data = self._source if data == exact else Evaluation(working, data)
        hidden = frozenset(name for name in working.data if self._is_hidden(name))
        asked = frozenset(key for each in problem.as_marked for key in (each.key, *each.also_accept) if key)
        needed = {name for step in working.steps_for(asked) for name in step.formula.names}
        if hidden.isdisjoint(needed) or any(each.formula and not each.has_variables for each in problem.questions):
            return from_data
        shown = {name: self._closest(value) for name, value, _ in self._steps()}
        found = from_sheet(working, asked, hidden, frozenset(shown))
        return (
            Evaluation(found, data | {shown_name(name): each for name, each in shown.items()}) if found else from_data
        )

    def out_of_reach(self, solution: Evaluation) -> list[str]:
        """The questions whose key needs drawn columns, on a sheet that gives rounded results in their place."""
        working, entries = solution.working, self._problem.recipe.by_name
        if not self.rounded or working is not self._source.working:
            return []
        drawn = (name for name, kind in working.data.items() if kind == "column" and name in entries)
        hidden = {name for name in drawn if entries[name].is_random and self._is_hidden(name)}
        numbers = [each for each in self._problem.questions if each.kind == "number"]
        return [each.id for each in numbers if any(hidden & s.formula.names for s in working.steps_for([each.key]))]

    def _closest(self, value: Value) -> Value:
        """Where a value is printed twice, the closer one counts. A column counts only if all of it is printed."""
        shown = [min(self._as_shown(each), key=lambda it: abs(it - each), default=None) for each in entries(value)]
        return value if None in shown else tuple(shown) if type(value) is tuple else shown[0]

    def _is_hidden(self, name: str) -> bool:
        """A constant may be written out in words."""
        entry, value = self._problem.recipe.by_name.get(name), self._source.value(name)
        is_constant = type(value) is not tuple and entry and not entry.is_random
        if levels := self._problem.working.levels.get(name):
            labels = {label_of(each, levels) for each in entries(value)}
            return not is_constant and not labels.issubset(self._wording.shown.labels)
        return not is_constant and not all(map(self._as_shown, entries(value)))
