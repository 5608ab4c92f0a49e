"""Names, options, conventions, mistakes and refusals of the two estimation methods."""

import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from grader.content import Plot, Table
from grader.formula.numbers import Undefined
from grader.solvers import SolveError
from tests.solvers.solving import Solved

X = [4, 9, 13, 21]


def both(model, **options):
    return Solved({"mle": f"x ~ {model}", "mom": f"x ~ {model}", **options}, x=X)


def test_a_name_on_which_the_methods_differ_must_be_qualified():
    solved = both("uniform")
    assert "theta_hat" not in solved.names
    assert (solved["mle.theta_hat"], solved["mom.theta_hat"]) == (21, 23.5)
    assert solved.names["xbar"] == solved.names["mle.xbar"] == solved.names["mom.xbar"]
    comparison = [block for block in solved.key("mle.theta_hat", "mom.theta_hat") if isinstance(block, Table)]
    assert comparison[-1].rows == ((r"$\theta$", "21.0", "23.5"),)


def test_a_name_on_which_the_methods_agree_need_not_be():
    solved = both("normal")
    assert solved.working.origin(solved.names["mu_hat"]) == solved.names["xbar"]
    assert solved["sigma2_hat"] == 38.6875
    assert "sigma2_hat" not in both("normal", divisor="n-1").names


def test_the_divisor_changes_the_moment_estimates_and_is_stated():
    solved = Solved({"mom": "x ~ gamma", "divisor": "n - 1"}, x=X)
    assert solved["scale_hat"] == pytest.approx(np.var(X, ddof=1) / np.mean(X))
    assert any("$n - 1$" in line for line in solved.working.conventions)


def test_a_known_parameter_is_a_formula_in_any_of_its_forms():
    assert Solved({"mle": "x ~ normal(sigma=max(v, 2))"}, x=X, v=3)["se_mu"] == 1.5
    assert Solved({"mle": "x ~ gamma(rate=1/4)"}, x=X)["shape_hat"] == pytest.approx(
        Solved({"mle": "x ~ gamma(scale=4)"}, x=X)["shape_hat"]
    )


def test_a_column_may_be_transformed():
    assert Solved({"mle": "ln(x) ~ normal"}, x=X)["mu_hat"] == pytest.approx(np.log(X).mean())


@pytest.mark.parametrize("model", ["normal", "gamma", "weibull", "uniform", "pareto", "pareto(shape=2)"])
def test_the_plot_peaks_at_the_estimate(model):
    solved = Solved({"mle": f"x ~ {model}"}, x=X)
    (plot,) = (block for block in solved.key("loglik") if isinstance(block, Plot))
    assert max(plot.curve, key=lambda point: point[1]) == plot.points[0]
    assert plot.points[0][1] == pytest.approx(solved["loglik"])
    assert min(height for _, height in plot.curve) < solved["loglik"] - 1.5


@pytest.mark.parametrize("scale", [1e-6, 1, 1e7])
@pytest.mark.parametrize("shape", [0.15, 1, 60])
@pytest.mark.parametrize(("name", "family"), [("gamma", stats.gamma), ("weibull", stats.weibull_min)])
def test_newtons_method_converges_on_extreme_samples(name, family, shape, scale):
    x = np.array([float(f"{each:.6e}") for each in family(shape).rvs(12, random_state=4) * scale])
    solved = Solved({"mle": f"x ~ {name}", "mom": f"x ~ {name}"}, x=x)
    assert solved["mle.shape_hat"] == pytest.approx(family.fit(x / scale, floc=0)[0], rel=2e-3)
    moments = family(solved["mom.shape_hat"], scale=solved["mom.scale_hat"]).stats()
    assert moments == pytest.approx((x.mean(), x.var()), rel=1e-7)


@pytest.mark.parametrize(
    ("options", "mistake", "name", "expected"),
    [
        ({"mle": "x ~ normal"}, "n - 1 for n", "sigma2_hat", np.var(X, ddof=1)),
        ({"mle": "x ~ normal"}, "n for n - 1", "s2", np.var(X)),
        ({"mle": "x ~ normal"}, "standard deviation for variance", "sigma2_hat", np.std(X)),
        ({"mle": "x ~ normal(mu=0)"}, "sample mean for the known mean", "sigma2_hat", np.var(X)),
        ({"mle": "x ~ normal"}, "one tail for two", "z_crit", stats.norm.ppf(0.95)),
        ({"mle": "x ~ lognormal"}, "log10 for ln", "mu_hat", np.log10(X).mean()),
        ({"mle": "x ~ exponential"}, "mean for rate", "rate_hat", 11.75),
        ({"mle": "x ~ uniform"}, "moment estimator for the MLE", "theta_hat", 23.5),
        ({"mom": "x ~ uniform"}, "MLE for the moment estimator", "theta_hat", 21),
        ({"mle": "x ~ gamma"}, "moment estimator for the MLE", "scale_hat", np.var(X) / 11.75),
        ({"mom": "x ~ gamma"}, "rate for scale", "scale_hat", 11.75 / np.var(X)),
        ({"mom": "x ~ gamma"}, "raw second moment for the variance", "scale_hat", 176.75 / 11.75),
        ({"mle": "x ~ poisson", "freq": "f"}, "frequencies ignored", "rate_hat", 11.75),
    ],
)
def test_a_named_mistake_gives_what_its_name_says(options, mistake, name, expected):
    assert Solved(options, x=X, f=[5, 1, 2, 1]).mistaken(mistake, name) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("method", "model", "x", "name", "cause"),
    [
        ("mle", "normal", [3, 3, 3], "sigma2_hat", "all the values are equal"),
        ("mle", "normal", [3], "s2", "two observations"),
        ("mle", "normal(mu=3)", [3, 3], "sigma2_hat", "no value differs"),
        ("mle", "normal(sigma2=-1)", [3, 4], "mu_hat", "must satisfy 0 < sigma2"),
        ("mle", "lognormal", [0, 2], "mu_hat", "zero or negative"),
        ("mom", "lognormal(mu=5)", [1, 2], "sigma2_hat", "outside its range"),
        ("mle", "bernoulli", [1, 1], "p_hat", "no interior maximum"),
        ("mle", "bernoulli", [0, 2], "p_hat", "neither 0 nor 1"),
        ("mle", "binomial(trials=3)", [1, 4], "p_hat", "greater than the number of trials"),
        ("mle", "geometric", [0, 2], "p_hat", "whole numbers 1, 2, 3"),
        ("mle", "geometric", [1, 1], "p_hat", "no interior maximum"),
        ("mle", "poisson", [0, 0], "rate_hat", "every value is zero"),
        ("mom", "poisson", [1.5, 2], "rate_hat", "whole numbers"),
        ("mle", "exponential", [-1, 2], "rate_hat", "negative"),
        ("mle", "exponential", [1, 2], "var_rate", "3 observations or more"),
        ("mle", "gamma", [2, 2], "shape_hat", "all the values are equal"),
        ("mom", "weibull", [2, 2], "scale_hat", "all the values are equal"),
        ("mle", "beta", [0.5, 1], "alpha_hat", "strictly between 0 and 1"),
        ("mle", "beta", [0.5, 0.5], "beta_hat", "all the values are equal"),
        ("mle", "pareto(minimum=5)", [4, 9], "shape_hat", "below the distribution's minimum"),
        ("mle", "pareto(minimum=5)", [5, 5], "shape_hat", "equals the minimum"),
        ("mom", "pareto(shape=1)", [5, 6], "minimum_hat", "no mean"),
    ],
)
def test_degenerate_data_names_its_cause(method, model, x, name, cause):
    with pytest.raises(Undefined, match=cause):
        Solved({method: f"x ~ {model}"}, x=x)[name]


def test_equal_values_leave_the_mean_defined():
    assert Solved({"mle": "x ~ normal"}, x=[3, 3, 3])["mu_hat"] == 3


@pytest.mark.parametrize(
    ("options", "key", "remedy"),
    [
        ({"mle": "normal"}, "mle", "column ~ distribution"),
        ({"mle": "x ~ nromal"}, "mle", "Did you mean 'normal'"),
        ({"mle": "v ~ normal"}, "mle", "not a column"),
        ({"mle": "x ~ normal(0, 1)"}, "mle", "name each known parameter"),
        ({"mle": "x ~ normal(sd=1)"}, "mle", "only mu, sigma2, sigma"),
        ({"mle": "x ~ normal(mu=x)"}, "mle", "one number"),
        ({"mle": "x ~ normal(sigma=1, sigma2=1)"}, "mle", "Keep one"),
        ({"mom": "x ~ poisson(rate=2)"}, "mom", "none is left"),
        ({"mom": "x ~ binomial"}, "mom", r"binomial\(trials=10\)"),
        ({"mom": "x ~ weibull(scale=2)"}, "mom", "use mle"),
        ({"mle": "x ~ gamma", "mom": "x ~ normal"}, "mom", "the same"),
        ({"mle": "x ~ normal", "divisor": "n-1"}, "divisor", "ask for s2"),
        ({"mom": "x ~ normal", "divisor": "7"}, "divisor", "n-1"),
        ({"mle": "x ~ normal", "by": "mean"}, "by", "exponential and gamma"),
        ({"mle": "x ~ geometric", "from": "2"}, "from", "from: 1 or from: 0"),
        ({"mle": "x ~ poisson", "freq": "v"}, "freq", "not a column"),
        ({"mle": "x ~ poisson", "truth": {"mu": "1"}}, "truth", "rate: 2"),
    ],
)
def test_a_miswritten_entry_gets_a_remedy(options, key, remedy):
    with pytest.raises(SolveError, match=remedy) as refusal:
        Solved(options, x=X, v=2)
    assert refusal.value.key == key


def test_solving_imports_neither_numpy_nor_sympy():
    script = "import sys, grader.solvers.distributions.own; print({'numpy', 'sympy'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
