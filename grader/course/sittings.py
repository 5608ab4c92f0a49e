"""Who sat which paper. A copy that was photocopied has several students, and a row may name the version."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import count, takewhile
from typing import NamedTuple

from grader.course.assignment import Assignment
from grader.course.cells import filled
from grader.course.entries import Entries
from grader.documents.layout import Handout
from grader.errors import GraderError
from grader.exchange.identity import Identity
from grader.exchange.matching import Match, identifier_key, name_words
from grader.exchange.submissions import Submission
from grader.people import Student, sheet_code
from grader.store.records import Issue, IssuedVariant, Received

_ALIKE = 0.7


def further_code(code: str, place: int) -> str:
    """For the further students who sat one copy, from 1."""
    return sheet_code(code, "sitting", str(place))


def versions_held(assignment: Assignment) -> dict[str, Handout]:
    """A sheet of each version, by its letter."""
    return {each.version: each for each in assignment.handouts.values() if each.version}


def set_version(assignment: Assignment, student: str, letter: str, versions: Mapping[str, Handout]) -> None:
    """The student sat that version, whichever they were dealt. All their answers are marked on it."""
    store, held = assignment.store, assignment.handout(student)
    if letter == held.version:
        return
    model = versions.get(letter)
    if model is None:
        letters = ", ".join(sorted(versions))
        raise GraderError(f"No sheet has the version '{letter}'." + (f" There are {letters}." if letters else ""))
    for problem in held.variants.keys() - model.variants.keys():
        store.delete(IssuedVariant, student, problem)
    issues = {key: each.issue for key, each in held.variants.items()}
    variants = {
        key: replace(each, student=student, issue=issues.get(key, held.issue)) for key, each in model.variants.items()
    }
    store.put(variants.values())
    store.put(replace(each, version=letter) for each in store.all(Issue, student, held.issue))
    assignment.handouts[student] = replace(held, variants=variants, version=letter)


def add_sitting(assignment: Assignment, handout: Handout, first_place: int = 1) -> Handout:
    """A new anonymous copy with this one's data. The caller makes the assignment forget its students."""
    store = assignment.store
    code = next(
        each
        for place in count(first_place)
        if not store.where(Issue, "code", each := further_code(handout.code, place))
    )
    variants = {key: replace(each, student=code, issue=1) for key, each in handout.variants.items()}
    (sheet,) = store.all(Issue, handout.student.id, handout.issue)
    store.put([Student(code)])
    store.put([Issue(code, 1, code, sheet.time, handout.version)])
    store.put(variants.values())
    return Handout(Student(code), 1, code, variants, handout.version)


class _Claim(NamedTuple):
    """A row that names a person, and the papers of which they sat one."""

    row: Submission
    person: Identity
    papers: Sequence[Handout]


class Seating:
    """Gives each person whom the rows of one file name a copy of their own."""

    def __init__(self, assignment: Assignment, entries: Entries) -> None:
        self._assignment, self._entries, self._directory = assignment, entries, assignment.directory
        tied = {each.code for each in assignment.store.all(Issue) if each.is_tied}
        handouts = assignment.handouts.values()
        self._copies = {each.code: each for each in handouts if each.student.is_anonymous or each.code in tied}
        self._sitters: dict[str, list[Identity]] = {}
        self._chains: dict[str, list[str]] = {}
        self.has_added = False

    def seated(self, rows: Sequence[Submission]) -> list[Identity]:
        """The rows' identities, with the code of each person's own copy in the place of the one that they name."""
        claims = [self._claim(row) for row in rows]
        known = [claim and self._known_copy(claim) for claim in claims]
        taken = set(filter(None, known))
        tables = {entry.table for code in taken for entry in self._work_on(code)} - {0}
        identities = []
        for row, claim, code in zip(rows, claims, known, strict=True):
            if claim is None:
                identities.append(row.identity)
                continue
            code = code or self._known_copy(claim) or self._corrected(claim, taken, tables) or self._new_copy(claim)
            taken.add(code)
            self._sitters_of(code).append(claim.person)
            student = self._copies[code].student
            # A person has said whose a tied copy is, whatever slip its row still has.
            person = (
                claim.person if student.is_anonymous else replace(claim.person, ids=(student.id,), emails=(), name="")
            )
            identities.append(replace(person, codes=(code,)))
        return identities

    def _claim(self, row: Submission) -> _Claim | None:
        identity = row.identity
        typed = {text: code for text in identity.ids if (code := self._directory.typed_code(text))}
        person = replace(identity, ids=tuple(text for text in identity.ids if text not in typed), codes=())
        codes, papers = {*identity.codes, *typed.values()}, []
        if len(codes) == 1:
            papers = [self._copies[code] for code in codes if code in self._copies]
        elif not codes and identity.version:
            papers = [each for each in self._originals if each.version == identity.version_letter]
        claim = _Claim(row, person, papers)
        if not (papers and (person.ids or person.emails or person.name)):
            return None
        has_own_sheet = not codes and isinstance(self._directory.match(identity), Match)
        return None if has_own_sheet and not self._known_copy(claim) else claim

    @cached_property
    def _originals(self) -> list[Handout]:
        """The copies that were printed."""
        further = {code for each in self._copies for code in self._sat_as(each)[1:]}
        return [each for code, each in self._copies.items() if code not in further]

    def _sat_as(self, code: str) -> list[str]:
        """A copy's code, and those of the further students who sat it."""
        if code not in self._chains:
            further = takewhile(self._copies.__contains__, (further_code(code, place) for place in count(1)))
            self._chains[code] = [code, *further]
        return self._chains[code]

    def _codes(self, claim: _Claim) -> list[str]:
        return [code for each in claim.papers for code in self._sat_as(each.code)]

    def _known_copy(self, claim: _Claim) -> str | None:
        is_theirs = (
            code for code in self._codes(claim) for each in self._sitters_of(code) if _is_same(claim.person, each)
        )
        return next(is_theirs, None)

    def _corrected(self, claim: _Claim, taken: Collection[str], tables: Collection[int]) -> str | None:
        """The copy of a row that this table had and now lacks, with a like name and mostly the same answers."""
        labels = self._assignment.layout.labels
        cells = filled({labels[name]: text for name, text in claim.row.answers.items()}).items()
        for code in (each for each in self._codes(claim) if each not in taken):
            rows = [each for each in self._work_on(code) if each.table in tables or each.path == claim.row.origin.path]
            before = filled({label: text for each in rows for label, text in each.answers.items()}).items()
            if rows and _is_like(claim.person, rows[-1].identity) and 2 * len(before & cells) > len(before):
                self._entries.update(replace(rows[-1], identity=replace(claim.person, codes=(code,))))
                return code
        return None

    def _new_copy(self, claim: _Claim) -> str:
        """Of several printed papers the person gets none, since someone else may hold it."""
        first, sitters = claim.papers[0], self._sitters_of(claim.papers[0].code)
        may_be_theirs = len(self._codes(claim)) == 1 and not any(
            _can_be_told_apart(claim.person, each) for each in sitters
        )
        return first.code if len(claim.papers) == 1 and (may_be_theirs or not sitters) else self._added(first)

    def _work_on(self, code: str) -> list[Received]:
        """What a machine read in a name box is too doubtful to tell people apart by, so scans are left out."""
        work = self._entries.of(self._copies[code].student.id)
        return [each for each in work if each.state in ("counted", "held") and each.kind != "scan"]

    def _added(self, paper: Handout) -> str:
        added = add_sitting(self._assignment, paper, len(self._sat_as(paper.code)))
        self._copies[added.code], self.has_added = added, True
        self._sat_as(paper.code).append(added.code)
        return added.code

    def _sitters_of(self, code: str) -> list[Identity]:
        if code not in self._sitters:
            student, said = self._copies[code].student, [each.identity for each in self._work_on(code)]
            if not student.is_anonymous:
                said.append(Identity((student.id, student.login), (student.email,), student.name))
            is_code = self._directory.typed_code
            people = (replace(each, ids=tuple(text for text in each.ids if not is_code(text))) for each in said)
            self._sitters[code] = [each for each in people if _accounts(each) or each.name]
        return self._sitters[code]


@lru_cache(maxsize=8192)
def _accounts(person: Identity) -> set[str]:
    return {identifier_key(text).lstrip("0") for text in (*person.ids, *person.emails)} - {""}


@lru_cache(maxsize=8192)
def _words(name: str) -> frozenset[str]:
    return frozenset(name_words(name))


def _is_same(one: Identity, other: Identity) -> bool:
    """A mistyped id may be a classmate's, so two names that share nothing are two people."""
    if _accounts(one) & _accounts(other):
        return not (one.name and other.name) or _is_like(one, other)
    fewer, more = sorted((_words(one.name), _words(other.name)), key=len)
    return bool(fewer) and fewer <= more and not (one.ids and other.ids)


def _is_like(one: Identity, other: Identity) -> bool:
    """By a word of their names or most of its letters, or without names by most of their ids'."""
    first, second = (one.name, other.name) if one.name and other.name else (" ".join(one.ids), " ".join(other.ids))
    likeness = SequenceMatcher(None, first.casefold(), second.casefold()).ratio()
    return bool(_words(first) & _words(second)) or likeness > _ALIKE


def _can_be_told_apart(one: Identity, other: Identity) -> bool:
    return bool((one.name and other.name) or (one.ids and other.ids) or (one.emails and other.emails))


def seat(assignment: Assignment, entries: Entries, rows: Sequence[Submission]) -> list[Identity]:
    identities = [each.identity for each in rows]
    if not any(
        each.codes or each.version or any(map(assignment.directory.typed_code, each.ids)) for each in identities
    ):
        return identities
    seating = Seating(assignment, entries)
    seated = seating.seated(rows)
    if seating.has_added:
        assignment.forget()
        assignment.note("Several students sat one copy or version, so each of them has been given a copy of their own.")
    return seated
