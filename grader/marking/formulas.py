"""Reading a formula answer in the names that its question allows."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain

from grader.formula.functions import AREAS, FUNCTIONS, QUANTILES
from grader.formula.kinds import kind_of
from grader.formula.numbers import ONE
from grader.formula.parser import COMPARISONS, NUMBER, FormulaError, parse
from grader.formula.tree import Call, Expr, Num
from grader.formula.values import Kind
from grader.marking import notation
from grader.marking.characters import MAX_LENGTH, normalized
from grader.marking.foreign_functions import within_size
from grader.marking.frequencies import frequencies_of, over_observations
from grader.marking.notation_tokens import without_limits
from grader.marking.trials import Trials
from grader.spec.model import FormulaAnswer

_SLOW = {"seq", "rep", "factorial", "choose", "cumsum", *AREAS, *QUANTILES}
_OPERATORS = {"+", "-", "*", "/", "^", "neg", "index", *COMPARISONS}
_FUNCTIONS = _OPERATORS | {name for name, each in FUNCTIONS.items() if each.help} - _SLOW
_COUNTING = {"factorial", "choose"}
_ANY_CONSTANT = re.compile(r" ?[-+] ?((?i:const(?:ants?)?)|[cCK])\.?(?: ?\([a-zA-Z_, ]*\))?$")


def read_formula(text: str, trials: Trials) -> Expr | None:
    """Its usual reading. There is none if that is wrong and another reading is right, as `Σx+1` may be."""
    readings = _all_readings(text, trials.answer)
    try:
        usual = next(readings, None)
        if usual is None or trials.is_right(usual):
            return usual
        return None if any(map(trials.is_right, readings)) else usual
    except FormulaError:
        return None


def usual_reading(text: str, answer: FormulaAnswer) -> Expr | None:
    """It does not depend on whether the formula is right."""
    try:
        return next(_all_readings(text, answer), None)
    except FormulaError:
        return None


def _all_readings(text: str, answer: FormulaAnswer) -> Iterator[Expr]:
    if len(text) <= MAX_LENGTH:
        yield from _readings(_without_constant(_last_side(text), answer), answer)


def _last_side(text: str) -> str:
    """In `λ = 1/x̄ = 0.19` the formula is `1/x̄`."""
    text = without_limits(normalized(text)).replace("<-", "=", 1 if re.match(r"[\w. ]+<- ", text) else 0)
    sides = re.split(r"(?<![<>=!])(?<!ddof)(?<!ddof )=(?!=)", text.rstrip(".;"))
    if len(sides) > 2 and re.fullmatch(rf" ?-?{NUMBER}", sides[-1]):
        sides.pop()
    return sides[-1].strip()


def _without_constant(text: str, answer: FormulaAnswer) -> str:
    """Where terms may be dropped, `+ const` may stand for them."""
    found = _ANY_CONSTANT.search(text)
    return text[: found.start()] if found and answer.parameters and found[1] not in answer.may_name else text


def _readings(text: str, answer: FormulaAnswer) -> Iterator[Expr]:
    working = answer.working
    frequencies = frequencies_of(working)
    meanings = dict(answer.may_name)
    if frequencies:
        meanings = {"f": frequencies, "freq": frequencies} | meanings
    vocabularies = _vocabularies(meanings)
    kinds = {name: working.kind_of(meaning) for name, meaning in vocabularies[0].items()}
    functions = _FUNCTIONS | answer.written.calls() | (_COUNTING if answer.variables else set())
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
    sums = {name: meanings[name] for name in ("sxx", "sxy", "syy") if name in meanings and "n" in meanings}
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
