"""Every quantity and convention of the first course's solvers, against NumPy, SciPy and statsmodels."""

import math

import numpy
import pytest
from scipy import stats
from statsmodels.stats import proportion, weightstats

from tests.solvers.solving import Solved

SEEDS = range(6)
ALTERNATIVES = ("two-sided", "less", "greater")
SIDES = {"two-sided": "two-sided", "less": "smaller", "greater": "larger"}


class Case:
    def __init__(self, seed):
        self.random = numpy.random.default_rng(seed)
        self.alternative, self.level = ALTERNATIVES[seed % 3], [0.9, 0.95, 0.99][seed // 2]
        self.scale = 10.0 ** self.random.integers(-2, 4)
        self.options = {"alternative": self.alternative, "level": str(self.level)}
        self.two_sided = (1 + self.level) / 2
        self.test_area = self.two_sided if self.alternative == "two-sided" else self.level

    def sample(self, size=None):
        values = self.random.normal(10, self.random.uniform(1, 4), size or self.random.integers(4, 14))
        return numpy.round(values.round(1) * self.scale, 4)

    def inference(self, law, letter, estimate, se, statistic, p):
        margin = law.ppf(self.two_sided) * se
        return {
            "estimate": estimate,
            "se": se,
            letter: statistic,
            "p": p,
            f"{letter}_crit": law.ppf(self.two_sided),
            "critical": law.ppf(self.test_area),
            "margin": margin,
            "low": estimate - margin,
            "high": estimate + margin,
        }

    def from_scipy(self, test, *samples, **options):
        found = test(*samples, alternative=self.alternative, **options)
        low, high = test(*samples, **options).confidence_interval(self.level)
        se = (high - low) / 2 / stats.t.ppf(self.two_sided, found.df)
        return self.inference(stats.t(found.df), "t", (low + high) / 2, se, found.statistic, found.pvalue) | {
            "df": found.df
        }


@pytest.fixture(params=SEEDS)
def case(request):
    return Case(request.param)


def summaries(x, number=""):
    variance = f"var{number}" if number else "s2"
    return {f"n{number}": len(x), f"xbar{number}": x.mean(), variance: x.var(ddof=1), f"s{number}": x.std(ddof=1)}


def check(solved, expected):
    solved.assert_all(expected, rel=1e-7)
    for key, quantity in solved.working.quantities.items():
        for route in quantity.routes:
            if not (route.is_convention or route.typed):
                other = float(route.formula.evaluate(solved.evaluation))
                assert other == pytest.approx(float(solved.evaluation.value(key)), rel=1e-12), key
    assert solved.key(*(name for name in solved.names if "." not in name))


def test_one_sample(case):
    x, h0 = case.sample(), 9 * case.scale
    expected = summaries(x) | case.from_scipy(stats.ttest_1samp, x, popmean=h0)
    check(Solved({"ttest": "x", "h0": "h", **case.options}, x=x, h=h0), expected)
    given = {"ttest": "x", "h0": "h", "given": ["n", "mean", "sd"], **case.options}
    check(Solved(given, n=len(x), mean=x.mean(), sd=x.std(ddof=1), h=h0), expected)


def test_paired_samples(case):
    a, b = case.sample(8), case.sample(8)
    solved = Solved({"ttest": ["a", "b"], "paired": "true", **case.options}, a=a, b=b)
    check(solved, summaries(a - b) | case.from_scipy(stats.ttest_rel, a, b))


@pytest.mark.parametrize("variances", ["equal", "unequal"])
def test_two_samples(case, variances):
    a, b = case.sample(), case.sample()
    expected = summaries(a, "1") | summaries(b, "2")
    given = {name: expected[name] for name in ("n1", "xbar1", "s1", "n2", "xbar2", "s2")}
    expected |= case.from_scipy(stats.ttest_ind, a, b, equal_var=variances == "equal")
    pooled = expected["se"] ** 2 / (1 / len(a) + 1 / len(b))
    expected |= {"sp2": pooled, "sp": pooled**0.5}
    options = case.options | {"variances": variances}
    check(Solved({"ttest": ["a", "b"], **options}, a=a, b=b), expected)
    check(Solved({"ttest": ["a", "b"], "given": list(given), **options}, **given), expected)
    order = case.random.permutation(len(a) + len(b))
    y, g = numpy.concatenate([a, b])[order], numpy.repeat([0, 5], [len(a), len(b)])[order]
    check(Solved({"ttest": "y ~ g", **options}, y=y, g=g), expected)


@pytest.mark.parametrize("rule", ["exact", "floor", "smaller"])
def test_a_named_rule_for_welch(case, rule):
    a, b = case.sample(), case.sample()
    found = stats.ttest_ind(a - case.scale, b, equal_var=False)
    df = {"exact": found.df, "floor": math.floor(found.df), "smaller": min(len(a), len(b)) - 1}[rule]
    solved = Solved({"ttest": ["a", "b"], "df": rule, "h0": str(case.scale)}, a=a, b=b)
    assert [solved["df"], solved["p"]] == pytest.approx([df, 2 * stats.t.sf(abs(found.statistic), df)])


def test_known_sigma(case):
    a, b = case.sample(), case.sample()
    # With their own spreads as the known ones, these are statsmodels' z tests.
    sigmas = [str(each.std(ddof=1)) for each in (a, b)]
    z, p = weightstats.ztest(a, value=9 * case.scale, alternative=SIDES[case.alternative])
    expected = summaries(a) | case.inference(stats.norm, "z", a.mean(), stats.sem(a), z, p)
    check(Solved({"ttest": "a", "h0": "h", "sigma": sigmas[0], **case.options}, a=a, h=9 * case.scale), expected)
    compared = weightstats.CompareMeans.from_data(a, b)
    z, p = compared.ztest_ind(SIDES[case.alternative], usevar="unequal")
    expected = case.inference(stats.norm, "z", a.mean() - b.mean(), compared.std_meandiff_separatevar, z, p)
    solved = Solved({"ttest": ["a", "b"], "sigma": sigmas, **case.options}, a=a, b=b)
    check(solved, expected | summaries(a, "1") | summaries(b, "2"))


def quartiles(x, rule):
    x, n = numpy.sort(x), len(x)
    if rule in ("r", "n+1"):
        return numpy.quantile(x, [0.25, 0.75], method="linear" if rule == "r" else "weibull")
    half = n // 2 if rule == "halves" else math.ceil(n / 2)
    return numpy.median(x[:half]), numpy.median(x[-half:])


@pytest.mark.parametrize("rule", ["r", "halves", "hinges", "n+1"])
@pytest.mark.parametrize("size", range(3, 11))
def test_description(rule, size):
    case = Case(size % 6)
    x = case.sample(size)
    q1, q3 = quartiles(x, rule)
    expected = summaries(x) | case.from_scipy(stats.ttest_1samp, x, popmean=0)
    expected |= {"median": numpy.median(x), "minimum": x.min(), "maximum": x.max(), "range": numpy.ptp(x)}
    expected |= {"q1": q1, "q3": q3, "iqr": q3 - q1}
    expected |= {"lower_fence": q1 - 1.5 * (q3 - q1), "upper_fence": q3 + 1.5 * (q3 - q1)}
    check(Solved({"describe": "x", "quartiles": rule, "level": str(case.level)}, x=x), expected)


def test_one_proportion(case):
    n, h0 = int(case.random.integers(20, 400)), round(case.random.uniform(0.2, 0.7), 2)
    k = int(case.random.binomial(n, h0))
    options = {"proportion": "k", "trials": "n", "h0": str(h0), **case.options}
    z, p = proportion.proportions_ztest(k, n, h0, SIDES[case.alternative], prop_var=h0)
    low, high = proportion.proportion_confint(k, n, 1 - case.level)
    se = (high - low) / 2 / stats.norm.ppf(case.two_sided)
    expected = case.inference(stats.norm, "z", k / n, se, z, p) | {"se_estimate": se}
    expected["se"] = stats.binom.std(n, h0) / n
    check(Solved(options, k=k, n=n), expected)
    check(Solved(options | {"given": ["phat"]}, phat=k / n, n=n), expected)
    outcomes = case.random.permutation([1] * k + [0] * (n - k))
    check(Solved({"proportion": "x", "h0": str(h0), **case.options}, x=outcomes), expected)
    wald = proportion.proportions_ztest(k, n, h0, SIDES[case.alternative])
    assert Solved(options | {"se": "estimate"}, k=k, n=n)["p"] == pytest.approx(wald[1])
    for correction, method in (("false", "wilson"), ("true", "wilsoncc")):
        solved = Solved(options | {"interval": "wilson", "correction": correction}, k=k, n=n)
        limits = stats.binomtest(k, n).proportion_ci(case.level, method)
        assert [solved["low"], solved["high"]] == pytest.approx(list(limits))
    corrected = Solved(options | {"correction": "true", "alternative": "greater"}, k=k + n // 5, n=n)
    assert corrected["p"] == pytest.approx(stats.norm.sf(k + n // 5 - 0.5, n * h0, stats.binom.std(n, h0)))


def test_two_proportions(case):
    n = case.random.integers(20, 400, 2)
    k = case.random.binomial(n, [0.3, 0.45])
    options = {"proportion": "k", "trials": "n", **case.options}
    counts, side = (k[0], n[0], k[1], n[1]), SIDES[case.alternative]
    z, p = proportion.proportions_ztest(k, n, alternative=side)
    low, high = proportion.confint_proportions_2indep(*counts, method="wald", alpha=1 - case.level)
    se, estimate = (high - low) / 2 / stats.norm.ppf(case.two_sided), (low + high) / 2
    expected = case.inference(stats.norm, "z", estimate, se, z, p) | {"se_estimate": se, "se": estimate / z}
    expected |= {"p1": k[0] / n[0], "p2": k[1] / n[1], "pooled": k.sum() / n.sum()}
    check(Solved(options, k=k, n=n), expected)
    given = options | {"proportion": ["a", "b"], "given": ["p1", "p2"]}
    check(Solved(given, p1=k[0] / n[0], p2=k[1] / n[1], n=n), expected)
    for h0, named in ((0, {"se": "unpooled"}), (-0.1, {})):
        wald = proportion.test_proportions_2indep(*counts, value=h0, method="wald", alternative=side)
        assert Solved(options | named | {"h0": str(h0)}, k=k, n=n)["p"] == pytest.approx(wald.pvalue)
    corrected = Solved(options | {"correction": "true", "alternative": "two-sided"}, k=k, n=n)
    assert corrected["p"] == pytest.approx(stats.chi2_contingency([k, n - k]).pvalue)


def test_goodness_of_fit(case):
    shares = case.random.multinomial(15, [0.2] * 5) / 20 + 0.05
    counts, estimated = case.random.multinomial(200, shares), int(case.random.integers(2))
    for options, expected in (({"probabilities": "q"}, 200 * shares), ({}, [40] * 5)):
        chi2, p = stats.chisquare(counts, expected, ddof=estimated)
        options |= {"chisq": "x", "estimated": str(estimated), "level": str(case.level)}
        found = {"observed": counts, "n": 200, "expected": expected, "chi2": chi2, "p": p, "df": 4 - estimated}
        critical = stats.chi2.ppf(case.level, 4 - estimated)
        check(Solved(options, x=counts, q=shares.round(2)), found | {"critical": critical})


@pytest.mark.parametrize(
    ("rows", "columns", "is_corrected"), [(2, 2, True), (2, 2, False), (2, 4, False), (3, 2, False)]
)
def test_independence(case, rows, columns, is_corrected):
    table = case.random.integers(3, 60, (rows, columns))
    found = stats.chi2_contingency(table, correction=is_corrected)
    data = dict(zip("abc", table, strict=False))
    options = {"chisq": list(data), "level": str(case.level), "correction": str(is_corrected)}
    expected = {"observed": table.ravel(), "n": table.sum(), "expected": found.expected_freq.ravel()}
    expected |= {"chi2": found.statistic, "df": found.dof, "p": found.pvalue}
    check(Solved(options, **data), expected | {"critical": stats.chi2.ppf(case.level, found.dof)})


def test_analysis_of_variance(case):
    groups = [case.sample() for _ in range(case.random.integers(2, 6))]
    y, sizes = numpy.concatenate(groups), numpy.array([len(each) for each in groups])
    f, p = stats.f_oneway(*groups)
    df1, df2, sst = len(groups) - 1, len(y) - len(groups), len(y) * y.var()
    ssw = sst / (1 + f * df1 / df2)
    means, sds = (numpy.array(each) for each in zip(*((g.mean(), g.std(ddof=1)) for g in groups), strict=True))
    expected = {"sizes": sizes, "means": means, "sds": sds, "variances": sds**2, "grand_mean": y.mean()}
    expected |= {"k": len(groups), "n": len(y), "df1": df1, "df2": df2, "f": f, "p": p, "r2": 1 - ssw / sst}
    expected |= {"sst": sst, "ssw": ssw, "ssb": sst - ssw, "msb": (sst - ssw) / df1, "msw": ssw / df2}
    expected |= {"sp": (ssw / df2) ** 0.5, "critical": stats.f.ppf(case.level, df1, df2)}
    options, order = {"anova": "y ~ g", "level": str(case.level)}, case.random.permutation(len(y))
    check(Solved(options, y=y[order], g=numpy.repeat(10 * numpy.arange(len(groups)), sizes)[order]), expected)
    columns = dict(zip("abcde", groups, strict=False))
    check(Solved(options | {"anova": list(columns)}, **columns), expected)
    for given in (["sizes", "means", "sds"], ["k", "n", "ssb", "sst"], ["df1", "df2", "ssb", "msw"]):
        check(Solved(options | {"given": given}, **{name: expected[name] for name in given}), expected)
