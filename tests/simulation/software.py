"""What a simulated student asks a computer for. It is NumPy and SciPy, in floating point."""

from decimal import Decimal

import numpy
from scipy import optimize, special


def _design(columns):
    return numpy.column_stack([numpy.ones(len(columns[0])), *columns]).astype(float)


def least_squares(y, *columns):
    return [Decimal(each) for each in numpy.linalg.lstsq(_design(columns), y.astype(float))[0]]


def inverse_diagonal(*columns):
    design = _design(columns)
    return [Decimal(each) for each in numpy.linalg.inv(design.T @ design).diagonal()]


def t_below(t, freedom):
    return Decimal(special.stdtr(float(freedom), float(t)))


def gamma_shape(gap):
    def score(shape):
        return numpy.log(shape) - special.digamma(shape) - float(gap)

    if gap <= 0:
        raise ArithmeticError("there is no root")
    return Decimal(optimize.brentq(score, 1e-12, 1e12))


def weibull_shape(x, mean_log):
    x = x.astype(float)

    def score(shape):
        return 1 / shape + float(mean_log) - (x**shape * numpy.log(x)).sum() / (x**shape).sum()

    return Decimal(optimize.brentq(score, 0.05, 50))


FUNCTIONS = {each.__name__: each for each in (least_squares, inverse_diagonal, t_below, gamma_shape, weibull_shape)}
