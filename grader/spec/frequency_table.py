"""What an author's formula means where the sample is a frequency table."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.formula.functions import FUNCTIONS
from grader.formula.parser import parse
from grader.formula.tree import Call, Expr, Name
from grader.working.graph import Working

_VARIANCE = "sum(f * (a - sum(f * a) / sum(f))^2) / (sum(f) - 1)"
# Summaries of the values a, each of which occurs f times. A table may count more observations than a column can hold.
WEIGHTED = {
    "sum": "sum(f * a)",
    "prod": "prod(a^f)",
    "count": "sum(f)",
    "mean": "sum(f * a) / sum(f)",
    "var": _VARIANCE,
    "sd": f"sqrt({_VARIANCE})",
    "min": "min(rep(a, f > 0))",
    "max": "max(rep(a, f > 0))",
    "median": "median(rep(a, f))",
}
_SOLVERS_OWN = {"mean": "xbar", "var": "s2", "sd": "s"}


@dataclass
class FrequencyTable:
    """Its formulas are in the author's names."""

    working: Working
    meanings: Mapping[str, Expr]
    method: str
    values: Expr
    counts: Expr
    doubts: list[str] = field(default_factory=list)

    def over_observations(self, formula: Expr) -> Expr:
        """`mean(x)` counts each value as often as it occurs. `sum(x)` may mean that or not, and is noted as a doubt."""
        node = formula.rebuilt(self.over_observations)
        if isinstance(node, Call) and node.function == "quantile" and node.arguments:
            terms, *others = node.arguments
            return Call("quantile", (Call("rep", (terms, self.counts)), *others)) if self._is_of_values(terms) else node
        if not isinstance(node, Call) or node.function not in WEIGHTED or len(node.arguments) != 1:
            return node
        function, terms = node.function, node.arguments[0]
        columns = _columns(terms, self.working, self.meanings)
        own = _columns(self.values, self.working, self.meanings)
        if function in ("sum", "prod") and columns == own:
            self.doubts.append(function)
        if function in ("sum", "prod", "count") or (function in ("min", "max") and terms != self.values):
            return node
        if terms == self.values and function in _SOLVERS_OWN:  # so that answers to it follow through
            return Name(f"{self.method}.{_SOLVERS_OWN[function]}")
        return parse(WEIGHTED[function]).bind({"a": terms, "f": self.counts}) if self._is_of_values(terms) else node

    def _is_of_values(self, terms: Expr) -> bool:
        behind = _data_behind(_columns(terms, self.working, self.meanings), self.working)
        return behind == _columns(self.values, self.working, self.meanings)


def _columns(formula: Expr, working: Working, meanings: Mapping[str, Expr] | None = None) -> set[str]:
    """The columns that it takes entry by entry."""
    if isinstance(formula, Name):
        meant = formula if meanings is None else meanings.get(formula.id)
        return {meant.id} if isinstance(meant, Name) and working.kind(meant.id) == "column" else set()
    function = FUNCTIONS.get(formula.function) if isinstance(formula, Call) else None
    if function and function.gives == "number":
        return set()
    return set().union(*(_columns(each, working, meanings) for each in formula.children))


def _data_behind(columns: set[str], working: Working) -> set[str]:
    steps = [working.quantities[name] for name in columns if name not in working.data]
    return (columns & working.data.keys()).union(*(_data_behind(_columns(s.formula, working), working) for s in steps))
