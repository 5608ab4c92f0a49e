"""Hands variants to the simulated students, has their answers marked, and counts.

This is the only part of the simulation that touches grader.
"""

import random
from collections import Counter
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache

import numpy

from grader.exchange.sources import Sources
from grader.marking.ranges import Ranges
from grader.marking.screening import pilot
from grader.marking.verdicts import Marker
from grader.phrases import Phrases
from grader.resources import PROBLEM_SETS
from grader.working.graph import Rank
from tests.simulation import students
from tests.simulation.generator import generated
from tests.simulation.page import rounded
from tests.simulation.shelf import BOOKS
from tests.support import load_text, spec_text

HONEST_PER_VARIANT, WRONG_PER_VARIANT = 8, 4
HONEST, WRONG_METHOD = "honest: loses a point", "wrong method: correct"
ALONE, AFTER = "4 to 40% off, alone: correct", "4 to 40% off, after right answers: correct"


@cache
def shipped():
    specs = [Sources.at(path).spec for path in sorted(PROBLEM_SETS.glob("*.yaml"))]
    return {problem.id: problem for spec in specs for problem in spec.problems}


@dataclass
class Tally:
    """Each measure counts `hits` out of `tries`. `cases` says where the hits were."""

    tries: Counter = field(default_factory=Counter)
    hits: Counter = field(default_factory=Counter)
    cases: Counter = field(default_factory=Counter)
    examples: dict = field(default_factory=dict)

    def count(self, measure, hit, where="", example=""):
        self.tries[measure] += 1
        self.hits[measure] += hit
        if hit and where:
            self.cases[measure, where] += 1
            self.examples.setdefault((measure, where), example)

    def add(self, other):
        self.tries.update(other.tries)
        self.hits.update(other.hits)
        self.cases.update(other.cases)
        self.examples = other.examples | self.examples
        return self


def sheet_of(variant, book):
    """Only data that the wording names reach a student, so a sheet that omits some cannot be answered."""
    problem = variant.problem
    named = problem.text.names.union(*(question.prompt.names for question in problem.questions))
    printed = {name: _decimal(value) for name, value in variant.data.items() if name in named}
    if "n" not in printed and "x" in printed:
        printed["n"] = Decimal(len(printed["x"]))  # by counting
    asked = [
        students.Asked(name, "number" if each.kind == "interval" else each.kind, variant.decimals(each), each.choices)
        for each in problem.questions
        if each.kind != "manual"
        for name in _steps_of(each)
    ]
    is_warned = Ranges(variant).precision.routes < Rank.FRAGILE
    return students.Sheet(book, printed, asked, variant.carry, is_warned)


def _steps_of(question):
    """A student works out each limit of an interval as a number."""
    return [f"{question.id}_low", f"{question.id}_high"] if question.kind == "interval" else [question.id]


def _decimal(value):
    if isinstance(value, tuple):
        return numpy.array([_decimal(each) for each in value], object)
    return Decimal(int(value.numerator)) / int(value.denominator)


def simulate(problem_id, variants, seed="simulation"):
    """A shipped problem by its id, or a generated one by its number."""
    if problem_id in BOOKS:
        problem, book = shipped()[problem_id], BOOKS[problem_id]
    else:
        written, book = generated(random.Random(f"{seed} {problem_id}"))
        (problem,) = load_text(spec_text(written | {"id": f"{written['id']}-{problem_id}"})).problems
    screen, tally = pilot(seed, problem).screen, Tally()
    for number in range(variants):
        variant = screen.issue(f"s{number}").variant
        tally.count("sheets that ask for digits", bool(variant.carry))
        sitting = _Sitting(variant, book, random.Random(f"{seed} {problem_id} {number}"), tally)
        for _ in range(HONEST_PER_VARIANT):
            sitting.honest()
        sitting.wrong_methods()
        sitting.near_misses()
        sitting.slip()
        sitting.inventors()
    return tally


class _Sitting:
    def __init__(self, variant, book, chance, tally):
        self._problem, self._chance, self._tally = variant.problem, chance, tally
        self._sheet, self._marker = sheet_of(variant, book), Marker(variant, Phrases())
        self._right = students.exact_answers(self._sheet, chance)
        self._editions = [replace(self._sheet, book=each) for each in book.editions()]
        self._also_right = [students.exact_answers(each, chance) for each in self._editions[1:]]

    def _mark(self, typed):
        """An interval's limits go into one box. Where only one is being tried, the other is the right one."""
        boxes, intervals = dict(typed), [each for each in self._problem.questions if each.kind == "interval"]
        for question in intervals:
            if any(map(typed.get, _steps_of(question))):
                low, high = (typed.get(name) or f"{self._right[name]:.10f}" for name in _steps_of(question))
                boxes[question.id] = f"({low}, {high})"
        marks = self._marker.mark(boxes)
        for question in intervals:
            whole = marks[question.id]
            limits = whole.parts if whole.parts and whole.verdict != "pending" else (whole, whole)
            marks |= zip(_steps_of(question), limits, strict=True)
        return marks

    def _count(self, measure, hit, question, script, detail=""):
        printed = {name: " ".join(map(str, numpy.ravel(each))) for name, each in self._sheet.printed.items()}
        lines = [f"{printed}, carry {self._sheet.carry}", f"typed {script.typed}", f"exact {self._right.get(question)}"]
        example = "\n".join([*lines, "; ".join(script.pages.get(question, ()))]) if hit else ""
        self._tally.count(measure, hit, f"{self._problem.id}.{question} {detail}".strip(), example)

    def honest(self):
        script = students.worked(self._chance.choice(self._editions), self._chance)
        marks = self._mark(script.typed)
        waiting = [question for question in script.typed if marks[question].verdict == "pending"]
        lost = [question for question in script.typed if marks[question].credit < 1 and question not in waiting]
        self._count(HONEST, bool(lost), lost[0] if lost else "", script)
        self._count("honest: an answer goes to a person", bool(waiting), waiting[0] if waiting else "", script)

    def wrong_methods(self):
        mistakes = self._sheet.book.mistakes
        changes = {
            name: changed
            for name, wrong in mistakes.items()
            if (changed := students.changed_by(self._sheet, self._chance, wrong, self._right))
        }
        for name in self._chance.choices(list(changes), k=WRONG_PER_VARIANT) if changes else ():
            script = students.worked(self._sheet, self._chance, mistakes[name])
            marks = self._mark(script.typed)
            changed = [each for each in changes[name] if not self._has_right_digits(each, script.typed.get(each))]
            first = [each for each in changes[name][:1] if each in changed]
            # Later questions may earn follow-through marks, but not the one where the method goes wrong.
            lucky = [each for each in changed if each in script.typed and marks[each].verdict == "correct"]
            lucky = lucky or [each for each in first if marks[each].verdict == "follow_through"]
            self._count(WRONG_METHOD, bool(lucky), lucky[0] if lucky else "", script, name)
            self._tally.count("wrong method: goes to a person", any(marks[each].verdict == "pending" for each in first))

    def _has_right_digits(self, question, text):
        """Whether the student's rounding has taken a wrong method to the digits of the key or of another convention."""
        decimals = next(each.decimals for each in self._sheet.questions if each.id == question)
        right = [rounded(each[question], decimals) for each in (self._right, *self._also_right)]
        return bool(text) and rounded(Decimal(text), decimals) in right

    def near_misses(self):
        before = {}
        for question in self._sheet.numeric():
            right = self._right[question.id]
            for measure, typed in ((ALONE, {}), (AFTER, before)):
                text = students.off(question, self._chance, right)
                others = [each[question.id] for each in self._also_right]
                if (
                    text
                    and all(students.is_off(question, Decimal(text), each) for each in others)
                    and (typed or measure == ALONE)
                ):
                    script = students.Script({**typed, question.id: text})
                    verdict = self._mark(script.typed)[question.id].verdict
                    self._count(measure, verdict == "correct", question.id, script)
                    self._count("4 to 40% off: half marks by chance", verdict == "imprecise", question.id, script)
            before[question.id] = f"{rounded(right, question.decimals):f}"

    def slip(self):
        if not self._sheet.numeric():
            return
        slipped, script = students.slipping(self._sheet, self._chance, self._right)
        marks = self._mark(script.typed)
        lost = [question for question in script.typed if question != slipped and marks[question].credit < 1]
        self._count(
            "one slip: it costs more than once", bool(lost), lost[0] if lost else "", script, f"after {slipped}"
        )
        last = self._sheet.numeric()[-1]
        if last.id != slipped and last.id in script.typed:
            text = students.off(last, self._chance, Decimal(script.typed[last.id]))
            script.typed[last.id] = text or ""
            is_followed = self._mark(script.typed)[last.id].verdict == "follow_through"
            self._count("one slip, then an answer 4 to 40% off: followed through", is_followed, last.id, script)

    def inventors(self):
        for works_on, measure in ((False, "invents every number"), (True, "invents, and works on")):
            script = students.inventing(self._sheet, self._chance, works_on)
            marks = self._mark(script.typed)
            for question in script.typed:
                is_followed = marks[question].verdict in ("follow_through", "imprecise")
                earned = float(marks[question].credit) if is_followed else 0
                self._count(f"{measure}: points by follow-through", earned, question, script)
