"""One problem with one student's data."""

import json
from collections.abc import Mapping
from functools import cached_property

from grader.formula.numbers import ZERO, Number, Undefined, decimals_for, fixed, magnitude, unit
from grader.formula.parser import as_typed
from grader.formula.values import Value, entries
from grader.spec.model import Problem, Question
from grader.spec.on_sheet import OnSheet
from grader.working.evaluation import Evaluation
from grader.working.graph import Working
from grader.working.whole import whole_if

DEFAULT_DECIMALS, P_VALUE_DECIMALS, _MOST_DECIMALS = 3, 4, 30
ENOUGH_DIGITS = 6  # by default, a large answer is asked to no more significant digits than software prints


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

        `carry` is the number of significant digits that the sheet tells students to keep. It is 0 where the asked
        decimals are enough, and None where the sheet says nothing although they may not be.
        """
        self.problem, self.data, self.carry = problem, data, carry
        self.source = Evaluation(problem.working, data)  # fills the text
        self._asked = dict(asked)

    @cached_property
    def _on_sheet(self) -> OnSheet:
        return OnSheet(self.problem, self.source)

    @cached_property
    def evaluation(self) -> Evaluation:
        """The solution that the key shows and marking uses. It starts from what the sheet shows."""
        return self._on_sheet.solution()

    @cached_property
    def working(self) -> Working:
        return self.evaluation.working

    @cached_property
    def shown(self) -> list[tuple[str, Value]]:
        """Steps that could be worked out, and that the sheet also shows rounded, with those values."""
        return [(name, value) for name, value in self._on_sheet.rounded if name not in self.working.never_rounded]

    @property
    def out_of_reach(self) -> list[str]:
        return self._on_sheet.out_of_reach(self.evaluation)

    def check(self) -> None:
        """Raises Undefined unless the data meet `require` and every question has an answer."""
        self.source.require(self.problem.working.conditions)
        self.source.require(self.problem.require)
        _ = self.evaluation
        for question in self.problem.as_marked:
            try:
                for key in filter(None, (question.key, *question.also_accept)):
                    self.evaluation.value(key)
            except Undefined as error:
                raise Undefined(f"'{question.id}' has no answer: {error}") from None
            if question.kind == "choice" and not self.answer(question):
                raise Undefined(f"no option of '{question.id}' is right; let the last condition be else")
        for question in self.problem.questions:
            if question.kind == "interval" and self.answer(question.parts[0]) > self.answer(question.parts[1]):
                raise Undefined(f"the first limit of '{question.id}' is above the second; give the lower one first")
            if question.kind == "multiple" and len(self.right_options(question)) == len(question.choices):
                raise Undefined(f"every option of '{question.id}' is right, so picking all would earn its marks")

    def right_options(self, question: Question) -> list[int]:
        """Their numbers, from 1."""
        if question.kind == "choice":
            return [int(self.answer(question))]
        return [number for number, part in enumerate(question.parts, 1) if self.answer(part) == 1]

    def answer(self, question: Question) -> Number:
        return self.evaluation.value(question.key)

    def decimals(self, question: Question) -> int:
        if question.id not in self._asked:
            parts = [each for each in self.problem.as_marked if each.id == question.id]
            self._asked[question.id] = max(map(self.decimals_by_spec, parts or [question]))
        return self._asked[question.id]

    def decimals_by_spec(self, question: Question) -> int:
        if question.decimals is not None:
            return question.decimals
        if question.is_p_value:
            return P_VALUE_DECIMALS
        if question.kind in ("choice", "multiple", "manual"):
            return DEFAULT_DECIMALS
        if self.is_whole(question):
            return 0
        answer = self.answer(question)
        fewer = max(0, ENOUGH_DIGITS - 1 - magnitude(answer))
        return min(decimals_for(answer, DEFAULT_DECIMALS), fewer, _MOST_DECIMALS)

    def is_whole(self, question: Question) -> bool:
        """By how it is worked out, so that the sheet never gives away a mean that happens to be 5."""
        needed = whole_if(self.working, question.key)
        return needed is not None and all(
            each.denominator == 1 for name in needed for each in entries(self.evaluation.value(name))
        )

    def working_decimals(self, question: Question) -> int:
        """What a student may round steps to, where the sheet does not say. A count or a choice is no guide to that."""
        is_guide = question.kind == "number" and not self.is_whole(question)
        return self.decimals(question) if is_guide else max(self.decimals(question), DEFAULT_DECIMALS)

    @cached_property
    def finest_decimals(self) -> int:
        return max(map(self.working_decimals, self.problem.as_marked))

    def last_place(self, question: Question) -> Number:
        """One in the last digit that must be right. A count has none to spare."""
        if self.is_whole(question):
            return ZERO
        asked = unit(self.decimals(question))
        if question.decimals is not None:
            return asked
        return max(asked, unit(ENOUGH_DIGITS - 1 - magnitude(self.answer(question))))

    def key_text(self, question: Question) -> str:
        """The answer as a student would type it. A manual question has none."""
        if question.kind == "manual":
            return ""
        if question.formula:
            return as_typed(question.formula)
        if question.choices:
            return "; ".join(question.choices[number - 1] for number in self.right_options(question)) or "none"
        if question.kind == "interval":
            return f"({', '.join(map(self.key_text, question.parts))})"
        return fixed(self.answer(question), self.decimals(question))
