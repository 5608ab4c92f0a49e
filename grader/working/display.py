"""One step as a reader sees it: formula, substitution and result."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from grader.formula.evaluate import Scope
from grader.formula.labels import label_latex, label_of, levels_of
from grader.formula.latex import with_symbols
from grader.formula.numbers import (
    Number,
    Undefined,
    decimals_for,
    exact_decimals,
    fixed,
    magnitude,
    round_to,
    trimmed,
    unit,
)
from grader.formula.tree import Call, Expr, Name
from grader.formula.values import Matrix, Value
from grader.phrases import Phrases
from grader.working.evaluation import Evaluation
from grader.working.graph import Quantity, Working

_SIGNIFICANT = 5
_MAX_EXTRA_DIGITS = 40
_MAX_MATRIX = 5
_MIN_MATRIX_DIGITS, _MAX_MATRIX_DIGITS = 4, 12
_WHOLE_MATRIX_DECIMALS = 4
_GROUPING_AND_SPACE = re.compile(r"[{} ]|\\,")


@dataclass(frozen=True)
class Step:
    name: str
    explanation: str
    symbol: str
    formula: str
    substitution: str
    result: str
    is_rounded: bool
    other_symbols: tuple[str, ...] = ()  # of the steps that only rename this one

    def also_called(self, symbols: Sequence[str]) -> "Step":
        return replace(self, other_symbols=tuple(symbols)) if symbols else self

    @property
    def general_latex(self) -> str:
        """Without this student's numbers."""
        return " = ".join(_distinct([*self.other_symbols, self.symbol, self.formula]))

    @property
    def latex(self) -> str:
        sides = _distinct([*self.other_symbols, self.symbol, self.formula, self.substitution])
        if not self.result or self.result in sides:
            return " = ".join(sides)
        return " = ".join(sides) + (r" \approx " if self.is_rounded else " = ") + self.result


def _distinct(sides: list[str]) -> list[str]:
    return list({_GROUPING_AND_SPACE.sub("", side): side for side in sides if side}.values())


def number_latex(value: Number, decimals: int) -> str:
    """Very small numbers get a power of ten, where zeros would have to be counted."""
    if not value or abs(value) >= unit(5):
        return trimmed(value, decimals)
    power = magnitude(value)
    return rf"{trimmed(value * unit(power), max(decimals + power, 0))} \times 10^{{{power}}}"


@lru_cache(maxsize=4096)
def symbolic(working: Working, formula: Expr) -> str:
    return with_symbols(formula, working.symbol)


@lru_cache(maxsize=4096)
def _calculation(working: Working, formula: Expr) -> tuple[Expr, tuple[Expr, ...]]:
    """The formula as it is typed into a calculator, with blanks "0", "1" …, and what fills the blanks."""
    blanks: list[Expr] = []

    def with_blanks(node: Expr) -> Expr:
        if _is_typed_in(working, node):
            if node not in blanks:
                blanks.append(node)
            return Name(str(blanks.index(node)))
        return node.rebuilt(with_blanks)

    return with_blanks(formula), tuple(blanks)


def _is_typed_in(working: Working, node: Expr) -> bool:
    if isinstance(node, Name):
        return working.kind(node.id) == "number"
    is_number = working.kind_of(node) == "number"
    return is_number and any(working.kind_of(child) != "number" for child in node.children)


def _rounded(matrix: Matrix, digits: int) -> Matrix:
    return [[round_to(entry, decimals_for(entry, 0, digits)) for entry in row] for row in matrix]


def _matrix_latex(rows: Matrix) -> str:
    """Its entries are printed whole."""
    lines = (" & ".join(number_latex(entry, exact_decimals(entry, 60) or 0) for entry in row) for row in rows)
    body = r" \\ ".join(lines)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def _agree(found: Value, expected: Value, decimals: int) -> bool:
    """To the asked decimals, and to three digits where those show fewer."""
    if isinstance(expected, list | tuple):
        return all(_agree(one, other, decimals) for one, other in zip(found, expected, strict=True))
    return bool(abs(found - expected) <= min(unit(decimals) / 2, abs(expected) * unit(3)) or not expected)


class Display:
    """Prints a student's values for a reader who was asked for so many decimals."""

    def __init__(self, evaluation: Evaluation, decimals: int, say: Phrases) -> None:
        self.evaluation, self.decimals, self.say = evaluation, decimals, say
        self.working = evaluation.working

    def places(self, value: Number) -> int:
        """Intermediate results carry more digits than the answer."""
        if abs(value) < unit(5):
            return decimals_for(value, 0, _SIGNIFICANT)
        return decimals_for(value, min(self.decimals, 6) + 1, _SIGNIFICANT)

    def number(self, value: Number) -> str:
        return number_latex(value, self.places(value))

    def cell(self, value: Number) -> str:
        text = self.number(value)
        return f"${text}$" if "times" in text else text

    def column(self, values: Sequence[Number]) -> list[str]:
        """Cells with the same decimals all the way down."""
        largest = max(map(abs, values))
        if 0 < largest < unit(5):
            return [self.cell(value) for value in values]
        most = decimals_for(largest, min(self.decimals, 6) + 1, 4)
        needed = [exact_decimals(value, most) for value in values]
        decimals = max(most if each is None else each for each in needed)
        return [fixed(value, decimals) for value in values]

    def _printed_matrix(self, name: str) -> Matrix:
        """Whole if its entries are short, as sums of data are. Else with the fewest digits that the next steps need."""
        values, matrix = self.evaluation.values, self.evaluation.value(name)
        if all(exact_decimals(entry, _WHOLE_MATRIX_DECIMALS) is not None for row in matrix for entry in row):
            return list(matrix)
        quantities = self.working.quantities.values()
        steps = [each for each in quantities if name in each.formula.names and each.name in values]
        for digits in range(_MIN_MATRIX_DIGITS, _MAX_MATRIX_DIGITS):
            rounded = _rounded(matrix, digits)
            scope = Scope({name: rounded}, self.evaluation)
            with suppress(Undefined):
                results = [(each.formula.evaluate(scope), values[each.name]) for each in steps if not each.is_iterated]
                if all(_agree(found, expected, self.decimals) for found, expected in results):
                    return rounded
        return _rounded(matrix, _MAX_MATRIX_DIGITS)

    def step(self, quantity: Quantity, asked_decimals: int | None = None) -> Step:
        value = self.evaluation.value(quantity.name)
        # Nobody writes a formula for counting the observations.
        is_count = isinstance(quantity.formula, Call) and quantity.formula.function == "count"
        formula = "" if is_count or quantity.is_iterated else symbolic(self.working, quantity.formula)
        substitution, result, is_rounded = "", "", False
        if quantity.kind == "matrix":
            if max(len(value), len(value[0])) <= _MAX_MATRIX:
                printed = self._printed_matrix(quantity.name)
                result, is_rounded = _matrix_latex(printed), printed != value
        elif quantity.kind == "column":
            _, blanks = _calculation(self.working, quantity.formula)
            texts = [self.number(blank.evaluate(self.evaluation)) for blank in blanks]
            substitution = self._filled(quantity.formula, texts)
        else:
            decimals = self.places(value) if asked_decimals is None else asked_decimals
            result = number_latex(value, decimals) if asked_decimals is None else trimmed(value, decimals)
            needed = exact_decimals(value, decimals)
            is_rounded = needed is None
            # An exact 291.6 is plain enough from a calculator's 291.6004.
            decimals = decimals if needed is None else min(decimals, needed + 2)
            calculation, _ = _calculation(self.working, quantity.formula) if formula else (Name(""), ())
            if not isinstance(calculation, Name):
                substitution = self.substitution(quantity.formula, decimals)
        return Step(quantity.name, quantity.why, quantity.symbol, formula, substitution, result, is_rounded)

    def substitution(self, formula: Expr, decimals: int) -> str:
        """With as many digits as it takes for a calculator to give the printed result."""
        calculation, blanks = _calculation(self.working, formula)
        values = [blank.evaluate(self.evaluation) for blank in blanks]
        places = [self._given_places(blank, value) for blank, value in zip(blanks, values, strict=True)]
        printed = round_to(formula.evaluate(self.evaluation), decimals)
        for extra in range(_MAX_EXTRA_DIGITS):
            typed = {str(i): round_to(value, places[i] + extra) for i, value in enumerate(values)}
            try:
                if round_to(calculation.evaluate(Scope(typed)), decimals) == printed:
                    texts = [number_latex(value, places[i] + extra) for i, value in enumerate(values)]
                    return self._filled(formula, texts)
            except Undefined:
                continue
        # A result exactly on a tie cannot be reached from rounded values, but it can from fractions.
        return self._filled(formula, [self._fraction(value) for value in values])

    def _given_places(self, blank: Expr, value: Number) -> int:
        """Data are copied whole."""
        is_datum = isinstance(blank, Name) and self.working.is_datum(blank.id)
        whole = exact_decimals(value, 30) if is_datum else None
        return self.places(value) if whole is None else whole

    def _fraction(self, value: Number) -> str:
        if exact_decimals(value, 12) is not None or value.denominator > 10**15:
            return trimmed(value, 12)
        return rf"{'-' * (value < 0)}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"

    def _filled(self, formula: Expr, numbers: Sequence[str]) -> str:
        calculation, blanks = _calculation(self.working, formula)
        texts = list(numbers)
        for place, blank in enumerate(blanks):
            if levels := levels_of(blank, self.working.levels):
                texts[place] = label_latex(label_of(blank.evaluate(self.evaluation), levels))
        return with_symbols(calculation, lambda name: texts[int(name)] if name.isdigit() else self.working.symbol(name))
