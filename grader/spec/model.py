"""A validated spec. Nothing here depends on a student."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from functools import cached_property
from string import ascii_uppercase
from typing import Literal

from grader.formula.numbers import ZERO, Number
from grader.formula.tree import Expr
from grader.phrases import Phrases
from grader.spec.draws import Recipe
from grader.spec.source import Place
from grader.spec.template import Template
from grader.working.graph import Condition, Mistake, Variable, Working

QuestionKind = Literal["number", "interval", "choice", "multiple", "formula", "manual"]


@dataclass(frozen=True)
class Tolerance:
    amount: Number
    is_relative: bool

    def around(self, value: Number) -> Number:
        return self.amount * abs(value) if self.is_relative else self.amount


@dataclass(frozen=True)
class OwnMistake:
    name: str  # its message, less the values
    key: str  # empty in a formula question, which has `formula`
    message: Template
    credit: Number
    formula: Expr | None = None


@dataclass(frozen=True, eq=False)
class FormulaAnswer:
    """What a formula question asks for. All but `written` are in the keys of `working`."""

    working: Working  # the problem's, with the variables among its data
    value: Expr
    written: Expr  # as the key prints it, in the names that students type
    may_name: Mapping[str, Expr]
    suggested: tuple[str, ...]  # the names that the sheet lists
    variables: Mapping[str, Variable]
    declared: frozenset[str]  # the names under the author's `variables`, for which no number can stand
    parameters: frozenset[str]  # if there are any, terms that are free of them may be dropped
    also_accept: tuple[Expr, ...]
    mistakes: tuple[Mistake, ...]  # a solver's, each of which replaces the whole formula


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
    is_p_value: bool = False
    choices: tuple[str, ...] = ()
    reasons: tuple[Template | None, ...] = ()  # each option's sentence
    model_answer: Template | None = None
    solution: Template | None = None
    also_accept: tuple[str, ...] = ()  # keys
    mistakes: tuple[OwnMistake, ...] = ()
    # An interval's limits as numbers, or a multiple's options as choices between right (1) and not right (2).
    # They have this question's id, and its `key` is that of the first.
    parts: tuple["Question", ...] = ()
    has_part_credit: bool = True
    lacks_prompt: bool = False  # its prompt does not say what is asked
    formula_answer: FormulaAnswer | None = None
    tries: str = ""  # online: a number or "unlimited". Empty where the spec does not say
    rubric: Mapping[str, Number] = field(default_factory=dict)  # each item's points, by its words

    @property
    def as_marked(self) -> tuple["Question", ...]:
        return self.parts or (self,)

    @property
    def letters(self) -> tuple[str, ...]:
        """What students may call a multiple's options, unless an option is a letter itself."""
        is_confusing = any(re.fullmatch(r"\W*[A-Za-z]\W*", option) for option in self.choices)
        return tuple(ascii_uppercase[: len(self.choices)]) if self.kind == "multiple" and not is_confusing else ()

    @property
    def explanations(self) -> list[Template]:
        """The author's texts that a sheet does not show."""
        texts = [self.model_answer, self.solution, *self.reasons, *(mistake.message for mistake in self.mistakes)]
        return [each for each in texts if each]

    @property
    def formula(self) -> Expr | None:
        return self.formula_answer.written if self.formula_answer else None

    @property
    def has_variables(self) -> bool:
        """Such a formula has no value. Its step in the working only holds its derivation."""
        return bool(self.formula_answer and self.formula_answer.variables)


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
    solution: Template | None = None
    sentences: Mapping[str, Template] = field(default_factory=dict)  # the `why` of each definition that has one

    @property
    def points(self) -> Number:
        return sum((question.points for question in self.questions), ZERO)

    @cached_property
    def as_marked(self) -> tuple[Question, ...]:
        """Its questions, with each interval and multiple in its parts."""
        return tuple(part for question in self.questions for part in question.as_marked)

    @property
    def explanations(self) -> list[Template]:
        """The author's texts that a sheet does not show."""
        own = [*([self.solution] if self.solution else []), *self.sentences.values()]
        return [*own, *(each for question in self.questions for each in question.explanations)]

    @property
    def may_have_short_data_file(self) -> bool:
        return self.has_data_file or self.text.fills_file or any(each.prompt.fills_file for each in self.questions)


@dataclass(frozen=True)
class Pool:
    """Each student gets `count` of these problems, which have equal points."""

    count: int
    problems: tuple[str, ...]  # ids


@dataclass(frozen=True)
class Deadline:
    time: datetime
    penalty: Number
    is_daily: bool


@dataclass(frozen=True, eq=False)
class Spec:
    title: str
    seed: str  # as written, and often empty. A class's data are drawn with `course.seeds`
    course: str
    instructions: str
    paper: Literal["a4", "letter"]
    language: str
    due: str
    zone: tzinfo | None
    deadline: Deadline | None
    resubmissions: Literal["latest", "first", "best"]
    holds_feedback: bool
    offers_practice: bool
    duration: str
    has_cover: bool
    logo: str
    say: Phrases
    assets: Mapping[str, bytes]  # images and the theme
    problems: tuple[Problem, ...]
    pools: tuple[Pool, ...]
    versions: tuple[str, ...]  # their letters. With none, each student has data of their own

    @property
    def questions(self) -> list[Question]:
        return [question for problem in self.problems for question in problem.questions]
