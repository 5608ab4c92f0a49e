"""report.html: one file that needs no network."""

import base64
import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import get_args

import jinja2

from grader.documents.layout import Handout
from grader.documents.report.prompts import Prompts
from grader.documents.report.questions import common_mistakes, items
from grader.documents.report.scores import histogram, scores_of, sections, spread
from grader.documents.report.students import VERDICT_NAMES, students_json
from grader.documents.results import Grades, ReviewItem, Status
from grader.resources import TEMPLATES
from grader.spec.model import Spec

_FOLDER = TEMPLATES / "report"
_REVIEW_ROWS = 25
_REVIEW_TITLES = {
    "copy": "Copies to tie to students",
    "submission": "Submissions that were held back",
    "resemblance": "Answers that match a classmate's key",
}
_SCRIPTS = ("search.js", "student.js", "tables.js")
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


class _Sizes(dict[str, str]):
    """The policy allows no style attribute, so each length in a chart gets a class in the style sheet."""

    def __call__(self, **lengths: str) -> str:
        declarations = ";".join(f"--{name}:{length}" for name, length in lengths.items())
        return self.setdefault(declarations, f"size{len(self)}")

    def css(self) -> str:
        return "".join(f".{name}{{{declarations}}}\n" for declarations, name in self.items())


def report(grades: Grades, spec: Spec, handouts: Mapping[str, Handout] = {}) -> Report:
    """With `handouts`, by student id, each student's prompts hold their own values."""
    results = sorted(grades.students, key=lambda each: each.student.place_in_class)
    # Whoever is excused from a question is compared with the others by their share of the points.
    scaled = [replace(each, score=each.out_of(grades.max_score), max_score=grades.max_score) for each in results]
    places = {each.student.id: place for place, each in enumerate(results)}
    scores, most = scores_of(scaled), float(grades.max_score)
    asked, prompts, sizes = items(spec.questions, results), Prompts(spec, handouts), _Sizes()
    bins, statuses = histogram(scores, most), Counter(each.status for each in results)
    body = _template("report.html").render(
        spec=spec,
        enrolled=len(results),
        marked=len(scores),
        statuses={status: statuses[status] for status in get_args(Status)},
        most=most,
        spread=spread(scores),
        bins=bins,
        tallest=max((each.count for each in bins), default=0),
        items=asked,
        prompts=prompts,
        mistakes=common_mistakes(spec.problems, results),
        sections=sections(scaled),
        queues=_queues(grades.review, places),
        places=places,
        verdict_names=VERDICT_NAMES,
        sized=sizes,
    )
    style = (_FOLDER / "report.css").read_text("utf-8") + sizes.css()
    script = '"use strict";\n' + "\n".join((_FOLDER / name).read_text("utf-8") for name in _SCRIPTS)
    policy = (
        f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {_hash(style)}; script-src {_hash(script)}"
    )
    data = students_json(grades, results, spec, prompts)
    page = _template("frame.html").render(spec=spec, policy=policy, style=style, body=body, data=data, script=script)
    return Report(page.encode(errors="replace"), [each.label for each in asked if each.agreement])


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


@cache
def _template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number=_number, signed=_signed, percent=_percent, length_in=_length_in)
    return environment.get_template(name)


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
