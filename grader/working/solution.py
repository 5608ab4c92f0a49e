"""The worked solution: for each question in turn, the steps that it needs and that are not yet shown."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from grader.content import Block, Equation, Plot, Prose
from grader.formula.latex import with_symbols
from grader.formula.numbers import Undefined
from grader.formula.tree import Call, Expr
from grader.phrases import Phrases
from grader.working.display import Display, Step
from grader.working.evaluation import Evaluation
from grader.working.explained import Explained, argument_of, split_derivation
from grader.working.graph import Quantity
from grader.working.tables import iterations, summed, tables_of_terms


@dataclass
class Worked:
    """One question's solution: whole, and apart for a document that explains once for a whole class."""

    steps: list[Block] = field(default_factory=list)
    calculation: list[Block] = field(default_factory=list)  # what holds this student's numbers
    method: list[Block] = field(default_factory=list)  # what is the same for every student

    def explain(self, blocks: Collection[Block]) -> None:
        self.steps += blocks
        self.method += blocks

    def calculate(self, blocks: Collection[Block]) -> None:
        self.steps += blocks
        self.calculation += blocks

    def add(self, other: "Worked") -> None:
        self.steps += other.steps
        self.calculation += other.calculation
        self.method += other.method


class Solution:
    """Remembers what one key has shown for one problem.

    `asked` has the quantities that will be worked, with their decimals, so that one table can serve them all.
    Those in `known` are used and not worked. `explained` is shared by the problems of a document, and `number` is
    this one's. `sentences` has an author's own for some steps, filled in for this student.
    """

    def __init__(
        self,
        evaluation: Evaluation,
        say: Phrases,
        derivations: bool,
        *,
        asked: Mapping[str, int] = {},
        known: Iterable[str] = (),
        explained: Explained | None = None,
        number: int = 1,
        sentences: Mapping[str, str] = {},
    ) -> None:
        self._evaluation, self._say, self._with_derivations = evaluation, say, derivations
        self._working, self._sentences = evaluation.working, sentences
        self._asked, self._explained, self._number = asked, explained or Explained(), number
        self._shown: set[object] = set(self._working.data)
        self._shown.update(name for each in known for name in (each, self._working.origin(each)))
        self._shown.difference_update(asked)
        self._ahead: list[Quantity] = []
        self._named_with_origin: set[str] = set()
        self.steps: list[Step] = []

    def of(self, name: str, decimals: int, is_choice: bool = False) -> list[Block]:
        return self.worked(name, decimals, is_choice).steps

    def worked(self, name: str, decimals: int, is_choice: bool = False) -> Worked:
        display, worked = Display(self._evaluation, decimals, self._say), Worked()
        waiting = self._waiting([name])
        if not waiting:
            worked.calculate([Equation(display.step(self._working.quantities[name], decimals).latex)])
            return worked
        self._ahead = self._waiting([name, *self._asked])
        for quantity in waiting:
            if any(derivation.leads for derivation in quantity.derivations):
                self._derive(quantity, worked)
        for quantity in waiting:
            self._derive(quantity, worked)
            if quantity.name == name and is_choice:
                worked.calculate(list(_decision(display, quantity.formula)))
            elif quantity.name == name or not quantity.is_silent:
                self._step(display, quantity, name, worked)
            self._shown.add(quantity.name)
        self._add_key_figures(display, {each.name for each in waiting}, worked)
        return worked

    def derivation_of(self, name: str) -> Worked:
        """For a question that asks for the formula, and no number."""
        worked = Worked()
        for quantity in self._working.steps_for([name]):
            self._derive(quantity, worked)
        return worked

    def _waiting(self, names: Iterable[str]) -> list[Quantity]:
        """These and the steps that lead to them, as far back as what is shown or known."""
        needed, waiting = set(names), []
        for quantity in reversed(self._working.quantities.values()):
            if quantity.name in needed and quantity.name not in self._shown:
                needed |= quantity.formula.names
                waiting.append(quantity)
        return waiting[::-1]

    def _derive(self, quantity: Quantity, worked: Worked) -> None:
        for derivation in quantity.derivations if self._with_derivations else ():
            if derivation in self._shown:
                continue
            self._shown.add(derivation)
            notation, blocks = split_derivation(derivation)
            worked.explain(notation)
            argument = argument_of(blocks)
            if argument not in self._explained.derivations:
                self._explained.derivations[argument] = self._number, blocks
                worked.explain(blocks)
                continue
            number, earlier = self._explained.derivations[argument]
            if earlier == blocks:
                worked.explain([Prose(self._say("The derivation is in problem {number}.", number=number))])
            else:
                pointer = self._say("The derivation is in problem {number}, with other letters.", number=number)
                worked.explain([Prose(pointer)])

    def _other_names(self, quantity: Quantity, asked: str) -> list[Quantity]:
        """Steps ahead that only rename this one. They join its line, unless another question asks for them."""
        if quantity.is_alias:
            return []
        aliases = [each for each in self._ahead if each.is_alias and self._working.origin(each.name) == quantity.name]
        return [each for each in aliases if each.name == asked or not (each.is_silent or each.name in self._asked)]

    def _step(self, display: Display, quantity: Quantity, asked: str, worked: Worked) -> None:
        names = [quantity, *self._other_names(quantity, asked)]
        is_asked = any(each.name == asked for each in names)
        try:
            step = display.step(quantity, display.decimals if is_asked else None)
        except Undefined:
            return  # only the branch of an `if` that was not taken
        self.steps.append(replace(step, explanation=self._sentences.get(quantity.name, step.explanation)))
        if quantity.name in self._named_with_origin:
            return
        self._named_with_origin.update(each.name for each in names[1:])
        step = step.also_called([each.symbol for each in reversed(names[1:])])
        worked.calculate([Prose(self._sentences[each.name]) for each in names if each.name in self._sentences])
        if sentences := self._new_sentences([each for each in names if each.name not in self._sentences], asked):
            worked.explain([Prose(sentences)])
            worked.method += [Equation(step.general_latex)] if step.formula else []
        if any(terms not in self._shown for terms in summed(self._working, quantity.name)):
            worked.calculate(self._tables(display, asked))
        if quantity.is_iterated:
            worked.calculate(list(iterations(display, quantity)))
        if " = " in step.latex or step.result:  # a matrix too large to print may have nothing to show
            worked.calculate([Equation(step.latex)])

    def _new_sentences(self, quantities: list[Quantity], asked: str) -> str:
        sentences = []
        for quantity in quantities:
            is_said_in_prompt = quantity.name == asked and quantity.why.lower() == f"{quantity.label.lower()}:"
            if quantity.why and not is_said_in_prompt and quantity.why not in self._explained.sentences:
                self._explained.sentences.add(quantity.why)
                sentences.append(quantity.why)
        return " ".join(sentences)

    def _tables(self, display: Display, asked: str) -> list[Block]:
        """One table serves every sum ahead."""
        printed = [each for each in self._ahead if not each.is_silent or each.name in (asked, *self._asked)]
        ahead = (terms for each in printed for terms in summed(self._working, each.name))
        totals = tuple(terms for terms in dict.fromkeys(ahead) if terms not in self._shown)
        self._shown.update(totals)
        decimals = max([display.decimals, *self._asked.values()])
        return list(tables_of_terms(Display(self._evaluation, decimals, self._say), totals))

    def _add_key_figures(self, display: Display, just_shown: set[str], worked: Worked) -> None:
        for key_figure in self._working.key_figures:
            if self._shown.issuperset(key_figure.after) and just_shown.intersection(key_figure.after):
                try:
                    blocks = list(key_figure.blocks(display))
                except Undefined:
                    continue  # an extra must not block what was asked
                worked.steps += blocks
                worked.calculation += [block for block in blocks if not isinstance(block, Prose | Plot)]


def _decision(display: Display, formula: Expr) -> Iterator[Block]:
    """Each condition in turn, down to the one that holds."""
    while isinstance(formula, Call) and formula.function == "if":
        test, _, formula = formula.arguments
        is_met = bool(test.evaluate(display.evaluation))
        written = f"${with_symbols(test, lambda name: _in_condition(display, name))}$"
        if is_met:
            yield Prose(display.say("The condition {test} holds here:", test=written))
        else:
            yield Prose(display.say("The condition {test} does not hold here:", test=written))
        yield Equation(display.substitution(test if is_met else _negated(test), 0))
        if is_met:
            return


def _in_condition(display: Display, name: str) -> str:
    """A number under data that has only a word for a name, such as `claim`, is known to students by its value."""
    working, symbol = display.working, display.working.symbol(name)
    is_word = working.data.get(name) == "number" and name not in working.symbols and symbol.startswith(r"\mathrm")
    return display.number(display.evaluation.value(name)) if is_word else symbol


def _negated(test: Expr) -> Expr:
    opposites = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "==", "and": "or", "or": "and"}
    if not isinstance(test, Call) or test.function not in opposites:
        return Call("not", (test,))
    is_logic = test.function in ("and", "or")
    return Call(opposites[test.function], tuple(map(_negated, test.arguments)) if is_logic else test.arguments)
