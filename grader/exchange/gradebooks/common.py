"""What every gradebook needs: whose row is whose, which column, and on what scale."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from grader.errors import GraderError
from grader.exchange.columns import value, values
from grader.exchange.identity import Identity
from grader.exchange.matching import Directory, Match
from grader.exchange.roster import ClassList
from grader.exchange.tables import Row, heading_key
from grader.exchange.writing import guard, plain_csv
from grader.people import Student

EXCUSED = "EX"  # in the place of a score; only Canvas takes it
_EXCUSED = {"ex", "excused", "exempt"}
_NAMED_IN_A_NOTE = 10


@dataclass(frozen=True, slots=True)
class Column:
    heading: str  # as the system wants it back
    title: str
    index: int | None = None  # None for a new column
    maximum: Decimal | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    """A row of the export whose student we know."""

    student_id: str
    row: Row
    listed: Student  # as the export has them
    school_id: str  # unlike `listed.id`, never another identifier in its place


@dataclass
class Transfer:
    """One assignment's scores on their way into one export."""

    export: ClassList
    entries: list[Entry]  # the students who have a score
    scores: Mapping[str, str]
    title: str
    max_score: Decimal
    wanted: str | None  # the column that the instructor named
    exported: Mapping[str, Collection[str]] | None  # each student's earlier grades from us; None to replace any
    notes: list[str] = field(default_factory=list)
    locked: set[str] = field(default_factory=set)
    written: dict[str, str] = field(default_factory=dict)
    present: dict[str, str] = field(default_factory=dict)  # the grades that the export shows

    def choose(self, columns: Sequence[Column]) -> Column | None:
        """The export's column for this assignment, or None where a new one is needed."""
        sought = self.wanted or self.title
        fitting = [column for column in columns if column.heading == sought] or [
            column for column in columns if heading_key(sought) in map(heading_key, (column.title, column.heading))
        ]
        if not fitting and not self.wanted:
            fitting = [column for column in columns if _alike(column.title, sought)]
        if len(fitting) == 1:
            self.notes.append(f"The scores go into the column “{fitting[0].heading}”.")
            return fitting[0]
        if fitting or (self.wanted and columns):
            headings = "; ".join(f"“{column.heading}”" for column in fitting or columns)
            amount = "several columns" if fitting else "no column"
            raise GraderError(
                f"{self.export.table.name} has {amount} for “{sought}”. Name the one to fill: {headings}."
            )
        self.notes.append(
            f"{self.export.table.name} has no grade column for “{sought}”, so the file holds a new one. "
            f"Check on import that it is worth {self.max_score:f} points."
        )
        return None

    @property
    def new_title(self) -> str:
        return self.wanted or self.title

    def keep_identified(self, identified: Iterable[Entry], needed: str) -> None:
        """Leave out the students whom the system could not recognise."""
        kept = list(identified)
        if self.entries and not kept:
            raise GraderError(
                f"{self.export.table.name} has no {needed}, which the import needs. "
                "Download the gradebook from the system and give that file, or add the column."
            )
        if len(kept) < len(self.entries):
            self.notes.append(f"Left out for want of {needed}: {len(self.entries) - len(kept)}.")
        self.entries = kept

    def grades(self, column: Column, keep_others: bool = False) -> list[tuple[Entry, str]]:
        """Each grade to write, on the column's own scale. An excused student stays excused.

        With `keep_others`, so does a grade that somebody has entered there by hand.
        """
        maximum = column.maximum
        rescale = bool(maximum and self.max_score and maximum != self.max_score)
        if rescale:
            self.notes.append(
                f"The column is out of {maximum} and the assignment out of {self.max_score:f}, "
                "so the scores were scaled to keep each student's percentage. "
                "For unscaled points, change the column's maximum and export it again."
            )
        elif maximum == 0:
            self.notes.append("The column is worth 0 points, so the scores are written unscaled.")
        grades, excused, replaced, kept = [], [], [], []
        for entry in self.entries:
            if entry.student_id in self.locked:
                continue
            if self.scores[entry.student_id] == EXCUSED:
                grades.append((entry, EXCUSED))
                continue
            grade = Decimal(self.scores[entry.student_id])
            if rescale and maximum:
                grade = (grade * maximum / self.max_score).quantize(Decimal("0.01"), ROUND_HALF_UP)
            present = "" if column.index is None else entry.row.cells[column.index]
            if present.casefold() in _EXCUSED:
                excused.append(entry)
                continue
            shown = number(present)
            if shown is not None:
                self.present[entry.student_id] = str(shown)
            if shown is not None and shown != grade:
                if keep_others and not self._may_replace(entry, shown, grade):
                    kept.append(entry)
                    continue
                replaced.append(entry)
            grades.append((entry, f"{grade:f}"))
        self.note_about(excused, "Excused in the gradebook, and left so")
        self.note_about(replaced, "The import will replace a different grade for")
        self.note_about(kept, "Given another grade in the gradebook, and left so unless you add --overwrite")
        self.written = {entry.student_id: grade for entry, grade in grades}
        return grades

    def _may_replace(self, entry: Entry, shown: Decimal, grade: Decimal) -> bool:
        """A gradebook shows two decimals of what it was given."""
        if self.exported is None:
            return True
        earlier = [*map(Decimal, self.exported.get(entry.student_id, ())), grade]
        return any(abs(each - shown) <= Decimal("0.005") for each in earlier)

    def note_about(self, entries: Sequence[Entry], text: str) -> None:
        if entries:
            more = len(entries) - _NAMED_IN_A_NOTE
            named = ", ".join(entry.student_id for entry in entries[:_NAMED_IN_A_NOTE])
            self.notes.append(f"{text}: {named}{f' and {more} more' if more > 0 else ''}.")


def match_entries(export: ClassList, directory: Directory) -> list[Entry]:
    """The export's rows that belong to our students. Names play no part."""
    entries: dict[str, Entry] = {}
    for row, listed in export.entries:
        ids = tuple(text for role in ("id", "login", "email") for text in values(row.cells, export.roles, role))
        found = directory.match(Identity(ids=ids, canvas_id=listed.canvas_id, moodle_id=listed.moodle_id))
        if not isinstance(found, Match):
            continue
        if earlier := entries.get(found.student_id):
            raise GraderError(
                f"{export.table.place(row)}: student {found.student_id} is also in row {earlier.row.line}. "
                "Remove one of the rows."
            )
        entries[found.student_id] = Entry(found.student_id, row, listed, value(row.cells, export.roles, "id"))
    return list(entries.values())


def number(text: str) -> Decimal | None:
    """A number as a gradebook prints it in any language. The last mark is the decimal one."""
    parts = re.fullmatch(r"(-?\d+(?:[.,\s]\d{3})*?)(?:[.,](\d+))?", text.strip())
    return Decimal(re.sub(r"[.,\s]", "", parts[1]) + "." + (parts[2] or "")) if parts else None


def import_file(rows: Iterable[Sequence[str]], *, bom: bool = False, quote_all: bool = False) -> bytes:
    return plain_csv(([guard(cell) for cell in row] for row in rows), bom=bom, quote_all=quote_all)


def _alike(one: str, other: str) -> bool:
    """Whether one title starts the other. "Quiz 1" starts "Quiz 1: regression", but not "Quiz 1.2"."""
    short, long = sorted((re.findall(r"[^\W\d_]+|\d+", title.casefold()) for title in (one, other)), key=len)
    return bool(short) and long[: len(short)] == short and not "".join(long[len(short) :][:1]).isdigit()
