"""What is right where textbooks differ, what a sheet then says, and what is refused."""

import pytest
from scipy import stats

import grader
from tests.support import variant_of, verdicts

A, B = [12.1, 15.3, 9.8, 14.4, 17.9], [9.1, 9.9, 8.7, 10.2, 9.4, 8.8, 10.6, 9.0]
TWO = {"data": {"a": A, "b": B}, "solve": {"ttest": ["a", "b"]}, "ask": ["df", "p", "low"], "decimals": 4}
NINE = {"data": {"x": [31, 12, 47, 20, 25, 90, 38, 16, 62]}, "solve": {"describe": "x"}, "ask": ["q1", "q3", "iqr"]}
SHARE = {"solve": {"proportion": 15, "trials": 40, "h0": 0.25}, "ask": ["z", "p", "low"], "decimals": 4}
TABLE = {"solve": {"chisq": [[18, 7], [11, 15]]}, "ask": ["chi2", "p"], "decimals": 4}


def named(problem, **options):
    return problem | {"solve": problem["solve"] | options}


def test_each_rule_for_welch_is_right_until_one_is_named():
    b = [*B[:-1], 16.0]
    problem, found = TWO | {"data": {"a": A, "b": b}}, stats.ttest_ind(A, b, equal_var=False)
    for rule, df in {"exact": found.df, "floor": int(found.df), "smaller": 4}.items():
        answers = {"df": f"{df:.4f}", "p": f"{2 * stats.t.sf(found.statistic, df):.4f}"}
        assert verdicts(problem, **answers) == verdicts(named(problem, df=rule), **answers) == ["correct"] * 2
        other = named(problem, df="exact" if rule == "smaller" else "smaller")
        assert verdicts(other, p=answers["p"]) == ["wrong"]


def test_each_quartile_rule_is_right_but_no_mixture():
    for rule, (q1, q3) in {"r": (20, 47), "halves": (18, 54.5)}.items():
        answers = {"q1": str(q1), "q3": str(q3), "iqr": str(q3 - q1)}
        assert verdicts(NINE, **answers) == verdicts(named(NINE, quartiles=rule), **answers) == ["correct"] * 3
    assert verdicts(NINE, iqr="34.5") == verdicts(NINE, iqr="29") == ["wrong"]
    assert verdicts(named(NINE, quartiles="halves"), iqr="27") == ["wrong"]
    assert verdicts(NINE, q1="22", q3="54.5", iqr="32.5") == ["wrong", "correct", "follow_through"]


def test_the_continuity_correction_is_right_until_the_sheet_rules_it_out():
    found = stats.chi2_contingency([[18, 7], [11, 15]])
    answers = {"chi2": f"{found.statistic:.4f}", "p": f"{found.pvalue:.4f}"}
    assert verdicts(TABLE, **answers) == ["correct"] * 2
    assert verdicts(named(TABLE, correction=False), **answers) == ["wrong", "follow_through"]
    low = f"{stats.binomtest(15, 40).proportion_ci(0.95, 'wilsoncc').low:.4f}"
    p = f"{2 * stats.norm.sf(4.5 / 7.5**0.5):.4f}"
    assert verdicts(SHARE, p=p, low=low) == ["correct"] * 2
    assert verdicts(named(SHARE, correction=False, se="h0", interval="wald"), p=p, low=low) == ["wrong"] * 2


def test_a_decision_follows_the_students_convention():
    decision = {"id": "decision", "choices": {"Reject": "p < 0.05", "Keep": "else"}}
    problem = TABLE | {"ask": ["p", decision]}
    plain, corrected = (f"{stats.chi2_contingency([[18, 7], [11, 15]], each).pvalue:.4f}" for each in (False, True))
    assert verdicts(problem, p=plain, decision="Reject") == ["correct"] * 2
    assert verdicts(problem, p=corrected, decision="Keep") == ["correct"] * 2
    assert verdicts(named(problem, correction=False), p=plain, decision="Keep") == ["correct", "wrong"]


def test_a_cell_is_named_by_row_and_column_and_followed_through():
    problem = named(TABLE, correction=False) | {"ask": [{"id": "cell", "value": "expected[2, 1]"}, "chi2"]}
    variant = variant_of(problem)
    assert float(variant.answer(variant.problem.questions[0])) == pytest.approx(26 * 29 / 51)
    expected = [25 * 29 / 51, 25 * 22 / 51, 16, 26 * 22 / 51]
    chi2 = sum((o - e) ** 2 / e for o, e in zip([18, 7, 11, 15], expected, strict=True))
    assert verdicts(problem, cell="16", chi2=f"{chi2:.4f}") == ["wrong", "follow_through"]


def test_columns_of_words_are_groups():
    data = {
        "y": [*B, *A],
        "g": '["old", "old", "old", "old", "old", "old", "old", "old", "new", "new", "new", "new", "new"]',
    }
    data["h"] = '["u", "v", "u", "u", "u", "v", "u", "u", "v", "v", "u", "v", "v"]'
    for solve, name, expected in (
        ({"ttest": "y ~ g"}, "t", stats.ttest_ind(A, B, equal_var=False).statistic),
        ({"anova": "y ~ g"}, "f", stats.f_oneway(A, B).statistic),
        ({"chisq": "g ~ h"}, "chi2", stats.chi2_contingency([[1, 4], [6, 2]], correction=False).statistic),
        ({"chisq": "g"}, "chi2", stats.chisquare([5, 8]).statistic),
    ):
        variant = variant_of({"data": data, "solve": solve, "ask": [name]})
        assert float(variant.answer(variant.problem.questions[0])) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        (TWO, "Take differences as $a$ minus $b$"),
        (named(TWO, df="floor"), "degrees of freedom down"),
        (named(TWO, variances="equal"), "Assume that the two populations have equal variances"),
        (named(NINE, quartiles="hinges"), "count the median in both"),
        (named(SHARE, interval="wilson"), "Wilson"),
        (named(SHARE, se="h0"), "from the null value"),
        (named(TABLE, correction=True), "Yates"),
    ],
)
def test_the_sheet_states_what_the_author_names(problem, words):
    loaded = variant_of(problem).problem
    steps = loaded.working.steps_for(question.key for question in loaded.questions)
    assert words in " ".join(loaded.working.conventions_of.get(step.name, "") for step in steps)


@pytest.mark.parametrize(
    ("solve", "cause"),
    [
        ({"ttest": "flat"}, "constant"),
        ({"ttest": ["a", "flat"]}, "values of flat are constant"),
        ({"ttest": ["a", "b"], "paired": True}, "differ in length"),
        ({"ttest": ["a", "a"], "paired": True}, "differences are constant"),
        ({"ttest": "a ~ a"}, "exactly two"),
        ({"ttest": ["a", "b", "a"]}, "use anova"),
        ({"ttest": "a", "variances": "equal"}, "two independent samples"),
        ({"ttest": "a", "alternative": "greter"}, "Did you mean 'greater'"),
        ({"ttest": "a", "given": ["n"]}, "not enough"),
        ({"proportion": 50, "trials": 40, "h0": 0.5}, "from 0 to its number of trials"),
        ({"proportion": 5, "trials": 40, "h0": 40}, "Write 40% as 0.4"),
        ({"proportion": 5, "trials": 40}, "add h0"),
        ({"proportion": [0, 0], "trials": [40, 30]}, "same outcome"),
        ({"chisq": [[0, 5], [0, 7]]}, "expected count is zero"),
        ({"chisq": [4, 5], "probabilities": [0, 1]}, "expected count is zero"),
        ({"chisq": [4, 5], "probabilities": [3, 1]}, "do not total 1"),
        ({"chisq": "a"}, "whole numbers"),
        ({"chisq": [[1, 2, 3], [4, 5]]}, "differ in length"),
        ({"anova": ["flat", "flat"]}, "every group is constant"),
        ({"anova": "a ~ a"}, "no group has two observations"),
        ({"anova": "flat ~ flat"}, "only one group"),
    ],
)
def test_a_fault_names_its_cause(solve, cause):
    with pytest.raises(grader.SpecError, match=cause):
        variant_of({"data": {"a": A, "b": B, "flat": [3, 3, 3], "n": 5}, "solve": solve, "ask": ["p"]})


def test_a_column_that_hides_the_p_value_is_pointed_out():
    with pytest.raises(grader.SpecError, match=r"write chisq\.p"):
        variant_of({"data": {"p": [0.4, 0.6]}, "solve": {"chisq": [4, 5], "probabilities": "p"}, "ask": ["p"]})


def test_a_draw_with_an_empty_group_is_drawn_again():
    data = {"g": 'pick(["a", "b", "c"], 5)', "y": "round(normal(10, 2, 5), 1)"}
    for student in "stuvwxyz":
        assert len(set(variant_of({"data": data, "solve": {"anova": "y ~ g"}, "ask": ["f"]}, student).data["g"])) == 3
