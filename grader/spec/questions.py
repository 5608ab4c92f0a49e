"""Reading a problem's `ask` into questions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from grader.formula.numbers import HALF, ONE, ZERO, Number
from grader.formula.parser import FormulaError, as_typed, parse, read_number
from grader.formula.plain import plain_markdown
from grader.formula.tree import CONSTANTS, Call, Expr, Name, Num
from grader.phrases import Phrases
from grader.spec.formula_questions import FormulaReader
from grader.spec.markdown import without_latex
from grader.spec.model import OwnMistake, Question, QuestionKind, Tolerance
from grader.spec.options import each_by_itself, first_that_holds, read_options
from grader.spec.own_steps import OwnSteps
from grader.spec.prompts import DefaultPrompts, is_known_symbol
from grader.spec.reading import Names
from grader.spec.schema import QuestionKeys, Settings
from grader.spec.source import Spot
from grader.spec.template import Template
from grader.spec.validation import validated
from grader.working.graph import Quantity

DEFAULT_CREDIT = {
    "correct": ONE,
    "follow_through": ONE,
    "imprecise": HALF,
    "mistake": ZERO,
    "wrong": ZERO,
    "blank": ZERO,
}
_ONLY_FOR: dict[str, tuple[QuestionKind, ...]] = {
    "value": ("number", "formula", "interval"),
    "choices": ("choice", "multiple"),
    "select": ("choice", "multiple"),
    "answer": ("manual",),
    "mistakes": ("number", "formula", "interval"),
    "also_accept": ("number", "formula", "interval"),
    "variables": ("formula",),
    "up_to_constant": ("formula",),
    "part_credit": ("interval", "multiple"),
}
_ROOM = 4  # lines for working
_TWO_LIMITS = "an interval needs its two limits, as in [b1_low, b1_high]. Ask for a one-sided limit as a number."


def nearest(levels: Sequence[Settings], key: str, default: Any = None) -> Any:
    """A setting from the question, else its problem, else the assignment."""
    return next((value for level in levels if (value := getattr(level, key)) is not None), default)


@dataclass(frozen=True)
class _Entry:
    """One entry of `ask`."""

    spot: Spot
    keys: QuestionKeys

    @property
    def value(self) -> tuple[Spot, str]:
        return (self.spot["value"], self.keys.value) if self.keys.value else (self.spot, self.keys.id)

    @property
    def name(self) -> str:
        return re.sub("[.-]", "_", self.keys.id)


class QuestionReader:
    def __init__(self, problem_id: str, text: str, names: Names, say: Phrases, levels: Sequence[Settings]) -> None:
        self._problem_id, self._text, self._names, self._levels = problem_id, text, names, levels
        self._working = names.working
        self._steps = OwnSteps(names, say)
        self._free = dict(names.working.free_formulas)  # the solver's, and then those of earlier questions
        self._prompts = DefaultPrompts(text, names.working, say, self._steps.without_symbol)
        self.sentences = self._steps.sentences

    def define(self, spot: Spot, name: str) -> None:
        self._steps.define(spot, name)
        self._free.pop(name, None)

    def question(self, spot: Spot) -> Question | None:
        keys = validated(QuestionKeys, spot, "id")
        if keys is None:
            return None
        entry, kind = _Entry(spot.named(f"{spot.field} '{keys.id}'"), keys), self._kind(keys)
        for name, kinds in _ONLY_FOR.items():
            if getattr(keys, name) not in (None, "", [], {}) and kind not in kinds:
                listed = " and ".join(filter(None, (", ".join(kinds[:-1]), kinds[-1])))
                entry.spot[name].report(f"this is for {listed} questions, and this one's type is {kind}.")
        readers = {
            "number": self._number,
            "interval": self._interval,
            "choice": self._choice,
            "multiple": self._choice,
            "formula": self._formula,
        }
        question: Question | None = self._with_settings(entry, kind)
        if question and kind in readers:
            question = readers[kind](entry, question)
        if question is None:
            self._names.broken.add(keys.id)
            return None
        if not keys.prompt:
            question = self._prompts.added_to(question, entry.name, entry.value[1])
        self._name_answer(entry, question)
        # A solution may print the answer, which has its name only now.
        return replace(question, solution=self._template(entry, "solution"))

    def _kind(self, keys: QuestionKeys) -> QuestionKind:
        name = keys.value or keys.id
        if keys.type in (None, "choice") and keys.select == "all":
            return "multiple"
        if keys.type or keys.choices:
            return keys.type or "choice"
        if keys.variables or (name in self._free and name not in self._names.meanings):
            return "formula"
        return "interval" if _two_items(name) else "number"

    def _template(self, entry: _Entry, key: str) -> Template | None:
        text = getattr(entry.keys, key)
        return self._names.template(entry.spot[key], text) if text else None

    def _with_settings(self, entry: _Entry, kind: QuestionKind) -> Question:
        """All that does not depend on the answer."""
        keys, levels = entry.keys, [entry.keys, *self._levels]
        is_exam = any(getattr(level, "duration", "") for level in levels)
        credit = dict(DEFAULT_CREDIT)
        for level in reversed(levels):
            credit |= {name: Number(str(share)) for name, share in level.credit or () if share is not None}
        return Question(
            id=keys.id,
            name=f"{self._problem_id}.{keys.id}",
            kind=kind,
            key="",
            prompt=self._template(entry, "prompt") or Template(""),
            points=Number(keys.points),
            unit=without_latex(keys.unit),
            decimals=nearest(levels, "decimals"),
            tolerance=_tolerance(entry.spot, nearest(levels, "tolerance")),
            credit=credit,
            follows_through=nearest(levels, "follow_through", True),
            space=nearest(levels, "space", _ROOM if kind == "manual" or (is_exam and not keys.choices) else 0),
            model_answer=self._template(entry, "answer"),
            has_part_credit=keys.part_credit is not False,
            # Three tries at two options would give the answer away, so a choice has only what it sets itself.
            tries=nearest([keys] if kind in ("choice", "multiple") else levels, "tries", ""),
            rubric={text: Number(points) for text, points in keys.rubric.items()},
        )

    def _name_answer(self, entry: _Entry, question: Question) -> None:
        """Later questions may use it."""
        meanings = self._names.meanings
        if question.has_variables:
            self._names.reasons[question.id] = (
                "It is a formula in free variables, which only a formula question can use."
            )
        elif question.kind == "interval":
            for end, part in zip(("low", "high"), question.parts, strict=True):
                meanings.setdefault(f"{entry.name}_{end}", Name(part.key))
            self._names.reasons[question.id] = f"It is an interval. Use {entry.name}_low or {entry.name}_high."
        elif question.kind in ("number", "formula") and (question.id not in meanings or question.id in CONSTANTS):
            meanings[question.id] = Name(question.key)

    def _number(self, entry: _Entry, question: Question) -> Question | None:
        key = self._step(entry, *entry.value)
        others = [self._other(entry, entry.spot["also_accept"], text) for text in entry.keys.also_accept]
        mistakes = [
            replace(mistake, key=wrong)
            for spot, text, mistake in self._mistakes(entry, question)
            if (wrong := self._other(entry, spot, text))
        ]
        if key is None:
            return None
        steps = [self._working.quantities.get(name) for name in (key, self._working.origin(key))]
        return replace(
            question,
            key=key,
            is_p_value=any(step and step.is_p_value for step in steps),
            also_accept=tuple(filter(None, others)),
            mistakes=tuple(mistakes),
        )

    def _interval(self, entry: _Entry, question: Question) -> Question | None:
        """Each limit is a number question of its own, with its share of every mistake and other right answer."""
        keys, spot = entry.keys, entry.spot
        limits = self._limits(*entry.value, may_be_plain=not keys.value)
        is_one_pair = len(keys.also_accept) == 2 and not any(map(_two_items, keys.also_accept))
        accepted = [f"[{', '.join(keys.also_accept)}]"] if is_one_pair else keys.also_accept
        others = [pair for text in accepted if (pair := self._limits(spot["also_accept"], text))]
        mistakes = [(at, self._limits(at, text), mistake) for at, text, mistake in self._mistakes(entry, question)]
        parts = []
        for place, text in enumerate(limits or ()):
            key = self._step(entry, entry.value[0], text, end=("low", "high")[place])
            also = [self._other(entry, spot["also_accept"], pair[place]) for pair in others]
            wrong = [
                replace(each, key=self._other(entry, at, pair[place]) or "") for at, pair, each in mistakes if pair
            ]
            if key:
                parts.append(
                    replace(
                        question, kind="number", key=key, also_accept=tuple(filter(None, also)), mistakes=tuple(wrong)
                    )
                )
        if len(parts) < 2:
            return None
        return replace(question, key=parts[0].key, parts=tuple(parts), mistakes=parts[0].mistakes)

    def _limits(self, spot: Spot, text: str, may_be_plain: bool = False) -> list[str] | None:
        """`[a, b]` gives a and b, and `b1` gives b1_low and b1_high. With no value, a solver's low and high serve."""
        candidates = [[f"{text}_low", f"{text}_high"], *([["low", "high"]] if may_be_plain else [])]
        named = next((pair for pair in candidates if set(pair) <= self._names.meanings.keys()), None)
        limits = named or _two_items(text if text.startswith("[") else f"[{text}]")
        if limits and not {"inf", "-inf"} & set(limits):
            return limits
        if not self._names.is_incomplete:
            spot.report(_TWO_LIMITS)
        return None

    def _choice(self, entry: _Entry, question: Question) -> Question | None:
        """Where several may be right, each option is a choice of its own, between right and not right."""
        written, has_several = entry.keys.choices or {}, question.kind == "multiple"
        options = read_options(entry.spot["choices"], written, self._names, has_several)
        if options is None:
            return None
        if has_several:
            formulas = enumerate(each_by_itself(options), 1)
            keys = [self._steps.add(f"ask.{question.id} option {number}", each) for number, each in formulas]
            parts = tuple(replace(question, kind="choice", key=key) for key in keys)
            question = replace(question, key=keys[0], parts=parts)
        else:
            question = replace(question, key=self._steps.add(f"ask.{question.id}", first_that_holds(options)))
        reasons = tuple(option.why for option in options)
        return replace(question, choices=tuple(map(without_latex, written)), reasons=reasons)

    def _formula(self, entry: _Entry, question: Question) -> Question | None:
        reader = FormulaReader(entry.spot, entry.keys, self._names, self._free)
        key = self._free_formula(entry, reader) if reader.has_variables else self._step(entry, *entry.value)
        if key is None:
            return None
        mistakes = [
            replace(mistake, formula=wrong)
            for spot, text, mistake in self._mistakes(entry, question)
            if (wrong := reader.read(spot, text))
        ]
        return replace(question, key=key, mistakes=tuple(mistakes), formula_answer=reader.answer(key))

    def _free_formula(self, entry: _Entry, reader: FormulaReader) -> str | None:
        free = reader.free_formula()
        if free is None:
            return None
        self._free[entry.keys.id] = free
        key = f"ask.{entry.keys.id}"
        step = Quantity(key, Num(ZERO), "number", free.symbol, free.label, derivations=free.derivations, is_silent=True)
        self._working.quantities[key] = step
        return key

    def _step(self, entry: _Entry, spot: Spot, text: str, end: str = "") -> str | None:
        """The step that holds an answer, or one end of an interval."""
        formula = self._names.formula(spot, text, "number")
        if formula is None:
            return None
        if isinstance(formula, Name) and formula.id in self._working.quantities:
            return formula.id
        if end:
            return self._steps.add(f"ask.{entry.keys.id} {end}", formula)
        is_known = is_known_symbol(entry.name, f"{self._text}\n\n{entry.keys.prompt or ''}")
        return self._steps.add(f"ask.{entry.keys.id}", formula, entry.name, is_known)

    def _other(self, entry: _Entry, spot: Spot, text: str) -> str | None:
        formula = self._names.formula(spot, text, "number")
        return self._steps.add(f"ask.{entry.keys.id}.{len(self._working.quantities)}", formula) if formula else None

    def _mistakes(self, entry: _Entry, question: Question) -> list[tuple[Spot, str, OwnMistake]]:
        """Each with its formula as written, for the kind of question to read."""
        mistakes = []
        for place, written in enumerate(entry.keys.mistakes):
            spot = entry.spot["mistakes"][place]
            message = self._names.template(spot["message"], written.message)
            name = plain_markdown(re.sub(r"\{[{%].*?[}%]\}", "…", message.source))
            share = question.credit["mistake"] if written.credit is None else Number(str(written.credit))
            mistakes.append((spot["value"], written.value, OwnMistake(name, "", message, share)))
        return mistakes


def _two_items(text: str) -> list[str] | None:
    try:
        listed: Expr = parse(text)
    except FormulaError:
        return None
    is_pair = isinstance(listed, Call) and listed.function == "list" and len(listed.children) == 2
    return list(map(as_typed, listed.children)) if is_pair else None


def _tolerance(spot: Spot, text: str | None) -> Tolerance | None:
    if text is None:
        return None
    try:
        amount = read_number(text.rstrip("% "))
    except FormulaError as error:
        spot["tolerance"].report(str(error))
        return None
    return Tolerance(amount / 100, True) if text.endswith("%") else Tolerance(amount, False)
