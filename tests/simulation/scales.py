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
