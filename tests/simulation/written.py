"""Books for the problems with intervals, several right options and formulas in free variables.

An interval's limits are the steps `<id>_low` and `<id>_high`.
"""

from tests.simulation import estimation, regression
from tests.simulation.book import Book

_SUPPORTED = "'A' + (', B' if claim < slope_low else ', C' if claim > slope_high else '')"
# The sums that a student's eye estimates: the ends against the middle, and the right against the left.
_BEND = "(total(e[:8]) + total(e[-8:])) / 16 - total(e[15:30]) / 15"
_GROWTH = "total(e[-15:]**2) / total(e[:15]**2)"

BOOKS = {
    "kiln-intervals": regression.LINE.plus(
        slope_low="b1 - b1_margin", slope_high="b1 + b1_margin", supported=_SUPPORTED
    ),
    "residual-patterns": Book(
        {
            "e": "printed.e",
            "fault": f"'The relation' if {_BEND} > 4 and {_GROWTH} < 4 else "
            f"'The variance' if {_GROWTH} > 4 else 'Nothing is amiss'",
        },
        unrounded=frozenset(["e"]),
    ),
    "retries-likelihood": estimation.GEOMETRIC.plus(
        error="sqrt(p_hat**2 * (1 - p_hat) / n) | p_hat * sqrt((1 - p_hat) / n)",
        formulas={
            "log_likelihood": [
                "n ln p + (Σx - n) ln(1-p)",
                "n*log(p/(1-p)) + n*xbar*log(1-p)",
                "Σ(x-1)ln(1-p) + 10ln p",
            ],
            "fisher": ["n/(p²(1-p))", "n/p^2 + n/(p*(1-p))"],
        },
    ),
    "scaled-maximum": Book(
        {},
        formulas={
            "bias": ["cnθ/(n+1) - θ", r"\theta\frac{(c-1)n - 1}{n+1}"],
            "variance": ["c²θ²(n/(n+2) - n²/(n+1)²)", "n*(c*theta)^2/((n+1)^2*(n+2))"],
            "squared_error": ["θ²(c²n/(n+2) - 2cn/(n+1) + 1)"],
        },
    ),
}
