"""A quiz as pools of variants, in no system's terms."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from grader.formula.numbers import Number

# Stands before a file's name in HTML, until a format says where its files lie.
FILES = "\ue010"


@dataclass(frozen=True)
class Html:
    """Maths is between `\\(…\\)` or `$$…$$`. Equal file names mean equal files."""

    text: str = ""
    files: Mapping[str, bytes] = field(default_factory=dict)

    def __add__(self, other: "Html | str") -> "Html":
        other = Html(other) if isinstance(other, str) else other
        return Html(self.text + other.text, {**self.files, **other.files})

    def with_files_at(self, address: str) -> str:
        return self.text.replace(FILES, address)


@dataclass(frozen=True)
class CreditBand:
    """The numbers from `low` to `high`, both included. The ends are terminating decimals."""

    low: Number
    high: Number
    verdict: Literal["correct", "imprecise", "mistake"]
    credit: Number
    feedback: str = ""  # plain text


@dataclass(frozen=True)
class Numeric:
    key: Number  # as on the key
    decimals: int
    bands: tuple[CreditBand, ...]  # the first that holds a number decides


@dataclass(frozen=True)
class Choice:
    options: tuple[tuple[str, bool], ...]  # plain text, and whether it is right


@dataclass(frozen=True)
class QuizPart:
    label: str
    prompt: Html
    points: Number
    answer: Numeric | Choice
    wrong_credit: Number
    solution: Html  # goes on from those of the parts before
    lone_solution: Html  # from the data on


@dataclass(frozen=True)
class QuizVariant:
    stem: Html
    parts: tuple[QuizPart, ...]


@dataclass(frozen=True)
class Pool:
    """The variants of one problem. All have the same parts."""

    number: int
    title: str
    variants: tuple[QuizVariant, ...]

    @property
    def name(self) -> str:
        return f"{self.number} {self.title}"


@dataclass(frozen=True)
class Quiz:
    ident: str  # letters and digits, the same for each export of an assignment
    title: str
    instructions: Html
    earlier_parts: str  # the words, in the students' language, before prompts that are only context
    pools: tuple[Pool, ...]

    def labels(self, is_meant: Callable[[QuizPart], bool]) -> str:
        """For a note: the parts of which some variant is meant."""
        alike = (each for pool in self.pools for each in zip(*(v.parts for v in pool.variants), strict=True))
        return ", ".join(parts[0].label for parts in alike if any(map(is_meant, parts)))
