"""Distribution functions and sample quantiles against SciPy and NumPy."""

import math
import random
from fractions import Fraction

import numpy
import pytest
from scipy import stats

from grader.formula.evaluate import Scope
from grader.formula.functions import FUNCTIONS
from grader.formula.latex import with_symbols
from grader.formula.numbers import Number, Undefined
from grader.formula.parser import parse
from grader.render.maths import latex_problem
from tests.support import variant_of, verdicts

NUMPY_METHODS = [
    *("inverted_cdf", "averaged_inverted_cdf", "closest_observation", "interpolated_inverted_cdf"),
    *("hazen", "weibull", "linear", "median_unbiased", "normal_unbiased"),
]


def worked(text, **values):
    return parse(text).evaluate(Scope(values))


def cases(chance):
    df, df2 = (chance.choice([1, 2, 7, chance.uniform(0.7, 60), chance.randint(60, 9000)]) for _ in range(2))
    level = chance.choice([chance.random(), 0.975, 0.001, 1e-7])
    n, p, mean = chance.choice([1, 10, 40, 700, 20_000]), chance.random(), 10 ** chance.uniform(-2, 4)
    t, f, x = chance.gauss(0, 4), chance.expovariate(0.5), df * chance.uniform(0.7, 1.6)
    k, events = round(n * p + chance.gauss(0, n**0.5)), round(mean + chance.gauss(0, 2 * mean**0.5))
    yield "dnorm", (t, 1, 2), stats.norm.pdf(t, 1, 2)
    yield "pnorm", (t, 1, 2), stats.norm.cdf(t, 1, 2)
    yield "qnorm", (level,), stats.norm.ppf(level)
    for name, law, point, shape in (
        ("t", stats.t, t, [df]),
        ("chisq", stats.chi2, x, [df]),
        ("f", stats.f, f, [df, df2]),
    ):
        yield f"p{name}", (point, *shape), law.cdf(point, *shape)
        yield f"p{name}_upper", (point, *shape), law.sf(point, *shape)
        yield f"q{name}", (level, *shape), law.ppf(level, *shape)
    for name, law, count, shape in (("binom", stats.binom, k, [n, p]), ("pois", stats.poisson, events, [mean])):
        yield f"d{name}", (count, *shape), law.pmf(count, *shape)
        yield f"p{name}", (count, *shape), law.cdf(count, *shape)
        yield f"q{name}", (level, *shape), law.ppf(level, *shape)


@pytest.mark.parametrize("seed", range(40))
def test_they_agree_with_scipy_and_floats_agree_with_them(seed):
    for name, arguments, expected in cases(random.Random(seed)):
        exact = float(FUNCTIONS[name].apply(*map(Number, arguments)))
        assert exact == pytest.approx(expected, rel=1e-7, abs=1e-250), (name, arguments)
        assert FUNCTIONS[name].in_floats(*map(float, arguments)) == pytest.approx(exact, rel=1e-9, abs=1e-250), name


def test_small_binomial_probabilities_are_exact_fractions():
    masses = [math.comb(12, k) * Fraction(1, 6) ** k * Fraction(5, 6) ** (12 - k) for k in range(13)]
    for k in range(13):
        assert worked(f"dbinom({k}, 12, 1/6)") == masses[k]
        assert worked(f"pbinom({k}.5, 12, 1/6)") == sum(masses[: k + 1])
    assert [worked(f"qbinom(pbinom({k}, 12, 1/6), 12, 1/6)") for k in range(12)] == list(range(12))
    assert [worked(f"qpois(ppois({k}, 2.5), 2.5)") for k in range(12)] == list(range(12))


def test_the_ends_of_their_ranges():
    ones = ["dbinom(0, 5, 0)", "dbinom(5, 5, 1)", "pbinom(0, 5, 0)", "pbinom(9, 5, 0.3)", "dpois(0, 0)", "ppois(0, 0)"]
    zeros = ["dbinom(1.5, 5, 0.3)", "dbinom(6, 5, 0.3)", "pbinom(4, 5, 1)", "ppois(-1, 2)", "dpois(-1, 2)"]
    assert set(map(worked, ones)) == {1}
    assert set(map(worked, zeros)) == {0}
    for text in ("dbinom(1, 2.5, 0.3)", "pbinom(1, 5, 1.2)", "ppois(1, -1)", "qpois(1, 2)", "quantile([1], 2)"):
        with pytest.raises(Undefined):
            worked(text)


@pytest.mark.parametrize("kind", range(1, 10))
def test_sample_quantiles_agree_with_numpy(kind):
    chance = random.Random(kind)
    for size in range(1, 14):
        sample = [chance.randint(0, 99) for _ in range(size)]
        for sixteenths in range(17):
            found = worked(f"quantile(x, {sixteenths}/16, type={kind})", x=tuple(map(Number, sample)))
            expected = numpy.quantile(sample, sixteenths / 16, method=NUMPY_METHODS[kind - 1])
            assert float(found) == pytest.approx(expected), (sample, sixteenths)


def test_a_quantile_of_a_frequency_table_counts_each_observation():
    ask = [{"id": "q", "value": "quantile(x, 0.5)"}]
    variant = variant_of(
        {"data": {"x": [0, 1, 2], "f": [9, 2, 1]}, "solve": {"mle": "x ~ poisson", "freq": "f"}, "ask": ask}
    )
    assert variant.answer(variant.problem.questions[0]) == 0


def test_a_key_writes_out_densities():
    assert with_symbols(parse("dbinom(k, n, p)")) == r"\binom{n}{k}\,p^{k}\,(1 - p)^{n - k}"
    for text in ("dpois(k, m)", "dnorm(x, m, s)", "pbinom(k, n, p)", "qpois(0.9, m)", "quantile(x, 0.25)"):
        assert latex_problem(with_symbols(parse(text))) is None


def test_a_binomial_probability_may_be_worked_by_hand():
    problem = {"decimals": 4, "ask": [{"id": "q", "value": "dbinom(3, 10, 0.35)"}]}
    by_hand = 120 * round(0.35**3, 4) * round(0.65**7, 4)
    answers = [f"{stats.binom.pmf(3, 10, 0.35):.4f}", f"{by_hand + 5e-5:.4f}", f"{stats.binom.cdf(3, 10, 0.35):.4f}"]
    assert [verdicts(problem, q=each)[0] for each in answers] == ["correct", "correct", "wrong"]
