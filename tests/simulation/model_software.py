"""What a simulated student asks a computer for in the later weeks. It is statsmodels and SciPy."""

from decimal import Decimal
from types import SimpleNamespace

import numpy
from scipy import optimize


def _decimals(values):
    return numpy.array([Decimal(float(each)) for each in values], object)


def _design(y, columns):
    return numpy.column_stack([numpy.ones(len(y)), *columns]).astype(float)


def linear_model(y, *columns, weights=1):
    """Its coefficients, the diagonal of the inverse of XᵀWX, the leverages and the error sum of squares."""
    roots = numpy.sqrt(numpy.ones(len(y)) * numpy.array(weights, float))
    design, response = _design(y, columns) * roots[:, None], y.astype(float) * roots
    solver = numpy.linalg.pinv(design)
    b = solver @ response
    return SimpleNamespace(
        b=_decimals(b),
        diagonal=_decimals((solver**2).sum(1)),
        hat=_decimals((design * solver.T).sum(1)),
        sse=Decimal(((response - design @ b) ** 2).sum()),
    )


def glm(family, y, size, *columns):
    """`size` is the trials or the exposure."""
    from statsmodels.genmod import families
    from statsmodels.genmod.generalized_linear_model import GLM

    design, y, size = _design(y, columns), y.astype(float), numpy.ones(len(y)) * numpy.array(size, float)
    if family == "binomial":
        model = GLM(numpy.column_stack([y, size - y]), design, families.Binomial())
    else:
        model = GLM(y, design, families.Poisson(), exposure=size)
    fit = model.fit()
    return SimpleNamespace(b=_decimals(fit.params), se=_decimals(fit.bse), deviance=Decimal(fit.deviance))


def censored_shape(x, events, sum_logs):
    """Of a Weibull. `sum_logs` is over the uncensored times."""
    x = x.astype(float)

    def score(shape):
        weights = (x / x.max()) ** shape
        return 1 / shape + float(sum_logs / events) - weights @ numpy.log(x) / weights.sum()

    if score(0.05) * score(200) > 0:
        raise ArithmeticError("there is no root")
    return Decimal(optimize.brentq(score, 0.05, 200))


FUNCTIONS = {each.__name__: each for each in (linear_model, glm, censored_shape)}
