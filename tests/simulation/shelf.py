"""The book for each shipped problem. A question's answer is the step that bears its id."""

from tests.simulation import estimation as e
from tests.simulation import introductory, models, written
from tests.simulation import regression as r


def _decision(*tests):
    return " | ".join(f"'Reject' if {test} else 'Do not reject'" for test in tests)


_REGRESSION = {
    "notes-line": r.LINE.plus(x0="5", unrounded=["x0"]),
    "simple-line": r.LINE,
    "line-by-sums": r.LINE.plus(e_k="residual[int(k) - 1]"),
    "origin-line": r.THROUGH_ORIGIN.plus(
        formulas={"estimator": ["sum(x*y)/sum(x^2)", "sum(y * x) / sum(x * x)", "mean(x*y)/mean(x^2)"]}
    ),
    "line-from-summaries": r.FROM_SUMMARIES.plus(
        r2="r**2", explained="100 * r**2", mistakes={"r for R²": {"explained": "100 * r"}}
    ),
    "line-from-file": r.LINE.plus(extra="-b1 * d"),
    "slope-test": r.LINE.plus(decision=_decision("p_b1 < percent(5)", "abs(t_b1) > t_crit")),
    "slope-interval": r.LINE.plus(
        level="percent(90)", label="'Below' if claim < b1_low else 'Above' if claim > b1_high else 'Inside'"
    ),
    "two-intervals": r.LINE,
    "anova-table": r.LINE.plus(decision=_decision("f > f_table(percent(99), 1, df)")),
    "one-sided-test": r.FROM_SUMMARIES.plus(
        p_lower="t_below(t_b1, df)",
        decision=_decision("p_lower < percent(5)", "t_b1 < -t_table(percent(95), df)"),
        mistakes={
            "both tails": {"p_lower": "2 * t_below(t_b1, df)"},
            "upper tail": {"p_lower": "t_below(-t_b1, df)"},
        },
    ),
    "two-predictors": r.two_terms("x1", "x2").plus(fit="b0 + b1 * distance + b2 * waiting"),
    "quadratic": r.two_terms("x", "x**2").plus(
        best="-b1 / (2 * b2)", mistakes={"no factor of 2": {"best": "-b1 / b2"}}
    ),
    "log-growth": r.logarithms("printed.x").plus(
        log_two="ln(2)", doubling="log_two / b1", mistakes={"2 for ln 2": {"doubling": "2 / b1"}}
    ),
    "power-law": r.logarithms("ln(printed.x)").plus(
        heavier="(1 + k / 100)**b1", mistakes={"linear": {"heavier": "1 + b1 * k / 100"}}
    ),
    "long-regression": r.RENTS,
}

_LIKELIHOOD = {
    "bernoulli-mle": e.BERNOULLI,
    "binomial-mle": e.tallied(e.BINOMIAL, "boxes").plus(
        whole="(1 - p_hat)**m", mistakes={"observed share": {"whole": "boxes[0] / n"}}
    ),
    "poisson-mle": e.tallied(e.POISSON, "weeks").plus(
        none="exp(-rate_hat)",
        one="rate_hat * none",
        busy="1 - none - one | 1 - none * (1 + rate_hat)",
        mistakes={"one or more": {"busy": "1 - none"}},
    ),
    "geometric-mle": e.GEOMETRIC.plus(
        stubborn="(1 - p_hat)**k",
        formulas={"estimator": ["1/xbar", "n / sum(x)", "xbar^-1"]},
        mistakes={"k or more": {"stubborn": "(1 - p_hat)**(k - 1)"}},
    ),
    "normal-mle": e.NORMAL,
    "exponential-mle": e.EXPONENTIAL.plus(
        exponent="rate_hat * t | t / xbar",
        quiet="exp(-exponent)",
        mistakes={"shorter": {"quiet": "1 - exp(-exponent)"}},
    ),
    "known-mean": e.NORMAL_ABOUT_MASS,
    "lognormal-mle": e.LOGNORMAL.plus(
        typical="exp(mu_hat)",
        exponent="mu_hat + sigma2_hat / 2",
        average="exp(exponent) | typical * exp(sigma2_hat / 2)",
    ),
    "pareto-mle": e.pareto("c").plus(ratio="c / t", tail="ratio**shape_hat"),
    "weibull-mle": e.WEIBULL.plus(ratio="v / scale_hat", exponent="ratio**shape_hat", turning="exp(-exponent)"),
}

_MOMENTS = {
    "gamma-moments": e.GAMMA_BY_MOMENTS,
    "normal-moments": e.NORMAL.plus(
        z="(c - mu_hat) / sigma_hat",
        short="normal_table(z)",
        mistakes={"area above": {"short": "normal_table(-z)"}},
    ),
    "uniform-moments": e.UNIFORM.plus(
        theta_hat="by_moments",
        possible="'Possible' if theta_hat >= max(x) else 'Impossible'",
        formulas={"estimator": ["2*xbar", "2 xbar", "2 * sum(x) / n"]},
    ),
    "beta-moments": e.BETA_BY_MOMENTS,
    "geometric-moments": e.GEOMETRIC_FROM_ZERO.plus(
        calls="k / p_hat | k * (1 + xbar)", mistakes={"refusals only": {"calls": "k * xbar"}}
    ),
}

_OWN_DENSITIES = {
    "power-density": e.SAMPLE.plus(
        by_likelihood="-n / sum_logs - 1 | -1 / mean_log - 1",
        by_moments="(2 * xbar - 1) / (1 - xbar) | 1 / (1 - xbar) - 2",
        formulas={"estimator": ["-n/sum(ln(x)) - 1", "-1 - 1/mean(log(x))", "-(1 + n / ln(prod(x)))"]},
        mistakes={
            "moment estimator for the MLE": {"by_likelihood": "(2 * xbar - 1) / (1 - xbar)"},
            "MLE for the moment estimator": {"by_moments": "-n / sum_logs - 1"},
        },
    ),
    "radial-density": e.with_standard_error(e.SAMPLE, "theta", "theta_hat**2 / n", "theta_hat / sqrt(n)").plus(
        theta_hat="sum_xx / (2 * n) | raw2 / 2",
        exponent="r**2 / (2 * theta_hat)",
        on_pad="1 - exp(-exponent)",
        mistakes={"moment estimator for the MLE": {"theta_hat": "2 * xbar**2 / pi"}},
    ),
    "genotype-counts": e.with_standard_error(
        e.tallied(e.SAMPLE, "snails"), "theta", "theta_hat * (1 - theta_hat) / (2 * n)"
    ).plus(
        theta_hat="sum_x / (2 * n) | xbar / 2",
        one_copy="2 * theta_hat * (1 - theta_hat)",
        expected="n * one_copy",
        mistakes={
            "no factor of 2": {"one_copy": "theta_hat * (1 - theta_hat)"},
            "moment estimator for the MLE": {"theta_hat": "xbar / 2"},
        },
    ),
    "delayed-density": e.SAMPLE.plus(
        a_hat="min(x)",
        lambda_hat="1 / (xbar - a_hat) | n / total(x - a_hat)",
        mistakes={"moment estimator for the MLE": {"a_hat": "xbar - sqrt(m2)", "lambda_hat": "1 / sqrt(m2)"}},
    ),
}

_COMPARISONS = {
    "uniform-compared": e.UNIFORM.plus(
        expectation="n * length / (n + 1)",
        bias="-length / (n + 1) | expectation - length",
        variance="n * length**2 / ((n + 1)**2 * (n + 2))",
        likelihood_error="variance + bias**2 | 2 * length**2 / ((n + 1) * (n + 2))",
        moments_error="length**2 / (3 * n)",
        mistakes={"bias left out": {"likelihood_error": "variance"}},
    ),
    "variance-compared": e.NORMAL.plus(
        bias_sigma2="-sigma2 / n",
        variance="2 * (n - 1) * sigma2**2 / n**2",
        mse_sigma2="variance + bias_sigma2**2 | (2 * n - 1) * sigma2**2 / n**2",
        unbiased_error="2 * sigma2**2 / (n - 1)",
        mistakes={"bias left out": {"mse_sigma2": "variance"}},
    ),
    "pareto-compared": e.pareto("least").plus(
        by_likelihood="shape_hat",
        corrected="(n - 1) / n * shape_hat | (n - 1) / log_ratios",
        mistakes={"scaled up": {"corrected": "n / (n - 1) * shape_hat"}},
    ),
    "gamma-compared": e.GAMMA_BY_BOTH.plus(
        moments_shape="shape_hat",
        moments_scale="scale_hat",
        spread="'Moments' if scale_hat > likelihood_scale else 'Likelihood'"
        " | 'Moments' if shape_hat * scale_hat**2 > likelihood_shape * likelihood_scale**2 else 'Likelihood'",
    ),
}

BOOKS = _REGRESSION | _LIKELIHOOD | _MOMENTS | _OWN_DENSITIES | _COMPARISONS | introductory.BOOKS | models.BOOKS
BOOKS |= written.BOOKS
