"""What a student's formula means where the sample is a frequency table."""

from grader.formula.functions import FUNCTIONS
from grader.formula.parser import parse
from grader.formula.tree import Call, Expr, Name
from grader.marking.foreign_functions import within_size
from grader.spec.frequency_table import WEIGHTED
from grader.working.graph import Working


def frequencies_of(working: Working) -> Name | None:
    return next((Name(key) for key in working.quantities if key.endswith(".freq") and key != "ask.freq"), None)


def over_observations(formula: Expr, working: Working, frequencies: Name) -> Expr:
    """`Σx` counts each value as often as it occurs. `Σfx` names the frequencies itself, and so goes over the rows."""

    def names_frequencies(terms: Expr) -> bool:
        if isinstance(terms, Name):
            return working.origin(terms.id) == working.origin(frequencies.id)
        is_summary = isinstance(terms, Call) and FUNCTIONS[terms.function].gives == "number"
        return not is_summary and any(map(names_frequencies, terms.children))

    def weighted(node: Expr) -> Expr:
        node = node.rebuilt(weighted)
        if not isinstance(node, Call) or node.function not in WEIGHTED or len(node.arguments) != 1:
            return node
        (terms,) = node.arguments
        if working.kind_of(terms) != "column" or names_frequencies(terms):
            return node
        return within_size(parse(WEIGHTED[node.function]).bind({"a": terms, "f": frequencies}))

    return weighted(formula)
