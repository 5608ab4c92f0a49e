"""The size, mean and variance of a sample, alone or as one of two."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from grader.formula.tree import Expr, Name
from grader.solvers.inference.options import is_as_printed
from grader.solvers.steps import Steps


@dataclass(frozen=True)
class Sample:
    """Its steps are `x`, `n`, `xbar`, `s2` and `s`, or with the number 1 `x1`, `n1`, `xbar1`, `var1` and `s1`."""

    words: str  # how the sheet calls it
    number: str = ""
    letter: str = "x"

    @property
    def variance(self) -> str:
        return f"var{self.number}" if self.number else "s2"

    @property
    def entry(self) -> str:
        return f"{self.letter}_{{{self.number},i}}" if self.number else f"{self.letter}_i"

    def numbered(self, symbol: str) -> str:
        return f"{symbol}_{{{self.number}}}" if self.number else symbol


def letter_of(column: Expr) -> str:
    """A column that is called by one letter keeps it. A formula gets one that is not in it."""
    if isinstance(column, Name) and re.fullmatch("[A-Za-z]", column.id):
        return column.id
    return "u" if "x" in column.names else "x"


def add_column(steps: Steps, name: str, column: Expr, symbol: str) -> None:
    is_datum = is_as_printed(column)
    why = "" if is_datum else "Work out this column from the data."
    steps.add(name, column, symbol, why=why, exact=is_datum, silent=is_datum, summary=True)


def add_summaries(steps: Steps, sample: Sample) -> None:
    number, variance = sample.number, sample.variance
    x, n, xbar, s = (f"{name}{number}" for name in ("x", "n", "xbar", "s"))
    total, raw, squares = (f"{name}{number}" for name in ("total", "raw", "squares"))
    steps.blanks["sample"] = sample.words
    steps.add(
        n,
        f"count({x})",
        sample.numbered("n"),
        "The number of observations in {sample}" if number else "The number of observations",
        low="1",
        exact=True,
        silent=True,
        summary=True,
    )
    steps.add(total, f"sum({x})", rf"\sum {sample.entry}", silent=True)
    steps.add(
        xbar,
        f"{total} / {n}",
        sample.numbered(rf"\bar{{{sample.letter}}}"),
        "The mean of {sample}",
        "The mean of {sample}:",
        low=f"min({x})",
        high=f"max({x})",
        summary=True,
    )
    steps.add(raw, f"sum({x}^2)", "", silent=True)
    steps.add(
        squares,
        f"sum(({x} - {xbar})^2)",
        sample.numbered(r"\mathrm{SS}"),
        why="Add up the squared deviations from the mean.",
        shortcuts=[f"{raw} - {total}^2 / {n}", f"{raw} - {n} * {xbar}^2"],
        low="0",
    )
    steps.add(
        variance,
        f"{squares} / ({n} - 1)",
        sample.numbered("s") + "^2",
        "The sample variance of {sample}",
        from_typed={f"{s}^2": s},
        low="0",
        needs={f"{n} > 1": "a variance needs at least two observations"},
        summary=True,
    )
    steps.add(
        s, f"sqrt({variance})", sample.numbered("s"), "The sample standard deviation of {sample}", low="0", summary=True
    )


def add_mistakes(steps: Steps, samples: Sequence[Sample]) -> None:
    """For samples whose values are printed."""
    squares = {each: f"squares{each.number}" for each in samples}
    steps.mistake(
        "n for n - 1",
        "This divides by n. A sample variance divides by n - 1.",
        **{each.variance: f"{squares[each]} / n{each.number}" for each in samples},
    )
    steps.mistake(
        "variance for standard deviation",
        "A variance stands where its square root is needed.",
        **{f"s{each.number}": each.variance for each in samples},
    )
    roots = {each: f"sqrt({squares[each]} / (n{each.number} - 1))" for each in samples}
    steps.mistake(
        "standard deviation for variance",
        "A standard deviation stands where its square, the variance, is needed.",
        **{name: roots[each] for each in samples for name in (each.variance, f"s{each.number}")},
    )
