"""Formula answers, marked by trying them on fresh samples."""

import random
import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from grader.formula.functions import AREAS, FUNCTIONS, QUANTILES
from grader.formula.numbers import Number, Undefined, unit
from grader.formula.parser import COMPARISONS, FormulaError, parse
from grader.formula.tree import CONSTANTS, Call, Expr, Name
from grader.formula.values import Value
from grader.marking.typed import ARITHMETIC, MAX_LENGTH, normalized
from grader.spec.model import Question
from grader.spec.variant import Variant
from grader.working.evaluation import Evaluation

_SLOW = {"seq", "rep", "factorial", "choose", "cumsum", *AREAS, *QUANTILES}
_FUNCTIONS = ARITHMETIC | {"index", *COMPARISONS} | {name for name, each in FUNCTIONS.items() if each.help} - _SLOW
_SIZES = (3, 4, 5, 7, 10, 13, 6, 9, 16, 21, 8, 30)
_SAMPLES = 8
_AGREEMENT = unit(9)


def may_name(variant: Variant, question: Question) -> dict[str, Expr]:
    """Every sample has a size and a mean, with or without a solver."""
    working = variant.problem.working
    columns = [name for name in question.may_name if working.data.get(name) == "column"]
    means = {f"{name}bar": Call("mean", (Name(name),)) for name in columns}
    return {**CONSTANTS, "n": Call("count", (Name(columns[0]),)), **means, **question.may_name}


def read_formula(text: str, variant: Variant, question: Question) -> Expr | None:
    if len(text) > MAX_LENGTH:
        return None
    meanings = may_name(variant, question)
    text = normalized(re.sub(r"([a-zA-Z])[\u0304\u0305]", r"\1bar", text.replace("ȳ", "ybar")))
    text = re.split(r"(?<![<>=!])=(?!=)", text)[-1].replace("\\", "")
    text = re.sub(r"\[(?!\w+\])([^\[\]]*)\]", r"(\1)", text)
    text = re.sub(r"\b([a-zA-Z])_?(?:\(\(([n1])\)\)|\(([n1])\))", lambda found: _order_statistic(found, meanings), text)
    text = re.sub(r"\b([a-zA-Z])[_ -]bar\b", r"\1bar", re.sub(r"\bbar ?\(([a-zA-Z])\)", r"\1bar", text))
    text = re.sub(r"(?<=[Σ∑])(?=\w)", " ", text).replace("Σ", " sum").replace("∑", " sum")
    text = re.sub(r"\b\w+", lambda found: _known_name(found[0], meanings), text)
    text = re.sub(r"\b(ln|log) +(\w+)", r"\1(\2)", text)
    text = re.sub(r"\bsum +(ln\(\w+\)|log\(\w+\)|\w+(?: ?\^ ?\(?\d\)?)?)(?![\w(])", r"sum(\1)", text)
    text = re.sub(r"(?<![\w.])([\d.]+) ?(?=[^\W\deE]|\()|(\)) ?(?=[\w(])", r"\1\2*", text)
    text = re.sub(r"\b(\w+)( ?\(| (?=\w))", lambda found: _product(found, meanings), text)
    try:
        tree = parse(text)
        if not (tree.names <= meanings.keys() and tree.calls() <= _FUNCTIONS):
            return None
        formula = tree.bind(meanings)
        return formula if variant.problem.working.kind_of(formula) == "number" else None
    except FormulaError:
        return None


def _known_name(word: str, meanings: Mapping[str, Expr]) -> str:
    """X, x_i and xi are the column x."""
    spellings = (word, word.lower(), re.sub(r"_?i$", "", word), re.sub(r"_?i$", "", word.lower()))
    return next((each for each in spellings if each in meanings or each in FUNCTIONS), word)


def _order_statistic(found: re.Match[str], meanings: Mapping[str, Expr]) -> str:
    """x_(n) is the largest value."""
    column = found[1].lower()
    is_column = column in meanings and column != "n"
    return f"{'max' if 'n' in found.groups() else 'min'}({column})" if is_column else found[0]


def _product(found: re.Match[str], meanings: Mapping[str, Expr]) -> str:
    is_value = found[1] in meanings and found[1] not in _FUNCTIONS
    return f"{found[1]}*{found[2]}" if is_value else found[0]


class Samples:
    """Other data of other sizes for the same problem, on which its answer exists."""

    def __init__(self, variant: Variant, question: Question) -> None:
        self._variant, self._key = variant, question.key

    @cached_property
    def _evaluations(self) -> list[Evaluation]:
        working, found = self._variant.problem.working, [self._variant.evaluation]
        for data in self._resampled():
            evaluation = Evaluation(working, data)
            try:
                evaluation.require(working.conditions)
                evaluation.value(self._key)
            except Undefined:
                continue
            found.append(evaluation)
            if len(found) > _SAMPLES:
                break
        return found

    def _resampled(self) -> Iterator[dict[str, Value]]:
        """Values between the student's own stay within the support, whatever the distribution."""
        data, chance = self._variant.data, random.Random(0)
        lengths = sorted({len(value) for value in data.values() if type(value) is tuple})
        sizes = self._size_names()
        for size in _SIZES * 3:
            fresh = dict(data)
            for extra, length in enumerate(lengths):
                rows = chance.choices(range(length), k=size + extra)
                for name, value in data.items():
                    if type(value) is tuple and len(value) == length:
                        is_whole = all(each.denominator == 1 for each in value)
                        shares = [Number(0 if is_whole else chance.randrange(100), 400) for _ in rows]
                        pairs = zip(rows, shares, strict=True)
                        fresh[name] = tuple(value[r] + (chance.choice(value) - value[r]) * s for r, s in pairs)
                    elif name in sizes and value == length:
                        fresh[name] = Number(len(rows))
            yield fresh

    def _size_names(self) -> set[str]:
        """`n`, and whatever else says how many values to draw."""
        recipe = self._variant.problem.recipe
        draws = [
            node
            for entry in recipe.entries
            for node in entry.formula.walk()
            if isinstance(node, Call) and node.function not in FUNCTIONS
        ]
        return {"n"}.union(*(draw.arguments[-1].names for draw in draws if draw.arguments))

    def agree(self, formula: Expr, overrides: Mapping[str, Expr] = {}) -> bool:
        """Whether it gives the answer on every sample, or with `overrides`, a wrong method's result."""
        try:
            for evaluation in self._evaluations:
                expected = (evaluation.overriding(overrides) if overrides else evaluation).value(self._key)
                if abs(formula.evaluate(evaluation) - expected) > abs(expected) * _AGREEMENT:
                    return False
        except Undefined:
            return False
        return True
