"""Reading a question's `choices`."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.formula.numbers import ZERO, Number
from grader.formula.tree import Call, Expr, Num
from grader.spec.markdown import without_latex
from grader.spec.reading import Names
from grader.spec.schema import OptionKeys
from grader.spec.source import Spot
from grader.spec.template import Template
from grader.spec.validation import validated

MAX_OPTIONS, MAX_LETTERED = 29, 26
_TRUTHS = {"true": "1", "false": "0", "yes": "1", "no": "0"}


@dataclass(frozen=True)
class Option:
    test: Expr | None  # None for else
    why: Template | None


def read_options(spot: Spot, written: Mapping[str, object], names: Names, has_several: bool) -> list[Option] | None:
    different = {without_latex(text).casefold() for text in written}
    if not 2 <= len(different) == len(written) <= (MAX_LETTERED if has_several else MAX_OPTIONS):
        spot.report("give two or more different options, each with its condition.")
        return None
    options: list[Option] = []
    for place, text in enumerate(written, 1):
        keys = validated(OptionKeys, spot[text], "when")
        if keys is None:
            continue
        why = names.template(spot[text], keys.why) if keys.why else None
        if keys.when != "else":
            test = names.formula(spot[text], _TRUTHS.get(keys.when.lower(), keys.when), "number")
            options += [Option(test, why)] if test else []
        elif place == len(written):
            options.append(Option(None, why))
        else:
            spot.report("only the last option's condition can be else.")
    return options if len(options) == len(written) else None


def first_that_holds(options: list[Option]) -> Expr:
    """A formula for the number of that option, or 0."""
    formula: Expr = Num(ZERO)
    for number, option in reversed(list(enumerate(options, 1))):
        found = Num(Number(number))
        formula = Call("if", (option.test, found, formula)) if option.test else found
    return formula


def each_by_itself(options: list[Option]) -> list[Expr]:
    """For each option, a formula for a choice between right (1) and not right (2). Else means none of the others."""
    tests = [option.test for option in options if option.test]
    if len(tests) < len(options):
        tests.append(Call("not", (Call("any", (Call("list", tuple(tests)),)),)))
    return [first_that_holds([Option(test, None), Option(None, None)]) for test in tests]
