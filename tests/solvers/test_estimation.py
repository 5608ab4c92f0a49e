"""Every quantity of both methods against SciPy, for each distribution and each choice of known parameters."""

import re
from dataclasses import dataclass, field

import numpy as np
import pytest
from scipy import stats

from grader.formula.evaluate import Scope
from grader.formula.numbers import unit
from grader.formula.parser import parse
from grader.formula.tree import CONSTANTS
from grader.solvers.distributions import BUILT_IN, VARIANTS
from tests.solvers import references
from tests.solvers.solving import Solved, exact

# Each restated parameter: the one it comes from, how, and the slope of that.
RECIPROCAL = (lambda value: 1 / value, lambda value: value**-2)
RESTATED = {
    "sigma": ("sigma2", np.sqrt, lambda value: 0.5 / np.sqrt(value)),
    "rate": ("scale mean", *RECIPROCAL),
    "scale": ("rate", *RECIPROCAL),
    "mean": ("rate", *RECIPROCAL),
}


@dataclass
class Family:
    name: str
    frozen: object
    truth: dict
    known: tuple = ((),)
    options: dict = field(default_factory=dict)


def either(first, second):
    return (), (first,), (second,)


# fmt: off
FAMILIES = [
    Family("normal", lambda mu, sigma2: stats.norm(mu, sigma2**0.5), {"mu": 5, "sigma2": 4},
           either("mu", "sigma2")),
    Family("lognormal", lambda mu, sigma2: stats.lognorm(sigma2**0.5, scale=np.exp(mu)),
           {"mu": 1, "sigma2": 1.2}, either("mu", "sigma2")),
    Family("bernoulli", lambda p: stats.bernoulli(p), {"p": 0.4}),
    Family("binomial", lambda trials, p: stats.binom(trials, p), {"trials": 7, "p": 0.4}, (("trials",),)),
    Family("geometric", lambda p: stats.geom(p), {"p": 0.3}),
    Family("geometric", lambda p: stats.geom(p, loc=-1), {"p": 0.3}, options={"from": "0"}),
    Family("poisson", lambda rate: stats.poisson(rate), {"rate": 3}),
    Family("exponential", lambda rate: stats.expon(scale=1 / rate), {"rate": 0.4}),
    Family("exponential", lambda mean: stats.expon(scale=mean), {"mean": 3}, options={"by": "mean"}),
    Family("gamma", lambda shape, scale: stats.gamma(shape, scale=scale), {"shape": 3, "scale": 2},
           either("shape", "scale")),
    Family("gamma", lambda shape, rate: stats.gamma(shape, scale=1 / rate), {"shape": 3, "rate": 0.5},
           either("shape", "rate"), {"by": "rate"}),
    Family("weibull", lambda shape, scale: stats.weibull_min(shape, scale=scale), {"shape": 2, "scale": 9},
           either("shape", "scale")),
    Family("uniform", lambda theta: stats.uniform(0, theta), {"theta": 8}),
    Family("pareto", lambda shape, minimum: stats.pareto(shape, scale=minimum), {"shape": 6, "minimum": 5},
           either("shape", "minimum")),
    Family("beta", lambda alpha, beta: stats.beta(alpha, beta), {"alpha": 3, "beta": 5},
           either("alpha", "beta")),
]
# fmt: on
CASES = [
    pytest.param(family, known, method, id="-".join([method, family.name, *known, *family.options.values()]))
    for family in FAMILIES
    for known in family.known
    for method in ("mle", "mom")
    if (family.name, known, method) != ("weibull", ("scale",), "mom")
]
BOUNDARY = {"theta": np.max, "minimum": np.min}


def solve(family, known, method, seed=1, size=25, **options):
    x = family.frozen(**family.truth).rvs(size, random_state=seed).round(3).astype(float)
    model = f"x ~ {family.name}({', '.join(f'{name}={family.truth[name]}' for name in known)})"
    return x, Solved({method: model, "level": str(references.LEVEL), **family.options, **options}, x=x)


def by_scipy(family, known, method, x, solved):
    fixed = {name: family.truth[name] for name in known}
    expected = references.summaries(x) | fixed
    if method == "mle":
        fixed |= {name: BOUNDARY[name](x) for name in family.truth.keys() - fixed.keys() & BOUNDARY.keys()}
    free = [name for name in family.truth if name not in fixed]

    def frozen(*point):
        return family.frozen(**fixed, **dict(zip(free, point, strict=True)))

    near = [solved[f"{name}_hat"] for name in free]
    if method == "mom" and (family.name, known) == ("normal", ("mu",)):
        point = [np.mean((x - fixed["mu"]) ** 2)]
    else:
        point = (references.maximum if method == "mle" else references.matching)(frozen, x, near) if free else []
    estimates = fixed | dict(zip(free, point, strict=True))
    expected |= {f"{name}_hat": value for name, value in estimates.items()}
    expected["loglik"] = references.log_density(frozen(*point), x).sum()
    if method == "mle" and free:
        matrix = references.information(frozen, point, len(x))
        for name, entry, variance in zip(free, np.diag(matrix), np.diag(np.linalg.inv(matrix)), strict=True):
            expected |= {f"info_{name}": entry, **references.wald(name, estimates[name], variance**0.5)}
    for name, (sources, transform, slope) in RESTATED.items():
        for source in set(sources.split()) & set(free):
            error = slope(estimates[source]) * expected.get(f"se_{source}", 0)
            expected |= references.wald(name, transform(estimates[source]), error)
    return expected


@pytest.mark.parametrize(("family", "known", "method"), CASES)
def test_every_quantity_agrees_with_scipy(family, known, method):
    x, solved = solve(family, known, method, seed=len(family.name))
    # Bias, variance and mean squared error have their own test, by simulation.
    simulated = {name: solved[name] for name in solved.names if re.match("bias_|var_|mse_", name)}
    solved.assert_all(by_scipy(family, known, method, x, solved) | simulated, rel=2e-6)
    solved.assert_sound()


def estimators(family, known, method, x, ddof):
    """The textbook estimators, on many samples at once."""
    truth, mean = family.truth, x.mean(1)
    if family.name in ("normal", "lognormal"):
        y = np.log(x) if family.name == "lognormal" else x
        about_mu = np.mean((y - truth["mu"]) ** 2, 1)
        return {"mu": y.mean(1), "sigma2": about_mu if "mu" in known else y.var(1, ddof=ddof)}
    if family.name == "pareto":
        return {"shape": 1 / np.log(x / (truth["minimum"] if known else x.min(1)[:, None])).mean(1)}
    return {
        "p": mean / truth.get("trials", 1), "rate": 1 / mean if family.name == "exponential" else mean,
        "mean": mean,
        "scale": mean / truth.get("shape", 1), "theta": x.max(1) if method == "mle" else 2 * mean,
    }  # fmt: skip


def has_bias(family, known, method):
    return any(name.startswith("bias_") for name in solve(family, known, method)[1].names)


@pytest.mark.parametrize(
    ("family", "known", "method", "ddof"),
    [pytest.param(*case.values, 0, id=case.id) for case in CASES if has_bias(*case.values)]
    + [(FAMILIES[0], (), "mom", 1)],
)
def test_bias_variance_and_mse_agree_with_a_simulation(family, known, method, ddof):
    truth = {name: str(value) for name, value in family.truth.items() if name not in known}
    _, solved = solve(family, known, method, seed=2, size=12, truth=truth, divisor="n-1" if ddof else "n")
    names = [name for name in truth if f"bias_{name}" in solved.names]
    assert names
    for name in names:
        samples = family.frozen(**family.truth).rvs((60_000, 12), random_state=3)
        errors = estimators(family, known, method, samples, ddof)[name] - family.truth[name]
        assert solved[f"bias_{name}"] == pytest.approx(errors.mean(), abs=errors.std() / 60)
        assert solved[f"var_{name}"] == pytest.approx(errors.var(), rel=0.04)
        assert solved[f"mse_{name}"] == pytest.approx(np.mean(errors**2), rel=0.04)


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.name)
def test_the_printed_density_log_likelihood_scores_and_moments_belong_together(family):
    x, solved = solve(family, family.known[0], "mle")
    forms = VARIANTS.get(family.name, ("", {}))
    distribution = forms[1].get(family.options.get(forms[0]), BUILT_IN[family.name])
    summaries = {key.partition(".")[2]: key for key in solved.working.quantities if key.startswith("sample.")}
    summaries = {name: solved.evaluation.value(key) for name, key in summaries.items()}
    point = {name: exact(value) for name, value in family.truth.items()}

    def value(text, **moved):
        return parse(text).bind(CONSTANTS).evaluate(Scope(summaries | point | moved))

    frozen = family.frozen(**family.truth)
    expected = references.log_density(frozen, x).sum()
    assert float(value(distribution.loglik)) == pytest.approx(expected)
    assert float(value(f"sum(ln({distribution.density} + 0 * x))")) == pytest.approx(expected)
    for name, score in distribution.scores.items():
        rise = value(distribution.loglik, **{name: point[name] + unit(20)}) - value(distribution.loglik)
        assert float(value(score)) == pytest.approx(float(rise / unit(20)), rel=1e-12), name
    for moment, formula in distribution.moments.items():
        assert float(value(formula)) == pytest.approx(frozen.mean() if moment == "mean" else frozen.var())


@pytest.mark.parametrize(("family", "known", "method"), CASES)
def test_a_frequency_table_gives_what_the_listed_values_give(family, known, method):
    x, _ = solve(family, known, method, seed=len(family.name))
    counts = np.arange(len(x)) % 3
    model = f"x ~ {family.name}({', '.join(f'{name}={family.truth[name]}' for name in known)})"
    listed = Solved({method: model, **family.options}, x=np.repeat(x, counts))
    table = Solved({method: model, "freq": "f", **family.options}, x=x, f=counts)
    table.assert_all({name: listed[name] for name in listed.names}, rel=1e-13)


@pytest.mark.parametrize("family", [each for each in FAMILIES if not each.options], ids=lambda each: each.name)
def test_draws_follow_the_distribution(family):
    truth = family.truth
    spread = {"sd": truth.get("sigma2", 0) ** 0.5, "sigma": truth.get("sigma2", 0) ** 0.5}
    named = truth | spread | {"mean": truth.get("mu"), "low": 0, "high": truth.get("theta")}
    distribution = BUILT_IN[family.name]
    arguments = [float(named[name]) for name in distribution.draw_arguments]
    rng = np.random.default_rng(5)
    drawn, frozen = distribution.draw(rng, *arguments, size=4000), family.frozen(**truth)
    for point in frozen.ppf([0.1, 0.5, 0.9]):
        assert np.mean(drawn <= point) == pytest.approx(frozen.cdf(point), abs=0.03)
    assert np.ndim(distribution.draw(rng, *arguments, size=None)) == 0
    assert len(set(distribution.draw(rng, np.full(40, arguments[0]), *arguments[1:], size=None))) > 1
    with pytest.raises(ValueError, match=f"{family.name}.* needs"):
        distribution.draw(rng, *arguments[:-1], -1.0, size=3)
