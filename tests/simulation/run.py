"""Hands variants to the simulated students, has their answers marked, and counts.

This is the only part of the simulation that touches grader.
"""

import random
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache

import numpy

from grader.exchange.sources import Sources
from grader.marking.screening import pilot
from grader.marking.verdicts import Marker
from grader.phrases import Phrases
from grader.resources import PROBLEM_SETS
from tests.simulation import students
from tests.simulation.shelf import BOOKS

HONEST_PER_VARIANT, WRONG_PER_VARIANT = 4, 4
_ZERO, _ONE, _HUGE = Decimal(0), Decimal(1), Decimal(10**9)
INVENTED = {"0": [_ZERO], "1": [_ONE], "10^9": [_HUGE], "a mix": [_ZERO, _ONE, _HUGE]}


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


def sheet_of(variant):
    """Only data that the wording names reach a student, so a sheet that omits some cannot be answered."""
    problem = variant.problem
    named = problem.text.names.union(*(question.prompt.names for question in problem.questions))
    printed = {name: _decimal(value) for name, value in variant.data.items() if name in named}
    if "n" not in printed:
        printed["n"] = Decimal(len(printed["x"]))  # by counting
    asked = [
        students.Asked(each.id, each.kind, variant.decimals(each), each.choices)
        for each in problem.questions
        if each.kind != "manual"
    ]
    return students.Sheet(BOOKS[problem.id], printed, asked)


def _decimal(value):
    if isinstance(value, tuple):
        return numpy.array([_decimal(each) for each in value], object)
    return Decimal(int(value.numerator)) / int(value.denominator)


def simulate(problem_id, variants, seed="simulation"):
    screen, tally = pilot(seed, shipped()[problem_id]).screen, Tally()
    for number in range(variants):
        variant = screen.issue(f"s{number}").variant
        sitting = _Sitting(variant, random.Random(f"{seed} {problem_id} {number}"), tally)
        for _ in range(HONEST_PER_VARIANT):
            sitting.honest()
        sitting.wrong_methods()
        sitting.near_misses()
        sitting.inventors()
    return tally


class _Sitting:
    def __init__(self, variant, chance, tally):
        self._problem, self._chance, self._tally = variant.problem, chance, tally
        self._sheet, self._mark = sheet_of(variant), Marker(variant, Phrases()).mark
        self._right = students.exact_answers(self._sheet, chance)

    def _count(self, measure, hit, question, script, detail=""):
        lines = [f"{self._sheet.printed}", f"typed {script.typed}", f"exact {self._right.get(question)}"]
        example = "\n".join([*lines, *script.pages.get(question, ())]) if hit else ""
        self._tally.count(measure, hit, f"{self._problem.id}.{question} {detail}".strip(), example)

    def honest(self):
        script = students.worked(self._sheet, self._chance)
        marks = self._mark(script.typed)
        lost = [question for question in script.typed if marks[question].credit < 1]
        is_mixed = any(map(students.mixes_two_fits, script.pages.values()))
        self._count("mixes two fits" if is_mixed else "honest", bool(lost), lost[0] if lost else "", script)

    def wrong_methods(self):
        mistakes = self._sheet.book.mistakes
        changes = {
            name: changed
            for name, wrong in mistakes.items()
            if (changed := students.changed_by(self._sheet, self._chance, wrong, self._right))
        }
        for name in self._chance.choices(list(changes), k=WRONG_PER_VARIANT):
            script = students.worked(self._sheet, self._chance, mistakes[name])
            marks = self._mark(script.typed)
            # Later questions may earn follow-through marks, but not the one where the method goes wrong.
            lucky = [each for each in changes[name] if marks[each].verdict == "correct"]
            lucky = lucky or [each for each in changes[name][:1] if marks[each].verdict == "follow_through"]
            self._count("wrong method", bool(lucky), lucky[0] if lucky else "", script, name)

    def near_misses(self):
        for question, text in students.five_percent_off(self._sheet, self._chance, self._right).items():
            script = students.Script({question: text})
            self._count("5% off", self._mark(script.typed)[question].verdict == "correct", question, script)

    def inventors(self):
        for label, numbers in INVENTED.items():
            for works_on in (False, True):
                script = students.inventing(self._sheet, self._chance, numbers, works_on)
                marks = self._mark(script.typed)
                measure = f"{'works on from' if works_on else 'types'} {label}"
                for question in script.typed:
                    is_followed = marks[question].verdict in ("follow_through", "imprecise")
                    self._count(measure, float(marks[question].credit) * is_followed, question, script)
