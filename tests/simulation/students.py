"""Simulated students. Each returns what they type, by question id."""

from dataclasses import dataclass, field, replace
from decimal import Decimal

import numpy

from tests.simulation.book import Book
from tests.simulation.page import HABITS, Page, Stuck, rounded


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
    carry: int | None = None  # "Keep at least … significant digits in your working."
    warns_of_shortcuts: bool = False  # "In a shortcut formula that subtracts large sums, do not round at all."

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
        known = {name: value for name, value in answered.items() if value and chance.random() < carrying}
        if sheet.carry:  # an answer is carried on only if it has the digits that the sheet asks for
            known = {name: value for name, value in known.items() if len(value.as_tuple().digits) >= sheet.carry}
        # Other routes could lead round the wrong step, and then the method would not have been used.
        page = Page(sheet, question.decimals, chance, habit, not wrong, known, wrong)
        try:
            value = page.answer(question.id)
        except (ArithmeticError, Stuck):
            script.typed[question.id], script.pages[question.id] = "", page.written
            continue
        if question.kind == "number":
            value = rounded(value, question.decimals + chance.choice([0, 0, 0, 1]))
            answered[question.id if wrong else sheet.book.origin(question.id)] = value
        script.typed[question.id], script.pages[question.id] = _as_typed(value), page.written
    return script


def _as_typed(value):
    return value if isinstance(value, str) else f"{value:f}"


def exact_answers(sheet, chance, wrong=None):
    page, answers = Page(sheet, 0, chance, wrong=wrong), {}
    for question in sheet.numeric():
        try:
            answers[question.id] = page[question.id]
        except (ArithmeticError, Stuck):
            if not wrong:
                raise
    return answers


def changed_by(sheet, chance, wrong, right):
    """The questions for which a wrong method does not give the key's own digits."""
    answers = exact_answers(sheet, chance, wrong)
    return [
        each.id
        for each in sheet.numeric()
        if each.id in answers and rounded(answers[each.id], each.decimals) != rounded(right[each.id], each.decimals)
    ]


def off(question, chance, right):
    """An answer that is 4 to 40% off, and over two units in the last place. None where there is no such."""
    share = Decimal(chance.choice([-1, 1]) * chance.uniform(0.04, 0.4))
    value = rounded(right * (1 + share), question.decimals)
    return _as_typed(value) if is_off(question, value, right) else None


def is_off(question, value, right):
    return abs(value - right) > max(abs(right) * 4 / 100, Decimal(2).scaleb(-question.decimals))


def slipping(sheet, chance, right):
    """Gets one answer wrong by up to 40%, and goes on from it as the sheet says."""
    questions, script, answered = sheet.numeric(), Script(), {}
    slip, habit = chance.choice(questions), chance.choice(list(HABITS))
    for question in questions:
        page = Page(sheet, question.decimals, chance, habit, chance.random() < 0.5, answered)
        try:
            value = rounded(Decimal(page.answer(question.id)), question.decimals)
        except (ArithmeticError, Stuck):
            break
        if question is slip:
            value = _slipped(sheet, question, chance, right[question.id])
        if value and (question is slip or len(value.as_tuple().digits) >= (sheet.carry or 0)):
            answered[sheet.book.origin(question.id)] = value
        script.typed[question.id], script.pages[question.id] = _as_typed(value), page.written
    return slip.id, script


def _slipped(sheet, question, chance, right):
    """A student would notice a mean or a quartile that lies outside the data."""
    column = {"xbar": "x", "mu_hat": "x", "mx": "x", "ybar": "y", "grand_mean": "y"}.get(question.id)
    column = "x" if question.id in ("median", "q1", "q3") else column
    if column in sheet.printed and min(sheet.printed[column]) <= right <= max(sheet.printed[column]):
        return rounded((right + chance.choice(sheet.printed[column])) / 2, question.decimals)
    return Decimal(off(question, chance, right) or rounded(right, question.decimals))


def _invented(chance):
    """Of any size from a hundredth to a thousand."""
    return Decimal(f"{10 ** chance.uniform(-2, 3):.3g}")


def inventing(sheet, chance, works_on):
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
        value = chance.choice(question.choices) if question.choices else _invented(chance)
        if works_on:
            page = Page(replace(sheet, printed=text), question.decimals, chance, known=answered)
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
