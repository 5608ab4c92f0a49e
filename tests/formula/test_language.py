from decimal import ROUND_HALF_UP, Decimal

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from grader.formula.evaluate import Scope
from grader.formula.functions import FUNCTIONS
from grader.formula.kinds import kind_of
from grader.formula.latex import latex, symbol_for
from grader.formula.numbers import Number, Undefined, fixed, precise
from grader.formula.parser import FormulaError, as_typed, parse
from grader.formula.tree import CONSTANTS, Name

DATA = {"x": tuple(map(Number, (4, 9, 13, 22))), "a": Number(-3)}


def value(text):
    tree = parse(text).bind(CONSTANTS)
    kind_of(tree, {"x": "column", "a": "number"})
    return tree.evaluate(Scope(DATA))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.1 + 0.2", "0.3"),
        ("-2^2", "-4"),
        ("2^-1", "0.5"),
        ("2^3^2", "512"),
        ("2 ** 3 / 4 * 2", "4"),
        ("007 + 1e-3", "7.001"),
        ("x[2] - a", "12"),
        ("sum(x > 5)", "3"),
        ("1 < 2 < 2", "0"),
        ("not a > 0 and 1 = 1", "1"),
        ("var(x)", "58"),
        ("median(x)", "11"),
        ("round(419.5675, 3)", "419.568"),
        ("round(-2.5)", "-3"),
        ("sqrt(2)^2 == 2", "1"),
        ("ln(4) - 2 * ln(2)", "0"),
        ("floor(log10(1000))", "3"),
        ("round(exp(ln(2.5)))", "3"),
        ("if(a > 0, 1 / 0, 7)", "7"),
        ("sum(rep([1, 2], [3, 1]))", "5"),
        ("gamma(5)", "24"),
    ],
)
def test_values_are_exact(text, expected):
    assert precise(value(text)) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 / 0", "division by zero"),
        ("ln(a)", "logarithm"),
        ("sqrt(a)", "square root"),
        ("x[0]", "index"),
        ("9^9^9^9", "digits"),
        ("x + [1, 2]", "columns of 4 and 2"),
        ("seq(1, 1e12)", "length"),
        ("qt(1, 5)", "strictly between"),
    ],
)
def test_what_has_no_value_says_why(text, cause):
    with pytest.raises(Undefined, match=cause):
        value(text)


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("2x", r"write \* for a product"),
        ("(1 + 2", "ends too early"),
        ("maen(x)", "Did you mean 'mean'"),
        ("sqrt(1, 2)", "takes 1 argument"),
        ("__import__('os')", "is text"),
        ("(" * 500 + "1" + ")" * 500, "at most 60"),
        ("1e99999999", "out of range"),
    ],
)
def test_miswritten_formulas_get_a_remedy(text, remedy):
    with pytest.raises(FormulaError, match=remedy):
        value(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a - (b - c)", "a - (b - c)"),
        ("(a + b) * c", r"(a + b)\,c"),
        ("a * -2", r"a \cdot (-2)"),
        ("(-2)^2", "(-2)^{2}"),
        ("2 * (1 / 3)", r"2 \cdot \frac{1}{3}"),
        ("sigma2^2", r"(\sigma^2)^{2}"),
        ("sum(x) * theta_hat", r"\sum x \cdot \hat{\theta}"),
        ("sum(x)^2", r"\left(\sum x\right)^{2}"),
    ],
)
def test_latex_keeps_the_meaning(text, expected):
    assert latex(parse(text), lambda node: symbol_for(node.id) if isinstance(node, Name) else None) == expected


@given(st.decimals(-(10**6), 10**6, places=6), st.integers(0, 5))
def test_printing_rounds_ties_away_from_zero_and_has_no_negative_zero(number, decimals):
    expected = number.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP)
    assert fixed(Number(str(number)), decimals) == f"{expected + 0:f}"


@given(st.floats(0.01, 30), st.integers(1, 300), st.integers(1, 300))
def test_areas_agree_with_scipy(point, top, bottom):
    expected = {
        f"pnorm(-{point})": stats.norm.cdf(-point),
        f"pt_upper({point}, {top})": stats.t.sf(point, top),
        f"pchisq({point}, {top})": stats.chi2.cdf(point, top),
        f"pchisq_upper({point}, {top})": stats.chi2.sf(point, top),
        f"pf({point}, {top}, {bottom})": stats.f.cdf(point, top, bottom),
        f"pf_upper({point}, {top}, {bottom})": stats.f.sf(point, top, bottom),
    }
    assert {text: float(value(text)) for text in expected} == pytest.approx(expected, rel=1e-9, abs=1e-290)


@pytest.mark.parametrize("level", [1e-9, 0.025, 0.4999, 0.5, 0.9, 0.9995])
@pytest.mark.parametrize("freedom", [1, 7, 5000])
def test_quantiles_agree_with_scipy(level, freedom):
    expected = {
        f"qnorm({level})": stats.norm.ppf(level),
        f"qt({level}, {freedom})": stats.t.ppf(level, freedom),
        f"qchisq({level}, {freedom})": stats.chi2.ppf(level, freedom),
        f"qf({level}, 3, {freedom})": stats.f.ppf(level, 3, freedom),
    }
    assert {text: float(value(text)) for text in expected} == pytest.approx(expected, rel=1e-7, abs=1e-15)


def test_irrational_values_hold_thirty_digits():
    with mpmath.workdps(50):
        expected = {
            "pt(-2.5, 7)": mpmath.betainc(3.5, 0.5, 0, 7 / mpmath.mpf("13.25"), regularized=True) / 2,
            "trigamma(2.5)": mpmath.psi(1, 2.5),
            "qnorm(0.975)": mpmath.sqrt(2) * mpmath.erfinv(mpmath.mpf("0.95")),
        }
        for text, number in expected.items():
            assert abs(mpmath.mpf(precise(value(text))) / number - 1) < 1e-29


ATOMS = st.sampled_from(["x", "a", "0", "1", "-2", "0.5", "1e300", "1e-300", "99999", "pi", "[1, 2]"])
FORMULAS = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from(["+", "-", "*", "/", "^", "<", "and"]), inner),
        st.builds("-{}".format, inner),
        st.builds("({})[{}]".format, inner, inner),
        st.builds(
            lambda name, arguments: f"{name}({', '.join(arguments)})",
            st.sampled_from([name for name in FUNCTIONS if name.isidentifier()]),
            st.lists(inner, min_size=1, max_size=3),
        ),
    ),
    max_leaves=6,
)


@given(st.one_of(FORMULAS, st.text("0123456789.e+-*/^()[], xa<=>!", max_size=30), st.text(max_size=20)))
def test_any_text_gives_a_value_or_one_of_our_errors(text):
    try:
        tree = parse(text)
        if tree.names <= {"x", "a", "pi"}:
            assert isinstance(value(text), Number | tuple | list)
    except (FormulaError, Undefined) as error:
        assert str(error)


@given(FORMULAS.filter(lambda text: not any(f"{word}(" in text for word in ("not", "and", "or", "neg", "index"))))
def test_a_formula_written_out_reads_back_the_same(text):
    try:
        expected = value(text)
    except (FormulaError, Undefined):
        return
    assert value(as_typed(parse(text))) == expected
