"""What differs between logistic and Poisson regression.

Formulas name the response `y`, the trials or exposure `size`, the linear predictor `eta` and the `fitted` value.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from grader.formula.scoring import LOG, LOGIT, Link


@dataclass(frozen=True)
class Family:
    link: Link
    function: str  # starts the names of its functions in formulas
    size_option: str
    size_letter: str
    letter: str  # of the fitted value
    inverse_link: str
    fitted: str
    variance: str
    loglik: str  # of one observation, without the constant
    constant: str  # summed
    saturated: str  # the log-likelihood where each fitted value is its observation, without the constant
    null_eta: str
    needs: Mapping[str, str]
    model: str
    link_equation: str
    fitted_label: str
    fit_label: str
    ratio: str  # what e to the power of a coefficient is called
    mean: str  # of an observation, as LaTeX
    weights: str  # likewise, its variance


_WHOLE = {"y >= 0 and y == floor(y)": "a count is negative or not a whole number"}

BERNOULLI = Family(
    link=LOGIT,
    function="logistic",
    size_option="trials",
    size_letter="m",
    letter="p",
    inverse_link="1 / (1 + exp(-eta))",
    fitted="1 / (1 + exp(-eta))",
    variance="fitted * (1 - fitted)",
    loglik="y * ln(fitted) + (1 - y) * ln(1 - fitted)",
    constant="",
    saturated="",
    null_eta="ln(sum(y) / (n - sum(y)))",
    needs={"y == 0 or y == 1": "a response is neither 0 nor 1; for counts of successes, add trials under solve"},
    model="Each response is 1 with a probability $p_i$, whose log-odds are linear in the predictors:",
    link_equation=r"\ln\frac{p_i}{1 - p_i}",
    fitted_label="The fitted probability",
    fit_label="fitted probability at {point}",
    ratio="odds ratio",
    mean="p_i",
    weights="p_i (1 - p_i)",
)

BINOMIAL = replace(
    BERNOULLI,
    variance="size * fitted * (1 - fitted)",
    loglik="y * ln(fitted) + (size - y) * ln(1 - fitted)",
    constant="sum(lgamma(size + 1) - lgamma(y + 1) - lgamma(size - y + 1))",
    saturated="sum(y * ln(pmax(y, 1) / size) + (size - y) * ln(pmax(size - y, 1) / size))",
    null_eta="ln(sum(y) / sum(size - y))",
    needs={
        **_WHOLE,
        "size >= 1 and size == floor(size)": "a number of trials is not one of 1, 2, 3, …",
        "y <= size": "there are more successes than trials",
    },
    model="Each count is binomial, with a probability $p_i$ whose log-odds are linear in the predictors:",
    mean="{size_i} p_i",
    weights="{size_i} p_i (1 - p_i)",
)

POISSON = Family(
    link=LOG,
    function="poisson",
    size_option="exposure",
    size_letter="t",
    letter="mu",
    inverse_link="exp(eta)",
    fitted="exp(eta)",
    variance="fitted",
    loglik="y * ln(fitted) - fitted",
    constant="-sum(lgamma(y + 1))",
    saturated="sum(y * ln(pmax(y, 1)) - y)",
    null_eta="ln(sum(y) / n)",
    needs=_WHOLE,
    model=r"Each count is Poisson, with a mean $\mu_i$ whose logarithm is linear in the predictors:",
    link_equation=r"\ln \mu_i",
    fitted_label="The fitted mean",
    fit_label="fitted mean count at {point}",
    ratio="rate ratio",
    mean=r"\mu_i",
    weights=r"\mu_i",
)

POISSON_WITH_EXPOSURE = replace(
    POISSON,
    fitted="size * exp(eta)",
    null_eta="ln(sum(y) / sum(size))",
    needs={**_WHOLE, "size > 0": "an exposure is zero or negative"},
    model=r"Each count is Poisson with a mean $\mu_i$. The logarithm of its rate is linear in the predictors:",
    link_equation=r"\ln\frac{\mu_i}{{size_i}}",
)

# Without and with the option that gives each observation's size.
FAMILIES = {"binomial": (BERNOULLI, BINOMIAL), "poisson": (POISSON, POISSON_WITH_EXPOSURE)}
