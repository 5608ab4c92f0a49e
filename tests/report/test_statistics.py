"""The report's figures, against NumPy and SciPy, and its warnings about keys."""

import math
import random
import subprocess
import sys
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from scipy import stats

from grader.documents.report.agreement import agreement
from grader.documents.report.questions import common_mistakes, items
from grader.documents.report.scores import histogram, scores_of, sections, spread
from grader.documents.results import Mark, StudentResult
from grader.formula.numbers import Number
from grader.people import Student
from tests.support import ROOT, load_text, spec_text

SPEC = load_text(spec_text("{data: {a: 2}, ask: [{id: n, value: a}, {id: c, choices: {Reject: a > 1, Keep: else}}]}"))
NUMBER, CHOICE = SPEC.questions
QUESTIONS = [replace(NUMBER, name=f"p.{letter}") for letter in "abcd"]


def mark(points=0, verdict="wrong", most=2, **more):
    plain = Mark("p.n", "1a", "", "", "1.000", "", Decimal(points), Decimal(most), verdict, "")
    return replace(plain, **more)


def result(*marks, section=""):
    """The marks are those of 1a to 1d. None is a question that the student was not given."""
    own = [replace(each, question=f"p.{at}", label=f"1{at}") for at, each in zip("abcd", marks, strict=False) if each]
    score = sum(each.points for each in own) if own else None
    most = sum(each.max_points for each in own)
    return StudentResult(Student("s", section=section), score, most, "complete", tuple(own))


def typed(value, key, verdict="wrong"):
    return mark(verdict=verdict, value=Number(f"{value:.3f}"), expected=f"{key:.3f}")


@pytest.fixture
def points():
    chance = np.random.default_rng(1)
    return chance.binomial(2, chance.uniform(0.2, 1, (41, 1)), (41, 4))


def test_spread_and_histogram_agree_with_numpy(points):
    totals = points.sum(axis=1)
    scores = scores_of([result(), *(result(*map(mark, row)) for row in points.tolist())])
    found = spread(scores)
    assert (found.mean, found.sd) == pytest.approx((totals.mean(), totals.std(ddof=1)))
    five = [found.lowest, found.lower_quartile, found.median, found.upper_quartile, found.highest]
    assert five == np.percentile(totals, [0, 25, 50, 75, 100]).tolist()
    assert [each.count for each in histogram(scores, 8)] == np.bincount(totals, minlength=9).tolist()


def test_wide_scores_get_round_bins():
    filled = [(each.low, each.high, each.count) for each in histogram([0, 4.9, 5, 100], 100) if each.count]
    assert filled == [(0, 5, 2), (5, 10, 1), (100, 105, 1)]


def test_discrimination_is_the_corrected_item_total_correlation(points):
    results = [result(*map(mark, row)) for row in points.tolist()]
    waiting = result(*[mark(verdict="pending", review="By hand.")] * 4)
    for found, column in zip(items(QUESTIONS, [*results, waiting]), points.T, strict=True):
        assert (found.settled, found.waiting) == (41, 1)
        assert found.success == pytest.approx(column.mean() / 2)
        assert found.discrimination == pytest.approx(stats.pearsonr(column, points.sum(axis=1) - column)[0])
        assert found.verdicts == {"wrong": 41, "pending": 1}


def test_questions_without_variation_have_no_discrimination():
    results = [result(mark(2), mark(0, most=0, mistake="slip"), mark(n % 3)) for n in range(9)]
    full, voided, alone = items(QUESTIONS, results)
    assert (full.success, full.discrimination) == (1, None)
    assert (voided.success, voided.discrimination, voided.agreement) == (None, None, None)
    assert (alone.success, alone.discrimination) == (0.5, None)
    assert common_mistakes(SPEC.problems, results) == []


def test_students_may_have_different_questions():
    results = [result(None, mark(2), mark(1)), result(mark(0), None, mark(2)), result(None, mark(1), mark(0))]
    found = items(QUESTIONS[::-1], results)
    assert [(each.label, each.given, each.success) for each in found] == [("1a", 1, 0), ("1b", 2, 0.75), ("1c", 3, 0.5)]


def test_a_student_counts_once_for_a_mistake():
    twice = result(mark(mistake="slip"), mark(mistake="slip", label="1b"))
    found = common_mistakes(SPEC.problems, [twice, result(mark(mistake="other"), mark()), twice])
    assert [(each.name, each.labels, each.students) for each in found] == [
        ("slip", ["1a", "1b"], [0, 2]),
        ("other", ["1a"], [1]),
    ]


def test_sections_leave_out_missing_students():
    results = [
        result(mark(1), section="A"),
        result(mark(2), section="A"),
        result(section="A"),
        result(section="B"),
    ]
    a, b = sections(results)
    assert (a.enrolled, a.marked, a.spread.mean, b.marked, b.spread) == (3, 2, 1.5, 0, None)
    assert sections(results[:3]) == []


@pytest.mark.parametrize(
    ("relation", "what"),
    [
        (lambda key: -key, "gave their key with the opposite sign"),
        (lambda key: key**2, "gave the square of their key"),
        (math.sqrt, "gave the square root of their key"),
        (lambda key: 1 / key, "gave one over their key"),
        (lambda key: 1 - key, "gave one minus their key"),
        (lambda key: key * 8 / 7, "gave about 1.14 times their key"),
        (lambda key: key * 100, "gave about 100 times their key"),
        (lambda key: key - 2.5, "gave their key minus about 2.5"),
        (lambda key: 7.25, "answered 7.250"),
    ],
)
def test_a_shared_relation_to_each_key_is_found(relation, what):
    chance = random.Random(2)
    keys = [chance.uniform(2, 40) for _ in range(20)]
    marks = [typed(relation(key), key) for key in keys[:12]]
    marks += [typed(chance.uniform(2, 40), key) for key in keys[12:16]]
    marks += [typed(key, key, "correct") for key in keys[16:]]
    found = agreement(NUMBER, [*marks, mark(verdict="blank"), mark(verdict="follow_through")])
    assert (found.what, found.agreeing, found.correct, found.answered) == (what, 12, 4, 20)


@pytest.mark.parametrize("size", [8, 30, 300])
def test_a_hard_question_is_not_called_mis_keyed(size):
    chance = random.Random(size)
    for _ in range(20):
        keys = [chance.uniform(2, 40) for _ in range(size)]
        assert agreement(NUMBER, [typed(key * chance.uniform(0.7, 1.3), key) for key in keys]) is None


def test_mistakes_and_options_agree_by_name():
    right = [mark(2, "correct")] * 4
    made = [mark(verdict="mistake", mistake="r for R²")] * 5
    assert agreement(NUMBER, made + right).what == "made the mistake “r for R²”"
    assert agreement(NUMBER, made[:4] + right) is None
    keep, reject = mark(read_as="Keep"), mark(read_as="Reject")
    assert agreement(CHOICE, [keep] * 5 + right).what == "answered “Keep”"
    assert agreement(CHOICE, [keep, reject] * 3 + right).what == "chose the opposite of their key"


def test_huge_answers_and_zero_keys_are_harmless():
    assert agreement(NUMBER, [mark(value=Number(10) ** (400 + n)) for n in range(6)]) is None
    assert agreement(NUMBER, [typed(n, 0) for n in range(1, 7)]) is None


def test_the_report_loads_nothing_heavy():
    heavy = "{'numpy', 'weasyprint', 'grader.api'} & set(sys.modules)"
    code = f"import sys, grader.documents.report; print(sorted({heavy}))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "[]"
