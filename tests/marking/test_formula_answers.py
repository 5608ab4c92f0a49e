from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.formula.parser import parse
from grader.marking.characters import normalized
from grader.marking.formulas import read_formula
from grader.marking.notation import readings
from grader.marking.trials import Trials
from tests.support import variant_of

X = "x: [2.1, 0.7, 3.3, 5.2, 1.4]"
TABLE = "x: [0, 1, 2, 3, 4], count: [40, 30, 15, 5, 10]"


def asking(value, data, solve):
    return variant_of(f"{{data: {{{data}}}, solve: {{{solve}}}, ask: [{{id: q, type: formula, value: '{value}'}}]}}")


VARIANTS = {
    "variance": asking("sigma2_hat", X, "mle: x ~ normal"),
    "unbiased": asking("s2", X, "mle: x ~ normal"),
    "sd": asking("sqrt(sigma2_hat)", X, "mle: x ~ normal"),
    "slope": asking("b1", "x: [1, 2, 3, 4], y: [2, 4, 5, 7]", "ols: y ~ x"),
    "geometric": asking("exp(mean(ln(x)))", X, "mle: x ~ normal"),
    "shifted": asking("sum(x + 1)", X, "mle: x ~ normal"),
    "half": asking("n / 2 + 0 * xbar", X, "mle: x ~ normal"),
    "table": asking("rate_hat", TABLE, "mle: x ~ poisson, freq: count"),
    "sized table": asking("rate_hat", f"n: 100, {TABLE}", "mle: x ~ poisson, freq: count"),
    "table variance": asking("s2", TABLE, "mle: x ~ poisson, freq: count"),
}
CASES = r"""
variance right: Σ(x-x̄)²/n ; (1/n)Σ(xi - xbar)^2 ; ∑(xᵢ − x̄)²/n ; 1/n Σ(X_i - X̄)² ; Σx²/n - x̄² ; (Σx² - nx̄²)/n
variance right: \frac{1}{n}\sum_{i=1}^n (x_i - \bar{x})^2 ; $\hat\sigma^2 = \frac1n\sum_i\left(x_{i}-\bar x\right)^{2}$
variance right: \overline{x^2} - \overline{x}^2 ; [Σx² - (Σx)²/n]/n ; Σᵢ₌₁ⁿ(xᵢ-x̄)²/n ; Σ(i=1 to n)(xi-x bar)^2/n
variance right: np.mean((x - np.mean(x))**2) ; np.var(x) ; ((x - x.mean())**2).sum()/len(x) ; x.var(ddof=0)
variance right: =VAR.P(x) ; DEVSQ(x)/COUNT(x) ; var(x)*(length(x)-1)/length(x) ; (n-1)s²/n ; σ̂² = Sxx/n = 2.47
variance wrong: Σ(x-x̄)²/(n-1) ; np.var(x, ddof=1) ; VAR.S(x) ; var(x) ; Σx²/n ; Σ|x-x̄|/n
variance unreadable: x.var() ; sum(x-xbar)^2/n ; \sum_{i=2}^n (x_i-\bar x)^2/n ; Σ_{i=1}^{n-1}x ; x[0] ; yes ; Σ
unbiased right: np.var(x, ddof=1) ; VAR.S(x) ; STDEV(x)^2 ; \frac{\sum (x_i-\bar{x})^2}{n-1}
unbiased wrong: np.var(x) ; np.std(x)**2
sd right: √(Σ(x-x̄)²/n) ; \sqrt{\frac{1}{n}\sum(x_i-\bar x)^2} ; np.std(x) ; STDEV.P(x)
sd unreadable: √Σ(x-x̄)²/n
slope right: Σ(x-x̄)(y-ȳ)/Σ(x-x̄)² ; (nΣxy-ΣxΣy)/(nΣx²-(Σx)²) ; S_xy/S_xx ; r(s_y/s_x) ; r·Sy/Sx ; SSxy/SSxx
slope right: (Σxᵢyᵢ - nx̄ȳ)/(Σxᵢ² - nx̄²) ; \frac{S_{xy}}{S_{xx}} ; s_xy/s_x² ; s_xy/s_xx ; b1 <- cov(x, y)/var(x)
slope right: sum(x-xbar)(y-ybar)/sum((x-xbar)^2) ; (Σxy - ΣxΣy/n)/(Σx² - (Σx)²/n) ; COVARIANCE.P(x,y)/VAR.P(x)
slope wrong: Σxy/Σx² ; Sxx/Sxy ; r(s_x/s_y)
slope unreadable: Sxy/Sx^2 ; b1 ; np.cov(x, y)/np.var(x) ; x/Σy
geometric right: (Πx)^(1/n) ; exp(Σln x/n) ; e^(Σ ln(xᵢ)/n) ; \sqrt[n]{\prod_{i=1}^n x_i} ; GEOMEAN(x) ; exp(Σlnx/n)
geometric unreadable: (Πx)^1/n
shifted right: Σ(x+1) ; Σx+n
shifted unreadable: Σx+1
half unreadable: 1/2n
table right: mean(x) ; Σx/n ; Σfx/Σf ; Σfᵢxᵢ/n ; sum(count*x)/sum(count) ; sum(x)/length(x) ; weighted.mean(x, count)
table wrong: Σfx/5 ; median(x) ; Σx²/n
sized table right: Σx/n ; Σfx/n ; x̄
table variance right: var(x) ; Σf(x-x̄)²/(Σf-1) ; Σ(x-mean(x))²/(n-1)
"""


def cases():
    for line in CASES.strip().splitlines():
        heading, texts = line.split(": ")
        yield from ((*heading.rsplit(" ", 1), text) for text in texts.split(" ; "))


def outcome(problem, text):
    variant = VARIANTS[problem]
    (question,) = variant.problem.questions
    trials = Trials(variant, question)
    formula = read_formula(text, trials)
    if formula is None:
        return "unreadable"
    return "right" if trials.is_right(formula) else "wrong"


@pytest.mark.parametrize(("problem", "expected", "text"), list(cases()))
def test_formulas_as_students_write_them(problem, expected, text):
    assert outcome(problem, text) == expected


@pytest.mark.parametrize("problem", VARIANTS)
def test_the_key_is_right(problem):
    variant = VARIANTS[problem]
    assert outcome(problem, variant.key_text(variant.problem.questions[0])) == "right"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("n/(p²(1−p))", ["n / (p^2 * (1 - p))"]),
        (r"\frac{2\theta}{n}", ["2 * theta / n"]),
        ("θ²/2n", ["theta^2 / (2 * n)", "theta^2 / 2 * n"]),
        ("ln 2p", ["ln(2 * p)", "ln(2) * p"]),
        ("e^-nθ", ["e^-n * theta", "e^(-n * theta)"]),
        ("pq", []),
    ],
)
def test_readings_need_only_names(text, expected):
    names = dict.fromkeys(["n", "p", "theta", "e"], "number")
    assert list(readings(normalized(text), names)) == list(map(parse, expected))


PIECES = st.sampled_from([*"Σ√Π()[]{}|+-/^² xnf2,", "ln", "x̄", r"\frac", "np.var(", "sum(", ".mean()", "x_", "e^"])


@settings(max_examples=300, deadline=timedelta(seconds=5))
@given(st.lists(PIECES, max_size=12).map("".join), st.integers(1, 60))
def test_no_text_crashes_or_stalls_the_reader(text, times):
    for typed in (text, text * times, f"{text * times}x{')' * times}"):
        assert outcome("table", typed) in ("right", "wrong", "unreadable")
