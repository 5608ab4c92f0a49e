"""One student's points: which answers count, what they earn, and what lateness and people change."""

import json
import logging
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from grader.digests import digest
from grader.documents.layout import Handout, Layout
from grader.documents.results import Mark, Status, StudentResult, as_points
from grader.formula.numbers import ONE, Number
from grader.marking.typed import read_answer
from grader.marking.verdicts import Judgement, Marker
from grader.people import Student
from grader.spec.model import Problem, Question, Spec
from grader.store.records import Override, Received

_log = logging.getLogger("grader")


@dataclass(frozen=True)
class Case:
    """All that bears on one student's score."""

    handout: Handout
    counted: Sequence[Received]
    overrides: Mapping[str, Override]  # by question name
    extension: datetime | None
    has_held_work: bool


@dataclass(frozen=True, slots=True)
class _Answer:
    text: str
    days_late: int


def basis(mark: Mark) -> str:
    """What a person saw when they set points: the answer, then the key and the most points."""
    return f"a{digest(mark.submitted)[:6]}-k{digest(mark.expected, mark.max_points)[:6]}"


def score(layout: Layout, rulings: Mapping[str, str], case: Case) -> StudentResult:
    marks, has_work = {}, False
    for problem in layout.problems:
        issue = case.handout.variants[problem.id].issue
        states = list(_states(layout.spec, problem, case, issue))
        overrides = {name: each for name, each in case.overrides.items() if each.issue >= issue}
        has_work |= bool(states) or any(question.name in overrides for question in problem.questions)
        for question, mark in _marks(layout, problem, case.handout, states or [{}]).items():
            mark = _overridden(layout.spec, mark, overrides.get(question.name))
            marks[question.name] = _ruled(layout.spec, mark, rulings.get(question.name))
    ordered = tuple(marks[question.name] for question in layout.questions)
    student = _named(case)
    most = as_points(sum(mark.max_points for mark in ordered))
    if not has_work:
        unmarked = tuple(replace(mark, points=Decimal(0), verdict="blank", note="", review="") for mark in ordered)
        return StudentResult(student, None, most, "incomplete" if case.has_held_work else "missing", unmarked)
    status: Status = "incomplete" if case.has_held_work or any(mark.review for mark in ordered) else "complete"
    return StudentResult(student, as_points(sum(mark.points for mark in ordered)), most, status, ordered)


def _named(case: Case) -> Student:
    """An anonymous copy takes the name that came with its answers."""
    student = case.handout.student
    if not student.is_anonymous:
        return student
    names = (json.loads(each.claims).get("name") for each in reversed(case.counted))
    return replace(student, name=next(filter(None, names), ""))


def _in_order(counted: Sequence[Received]) -> list[Received]:
    """By their times. One without a time comes straight after all that was recorded before it."""
    keyed, latest = [], datetime.min.replace(tzinfo=UTC)
    for each in counted:
        time = datetime.fromisoformat(each.time) if each.time else latest
        latest = max(latest, time)
        keyed.append((time, each.number, each))
    return [each for *_, each in sorted(keyed)]


def _states(spec: Spec, problem: Problem, case: Case, issue: int) -> Iterator[dict[str, _Answer]]:
    """The answers that count, by question id. Under `best`, also as they stood after each submission."""
    state: dict[str, _Answer] = {}
    for submission in _in_order([each for each in case.counted if each.issue >= issue]):
        answers, before = json.loads(submission.answers), dict(state)
        for question in problem.questions:
            text, held = answers.get(question.name), state.get(question.id)
            if text and (held is None or spec.resubmissions != "first"):
                # Sending the same answer again does not make it late.
                days = _days_late(spec, case, submission)
                days = min(days, held.days_late) if held and _is_same(held.text, text) else days
                state[question.id] = _Answer(text, days)
        if spec.resubmissions == "best" and state != before:
            yield dict(state)
    if state and spec.resubmissions != "best":
        yield state


def _is_same(earlier: str, later: str) -> bool:
    if earlier == later:
        return True
    values = [[reading.value for reading in read_answer(text)] for text in (earlier, later)]
    return bool(values[0]) and values[0] == values[1]


def _days_late(spec: Spec, case: Case, submission: Received) -> int:
    if spec.deadline is None:
        return 0
    if not submission.time:
        return int(submission.is_marked_late and not case.extension)
    due = (case.extension or spec.deadline.time).astimezone(UTC)
    return max(0, math.ceil((datetime.fromisoformat(submission.time) - due) / timedelta(days=1)))


def _marks(
    layout: Layout, problem: Problem, handout: Handout, states: Sequence[Mapping[str, _Answer]]
) -> dict[Question, Mark]:
    variant, say = handout.variant(problem), layout.spec.say
    marker, best = Marker(variant, say, layout.labels), dict[Question, Mark]()
    for state in states:
        try:
            judgements = marker.mark({key: answer.text for key, answer in state.items()})
        except Exception:  # a fault of ours must not become a student's zero, nor stop the class
            _log.exception("Problem '%s' could not be marked for %s.", problem.id, handout.student.id)
            failed = Judgement("pending", note=say("This answer could not be marked, so a person will look at it."))
            judgements = {question.id: failed for question in problem.questions}
        for question in problem.questions:
            judgement, answer = judgements[question.id], state.get(question.id, _Answer("", 0))
            kept, remark = _after_lateness(layout.spec, answer.days_late)
            ends = marker.ranges.exact(question).printed_ends() if question.kind == "number" and state else ()
            mark = Mark(
                question.name, layout.labels[question.name], answer.text, judgement.read_as,
                variant.key_text(question), " to ".join(ends),
                as_points(question.points * judgement.credit * kept), as_points(question.points),
                judgement.verdict, f"{judgement.note} {remark}".strip(), judgement.mistake, judgement.value,
                _REVIEW.get(judgement.verdict, ""),
            )  # fmt: skip
            if question not in best or mark.points >= best[question].points:
                best[question] = mark
    return best


_REVIEW = {"unreadable": "The answer could not be read.", "pending": "To be marked by hand."}


def _after_lateness(spec: Spec, days: int) -> tuple[Number, str]:
    if not days or spec.deadline is None:
        return ONE, ""
    if not spec.deadline.penalty:
        return ONE, spec.say("Handed in late.")
    taken = min(ONE, spec.deadline.penalty * (days if spec.deadline.is_daily else 1))
    return ONE - taken, spec.say("Handed in late: {share}% is taken off.", share=as_points(taken * 100))


def _overridden(spec: Spec, mark: Mark, override: Override | None) -> Mark:
    if override is None:
        return mark
    was_answer, _, was_key = override.basis.partition("-")
    answer, _, key = basis(mark).partition("-")
    earlier = f"{override.points} points were set by hand" + (f" ({override.comment})" if override.comment else "")
    if answer != was_answer:
        return replace(mark, review=f"{earlier} for an earlier answer. Set the points again.")
    review = "" if key == was_key else f"{earlier}, but the key has changed since. Set the points again."
    points = min(as_points(Decimal(override.points)), mark.max_points)
    verdict = mark.verdict
    if mark.review:  # a person has now read it
        verdict = "correct" if points == mark.max_points else "by_hand"
    note = override.comment or spec.say("The points were set by hand.")
    return replace(mark, points=points, verdict=verdict, note=note, review=review, is_overridden=True)


def _ruled(spec: Spec, mark: Mark, ruling: str | None) -> Mark:
    if ruling == "void":
        note = spec.say("This question does not count.")
        return replace(mark, points=Decimal(0), max_points=Decimal(0), note=note, review="")
    if ruling == "full":
        return replace(mark, points=mark.max_points, note=spec.say("Everyone gets these points."), review="")
    return mark
