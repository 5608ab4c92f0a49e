"""From what a submission says about its author to one student, or to the reason why not."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.errors import GraderError
from grader.exchange.identity import Identity
from grader.people import Student

_CANDIDATES = 3
_LONGEST_KEY = 80
_Index = dict[str, list[Student]]


@dataclass(frozen=True, slots=True)
class Match:
    student_id: str
    code: str | None = None


@dataclass(frozen=True, slots=True)
class NoMatch:
    reason: str
    candidates: list[Student]
    involved: Sequence[Student] = ()  # those whom a part of the identity does name


def identifier_key(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def name_words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’"))


def _name_keys(name: str) -> list[str]:
    """Canvas runs the words together, family name first, so every rotation is listed."""
    words = name_words(name)[:10]
    return ["".join(words[start:] + words[:start]) for start in range(len(words))]


def _without_zeros(key: str) -> str:
    # A spreadsheet drops leading zeros, and a data frame may add ".0".
    number = re.fullmatch(r"0*(\d+)(?:\.0+)?", key)
    return number[1] if number else ""


def _near_keys(text: str) -> set[str]:
    """Two texts that are one slip apart share one of these, so no pair is ever compared."""
    key = identifier_key(text).partition("@")[0][:_LONGEST_KEY]
    return {key, *(key[:place] + key[place + 1 :] for place in range(len(key)))}


class Directory:
    def __init__(self, students: Iterable[Student], codes: Mapping[str, str] = {}) -> None:
        """`codes` maps every sheet code ever issued in this assignment to its student's id."""
        self.students = {student.id: student for student in students}
        self._codes = {code: self.students[owner] for code, owner in codes.items() if owner in self.students}
        self._by_id = self._index(lambda student: [identifier_key(student.id)])
        self._by_account = self._index(lambda student: map(identifier_key, (student.email, student.login)))
        self._by_canvas = self._index(lambda student: [student.canvas_id])
        self._by_moodle = self._index(lambda student: [student.moodle_id])

    def _index(self, keys: Callable[[Student], Iterable[str]]) -> _Index:
        index: _Index = {}
        for student in self.students.values():
            for key in set(keys(student)) - {""}:
                index.setdefault(key, []).append(student)
        return index

    @cached_property
    def _by_number(self) -> _Index:
        return self._index(lambda student: [_without_zeros(student.id), _without_zeros(student.login)])

    @cached_property
    def _by_name(self) -> _Index:
        return self._index(lambda student: _name_keys(student.name) + _name_keys(student.sort_name))

    @cached_property
    def _by_likeness(self) -> _Index:
        return self._index(
            lambda student: [
                *(key for text in (student.id, student.email, student.login) for key in _near_keys(text)),
                *name_words(student.name),
            ]
        )

    def match(self, identity: Identity) -> Match | NoMatch:
        codes = [code for code in identity.codes if code in self._codes]
        if identity.codes and not codes:
            reason = f"the sheet code {identity.codes[0]} was not issued in this assignment"
            named = [student for text in (*identity.ids, *identity.emails) for student in self._identified(text)]
            return NoMatch(reason, self._nearest(identity), named)
        # What each claim is called, and who fits it.
        evidence: dict[str, list[Student]] = {}
        for text in (*identity.ids, *identity.emails):
            evidence[repr(text)] = self._identified(text)
            if not evidence[repr(text)] and (code := self.typed_code(text)):
                codes.append(code)
        evidence |= {f"the sheet {code}": [self._codes[code]] for code in codes}
        if identity.canvas_id and self._by_canvas:
            if identity.canvas_id not in self._by_canvas and codes:
                reason = f"handed in by Canvas user {identity.canvas_id}, who is not on the roster"
                return NoMatch(reason, self._nearest(identity) or [self._codes[codes[0]]], [self._codes[codes[0]]])
            evidence[f"Canvas user {identity.canvas_id}"] = self._by_canvas.get(identity.canvas_id, [])
        # An unknown participant number says nothing: the roster may be another assignment's worksheet.
        if identity.moodle_id in self._by_moodle:
            evidence[f"Moodle participant {identity.moodle_id}"] = self._by_moodle[identity.moodle_id]
        if evidence and not any(evidence.values()):
            return NoMatch(f"nobody on the roster matches {' or '.join(evidence)}", self._nearest(identity))

        identified = bool(evidence)
        if identity.name:
            # A column headed "student" may hold either a name or an id.
            evidence[f"the name {identity.name!r}"] = self._named(identity.name) or (
                [] if identified else self._identified(identity.name)
            )
        if identity.uploader:
            evidence[f"the uploader {identity.uploader!r}"] = self._named(identity.uploader)
        if not identified and sum(map(len, evidence.values())) != 1:
            evidence |= self._from_file_names(identity.file_names)
        return self._agree({what: who for what, who in evidence.items() if who}, codes, identity)

    def find(self, text: str) -> Student:
        """The student whom an instructor means by an id, email, login, sheet code or name."""
        found = self.match(Identity(ids=(text,)))
        if isinstance(found, Match):
            return self.students[found.student_id]
        fitting = self._named(text) or self._identified(text)
        if len(fitting) == 1:
            return fitting[0]
        nearest = " or ".join(each.title for each in fitting or self._nearest(Identity(ids=(text,), name=text)))
        problem = f"{text!r} fits more than one student." if fitting else f"No student matches {text!r}."
        raise GraderError(f"{problem} Did you mean {nearest}?" if nearest else f"{problem} Use an id from the roster.")

    def called(self, text: str) -> Student | None:
        """The one student whose id, email, login or name is exactly this."""
        fitting = self._identified(text) or self._named(text)
        return fitting[0] if len(fitting) == 1 else None

    def _identified(self, text: str) -> list[Student]:
        key = identifier_key(text)
        for form in (key, key.lstrip("#'").removeprefix("mailto:")):
            if fitting := self._by_id.get(form) or self._by_account.get(form):
                return fitting
        return self._by_number.get(_without_zeros(key.lstrip("#'")), [])

    def _named(self, name: str) -> list[Student]:
        return self._by_name.get("".join(name_words(name)), [])

    def typed_code(self, text: str) -> str | None:
        letters = "".join(name_words(text)).upper()
        code = f"{letters[:4]}-{letters[4:]}"
        return code if code in self._codes else None

    def _from_file_names(self, file_names: Iterable[str]) -> dict[str, list[Student]]:
        for name in file_names:
            # The 1 of "homework_1" is not an id.
            pieces = [piece for piece in re.split(r"[\s_()-]+", name) if len(piece) > 2 or not piece.isdigit()]
            whole = self._identified(name) or self._named(name)
            found = {
                f"{text!r} in the file's name": who
                for text, who in ([(name, whole)] if whole else [(p, self._identified(p)) for p in pieces])
                if who
            }
            if found:
                return found
        return {}

    def _agree(self, evidence: dict[str, list[Student]], codes: list[str], identity: Identity) -> Match | NoMatch:
        if not evidence:
            reason = f"nobody on the roster matches {identity}" if str(identity) else "nothing says whose it is"
            return NoMatch(reason, self._nearest(identity))
        narrowest = min(evidence.values(), key=len)
        fitting = [student for student in narrowest if all(student in who for who in evidence.values())]
        if not fitting:
            pointers = "; ".join(
                f"{what} is {' or '.join(each.title for each in who)}" for what, who in evidence.items()
            )
            involved = dict.fromkeys(student for who in evidence.values() for student in who)
            return NoMatch(f"it points at different students: {pointers}", list(involved), list(involved))
        if len(narrowest) > 1:
            return NoMatch(f"{' with '.join(evidence)} fits more than one student", narrowest, narrowest)
        owner = fitting[0].id
        # An anonymous copy keeps its first code as its id, and prints that beside any later code.
        issues = set(codes) - {owner} or set(codes)
        if len(issues) > 1:
            return NoMatch(f"it mixes the sheets {' and '.join(sorted(issues))}", fitting, fitting)
        return Match(owner, next(iter(issues), None))

    def _nearest(self, identity: Identity) -> list[Student]:
        votes: Counter[Student] = Counter()
        for text in (*identity.ids, *identity.emails):
            for key in sorted(_near_keys(text)):
                votes.update(self._by_likeness.get(key, [])[:20])
        for name in (identity.name, identity.uploader):
            votes.update(dict.fromkeys(self._named(name), 100))
            for word in name_words(name)[:10]:
                votes.update(self._by_likeness.get(word, [])[:20])
        return [student for student, _ in votes.most_common(_CANDIDATES)]
