"""Books and generated problems for linear, logistic and Poisson models, and further likelihood."""

from tests.simulation import estimation as e
from tests.simulation import regression as r
from tests.simulation.book import Book
from tests.simulation.scales import between, places, predictor, some


def _decision(yes, no, *tests):
    return " | ".join(f"'{yes}' if {test} else '{no}'" for test in tests)


def _by_software(*columns):
    """Least squares on these columns. Students copy the output, or work on from what they copied."""
    size, listed = len(columns) + 1, ", ".join(columns)
    steps = {"model": f"linear_model(y, {listed})", "df": f"count(y) - {size}", "sse": "model.sse"}
    steps |= {"mse": "sse / df", "s": "sqrt(mse)"}
    for j in range(size):
        steps[f"b{j}"] = f"model.b[{j}]"
        steps[f"se_b{j}"] = f"s * sqrt(model.diagonal[{j}]) | sqrt(mse * model.diagonal[{j}])"
        steps[f"t_b{j}"] = f"b{j} / se_b{j}"
        steps[f"p_b{j}"] = f"2 * t_below(-abs(t_b{j}), df)"
    means = "".join(f" + b{j} * total({column})" for j, column in enumerate(columns, 1))
    mistakes = {
        "sign in the intercept": {"b0": f"(total(y){means}) / count(y)"},
        "sign of a residual": {"sse": "model.sse"},
        "variance for standard deviation": {"s": "mse"},
        "standard deviation for variance": {"mse": "sqrt(sse / df)", "s": "mse"},
        "n degrees of freedom": {"df": "count(y)"},
        **{f"n - {used} degrees of freedom": {"df": f"count(y) - {used}"} for used in range(1, size)},
    }
    return Book(steps, mistakes, unrounded=frozenset({"model", "df"}))


def _level(factor, code):
    return f"({factor} == {code}).astype(int)"


def _against(book, dropped, *columns):
    return book.plus(
        sse_reduced=f"linear_model(y, {', '.join(columns)}).sse",
        sst="linear_model(y).sse",
        ss_extra="sse_reduced - sse",
        extra_mean=f"ss_extra / {dropped}",
        f_partial=f"extra_mean / mse | ss_extra * df / ({dropped} * sse)",
        p_partial=f"f_above(f_partial, {dropped}, df)",
        terms=str(dropped + len(columns)),
        unrounded=["terms"],
        mistakes={
            "reduced model's error": {"f_partial": f"extra_mean / (sse_reduced / (df + {dropped}))"},
            "extra sum not divided": {"f_partial": "ss_extra / mse"},
            "overall F for partial F": {
                "f_partial": "(sst - sse) / terms / mse",
                "p_partial": "f_above(f_partial, terms, df)",
            },
        },
    )


WEIGHTED = Book(
    {
        "x": "printed.x",
        "y": "printed.y",
        "w": "printed.w",
        "sum_w": "total(w)",
        "sum_x": "sum(w * x)",
        "sum_y": "sum(w * y)",
        "sum_xx": "sum(w * x**2)",
        "sum_xy": "sum(w * x * y)",
        "xbar": "sum_x / sum_w",
        "ybar": "sum_y / sum_w",
        "dx": "x - xbar",
        "dy": "y - ybar",
        "sxx": "sum(w * dx**2) | sum_xx - sum_x**2 / sum_w | sum_xx - sum_w * xbar**2",
        "sxy": "sum(w * dx * dy) | sum_xy - sum_x * sum_y / sum_w | sum_xy - sum_w * xbar * ybar",
        "b1": "sxy / sxx | linear_model(y, x, weights=w).b[1]",
        "b0": "ybar - b1 * xbar | (sum_y - b1 * sum_x) / sum_w",
        "residual": "y - b0 - b1 * x",
        "sse": "sum(w * residual**2)",
        "s": "sqrt(sse / (count(y) - 2))",
        "se_b1": "s / sqrt(sxx)",
    },
    {
        "weights ignored": {"w": "printed.w**0"},
        "weights inverted": {"w": "1 / printed.w"},
        "weights squared": {"w": "printed.w**2"},
        "x and y swapped": {"b1": "sxy / sum(w * dy**2)", "b0": "xbar - b1 * ybar"},
        "uncentred sums": {"dx": "x", "dy": "y"},
        "sign in the intercept": {"b0": "ybar + b1 * xbar"},
    },
    unrounded=frozenset({"x", "y", "w"}),
)

INFLUENCE = r.LINE.plus(
    last_leverage="1 / n + (x[-1] - xbar)**2 / sxx",
    last_fitted="b0 + b1 * x[-1]",
    last_residual="y[-1] - last_fitted",
    last_standardized="last_residual / (s * sqrt(1 - last_leverage))",
    last_cooks="last_residual**2 / (2 * mse) * last_leverage / (1 - last_leverage)**2"
    " | last_standardized**2 / 2 * last_leverage / (1 - last_leverage)",
    verdict=_decision("Influential", "Not influential", "last_cooks > 1"),
    mistakes={
        "x and y swapped": {"b1": "sxy / syy", "b0": "xbar - b1 * ybar", "sse": "sxx - b1 * sxy"},
        "uncentred sums": {"sxx": "sum_xx", "sxy": "sum_xy", "syy": "sum_yy"},
        "sign of a residual": {"last_residual": "last_fitted - y[-1]"},
        "leverage without the intercept's share": {"last_leverage": "(x[-1] - xbar)**2 / sxx"},
        "1 - h not squared": {"last_cooks": "last_residual**2 / (2 * mse) * last_leverage / (1 - last_leverage)"},
        "intercept not counted": {"last_cooks": "last_residual**2 / mse * last_leverage / (1 - last_leverage)**2"},
    },
)

_RATIO_TEST = {
    "lower tail": {"p_lrt": "1 - chi_above(lrt, 1)"},
    "chi-squared tail doubled": {"p_lrt": "2 * chi_above(lrt, 1)"},
}
_REJECTION = _decision("Reject", "Do not reject", "p_lrt < percent(5)", "lrt > z_table(percent(195) / 2)**2")


def _glm(family, size, *columns):
    """`size` is the trials or the exposure. The likelihood-ratio test is for one predictor."""
    listed, numbers = ", ".join(columns), range(len(columns) + 1)
    steps = {
        "model": f"glm('{family}', y, {size}, {listed})",
        "z_crit": "z_table(percent(195) / 2)",
        "deviance": "model.deviance",
        "null_deviance": f"glm('{family}', y, {size}).deviance",
        "lrt": "null_deviance - deviance",
        "p_lrt": "chi_above(lrt, 1)",
        "eta": "b0 + b1 * x0",
        "odds": "exp(eta)",
        "fit": "1 / (1 + exp(-eta)) | odds / (1 + odds)" if family == "binomial" else "exp(eta)",
    }
    for j in numbers:
        steps |= {
            f"b{j}": f"model.b[{j}]",
            f"se_b{j}": f"model.se[{j}]",
            f"z_b{j}": f"b{j} / se_b{j}",
            f"p_b{j}": f"2 * normal_table(-abs(z_b{j}))",
            f"exp_b{j}": f"exp(b{j})",
            f"margin{j}": f"z_crit * se_b{j}",
            f"b{j}_low": f"b{j} - margin{j}",
            f"b{j}_high": f"b{j} + margin{j}",
        }

    def for_each(name, route):
        return {name.format(j): route.format(j) for j in numbers}

    mistakes = _RATIO_TEST | {
        "least squares for maximum likelihood": for_each("b{}", f"linear_model(y / {size}, {listed}).b[{{}}]"),
        "variance for standard error": for_each("se_b{}", "model.se[{}]**2"),
        "one tail for two": {"z_crit": "z_table(percent(95))"},
        "one tail for a two-sided test": for_each("p_b{}", "normal_table(-abs(z_b{}))"),
        "coefficient for ratio": for_each("exp_b{}", "+b{}"),
        "link not undone": {"fit": "+eta"},
        "null deviance for the residual": {"deviance": "+null_deviance"},
        "factor of 2 left out": {"deviance": "model.deviance / 2", "null_deviance": f"{steps['null_deviance']} / 2"},
    }
    if family == "binomial":
        mistakes["failures for successes"] = for_each("b{}", "-model.b[{}]")
        mistakes["odds for probability"] = {"fit": "exp(eta)"}
    elif size != "1":
        mistakes["exposure ignored"] = {
            "model": f"glm('poisson', y, 1, {listed})",
            "null_deviance": "glm('poisson', y, 1).deviance",
        }
    return Book(steps, mistakes, unrounded=frozenset({"model"}))


CENSORED_EXPONENTIAL = Book(
    {
        "events": "total(d)",
        "sum_x": "total(x)",
        "rate_hat": "events / sum_x",
        "mean_hat": "1 / rate_hat | sum_x / events",
        "information": "events / rate_hat**2",
        "se_rate": "rate_hat / sqrt(events) | 1 / sqrt(information) | sqrt(rate_hat**2 / events)",
        "hazard": "rate_hat * weeks",
        "S_hat": "exp(-hazard)",
        "se_S": "weeks * S_hat * se_rate",
    },
    {
        "censoring ignored": {"rate_hat": "count(x) / sum_x", "mean_hat": "1 / rate_hat"},
        "censored times dropped": {"rate_hat": "events / total(d * x)", "mean_hat": "1 / rate_hat"},
        "mean for rate": {"rate_hat": "sum_x / events"},
        "variance for standard error": {"se_rate": "rate_hat**2 / events"},
    },
    unrounded=frozenset({"events"}),
)

CENSORED_WEIBULL = Book(
    {
        "events": "total(d)",
        "sum_logs": "sum(d * ln(x))",
        "shape_hat": "censored_shape(x, events, sum_logs)",
        "scale_hat": "(sum(x**shape_hat) / events)**(1 / shape_hat)",
        "hazards": "sum((x / scale_hat)**shape_hat)",
        "loglik": "events * (ln(shape_hat) - shape_hat * ln(scale_hat)) + (shape_hat - 1) * sum_logs - hazards",
        "scale_h0": "total(x) / events",
        "loglik_h0": "-events * ln(scale_h0) - total(x) / scale_h0",
        "lrt": "2 * (loglik - loglik_h0)",
        "p_lrt": "chi_above(lrt, 1)",
        "decision": _REJECTION,
    },
    {
        "censoring ignored": {"events": "count(x)", "sum_logs": "sum(ln(x))"},
        "mean for scale": {"scale_hat": "total(x) / count(x)"},
        "factor of 2 left out": {"lrt": "loglik - loglik_h0"},
        "other parameter not estimated again": {"scale_h0": "+scale_hat"},
        "log10 for ln": {
            "sum_logs": "sum(d * log10(x))",
            "loglik": "events * log10(shape_hat / scale_hat**shape_hat) + (shape_hat - 1) * sum_logs - hazards",
            "loglik_h0": "-events * log10(scale_h0) - total(x) / scale_h0",
        },
    },
    unrounded=frozenset({"events"}),
)

POISSON_TEST = e.POISSON.plus(
    log_ratio="ln(rate_hat / planned) | ln(rate_hat) - ln(planned)",
    gain="sum_x * log_ratio - n * (rate_hat - planned) | n * (rate_hat * log_ratio - rate_hat + planned)",
    lrt="2 * gain",
    p_lrt="chi_above(lrt, 1)",
    mistakes=_RATIO_TEST
    | {"factor of 2 left out": {"lrt": "+gain"}, "log10 for ln": {"log_ratio": "log10(rate_hat / planned)"}},
    formulas={"log_likelihood": ["sum(x) ln(lambda) - n lambda", "n*(xbar*ln(λ) - λ) - sum(ln(factorial(x)))"]},
)

POISSON_ZERO = e.POISSON.plus(
    tau_hat="exp(-rate_hat)",
    se_tau="tau_hat * se_rate | sqrt(tau_hat**2 * rate_hat / n)",
    tau_margin="z_crit * se_tau",
    tau_low="tau_hat - tau_margin",
    tau_high="tau_hat + tau_margin",
    mistakes={
        "share of zeros": {"tau_hat": "total(x == 0) / n"},
        "derivative left out": {"se_tau": "+se_rate"},
        "derivative not squared": {"se_tau": "sqrt(tau_hat) * se_rate"},
        "variance for standard error": {"se_tau": "tau_hat**2 * rate_hat / n"},
    },
)

BOOKS = {
    "parallel-lines": _by_software("x", _level("flour", 2), _level("flour", 3)).plus(
        gap="b3 - b2", fit="b0 + b1 * minutes + b3", mistakes={"against the base": {"gap": "+b3"}}
    ),
    "separate-slopes": _by_software("x", _level("tyre", 2), f"x * {_level('tyre', 2)}").plus(
        winter_slope="b1 + b3",
        decision=_decision("The rates differ", "No evidence that they differ", "p_b3 < percent(5)"),
        mistakes={"interaction for slope": {"winter_slope": "+b3"}},
    ),
    "partial-f": _against(_by_software("x1", "x2", "x3"), 2, "x1").plus(
        decision=_decision(
            "They do", "No evidence that they do", "p_partial < percent(5)", "f_partial > f_table(percent(95), 2, df)"
        )
    ),
    "weighted-line": WEIGHTED,
    "influential-point": INFLUENCE.plus(h7="last_leverage", e7="last_residual", D7="last_cooks"),
    "logistic-fit": _glm("binomial", "1", "x").plus(x0="length", unrounded=["x0"]),
    "dose-response": _glm("binomial", "m", "x").plus(
        half="-b0 / b1", mistakes={"half for zero": {"half": "(percent(50) - b0) / b1"}}
    ),
    "poisson-fit": _glm("poisson", "1", "x", _level("sky", 2)),
    "poisson-rates": _glm("poisson", "t", "x").plus(decision=_REJECTION),
    "censored-exponential": CENSORED_EXPONENTIAL,
    "censored-weibull": CENSORED_WEIBULL,
    "poisson-ratio-test": POISSON_TEST,
    "delta-method": POISSON_ZERO,
    "known-power": Book(
        {"powers": "sum(x**k)", "theta_hat": "powers / n", "mse_theta": "theta_hat**2 / n"},
        formulas={
            "score": ["-n/theta + sum(x^k)/theta^2", "(sum(x^k) - n θ) / θ^2"],
            "information": ["n/theta^2", "n θ^(-2)"],
        },
    ),
}


def _groups(chance):
    each, scatter = chance.randint(3, 6), between(chance, 0.02, 3000)
    x, middle, width = predictor(chance, 2 * each)
    trend = f'{scatter * 8 / width:.12f} * (x - {middle}) + {scatter * chance.uniform(-4, 4):f} * (g == "b")'
    data = {
        "g": f'shuffle(rep(["a", "b"], {each}))',
        "x": x,
        "y": f"round({40 * scatter:f} + {trend} + normal(0, {scatter:f}, {2 * each}), {places(scatter)})",
    }
    book = _against(_by_software("x", _level("g", 2), f"x * {_level('g', 2)}"), 2, "x")
    ask = some(chance, "b1 b2 b3 sse se_b3 t_b3 sse_reduced f_partial p_partial", 5)
    return {"data": data, "solve": {"ols": "y ~ x * g", "versus": "y ~ x"}, "ask": ask}, book


def _weights(chance):
    n, scatter = chance.randint(5, 10), between(chance, 0.02, 3000)
    x, middle, width = predictor(chance, n)
    line = f"{40 * scatter:f} + {scatter * 8 / width:.12f} * (x - {middle})"
    data = {
        "x": x,
        "w": f"integer(1, 12, {n}) * {chance.choice(['1', '0.1', '50'])}",
        "y": f"round({line} + normal(0, {scatter:f}, {n}), {places(scatter)})",
    }
    ask = some(chance, "xbar ybar sxx sxy b1 b0 sse s se_b1")
    return {"data": data, "solve": {"ols": "y ~ x", "weights": "w"}, "ask": ask}, WEIGHTED


def _influence(chance):
    n, scatter = chance.randint(6, 10), between(chance, 0.02, 3000)
    x, middle, width = predictor(chance, n)
    line = f"{40 * scatter:f} + {scatter * 8 / width:.12f} * (x - {middle})"
    data = {"x": x, "y": f"round({line} + normal(0, {scatter:f}, {n}), {places(scatter)})"}
    columns = some(chance, "leverage residual cooks")
    ask = [{"id": f"last_{column}", "value": f"{column}[{n}]"} for column in columns]
    return {"data": data, "solve": {"ols": "y ~ x"}, "ask": ask}, INFLUENCE


def _counts(chance):
    n, size = chance.randint(6, 12), int(between(chance, 8, 3000))
    x, middle, width = predictor(chance, n)
    eta = f"{chance.uniform(-1, 1):f} + {chance.choice([-2, 2]) / size**0.3 / width:.15f} * (x - {middle})"
    family, option, y = chance.choice(
        [
            ("binomial", "trials", f"binomial(m, 1 / (1 + exp({eta})))"),
            ("poisson", "exposure", f"poisson(m * exp({eta}))"),
        ]
    )
    data = {"x": x, "m": f"integer({size}, {2 * size}, {n})", "y": y, "x0": "x[2] + x[3] - x[1]"}
    solve = {"glm": "y ~ x", "family": family, option: "m", "at": "x0"}
    ask = some(chance, "b0 b1 se_b1 z_b1 p_b1 b1_low exp_b1 eta fit deviance lrt p_lrt", 5)
    return {"data": data, "solve": solve, "ask": ask}, _glm(family, "m", "x")


def _censoring(chance):
    n, mean = chance.randint(8, 15), between(chance, 0.05, 20_000)
    data = {
        "x": f"round(exponential({1 / mean:.9f}, {n}) + {mean / 20:f}, {places(mean)})",
        "d": f"shuffle(rep([1, 0], [{n - 3}, 3]))",
        "weeks": f"round({mean * chance.uniform(0.2, 1.5):f}, {places(mean)})",
    }
    solve = {"mle": "x ~ exponential", "observed": "d", "of": {"S": "exp(-rate * weeks)"}}
    ask = some(chance, "rate_hat mean_hat se_rate S_hat se_S")
    return {"data": data, "solve": solve, "ask": ask}, CENSORED_EXPONENTIAL


def _ratio_test(chance):
    n, planned = chance.randint(5, 30), between(chance, 0.8, 900)
    rate = planned + chance.choice([-1.5, 2]) * (planned / n) ** 0.5
    data = {"x": f"poisson({rate:f}, {n})", "planned": f"{planned:f}"}
    solve = {"mle": "x ~ poisson", "h0": {"rate": "planned"}}
    return {"data": data, "solve": solve, "ask": some(chance, "rate_hat lrt p_lrt")}, POISSON_TEST


KINDS = [_groups, _weights, _influence, _counts, _counts, _censoring, _ratio_test]
