"""Every quantity of logistic and Poisson regression against statsmodels."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM

from grader.formula.numbers import Undefined
from grader.solvers import SolveError
from tests.solvers.solving import Solved
from tests.solvers.test_least_squares import interval
from tests.support import variant_of

MODELS = {"x": "1 x", "0 + x": "x", "x + g": "1 x gb gc", "g * ln(x)": "1 gb gc ln gb:ln gc:ln"}
KINDS = {
    "binary": {"family": "binomial"},
    "grouped": {"family": "binomial", "trials": "m"},
    "counts": {"family": "poisson"},
    "rates": {"family": "poisson", "exposure": "m"},
}


def sample(kind, seed, n=45):
    rng = np.random.default_rng(seed)
    x, m = rng.uniform(1, 9, n).round(1), rng.integers(2, 9, n)
    sizes, eta = m if "m" in KINDS[kind].values() else 1, 0.2 * x - 1
    y = rng.poisson(sizes * np.exp(eta)) if kind in ("counts", "rates") else rng.binomial(sizes, 1 / (1 + np.exp(-eta)))
    return {"x": x, "g": np.tile(["b", "a", "c"], n // 3), "m": m, "y": y}


def design(columns, x, g):
    known = {"1": np.ones_like(x), "x": x, "ln": np.log(x), "gb": np.equal(g, "b"), "gc": np.equal(g, "c")}
    return np.column_stack([np.prod([known[each] for each in term.split(":")], axis=0) for term in columns.split()])


def by_statsmodels(kind, columns, x, g, m, y):
    response = np.column_stack([y, m - y]) if kind == "grouped" else y
    family = families.Poisson() if kind in ("counts", "rates") else families.Binomial()
    model = GLM(response, design(columns, x, g), family, exposure=m if kind == "rates" else None)
    return model.fit(start_params=model.fit(tol=1e-13).params)


@pytest.mark.parametrize(("seed", "model"), list(enumerate(MODELS)))
@pytest.mark.parametrize("kind", KINDS)
def test_every_quantity_agrees_with_statsmodels(kind, model, seed):
    data = sample(kind, seed)
    at = {"x": "3.5"} | ({"g": "c"} if "g" in model else {}) | ({"m": "4"} if kind == "rates" else {})
    solved = Solved({"glm": f"y ~ {model}", "at": at, "level": "0.9", **KINDS[kind]}, **data)
    fit, has_intercept = by_statsmodels(kind, MODELS[model], **data), not model.startswith("0")
    point = design(MODELS[model], np.array([3.5]), np.array(["c"]))[0]
    eta, se_eta, z = point @ fit.params, (point @ fit.cov_params() @ point) ** 0.5, stats.norm.ppf(0.95)
    means = fit.family.link.inverse(eta + np.array([-z, 0, z]) * se_eta) * (4 if kind == "rates" else 1)
    at_zero = fit.family.deviance(fit.model.endog, fit.model.predict([0] * len(point)))
    null = fit.null_deviance if has_intercept else at_zero
    freedom = len(point) - has_intercept
    expected = {
        "n": fit.nobs,
        "df": fit.df_resid,
        "linear": fit.model.exog @ fit.params,
        "fitted": fit.mu,
        "loglik": fit.llf,
        "aic": fit.aic,
        "deviance": fit.deviance,
        "null_deviance": null,
        "lrt": null - fit.deviance,
        "df_lrt": freedom,
        "p_lrt": stats.chi2.sf(null - fit.deviance, freedom),
        "z_crit": z,
        "eta": eta,
        "se_eta": se_eta,
        **interval("eta", eta - z * se_eta, eta + z * se_eta),
        **dict(zip(("ci_low", "fit", "ci_high"), means, strict=True)),
    }
    for place, limits in enumerate(fit.conf_int(0.1)):
        b = f"b{place + (not has_intercept)}"
        expected |= {b: fit.params[place], f"se_{b}": fit.bse[place], f"z_{b}": fit.tvalues[place]}
        expected |= {f"p_{b}": fit.pvalues[place], **interval(b, *limits)}
        expected |= {f"exp_{b}": np.exp(fit.params[place]), **interval(f"exp_{b}", *np.exp(limits))}
    solved.assert_all(expected, rel=1e-6)
    solved.assert_sound()


@pytest.mark.parametrize("kind", KINDS)
def test_a_reduced_model_is_tested_by_the_drop_in_deviance(kind):
    data = sample(kind, 5)
    solved = Solved({"glm": "y ~ x + g", "versus": "y ~ x", **KINDS[kind]}, **data)
    full, reduced = (by_statsmodels(kind, MODELS[each], **data) for each in ("x + g", "x"))
    assert solved["reduced_deviance"] == pytest.approx(reduced.deviance)
    assert solved["p_lrt"] == pytest.approx(stats.chi2.sf(2 * (full.llf - reduced.llf), 2))


def test_two_groups_have_the_closed_form_even_at_extreme_counts():
    solved = Solved({"glm": "y ~ x", **KINDS["grouped"]}, x=[0, 1], y=[1, 999_999], m=[10**6, 10**6])
    assert solved["b1"] == pytest.approx(2 * np.log(999_999))
    assert solved.exactly("deviance") == 0
    assert Solved({"glm": "y ~ x", **KINDS["counts"]}, x=[0, 1], y=[7, 7]).exactly("b1") == 0


@pytest.mark.parametrize(
    ("kind", "x", "y", "words"),
    [
        ("binary", [1, 2, 3, 4], [0, 0, 1, 1], "separation"),
        ("binary", [1, 2, 2, 4000], [0, 0, 1, 1], "separation"),
        ("binary", [1, 2, 3, 4], [1, 1, 1, 1], "separation"),
        ("counts", [0, 0, 1, 1], [0, 0, 3, 5], "separation"),
        ("counts", [2, 2, 2, 2], [1, 0, 3, 5], "collinear"),
        ("counts", [1, 2, 3, 4], [1, 0.5, 3, 5], "not a whole number"),
        ("binary", [1, 2, 3, 4], [1, 0, 3, 5], "add trials"),
        ("grouped", [1, 2, 3, 4], [1, 0, 3, 5], "more successes than trials"),
    ],
)
def test_degenerate_data_are_named(kind, x, y, words):
    with pytest.raises(Undefined, match=words):
        Solved({"glm": "y ~ x", **KINDS[kind]}, x=x, y=y, m=[4] * 4)["b1"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "add family"),
        ({"family": "gamma"}, "binomial, poisson"),
        ({"family": "poisson", "trials": "m"}, "binomial"),
    ],
)
def test_the_family_and_its_options_are_checked(options, words):
    with pytest.raises(SolveError, match=words):
        Solved({"glm": "y ~ x", **options}, **sample("counts", 0))


def test_separated_draws_are_drawn_again_and_the_second_label_is_the_success():
    data = {"x": "seq(1, 5)", "y": 'if(bernoulli(x / 6) == 1, "yes", "no")'}
    problem = {"data": data, "solve": {"glm": "y ~ x", "family": "binomial"}, "ask": ["b1"]}
    for number in range(4):
        variant = variant_of(problem, f"s{number}")
        y = np.array(variant.data["y"], dtype=float) - 1
        fit = GLM(y, design("1 x", np.arange(1.0, 6), ""), families.Binomial()).fit()
        assert float(variant.answer(variant.problem.questions[0])) == pytest.approx(fit.params[1], abs=1e-6)
