"""Reading a problem's `define` and `ask` into steps of its working."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from grader.formula.functions import AREAS
from grader.formula.latex import symbol_for
from grader.formula.numbers import HALF, ONE, ZERO, Number
from grader.formula.parser import MAX_DEPTH, FormulaError, read_number
from grader.formula.plain import plain_markdown
from grader.formula.tree import CONSTANTS, Call, Expr, Name, Num
from grader.phrases import Phrases
from grader.spec.data import is_name
from grader.spec.formula_questions import FormulaReader
from grader.spec.markdown import without_latex
from grader.spec.model import OwnMistake, Question, QuestionKind, Tolerance
from grader.spec.reading import Names
from grader.spec.schema import DefinitionKeys, QuestionKeys, Settings, validated
from grader.spec.source import Spot
from grader.spec.template import Template
from grader.working.authored import Authored
from grader.working.graph import Quantity, Route

DEFAULT_CREDIT = {
    "correct": ONE,
    "follow_through": ONE,
    "imprecise": HALF,
    "mistake": ZERO,
    "wrong": ZERO,
    "blank": ZERO,
}
_ONLY_FOR: dict[str, tuple[QuestionKind, ...]] = {
    "value": ("number", "formula"),
    "choices": ("choice",),
    "answer": ("manual",),
    "mistakes": ("number", "formula"),
    "also_accept": ("number", "formula"),
    "variables": ("formula",),
    "up_to_constant": ("formula",),
}


def nearest(levels: Sequence[Settings], key: str, default: Any = None) -> Any:
    """A setting from the question, else its problem, else the assignment."""
    return next((value for level in levels if (value := getattr(level, key)) is not None), default)


class QuestionReader:
    def __init__(self, problem_id: str, names: Names, say: Phrases, levels: Sequence[Settings]) -> None:
        self._problem_id, self._names, self._say, self._levels = problem_id, names, say, levels
        self._working = names.working
        self._authored = Authored(names.working, say)
        self._free = dict(names.working.free_formulas)  # the solver's, and then those of earlier questions

    def _add(self, key: str, name: str, formula: Expr, **details: Any) -> str:
        kind = self._working.kind_of(formula)
        quantity = Quantity(key, formula, kind, symbol_for(name, kind == "column"))
        if formula.calls() & set(AREAS) and re.match(r"p(_|val|\d|$)", name.lower()):
            quantity = replace(quantity, is_p_value=True, low=Num(ZERO), high=Num(ONE))
        elif isinstance(formula, Call) and formula.function in ("sqrt", "abs", "exp"):
            quantity = replace(quantity, low=Num(ZERO))
        self._authored.add(replace(quantity, **{field: each for field, each in details.items() if each}))
        return key

    def define(self, spot: Spot, name: str) -> None:
        keys = validated(DefinitionKeys, spot, "value") if is_name(spot, name) else None
        if name in self._working.data:
            spot.report(f"'{name}' is an entry of data already. Choose another name.")
            return
        formula = keys and self._names.formula(spot["value"] if spot["value"].value else spot, keys.value)
        if not keys or not formula:
            self._names.broken.add(name)
            return
        routes = [self._names.formula(spot["also"], text, "number") for text in keys.also]
        low, high = (text and self._names.formula(spot, text, "number") for text in (keys.min, keys.max))
        self._add(
            name, name, formula, symbol=(keys.symbol or "").strip("$"), label=keys.label,
            why=keys.label and f"{keys.label[0].upper()}{keys.label[1:]}:",
            routes=tuple(Route(route) for route in routes if route), low=low, high=high,
        )  # fmt: skip
        self._names.meanings[name] = Name(name)
        self._free.pop(name, None)

    def question(self, spot: Spot) -> Question | None:
        keys = validated(QuestionKeys, spot, "id")
        if keys is None:
            return None
        spot = spot.named(f"{spot.field} '{keys.id}'")
        kind: QuestionKind = self._kind(keys)
        for name, kinds in _ONLY_FOR.items():
            if getattr(keys, name) and kind not in kinds:
                spot[name].report(f"this is for {' and '.join(kinds)} questions, and this one's type is {kind}.")
        formulas = FormulaReader(spot, keys, self._names, self._free) if kind == "formula" else None
        if formulas and formulas.has_variables:
            key = self._free_formula(keys, formulas)
        else:
            key = "" if kind == "manual" else (self._choice if kind == "choice" else self._value)(spot, keys)
        if key is None:
            self._names.broken.add(keys.id)
            return None
        levels = [keys, *self._levels]
        credit = dict(DEFAULT_CREDIT)
        for level in reversed(levels):
            credit |= {name: Number(str(share)) for name, share in level.credit or () if share is not None}
        others = [self._other(spot["also_accept"], keys, text) for text in keys.also_accept if not formulas]
        question = Question(
            id=keys.id,
            name=f"{self._problem_id}.{keys.id}",
            kind=kind,
            key=key,
            prompt=self._names.template(spot["prompt"], keys.prompt) if keys.prompt else self._prompt(keys, kind, key),
            points=Number(keys.points),
            unit=without_latex(keys.unit),
            decimals=nearest(levels, "decimals"),
            tolerance=_tolerance(spot, nearest(levels, "tolerance")),
            credit=credit,
            follows_through=nearest(levels, "follow_through", True),
            space=nearest(levels, "space", 4 if kind == "manual" else 0),
            is_p_value=kind == "number" and self._is_p_value(key),
            choices=tuple(map(without_latex, keys.choices or ())),
            model_answer=self._names.template(spot["answer"], keys.answer) if keys.answer else None,
            also_accept=tuple(filter(None, others)),
            mistakes=self._mistakes(spot["mistakes"], keys, credit["mistake"], formulas),
            formula_answer=formulas.answer(key) if formulas else None,
        )
        if question.has_variables:
            self._names.reasons[keys.id] = "It is a formula in free variables, which only a formula question can use."
        elif kind in ("number", "formula") and (keys.id not in self._names.meanings or keys.id in CONSTANTS):
            self._names.meanings[keys.id] = Name(key)
        return question

    def _kind(self, keys: QuestionKeys) -> QuestionKind:
        name = keys.value or keys.id
        is_formula = keys.variables or (name in self._free and name not in self._names.meanings)
        return keys.type or ("choice" if keys.choices else "formula" if is_formula else "number")

    def _free_formula(self, keys: QuestionKeys, formulas: FormulaReader) -> str | None:
        free = formulas.free_formula()
        if free is None:
            return None
        self._free[keys.id] = free
        key = f"ask.{keys.id}"
        step = Quantity(key, Num(ZERO), "number", free.symbol, free.label, derivations=free.derivations, is_silent=True)
        self._working.quantities[key] = step
        return key

    def _is_p_value(self, key: str) -> bool:
        quantities = self._working.quantities
        return any(name in quantities and quantities[name].is_p_value for name in (key, self._working.origin(key)))

    def _value(self, spot: Spot, keys: QuestionKeys) -> str | None:
        formula = self._names.formula(spot["value"] if keys.value else spot, keys.value or keys.id, "number")
        if isinstance(formula, Name) and formula.id in self._working.quantities:
            return formula.id
        return self._add(f"ask.{keys.id}", re.sub("[.-]", "_", keys.id), formula) if formula else None

    def _choice(self, spot: Spot, keys: QuestionKeys) -> str | None:
        options = keys.choices or {}
        if not 2 <= len({option.casefold() for option in options}) == len(options) < MAX_DEPTH // 2:
            spot["choices"].report("give two or more different options, each with its condition.")
            return None
        if "else" in list(options.values())[:-1]:
            spot["choices"].report("only the last option's condition can be else.")
            return None
        formula: Expr | None = Num(ZERO)
        for number, (option, condition) in reversed(list(enumerate(options.items(), 1))):
            if condition == "else":
                formula = Num(Number(number))
                continue
            text = {"true": "1", "false": "0"}.get(condition.lower(), condition)
            test = self._names.formula(spot["choices"][option], text, "number")
            formula = test and formula and Call("if", (test, Num(Number(number)), formula))
        return self._add(f"ask.{keys.id}", "choice", formula) if formula else None

    def _other(self, spot: Spot, keys: QuestionKeys, text: str) -> str | None:
        formula = self._names.formula(spot, text, "number")
        key = f"ask.{keys.id}.{len(self._working.quantities)}"
        return self._add(key, "other", formula) if formula else None

    def _mistakes(
        self, spot: Spot, keys: QuestionKeys, credit: Number, formulas: FormulaReader | None
    ) -> tuple[OwnMistake, ...]:
        mistakes = []
        for place, written in enumerate(keys.mistakes):
            formula = formulas.read(spot[place]["value"], written.value) if formulas else None
            key = "" if formulas else self._other(spot[place]["value"], keys, written.value)
            message = self._names.template(spot[place]["message"], written.message)
            if key or formula:
                name = plain_markdown(re.sub(r"\{[{%].*?[}%]\}", "…", message.source))
                share = credit if written.credit is None else Number(str(written.credit))
                mistakes.append(OwnMistake(name, key or "", message, share, formula))
        return tuple(mistakes)

    def _prompt(self, keys: QuestionKeys, kind: QuestionKind, key: str) -> Template:
        words = keys.id.replace("_", " ")
        if kind in ("choice", "manual"):
            phrase = "{name}: choose one." if kind == "choice" else "{name}: answer in your own words."
            return Template(self._say(phrase, name=words.capitalize()))
        quantity = self._working.quantities[key]
        symbol = f"${quantity.symbol}$"
        label = quantity.label[:1].upper() + quantity.label[1:]
        if kind == "formula" and keys.id in self._free and label:
            return Template(self._say("{label} {symbol}, as a formula", label=label, symbol=symbol))
        if kind == "formula" and keys.id in self._free:
            return Template(self._say("Give a formula for {symbol}.", symbol=symbol))
        if kind == "formula":
            return Template(self._say("Give a formula for {symbol} in terms of the sample.", symbol=symbol))
        if not label:
            return Template(self._say("Find {symbol}.", symbol=symbol))
        if symbol in label or quantity.symbol in "LUEp":
            return Template(label)
        # Two formulas side by side would read as one: "The mean x̄ of x".
        parts = re.fullmatch(r"([^$]*)( (?:of|for|at) \$.*\$)", label)
        return Template(f"{parts[1]} {symbol}{parts[2]}" if parts else f"{label}, {symbol}")


def _tolerance(spot: Spot, text: str | None) -> Tolerance | None:
    if text is None:
        return None
    try:
        amount = read_number(text.rstrip("% "))
    except FormulaError as error:
        spot["tolerance"].report(str(error))
        return None
    return Tolerance(amount / 100, True) if text.endswith("%") else Tolerance(amount, False)
