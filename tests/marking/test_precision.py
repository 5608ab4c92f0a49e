"""The limit, the digits that a sheet asks for, and early rounding. Expected numbers are worked out here, in floats."""

import json
import math
import re
import statistics

import pytest
import yaml
from scipy import stats

import grader
from grader.formula.numbers import Number
from grader.formula.time_limit import TooSlow
from grader.marking.numbers import NumberJudge
from grader.marking.ranges import Ranges
from grader.marking.screening import pilot
from grader.marking.verdicts import Marker
from grader.phrases import Phrases
from grader.spec.variant import Variant
from tests.support import ROOT, judge, load_text, run, variant_of, verdicts, write_spec

FIELD = ROOT / "benchmark" / "field.yaml"
YEARS, LEVELS = list(range(2011, 2018)), [390.4, 391.6, 394.9, 396.3, 399.4, 400.5, 403.6]
FIT = stats.linregress(YEARS, LEVELS)
SYY = 6 * statistics.variance(LEVELS)
SSE = SYY * (1 - FIT.rvalue**2)


def years(ask, more=""):
    return f"{{data: {{x: {YEARS}, y: {LEVELS}}}, solve: {{ols: y ~ x}}, ask: [{ask}], {more}}}"


def sse_of(intercept, slope):
    return sum((y - intercept - slope * x) ** 2 for x, y in zip(YEARS, LEVELS, strict=True))


def significant(value, digits):
    return float(f"{value:.{digits}g}")


@pytest.mark.parametrize("place", range(4))
def test_no_range_of_a_field_problem_passes_the_limit_or_holds_a_wrong_method(place):
    problem = load_text(FIELD.read_text("utf-8")).problems[place]
    screen = pilot("field", problem).screen
    for student in "abc":
        ranges = Ranges(screen.issue(student).variant)
        for question in problem.questions:
            target = ranges.exact(question)
            most = max(abs(target.centre) / 50, Number(1, 10**target.decimals))
            assert target.centre - most <= target.low <= target.digits <= target.high <= target.centre + most
            inside = [each for each in ranges.wrong_methods(question) if target.low <= each.value <= target.high]
            assert all(abs(each.value - target.centre) < Number(1, 10**target.decimals) for each in inside)


@pytest.mark.parametrize("share", [0.6, 0.75, 0.95, 1.05, 1.25])
def test_an_sse_that_is_far_off_is_wrong_after_right_answers_too(share):
    right = {"b1": f"{FIT.slope:.3f}", "b0": f"{FIT.intercept:.2f}"}
    assert verdicts(years("b1, b0, sse"), **right, sse=f"{SSE * share:.3f}") == ["correct", "correct", "wrong"]


def test_work_with_the_digits_that_the_sheet_asks_for_is_correct():
    carry = variant_of(years("sse")).carry
    slope = significant(FIT.slope, carry)
    intercept = significant(significant(statistics.mean(LEVELS), carry) - slope * 2014, carry)
    shortcut = sum(y * y for y in LEVELS) - 7 * significant(statistics.mean(LEVELS), carry) ** 2
    for sse in (sse_of(intercept, slope), shortcut - slope * 6 * statistics.covariance(YEARS, LEVELS)):
        assert verdicts(years("sse"), sse=f"{sse:.3f}") == ["correct"]


def test_the_sheet_and_the_json_say_the_digits_only_where_they_are_needed(tmp_path):
    spec = write_spec(tmp_path, years("sse"), "{data: {x: [4, 9, 13, 21]}, solve: {mle: x ~ normal}, ask: [s2]}")
    needed, none = (each["carry"] for each in json.loads(run("solve", spec, "--json"))["problems"])
    assert none is None
    assert run("solve", spec).count("Keep at least") == 1
    assert f"Keep at least {needed} significant digits in your working." in run("solve", spec)
    assert "do not round at all" in run("solve", spec)


def test_the_digits_are_frozen_with_the_data(tmp_path):
    spec, out = write_spec(tmp_path, years("sse")), tmp_path / "out"
    run("build", spec, "--copies", 1, "--out", out, "--no-pdf")
    issued = grader.solve(out).as_dict()["problems"][0]["carry"]
    run("build", write_spec(tmp_path, years("sse", "tolerance: 50%")), "--out", out, "--no-pdf")
    assert grader.solve(out).as_dict()["problems"][0]["carry"] == issued > 3


def test_rounding_too_early_is_a_named_slip_unless_the_sheet_had_no_word_on_precision():
    problem = years("sse", "decimals: 2")
    early = f"{SYY - round(FIT.slope, 2) * 6 * statistics.covariance(YEARS, LEVELS):.2f}"
    assert abs(float(early) / SSE - 1) > 0.02
    judgement = judge(problem, sse=early)["sse"]
    assert (judgement.verdict, judgement.mistake) == ("imprecise", "rounded too early")
    assert "β̂_1" in judgement.note
    issued = variant_of(problem)
    silent = Marker(Variant(issued.problem, issued.data), Phrases())
    assert silent.mark({"sse": early})["sse"].verdict == "correct"
    assert silent.mark({"sse": f"{1.1 * SSE:.2f}"})["sse"].verdict == "wrong"


def test_a_right_answer_stands_for_itself_or_the_exact_value_and_nothing_between():
    problem, slope = years("b1, b0, sse", "decimals: 2"), round(FIT.slope, 2)
    own, typed = sse_of(round(FIT.intercept, 2), slope), {"b1": f"{slope}", "b0": f"{FIT.intercept:.2f}"}
    assert own > 2 * SSE
    assert verdicts(problem, **typed, sse=f"{own:.2f}")[2] == "correct"
    assert {verdicts(problem, **typed, sse=f"{own * share:.2f}")[2] for share in (0.5, 0.99, 1.01)} == {"wrong"}


def test_a_table_value_is_a_point():
    problem = "{data: {a: 63.7}, ask: [{id: above, value: '1 - pnorm(a, 60, 4.5)', decimals: 4}]}"
    assert (round(stats.norm.sf(3.7 / 4.5), 4), round(stats.norm.sf(0.82), 4)) == (0.2055, 0.2061)
    assert [verdicts(problem, above=each)[0] for each in ("0.2055", "0.2058", "0.2061")] == [
        "correct",
        "wrong",
        "correct",
    ]


def test_wrong_degrees_of_freedom_are_told_apart_in_a_large_sample():
    x = list(range(80))
    y = [round(3 * each + 40 * math.sin(each * each), 1) for each in x]
    sse = 79 * statistics.variance(y) * (1 - stats.linregress(x, y).rvalue ** 2)
    problem = f"{{data: {{x: {x}, y: {y}}}, solve: {{ols: y ~ x}}, ask: [s]}}"
    assert [verdicts(problem, s=f"{math.sqrt(sse / df):.3f}")[0] for df in (78, 79)] == ["correct", "mistake"]


def test_an_answer_asked_to_few_decimals_makes_the_sheet_ask_for_more():
    problem = "{data: {a: 10, b: 7}, define: {c: a / b, d: 3 * c}, ask: [{id: c, decimals: %d}, d]}"
    assert (variant_of(problem % 3).carry, variant_of(problem % 0).carry) == (0, 4)


@pytest.mark.parametrize(
    ("value", "key"),
    [("2158262748.189", "2158262748"), ("45678.126", "45678.1"), ("419.5674", "419.567"), ("0.0003216", "0.000322"),
     ("count(x) - 1", "2"), ("sum(x > 1.5)", "2"), ("mean(x)", "2.000"), ("ceil(2.5)", "3")],
)  # fmt: skip
def test_default_precision_fits_the_answer(value, key):
    variant = variant_of({"data": {"x": [1, 2, 3]}, "ask": [{"id": "q", "value": value}]})
    assert variant.key_text(variant.problem.questions[0]) == key


def test_a_count_is_exact_and_a_large_answer_needs_six_digits():
    assert [verdicts(years("df"), df=each)[0] for each in ("5", "5.0", "5.4", "6")] == [
        "correct",
        "correct",
        "wrong",
        "mistake",
    ]
    problem = "{data: {a: 2158262748.189}, ask: [a]}"
    assert [verdicts(problem, a=each)[0] for each in ("2.15826e9", "2.16e9", "2.15e9")] == [
        "correct",
        "imprecise",
        "wrong",
    ]


@pytest.mark.parametrize(
    ("text", "ask", "expected"),
    [
        ("{{ b1 | round(1) }}, {{ se_b1 | round(2) }}", "t_b1", round(FIT.slope, 1) / round(FIT.stderr, 2)),
        ("{{ round(ssr) }}, {{ round(sse) }}", "r2", round(SYY - SSE) / (round(SYY - SSE) + round(SSE))),
        ("{{ 100 * r2 | round }}% of {{ sst | round }}", "sse", (1 - round(FIT.rvalue**2, 2)) * round(SYY)),
        ("{{ b1 | round(1) }}, {{ t_b1 | round }}", "se_b1", round(FIT.slope, 1) / round(FIT.slope / FIT.stderr)),
        ("{{ b1_low | round(1) }} to {{ b1_high | round(1) }}", "se_b1", (2.5 - 1.9) / 2 / stats.t.ppf(0.975, 5)),
        ("{{ table(x, y) }} {{ b1 | round(1) }}, {{ se_b1 | round(2) }}", "t_b1", FIT.slope / FIT.stderr),
    ],
)
def test_a_key_works_from_what_the_sheet_shows(text, ask, expected):
    problem = yaml.safe_load(years(ask)) | {"text": text}
    variant = variant_of(problem)
    assert float(variant.answer(variant.problem.questions[0])) == pytest.approx(expected)
    assert verdicts(problem, **{ask: f"{expected:.3f}"}) == ["correct"]


def test_a_key_starts_from_data_and_summaries_as_the_text_rounds_them():
    data = {"b": "1.2345", "se": "0.4449", "x": [48.2, 51.7, 44.9, 55.3]}
    text = "{{ b | round(1) }} {{ se | round(1) }} {{ mean(x) | round }} {{ sd(x) | round }}"
    ask = [{"id": "t", "value": "b / se"}, {"id": "u", "value": "(mean(x) - 46) / (sd(x) / sqrt(count(x)))"}]
    variant = variant_of({"data": data, "text": text, "ask": ask})
    assert [variant.key_text(each) for each in variant.problem.questions] == ["3.000", "2.000"]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [("< 2.2e-16", "correct"), ("<0.0004", "correct"), ("p < 0.01", "correct"), ("<1e-30", "wrong"), ("<0.5", "wrong")],
)
def test_any_true_bound_on_a_tiny_p_value(typed, verdict):
    assert verdicts("{data: {z: 9}, ask: [{id: p, value: 2 * pnorm(-z)}]}", p=typed) == [verdict]


def test_a_short_value_that_follows_from_a_slip_is_not_called_right():
    problem = "{data: {a: 4.2}, define: {b: a / 3, c: b / 3}, ask: [b, c]}"
    judgement = judge(problem, b="1.7", c="0.57")["c"]
    assert (judgement.verdict, judgement.rests_on) == ("imprecise", ("b",))
    assert "value is right" not in judgement.note


def test_an_authors_summaries_of_a_frequency_table_count_each_observation(tmp_path):
    sample = [0] * 4 + [1] * 3 + [4] * 2
    problem = {
        "text": "{{ table(x, k) }} has mean {{ mean(x) }}.",
        "data": {"x": [0, 1, 4, 9], "k": [4, 3, 2, 0]},
        "solve": {"mle": "x ~ poisson", "freq": "k"},
        "define": {"squares": "x^2"},
        "ask": [
            {"id": f"q{n}", "value": each} for n, each in enumerate(["sd(x)", "mean(squares)", "median(x)", "max(x)"])
        ],
    }
    solved = grader.solve(write_spec(tmp_path, problem))
    expected = [statistics.stdev(sample), statistics.mean(each**2 for each in sample), 1, 4]
    assert list(map(float, solved.as_dict()["problems"][0]["answers"].values())) == pytest.approx(expected)
    assert "has mean 1.222" in solved.as_text()
    problem["ask"] = [{"id": "q", "value": "sum(x) / n"}]
    assert "write sum(k * x)" in run("check", write_spec(tmp_path, problem), status=1)


def test_standard_errors_from_the_observed_information_are_right_too():
    x = [12, 18, 20, 20, 24, 30, 40, 40, 45, 50, 50, 60, 75, 80, 100, 150, 200]
    shape, _, scale = stats.weibull_min.fit(x, floc=0)

    def curvature(a, b):
        def height(da, db):
            return stats.weibull_min.logpdf(x, shape + da * a[0] + db * b[0], 0, scale + da * a[1] + db * b[1]).sum()

        return -(height(1, 1) - height(1, -1) - height(-1, 1) + height(-1, -1)) / 4 / sum(a) / sum(b)

    steps = (1e-3, 0), (0, 1e-2)
    (kk, ks), (_, ss) = [[curvature(a, b) for b in steps] for a in steps]
    error = math.sqrt(ss / (kk * ss - ks**2))
    problem = f"{{data: {{x: {x}}}, solve: {{mle: x ~ weibull}}, ask: [se_shape, shape_low]}}"
    assert verdicts(problem, se_shape=f"{error:.3f}") == ["correct"]
    assert verdicts(problem, shape_low=f"{shape - 1.96 * error:.3f}") == ["correct"]


@pytest.mark.parametrize("fault", [TooSlow, KeyError])
def test_a_fault_leaves_that_answer_and_what_may_follow_from_it_pending(monkeypatch, fault):
    judge_number = NumberJudge.judge

    def failing(self, question, *arguments):
        if question.id == "b1":
            raise fault
        return judge_number(self, question, *arguments)

    monkeypatch.setattr(NumberJudge, "judge", failing)
    typed = {"xbar": "2015", "b1": "2", "b0": "7", "sse": f"{SSE:.3f}"}
    assert verdicts(years("xbar, b1, b0, sse"), **typed) == ["wrong", "pending", "pending", "correct"]


@pytest.mark.parametrize("value", ["factorial(200) / 7", "exp(-800)", "1e-320 / 3"])
def test_answers_beyond_floats_are_issued_and_marked(value):
    problem = {"data": {"a": 1}, "define": {"b": value}, "ask": [{"id": "q", "value": "a * b / b + ln(b)"}, "b"]}
    variant = variant_of(problem)
    assert verdicts(problem, q=variant.key_text(variant.problem.questions[0]), b="5") == ["correct", "wrong"]


def test_a_problem_whose_printed_results_do_not_give_the_answer_is_refused(tmp_path):
    problem = {
        "text": "The slope is {{ b1 | round(1) }}.",
        "data": {"x": "seq(1, 6)", "y": "round(normal(x, 1), 2)"},
        "solve": {"ols": "y ~ x"},
        "ask": ["b0"],
    }
    assert "cannot work all of b0 from those results" in run("check", write_spec(tmp_path, problem), status=1)


def test_an_end_of_an_interval_is_judged_by_its_margin():
    x = [749.81, 750.22, 750.05, 749.63, 750.31, 749.94, 750.12, 749.78, 750.02]
    problem = {"data": {"x": x}, "ask": [{"id": "low", "value": "mean(x) - qt(0.975, 8) * sd(x) / 3"}]}
    ends = [f"{statistics.mean(x) - each * statistics.stdev(x) / 3:.3f}" for each in (2.306, 2.31, 1.96, 2.447)]
    assert [verdicts(problem, low=each)[0] for each in ends] == ["correct", "correct", "wrong", "wrong"]


def test_a_sample_size_is_one_of_the_whole_numbers_that_tables_give():
    poll = "{data: {e: 0.03}, ask: [{id: n, value: ceil(qnorm(0.975)^2 / 4 / e^2)}]}"
    assert [verdicts(poll, n=each)[0] for each in ("1068", "1067", "1067.11")] == ["correct", "wrong", "wrong"]
    finer = "{data: {e: 0.016}, ask: [{id: n, value: ceil(qnorm(0.995)^2 * 0.2475 / e^2)}]}"
    for z in (2.575, 2.576, 2.58):
        assert verdicts(finer, n=str(math.ceil(z**2 * 0.2475 / 0.016**2))) == ["correct"]


def test_the_terms_of_a_sum_may_be_rounded_to_the_asked_decimals():
    problem = """{data: {o: [90, 35, 28, 13]}, decimals: 2,
        define: {e: 'sum(o) * [9, 3, 3, 1] / 16', chi2: sum((o - e)^2 / e)}, ask: [chi2]}"""
    assert verdicts(problem, chi2=f"{0.12 + 0.48 + 0.31 + 0.66:.2f}") == ["correct"]


def test_a_keys_fitted_equation_gives_the_fitted_values_where_x_is_a_year(tmp_path):
    problem = """
    data: {x: [2011, 2012, 2013, 2014, 2015, 2016, 2017], y: [389.7, 393.1, 396.7, 397.5, 399.5, 401.2, 405.8]}
    text: '{{ table(x, y) }}'
    solve: {ols: y ~ x}
    ask: [b1, b0]
    """
    key = grader.solve(write_spec(tmp_path, problem)).as_text()
    intercept, slope = re.search(r"= - ?([\d.]+) \+ ([\d.]+) ?x", key.partition("fitted equation is")[2]).groups()
    assert float(slope) * 2014 - float(intercept) == pytest.approx(2783.5 / 7, abs=0.02)


def test_a_value_that_honest_rounding_and_a_wrong_method_share_goes_to_a_person():
    """Wilson's lower limit is 0.2395, and a one-tailed critical value gives 0.2402."""
    problem = {
        "data": {"n": 16000, "k": 3971},
        "text": "{{ k }} of {{ n }}",
        "solve": {"proportion": "k", "trials": "n", "level": "99%"},
        "ask": ["low"],
    }
    assert [verdicts(problem, low=text)[0] for text in ("0.239", "0.240")] == ["correct", "pending"]


def test_a_binomial_probability_may_be_added_up_from_rounded_terms():
    problem = {"data": {"p": 0.37}, "text": "{{ p }}", "ask": [{"id": "area", "value": "pbinom(5, 12, p)"}]}
    for share in (0.31, 0.37, 0.44, 0.52, 0.58, 0.63):
        problem["data"]["p"] = share
        added = sum(round(stats.binom.pmf(k, 12, share), 3) for k in range(6))
        assert verdicts(problem, area=f"{added:.3f}") == ["correct"]


def test_a_column_that_is_worked_out_and_not_printed_stays_exact():
    x, y = [1, 2, 3, 4, 5], [3.1, 4.9, 8.2, 12.6, 21.3]
    problem = {"data": {"x": x, "y": y, "ly": "ln(y)"}, "text": "{{ table(x, y) }}", "solve": {"ols": "ly ~ x"}}
    variant = variant_of(problem | {"ask": ["se_b1"]})
    expected = stats.linregress(x, [math.log(each) for each in y]).stderr
    assert float(variant.answer(variant.problem.questions[0])) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("row", [40, 47, 50])
def test_a_critical_t_may_come_from_the_row_above_or_the_nearest(row):
    data = {"n": 48, "xbar": 354.7, "s": 3.1}
    problem = {"data": data, "text": "{{ n }} {{ xbar }} {{ s }}", "ask": ["t_crit"]}
    problem["solve"] = {"ttest": "x", "given": list(data), "level": "98%"}
    assert verdicts(problem, t_crit=f"{stats.t.ppf(0.99, row):.3f}") == ["correct"]


def test_a_blank_standard_error_is_worked_from_its_own_row(tmp_path):
    data = {"n": 15, "x": "round(uniform(2, 20, n), 1)", "y": "round(normal(20 + x / 3, 3), 1)"}
    problem = {
        "data": data,
        "text": "{{ n }} {{ summary(blank=[se_b1]) }}",
        "solve": {"ols": "y ~ x"},
        "ask": ["se_b1"],
    }
    (solved,) = grader.solve(write_spec(tmp_path, problem)).as_dict()["problems"]
    assert [step["name"] for step in solved["steps"]] == ["ols.se_b1"]


def test_an_answer_that_rounds_to_the_keys_digits_is_no_wrong_method():
    """With 15 degrees of freedom p is 0.61467, or 0.61473 from t = 0.297. With 16 it is 0.61479."""
    x = [-7.8, 17.5, -1.8, -3.8, -9.5, 1.9, -0.2, 0.4, 0.5, -13.2, 6.4, 4.4, 10.3, 7.5, -3.2, -0.3]
    problem = {"data": {"x": x}, "text": "{{ x }}", "solve": {"ttest": "x", "alternative": "less"}, "ask": ["t", "p"]}
    assert verdicts(problem, t="0.297", p=f"{stats.t.cdf(0.297, 15):.5f}") == ["correct", "correct"]


def test_a_usual_route_is_allowed_for_where_the_keys_own_needs_no_rounding():
    data = {"x": [1997, 1998, 1999, 2000, 2001], "y": [2254.3, 2229.8, 2208.4, 2194.8, 2175.7]}
    problem = {"data": data, "text": "{{ table(x, y) }}", "solve": {"ols": "y ~ x", "at": 2002}, "decimals": 4}
    by_correlation = (1 - 0.99506449**2) * 3730.82 / 3
    assert verdicts(problem | {"ask": ["mse", "pi_high"]}, mse=f"{by_correlation:.4f}") == ["correct"]


def test_an_answer_below_its_last_place_is_carried_on_as_it_was_typed():
    problem = {"data": {"x": [790, 1390, 2080, 1140, 220]}, "text": "{{ x }}", "solve": {"mle": "x ~ exponential"}}
    problem |= {"decimals": 3, "ask": ["rate_hat", {"id": "area", "value": "exp(-1350 * rate_hat)"}]}
    assert verdicts(problem, rate_hat="0.001", area=f"{math.exp(-1.35):.3f}") == ["correct", "correct"]


def test_the_delta_method_may_start_from_the_estimate_as_it_was_typed():
    solve = {"mle": "x ~ exponential", "of": {"S": "exp(-rate * 0.92)"}}
    problem = {"data": {"x": [0.62, 0.65, 0.06, 0.36, 1.02, 0.75]}, "text": "{{ x }}", "solve": solve}
    typed = {"S_hat": "0.250", "se_S": f"{0.92 * 0.25 * 6 / 3.46 / math.sqrt(6):.3f}"}
    assert verdicts(problem | {"ask": list(typed)}, **typed) == ["wrong", "follow_through"]
