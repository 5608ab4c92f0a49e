"""What goes on paper. Fields called Markdown are already translated; all others are plain text."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from grader.content import Block
from grader.people import Student
from grader.phrases import Phrases

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Look:
    """What every page of an assignment shares."""

    title: str
    course: str = ""
    due: str = ""
    instructions: str = ""  # Markdown
    paper: Literal["a4", "letter"] = "a4"
    logo: str = ""  # a key of `files`
    say: Phrases = field(default_factory=Phrases)
    # Images and `theme/…` overrides, by POSIX path from the spec's folder. Pages can load nothing else.
    files: Mapping[str, bytes] = field(default_factory=dict)
    language: str = "en"  # which voice a screen reader takes
    duration: str = ""
    has_cover: bool = False  # a sheet's title, duration and instructions have the first page to themselves


@dataclass(frozen=True)
class Asked:
    """A question as the sheet puts it. Nothing here tells the answer."""

    label: str  # "1c", also the name of its form field
    prompt: str  # Markdown
    points: str
    kind: Literal["number", "interval", "choice", "multiple", "formula", "manual"] = "number"
    hint: str = ""  # "3 decimals", or the names that a formula may use
    unit: str = ""
    choices: tuple[str, ...] = ()
    lines: int = 0  # room for working
    letters: tuple[str, ...] = ()  # by which the options may be called


@dataclass(frozen=True)
class WorkedAnswer:
    answer: str  # Markdown
    accepted: str = ""  # "2.0550 to 2.0565"
    steps: tuple[Block, ...] = ()
    # The steps again, divided: what holds the student's numbers, and what is the same for the whole class.
    calculation: tuple[Block, ...] = ()
    method: tuple[Block, ...] = ()
    closing: tuple[Block, ...] = ()  # the author's solution to the whole problem, after its last answer


@dataclass(frozen=True)
class Marked:
    typed: str
    read_as: str
    verdict: str  # a name from the verdict table, such as "follow_through"
    points: str
    reason: str
    pictures: tuple["Image", ...] = ()  # of the student's own writing


@dataclass(frozen=True)
class Part:
    """A sheet has only `asked`; a key adds `solution`; feedback adds `marked`, and `solution` where shown."""

    asked: Asked
    solution: WorkedAnswer | None = None
    marked: Marked | None = None


@dataclass(frozen=True)
class ProblemPage:
    number: int
    title: str
    points: str
    text: tuple[Block, ...]
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Paper:
    """Feedback opens with the marks of all its parts, and then has only the problems and parts with a solution."""

    kind: Literal["sheet", "key", "feedback"]
    student: Student  # an anonymous copy has no name and its code for an id, and gets boxes for both
    code: str
    points: str  # the most that can be earned
    problems: tuple[ProblemPage, ...]
    score: str = ""  # feedback only
    notices: tuple[str, ...] = ()  # such as "Solutions are withheld for now."
    version: str = ""  # a letter, where the class sits several versions of an exam


def verdict_name(verdict: str, say: Phrases) -> str:
    return {
        "correct": say("Correct"),
        "follow_through": say("Follows through"),
        "imprecise": say("Imprecise"),
        "mistake": say("Wrong method"),
        "partly_right": say("Partly right"),
        "wrong": say("Wrong"),
        "blank": say("No answer"),
        "unreadable": say("Unreadable"),
        "pending": say("Not marked yet"),
        "by_hand": say("Marked by hand"),
    }[verdict]
