"""One-way analysis of variance. What belongs to a group stands in columns with one entry for each."""

from collections.abc import Iterator

from grader.content import Block, Table
from grader.solvers.inference import hypotheses, samples
from grader.solvers.inference.options import (
    give_summaries,
    in_words,
    is_as_printed,
    read_group_names,
    read_grouping,
    read_measurements,
)
from grader.solvers.solver import Example, Solver
from grader.solvers.steps import Request, SolveError, Steps
from grader.working.display import Display
from grader.working.graph import Working

_OF_GROUPS = ("sizes", "means", "sds", "variances")
_GIVEN = (*_OF_GROUPS, "n", "k", "ssb", "ssw", "sst", "df1", "df2", "msb", "msw")


def add(working: Working, request: Request) -> dict[str, str]:
    steps = Steps(working, "anova", request.say)
    has_values = "given" not in request.options
    if has_values:
        _add_summary_table(steps, _add_observations(steps, request))
    _add_groups(steps)
    _add_sums_of_squares(steps)
    _add_ratios(steps)
    hypotheses.add_level(steps, request)
    hypotheses.add_upper_tail_test(steps, "f", "f", "df1, df2", "F")
    _add_mistakes(steps)
    _add_table(steps)
    if not has_values:
        give_summaries(steps, request, {name: name for name in _GIVEN}, _OF_GROUPS)
    names = steps.finish()
    if "p" not in names:
        raise SolveError("given", "these summaries are not enough. Give [sizes, means, sds], or [k, n, ssb, ssw]")
    if "sizes" in names:
        steps.require("sizes >= 1 and sizes == floor(sizes)", "a group's size is not a whole number above zero")
    for spread in {"sds", "variances"} & names.keys() if not has_values else ():
        steps.require(f"{spread} >= 0", "a group's spread is negative")
    steps.require("df1 >= 1", "there is only one group")
    steps.require("df2 >= 1", "no group has two observations, so the variance within groups cannot be estimated")
    steps.require("ssb >= 0 and ssw >= 0", "no data could have these summaries: a sum of squares would be negative")
    steps.require("ssw > 0", "every group is constant, so the variance within groups is zero")
    return names


def _add_observations(steps: Steps, request: Request) -> list[str]:
    """Adds the columns `y` and `group`. Returns the groups' names, or none where the groups are numbers."""
    written = request.options["anova"]
    if isinstance(written, str) and "~" in written:
        response, _, factor = written.partition("~")
        columns = [read_measurements(steps.working, request, "anova", response.strip())]
        grouping = read_grouping(steps.working, request, "anova", factor)
        if len(grouping.column.names & request.columns) > 1:
            raise SolveError("anova", "name one column of groups. For several factors, use ols")
        samples.add_column(steps, "y", columns[0], "y_j")
        grouping.add(steps, "group")
        names = list(grouping.labels)
    elif isinstance(written, list) and len(written) > 1:
        columns = [read_measurements(steps.working, request, "anova", each) for each in written]
        parts = [f"y{number}" for number in range(1, len(columns) + 1)]
        for part, column in zip(parts, columns, strict=True):
            steps.add(part, column, "", silent=True)
        steps.add("y", f"[{', '.join(parts)}]", "y_j", exact=all(map(is_as_printed, columns)), silent=True)
        sizes = ", ".join(f"count({part})" for part in parts)
        steps.add("group", f"rep(seq(1, {len(parts)}), [{sizes}])", "g_j", exact=True, silent=True)
        names = list(map(in_words, columns))
    else:
        raise SolveError("anova", "write y ~ group, or list a column for each group: [a, b, c]")
    steps.add("totals", "group_sums(y, group)", "T_i", exact=all(map(is_as_printed, columns)), silent=True)
    if "groups" in request.options and not names:
        raise SolveError("groups", "numbered groups cannot be renamed. Use a column of words")
    return read_group_names(request, names)


def _add_groups(steps: Steps) -> None:
    steps.add("sizes", "tally(group, unique(group))", "n_i", "The size of a group", exact=True, silent=True)
    steps.add("k", "count(sizes)", "k", "The number of groups", from_typed={"df1 + 1": "df1"}, exact=True, silent=True)
    steps.add("n", "sum(sizes)", "N", "The number of observations", exact=True, silent=True)
    why = "The mean of group $i$ is its total $T_i$ over its size $n_i$."
    steps.add("means", "totals / sizes", r"\bar y_i", "The mean of a group", why)
    steps.add("squares", "group_sums((y - of_own_group(means, group))^2, group)", r"\mathrm{SS}_i", silent=True)
    steps.add("variances", "squares / (sizes - 1)", "s_i^2", "The sample variance of a group", low="0")
    steps.add("sds", "sqrt(variances)", "s_i", "The sample standard deviation of a group", low="0")
    steps.add(
        "grand_mean",
        "sum(totals) / n",
        r"\bar y",
        "The mean of all observations",
        also=["sum(sizes * means) / n"],
        low="min(y)",
        high="max(y)",
    )


def _add_sums_of_squares(steps: Steps) -> None:
    steps.add(
        "ssb",
        "sum(sizes * (means - grand_mean)^2)",
        r"\mathrm{SSB}",
        "The sum of squares between groups",
        "Between groups: square each mean's distance from the overall mean, and count it once for each observation.",
        shortcuts=["sum(totals^2 / sizes) - sum(totals)^2 / n", "sum(sizes * means^2) - n * grand_mean^2"],
        also=["sst - ssw"],
        from_typed={"df1 * msb": "msb"},
        low="0",
    )
    steps.add(
        "ssw",
        "sum(squares)",
        r"\mathrm{SSW}",
        "The sum of squares within groups",
        r"Within groups: $\mathrm{SS}_i$ is the sum of group $i$'s squared deviations from its own mean.",
        also=["sum((sizes - 1) * variances)", "sum((sizes - 1) * sds^2)", "sst - ssb"],
        shortcuts=["sum(y^2) - sum(totals^2 / sizes)"],
        from_typed={"df2 * msw": "msw"},
        low="0",
    )
    steps.add(
        "sst",
        "ssb + ssw",
        r"\mathrm{SST}",
        "The total sum of squares",
        also=["sum((y - grand_mean)^2)"],
        shortcuts=["sum(y^2) - sum(totals)^2 / n"],
        low="0",
    )


def _add_ratios(steps: Steps) -> None:
    steps.add("df1", "k - 1", r"\mathrm{df}_1", "The degrees of freedom between groups", low="1", exact=True)
    steps.add("df2", "n - k", r"\mathrm{df}_2", "The degrees of freedom within groups", low="1", exact=True)
    steps.add("msb", "ssb / df1", r"\mathrm{MSB}", "The mean square between groups", low="0")
    steps.add("msw", "ssw / df2", r"\mathrm{MSW}", "The mean square within groups", low="0")
    why = "$F$ compares the variation between groups with that within them, each per degree of freedom."
    steps.add("f", "msb / msw", "F", "The test statistic", why, low="0")
    steps.add("sp", "sqrt(msw)", "s_p", "The pooled standard deviation", low="0")
    steps.add("r2", "ssb / sst", "R^2", "The share of the variation that lies between groups", low="0", high="1")


def _add_mistakes(steps: Steps) -> None:
    steps.mistake(
        "sizes left out",
        "Each group's squared distance counts once for each of its observations, so multiply it by the group's size.",
        ssb="sum((means - grand_mean)^2)",
    )
    steps.mistake("k degrees of freedom", "Between k groups there are k - 1 degrees of freedom.", df1="k")
    steps.mistake(
        "N - 1 degrees of freedom", "Each group's mean takes a degree of freedom, which leaves N - k.", df2="n - 1"
    )
    steps.mistake("ratio upside down", "F has the mean square between groups on top.", f="msw / msb")
    steps.mistake("sums for mean squares", "Divide each sum of squares by its degrees of freedom first.", f="ssb / ssw")


def _add_summary_table(steps: Steps, names: list[str]) -> None:
    def table(display: Display) -> Iterator[Block]:
        value = display.evaluation.value
        labels = names or display.column(sorted(set(value(steps.key("group")))))
        numbers = [str(number) for number in range(1, len(labels) + 1)]
        columns = [display.column(value(steps.key(name))) for name in ("sizes", "means")]
        yield Table(
            ("$i$", display.say("Group"), "$n_i$", r"$\bar y_i$"), tuple(zip(numbers, labels, *columns, strict=True))
        )

    steps.key_figure("means", table)


def _add_table(steps: Steps) -> None:
    def table(display: Display) -> Iterator[Block]:
        say = display.say
        df1, df2, ssb, ssw, msb, msw, f = (
            display.evaluation.value(steps.key(name)) for name in ("df1", "df2", "ssb", "ssw", "msb", "msw", "f")
        )
        between = (say("Between groups"), *map(display.cell, (df1, ssb, msb, f)))
        within = (say("Within groups"), *map(display.cell, (df2, ssw, msw)), "")
        total = (say("Total"), *map(display.cell, (df1 + df2, ssb + ssw)), "", "")
        yield Table((say("Source"), say("df"), say("SS"), say("MS"), "$F$"), (between, within), total)

    steps.key_figure("f", table)


SOLVER = Solver(
    ("anova",),
    ("level", "given", "groups"),
    add,
    (Example("{anova: y ~ x}"),),
    hints={
        "h0": "The null hypothesis is that all groups have the same mean.",
        "alternative": "This test always takes the upper tail.",
    },
)
