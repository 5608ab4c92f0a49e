"""What a simulated student of a first course does by hand or with a calculator's keys."""

import math
from decimal import Decimal

import numpy
from scipy import special


def joined(*parts):
    return numpy.array([Decimal(each) for part in parts for each in numpy.ravel(numpy.array(part, object))], object)


def in_order(column):
    return numpy.sort(column)


def middle(values):
    half = len(values) // 2
    return values[half] if len(values) % 2 else (values[half - 1] + values[half]) / 2


def quartile(values, quarter, rule):
    n = len(values)
    if rule in ("halves", "hinges"):
        half = n // 2 if rule == "halves" else n - n // 2
        return middle(values[:half] if quarter == 1 else values[-half:])
    before, quarters = divmod((n - 1) * quarter if rule == "r" else (n + 1) * quarter - 4, 4)
    return values[before] + (values[before + 1] - values[before]) * quarters / 4 if quarters else values[before]


def whole_part(value):
    return Decimal(math.floor(value))


def not_below_zero(column):
    return numpy.maximum(column, Decimal(0))


def binomial_terms(last, trials, chance):
    return joined(*(math.comb(int(trials), k) * chance**k * (1 - chance) ** (trials - k) for k in range(int(last) + 1)))


def poisson_terms(last, mean):
    return joined(*((-mean).exp() * mean**k / math.factorial(k) for k in range(int(last) + 1)))


def chi_above(value, freedom):
    return Decimal(special.chdtrc(float(freedom), max(float(value), 0)))


def f_above(value, top, bottom):
    return Decimal(special.fdtrc(float(top), float(bottom), max(float(value), 0)))


def chi_quantile(freedom, level):
    return special.chdtri(freedom, 1 - level)


_KEYS = (joined, in_order, middle, quartile, whole_part, not_below_zero, binomial_terms, poisson_terms)
FUNCTIONS = {each.__name__: each for each in (*_KEYS, chi_above, f_above)}
