"""Tests and intervals for one proportion, and for the difference of two."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from grader.content import Block, Prose
from grader.formula.tree import Expr
from grader.solvers.inference import hypotheses
from grader.solvers.inference.hypotheses import NORMAL
from grader.solvers.inference.options import (
    give_summaries,
    is_zero,
    listed,
    numbered_groups,
    read_group_names,
    read_switch,
)
from grader.solvers.intervals import add_limits, add_margin
from grader.solvers.solver import Example, Solver
from grader.solvers.steps import Request, SolveError, Steps
from grader.working.display import Display
from grader.working.graph import Working

_SE = r"\mathrm{se}"
_SENTENCES = {
    "h0": "In the test, work out the standard error from the null value.",
    "estimate": "In the test, work out the standard error from the sample proportion.",
    "pooled": "In the test, use the pooled proportion for the standard error.",
    "unpooled": "In the test, use the unpooled standard error.",
    "wald": "Use the Wald interval: the estimate plus or minus a margin.",
    "wilson": "Use Wilson's score interval.",
}


@dataclass(frozen=True)
class Conventions:
    """Those that are right. The key follows the first of each."""

    corrections: tuple[bool, ...]
    intervals: tuple[str, ...]


def add(working: Working, request: Request) -> dict[str, str]:
    steps = Steps(working, "proportion", request.say)
    is_single = _add_estimate(steps, request)
    parameter, null_symbol = ("p", "p_0") if is_single else ("p_1 - p_2", r"\delta_0")
    alternative, conventions = hypotheses.read_alternative(request), _read_conventions(steps, request, is_single)
    hypotheses.add_level(steps, request)
    hypotheses.add_critical_value(steps, NORMAL, alternative)
    if is_single and "h0" not in request.options:
        for key in {"alternative", "se"} & request.options.keys():
            raise SolveError(key, "this is for a test, so give the null value too, such as h0: 0.5")
        steps.add("se", "se_estimate", _SE, "The standard error")
        _add_shift(steps, is_single, "estimate - 0.5")
    else:
        h0 = request.number("h0", request.options.get("h0", "0"))
        hypotheses.add_hypotheses(steps, parameter, null_symbol, h0, alternative)
        steps.require("0 < h0 < 1" if is_single else "-1 < h0 < 1", "h0 is not a possible value. Write 40% as 0.4")
        gap = "estimate" if is_zero(h0) else "estimate - h0"
        _add_shift(steps, is_single, gap)
        _add_standard_error(steps, request, is_single, is_zero(h0))
        _add_statistic(steps, gap, conventions)
        hypotheses.add_test(steps, NORMAL, alternative)
    steps.blanks["target"] = f"${parameter}$"
    _add_interval(steps, is_single, conventions)
    hypotheses.add_mistakes(steps, NORMAL, alternative)
    return steps.finish()


def _read_conventions(steps: Steps, request: Request, is_single: bool) -> Conventions:
    correction = read_switch(request, "correction")
    if correction is not None:
        sentence = "Use a continuity correction." if correction else "Use no continuity correction."
        steps.state(sentence, "z", "low", "high")
    intervals = ("wald", "wilson") if is_single else ("wald",)
    if interval := request.one_of("interval", *intervals):
        steps.state(_SENTENCES[interval], "low", "high")
    return Conventions((False, True) if correction is None else (correction,), (interval,) if interval else intervals)


def _read_numbers(steps: Steps, request: Request, key: str) -> list[Expr]:
    """One number or two, which may also stand in a column."""
    written = request.options[key]
    if isinstance(written, str) and request.kind_of(column := request.formula(key, written)) == "column":
        steps.add(f"all_{key}", column, "", exact=True, silent=True)
        steps.require(f"count(all_{key}) == 2", f"{written} is not one count or two")
        return [steps.formula(f"all_{key}[{place}]") for place in (1, 2)]
    if len(listed(written)) not in (1, 2):
        raise SolveError(key, "give one number, or two as [a, b]. For more groups, use chisq")
    return [request.number(key, each) for each in listed(written)]


def _count_outcomes(steps: Steps, request: Request) -> tuple[list[Expr], list[Expr]]:
    """The successes and the trials in each column of 0s and 1s."""
    columns = [request.formula("proportion", str(each)) for each in listed(request.options["proportion"])]
    if len(columns) not in (1, 2) or any(request.kind_of(each) != "column" for each in columns):
        raise SolveError("proportion", "give the number of trials too: {proportion: k, trials: n}")
    names = [f"outcomes{place}" for place in range(len(columns))]
    for name, column in zip(names, columns, strict=True):
        steps.add(name, column, "x_i", exact=True, silent=True)
        steps.require(f"{name} == 0 or {name} == 1", "without trials, a column must hold only 0s and 1s")
    return [steps.formula(f"sum({name})") for name in names], [steps.formula(f"count({name})") for name in names]


def _add_counts(steps: Steps, request: Request) -> list[str]:
    """Adds `k` and `n`, or `k1`, `n1`, `k2` and `n2`. Returns the endings of these names."""
    has_counts = "given" not in request.options
    if "trials" in request.options:
        counts = _read_numbers(steps, request, "proportion") if has_counts else []
        trials = _read_numbers(steps, request, "trials")
    elif has_counts:
        counts, trials = _count_outcomes(steps, request)
    else:
        raise SolveError("given", "give the number of trials too: trials: n")
    size = len(counts or listed(request.options["proportion"]))
    if len(trials) > size:
        raise SolveError("trials", "give one number of trials for each count")
    endings = [""] if size == 1 else ["1", "2"]
    for place, j in enumerate(endings):
        below = f"_{j}" if j else ""
        steps.add(f"n{j}", trials[min(place, len(trials) - 1)], f"n{below}", exact=True, silent=True)
        steps.require(f"n{j} >= 1 and n{j} == floor(n{j})", "the number of trials is not a whole number above zero")
        if has_counts:
            steps.add(f"k{j}", counts[place], f"x{below}", exact=True, silent=True)
            is_possible = f"0 <= k{j} <= n{j} and k{j} == floor(k{j})"
            steps.require(is_possible, "a count is not a whole number from 0 to its number of trials")
    return endings


def _add_estimate(steps: Steps, request: Request) -> bool:
    """Adds `estimate` and `se_estimate`. Returns whether there is a single proportion."""
    is_single = _add_counts(steps, request) == [""]
    if is_single:
        if "groups" in request.options:
            raise SolveError("groups", "this is for two proportions")
        steps.add("estimate", "k / n", r"\hat p", "The sample proportion", low="0", high="1")
        variance, spellings = "estimate * (1 - estimate) / n", dict.fromkeys(("estimate", "phat"), "estimate")
    else:
        names = read_group_names(request, numbered_groups(request, 2))
        hypotheses.state_order(steps, *names)
        for j, name in zip("12", names, strict=True):
            steps.blanks["sample"] = name
            label = "The sample proportion in {sample}"
            steps.add(f"p{j}", f"k{j} / n{j}", rf"\hat p_{j}", label, label + ":", low="0", high="1")
        steps.add("estimate", "p1 - p2", "d", "The difference of the proportions", low="-1", high="1")
        variance = "p1 * (1 - p1) / n1 + p2 * (1 - p2) / n2"
        spellings = {form.format(j): f"p{j}" for j in "12" for form in ("p{}", "phat{}", "p{}hat")}
        hypotheses.add_reversed_order(steps, estimate="p2 - p1")
    if "given" in request.options and give_summaries(steps, request, spellings) != set(spellings.values()):
        raise SolveError("given", "give each sample proportion: [phat], or for two [p1, p2]")
    steps.add(
        "se_estimate",
        f"sqrt({variance})",
        rf"{_SE}(\hat p)" if is_single else f"{_SE}(d)",
        "The standard error of the estimate",
        "This standard error comes from the sample alone, and assumes no hypothesis.",
        low="0",
        needs={f"{variance} > 0": "all trials have the same outcome, so the standard error is zero"},
    )
    return is_single


def _add_shift(steps: Steps, is_single: bool, gap: str) -> None:
    shift = "1 / (2 * n)" if is_single else "(1 / n1 + 1 / n2) / 2"
    why = "The continuity correction is half a count."
    # R never corrects by more than the estimate's distance from the null value.
    steps.add("shift", shift, "c", why=why, conventions=[f"min({shift}, abs({gap}))"])


def _add_standard_error(steps: Steps, request: Request, is_single: bool, is_null_zero: bool) -> None:
    under_null, from_sample = ("h0", "estimate") if is_single else ("pooled", "unpooled")
    named, label = request.one_of("se", under_null, from_sample), "The standard error for the test"
    if named:
        steps.state(_SENTENCES[named], "se")
    if not (is_single or is_null_zero) and named == under_null:
        raise SolveError("se", "proportions can be pooled only where h0 is 0")
    if not is_single:
        steps.add(
            "pooled",
            "(k1 + k2) / (n1 + n2)",
            r"\hat p",
            "The pooled proportion",
            "If the two proportions are equal, both samples together estimate their common value.",
            also=["(n1 * p1 + n2 * p2) / (n1 + n2)"],
            low="0",
            high="1",
            needs={"0 < p1 + p2 < 2": "all trials have the same outcome, so the standard error is zero"},
        )
    if named == from_sample or not (is_single or is_null_zero):
        steps.add("se", "se_estimate", _SE, label)
        return
    formula = "sqrt(h0 * (1 - h0) / n)" if is_single else "sqrt(pooled * (1 - pooled) * (1 / n1 + 1 / n2))"
    why = "A test takes the null hypothesis as true."
    if named:
        steps.add("se", formula, f"{_SE}_0", label, why, low="0")
        message = "This standard error comes from the sample alone. The test takes the null hypothesis as true."
        steps.mistake("interval's standard error in the test", message, se="se_estimate")
    else:
        why = "A test takes the null hypothesis as true. The standard error from the sample alone is right too."
        steps.add("se", formula, f"{_SE}_0", label, why, conventions=["se_estimate"], low="0")
    steps.add("se_null", formula, "", exact=True, silent=True)


def _add_statistic(steps: Steps, gap: str, conventions: Conventions) -> None:
    formulas = {False: f"({gap}) / se", True: f"sign({gap}) * max(abs({gap}) - shift, 0) / se"}
    printed, *others = (formulas[each] for each in conventions.corrections)
    why = "Measure the estimate's distance from the null value in standard errors."
    if others:
        why = "Measure the distance from the null value in standard errors. A continuity correction is right too."
    steps.add("z", printed, "z", "The test statistic for {null}", why, conventions=others)
    steps.mistake("no square root", "A variance stands where its square root is needed.", z=f"({gap}) / se^2")


def _limit(interval: str, is_corrected: bool, sign: str) -> str:
    share = f"(estimate {sign} shift)" if is_corrected else "estimate"
    if interval == "wald":
        return f"{share} {sign} margin"
    root = f"sqrt({share} * (1 - {share}) / n + z_crit^2 / (4 * n^2))"
    return f"({share} + z_crit^2 / (2 * n) {sign} z_crit * {root}) / (1 + z_crit^2 / n)"


def _add_interval(steps: Steps, is_single: bool, conventions: Conventions) -> None:
    # An answer to `se` is carried into the interval, unless it is the test's.
    from_answer = {"if(abs(se / se_null - 1) > 0.02, z_crit * se, 1 / 0)": "se"}
    add_margin(steps, "", "z_crit * se_estimate", "confidence interval for {target}", from_answer)
    kinds = [(interval, each) for interval in conventions.intervals for each in conventions.corrections]
    lows, highs = ([_limit(*kind, sign) for kind in kinds] for sign in "-+")
    # A limit beyond what is possible may be cut off there.
    lows.append(f"max({lows[0]}, {0 if is_single else -1})")
    highs.append(f"min({highs[0]}, 1)")
    if is_single and True in conventions.corrections:  # the corrected share may itself lie outside
        lows.append("if(estimate == 0, 0, 1 / 0)")
        highs.append("if(estimate == 1, 1, 1 / 0)")
    add_limits(steps, "", "estimate", lows, highs, is_symmetric="wald" in conventions.intervals)
    if len(kinds) > 1:
        steps.key_figure("low", partial(_other_intervals, conventions))
    steps.mistake(
        "no square root in the interval",
        "A variance stands where its square root is needed.",
        margin="z_crit * se_estimate^2",
    )


def _other_intervals(conventions: Conventions, display: Display) -> Iterator[Block]:
    if len(conventions.intervals) > 1:
        yield Prose(display.say("Wilson's score interval, which R gives, is right too."))
    if len(conventions.corrections) > 1:
        yield Prose(display.say("The interval may also have a continuity correction, as in R."))


SOLVER = Solver(
    ("proportion",),
    ("trials", "level", "h0", "alternative", "correction", "se", "interval", "given", "groups"),
    add,
    (Example("{proportion: 12, trials: 40, h0: 0.5}"), Example("{proportion: [12, 20], trials: [40, 50]}")),
    hints={"z p critical": "A test of one proportion needs its null value: add h0: 0.5 under solve."},
)
