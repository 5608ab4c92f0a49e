"""How each question went, and which named mistakes were made."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from grader.documents.layout import number_in
from grader.documents.report.agreement import Agreement, agreement
from grader.documents.results import Mark, StudentResult
from grader.marking.verdicts import VERDICTS, Verdict
from grader.spec.model import Problem, Question

MIN_FOR_CORRELATION = 5


@dataclass(frozen=True)
class Item:
    question: Question
    label: str
    counts: bool  # for anyone
    given: int  # students with a score who have it
    settled: int  # of their answers, those that count and await nobody
    waiting: int
    success: float | None  # the share of the settled answers' points that was earned
    discrimination: float | None
    verdicts: dict[Verdict, int]
    agreement: Agreement | None


@dataclass(frozen=True)
class CommonMistake:
    name: str
    explanation: str  # empty for an author's own, which is named by its message
    labels: list[str]
    students: list[int]  # places in the list of results


def items(questions: Sequence[Question], results: Sequence[StudentResult]) -> list[Item]:
    """In the order of their labels. Students need not have the same questions, and one that nobody has is left out."""
    labels: dict[str, str] = {}
    marks: dict[str, list[Mark]] = defaultdict(list)
    owners: dict[str, list[StudentResult]] = defaultdict(list)
    for each in results:
        for mark in each.marks:
            labels[mark.question] = mark.label
            if each.score is not None:
                marks[mark.question].append(mark)
                owners[mark.question].append(each)
    asked = [each for each in questions if each.name in labels]
    found = [_item(each, labels[each.name], marks[each.name], owners[each.name]) for each in asked]
    return sorted(found, key=lambda each: _label_order(each.label))


def _item(question: Question, label: str, marks: Sequence[Mark], owners: Sequence[StudentResult]) -> Item:
    counting = [mark for mark in marks if mark.max_points]
    # An answer that awaits a person has no points yet, which is not a zero.
    settled = [mark for mark in counting if not mark.review]
    earned, possible = sum(mark.points for mark in settled), sum(mark.max_points for mark in settled)
    points, others = [], []
    for mark, owner in zip(marks, owners, strict=True):
        if 0 < mark.max_points < owner.max_score and not mark.review:
            points.append(float(mark.points))
            # As a share, since students may have different questions.
            others.append(float(((owner.score or 0) - mark.points) / (owner.max_score - mark.max_points)))
    verdicts = Counter("by_hand" if mark.is_overridden else mark.verdict for mark in marks)
    return Item(
        question=question,
        label=label,
        counts=bool(counting) or not marks,
        given=len(marks),
        settled=len(settled),
        waiting=len(counting) - len(settled),
        success=float(earned / possible) if possible else None,
        discrimination=_correlation(points, others),
        verdicts={verdict: verdicts[verdict] for verdict in VERDICTS if verdicts[verdict]},
        agreement=agreement(question, marks) if earned < possible else None,
    )


def _label_order(label: str) -> tuple[int, int, str]:
    return number_in(label), len(label), label


def _correlation(points: Sequence[float], others: Sequence[float]) -> float | None:
    if len(points) < MIN_FOR_CORRELATION or len(set(points)) == 1 or len(set(others)) == 1:
        return None
    return statistics.correlation(points, others)


def common_mistakes(problems: Sequence[Problem], results: Sequence[StudentResult]) -> list[CommonMistake]:
    """Commonest first. A student who makes a mistake in several questions counts once."""
    explanations = {each.name: each.message for problem in problems for each in problem.working.mistakes}
    students: dict[str, set[int]] = defaultdict(set)
    labels: dict[str, set[str]] = defaultdict(set)
    for place, result in enumerate(results):
        for mark in result.marks:
            if mark.mistake and mark.max_points:
                students[mark.mistake].add(place)
                labels[mark.mistake].add(mark.label)
    found = [
        CommonMistake(
            name,
            explanations.get(name, ""),
            sorted(labels[name], key=_label_order),
            sorted(who),
        )
        for name, who in students.items()
    ]
    return sorted(found, key=lambda each: (-len(each.students), each.name))
