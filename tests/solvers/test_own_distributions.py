"""An author's own distributions, against their textbook estimators and SciPy."""

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from grader.formula.numbers import Undefined
from grader.solvers import SolveError
from grader.solvers.distributions.own import Density, OwnDeclaration, distribution
from grader.solvers.distributions.own.deriver import Deriver
from tests.solvers import references
from tests.solvers.solving import Solved

POSITIVE, SHARE, ANY = ("0", "inf"), ("0", "1"), ("-inf", "inf")


def pdf(text, support, **parameters):
    return OwnDeclaration("own", text, False, support, parameters, {})


def pmf(text, support, **parameters):
    return OwnDeclaration("own", text, True, support, parameters, {})


def table(*chances, **parameters):
    return OwnDeclaration("own", "", True, (), parameters, dict(zip("012", chances, strict=False)))


def three_points(theta):
    return stats.rv_discrete(values=([0, 1, 2], [theta / 2, theta / 2, 1 - theta]))()


# Each: the declaration, SciPy's name for it, and parameters to draw with.
OWN = {
    "power": (pdf("theta * x^(theta - 1)", SHARE, theta=POSITIVE), stats.powerlaw, [2]),
    "shifted power": (
        pdf("(theta + 1) * x^theta", SHARE, theta=("-1", "inf")),
        lambda t: stats.powerlaw(t + 1),
        [2],
    ),
    "rayleigh": (
        pdf("x / s^2 * exp(-x^2 / (2 * s^2))", POSITIVE, s=POSITIVE),
        lambda s: stats.rayleigh(0, s),
        [300],
    ),
    "table": (table("theta / 2", "theta / 2", "1 - theta", theta=SHARE), three_points, [0.4]),
    "failures": (pmf("theta * (1 - theta)^x", POSITIVE, theta=SHARE), lambda p: stats.geom(p, loc=-1), [0.3]),
    "gompertz": (pdf("c * exp(x) * exp(-c * (exp(x) - 1))", POSITIVE, c=POSITIVE), stats.gompertz, [0.5]),
    "cauchy": (pdf("1 / (pi * (1 + (x - theta)^2))", ANY, theta=ANY), stats.cauchy, [5]),
    "triangle": (
        pdf("2 * x / theta^2", ("0", "theta"), theta=POSITIVE),
        lambda t: stats.powerlaw(2, 0, t),
        [5],
    ),
    "shifted exponential": (
        pdf("lambda * exp(-lambda * (x - theta))", ("theta", "inf"), theta=ANY, **{"lambda": POSITIVE}),
        lambda theta, rate: stats.expon(theta, 1 / rate),
        [3, 2],
    ),
    "tilted": (pdf("(1 + theta * x) / 2", ("-1", "1"), theta=("-1", "1")), None, [0.3]),
}


@pytest.fixture(scope="module")
def derived():
    with Deriver() as deriver:
        declared = {name: distribution(each[0], deriver.derive) for name, each in OWN.items()}
        return {name: each.derived_for((), ("mle", "mom")) for name, each in declared.items()}


def solve(derived, name, method, x=None):
    if x is None:
        x = derived[name].draw(np.random.default_rng(1), *OWN[name][2], size=20).round(3)
    return x, Solved({method: "x ~ own", "level": str(references.LEVEL)}, {"own": derived[name]}, x=x)


@pytest.mark.parametrize("name", ["power", "shifted power", "rayleigh", "table", "failures", "gompertz", "cauchy"])
def test_every_quantity_of_the_mle_agrees_with_scipy(derived, name):
    declaration, family, _ = OWN[name]
    (parameter,) = declaration.parameters
    x, solved = solve(derived, name, "mle")
    point = references.maximum(family, x, [solved[f"{parameter}_hat"]])
    information = references.information(family, point, len(x)).item()
    expected = {"loglik": references.log_density(family(*point), x).sum(), f"info_{parameter}": information}
    expected |= references.wald(parameter, point[0], information**-0.5)
    solved.names = {name: key for name, key in solved.names.items() if not name.startswith(("bias", "var", "mse"))}
    solved.assert_all(references.summaries(x) | expected, rel=2e-6)
    solved.assert_sound()
    assert bool(derived[name].mle[0].estimates[0].formula) == (name != "cauchy")


@pytest.mark.parametrize("name", [name for name in OWN if name not in ("cauchy", "tilted")])
def test_the_moment_estimates_give_the_samples_moments(derived, name):
    declaration, family, _ = OWN[name]
    x, solved = solve(derived, name, "mom")
    frozen = family(*(solved[f"{parameter}_hat"] for parameter in declaration.parameters))
    assert frozen.mean() == pytest.approx(x.mean(), rel=1e-7)
    assert len(declaration.parameters) == 1 or frozen.var() == pytest.approx(x.var())
    solved.assert_sound()


def test_a_maximum_on_the_boundary_has_no_wald_interval(derived):
    x, solved = solve(derived, "triangle", "mle")
    assert solved["theta_hat"] == x.max()
    assert not {"se_theta", "theta_low"} & solved.names.keys()
    x, solved = solve(derived, "shifted exponential", "mle")
    assert (solved["theta_hat"], 1 / solved["lambda_hat"]) == pytest.approx(stats.expon.fit(x))
    solved.assert_sound()


def test_without_a_closed_form_newtons_method_finds_the_maximum(derived):
    x, solved = solve(derived, "tilted", "mle")
    theta = optimize.brentq(lambda theta: np.sum(x / (1 + theta * x)), -1, 1)
    assert solved["theta_hat"] == pytest.approx(theta)
    information = integrate.quad(lambda x: x**2 / (2 * (1 + theta * x)), -1, 1)[0]
    assert solved["info_theta"] == pytest.approx(len(x) * information)


def test_of_several_peaks_the_highest_is_taken(derived):
    x = np.array([-40, -39, -38.5, 1, 2, 100, 100.2, 100.3, 100.5])
    grid = np.arange(-50, 110, 0.01)
    best = grid[stats.cauchy.logpdf(x, grid[:, None]).sum(1).argmax()]
    assert solve(derived, "cauchy", "mle", x)[1]["theta_hat"] == pytest.approx(best, abs=0.01)


@pytest.mark.parametrize("name", [name for name in OWN if name != "tilted"])
def test_draws_follow_the_density(derived, name):
    _, family, arguments = OWN[name]
    rng, frozen = np.random.default_rng(2), family(*arguments)
    drawn = derived[name].draw(rng, *arguments, size=4000)
    for point in frozen.ppf([0.1, 0.5, 0.9]):
        assert np.mean(drawn <= point) == pytest.approx(frozen.cdf(point), abs=0.03)
    assert isinstance(derived[name].draw(rng, *arguments, size=None), float)


def test_a_draw_refuses_a_parameter_outside_its_range(derived):
    with pytest.raises(ValueError, match="0 < theta < 1"):
        derived["table"].draw(np.random.default_rng(1), 1.5, size=3)


@pytest.mark.parametrize(
    ("name", "method", "x", "cause"),
    [
        ("tilted", "mle", [0.2, 0.5, 0.9], "no interior"),
        ("tilted", "mom", [0.2, 0.5, 0.9], "outside its range"),
        ("table", "mle", [2, 2], "outside its range"),
        ("table", "mle", [1, 3], "not one of 0, 1, 2"),
        ("power", "mle", [0.5, 1.5], "above 1"),
        ("failures", "mom", [0.5, 2], "whole number"),
    ],
)
def test_degenerate_data_names_its_cause(derived, name, method, x, cause):
    with pytest.raises(Undefined, match=cause):
        solve(derived, name, method, x)[1]["theta_hat"]


def test_a_distribution_without_a_mean_has_no_moment_estimator(derived):
    with pytest.raises(SolveError, match="use mle"):
        solve(derived, "cauchy", "mom")


@pytest.mark.parametrize(
    ("declaration", "key", "message"),
    [
        (pdf("theta * x^theta", SHARE, theta=POSITIVE), "pdf", "integrates to 0.31"),
        (pdf("(1 + theta * x) / 2", ("-1", "1"), theta=POSITIVE), "pdf", "negative"),
        (pmf("theta * (1 - theta)^x", ("1", "inf"), theta=SHARE), "pmf", "sums to 0.96"),
        (table("theta", "theta", "1 - theta", theta=SHARE), "pmf", "sums to 1.04"),
        (pdf("thetta * x", SHARE, theta=POSITIVE), "pdf", "Did you mean 'theta'"),
        (pdf("__import__(theta)", SHARE, theta=POSITIVE), "pdf", "no function"),
        (pdf("2 * x", SHARE, theta=POSITIVE), "parameters", "does not use theta"),
        (pdf("n * x^(n - 1)", SHARE, n=POSITIVE), "parameters", "another name"),
        (pdf("theta", ("inf", "0"), theta=POSITIVE), "support", "lower end"),
        (pdf("theta", SHARE, theta=("2", "1")), "parameters", "empty"),
    ],
)
def test_what_is_no_distribution_is_refused(declaration, key, message):
    with pytest.raises(SolveError, match=message) as refusal:
        Density(declaration).check()
    assert refusal.value.key == key
