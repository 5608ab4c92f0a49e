"""A fit as R's `summary` and `anova` print it, with chosen cells left blank."""

import re
from collections.abc import Sequence

from grader.content import Block, Prose, Table
from grader.formula.kinds import did_you_mean
from grader.formula.labels import label_markdown, label_of
from grader.formula.numbers import Number, Undefined, decimals_for, fixed, magnitude, round_to, unit
from grader.formula.parser import as_typed
from grader.formula.tree import Call, Expr, Name, Num
from grader.spec.figures import Figure
from grader.spec.shown import Context
from grader.spec.text_grammar import CELLS_OF_FITS
from grader.spec.text_values import Thing, is_true
from grader.working.graph import Working

BLANK = "?"
_METHODS = {"summary": ("ols", "glm"), "anova": ("ols", "anova")}
_LEAST_P = Number(2, 10**16)
# The degrees of freedom, the sum of squares and the mean square of each row, and the p-value.
_ANOVA_CELLS = {
    "ols": (("k", "ssr", "msr"), ("df", "sse", "mse"), "p_f"),
    "anova": (("df1", "ssb", "msb"), ("df2", "ssw", "msw"), "p"),
}


def _method(helper: str, working: Working) -> str:
    solved = {name.partition(".")[0] for name in working.quantities if "." in name}
    return next((each for each in _METHODS[helper] if each in solved), "")


def _cells(method: str, working: Working) -> list[str]:
    own = [name.removeprefix(f"{method}.") for name in working.quantities if name.startswith(f"{method}.")]
    return [name for name in own if any(re.fullmatch(each, name) for each in CELLS_OF_FITS.values())]


def fault_in(helper: str, blanks: frozenset[str], working: Working) -> str | None:
    if not (method := _method(helper, working)):
        return f"{helper} needs {' or '.join(_METHODS[helper])} under solve."
    cells = _cells(method, working)
    if unknown := sorted(blanks - {*cells, "df_total", "df_null"}):
        advice = did_you_mean(unknown[0], cells) or f" Its cells are {', '.join(cells)}."
        return f"'{unknown[0]}' is not a cell of the fit.{advice}"
    return None


class _Fit:
    """A solver's results as cells. A blank one is never worked out, so that nothing depends on its value."""

    def __init__(self, context: Context, helper: str) -> None:
        self._context, self._working = context, context.evaluation.working
        self.method = _method(helper, self._working)
        cells = _cells(self.method, self._working)
        self.numbers = sorted(int(name[1:]) for name in cells if re.fullmatch(r"b\d+", name))
        self._blanks = set(context.blanks)
        if self.has("x") and self._blanks & {"p_b1", "p_f"}:  # with one predictor, they are one test
            self._blanks |= {"p_b1", "p_f"}

    def has(self, name: str) -> bool:
        return f"{self.method}.{name}" in self._working.quantities

    def value(self, name: str) -> Number:
        if name == "df_total":
            return sum(self.value(row[0]) for row in _ANOVA_CELLS[self.method][:2])
        if name == "df_null":
            return self.value("df") + sum(number > 0 for number in self.numbers)
        if not self.has(name):
            raise Undefined(f"the table needs {name}, which cannot be worked out from what is given")
        value: Number = self._context.evaluation.value(f"{self.method}.{name}")
        return value

    def column(self, names: Sequence[str], digits: int = 4, decimals: int = 0) -> list[str]:
        """With the same decimals throughout, and enough of them for so many significant digits of each."""
        values = {name: self.value(name) for name in names if name not in self._blanks}
        places = max((decimals_for(value, decimals, digits) for value in values.values()), default=0)
        return [self._printed(values[name], fixed(values[name], places)) if name in values else BLANK for name in names]

    def cell(self, name: str, digits: int = 4, decimals: int = 0) -> str:
        return self.column([name], digits, decimals)[0]

    def count(self, name: str) -> str:
        return self.cell(name, digits=1)

    def p_value(self, name: str) -> str:
        if name in self._blanks:
            return BLANK
        value = self.value(name)
        if value < _LEAST_P:
            return r"\<2e-16"
        if value >= unit(4):
            return self.cell(name, digits=3, decimals=4)
        power = magnitude(round_to(value, decimals_for(value, 0, 3)))
        return self._context.say.number(self._printed(value, f"{fixed(value * unit(power), 2)}e{power:03}"))

    def _printed(self, value: Number, text: str) -> str:
        return self._context.shown.record(Figure(Number(text), value, text))

    def term(self, number: int) -> str:
        """As R names a coefficient: `x`, `groupB`, `x:groupB`."""
        step = self._working.quantities.get(f"{self.method}.x{'' if self.has('x') else number}")
        if not number or not step:
            return "$x$" if number else self._context.say("(Intercept)")
        return label_markdown(self._in_words(step.formula))

    def _in_words(self, term: Expr) -> str:
        if isinstance(term, Name) and term.id in self._working.quantities:
            return self._in_words(self._working.quantities[term.id].formula)
        if isinstance(term, Call) and term.function == "==":
            factor, code = term.arguments
            if isinstance(factor, Name) and factor.id in self._working.levels and isinstance(code, Num):
                return factor.id + label_of(code.value, self._working.levels[factor.id])
        if isinstance(term, Call) and term.function == "*" and all(each.names for each in term.arguments):
            return ":".join(map(self._in_words, term.arguments))
        return as_typed(term)


def summary(context: Context, /, *, blank: Thing = "") -> list[Block]:
    """The stars are left out, since they would tell on a blank p-value."""
    fit, say = _Fit(context, "summary"), context.say
    letter, names = "t" if fit.method == "ols" else "z", [f"b{number}" for number in fit.numbers]
    both = fit.column([*names, *(f"se_{name}" for name in names)], decimals=2)
    rows = zip(
        map(fit.term, fit.numbers),
        both[: len(names)],
        both[len(names) :],
        fit.column([f"{letter}_{name}" for name in names], digits=3, decimals=3),
        [fit.p_value(f"p_{name}") for name in names],
        strict=True,
    )
    statistic = say("{statistic} value", statistic=letter)
    header = (say("Coefficient"), say("Estimate"), say("Std. Error"), statistic, rf"Pr(\>\|{letter}\|)")
    lines = _of_least_squares(fit, context) if fit.method == "ols" else _of_likelihood(fit, context)
    return [Table(header, tuple(rows)), Prose("  \n".join(lines))]


def _of_least_squares(fit: _Fit, context: Context) -> list[str]:
    say = context.say
    s, r2, adjusted, f = (say.number(fit.cell(name)) for name in ("s", "r2", "r2_adj", "f"))
    k, df, p = fit.count("k"), fit.count("df"), say.number(fit.p_value("p_f"))
    return [
        say("Residual standard error: {s} on {df} degrees of freedom", s=s, df=df),
        say("Multiple R-squared: {r2}, Adjusted R-squared: {adjusted}", r2=r2, adjusted=adjusted),
        say("F-statistic: {f} on {k} and {df} DF, p-value: {p}", f=f, k=k, df=df, p=p),
    ]


def _of_likelihood(fit: _Fit, context: Context) -> list[str]:
    say = context.say
    null, deviance, aic = (say.number(fit.cell(name, digits=5)) for name in ("null_deviance", "deviance", "aic"))
    return [
        say("Null deviance: {value} on {df} degrees of freedom", value=null, df=fit.count("df_null")),
        say("Residual deviance: {value} on {df} degrees of freedom", value=deviance, df=fit.count("df")),
        say("AIC: {value}", value=aic),
    ]


def anova(context: Context, /, *, blank: Thing = "", total: Thing = "") -> list[Block]:
    fit, say = _Fit(context, "anova"), context.say
    model, error, p = _ANOVA_CELLS[fit.method]
    has_total = is_true(total)
    sums = fit.column([model[1], error[1], "sst"] if has_total else [model[1], error[1]], digits=5)
    means = fit.column([model[2], error[2]], digits=5)
    source = say("Groups") if fit.method == "anova" else say("Regression")
    if fit.has("x"):
        source = fit.term(1)
    rows = (
        (source, fit.count(model[0]), sums[0], means[0], fit.cell("f", digits=5), fit.p_value(p)),
        (say("Residuals"), fit.count(error[0]), sums[1], means[1], "", ""),
    )
    footer = (say("Total"), fit.count("df_total"), sums[2], "", "", "") if has_total else ()
    statistic = say("{statistic} value", statistic="F")
    return [Table((say("Source"), say("Df"), say("Sum Sq"), say("Mean Sq"), statistic, r"Pr(\>F)"), rows, footer)]
