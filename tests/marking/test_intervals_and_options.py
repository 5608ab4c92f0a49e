from itertools import combinations

import pytest
from scipy import stats

from grader.formula.numbers import Number
from grader.marking.typed_intervals import read_interval
from grader.marking.typed_selections import read_selection
from grader.marking.verdicts import Marker
from grader.phrases import Phrases
from grader.spec.source import SpecError
from tests.support import judge, variant_of, verdicts

T_TEST = """
\tOne Sample t-test

data:  x
t = 4.7, df = 9, p-value = 0.001
alternative hypothesis: true mean is not equal to 0
95 percent confidence interval:
 1.2 3.4
sample estimates:
mean of x
      2.3
"""
SPELLINGS = [
    *[r"(1.2, 3.4)", r"[1,2; 3,4]", r"1.2 to 3.4", r"2.3 ± 1.1", r"2,3 +/- 1,1", r"$2.3 \pm 1.1$", r"(2.3 +- 1.1) kg"],
    *["1.2,3.4", "1,2, 3,4", "]1,2; 3,4[", "1.2 3.4", "1.2–3.4", "1.2 - 3.4", "(3.4, 1.2)", "between 1.2 and 3.4"],
    *["1.2 < μ < 3.4", r"1.2 \le \beta_1 \le 3.4", "95% CI: (1.2, 3.4)", "β ∈ [1.2, 3.4]", "(1.2 kg, 3.4 kg)"],
    *["CI = 2.3 ± 1.1 = (1.2, 3.4)", "lower = 1.2, upper = 3.4", "(6/5, 17/5)", "120 to 340%", "c(1.2, 3.4)"],
    *["[1] 1.2 3.4", '[1] 1.2 3.4\nattr(,"conf.level")\n[1] 0.95', "  2.5 % 97.5 %\nx   1.2    3.4", T_TEST],
    *["  fit lwr upr\n1 2.3 1.2 3.4", "(np.float64(1.2), np.float64(3.4))", "array([1.2, 3.4])", "[1.2 3.4]"],
    "ConfidenceInterval(low=np.float64(1.2), high=np.float64(3.4))",
]


def limits(text):
    return [(float(each.low.value), float(each.high.value)) for each in read_interval(text, "kg")]


@pytest.mark.parametrize("text", SPELLINGS)
def test_intervals_as_students_write_them(text):
    assert limits(text) == [(1.2, 3.4)]


@pytest.mark.parametrize("text", ["(−3.4, −1.2)", "-3.4 -1.2", "-3.4 - -1.2", "-3.4--1.2", "-2.3 ± 1.1"])
def test_negative_limits(text):
    assert limits(text) == [(-3.4, -1.2)]


@pytest.mark.parametrize(
    "text",
    [
        *["2.3", "1,6", "(1.2, 2.3, 3.4)", "1.2 or 3.4", "2.3 ± -1.1", "not (1.2, 3.4)", "(1.2, inf)", "(1.2, 3.4) g"],
        *["2.5 % 97.5 %\n(Intercept) 0.1 0.9\nx 1.2 3.4", "(" * 190, "1, " * 60, "a=" * 95, "1.2 > x < 3.4"],
    ],
)
def test_what_is_not_plainly_an_interval_is_not_read(text):
    assert limits(text) == []


X, Y = [1, 2, 3, 4, 5, 6, 7], [2.1, 4.4, 5.2, 8.9, 9.1, 13.2, 13.6]
FIT, T = stats.linregress(X, Y), stats.t.ppf(0.975, 5)
LINE = f"""
    data: {{x: {X}, y: {Y}}}
    solve: {{ols: y ~ x}}
    ask:
      - se_b1
      - id: ci
        value: [b1_low, b1_high]
        mistakes: [{{value: [b1 - se_b1, b1 + se_b1], message: Use t., credit: 0.25}}]
      - {{id: width, value: ci_high - ci_low}}
"""


def around(margin, decimals=3):
    return f"({FIT.slope - margin:.{decimals}f}, {FIT.slope + margin:.{decimals}f})"


def outcome(problem, **answers):
    judged = judge(problem, **answers)[list(answers)[-1]]
    return judged.verdict, float(judged.credit)


def test_each_limit_is_marked_as_a_number():
    margin, low = T * FIT.stderr, FIT.slope - T * FIT.stderr
    assert outcome(LINE, ci=around(margin)) == ("correct", 1)
    assert outcome(LINE, ci=around(margin, 1)) == ("imprecise", 0.5)
    assert outcome(LINE, ci=f"{low:.3f} to 9") == ("wrong", 0.5)
    assert outcome(LINE.replace("id: ci", "id: ci\n        part_credit: false"), ci=f"{low:.3f} to 9") == ("wrong", 0)
    assert outcome(LINE, ci=around(1.96 * FIT.stderr)) == ("mistake", 0)
    assert outcome(LINE, ci=around(FIT.stderr)) == ("mistake", 0.25)
    assert outcome(LINE, ci=around(0.9)) == ("wrong", 0)
    assert outcome(LINE, se_b1="0.2", ci=around(T * 0.2)) == ("follow_through", 1)
    assert outcome(LINE, ci="(1.5, 2.6)", width="1.1") == ("follow_through", 1)


@pytest.mark.parametrize("value", ["value: b1", "value: 'b1_low, b1_high'", "value: [b1 - b1_margin, b1 + b1_margin]"])
def test_ways_to_name_the_limits(value):
    problem = f"{{data: {{x: {X}, y: {Y}}}, solve: {{ols: y ~ x}}, ask: [{{id: q, type: interval, {value}}}]}}"
    assert verdicts(problem, q=around(T * FIT.stderr)) == ["correct"]


def test_a_rounded_centre_and_margin_pass_and_the_next_digits_do_not():
    problem = "{data: {m: 'integer(10000, 99999) / 1000', h: 'integer(1000, 4999) / 1000'}, decimals: 1, %s}"
    for student in range(40):
        variant = variant_of(problem % "tolerance: 0.05, ask: [{id: q, value: [m - h, m + h]}]", f"s{student}")
        centre, margin = (float(variant.data[name]) + 1e-9 for name in "mh")
        for extra, expected in ((0, True), (0.2, False)):
            judged = Marker(variant, Phrases()).mark({"q": f"{centre:.1f} ± {margin + extra:.1f}"})["q"]
            assert (judged.verdict == "correct") == expected


def test_the_sheet_asks_for_the_digits_that_either_limit_needs():
    data = "data: {x: [1001, 1002, 1004, 1007, 1011], y: [3.1, 4.9, 5.2, 9.4, 11.8]}, solve: {ols: y ~ x}"
    apart = variant_of(f"{{{data}, decimals: 2, ask: [{{id: a, value: -9000}}, b0_high]}}")
    together = variant_of(f"{{{data}, decimals: 2, ask: [{{id: q, value: [-9000, b0_high]}}]}}")
    assert together.carry == apart.carry > 0


OPTIONS = ["The mean, not the median", "The mean", "Range and spread", "A long tail"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((each, {1, 3}) for each in ["A, C", "c a", "(a) and (c)", "AC", "A;C;", "a + c", "A, range"]),
        ("The mean, not the median, Range and spread", {1, 3}),
        ("(B) The mean, (D) A long tail", {2, 4}),
        ("the mean; a long tail;", {2, 4}),
        ("a", {1}),
        ("None", set()),
        ("all of them", {1, 2, 3, 4}),
        *((each, None) for each in ["A or C", "not A", "bad", "A, F", "1, 3", "(A) A long tail?? no", "all but A"]),
    ],
)
def test_selections_as_students_write_them(text, expected):
    assert read_selection(text, OPTIONS, "ABCD") == expected


SEVERAL = """
    data: {x: [2, 4, 9, 13]}
    define: {m: mean(x)}
    ask:
      - m
      - id: q
        select: all
        choices: {over 5: m > 5, over 6: m > 6, over 8: m > 8, over 9: m > 9, never: {when: false, why: It cannot be.}}
"""


def test_part_credit_is_right_picks_less_wrong_ones():
    marker = Marker(variant_of(SEVERAL), Phrases())
    for picked in (each for size in range(1, 6) for each in combinations("ABCDE", size)):
        right = len(set(picked) & set("AB"))
        expected = max(0, Number(right, 2) - Number(len(picked) - right, 3))
        judged = marker.mark({"q": ", ".join(picked)})["q"]
        assert (judged.credit, judged.verdict == "correct") == (expected, expected == 1)
        assert ("It cannot be." in judged.note) == ("E" in picked)


def test_options_follow_from_an_earlier_slip():
    assert outcome(SEVERAL, m="8.5", q="A, B, C") == ("follow_through", 1)
    assert outcome(SEVERAL, m="8.5", q="A, B") == ("correct", 1)
    assert outcome(SEVERAL, m="12", q="all")[1] == 0


def test_no_option_may_be_right_and_else_means_that():
    assert outcome("ask: [{id: q, type: multiple, choices: {up: false, down: false}}]", q="none") == ("correct", 1)
    assert outcome("ask: [{id: q, type: multiple, choices: {up: false, down: false}}]", q="A") == ("wrong", 0)
    assert outcome("ask: [{id: q, type: multiple, choices: {up: false, other: else}}]", q="B") == ("correct", 1)


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("type: multiple, choices: {up: true, down: true}", "every option of 'q' is right"),
        ("value: [3, 2]", "give the lower one first"),
        ("type: interval, value: 3", "needs its two limits"),
        ("type: interval, value: [3, inf]", "one-sided"),
        ("value: [1, 2], mistakes: [{value: 3, message: No}]", "needs its two limits"),
        ("value: 3, part_credit: false", "for interval and multiple questions"),
        ("choices: {up: {why: Because}, down: else}", "'when' is missing"),
        ("choices: {up: {if: [1]}, down: else}", "text or a formula is needed"),
    ],
)
def test_mistakes_in_the_question(question, message):
    with pytest.raises(SpecError, match=message):
        variant_of(f"ask: [{{id: q, {question}}}]")
