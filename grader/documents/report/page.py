"""report.html: one file that needs no network."""

import base64
import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from string import digits

import jinja2

from grader.documents.report.questions import common_mistakes, item
from grader.documents.report.scores import histogram, scores_of, sections, spread
from grader.documents.results import Grades, ReviewItem, StudentResult
from grader.formula.plain import plain_markdown
from grader.resources import TEMPLATES
from grader.spec.model import Question, Spec

_FOLDER = TEMPLATES / "report"
_REVIEW_ROWS = 25
_REVIEW_TITLES = {
    "submission": "Submissions that were held back",
    "resemblance": "Answers that match a classmate's key",
}
_VERDICT_NAMES = {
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
_SCRIPTS = {"_": str.maketrans(digits, "₀₁₂₃₄₅₆₇₈₉"), "^": str.maketrans(digits, "⁰¹²³⁴⁵⁶⁷⁸⁹")}
_NONE = "–"


@dataclass(frozen=True)
class _Queue:
    title: str
    count: int
    shown: list[ReviewItem]
    students: list[int]


@dataclass(frozen=True)
class Report:
    html: bytes
    doubtful_keys: list[str]  # the labels of questions on which the class agrees against the key


def report(grades: Grades, spec: Spec) -> Report:
    # Whoever is excused from a question is compared with the others by their share of the points.
    scaled = (
        replace(each, score=each.out_of(grades.max_score), max_score=grades.max_score) for each in grades.students
    )
    results = sorted(scaled, key=lambda each: each.student.place_in_class)
    places = {each.student.id: place for place, each in enumerate(results)}
    marked = [each for each in results if each.score is not None]
    by_name = {question.name: question for question in spec.questions}
    asked = [by_name[mark.question] for mark in results[0].marks] if results else []
    items = [item(question, place, marked) for place, question in enumerate(asked)] if marked else []
    scores, most = scores_of(results), float(results[0].max_score) if results else 0.0
    bins = histogram(scores, most)
    script = (_FOLDER / "report.js").read_text("utf-8")
    page = _template().render(
        spec=spec,
        enrolled=len(results),
        marked=len(marked),
        statuses=Counter(each.status for each in results),
        most=most,
        spread=spread(scores),
        bins=bins,
        tallest=max((each.count for each in bins), default=0),
        items=items,
        mistakes=common_mistakes(spec.problems, results),
        sections=sections(results),
        queues=_queues(grades.review, places),
        places=places,
        verdict_names=_VERDICT_NAMES,
        data=_embedded(results, asked),
        style=(_FOLDER / "report.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return Report(page.encode(errors="replace"), [each.label for each in items if each.agreement])


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number=_number, signed=_signed, percent=_percent, length_in=_length_in, prompt=_prompt)
    return environment.get_template("report.html")


def _number(value: float | None, decimals: int = 2) -> str:
    return _NONE if value is None else f"{value:,.{decimals}f}".rstrip("0").rstrip(".")


def _signed(value: float | None) -> str:
    return _NONE if value is None else f"{value:z.2f}".replace("-", "−")


def _percent(part: float | None, whole: float = 1) -> str:
    if part is None or not whole:
        return _NONE
    # Neither "0%" nor "100%" may hide a student.
    if 0 < part / whole <= 0.005:
        return "<1%"
    return ">99%" if 0.995 <= part / whole < 1 else f"{part / whole:.0%}"


def _length_in(part: float, whole: float) -> str:
    return f"{part / whole:.2%}" if whole else "0%"


def _prompt(question: Question) -> str:
    """The same for every student: a name stands in the place of its value."""
    source = re.sub(r"\{%.*?%\}", "", question.prompt.source, flags=re.DOTALL)
    text = plain_markdown(re.sub(r"(?:\{\{\s*|⟦(?:\w+\.)?)(\w*).*?(?:\}\}|⟧)", r"[\1]", source))
    return re.sub(r"([_^])(\d+)\b(?!\.\d)", lambda found: found[2].translate(_SCRIPTS[found[1]]), text)


def _queues(review: Sequence[ReviewItem], places: dict[str, int]) -> list[_Queue]:
    """A question that is marked by hand puts the whole class here, so each kind shows only its first rows."""
    groups: dict[str, list[ReviewItem]] = defaultdict(list)
    for each in review:
        title = f"Answers to {each.mark.label}" if each.mark else _REVIEW_TITLES[each.kind]
        groups[title].append(each)
    return [
        _Queue(
            title,
            len(group),
            group[:_REVIEW_ROWS],
            sorted({places[each.student.id] for each in group if each.student}),
        )
        for title, group in groups.items()
    ]


def _embedded(results: Sequence[StudentResult], asked: Sequence[Question]) -> str:
    """The students, for report.js. What many marks share is written once, which halves the file."""
    outcomes: dict[tuple[object, ...], int] = {}
    students = [
        [
            *(each.student.id, each.student.name, each.student.section, each.student.email),
            *(each.score, each.status),
            [
                (
                    mark.submitted,
                    "" if mark.read_as == mark.submitted else mark.read_as,
                    mark.expected,
                    mark.accepted,
                    outcomes.setdefault(
                        (
                            mark.verdict,
                            mark.points,
                            mark.max_points,
                            mark.note,
                            mark.review,
                            mark.is_overridden,
                        ),
                        len(outcomes),
                    ),
                )
                for mark in (each.marks if each.score is not None else ())
            ],
        ]
        for each in results
    ]
    first = results[0].marks if results else ()
    data = {
        "most": results[0].max_score if results else 0,
        "questions": [(mark.label, _prompt(question)) for mark, question in zip(first, asked, strict=True)],
        "verdictNames": _VERDICT_NAMES,
        "outcomes": list(outcomes),
        "students": students,
    }
    text = json.dumps(data, ensure_ascii=False, check_circular=False, separators=(",", ":"), default=float)
    return text.replace("<", "\\u003c")  # so that no text can end the script element
