"""One variant as an online quiz shows and marks it."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from html import escape
from pathlib import PurePosixPath
from urllib.parse import unquote

from grader.content import Block, Plot, Prose
from grader.documents.hints import hint
from grader.documents.layout import Layout
from grader.documents.papers import ProblemWriter
from grader.exchange.quizzes.model import FILES, Choice, CreditBand, Html, Numeric, QuizPart, QuizVariant
from grader.formula.labels import escaped
from grader.formula.numbers import ONE, Number, ceil_to, fixed, floor_to
from grader.marking.targets import Target
from grader.marking.verdicts import Marker
from grader.render import pages
from grader.render.markup import to_html
from grader.render.maths import Speech
from grader.render.pdf import bitmaps
from grader.render.plot_descriptions import describe
from grader.spec.model import Question, Spec
from grader.spec.variant import Variant, as_json

# Irrational ends are rounded inward, this many places beyond those that were asked for.
_EXTRA_PLACES = 4
# Neither system keeps a style sheet.
_TABLE = '<table border="1" cellpadding="4" style="border-collapse:collapse;margin-bottom:1em">'


def _file_name(stem: str, content: bytes, suffix: str) -> str:
    return f"{stem}-{hashlib.sha256(content).hexdigest()[:12]}{suffix}"


def html_of(blocks: Iterable[Block], spec: Spec) -> Html:
    files = {}

    def attach(stem: str, content: bytes, suffix: str) -> str:
        name = _file_name(stem, content, suffix)
        files[name] = content
        return FILES + name

    def maths(latex: str, is_displayed: bool) -> str:
        text = escape(" ".join(latex.split()), quote=False)
        return f"$${text}$$" if is_displayed else rf"\({text}\)"

    def image(address: str) -> str:
        path = address if address in spec.assets else unquote(address)
        if path not in spec.assets:
            return address
        return attach("image", spec.assets[path], PurePosixPath(path).suffix.lower())

    def plot(drawn: Plot) -> str:
        address = attach("plot", bitmaps.png(drawn, spec.say), ".png")
        description = escape(describe(drawn, Speech(spec.say)))
        return f'<img src="{address}" alt="{description}" width="{bitmaps.WIDTH_IN_PAGE}">'

    return Html(to_html(blocks, spec.say, maths, image, plot).replace("<table>", _TABLE), files)


def quiz_variant(layout: Layout, variant: Variant, questions: Sequence[Question]) -> QuizVariant:
    spec = layout.spec
    data_file = _file_name("data", f"{variant.problem.id}{as_json(variant.data)}".encode(), ".csv")
    writer, marker = ProblemWriter(layout, variant, data_file), Marker(variant, spec.say)
    solutions = writer.solutions(questions)

    def html(blocks: Iterable[Block]) -> Html:
        made, mention = html_of(blocks, spec), data_file
        if mention not in made.text:
            return made
        table = writer.data_csv() or b""
        text = made.text.replace(mention, f'<a href="{FILES}{data_file}">{data_file}</a>')
        return Html(text, {**made.files, data_file: table})

    parts = []
    for question in questions:
        solution, lone = (html(_worked(each[question], spec)) for each in (solutions, writer.solutions([question])))
        for part, asked in _boxes(question, writer.asked[question], variant, spec):
            answer = _choice(marker, part) if part.kind == "choice" else _numeric(marker, part, spec)
            points = question.points / len(question.as_marked)
            after = solution if part is question.as_marked[-1] else Html()
            parts.append(
                QuizPart(asked.label, html([_prompt(asked)]), points, answer, part.credit["wrong"], after, lone)
            )
    return QuizVariant(html(writer.text), tuple(parts))


def _boxes(
    question: Question, asked: pages.Asked, variant: Variant, spec: Spec
) -> Iterator[tuple[Question, pages.Asked]]:
    """A quiz's box takes one number, so an interval gets two: 1c.1 and 1c.2."""
    if not question.parts:
        yield question, asked
    ends = spec.say("Give the lower limit."), spec.say("Give the upper limit.")
    for number, (part, end) in enumerate(zip(question.parts, ends, strict=False), 1):
        prompt = f"{asked.prompt}{'' if asked.prompt.endswith(('.', '?', ':')) else '.'} {end}"
        yield part, replace(asked, label=f"{asked.label}.{number}", prompt=prompt, hint=hint(part, variant, spec.say))


def _prompt(asked: pages.Asked) -> Prose:
    about = escaped(", ".join(filter(None, (asked.unit, asked.hint))))
    return Prose(f"**{asked.label}** {asked.prompt}" + (f" ({about})" if about else ""))


def _worked(solution: pages.WorkedAnswer, spec: Spec) -> list[Block]:
    accepted = f" ({solution.accepted})" if solution.accepted else ""
    return [*solution.steps, Prose(f"**{spec.say('Answer')}**: {solution.answer}{accepted}"), *solution.closing]


def _choice(marker: Marker, question: Question) -> Choice:
    right = marker.ranges.options(question, marker.ranges.precision)
    return Choice(tuple((text, number in right) for number, text in enumerate(question.choices, 1)))


def _numeric(marker: Marker, question: Question, spec: Spec) -> Numeric:
    ranges = marker.ranges
    exact, right = ranges.exact(question), ranges.accepted(question)
    bands = [CreditBand(*_ends(each), "correct", ONE) for each in right]
    bands += _imprecise(marker, question, right, spec)
    for method in ranges.wrong_methods(question):
        judged = marker.numbers.as_mistake(question, method)
        for target in ranges.wrong(question, method, ranges.precision) if method.value != exact.centre else ():
            bands.append(CreditBand(*_ends(target), "mistake", judged.credit, judged.note))
    named = [(band.low, band.high) for band in bands if band.verdict == "mistake"]
    for target, judged in marker.numbers.early_roundings(question):
        if not any(map(target.meets, named)):
            bands.append(CreditBand(*_ends(target), "imprecise", judged.credit, judged.note))
    # The checker's rule: the verdict that is worth most wins, and then the earlier.
    bands.sort(key=lambda band: -band.credit)
    return Numeric(exact.digits, exact.decimals, tuple(dict.fromkeys(bands)))


def _ends(target: Target) -> tuple[Number, Number]:
    return ceil_to(target.low, target.decimals + _EXTRA_PLACES), floor_to(target.high, target.decimals + _EXTRA_PLACES)


def _imprecise(marker: Marker, question: Question, right: Sequence[Target], spec: Spec) -> Iterator[CreditBand]:
    """A quiz sees only values, so each shorter rounding that the checker calls imprecise is listed."""
    values = [value for target in right for value in (target.centre, target.low, target.high)]
    places = range(marker.ranges.variant.decimals(question))
    for text in dict.fromkeys(fixed(value, count) for count in places for value in values):
        judged = marker.alone(question, spec.say.number(text))
        if judged.verdict == "imprecise":
            yield CreditBand(Number(text), Number(text), "imprecise", judged.credit, judged.note)
