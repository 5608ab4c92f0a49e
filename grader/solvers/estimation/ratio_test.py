"""The likelihood-ratio test of given values of some parameters. The others are estimated again under it."""

import re

from grader.formula.tree import Expr
from grader.solvers.distributions.counts import POISSON
from grader.solvers.distributions.declaration import Estimate, Fit
from grader.solvers.distributions.lifetimes import EXPONENTIAL
from grader.solvers.estimation import search
from grader.solvers.estimation.method import MethodSteps
from grader.solvers.large_sample import add_ratio_p_value
from grader.solvers.steps import SolveError

# By a distribution's log-likelihood: the statistic as textbooks write it, with one logarithm of a ratio.
_BY_RATIO = {
    POISSON.loglik: ("2 * (sum_x * ln(rate / null_rate) - n * (rate - null_rate))",),
    EXPONENTIAL.loglik: ("2 * (n * ln(rate / null_rate) - sum_x * (rate - null_rate))",),
}


def add(steps: MethodSteps) -> None:
    meanings = _add_hypothesis(steps)
    tested = len(meanings)
    if rest := [name for name in steps.model.unknown if name not in meanings]:
        _add_restricted(steps, rest[0], meanings)
    steps.add(
        "loglik_h0",
        steps.meaning(steps.distribution.loglik, meanings),
        r"\ell_0",
        "The greatest log-likelihood under {hypothesis}, with all its constants",
        "Put the values under the hypothesis into the log-likelihood.",
    )
    steps.add(
        "lrt",
        "2 * (loglik - loglik_h0)",
        r"-2 \ln \Lambda",
        "The likelihood-ratio statistic for {hypothesis}",
        "The statistic is twice the log-likelihood that the hypothesis gives up.",
        also=_BY_RATIO.get(steps.distribution.loglik, ()),
        from_typed=_from_the_mean(steps, meanings),
        low="0",
    )
    label = "The degrees of freedom of the likelihood-ratio test"
    why = "There is one degree of freedom for each parameter that the hypothesis fixes."
    steps.add("df_lrt", str(tested), "q", label, why, low="1", exact=True)
    add_ratio_p_value(steps)
    message = "This is the difference of the log-likelihoods. The statistic is twice that."
    steps.mistake("factor of 2 left out", message, lrt="loglik - loglik_h0")
    if rest:
        fixed = {name: meaning for name, meaning in meanings.items() if name not in rest}
        steps.mistake(
            "other parameter not estimated again",
            "The other parameter keeps its estimate here. Under the hypothesis, maximize over it again.",
            loglik_h0=steps.meaning(steps.distribution.loglik, fixed),
        )
    steps.under_hypothesis = meanings


def _from_the_mean(steps: MethodSteps, meanings: dict[str, Expr]) -> dict[str, str]:
    """Textbooks write the statistic with the sample mean, where the log-likelihood has the sum."""
    by_mean = re.sub(r"\bsum_x\b", "(n * xbar)", steps.distribution.loglik)
    if by_mean == steps.distribution.loglik:
        return {}
    steps.borrowed |= {f"{name}_under_h0": meaning for name, meaning in meanings.items()}
    under_h0 = re.sub(rf"\b({'|'.join(meanings)})\b", r"\1_under_h0", by_mean)
    return {f"2 * (({by_mean}) - ({under_h0}))": "xbar"}


def _add_hypothesis(steps: MethodSteps) -> dict[str, Expr]:
    """Returns what stands for each parameter that it fixes."""
    forms = {each.parameter.name: each for each in steps.restated}
    meanings, stated = {}, []
    for name, value in steps.model.hypothesis.items():
        form = forms.get(name)
        parameter = form.parameter if form else steps.distribution.parameter(name)
        if (form.of if form else name) not in steps.distribution.information:
            cause = "the support depends on a parameter, so the statistic is not chi-squared"
            raise SolveError("h0", f"{name} cannot be tested this way: {cause}. Write the test under define")
        step = f"null_{name}"
        steps.add(step, value, _under_hypothesis(parameter.symbol), exact=True, silent=True)
        if parameter.low or parameter.high:
            steps.require(parameter.inside(step), f"under h0, {name} must satisfy {parameter.rule}")
        stated.append(f"{parameter.symbol} = {steps.printed(step)}")
        if form:
            symbol = _under_hypothesis(steps.symbols[form.of])
            steps.add(f"null_{form.of}", steps.meaning(form.inverse, {name: steps.formula(step)}), symbol)
            name = form.of
        meanings[name] = steps.formula(f"null_{name}")
    steps.blanks["hypothesis"] = "$H_0$: $" + r",\ ".join(stated) + "$"
    return meanings


def _under_hypothesis(symbol: str) -> str:
    return f"{symbol}^{{(0)}}" if "_" in symbol else f"{symbol}_0"


def _add_restricted(steps: MethodSteps, name: str, meanings: dict[str, Expr]) -> None:
    """Estimates the one parameter that the hypothesis leaves free, and adds it to `meanings`."""
    parameter, fit = steps.distribution.parameter(name), _restricted_fit(steps, name)
    (estimate,) = fit.estimates
    why = "Under the hypothesis, maximize over the other parameter alone."
    if estimate.formula:
        formula = steps.meaning(estimate.formula, meanings)
    else:
        variable = {name: steps.variables()[name]}
        equation = steps.meaning(estimate.equation, meanings | variable)
        start = steps.meaning(estimate.start, meanings) if estimate.start else None
        starts = [start] if start else search.starts(steps, variable, [equation], meanings)
        formula = steps.root({f"trial_{name}": parameter.symbol}, [equation], starts, [parameter.limits])
        why = "Under the hypothesis, maximize over the other parameter alone, by Newton's method."
    steps.about(parameter)
    steps.add(
        f"{name}_h0",
        formula,
        _under_hypothesis(steps.symbols[f"{name}_hat"]),
        "The estimate of {parameter} under {hypothesis}",
        why,
        low=parameter.low,
        high=parameter.high,
    )
    meanings[name] = steps.formula(f"{name}_h0")


def _restricted_fit(steps: MethodSteps, name: str) -> Fit:
    for fit in steps.distribution.mle:
        if fit.parameters == [name]:
            return fit
    return Fit((Estimate(name, equation=steps.distribution.scores[name]),))  # an author's own distribution
