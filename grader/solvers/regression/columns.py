"""A model's columns as steps, the conditions on them, and their values at a new point."""

import re
from collections.abc import Mapping
from itertools import product

from grader.formula.labels import no_such_label, tidy_label
from grader.formula.latex import symbol_for
from grader.formula.numbers import Number
from grader.formula.parser import parse
from grader.formula.tree import Call, Expr, Name, Num
from grader.solvers.regression.model import Model
from grader.solvers.regression.terms import indicator, level_of
from grader.solvers.steps import Request, SolveError, Steps
from grader.working.graph import Condition, Mistake


def predictors(model: Model) -> list[str]:
    return ["x"] if len(model.terms) == 1 else [f"x{place + 1}" for place in range(len(model.terms))]


def blank_of(column: str) -> str:
    """The blank that stands for a column in labels."""
    return {"y": "response", "x": "predictor"}.get(column, f"term{column[1:]}")


def design(model: Model, weights: str = "") -> str:
    """The formula of the design matrix, with each row multiplied by its weight if a step for those is named."""
    ones = [weights or "1"] if model.has_intercept else []
    others = [f"{weights} * {column}" if weights else column for column in predictors(model)]
    return f"columns({', '.join(ones + others)})"


def add(steps: Steps, model: Model, has_columns: bool = True) -> dict[str, str]:
    """Returns the letter that stands for each column in the key, by its short name."""
    columns = {"y": model.response, **dict(zip(predictors(model), model.terms, strict=True))}
    own = {short: column.id for short, column in columns.items() if isinstance(column, Name)}
    letters: dict[str, str] = {}
    for short, column in columns.items():
        is_letter = bool(re.fullmatch(r"[A-Za-z]\d*", own.get(short, "")))
        taken = short in own.values() or any(short in each.names for each in columns.values())
        stand_in = {"y": "v", "x": "u"}[short[0]] + short[1:] if taken else short
        letters[short] = own[short] if is_letter else stand_in
        steps.blanks[blank_of(short)] = f"${model.written(column)}$"
        if has_columns:
            add_column(steps, model, short, column, letters[short])
    for short in predictors(model) if has_columns else ():
        steps.require(f"count({short}) == count(y)", "the model's columns differ in length")
    _require_every_level(steps, model)
    return letters


def add_column(steps: Steps, model: Model, name: str, column: Expr, letter: str) -> None:
    def with_indicators(node: Expr) -> Expr:
        if level := level_of(node, model.levels):
            step = f"indicator_{list(model.levels).index(level[0])}_{level[1]}"
            steps.add(step, node, model.written(node, is_entry=True), exact=True, silent=True)
            return steps.formula(step)
        return node.rebuilt(with_indicators)

    formula = with_indicators(column)
    why = "" if isinstance(column, Name) else "Work out this column from the data."
    if formula != column:
        why = "An indicator $I$ is 1 where its condition holds, and 0 elsewhere."
    is_exact = formula != column and column.calls() <= {"==", "*"}
    steps.add(
        name, formula, symbol_for(letter, True), why=why, exact=is_exact, silent=column == Name(letter), summary=True
    )


def add_wrong_column(steps: Steps, name: str, message: str, column: str, formula: str) -> None:
    """A mistake in which every step uses this formula in the place of a column. The steps must be finished."""
    key = steps.key(column)
    using = [step for step in steps.working.quantities.values() if key in step.formula.names]
    formulas = {step.name: step.formula.bind({key: steps.formula(formula)}) for step in using}
    steps.working.mistakes.append(Mistake(name, steps.say(message), formulas))


def _require_every_level(steps: Steps, model: Model) -> None:
    for factors in sorted(model.cells, key=len):
        for codes in product(*(range(1, len(model.levels[name]) + 1) for name in factors)):
            pairs = list(zip(factors, codes, strict=True))
            test = parse(f"any({' and '.join(factors)})").bind(
                {name: indicator(name, code, model.levels) for name, code in pairs}
            )
            cell = " and ".join(f"{name} '{model.levels[name][code - 1]}'" for name, code in pairs)
            steps.working.conditions.append(Condition(test, f"a level is empty: no observation has {cell}"))


def state_base_levels(steps: Steps, model: Model) -> None:
    """A coefficient means nothing until the sheet says which level the others are compared with."""
    for factor in model.factors:
        if not any(node == indicator(factor, 1, model.levels) for term in model.terms for node in term.walk()):
            steps.blanks |= {"factor": f"${symbol_for(factor)}$", "base": f"${model.label(factor, 1)}$"}
            sentence = "The base level of {factor} is {base}. Each other level has an indicator $I$, which is 1 or 0."
            steps.working.conventions.append(steps.say(sentence))


def require_nested(steps: Steps, full: Model, reduced: Model) -> None:
    """A column that the full model lacks must be a combination of its columns, as x1 + x2 is."""
    others = [term for term in reduced.terms if term not in full.terms]
    if reduced.has_intercept and not full.has_intercept:
        others.append(Num(Number(1)))
    own = steps.formula(design(full))
    for column in others:
        widened = {"both": Call("columns", (*own.children, column))}
        test = parse("not is_invertible(times(transpose(both), both))").bind(widened)
        steps.working.conditions.append(Condition(test, "the model after versus is not a special case of the full one"))


class Point:
    """Where a prediction is made: the `at` option. Values of the `optional` data may be left out."""

    def __init__(self, steps: Steps, request: Request, model: Model, optional: frozenset[str] = frozenset()) -> None:
        self._steps, self._model = steps, model
        self._columns = {name for name, kind in steps.working.data.items() if kind == "column"}
        needed = [name for name in sorted(model.names) if "given" in request.options or name in self._columns]
        point = request.options["at"]
        if isinstance(point, str) and len(needed) == 1:
            point = {needed[0]: point}
        if not isinstance(point, Mapping) or not set(needed) <= point.keys() <= {*needed, *optional}:
            example = ", ".join(f"{name}: {model.levels.get(name, [3])[0]}" for name in needed)
            raise SolveError("at", f"give a value for each predictor and no other, such as at: {{{example}}}")
        self._values: dict[str, Expr] = {}
        named = []
        for place, name in enumerate(sorted(point)):
            step = f"given{place}"
            if name in model.levels:
                value, words = self._level(request, name, str(point[name]))
            else:
                value, words = request.number("at", point[name]), f"${symbol_for(name)} = {steps.printed(step)}$"
            steps.add(step, value, symbol_for(f"{name}_0"), exact=True, silent=True)
            self._values[name] = steps.formula(step)
            named.append(words)
        steps.blanks["point"] = ", ".join(named)

    def _level(self, request: Request, factor: str, text: str) -> tuple[Expr, str]:
        """Its number, and the words for it. It is a label, or an entry of data that holds one."""
        labels, label = self._model.levels[factor], tidy_label(text.strip("\"'"))
        if label in labels:
            code = labels.index(label) + 1
            return Num(Number(code)), f"${symbol_for(factor)} = {self._model.label(factor, code)}$"
        if text in self._columns or not set(self._model.levels.get(text, [None])) <= set(labels):
            raise SolveError("at", no_such_label(label, labels))
        return request.formula("at", f"{factor} == {text}").children[1], f"${symbol_for(factor)}$ = ⟦{text}⟧"

    def fixes(self, column: Expr) -> bool:
        return column.names & self._columns <= self._values.keys()

    def moved(self, node: Expr) -> Expr:
        """A column's value here. In x - mean(x), the mean stays that of the data."""
        working = self._steps.working
        if node.names and node.names <= working.data.keys() and working.kind_of(node) == "number":
            return node
        return self._values.get(node.id, node) if isinstance(node, Name) else node.rebuilt(self.moved)

    def add(self, name: str, column: Expr, letter: str) -> None:
        has_factor = not column.names.isdisjoint(self._model.levels)
        is_given = not column.children or (has_factor and column.calls() <= {"==", "*"})
        self._steps.add(
            name, self.moved(column), symbol_for(f"{letter}_0"), exact=is_given, silent=is_given or has_factor
        )

    def add_predictors(self, letters: Mapping[str, str]) -> list[str]:
        """Returns the names of their values."""
        for column, term in zip(predictors(self._model), self._model.terms, strict=True):
            self.add(f"at_{column}", term, letters[column])
        return [f"at_{column}" for column in predictors(self._model)]
