"""Tying anonymous copies to the roster. A machine only suggests whose a copy is, and a person decides."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from functools import cached_property
from typing import Any

from grader.course.assignment import Assignment
from grader.course.matching import merged
from grader.course.sittings import add_sitting
from grader.documents.layout import Handout
from grader.documents.results import ReviewItem
from grader.errors import GraderError
from grader.exchange.identity import Identity
from grader.exchange.matching import Directory, Match, name_words
from grader.people import Student
from grader.store import records
from grader.store.records import Concern, Dismissal, Enrolled, Issue, IssuedVariant, Received, TableCopy

NOBODY = "nobody"
_LEAST_LIKENESS = 0.3  # the share of letter pairs that a written name or id has in common with the roster's
_COMMON = 300  # a pair that so many students have tells nothing
DOUBLED = "Further pages with its code are held, so two students may have used it. Place those first."
ADVICE = "Under assign_to, write accept for the suggestion, or the student's id."


def roster_of(assignment: Assignment) -> list[Student]:
    """Everyone whose a copy can be."""
    enrolled = {each.id: Student(*astuple(each)) for each in assignment.store.all(Enrolled)}
    return list(
        ({each.id: each for each in assignment.store.all(Student) if not each.is_anonymous} | enrolled).values()
    )


def absentees(assignment: Assignment) -> list[Student]:
    return [each for each in assignment.store.all(Enrolled) if each.id not in assignment.handouts]


def how_to_tie(assignment: Assignment) -> str:
    if roster_of(assignment):
        return f"Confirm whose each is at the desk, or in results/review.csv after {assignment.command('grade')}."
    return f"Give the class list first, with `grader build SPEC --roster FILE --out {assignment.name}`."


class Suggester:
    """Its suggestions do not depend on other ties, so `accept` means the one that was shown."""

    def __init__(self, assignment: Assignment) -> None:
        self._sheets, self.roster = assignment.directory, Directory(roster_of(assignment))

    def written_on(self, work: Sequence[Received]) -> Identity:
        """What was typed counts before what a machine read."""
        said = sorted((each for each in work if each.state == "counted"), key=lambda each: each.kind != "scan")
        ids = [text for each in said for text in each.identity.ids if not self._sheets.typed_code(text)]
        emails, names = [text for each in said for text in each.identity.emails], [each.identity.name for each in said]
        return Identity(tuple(ids[-1:]), tuple(emails[-1:]), next(filter(None, reversed(names)), ""))

    def suggestion(self, written: Identity) -> Student | None:
        match = self.roster.match(written) if written.says_who else None
        if isinstance(match, Match):
            return self.roster.students[match.student_id]
        if match and match.involved:
            return None  # the name and the id are two students'
        likeness: dict[str, float] = defaultdict(float)
        for field, text in enumerate((written.name, "".join(written.ids))):
            pairs = _pairs(text)
            holders = (self._holders[field].get(pair, ()) for pair in pairs)
            for student, shared in Counter(each for found in holders if len(found) < _COMMON for each in found).items():
                own = _pairs((self.roster.students[student].name, student)[field])
                likeness[student] += shared / max(len(pairs), len(own))
        best, second, *_ = [*sorted(likeness.values(), reverse=True), 0, 0]
        return (
            self.roster.students[max(likeness, key=likeness.__getitem__)]
            if best > max(second, _LEAST_LIKENESS)
            else None
        )

    @cached_property
    def _holders(self) -> list[dict[str, list[str]]]:
        holders: list[dict[str, list[str]]] = [defaultdict(list), defaultdict(list)]
        for student in self.roster.students.values():
            for field, text in enumerate((student.name, student.id)):
                for pair in _pairs(text):
                    holders[field][pair].append(student.id)
        return holders


def _pairs(text: str) -> set[str]:
    """`Li` has ` l`, `li` and `i `. A misread letter spoils only two of them, and the order of words none."""
    return {f" {word} "[place : place + 2] for word in name_words(text[:200]) for place in range(len(word) + 1)}


def tie_items(assignment: Assignment, received: Sequence[Received]) -> Iterator[ReviewItem]:
    work = defaultdict[str, list[Received]](list)
    for entry in received:
        if entry.state == "counted" and assignment.handouts[entry.student].student.is_anonymous:
            work[entry.student].append(entry)
    suggester = Suggester(assignment) if work else None
    doubled = {each.student for each in received if each.page and each.state == "held"}
    dismissed = {each.item for each in assignment.store.all(Dismissal)}
    for copy, entries in work.items() if suggester and suggester.roster.students else ():
        assert suggester
        if not any(each.files for each in entries) and not any(merged(entries).values()):
            continue  # its row was emptied
        written = suggester.written_on(entries)
        suggested = None if copy in doubled else suggester.suggestion(written)
        says = f"It says {str(written)!r}." if written.says_who else "No name or id could be read on it."
        says += f" {DOUBLED}" if copy in doubled else ""
        reason = f"Whose is the copy {copy}? {says}" + (f" Suggested: {suggested.title}." if suggested else "")
        advice = ADVICE if suggested else "Under assign_to, write the student's id."
        if copy not in dismissed:
            yield ReviewItem(
                "copy",
                copy,
                f"{reason} {advice}",
                Student(copy),
                submitted=str(written),
                advice=advice,
                entries=tuple(entries),
                suggested=suggested,
            )


def copy_called(assignment: Assignment, item: str) -> Issue | None:
    """The sheet with this code, if it was printed as an anonymous copy."""
    sheets = assignment.store.where(Issue, "code", item.strip().upper())
    return next((each for each in sheets if each.is_tied or each.student == each.code), None)


class Tying:
    """Decisions on copies within one change. Call `finish` after the last."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._suggester = assignment, Suggester(assignment)
        assignment.forget()  # so that each student is read afresh
        self._moved: dict[str, str] = {}

    def decide(self, sheet: Issue, decision: str) -> None:
        """`decision` is a student, `accept` for the suggestion, `nobody` to untie it, or `ignore`."""
        assignment = self._assignment
        if decision.strip().casefold() == "ignore":
            assignment.store.put([Dismissal(sheet.code)])
        elif (student := self._student(sheet, decision)).id != sheet.student:
            if sheet.is_tied and (later := assignment.handout(sheet.student)).issue > sheet.number:
                change = assignment.store.history(Issue, sheet.student, later.issue)[0][0]
                raise GraderError(
                    f"{later.student.title} has been given the sheet {later.code} since, which would move with this "
                    f"copy. Undo that first: {assignment.command('undo', change)}"
                )
            if assignment.store.get(Student, student.id):
                _refuse_if_taken(assignment, assignment.handout(student.id), sheet)
            _move(assignment, sheet, student)
            first = next((key for key, each in self._moved.items() if each == sheet.student), sheet.student)
            self._moved[first] = student.id

    def _student(self, sheet: Issue, decision: str) -> Student:
        word, suggester = decision.strip().casefold(), self._suggester
        if word == NOBODY:
            return Student(sheet.code)
        if not suggester.roster.students:
            raise GraderError(f"This assignment has no roster. {how_to_tie(self._assignment)}")
        if word != "accept":
            return suggester.roster.find(decision)
        work = self._assignment.received(sheet.student)
        suggested = suggester.suggestion(suggester.written_on(work))
        if suggested is None or any(each.page and each.state == "held" for each in work):
            raise GraderError(f"Nobody is suggested for the copy {sheet.code}. Give the student's id.")
        return suggested

    def finish(self) -> None:
        """A later version of a table must still be known by its rows."""
        store = self._assignment.store
        for copy in store.all(TableCopy) if self._moved else ():
            store.put([replace(copy, rows={self._moved.get(key, key): cells for key, cells in copy.rows.items()})])
        self._assignment.forget()


def seat_for_pages(assignment: Assignment, entries: Sequence[Received], decision: str) -> None:
    """Work on a photocopy may belong to someone on the roster who has no sheet yet. They get one with its data."""
    sheets = [sheet for each in entries for code in each.identity.codes if (sheet := copy_called(assignment, code))]
    student = Directory(absentees(assignment)).called(decision) if sheets else None
    if student:
        added = add_sitting(assignment, assignment.handout(sheets[0].student))
        tying = Tying(assignment)
        tying.decide(assignment.store.all(Issue, added.code)[0], student.id)
        tying.finish()


def _refuse_if_taken(assignment: Assignment, theirs: Handout, sheet: Issue) -> None:
    is_tied = copy_called(assignment, theirs.code) is not None
    if is_tied or any(each.state == "counted" and each.answers for each in assignment.received(theirs.student.id)):
        remedy = f" If that one is not theirs: {assignment.command('assign', theirs.code, NOBODY)}" if is_tied else ""
        raise GraderError(
            f"{theirs.student.title} has work on the sheet {theirs.code} already, so {sheet.code} was not tied.{remedy}"
        )


def _move(assignment: Assignment, sheet: Issue, student: Student) -> None:
    """The copy, with any later sheets and all that was recorded on them, becomes this student's newest."""
    store, old, new = assignment.store, sheet.student, student.id
    shift = store.highest(Issue, "number", new) + 1 - sheet.number
    problems = assignment.handout(old).variants.keys()
    for variant in store.all(IssuedVariant, new):
        if variant.problem not in problems:  # another problem of a pool
            store.delete(IssuedVariant, new, variant.problem)
    store.put([student])
    for issue in store.all(Issue, old):
        if issue.number >= sheet.number:
            store.delete(Issue, old, issue.number)
            is_tied = issue.code == sheet.code and not student.is_anonymous
            store.put([replace(issue, student=new, number=issue.number + shift, is_tied=is_tied)])
    on_sheets: tuple[type[Any], ...] = (IssuedVariant, records.Override, records.KeptPoints, records.Appeal)
    if sheet.is_tied:
        store.delete(records.Appeal, old)  # they asked about a paper that was not theirs
    store.delete(records.Score, old)
    for record in [each for kind in on_sheets for each in store.all(kind, old) if each.issue >= sheet.number]:
        store.remove(record)
        store.put([replace(record, student=new, issue=record.issue + shift)])
    work = [each for each in store.where(Received, "student", old) if each.issue >= sheet.number]
    store.put(replace(each, student=new, issue=each.issue + shift) for each in work)
    if store.all(Issue, old):  # they keep the sheet that they had before
        return
    store.delete(Student, old)
    about_them: tuple[type[Any], ...] = (records.Excuse, records.Extension, Concern)
    for record in [each for kind in about_them for each in store.all(kind, old)]:
        store.remove(record)
        store.put([replace(record, student=new)])
