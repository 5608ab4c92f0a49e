"""What the store holds. Each record is a table, whose columns are its fields."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Fact:
    name: str
    value: bytes | str


@dataclass(frozen=True, slots=True)
class SpecFile:
    path: str
    content: bytes


@dataclass(frozen=True, slots=True)
class IssuedProblem:
    id: str
    number: int
    fingerprint: str


@dataclass(frozen=True, slots=True)
class Label:
    question: str
    label: str


@dataclass(frozen=True, slots=True)
class Issue:
    """One sheet. A student gets a further one with each reissue."""

    student: str
    number: int
    code: str
    time: str


@dataclass(frozen=True, slots=True)
class IssuedVariant:
    student: str
    problem: str
    issue: int
    data: str  # JSON of exact numbers
    decimals: str  # JSON, by question id
    carry: int | None  # the significant digits that the sheet tells its student to keep


@dataclass(frozen=True, slots=True)
class Received:
    """A row or a file that was handed in."""

    number: int
    digest: str
    source: str
    claims: str  # JSON
    answers: str  # JSON, by question name
    time: str  # when it was handed in, where that is known
    recorded: str
    is_marked_late: bool
    student: str  # empty until it is known
    issue: int
    state: Literal["counted", "held", "ignored"]
    reason: str  # why it is held


@dataclass(frozen=True, slots=True)
class Override:
    student: str
    question: str
    points: str
    comment: str
    issue: int
    basis: str  # tells when the answer or the key has changed since


@dataclass(frozen=True, slots=True)
class Ruling:
    question: str
    ruling: Literal["void", "full"]


@dataclass(frozen=True, slots=True)
class Extension:
    student: str
    due: str


@dataclass(frozen=True, slots=True)
class Score:
    """As of the last grading, to list what a regrade changes."""

    student: str
    score: str


@dataclass(frozen=True, slots=True)
class Delivery:
    student: str
    what: str
    version: str
    status: Literal["sending", "sent", "refused"]
    time: str


@dataclass(frozen=True, slots=True)
class Written:
    """A file of ours in the folder."""

    path: str
    inputs: str  # a digest of all that went into it
    content: str  # a digest of its bytes
