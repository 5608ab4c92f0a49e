"""Whether a student's formula is the same as another, told by trying both at many points."""

from collections.abc import Iterator, Mapping
from itertools import tee

from grader.formula.numbers import Number, Undefined, unit
from grader.formula.parser import parse
from grader.formula.tree import Call, Expr
from grader.marking.trial_points import Freedom, Point, Sampling, TrialPoints
from grader.spec.model import Question
from grader.spec.variant import Variant

_AGREEMENT, _NOISE = unit(9), unit(50)
# An equivalent formula may have no value at a few points, as (n² - 1)/(n - 1) has none at n = 1.
_MOST_GAPS = 0.25
_FEWEST_POINTS = 8
_FOR_ANY_NUMBER = {
    "factorial": parse("gammafn(a + 1)"),
    "choose": parse("if(b > a, 0, gammafn(a + 1) / (gammafn(b + 1) * gammafn(a - b + 1)))"),
}


class Trials:
    """A formula may hold the student's own constants as numbers, so only those that it names must be free in it.

    With k = 3 on the sheet and the answer kθ, `3θ` is tried with k at 3 and passes. `(k² - 6)θ` is tried with other
    values of k too, and fails.
    """

    def __init__(self, variant: Variant, question: Question) -> None:
        assert question.formula_answer
        self.variant, self.answer = variant, question.formula_answer
        self._working = self.answer.working
        self._points: dict[Freedom, Iterator[Point]] = {}
        behind = variant.problem.working.data_behind(self.answer.value.names)
        self._has_sample = any(self._working.data[name] == "column" for name in behind)

    def why_untried(self) -> str:
        """The cause, if the answer itself has a value at too few points."""
        points = TrialPoints(self.variant, self.answer, self._freedoms(self.answer.value, self.answer.value)[-1])
        return points.cause if self.answer.variables and len(list(points)) < _FEWEST_POINTS else ""

    def is_right(self, formula: Expr) -> bool:
        return any(self.agree(formula, each) for each in (self.answer.value, *self.answer.also_accept))

    def agree(self, formula: Expr, expected: Expr, overrides: Mapping[str, Expr] = {}) -> bool:
        """`overrides` are the steps that a wrong method replaces on the way to `expected`."""
        return any(self._agree_with(each, formula, expected, overrides) for each in self._freedoms(formula, expected))

    def is_right_for_own_constants(self, formula: Expr) -> bool:
        sampling = self._freedoms(formula, self.answer.value)[-1].sampling
        return self._agree_with(Freedom(frozenset(), sampling), formula, self.answer.value, {})

    def as_numbers(self, formula: Expr) -> frozenset[str]:
        """The constants that a right formula holds as numbers."""
        answers = (self.answer.value, *self.answer.also_accept)
        if any(self._agree_with(self._freedoms(formula, each)[0], formula, each, {}) for each in answers):
            return frozenset()
        return self.constants_in(self.answer.value) - self.constants_in(formula)

    def constants_in(self, formula: Expr) -> frozenset[str]:
        """The numbers under data that it rests on, and those that they are worked out from."""
        recipe, kinds = self.variant.problem.recipe, self.variant.problem.working.data
        found = {name for name in self._working.data_behind(formula.names) if kinds.get(name) == "number"}
        for entry in reversed(recipe.entries):
            if entry.name in found and entry.formula.names and not entry.is_drawn:
                found.remove(entry.name)
                found |= {name for name in entry.formula.names if kinds[name] == "number"}
        return frozenset(found)

    def _freedoms(self, formula: Expr, expected: Expr) -> list[Freedom]:
        """First with everything free, and then with what the formula does not name as it is on the sheet."""
        named = self.constants_in(formula)
        everything = Freedom(named | self.constants_in(expected), "any size" if self._has_sample else "own")
        if not self._has_sample and not self.answer.variables:
            return [everything]  # or else a plain number would do
        least = Freedom(named | (everything.constants & self.answer.declared), self._least_sampling(formula))
        return list(dict.fromkeys([everything, least]))

    def _least_sampling(self, formula: Expr) -> Sampling:
        """Beside variables, `8 ln θ - θΣx` has the student's own size, and `8 ln θ - 23.4θ` their own sum too."""
        if not self._has_sample:
            return "own"
        if not self.answer.variables or self.answer.declared & {"n", "x", "xbar"}:
            return "any size"
        size = self.answer.may_name["n"]
        names_size = any(node == size for node in formula.walk())
        if self._reads_values(formula, size):
            return "any size" if names_size else "same size"
        return "any size" if names_size and not self._reads_values(self.answer.value, size) else "own"

    def _reads_values(self, formula: Expr, size: Expr) -> bool:
        if formula == size or (isinstance(formula, Call) and formula.function == "count"):
            return False
        if formula.children:
            return any(self._reads_values(each, size) for each in formula.children)
        steps = [self._working.quantities[name] for name in formula.names if name not in self._working.data]
        is_column = self._working.kind_of(formula) == "column"
        return is_column or any(self._reads_values(step.formula, size) for step in steps)

    def _agree_with(self, freedom: Freedom, formula: Expr, expected: Expr, overrides: Mapping[str, Expr]) -> bool:
        if freedom not in self._points:
            self._points[freedom] = iter(TrialPoints(self.variant, self.answer, freedom))
        self._points[freedom], points = tee(self._points[freedom])
        formula = _for_any_number(formula) if self.answer.variables else formula
        agreed = gaps = 0
        for point in points:
            try:
                wanted = _height(expected, point, overrides)
                found = _height(formula, point, {})
            except Undefined:
                gaps += 1
                continue
            if abs(found - wanted) > abs(wanted) * _AGREEMENT + _NOISE:
                return False
            agreed += 1
        if not self.answer.variables:
            return agreed > bool(freedom.constants) and not gaps
        return agreed >= _FEWEST_POINTS * (1 - _MOST_GAPS) and gaps <= _MOST_GAPS * (agreed + gaps)


def _height(formula: Expr, point: Point, overrides: Mapping[str, Expr]) -> Number:
    """Its value, less that at the point's base if there is one."""
    value = formula.evaluate(point.at.overriding(overrides) if overrides else point.at)
    return value - _height(formula, Point(point.base, None), overrides) if point.base else value


def _for_any_number(formula: Expr) -> Expr:
    """A student may write x! where the author's formula lets x be tried between whole numbers too."""
    node = formula.rebuilt(_for_any_number)
    if not isinstance(node, Call) or node.function not in _FOR_ANY_NUMBER:
        return node
    if any("gammafn" in each.calls() for each in node.arguments):
        return node  # nested, each would repeat the one within it
    return _FOR_ANY_NUMBER[node.function].bind(dict(zip("ab", node.arguments, strict=False)))
