"""Pieces that several declarations share."""

from grader.solvers.distributions.declaration import Statistic

POSITIVE = {"x > 0": "a value is zero or negative, and the distribution gives only positive values"}
VARIED = {"x_min < x_max": "all the values are equal, so their spread cannot be estimated"}
NOT_ALL_ZERO = {"xbar > 0": "every value is zero, so the estimate would lie outside the parameter's range"}

SUM_LN = Statistic("sum_ln", "sum(ln(x))", label="The sum of the logarithms")
MEAN_LN = Statistic("mean_ln", "sum_ln / n", r"\overline{\ln {x}}", "The mean of the logarithms")

CONCAVE = "The second derivative, `{}`, is negative throughout, so this is the maximum."
RISES_THEN_FALLS = "The score is positive below this point and negative above it, so this is the maximum."
