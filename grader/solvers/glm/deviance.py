"""The log-likelihood, the deviances, and the likelihood-ratio test against a smaller model."""

from grader.formula.latex import symbol_for
from grader.solvers.glm.families import Family
from grader.solvers.large_sample import add_ratio_p_value
from grader.solvers.regression import columns
from grader.solvers.regression.comparison import reduced_predictors
from grader.solvers.regression.model import Model
from grader.solvers.steps import Steps


def add(steps: Steps, model: Model, family: Family, reduced: Model | None) -> None:
    size = len(model.numbers)
    why = "The deviance is twice the log-likelihood that the model lacks for a perfect fit, whose own is $0$."
    if family.saturated:
        why = r"The deviance is twice the log-likelihood that the model lacks for a perfect fit, which has $\ell_S$."
        steps.add("constant", family.constant, "c", exact=True, silent=True)
        steps.add("saturated", f"{family.saturated} + constant", r"\ell_S", exact=True, silent=True)
    steps.add(
        "loglik",
        _loglik(family, "fitted"),
        r"\ell",
        "The log-likelihood at the estimate, with all its constants",
        "Add up the log-likelihood. The constant $c$ comes from the factorials." if family.constant else "",
    )
    steps.add("deviance", _deviance(family, "loglik"), "D", "The residual deviance", why, low="0")
    steps.add("df", f"n - {size}", r"\mathrm{df}", "The residual degrees of freedom", low="0", exact=True)
    why = "Charge 2 for each coefficient."
    steps.add("aic", f"2 * {size} - 2 * loglik", r"\mathrm{AIC}", "Akaike's information criterion", why)
    why = "Without predictors, every observation has the same linear predictor."
    steps.add("null_linear", family.null_eta if model.has_intercept else "0", r"\hat{\eta}^{(0)}", why=why)
    _add_smaller(steps, family, "null", "0", "The null deviance, of the model with no predictor")
    smaller, kept = "null", int(model.has_intercept)
    steps.blanks["reduced"] = steps.say("no predictor")
    if reduced:
        columns.require_nested(steps, model, reduced)
    if reduced and (reduced.terms or not model.has_intercept):
        smaller, kept = "reduced", len(reduced.numbers)
        _add_reduced(steps, model, family, reduced)
    why = "Count the coefficients that the smaller model does without."
    label = "The degrees of freedom of the likelihood-ratio test"
    steps.add("df_lrt", f"{size} - {kept}", "q", label, why, low="1", exact=True)
    steps.add(
        "lrt",
        f"{smaller}_deviance - deviance",
        "G^2",
        "The likelihood-ratio statistic against the model with {reduced}",
        "Twice the gain in log-likelihood is the drop in deviance.",
        also=[f"2 * (loglik - {smaller}_loglik)"],
        low="0",
    )
    add_ratio_p_value(steps)
    _add_mistakes(steps, family, smaller)


def _loglik(family: Family, fitted: str) -> str:
    total = f"sum({family.loglik.replace('fitted', fitted)})"
    return f"{total} + constant" if family.constant else total


def _deviance(family: Family, loglik: str) -> str:
    return f"2 * (saturated - {loglik})" if family.saturated else f"-2 * {loglik}"


def _add_smaller(steps: Steps, family: Family, name: str, mark: str, label: str) -> None:
    """From its linear predictor, `<name>_linear`, to its deviance."""
    is_column = name != "null" or "size" in family.fitted
    symbol = f"{symbol_for(f'{family.letter}_hat', is_column)}^{{({mark})}}"
    steps.add(f"{name}_fitted", family.fitted.replace("eta", f"{name}_linear"), symbol)
    steps.add(f"{name}_loglik", _loglik(family, f"{name}_fitted"), rf"\ell_{mark}")
    steps.add(f"{name}_deviance", _deviance(family, f"{name}_loglik"), f"D_{mark}", label, low="0")


def _add_reduced(steps: Steps, model: Model, family: Family, reduced: Model) -> None:
    steps.blanks["reduced"] = reduced_predictors(steps, reduced)
    in_full = dict(zip(model.terms, columns.predictors(model), strict=True))
    for place, term in enumerate(reduced.terms, 1):
        if term not in in_full:
            in_full[term] = f"reduced_x{place}"
            columns.add_column(steps, reduced, in_full[term], term, f"c{place}")
    names = [in_full[term] for term in reduced.terms]
    ones = ["rep(1, n)"] if reduced.has_intercept else []
    steps.add("reduced_design", f"columns({', '.join(ones + names)})", r"\mathbf{X}_R", silent=True)
    steps.add(
        "reduced_beta",
        f"{family.function}_estimate(reduced_design, counts)",
        r"\tilde{\boldsymbol{\beta}}",
        why="Fit the reduced model, which has {reduced}, in the same way.",
    )
    for place, number in enumerate(reduced.numbers, 1):
        steps.add(f"reduced_b{number}", f"reduced_beta[{place}]", rf"\tilde{{\beta}}_{{{number}}}", silent=True)
    terms = [f"reduced_b{number} * {names[number - 1]}" if number else "reduced_b0" for number in reduced.numbers]
    steps.add("reduced_linear", " + ".join(terms), r"\hat{\eta}_i^{(R)}" if names else r"\hat{\eta}^{(R)}")
    _add_smaller(steps, family, "reduced", "R", "The deviance of the reduced model, with {reduced}")


def _add_mistakes(steps: Steps, family: Family, smaller: str) -> None:
    steps.mistake(
        "null deviance for the residual",
        "This is the null deviance, of the model with no predictor. The residual deviance is that of the fitted model.",
        deviance="null_deviance",
    )
    steps.mistake(
        "factor of 2 left out",
        "This is a difference of log-likelihoods. A deviance, or a likelihood-ratio statistic, is twice that.",
        **{f"{model}deviance": f"({_deviance(family, f'{model}loglik')}) / 2" for model in ("", "null_", "reduced_")},
    )
    if smaller != "null":
        steps.mistake(
            "null model for the reduced",
            "This compares with the model that has no predictor. Compare with the reduced model.",
            lrt="null_deviance - deviance",
        )
