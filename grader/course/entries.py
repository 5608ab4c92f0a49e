"""What has been handed in, at hand while more is recorded."""

from collections import defaultdict
from dataclasses import replace

from grader.course.assignment import Assignment
from grader.store.records import Concern, Received


class Entries:
    def __init__(self, assignment: Assignment, student: str | None = None) -> None:
        """With a `student`, only theirs are read."""
        self._store = assignment.store
        self.by_number: dict[int, Received] = {}
        self.by_digest: dict[str, Received] = {}
        self._by_student: dict[str, dict[int, Received]] = defaultdict(dict)
        for entry in assignment.received(student):
            self._index(entry)
        self._last = self._store.highest(Received, "number")
        self._changed: dict[int, Received] = {}
        self.concerns: list[Concern] = []

    def of(self, student: str) -> list[Received]:
        return sorted(self._by_student[student].values(), key=lambda each: each.number)

    def counted(self, student: str) -> list[Received]:
        return [each for each in self.of(student) if each.state == "counted" and each.answers]

    @property
    def next_number(self) -> int:
        return self._last + 1

    def add(self, entry: Received) -> Received:
        self._last += 1
        return self.update(replace(entry, number=self._last))

    def update(self, entry: Received) -> Received:
        if old := self.by_number.get(entry.number):
            del self._by_student[old.student][entry.number]
        self._index(entry)
        self._changed[entry.number] = entry
        return entry

    def save(self) -> None:
        self._store.put(self._changed.values())
        self._store.put(self.concerns)

    def _index(self, entry: Received) -> None:
        self.by_number[entry.number] = self._by_student[entry.student][entry.number] = entry
        if entry.number >= self.by_digest.get(entry.digest, entry).number:
            self.by_digest[entry.digest] = entry
