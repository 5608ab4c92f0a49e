"""Named wrong methods on one student's data, and the screen that keeps them from earning marks by luck."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

from grader.formula.numbers import Number
from grader.formula.plain import plain_markdown
from grader.marking.ranges import Ranges, Target
from grader.phrases import Phrases
from grader.spec.model import Problem, Question
from grader.spec.template import Template
from grader.spec.wording import Wording
from grader.working.evaluation import Evaluation
from grader.working.graph import Mistake

# A question's id, and a wrong method that cannot be told from its answer.
Clash = tuple[str, str]
ROUNDING = "rounding"  # in the place of a method: the right option hangs on rounding


@dataclass(frozen=True, slots=True)
class WrongMethod:
    name: str
    target: Target
    credit: Number
    message: Callable[[], str]


@lru_cache(maxsize=1024)
def bearing_on(problem: Problem, question: Question) -> list[Mistake]:
    """The solver's mistakes that replace a step on the way to this question."""
    steps = {step.name for step in problem.working.steps_for([question.key])}
    return [mistake for mistake in problem.working.mistakes if steps & mistake.formulas.keys()]


class WrongMethods:
    def __init__(self, ranges: Ranges, say: Phrases) -> None:
        self._ranges, self._variant, self._say = ranges, ranges.variant, say
        self._evaluations: dict[Mistake, Evaluation] = {}

    def of(self, question: Question, skipped: Collection[Clash] = ()) -> Iterator[WrongMethod]:
        """The author's own come first, so that their words win where the values are the same."""
        exact = self._variant.evaluation
        for own in question.mistakes:
            name = plain_markdown(re.sub(r"\{[{%].*?[}%]\}", "…", own.message.source))
            if (question.id, name) not in skipped and (target := self._target(question, own.key, exact)):
                yield WrongMethod(name, target, own.credit, partial(self._message, own.message))
        for mistake in bearing_on(self._variant.problem, question):
            if (question.id, mistake.name) in skipped:
                continue
            if mistake not in self._evaluations:
                self._evaluations[mistake] = exact.overriding(mistake.formulas)
            if target := self._target(question, question.key, self._evaluations[mistake]):
                yield WrongMethod(mistake.name, target, question.credit["mistake"], partial(str, mistake.message))

    def _target(self, question: Question, key: str, evaluation: Evaluation) -> Target | None:
        return next(self._ranges.targets(question, key, [evaluation]), None)

    def _message(self, template: Template) -> str:
        return plain_markdown(Wording(self._variant.problem, self._variant.evaluation, self._say).line(template))


def clashes(ranges: Ranges, skipped: Collection[Clash] = ()) -> Iterator[Clash]:
    variant, methods = ranges.variant, WrongMethods(ranges, Phrases())
    for question in variant.problem.questions:
        if question.kind == "choice" and (question.id, ROUNDING) not in skipped:
            if len(ranges.exact(question).options()) > 1:
                yield question.id, ROUNDING
        elif question.kind == "number":
            targets = ranges.right(question)
            for method in methods.of(question, skipped):
                if any(_clash(right, method.target) for right in targets):
                    yield question.id, method.name


def _clash(right: Target, wrong: Target) -> bool:
    if right.centre == wrong.centre:
        return True
    return abs(right.centre - wrong.centre) <= abs(wrong.centre) / 50 + right.leeway(wrong.centre) and right.overlaps(
        wrong
    )
