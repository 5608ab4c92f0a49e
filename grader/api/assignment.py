"""An assignment as the store has it."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import product
from os import PathLike
from pathlib import Path
from string import ascii_lowercase

from grader.api.sources import Sources
from grader.api.workers import Progress, no_progress
from grader.errors import GraderError
from grader.exchange.matching import Directory
from grader.exchange.writing import safe_name
from grader.formula.kinds import did_you_mean
from grader.people import Student
from grader.spec.model import Problem, Question, Spec
from grader.spec.variant import Variant, from_json
from grader.store.folder import Folder, open_folder
from grader.store.records import Issue, IssuedProblem, IssuedVariant, Label, SpecFile

StrPath = str | PathLike[str]
LETTERS = [*ascii_lowercase, *map("".join, product(ascii_lowercase, repeat=2))]


def now() -> str:
    return datetime.now(UTC).isoformat()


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


class Assignment:
    def __init__(self, folder: Folder) -> None:
        self.folder, self.store = folder, folder.store

    @cached_property
    def sources(self) -> Sources:
        return Sources(self.store.fact("spec"), {each.path: each.content for each in self.store.all(SpecFile)})

    @cached_property
    def layout(self) -> Layout:
        return self.laid_out(self.sources)

    def laid_out(self, sources: Sources) -> Layout:
        numbers = {each.id: each.number for each in self.store.all(IssuedProblem)}
        return Layout.of(sources, numbers, {each.question: each.label for each in self.store.all(Label)})

    @cached_property
    def handouts(self) -> dict[str, Handout]:
        """By student id, in the order in which students joined."""
        variants: dict[str, dict[str, IssuedVariant]] = {}
        for variant in self.store.all(IssuedVariant):
            variants.setdefault(variant.student, {})[variant.problem] = variant
        issues = {issue.student: issue for issue in self.store.all(Issue)}
        return {
            student.id: Handout(student, issues[student.id].number, issues[student.id].code, variants[student.id])
            for student in self.store.all(Student)
        }

    @cached_property
    def directory(self) -> Directory:
        return Directory(self.store.all(Student), {each.code: each.student for each in self.store.all(Issue)})


@contextmanager
def open_assignment(
    path: StrPath, *, may_create: bool = False, is_trial: bool = False, progress: Progress = no_progress
) -> Iterator[Assignment]:
    def on_wait() -> None:
        progress("Waiting for another command to finish with this folder", 0, 1)

    with open_folder(Path(path), may_create=may_create, is_trial=is_trial, on_wait=on_wait) as folder:
        if not may_create and not folder.store.fact("spec"):
            raise GraderError(f"Nothing has been issued in {path} yet. Run `grader build` to the end.")
        yield Assignment(folder)
