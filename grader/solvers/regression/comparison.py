"""The partial F test of a full model against a smaller one."""

from dataclasses import replace

from grader.formula.tree import Name
from grader.solvers.regression import coefficients, columns, inference, summaries
from grader.solvers.regression.model import Model
from grader.solvers.steps import Request, Steps

_SHARED = ("y", "w", "n", "sum_w", "sum_y", "sum_y2", "ybar", "syy", "var_y", "sy")
# How the key tells the reduced model's steps from the full one's.
_MARKED = {
    r"\hat": r"\tilde",
    r"\mathbf{X}": r"\mathbf{X}_R",
    r"\mathbf{C}": r"\mathbf{C}_R",
    "e_i": r"\tilde{e}_i",
    r"\mathrm{SSE}": r"\mathrm{SSE}_R",
    r"\mathrm{SSR}": r"\mathrm{SSR}_R",
}


def add(full_steps: Steps, request: Request, full: Model, reduced: Model, letters: dict[str, str]) -> dict[str, str]:
    """The full model's steps are finished already. Returns the further names."""
    working = full_steps.working
    columns.require_nested(full_steps, full, reduced)
    steps = Steps(working, full_steps.prefix, request.say)
    if reduced.terms:
        steps.borrowed["sse_of_reduced"] = _fit_reduced(full_steps, request, full, reduced, letters)
    steps.blanks["reduced"] = reduced_predictors(steps, reduced)
    steps.add(
        "sse_reduced",
        "sse_of_reduced" if reduced.terms else "syy",
        r"\mathrm{SSE}_R",
        "The error sum of squares of the reduced model, with {reduced}",
        "The reduced model has {reduced}.",
        low="0",
    )
    _add_test(steps, full, reduced)
    return steps.finish()


def reduced_predictors(steps: Steps, reduced: Model) -> str:
    listed = ", ".join(f"${reduced.written(term)}$" for term in reduced.terms)
    steps.blanks["listed"] = listed
    return steps.say("only {listed}" if listed else "no predictor")


def _fit_reduced(full_steps: Steps, request: Request, full: Model, reduced: Model, letters: dict[str, str]) -> Name:
    """Works the smaller model by the same steps as any other. Returns its error sum of squares."""
    working = full_steps.working
    steps = Steps(working, "reduced", request.say)
    steps.blanks["response"] = full_steps.blanks["response"]
    steps.borrowed = {name: Name(full_steps.key(name)) for name in _SHARED}
    own_letters: dict[str, str] = {name: letters[name] for name in ("y", "w") if name in letters}
    in_full = dict(zip(full.terms, columns.predictors(full), strict=True))
    for place, (name, term) in enumerate(zip(columns.predictors(reduced), reduced.terms, strict=True), 1):
        steps.blanks[columns.blank_of(name)] = f"${reduced.written(term)}$"
        if term in in_full:
            steps.borrowed[name], own_letters[name] = Name(full_steps.key(in_full[term])), letters[in_full[term]]
        else:
            own_letters[name] = f"c{place}"
            columns.add_column(steps, reduced, name, term, own_letters[name])
    summaries.add(steps, reduced, own_letters)
    coefficients.add(steps, reduced, own_letters)
    inference.add_sums_of_squares(steps, reduced)
    steps.finish()
    for key, step in working.quantities.items():
        if key.startswith(f"{steps.prefix}."):
            why = _marked(step.why)
            if key in (steps.key("b1"), steps.key("beta")):
                why = steps.say("Fit the reduced model in the same way.")
            working.quantities[key] = replace(
                step, symbol=_marked(step.symbol), why=why, derivations=(), is_summary=False
            )
    return Name(steps.key("sse"))


def _marked(text: str) -> str:
    for plain, marked in _MARKED.items():
        text = text.replace(plain, marked)
    return text


def _add_test(steps: Steps, full: Model, reduced: Model) -> None:
    dropped = len(full.numbers) - len(reduced.numbers)
    steps.add(
        "df_partial",
        f"{len(full.numbers)} - {len(reduced.numbers)}",
        "q",
        "The numerator degrees of freedom of the partial $F$ test",
        "Count the coefficients that the reduced model does without.",
        low="1",
        exact=True,
    )
    steps.add(
        "ss_extra",
        "sse_reduced - sse",
        r"\mathrm{SS}_{\mathrm{extra}}",
        "The extra sum of squares",
        "The extra sum of squares is what the further terms take from the error.",
        low="0",
    )
    routes = []
    if full.has_intercept and reduced.has_intercept:
        steps.add("r2_reduced", "1 - sse_reduced / sst", "R^2_R", "The reduced model's $R^2$", low="0", high="1")
        routes.append("((r2 - r2_reduced) / df_partial) / ((1 - r2) / df)")
    extra = [place for place, term in enumerate(full.terms, 1) if term not in reduced.terms]
    if dropped == len(extra) == 1 and full.has_intercept == reduced.has_intercept:
        routes.append(f"t_b{extra[0]}^2")
    steps.add(
        "f_partial",
        "(ss_extra / df_partial) / mse",
        r"F_{\mathrm{partial}}",
        "The partial $F$ statistic against the model with {reduced}",
        "Compare the extra sum of squares, per coefficient, with the full model's mean squared error.",
        also=routes,
        low="0",
        needs=inference.IMPERFECT,
    )
    label = "The p-value of the partial $F$ test against the model with {reduced}"
    steps.add("p_partial", "pf_upper(f_partial, df_partial, df)", "p", label, low="0", high="1", p_value=True)
    steps.mistake(
        "reduced model's error",
        "This divides by the reduced model's mean squared error. The full model's belongs there.",
        f_partial="(ss_extra / df_partial) / (sse_reduced / (df + df_partial))",
    )
    if reduced.terms:
        steps.mistake(
            "overall F for partial F",
            "This tests all the predictors at once. Test only what the full model adds to the reduced one.",
            f_partial="f",
            p_partial="p_f",
        )
    if dropped > 1:
        steps.mistake(
            "extra sum not divided",
            "Divide the extra sum of squares by the number of coefficients that are tested.",
            f_partial="ss_extra / mse",
        )
