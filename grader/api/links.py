"""Links: each student's, the instructor's and the markers'."""

from collections.abc import Sequence
from dataclasses import replace
from secrets import compare_digest

from grader.api.opening import OpenAssignment, StrPath, open_assignment
from grader.course.ledger import recording_for
from grader.course.links import ADDRESS, address_of, new_token, student_link, tokens_of
from grader.errors import GraderError
from grader.people import Student
from grader.store.database import author
from grader.store.records import Dropped, Link, StaffLink

_LONGEST_NAME = 60


def class_links(assignment: OpenAssignment, address: str = "") -> list[tuple[Student, str]]:
    """Of everyone who is on the latest roster."""
    store = assignment.store
    dropped, base = {each.student for each in store.all(Dropped)}, address_of(store, address)
    students = [each for each in store.all(Student) if each.id not in dropped]
    tokens = tokens_of(store, [each.id for each in students])
    return [(each, student_link(base, tokens[each.id])) for each in students]


def token_of(folder: StrPath, student: str) -> str:
    with open_assignment(folder, "append") as assignment:
        found = assignment.find(student).id
        token = tokens_of(assignment.store, [found])[found]
        assignment.store.commit()
        return token


def relink(folder: StrPath, student: str, *, by: str = "") -> str:
    """Replace a student's link, so that the old one opens nothing. Returns the new one, as far as it is known."""
    with open_assignment(folder, "append" if by else "write", author=by) as assignment:
        link = Link(assignment.find(student).id, new_token())
        with recording_for(assignment, [], f"relink {link.student}", "link"):
            assignment.store.log_change()
            assignment.store.put([link])
        return student_link(assignment.store.memo(ADDRESS), link.token)


def student_with(folder: StrPath, token: str) -> str | None:
    with open_assignment(folder, "read") as assignment:
        store = assignment.store
        return next(
            (each.student for each in store.where(Link, "token", token) if store.get(Student, each.student)), None
        )


def known_address(folder: StrPath) -> str:
    with open_assignment(folder, "read") as assignment:
        return assignment.store.memo(ADDRESS)


def staff(folder: StrPath) -> list[StaffLink]:
    with open_assignment(folder, "read") as assignment:
        return assignment.store.all(StaffLink)


def staff_with(folder: StrPath, token: str) -> StaffLink | None:
    return next((each for each in staff(folder) if compare_digest(each.token.encode(), token.encode())), None)


def prepare_serving(folder: StrPath, address: str = "", renew: bool = False) -> tuple[StaffLink, str]:
    """The instructor's link, which lasts until it is renewed, and the address that students were or will be given."""
    with open_assignment(folder, "append") as assignment:
        store = assignment.store
        link = next((each for each in store.all(StaffLink) if each.is_instructor), None)
        if link is None or renew:
            link = replace(link, token=new_token()) if link else StaffLink(author(), new_token(), is_instructor=True)
            store.put([link])
        known = address_of(store, address) if address else store.memo(ADDRESS)
        store.commit()
        return link, known


def add_marker(folder: StrPath, name: str, sections: Sequence[str], labels: Sequence[str], *, by: str) -> StaffLink:
    name = " ".join(name.split())
    with open_assignment(folder, "append", author=by) as assignment:
        store, layout = assignment.store, assignment.layout
        if not 0 < len(name) <= _LONGEST_NAME:
            raise GraderError(f"Give the marker a name of up to {_LONGEST_NAME} letters. It stands beside their marks.")
        if any(each.name.casefold() == name.casefold() for each in store.all(StaffLink)):
            raise GraderError(f"{name} has a link already. Choose another name, or withdraw that link first.")
        shares = tuple(sections), tuple(layout.labels[layout.question(each).name] for each in labels)
        link = StaffLink(name, new_token(), False, *shares)
        with recording_for(assignment, [], f"add the marker {name}", "link"):
            store.log_change()
            store.put([link])
        return link


def remove_marker(folder: StrPath, name: str, *, by: str) -> None:
    """Their marks stay."""
    with open_assignment(folder, "append", author=by) as assignment:
        link = assignment.store.get(StaffLink, name)
        if link and not link.is_instructor:
            with recording_for(assignment, [], f"withdraw the link of {name}", "link"):
                assignment.store.log_change()
                assignment.store.delete(StaffLink, name)
