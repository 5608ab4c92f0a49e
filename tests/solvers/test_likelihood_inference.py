"""Censoring, likelihood-ratio tests, invariance and formulas in the parameters, against SciPy."""

import numpy as np
import pytest
from scipy import optimize, stats
from statsmodels.tools.numdiff import approx_hess

from grader.formula.derivative import derivative
from grader.formula.evaluate import Scope
from grader.formula.numbers import Number, Undefined
from grader.formula.parser import parse
from grader.formula.tree import CONSTANTS
from grader.solvers import SolveError
from tests.solvers import references
from tests.solvers.solving import Solved, exact
from tests.support import verdicts

# Each model's estimated parameters, SciPy's form of it, and values to draw with.
MODELS = {
    "exponential": ("rate", lambda rate: stats.expon(0, 1 / rate), [0.2]),
    "weibull": ("shape scale", lambda shape, scale: stats.weibull_min(shape, 0, scale), [1.7, 6]),
    "weibull(shape=2)": ("scale", lambda scale: stats.weibull_min(2, 0, scale), [6]),
    "weibull(scale=6)": ("shape", lambda shape: stats.weibull_min(shape, 0, 6), [1.7]),
    "normal": ("mu sigma2", lambda mu, variance: stats.norm(mu, variance**0.5), [9, 4]),
    "lognormal": ("mu sigma2", lambda mu, variance: stats.lognorm(variance**0.5, 0, np.exp(mu)), [1, 0.3]),
    "gamma": ("shape scale", lambda shape, scale: stats.gamma(shape, 0, scale), [3, 2]),
    "beta": ("alpha beta", stats.beta, [3, 4]),
    "poisson": ("rate", stats.poisson, [3]),
    "geometric": ("p", stats.geom, [0.3]),
}


def drawn(model, seed):
    names, family, truth = MODELS[model]
    return names.split(), family, truth, family(*truth).rvs(20, random_state=seed).round(3)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("model", list(MODELS)[:4])
def test_censored_estimates_and_their_errors(model, seed):
    names, family, truth, times = drawn(model, seed)
    limits = np.random.default_rng(seed).uniform(3, 10, 20).round(1)
    x, d = np.minimum(times, limits), (times <= limits).astype(int)
    solved = Solved({"mle": f"x ~ {model}", "observed": "d", "h0": {names[0]: str(truth[0])}}, x=x, d=d)

    def loglik(point):
        return family(*point).logpdf(x) @ d + family(*point).logsf(x) @ (1 - d)

    best = optimize.root(lambda at: references.slopes(loglik, at), truth, tol=1e-11).x
    errors = np.linalg.inv(-approx_hess(best, loglik)).diagonal() ** 0.5
    assert [solved[f"{name}_hat"] for name in names] == pytest.approx(best, rel=1e-6)
    assert [solved[f"se_{name}"] for name in names] == pytest.approx(errors, rel=1e-4)
    assert (solved["loglik"], solved["events"]) == pytest.approx((loglik(best), d.sum()))
    assert solved["lrt"] == pytest.approx(2 * (loglik(best) - restricted(loglik, truth, 0)), rel=1e-6)
    uncensored = Solved({"mle": f"x ~ {model}"}, x=x)[f"{names[0]}_hat"]
    assert solved.mistaken("censoring ignored", f"{names[0]}_hat") == pytest.approx(uncensored)
    solved.assert_sound()


def test_censoring_in_a_frequency_table_and_by_the_mean():
    options = {"mle": "x ~ exponential", "observed": "d", "freq": "f", "by": "mean"}
    solved = Solved(options, x=[1, 2, 5], d=[1, 1, 0], f=[3, 1, 2])
    assert (solved["mean_hat"], solved["se_mean"], solved["rate_hat"]) == pytest.approx((15 / 4, 15 / 8, 4 / 15))


def restricted(loglik, truth, place):
    """The greatest log-likelihood with one parameter held at its true value."""
    if len(truth) == 1:
        return loglik(truth)

    def loss(other):
        return -loglik([truth[0], other] if place == 0 else [other, truth[1]])

    near = truth[1 - place]
    return -optimize.minimize_scalar(loss, bounds=(near / 8, near * 8), options={"xatol": 1e-9}).fun


@pytest.mark.parametrize("model", MODELS)
def test_likelihood_ratio_tests(model):
    names, family, truth, x = drawn(model, 3)

    def loglik(point):
        return references.log_density(family(*point), x).sum()

    plain = Solved({"mle": f"x ~ {model}"}, x=x)
    top = loglik(references.maximum(family, x, [plain[f"{name}_hat"] for name in names]))
    hypotheses = [({name: truth[place]}, restricted(loglik, truth, place)) for place, name in enumerate(names)]
    for values, height in [*hypotheses, (dict(zip(names, truth, strict=True)), loglik(truth))]:
        solved = Solved({"mle": f"x ~ {model}", "h0": {name: str(each) for name, each in values.items()}}, x=x)
        assert solved["lrt"] == pytest.approx(2 * (top - height), abs=1e-6)
        assert solved["p_lrt"] == pytest.approx(stats.chi2.sf(2 * (top - height), len(values)), abs=1e-5)
    solved.assert_sound()


def test_a_hypothesis_may_name_a_restated_parameter():
    x = drawn("normal", 1)[-1]
    by_sd, by_variance = (Solved({"mle": "x ~ normal", "h0": h0}, x=x) for h0 in ({"sigma": "3"}, {"sigma2": "9"}))
    assert by_sd["lrt"] == by_variance["lrt"] > 0


@pytest.mark.parametrize(
    ("model", "text", "function"),
    [
        ("poisson", "exp(-rate)", lambda rate: np.exp(-rate)),
        ("exponential", "mean * ln(2) + t", lambda rate: np.log(2) / rate + 5),
        ("geometric", "p_hat / (1 - p)", lambda p: p / (1 - p)),
        ("normal", "pnorm(t, mu, sigma)", lambda mu, variance: stats.norm.cdf(5, mu, variance**0.5)),
        ("lognormal", "exp(mu + sigma2 / 2)", lambda mu, variance: np.exp(mu + variance / 2)),
        ("gamma", "shape / rate", lambda shape, scale: shape * scale),
        ("weibull", "exp(-(t / scale)^shape)", lambda shape, scale: np.exp(-((5 / scale) ** shape))),
        ("weibull", "shape^2", lambda shape, scale: shape**2),
    ],
)
def test_invariance_and_the_delta_method(model, text, function):
    names, family, _, x = drawn(model, 4)
    solved = Solved({"mle": f"x ~ {model}", "of": {"tau": text}, "level": str(references.LEVEL)}, x=x, t=5)
    best = references.maximum(family, x, [solved[f"{name}_hat"] for name in names])
    gradient = references.slopes(lambda at: function(*at), best)
    error = (gradient @ np.linalg.inv(references.information(family, best, len(x))) @ gradient) ** 0.5
    for name, value in references.wald("tau", function(*best), error).items():
        assert solved[name] == pytest.approx(value, rel=1e-5), name
    solved.assert_sound()


@pytest.mark.parametrize(
    "text",
    ["sqrt(a) / (1 + a^3) - e^(-a)", "a^a * log10(a) + log2(3 * a)", "gammafn(1 + 1 / a) * lgamma(a) * digamma(a)",
     "sin(a) * cos(-a) - atan(2^a) * abs(1 - a)", "qnorm(0.9, 2, a) * pnorm(1, a)"],
)  # fmt: skip
def test_derivatives_agree_with_differences(text):
    formula, at, step = parse(text).bind(CONSTANTS), Number(17, 10), Number(1, 10**6)
    after, before = (formula.evaluate(Scope({"a": at + move})) for move in (step, -step))
    slope = derivative(formula, "a").evaluate(Scope({"a": at}))
    assert float(slope) == pytest.approx(float((after - before) / (2 * step)), rel=1e-7)


def test_a_function_of_an_estimate_on_the_boundary_has_no_standard_error():
    solved = Solved({"mle": "x ~ uniform", "of": {"half": "theta / 2"}}, x=[1, 7, 3])
    assert solved["half_hat"] == 3.5
    assert "se_half" not in solved.names


@pytest.mark.parametrize("model", MODELS)
def test_formulas_in_the_parameters(model):
    names, family, truth, x = drawn(model, 5)
    solved = Solved({"mle": f"x ~ {model}"}, x=x)
    scope = Scope(dict(zip(names, exact(truth), strict=True)), solved.evaluation)

    def found(name):
        return float(solved.working.free_formulas[name].formula.evaluate(scope))

    def loglik(point):
        return references.log_density(family(*point), x).sum()

    assert found("loglik") == pytest.approx(loglik(truth))
    assert [found(f"score_{name}") for name in names] == pytest.approx(references.slopes(loglik, truth), abs=1e-5)
    information = references.information(family, truth, len(x)).diagonal()
    assert [found(f"info_{name}") for name in names] == pytest.approx(information, rel=1e-5)


def test_a_solvers_formulas_are_marked_in_free_variables():
    problem = {
        "text": "{{ x }}",
        "data": {"x": "round(exponential(0.2, 8) + 0.1, 1)"},
        "solve": {"mle": "x ~ exponential"},
        "ask": [{"id": "loglik", "type": "formula"}, "score", "information", "bias"],
    }
    right = {"loglik": "n ln(λ) - λ n xbar", "score": "n/λ - sum(x)", "information": "n/λ^2", "bias": "λ/(n-1)"}
    assert verdicts(problem, **right) == ["correct"] * 4
    wrong = {"loglik": "ln(λ) - λ xbar", "score": "8/λ + sum(x)", "information": "1/λ^2", "bias": "n λ/(n-1)"}
    assert verdicts(problem, **wrong) == ["wrong", "wrong", "mistake", "mistake"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"mle": "x ~ gamma", "observed": "d"}, "exponential and weibull"),
        ({"mom": "x ~ exponential", "observed": "d"}, "for maximum likelihood"),
        ({"mle": "x ~ uniform", "h0": "9"}, "not chi-squared"),
        ({"mle": "x ~ normal", "h0": {"sigma": "1", "sigma2": "1"}}, "values of estimated parameters"),
        ({"mle": "x ~ normal(mu=0)", "h0": {"mu": "1"}}, "values of estimated parameters"),
        ({"mle": "x ~ poisson", "of": "exp(-rate)"}, "name each function"),
        ({"mle": "x ~ poisson", "of": {"tau": "3"}}, "must use an estimated parameter"),
        ({"mle": "x ~ poisson", "of": {"tau": "rate * x"}}, "one number"),
        ({"mle": "x ~ poisson", "of": {"tau": "floor(rate)"}}, "cannot be differentiated"),
    ],
)
def test_options_that_do_not_fit_are_explained(options, words):
    with pytest.raises(SolveError, match=words):
        Solved(options, x=[1, 2, 4], d=[1, 0, 1])


@pytest.mark.parametrize(
    ("model", "d", "words"),
    [
        ("exponential", [0, 0, 0], "every observation is censored"),
        ("exponential", [1, 2, 1], "1 for an event"),
        ("weibull", [0, 0, 1], "only the longest time"),
    ],
)
def test_degenerate_censoring_is_named(model, d, words):
    with pytest.raises(Undefined, match=words):
        Solved({"mle": f"x ~ {model}", "observed": "d"}, x=[1, 2, 4], d=d)["loglik"]
