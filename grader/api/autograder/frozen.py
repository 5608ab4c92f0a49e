"""The part of an assignment that the autograder needs, as a store of its own."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime

from grader.course.assignment import Assignment
from grader.people import Student
from grader.store import records
from grader.store.database import Store
from grader.store.tables import DEFINITIONS

# Only what is named here leaves the folder: no roster file, names, submissions, drafts, links or log.
_COPIED = (
    records.SpecFile,
    records.IssuedProblem,
    records.Label,
    records.Issue,
    records.Override,
    records.RubricItem,
    records.Ruling,
    records.Excuse,
    records.Extension,
    records.KeptPoints,
    records.Release,
)
_UNSEEN = "overrides of unseen answers"


def freeze(assignment: Assignment) -> bytes:
    store, handouts = assignment.store, assignment.handouts.values()
    with closing(sqlite3.connect(":memory:")) as connection:
        for definition in DEFINITIONS:
            connection.execute(definition)
        copy = Store(connection)
        copy.author = "export"
        copy.begin_change("export --to gradescope")
        copy.put([records.Fact("spec", store.fact("spec")), records.Fact(_UNSEEN, _unseen_overrides(assignment))])
        copy.put(Student(each.student.id, email=each.student.email, login=each.student.login) for each in handouts)
        copy.put(variant for each in handouts for variant in each.variants.values())
        for kind in _COPIED:
            copy.put(store.all(kind))
        copy.commit()
        return connection.serialize()


@contextmanager
def thawed(frozen: bytes) -> Iterator[Assignment]:
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.deserialize(frozen)
        yield Assignment(Store(connection), "DIR", [])


def _unseen_overrides(assignment: Assignment) -> str:
    store = assignment.store
    times = {each.number: each.time.isoformat() for each in store.all(records.Change)}
    with_work = {each.student for each in assignment.received() if each.state == "counted" and each.answers}
    found: dict[str, dict[str, str]] = {}
    for change, override in store.history(records.Override):
        if override.student not in with_work:
            found.setdefault(override.student, {})[override.label] = times[change]
    return json.dumps(found)


def unseen_overrides(assignment: Assignment, student: str) -> dict[str, datetime]:
    """By label, when points were set for an answer that only Gradescope has."""
    times = json.loads(assignment.store.fact(_UNSEEN)).get(student, {})
    return {label: datetime.fromisoformat(time) for label, time in times.items()}
