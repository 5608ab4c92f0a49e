"""Releasing solutions. Online it takes a person's word, and never happens by the clock alone."""

from datetime import datetime

from grader.course.assignment import Assignment, now
from grader.documents.layout import Handout
from grader.store.records import Fact, Issue, Link, Release

SOLUTIONS = "solutions"  # the fact that says whether feedback shows them: "shown", "withheld" or ""
_RELEASED = "released"  # the fact that holds the time of the newest sheet whose solutions are online
SEEN_ONLINE = "solutions online"  # the delivery that says that a student has opened theirs


def set_solutions(assignment: Assignment, are_shown: bool) -> None:
    store = assignment.store
    store.put([Fact(SOLUTIONS, "shown" if are_shown else "withheld")])
    if not are_shown:
        store.delete(Fact, _RELEASED)
        return
    newest = max(each.time for each in store.all(Issue)).isoformat()
    if store.fact(_RELEASED) != newest and store.all(Link):
        store.put([Release(now())])
    store.put([Fact(_RELEASED, newest)])


def is_released(assignment: Assignment, handout: Handout | None = None) -> bool:
    """A sheet that was issued since, such as a make-up, waits for another release."""
    newest = assignment.store.fact(_RELEASED)
    if not newest or handout is None:
        return bool(newest)
    sheet = assignment.store.get(Issue, handout.student.id, handout.issue)
    return sheet is not None and sheet.time <= datetime.fromisoformat(newest)
