"""The sample, its summaries and the known parameters, which both methods share."""

import re

from grader.formula.latex import symbol_for, with_symbols
from grader.formula.parser import parse
from grader.formula.tree import Expr, Name
from grader.solvers.distributions.declaration import Parameter, Statistic
from grader.solvers.estimation.notation import ModelSteps


def add(steps: ModelSteps) -> None:
    _add_columns(steps)
    if steps.model.observed:
        _add_censoring(steps, steps.model.observed)
    _add_known(steps)
    _add_moments(steps)
    for statistic in steps.distribution.statistics:
        steps.add_statistic(statistic, is_summary=True)
    unknown = set(steps.model.unknown)
    for test, cause in steps.distribution.support.items():
        if unknown.isdisjoint(parse(test).names):
            steps.require(test, f"the data do not fit the {steps.distribution.name} distribution: {cause}")
    _add_mistakes(steps)


def _add_columns(steps: ModelSteps) -> None:
    column, frequencies = steps.model.column, steps.model.frequencies
    is_datum = isinstance(column, Name)
    taken = {"n", "f", *steps.symbols.values()}
    is_letter = isinstance(column, Name) and re.fullmatch("[A-Za-z]", column.id) and column.id not in taken
    letter = column.id if isinstance(column, Name) and is_letter else "u" if "x" in column.names else "x"
    steps.symbols |= {"letter": letter, "x": symbol_for(letter, True), "freq": "f_i", "n": "n"}
    steps.blanks["column"] = f"${with_symbols(column)}$"
    why = "" if is_datum else "Transform the data first."
    steps.add("x", column, steps.symbols["x"], why=why, exact=is_datum, silent=is_datum, summary=True)
    size = "The number of observations"
    if frequencies is None:
        steps.add("n", "count(x)", "n", size, low="1", exact=True, silent=True, summary=True)
        observed = "x"
    else:
        steps.add("freq", frequencies, "f_i", exact=True, silent=True, summary=True)
        steps.require("count(freq) == count(x)", "the values and their frequencies differ in number")
        steps.require("freq >= 0 and freq == floor(freq)", "a frequency is not a whole number, or is negative")
        steps.require("n > 0", "every frequency is zero")
        why = "Each value ${entry}$ occurs $f_i$ times, so it counts $f_i$ times in every sum."
        steps.blanks["entry"] = steps.symbols["x"]
        steps.add("n", "sum(freq)", "n", size, why, low="1", exact=True, summary=True)
        steps.add("observed", "rep(x, freq > 0)", steps.symbols["x"], exact=True, silent=True)
        observed = "observed"
    for end, place, label in (("min", "1", "The smallest value"), ("max", "n", "The largest value")):
        steps.add(f"x_{end}", f"{end}({observed})", f"{letter}_{{({place})}}", label, summary=True)


def _add_censoring(steps: ModelSteps, observed: Expr) -> None:
    letter = observed.id if isinstance(observed, Name) and len(observed.id) == 1 else "delta"
    symbol = steps.symbols["x_observed"] = symbol_for(letter, True)
    steps.add("x_observed", observed, symbol, exact=True, silent=observed == Name(letter), summary=True)
    steps.require("count(x_observed) == count(x)", "the times and the column after observed differ in length")
    steps.require("x_observed == 0 or x_observed == 1", "observed must be 1 for an event, and 0 for a censored time")


def _add_known(steps: ModelSteps) -> None:
    forms = {restated.parameter.name: restated for restated in steps.distribution.restated}
    for name, value in steps.model.known.items():
        restated = forms.get(name)
        parameter = restated.parameter if restated else steps.distribution.parameter(name)
        _add_given(steps, parameter, value, is_worked=False)
        steps.blanks |= {
            "known": parameter.symbol,
            "value": steps.printed(name),
            "noun": steps.say(parameter.noun),
        }
        steps.working.conventions.append(steps.say("Take {noun} as known: ${known} = {value}$."))
        if restated:
            inverse = steps.formula(restated.inverse)
            _add_given(steps, steps.distribution.parameter(restated.of), inverse, is_worked=True)


def _add_given(steps: ModelSteps, parameter: Parameter, value: Expr, is_worked: bool) -> None:
    # Under a key of its own, since an author's parameter may be called s or m2.
    name = parameter.name
    steps.borrowed[name] = Name(steps.key(f"known_{name}"))
    steps.blanks["noun"] = steps.say(parameter.noun)
    steps.add(
        name, value, parameter.symbol, "The known value of {noun}", exact=not is_worked, silent=not is_worked,
        summary=True,
    )  # fmt: skip
    if parameter.low or parameter.high:
        steps.require(parameter.inside(name), f"the known {name} must satisfy {parameter.rule}")


def _add_moments(steps: ModelSteps) -> None:
    letter = steps.symbols["letter"]
    mean = steps.symbols["xbar"] = symbol_for(f"{letter}bar")
    steps.add(
        "sum_x", "sum(x)", steps.written("sum(x)"), "The sum of {column}",
        silent=steps.model.frequencies is None, summary=True,
    )  # fmt: skip
    steps.add(
        "xbar", "sum_x / n", mean, "The sample mean", "Find the sample mean.", low="min(x)", high="max(x)",
        summary=True,
    )  # fmt: skip
    steps.add_statistic(Statistic("sum_x2", "sum(x^2)", label="The sum of the squares", low="0"), True)
    steps.add(
        "raw2", "sum_x2 / n", "m_2'", "The second sample moment about zero",
        from_typed={"m2 + xbar^2": "m2"}, low="0", summary=True,
    )  # fmt: skip
    squares = steps.blanks["squares"] = f"S_{{{letter}{letter}}}"
    steps.add(
        "sxx", "sum((x - xbar)^2)", squares, "The sum of squared deviations",
        "Add up the squared deviations from the sample mean.",
        shortcuts=["sum_x2 - sum_x^2 / n", "sum_x2 - n * xbar^2"], low="0", summary=True,
    )  # fmt: skip
    # A calculator gives this one, and the route to m2 through it may start from any route to the squares.
    steps.add("corrected_first", "sxx / (n - 1)", "s^2", silent=True)
    steps.add(
        "m2", "sxx / n", "m_2", "The second sample moment about the mean",
        also=["(n - 1) * corrected_first / n"], shortcuts=["raw2 - xbar^2"],
        from_typed={"(n - 1) * s2 / n": "s2", "(n - 1) * s^2 / n": "s"}, low="0", summary=True,
    )  # fmt: skip
    steps.blanks["mean"] = mean
    bessel = steps.derivation(
        "The data lie closer to their own mean ${mean}$ than to the true mean, so dividing by $n$ "
        "underestimates the variance on average:",
        r"$$E\left[\frac{{squares}}{n}\right] = \frac{n - 1}{n}\,\sigma^2",
        "Dividing by $n - 1$ instead removes this bias. That is Bessel's correction.",
    )
    steps.add(
        "s2", "sxx / (n - 1)", "s^2", "The unbiased sample variance", also=["n * m2 / (n - 1)"],
        from_typed={"s^2": "s"}, low="0", needs={"n > 1": "a sample variance needs two observations"},
        derivations=[bessel], summary=True,
    )  # fmt: skip
    steps.add("s", "sqrt(s2)", "s", "The sample standard deviation", low="0", summary=True)


def _add_mistakes(steps: ModelSteps) -> None:
    steps.mistake(
        "n - 1 for n", "This divides the sum of squared deviations by n - 1. This estimate divides it by n.",
        m2="sxx / (n - 1)",
    )  # fmt: skip
    steps.mistake(
        "n for n - 1", "This divides the sum of squared deviations by n. Here it is divided by n - 1.",
        s2="sxx / n",
    )  # fmt: skip
    steps.mistake(
        "standard deviation for variance",
        "A standard deviation stands where its square, the variance, is needed.",
        m2="sqrt(sxx / n)", s2="sqrt(sxx / (n - 1))", s="sqrt(sxx / (n - 1))",
    )  # fmt: skip
    steps.mistake(
        "raw second moment for the variance",
        "The mean of the squares stands for the variance. Subtract the square of the mean from it.",
        m2="raw2", s2="sum_x2 / (n - 1)",
    )  # fmt: skip
    steps.mistake(
        "variance for standard deviation", "This is the variance. The standard deviation is its square root.",
        s="s2",
    )  # fmt: skip
    if steps.model.frequencies is not None:
        sums = {"n": "count(x)", "sum_x": "sum(x)", "sum_x2": "sum(x^2)", "sxx": "sum((x - xbar)^2)"}
        sums |= {statistic.name: statistic.formula for statistic in steps.distribution.statistics}
        steps.mistake(
            "frequencies ignored", "Each value was counted once. Count it as often as its frequency says.",
            **{name: steps.meaning(text, {}, is_weighted=False) for name, text in sums.items()},
        )  # fmt: skip
