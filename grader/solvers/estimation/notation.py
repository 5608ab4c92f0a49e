"""Steps that read a declaration's formulas: over a frequency table if there is one, and into LaTeX."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from grader.content import Block, Equation, Prose
from grader.formula.latex import latex
from grader.formula.parser import parse
from grader.formula.tree import CONSTANTS, Call, Expr, Name
from grader.phrases import Phrases
from grader.solvers.distributions.declaration import Statistic
from grader.solvers.estimation.model import Model
from grader.solvers.steps import Steps
from grader.working.graph import Condition, Derivation, Working


class ModelSteps(Steps):
    def __init__(self, working: Working, prefix: str, say: Phrases, model: Model) -> None:
        super().__init__(working, prefix, say)
        self.phrases, self.model, self.distribution = say, model, model.distribution
        # By short name, for derivations, where a parameter is a variable and not yet an estimate.
        self.symbols = {parameter.name: parameter.symbol for parameter in self.distribution.parameters}

    def _tree(self, text: str) -> Expr:
        return parse(text) if self.model.frequencies is None else _weighted(parse(text))

    def formula(self, text: str | Expr) -> Expr:
        return self.meaning(text, {}) if isinstance(text, str) else text

    def meaning(self, text: str, meanings: Mapping[str, Expr], is_weighted: bool = True) -> Expr:
        """A formula in which some names stand for other things than usual."""
        tree = self._tree(text) if is_weighted else parse(text)
        own = {name: Name(self.key(name)) for name in tree.names}
        return tree.bind({**own, **CONSTANTS, **self.borrowed, **meanings})

    def written(self, text: str, **symbols: str) -> str:
        """A formula, or several joined by =, as LaTeX."""

        def spell(node: Expr) -> str | None:
            if not isinstance(node, Name):
                return None
            return symbols.get(node.id) or self.symbols.get(node.id) or self.working.symbol(self.key(node.id))

        return " = ".join(latex(self._tree(side).bind(CONSTANTS), spell) for side in text.split(" = "))

    def sentence(self, phrase: str, **symbols: str) -> str:
        """With each formula in backticks typeset."""
        return re.sub(r"`([^`]+)`", lambda found: f"${self.written(found[1], **symbols)}$", self.say(phrase))

    def blocks(self, lines: Iterable[str]) -> list[Block]:
        return [
            Equation(self.written(line[2:])) if line.startswith("$$") else Prose(self.sentence(line))
            for line in lines
            if line
        ]

    def also_needs(self, name: str, conditions: Iterable[Condition]) -> None:
        declared = self._declared[self.key(name)]
        self._declared[declared.name] = replace(declared, needs=(*declared.needs, *conditions))

    def add_statistic(
        self,
        statistic: Statistic,
        is_summary: bool,
        needs: Mapping[str, str] = {},
        derivations: Sequence[Derivation] = (),
    ) -> None:
        symbol = statistic.symbol.replace("{x}", self.symbols["letter"]) or self.written(statistic.formula)
        self.symbols[statistic.name] = symbol
        why = "" if statistic.symbol else "Add up over the sample."
        self.add(
            statistic.name, statistic.formula, symbol, statistic.label, why, also=statistic.also,
            low=statistic.low, needs=needs, derivations=derivations, exact=statistic.is_exact,
            silent=statistic.is_silent, summary=is_summary,
        )  # fmt: skip


def _weighted(node: Expr) -> Expr:
    """A sum over the observations is one over the table, with each term counted as often as it occurs."""
    node = node.rebuilt(_weighted)
    if not isinstance(node, Call) or node.function not in ("sum", "prod"):
        return node
    terms, counts = node.arguments[0], Name("freq")
    if node.function == "sum" and terms.names.isdisjoint(["x", "x_observed"]):
        return node
    counted = Call("*", (counts, terms)) if node.function == "sum" else Call("^", (terms, counts))
    return Call(node.function, (counted,))
