"""An assignment as the store has it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version

from grader.commands import command
from grader.documents.layout import Handout, Layout, number_in
from grader.exchange.matching import Directory
from grader.exchange.sources import Sources
from grader.people import Student
from grader.store.connecting import TAG, Mode
from grader.store.database import Store
from grader.store.records import Change, Confirmation, Issue, IssuedProblem, IssuedVariant, Label, Received, SpecFile

PROGRAM_VERSION = version("stats-grader")
_WITHDRAWN = "it answers a sheet that an undo has withdrawn. Accepting it marks it on the student's present data"


def now() -> datetime:
    return datetime.now(UTC)


def _confirmed(entries: Iterable[Received], confirmations: Iterable[Confirmation]) -> list[Received]:
    texts = defaultdict[int, dict[str, str]](dict)
    for each in confirmations:
        texts[each.entry][each.label] = each.text
    return [
        replace(
            entry,
            answers=entry.answers | texts[entry.number],
            unconfirmed={
                label: doubt for label, doubt in entry.unconfirmed.items() if label not in texts[entry.number]
            },
        )
        if entry.number in texts
        else entry
        for entry in entries
    ]


_LAYOUTS: dict[object, Layout] = {}


def _remember(state: object, layout: Layout) -> Layout:
    _LAYOUTS.clear()
    _LAYOUTS[state] = layout
    return layout


class Assignment:
    def __init__(self, store: Store, name: str, notes: list[str], mode: Mode = "write") -> None:
        """`name` stands for it in commands, and `notes` gathers what to tell the user."""
        self.store, self.name, self.notes = store, name, notes
        self.is_reading = mode == "read"  # a reader fills no cache
        self.is_brief = mode in ("read", "append")

    def command(self, verb: str, *rest: object) -> str:
        return command(verb, self.name, *rest)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def forget(self) -> None:
        """Call it when the spec, the roster or the issued data have changed."""
        for name in ("sources", "layout", "handouts", "directory"):
            self.__dict__.pop(name, None)

    @cached_property
    def sources(self) -> Sources:
        return Sources.stored(self.store.fact("spec"), {each.path: each.content for each in self.store.all(SpecFile)})

    @cached_property
    def layout(self) -> Layout:
        if not self.is_brief:
            return Layout.of(self.sources, *self._printed())
        # A server opens the folder for every request, and the spec seldom changes.
        written = max(map(self.store.last_writing, (SpecFile, IssuedProblem, Label)))
        state = self.store.memo(TAG), self.store.get(Change, written), self.store.undone
        return _LAYOUTS.get(state) or _remember(state, Layout.of(self.sources, *self._printed()))

    def laid_out(self, sources: Sources, renamed: Mapping[str, str]) -> Layout:
        """For a new spec. `renamed` gives the earlier name of problems and questions, by the new one."""
        numbers, labels = self._printed()
        holders = dict(self.layout.labels) if labels else {}
        for new, old in renamed.items():
            if old in labels:
                holders[new] = holders.pop(old)
            else:
                numbers[new] = numbers.pop(old)
        # A label goes with the question that holds it now, whatever names it has had.
        asked = {question.name for question in sources.spec.questions}
        held = {label for name, label in holders.items() if name in asked}
        return Layout.of(sources, numbers, {name: each for name, each in labels.items() if each not in held} | holders)

    def _printed(self) -> tuple[dict[str, int], dict[str, str]]:
        """Problems' numbers and questions' labels. Those of a build that was undone may be on paper too."""
        numbers = {each.id: each.number for each in self.store.all(IssuedProblem)}
        every = [*self.store.written_by(Label, self.store.undone), *self.store.all(Label)]
        labels = {each.question: each.label for each in every}
        for name, label in labels.items():
            if number_in(label) not in numbers.values():
                numbers.setdefault(name.partition(".")[0], number_in(label))
        return numbers, labels

    @cached_property
    def handouts(self) -> dict[str, Handout]:
        """By student id, in the order in which students joined."""
        return self._handouts()

    def handout(self, student: str) -> Handout:
        return (self.handouts if "handouts" in self.__dict__ else self._handouts(student))[student]

    def _handouts(self, *student: str) -> dict[str, Handout]:
        problems = {each.id for each in self.store.all(IssuedProblem)}
        variants: dict[str, dict[str, IssuedVariant]] = defaultdict(dict)
        for variant in sorted(self.store.all(IssuedVariant, *student), key=lambda each: each.issue):
            if variant.problem in problems:
                variants[variant.student][variant.problem] = variant
        issues = {issue.student: issue for issue in self.store.all(Issue, *student)}
        return {
            each.id: Handout(
                each, issues[each.id].number, issues[each.id].code, variants[each.id], issues[each.id].version
            )
            for each in self.store.all(Student, *student)
        }

    @cached_property
    def directory(self) -> Directory:
        return Directory(self.store.all(Student), {each.code: each.student for each in self.store.all(Issue)})

    def find(self, text: str) -> Student:
        return self.store.get(Student, text) or self.directory.find(text)

    def received(self, student: str | None = None) -> list[Received]:
        """All that was handed in, or one student's, in the order in which it was recorded."""
        found = self.store.all(Received) if student is None else self.store.where(Received, "student", student)
        if self.store.undone:
            found = list(self._after_undos(found, self.store.all(Issue, *filter(None, [student]))))
        if scans := [each.number for each in found if each.kind == "scan"]:
            keys = [()] if student is None else [(number,) for number in scans]
            found = _confirmed(found, (each for key in keys for each in self.store.all(Confirmation, *key)))
        return sorted(found, key=lambda each: each.number)

    def _after_undos(self, entries: Iterable[Received], issues: Iterable[Issue]) -> Iterable[Received]:
        sheets = {(each.student, each.number) for each in issues}
        for entry in entries:
            if entry.recorded_in in self.store.undone:
                continue  # although a later decision about it is still in force
            if entry.state == "counted" and (entry.student, entry.issue) not in sheets:
                yield replace(entry, state="held", reason=_WITHDRAWN)
            else:
                yield entry
