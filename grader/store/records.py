"""What the store holds. Each record is a table, whose columns are its fields.

Questions go by their printed labels here, since a label outlives a change of the question's name.
"""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from grader.exchange.identity import Identity

Answers = dict[str, str]  # by label
ChangeKind = Literal["record", "undo", "send", "upgrade"]


@dataclass(frozen=True, slots=True)
class Change:
    """What one command recorded."""

    number: int
    time: datetime
    author: str
    kind: ChangeKind
    what: str
    undoes: int | None = None
    is_scored: bool = False  # its effects on scores have been recorded


@dataclass(frozen=True, slots=True)
class Effect:
    """What a change did to one score. An empty text is no score."""

    number: int  # the change's
    student: str
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class Fact:
    name: str
    value: bytes | str


@dataclass(frozen=True, slots=True)
class Memo:
    """Like a fact, but about the folder's upkeep, so that no undo touches it."""

    name: str
    value: str


@dataclass(frozen=True, slots=True)
class SpecFile:
    path: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Dropped:
    """A student whom the latest roster lacks."""

    student: str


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
    time: datetime


@dataclass(frozen=True, slots=True)
class IssuedVariant:
    student: str
    problem: str
    issue: int
    data: str  # as `as_json` writes them, which also tells two students' data apart
    decimals: dict[str, int]  # by question id
    carry: int | None  # the significant digits that the sheet tells its student to keep


@dataclass(frozen=True, slots=True)
class Received:
    """Something that was handed in.

    Its kind says who vouches for it: the instructor for a `table` row, a `form` for its rows and their times, and
    only the student for a `file`. Nothing could be read from an `unread` file, and a `remark` is about a part of one.
    """

    number: int
    recorded_in: int  # a change
    kind: Literal["table", "form", "file", "unread", "remark"]
    digest: str
    source: str  # as it is shown
    path: str  # where the file lay
    identity: Identity
    recorded: datetime
    answers: Answers = field(default_factory=dict)  # in a correction, an empty text empties the cell
    time: datetime | None = None  # when it was handed in, where someone vouches for that
    stamp: str = ""  # the time as the row itself gives it; in a remark on a column of dates, its heading
    stated: datetime | None = None  # the likeliest reading of the stamp
    is_marked_late: bool = False
    student: str = ""  # empty until it is known
    issue: int = 0
    is_proven: bool = False  # a sheet code or an account says whose it is
    state: Literal["counted", "held", "ignored", "replaced"] = "held"
    reason: str = ""  # why it is held
    decided_by: str = ""
    table: int = 0  # shared by the rows of all versions of one table
    corrects: tuple[int, ...] = ()  # the entries for earlier versions of this row
    group: int = 0  # shared by the rows of a file that is held as a whole


@dataclass(frozen=True, slots=True)
class Concern:
    """While this entry is held, it may bear on the score of this student too."""

    student: str
    entry: int


@dataclass(frozen=True, slots=True)
class TableCopy:
    """What a file held when it was last read as a version of a table."""

    table: int
    path: str
    rows: dict[str, Answers]


@dataclass(frozen=True, slots=True)
class Override:
    student: str
    label: str
    points: str  # an exact fraction
    comment: str
    issue: int
    basis: str  # tells when the answer or the key has changed since
    author: str
    seen: int = 0  # the last change that its review file showed
    dispute: str = ""  # what someone else decided without having seen this


@dataclass(frozen=True, slots=True)
class TakenRow:
    """A filled-in row of a review file that has had its effect."""

    digest: str


@dataclass(frozen=True, slots=True)
class Dismissal:
    item: str


@dataclass(frozen=True, slots=True)
class Ruling:
    label: str
    ruling: Literal["void", "full"]


@dataclass(frozen=True, slots=True)
class Excuse:
    student: str
    label: str  # empty for the whole assignment


@dataclass(frozen=True, slots=True)
class Extension:
    student: str
    due: datetime


@dataclass(frozen=True, slots=True)
class KeptPoints:
    """What an answer earned before a regrade that was told to keep the higher score."""

    student: str
    label: str
    issue: int
    submitted: str
    points: str


@dataclass(frozen=True, slots=True)
class Release:
    """Worked solutions left the instructor's hands."""

    time: datetime


@dataclass(frozen=True, slots=True)
class Score:
    """As of the last grading, to list what the next one changes."""

    student: str
    score: str


@dataclass(frozen=True, slots=True)
class CachedKey:
    student: str
    inputs: str  # a digest of all that went into it
    answers: Answers


@dataclass(frozen=True, slots=True)
class CachedMarks:
    student: str
    inputs: str
    score: str
    max_score: str
    marks: list[list[str]]


@dataclass(frozen=True, slots=True)
class Delivery:
    student: str
    what: str
    version: str
    status: Literal["sending", "sent", "refused"]
    time: datetime


@dataclass(frozen=True, slots=True)
class Written:
    """A file of ours in the folder."""

    path: str
    inputs: str  # a digest of all that went into it
    content: str  # a digest of its bytes
