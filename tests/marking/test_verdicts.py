"""The expected numbers are worked out here, in floats, apart from the graph."""

import math
import statistics

import pytest
from scipy import stats

from grader.formula.numbers import Number
from grader.marking.copying import resemblances
from grader.marking.ranges import Ranges
from grader.marking.screening import Screen, pilot
from grader.marking.verdicts import Marker
from grader.phrases import Phrases
from tests.support import judge, load_text, spec_text, variant_of, verdicts

X, Y = [2, 4, 5, 8, 11, 13, 17], [44, 58, 47, 58, 52, 69, 63]
FIT = stats.linregress(X, Y)
XBAR, YBAR = statistics.mean(X), statistics.mean(Y)
SXX, SYY = 6 * statistics.variance(X), 6 * statistics.variance(Y)
SSE = SYY * (1 - FIT.rvalue**2)
S, T = math.sqrt(SSE / 5), FIT.slope / FIT.stderr
LEVERAGE = 1 / 7 + (9 - XBAR) ** 2 / SXX
AT_NINE = FIT.intercept + 9 * FIT.slope
DECISION = "{id: decision, choices: {Reject: p_b1 < 0.05, Do not reject: else}}"


def line(ask, more=""):
    return f"{{data: {{x: {X}, y: {Y}}}, solve: {{ols: y ~ x, at: {{x: 9}}}}, ask: [{ask}], {more}}}"


@pytest.mark.parametrize(
    ("ask", "value", "name"),
    [
        ("b1", stats.linregress(Y, X).slope, "x and y swapped"),
        ("b1", sum(x * y for x, y in zip(X, Y, strict=True)) / sum(x * x for x in X), "uncentred sums"),
        ("b0", YBAR + FIT.slope * XBAR, "sign in the intercept"),
        ("{id: q, value: 'residual[2]'}", FIT.intercept + 4 * FIT.slope - 58, "sign of a residual"),
        ("r2", FIT.rvalue, "r for R²"),
        ("s", math.sqrt(SSE / 6), "n - 1 degrees of freedom"),
        ("s", SSE / 5, "variance for standard deviation"),
        ("b1_low", FIT.slope - 1.96 * FIT.stderr, "z for t"),
        ("p_b1", FIT.pvalue / 2, "one tail for two"),
        ("pi_high", AT_NINE + 2.571 * S * math.sqrt(LEVERAGE), "mean's interval for a prediction's"),
    ],
)
def test_wrong_methods_are_named(ask, value, name):
    question = "q" if "{" in ask else ask
    judgement = judge(line(ask), **{question: f"{value:.4f}"})[question]
    assert (judgement.verdict, judgement.mistake, judgement.credit) == ("mistake", name, 0)


def test_a_critical_value_from_a_table_is_accepted():
    assert (
        verdicts(line("t_crit, b1_high"), t_crit="2.57", b1_high=f"{FIT.slope + 2.57 * FIT.stderr:.3f}")
        == ["correct"] * 2
    )
    assert verdicts(line("t_crit"), t_crit="2.56") == ["wrong"]


def test_a_z_score_from_a_table_is_accepted_in_an_authors_formula():
    problem = "{data: {a: 63.7}, ask: [{id: above, value: '1 - pnorm(a, 60, 4.5)', decimals: 4}]}"
    assert verdicts(problem, above=f"{stats.norm.sf(0.82):.4f}") == ["correct"]
    assert verdicts(problem, above=f"{stats.norm.sf(3.7 / 4.5):.4f}") == ["correct"]
    assert verdicts(problem, above=f"{stats.norm.sf(0.83):.4f}") == ["wrong"]


def test_a_value_shown_in_the_text_counts_as_printed():
    shown = f"{YBAR - round(FIT.slope, 1) * XBAR:.3f}"
    assert verdicts(line("b0", "text: 'The slope is {{ b1 | round(1) }}.'"), b0=shown) == ["correct"]
    assert verdicts(line("b0"), b0=shown) == ["wrong"]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [("0.05 < p < 0.1", "correct"), ("> 0.05", "correct"), ("<0.05", "wrong"), ("<0.5", "wrong"),
     ("0.001 < p < 0.1", "wrong"), ("<0.0999", "wrong")],
)  # fmt: skip
def test_a_p_value_may_be_bounded_by_the_nearest_table_levels(typed, verdict):
    assert 0.05 < FIT.pvalue < 0.0999
    assert verdicts(line("p_b1"), p_b1=typed) == [verdict]


def test_a_decision_follows_from_the_students_own_statistic():
    problem = line(f"t_b1, {DECISION}")
    assert verdicts(problem, t_b1="4.1", decision="Reject") == ["wrong", "follow_through"]
    assert verdicts(problem, t_b1=f"{T:.3f}", decision="Reject") == ["correct", "wrong"]
    assert verdicts(problem, t_b1="4.1", decision="do not reject") == ["wrong", "correct"]


def test_follow_through_takes_any_subset_and_any_route():
    problem = line("xbar, ybar, b1, b0")
    only_mean = f"{YBAR - FIT.slope * 9.2:.3f}"
    assert verdicts(problem, xbar="9.2", ybar="50", b1="1.7", b0=only_mean)[3] == "follow_through"
    shortcut = (sum(x * y for x, y in zip(X, Y, strict=True)) - 7 * 9.2 * YBAR) / (sum(x * x for x in X) - 7 * 9.2**2)
    assert verdicts(problem, xbar="9.2", b1=f"{shortcut:.3f}") == ["wrong", "follow_through"]
    assert verdicts(line("r, r2"), r="0.8", r2="0.640") == ["wrong", "follow_through"]


def test_follow_through_allows_for_rounding_where_the_key_needed_none():
    problem = "{data: {a: 8, b: 5}, define: {c: b + 0, ratio: a / c, rest: 164.5 - 102.5 * ratio}, ask: [c, rest]}"
    assert variant_of(problem).carry == 0
    assert verdicts(problem, c="5.03", rest=f"{164.5 - round(8 / 5.03, 3) * 102.5:.3f}") == ["wrong", "follow_through"]


def test_follow_through_can_be_switched_off():
    problem = line("b1, {id: b0, follow_through: false}")
    assert verdicts(problem, b1="1.7", b0=f"{YBAR - 1.7 * XBAR:.3f}") == ["wrong", "wrong"]


@pytest.mark.parametrize(("first", "second"), [("1", "1"), ("0", "0"), ("1e9", "1e9"), ("1.0", "1.0")])
def test_the_same_number_in_every_box_earns_nothing(first, second):
    assert verdicts(line("mse, s"), mse=first, s=second) == ["wrong", "wrong"]


@pytest.mark.parametrize(("first", "second"), [("1", "1.000"), ("1e10", "1e5"), ("729", "27")])
def test_work_from_a_far_number_goes_to_a_person_unless_something_shows_work_on_the_data(first, second):
    assert verdicts(line("df, mse, s"), df="5", mse=first, s=second) == ["correct", "wrong", "pending"]
    assert verdicts(line("b1, mse, s"), b1=f"{FIT.slope:.3f}", mse=first, s=second)[2] == "follow_through"


def test_a_near_number_or_a_step_that_takes_the_data_shows_work():
    assert verdicts(line("mse, s"), mse="49", s="7") == ["wrong", "follow_through"]
    assert verdicts(line("b1, b0"), b1="90", b0=f"{YBAR - 90 * XBAR:.3f}") == ["wrong", "follow_through"]


def test_a_mean_outside_the_data_is_not_followed():
    assert verdicts(line("xbar, b0"), xbar="60", b0=f"{YBAR - FIT.slope * 60:.3f}") == ["wrong", "wrong"]


def test_an_answer_never_stands_for_data():
    problem = "{data: {a: 4}, ask: [a, {id: twice, value: 2 * a}]}"
    assert verdicts(problem, a="5", twice="10") == ["wrong", "wrong"]


def test_what_follows_from_a_correct_answer_is_correct_under_a_tolerance():
    problem = line("b1, b0", "tolerance: 0.05")
    assert verdicts(problem, b1="1.24", b0=f"{YBAR - 1.24 * XBAR:.2f}") == ["correct", "correct"]
    assert verdicts(problem, b1="", b0=f"{YBAR - 1.24 * XBAR:.2f}") == ["blank", "wrong"]


def test_own_mistakes_alternatives_and_credit():
    problem = """
        data: {a: 12.345}
        credit: {imprecise: 75%}
        ask:
          - id: q
            value: a
            also_accept: -a
            mistakes: [{value: 2 * a, message: "You doubled {{ a }}.", credit: 0.25}]
    """
    doubled = judge(problem, q="24.69")["q"]
    assert (doubled.verdict, doubled.credit, doubled.note) == ("mistake", Number(1, 4), "You doubled 12.345.")
    assert verdicts(problem, q="-12.345") == ["correct"]
    assert judge(problem, q="12.3")["q"].credit == Number(3, 4)
    assert verdicts(problem, q="12.4") == verdicts(problem, q="10") == ["wrong"]


def test_the_note_says_which_of_two_readings_counted():
    assert "read as 1234" in judge("{data: {a: 1234}, ask: [a]}", a="1,234")["a"].note


RATE = """
    data: {n: 5, x: [1.5, 2, 4.5, 7, 11]}
    solve: {mle: x ~ exponential}
    ask: [{id: estimator, type: formula, value: rate_hat}, rate_hat]
"""


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [("1/mean(x)", "correct"), ("n/sum(x)", "correct"), ("λ = 1/x̄", "correct"), ("n / Σ x_i", "correct"),
     ("xbar^(-1)", "correct"), ("5/sum(x)", "wrong"), ("5/26", "wrong"), ("(n-1)/sum(x)", "wrong"),
     ("xbar", "mistake"), ("rate_hat", "unreadable"), ("1/x", "unreadable")],
)  # fmt: skip
def test_formulas_are_marked_by_equivalence(typed, verdict):
    assert verdicts(RATE, estimator=typed) == [verdict]


def test_a_number_follows_from_the_students_own_formula():
    assert verdicts(RATE, estimator="2/xbar", rate_hat="0.385") == ["wrong", "follow_through"]


def test_the_printed_range_holds_the_key_and_its_ends_are_accepted():
    variant = variant_of(line("b1, b0, sse, r2, f, p_b1, pi_low, {id: s, tolerance: 0.001%}"))
    for question in variant.problem.questions:
        low, high = Ranges(variant).exact(question).printed_ends()
        assert Number(low) <= Number(variant.key_text(question)) <= Number(high)
        for end in (low, high):
            assert Marker(variant, Phrases()).mark({question.id: end})[question.id].verdict == "correct"


def test_screening_redraws_data_on_which_a_wrong_method_is_right():
    text = """
        data: {a: 'integer(0, 5)'}
        ask: [{id: q, value: a^2, mistakes: [{value: 2 * a, message: Doubled.}]}]
    """
    screen = pilot("s", load_text(spec_text(text)).problems[0]).screen
    assert {screen.issue(str(student)).variant.data["a"] for student in range(60)} == {1, 3, 4, 5}


def test_screening_redraws_a_decision_that_hangs_on_rounding():
    text = """
        data: {a: 'integer(1955, 1965)'}
        define: {p: 2 * pnorm(-a / 1000 - 20 * (a - 1960) * (a > 1962))}
        ask: [{id: decision, choices: {Reject: p < 0.05, Keep: else}}]
    """
    screen = Screen("s", load_text(spec_text(text)).problems[0])
    assert {screen.issue(str(student)).variant.data["a"] for student in range(40)} == {1963, 1964, 1965}


def test_only_several_matches_with_one_classmate_are_evidence():
    keys = {f"s{n}": {question: f"{n}.{place}25" for place, question in enumerate("abcd")} for n in range(50)}
    wrong = {
        "s1": {question: Number(keys["s7"][question]) for question in "abc"},
        "s2": {"a": Number(keys["s8"]["a"]), "b": Number(keys["s9"]["b"])},
    }
    assert [(each.student, each.classmate, each.questions) for each in resemblances(keys, wrong)] == [
        ("s1", "s7", ["a", "b", "c"])
    ]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [("0<p<1", "wrong"), (">0", "wrong"), ("0.01<p<1", "wrong"), ("0.02–0.05", "correct"),
     ("between .02 and .05", "correct")],
)  # fmt: skip
def test_a_bound_must_say_something(typed, verdict):
    assert verdicts("{data: {z: 2.3}, ask: [{id: p, value: 2 * pnorm(-z)}]}", p=typed) == [verdict]


def test_routes_do_not_pile_up_until_any_answer_passes():
    x = [1.2, 2.9, 3.3, 4.6, 5.1, 6.8, 7.4, 8.0, 9.3, 9.9]
    y = [5.9, 8.4, 10.1, 11.7, 13.6, 16.2, 18.4, 18.7, 22.0, 22.5]
    fit = stats.linregress(x, y)
    syy = 9 * statistics.variance(y)
    sse = syy * (1 - fit.rvalue**2)
    problem = f"{{data: {{x: {x}, y: {y}}}, solve: {{ols: y ~ x}}, ask: [sse]}}"
    by_subtraction = syy - round(fit.slope, 3) * 9 * statistics.covariance(x, y)
    assert verdicts(problem, sse=f"{by_subtraction:.3f}") == ["correct"]
    assert {verdicts(problem, sse=f"{sse * share:.3f}")[0] for share in (0.8, 0.9, 1.1, 1.2)} == {"wrong"}


def test_the_log_likelihood_at_its_maximum_may_be_written_in_short():
    problem = "{data: {x: [3.1, 12.4, 7.7, 0.9, 21.5, 5.2]}, solve: {mle: x ~ exponential}, ask: [loglik]}"
    assert verdicts(problem, loglik=f"{6 * math.log(0.118) - 6:.3f}") == ["correct"]


def test_nothing_follows_from_a_constant_formula_or_a_limit_on_the_wrong_side():
    assert verdicts(RATE, estimator="5", rate_hat="5") == ["wrong", "wrong"]
    assert verdicts(line("b1_low, b1_high"), b1_low="5", b1_high=f"{2 * FIT.slope - 5:.3f}") == [
        "wrong",
        "wrong",
    ]
    assert verdicts(line("b1_low, b1_high"), b1_low="0.9", b1_high=f"{2 * FIT.slope - 0.9:.3f}")[1] == "follow_through"


@pytest.mark.parametrize("typed", ["max(x)", "x_(n)", "X(n)", "x_{(n)}"])
def test_the_largest_value_as_textbooks_write_it(typed):
    problem = "{data: {x: [1.5, 7, 4]}, solve: {mle: x ~ uniform}, ask: [{id: q, type: formula, value: theta_hat}]}"
    assert verdicts(problem, q=typed) == ["correct"]


def test_options_with_maths_are_plain_text():
    problem = "{data: {a: 1}, ask: [{id: q, choices: {Reject $H_0$: a > 1, Do not reject $H_0$: else}}]}"
    assert judge(problem, q="fail to reject H₀")["q"].read_as == "Do not reject H0"


def test_a_result_of_rounded_steps_may_be_rounded_twice():
    x = [5.7, 2.6, 0.7, 5.9, 1.8, 1.8, 4.3, 0.7, 2.5, 4]
    assert (round(3 / 2.7898, 5), round(statistics.pvariance(x) / 3, 4)) == (1.07535, 1.0753)
    problem = f"{{data: {{x: {x}}}, solve: {{mom: x ~ gamma}}, decimals: 4, ask: [scale_hat]}}"
    assert verdicts(problem, scale_hat="1.0754") == ["correct"]
    assert verdicts("{data: {a: 1.07535}, decimals: 3, ask: [a]}", a="1.076") == ["wrong"]


def test_a_slip_may_be_carried_with_more_digits_than_were_typed():
    assert verdicts(line("b1, b0"), b1="1.714", b0=f"{YBAR - 12 / 7 * XBAR:.3f}") == ["wrong", "follow_through"]


def test_an_intermediate_tie_may_be_rounded_to_even():
    problem = "{data: {x: [85.9, 85.925]}, ask: [{id: q, value: 100 * mean(x)}]}"
    assert verdicts(problem, q="8591.2") == verdicts(problem, q="8591.3") == ["correct"]


def test_a_well_conditioned_fit_accepts_nothing_two_percent_off():
    x, y = [5, 6, 8, 10, 11, 12, 13, 14], [86.7, 91.1, 89.5, 68.1, 81.2, 74.7, 84.1, 71]
    fit = stats.linregress(x, y)
    problem = f"{{data: {{x: {x}, y: {y}}}, solve: {{ols: y ~ x}}, ask: [se_b1, t_b1, f]}}"
    t = fit.slope / fit.stderr
    for name, value in {"se_b1": fit.stderr, "t_b1": t, "f": t**2}.items():
        assert [verdicts(problem, **{name: f"{value * share:.4f}"}) for share in (0.98, 1.02)] == [["wrong"]] * 2
