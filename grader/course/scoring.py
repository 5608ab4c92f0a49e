"""One student's points: what their answers earn, and what lateness and people change."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from grader.course.answers import Answer, Sheet, states, submissions_in_order
from grader.course.cases import Case
from grader.course.cells import respelled
from grader.digests import digest
from grader.documents.layout import Handout, Layout
from grader.documents.results import Mark, as_points, signed_points
from grader.formula.numbers import ONE, ZERO, Number
from grader.formula.time_limit import limited
from grader.marking.verdicts import Judgement, Marker
from grader.spec.model import Problem, Question, Spec
from grader.store.records import KeptPoints, Override, RubricItem

_log = logging.getLogger("grader")


@dataclass(frozen=True)
class Scored:
    score: Decimal | None
    max_score: Decimal
    marks: tuple[Mark, ...]
    is_final: bool = True  # otherwise marking met a fault, and may do better next time


class _Exact(NamedTuple):
    """A mark with its points before they are rounded for show, so that six sixths make one."""

    mark: Mark
    points: Number
    most: Number
    is_fault: bool = False
    days_late: int = 0

    def changed(self, points: Number, note: str, review: str = "") -> "_Exact":
        return self._replace(mark=replace(self.mark, points=as_points(points), note=note, review=review), points=points)

    def left_out(self, note: str) -> "_Exact":
        return _Exact(replace(self.changed(ZERO, note).mark, max_points=Decimal(0)), ZERO, ZERO)


def basis(mark: Mark) -> str:
    """What a person saw when they set points: the answer, then the key and the most points."""
    return f"a{digest(mark.submitted, *mark.files)[:6]}-k{digest(mark.expected, mark.max_points)[:6]}"


def exact_points(points: Number, most: Number) -> Number:
    """0.1667 of 1/6 is all of it."""
    return most if as_points(points) >= as_points(most) else points


def score(layout: Layout, rulings: Mapping[str, str], case: Case, can_mark: bool = True, rule: str = "") -> Scored:
    """Without `can_mark`, every answer is left to a person. `rule` stands in for the spec's `resubmissions`."""
    spec, submissions = layout.spec, submissions_in_order(layout, case)
    rule = rule or spec.resubmissions
    marks, with_kept, has_work, is_final = [], [], False, True
    for problem in layout.problems_of(case.handout):
        issue = case.handout.variants[problem.id].issue
        labels = [layout.labels[each.name] for each in problem.questions]
        counting = list(states(rule, submissions, labels, _final_once_told(layout, problem)))
        found = _marks(layout, problem, case.handout, counting, rule) if can_mark else None
        is_final = is_final and found is not None and not any(each.is_fault for each in found)
        for each in found or _unmarked(layout, problem, counting[-1] if counting else {}):
            label = each.mark.label
            override, kept = case.overrides.get(label), case.kept.get(label)
            override = override if override and override.issue >= issue else None
            has_work = has_work or bool(counting or override)
            marks.append(_decided(spec, each, override, rulings.get(label), case))
            if case.kept:
                before = _as_kept(spec, each, kept) if kept and kept.issue == issue else each
                with_kept.append(_decided(spec, before, override, rulings.get(label), case))
    if with_kept:
        marks = max(marks, with_kept, key=lambda option: sum(each.points for each in option))
    most = as_points(sum([each.most for each in marks], ZERO))
    if not has_work or "" in case.excused:
        blank = tuple(replace(each.changed(ZERO, "").mark, verdict="blank") for each in marks)
        return Scored(None, most, blank, is_final)
    return Scored(
        as_points(sum([each.points for each in marks], ZERO)), most, tuple(each.mark for each in marks), is_final
    )


def _final_once_told(layout: Layout, problem: Problem) -> list[str]:
    """A student who is told that a choice is wrong could otherwise invent the statistic from which it follows."""
    return [layout.labels[each.name] for each in problem.questions if each.choices and not layout.spec.holds_feedback]


def _marks(
    layout: Layout, problem: Problem, handout: Handout, counting: Sequence[Sheet], rule: str
) -> list[_Exact] | None:
    try:
        return _best_marks(layout, problem, handout, counting, rule)
    except Exception:  # a fault of ours must not become a student's zero, nor stop the class
        _log.exception("Problem '%s' could not be marked for %s.", problem.id, handout.student.id)
        return None


def _unmarked(layout: Layout, problem: Problem, state: Sheet) -> list[_Exact]:
    say, marks = layout.spec.say, []
    for question in layout.asked_in(problem):
        answer = state.get(layout.labels[question.name], Answer())
        judgement = Judgement("pending", note=say("This answer could not be marked, so a person will look at it."))
        if not answer.is_given and question.kind != "manual":
            judgement = Judgement("blank", question.credit["blank"], say("No answer was given."))
        marks.append(_mark(layout, question, answer, judgement, expected="", accepted=""))
    return marks


def _best_marks(
    layout: Layout, problem: Problem, handout: Handout, counting: Sequence[Sheet], rule: str
) -> list[_Exact]:
    variant, questions = handout.variant(problem), layout.asked_in(problem)
    marker = Marker(variant, layout.spec.say, layout.labels)
    with limited():
        keys = {question: variant.key_text(question) for question in questions}
    best: dict[Question, tuple[_Exact, Sheet]] = {}
    final = _final_once_told(layout, problem)
    for before, state in pairwise([{}, *(counting or [{}])]):
        answers = {each: state.get(layout.labels[each.name], Answer()) for each in questions}
        judgements = _judged(layout.spec, marker, answers)
        for question in questions:
            judgement, label = judgements[question.id], layout.labels[question.name]
            if rule != "best" and counting and state.get(label) != counting[-1].get(label):
                continue
            if label in final and answers[question].is_online and before.get(label) == answers[question]:
                continue
            is_close_call = any(each.is_close_call for each in judgement.parts or [judgement])
            ranges = [marker.ranges.exact(part).printed_ends() for part in question.as_marked if is_close_call]
            accepted = " and ".join(map(" to ".join, ranges))
            found = _mark(layout, question, answers[question], judgement, keys[question], accepted)
            if question not in best or _rank(found) >= _rank(best[question][0]):
                cited = [each for each in questions if each.id in judgement.rests_on]
                best[question] = found, {layout.labels[each.name]: answers[each] for each in cited}
    shown = {found.mark.label: found.mark.submitted for found, _ in best.values()}
    return [_with_sources(layout.spec, *best[question], shown) for question in questions]


def _judged(spec: Spec, marker: Marker, answers: Mapping[Question, Answer]) -> dict[str, Judgement]:
    """A machine's reading counts only where it is confident, and empty or right by itself. Any other waits."""

    def counts(question: Question, answer: Answer) -> bool:
        if answer.doubt is None or answer.is_empty_box:
            return True
        with limited():
            return not answer.doubt and marker.alone(question, answer.text).verdict == "correct"

    waiting = {question.id for question, answer in answers.items() if not counts(question, answer)}
    judged = marker.mark({each.id: answer.text for each, answer in answers.items() if each.id not in waiting})
    note = spec.say("A person will read this answer.")
    return judged | dict.fromkeys(waiting, Judgement("pending", note=note))


def _rank(found: _Exact) -> tuple[bool, Number, bool]:
    """An attempt that awaits a person may yet be the best, unless another has all the points."""
    return found.points == found.most and not found.mark.review, found.points, bool(found.mark.review)


def _with_sources(spec: Spec, found: _Exact, cited: Sheet, shown: Mapping[str, str]) -> _Exact:
    """Under `best`, a note may rest on another attempt at an earlier question than the one that is shown."""
    remarks = [
        spec.say("In this attempt, your answer to {label} was {value}.", label=label, value=answer.text)
        for label, answer in cited.items()
        if answer.text and answer.text != shown[label]
    ]
    return found.changed(found.points, " ".join([*remarks, found.mark.note]), found.mark.review) if remarks else found


def _mark(
    layout: Layout, question: Question, answer: Answer, judgement: Judgement, expected: str, accepted: str
) -> _Exact:
    kept, remark = _after_lateness(layout.spec, answer.days_late)
    points = question.points * judgement.credit * kept
    reviews = {
        "unreadable": "The answer could not be read.",
        "pending": "To be marked by hand." if question.kind == "manual" else judgement.note,
    }
    if answer.doubt and question.kind == "manual":
        reviews["pending"] += f" {answer.doubt}"
    elif answer.doubt is not None and question.kind != "manual":
        reviews["pending"] = f"The reading of the handwriting is to be confirmed. {answer.doubt}".strip()
    mark = Mark(
        question=question.name,
        label=layout.labels[question.name],
        submitted=answer.text,
        read_as=judgement.read_as,
        expected=expected,
        accepted=accepted,
        points=as_points(points),
        max_points=as_points(question.points),
        verdict=judgement.verdict,
        note=f"{judgement.note} {remark}".strip(),
        mistake=judgement.mistake,
        value=judgement.value,
        review=reviews.get(judgement.verdict, ""),
        files=answer.files,
        is_unconfirmed=answer.doubt is not None,
    )
    return _Exact(mark, points, question.points, judgement.is_fault, answer.days_late)


def _after_lateness(spec: Spec, days: int) -> tuple[Number, str]:
    if not days or spec.deadline is None:
        return ONE, ""
    if not spec.deadline.penalty:
        return ONE, spec.say("Handed in late.")
    taken = min(ONE, spec.deadline.penalty * (days if spec.deadline.is_daily else 1))
    return ONE - taken, spec.say("Handed in late: {share}% is taken off.", share=as_points(taken * 100))


def _as_kept(spec: Spec, found: _Exact, kept: KeptPoints) -> _Exact:
    if respelled(kept.submitted) != respelled(found.mark.submitted) or found.mark.review:
        return found
    note = spec.say("The points from before the regrade stand, since they give the higher score.")
    return found.changed(exact_points(Number(kept.points), found.most), f"{note} {found.mark.note}".strip())


def _decided(spec: Spec, found: _Exact, override: Override | None, ruling: str | None, case: Case) -> _Exact:
    if override:
        found = _overridden(spec, found, override, case.rubric.get(override.label, ()))
    if ruling == "void":
        return found.left_out(spec.say("This question does not count."))
    if found.mark.label in case.excused:
        return found.left_out(spec.say("You are excused from this question."))
    if ruling == "full":
        return found.changed(found.most, spec.say("Everyone gets these points."))
    return found


def _overridden(spec: Spec, found: _Exact, override: Override, items: Sequence[RubricItem]) -> _Exact:
    mark, given = found.mark, max(ZERO, sum((Number(each.points) for each in items), Number(override.points)))
    was_answer, _, was_key = override.basis.partition("-")
    answer, _, key = basis(mark).partition("-")
    earlier = f"{as_points(given)} points were set by hand" + (f" ({override.comment})" if override.comment else "")
    if answer != was_answer:
        return found.changed(found.points, mark.note, f"{earlier} for an earlier answer. Set the points again.")
    review = "" if key == was_key else f"{earlier}, but the key has changed since. Set the points again."
    if len(items) < len(override.rubric):
        review = "It was marked with an item that the rubric no longer has. Set the points again."
    if override.dispute:
        review = f"{earlier} by {override.author}, but {override.dispute}. Set the points that shall count."
    points, verdict = exact_points(given, found.most), mark.verdict
    if mark.review:  # a person has now read it
        verdict = "correct" if points == found.most else "by_hand"
    kept, remark = _after_lateness(spec, found.days_late if override.is_marking else 0)
    reasons = [f"{each.text} ({spec.say.number(signed_points(Number(each.points)))})." for each in items]
    note = " ".join(filter(None, [*reasons, override.comment])) or spec.say("The points were set by hand.")
    decided = found.changed(points * kept, f"{note} {remark}".strip(), review)
    return decided._replace(mark=replace(decided.mark, verdict=verdict, is_overridden=True))
