"""The worked solution: for each question in turn, the steps that it needs and that are not yet shown."""

from collections.abc import Iterator

from grader.content import Block, Equation, Prose
from grader.formula.numbers import Undefined
from grader.formula.tree import Call, Expr
from grader.phrases import Phrases
from grader.working.display import Display, Step, symbolic
from grader.working.evaluation import Evaluation
from grader.working.graph import Quantity
from grader.working.tables import iterations, summed, table_of_terms


class Solution:
    """Remembers what one key has shown for one problem."""

    def __init__(self, evaluation: Evaluation, say: Phrases, derivations: bool) -> None:
        self._evaluation, self._say, self._with_derivations = evaluation, say, derivations
        self._working = evaluation.working
        self._shown: set[object] = set(self._working.data)
        self.steps: list[Step] = []

    def of(self, name: str, decimals: int, is_choice: bool = False) -> list[Block]:
        display = Display(self._evaluation, decimals, self._say)
        waiting = [each for each in self._working.steps_for([name]) if each.name not in self._shown]
        if not waiting:
            return [Equation(display.step(self._working.quantities[name], decimals).latex)]
        leading = [each for each in waiting if any(derivation.leads for derivation in each.derivations)]
        blocks = [block for quantity in leading for block in self._derivations(quantity)]
        for place, quantity in enumerate(waiting):
            is_asked = quantity.name == name
            blocks += self._derivations(quantity)
            if is_asked and is_choice:
                blocks += _decision(display, quantity.formula)
            elif is_asked or not quantity.is_silent:
                blocks += self._step(display, waiting[place:], decimals if is_asked else None)
            self._shown.add(quantity.name)
        return [*blocks, *self._key_figures(display)]

    def derivation_of(self, name: str) -> list[Block]:
        """For a question that asks for the formula, and no number."""
        return [block for quantity in self._working.steps_for([name]) for block in self._derivations(quantity)]

    def _derivations(self, quantity: Quantity) -> Iterator[Block]:
        for derivation in quantity.derivations if self._with_derivations else ():
            if derivation not in self._shown:
                self._shown.add(derivation)
                yield from derivation.blocks

    def _step(self, display: Display, waiting: list[Quantity], decimals: int | None) -> Iterator[Block]:
        quantity = waiting[0]
        is_said_in_prompt = decimals is not None and quantity.why.lower() == f"{quantity.label.lower()}:"
        if quantity.why and not is_said_in_prompt:
            yield Prose(quantity.why)
        if any(terms not in self._shown for terms in summed(self._working, quantity.name)):
            # One table serves every sum ahead whose terms can already be worked out.
            ahead = [terms for each in waiting for terms in summed(self._working, each.name)]
            totals = [terms for terms in ahead if terms not in self._shown and terms.names <= self._shown]
            self._shown.update(totals)
            yield from table_of_terms(display, tuple(dict.fromkeys(totals)))
        if quantity.is_iterated:
            yield from iterations(display, quantity)
        try:
            step = display.step(quantity, decimals)
        except Undefined:
            return  # only the branch of an `if` that was not taken
        self.steps.append(step)
        if " = " in step.latex or step.result:  # a matrix too large to print may have nothing to show
            yield Equation(step.latex)

    def _key_figures(self, display: Display) -> Iterator[Block]:
        for key_figure in self._working.key_figures:
            if key_figure not in self._shown and self._shown.issuperset(key_figure.after):
                self._shown.add(key_figure)
                try:
                    yield from list(key_figure.blocks(display))
                except Undefined:
                    continue  # an extra must not block what was asked


def _decision(display: Display, formula: Expr) -> Iterator[Block]:
    """Each condition in turn, down to the one that holds."""
    while isinstance(formula, Call) and formula.function == "if":
        test, _, formula = formula.arguments
        is_met = bool(test.evaluate(display.evaluation))
        written = f"${symbolic(display.working, test)}$"
        if is_met:
            yield Prose(display.say("The condition {test} holds here:", test=written))
        else:
            yield Prose(display.say("The condition {test} does not hold here:", test=written))
        yield Equation(display.substitution(test if is_met else _negated(test), 0))
        if is_met:
            return


def _negated(test: Expr) -> Expr:
    opposites = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "==", "and": "or", "or": "and"}
    if not isinstance(test, Call) or test.function not in opposites:
        return Call("not", (test,))
    is_logic = test.function in ("and", "or")
    return Call(opposites[test.function], tuple(map(_negated, test.arguments)) if is_logic else test.arguments)
