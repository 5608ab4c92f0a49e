"""Seeded points at which a formula answer is tried: other samples, other constants and values of its variables."""

import math
import random
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from grader.formula.functions import FUNCTIONS
from grader.formula.numbers import ONE, Number, Undefined
from grader.formula.tree import Call
from grader.formula.values import Value
from grader.marking.frequencies import frequencies_of
from grader.spec.model import FormulaAnswer
from grader.spec.variables import variable_key
from grader.spec.variant import Variant
from grader.working.evaluation import Evaluation
from grader.working.graph import Variable

_SIZES = (3, 4, 5, 7, 10, 13, 6, 9, 16, 21, 8, 30)
_POINTS_WITH_VARIABLES, _POINTS_WITHOUT = 24, 9
_TRIES_A_POINT = 6
_WHOLE_STEPS = (1, -1, 2, 3, -2, 5)
_GRAIN = 100_003  # a prime, so that no point is a round number at which two formulas happen to meet
_FARTHEST, _MOST_WHOLE_VALUES = 100, 60  # from the one limit of a variable
Sampling = Literal["own", "same size", "any size"]


@dataclass(frozen=True)
class Freedom:
    """What differs from the student's own data. The variables always do."""

    constants: frozenset[str]
    sampling: Sampling


@dataclass(frozen=True)
class Point:
    at: Evaluation
    base: Evaluation | None  # the same with other parameters, where only differences count


class TrialPoints:
    def __init__(self, variant: Variant, answer: FormulaAnswer, freedom: Freedom) -> None:
        self._problem, self._answer, self._freedom, self._working = variant.problem, answer, freedom, answer.working
        self._own = {name: variant.evaluation.value(name) for name in variant.problem.working.data}
        self._chance = random.Random(0)
        self.wanted = _POINTS_WITH_VARIABLES if answer.variables else _POINTS_WITHOUT
        self.cause = ""  # why the last point that failed did
        # The first points reach every part of each range, and both its ends.
        shares = [(place + self._chance.random()) / (self.wanted - 2) for place in range(self.wanted - 2)]
        self._shares = {key: self._chance.sample([0, 1, *shares], self.wanted) for key in answer.variables}
        self._conditions = [each for each in self._problem.require if self._is_on_constants(each.test.names)]
        if freedom.sampling != "own":
            self._conditions += self._working.conditions

    def _is_on_constants(self, names: Collection[str]) -> bool:
        return all(self._working.data[name] == "number" for name in self._working.data_behind(names))

    def __iter__(self) -> Iterator[Point]:
        """Those at which the answer exists."""
        found = 0
        for attempt in range(_TRIES_A_POINT * self.wanted):
            try:
                point = self._point(attempt)
            except Undefined as error:
                self.cause = str(error)
                continue
            yield point
            found += 1
            if found == self.wanted:
                return

    def _point(self, attempt: int) -> Point:
        data = dict(self._own)
        is_own = not attempt and not self._answer.variables
        if not is_own:
            fresh = {name: self._other_constant(data[name], attempt) for name in sorted(self._freedom.constants)}
            fresh |= self._resampled(attempt) if self._freedom.sampling != "own" else {}
            data = self._replaced(data, fresh)
        Evaluation(self._working, data).require(self._conditions)
        at = self._with_variables(data, self._answer.variables, attempt)
        if not self._answer.parameters:
            return Point(at, None)
        parameters = {key: each for key, each in self._answer.variables.items() if key in self._answer.parameters}
        return Point(at, self._with_variables({name: at.values[name] for name in self._working.data}, parameters))

    def _other_constant(self, own: Number, attempt: int) -> Number:
        """A count stays whole as long as that gives usable points, and a probability stays one."""
        if own.denominator == 1 and attempt < 3 * self.wanted:
            return self._chance.choice([own + step for step in _WHOLE_STEPS if own * (own + step) > 0 or not own])
        return (own or ONE) * _exact(self._chance.uniform(0.55, 0.98))

    def _replaced(self, data: Mapping[str, Value], fresh: Mapping[str, Value]) -> dict[str, Value]:
        """With `q: 1 - p` under data, q follows p."""
        data, changed = {**data, **fresh}, set(fresh)
        for entry in self._problem.recipe.entries:
            is_number = self._working.data[entry.name] == "number"
            if is_number and not entry.is_drawn and entry.name not in changed and entry.formula.names & changed:
                data[entry.name] = entry.formula.evaluate(Evaluation(self._working, data))
                changed.add(entry.name)
        return data

    def _with_variables(
        self, data: dict[str, Value], variables: Mapping[str, Variable], attempt: int | None = None
    ) -> Evaluation:
        size = None
        for key, variable in variables.items():
            if not variable.is_sample:
                is_planned = attempt is not None and attempt < self.wanted
                share = self._shares[key][attempt or 0] if is_planned else self._chance.random()
                data[key] = _value(variable, share, Evaluation(self._working, data))
        for key, variable in variables.items():
            if variable.is_sample:
                size = size or int(data.get(variable_key("n")) or self._chance.choice(_SIZES))
                scope = Evaluation(self._working, data)
                data[key] = tuple(_value(variable, self._chance.random(), scope) for _ in range(min(size, 1000)))
                data[variable_key("n")] = Number(len(data[key]))
        # Definitions that rest on a constant follow the variable of the same name.
        hidden = [name for name in self._answer.declared if self._working.data.get(name) == "number"]
        fresh = {name: data[key] for name in hidden if (key := variable_key(name)) in variables}
        evaluation = Evaluation(self._working, self._replaced(data, fresh))
        self._answer.value.evaluate(evaluation)
        return evaluation

    def _resampled(self, attempt: int) -> dict[str, Value]:
        """Values between the student's own stay within the support, whatever the distribution."""
        chance, fresh = self._chance, dict[str, Value]()
        lengths = sorted({len(value) for value in self._own.values() if type(value) is tuple})
        sizes = self._size_names()
        for extra, length in enumerate(lengths):
            size = length if self._freedom.sampling == "same size" else _SIZES[attempt % len(_SIZES)] + extra
            rows = chance.choices(range(length), k=size)
            for name, value in self._own.items():
                if type(value) is tuple and len(value) == length:
                    is_whole = all(each.denominator == 1 for each in value)
                    shares = [Number(0 if is_whole else chance.randrange(100), 400) for _ in rows]
                    pairs = zip(rows, shares, strict=True)
                    fresh[name] = tuple(value[r] + (chance.choice(value) - value[r]) * s for r, s in pairs)
                elif name in sizes and value == length:
                    fresh[name] = Number(size)
        return self._with_total_frequency(fresh)

    def _with_total_frequency(self, fresh: dict[str, Value]) -> dict[str, Value]:
        """An author's own `n` must keep counting the observations in a frequency table."""
        frequencies = frequencies_of(self._working)
        if not frequencies:
            return fresh
        if self._freedom.sampling == "same size":
            for name in self._working.data_behind(frequencies.names) & fresh.keys():
                own = self._own[name]
                fresh[name] = tuple(self._chance.sample(own, len(own))) if type(own) is tuple else own
        if self._own.get("n") == sum(frequencies.evaluate(Evaluation(self._working, self._own))):
            fresh["n"] = sum(frequencies.evaluate(Evaluation(self._working, self._own | fresh)))
        return fresh

    def _size_names(self) -> set[str]:
        """`n`, and whatever else says how many values to draw."""
        draws = [
            node
            for entry in self._problem.recipe.entries
            for node in entry.formula.walk()
            if isinstance(node, Call) and node.function not in FUNCTIONS
        ]
        return {"n"}.union(*(draw.arguments[-1].names for draw in draws if draw.arguments))


def _exact(value: float) -> Number:
    return Number(round(value * _GRAIN), _GRAIN)


def _value(variable: Variable, share: float, scope: Evaluation) -> Number:
    """The value so far along its range. For [2, inf], the shares 0, 0.5 and 1 give 2.01, 3 and 102."""
    low, high = (None if limit is None else limit.evaluate(scope) for limit in (variable.low, variable.high))
    if variable.is_whole:
        last = None if high is None else math.floor(high)
        first = (
            math.ceil(low)
            if low is not None
            else (_MOST_WHOLE_VALUES // 2 if last is None else last) - _MOST_WHOLE_VALUES
        )
        last = first + _MOST_WHOLE_VALUES if last is None else last
        if first > last:
            raise Undefined("a variable's range holds no whole number")
        return Number(first + round(_exact(share) * (last - first)))
    if low is not None and high is not None:
        if low >= high:
            raise Undefined("a variable's range is empty")
        return low + (high - low) * _exact(0.001 + 0.998 * share)
    if low is None and high is None:
        return _exact(math.copysign(_FARTHEST ** (2 * abs(2 * share - 1) - 1), share - 0.5))
    distance = _exact(_FARTHEST ** (2 * share - 1)) + Number(1, _GRAIN)
    return low + distance if low is not None else high - distance
