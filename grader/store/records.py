"""What the store holds. Each record is a table, whose columns are its fields.

Questions go by their printed labels here, since a label outlives a change of the question's name.
"""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from grader.exchange.identity import Identity
from grader.people import Student
from grader.sheet_map import SheetMap

Answers = dict[str, str]  # by label
# `online` is what a student did on their own page, and `link` made or replaced links.
ChangeKind = Literal["record", "undo", "send", "upgrade", "online", "link"]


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
    version: str = ""  # a letter, where others have the same data
    is_tied: bool = False  # it was printed as an anonymous copy, and a person has said whose it is


@dataclass(frozen=True, slots=True)
class Enrolled(Student):
    """Someone on the roster of an exam with anonymous copies. They are a `Student` once a copy is tied to them."""


@dataclass(frozen=True, slots=True)
class IssuedVariant:
    student: str
    problem: str
    issue: int
    data: str  # as `as_json` writes them, which also tells two students' data apart
    decimals: dict[str, int]  # by question id
    carry: int | None  # the significant digits that the sheet tells its student to keep


@dataclass(frozen=True, slots=True)
class Printing:
    """A sheet as it was printed once. Paper outlasts an undo or a new wording, so this does too."""

    code: str
    digest: str  # as in its corner codes
    sheet_map: SheetMap


@dataclass(frozen=True, slots=True)
class Received:
    """Something that was handed in.

    Its kind says who vouches for it: the instructor for a `table` row, a `form` for its rows and their times, and
    only the student for a `file`. Nothing could be read from an `unread` file, and a `remark` is about a part of one.
    An `online` entry came through the student's own link, a `scan` is one page of paper, and staff typed a
    `desk` entry in.
    """

    number: int
    recorded_in: int  # a change
    kind: Literal["table", "form", "file", "unread", "remark", "online", "scan", "desk"]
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
    files: dict[str, list[str]] = field(default_factory=dict)  # by label: kept files that show the answer
    # By label, the answers that only a machine has read: why it is in doubt, or an empty text where it is confident.
    unconfirmed: dict[str, str] = field(default_factory=dict)
    page: int = 0  # a scan's number within its sheet, once it is placed
    has_stray_writing: bool = False  # it is a page with writing outside its questions
    awaits: tuple[str, ...] = ()  # in a remark that a page is missing, the labels on that page

    @property
    def is_unread(self) -> bool:
        return self.kind == "unread" or (self.kind == "scan" and not self.page)


@dataclass(frozen=True, slots=True)
class Confirmation:
    """A person's word on what a scanned box says. It is apart from its entry, so that each can be undone alone."""

    entry: int
    label: str
    text: str
    author: str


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
    rubric: tuple[str, ...] = ()  # the ids of items, whose points are added to `points`
    is_marking: bool = False  # it says what the work is worth, so lateness still costs


@dataclass(frozen=True, slots=True)
class RubricItem:
    """An item that was added while marking, or one of the spec's that was changed."""

    label: str
    id: str
    text: str
    points: str  # an exact fraction, negative for a deduction
    in_spec: str = ""  # its points in the spec at the time. Once the spec has others, those count


@dataclass(frozen=True, slots=True)
class Appeal:
    """A student asks for a second look at one answer."""

    student: str
    label: str
    issue: int
    text: str
    time: datetime
    is_answered: bool = False
    reply: str = ""  # where the mark was left as it was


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
class Link:
    """A student's way to their page. No undo brings back one that was replaced."""

    student: str
    token: str


@dataclass(frozen=True, slots=True)
class StaffLink:
    name: str
    token: str
    is_instructor: bool = False
    sections: tuple[str, ...] = ()  # a marker's share. None named means all
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Draft:
    """What a student has typed or attached, and not handed in."""

    student: str
    code: str  # of their sheet
    answers: Answers
    files: dict[str, list[str]]
    time: datetime


@dataclass(frozen=True, slots=True)
class Attachment:
    """A file that a student sent from their page."""

    student: str
    file: str  # its name among the kept files
    name: str  # as the student called it
    size: int
    previews: tuple[str, ...]  # an image of each page, which is all that a browser is shown


@dataclass(frozen=True, slots=True)
class Written:
    """A file of ours in the folder."""

    path: str
    inputs: str  # a digest of all that went into it
    content: str  # a digest of its bytes
