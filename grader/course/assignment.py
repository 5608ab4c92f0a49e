"""An assignment as the store has it."""

from datetime import UTC, datetime
from functools import cached_property

from grader.documents.layout import Handout, Layout
from grader.exchange.matching import Directory
from grader.exchange.sources import Sources
from grader.people import Student
from grader.store.folder import Folder
from grader.store.records import Issue, IssuedProblem, IssuedVariant, Label, SpecFile


def now() -> str:
    return datetime.now(UTC).isoformat()


class Assignment:
    def __init__(self, folder: Folder) -> None:
        self.folder, self.store = folder, folder.store

    @cached_property
    def sources(self) -> Sources:
        return Sources(self.store.fact("spec"), {each.path: each.content for each in self.store.all(SpecFile)})

    @cached_property
    def layout(self) -> Layout:
        return self.laid_out(self.sources)

    def laid_out(self, sources: Sources) -> Layout:
        numbers = {each.id: each.number for each in self.store.all(IssuedProblem)}
        return Layout.of(sources, numbers, {each.question: each.label for each in self.store.all(Label)})

    @cached_property
    def handouts(self) -> dict[str, Handout]:
        """By student id, in the order in which students joined."""
        variants: dict[str, dict[str, IssuedVariant]] = {}
        for variant in self.store.all(IssuedVariant):
            variants.setdefault(variant.student, {})[variant.problem] = variant
        issues = {issue.student: issue for issue in self.store.all(Issue)}
        return {
            student.id: Handout(student, issues[student.id].number, issues[student.id].code, variants[student.id])
            for student in self.store.all(Student)
        }

    @cached_property
    def directory(self) -> Directory:
        return Directory(self.store.all(Student), {each.code: each.student for each in self.store.all(Issue)})
