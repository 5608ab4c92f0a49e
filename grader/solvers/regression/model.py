"""Reading a model such as `ln(y) ~ x + I(x^2)`."""

import re
from dataclasses import dataclass

from grader.formula.parser import NAME
from grader.formula.tree import Call, Expr, Name, Num
from grader.solvers.steps import Request, SolveError
from grader.working.graph import Working

MAX_TERMS = 20


@dataclass(frozen=True)
class Model:
    response: Expr
    terms: tuple[Expr, ...]
    has_intercept: bool

    @property
    def numbers(self) -> range:
        """Of the coefficients: b0 is always the intercept."""
        return range(0 if self.has_intercept else 1, len(self.terms) + 1)

    @property
    def is_line(self) -> bool:
        return self.has_intercept and len(self.terms) == 1


def read_model(working: Working, request: Request) -> Model:
    text = request.options["ols"]
    if not isinstance(text, str) or text.count("~") != 1:
        raise SolveError("ols", "write the model as response ~ predictors, such as y ~ x")
    left, right = text.split("~")
    right, dropped = re.subn(r"-\s*1\s*$|^\s*-\s*1\s*\+", "", right)
    has_intercept, terms = not dropped, []
    for part in _parts(right.replace("**", "^")):
        if part in ("0", "1"):
            has_intercept = has_intercept and part == "1"
            continue
        term = _read(request, part.replace(":", "*"))
        # In R these signs change the model, where arithmetic would make one term.
        if isinstance(term, Call) and term.function in "*-" and ":" not in part and part[0] not in "I(":
            raise SolveError(
                "ols",
                f"'{part}' is ambiguous. Write I({part}) for one term, or list terms such as x + z + x:z",
            )
        terms.append(term)
    if not 0 < len(terms) <= MAX_TERMS or len(set(terms)) < len(terms):
        raise SolveError("ols", f"a model needs from 1 to {MAX_TERMS} different predictors, such as y ~ x")
    model = Model(_read(request, left), tuple(terms), has_intercept)
    if "given" not in request.options:
        for column in (model.response, *terms):
            if isinstance(column, Num) or working.kind_of(column) != "column":
                name = ", ".join(sorted(column.names)) or "a constant"
                raise SolveError("ols", f"{name} is one number, and the model needs a column of values")
    return model


def _read(request: Request, text: str) -> Expr:
    # With summaries alone the model's columns do not exist, and only lend their names.
    if "given" in request.options and re.fullmatch(NAME, text.strip()):
        return Name(text.strip())
    return request.formula("ols", re.sub(r"\bI\(", "(", text))


def _parts(text: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if character == "+" and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]
