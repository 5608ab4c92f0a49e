from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.formula.numbers import Number
from grader.marking.typed import Bound, is_blank, read_answer, read_bound, read_choice
from grader.marking.verdicts import VERDICTS, Marker
from grader.phrases import Phrases
from tests.support import variant_of

READINGS = {
    "1.6": ["1.6", "1,6", "+1.6", "1.6e0", "8/5", "b1 = 1.6", "≈ 1.6", "~1.6", "1.6 kg", "'1.6", "=1.6", "=8/5",
            "１．６", "١٫٦", " 1.6\u00a0", "1.6.", "$1.60", "1.60 €", "1 3/5", "1⅗", "160%", "β̂₁ = 8/5 = 1.6",
            "1.6 m/s²", "1.6kg", "1·6", "(1.6)", "1.6\u200b", "R² = 1.6", "about 1.6", "\\hat\\beta_1 = 1.6", "2(0.8)"],
    "1600": ["1.6×10^3", "1.6 x 10^3", "1.6·10³", "1.6*10**3", "1.6E+03", "1 600", "1'600", "1,600.0", "1.600,0"],
    "-0.00016": ["−1.6×10⁻⁴", "-1.6e-4", "–0,00016", "-.00016", "- 0.00016", "-1.6*10^{-4}"],
    "1234.5": ["1 234,5", "1\u202f234,5", "1,234.5", "1.234,5"],
    "1234567": ["1,234,567", "1.234.567", "12,34,567"],
    "0.123": ["0,123", ",123"],
    "3": ["sqrt(9)", "√9", "3.", "3,0"],
}  # fmt: skip


@pytest.mark.parametrize(("text", "expected"), [(text, key) for key, texts in READINGS.items() for text in texts])
def test_ordinary_ways_to_type_a_number(text, expected):
    assert [reading.value for reading in read_answer(text)] == [Number(expected)]


@pytest.mark.parametrize(
    "text",
    ["nan", "inf", "1_0", "1.6 or 1.7", "1.6, 1.7", "(-5.043, -0.051)",
     "1.6; 1.7", "1.6 1.7", "1.6 or more", "2027-09-20", "9/20/2027",
     "20.9.2027", "20-Sep", "Sep 20", "10:30", "1/0", "sqrt(-1)", "9^9^9^9", "1e999", "b1", "2 xbar", "2*xbar",
     "1.6 million", "1.6 ± 0.1", "> 1.6", "1.6 = 1.7", "1.2.3", "idk", "e", "#VALUE!", "seq(1,9)", "1" * 300],
)  # fmt: skip
def test_what_is_not_one_number_is_unreadable(text):
    assert read_answer(text, names={"xbar", "b1"}) == []


def test_a_comma_before_three_digits_has_two_readings():
    assert {reading.value for reading in read_answer("1,234")} == {Number("1.234"), 1234}
    assert [reading.value for reading in read_answer("1.234")] == [Number("1.234")]
    assert {reading.value for reading in read_answer("1.234", comma=True)} == {Number("1.234"), 1234}


def test_a_percent_sign_adds_nothing_where_the_unit_is_percent():
    assert read_answer("85.3%", "%") == read_answer("85.3", "%")


@pytest.mark.parametrize("text", ["", "  ", "-", "–", "—", "'-"])
def test_blank(text):
    assert is_blank(text)


@pytest.mark.parametrize(
    ("text", "ends"),
    [("<0.0001", ("0", "0.0001")), ("p < .001", ("0", "0.001")), ("0.01 < p < 0.02", ("0.01", "0.02")),
     ("0,05 > P > 0,02", ("0.02", "0.05")), ("p-value ≥ 0.1", ("0.1", "1")), ("p = <0.001", ("0", "0.001"))],
)  # fmt: skip
def test_bounds(text, ends):
    bound = read_bound(text)
    assert (bound.low, bound.high) == tuple(map(Number, ends))


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("reject", 1),
        ("Reject H0.", 1),
        ("do not reject", 2),
        ("DO NOT", 2),
        ("Fail to reject H₀", 2),
        ("we don't reject the null hypothesis", 2),
        ("accept", None),
        ("maybe", None),
    ],
)
def test_choices(text, number):
    assert read_choice(text, ["Reject", "Do not reject"]) == number


MARKER = Marker(
    variant_of("""
        data: {x: [1, 2, 3, 5, 8], y: [2, 4, 5, 7, 8]}
        solve: {ols: y ~ x}
        ask: [xbar, b1, p_b1, {id: choice, choices: {a: p_b1 < 0.05, b: else}}, {id: own, type: formula, value: b1}]
    """),
    Phrases(),
)
PIECES = st.sampled_from([*"0123456789.,+-*/^()=<>%e x'[]²√½", "sqrt(", "exp(", "sum(", "999", "10^", "xbar", "ln "])


@settings(max_examples=500, deadline=timedelta(seconds=5))
@given(
    st.one_of(
        st.text(max_size=300),
        st.lists(PIECES, max_size=120).map("".join),
        st.lists(PIECES, max_size=8).map("".join),
    )
)
def test_no_text_crashes_or_stalls_the_marker(text):
    judged = MARKER.mark(dict.fromkeys(["xbar", "b1", "p_b1", "choice", "own"], text))
    assert all(each.verdict in VERDICTS for each in judged.values())


def values(text, unit=""):
    return [reading.value for reading in read_answer(text, unit, {"x", "dose", "b1"})]


PASTED = r"""
[1] 1.6 ; ## [1] 1.6 ; [1] "1.6" ; x 1.6 ; dose 1.6 ; (Intercept) 1.6 ; np.float64(1.6) ; array([1.6]) ; [1.6]
array([[1.6]], dtype=float32) ; Out[3]: 1.6 ; slope=np.float64(1.6) ; 1.6 *** ; 1.6* ; 1.6 . ; slope: 1.6 ; b1: 1.6
Multiple R-squared: 1.6 ; t(10) = 1.6 ; P(X > 3) = 1.6 ; b1 = Sxy/Sxx = 8/5 = 1.6 ; 16ᴇ-1 ; 16ᴇ⁻1 ; 1.6E+00 ; 8⌟5
$\frac{8}{5}$ ; 16\times10^{-1} ; $1{,}6\,\text{kg}$ ; \(\boxed{1.6}\) ; \sqrt{2.56} ; 1.6 (3 d.p.)
1.6 kilograms ; 1.6 euros per m² ; 1.6 °C ; 1.6 km/h ; 1.6 square metres ; 1.6 (cm) ; USD 1.6 ; 160 percent ; 0.1+0.5(3)
"""
DOUBTFUL = r"""
1.6 squared ; 1.6 thousandths ; 1.6 negative ; negative 1.6 ; minus 1.6 ; 1.6 mil ; 1.6 M ; 1.6k ; 1.6 bn ; 1.6 dozen
1.6 Millionen ; 1.6万 ; 1.6 lakh ; 1.6 kg or so ; 1.6 per thousand ; $1.6m ; 1.6 m euros ; 1.6 cents ; 1.6‰ ; 1.6 x
not: 1.6 ; less than 1.6 ; menos 1.6 ; 0.992-2.208 ; 0.992 – 2.208 ; -5.04--0.05 ; (1-2) ; 1.6 (0.141) ; 1.6(0.141)
1.6 [1.0, 2.2] ; 1.6 +- 0.1 ; 1.6 +/- 0.1 ; 3 4 ; 1.6 -0.3 ; 1.6 +0.3 ; (1,6) ; [1,6] ; array([1,6]) ; [1] 100 200
1.6e ; 1.6*e-3 ; 1.6 e - 3 ; (1.6) (0.141) ; 1e5000
1/2pi ; √4/9 ; log(100) ; 1.6×10-3 ; 7.7e^-3 ; 1.6₂ ; 1.6① ; b0 = 0.5, b1 = 1.6 ; 1.6 != 1.7 ; p <= 0.05 ; 1\frac{3}{5}
"""


def listed(texts):
    return [text for line in texts.strip().splitlines() for text in line.split(" ; ")]


@pytest.mark.parametrize(
    "text",
    [
        *listed(PASTED),
        "  hours \n1.6 ",
        "> coef(fit)[2]\n  x \n1.6",
        "     [,1]\n[1,]  1.6",
        "0    1.6\ndtype: float64",
    ],
)
def test_what_surrounds_a_number_and_leaves_it_alone(text):
    assert values(text) == [Number("1.6")]


@pytest.mark.parametrize("text", listed(DOUBTFUL))
def test_a_second_number_or_a_word_that_may_change_it_is_unreadable(text):
    assert values(text) == []


@pytest.mark.parametrize(
    ("text", "unit", "is_read"),
    [
        ("1.6 sacks", "sacks", True),
        ("1.6 sack", "sacks per plot", True),
        ("1.6 million", "million", True),
        ("1.6 1/ms", "1/ms", True),
        ("1.6% per year", "% per year", True),
        ("1.6 kilograms", "kg", True),
        ("1.6 g", "kg", False),
        ("1.6 million", "parts per million", False),
        ("1.6 M", "m", False),
        ("1.6 m", "euros", False),
        ("1.6 sacks", "", False),
    ],
)
def test_the_questions_own_unit(text, unit, is_read):
    assert values(text, unit) == ([Number("1.6")] if is_read else [])


@pytest.mark.parametrize(
    "text",
    listed(r"""
< 2.2e-16 ; <2.2e-16 *** ; p-value: < 2.2e-16 ; p-value < 2.2E-16 ; Pr(>|t|) <2.2e-16 ; [1] "<2.2e-16"
$p \leq 2.2\times10^{-16}$ ; less than 2.2e-16 ; p << 2,2e-16 ; p ≤ 2.2ᴇ-16
"""),
)
def test_tiny_bounds(text):
    assert read_bound(text) == Bound(0, Number("2.2e-16"))


@pytest.mark.parametrize("text", ["p not < 0.05", "p 0.03 < 0.05", "< 0.05 thousandths", "<0", "0.03"])
def test_what_is_no_bound(text):
    assert read_bound(text) is None


@given(st.from_regex(r"-?[0-9]{1,8}([.,][0-9]{1,8})?", fullmatch=True))
def test_a_plain_number_reads_the_same_with_a_label(text):
    assert read_answer(text) == read_answer(f"b1 = {text}")
