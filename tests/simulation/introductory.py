"""Books and generated problems for descriptive statistics, probability, tests and intervals."""

from dataclasses import replace

from tests.simulation import inference as i
from tests.simulation.book import Book
from tests.simulation.scales import between, places, some

_DESCRIBED = i.described("printed.x")
_ONE_MEAN = i.one_mean(i.sample("printed.x"))
_TWO_SUMMARIES = i.printed_summaries("n1", "xbar1", "s1", "n2", "xbar2", "s2").plus(var1="s1**2", var2="s2**2")

_DESCRIPTION = {
    "centre-and-spread": _DESCRIBED,
    "quartiles": _DESCRIBED,
    "outlier-fences": i.described("printed.x", ["halves"]).plus(
        largest="'Outlier' if max(x) > upper_fence else 'Not an outlier'"
    ),
    "change-of-units": _DESCRIBED.plus(
        {"no fixed charge": {"mean_fare": "b * xbar"}, "shifted spread": {"sd_fare": "a + b * s"}},
        mean_fare="a + b * xbar",
        sd_fare="b * s",
    ),
    "standard-scores": _DESCRIBED.plus(score="(max(x) - xbar) / s", further="'Mira' if score > z_B else 'Her brother'"),
}

_PROBABILITY = {
    "conditional-counts": Book(
        {
            "staff": "a + b + c + d",
            "late": "(a + c) / staff",
            "bus": "(a + b) / staff",
            "both": "a / staff",
            "either": "(a + b + c) / staff | bus + late - both | 1 - d / staff",
            "late_if_bus": "a / (a + b) | both / bus",
        },
        {
            "counted twice": {"either": "bus + late"},
            "condition reversed": {"late_if_bus": "a / (a + c)"},
            "joint for conditional": {"late_if_bus": "+both"},
        },
        summaries=("a", "b", "c", "d"),
        unrounded=frozenset({"staff"}),
    ),
    "bayes-rule": Book(
        {
            "both": "p * a",
            "needless": "(1 - p) * b",
            "alarm": "both + needless",
            "posterior": "both / alarm",
        },
        {"not weighted": {"needless": "+b"}, "reversed": {"posterior": "+a"}},
    ),
    "expected-value": Book(
        {
            "mu": "sum(x * p)",
            "variance": "sum((x - mu)**2 * p) | sum(x**2 * p) - mu**2",
            "sigma": "sqrt(variance)",
        },
        {"not weighted": {"mu": "total(x) / 5"}, "mean square": {"variance": "sum(x**2 * p)"}},
    ),
    "binomial-chances": Book(
        {
            "terms": "binomial_terms(k, n, p)",
            "exactly": "+terms[-1]",
            "at_most": "total(terms) | total(binomial_terms(k, n, p))",
            "at_least": "1 - at_most + exactly | 1 - total(terms[:-1])",
            "variance": "n * p * (1 - p)",
            "sigma": "sqrt(variance)",
        },
        {"one order": {"exactly": "p**k * (1 - p)**(n - k)"}, "more than": {"at_least": "1 - at_most"}},
    ),
    "poisson-chances": Book(
        {
            "mu": "r * t",
            "terms": "poisson_terms(k, mu)",
            "exactly": "+terms[-1]",
            "more": "1 - total(terms) | 1 - total(poisson_terms(k, mu))",
        },
        {"one day": {"exactly": "poisson_terms(k, r)[-1]"}, "or more": {"more": "1 - total(terms[:-1])"}},
    ),
    "normal-areas": Book(
        {
            "z_a": "(a - mu) / sigma",
            "z_b": "(b - mu) / sigma",
            "light": "normal_table(z_a) | 1 - normal_table(-z_a)",
            "between": "normal_table(z_b) - light",
            "excess": "z_table(q) * sigma",
        },
        {"area above": {"light": "normal_table(-z_a)"}},
    ),
    "sample-mean": Book(
        {"root_n": "sqrt(n)", "se": "sigma / root_n", "z": "(c - mu) / se", "heavy": "1 - normal_table(z)"},
        {"n for its root": {"se": "sigma / n"}, "one bag": {"z": "(c - mu) / sigma"}},
    ),
}

_MEANS = {
    "z-test": i.inferred(i.one_mean(i.printed_summaries("xbar"), "sigma"), "z", "less", h0="claim"),
    "t-interval": i.inferred(_ONE_MEAN, "t", level=90),
    "one-sample-t": i.inferred(_ONE_MEAN, "t", h0="claim"),
    "paired-t": i.inferred(i.paired("after", "before"), "t", "greater"),
    "welch-t": i.inferred(i.welch(i.two_samples("height[compost == 1]", "height[compost == 2]")), "t"),
    "pooled-t": i.inferred(i.pooled(_TWO_SUMMARIES), "t").plus(
        differ="'They differ' if low > 0 or high < 0 else 'Not shown'"
    ),
}

_PROPORTIONS = {
    "proportion-interval": i.one_proportion(),
    "proportion-test": i.one_proportion("greater", h0="percent(promised)", names_se=True),
    "two-proportions": i.two_proportions(),
    "difference-interval": i.two_proportions(level=90),
    "sample-size": replace(i.one_proportion(), conventions={}).plus(
        {"one half": {"needed": "-whole_part(-(z_crit / m)**2 / 4)"}},
        needed="-whole_part(-enough)",
        enough="(z_crit / m)**2 * estimate * (1 - estimate) | z_crit**2 * estimate * (1 - estimate) / m**2",
    ),
}

_COUNTS_AND_GROUPS = {
    "equal-shares": i.goodness_of_fit("joined(1, 1, 1, 1) / 4").plus(E1="expected[0]"),
    "given-shares": i.goodness_of_fit("joined(1, 2, 1) / 4").plus(
        E2="expected[1]", decision="'Reject' if chi2 > critical else 'Do not reject'"
    ),
    "two-by-two": i.independence(["north", "south"], 2).plus(E11="expected[0]"),
    "two-way-table": i.independence(["students", "staff"], 3).plus(E23="expected[5]"),
    "one-way-anova": i.anova("rise", "flour", 3),
    "anova-from-summaries": i.anova_from_summaries(99).plus(decision="'Reject' if f > critical else 'Do not reject'"),
}

BOOKS = _DESCRIPTION | _PROBABILITY | _MEANS | _PROPORTIONS | _COUNTS_AND_GROUPS


class _Measurements:
    """Samples of one quantity, at any scale."""

    def __init__(self, chance):
        self._chance, self._mean = chance, between(chance, 0.05, 200_000)
        self._scatter = self._mean * between(chance, 0.005, 0.3)

    def value(self):
        return f"round({self._mean + self._chance.uniform(-1, 1) * self._scatter:.8f}, {places(self._scatter)})"

    def column(self, size):
        scatter = self._scatter * self._chance.uniform(0.6, 2)
        return f"round(normal({self.value()}, {scatter:.8f}, {size}), {places(self._scatter)})"


def _test(chance):
    return {"alternative": chance.choice(["two-sided", "less", "greater"]), "level": chance.choice([90, 95, 99])}


def _written(test):
    return test | {"level": f"{test['level']}%"}


def _asking(chance, names):
    """A decision comes with the p-value that it rests on."""
    ask = some(chance, names)
    decision = {"id": "decision", "choices": {"Reject": "p < 0.05", "Do not reject": "else"}}
    return [*ask, decision] if "p" in ask else ask


def _describe(chance):
    rule = chance.choice([None, None, "r", "halves", "hinges", "n+1"])
    solve = {"describe": "x", "quartiles": rule} if rule else {"describe": "x"}
    data = {"x": _Measurements(chance).column(chance.randint(5, 24))}
    ask = some(chance, "xbar s2 s median q1 q3 iqr lower_fence upper_fence")
    return {"data": data, "solve": solve, "ask": ask}, i.described("printed.x", [rule]) if rule else _DESCRIBED


def _one_mean(chance):
    source, test = _Measurements(chance), _test(chance)
    data = {"x": source.column(chance.choice([5, 9, 16, 25, 48])), "claim": source.value()}
    solve = {"ttest": "x", "h0": "claim", **_written(test)}
    ask = _asking(chance, "xbar s se df t p critical low high")
    return {"data": data, "solve": solve, "ask": ask}, i.inferred(_ONE_MEAN, "t", h0="claim", **test)


def _two_means(chance):
    source, test, size = _Measurements(chance), _test(chance), chance.randint(4, 20)
    options, book = chance.choice(
        [
            ({"paired": "true"}, i.paired("a", "b")),
            ({"variances": "equal"}, i.pooled(i.two_samples("+a", "+b"))),
            ({}, i.welch(i.two_samples("+a", "+b"))),
        ]
    )
    data = {"a": source.column(size), "b": source.column(size if "paired" in options else chance.randint(4, 20))}
    solve = {"ttest": ["a", "b"], **options, **_written(test)}
    ask = _asking(chance, "estimate se df t p low high")
    return {"data": data, "solve": solve, "ask": ask}, i.inferred(book, "t", **test)


def _successes(chance, share):
    trials = int(between(chance, 60, 20_000))
    return trials, f"binomial({trials - 10}, {share}) + 5"


def _proportions(chance):
    share, test = between(chance, 0.08, 0.7), _test(chance)
    ask = _asking(chance, "estimate se z p low high")
    if chance.random() < 0.5:
        data = dict(zip(["n", "k", "p0"], [*_successes(chance, share), share], strict=True))
        solve, book = {"proportion": "k", "trials": "n", "h0": "p0"}, i.one_proportion(h0="+p0", **test)
    else:
        data = dict(zip(["n1", "k1", "n2", "k2"], _successes(chance, share) + _successes(chance, share), strict=True))
        solve, book = {"proportion": ["k1", "k2"], "trials": ["n1", "n2"]}, i.two_proportions(**test)
    return {"data": data, "solve": solve | _written(test), "ask": ask}, book


def _chi_squared(chance):
    size, columns, rows = int(between(chance, 10, 5000)), chance.randint(2, 4), "abc"[: chance.randint(1, 3)]
    if len(rows) == 1:
        data = {"shares": "shuffle([0.1, 0.15, 0.3, 0.45])", "counts": f"poisson({4 * size} * shares, 4) + 3"}
        solve, book = {"chisq": "counts", "probabilities": "shares"}, i.goodness_of_fit("shares")
    else:
        data = {row: f"poisson({size * chance.randint(1, 3)}, {columns}) + 3" for row in rows}
        solve, book = {"chisq": list(rows)}, i.independence(rows, columns)
    return {"data": data, "solve": solve, "ask": _asking(chance, "chi2 df p critical")}, book


def _anova(chance):
    source, sizes = _Measurements(chance), [chance.randint(3, 8) for _ in range(chance.randint(2, 5))]
    data = {"g": f"rep(seq(1, {len(sizes)}), {sizes})", "y": f"[{', '.join(map(source.column, sizes))}]"}
    ask = _asking(chance, "grand_mean ssb ssw sst df1 df2 msb msw f p")
    return {"data": data, "solve": {"anova": "y ~ g"}, "ask": ask}, i.anova("y", "g", len(sizes))


KINDS = [_describe, _one_mean, _two_means, _two_means, _proportions, _proportions, _chi_squared, _anova]
