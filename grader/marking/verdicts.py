"""Marking one student's answers to one problem."""

import logging
from collections.abc import Mapping

from grader.formula.numbers import ZERO
from grader.formula.time_limit import limited
from grader.marking import typed
from grader.marking.follow import EarlierAnswers
from grader.marking.formula_verdicts import judge_formula
from grader.marking.interval_verdicts import judge_interval
from grader.marking.judgement import VERDICTS, Judgement, Verdict
from grader.marking.numbers import NumberJudge
from grader.marking.option_verdicts import OptionJudge
from grader.marking.ranges import Ranges
from grader.marking.readings import bound_as_read, in_full
from grader.marking.trials import Trials
from grader.marking.typed_intervals import read_interval
from grader.marking.typed_selections import read_selection
from grader.phrases import Phrases
from grader.spec.model import Question
from grader.spec.variant import Variant

__all__ = ["VERDICTS", "Judgement", "Marker", "Verdict"]

_log = logging.getLogger("grader")


class Marker:
    def __init__(self, variant: Variant, say: Phrases, labels: Mapping[str, str] = {}) -> None:
        """`labels` gives the printed label of each question by name, for the notes."""
        self._variant, self._say, self._labels = variant, say, labels
        self.ranges = Ranges(variant)
        self.numbers = NumberJudge(self.ranges, say)
        self._options = OptionJudge(self.ranges, say)

    def mark(self, answers: Mapping[str, str]) -> dict[str, Judgement]:
        """Answers and judgements are by question id. A fault of ours, or a time-out, costs no mark."""
        earlier, judged = EarlierAnswers(self._variant, self._say, self._labels), dict[Question, Judgement]()
        for question in self._variant.problem.questions:
            try:
                with limited():
                    judgement = self._judge(question, answers.get(question.id, ""), earlier)
                    for part, of_part in zip(question.parts, judgement.parts, strict=False):
                        earlier.add(part, of_part)
                    if judgement.verdict == "correct" or not self._is_filler(question, answers):
                        earlier.add(question, judgement)
            except Exception:
                _log.exception("%s could not be marked.", question.name)
                judgement = self._failed()
            # It may follow from an answer that could not be marked.
            is_in_doubt = judgement.verdict == "wrong" and any(each.is_fault for each in judged.values())
            judged[question] = self._failed() if is_in_doubt else judgement
        return {question.id: each for question, each in self._without_inventions(judged).items()}

    def alone(self, question: Question, text: str) -> Judgement:
        """With no earlier answers. The question may be one limit of an interval."""
        return self._judge(question, text, EarlierAnswers(self._variant, self._say, self._labels))

    def _failed(self) -> Judgement:
        note = self._say("This answer could not be marked, so a person will look at it.")
        return Judgement("pending", note=note, is_fault=True)

    def _is_filler(self, question: Question, answers: Mapping[str, str]) -> bool:
        """The same text in the boxes of two different numbers was not worked out."""
        variant, text = self._variant, answers.get(question.id)
        same = [each for each in variant.problem.questions if each.kind == "number" and answers.get(each.id) == text]
        return len({variant.answer(each) for each in same}) > 1

    def _without_inventions(self, judged: dict[Question, Judgement]) -> dict[Question, Judgement]:
        """Follow-through goes to a person unless something in the problem shows work on the student's own data."""
        doubted = [question for question, each in judged.items() if each.may_be_invented]
        if not doubted or any(self._shows_work(question, each) for question, each in judged.items()):
            return judged
        for question in doubted:
            note = self._say("This follows from numbers that are far from your data's, so a person will look at it.")
            if question.has_variables:
                note = self._say("This follows from formulas that are all wrong, so a person will look at it.")
            judged[question] = judged[question]._replace(verdict="pending", credit=ZERO, note=note, rests_on=())
        return judged

    def _shows_work(self, question: Question, judgement: Judgement) -> bool:
        if judgement.verdict not in ("correct", "follow_through", "imprecise", "mistake") or judgement.may_be_invented:
            return False
        # A choice, a count and a critical value can be right without the data.
        is_looked_up = self._variant.working.quantities[question.key].table_decimals is not None
        return not (question.choices or is_looked_up or self._variant.is_whole(question))

    def _judge(self, question: Question, text: str, earlier: EarlierAnswers) -> Judgement:
        if question.kind == "manual":
            # Such an answer is often on paper, so an empty box is no reason for a zero.
            return Judgement("pending", note=self._say("This answer is marked by hand."))
        if typed.is_blank(text):
            return Judgement.of(question, "blank", self._say("No answer was given."))
        read = {
            "number": self._number,
            "interval": self._interval,
            "choice": self._choice,
            "multiple": self._multiple,
            "formula": self._formula,
        }[question.kind]
        note = self._say("This answer could not be read, so a person will look at it.")
        return read(question, text, earlier) or Judgement("unreadable", note=note)

    def _number(self, question: Question, text: str, earlier: EarlierAnswers) -> Judgement | None:
        bound = typed.read_bound(text) if question.is_p_value else None
        if bound:
            judgement = self.numbers.judge(question, bound, earlier)
            return judgement._replace(read_as=bound_as_read(bound, self._say), value=(bound.low + bound.high) / 2)
        readings = typed.read_answer(text, question.unit, self._variant.problem.names, self._say.decimal_mark == ",")
        if not readings:
            return None
        if len(readings) > 1:
            readings.sort(key=lambda reading: abs(reading.value - self._variant.answer(question)))
        judged = [(self.numbers.judge(question, reading, earlier), reading) for reading in readings]
        judgement, reading = max(judged, key=lambda pair: pair[0].rank)
        read_as, note = self._say.number(in_full(reading.value)), judgement.note
        if len(readings) > 1:
            note = f"{note} {self._say('It has two readings, and was read as {value}.', value=read_as)}".strip()
        return judgement._replace(note=note, read_as=read_as, value=reading.value, places=reading.places)

    def _interval(self, question: Question, text: str, earlier: EarlierAnswers) -> Judgement | None:
        say = self._say
        readings = read_interval(text, question.unit, self._variant.problem.names, say.decimal_mark == ",")
        decimals = self._variant.decimals(question)
        judged = [(judge_interval(question, each, decimals, self.numbers, earlier, say), each) for each in readings]
        if not judged:
            return None
        judgement, reading = max(judged, key=lambda pair: pair[0].rank)
        return judgement._replace(read_as=say.interval(in_full(reading.low.value), in_full(reading.high.value)))

    def _choice(self, question: Question, text: str, earlier: EarlierAnswers) -> Judgement | None:
        number = typed.read_choice(text, question.choices)
        return None if number is None else self._options.one(question, number, earlier)

    def _multiple(self, question: Question, text: str, earlier: EarlierAnswers) -> Judgement | None:
        picked = read_selection(text, question.choices, question.letters, self._say("none"))
        return None if picked is None else self._options.several(question, picked, earlier)

    def _formula(self, question: Question, text: str, earlier: EarlierAnswers) -> Judgement | None:
        return judge_formula(text, question, self.numbers, earlier, Trials(self._variant, question), self._say)
