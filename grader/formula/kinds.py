"""Whether a formula gives a number, a column or a matrix, told without evaluating it."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from grader.formula.functions import FUNCTIONS, QUANTILES
from grader.formula.parser import FormulaError
from grader.formula.tree import Call, Expr, Name, Num, Root, Words
from grader.formula.values import Kind

# What people who know R or a textbook write.
_OTHER_WORDS = {
    "rnorm": "normal", "runif": "uniform", "rexp": "exponential", "rpois": "poisson", "rbinom": "binomial",
    "rgamma": "gamma", "randint": "integer", "std": "sd", "slope": "b1", "intercept": "b0", "beta1": "b1",
    "beta0": "b0", "rsquared": "r2", "lambda_hat": "rate_hat", "alpha_hat": "shape_hat", "theta_hat": "scale_hat",
}  # fmt: skip


def did_you_mean(word: str, known: Iterable[str]) -> str:
    known = list(known)
    if (meant := _OTHER_WORDS.get(word.casefold())) in known:
        return f" Did you mean '{meant}'?"
    by_folded = {name.casefold(): name for name in known}
    nearest = get_close_matches(word.casefold(), by_folded, n=1)
    return f" Did you mean '{by_folded[nearest[0]]}'?" if nearest else ""


def kind_of(expr: Expr, kinds: Mapping[str, Kind], draws: Mapping[str, range] | None = None) -> Kind:
    """Also checks every call. `draws` gives the numbers of arguments that each random function takes."""
    if isinstance(expr, Num):
        return "number"
    if isinstance(expr, Words):
        raise FormulaError(f'"{expr.text}" is text, and a number is needed here')
    if isinstance(expr, Name):
        return kinds[expr.id]
    if isinstance(expr, Root):
        return "number" if len(expr.unknowns) == 1 else "matrix"
    assert isinstance(expr, Call)
    operands = [kind_of(argument, kinds, draws) for argument in expr.arguments]
    if draws and expr.function in draws:
        _check_count(expr, draws[expr.function])
        if len(operands) == draws[expr.function][-1]:  # the last argument is how many to draw
            return "column"
        return "column" if "column" in operands and expr.function != "pick" else "number"
    function = FUNCTIONS.get(expr.function)
    if function is None:
        known = [*(name for name, each in FUNCTIONS.items() if each.help), *(draws or ())]
        raise FormulaError(f"there is no function '{expr.function}'.{did_you_mean(expr.function, known)}")
    _check_count(expr, function.counts)
    if expr.function == "index" and "column" in operands[1:]:
        raise FormulaError("an index needs single numbers, as in x[1], or a condition, as in x[d == 1]")
    if expr.function == "seq" and "column" in operands:
        raise FormulaError("seq needs single numbers")
    if expr.function != "index" and any((each == "matrix") != function.takes_matrices for each in operands):
        wanted = "matrices" if function.takes_matrices else "numbers or columns"
        raise FormulaError(f"'{expr.function}' works on {wanted}")
    if expr.function in QUANTILES and "column" in operands:
        raise FormulaError(f"{expr.function} needs single numbers")
    if expr.function == "quantile" and "column" in operands[1:]:
        raise FormulaError("quantile takes one probability at a time, as in quantile(x, 0.25)")
    if function.gives == "entrywise":
        return "column" if "column" in operands else "number"
    return function.gives


def _check_count(call: Call, counts: range) -> None:
    if len(call.arguments) not in counts:
        wanted = f"{counts[0]} or more" if len(counts) > 3 else " or ".join(map(str, counts))
        raise FormulaError(f"{call.function} takes {wanted} argument(s), not {len(call.arguments)}")
