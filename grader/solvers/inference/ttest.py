"""Tests and intervals for one mean, two means and paired differences."""

from grader.formula.latex import with_symbols
from grader.formula.tree import Expr, Name
from grader.solvers.inference import hypotheses, samples
from grader.solvers.inference.hypotheses import NORMAL, STUDENT
from grader.solvers.inference.options import (
    give_summaries,
    in_words,
    is_as_printed,
    is_zero,
    listed,
    numbered_groups,
    read_group_names,
    read_grouping,
    read_measurements,
    read_switch,
)
from grader.solvers.inference.samples import Sample
from grader.solvers.inference.standard_errors import add_standard_error
from grader.solvers.intervals import add_interval
from grader.solvers.solver import Example, Solver
from grader.solvers.steps import Request, SolveError, Steps
from grader.working.graph import Working

_FORMS = "write one column, two as [a, b], or y ~ group"


def add(working: Working, request: Request) -> dict[str, str]:
    steps = Steps(working, "ttest", request.say)
    is_paired = bool(read_switch(request, "paired"))
    found = _add_samples(steps, request, is_paired)
    for sample in found:
        samples.add_summaries(steps, sample)
    if "given" in request.options:
        give_summaries(steps, request, _spellings(request, found))
    else:
        samples.add_mistakes(steps, found)
    if len(found) == 1:
        parameter, null_symbol = (r"\mu_d", r"\delta_0") if is_paired else (r"\mu", r"\mu_0")
        label = "The mean difference" if is_paired else "The sample mean"
        steps.add("estimate", "xbar", rf"\bar{{{found[0].letter}}}", label)
    else:
        parameter, null_symbol = r"\mu_1 - \mu_2", r"\delta_0"
        steps.add("estimate", "xbar1 - xbar2", "d", "The difference of the means")
        hypotheses.add_reversed_order(steps, estimate="xbar2 - xbar1")
    add_standard_error(steps, request, found)
    _add_inference(steps, request, parameter, null_symbol)
    names = steps.finish()
    if not {"estimate", "se"} <= names.keys():
        example = "[n, xbar, s]" if len(found) == 1 else "[n1, xbar1, s1, n2, xbar2, s2]"
        raise SolveError("given", f"these summaries are not enough. Give each size, mean and spread: {example}")
    _require_variation(steps, found, "sigma" not in request.options)
    return names


def _add_samples(steps: Steps, request: Request, is_paired: bool) -> list[Sample]:
    """Adds the column `x`, or the columns `x1` and `x2`. Where summaries are given there are none."""
    written = listed(request.options["ttest"])
    is_grouped = len(written) == 1 and "~" in str(written[0])
    if len(written) not in (1, 2):
        raise SolveError("ttest", f"{_FORMS}. For more groups, use anova")
    if len(written) == 1 and not is_grouped:
        return [_add_single_sample(steps, request, written[0], is_paired)]
    if "given" in request.options:
        names = numbered_groups(request, 2)
    elif is_grouped and is_paired:
        raise SolveError("paired", "y ~ group does not say which values form a pair. Write two columns: [a, b]")
    elif is_grouped:
        names = _add_groups(steps, request, str(written[0]))
    else:
        columns = [read_measurements(steps.working, request, "ttest", each) for each in written]
        names = list(map(in_words, columns))
        for number, column in enumerate(columns, 1):
            is_named = is_paired and isinstance(column, Name)
            symbol = with_symbols(column, steps.working.symbol) if is_named else Sample("", str(number)).entry
            samples.add_column(steps, f"x{number}", column, symbol)
    first, second = read_group_names(request, names)
    hypotheses.state_order(steps, first, second, "x" if is_paired else "estimate")
    if not is_paired:
        return [Sample(first, "1"), Sample(second, "2")]
    if "given" not in request.options:
        _add_differences(steps, columns)
    return [Sample(request.say("the differences"), letter="d")]


def _add_single_sample(steps: Steps, request: Request, written: object, is_paired: bool) -> Sample:
    if "groups" in request.options:
        raise SolveError("groups", "this is for two samples")
    if "given" in request.options:
        return Sample(request.say("the differences"), letter="d") if is_paired else Sample(request.say("the sample"))
    if is_paired:
        raise SolveError("paired", "pairs need two columns: ttest: [a, b]. For a column of differences, leave this out")
    column = read_measurements(steps.working, request, "ttest", written)
    sample = Sample(in_words(column), letter=samples.letter_of(column))
    samples.add_column(steps, "x", column, sample.entry)
    return sample


def _add_groups(steps: Steps, request: Request, model: str) -> list[str]:
    """Returns the groups' names."""
    response, _, factor = model.partition("~")
    column = read_measurements(steps.working, request, "ttest", response.strip())
    grouping = read_grouping(steps.working, request, "ttest", factor)
    if len(grouping.labels) not in (0, 2):
        raise SolveError(
            "ttest", f"{factor.strip()} has {len(grouping.labels)} groups, and a t test compares two. Use anova"
        )
    samples.add_column(steps, "y", column, "x_i")
    grouping.add(steps, "group")
    steps.require("count(unique(group)) == 2", f"{factor.strip()} does not have exactly two different values")
    for number, end in (("1", "min"), ("2", "max")):
        members = f"select(y, group == {end}(group))"
        steps.add(f"x{number}", members, Sample("", number).entry, exact=is_as_printed(column), silent=True)
    by_value = ("the group with the smaller {column}", "the group with the larger {column}")
    return list(grouping.labels) or [request.say(each, column=in_words(grouping.column)) for each in by_value]


def _add_differences(steps: Steps, columns: list[Expr]) -> None:
    steps.require("count(x1) == count(x2)", "paired columns differ in length")
    why = "The observations come in pairs, so work with the differences, {first} minus {second}."
    steps.add("x", "x1 - x2", "d_i", why=why, exact=all(map(is_as_printed, columns)), summary=True)
    hypotheses.add_reversed_order(steps, x="x2 - x1")
    steps.mistake(
        "pairs ignored",
        "This treats the samples as independent. They are paired, so use the spread of the differences.",
        se="sqrt((var(x1) + var(x2)) / n)",
    )


def _spellings(request: Request, found: list[Sample]) -> dict[str, str]:
    """With `ttest: [a, b]`, the first mean is xbar1, mean1, mean_a or abar."""
    spellings: dict[str, str] = {}
    columns = listed(request.options["ttest"])
    for place, sample in enumerate(found):
        number = sample.number
        column = columns[place] if len(columns) == len(found) else number
        steps = {"n": f"n{number}", "s": f"s{number}", "sd": f"s{number}", "var": sample.variance}
        steps |= dict.fromkeys(("xbar", "mean", "m"), f"xbar{number}")
        endings = [number, str(column)] if number else ["", str(column), "d"]
        spellings |= {stem + ending: step for ending in endings for stem, step in steps.items()}
        spellings |= {f"{ending}bar": f"xbar{number}" for ending in endings[1:]} | {sample.variance: sample.variance}
    return spellings


def _add_inference(steps: Steps, request: Request, parameter: str, null_symbol: str) -> None:
    reference = NORMAL if "sigma" in request.options else STUDENT
    alternative, h0 = hypotheses.read_alternative(request), request.number("h0", request.options.get("h0", "0"))
    hypotheses.add_level(steps, request)
    hypotheses.add_hypotheses(steps, parameter, null_symbol, h0, alternative)
    steps.add(
        reference.letter,
        "estimate / se" if is_zero(h0) else "(estimate - h0) / se",
        reference.letter,
        "The test statistic for {null}",
        "Measure the estimate's distance from the null value in standard errors.",
    )
    hypotheses.add_critical_value(steps, reference, alternative)
    hypotheses.add_test(steps, reference, alternative)
    steps.blanks["target"] = f"${parameter}$"
    add_interval(steps, "", "estimate", f"{reference.letter}_crit * se", "confidence interval for {target}")
    hypotheses.add_mistakes(steps, reference, alternative)
    if not is_zero(h0):
        message = "The null value was left out. Subtract it from the estimate before dividing."
        steps.mistake("null value left out", message, **{reference.letter: "estimate / se"})


def _require_variation(steps: Steps, found: list[Sample], is_estimated: bool) -> None:
    for sample in found:
        size, name = f"n{sample.number}", sample.words.replace("$", "")
        steps.require(f"{size} == floor({size})", "a sample's size is not a whole number")
        if is_estimated:
            steps.require(f"{size} > 1", f"there is only one observation in {name}")
            steps.require(f"{sample.variance} > 0", f"the values of {name} are constant, so their variance is zero")


SOLVER = Solver(
    ("ttest",),
    ("level", "h0", "alternative", "paired", "variances", "df", "sigma", "given", "groups"),
    add,
    (
        Example("{ttest: x, h0: 5}"),
        Example("{ttest: x, h0: 5, sigma: 2, alternative: less}"),
        Example("{ttest: [x, y]}"),
        Example("{ttest: [x, y], variances: equal}"),
        Example("{ttest: [x, y], paired: true}"),
    ),
    hints={
        "z z_crit": "For a z test, give the known standard deviation: add sigma: 2 under solve.",
        "t t_crit": "With a known sigma this is a z test. Use z and z_crit.",
        "sp sp2": "For a pooled variance, add variances: equal under solve.",
        "mu": "Write the null value as h0.",
    },
)
