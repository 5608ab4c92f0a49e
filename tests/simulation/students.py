"""Simulated students. Each returns what they type, by question id."""

from dataclasses import dataclass, field
from decimal import Decimal

import numpy

from tests.simulation.book import Book
from tests.simulation.page import HABITS, Page, Stuck, rounded

_SAME = Decimal("1e-11")  # software works in floating point


@dataclass(frozen=True)
class Asked:
    id: str
    kind: str
    decimals: int
    choices: tuple[str, ...]


@dataclass(frozen=True)
class Sheet:
    book: Book
    printed: dict
    questions: list[Asked]

    def numeric(self):
        return [each for each in self.questions if each.kind == "number"]


@dataclass
class Script:
    typed: dict = field(default_factory=dict)
    pages: dict = field(default_factory=dict)


def worked(sheet, chance, wrong=None):
    """An honest student, or one who keeps to a wrong method and is otherwise honest."""
    habit, carrying = chance.choice(list(HABITS)), chance.choice([0, 0.5, 1])
    script, answered = Script(), {}
    for question in sheet.questions:
        if question.kind == "formula":
            script.typed[question.id] = "" if wrong else chance.choice(sheet.book.formulas[question.id])
            continue
        known = {name: value for name, value in answered.items() if chance.random() < carrying}
        # Other routes could lead round the wrong step, and then the method would not have been used.
        page = Page(sheet.book, sheet.printed, question.decimals, chance, habit, not wrong, known, wrong)
        try:
            value = page.answer(question.id)
        except (ArithmeticError, Stuck):
            if not wrong:
                raise
            continue
        if question.kind == "number":
            value = rounded(value, question.decimals + chance.choice([0, 0, 0, 1]))
            answered[question.id if wrong else sheet.book.origin(question.id)] = value
        script.typed[question.id], script.pages[question.id] = _as_typed(value), page.written
    return script


def mixes_two_fits(page):
    """Whether the raw-sums shortcut pairs a slope with an intercept that came from another slope."""
    how = {line.partition(" = ")[0]: line for line in page}
    if "b0 * sum_y" not in how.get("sse", ""):
        return False
    slope, intercept = how["b1"], how["b0"]
    if "carried" in intercept:
        return "carried" not in slope
    return "b1" not in intercept and ("carried" in slope or " r " in slope or "cov" in slope)


def _as_typed(value):
    return value if isinstance(value, str) else f"{value:f}"


def exact_answers(sheet, chance, wrong=None):
    page, answers = Page(sheet.book, sheet.printed, 0, chance, wrong=wrong), {}
    for question in sheet.numeric():
        try:
            answers[question.id] = page[question.id]
        except (ArithmeticError, Stuck):
            if not wrong:
                raise
    return answers


def changed_by(sheet, chance, wrong, right):
    """The questions whose exact answer a wrong method alters, by however little."""
    answers = exact_answers(sheet, chance, wrong)
    return [name for name, value in answers.items() if abs(value - right[name]) > _SAME * abs(right[name])]


def five_percent_off(sheet, chance, right):
    """One answer for each question, to be handed in alone."""
    return {
        each.id: _as_typed(rounded(right[each.id] * chance.choice([95, 105]) / 100, each.decimals))
        for each in sheet.numeric()
    }


def inventing(sheet, chance, numbers, works_on):
    """Never reads the data. One who `works_on` uses a formula wherever earlier answers are enough for it."""
    text = {
        name: value
        for name, value in sheet.printed.items()
        if not isinstance(value, numpy.ndarray) and name not in sheet.book.summaries
    }
    script, answered = Script(), {}
    for question in sheet.questions:
        if question.kind == "formula":
            continue
        value = chance.choice(question.choices or numbers)
        if works_on:
            page = Page(sheet.book, text, question.decimals, chance, known=answered)
            try:
                found = page.answer(question.id)
                value = found if question.choices else rounded(Decimal(found), question.decimals)
                script.pages[question.id] = page.written
            except (ArithmeticError, Stuck):
                pass
        if question.kind == "number":
            answered[sheet.book.origin(question.id)] = value
        script.typed[question.id] = _as_typed(value)
    return script
