"""Maximum likelihood and moments as textbooks teach them. `sum` may round its terms, and `total` does not."""

from tests.simulation.book import Book

SAMPLE = Book(
    {
        "sum_x": "total(x)",
        "sum_xx": "sum(x**2)",
        "xbar": "sum_x / n",
        "dx": "x - xbar",
        "sxx": "sum(dx**2) | sum_xx - sum_x**2 / n | sum_xx - n * xbar**2",
        "raw2": "sum_xx / n",
        "m2": "sxx / n | raw2 - xbar**2 | (n - 1) * s2 / n",
        "s2": "sxx / (n - 1) | n * m2 / (n - 1)",
        "logs": "ln(x)",
        "sum_logs": "total(logs)",
        "mean_log": "sum_logs / n",
        "z_crit": "z_table(percent(195) / 2)",
    },
    {
        "n - 1 for n": {"m2": "sxx / (n - 1)"},
        "n for n - 1": {"s2": "sxx / n"},
        "standard deviation for variance": {"m2": "sqrt(sxx / n)", "s2": "sqrt(sxx / (n - 1))"},
        "raw second moment for the variance": {"m2": "raw2", "s2": "sum_xx / (n - 1)"},
        "log10 for ln": {"logs": "log10(x)"},
        "one tail for two": {"z_crit": "z_table(percent(95))"},
    },
)


def tallied(book, counts):
    mistakes = {"frequencies ignored": {"n": "count(x)", "sum_x": "total(x)"}}
    return book.plus(mistakes, unrounded=["n"], n=f"total({counts})", sum_x=f"total({counts} * x)")


def with_standard_error(book, name, variance, *routes):
    """By the inverse of the information, or by the formulas that books give for this distribution."""
    se = f"se_{name}"
    return book.plus(
        information=f"1 / ({variance})",
        variance=f"1 / information | {variance}",
        margin=f"z_crit * {se}",
        **{
            se: " | ".join([f"sqrt({variance})", "sqrt(variance)", "1 / sqrt(information)", *routes]),
            f"{name}_low": f"{name}_hat - margin",
            f"{name}_high": f"{name}_hat + margin",
        },
        mistakes={
            "variance for standard error": {se: variance},
            "one observation's information": {se: f"sqrt(n * {variance})"},
        },
    )


NORMAL = SAMPLE.plus(
    mu_hat="xbar",
    sigma2_hat="m2",
    sigma_hat="sqrt(sigma2_hat)",
    mistakes={"variance for standard deviation": {"sigma_hat": "sigma2_hat"}},
)

NORMAL_ABOUT_MASS = NORMAL.plus(
    squares="sum((x - mass)**2)",
    sigma2_hat="squares / n",
    log_term="ln(2 * pi * sigma2_hat)",
    loglik="-n / 2 * log_term - squares / (2 * sigma2_hat) | -n / 2 * (log_term + 1)",
    mistakes={
        "sample mean for the known mean": {"sigma2_hat": "m2"},
        "n - 1 for n": {"sigma2_hat": "squares / (n - 1)"},
        "standard deviation for variance": {"sigma2_hat": "sqrt(squares / n)", "sigma_hat": "sigma2_hat"},
        "log10 for ln": {"log_term": "log10(2 * pi * sigma2_hat)"},
    },
)

LOGNORMAL = SAMPLE.plus(
    mu_hat="mean_log",
    log_squares="sum((logs - mean_log)**2) | sum(logs**2) - n * mean_log**2 | sum(logs**2) - sum_logs**2 / n",
    sigma2_hat="log_squares / n",
    mistakes={
        "logarithm of the mean": {"mu_hat": "ln(xbar)"},
        "n - 1 for n": {"sigma2_hat": "log_squares / (n - 1)"},
        "standard deviation for variance": {"sigma2_hat": "sqrt(log_squares / n)"},
        "moment estimator for the MLE": {
            "sigma2_hat": "ln(raw2 / xbar**2)",
            "mu_hat": "ln(xbar) - sigma2_hat / 2",
        },
    },
)

BERNOULLI = with_standard_error(
    SAMPLE.plus(p_hat="xbar", mistakes={"failures for successes": {"p_hat": "1 - xbar"}}),
    "p",
    "p_hat * (1 - p_hat) / n",
)

BINOMIAL = SAMPLE.plus(p_hat="xbar / m | sum_x / (n * m)", mistakes={"observations for trials": {"p_hat": "xbar / n"}})

POISSON = with_standard_error(
    SAMPLE.plus(rate_hat="xbar", mistakes={"reciprocal of the mean": {"rate_hat": "1 / xbar"}}),
    "rate",
    "rate_hat / n",
)

GEOMETRIC = SAMPLE.plus(
    p_hat="1 / xbar | n / sum_x",
    log_p="ln(p_hat)",
    log_q="ln(1 - p_hat)",
    loglik="n * log_p + (sum_x - n) * log_q",
    mistakes={
        "failures for trials": {"p_hat": "1 / (1 + xbar)"},
        "log10 for ln": {"log_p": "log10(p_hat)", "log_q": "log10(1 - p_hat)"},
    },
)

GEOMETRIC_FROM_ZERO = SAMPLE.plus(
    p_hat="1 / (1 + xbar) | n / (n + sum_x)", mistakes={"trials for failures": {"p_hat": "1 / xbar"}}
)

EXPONENTIAL = with_standard_error(
    SAMPLE.plus(rate_hat="1 / xbar | n / sum_x", mistakes={"mean for rate": {"rate_hat": "xbar"}}),
    "rate",
    "rate_hat**2 / n",
    "rate_hat / sqrt(n)",
)

GAMMA_BY_MOMENTS = SAMPLE.plus(
    shape_hat="xbar**2 / m2 | xbar / scale_hat",
    scale_hat="m2 / xbar | xbar / shape_hat",
    mistakes={"rate for scale": {"scale_hat": "xbar / m2"}},
)

GAMMA_BY_BOTH = GAMMA_BY_MOMENTS.plus(
    log_mean="ln(xbar)",
    gap="log_mean - mean_log",
    likelihood_shape="gamma_shape(gap)",
    likelihood_scale="xbar / likelihood_shape",
    mistakes={
        "rate for scale": {"scale_hat": "xbar / m2", "likelihood_scale": "likelihood_shape / xbar"},
        "moment estimator for the MLE": {"likelihood_shape": "xbar**2 / m2"},
        "log10 for ln": {"logs": "log10(x)", "log_mean": "log10(xbar)"},
    },
)

WEIBULL = SAMPLE.plus(
    shape_hat="weibull_shape(x, mean_log)",
    scale_hat="(sum(x**shape_hat) / n)**(1 / shape_hat)",
    mistakes={"mean for scale": {"scale_hat": "xbar"}},
)

BETA_BY_MOMENTS = SAMPLE.plus(
    size="xbar * (1 - xbar) / m2 - 1",
    alpha_hat="xbar * size",
    beta_hat="(1 - xbar) * size | alpha_hat * (1 - xbar) / xbar | size - alpha_hat",
)

UNIFORM = SAMPLE.plus(
    by_likelihood="max(x)",
    by_moments="2 * xbar",
    mistakes={
        "mean for the upper end": {"by_likelihood": "xbar", "by_moments": "xbar"},
        "moment estimator for the MLE": {"by_likelihood": "2 * xbar"},
        "MLE for the moment estimator": {"by_moments": "max(x)"},
    },
)


def pareto(least):
    book = SAMPLE.plus(
        log_least=f"ln({least})",
        log_ratios=f"sum(ln(x / {least})) | sum_logs - n * log_least",
        shape_hat="n / log_ratios | 1 / (mean_log - log_least)",
        by_moments=f"xbar / (xbar - {least})",
        mistakes={
            "log10 for ln": {"log_ratios": f"sum(log10(x / {least}))"},
            "moment estimator for the MLE": {"shape_hat": f"xbar / (xbar - {least})"},
            "MLE for the moment estimator": {"by_moments": "n / log_ratios"},
        },
    )
    return with_standard_error(book, "shape", "shape_hat**2 / n", "shape_hat / sqrt(n)")
