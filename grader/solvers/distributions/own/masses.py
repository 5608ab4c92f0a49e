"""A distribution as masses on points, from which totals, expectations and quantiles are read numerically."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

_REACH = 5.0  # of the variable t, whose ends lie some fifty powers of ten from the middle of the support
_FEWEST_CELLS, _MOST_CELLS = 2**9, 2**17
_MOST_INTEGERS = 20_000
_FAR = 1e12


@dataclass(frozen=True)
class Masses:
    points: list[float]
    weights: list[float]
    error: float  # that the total may have
    # For a density: the value so many cells' widths from a point.
    within: Callable[[int, float], float] | None = None

    def expectation(self, function: Callable[[float], float]) -> float:
        """NaN if it does not converge, or too slowly to tell."""
        terms = [(x, mass * function(x)) for x, mass in zip(self.points, self.weights, strict=True) if mass]
        far = _FAR if self.within else self.points[0] + _MOST_INTEGERS / 2
        is_cut_short = self.within or len(self.points) == _MOST_INTEGERS
        tail = sum(abs(term) for x, term in terms if abs(x) > far) if is_cut_short else 0
        return sum(term for _, term in terms) if tail < 1e-8 else math.nan


def on_integers(mass: Callable[[float], float], low: float, high: float) -> Masses:
    points: list[float] = []
    weights: list[float] = []
    total, x = 0.0, float(math.ceil(low))
    while x <= high and len(points) < _MOST_INTEGERS:
        points.append(x)
        weights.append(mass(x))
        total, x = total + weights[-1], x + 1
        if not math.isfinite(total) or (len(points) > 50 and max(map(abs, weights[-5:])) < total * 1e-22):
            break
    return Masses(points, weights, 1e-3 if len(points) == _MOST_INTEGERS else 0)


def on_interval(densities: Callable[[list[float]], list[float]], low: float, high: float) -> Masses:
    """The trapezoid rule after a double-exponential substitution, which tames infinite ends and poles."""
    previous, cells = math.nan, _FEWEST_CELLS // 2
    while True:
        width = 2 * _REACH / cells
        placed = _placed(cells, low, high)
        # Rounding puts the outermost points on the ends themselves, where a density need not be defined.
        heights = iter(densities([x for x, _ in placed if low < x < high]))
        weights = [next(heights) * slope * width if low < x < high else 0.0 for x, slope in placed]
        weights = [each if math.isfinite(each) else 0.0 for each in weights]
        total = sum(weights)
        change = abs(total - previous)
        is_resolved = max(map(abs, weights)) < abs(total) / 40
        # A corner or a jump in the density slows convergence, and then less accuracy has to do.
        is_settled = change < (1e-9 if cells < 2**13 else 1e-3) * abs(total)
        if (is_resolved and is_settled) or cells == _MOST_CELLS:
            break
        previous, cells = total, 2 * cells

    def within(cell: int, offset: float) -> float:
        return _substituted(width * (cell + offset) - _REACH, low, high)[0]

    error = 1e-4 if change < 1e-9 else 2e-3  # even a smooth density loses a little at a pole
    return Masses([x for x, _ in placed], weights, error, within)


@lru_cache(maxsize=8)
def _placed(cells: int, low: float, high: float) -> list[tuple[float, float]]:
    """Most supports are the same for a whole class, or only shifted."""
    if low and math.isfinite(low) and math.isinf(high):
        return [(low + x, slope) for x, slope in _placed(cells, 0.0, high)]
    width = 2 * _REACH / cells
    return [_substituted(width * cell - _REACH, low, high) for cell in range(cells + 1)]


def _substituted(t: float, low: float, high: float) -> tuple[float, float]:
    """x and dx/dt."""
    inner, slope = math.pi / 2 * math.sinh(t), math.pi / 2 * math.cosh(t)
    if math.isinf(low) and math.isinf(high):
        return math.sinh(inner), math.cosh(inner) * slope
    if math.isinf(high):
        return low + math.exp(inner), math.exp(inner) * slope
    if math.isinf(low):
        return high - math.exp(-inner), math.exp(-inner) * slope
    share = 1 / (1 + math.exp(-2 * inner))
    return low + (high - low) * share, (high - low) * slope / (2 * math.cosh(inner) ** 2)
