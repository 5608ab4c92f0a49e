"""What grading gives back."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from operator import attrgetter
from pathlib import Path
from typing import Literal

from grader.formula.numbers import Number, exact_decimals, fixed, round_to
from grader.marking.verdicts import Verdict
from grader.people import Student
from grader.store.records import Appeal, ChangeKind, Received

Status = Literal["complete", "incomplete", "missing", "excused"]
_POINT_DECIMALS = 4


@lru_cache(maxsize=4096, typed=True)
def as_points(amount: Number | Decimal | int) -> Decimal:
    rounded = round_to(Number(*amount.as_integer_ratio()), _POINT_DECIMALS)
    return Decimal(fixed(rounded, exact_decimals(rounded, _POINT_DECIMALS) or 0))


def written_points(amount: Number) -> str:
    """`0.5`, but `1/6`, which no decimal is. Above one, a fraction is harder to read than its rounding."""
    return str(amount if amount < 1 and exact_decimals(amount, _POINT_DECIMALS) is None else as_points(amount))


def signed_points(amount: Number) -> str:
    return f"{'−' if amount < 0 else '+'}{written_points(abs(amount))}"


@dataclass(frozen=True, slots=True)
class Mark:
    question: str  # line.b1
    label: str  # 1c
    submitted: str
    read_as: str
    expected: str
    accepted: str  # the printed range, where the answer was a close call
    points: Decimal
    max_points: Decimal
    verdict: Verdict
    note: str
    mistake: str = ""  # the name of the wrong method
    value: Number | None = None  # the number that was read
    review: str = ""  # why it awaits a person
    is_overridden: bool = False
    files: tuple[str, ...] = ()  # the student's own writing or attachments, by their names among the kept files
    is_unconfirmed: bool = False  # only a machine has read it

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return Mark, _FIELDS_OF_MARK(self)  # a class's marks come from workers, and the default way is slow


_FIELDS_OF_MARK = attrgetter(*Mark.__match_args__)


@dataclass(frozen=True, slots=True)
class StudentResult:
    student: Student
    score: Decimal | None  # None where nothing has been marked
    max_score: Decimal
    status: Status
    marks: tuple[Mark, ...]

    def out_of(self, most: Decimal) -> Decimal | None:
        """The score on the class's scale, which differs for a student who is excused from a question."""
        if self.score is None or self.max_score in (most, 0):
            return self.score
        return as_points(self.score * most / self.max_score)


@dataclass(frozen=True, slots=True)
class ReviewItem:
    """A row of review.csv: one answer, a row or file that was handed in, a resemblance, or whose a copy is."""

    kind: Literal["answer", "submission", "resemblance", "copy"]
    item: str
    reason: str
    student: Student | None = None
    mark: Mark | None = None
    submitted: str = ""
    advice: str = ""  # how to decide on it; `reason` ends with this
    entries: tuple[Received, ...] = ()  # what is held
    appeal: Appeal | None = None
    suggested: Student | None = None  # for a copy


@dataclass(frozen=True, slots=True)
class ScoreChange:
    student: Student
    before: Decimal | None
    after: Decimal | None


@dataclass
class Intake:
    """What became of each row and file that was given."""

    recorded: int = 0
    repeated: int = 0
    held: int = 0
    corrected: int = 0  # of those recorded, how many changed an earlier version of their row
    decisions: int = 0  # from a filled-in review.csv
    skipped: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)  # rows of a review file that could not be applied


@dataclass(frozen=True)
class Grades:
    folder: Path
    title: str
    students: list[StudentResult]
    review: list[ReviewItem]
    changes: list[ScoreChange]
    intake: Intake
    notes: list[str]
    max_score: Decimal  # of a student who is excused from nothing


@dataclass(frozen=True)
class LogEntry:
    """One numbered change, with what it did to scores."""

    number: int
    time: datetime
    author: str
    what: str
    is_undone: bool
    effects: list[ScoreChange]
    kind: ChangeKind = "record"
