"""Prompts as plain text: the class's, and each student's with their own values."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Mapping
from string import digits

from grader.documents.layout import Handout
from grader.formula.numbers import Number
from grader.formula.plain import plain_markdown
from grader.formula.values import Value
from grader.spec.model import Problem, Question, Spec
from grader.spec.wording import Wording
from grader.working.evaluation import Evaluation

_SCRIPTS = {"_": str.maketrans(digits, "₀₁₂₃₄₅₆₇₈₉"), "^": str.maketrans(digits, "⁰¹²³⁴⁵⁶⁷⁸⁹")}
_SOLVER_VALUE = re.compile("⟦(.*?)⟧")
_DATA_FILE = "\ue010"  # stands for its name, so that students can share a wording
_log = logging.getLogger("grader")


class Prompts:
    """Wording is slow, so a prompt is worded once for each set of values that it names."""

    def __init__(self, spec: Spec, handouts: Mapping[str, Handout]) -> None:
        self._spec = spec
        self._general = {question.name: _general(question) for question in spec.questions}
        self._own: dict[str, dict[str, str]] = defaultdict(dict)  # by question, then by student
        for problem in spec.problems:
            if varying := [each for each in problem.questions if re.search(r"\{[{%]|⟦", each.prompt.source)]:
                self._word(problem, varying, handouts)
        for name, own in self._own.items():
            if len(texts := set(own.values())) == 1:
                self._general[name] = texts.pop()

    def of_class(self, question: str) -> str:
        """A name stands in the place of a value that differs between students."""
        return self._general[question]

    def of_student(self, question: str, student: str) -> str:
        """Empty where it is the class's."""
        own = self._own[question].get(student, "")
        return "" if own == self._general[question] else own

    def _word(self, problem: Problem, questions: list[Question], handouts: Mapping[str, Handout]) -> None:
        worded: dict[tuple[object, ...], str] = {}
        steps = {*problem.working.quantities, *problem.working.levels}
        keys = {each: steps.intersection(_SOLVER_VALUE.findall(each.prompt.source)) for each in questions}
        for student, handout in handouts.items():
            if problem.id not in handout.variants:
                continue
            data = _LazyEvaluation(problem, handout.variants[problem.id].data)
            for question in questions:
                try:
                    named = (problem.names[name].evaluate(data) for name in question.prompt.names)
                    values = (question.name, *named, *map(data.value, keys[question]))
                except Exception:  # an `if` in the prompt may guard a value that these data lack
                    values = (question.name, student)
                if values not in worded:
                    worded[values] = self._line(problem, question, data)
                text = worded[values]
                if _DATA_FILE in text:
                    text = text.replace(_DATA_FILE, handout.file("", f"-{problem.id}.csv").lstrip("/"))
                self._own[question.name][student] = text

    def _line(self, problem: Problem, question: Question, data: Evaluation) -> str:
        try:
            return _plain(Wording(problem, data, self._spec.say, _DATA_FILE).line(question.prompt))
        except Exception:  # one student's prompt must not cost the class its results
            _log.debug("The prompt of %s could not be filled in.", question.name, exc_info=True)
            return self._general[question.name]


class _LazyEvaluation(Evaluation):
    """A prompt seldom names a long column, so data become numbers only on first use."""

    def __init__(self, problem: Problem, data: str) -> None:
        super().__init__(problem.working, {})
        self._texts = json.loads(data)

    def value(self, name: str) -> Value:
        if (text := self._texts.pop(name, None)) is not None:
            self.values[name] = tuple(map(Number, text)) if type(text) is list else Number(text)
        return super().value(name)


def _general(question: Question) -> str:
    source = re.sub(r"\{%.*?%\}", "", question.prompt.source, flags=re.DOTALL)
    return _plain(re.sub(r"(?:\{\{\s*|⟦(?:\w+\.)?)(\w*).*?(?:\}\}|⟧)", r"[\1]", source))


def _plain(markdown: str) -> str:
    text = plain_markdown(markdown).strip()
    return re.sub(r"([_^])(\d+)\b(?!\.\d)", lambda found: found[2].translate(_SCRIPTS[found[1]]), text)
