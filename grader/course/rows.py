"""Recording the rows of one file: each as new, as a correction of an earlier version of itself, or as a repeat."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from grader.course.assignment import Assignment
from grader.course.cells import filled, is_unchanged
from grader.course.entries import Entries
from grader.course.keys import fitting
from grader.course.matching import SubmissionMatcher, merged
from grader.course.misfits import SEVERAL, misfit
from grader.course.surprises import is_attempt_scored_otherwise
from grader.store.records import Answers, Received

DISPUTED = "another row gives this student other answers, and nothing says which is later"
MAY_BE_ATTEMPTS = "it changes answers that were recorded before"
_SPOILING = (
    "it would turn the mostly right work of {:,} students into mostly wrong work. Check that it belongs to this "
    "assignment"
)


def disagree(rows: Sequence[Received]) -> bool:
    cells = {pair for row in rows for pair in filled(row.answers).items()}
    return len(cells) > len(dict(cells))


def joined(rows: Sequence[Received]) -> Received:
    """Rows that agree, such as one student's in a table with a row for each answer, as one."""
    if len(rows) == 1:
        return rows[0]
    answers = merged(rows) | {label: text for row in rows for label, text in row.answers.items() if text}
    return replace(rows[0], answers=answers, digest=" ".join(row.digest[:16] for row in rows))


def without_blanks(row: Received) -> Received:
    return replace(row, answers={label: text for label, text in row.answers.items() if text})


class FileRecorder:
    """A row comes with a cell for each question that its file has a column for, empty or not."""

    def __init__(self, assignment: Assignment, entries: Entries, matcher: SubmissionMatcher) -> None:
        self.assignment, self.entries, self.matcher = assignment, entries, matcher
        self.repeated = 0
        self._first = entries.next_number
        self._replaced: list[Received] = []
        matcher.harmed.clear()
        matcher.unseated.clear()

    @property
    def added(self) -> list[Received]:
        return [self.entries.by_number[number] for number in range(self._first, self.entries.next_number)]

    def add(self, row: Received, doubt: str = "") -> None:
        self.revise([], row, doubt)

    def retire(self, entries: Iterable[Received]) -> None:
        """A later version of their file says otherwise."""
        for entry in entries:
            self._replaced.append(entry)
            self.entries.update(replace(entry, state="replaced"))

    def revise(self, versions: Sequence[Received], row: Received, doubt: str = "", is_attempt: bool = False) -> None:
        """Records what `row` says otherwise than the entries for its earlier versions."""
        row = self.matcher.identified(row)
        counted = [each for each in versions if each.state == "counted"]
        if counted and counted[-1].student != row.student:  # a person has said whose it is
            owner = counted[-1].student
            row = replace(row, student=owner, issue=self.assignment.handout(owner).issue)
        stated = {label: each for each in counted for label in each.answers if self.matcher.is_current(each, label)}
        changed = {
            label: text
            for label, text in row.answers.items()
            if not is_unchanged(stated[label].answers[label] if label in stated else "", text)
            and not _was_ignored(versions, label, text, since=stated[label].number if label in stated else 0)
        }
        changed = self.matcher.news_in(replace(row, answers=changed)) if changed else {}
        held = [each for each in versions if each.state == "held"]
        same = [each for each in held if _are_alike(each.answers, changed) and not _was_disputed(each, doubt)]
        self.retire(each for each in held if each not in same[:1])
        if changed and not same:
            row = replace(row, time=row.time or next((each.time for each in held), None))
            corrects = () if is_attempt else tuple(each.number for each in counted)
            self.matcher.placed(replace(row, answers=changed, corrects=corrects), doubt)
        elif any(row.answers.values()):
            self.repeated += 1

    def hold_if_surprising(self, rows: Sequence[Received]) -> None:
        """A file that would spoil the work of most who have right work is likely another assignment's."""
        harmed, students = self.matcher.harmed, {self.matcher.row_key(row.identity) for row in rows}
        if len(harmed) > 1 and 2 * len(harmed) > len(harmed | set(filter(self._had_right_work, students))):
            self.hold_all(_SPOILING.format(len(harmed)))
        elif reason := self._losses(students) or self._misfit(rows):
            self.hold_all(reason)
        for reading, count in Counter((each.recorded_in, each.path) for each in self.matcher.unseated).items():
            rows = [each for each in self.entries.by_number.values() if (each.recorded_in, each.path) == reading]
            if count > 1 and 2 * count > len(rows):
                self._hold_together([each for each in rows if not each.decided_by], _SPOILING.format(count))

    def _losses(self, students: Collection[str]) -> str:
        """Corrections put a few cells right. They do not take right answers from many students."""
        emptied, spoiled = set[str](), set[str]()
        for entry in self.added:
            if entry.state == "counted" and entry.corrects:
                key = self.matcher.keys.as_evidence(entry.student)
                before = merged(self.entries.by_number[number] for number in entry.corrects)
                for label in fitting(before, key) - fitting(before | entry.answers, key):
                    (spoiled if entry.answers[label] else emptied).add(entry.student)
        if len(emptied) >= SEVERAL:
            return f"it would empty right answers of {len(emptied):,} students. Check that it is the latest version"
        if len(spoiled) >= SEVERAL and 2 * len(spoiled) > sum(map(self._had_right_work, students)):
            return f"it would make right answers of {len(spoiled):,} students wrong. Check its headings"
        return ""

    def _misfit(self, rows: Sequence[Received]) -> str:
        """Only of a table that nothing has counted from so far, and whose rows are not held one by one."""
        added = [each for each in self.added if each.answers]
        if len(rows) < SEVERAL or 2 * sum(each.state == "counted" for each in added) <= len(added):
            return ""
        earlier = (each for each in self.entries.by_number.values() if each.number < self._first)
        if added[0].table and any(each.table == added[0].table and each.state == "counted" for each in earlier):
            return ""
        by_student = defaultdict[str, Answers](dict)
        for row in rows:
            if any(row.answers.values()) and not (student := self.matcher.row_key(row.identity)).startswith("?"):
                by_student[student] |= {label: text for label, text in row.answers.items() if text}
        return misfit(self.matcher.keys, by_student, is_proven=any(each.is_proven for each in added))

    def ask_if_attempts(self, changes: Sequence[Received]) -> None:
        """Holds those that score otherwise as corrections than as second attempts."""
        assignment, doubtful = self.assignment, []
        for entry in changes:
            others = [each for each in self.entries.counted(entry.student) if each.number != entry.number]
            if is_attempt_scored_otherwise(assignment.layout, assignment.handout(entry.student), others, entry):
                doubtful.append(entry)
        if doubtful:
            accept, attempt = (
                assignment.command("assign", f"F{doubtful[0].number}", word) for word in ("accept", "attempt")
            )
            reason = (
                f"{MAY_BE_ATTEMPTS}, for {len(doubtful):,} student(s). If these are corrections, run {accept}; if "
                f"second attempts, run {attempt}"
            )
            self._hold_together(doubtful, reason)
            self.matcher.harmed.difference_update(each.student for each in doubtful)

    def _had_right_work(self, student: str) -> bool:
        earlier = merged(each for each in self.entries.counted(student) if each.number < self._first)
        return bool(earlier) and self.matcher.keys.are_mostly_right(earlier, student)

    def hold_all(self, reason: str) -> None:
        for entry in self._replaced:
            self.entries.update(entry)
        self._hold_together(self.added, reason)

    def _hold_together(self, rows: Sequence[Received], reason: str) -> None:
        for entry in rows:
            if entry.state != "replaced":
                kept = reason if entry.answers else entry.reason
                self.entries.update(replace(entry, state="held", reason=kept, group=rows[0].number))


def _was_ignored(versions: Sequence[Received], label: str, text: str, since: int) -> bool:
    ignored = [each for each in versions if each.state == "ignored" and each.number > since]
    return any(label in each.answers and is_unchanged(each.answers[label], text) for each in ignored)


def _are_alike(old: dict[str, str], new: dict[str, str]) -> bool:
    return old.keys() == new.keys() and all(is_unchanged(text, new[label]) for label, text in old.items())


def _was_disputed(held: Received, doubt: str) -> bool:
    """Whether it was held for a second row, which is now gone."""
    return held.reason == DISPUTED != doubt
