"""Students' results. Marks are a function of the ledger, and are kept under a digest of all that went into them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache, partial
from typing import cast

from grader.course.assignment import PROGRAM_VERSION, Assignment
from grader.course.cases import Case, cases, is_in_doubt
from grader.course.scoring import Scored, score
from grader.digests import digest
from grader.documents.layout import Layout
from grader.documents.results import Mark, Status, StudentResult, as_points
from grader.formula.numbers import ZERO, Number
from grader.marking.verdicts import Verdict
from grader.people import Student
from grader.spec.model import Question
from grader.store.database import FEW
from grader.store.records import CachedMarks, Ruling
from grader.workers import Workers

_SECONDS_A_QUESTION = 0.0002
_decimal = lru_cache(maxsize=1024)(Decimal)


def rulings(assignment: Assignment) -> dict[str, str]:
    return {each.label: each.ruling for each in assignment.store.all(Ruling)}


def max_score(assignment: Assignment) -> Decimal:
    layout, ruled = assignment.layout, rulings(assignment)
    points = {
        problem.id: sum(
            (each.points for each in problem.questions if ruled.get(layout.labels[each.name]) != "void"), ZERO
        )
        for problem in layout.problems
    }
    for pool in layout.spec.pools:
        for problem in sorted(pool.problems, key=points.__getitem__, reverse=True)[pool.count :]:
            del points[problem]
    return as_points(sum(points.values(), ZERO))


def result_of(assignment: Assignment, student: str) -> StudentResult:
    return results_of(assignment, list(cases(assignment, student).values()), Workers(count=1))[0]


def class_results(assignment: Assignment, workers: Workers) -> list[StudentResult]:
    return results_of(assignment, list(cases(assignment).values()), workers)


def warm_up(assignment: Assignment, workers: Workers) -> None:
    """For a class's first grading, in which everyone is marked."""
    layout = assignment.layout
    if not assignment.store.get(CachedMarks, next(iter(assignment.handouts), "")):
        workers.warm_up(partial(_load, layout), len(assignment.handouts), _SECONDS_A_QUESTION * len(layout.labels))


def _load(layout: Layout) -> None:
    _ = layout.questions


def results_of(assignment: Assignment, wanted: Sequence[Case], workers: Workers) -> list[StudentResult]:
    layout, store, ruled = assignment.layout, assignment.store, rulings(assignment)
    shared = digest(PROGRAM_VERSION, layout.sources.version, layout.labels, ruled)
    inputs = {case.handout.student.id: digest(shared, case.stamp) for case in wanted}
    cached = (
        [each for key in inputs for each in store.all(CachedMarks, key)]
        if len(inputs) < FEW
        else store.all(CachedMarks)
    )
    handouts = {case.handout.student.id: case.handout for case in wanted}
    scored = {
        each.student: _restored(layout.questions_of(handouts[each.student]), each)
        for each in cached
        if inputs.get(each.student) == each.inputs
    }
    stale = [case for case in wanted if case.handout.student.id not in scored]
    work, seconds = partial(score, layout, ruled), _SECONDS_A_QUESTION * len(layout.labels)
    fresh = workers.map("Marking", work, stale, seconds, if_it_dies=partial(work, can_mark=False))
    new = dict(zip((case.handout.student.id for case in stale), fresh, strict=True))
    if not assignment.is_reading:
        store.put(_cached(student, inputs[student], each) for student, each in new.items() if each.is_final)
    scored |= new
    return [_result(layout, case, scored[case.handout.student.id]) for case in wanted]


def _result(layout: Layout, case: Case, scored: Scored) -> StudentResult:
    status: Status = "missing" if scored.score is None else "complete"
    if "" in case.excused:
        status = "excused"
    elif is_in_doubt(layout, case) or any(mark.review for mark in scored.marks):
        status = "incomplete"
    return StudentResult(_named(case), scored.score, scored.max_score, status, scored.marks)


def _named(case: Case) -> Student:
    """An anonymous copy takes the name that came with its answers."""
    student = case.handout.student
    if not student.is_anonymous:
        return student
    names = (each.identity.name for each in reversed(case.received) if each.state == "counted")
    return replace(student, name=next(filter(None, names), ""))


def score_text(score: Decimal | None) -> str:
    return "" if score is None else str(score)


def _cached(student: str, inputs: str, scored: Scored) -> CachedMarks:
    marks = [
        [
            *(mark.submitted, mark.read_as, mark.expected, mark.accepted),
            *(str(mark.points), str(mark.max_points), mark.verdict, mark.note, mark.mistake),
            *("" if mark.value is None else str(mark.value), mark.review, "yes" if mark.is_overridden else ""),
            *(" ".join(mark.files), "yes" if mark.is_unconfirmed else ""),
        ]
        for mark in scored.marks
    ]
    return CachedMarks(student, inputs, score_text(scored.score), str(scored.max_score), marks)


def _restored(questions: Mapping[str, Question], cached: CachedMarks) -> Scored:
    marks = tuple(_restored_marks(questions, cached.marks))
    return Scored(_decimal(cached.score) if cached.score else None, _decimal(cached.max_score), marks)


def _restored_marks(questions: Mapping[str, Question], rows: Sequence[Sequence[str]]) -> Iterator[Mark]:
    for (label, question), row in zip(questions.items(), rows, strict=True):
        submitted, read_as, expected, accepted, points, most, verdict, note, mistake, value, *rest = row
        review, by_hand, files, unconfirmed = rest
        yield Mark(
            question=question.name,
            label=label,
            submitted=submitted,
            read_as=read_as,
            expected=expected,
            accepted=accepted,
            points=_decimal(points),
            max_points=_decimal(most),
            verdict=cast(Verdict, verdict),
            note=note,
            mistake=mistake,
            value=Number(value) if value else None,
            review=review,
            is_overridden=bool(by_hand),
            files=tuple(files.split()),
            is_unconfirmed=bool(unconfirmed),
        )
