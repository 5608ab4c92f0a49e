"""Every student's marks, as the data that the page's script shows."""

import json
import re
from collections import defaultdict
from collections.abc import Hashable, Sequence

from grader.documents.report.prompts import Prompts
from grader.documents.results import Grades, Mark, StudentResult, as_points
from grader.spec.model import Question, Spec

VERDICT_NAMES = {
    "correct": "Correct",
    "follow_through": "Follow-through",
    "imprecise": "Imprecise",
    "mistake": "Named mistake",
    "wrong": "Wrong",
    "blank": "Blank",
    "unreadable": "Unreadable",
    "pending": "To be marked",
    "by_hand": "Marked by hand",
}
_NAMES_BESIDE_POINTS = {"part_credit": "Part credit", "given": "Points given", "not_counted": "Does not count"}
_NUMBERS = re.compile(r"(-?\d+(?:[.,]\d+)*(?:[,;] -?\d+(?:[.,]\d+)*)*)")  # one, or a list of them


class _Shared(dict[Hashable, int]):
    """What many marks have in common is written once, and they hold its place."""

    def __missing__(self, key: Hashable) -> int:
        self[key] = len(self)
        return self[key]


def students_json(grades: Grades, results: Sequence[StudentResult], spec: Spec, prompts: Prompts) -> str:
    """In the order of `results`. student.js names the fields."""
    outcomes, wordings, held = _Shared(), _Shared(), defaultdict[str, list[str]](list)
    for item in grades.review:
        if item.kind == "submission" and item.student:
            held[item.student.id].append(item.reason.removesuffix(item.advice).strip())
    questions, patterns = {question.name: question for question in spec.questions}, _Shared()

    def row(mark: Mark, student: str) -> tuple[object, ...]:
        outcome = (
            *(mark.question, mark.label, _verdict(mark, questions[mark.question]), mark.points, mark.max_points),
            *(mark.note, mark.review, mark.is_unconfirmed),
        )
        read_as = "" if mark.read_as == mark.submitted else mark.read_as
        usual = (outcomes[outcome], mark.submitted, mark.expected, read_as, mark.accepted)
        own = prompts.of_student(mark.question, student)
        return (*usual, wordings[own] if own else None, mark.files) if own or mark.files else usual

    students = [
        [
            *(each.student.id, each.student.name, each.student.section, each.student.email, each.status),
            *(each.out_of(grades.max_score), each.score, each.max_score, held.get(each.student.id, ())),
            [row(mark, each.student.id) for mark in (each.marks if each.score is not None else ())],
        ]
        for each in results
    ]
    # "Halve 12." is the pattern ["Halve ", "."] and the value "12".
    pieces = (_NUMBERS.split(str(text)) for text in wordings)
    data = {
        "most": grades.max_score,
        "prompts": {name: prompts.of_class(name) for name in questions},
        "wordings": [(patterns[tuple(each[::2])], *each[1::2]) for each in pieces],
        "patterns": list(patterns),
        "verdictNames": VERDICT_NAMES | _NAMES_BESIDE_POINTS,
        "outcomes": list(outcomes),
        "students": students,
    }
    text = json.dumps(data, ensure_ascii=False, check_circular=False, separators=(",", ":"), default=float)
    return text.replace("<", "\\u003c")  # so that no text can end the script element


def _verdict(mark: Mark, question: Question) -> str:
    """One that agrees with the points, which an override, a ruling or a regrade may have changed."""
    if not mark.max_points:
        return "not_counted"
    if mark.is_overridden:
        return "by_hand"
    if not mark.points or mark.verdict in ("correct", "follow_through", "imprecise", "by_hand"):
        return mark.verdict
    if mark.points == mark.max_points:
        return "given"
    is_as_usual = mark.verdict == "mistake" or mark.points <= as_points(
        question.points * question.credit.get(mark.verdict, 0)
    )
    return mark.verdict if is_as_usual else "part_credit"
