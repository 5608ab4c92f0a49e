"""What a person decides about an answer or about something that is held."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from grader.course.assignment import Assignment
from grader.course.cases import cases, issue_of
from grader.course.results import class_results
from grader.course.review import resemblance_items
from grader.course.scoring import basis, exact_points, score
from grader.documents.results import Mark, StudentResult, as_points, written_points
from grader.errors import GraderError
from grader.exchange.matching import identifier_key
from grader.formula.numbers import Number
from grader.marking.typed import read_answer
from grader.spec.model import Question
from grader.store.database import Store
from grader.store.records import Appeal, Dismissal, KeptPoints, Override, Received
from grader.workers import Workers

BY_COMMAND = "a command"  # the author of a decision that came in no review file
_RESEMBLANCE = re.compile(r"r[0-9a-f]{8}")


def present_mark(assignment: Assignment, student: str, question: Question) -> Mark:
    """As it is before anyone's decisions."""
    case = replace(cases(assignment, student)[student], overrides={}, excused=())
    mark = next((each for each in score(assignment.layout, {}, case).marks if each.question == question.name), None)
    if mark is None:
        raise GraderError(f"{student} was not given {question.name}, which is in a pool.")
    return mark


def read_points(text: str, question: Question) -> Number:
    most = as_points(question.points)
    values = [each.value for each in read_answer(text) if each.value >= 0 and as_points(each.value) <= most]
    if not values or "%" in text:
        raise GraderError(
            f"'{text}' is not a number of points from 0 to {written_points(question.points)} for {question.name}."
        )
    return exact_points(values[0], question.points)


def override_for(assignment: Assignment, student: str, question: Question, points: str, comment: str) -> Override:
    return Override(
        student=student,
        label=assignment.layout.labels[question.name],
        points=str(read_points(points, question)),
        comment=comment,
        issue=assignment.handout(student).issue,
        basis=basis(present_mark(assignment, student, question)),
        author=BY_COMMAND,
    )


def put_override(store: Store, override: Override) -> None:
    """Setting the points answers a request for a second look."""
    store.put([override])
    if appeal := store.get(Appeal, override.student, override.label):
        store.put([replace(appeal, is_answered=True)])


def is_resemblance(item: str) -> bool:
    return bool(_RESEMBLANCE.fullmatch(identifier_key(item)))


def dismiss(assignment: Assignment, item: str, decision: str, workers: Workers) -> None:
    item = f"R{identifier_key(item)[1:]}"
    if item not in {each.item for each in resemblance_items(assignment, class_results(assignment, workers))}:
        raise GraderError(f"No resemblance is called '{item}'. Use the item column of review.csv.")
    if decision.casefold() not in ("ignore", "accept"):
        raise GraderError(f"A resemblance can only be dismissed: {assignment.command('assign', item, 'ignore')}")
    assignment.store.put([Dismissal(item)])


def entries_called(received: Sequence[Received], item: str) -> list[Received]:
    """`item` is such as S12, or F12 for a whole file, or an unknown id as it was typed."""
    wanted = identifier_key(item)
    numbered = [each for each in received if f"s{each.number}" == wanted]
    whole = [each for each in received if each.group and f"f{each.group}" == wanted]
    whole = [each for each in whole if each.state != "replaced"] or whole  # some of its rows may have been mended
    claimed = [each for each in received if each.state == "held" and wanted in _claimed(each)]
    # A student's id may look like an item, so S12 as review.csv writes it comes first.
    found = (numbered if item.strip().startswith("S") else []) or whole or claimed or numbered
    if not found:
        raise GraderError(f"Nothing that was handed in is called '{item}'. Use the item column of review.csv.")
    return found


def _claimed(entry: Received) -> set[str]:
    identity = entry.identity
    return set(map(identifier_key, (*identity.ids, *identity.emails, identity.name, entry.source))) - {""}


def decided(assignment: Assignment, entries: Sequence[Received], decision: str, author: str) -> list[Received]:
    """The entries as this decision leaves them. It is a student, `accept`, `attempt` or `ignore`."""
    word = decision.strip().casefold()
    if word == "ignore":
        return [replace(each, state="ignored", decided_by=author) for each in entries]
    if word == "attempt":  # they count beside the rows that they would have corrected
        return decided(assignment, [replace(each, corrects=()) for each in entries], "accept", author)
    if word != "accept" and len({each.student for each in entries}) > 1:
        raise GraderError("These rows are of several students. Write accept or ignore.")
    found = []
    for entry in entries:
        if entry.group and word == "accept" and len(entries) > 1 and not (entry.student and entry.answers):
            found.append(
                replace(entry, group=0, reason=entry.reason if not entry.answers else "it is not known whose it is")
            )
        else:
            found.append(
                _counted(assignment, entry, None if word == "accept" else assignment.find(decision).id, author)
            )
    return found


def _counted(assignment: Assignment, entry: Received, student: str | None, author: str) -> Received:
    student = student or entry.student
    if not student:
        raise GraderError(f"It is not known whose {entry.source} is. Give the student's id, or ignore.")
    if entry.state == "replaced" and entry.answers and not any(entry.answers.values()):
        raise GraderError(
            f"S{entry.number} needs no decision any more: a later file has the answers that it would drop."
        )
    handout, work = assignment.handout(student), assignment.received(student)
    is_typed_in = entry.is_unread and any(each.kind in ("table", "desk") and each.state == "counted" for each in work)
    if not entry.answers and not is_typed_in and not entry.page:
        if entry.is_unread and student != entry.student:
            return replace(entry, student=student, issue=handout.issue)  # it still waits for its answers
        ignore = assignment.command("assign", f"S{entry.number}", "ignore")
        raise GraderError(f"No answers could be read from {entry.source}. Type them in, then run {ignore}")
    printed = assignment.handout(entry.student).version if entry.page and entry.student else handout.version
    if printed != handout.version:
        change = assignment.command("sat", student, printed)
        raise GraderError(
            f"{entry.source} is of version {printed or 'none'}, and {student}'s is not. If they sat it: {change}"
        )
    if student != entry.student:
        entry = replace(entry, student=student, issue=handout.issue, corrects=())
    return replace(entry, issue=min(entry.issue, handout.issue), state="counted", reason="", decided_by=author)


def keep_higher(assignment: Assignment, before: Sequence[StudentResult], after: Sequence[StudentResult]) -> None:
    """For each student whose score would fall, records what their answers earned until now."""
    scores = {each.student.id: each for each in before}
    for result in after:
        old, handout = scores[result.student.id], assignment.handouts[result.student.id]
        if (result.score or Decimal(0)) >= (old.score or Decimal(0)):
            continue
        points = {mark.label: mark.points for mark in result.marks}
        assignment.store.put(
            KeptPoints(handout.student.id, mark.label, issue, mark.submitted, str(mark.points))
            for mark in old.marks
            if (issue := issue_of(assignment.layout, handout, mark.label))
            and points.get(mark.label, mark.points) != mark.points
        )
