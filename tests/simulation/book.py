"""A textbook: the ways to each quantity, and the wrong methods, written as Python over Decimal.

Nothing here or in the pages worked from it uses grader's formulas, graph or arithmetic.
"""

import re
from dataclasses import dataclass, field, replace
from itertools import product


@dataclass(frozen=True)
class Book:
    # Each step's routes, parted by " | ". The first is the usual one.
    steps: dict[str, str]
    # Each wrong method's name, with the steps that it replaces.
    mistakes: dict[str, dict[str, str]] = field(default_factory=dict)
    # Ways to write the answer to a formula question.
    formulas: dict[str, list[str]] = field(default_factory=dict)
    # Printed numbers that stand in the place of a sample.
    summaries: tuple[str, ...] = ()
    # Steps that nobody rounds: counts, data and the inner workings of software.
    unrounded: frozenset[str] = frozenset()
    # Where textbooks differ: what other books write for a step. It gives another value, which is right too.
    conventions: dict[str, list[str]] = field(default_factory=dict)

    def editions(self):
        """This book, and one for each other combination of conventions."""
        choices = [[self.steps[name], *others] for name, others in self.conventions.items()]
        return [self.plus(**dict(zip(self.conventions, each, strict=True))) for each in product(*choices)]

    def routes(self, name):
        return self.steps[name].split(" | ")

    def is_shortcut(self, route):
        """Whether it subtracts from a raw sum of squares or products."""
        return re.search(r"(sum_(xx|yy|xy)|raw2|total\(\w \* \w\)|sum\(logs\*\*2\)).* - ", route) is not None

    def origin(self, name):
        """A student who has written down mu_hat has written down xbar."""
        while self.steps[name] in self.steps:
            name = self.steps[name]
        return name

    def plus(self, mistakes=None, formulas=None, unrounded=(), conventions=None, **steps):
        return replace(
            self,
            steps=self.steps | steps,
            mistakes=self.mistakes | (mistakes or {}),
            formulas=self.formulas | (formulas or {}),
            unrounded=self.unrounded | set(unrounded),
            conventions=self.conventions | (conventions or {}),
        )
