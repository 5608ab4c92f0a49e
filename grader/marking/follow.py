"""What follows from a student's own earlier answers."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from grader.formula.numbers import Number, round_to, unit
from grader.marking.candidates import LOOKED_UP, Candidates, Given
from grader.marking.constants import SLIP_FACTOR
from grader.marking.judgement import Judgement
from grader.phrases import Phrases
from grader.spec.model import Question
from grader.spec.variant import Variant
from grader.working.graph import Working

Start = TypeVar("Start", bound=Candidates)


class EarlierAnswers:
    """One student's answers to one problem so far."""

    def __init__(self, variant: Variant, say: Phrases, labels: Mapping[str, str]) -> None:
        self._variant, self._say, self._labels = variant, say, labels
        self._answers: list[tuple[Question, Given]] = []
        self._continued: dict[Candidates, tuple[int, Any]] = {}
        self.formulas: dict[Question, Judgement] = {}  # those in free variables

    def add(self, question: Question, judgement: Judgement) -> None:
        """Nothing follows from data, from a zero that wipes out the next step, or from what cannot be."""
        variant, value, is_slip = self._variant, judgement.value, judgement.verdict != "correct"
        if judgement.formula:
            self.formulas[question] = judgement
        if value is None or (step := variant.working.origin(question.key)) in variant.working.data:
            return
        slack = 0.0
        if is_slip:
            decimals, exact = variant.decimals(question), variant.evaluation
            if not (round_to(value, decimals) and exact.allows(step, value) and exact.allows(question.key, value)):
                return
            if judgement.places is not None and not variant.is_whole(question):
                slack = float(unit(max(judgement.places, decimals))) / 2
        bit = LOOKED_UP << (len(variant.shown) + len(self._answers) + 1)
        is_covered = not is_slip and self._is_covered(question, value)
        self._answers.append((question, Given(step, value, bit, is_slip, slack, is_covered=is_covered)))

    def _is_covered(self, question: Question, value: Number) -> bool:
        """Whether it is exact, or rounded no more coarsely than the sheet allows for in every question."""
        variant, exact = self._variant, self._variant.answer(question)
        # Ranges let a value below the last place keep a digit, which its answer does not.
        is_allowed_for = variant.carry == 0 and abs(exact) >= unit(variant.finest_decimals)
        return bool(value == exact or (is_allowed_for and value == round_to(exact, variant.finest_decimals)))

    def added_to(self, start: Start) -> Start:
        found: Start
        done, found = self._continued.get(start, (0, start))
        for _, given in self._answers[done:]:
            found = found.given(given)
            if entry := self._variant.working.quantities[given.step].entry_of:
                place = int(entry.place.evaluate(self._variant.evaluation)) - 1
                found = found.given(given._replace(step=entry.column, place=place, is_covered=False))
        self._continued[start] = len(self._answers), found
        return found

    def behind(self, rests_on: int) -> dict[Question, Given]:
        return {asked: given for asked, given in self._answers if given.bit & rests_on}

    def credit(self, question: Question, rests_on: int) -> Judgement | None:
        """What an answer earns that rests on these bits. None if they hold no answer that may be followed."""
        used = self.behind(rests_on)
        slips = [asked for asked, given in used.items() if given.is_slip]
        if not used or (slips and not question.follows_through):
            return None
        judgement = Judgement.of(question, "follow_through" if slips else "correct", self.citing(slips or used))
        is_doubtful = bool(slips) and question.kind == "number" and not self._shows_work(question, used)
        return judgement._replace(rests_on=tuple(each.id for each in slips or used), may_be_invented=is_doubtful)

    def citing(self, questions: Iterable[Question]) -> str:
        labels = ", ".join(sorted({self._labels.get(each.name, each.id) for each in questions}))
        return self._say("This follows from your answer to {questions}.", questions=labels)

    def _shows_work(self, question: Question, used: Mapping[Question, Given]) -> bool:
        """Whether these are near enough to the truth to have come from the data, or going on from them takes it."""
        sizes = [sorted([abs(given.value), abs(self._variant.answer(asked))]) for asked, given in used.items()]
        is_near = all(larger <= SLIP_FACTOR * smaller for smaller, larger in sizes)
        return is_near or _takes_data(self._variant.working, question.key, {each.step for each in used.values()})


def _takes_data(working: Working, key: str, typed: set[str]) -> bool:
    """Whether every route from the typed answers to this step reads a column of data."""
    known = {name for name, kind in working.data.items() if kind == "number"} | typed
    for step in working.quantities.values():
        formulas = [step.formula, *(route.formula for route in step.routes)]
        if (step.is_exact and step.kind == "number") or any(each.names <= known for each in formulas):
            known.add(step.name)
    return key not in known
