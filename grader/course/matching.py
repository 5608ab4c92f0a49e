"""Whose an entry is, which sheet it answers, and whether it can count without a person's word."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from grader.course.assignment import Assignment
from grader.course.cases import is_on_present_data, issue_of
from grader.course.cells import filled, respelled
from grader.course.entries import Entries
from grader.course.keys import Keys, fitting
from grader.course.release import OWN_SOLUTIONS, is_released
from grader.course.sittings import further_code, seat, set_version, versions_held
from grader.course.surprises import Harm, harm_of
from grader.documents.layout import number_in
from grader.exchange.identity import Identity
from grader.exchange.matching import Match, NoMatch, identifier_key
from grader.exchange.submissions import Item, Submission
from grader.people import SHEET_CODE
from grader.store.records import Answers, Concern, Delivery, Extension, Issue, Received, Release

_UNPROVEN = "and no sheet code or account shows that it is theirs"


def merged(entries: Iterable[Received]) -> Answers:
    return {label: text for each in entries for label, text in each.answers.items()}


class SubmissionMatcher:
    def __init__(self, assignment: Assignment, entries: Entries) -> None:
        self._assignment, self._layout, self._entries = assignment, assignment.layout, entries
        self.keys = Keys(assignment)
        self.match = cache(self._match)
        self._issues = cache(lambda student: assignment.store.all(Issue, student))
        self._releases = [each.time for each in assignment.store.all(Release)]
        self._in_batch: dict[str, Received] = {}
        self.harmed: set[str] = set()  # students whose right work an entry would have spoiled
        self.unseated: list[Received] = []  # entries that had counted until right work came

    def _match(self, identity: Identity) -> Match | NoMatch:
        directory = self._assignment.directory
        if identity.codes and (identity.name or identity.ids):
            # What is typed on an anonymous copy says who sat it. The work still belongs with that copy's data.
            codes = tuple(each for each in identity.ids if SHEET_CODE.fullmatch(each.upper()))
            by_code = directory.match(replace(identity, name="", ids=codes))
            if isinstance(by_code, Match) and directory.students[by_code.student_id].is_anonymous:
                return by_code
        return directory.match(identity)

    def row_key(self, identity: Identity) -> str:
        """The same for the same person in every version of a table, also where they are not on the roster."""
        match = self.match(identity)
        return match.student_id if isinstance(match, Match) else f"?{identifier_key(str(identity))}"

    def seated(self, items: Sequence[Item]) -> list[Item]:
        """Where several students sat one anonymous copy, each row gets the code of its own."""
        rows = [each for each in items if isinstance(each, Submission)]
        identities = seat(self._assignment, self._entries, rows)
        changed = {
            id(row): replace(row, identity=new)
            for row, new in zip(rows, identities, strict=True)
            if new != row.identity
        }
        if changed:
            self.match.cache_clear()
        return [changed.get(id(each), each) for each in items]

    def take_versions(self, rows: Sequence[Received], is_vouched: bool) -> None:
        """The instructor's table says which version a student sat. Anything else can only before they have answers."""
        dealt = versions_held(self._assignment) if self._layout.spec.versions else {}
        for row in rows:
            letter, match = row.identity.version_letter, self.match(row.identity)
            if letter in dealt and isinstance(match, Match) and not match.code and any(row.answers.values()):
                is_trusted = (is_vouched and row.kind == "table") or not self._entries.counted(match.student_id)
                if is_trusted and self._assignment.handout(match.student_id).version not in ("", letter):
                    set_version(self._assignment, match.student_id, letter, dealt)
                    self.keys.forget(match.student_id)

    def next_batch(self) -> None:
        """Files that are named one after another are in that order. Those in one folder or zip are in none."""
        self._in_batch = {}

    def identified(self, entry: Received) -> Received:
        """With its student and sheet, or else with the reason why they are not known."""
        match = self.match(entry.identity)
        if isinstance(match, NoMatch):
            nearest = f" Nearest: {', '.join(each.title for each in match.candidates)}." if match.candidates else ""
            return replace(entry, reason=f"{match.reason}.{nearest}") if entry.answers else entry
        issues = self._issues(match.student_id)
        issue = next((each for each in issues if each.code == match.code), issues[-1])
        is_proven = entry.is_proven or bool(match.code and not entry.identity.version)
        return replace(entry, student=match.student_id, issue=issue.number, is_proven=is_proven)

    def concern(self, entry: Received, identities: Iterable[Identity]) -> None:
        """Everyone whom these may mean waits for the decision on a held entry."""
        for match in map(self.match, identities):
            students = [match.student_id] if isinstance(match, Match) else [each.id for each in match.involved]
            self._entries.concerns += [Concern(each, entry.number) for each in students if each != entry.student]

    def is_current(self, entry: Received, label: str) -> bool:
        return is_on_present_data(self._layout, self._assignment.handout(entry.student), entry, label)

    def news_in(self, entry: Received) -> Answers:
        """Its answers, without those that only repeat what no longer or already counts."""
        if not entry.student:
            return entry.answers
        counted, latest = self._entries.counted(entry.student), self._issues(entry.student)[-1]
        is_repeated = entry.answers.items() <= merged(counted).items()
        if is_repeated and self._is_after_solutions(entry):
            return {}
        if latest.number == 1 or (entry.kind == "file" and entry.is_proven) or latest.code in entry.identity.codes:
            return entry.answers
        # A row names no sheet. Its cells from before a reissue are not answers to the new data.
        key, answers = self.keys.as_evidence(entry.student), dict(entry.answers)
        stale = {
            (label, respelled(text))
            for each in counted
            for label, text in each.answers.items()
            if not self.is_current(each, label)
        }
        for cells in self._by_reissued_problem(entry).values():
            old = {label for label, text in cells.items() if (label, respelled(text)) in stale}
            for label in old if old == cells.keys() else old - fitting(cells, key):
                del answers[label]
        return answers

    def _by_reissued_problem(self, entry: Received) -> dict[str, Answers]:
        handout, grouped = self._assignment.handout(entry.student), defaultdict[str, Answers](dict)
        for label, text in entry.answers.items():
            if text and (issue_of(self._layout, handout, label) or 1) > 1:
                grouped[self._layout.problem_ids[number_in(label)]][label] = text
        return grouped

    def placed(self, entry: Received, doubt: str = "") -> Received:
        """Records an identified entry as counted, or as held with a reason. `doubt` is a reason known beforehand."""
        if entry.number not in self._entries.by_number:
            entry = self._entries.add(entry)
        if not entry.student:
            self.concern(entry, [entry.identity])
            owner = self.keys.owner(entry.answers)
            if owner and not self._assignment.handout(owner).version:
                self._entries.concerns.append(Concern(owner, entry.number))
                title = self._assignment.handout(owner).student.title
                assign = self._assignment.command("assign", f"S{entry.number}", owner)
                entry = replace(
                    entry, reason=f"{entry.reason} Its answers fit the key of {title}. If it is theirs: {assign}"
                )
            return self._entries.update(entry)
        counting = replace(entry, state="counted", reason="")
        harm = None if entry.is_proven else self._harm(counting)
        if harm:
            self.harmed.add(entry.student)
        surprise = "" if entry.is_proven else self._surprise(counting, harm)
        if reason := doubt or self._doubt(entry) or surprise:
            return self._entries.update(replace(entry, state="held", reason=reason))
        self._in_batch[entry.student] = self._entries.update(counting)
        self._hold_what_would_bury(counting)
        return counting

    def _is_after_solutions(self, entry: Received) -> bool:
        sheet = self._issues(entry.student)[-1]
        store = self._assignment.store
        times = [each.time for each in store.all(Delivery, entry.student, OWN_SOLUTIONS, sheet.code)]
        # Classmates' solutions do not stop someone whose page is open, or who was left out of the release.
        is_from_page = entry.kind == "online" or (entry.kind == "scan" and not entry.path)
        extension = store.get(Extension, entry.student) if self._releases and is_released(self._assignment) else None
        if not (is_from_page or (extension and (entry.time or entry.recorded) <= extension.due)):
            times += self._releases
        return any(sheet.time < sent < (entry.time or entry.recorded) for sent in times)

    def _doubt(self, entry: Received) -> str:
        latest = self._issues(entry.student)[-1]
        if not any(entry.answers.values()) and not entry.page:
            return ""
        if reason := self._other_paper(entry):
            return reason
        if entry.issue < latest.number:
            code = next(each.code for each in self._issues(entry.student) if each.number == entry.issue)
            return f"it is the earlier sheet {code}. Accepting it counts only problems that were not reissued"
        if self._is_after_solutions(entry):
            return "it arrived after worked solutions were sent"
        if labels := self._online_answers_replaced_by(entry):
            return f"it would replace what this student handed in online for {', '.join(labels)}"
        if latest.code not in entry.identity.codes and (reissued := self._by_reissued_problem(entry)):
            if entry.time and entry.time < latest.time and entry.kind == "form":
                return "it is dated before this student's new sheet was issued. Accepting it marks it on the new data"
            key = self.keys.as_evidence(entry.student)
            for problem, cells in reissued.items():
                if len(fitting(cells, self.keys.before_reissue(entry.student, problem))) > len(fitting(cells, key)):
                    return "it fits this student's earlier sheet. Accepting it marks it on the new data"
        other = self._in_batch.get(entry.student)
        is_ordered = other and entry.time and other.time != entry.time
        if other and other.path != entry.path and not is_ordered:
            theirs = filled(other.answers)
            if any(theirs.get(label, text) != text for label, text in filled(entry.answers).items()):
                return f"{other.source} came with it and has other answers, which count unless this is accepted"
        return ""

    def _online_answers_replaced_by(self, entry: Received) -> list[str]:
        """A file must neither spoil an answer that was shown as right, nor be a try beyond the last."""
        if not (entry.path or entry.kind == "desk"):
            return []
        online = [each for each in self._entries.counted(entry.student) if each.kind == "online"]
        theirs = filled(
            {label: text for each in online for label, text in each.answers.items() if self.is_current(each, label)}
        )
        return [label for label, text in filled(entry.answers).items() if theirs.get(label, text) != text]

    def _other_paper(self, entry: Received) -> str:
        handout, identity, spec = self._assignment.handout(entry.student), entry.identity, self._layout.spec
        asked = self._layout.questions_of(handout)
        if others := [label for label, text in entry.answers.items() if text and label not in asked and spec.pools]:
            return f"it answers {', '.join(others)}, which this student was not given. Accepting it counts the rest"
        if spec.versions and identity.version and identity.version_letter != handout.version:
            change = self._assignment.command("sat", entry.student, identity.version_letter)
            dealt = handout.version or "none"
            return f"it says version {identity.version}, and theirs is {dealt}. If it is right, first run {change}"
        if not entry.path:  # it came through the student's own link, or staff chose them
            return ""
        typed_code = self._assignment.directory.typed_code
        is_named = not entry.page and (identity.name or identity.emails or not all(map(typed_code, identity.ids)))
        if not is_named and typed_code(further_code(handout.code, 1)):
            return "several students sat this copy, and it does not say which of them it is from"
        return ""

    def _surprise(self, entry: Received, harm: Harm | None) -> str:
        if classmate := self.keys.likelier_owner(entry.answers, entry.student):
            if letter := self._assignment.handout(classmate).version:
                change = self._assignment.command("sat", entry.student, letter)
                return f"its answers fit version {letter} better than their own. If they sat that, first run {change}"
            self._entries.concerns.append(Concern(classmate, entry.number))
            title = self._assignment.handout(classmate).student.title
            return f"its answers fit the key of {title} better than this student's own, {_UNPROVEN}"
        # To put one cell of a row right is what a correction is for.
        if harm and harm.spoiled > (1 if entry.corrects else 0):
            return f"it would turn this student's mostly right work into mostly wrong work, {_UNPROVEN}"
        return ""

    def _harm(self, entry: Received) -> Harm | None:
        others: Sequence[Received] = [
            each for each in self._entries.counted(entry.student) if each.number != entry.number
        ]
        if not others:
            return None
        # Marking twice is worth it only where an answer gives way to one that may be wrong.
        earlier, right = merged(others), fitting(entry.answers, self.keys.as_evidence(entry.student))
        if all(label in right or earlier.get(label, text) == text for label, text in entry.answers.items()):
            return None
        return harm_of(self._layout, self._assignment.handout(entry.student), others, entry)

    def _hold_what_would_bury(self, entry: Received) -> None:
        """The order in which files are graded must not matter: what was recorded first may be the surprise."""
        for later in self._entries.counted(entry.student):
            is_later = entry.time and later.time and later.time > entry.time
            if not is_later or later.is_proven or later.decided_by:
                continue
            if reason := self._surprise(later, self._harm(later)):
                self.unseated.append(self._entries.update(replace(later, state="held", reason=reason)))
