"""The functions of Excel, NumPy and R that formulas lack, written out in those that they have."""

from itertools import islice

from grader.formula.numbers import Number
from grader.formula.parser import FormulaError, call_of, parse
from grader.formula.tree import Expr, Num

_MAX_NODES = 1000
_SQUARES = "sum((a - mean(a))^2)"
_PRODUCTS = "sum((a - mean(a)) * (b - mean(b)))"
_FORMULAS = {
    "mean(a)": "average avg bar overline fmean",
    "var(a)": "var.s variance",
    "sd(a)": "stdev stdev.s",
    f"{_SQUARES} / count(a)": "var.p varp pvariance",
    f"sqrt({_SQUARES} / count(a))": "stdev.p stdevp pstdev",
    "cov(a, b)": "covariance covariance.s",
    f"{_PRODUCTS} / count(a)": "covariance.p covar",
    "cor(a, b)": "corr correl correlation pearson",
    _SQUARES: "devsq",
    "sum(a^2)": "sumsq",
    "sum(a * b)": "sumproduct dot",
    "sum(a * b) / sum(b)": "weighted.mean",
    "exp(mean(ln(a)))": "geomean gmean geometric_mean",
    "1 / mean(1 / a)": "harmean hmean harmonic_mean",
    "prod(a)": "product",
    "count(a)": "size",
    "a^2": "square",
    "a^b": "pow power",
    "ln(1 + a)": "log1p",
    "gammafn(a)": "gamma",
    "lgamma(a)": "gammaln",
    "factorial(a)": "fact",
    "lgamma(a + 1)": "lfactorial",
    "choose(a, b)": "comb combin",
}
# Other programs' functions, as formulas in their arguments a and b.
FOREIGN_FUNCTIONS = {name: formula for formula, names in _FORMULAS.items() for name in names.split()}


def within_size(tree: Expr) -> Expr:
    """Writing out a function repeats its argument, so a short text could stand for a vast tree."""
    if next(islice(tree.walk(), _MAX_NODES, None), None):
        raise FormulaError("this is too long when written out")
    return tree


def applied(function: str, arguments: tuple[Expr, ...], ddof: Expr | None = None) -> Expr:
    """NumPy's var divides by n - ddof. As a method it needs a ddof, since pandas has another default."""
    if function in ("np.var", "np.std") or (function in (".var", ".std") and ddof):
        formula = "sum((a - mean(a))^2) / (count(a) - b)"
        formula = formula if function.endswith("var") else f"sqrt({formula})"
        arguments = (*arguments, ddof or Num(Number(0)))
    elif ddof or function == ".var":
        raise FormulaError("the divisor is not clear")
    else:
        formula = FOREIGN_FUNCTIONS.get(function.removeprefix("."), "")
    if not formula:
        return call_of(function.removeprefix("."), arguments)
    tree = parse(formula)
    if len(arguments) != len(tree.names):
        raise FormulaError(f"{function} has the wrong number of arguments")
    return within_size(tree.bind(dict(zip("ab", arguments, strict=False))))
