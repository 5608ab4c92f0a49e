"""Whether the conditions of a choice are something that a student could work through."""

import re
from functools import lru_cache

from grader.formula.parser import NAME
from grader.formula.tree import Call
from grader.spec.model import Problem, Question
from grader.spec.variant import Variant

# A tag with words or a condition in it chooses what to print, and does not print the numbers that it names.
_PRINTING_TAG = re.compile(r"""\{\{((?:(?!\}\}|\bif\b)[^"'])*)\}\}""")


def shows_reasoning(variant: Variant, choice: Question) -> bool:
    """`p_b1 < 0.05` does. `true` does not, and nor does `kind == 1` where kind only decides which plot is drawn."""
    working, problem = variant.working, variant.problem
    formula, seen = working.quantities[choice.key].formula, _seen(problem)
    # What the sheet gives in the place of its data is data of this working only.
    seen |= working.data.keys() - problem.working.data.keys()
    while isinstance(formula, Call) and formula.function == "if":
        test, _, formula = formula.arguments
        behind = working.data_behind(test.names)
        unseen = [problem.recipe.by_name.get(name) for name in behind - seen]
        if behind.isdisjoint(seen) or any(entry is None or entry.is_random for entry in unseen):
            return False
    return True


@lru_cache(maxsize=256)
def _seen(problem: Problem) -> frozenset[str]:
    """The data that the sheet prints or plots, and those that are worked out from these alone."""
    working, templates = problem.working, [problem.text, *(question.prompt for question in problem.questions)]
    stated = " ".join([*working.conventions, *working.conventions_of.values(), *(each.source for each in templates)])
    printed = set(re.findall(NAME, " ".join(_PRINTING_TAG.findall(stated))))
    seen = working.data_behind(re.findall("⟦(.*?)⟧", stated))
    for name in frozenset().union(*(template.names for template in templates)):
        behind = working.data_behind(problem.names[name].names)
        columns = {each for each in behind if working.data[each] == "column"}
        seen |= columns | (behind & printed)
    for entry in problem.recipe.entries:
        is_fixed_column = working.data[entry.name] == "column" and not entry.is_random
        if is_fixed_column or (not entry.is_drawn and entry.formula.names and entry.formula.names <= seen):
            seen.add(entry.name)
    return frozenset(seen)
