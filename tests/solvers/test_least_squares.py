"""Every quantity of least squares against statsmodels, and hard cases against exact fractions."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import stats
from statsmodels.regression.linear_model import OLS

from grader.formula.numbers import Undefined
from tests.solvers.solving import Solved

AT = {"x": 3.5, "z": 1.25}
LEVEL = 0.9
MODELS = {
    "y ~ x": lambda x, z: [x],
    "y ~ 0 + x": lambda x, z: [x],
    "y ~ x + z": lambda x, z: [x, z],
    "y ~ 0 + x + z": lambda x, z: [x, z],
    "y ~ x + I(x^2) + x^3": lambda x, z: [x, x**2, x**3],
    "ln(y) ~ log(x)": lambda x, z: [np.log(x)],
    "y ~ x + z + x:z": lambda x, z: [x, z, x * z],
}


def sample(seed):
    rng = np.random.default_rng(seed)
    x, z = rng.uniform(1, 9, (2, 9 + seed)).round(2)
    return x, z, (40 + rng.uniform(-3, 3) * x + z + rng.normal(0, 2, len(x))).round(1)


def summaries(name, column):
    return {
        f"sum_{name}": column.sum(), f"{name}bar": column.mean(), f"sum_{name}2": column @ column,
        f"s{name}{name}": column.var() * len(column), f"var_{name}": column.var(ddof=1),
        f"s{name}": column.std(ddof=1),
    }  # fmt: skip


def interval(name, low, high):
    return {f"{name}_low": low, f"{name}_high": high, f"{name}_margin": (high - low) / 2}


def by_statsmodels(y, terms, point, has_intercept):
    ones = [np.ones(len(y))] * has_intercept
    fit = OLS(y, np.column_stack(ones + terms), hasconst=has_intercept).fit()
    predicted = fit.get_prediction([[1] * has_intercept + point]).summary_frame(1 - LEVEL).iloc[0]
    expected = summaries("y", y) | {
        "n": len(y), "df": fit.df_resid, "fitted": fit.fittedvalues, "residual": fit.resid, "sse": fit.ssr,
        "ssr": fit.ess, "sst": fit.ssr + fit.ess, "mse": fit.mse_resid, "msr": fit.mse_model,
        "s": fit.scale**0.5, "r2": fit.rsquared, "r2_adj": fit.rsquared_adj, "r": fit.rsquared**0.5,
        "f": fit.fvalue, "p_f": fit.f_pvalue, "t_crit": stats.t.ppf((1 + LEVEL) / 2, fit.df_resid),
        "fit": predicted["mean"], "se_fit": predicted.mean_se, "leverage": predicted.mean_se**2 / fit.scale,
        "se_pred": (predicted.mean_se**2 + fit.scale) ** 0.5,
    }  # fmt: skip
    influence = fit.get_influence()
    expected |= {"hat": influence.hat_matrix_diag, "cooks": influence.cooks_distance[0]}
    expected["standardized"] = influence.resid_studentized_internal
    expected |= interval("ci", predicted.mean_ci_lower, predicted.mean_ci_upper)
    expected |= interval("pi", predicted.obs_ci_lower, predicted.obs_ci_upper)
    for place, limits in enumerate(fit.conf_int(1 - LEVEL)):
        b = f"b{place + (not has_intercept)}"
        expected |= {b: fit.params[place], f"se_{b}": fit.bse[place], f"t_{b}": fit.tvalues[place]}
        expected |= {f"p_{b}": fit.pvalues[place], **interval(b, *limits)}
    for place, term in enumerate(terms, 1):
        expected |= summaries(f"x{place}" if len(terms) > 1 else "x", term)
    if len(terms) == 1:
        covariance = np.cov(terms[0], y)[0, 1]
        expected |= {"sum_xy": terms[0] @ y, "cov": covariance, "sxy": covariance * (len(y) - 1)}
        expected["r"] = stats.pearsonr(terms[0], y).statistic
    return expected


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("model", MODELS)
def test_every_quantity_agrees_with_statsmodels(model, seed):
    x, z, y = sample(seed)
    at = {name: str(value) for name, value in AT.items() if name in model}
    solved = Solved({"ols": model, "at": at, "level": str(LEVEL)}, x=x, z=z, y=y)
    response = np.log(y) if model.startswith("ln") else y
    solved.assert_all(by_statsmodels(response, MODELS[model](x, z), MODELS[model](**AT), "0 +" not in model))
    solved.assert_sound()


@pytest.mark.parametrize(
    "given",
    ["n xbar ybar sx sy r", "n sum_x sum_y sum_x2 sum_xy sum_y2", "n xbar ybar sxx sxy syy"],
)
def test_summaries_alone_give_what_the_columns_give(given):
    x, _, y = sample(4)
    expected = by_statsmodels(y, [x], [AT["x"]], has_intercept=True)
    options = {"ols": "y ~ x", "given": given.split(), "at": str(AT["x"]), "level": str(LEVEL)}
    solved = Solved(options, **{name: expected[name] for name in given.split()})
    assert {"b0", "b1", "r2", "se_b0", "p_b1", "pi_low"} <= solved.names.keys()
    solved.assert_all(expected)


def solve_in_fractions(rows, right):
    """Gauss-Jordan elimination, sharing no code with the product."""
    rows = [[*row, each] for row, each in zip(rows, right, strict=True)]
    for place in range(len(rows)):
        pivot = rows[place] = [each / rows[place][place] for each in rows[place]]
        for other, row in enumerate(rows):
            if other != place:
                rows[other] = [each - row[place] * below for each, below in zip(row, pivot, strict=True)]
    return [row[-1] for row in rows]


def test_a_tenth_degree_polynomial_as_ill_conditioned_as_filip_is_exact():
    rng = np.random.default_rng(10)
    x = [f"{each:.9f}" for each in rng.uniform(-8.8, -3.1, 82)]
    y = [f"{0.85 + 0.06 * np.tanh(float(each) + 6) + rng.normal(0, 0.003):.4f}" for each in x]
    design = np.array([[Fraction(each) ** power for power in range(11)] for each in x])
    response = np.array(list(map(Fraction, y)))
    assert np.linalg.cond(design.astype(float)) > 1e14
    gram = design.T @ design
    coefficients = solve_in_fractions(gram, design.T @ response)
    variance = sum((response - design @ coefficients) ** 2) / (82 - 11)
    last_variance = variance * solve_in_fractions(gram, [0] * 10 + [1])[-1]

    solved = Solved({"ols": "y ~ " + " + ".join(f"x^{power}" for power in range(1, 11))}, x=x, y=y)
    expected = {f"b{power}": each for power, each in enumerate(coefficients)} | {"mse": variance}
    for name, value in expected.items():
        assert abs(Fraction(str(solved.exactly(name))) / value - 1) < 1e-30, name
    assert abs(Fraction(str(solved.exactly("se_b10"))) ** 2 / last_variance - 1) < 1e-30


@pytest.mark.parametrize(
    ("model", "x", "y", "name", "cause"),
    [
        ("y ~ x", [2, 2, 2], [1, 2, 4], "b1", "predictor is constant"),
        ("y ~ 0 + x", [0, 0, 0], [1, 2, 4], "b1", "zero throughout"),
        ("y ~ x + I(2 * x)", [1, 2, 3, 4], [1, 2, 4, 4], "b1", "collinear"),
        ("y ~ x + x^2", [1, 2], [1, 2], "b1", "as many observations"),
        ("y ~ x", [1, 2], [1, 5], "s", "more than 2 observations"),
        ("y ~ x", [1, 2, 3], [2, 2, 2], "r2", "response is constant"),
        ("y ~ x", [1, 2, 3], [1, 2], "b1", "differ in length"),
        ("ln(y) ~ x", [1, 2, 3], [1, 0, 2], "b1", "logarithm"),
    ],
)
def test_degenerate_data_names_its_cause(model, x, y, name, cause):
    with pytest.raises(Undefined, match=cause):
        Solved({"ols": model}, x=x, y=y)[name]


def test_an_undefined_quantity_does_not_block_the_others():
    solved = Solved({"ols": "y ~ x"}, x=[1, 2, 3], y=[3, 5, 7])
    with pytest.raises(Undefined, match="perfect"):
        solved["f"]
    assert (solved["b0"], solved["b1"], solved["r2"], solved["se_b1"]) == (1, 2, 1, 0)
