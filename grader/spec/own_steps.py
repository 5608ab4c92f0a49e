"""An author's definitions and answers as steps of a problem's working."""

import re
from dataclasses import replace

from grader.formula.functions import AREAS
from grader.formula.latex import symbol_for, with_symbols
from grader.formula.numbers import ONE, ZERO
from grader.formula.tree import Call, Expr, Name, Num
from grader.phrases import Phrases
from grader.spec.data import is_name
from grader.spec.reading import Names
from grader.spec.schema import DefinitionKeys
from grader.spec.source import Spot
from grader.spec.template import Template
from grader.spec.validation import validated
from grader.working.authored import Authored
from grader.working.graph import Quantity, Route

_LONGEST_SYMBOL = 300


class OwnSteps:
    def __init__(self, names: Names, say: Phrases) -> None:
        self._names, self._working, self._say = names, names.working, say
        self._authored = Authored(names.working, say)
        self.sentences: dict[str, Template] = {}  # by step
        self.without_symbol: set[str] = set()  # definitions whose symbols are made from their names

    def _quantity(self, key: str, name: str, formula: Expr) -> Quantity:
        kind = self._working.kind_of(formula)
        quantity = Quantity(key, formula, kind, symbol_for(name, kind == "column"))
        if formula.calls() & set(AREAS) and re.match(r"p(_|val|\d|$)", name.lower()):
            return replace(quantity, is_p_value=True, low=Num(ZERO), high=Num(ONE))
        if isinstance(formula, Call) and formula.function in ("sqrt", "abs", "exp"):
            return replace(quantity, low=Num(ZERO))
        return quantity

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
        low, high = (self._names.formula(spot, text, "number") if text else None for text in (keys.min, keys.max))
        quantity = self._quantity(name, name, formula)
        quantity = replace(
            quantity,
            symbol=(keys.symbol or "").strip("$") or quantity.symbol,
            label=keys.label,
            why=keys.label and f"{keys.label[0].upper()}{keys.label[1:]}:",
            routes=tuple(Route(route) for route in routes if route),
            low=low or quantity.low,
            high=high or quantity.high,
        )
        self._authored.add(quantity)
        self._names.meanings[name] = Name(name)
        if not keys.symbol:
            self.without_symbol.add(name)
        if keys.why:
            self.sentences[name] = self._names.template(spot, keys.why)

    def add(self, key: str, formula: Expr, name: str = "answer", has_symbol: bool = False) -> str:
        """A step for an answer. Unless students know the symbol of its name, the key calls it by its formula."""
        self._authored.add(self._quantity(key, name, formula))
        if not has_symbol:
            step = self._working.quantities[key]
            symbol = with_symbols(step.formula, self._working.symbol)
            symbol = symbol if len(symbol) <= _LONGEST_SYMBOL else rf"\text{{{self._say('Answer')}}}"
            self._working.quantities[key] = replace(step, symbol=symbol)
        return key
