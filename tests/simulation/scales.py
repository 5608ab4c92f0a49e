"""Choices that every kind of generated problem makes."""

import math


def some(chance, names, most=7):
    """In the order in which they are worked out."""
    names = names.split()
    return sorted(chance.sample(names, chance.randint(min(2, len(names)), min(most, len(names)))), key=names.index)


def between(chance, low, high):
    """Evenly spread over the orders of magnitude."""
    return float(f"{math.exp(chance.uniform(math.log(low), math.log(high))):.2g}")


def places(size):
    """Data are recorded to a tenth of their scatter, or finer."""
    return 1 - math.floor(math.log10(size))


def predictor(chance, n):
    """Its formula, middle and width: years, small counts, heights, floor areas, doses or prices."""
    first = chance.randint(1950, 2015)
    return chance.choice(
        [
            (f"seq({first}, {first + n - 1})", first + n / 2, n),
            (f"sort(sample(1, {3 * n}, {n}))", 1.5 * n, 3 * n),
            (f"sort(sample(150, 200, {n}))", 175, 50),
            (f"10 * sort(sample(90, 320, {n}))", 2000, 2300),
            (f"sort(sample(1, 99, {n})) / 100", 0.5, 1),
            (f"1000 * sort(sample(150, 600, {n}))", 375_000, 450_000),
        ]
    )
