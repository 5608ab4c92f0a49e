"""A first course's methods as textbooks teach them. `sum` may round its terms, and `total` does not."""

from tests.simulation.book import Book

DECISION = "'Reject' if p < percent(5) else 'Do not reject'"


def sample(x, j=""):
    """The summaries of the column that the formula `x` gives. One of two samples has the ending `j`."""
    variance = f"var{j}" if j else "s2"
    squares = [f"sum(dx{j}**2)", f"sum_xx{j} - total(x{j})**2 / n{j}", f"sum_xx{j} - n{j} * xbar{j}**2"]
    steps = {
        f"x{j}": x,
        f"n{j}": f"count(x{j})",
        f"xbar{j}": f"total(x{j}) / n{j}",
        f"dx{j}": f"x{j} - xbar{j}",
        f"sum_xx{j}": f"sum(x{j}**2)",
        f"squares{j}": " | ".join(squares),
        variance: f"squares{j} / (n{j} - 1)",
        f"s{j}": f"sqrt({variance})",
    }
    mistakes = {
        "n for n - 1": {variance: f"squares{j} / n{j}"},
        "variance for standard deviation": {f"s{j}": variance},
        "standard deviation for variance": {variance: f"sqrt(squares{j} / (n{j} - 1))", f"s{j}": variance},
    }
    return Book(steps, mistakes, unrounded=frozenset({f"x{j}", f"n{j}"}))


def two_samples(first, second):
    one, two = sample(first, "1"), sample(second, "2")
    mistakes = {name: one.mistakes[name] | two.mistakes[name] for name in one.mistakes}
    return one.plus(mistakes, unrounded=two.unrounded, **two.steps)


def printed_summaries(*names):
    return Book({name: f"printed.{name}" for name in names}, summaries=names, unrounded=frozenset(names))


def described(x, rules=("r", "halves", "hinges", "n+1")):
    return sample(x).plus(
        {
            "values not in order": {"ordered": "x"},
            "mean for median": {"median": "xbar"},
            "range for IQR": {"iqr": "range"},
        },
        unrounded=["ordered", "rule"],
        conventions={"rule": [repr(rule) for rule in rules[1:]]},
        rule=repr(rules[0]),
        ordered="in_order(x)",
        median="middle(ordered)",
        q1="quartile(ordered, 1, rule)",
        q3="quartile(ordered, 3, rule)",
        iqr="q3 - q1",
        range="max(x) - min(x)",
        whisker="3 * iqr / 2",
        lower_fence="q1 - whisker",
        upper_fence="q3 + whisker",
    )


def inferred(book, letter, alternative="two-sided", level=95, h0="0"):
    """The test and the interval from a book's `estimate` and `se`, and for t its `df`."""
    area = {"t": "t_below({}, df)", "z": "normal_table({})"}
    point = {"t": "t_table({}, table_df)", "z": "z_table({})"}

    def p_value(side, by=letter):
        tails = {"two-sided": f"-abs({letter})", "less": letter, "greater": f"-{letter}"}
        return ("2 * " if side == "two-sided" else "") + area[by].format(tails[side])

    both, one = f"percent({100 + level}) / 2", f"percent({level})"
    is_two_sided, crit = alternative == "two-sided", f"{letter}_crit"
    mistakes = {"one tail for two": {crit: point[letter].format(one)}}
    if is_two_sided:
        mistakes["one tail for two"]["p"] = area[letter].format(f"-abs({letter})")
    else:
        mistakes["two tails for one"] = {"p": p_value("two-sided"), "critical": point[letter].format(both)}
        mistakes["wrong tail"] = {"p": p_value("less" if alternative == "greater" else "greater")}
    if letter == "t":
        mistakes["z for t"] = {crit: point["z"].format(both), "p": p_value(alternative, "z")}
        book = book.plus(
            unrounded=["table_df"],
            conventions={"table_df": ["whole_part(df / 10) * 10 if df > 30 else df"]},
            table_df="+df",
        )
    if h0 != "0":
        mistakes["null value left out"] = {letter: "estimate / se"}
    return book.plus(
        mistakes,
        unrounded=["h0"],
        h0=h0,
        **{letter: "(estimate - h0) / se", crit: point[letter].format(both)},
        p=p_value(alternative),
        critical=crit if is_two_sided else point[letter].format(one),
        margin=f"{crit} * se",
        low="estimate - margin",
        high="estimate + margin",
        decision=DECISION,
    )


def one_mean(book, spread="s"):
    mistakes = {
        "standard deviation for standard error": {"se": f"+{spread}"},
        "n for its root": {"se": f"{spread} / n"},
    }
    if spread == "s":
        mistakes["n degrees of freedom"] = {"df": "+n"}
    return book.plus(
        mistakes,
        unrounded=["df"],
        estimate="xbar",
        root_n="sqrt(n)",
        se=f"{spread} / root_n | sqrt({spread}**2 / n)",
        df="n - 1",
    )


def paired(first, second):
    apart = " + ".join(f"total(({each} - total({each}) / n)**2)" for each in (first, second))
    mistakes = {
        "order reversed": {"x": f"{second} - {first}"},
        "pairs ignored": {"se": f"sqrt(({apart}) / (n - 1) / n)"},
    }
    return one_mean(sample(f"{first} - {second}")).plus(mistakes)


_UNPOOLED = "sqrt(var1 / n1 + var2 / n2)"
_POOLED_VARIANCE = "((n1 - 1) * var1 + (n2 - 1) * var2) / (n1 + n2 - 2)"
_REVERSED = {"order reversed": {"estimate": "xbar2 - xbar1"}}


def welch(book):
    mistakes = {
        "variances pooled": {"se": f"sqrt({_POOLED_VARIANCE} * (1 / n1 + 1 / n2))", "df": "n1 + n2 - 2"},
        "standard errors added": {"se": "s1 / sqrt(n1) + s2 / sqrt(n2)"},
    }
    return book.plus(
        mistakes | _REVERSED,
        conventions={"df": ["whole_part(nu)", "whole_part(nu + percent(50))", "min(n1, n2) - 1"]},
        unrounded=["df"],
        estimate="xbar1 - xbar2",
        v1="var1 / n1 | s1**2 / n1",
        v2="var2 / n2 | s2**2 / n2",
        se=f"sqrt(v1 + v2) | {_UNPOOLED}",
        nu="(v1 + v2)**2 / (v1**2 / (n1 - 1) + v2**2 / (n2 - 1))",
        df="+nu",
    )


def pooled(book):
    return book.plus(
        {"variances not pooled": {"se": _UNPOOLED}, "variance for pooled spread": {"sp": "+sp2"}} | _REVERSED,
        unrounded=["df"],
        estimate="xbar1 - xbar2",
        sp2=f"{_POOLED_VARIANCE} | ((n1 - 1) * s1**2 + (n2 - 1) * s2**2) / df",
        sp="sqrt(sp2)",
        se="sp * sqrt(1 / n1 + 1 / n2) | sqrt(sp2 / n1 + sp2 / n2)",
        df="n1 + n2 - 2",
    )


def _with_correction(book, half_count):
    """Both the test and the interval, with and without the continuity correction."""
    return book.plus(
        {
            "no square root": {"z": "(estimate - h0) / se**2"},
            "no square root in the interval": {"margin": "z_crit * se_estimate**2"},
        },
        conventions={"shift": [half_count]},
        shift="percent(0)",
        z="max(abs(estimate - h0) - shift, percent(0)).copy_sign(estimate - h0) / se",
        margin="z_crit * se_estimate",
        low="estimate - margin - shift",
        high="estimate + margin + shift",
    )


def one_proportion(alternative="two-sided", level=95, h0=None, names_se=False):
    book = inferred(Book({}, summaries=("k",)), "z", alternative, level, h0 or "0")
    book.mistakes.pop("null value left out", None)
    book = _with_correction(book, "1 / (2 * n)").plus(
        estimate="k / n", se_estimate="sqrt(estimate * (1 - estimate) / n)", se="se_estimate"
    )
    # Wilson's limits are the roots of a quadratic, as Newcombe writes them.
    for limit, sign in (("low", "-"), ("high", "+")):
        share = f"(estimate {sign} shift)"
        root = f"z_crit * sqrt(z_crit**2 + 4 * n * {share} * (1 - {share}))"
        wilson = f"(2 * n * {share} + z_crit**2 {sign} {root}) / (2 * (n + z_crit**2))"
        book = book.plus(**{limit: f"{wilson} if by_score else {book.steps[limit]}"})
    book = book.plus(conventions={"by_score": ["1"]}, unrounded=["by_score"], by_score="0")
    if h0 is None:
        return book
    book = book.plus(se="sqrt(h0 * (1 - h0) / n)")
    if names_se:
        return book.plus({"interval's standard error in the test": {"se": "+se_estimate"}})
    return book.plus(conventions={"se": ["+se_estimate"]})


def two_proportions(alternative="two-sided", level=95):
    book = inferred(Book({}, summaries=("k1", "k2")), "z", alternative, level)
    return _with_correction(book, "(1 / n1 + 1 / n2) / 2").plus(
        {"order reversed": {"estimate": "p2 - p1"}},
        conventions={"se": ["+se_estimate"]},
        p1="k1 / n1",
        p2="k2 / n2",
        estimate="p1 - p2",
        pooled="(k1 + k2) / (n1 + n2) | (n1 * p1 + n2 * p2) / (n1 + n2)",
        se="sqrt(pooled * (1 - pooled) * (1 / n1 + 1 / n2))",
        se_estimate="sqrt(p1 * (1 - p1) / n1 + p2 * (1 - p2) / n2)",
    )


def _upper_tail(law, statistic, freedom, level):
    above = f"{law}_above({statistic}, {freedom})"

    def point(area):
        return f"{law}_table({area}, {freedom})"

    steps = {"p": above, "critical": point(f"percent({level})"), "decision": DECISION}
    mistakes = {
        "wrong tail": {"p": f"1 - {above}", "critical": point(f"percent({100 - level})")},
        "two tails for one": {"p": f"2 * {above}", "critical": point(f"percent({100 + level}) / 2")},
    }
    return Book(steps, mistakes)


def _pearson(level):
    return _upper_tail("chi", "chi2", "df", level).plus(
        {
            "divided by observed": {"chi2": "sum((observed - expected)**2 / observed)"},
            "equal expected counts": {"expected": "0 * observed + everyone / count(observed)"},
        },
        unrounded=["observed", "everyone", "df"],
        everyone="total(observed)",
        sum_xx="sum(observed**2 / expected)",
        chi2="sum((observed - expected)**2 / expected) | sum_xx - everyone",
    )


def goodness_of_fit(shares, level=95):
    return _pearson(level).plus(
        {"a degree of freedom for each cell": {"df": "count(observed)"}},
        observed="+counts",
        expected=f"everyone * {shares}",
        df="count(observed) - 1",
    )


def independence(rows, columns, level=95):
    book = _pearson(level).plus(
        {"cells minus one": {"df": "count(observed) - 1"}},
        observed=f"joined({', '.join(rows)})",
        expected=f"joined({', '.join(f'total({row}) * column_totals' for row in rows)}) / everyone",
        column_totals=" + ".join(rows),
        df=f"{len(rows) - 1} * (count(column_totals) - 1)",
        unrounded=["column_totals"],
    )
    if (len(rows), columns) != (2, 2):
        return book
    return book.plus(
        conventions={"chi2": ["sum(not_below_zero(abs(observed - expected) - percent(50))**2 / expected)"]}
    )


def anova_from_summaries(level=95):
    return _upper_tail("f", "f", "df1, df2", level).plus(
        {
            "sizes left out": {"ssb": "sum((means - grand_mean)**2)"},
            "k degrees of freedom": {"df1": "count(sizes)"},
            "N - 1 degrees of freedom": {"df2": "total(sizes) - 1"},
            "ratio upside down": {"f": "msw / msb"},
            "sums for mean squares": {"f": "ssb / ssw"},
        },
        unrounded=["sizes", "df1", "df2"],
        grand_mean="sum(sizes * means) / total(sizes)",
        ssb="sum(sizes * (means - grand_mean)**2)",
        ssw="sum((sizes - 1) * sds**2)",
        df1="count(sizes) - 1",
        df2="total(sizes) - count(sizes)",
        msb="ssb / df1",
        msw="ssw / df2",
        f="msb / msw",
    )


def anova(y, group, groups, level=95):
    members = [f"{y}[{group} == {number}]" for number in range(1, groups + 1)]
    squares = [f"sum(({each} - means[{place}])**2)" for place, each in enumerate(members)]
    return anova_from_summaries(level).plus(
        unrounded=["totals"],
        sizes=f"joined({', '.join(f'count({each})' for each in members)})",
        totals=f"joined({', '.join(f'total({each})' for each in members)})",
        means="totals / sizes",
        grand_mean=f"total({y}) / total(sizes) | sum(sizes * means) / total(sizes)",
        squares=f"joined({', '.join(squares)})",
        sds="sqrt(squares / (sizes - 1))",
        sum_yy=f"sum({y}**2)",
        sum_xx="sum(totals**2 / sizes)",
        sst=f"ssb + ssw | sum(({y} - grand_mean)**2) | sum_yy - total({y})**2 / total(sizes)",
        ssb=f"sum(sizes * (means - grand_mean)**2) | sum_xx - total({y})**2 / total(sizes)",
        ssw="total(squares) | sum((sizes - 1) * sds**2) | sum_yy - sum_xx | sst - ssb",
    )
