"""Who may see worked solutions. Online it takes a person's word, and never happens by the clock alone."""

from collections.abc import Iterable
from datetime import datetime, timedelta, timezone

from grader.course.assignment import Assignment, now
from grader.documents.layout import Handout
from grader.documents.online import Window
from grader.spec.times import read_moment
from grader.store.records import Delivery, Extension, Fact, Issue, Link, Release

_SOLUTIONS = "solutions"  # the fact that says whether feedback shows them: "shown", "withheld" or ""
_RELEASED = "released"  # the fact that holds the time of the newest sheet whose solutions are online
OWN_SOLUTIONS = "solutions"  # the delivery that says when a student got or opened theirs. No undo takes that back
_LAST_ZONE = timezone(timedelta(hours=-12))


def set_solutions(assignment: Assignment, are_shown: bool) -> None:
    store = assignment.store
    store.put([Fact(_SOLUTIONS, "shown" if are_shown else "withheld")])
    if not are_shown:
        store.delete(Fact, _RELEASED)
        return
    newest = max(each.time for each in store.all(Issue)).isoformat()
    if store.fact(_RELEASED) != newest and store.all(Link):
        store.put([Release(now())])
    store.put([Fact(_RELEASED, newest)])
    if sharing := sorted(each for each in still_answering(assignment) if assignment.handout(each).version):
        make_up = assignment.command("makeup", sharing[0])
        assignment.note(
            f"{', '.join(sharing)} can still answer a version whose solutions are out. For new data: {make_up}"
        )


def is_released(assignment: Assignment, handout: Handout | None = None) -> bool:
    """A sheet that was issued since, such as a make-up, waits for another release."""
    newest = assignment.store.fact(_RELEASED)
    if not newest or handout is None:
        return bool(newest)
    sheet = assignment.store.get(Issue, handout.student.id, handout.issue)
    return sheet is not None and sheet.time <= datetime.fromisoformat(newest)


def window_of(assignment: Assignment, handout: Handout, extension: datetime | None, moment: datetime) -> Window:
    """Past the deadline, a student's page takes work only where the spec says what lateness costs."""
    deadline = assignment.layout.spec.deadline
    due = (extension or deadline.time) if deadline else None
    is_late = due is not None and moment > due
    released = is_released(assignment, handout) and not (extension and not is_late)
    is_open = not released and (not is_late or bool(deadline and deadline.penalty))
    return Window(due, is_open=is_open, is_late=is_late, is_released=released)


def still_answering(assignment: Assignment) -> set[str]:
    """The students whose extension runs, or whose page is open."""
    store, moment = assignment.store, now()
    extensions, online = (
        {each.student: each.due for each in store.all(Extension)},
        {each.student for each in store.all(Link)},
    )
    return {
        student
        for student, handout in assignment.handouts.items()
        if extensions.get(student, moment) > moment
        or (student in online and window_of(assignment, handout, extensions.get(student), moment).is_open)
    }


def given_solutions(assignment: Assignment) -> set[str]:
    """The students whose feedback shows them."""
    are_due = _are_due(assignment, [each.due for each in assignment.store.all(Extension)])
    return assignment.handouts.keys() - still_answering(assignment) if are_due else set()


def _are_due(assignment: Assignment, extensions: Iterable[datetime]) -> bool:
    if chosen := assignment.store.fact(_SOLUTIONS):
        return bool(chosen == "shown")
    spec, ends = assignment.layout.spec, list(extensions)
    if spec.due:
        # A date without a zone has passed once it has everywhere. When "Friday in class" has, only a person knows.
        due = spec.deadline.time if spec.deadline else read_moment(spec.due, _LAST_ZONE)
        if due is None:
            return False
        ends.append(due)
    return all(end < now() for end in ends)


def note_own_solutions(assignment: Assignment, students: Iterable[str]) -> None:
    codes = {student: assignment.handout(student).code for student in students}
    new = [pair for pair in codes.items() if not assignment.store.get(Delivery, pair[0], OWN_SOLUTIONS, pair[1])]
    assignment.store.put(Delivery(student, OWN_SOLUTIONS, code, "sent", now()) for student, code in new)
