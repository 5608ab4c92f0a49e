"""The class's results for a server, which reads again only the students whom a change has touched."""

import threading
from typing import Any

from grader.course.assignment import Assignment
from grader.course.ledger import last_change
from grader.course.results import class_results, result_of
from grader.documents.results import StudentResult
from grader.store.database import Store
from grader.store.records import Appeal, Change, Excuse, Extension, Override, Received
from grader.store.tables import TABLES
from grader.workers import Workers

_ABOUT_ONE_STUDENT = (Received, Override, Excuse, Extension, Appeal)
_MOST_ONE_BY_ONE = 200


class LiveResults:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._results: dict[str, StudentResult] = {}
        self._as_of: Change | None = None
        self._undone: frozenset[int] = frozenset()

    def of(self, assignment: Assignment) -> dict[str, StudentResult]:
        """By student id."""
        with self._lock:
            touched = self._touched(assignment.store)
            if touched is None or len(touched) > _MOST_ONE_BY_ONE:
                self._results = {each.student.id: each for each in class_results(assignment, Workers(count=1))}
            elif touched:
                self._results = self._results | {student: result_of(assignment, student) for student in touched}
            self._as_of, self._undone = last_change(assignment.store), assignment.store.undone
            return self._results

    def _touched(self, store: Store) -> set[str] | None:
        """None where it may be anyone."""
        as_of = self._as_of
        same = as_of and store.get(Change, as_of.number)  # it differs once a backup has been restored
        if not (as_of and same and same.time == as_of.time and store.undone == self._undone):
            return None
        written: list[type[Any]] = [
            kind for kind, table in TABLES.items() if table.is_ledger and store.last_writing(kind) > as_of.number
        ]
        if not set(written) <= set(_ABOUT_ONE_STUDENT):
            return None
        since = range(as_of.number + 1, store.highest(Change, "number") + 1)
        entries = store.written_by(Received, since) if Received in written else []
        if any(each.state != "counted" or each.decided_by for each in entries):
            return None  # it may have been someone else's before, or bear on others
        return {each.student for kind in written for each in store.written_by(kind, since)}
