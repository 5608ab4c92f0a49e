"""How each question went, and which named mistakes were made. Every student here has a score."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from grader.documents.report.agreement import Agreement, agreement
from grader.documents.results import StudentResult
from grader.marking.verdicts import VERDICTS, Verdict
from grader.spec.model import Problem, Question

MIN_FOR_CORRELATION = 5


@dataclass(frozen=True)
class Item:
    question: Question
    label: str
    max_points: float  # 0 where it was voided
    success: float | None  # the share of its points that was earned
    discrimination: float | None
    verdicts: dict[Verdict, int]
    agreement: Agreement | None


@dataclass(frozen=True)
class CommonMistake:
    name: str
    explanation: str  # empty for an author's own, which is named by its message
    labels: list[str]
    students: list[int]  # places in the list of results


def item(question: Question, place: int, marked: Sequence[StudentResult]) -> Item:
    """`place` is the question's among a student's marks."""
    marks = [each.marks[place] for each in marked]
    most = float(max(mark.max_points for mark in marks))
    # An answer that awaits a person has no points yet, which is not a zero.
    settled = [(each, mark) for each, mark in zip(marked, marks, strict=True) if mark.max_points and not mark.review]
    points = [float(mark.points) for _, mark in settled]
    others = [float((each.score or 0) - mark.points) for each, mark in settled]
    verdicts = Counter(mark.verdict for mark in marks)
    return Item(
        question,
        marks[0].label,
        most,
        statistics.fmean(points) / most if points else None,
        _correlation(points, others),
        {verdict: verdicts[verdict] for verdict in VERDICTS if verdicts[verdict]},
        agreement(question, marks) if any(each < most for each in points) else None,
    )


def _correlation(points: Sequence[float], others: Sequence[float]) -> float | None:
    if len(points) < MIN_FOR_CORRELATION or len(set(points)) == 1 or len(set(others)) == 1:
        return None
    return statistics.correlation(points, others)


def common_mistakes(problems: Sequence[Problem], results: Sequence[StudentResult]) -> list[CommonMistake]:
    """Commonest first. A student who makes a mistake in several questions counts once."""
    explanations = {each.name: each.message for problem in problems for each in problem.working.mistakes}
    students: dict[str, set[int]] = defaultdict(set)
    labels: dict[str, dict[int, str]] = defaultdict(dict)
    for place, result in enumerate(results):
        for position, mark in enumerate(result.marks):
            if mark.mistake and mark.max_points:
                students[mark.mistake].add(place)
                labels[mark.mistake][position] = mark.label
    found = [
        CommonMistake(
            name,
            explanations.get(name, ""),
            [label for _, label in sorted(labels[name].items())],
            sorted(who),
        )
        for name, who in students.items()
    ]
    return sorted(found, key=lambda each: (-len(each.students), each.name))
