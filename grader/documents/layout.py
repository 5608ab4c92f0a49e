"""The numbers and labels on an assignment's sheets, and the data on one student's."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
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


def number_in(label: str) -> int:
    """The number of the problem that a label belongs to."""
    return int(label.rstrip(ascii_lowercase))


@dataclass(frozen=True, eq=False)
class Layout:
    """The spec with its printed numbers and labels. This is what a worker needs."""

    sources: Sources
    numbers: Mapping[str, int]  # by problem id
    labels: Mapping[str, str]  # by question name

    @classmethod
    def of(cls, sources: Sources, numbers: Mapping[str, int] = {}, labels: Mapping[str, str] = {}) -> "Layout":
        """Numbers and labels that were printed keep their meaning, and what is new gets the next ones."""
        numbers, known, labels = dict(numbers), dict(labels), dict[str, str]()
        for problem in sources.spec.problems:
            used = [*numbers.values(), *map(number_in, known.values())]
            number = numbers.setdefault(problem.id, max(used, default=0) + 1)
            free = (f"{number}{letter}" for letter in LETTERS if f"{number}{letter}" not in known.values())
            for question in problem.questions:
                label = known.get(question.name)
                if not label or number_in(label) != number or label in labels.values():
                    label = next(free)
                labels[question.name] = known[question.name] = label
        return cls(sources, numbers, labels)

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return Layout, (self.sources, self.numbers, self.labels)  # without what is cached, which a worker reads anew

    @property
    def spec(self) -> Spec:
        return self.sources.spec

    @cached_property
    def problems(self) -> list[Problem]:
        return sorted(self.spec.problems, key=lambda problem: self.numbers[problem.id])

    @cached_property
    def problem_ids(self) -> dict[int, str]:
        return {self.numbers[problem.id]: problem.id for problem in self.spec.problems}

    def asked_in(self, problem: Problem) -> list[Question]:
        return sorted(problem.questions, key=lambda each: (len(self.labels[each.name]), self.labels[each.name]))

    @cached_property
    def questions(self) -> list[Question]:
        return [question for problem in self.problems for question in self.asked_in(problem)]

    def problems_of(self, handout: "Handout") -> list[Problem]:
        """A student has only some of the problems in a pool."""
        return [problem for problem in self.problems if problem.id in handout.variants]

    def questions_of(self, handout: "Handout") -> Mapping[str, Question]:
        """By label."""
        if not self.spec.pools:
            return self._by_label
        return {
            label: each
            for label, each in self._by_label.items()
            if self.problem_ids[number_in(label)] in handout.variants
        }

    @cached_property
    def _by_label(self) -> dict[str, Question]:
        return {self.labels[each.name]: each for each in self.questions}

    def problem_of(self, label: str) -> Problem:
        return next(problem for problem in self.problems if self.numbers[problem.id] == number_in(label))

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
    version: str = ""

    def variant(self, problem: Problem) -> Variant:
        issued = self.variants[problem.id]
        return Variant(problem, from_json(issued.data), issued.decimals, issued.carry)

    @property
    def stamp(self) -> tuple[object, ...]:
        """Differs whenever the data or what is asked of them do."""
        return self.code, [self.variants[problem] for problem in sorted(self.variants)]

    @property
    def keyed(self) -> "Handout":
        """The one that its key is printed for. All who sit a version share one."""
        if not self.version:
            return self
        name = f"version-{self.version}"
        variants = {key: replace(each, student=name, issue=0) for key, each in self.variants.items()}
        return Handout(Student(name), 0, "", variants, self.version)

    def file(self, folder: str, ending: str = ".pdf") -> str:
        return f"{folder}/{safe_name(self.student.id)}{ending}"
