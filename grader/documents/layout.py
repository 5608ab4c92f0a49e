"""The numbers and labels on an assignment's sheets, and the data on one student's."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from string import ascii_lowercase

from grader.errors import GraderError
from grader.exchange.sources import Sources
from grader.exchange.writing import safe_name
from grader.formula.kinds import did_you_mean
from grader.people import Student
from grader.spec.model import Problem, Question, Spec
from grader.spec.variant import Variant, from_json
from grader.store.records import IssuedVariant

LETTERS = [*ascii_lowercase, *map("".join, product(ascii_lowercase, repeat=2))]


@dataclass(frozen=True)
class Layout:
    """The spec with its printed numbers and labels. This is what a worker needs."""

    sources: Sources
    numbers: Mapping[str, int]  # by problem id
    labels: Mapping[str, str]  # by question name

    @classmethod
    def of(cls, sources: Sources, numbers: Mapping[str, int] = {}, labels: Mapping[str, str] = {}) -> "Layout":
        """Numbers and labels that were printed keep their meaning, and what is new gets the next ones."""
        numbers, labels = dict(numbers), dict(labels)
        for problem in sources.spec.problems:
            number = numbers.setdefault(problem.id, len(numbers) + 1)
            free = (f"{number}{letter}" for letter in LETTERS if f"{number}{letter}" not in labels.values())
            for question in problem.questions:
                labels[question.name] = labels.get(question.name) or next(free)
        return cls(sources, numbers, labels)

    @property
    def spec(self) -> Spec:
        return self.sources.spec

    @property
    def problems(self) -> list[Problem]:
        return sorted(self.spec.problems, key=lambda problem: self.numbers[problem.id])

    def asked_in(self, problem: Problem) -> list[Question]:
        return sorted(problem.questions, key=lambda each: (len(self.labels[each.name]), self.labels[each.name]))

    @property
    def questions(self) -> list[Question]:
        return [question for problem in self.problems for question in self.asked_in(problem)]

    def question(self, text: str) -> Question:
        known = {key: each for each in self.questions for key in (self.labels[each.name], each.name)}
        found = known.get(text.strip()) or {key.lower(): each for key, each in known.items()}.get(text.strip().lower())
        if found is None:
            example = f"Write a label or a name, such as {' or '.join(list(known)[:2])}."
            raise GraderError(f"There is no question '{text}'.{did_you_mean(text, known) or f' {example}'}")
        return found


@dataclass(frozen=True)
class Handout:
    """What one student was given last."""

    student: Student
    issue: int
    code: str
    variants: Mapping[str, IssuedVariant]  # by problem id

    def variant(self, problem: Problem) -> Variant:
        issued = self.variants[problem.id]
        return Variant(problem, from_json(issued.data), json.loads(issued.decimals), issued.carry)

    def file(self, folder: str, ending: str = ".pdf") -> str:
        return f"{folder}/{safe_name(self.student.id)}{ending}"
