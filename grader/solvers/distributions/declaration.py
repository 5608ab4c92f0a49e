"""What is declared about a distribution, once, for drawing, for both methods and for the key.

Formulas are text in the formula language. They may name the sample `x`, its summaries (`n`, `sum_x`, `xbar`,
`m2`, `raw2`, `x_min`, `x_max`), the distribution's own statistics and its parameters. A parameter stands for
its estimate, or its value if it is known. `variance` is the sample variance with the problem's divisor.

In a line of explanation, a formula in backticks is typeset, and a line that starts with `$$` is an equation.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from grader.formula.evaluate import Scope
from grader.formula.numbers import Number
from grader.formula.parser import parse

if TYPE_CHECKING:
    from numpy.random import Generator

Moment = Literal["mean", "variance", "square"]
SAMPLE_MOMENTS: Mapping[Moment, str] = {"mean": "xbar", "square": "raw2", "variance": "variance"}


@dataclass(frozen=True)
class Parameter:
    """It lies strictly between `low` and `high`, where None is no limit."""

    name: str
    symbol: str
    noun: str
    low: str | None = "0"
    high: str | None = None

    @property
    def limits(self) -> tuple[Number | None, Number | None]:
        low, high = (end and parse(end).evaluate(Scope({})) for end in (self.low, self.high))
        return low, high

    @property
    def ends(self) -> tuple[float, float]:
        low, high = self.limits
        return -math.inf if low is None else float(low), math.inf if high is None else float(high)

    @property
    def rule(self) -> str:
        return self.inside(self.name).replace(f"({self.name})", self.name)

    def inside(self, formula: str) -> str:
        """The condition that a formula's value is one that the parameter can have."""
        return " < ".join(filter(None, [self.low or "", f"({formula})", self.high or ""]))


@dataclass(frozen=True)
class Restated:
    """A parameter in another form, such as the standard deviation for the variance."""

    parameter: Parameter
    of: str
    formula: str
    inverse: str
    standard_error: str  # by the delta method


@dataclass(frozen=True)
class Statistic:
    """A step on the way to an estimate. Without a symbol it is written as its formula."""

    name: str
    formula: str
    symbol: str = ""
    label: str = ""
    also: tuple[str, ...] = ()
    low: str | None = None
    is_exact: bool = False
    is_silent: bool = False


@dataclass(frozen=True)
class Accuracy:
    """An estimator's bias and variance, which exist for samples of at least `least_n`."""

    bias: str
    variance: str
    least_n: int = 1
    finite_if: str = ""  # a further condition, where the least size depends on a known parameter


@dataclass(frozen=True)
class Estimate:
    """Either a `formula`, or an `equation` that is zero at the estimate, for Newton's method.

    Without a `start`, Newton's method begins where a search finds the best fit.
    """

    parameter: str
    formula: str = ""
    equation: str = ""
    start: str = ""
    also: tuple[str, ...] = ()
    standard_error: str = ""  # a shorter route than the one through the information
    accuracy: Accuracy | None = None
    corrected_accuracy: Accuracy | None = None  # when `variance` divides by n - 1
    is_on_boundary: bool = False  # the likelihood is greatest where the data would leave the support


@dataclass(frozen=True)
class Fit:
    """One method, for one choice of unknown parameters. The estimates stand in the order they are worked."""

    estimates: tuple[Estimate, ...]
    algebra: tuple[str, ...] = ()  # from the equations to their solution
    why_maximum: str = ""
    matches: tuple[Moment, ...] = ("mean",)
    steps: tuple[Statistic, ...] = ()
    needs: Mapping[str, str] = field(default_factory=dict)  # conditions, with the cause where they fail
    checks: Mapping[str, str] = field(default_factory=dict)  # likewise, on the estimates themselves
    loglik_also: tuple[str, ...] = ()

    @property
    def parameters(self) -> list[str]:
        return [estimate.parameter for estimate in self.estimates]


@dataclass(frozen=True)
class Slip:
    """A wrong method that is typical of one distribution. It applies where all it replaces is estimated."""

    name: str
    message: str
    formulas: Mapping[str, str]
    only_given: str | None = None  # a parameter that must be known for the slip to be one


@dataclass(frozen=True)
class Distribution:
    name: str
    parameters: tuple[Parameter, ...]
    density: str  # of one observation x; empty for a table of probabilities
    support: Mapping[str, str]  # conditions on the sample, with the cause where they fail
    loglik: str
    scores: Mapping[str, str]  # the derivatives of `loglik`
    # Of the whole sample: by parameter, and under "cross" the entry off the diagonal, where it is not zero.
    information: Mapping[str, str]
    moments: Mapping[Moment, str]
    mle: tuple[Fit, ...]
    mom: tuple[Fit, ...]
    draw_arguments: tuple[str, ...]
    sampler: Callable[..., Any]  # takes the generator, the arguments and the size
    drawable: Callable[..., Any] = lambda *arguments: True
    draw_rule: str = ""  # `drawable` in words
    statistics: tuple[Statistic, ...] = ()
    restated: tuple[Restated, ...] = ()
    slips: tuple[Slip, ...] = ()
    convention: str = ""  # what the sheet must say of the parameters
    # For an author's own distribution, of which no theorem says where the maximum lies: the condition under
    # which the parameters allow the data. Each estimate is then checked against a search.
    feasible: str = ""
    is_information_observed: bool = False
    # At the estimate the two agree in an exponential family, and may differ elsewhere.
    has_other_observed_information: bool = False
    unsolved: Mapping[str, str] = field(default_factory=dict)  # by method: why a fit is missing
    # An author's own is derived only once a problem names its known parameters and its methods.
    derived_for: Callable[[tuple[str, ...], tuple[str, ...]], "Distribution"] | None = None

    def parameter(self, name: str) -> Parameter:
        return next(parameter for parameter in self.parameters if parameter.name == name)

    def draw(self, rng: "Generator", *arguments: Any, size: int | None = None) -> Any:
        """A number, or an array if there is a size or an argument is one. It raises ValueError."""
        import numpy

        if not all(numpy.all(numpy.isfinite(each)) for each in arguments) or not numpy.all(self.drawable(*arguments)):
            call = f"{self.name}({', '.join(self.draw_arguments)})"
            raise ValueError(f"{call} needs {self.draw_rule or 'finite arguments'}")
        shape = numpy.broadcast_shapes(*map(numpy.shape, arguments))
        if size is not None and shape not in ((), (size,)):
            raise ValueError(f"{size} values are drawn with a column of {shape[0]} arguments")
        return self.sampler(rng, *arguments, size if size is not None else shape or None)
