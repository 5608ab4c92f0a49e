"""The answers of one variant, each with the author's words and the steps that lead to it."""

from collections.abc import Iterable, Sequence

from grader.content import Block, Prose
from grader.documents.hints import printed_options
from grader.formula.labels import escaped
from grader.formula.latex import symbol_for, with_symbols
from grader.formula.numbers import fixed
from grader.marking.ranges import Ranges
from grader.phrases import Phrases
from grader.render.pages import WorkedAnswer
from grader.spec.hidden_data import shows_reasoning
from grader.spec.model import FormulaAnswer, Question
from grader.spec.wording import Wording
from grader.working.explained import Explained
from grader.working.solution import Solution, Worked


class WorkedAnswers:
    """Each shows only the steps that those before it have not, and takes the answers to `known` as given.

    The problems of one document share `explained`, and `number` is this one's.
    """

    def __init__(
        self,
        ranges: Ranges,
        say: Phrases,
        questions: Sequence[Question],
        *,
        known: Iterable[Question] = (),
        explained: Explained | None = None,
        number: int = 1,
        data_file: str = "",
    ) -> None:
        variant, problem = ranges.variant, ranges.variant.problem
        variant.check()  # a step's digits depend on the steps that follow it
        self._ranges, self._variant, self._say = ranges, variant, say
        self._wording = Wording(problem, variant.evaluation, say, data_file)
        parts = [part for question in questions for part in question.as_marked if self._is_worked(part)]
        self.solution = Solution(
            variant.evaluation,
            say,
            problem.derivations,
            asked={part.key: variant.decimals(part) for part in parts},
            known=[part.key for question in known for part in question.as_marked if part.kind == "number"],
            explained=explained,
            number=number,
            sentences={step: self._wording.line(each) for step, each in problem.sentences.items()},
        )

    def _is_worked(self, part: Question) -> bool:
        return part.kind == "number" or (part.kind == "choice" and shows_reasoning(self._variant, part))

    def of(self, question: Question) -> WorkedAnswer:
        say, variant, worked, accepted = self._say, self._variant, Worked(), ""
        if question.solution:
            worked.calculate(self._wording.blocks(question.solution))
        if question.kind == "manual":
            answer = self._wording.line(question.model_answer) if question.model_answer else say("Marked by hand.")
        elif question.formula_answer:
            answer = self._formula(question.formula_answer)
            worked.add(self.solution.derivation_of(question.key))
        elif question.choices:
            options = printed_options(question)
            answer = escaped("; ".join(options[number - 1] for number in variant.right_options(question)))
            answer = answer or say("none")
            worked.add(self._each_option(question) if question.parts else self._one_option(question))
        else:
            for part in question.as_marked:
                worked.add(self.solution.worked(part.key, variant.decimals(part)))
            values = [variant.key_text(part) for part in question.as_marked]
            ranges = [self._accepted(part) for part in question.as_marked]
            between = r",\ " if say.decimal_mark == "." else r";\ "
            answer = f"$({between.join(values)})$" if question.parts else f"${values[0]}$"
            accepted = say("{low} and {high}", low=ranges[0], high=ranges[1]) if question.parts else ranges[0]
        return WorkedAnswer(answer, accepted, tuple(worked.steps), tuple(worked.calculation), tuple(worked.method))

    def of_problem(self) -> tuple[Block, ...]:
        """The author's solution to the whole problem, under a heading."""
        template = self._variant.problem.solution
        return (Prose(f"**{self._say('Solution')}**"), *self._wording.blocks(template)) if template else ()

    def _formula(self, answer: FormulaAnswer) -> str:
        def symbol(name: str) -> str:
            meaning = answer.may_name.get(name)
            return symbol_for(name, meaning is not None and answer.working.kind_of(meaning) == "column")

        written = f"${with_symbols(answer.written, symbol)}$"
        return self._say("{formula}, up to a constant", formula=written) if answer.parameters else written

    def _decision(self, choice: Question) -> Worked:
        """A condition on data that students never see would explain nothing, so it is left out."""
        is_worked = self._is_worked(choice)
        return self.solution.worked(choice.key, self._variant.decimals(choice), True) if is_worked else Worked()

    def _one_option(self, question: Question) -> Worked:
        worked = self._decision(question)
        if reason := question.reasons[self._variant.right_options(question)[0] - 1]:
            worked.calculate([Prose(self._wording.line(reason))])
        return worked

    def _each_option(self, question: Question) -> Worked:
        say, worked = self._say, Worked()
        for option, part, reason in zip(printed_options(question), question.parts, question.reasons, strict=True):
            decision = self._decision(part)
            if reason or decision.steps:
                verdict = say("right") if self._variant.answer(part) == 1 else say("not right")
                sentence = self._wording.line(reason) if reason else ""
                worked.calculate([Prose(f"*{escaped(option.rstrip('.'))}*: {verdict}. {sentence}".strip())])
                worked.add(decision)
        return worked

    def _accepted(self, question: Question) -> str:
        """The range, and the values beyond it that a table or another convention gives."""
        say, (first, *others) = self._say, self._ranges.accepted(question)
        low, high = map(say.number, first.printed_ends())
        beyond = sorted({each.digits for each in others if not first.meets((each.digits, each.digits))})
        values = "; ".join(say.number(fixed(each, first.decimals)) for each in beyond)
        accepted = low if low == high else say("{low} to {high}", low=low, high=high)
        return say("{accepted}, or {values}", accepted=accepted, values=values) if beyond else accepted
