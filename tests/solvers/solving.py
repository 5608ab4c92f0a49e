"""Drives a solver directly, and checks what must hold of every working."""

import contextlib
from collections.abc import Mapping

import numpy
import pytest

from grader.formula.labels import codes_of, in_order
from grader.formula.numbers import Number, Undefined
from grader.formula.parser import parse
from grader.phrases import Phrases
from grader.solvers import Request, add_solvers
from grader.working.evaluation import Evaluation
from grader.working.graph import Working
from grader.working.solution import Solution


def exact(value):
    return tuple(map(exact, value)) if numpy.ndim(value) else parse(str(value)).evaluate(None)


class Solved:
    def __init__(self, options: Mapping, distributions: Mapping = {}, **data):
        columns = frozenset(name for name, value in data.items() if numpy.ndim(value))
        self.working = Working({name: "column" if name in columns else "number" for name in data})
        for name in [name for name in columns if str(data[name][0]).isalpha()]:
            self.working.levels[name] = in_order(map(str, data[name]))
            data[name] = [int(each) for each in codes_of(data[name], self.working.levels[name])]
        request = Request(options, Phrases(), lambda _, text: parse(text), columns, distributions)
        self.names = add_solvers(self.working, request)
        self.evaluation = Evaluation(self.working, {name: exact(value) for name, value in data.items()})
        self.evaluation.require(self.working.conditions)

    def exactly(self, name: str) -> Number:
        return self.evaluation.value(self.names[name])

    def __getitem__(self, name: str):
        return numpy.array(self.exactly(name), dtype=float)[()]

    def assert_all(self, expected: Mapping, rel: float = 1e-8) -> None:
        """Every public quantity has an expected value, so a new one cannot go untested."""
        public = {name for name in self.names if "." not in name}
        assert not public - expected.keys()
        for name in public:
            assert self[name] == pytest.approx(expected[name], rel=rel, abs=1e-11), name

    def assert_sound(self) -> None:
        """Routes agree, values lie in their domains, mistakes can be followed and every step prints."""
        for quantity in self.working.quantities.values():
            value = self.evaluation.value(quantity.name)
            for route in (each for each in quantity.routes if not each.is_convention):
                other = numpy.array(route.formula.evaluate(self.evaluation), dtype=float)
                assert other == pytest.approx(numpy.array(value, dtype=float), rel=1e-13), quantity.name
            assert quantity.kind != "number" or self.evaluation.allows(quantity.name, value), quantity.name
        for mistake in self.working.mistakes:
            wrong = self.evaluation.overriding(mistake.formulas)
            for name in mistake.formulas:
                with contextlib.suppress(Undefined):
                    wrong.value(name)  # a formula that named what rests on it would never end
        solution = Solution(self.evaluation, Phrases(), derivations=True)
        for key in dict.fromkeys(self.names.values()):
            assert solution.of(key, 3)

    def key(self, *names: str) -> list:
        solution = Solution(self.evaluation, Phrases(), derivations=True)
        return [block for name in names for block in solution.of(self.names[name], 3)]

    def mistaken(self, mistake: str, name: str) -> float:
        formulas = next(each.formulas for each in self.working.mistakes if each.name == mistake)
        return float(self.evaluation.overriding(formulas).value(self.names[name]))
