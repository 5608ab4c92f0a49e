"""Marking one student's answers to one problem."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal, get_args

from grader.formula.numbers import ZERO, Number, Undefined, decimals_for, trimmed, unit
from grader.formula.plain import plain
from grader.marking import typed
from grader.marking.follow import Earlier, as_earlier, continuations
from grader.marking.formulas import Samples, read_formula
from grader.marking.mistakes import WrongMethods
from grader.marking.ranges import Ranges, Target
from grader.marking.typed import Bound, Reading
from grader.phrases import Phrases
from grader.spec.model import Question
from grader.spec.variant import Variant
from grader.working.display import symbolic

Verdict = Literal[
    "correct", "follow_through", "imprecise", "mistake", "wrong", "blank", "unreadable", "pending", "by_hand"
]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
_FEW_OUTCOMES = 7


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: Verdict
    credit: Number = ZERO
    note: str = ""
    read_as: str = ""
    value: Number | None = None
    mistake: str = ""  # the wrong method's name

    @property
    def rank(self) -> tuple[Number, int]:
        """Where several verdicts apply, the one worth most wins, and then the earlier."""
        return self.credit, -VERDICTS.index(self.verdict)


def _rests_on_bare_one(used: tuple[Earlier, ...]) -> bool:
    return any(each.is_bare_one and not each.is_correct for each in used)


class Marker:
    def __init__(self, variant: Variant, say: Phrases, labels: Mapping[str, str] = {}) -> None:
        """`labels` gives the printed label of each question by name, for the notes."""
        self._variant, self._say, self._labels = variant, say, labels
        self.ranges = Ranges(variant)
        self._wrong_methods = WrongMethods(self.ranges, say)

    def mark(self, answers: Mapping[str, str]) -> dict[str, Judgement]:
        """Answers and judgements are by question id."""
        earlier: list[Earlier] = []
        judgements = {}
        for question in self._variant.problem.questions:
            judgement = judgements[question.id] = self._judge(question, answers.get(question.id, ""), earlier)
            if judgement.value is not None:
                usable = as_earlier(self._variant, question, judgement.value, judgement.verdict, answers[question.id])
                earlier += [usable] if usable else []
        return judgements

    def _judge(self, question: Question, text: str, earlier: list[Earlier]) -> Judgement:
        if question.kind == "manual":
            # Such an answer is often on paper, so an empty box is no reason for a zero.
            return Judgement("pending", note=self._say("This answer is marked by hand."))
        if typed.is_blank(text):
            return Judgement("blank", question.credit["blank"], self._say("No answer was given."))
        read = {"number": self._number, "choice": self._choice, "formula": self._formula}[question.kind]
        note = self._say("This answer could not be read, so a person will look at it.")
        return read(question, text, earlier) or Judgement("unreadable", note=note)

    def _verdict(self, question: Question, verdict: Verdict, note: str = "") -> Judgement:
        return Judgement(verdict, question.credit[verdict], note)

    def _number(self, question: Question, text: str, earlier: list[Earlier]) -> Judgement | None:
        bound = typed.read_bound(text) if question.is_p_value else None
        if bound:
            judgement = self._best(question, bound, earlier)
            read_as = f"{trimmed(bound.low, 6)} < p < {trimmed(bound.high, 6)}"
            return replace(judgement, read_as=self._say.number(read_as), value=(bound.low + bound.high) / 2)
        readings = typed.read_answer(text, question.unit, self._variant.problem.names, self._say.decimal_mark == ",")
        if not readings:
            return None
        centre = self.ranges.exact(question).centre
        readings.sort(key=lambda reading: abs(reading.value - centre))
        judged = [(self._best(question, reading, earlier), reading.value) for reading in readings]
        judgement, value = max(judged, key=lambda pair: pair[0].rank)
        read_as = self._say.number(trimmed(value, min(decimals_for(value, 10, 10), 40)))
        note = judgement.note
        if len(readings) > 1:
            note = f"{note} {self._say('It has two readings, and was read as {value}.', value=read_as)}".strip()
        return Judgement(judgement.verdict, judgement.credit, note, read_as, value, judgement.mistake)

    def _best(self, question: Question, answer: Reading | Bound, earlier: list[Earlier]) -> Judgement:
        best = None
        ceiling = max([*question.credit.values(), *(mistake.credit for mistake in question.mistakes)])
        for judgement in self._candidates(question, answer, earlier):
            if best is None or judgement.rank > best.rank:
                best = judgement
            if best.verdict in ("correct", "follow_through") and best.credit == ceiling:
                break
        if best:
            return best
        if isinstance(answer, Bound):
            return self._verdict(
                question, "wrong", self._say("These are not the table levels that lie next to the p-value.")
            )
        return self._verdict(question, "wrong", self._say("This is outside the accepted range."))

    def _candidates(self, question: Question, answer: Reading | Bound, earlier: list[Earlier]) -> Iterator[Judgement]:
        say, exact = self._say, self.ranges.exact(question)
        coarse = say(
            "The value is right, but has fewer than the {count} decimals that were asked for.",
            count=self._variant.decimals(question),
        )
        for target in self.ranges.right(question):
            if target.holds(answer):
                yield self._verdict(question, "correct")
            elif target.is_coarse(answer):
                yield self._verdict(question, "imprecise", coarse)
        for used, target in self._continued(question, earlier, answer):
            # One stays one under most formulas, so it shows no work.
            is_idle = isinstance(answer, Reading) and abs(answer.value) in (0, 1)
            if is_idle and any(abs(each.value) == 1 and not each.is_correct for each in used):
                continue
            if target.holds(answer):
                yield self._following(question, used)
            elif target.is_coarse(answer):
                following = self._following(question, used)
                credit = min(following.credit, question.credit["imprecise"])
                yield Judgement("imprecise", credit, f"{following.note} {coarse}")
        if isinstance(answer, Bound):
            return
        # Where two wrong methods fit, the nearer one is the likelier.
        for method in sorted(self._wrong_methods.of(question), key=lambda each: abs(each.target.centre - answer.value)):
            centre = method.target.centre
            is_near = abs(answer.value - centre) <= abs(centre) / 20 + exact.leeway(centre)
            if is_near and centre != exact.centre and method.target.holds(answer):
                yield Judgement("mistake", method.credit, method.message(), mistake=method.name)

    def _continued(
        self, question: Question, earlier: list[Earlier], near: Reading | Bound | None = None
    ) -> Iterator[tuple[tuple[Earlier, ...], Target]]:
        """What follows from earlier answers, less what is too far from `near` to be worth a range."""
        usable = [each for each in earlier if each.is_correct or question.follows_through]
        exact = self.ranges.exact(question)
        for key in (question.key, *question.also_accept):
            for used, outcomes in continuations(self._variant, question, key, usable):
                targets = list(self.ranges.targets(question, key, outcomes))
                if targets and isinstance(near, Reading):
                    # The right values may happen to need no rounding where the student's own do.
                    low, high = targets[0].printed
                    is_thorough = len(targets) < _FEW_OUTCOMES or all(each.is_correct for each in used)
                    slack = 5 * (high - low) + (0 if near.places is None else unit(near.places))
                    targets = [
                        each
                        for each in targets
                        if abs(near.value - each.centre) <= exact.leeway(each.centre, is_thorough) + slack
                    ]
                yield from ((used, target) for target in targets)

    def _following(self, question: Question, used: tuple[Earlier, ...]) -> Judgement:
        named = [each for each in used if not each.is_correct] or used
        labels = ", ".join(sorted(self._labels.get(each.question.name, each.question.id) for each in named))
        note = self._say("This follows from your answer to {questions}.", questions=labels)
        return self._verdict(question, "correct" if named is used else "follow_through", note)

    def _choice(self, question: Question, text: str, earlier: list[Earlier]) -> Judgement | None:
        number = typed.read_choice(text, question.choices)
        if number is None:
            return None
        exact = self.ranges.exact(question)
        if number == exact.centre or number in exact.options():
            judgement = self._verdict(question, "correct")
        else:
            following = (
                self._following(question, used)
                for used, target in self._continued(question, earlier)
                # Or a 1 typed in every box would make one option safe to pick.
                if not _rests_on_bare_one(used) and number in target.options()
            )
            wrong = self._verdict(question, "wrong", self._say("This is not the right option."))
            judgement = next(following, wrong)
        return replace(judgement, read_as=question.choices[number - 1])

    def _formula(self, question: Question, text: str, earlier: list[Earlier]) -> Judgement | None:
        formula = read_formula(text, self._variant, question)
        if formula is None:
            return None
        working, samples = self._variant.problem.working, Samples(self._variant, question)
        read_as = plain(symbolic(working, formula))
        if samples.agree(formula):
            return replace(self._verdict(question, "correct"), read_as=read_as)
        judgement = self._verdict(question, "wrong", self._say("This formula does not give the right values."))
        for mistake in working.mistakes:
            if samples.agree(formula, mistake.formulas):
                judgement = replace(self._verdict(question, "mistake", mistake.message), mistake=mistake.name)
                break
        if not formula.names:  # a constant is no estimator to carry forward
            return replace(judgement, read_as=read_as)
        try:
            return replace(judgement, read_as=read_as, value=formula.evaluate(self._variant.evaluation))
        except Undefined:
            return replace(judgement, read_as=read_as)
