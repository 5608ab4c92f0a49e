"""The right side of a model, such as `x * group`, as the columns of its design matrix. Factors follow R's rules."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from itertools import product

from grader.formula.numbers import Number
from grader.formula.parser import NAME
from grader.formula.tree import Call, Expr, Label, Name
from grader.solvers.steps import SolveError

MAX_TERMS = 20
Levels = Mapping[str, tuple[str, ...]]
Term = tuple[Expr, ...]  # the variables that it multiplies


class TermReader:
    """`read` gives the formula of one variable. `key` is the option that holds the model."""

    def __init__(self, key: str, levels: Levels, read: Callable[[str], Expr]) -> None:
        self._key, self._levels, self._read = key, levels, read

    def terms(self, text: str) -> tuple[list[Term], bool]:
        """In R's order, and whether there is an intercept."""
        text, dropped = re.subn(r"-\s*1\s*$|^\s*-\s*1\s*\+", "", text.replace("**", "^"))
        parts = _split(text, "+")
        has_intercept = not dropped and "0" not in parts
        terms = [term for part in parts if part not in ("0", "1") for term in self._expanded(part)]
        if not any(map(self.factors, terms)):
            return terms, has_intercept
        variables = list(dict.fromkeys(variable for term in terms for variable in term))
        distinct = dict.fromkeys(tuple(sorted(set(term), key=variables.index)) for term in terms)
        return sorted(distinct, key=len), has_intercept

    def factors(self, term: Term) -> list[Name]:
        return [each for each in term if isinstance(each, Name) and each.id in self._levels]

    def _expanded(self, text: str) -> list[Term]:
        """`x * group` gives x, group and x:group. Without a factor, a product must be written as one term."""
        if not self._levels.keys() & re.findall(NAME, text):
            return self._numeric(text)
        return self._crossed(text)

    def _numeric(self, text: str) -> list[Term]:
        if call := re.match(r"(as\.)?factor\(", text):
            remedy = "Give its groups as a text column, such as [low, high, low], and name that column here"
            raise SolveError(self._key, f"{call[0]}) cannot turn numbers into groups. {remedy}")
        variables = tuple(map(self._read, _split(text, ":")))
        # In R these signs change the model, where arithmetic would make one term.
        first = variables[0]
        if isinstance(first, Call) and first.function in "*-" and ":" not in text and text[0] not in "I(":
            remedy = f"Write I({text}) for one term, or list terms such as x + z + x:z"
            raise SolveError(self._key, f"'{text}' is ambiguous. {remedy}")
        return [variables]

    def _crossed(self, text: str) -> list[Term]:
        for sign in "+*:":
            if len(parts := _split(text, sign)) > 1:
                terms = self._crossed(parts[0])
                for others in map(self._crossed, parts[1:]):
                    products = [left + right for left in terms for right in others]
                    terms = {"+": terms + others, "*": terms + others + products, ":": products}[sign]
                    self._check_size(len(terms))
                return terms
        if text.startswith("(") and text.endswith(")") and _split(text, "^") == _split(text, "-") == [text]:
            return self._crossed(text[1:-1].strip())
        if found := re.fullmatch(rf"(?:as\.)?factor\(\s*({NAME})\s*\)", text):
            text = found[1] if found[1] in self._levels else text
        if text in self._levels:
            return [(Name(text),)]
        return self._numeric(text)

    def columns(self, terms: Sequence[Term], has_intercept: bool) -> list[Expr]:
        """A factor leaves out its first level where an earlier term, or the intercept, stands for that.

        With levels A, B and C, `x + x:group` gives x, x·B and x·C, and `x:group` alone gives x·A, x·B and x·C.
        """
        columns: list[Expr] = []
        has_constant = has_intercept
        for place, term in enumerate(terms):
            choices: list[list[Expr]] = []
            for variable in term:
                if not isinstance(variable, Name) or variable.id not in self._levels:
                    choices.append([variable])
                    continue
                rest = set(term) - {variable}
                has_base = not rest or any(rest <= set(earlier) for earlier in terms[:place])
                if has_base and not has_constant:  # the first such factor takes the intercept's place
                    has_base, has_constant = False, True
                choices.append(self._indicators(variable)[1 if has_base else 0 :])
            for chosen in product(*reversed(choices)):  # the first variable changes fastest
                columns.append(reduce(lambda left, right: Call("*", (left, right)), reversed(chosen)))
                self._check_size(len(columns))
        return columns

    def _indicators(self, factor: Name) -> list[Expr]:
        labels = self._levels[factor.id]
        if len(labels) < 2:
            raise SolveError(self._key, f"{factor.id} has the one level '{labels[0]}', and a factor needs two or more")
        return [indicator(factor.id, code, self._levels) for code in range(1, len(labels) + 1)]

    def _check_size(self, count: int) -> None:
        if count > MAX_TERMS:
            raise SolveError(self._key, f"a model may have {MAX_TERMS} predictors, counting each level of a factor")


def indicator(factor: str, code: int, levels: Levels) -> Expr:
    return Call("==", (Name(factor), Label(Number(code), levels[factor][code - 1])))


def level_of(node: Expr, levels: Levels) -> tuple[str, int] | None:
    """The factor and the number of its level, if this is an indicator."""
    if isinstance(node, Call) and node.function == "==":
        factor, code = node.arguments
        if isinstance(factor, Name) and isinstance(code, Label) and factor.id in levels:
            return factor.id, int(code.value)
    return None


def _split(text: str, sign: str) -> list[str]:
    """At each such sign outside brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if character == sign and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]
