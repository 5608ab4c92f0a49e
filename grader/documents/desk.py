"""What the desk shows to staff."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from grader.documents.online import ShownProblem, Window
from grader.documents.results import Mark, ReviewItem, StudentResult
from grader.people import Student
from grader.spec.model import Question, Spec
from grader.store.records import Answers, Appeal, Attachment, Override, Received, RubricItem


@dataclass(frozen=True)
class Heading:
    """What every page needs."""

    spec: Spec
    seen: int  # the last change that the page shows
    is_released: bool


@dataclass(frozen=True)
class ClassRow:
    result: StudentResult
    handed_in: datetime | None  # the last time
    is_late: bool
    has_draft: bool  # with something that was not handed in


@dataclass(frozen=True)
class QuestionRow:
    label: str
    question: Question
    answered: int
    waiting: int
    appeals: int
    ruling: str


@dataclass(frozen=True)
class Held:
    """Something in review, beside the key and the present answers of the student whose it may be."""

    item: ReviewItem
    present: Mapping[str, Mark]  # by label


@dataclass(frozen=True)
class Alike:
    """A student whose answer is the one that is being marked."""

    handle: str  # stands for them where names are hidden
    student: Student
    basis: str
    model_answer: str  # Markdown
    has_same_task: bool  # their prompt and model answer are those on the screen too


@dataclass(frozen=True)
class AnswerToMark:
    handle: str
    student: Student
    mark: Mark
    basis: str
    shown: ShownProblem  # with its solutions
    other_marks: Sequence[Mark]  # in the same problem
    attachments: Sequence[Attachment]
    writing: Sequence[str]  # images from a scan
    days_late: int
    has_draft: bool  # with another answer, which was not handed in
    override: Override | None
    appeal: Appeal | None
    alike: Sequence[Alike]


@dataclass(frozen=True)
class MarkingPage:
    label: str
    question: Question
    rubric: Sequence[RubricItem]
    uses: Mapping[str, int]  # how many students have each item
    total: int
    waiting: int
    answer: AnswerToMark | None
    previous: str  # handles
    next: str


@dataclass(frozen=True)
class StudentFile:
    result: StudentResult
    code: str
    version: str
    is_tied: bool  # their sheet was an anonymous copy
    window: Window
    extension: datetime | None
    excused: Sequence[str]
    handle: str
    authors: Mapping[str, str]  # of the marks that were set by hand, by label
    received: Sequence[Received]
    doubts: Sequence[str]
    draft: Answers  # what was not handed in
    draft_files: Sequence[Attachment]
    draft_time: datetime
    typed_in: Answers
    token: str


@dataclass(frozen=True)
class ReleaseOutlook:
    is_early: bool  # the deadline has not passed
    statuses: Mapping[str, int]
    extended: Sequence[Student]  # their pages stay open, and show no solution, until their own deadline
    on_newer_sheets: Sequence[Student]  # than the last release covers
