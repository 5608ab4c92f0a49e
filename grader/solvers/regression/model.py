"""Reading a model such as `ln(y) ~ x + I(x^2)` or `y ~ x * group`."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from grader.formula.labels import label_latex
from grader.formula.latex import latex, symbol_for
from grader.formula.parser import NAME
from grader.formula.tree import Expr, Name, Num
from grader.solvers.regression.terms import MAX_TERMS, Levels, TermReader, level_of
from grader.solvers.steps import Request, SolveError
from grader.working.graph import Working


@dataclass(frozen=True)
class Model:
    response: Expr
    terms: tuple[Expr, ...]  # the columns of the design matrix, but for the intercept's
    has_intercept: bool
    levels: Levels
    cells: tuple[tuple[str, ...], ...] = ()  # the factors that stand together in a term
    weights: Expr | None = None

    @property
    def numbers(self) -> range:
        """Of the coefficients: b0 is always the intercept."""
        return range(0 if self.has_intercept else 1, len(self.terms) + 1)

    @property
    def is_line(self) -> bool:
        return self.has_intercept and len(self.terms) == 1

    @property
    def names(self) -> frozenset[str]:
        """The data that the predictors use."""
        return frozenset().union(*(term.names for term in self.terms))

    @property
    def factors(self) -> list[str]:
        return sorted(self.names & self.levels.keys())

    @property
    def total_weight(self) -> str:
        return "sum_w" if self.weights else "n"

    def summed(self, terms: str) -> str:
        """The formula of a sum over the observations, each with its weight."""
        return f"sum(w * {terms})" if self.weights else f"sum({terms})"

    def written(self, column: Expr, is_entry: bool = False) -> str:
        """As LaTeX, with labels in the place of a factor's numbers."""

        def spell(node: Expr) -> str | None:
            if level := level_of(node, self.levels):
                return f"I({symbol_for(level[0], is_entry)} = {self.label(*level)})"
            return symbol_for(node.id, is_entry) if isinstance(node, Name) else None

        return latex(column, spell)

    def label(self, factor: str, code: int) -> str:
        return label_latex(self.levels[factor][code - 1])


def read_model(working: Working, request: Request, key: str) -> Model:
    """`key` is the option that holds it. Only a model to compare with may be without predictors."""
    text = request.options[key]
    if not isinstance(text, str) or text.count("~") != 1:
        raise SolveError(key, "write the model as response ~ predictors, such as y ~ x")
    for word in re.findall(NAME, text):  # a file's text column is known as one only once it has been named
        with suppress(SolveError):
            request.formula(key, word)
    left, right = (side.strip() for side in text.split("~"))
    reader = TermReader(key, working.levels, partial(_read, request, key))
    terms, has_intercept = reader.terms(right)
    columns = reader.columns(terms, has_intercept)
    may_be_empty = key == "versus" and has_intercept
    if not (columns or may_be_empty) or len(set(columns)) < len(columns):
        raise SolveError(key, f"a model needs from 1 to {MAX_TERMS} different predictors, such as y ~ x")
    cells = dict.fromkeys(tuple(factor.id for factor in reader.factors(term)) for term in terms)
    response = _read(request, key, left)
    if "given" not in request.options:
        for column in (response, *columns):
            if isinstance(column, Num) or working.kind_of(column) != "column":
                name = ", ".join(sorted(column.names)) or "a constant"
                raise SolveError(key, f"{name} is one number, and the model needs a column of values")
    return Model(response, tuple(columns), has_intercept, working.levels, tuple(filter(None, cells)))


def read_reduced(working: Working, request: Request, full: Model, method: str) -> Model:
    """The smaller model after `versus`."""
    reduced = read_model(working, request, "versus")
    if reduced.response != read_model(working, request, method).response:
        raise SolveError("versus", "both models need the same response. Write the same before each ~")
    if extra := sorted(name for name in reduced.names - full.names if working.data[name] == "column"):
        raise SolveError(
            "versus", f"the full model has no {extra[0]}. Write it after {method}, and the smaller one here"
        )
    if len(reduced.numbers) >= len(full.numbers):
        raise SolveError("versus", f"this model must have fewer coefficients than the one after {method}")
    return replace(reduced, response=full.response, weights=full.weights)


def _read(request: Request, key: str, text: str) -> Expr:
    # With summaries alone the model's columns do not exist, and only lend their names.
    if "given" in request.options and re.fullmatch(NAME, text):
        return Name(text)
    return request.formula(key, re.sub(r"\bI\(", "(", text))
