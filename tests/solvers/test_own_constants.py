"""Own distributions with known parameters, and the bias and variance of their estimators."""

import json

import numpy as np
import pytest
from scipy import stats

from grader.exchange.sources import Sources
from grader.marking.screening import Screen
from grader.solvers import SolveError
from grader.solvers.distributions.own import distribution
from grader.solvers.distributions.own.deriver import Deriver
from tests.solvers import references
from tests.solvers.solving import Solved
from tests.solvers.test_own_distributions import ANY, POSITIVE, SHARE, pdf, pmf, table, three_points
from tests.support import DATA, load_text, spec_text

WEIBULL = pdf("k * x^(k - 1) / theta * exp(-x^k / theta)", POSITIVE, theta=POSITIVE, k=POSITIVE)
# Each: the declaration, SciPy's form at k = 3, the true theta, and the methods whose bias has a closed form.
OWN = {
    "weibull": (WEIBULL, lambda theta: stats.weibull_min(3, 0, theta ** (1 / 3)), 4, "mle"),
    "pareto": (
        pdf("theta * k^theta / x^(theta + 1)", ("k", "inf"), theta=POSITIVE, k=POSITIVE),
        lambda theta: stats.pareto(theta, 0, 3),
        4,
        "mle",
    ),
    "erlang": (
        pdf("theta^k * x^(k - 1) * exp(-theta * x) / factorial(k - 1)", POSITIVE, theta=POSITIVE, k=POSITIVE),
        lambda theta: stats.gamma(3, 0, 1 / theta),
        2,
        "mle mom",
    ),
    "capped": (
        pdf("k * x^(k - 1) / theta^k", ("0", "theta"), theta=POSITIVE, k=POSITIVE),
        lambda theta: stats.powerlaw(3, 0, theta),
        5,
        "mle mom",
    ),
    "delayed": (
        pdf("k * exp(-k * (x - theta))", ("theta", "inf"), theta=ANY, k=POSITIVE),
        lambda theta: stats.expon(theta, 1 / 3),
        5,
        "mle mom",
    ),
    "trials": (
        pmf("choose(k, x) * theta^x * (1 - theta)^(k - x)", ("0", "k"), theta=SHARE, k=POSITIVE),
        lambda theta: stats.binom(3, theta),
        0.4,
        "mle",
    ),
    "table": (table("theta / 2", "theta / 2", "1 - theta", theta=SHARE), three_points, 0.4, "mle mom"),
}
# The textbook estimators, over the rows of many samples.
ESTIMATORS = {
    "weibull mle": lambda x: (x**3).mean(1),
    "pareto mle": lambda x: 1 / np.log(x / 3).mean(1),
    "erlang mle": lambda x: 3 / x.mean(1),
    "erlang mom": lambda x: 3 / x.mean(1),
    "capped mle": lambda x: x.max(1),
    "capped mom": lambda x: 4 * x.mean(1) / 3,
    "delayed mle": lambda x: x.min(1),
    "delayed mom": lambda x: x.mean(1) - 1 / 3,
    "trials mle": lambda x: x.mean(1) / 3,
    "table mle": lambda x: (x < 2).mean(1),
    "table mom": lambda x: (2 - x.mean(1)) * 2 / 3,
}


@pytest.fixture(scope="module")
def deriver():
    with Deriver() as started:
        yield started


@pytest.mark.parametrize("name", OWN)
def test_estimates_bias_and_variance_agree_with_simulation(deriver, name):
    declaration, family, theta, methods = OWN[name]
    samples = family(theta).rvs(size=(100_000, 12), random_state=1).round(6)
    model = "x ~ own(k=c)" if "k" in declaration.parameters else "x ~ own"
    options = dict.fromkeys(methods.split(), model) | {"truth": str(theta)}
    solved = Solved(options, {"own": distribution(declaration, deriver.derive)}, x=samples[0], c=3)
    for method in methods.split():
        estimates = ESTIMATORS[f"{name} {method}"](samples)
        assert solved[f"{method}.theta_hat"] == pytest.approx(estimates[0])
        assert solved[f"{method}.bias_theta"] == pytest.approx(estimates.mean() - theta, abs=estimates.std() / 80)
        assert solved[f"{method}.var_theta"] == pytest.approx(estimates.var(), rel=0.04)
        assert solved[f"{method}.mse_theta"] == pytest.approx(np.mean((estimates - theta) ** 2), rel=0.04)
        assert f"{method}.bias" in solved.working.free_formulas
    if "se_theta" in solved.names:
        information = references.information(family, [solved["mle.theta_hat"]], 12).item()
        assert solved["se_theta"] == pytest.approx(information**-0.5, rel=1e-5)
    solved.assert_sound()


def test_two_parameters_are_estimated_and_tested_beside_a_constant(deriver):
    text = "exp(-(x - c * mu)^2 / (2 * v)) / sqrt(2 * pi * v)"
    own = {"own": distribution(pdf(text, ANY, mu=ANY, v=POSITIVE, c=POSITIVE), deriver.derive)}
    x = np.array([3.1, 5.2, 4.4, 7.9, 6.0])
    solved = Solved({"mle": "x ~ own(c=2)", "h0": {"mu": "2"}}, own, x=x)
    assert (solved["mu_hat"], solved["v_hat"]) == pytest.approx((x.mean() / 2, x.var()))
    assert solved["lrt"] == pytest.approx(5 * np.log(np.mean((x - 4) ** 2) / x.var()))
    with pytest.raises(SolveError, match="at most two"):
        Solved({"mle": "x ~ own"}, own, x=x)


def test_a_known_constant_differs_by_student():
    declared = {
        "pdf": WEIBULL.density,
        "support": ["0", "inf"],
        "parameters": {"theta": [0, "inf"], "k": [0, "inf"]},
    }
    data = {"c": "integer(2, 4)", "x": "round(own(5, c, 6) + 0.1, 2)"}
    problem = {"text": "{{ x }}", "data": data, "solve": {"mle": "x ~ own(k=c)"}, "ask": ["theta_hat"]}
    (loaded,) = load_text(spec_text(problem, distributions={"own": declared})).problems
    variants = [Screen("test", loaded).issue(f"s{number}").variant for number in range(6)]
    assert len({each.data["c"] for each in variants}) > 1
    for each in variants:
        assert each.answer(loaded.questions[0]) == sum(value ** int(each.data["c"]) for value in each.data["x"]) / 6


def test_what_the_first_release_derived_is_used_without_sympy(monkeypatch):
    monkeypatch.delattr(Deriver, "derive")
    held = json.loads((DATA / "derived-v1.json").read_text("utf-8"))
    (problem,) = Sources("spec.yaml", {name: text.encode() for name, text in held.items()}).spec.problems
    variant = Screen("test", problem).issue("s1").variant
    x = np.array(variant.data["x"], dtype=float)
    expected = [-1 / np.log(x).mean() - 1, (2 * x.mean() - 1) / (1 - x.mean())]
    assert [float(variant.answer(each)) for each in problem.questions] == pytest.approx(expected)
