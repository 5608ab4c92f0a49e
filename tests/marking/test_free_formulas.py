import random

import pytest
import sympy

from grader.documents.proofreading import proofread
from grader.formula.numbers import ZERO
from grader.formula.parser import parse
from grader.formula.tree import Name, Num
from grader.marking.verdicts import Marker
from grader.phrases import Phrases
from grader.spec import problems
from grader.spec.source import SpecError
from grader.working.graph import FreeFormula, Mistake, Variable
from tests.support import judge, variant_of, verdicts

X = "x: [2.1, 0.7, 3.3, 5.2, 1.4]"
LOGLIK = "n * ln(theta) - theta * sum(x)"


def asking(value, variables="", more="", problem=""):
    return f"{{{problem} ask: [{{id: q, type: formula, value: '{value}', variables: {{{variables}}}, {more}}}]}}"


PROBLEMS = {
    "information": asking("n / (p^2 * (1 - p))", "p: [0, 1], n: [2, 50]"),
    "bias": asking(
        "-theta / (n + 1)", "theta: [0, inf], n: [1, inf]", "mistakes: [{value: theta / (n + 1), message: Sign}]"
    ),
    "zero": asking("0", "theta: [0, inf]"),
    "signed": asking("mu^2 / sigma2 + mu", "mu: [-inf, inf], sigma2: [0, inf]"),
    "either": asking("p * (1 - p) / n", "p: [0, 1], n: [2, 50]", "also_accept: p * (1 - p) / (n - 1)"),
    "loglik": asking(LOGLIK, "theta: [0, inf]", problem=f"data: {{{X}}},"),
    "no data": asking(LOGLIK, "theta: [0, inf], x: [0, inf]"),
    "by mean": asking("n * ln(theta) - theta * n * xbar", "theta: [0, inf], n: [2, 50], xbar: [0, 9]"),
    "poisson": asking(
        "sum(x) * ln(lambda) - n * lambda - sum(ln(factorial(x)))",
        "lambda: [0, inf], x: [0, 20]",
        "up_to_constant: true",
    ),
    "binomial": asking("x * ln(p) + (n - x) * ln(1 - p)", "p: [0, 1], n: [1, 40], x: [0, n]", "up_to_constant: p"),
    "uniform": asking("-n * ln(theta)", "theta: ['max(x)', inf]", problem=f"data: {{{X}, n: 5}},"),
    "constant": asking("k * theta / (k + 1)", "theta: [0, 9]", problem="text: 'k is {{ k }}', data: {k: 3},"),
    "p as data": asking("n / (p^2 * (1 - p))", problem="data: {p: 0.5, n: 10},"),
    "p and a sample": asking("p * (1 - p) / n", problem=f"data: {{p: 0.5, {X}}}, solve: {{mle: x ~ normal}},"),
    "p in both": asking("v", "p: [0, 1]", problem="data: {p: 0.5, q: 1 - p}, define: {v: p * q},"),
}
CASES = r"""
information correct: n/(p²(1−p)) ; I(p) = \frac{n}{p^2(1-p)} ; n/p^2 + n/(p(1-p)) ; n*p**-2/(1-p) ; n/(p^2-p^3)
information wrong: n/(p(1-p)) ; n/p^3 ; 1/(p^2(1-p)) ; 80 ; (n-1)/(p^2(1-p)) ; n/(p^2(1-p)) + 0.001
information unreadable: n/(p^2 q) ; n/θ
bias correct: -θ/(n+1) ; nθ/(n+1) - θ ; -\frac{\theta}{n+1} ; -Theta/(1+n) ; -\vartheta(n-1)/(n^2-1) ; -θ n!/(n+1)!
bias mistake: θ/(n+1) ; θ - nθ/(n+1)
bias wrong: -θ/n ; 0 ; -min(θ, 50)/(n+1)
zero correct: 0 ; θ - θ ; ln(θ^2) - 2ln(θ)
zero wrong: θ ; 0.0001
signed correct: μ²/σ² + μ ; (mu/sigma)^2 + mu ; \mu^2/\sigma^2+\mu ; mu^2/sigma2 + mu
signed wrong: μ²/σ² + |μ| ; μ²/σ + μ
either correct: p(1-p)/n ; (p - p²)/(n-1)
loglik correct: n ln θ - θΣx ; n(log(theta) - theta*xbar) ; Σ(ln θ - θxᵢ) ; 5 ln θ - θΣx ; 5lnθ - 12.7θ ; n ln θ - 12.7θ
loglik wrong: n ln θ - θx̄ ; n ln θ - θΣx + 1 ; 4 ln θ - θΣx ; n ln θ - 5θx̄
no data correct: n ln θ - θΣx ; n ln θ - nθx̄ ; ln(Π(θ e^(-θx)))
no data wrong: ln θ - θΣx ; n ln θ - θx̄
by mean correct: n ln θ - θΣx ; n ln θ - nθx̄
poisson correct: Σx ln λ - nλ ; n x̄ ln(λ) - nλ + const ; -nλ + ln(λ)Σx - Σln(xᵢ!) ; ln λ Σx - nλ - ln(Πx!) + C
poisson wrong: x̄ ln λ - λ ; sum(x)*ln(λ) - λ ; 0 ; 2(Σx ln λ - nλ)
binomial correct: x ln p + (n-x)ln(1-p) ; \ln\binom{n}{x} + x\ln p + (n-x)\ln(1-p) ; x ln(p/(1-p)) + n ln(1-p)
binomial wrong: x ln p + n ln(1-p)
uniform correct: -n ln θ ; -5 ln θ ; ln(θ^-n)
constant correct: kθ/(k+1) ; 3θ/4 ; 0.75 theta
constant wrong: kθ/4 ; (k-1)θ/k ; θ/4
constant pending: kθ/(3+1)
p as data correct: n/(p^2(1-p))
p as data wrong: n/p^3 ; 80 ; 8n
p and a sample correct: p(1-p)/n
p and a sample wrong: p^2/n ; p/(2n)
p and a sample pending: 0.25/n
p in both correct: p(1-p) ; pq
p in both wrong: p^2 ; 0.25 ; p/2
"""


def cases():
    for line in CASES.strip().splitlines():
        heading, texts = line.split(": ")
        yield from ((*heading.rsplit(" ", 1), text) for text in texts.split(" ; "))


@pytest.mark.parametrize(("problem", "expected", "text"), list(cases()))
def test_formulas_in_free_variables(problem, expected, text):
    assert verdicts(PROBLEMS[problem], q=text) == [expected]


@pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)
def test_the_key_is_right(problem):
    variant = variant_of(problem)
    proofread(variant)
    assert verdicts(problem, q=variant.key_text(variant.problem.questions[0])) == ["correct"]


def test_verdicts_agree_with_sympy():
    chance = random.Random(1)

    def rational(depth):
        if not depth:
            return chance.choice(["p", "n", "(1 - p)", "(n + 1)", "2"])
        return f"({rational(depth - 1)} {chance.choice('+*/')} {rational(depth - 1)})"

    for _ in range(25):
        key, other = rational(2), rational(2)
        marker = Marker(variant_of(asking(key, "p: [0, 1], n: [2, 50]")), Phrases())
        for text in (other, str(sympy.factor(key)), str(sympy.expand(key)), key.replace("n", "(n - 1)", 1)):
            is_same = sympy.cancel(sympy.sympify(f"{key} - ({text})")) == 0
            assert (marker.mark({"q": text})["q"].verdict == "correct") == is_same, (key, text)


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        (asking("1 / theta"), "add variables: {theta"),
        (asking("3"), "needs variables"),
        (asking("p", "p: [1, 0]"), "less than the high end"),
        (asking("p", "p: [inf, 0]"), "low end comes first"),
        (asking("p", "p: 0.5"), "give its range"),
        (asking("p", "p: [0, 1]", "up_to_constant: q"), "name the parameters"),
        (asking("ln(p - 2)", "p: [0, 1]"), "cannot be tried: only a positive number"),
        ("{ask: [{id: a, value: p, variables: {p: [0, 1]}}, {id: b, value: 2 * a}]}", "only a formula question"),
    ],
)
def test_mistakes_in_the_question(problem, message):
    with pytest.raises(SpecError, match=message):
        proofread(variant_of(problem))


def test_an_estimator_has_mistakes_and_other_right_answers():
    problem = f"""
    data: {{{X}}}
    ask:
      - {{id: q, type: formula, value: mean(x), also_accept: median(x), mistakes: [{{value: sum(x), message: Over n}}]}}
      - {{id: v, value: q}}
    """
    assert judge(problem, q="Σx")["q"].note == "Over n"
    assert verdicts(problem, q="median(x)", v="2.1") == ["correct", "correct"]


def test_a_solver_offers_a_formula(monkeypatch):
    def add_solvers(working, request, solve=problems.add_solvers):
        names = solve(working, request)
        meanings = {name: Name(names[name]) for name in ("n", "xbar")}
        score, wrong = (parse(text).bind(meanings) for text in ("n / rate - n * xbar", "1 / rate - xbar"))
        variables, mistake = {"rate": Variable(r"\lambda", Num(ZERO))}, Mistake("one", "One term.", {"": wrong})
        working.free_formulas["u"] = FreeFormula("The score", "U", variables, score, mistakes=(mistake,))
        return names

    monkeypatch.setattr(problems, "add_solvers", add_solvers)
    problem = (
        f"{{data: {{{X}, rate: 2}}, solve: {{mle: x ~ exponential}}, ask: [u, {{id: h, type: formula, value: u / n}}]}}"
    )
    assert verdicts(problem, u="n/λ - Σx", h="1/rate - x̄") == ["correct", "correct"]
    assert verdicts(problem, u="1/lambda - xbar", h="1/2 - x̄") == ["mistake", "wrong"]
    variant = variant_of(problem)
    assert variant.key_text(variant.problem.questions[0]) == "n/lambda - n*xbar"


def test_a_formula_follows_from_earlier_ones():
    problem = """
    ask:
      - {id: bias, value: -theta / (n + 1), variables: {theta: [0, inf], n: [2, 50]}}
      - {id: spread, value: theta^2 / n, variables: {theta: [0, inf], n: [2, 50]}}
      - {id: error, type: formula, value: spread + bias^2}
    """
    assert verdicts(problem, bias="-θ/n", spread="θ²/n", error="θ²/n + θ²/n²") == ["wrong", "correct", "follow_through"]
    assert verdicts(problem, bias="-θ/n", spread="θ²/n", error="θ²/n - θ/n")[2] == "wrong"
    assert verdicts(problem, bias="1", spread="θ", error="θ + 1")[2] == "pending"
