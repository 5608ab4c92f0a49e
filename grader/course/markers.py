"""Review files that come back. Each row was decided on the state that its file shows, which may be old."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from grader.course import decisions
from grader.course.assignment import Assignment
from grader.course.cases import issue_of
from grader.course.ties import Tying, copy_called, seat_for_pages
from grader.digests import digest
from grader.documents.results import Intake, as_points
from grader.errors import GraderError
from grader.exchange.review_file import ReturnedRow, ReviewRow
from grader.formula.numbers import Number
from grader.spec.model import Question
from grader.store.connecting import TAG
from grader.store.records import Change, Issue, Label, Override, Received, TakenRow
from grader.workers import Workers

_VERSION = re.compile(r"v(\w+)-(\d+)")
_BASIS = re.compile(r"a[0-9a-f]{6}-k[0-9a-f]{6}")


def review_version(assignment: Assignment) -> str:
    return f"v{assignment.store.memo(TAG)}-{assignment.store.highest(Change, 'number')}"


def _decision_on(entry: Received) -> tuple[str, str]:
    return f"S{entry.number}", "ignore" if entry.state == "ignored" else entry.student


def _holds_most(given: Mapping[str, str], earlier: Mapping[str, str]) -> bool:
    """Most of the earlier rows are still filled in, and at least half are as they were."""
    still, same = len(given.keys() & earlier.keys()), len(given.items() & earlier.items())
    return not earlier or (2 * still > len(earlier) and 2 * same >= len(earlier))


class ReviewReturn:
    """One file. `author` names it, and `is_shared` says that anyone may have written it, as with results/review.csv."""

    def __init__(self, assignment: Assignment, author: str, is_shared: bool, intake: Intake, workers: Workers) -> None:
        self._assignment, self._store, self._intake, self._workers = assignment, assignment.store, intake, workers
        self._author, self._is_shared = author, is_shared
        self._received = {each.number: each for each in assignment.received()}

    def apply(self, rows: Sequence[ReturnedRow]) -> None:
        """A faulty row is refused, and the others are applied."""
        versions = [found for row in rows if (found := _VERSION.fullmatch(row.cells.version))]
        tag = self._store.memo(TAG)
        if versions and all(each[1] != tag for each in versions):
            self._intake.refused.append(
                f"{self._author} is another assignment's review file, so none of it was applied."
            )
            return
        # A file that names no version may be of any age, unless it was filled in where it lies.
        unknown = self._store.change - 1 if self._is_shared else 0
        oldest = min((int(each[2]) for each in versions if each[1] == tag), default=unknown)
        if not self._is_shared:
            self._author = self._marker(rows, oldest)
        # Copies are tied last, since other rows may still call them by their codes.
        ties = [row for row in rows if row.cells.assign_to and copy_called(self._assignment, row.cells.item)]
        self._apply_all([row for row in rows if row not in ties], tag, oldest)
        if ties:
            self._tying = Tying(self._assignment)
            self._apply_all(ties, tag, oldest)
            self._tying.finish()

    def _apply_all(self, rows: Sequence[ReturnedRow], tag: str, oldest: int) -> None:
        for row in rows:
            version = _VERSION.fullmatch(row.cells.version)
            try:
                if row.problem or (version and version[1] != tag):
                    raise GraderError(row.problem or "it comes from another assignment's review file.")
                self._apply(row, int(version[2]) if version else oldest)
            except GraderError as error:
                self._intake.refused.append(f"{row.place}: {error}")

    def _marker(self, rows: Sequence[ReturnedRow], seen: int) -> str:
        """Two markers' files may be saved at one path. A file is a revision only of one whose rows it still holds."""
        given = dict(filter(None, (self._decision_in(row.cells) for row in rows)))
        earlier = self._decisions_since(seen)
        names = (self._author if place == 1 else f"{self._author} (copy {place})" for place in count(1))
        return next(name for name in names if _holds_most(given, earlier.get(name, {})))

    def _decision_in(self, cells: ReviewRow) -> tuple[str, str] | None:
        """What a row is about, and what it says."""
        try:
            if cells.points:
                student, question = self._assignment.find(cells.student_id).id, self._question(cells.question)
                label = self._assignment.layout.labels[question.name]
                return f"{student} {label}", str(decisions.read_points(cells.points, question))
            if cells.assign_to:
                entries = decisions.entries_called(list(self._received.values()), cells.item)
                return _decision_on(decisions.decided(self._assignment, entries, cells.assign_to, self._author)[0])
        except GraderError:
            pass  # it is reported when the row is applied
        return None

    def _decisions_since(self, seen: int) -> dict[str, dict[str, str]]:
        """By author, in the terms of `_decision_in`."""
        found = defaultdict[str, dict[str, str]](dict)
        for change, override in self._store.history(Override):
            if change > seen:
                found[override.author][f"{override.student} {override.label}"] = override.points
        for entry in self._received.values():
            is_decided = entry.decided_by and entry.group in (0, entry.number)
            if is_decided and self._store.history(Received, entry.number)[-1][0] > seen:
                found[entry.decided_by].update([_decision_on(entry)])
        return found

    def _question(self, text: str) -> Question:
        """The file may be from before the question was renamed."""
        layout = self._assignment.layout
        former = None if text in layout.labels else self._store.get(Label, text)
        return layout.question(former.label if former and former.label in layout.labels.values() else text)

    def _apply(self, row: ReturnedRow, seen: int) -> None:
        """`seen` is the last change that whoever filled it in can have known of."""
        cells = row.cells
        if not (cells.assign_to or cells.points):
            if cells.comment and cells.question:
                raise GraderError("there is a comment but no points. Fill in the points too.")
            return
        taken = TakenRow(
            digest(seen, cells.item, cells.student_id, cells.question, cells.points, cells.comment, cells.assign_to)
        )
        is_repeated = self._store.get(TakenRow, taken.digest) is not None
        if cells.assign_to and not cells.question:
            is_new = not is_repeated and self._assign(row, seen)
        elif cells.assign_to or not cells.question:
            raise GraderError("points need a student_id and a question, such as 1c, and assign_to needs neither.")
        else:
            is_new = self._set_points(row, seen, is_repeated)
        self._store.put([taken])
        self._intake.decisions += is_new
        self._intake.repeated += not is_new

    def _is_own(self, author: str) -> bool:
        return author == self._author and not self._is_shared

    def _set_points(self, row: ReturnedRow, seen: int, is_repeated: bool) -> bool:
        assignment, cells = self._assignment, row.cells
        student, question = assignment.find(cells.student_id).id, self._question(cells.question)
        new = decisions.override_for(assignment, student, question, cells.points, cells.comment)
        new = replace(new, author=self._author, seen=seen, basis=self._basis(cells, new.basis))
        history = self._store.history(Override, student, new.label)
        current = self._store.get(Override, student, new.label)
        is_own = current is not None and self._is_own(current.author) and not current.dispute and seen >= current.seen
        if is_repeated and not is_own:
            return False
        sheet = issue_of(assignment.layout, assignment.handout(student), new.label)
        assert sheet  # or else there would be no mark to override
        issued_in, issue = self._store.history(Issue, student, sheet)[0]
        if seen and issued_in > seen and not issue.is_tied:
            raise GraderError(f"{student} has been given new data for {new.label} since this file was written.")
        if is_own or not history or history[-1][0] <= seen or (current and current.issue < sheet):
            decisions.put_override(self._store, new)
            return new != current
        points = as_points(Number(new.points))
        if current and not current.rubric and Number(current.points) == Number(new.points):
            return False
        if current is None or current.author in (decisions.BY_COMMAND, ""):
            again = assignment.command("override", student, new.label, points)
            assignment.note(f"{row.place} is older than change {history[-1][0]}, which stands. To apply it: {again}")
            return False
        opinion = f"{points} by {self._author}" + (f" ({cells.comment})" if cells.comment else "")
        self._store.put([replace(current, dispute=" and ".join(filter(None, (current.dispute, opinion))))])
        return True

    def _basis(self, cells: ReviewRow, present: str) -> str:
        """What the person saw, which may be older than the latest answer."""
        if not _BASIS.fullmatch(cells.item):
            return present
        if not cells.version and not set(cells.item.split("-")) & set(present.split("-")):
            raise GraderError("neither its answer nor its key is this assignment's.")
        return cells.item

    def _assign(self, row: ReturnedRow, seen: int) -> bool:
        assignment, cells = self._assignment, row.cells
        if sheet := copy_called(assignment, cells.item):
            tied_in = self._store.history(Issue, sheet.student, sheet.number)[0][0]
            if sheet.is_tied and tied_in > seen:
                again = assignment.command("assign", cells.item, cells.assign_to)
                assignment.note(f"{row.place} is older than change {tied_in}, which stands. To apply it: {again}")
                return False
            self._tying.decide(sheet, cells.assign_to)
            return True
        if decisions.is_resemblance(cells.item):
            decisions.dismiss(assignment, cells.item, cells.assign_to, self._workers)
            return True
        entries = decisions.entries_called(list(self._received.values()), cells.item)
        seat_for_pages(assignment, entries, cells.assign_to)
        outcomes = decisions.decided(assignment, entries, cells.assign_to, self._author)
        changed = []
        for old, new in zip(entries, outcomes, strict=True):
            last = self._store.history(Received, old.number)[-1][0]
            is_settled = old.state == "replaced" or (old.decided_by and not self._is_own(old.decided_by))
            if (old.state, old.student) == (new.state, new.student) and old.decided_by:
                continue
            if last <= seen or not is_settled:
                changed.append(new)
            elif old.state == "replaced" or old.decided_by == decisions.BY_COMMAND:
                again = assignment.command("assign", cells.item, cells.assign_to)
                assignment.note(f"{row.place} is older than change {last}, which stands. To apply it: {again}")
            else:
                theirs = "ignore" if old.state == "ignored" else f"that it counts for {old.student}"
                reason = f"{old.decided_by} says {theirs}, and {self._author} says {cells.assign_to}"
                changed.append(replace(old, state="held", reason=reason))
        self._store.put(changed)
        self._received |= {each.number: each for each in changed}
        return bool(changed)
