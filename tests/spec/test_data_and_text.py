import json
import math
import re
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pytest
import yaml

import grader
from grader.content import Plot, Prose, Table
from grader.formula.numbers import exact_decimals
from grader.phrases import Phrases
from grader.spec.wording import Wording
from tests.support import BASELINE, read_csv, run, variant_of, write_roster, write_spec


def text_of(text, data="{a: -2.50, n: 10, x: [1, 2.5, 4]}", say=None):
    variant = variant_of({"text": text, "ask": ["a"], "data": yaml.load(data, yaml.BaseLoader)})
    return Wording(variant.problem, variant.evaluation, say or Phrases()).blocks(variant.problem.text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{ a }} and {{ x }}; {{ x[1] }}", "-2.50 and 1, 2.5, 4; 1"),
        ("It costs $5, or ${{ n }} with $x$.", r"It costs \$5, or \$10 with $x$."),
        ("From $5-$10 (in $), so $ x $ is", r"From \$5-\$10 (in \$), so $x$ is"),
        ("${{ n }} each for ${{ n }}", r"\$10 each for \$10"),
        (r"$x^{{ n }}$, $\frac{{{ n }}}{\sqrt{2}}$, $a_{#}$", r"$x^{10}$, $\frac{10}{\sqrt{2}}$, $a_{#}$"),
        (
            r"$\frac{{ n }}{3} + \sqrt{{ n }} - {{ a }} = {{ a }}^2$",
            r"$\frac{10}{3} + \sqrt{10} - (-2.50) = (-2.50)^2$",
        ),
        (r"\[\sigma^2 = 4\] in \[brackets\]", r"$$\sigma^2 = 4$$ in \[brackets\]"),
        ("$n = {{ n }}$ and ${{ n }}$", "$n = 10$ and $10$"),
        (
            "{{ n / 3 }}, {{ (n * 0.1) | round(2) }}, {{ '%.1f' | format(a) }}, {{ mean(x) }}",
            "3.333, 1.00, -2.5, 2.5",
        ),
        ("{% for v in x if v > 2 %}{{ loop.index }}:{{ v }} {% endfor %}", "1:2.5 2:4 "),
    ],
)
def test_text_is_filled_in(text, expected):
    assert text_of(text) == (Prose(expected),)


def test_a_decimal_comma_changes_the_list_separator():
    assert text_of("{{ x }}", say=Phrases(decimal_mark=",")) == (Prose("1; 2,5; 4"),)


def test_tables_and_plots_are_blocks_of_their_own():
    _, table, plot = text_of("Data: {{ table(x, Twice=2 * x) }} {{ histogram(x) }}")
    assert table == Table(("$x$", "Twice"), (("1", "2"), ("2.5", "5"), ("4", "8")), is_data=True)
    assert isinstance(plot, Plot)
    assert sum(height for *_, height in plot.bars) == 3


def test_unrounded_draws_are_rounded_before_anything_uses_them():
    problem = "{data: {m: 'uniform(40, 60)', x: 'normal(m, 5, 8)', y: ln(x), z: 2 * x}, text: '{{ y }}', ask: [m]}"
    data = variant_of(problem).data
    assert all(exact_decimals(value, 4) is not None for value in (data["m"], *data["x"], *data["y"]))
    assert data["z"] == tuple(2 * value for value in data["x"])


def test_draws_depend_on_seed_student_and_problem_alone(tmp_path):
    first, second = (
        {"id": name, "data": {"x": "normal(0, 1, 5)"}, "ask": [{"id": "m", "value": "sum(x)"}]} for name in "ab"
    )

    def data(problems, student, **keys):
        solved = grader.solve(write_spec(tmp_path, *problems, **keys), student).as_dict()
        return {problem["id"]: problem["data"] for problem in solved["problems"]}

    usual = data([first, second], "s1")
    assert usual == data([second, first], "s1")
    assert (
        len(
            {
                str(each)
                for each in (
                    usual["a"],
                    usual["b"],
                    data([first], "s2")["a"],
                    data([first], "s1", seed="t")["a"],
                )
            }
        )
        == 4
    )


def test_an_authors_name_hides_a_solvers_without_changing_its_steps(tmp_path):
    problem = """
        data: {n: 99, xbar: 0, x: [1, 2, 3, 4], y: [2, 4, 5, 7]}
        solve: {ols: y ~ x}
        define: {b1: 10 * b1}
        ask: [n, b1, b0]
    """
    assert grader.solve(write_spec(tmp_path, problem)).as_dict()["problems"][0]["answers"] == {
        "n": "99",
        "b1": "16",
        "b0": "0.5",
    }


def test_the_notes_example_reaches_its_line_by_way_of_eight_fifths(tmp_path):
    spec = write_spec(tmp_path, "{data: {x: [1, 2, 3, 4], y: [2, 4, 5, 7]}, solve: {ols: y ~ x}, ask: [b1, b0]}")
    output = run("solve", spec)
    assert "= 8/5 = 1.6" in output
    assert "= 0.5 + 1.6x" in output
    assert "normal equations" in output
    assert "SSE" not in output


def test_derivations_can_be_switched_off(tmp_path):
    problem = "{data: {x: [1, 2, 3, 4], y: [2, 4, 5, 7]}, solve: {ols: y ~ x}, ask: [b1]}"
    assert "normal equations" not in run("solve", write_spec(tmp_path, problem, derivations=False))


def as_python(latex):
    text = re.sub(r"\\left|\\right", "", latex).replace(r"\cdot", "*").replace(r"\times", "*").replace(r"\,", "*")
    while "{" in text:
        text = re.sub(r"\^\{([^{}]*)\}", r"**(\1)", text)
        text = re.sub(r"\\sqrt\{([^{}]*)\}", r"sqrt(\1)", text)
        text = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", text)
    return text


@pytest.mark.parametrize("student", range(12))
def test_a_calculator_gives_each_printed_result_from_its_substitution(student):
    problems = json.loads(run("solve", BASELINE, "--student", student, "--json"))["problems"]
    steps = [step for problem in problems for step in problem["steps"] if step["substitution"] and step["result"]]
    assert len(steps) > 10
    for step in steps:
        calculated = eval(as_python(step["substitution"]), {"sqrt": math.sqrt})
        result = Decimal(step["result"])
        assert Decimal(f"{calculated:.11f}").quantize(result, ROUND_HALF_UP) == result, step


def test_use_overrides_single_entries(tmp_path):
    (tmp_path / "bank.yaml").write_text(
        "problems:\n- {id: sum, text: T, data: {a: 1, b: 2}, ask: [{id: q, value: a + b}]}"
    )
    (tmp_path / "spec.yaml").write_text(
        "title: T\nseed: s\nproblems:\n- {use: bank.yaml#sum, data: {a: 40}}\n- notes-line"
    )
    first, second = grader.solve(tmp_path / "spec.yaml").as_dict()["problems"]
    assert (first["answers"], second["answers"]["b1"]) == ({"q": "42"}, "1.6")


def test_each_student_gets_whole_rows_of_a_csv_and_long_data_go_out_as_a_file(tmp_path):
    (tmp_path / "trees.csv").write_text(
        "Tree;Girth (cm);Height\n" + "".join(f"t{n};{n},5;{2 * n}\n" for n in range(400))
    )
    problem = {
        "text": "{{ table(x, Height) }}",
        "csv": {"file": "trees.csv", "rows": 150, "columns": {"x": "girth (cm)", "Height": "Height"}},
        "ask": [{"id": "total", "value": "sum(x)"}],
    }
    out = tmp_path / "out"
    run("build", write_spec(tmp_path, problem), "--roster", write_roster(tmp_path), "--out", out, "--no-pdf")
    (tmp_path / "trees.csv").unlink()
    rows = read_csv(out / "sheets" / "s2-p.csv")
    assert len(rows) == 150
    assert all(float(row["Height"]) == 2 * float(row["x"]) - 1 for row in rows)
    assert rows != read_csv(out / "sheets" / "s1-p.csv")
    assert float(grader.solve(out, "s2").as_dict()["problems"][0]["answers"]["total"]) == sum(
        float(row["x"]) for row in rows
    )
    assert "s2-p.csv" in run("solve", out, "--student", "s2")


def test_a_slip_in_a_csv_column_is_named(tmp_path):
    (tmp_path / "data.csv").write_text("x,y\n1,2\n2,4o\n3,5\n")
    output = run("check", write_spec(tmp_path, "{csv: data.csv, solve: {ols: y ~ x}, ask: [b1]}"), status=1)
    assert "data.csv, line 3: '4o' under 'y' is not a number" in output


def test_check_warns_of_what_weakens_a_problem(tmp_path):
    problem = """
        data: {a: 'integer(1, 9)', b: 7}
        define: {third: a / b}
        ask:
          - {id: sign, choices: {Positive: a > 0, Negative: else}}
          - {id: gap, value: 1000 * third - 1000 * a / b + 1, mistakes: [{value: 1.0001, message: Too close.}]}
    """
    output = run("check", write_spec(tmp_path, problem), "--seeds", 40)
    for warning in (
        "nearly always right",
        "significant digits",
        "few variants",
        "cannot be told from 'Too close.'",
    ):
        assert warning in output


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["8,3", "1.210,75", "−2"], "1217.05"),
        (["8,3", "1\u00a0210,750", "-2"], "1217.05"),
        (["8.3", "1,210", "-2"], "1216.3"),
        (["8,3", "1,210", "-2"], "7.51"),
        (["8", "1.210", "-2"], "7.21"),
        (["8", "1,210", "-2"], "could be read two ways"),
    ],
)
def test_a_csv_column_is_read_by_its_own_decimal_mark(tmp_path, cells, expected):
    (tmp_path / "d.csv").write_text("x;y\n" + "".join(f"{cell};1\n" for cell in cells), "utf-8")
    spec = write_spec(tmp_path, "{csv: d.csv, ask: [{id: total, value: sum(x)}]}")
    assert expected in run("solve", spec, status=int("two ways" in expected))


def test_a_row_of_totals_is_not_taken_for_data(tmp_path):
    (tmp_path / "d.csv").write_text("Tree,x\nA,1\nB,2\nTotal,3\n")
    assert "line 4" in run("solve", write_spec(tmp_path, "{csv: d.csv, ask: [{id: m, value: mean(x)}]}"), status=1)


def test_no_break_spaces_from_pasted_text_are_spaces(tmp_path):
    text = "title:\xa0T\nseed: s\nproblems:\n\xa0\xa0-\xa0{id: p, text: T, data: {a: 7}, ask: [a]}"
    (tmp_path / "spec.yaml").write_text(text, "utf-8")
    assert "Answer: 7" in run("solve", tmp_path / "spec.yaml")


@pytest.mark.parametrize(
    ("problem", "warning"),
    [
        (
            "{data: {x: 'normal(0, 1, 5)'}, ask: [{id: m, value: sum(x)}]}",
            "rest on x, which the text never shows",
        ),
        (
            "{data: {x: [1, 2, 6]}, text: '{{ xbar }}', solve: {mle: x ~ normal}, ask: [mu_hat]}",
            "prints the answer",
        ),
        ("{data: {n: 10, x: [1, 2, 6]}, solve: {mle: x ~ normal}, ask: [xbar]}", "counts 3 observations"),
        ("{use: normal-mle, data: {N: 30}}", "nothing uses 'N' under data. Did you mean 'n'?"),
        (
            "{data: {x: [1, 2, 3], y: '3 * x + normal(0, 1)'}, solve: {ols: y ~ x}, ask: [b1]}",
            "3.000 for everyone",
        ),
    ],
)
def test_check_notices_slips_that_leave_a_spec_valid(tmp_path, problem, warning):
    assert warning in run("check", write_spec(tmp_path, problem), "--seeds", 5)


def test_summaries_that_no_data_could_have_are_drawn_again():
    problem = """
        data: {n: 9, sxx: 50, syy: 50, sxy: 'integer(30, 70)'}
        solve: {ols: y ~ x, given: [n, sxx, sxy, syy]}
        ask: [b1]
    """
    assert max(variant_of(problem, str(student)).data["sxy"] for student in range(20)) <= 50


def test_the_printed_matrices_give_the_printed_coefficients(tmp_path):
    data = {
        "a": [62, 85, 110, 74, 140, 98, 120, 55],
        "b": [31, 12, 8, 40, 3, 22, 15, 45],
        "y": [90, 120, 160, 85, 210, 125, 150, 70],
    }
    spec = write_spec(tmp_path, {"data": data, "solve": {"ols": "ln(y) ~ a + b"}, "ask": ["b0", "b1"]})
    steps = {step["name"]: step["result"] for step in grader.solve(spec).as_dict()["problems"][0]["steps"]}

    def matrix(name):
        rows = re.sub(r"\\(begin|end)\{pmatrix\}", "", steps[name]).split(r"\\")
        return np.array([[eval(as_python(cell).strip()) for cell in row.split("&")] for row in rows])

    assert matrix("ols.inverted") @ matrix("ols.cross") == pytest.approx(
        matrix("ols.beta"), rel=5e-4
    )  # its four digits
