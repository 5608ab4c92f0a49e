"""`export --to gradescope`: the zip, and what its instructor must set up by hand."""

from collections.abc import Iterable, Iterator

from grader.api.autograder.frozen import freeze
from grader.course.assignment import Assignment
from grader.course.cases import Case
from grader.course.results import rulings
from grader.course.scoring import score
from grader.errors import GraderError
from grader.exchange.gradescope.archive import autograder_zip
from grader.people import Student

_MOST_NAMED = 10


def export_autograder(assignment: Assignment) -> tuple[bytes, int, list[str]]:
    students = [each.student for each in assignment.handouts.values()]
    if all(each.is_anonymous for each in students):
        raise GraderError(
            "Gradescope knows students by their email or id, and these copies have neither. Build with --roster FILE."
        )
    return autograder_zip(freeze(assignment)), len(students), list(_notes(assignment, students))


def _notes(assignment: Assignment, students: list[Student]) -> Iterator[str]:
    layout = assignment.layout
    yield "Every student's key can be worked out from this zip. Give it to Gradescope, and to nobody else."
    manual = {each.name for each in layout.questions if each.kind == "manual"}
    blank = score(layout, rulings(assignment), Case(assignment.handout(students[0].id), ()), can_mark=False)
    by_hand = [mark for mark in blank.marks if mark.question in manual and mark.max_points]
    automatic = blank.max_score - sum(mark.max_points for mark in by_hand)
    yield f"In Gradescope, set the autograder's points to {automatic.normalize():f}."
    if by_hand:
        listed = ", ".join(f"{mark.label} (out of {mark.max_points})" for mark in by_hand)
        yield f"Enable manual grading there, and add these to the outline: {listed}."
    yield "Publishing grades there shows the keys, so publish only once nobody can upload any more."
    if layout.spec.due and not layout.spec.deadline:
        yield "The spec's due date has no time and zone, so the autograder treats nothing as late."
    if without_email := [each for each in students if "@" not in each.email + each.login]:
        yield f"With no email in the roster, so known only by their Student ID in Gradescope: {_named(without_email)}"
    with_work = {each.student for each in assignment.received() if each.state == "counted" and each.answers}
    if with_work:
        named = _named(each for each in students if each.id in with_work)
        yield f"Gradescope marks only what is uploaded to it. It does not have the work recorded here for: {named}"


def _named(students: Iterable[Student]) -> str:
    titles = [each.title for each in students]
    more = len(titles) - _MOST_NAMED
    return ", ".join(titles[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
