"""Who sat which paper. A copy that was photocopied has several students, and a row may name the version."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import count, takewhile

from grader.course.assignment import Assignment
from grader.course.entries import Entries
from grader.documents.layout import Handout
from grader.errors import GraderError
from grader.exchange.identity import Identity
from grader.exchange.matching import Match, identifier_key, name_words
from grader.people import Student, sheet_code
from grader.store.records import Issue, IssuedVariant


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

    def seated(self, identity: Identity) -> Identity:
        """With the code of this person's own copy in the place of the one that it names."""
        typed = {text: code for text in identity.ids if (code := self._directory.typed_code(text))}
        person = replace(identity, ids=tuple(text for text in identity.ids if text not in typed), codes=())
        codes = {*identity.codes, *typed.values()}
        if not (person.ids or person.emails or person.name) or len(codes) > 1:
            return identity
        if codes:
            papers = [self._copies[code] for code in codes if code in self._copies]
        elif identity.version and not isinstance(self._directory.match(identity), Match):
            papers = [each for each in self._originals if each.version == identity.version_letter]
        else:
            return identity
        return replace(person, codes=(self._own_copy(papers, person),)) if papers else identity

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

    def _own_copy(self, papers: Sequence[Handout], person: Identity) -> str:
        """The person sat one of these papers. Of several, they get none, since someone else may hold it."""
        codes, first = [code for each in papers for code in self._sat_as(each.code)], papers[0]
        found = next((code for code in codes if any(_is_same(person, each) for each in self._sitters_of(code))), None)
        if found is None:
            sitters = self._sitters_of(first.code)
            may_be_theirs = len(codes) == 1 and not any(_can_be_told_apart(person, each) for each in sitters)
            found = first.code if len(papers) == 1 and (may_be_theirs or not sitters) else self._added(first)
        self._sitters_of(found).append(person)
        return found

    def _added(self, paper: Handout) -> str:
        added = add_sitting(self._assignment, paper, len(self._sat_as(paper.code)))
        self._copies[added.code], self.has_added = added, True
        self._sat_as(paper.code).append(added.code)
        return added.code

    def _sitters_of(self, code: str) -> list[Identity]:
        """What a machine read in a name box is too doubtful to tell people apart by."""
        if code not in self._sitters:
            student = self._copies[code].student
            said = [
                each.identity
                for each in self._entries.of(student.id)
                if each.state == "counted" and each.kind != "scan"
            ]
            said += (
                [] if student.is_anonymous else [Identity((student.id, student.login), (student.email,), student.name)]
            )
            people = (
                replace(each, ids=tuple(i for i in each.ids if not self._directory.typed_code(i))) for each in said
            )
            self._sitters[code] = [each for each in people if _accounts(each) or each.name]
        return self._sitters[code]


@lru_cache(maxsize=8192)
def _accounts(person: Identity) -> set[str]:
    return {identifier_key(text).lstrip("0") for text in (*person.ids, *person.emails)} - {""}


@lru_cache(maxsize=8192)
def _words(name: str) -> frozenset[str]:
    return frozenset(name_words(name))


def _is_same(one: Identity, other: Identity) -> bool:
    if _accounts(one) & _accounts(other):
        return True
    fewer, more = sorted((_words(one.name), _words(other.name)), key=len)
    return bool(fewer) and fewer <= more and not (one.ids and other.ids)


def _can_be_told_apart(one: Identity, other: Identity) -> bool:
    return bool((one.name and other.name) or (one.ids and other.ids) or (one.emails and other.emails))


def seat(assignment: Assignment, entries: Entries, identities: Sequence[Identity]) -> list[Identity]:
    if not any(
        each.codes or each.version or any(map(assignment.directory.typed_code, each.ids)) for each in identities
    ):
        return list(identities)
    seating = Seating(assignment, entries)
    seated = list(map(seating.seated, identities))
    if seating.has_added:
        assignment.forget()
        assignment.note("Several students sat one copy or version, so each of them has been given a copy of their own.")
    return seated
