"""Moodle XML: a category for each problem, and in it a cloze question for each variant."""

import base64
import math
import re
from collections.abc import Iterator
from html import escape
from xml.etree.ElementTree import Element

from grader.exchange.quizzes.elements import decimal, document, element
from grader.exchange.quizzes.model import Choice, Html, Numeric, Pool, Quiz, QuizPart, QuizVariant
from grader.formula.numbers import Number, fixed, trimmed

# The box is as wide as the longest alternative, which would hint at the answer.
_BOX_WIDTH = 14
_LOOKS_LIKE_A_BLANK = re.compile(r"\{(?=\d*:|#)")
# Moodle decodes entities once and reads the result as HTML. A backslash would escape what follows it.
_IN_BLANK = str.maketrans({"&": "&amp;", "{": "&#123;", "}": "&#125;", "~": "&#126;", "\\": "&amp;#92;"})


def moodle_xml(quiz: Quiz) -> tuple[bytes, list[str]]:
    questions = []
    if quiz.instructions.text:
        text = _html("questiontext", quiz.instructions)
        questions += [_category(quiz.title), element("question", _name(quiz.title), text, type="description")]
    for pool in quiz.pools:
        questions.append(_category(quiz.title, pool.name))
        questions += [_cloze(quiz, pool, n, variant) for n, variant in enumerate(pool.variants, 1)]
    return document(element("quiz", *questions)), list(_notes(quiz))


def _notes(quiz: Quiz) -> Iterator[str]:
    marks = [f"{decimal(sum(part.points for part in pool.variants[0].parts))} for '{pool.name}'" for pool in quiz.pools]
    yield f"In the quiz, add one random question from each category, and set its mark: {', '.join(marks)}."
    if scaled := [f"by {_scale(pool)} in '{pool.name}'" for pool in quiz.pools if _scale(pool) > 1]:
        yield f"Moodle's weights are whole numbers, so points are multiplied {', '.join(scaled)}."


def _scale(pool: Pool) -> int:
    return math.lcm(*(int(part.points.denominator) for part in pool.variants[0].parts))


def _category(*levels: str) -> Element:
    # A slash at either end would run into the one between the levels.
    path = "/".join(level.strip("/ ").replace("/", "//") for level in levels)
    return element("question", element("category", element("text", f"$course$/top/{path}")), type="category")


def _name(text: str) -> Element:
    return element("name", element("text", text))


def _html(tag: str, html: Html) -> Element:
    files = [
        element("file", base64.b64encode(content).decode(), name=name, path="/", encoding="base64")
        for name, content in html.files.items()
    ]
    text = re.sub(r'(href="@@PLUGINFILE@@/[^"]+)', r"\1?forcedownload=1", html.with_files_at("@@PLUGINFILE@@/"))
    return element(tag, element("text", text), *files, format="html")


def _cloze(quiz: Quiz, pool: Pool, number: int, variant: QuizVariant) -> Element:
    text, solution = _inert(variant.stem), Html()
    for part in variant.parts:
        text += _inert(part.prompt) + f"<p>{_blank(part, _scale(pool))}</p>\n"
        solution += part.prompt + part.solution
    return element(
        "question",
        _name(f"{pool.name}, variant {number:03}"),
        _html("questiontext", text),
        _html("generalfeedback", solution),
        element("penalty", "0"),
        element("idnumber", f"{quiz.ident}-{pool.number}-{number:03}"),
        type="cloze",
    )


def _inert(html: Html) -> Html:
    return Html(_LOOKS_LIKE_A_BLANK.sub("&#123;", html.text), html.files)


def _blank(part: QuizPart, scale: int) -> str:
    weight, otherwise = decimal(part.points * scale), _share(part.wrong_credit)
    if isinstance(part.answer, Choice):
        options = [("=" if is_right else otherwise) + _text(text) for text, is_right in part.answer.options]
        return f"{{{weight}:MULTICHOICE:{'~'.join(options)}}}"
    rest = [f"{otherwise}{'9' * _BOX_WIDTH}:0", f"{otherwise}*"]
    return f"{{{weight}:NUMERICAL:{'~'.join([*_numbers(part.answer), *rest])}}}"


def _numbers(answer: Numeric) -> Iterator[str]:
    yield f"={fixed(answer.key, answer.decimals)}:0"  # Moodle shows the first as the right answer
    for band in answer.bands:
        middle, tolerance = (band.low + band.high) / 2, (band.high - band.low) / 2
        feedback = f"#{_text(band.feedback)}" if band.feedback else ""
        yield f"{_share(band.credit)}{decimal(middle)}:{decimal(tolerance)}{feedback}"


def _share(credit: Number) -> str:
    return "=" if credit == 1 else f"%{trimmed(credit * 100, 5)}%"


def _text(plain: str) -> str:
    """Feedback or an option, which must not end the blank or the alternative."""
    html = escape(" ".join(plain.split()), quote=False)
    return r"\#".join(piece.translate(_IN_BLANK) for piece in html.split("#"))
