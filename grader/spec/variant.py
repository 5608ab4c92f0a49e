"""One problem with one student's data."""

import json
from collections.abc import Mapping
from functools import cached_property

from grader.formula.numbers import Number, Undefined, decimals_for, fixed
from grader.formula.parser import as_typed
from grader.formula.values import Value
from grader.phrases import Phrases
from grader.spec.model import Problem, Question
from grader.spec.wording import Wording
from grader.working.evaluation import Evaluation

DEFAULT_DECIMALS, P_VALUE_DECIMALS, _MOST_DECIMALS = 3, 4, 30


def as_json(data: Mapping[str, Value]) -> str:
    return json.dumps({name: list(map(str, each)) if type(each) is tuple else str(each) for name, each in data.items()})


def from_json(text: str) -> dict[str, Value]:
    data = json.loads(text)
    return {name: tuple(map(Number, each)) if type(each) is list else Number(each) for name, each in data.items()}


class Variant:
    def __init__(
        self, problem: Problem, data: Mapping[str, Value], asked: Mapping[str, int] = {}, carry: int | None = None
    ) -> None:
        """`asked` holds the decimals that an issued sheet asked for, by question id.

        `carry` is the number of significant digits that the sheet tells students to keep, if it does.
        """
        self.problem, self.data, self.carry = problem, data, carry
        self.evaluation = Evaluation(problem.working, data)
        self._asked = dict(asked)

    def check(self) -> None:
        """Raises Undefined unless the data meet `require` and every question has an answer."""
        self.evaluation.require(self.problem.working.conditions)
        self.evaluation.require(self.problem.require)
        for question in self.problem.questions:
            try:
                for key in filter(None, (question.key, *question.also_accept)):
                    self.evaluation.value(key)
            except Undefined as error:
                raise Undefined(f"'{question.id}' has no answer: {error}") from None
            if question.kind == "choice" and not self.answer(question):
                raise Undefined(f"no option of '{question.id}' is right; let the last condition be else")
        _ = self.printed

    def answer(self, question: Question) -> Number:
        return self.evaluation.value(question.key)

    def decimals(self, question: Question) -> int:
        if question.id not in self._asked:
            self._asked[question.id] = self.decimals_by_spec(question)
        return self._asked[question.id]

    def decimals_by_spec(self, question: Question) -> int:
        if question.decimals is not None:
            return question.decimals
        if question.is_p_value:
            return P_VALUE_DECIMALS
        if question.kind in ("choice", "manual"):
            return DEFAULT_DECIMALS
        return min(decimals_for(self.answer(question), DEFAULT_DECIMALS), _MOST_DECIMALS)

    def key_text(self, question: Question) -> str:
        """The answer as a student would type it. A manual question has none."""
        if question.kind == "manual":
            return ""
        if question.formula:
            return as_typed(question.formula)
        if question.kind == "choice":
            return question.choices[int(self.answer(question)) - 1]
        return fixed(self.answer(question), self.decimals(question))

    @cached_property
    def printed(self) -> Mapping[Number, list[Number]]:
        """The values that the sheet shows rounded, with how it shows them."""
        wording = Wording(self.problem, self.evaluation, Phrases())
        for template in (self.problem.text, *(question.prompt for question in self.problem.questions)):
            if template.calculates or not template.names <= self.data.keys():
                wording.blocks(template)
        return wording.printed
