"""What a student's own page says. Until solutions are released, nothing here holds a key."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from grader.documents.class_keys import calculation_only
from grader.documents.layout import Handout, Layout
from grader.documents.papers import ProblemWriter
from grader.documents.results import Status
from grader.people import Student
from grader.render.pages import Marked, Part, ProblemPage
from grader.spec.model import Problem, Question, Spec
from grader.spec.variant import Variant, from_json
from grader.store.records import Appeal, Attachment


@dataclass(frozen=True)
class Window:
    due: datetime | None  # this student's
    is_open: bool
    is_late: bool
    is_released: bool


@dataclass(frozen=True)
class Box:
    """One question on the page."""

    question: Question
    text: str = ""
    picked: tuple[int, ...] | None = None  # the options that the text names, from 1
    files: tuple[Attachment, ...] = ()
    handed_in: str | None = None  # the last try
    is_new: bool = False  # it holds something that has not been handed in
    readings: tuple[str, ...] = ()  # of a new text; none if it is unreadable
    is_too_long: bool = False
    tries_left: int | None = None
    is_closed: bool = False
    marked: Marked | None = None
    most: str = ""  # the points that it is marked out of
    writing: tuple[str, ...] = ()  # images of what the student wrote on paper
    appeal: Appeal | None = None
    other_answer: str | None = None  # one that came another way, and stands now
    ruling: str = ""  # void, full or excused, where no verdict says so


@dataclass(frozen=True)
class Receipt:
    number: int
    code: str
    time: datetime
    answers: Mapping[str, str]
    files: Mapping[str, list[str]]  # the names that the student gave them, by label
    days_late: int
    is_held: bool
    upload: str = ""  # which file and page it was, if it was paper


class ShownProblem(NamedTuple):
    id: str
    page: ProblemPage
    data: bytes | None  # the columns that the page shows, as CSV


@dataclass(frozen=True)
class StudentPage:
    spec: Spec
    student: Student
    code: str
    window: Window
    problems: tuple[ShownProblem, ...]
    boxes: Mapping[str, Box]  # by label
    receipts: tuple[Receipt, ...]
    missing_pages: tuple[str, ...]  # the labels on pages that belong with those that have come
    notice: str
    practised: frozenset[str]  # the ids of the problems that can be
    score: str = ""  # after release, like the next two
    most: str = ""
    status: Status | None = None


@dataclass(frozen=True)
class Practice:
    spec: Spec
    shown: ShownProblem
    boxes: Mapping[str, Box]
    left_out: tuple[str, ...]  # the labels of questions whose solutions would give away every sheet's


def shown_problem(layout: Layout, variant: Variant, asked: list[Question], with_solutions: bool) -> ShownProblem:
    problem = variant.problem
    writer = ProblemWriter(layout, variant, f"{problem.id}.csv", files_all=True)
    solutions = writer.solutions(asked, is_whole=len(asked) == len(problem.questions)) if with_solutions else {}
    left_out = [each for each in problem.questions if each not in asked]
    page = writer.page(lambda question, put: Part(put, solutions.get(question)), left_out)
    labels = {layout.labels[each.name] for each in asked}
    parts = tuple(part for part in page.parts if part.asked.label in labels)
    return ShownProblem(problem.id, replace(page, parts=parts), writer.data_csv())


def without_derivations(shown: ShownProblem) -> ShownProblem:
    return shown._replace(page=replace(shown.page, parts=tuple(map(calculation_only, shown.page.parts))))


def issued_problem(layout: Layout, handout: Handout, problem: Problem, with_solutions: bool = False) -> ShownProblem:
    """A student loads their page many times, so the latest are kept."""
    issued = handout.variants[problem.id]
    key = _Issued(layout, problem, issued.data, tuple(issued.decimals.items()), issued.carry)
    return _issued_problem(key, with_solutions)


class _Issued(NamedTuple):
    layout: Layout
    problem: Problem
    data: str
    decimals: tuple[tuple[str, int], ...]
    carry: int | None


@lru_cache(maxsize=1024)
def _issued_problem(issued: _Issued, with_solutions: bool) -> ShownProblem:
    variant = Variant(issued.problem, from_json(issued.data), dict(issued.decimals), issued.carry)
    return shown_problem(issued.layout, variant, issued.layout.asked_in(issued.problem), with_solutions)
