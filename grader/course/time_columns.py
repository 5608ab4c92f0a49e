"""Columns of dates whose headings do not say that they are the times of submission, and what is known of them."""

from grader.course.assignment import Assignment
from grader.exchange.columns import find_roles
from grader.store.records import Fact, Received

_TIMES_IN = "times in "  # with a file's path, the fact that names the heading which its times came from


def known_columns(assignment: Assignment) -> dict[str, bool]:
    """By case-folded heading: true if it was read as times before, false if a person has said otherwise."""
    remarks = (each for each in assignment.store.where(Received, "kind", "remark") if each.stamp)
    known = {each.stamp.casefold(): False for each in remarks if each.state == "ignored" and not each.group}
    taken = (each for each in assignment.store.all(Fact) if each.name.startswith(_TIMES_IN))
    return known | {str(each.value).casefold(): True for each in taken}


def remember(assignment: Assignment, path: str, heading: str) -> None:
    if "time" not in find_roles([heading], {}):
        assignment.store.put([Fact(_TIMES_IN + path, heading)])


def gave_times(assignment: Assignment, path: str) -> bool:
    """Whether this file's times came from such a column."""
    return assignment.store.get(Fact, _TIMES_IN + path) is not None


def forget(assignment: Assignment, path: str) -> None:
    assignment.store.delete(Fact, _TIMES_IN + path)
