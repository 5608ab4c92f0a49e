"""Least squares as textbooks teach it. `sum` may round its terms, and `total` does not."""

from dataclasses import replace

from tests.simulation.book import Book

_SUMS = {
    "x": "printed.x",
    "y": "printed.y",
    "n": "printed.n",
    "sum_x": "total(x)",
    "sum_y": "total(y)",
    "sum_xx": "sum(x**2)",
    "sum_yy": "sum(y**2)",
    "sum_xy": "sum(x * y)",
    "xbar": "sum_x / n",
    "ybar": "sum_y / n",
    "dx": "x - xbar",
    "dy": "y - ybar",
    "sxx": "sum(dx**2) | sum_xx - sum_x**2 / n | sum_xx - n * xbar**2",
    "syy": "sum(dy**2) | sum_yy - sum_y**2 / n | sum_yy - n * ybar**2",
    "sxy": "sum(dx * dy) | sum_xy - sum_x * sum_y / n | sum_xy - n * xbar * ybar",
    "var_x": "sxx / (n - 1)",
    "var_y": "syy / (n - 1)",
    "cov": "sxy / (n - 1)",
    "sx": "sqrt(var_x)",
    "sy": "sqrt(var_y)",
}

_ERRORS = {
    "residual": "y - fitted",
    "mse": "sse / df",
    "s": "sqrt(mse)",
    "level": "percent(95)",
    "t_crit": "t_table((1 + level) / 2, df)",
}

_RAW_SSE = "sum_yy - b0 * sum_y - b1 * sum_xy"

_LINE = {
    "root_sxx": "sqrt(sxx)",
    "root_syy": "sqrt(syy)",
    "root_product": "sqrt(sxx * syy)",
    "r": "sxy / root_product | sxy / (root_sxx * root_syy) | cov / (sx * sy) | b1 * sx / sy | sqrt(r2).copy_sign(b1)",
    "b1": "sxy / sxx | (n * sum_xy - sum_x * sum_y) / (n * sum_xx - sum_x**2) | r * sy / sx | cov / var_x",
    "b0": "ybar - b1 * xbar | (sum_y - b1 * sum_x) / n | (sum_y * sum_xx - sum_x * sum_xy) / (n * sum_xx - sum_x**2)",
    "fit": "b0 + b1 * x0 | ybar + b1 * (x0 - xbar)",
    "fitted": "b0 + b1 * x",
    "sst": "syy",
    "ssr": "b1 * sxy | b1**2 * sxx | sxy**2 / sxx | sum((fitted - ybar)**2) | sst - sse",
    "sse": f"sum(residual**2) | sst - ssr | syy - b1 * sxy | (1 - r**2) * syy | {_RAW_SSE}",
    "r2": "1 - sse / sst | ssr / sst | r**2 | sxy**2 / (sxx * syy)",
    "df": "n - 2",
    "f": "ssr / mse | df * r2 / (1 - r2) | t_b1**2",
    "se_b1": "s / root_sxx | sqrt(mse / sxx) | s / (sx * sqrt(n - 1))",
    "t_b1": "b1 / se_b1 | r * sqrt(df) / sqrt(1 - r**2)",
    "p_b1": "2 * tail",
    "tail": "t_below(-abs(t_b1), df)",
    "b1_margin": "t_crit * se_b1",
    "b1_low": "b1 - b1_margin",
    "b1_high": "b1 + b1_margin",
    "leverage": "1 / n + (x0 - xbar)**2 / sxx",
    "se_fit": "s * sqrt(leverage) | sqrt(mse * leverage)",
    "se_pred": "s * sqrt(1 + leverage) | sqrt(mse * (1 + leverage)) | sqrt(mse + se_fit**2)",
    "ci_margin": "t_crit * se_fit",
    "pi_margin": "t_crit * se_pred",
    "ci_low": "fit - ci_margin",
    "ci_high": "fit + ci_margin",
    "pi_low": "fit - pi_margin",
    "pi_high": "fit + pi_margin",
}

_WITH_ERRORS = {
    "sign of a residual": {"residual": "fitted - y"},
    "variance for standard deviation": {"s": "mse"},
    "standard deviation for variance": {"mse": "sqrt(sse / df)", "s": "mse"},
    "n degrees of freedom": {"df": "n"},
    "n - 1 degrees of freedom": {"df": "n - 1"},
}

_WITH_A_LINE = {
    "x and y swapped": {"x": "printed.y", "y": "printed.x"},
    "uncentred sums": {"dx": "x", "dy": "y"},
    "sign in the intercept": {"b0": "ybar + b1 * xbar"},
    "r for R²": {"r2": "r"},
    "R² for r": {"r": "sxy**2 / (sxx * syy)"},
    "unexplained share": {"r2": "sse / sst"},
    "z for t": {"t_crit": "z_table((1 + level) / 2)", "tail": "normal_table(-abs(t_b1))"},
    "one tail for two": {"t_crit": "t_table(level, df)", "p_b1": "tail"},
    "mean's interval for a prediction's": {"se_pred": "s * sqrt(leverage)"},
    "prediction's interval for the mean's": {"se_fit": "s * sqrt(1 + leverage)"},
}

_COUNTS = frozenset({"x", "y", "n", "df", "level"})

LINE = Book(
    _SUMS | _ERRORS | _LINE,
    _WITH_ERRORS | _WITH_A_LINE,
    unrounded=_COUNTS,
)

THROUGH_ORIGIN = Book(
    _SUMS | _ERRORS | {
        "b1": "sum_xy / sum_xx",
        "fit": "b1 * x0",
        "fitted": "b1 * x",
        "sse": "sum(residual**2) | sum_yy - b1 * sum_xy | sum_yy - sum_xy**2 / sum_xx",
    },
    {
        "x and y swapped": _WITH_A_LINE["x and y swapped"],
        "centred sums": {"b1": "sxy / sxx"},
        "sign of a residual": _WITH_ERRORS["sign of a residual"],
    },
    unrounded=_COUNTS,
)  # fmt: skip

_GIVEN = ("xbar", "ybar", "sx", "sy", "r")
FROM_SUMMARIES = replace(LINE, summaries=_GIVEN).plus(
    **{name: f"printed.{name}" for name in _GIVEN},
    sxx="(n - 1) * sx**2",
    syy="(n - 1) * sy**2",
    sxy="(n - 1) * r * sx * sy",
    b1="r * sy / sx | sxy / sxx",
    b0="ybar - b1 * xbar",
    ssr="b1 * sxy | r**2 * syy",
    sse="(1 - r**2) * syy | sst - ssr",
    unrounded=_GIVEN,
    mistakes={
        "x and y swapped": {"xbar": "printed.ybar", "ybar": "printed.xbar",
                            "sx": "printed.sy", "sy": "printed.sx"},
        "n for n - 1": {"sxx": "n * sx**2", "syy": "n * sy**2", "sxy": "n * r * sx * sy"},
    },
)  # fmt: skip


def logarithms(x):
    """A line for ln y. The logarithms are worked out first, and may be rounded like any step."""
    swapped = {"x": "ln(printed.y)", "y": x}
    book = LINE.plus(x=x, y="ln(printed.y)", mistakes={"x and y swapped": swapped})
    return replace(book, unrounded=_COUNTS - {"x", "y"})


def two_terms(u, v):
    """By the normal equations in software, or by hand from the centred sums."""
    steps = {"u": u, "v": v, "y": "printed.y", "n": "printed.n", "solved": "least_squares(y, u, v)"}
    steps |= {f"{each}bar": f"total({each}) / n" for each in "uvy"}
    for a, b in ("uu", "vv", "uv", "uy", "vy"):
        steps[f"s{a}{b}"] = (
            f"sum(({a} - {a}bar) * ({b} - {b}bar)) | total({a} * {b}) - total({a}) * total({b}) / n"
            f" | total({a} * {b}) - n * {a}bar * {b}bar"
        )
    steps |= {
        "determinant": "suu * svv - suv**2",
        "b1": "solved[1] | (svv * suy - suv * svy) / determinant",
        "b2": "solved[2] | (suu * svy - suv * suy) / determinant",
        "b0": "solved[0] | ybar - b1 * ubar - b2 * vbar",
    }
    mistakes = {"sign in the intercept": {"b0": "ybar + b1 * ubar + b2 * vbar"}}
    return Book(steps, mistakes, unrounded=frozenset({"u", "v", "y", "n", "solved"}))


RENTS = Book(
    _ERRORS | {
        "y": "rent",
        "solved": "least_squares(rent, area, distance, storey)",
        "diagonal": "inverse_diagonal(area, distance, storey)",
        **{f"b{place}": f"solved[{place}]" for place in range(4)},
        "fitted": "b0 + b1 * area + b2 * distance + b3 * storey",
        "sse": "total(residual**2)",
        "df": "n - 4",
        "se_b3": "s * sqrt(diagonal[3]) | sqrt(mse * diagonal[3])",
        "t_b3": "b3 / se_b3",
        "p_b3": "2 * t_below(-abs(t_b3), df)",
        "decision": "'Significant' if p_b3 < percent(5) else 'Not significant'"
        " | 'Significant' if abs(t_b3) > t_crit else 'Not significant'",
    },
    _WITH_ERRORS | {
        "n - 2 degrees of freedom": {"df": "n - 2"},
        "n - 3 degrees of freedom": {"df": "n - 3"},
        "sign in the intercept": {"b0": "total(rent + b1 * area + b2 * distance + b3 * storey) / n"},
    },
    unrounded=frozenset({"y", "solved", "diagonal", "fitted", "residual", "df", "level"}),
)  # fmt: skip
