"""Kinds of honest work that the simulation found marked down, and a hole that it found open."""

from tests.support import load_text, spec_text, verdicts


def test_a_logarithm_within_a_step_may_be_rounded():
    problem = "{data: {x: [1, 2, 3, 4, 5, 4, 3, 4, 5]}, solve: {mle: x ~ geometric}, decimals: 4, ask: [loglik]}"
    assert verdicts(problem, loglik="-18.6750") == ["correct"]  # 9 × -1.2368 + 22 × -0.3429
    assert verdicts(problem, loglik="-18.6700") == ["wrong"]


def test_an_authors_formula_may_be_worked_in_parts():
    problem = "{data: {a: 2.2766}, decimals: 4, ask: [{id: p, value: 1 - exp(-a) * (1 + a)}]}"
    assert verdicts(problem, p="0.6638") == ["correct"]  # from 0.1026, where the exact answer is 0.6637
    assert verdicts(problem, p="0.6641") == ["wrong"]


def test_a_variance_may_be_rounded_before_its_root_is_taken():
    problem = """{data: {x: [1.7, 7.7, 3.9, 1.2, 2.3, 1.5, 1.5, 0.7, 10.7, 3.5]},
        solve: {mle: x ~ exponential}, decimals: 4, ask: [se_rate]}"""
    assert verdicts(problem, se_rate="0.0912") == ["correct"]  # the root of 0.00831


def test_a_gamma_scale_may_be_found_before_the_shape():
    problem = "{data: {x: [2, 6, 7, 8, 11, 12, 13, 17]}, solve: {mom: x ~ gamma}, ask: [shape_hat]}"
    assert verdicts(problem, shape_hat="4.689") == ["correct"]  # 9.5 / 2.026, where the exact is 4.688


def test_two_predictors_may_be_solved_from_centred_sums():
    problem = """{data: {x1: [2, 5, 8, 11, 13, 14], x2: [3, 0, 9, 4, 8, 2], y: [12, 18, 31, 35, 44, 41]},
        solve: {ols: y ~ x1 + x2}, ask: [b1]}"""
    assert verdicts(problem, b1="2.496") == ["correct"]  # with each Σuv - n·ū·v̄ from means of three decimals


def test_an_own_density_may_be_worked_from_a_rounded_mean():
    radial = {"pdf": "x / a * exp(-x^2 / (2 * a))", "support": [0, "inf"], "parameters": {"a": [0, "inf"]}}
    problem = "{data: {x: [1.1, 2.2, 4.3]}, solve: {mle: x ~ radial}, ask: [a_hat]}"
    (loaded,) = load_text(spec_text(problem, distributions={"radial": radial})).problems
    (route,) = loaded.working.quantities[loaded.questions[0].key].routes
    assert any(name.endswith("raw2") for name in route.formula.names)


def test_typed_coefficients_open_the_raw_sums_shortcut_for_what_follows_from_sse():
    problem = """{data: {x: [10, 14, 18, 28, 30, 34], y: [44, 56, 58, 69, 75, 82]},
        solve: {ols: y ~ x}, ask: [b1, b0, s]}"""
    assert verdicts(problem, b1="1.417", b0="32.364", s="2.645") == ["correct"] * 3
    assert verdicts(problem, s="2.645") == ["wrong"]


def test_a_decision_does_not_follow_from_a_1_typed_in_every_box():
    problem = """{data: {x: [1, 2, 3, 4], y: [2, 4, 5, 7]}, solve: {ols: y ~ x},
        ask: [b1, t_b1, {id: decision, choices: {Reject: p_b1 < 0.05, Keep: else}}]}"""
    assert verdicts(problem, b1="1", t_b1="1", decision="Keep") == ["wrong"] * 3
    assert verdicts(problem, t_b1="1", decision="Keep") == ["wrong", "follow_through"]


def test_the_shortcut_may_be_used_beside_a_prediction_that_was_not_rounded():
    problem = """{data: {x: [24, 26, 28, 32, 34, 36], y: [52, 53, 62, 68, 65, 72]},
        solve: {ols: y ~ x, at: 29}, decimals: 4, ask: [b1, b0, fit, pi_low]}"""
    assert verdicts(problem, b1="1.6071", b0="13.7857", fit="60.3929", pi_low="51.2132") == ["correct"] * 4


def test_the_variance_over_n_may_come_from_the_one_over_n_minus_1():
    problem = "{data: {x: [2, -7, 2, -3, 2, -11, -3]}, solve: {mle: x ~ normal}, ask: [sigma2_hat]}"
    assert verdicts(problem, sigma2_hat="21.962") == ["correct"]  # 6/7 of 25.622, from a mean of -2.571


def test_an_estimate_that_is_found_first_may_be_found_by_any_route():
    problem = """{data: {x: [3.5, 3, 1.1, 6.3, 2.5, 1.1, 1.7, 9.1, 1.7, 3.5]},
        solve: {mom: x ~ gamma}, decimals: 4, ask: [shape_hat]}"""
    assert verdicts(problem, shape_hat="1.9275") == ["correct"]  # from s², then m2, then the scale
