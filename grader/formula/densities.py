"""Densities as they are worked by hand, and so as a key prints them."""

from grader.formula.parser import parse
from grader.formula.tree import CONSTANTS, Call, Expr

# By the function and its number of arguments: their names, and the formula.
_DENSITIES = {
    ("dbinom", 3): ("k n p", "choose(n, k) * p^k * (1 - p)^(n - k)"),
    ("dpois", 2): ("k mean", "exp(-mean) * mean^k / factorial(k)"),
    ("dnorm", 2): ("x mean", "dnorm(x - mean)"),
    ("dnorm", 3): ("x mean sd", "1 / (sd * sqrt(2 * pi)) * exp(-(x - mean)^2 / (2 * sd^2))"),
}


def written_out(call: Call) -> Expr | None:
    if (call.function, len(call.arguments)) not in _DENSITIES:
        return None
    names, text = _DENSITIES[call.function, len(call.arguments)]
    return parse(text).bind({**CONSTANTS, **dict(zip(names.split(), call.arguments, strict=True))})
