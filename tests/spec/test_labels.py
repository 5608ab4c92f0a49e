"""Text columns: written, drawn and read from files."""

import pytest

from grader.content import Prose, Table
from grader.formula.labels import label_latex
from grader.formula.numbers import Number
from grader.phrases import Phrases
from grader.render.markup import spans
from grader.render.maths import latex_problem
from grader.spec.wording import Wording
from tests.support import run, variant_of, write_spec

GROUPS = {"group": ["B", "a", "B", "C"], "y": ["1.50", "2", "4", "8"]}


def answer(formula, data=GROUPS):
    variant = variant_of({"data": data, "ask": [{"id": "q", "value": formula}]})
    return variant.answer(variant.problem.questions[0])


def shown(text, data=GROUPS):
    variant = variant_of({"text": text, "data": data, "ask": [{"id": "q", "value": "1"}]})
    return Wording(variant.problem, variant.source, Phrases()).blocks(variant.problem.text)


def test_labels_are_numbered_in_alphabetical_order():
    variant = variant_of({"data": GROUPS, "ask": [{"id": "q", "value": "1"}]})
    assert variant.problem.working.levels == {"group": ("a", "B", "C")}
    assert variant.data["group"] == (2, 1, 2, 3)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ('mean(y[group == "B"])', "2.75"),
        ("sum(y[group != 'B' and y > 2])", "8"),
        ('sum(group == "a" or group == "C")', "2"),
        ('tally(group, ["C", "B"])[2]', "2"),
        ("count(unique(group))", "3"),
        ("sum(y[group == group[4]])", "8"),
        ("sum(y[group == other])", "9.5"),
        ('sum(both == "Z") + sum(both == "C")', "3"),
        ('sum(y[size == "large"])', "12"),
    ],
)
def test_formulas_compare_and_select_by_label(formula, expected):
    more = {"other": ["B", "Z", "A", "C"], "both": ["group", "other"], "size": 'if(y > 3, "large", "small")'}
    assert answer(formula, GROUPS | more) == Number(expected)


def test_drawn_labels_have_the_same_levels_for_every_student():
    data = {"g": 'shuffle(rep(["low", "high"], [2, 3]))', "kind": 'pick(["straight", "curved"])'}
    problem = {"data": data, "text": "{{ g }} {{ kind }}", "ask": [{"id": "q", "value": 'sum(g == "low")'}]}
    variants = [variant_of(problem, f"s{number}") for number in range(8)]
    assert {each.problem.working.levels["kind"] for each in variants} == {("curved", "straight")}
    assert {each.data["kind"] for each in variants} == {1, 2}
    assert {each.answer(each.problem.questions[0]) for each in variants} == {2}


@pytest.mark.parametrize(
    ("data", "formula", "message"),
    [
        (GROUPS, "mean(group)", "group is text"),
        (GROUPS, "sum(y * group)", "group is text"),
        (GROUPS, 'sum(group < "B")', "group is text"),
        (GROUPS, "sum(group == 1)", "words and numbers are mixed"),
        (GROUPS, 'sum(group == "b")', "Did you mean 'B'?"),
        (GROUPS, "group[1]", "this gives text"),
        (GROUPS, 'sum(group == "B)', "quotation marks"),
        ({"y": ["1", "2", "3o"]}, "sum(y)", "If these are labels"),
        ({"a": "1", "y": ["a", "bb"]}, "sum(y)", "'bb' is not defined"),
    ],
)
def test_labels_are_never_taken_for_numbers(tmp_path, data, formula, message):
    spec = write_spec(tmp_path, {"data": data, "ask": [{"id": "q", "value": formula}]})
    assert message in " ".join(run("check", spec, status=1).split())


def test_text_prints_labels():
    text = (
        '{{ group }}; {{ unique(group) }}; {{ y[group == "B"] }}; {% if group[1] == "B" %}$m_{{ group[2] }}${% endif %}'
    )
    assert shown(text) == (Prose(r"B, a, B, C; a, B, C; 1.50, 4; $m_{\text{a}}$"),)


@pytest.mark.parametrize("label", ["*a* _b_", "$5 to $9", "<b>&amp;", "a|b", "1. x", r"\(x\) {y}", "[a](b)", "5% ^#~"])
def test_a_label_stays_text(label):
    prose, table = shown("{{ g[1] }}{{ table(g) }}", {"g": f'["{label}", "plain"]'})
    assert isinstance(table, Table)
    for markdown in (prose.markdown, table.rows[0][0]):
        assert [(span.kind, span.content) for span in spans(markdown)] == [("text", label)]
    assert latex_problem(label_latex(label)) is None


@pytest.mark.parametrize("solve", [{"mle": "group ~ normal"}, {"mom": "y ~ poisson", "freq": "group"}])
def test_a_solver_of_numbers_refuses_labels(tmp_path, solve):
    spec = write_spec(tmp_path, {"data": GROUPS, "solve": solve, "ask": ["n"]})
    assert "group is text" in run("check", spec, status=1)
