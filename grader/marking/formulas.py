"""Formula answers, marked by trying them on fresh samples."""

import random
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain

from grader.formula.functions import AREAS, FUNCTIONS, QUANTILES
from grader.formula.kinds import kind_of
from grader.formula.numbers import ONE, Number, Undefined, unit
from grader.formula.parser import COMPARISONS, NUMBER, FormulaError, parse
from grader.formula.tree import CONSTANTS, Call, Expr, Name, Num
from grader.formula.values import Kind, Value
from grader.marking import notation
from grader.marking.characters import MAX_LENGTH, normalized
from grader.marking.foreign_functions import within_size
from grader.marking.frequencies import frequencies_of, over_observations
from grader.marking.notation_tokens import without_limits
from grader.spec.model import Question
from grader.spec.variant import Variant
from grader.working.evaluation import Evaluation

_SLOW = {"seq", "rep", "factorial", "choose", "cumsum", *AREAS, *QUANTILES}
_OPERATORS = {"+", "-", "*", "/", "^", "neg", "index", *COMPARISONS}
_FUNCTIONS = _OPERATORS | {name for name, each in FUNCTIONS.items() if each.help} - _SLOW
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
    """Its usual reading. There is none if that is wrong and another reading is right, as `Σx+1` may be."""
    if len(text) > MAX_LENGTH:
        return None
    readings = _readings(_last_side(text), variant, question)
    try:
        usual, samples = next(readings, None), Samples(variant, question)
        if usual is None or samples.agree(usual):
            return usual
        return None if any(map(samples.agree, readings)) else usual
    except FormulaError:
        return None


def _last_side(text: str) -> str:
    """In `λ = 1/x̄ = 0.19` the formula is `1/x̄`."""
    text = without_limits(normalized(text)).replace("<-", "=", 1 if re.match(r"[\w. ]+<- ", text) else 0)
    sides = re.split(r"(?<![<>=!])(?<!ddof)(?<!ddof )=(?!=)", text.rstrip(".;"))
    if len(sides) > 2 and re.fullmatch(rf" ?-?{NUMBER}", sides[-1]):
        sides.pop()
    return sides[-1].strip()


def _readings(text: str, variant: Variant, question: Question) -> Iterator[Expr]:
    working = variant.problem.working
    frequencies = frequencies_of(working)
    meanings = may_name(variant, question)
    if frequencies:
        meanings = {"f": frequencies, "freq": frequencies} | meanings
    vocabularies = _vocabularies(meanings)
    kinds = {name: working.kind_of(meaning) for name, meaning in vocabularies[0].items()}
    functions = _FUNCTIONS | (question.formula.calls() if question.formula else set())
    for tree in chain(_as_authors_write(text, kinds), notation.readings(text, kinds)):
        if not tree.calls() <= functions or any(map(_counts_from_zero, tree.walk())):
            continue
        formulas = list(dict.fromkeys(tree.bind(vocabulary) for vocabulary in vocabularies))
        if frequencies:
            yield from (over_observations(formula, working, frequencies) for formula in formulas)
        yield from formulas


def _as_authors_write(text: str, kinds: Mapping[str, Kind]) -> list[Expr]:
    """What is valid in the formula language has that meaning first."""
    try:
        tree = within_size(parse(text))
        return [tree] if tree.names <= kinds.keys() and kind_of(tree, kinds) == "number" else []
    except FormulaError:
        return []


def _vocabularies(meanings: Mapping[str, Expr]) -> list[dict[str, Expr]]:
    """The names with their usual meanings, and with the others that they have.

    S_xy is a sum of products and s_xy a covariance, but students do not always mind the case.
    """
    sums = {name: meanings[name] for name in ("sxx", "sxy", "syy") if name in meanings}
    divided = {name: Call("/", (total, Call("-", (meanings["n"], Num(ONE))))) for name, total in sums.items()}
    spellings = {"ssxx": "sxx", "ssx": "sxx", "ssyy": "syy", "ssy": "syy", "ssxy": "sxy", "spxy": "sxy"}
    usual = {spelling: sums[name] for spelling, name in spellings.items() if name in sums} | dict(meanings)
    lowered = {f"s_{name[1:]}": name for name in sums if f"s_{name[1:]}" not in meanings}
    by_case = {spelling: divided[name] for spelling, name in lowered.items()}
    as_sums = {spelling: sums[name] for spelling, name in lowered.items()}
    return [usual | by_case, usual | as_sums, usual | by_case | divided]


def _counts_from_zero(node: Expr) -> bool:
    """Python's x[0] and x[-1], beside which x[1] would be in doubt."""
    if not isinstance(node, Call) or node.function != "index":
        return False
    place = node.arguments[1]
    return (isinstance(place, Num) and place.value < 1) or (isinstance(place, Call) and place.function == "neg")


class Samples:
    """Other data of other sizes for the same problem, on which its answer exists."""

    def __init__(self, variant: Variant, question: Question) -> None:
        self._variant, self._question, self._key = variant, question, question.key

    def drawn(self) -> list[Evaluation]:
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
            yield fresh | self._total_frequency(fresh)

    def _total_frequency(self, fresh: dict[str, Value]) -> dict[str, Value]:
        """An author's own `n` must keep counting the observations in a frequency table."""
        variant, working = self._variant, self._variant.problem.working
        frequencies = frequencies_of(working)
        if not frequencies or variant.data.get("n") != sum(frequencies.evaluate(variant.evaluation)):
            return {}
        try:
            return {"n": sum(frequencies.evaluate(Evaluation(working, fresh)))}
        except Undefined:
            return {}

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
            for evaluation in _evaluations(self._variant, self._question):
                expected = (evaluation.overriding(overrides) if overrides else evaluation).value(self._key)
                if abs(formula.evaluate(evaluation) - expected) > abs(expected) * _AGREEMENT:
                    return False
        except Undefined:
            return False
        return True


@lru_cache(maxsize=1)
def _evaluations(variant: Variant, question: Question) -> list[Evaluation]:
    """Reading an answer and then marking it take the same samples."""
    return Samples(variant, question).drawn()
