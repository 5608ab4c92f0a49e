"""Factors, weights and the partial F test against statsmodels."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols, wls
from statsmodels.regression.linear_model import OLS

from grader.formula.numbers import Undefined
from grader.solvers import SolveError
from grader.spec.source import SpecError
from tests.solvers.solving import Solved
from tests.support import load_text, spec_text, variant_of, verdicts


def sample(seed):
    rng = np.random.default_rng(seed)
    g, h = np.tile(["c", "a", "b"], 8), np.repeat(["v", "u", "w", "u"], 6)
    x, z, w = rng.uniform(1, 9, (3, 24)).round(1)
    return {"x": x, "z": z, "w": w, "g": g, "h": h, "y": (x + 3 * (g == "b") + rng.normal(20, 2, 24)).round(1)}


# Each model's columns, in the order of R's model.matrix.
COLUMNS = {
    "g": "1 gb gc",
    "x + g": "1 x gb gc",
    "g + x": "1 gb gc x",
    "x * g": "1 x gb gc x:gb x:gc",
    "x:g + x + g": "1 x gb gc x:gb x:gc",
    "x + x:g": "1 x x:gb x:gc",
    "g + x:g": "1 gb gc ga:x gb:x gc:x",
    "x:g": "1 x:ga x:gb x:gc",
    "0 + x + g + h": "x ga gb gc hv hw",
    "g * h": "1 gb gc hv hw gb:hv gc:hv gb:hw gc:hw",
    "x * g + z": "1 x gb gc z x:gb x:gc",
    "(x + z) * g": "1 x z gb gc x:gb x:gc z:gb z:gc",
}


@pytest.mark.parametrize("model", COLUMNS)
def test_a_factors_coefficients_are_numbered_as_in_r(model):
    data = sample(1)
    known = data | {"1": np.ones(24)} | {name + level: data[name] == level for name in "gh" for level in data[name]}
    design = [np.prod([known[each] for each in term.split(":")], axis=0) for term in COLUMNS[model].split()]
    fit, solved = OLS(data["y"], np.column_stack(design)).fit(), Solved({"ols": f"y ~ {model}"}, **data)
    numbers = np.arange(len(design)) + model.startswith("0")
    assert [solved[f"b{j}"] for j in numbers] == pytest.approx(fit.params)
    assert [solved[f"p_b{j}"] for j in numbers] == pytest.approx(fit.pvalues)
    assert f"b{numbers[-1] + 1}" not in solved.names
    assert solved["fitted"] == pytest.approx(ols(f"y ~ {model}", pd.DataFrame(data)).fit().fittedvalues.to_numpy())


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("model", ["x", "0 + x", "x + z", "x * g"])
def test_weighted_fits_agree_with_statsmodels(model, seed):
    data, at = sample(seed), {name: each for name, each in {"x": 3.5, "z": 2, "g": "b"}.items() if name in model}
    solved = Solved({"ols": f"y ~ {model}", "weights": "w", "at": _typed(at | {"w": 4})}, **data)
    fit = wls(f"y ~ {model}", pd.DataFrame(data), weights=data["w"]).fit()
    predicted = fit.get_prediction(pd.DataFrame([at]), weights=4).summary_frame().iloc[0]
    influence = OLS(fit.model.wendog, fit.model.wexog).fit().get_influence()
    slope = fit.model.exog_names.index("x")
    expected = {
        "b1": fit.params["x"],
        "se_b1": fit.bse["x"],
        "b1_low": fit.conf_int().to_numpy()[slope, 0],
        "sse": fit.ssr,
        "ssr": fit.ess,
        "r2": fit.rsquared,
        "r2_adj": fit.rsquared_adj,
        "p_f": fit.f_pvalue,
        "residual": fit.resid.to_numpy(),
        "ybar": np.average(data["y"], weights=data["w"]),
        "ci_low": predicted.mean_ci_lower,
        "pi_high": predicted.obs_ci_upper,
        "hat": influence.hat_matrix_diag,
        "cooks": influence.cooks_distance[0],
        "standardized": influence.resid_studentized_internal,
    }
    for name, value in expected.items():
        assert solved[name] == pytest.approx(value), name
    assert solved.mistaken("weights ignored", "b1") == pytest.approx(
        ols(f"y ~ {model}", pd.DataFrame(data)).fit().params["x"]
    )
    solved.assert_sound()


def _typed(point):
    return {name: str(value) for name, value in point.items()}


@pytest.mark.parametrize("weights", [{}, {"weights": "w"}])
@pytest.mark.parametrize(
    ("full", "reduced"),
    [("x + z", "z"), ("x + z", "I(x + z)"), ("x * g", "x + g"), ("x + g", "1"), ("x", "0 + x"), ("0 + g + x", "x")],
)
def test_the_partial_f_test_agrees_with_statsmodels(full, reduced, weights):
    data = sample(2)
    solved = Solved({"ols": f"y ~ {full}", "versus": f"y ~ {reduced}", **weights}, **data)
    big, small = (
        wls(f"y ~ {each}", pd.DataFrame(data), weights=data["w"] if weights else 1).fit() for each in (full, reduced)
    )
    found = [solved[name] for name in ("f_partial", "p_partial", "df_partial", "sse_reduced", "ss_extra")]
    assert found == pytest.approx([*big.compare_f_test(small), small.ssr, small.ssr - big.ssr])
    solved.assert_sound()


def test_leverage_is_a_column_unless_there_is_a_new_point():
    data = sample(3)
    plain, at_first = Solved({"ols": "y ~ x"}, **data), Solved({"ols": "y ~ x", "at": "x[1]"}, **data)
    assert plain["leverage"].sum() == pytest.approx(2)
    assert at_first["leverage"] == plain["leverage"][0] == at_first["hat"][0]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"ols": "g ~ x"}, "response is a text column"),
        ({"ols": "y ~ factor(x)"}, "as a text column"),
        ({"ols": "y ~ x * z + g"}, "ambiguous"),
        ({"ols": "y ~ g * h * x * z"}, "20 predictors"),
        ({"ols": "y ~ g", "at": "d"}, "not one of the labels"),
        ({"ols": "y ~ x + g", "versus": "y ~ z"}, "full model has no z"),
        ({"ols": "y ~ x", "versus": "y ~ x + x^2"}, "fewer coefficients"),
        ({"ols": "y ~ x + g", "versus": "z ~ x"}, "same response"),
    ],
)
def test_a_model_that_is_not_written_rightly_is_explained(options, words):
    with pytest.raises(SolveError, match=words):
        Solved(options, **sample(0))


@pytest.mark.parametrize(
    ("options", "words"),
    [({"versus": "y ~ x^2"}, "not a special case"), ({"weights": "w - 5"}, "zero or negative")],
)
def test_data_that_do_not_fit_the_options_are_named(options, words):
    with pytest.raises(Undefined, match=words):
        Solved({"ols": "y ~ x + z", **options}, **sample(0))


def test_an_empty_level_is_drawn_again_and_in_fixed_data_is_an_error():
    data = {"g": 'pick(["a", "b", "c"], 5)', "y": "round(normal(9, 2, 5), 1)"}
    problem = {"data": data, "solve": {"ols": "y ~ g"}, "ask": ["b2"]}
    assert all(len(set(variant_of(problem, f"s{number}").data["g"])) == 3 for number in range(6))
    data["g"], data["y"] = '["a", "a", "b", "c"][[1, 2, 3, 4] < 4]', "[1, 2, 4]"
    with pytest.raises(SpecError, match="no observation has g 'c'"):
        variant_of(problem)


def test_a_label_that_varies_by_student_can_be_predicted_at():
    data = {"g": ["a", "b", "c", "a", "b", "c"], "y": ["1", "5", "10", "3", "7", "20"], "new": 'pick(["b", "c"])'}
    problem = {"data": data, "solve": {"ols": "y ~ g", "at": "new"}, "ask": ["fit"]}
    variants = [variant_of(problem, f"s{number}") for number in range(8)]
    assert {(each.data["new"], each.answer(each.problem.questions[0])) for each in variants} == {(1, 6), (2, 15)}
    assert "base level" in load_text(spec_text(problem)).problems[0].working.conventions[0]


def test_one_observations_cooks_distance_can_be_asked_with_several_predictors():
    data = sample(4)
    ask = [{"id": "D2", "value": "cooks[2]"}]
    problem = {"data": {name: list(map(str, data[name])) for name in "xgy"}, "solve": {"ols": "y ~ x + g"}}
    distance = ols("y ~ x + g", pd.DataFrame(data)).fit().get_influence().cooks_distance[0][1]
    assert verdicts(problem | {"ask": ask}, D2=f"{distance:.8f}") == ["correct"]
    assert verdicts(problem | {"ask": ask}, D2=f"{5 * distance:.8f}") == ["wrong"]
