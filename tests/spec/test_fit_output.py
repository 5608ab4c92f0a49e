"""A fit printed as R prints it, and the marking of students who have nothing else to work from."""

import math

import numpy
import pytest
import statsmodels.api as sm
from scipy import stats

from grader.content import Plot, Prose
from grader.marking.screening import Screen
from grader.marking.verdicts import Marker
from grader.phrases import Phrases
from grader.spec.wording import Wording
from tests.support import load_text, run, spec_text, variant_of, write_spec

LINE = {
    "data": {"n": "14", "x": "round(uniform(1, 20, n), 1)", "y": "round(30 + 0.5 * x + normal(0, 4, n), 1)"},
    "solve": {"ols": "y ~ x"},
}
GROUPS = {
    "data": {"n": "17", "g": 'rep(["a", "b", "c"], [4, 6, 7])', "y": "round(normal(20, 3, n), 1)"},
    "solve": {"anova": "y ~ g"},
}
# How a textbook finds each cell from others.
IN_SUMMARY = {
    "b1": ["t_b1 * se_b1"],
    "b0": ["t_b0 * se_b0"],
    "se_b1": ["b1 / t_b1"],
    "t_b1": ["b1 / se_b1"],
    "p_b1": ["2 * t_above(abs(t_b1), df)", "2 * t_above(abs(b1 / se_b1), df)"],
    "f": ["t_b1 ** 2", "(b1 / se_b1) ** 2", "r2 * df / (1 - r2)"],
    "r2_adj": ["1 - (1 - r2) * 13 / df"],
    "df": ["14 - 2"],
}
IN_BOTH = {
    "s": ["sqrt(mse)", "sqrt(sse / df)"],
    "sse": ["mse * df", "s ** 2 * df"],
    "mse": ["sse / df", "s ** 2", "msr / f"],
    "r2": ["ssr / (ssr + sse)", "1 - sse / (ssr + sse)"],
    "f": ["msr / mse", "t_b1 ** 2"],
}
IN_ANOVA = {
    "ssb": ["msb * df1", "sst - ssw"],
    "ssw": ["msw * df2", "sst - ssb"],
    "msb": ["ssb / df1", "f * msw"],
    "msw": ["ssw / df2", "msb / f"],
    "f": ["msb / msw", "ssb / df1 / (ssw / df2)"],
    "df2": ["17 - 3"],
    "p": ["f_above(f, df1, df2)"],
}
FUNCTIONS = {"sqrt": math.sqrt, "t_above": stats.t.sf, "f_above": stats.f.sf}


def blocks_of(variant):
    return Wording(variant.problem, variant.source, Phrases()).blocks(variant.problem.text)


def read_off(variant):
    """The cells by their names, as the sheet prints them."""
    cells = {}
    for block in blocks_of(variant):
        if isinstance(block, Prose):
            words = block.markdown.replace(",", "").split()
            places = {"s": 3, "df": 5, "r2": 11, "r2_adj": 14, "f": 16, "p_f": 23}
            cells |= {name: words[place] for name, place in places.items()} if words[0] == "Residual" else {}
        elif isinstance(block, Plot):
            continue
        elif block.header[1] == "Estimate":
            for number, row in enumerate(block.rows):
                cells |= dict(zip((f"{each}b{number}" for each in ("", "se_", "t_", "p_")), row[1:], strict=True))
        else:
            names = "df1 ssb msb f p df2 ssw msw" if block.rows[0][0] == "Groups" else "k ssr msr f p_f df sse mse"
            cells |= dict(zip(names.split(), block.rows[0][1:] + block.rows[1][1:4], strict=True))
            cells |= {"sst": block.footer[2]} if block.footer else {}
    return cells


def test_the_output_agrees_with_statsmodels():
    variant = variant_of(LINE | {"text": "{{ summary() }} {{ anova(total=true) }}", "ask": ["b1_low"]})
    x, y = (numpy.array(variant.data[name], float) for name in "xy")
    fit, cells = sm.OLS(y, sm.add_constant(x)).fit(), read_off(variant)
    expected = {"s": fit.scale**0.5, "df": 12, "r2": fit.rsquared, "r2_adj": fit.rsquared_adj, "f": fit.fvalue, "k": 1}
    expected |= {"p_f": fit.f_pvalue, "ssr": fit.ess, "msr": fit.ess, "sse": fit.ssr, "mse": fit.scale}
    expected |= {"sst": fit.centered_tss}
    for before, values in {"": fit.params, "se_": fit.bse, "t_": fit.tvalues, "p_": fit.pvalues}.items():
        expected |= {f"{before}b{number}": value for number, value in enumerate(values)}
    assert {name: float(text) for name, text in cells.items()} == pytest.approx(expected, rel=5e-3)


@pytest.mark.parametrize(
    ("problem", "text", "name", "routes"),
    [
        *((LINE, "{{ summary(blank=NAME) }}", *each) for each in IN_SUMMARY.items()),
        *((LINE, "{{ summary() }} {{ anova(blank=NAME) }} {{ scatter(x, y) }}", *each) for each in IN_BOTH.items()),
        *((GROUPS, "{{ anova(blank=NAME, total=true) }}", *each) for each in IN_ANOVA.items()),
    ],
)
def test_a_blank_is_marked_from_the_printed_output(problem, text, name, routes):
    sheet = problem | {"text": "n = {{ n }}" + text.replace("NAME", name), "ask": [name]}
    screen = Screen("test", load_text(spec_text(sheet)).problems[0])
    for student in range(2):
        variant = screen.issue(f"s{student}").variant
        cells, (question,) = read_off(variant), variant.problem.questions
        assert cells[name] == "?"
        assert variant.working is not variant.problem.working
        printed = {each: float(digits) for each, digits in cells.items() if digits[-1].isdigit() and "<" not in digits}
        marker = Marker(variant, Phrases())
        for route in routes:
            answer = eval(route, FUNCTIONS | printed)
            for value, verdict in ((answer, "correct"), (1.2 * answer + math.copysign(1, answer), "wrong")):
                typed = f"{value:.{variant.decimals(question)}f}"
                judged = marker.mark({name: typed})[name].verdict
                assert (judged == "correct") == (verdict == "correct"), (
                    student,
                    route,
                    typed,
                    variant.key_text(question),
                )


def test_a_blank_is_blank_wherever_its_value_stands():
    cells = read_off(variant_of(LINE | {"text": "{{ anova() }} {{ summary(blank=[p_b1, df]) }}", "ask": ["t_b1"]}))
    assert {name for name, text in cells.items() if text == "?"} == {"p_b1", "p_f", "df"}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (LINE | {"text": "{{ summary(blank=[tb1]) }}"}, "Did you mean 't_b1'?"),
        (LINE | {"text": "{{ summary(blank=2) }}"}, "blank lists the names of cells"),
        (LINE | {"text": "{{ summary(y) }}"}, "Write it as in summary(blank="),
        (GROUPS | {"text": "{{ summary() }}"}, "needs ols or glm under solve"),
    ],
)
def test_a_miswritten_call_is_explained(tmp_path, keys, message):
    assert message in " ".join(run("check", write_spec(tmp_path, keys | {"ask": ["f"]}), status=1).split())
