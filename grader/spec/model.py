"""A validated spec. Nothing here depends on a student."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Literal

from grader.formula.numbers import Number
from grader.formula.tree import Expr
from grader.phrases import Phrases
from grader.spec.draws import Recipe
from grader.spec.source import Place
from grader.spec.template import Template
from grader.working.graph import Condition, Working

QuestionKind = Literal["number", "choice", "formula", "manual"]


@dataclass(frozen=True)
class Tolerance:
    amount: Number
    is_relative: bool

    def around(self, value: Number) -> Number:
        return self.amount * abs(value) if self.is_relative else self.amount


@dataclass(frozen=True)
class OwnMistake:
    name: str  # its message, less the values
    key: str
    message: Template
    credit: Number


@dataclass(frozen=True, eq=False)
class Question:
    id: str
    name: str  # problem.question
    kind: QuestionKind
    key: str  # its quantity in the working; a choice's is the number of the right option; empty if manual
    prompt: Template
    points: Number
    unit: str
    decimals: int | None
    tolerance: Tolerance | None
    credit: Mapping[str, Number]  # by verdict
    follows_through: bool
    space: int
    is_p_value: bool
    choices: tuple[str, ...]
    model_answer: Template | None
    also_accept: tuple[str, ...]  # keys
    mistakes: tuple[OwnMistake, ...]
    may_name: Mapping[str, Expr]  # what a formula answer may use
    formula: Expr | None  # a formula question's answer, in those names


@dataclass(frozen=True, eq=False)
class Problem:
    id: str
    title: str
    place: Place
    text: Template
    recipe: Recipe
    working: Working
    names: Mapping[str, Expr]  # what the author's names stand for
    require: tuple[Condition, ...]
    questions: tuple[Question, ...]
    derivations: bool
    has_data_file: bool
    doubts: tuple[str, ...]  # formulas with two meanings, which must be settled before anything is issued


@dataclass(frozen=True)
class Deadline:
    time: datetime
    penalty: Number
    is_daily: bool


@dataclass(frozen=True, eq=False)
class Spec:
    title: str
    seed: str
    course: str
    instructions: str
    paper: Literal["a4", "letter"]
    due: str
    zone: tzinfo | None
    deadline: Deadline | None
    resubmissions: Literal["latest", "first", "best"]
    logo: str
    say: Phrases
    assets: Mapping[str, bytes]  # images and the theme
    problems: tuple[Problem, ...]

    @property
    def questions(self) -> list[Question]:
        return [question for problem in self.problems for question in problem.questions]
