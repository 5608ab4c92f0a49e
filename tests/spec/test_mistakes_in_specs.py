import jsonschema
import pytest
import yaml

import grader
from grader.resources import PROBLEM_SETS
from tests.support import BASELINE, load_text, run, spec_text, write_spec

HEAD = "title: T\nseed: s\nproblems:\n  - id: p\n"
REST = "    data: {x: [1, 2, 4], y: [2, 3, 9]}\n    solve: {ols: y ~ x}\n    ask: [b1]\n"


def faults(text):
    with pytest.raises(grader.SpecError) as caught:
        load_text(text)
    return [(fault.place.line, fault.message) for fault in caught.value.faults]


def test_all_mistakes_come_together_with_their_lines():
    found = faults("""\
title: T
seed: s
papre: a4
problems:
  - id: p
    text: See {{ xx }}.
    data:
      x: [1, 2, 3]
      x: [1, 2, 4]
      y: 2 * x + nromal(0, 1, 3)
    ask:
      - id: q
        value: mean(x)
        points: lots
  - id: q
    text: T
    data: {x: [1, 2, 4]}
    solve: {mle: x ~ normal}
    ask: [mu_hta]
""")
    assert [line for line, _ in found] == [3, 6, 9, 10, 14, 19]
    for (_, message), words in zip(
        found, ["'paper'", "'x'", "repeated", "'normal'", "number", "'mu_hat'"], strict=True
    ):
        assert words in message


@pytest.mark.parametrize(
    ("lines", "remedy"),
    [
        ("\ttext: T\n", "Indent with spaces"),
        ('    text: "Find $\\hat y$"\n', "single quotes"),
        ('    text: "Find $\\beta$"\n', "single quotes"),
        ("    text: {{ x }} are the data\n", "must be in quotes"),
        ("    text: {{ x }}\n", "must be in quotes"),
        ("    text: Machine #3 gave these\n", "for a comment"),
        ("    text: T\n    require: [1,200, 2,400]\n", "every comma here separates"),
        ("    text: T\n    define: {a: slope}\n", "'b1'"),
        ("    text: T\n    define: {a: b1(1 + 2)}\n", "write * for a product"),
        ("    text: Note: this\n", "holds a colon"),
        ("    text: $\\frac{{\\bar x}}{2}$\n", "put a space between them"),
        ("    text: T\n    define: {a: round(b1, 2)}\n", "holds a comma in quotes"),
        ("    text: T\n    define: {a: x[1]}\n", "square brackets in quotes"),
        ("    text: T\n    define: {a: normal(0 , 1)}\n", "comma"),
        ("    text: T\n    require: [fit > 0]\n", "add at:"),
        ("    text: T\n    tolerance: about 1\n", "such as 0.05"),
        ("    text: T\n    credit: {imprecice: 1}\n", "'imprecise'"),
        ("    text: !!python/object/apply:os.getcwd []\n", "tags are not allowed"),
        ("    text: '{% include \"x\" %}'\n", "no more of Jinja2"),
        ("    text: T\n    use: no-such-problem\n", "grader list"),
    ],
)
def test_yaml_as_people_write_it_is_explained(lines, remedy):
    assert any(remedy in message for _, message in faults(HEAD + lines + REST))


def test_a_misspelt_section_gives_one_message():
    assert len(faults(HEAD + "    text: T {{ b1 }}\n" + REST.replace("solve", "slove"))) == 1


def test_scalars_stay_as_typed():
    text = (
        "\ufefftitle: no\nseed: 007\nproblems:\n- {id: 010, text: T, data: {a: 1e-3, b: 010, no: 0.1}, ask: [a, b, no]}"
    )
    spec = load_text(text)
    assert (spec.title, spec.seed, spec.problems[0].id) == ("no", "007", "010")
    assert {name: str(value) for name, value in spec.problems[0].recipe.draw().items()} == {
        "a": "1/1000",
        "b": "10",
        "no": "1/10",
    }


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        ("{data: {x: [2, 2, 2], y: [1, 2, 3]}, solve: {ols: y ~ x}, ask: [b1]}", "predictor is constant"),
        (
            "{data: {x: [1, 2, 3, 5], z: 2 * x, y: [1, 2, 2, 5]}, solve: {ols: y ~ x + z}, ask: [b1]}",
            "collinear",
        ),
        ("{data: {x: [1, 2, 3], y: 2 * x}, solve: {ols: y ~ x}, ask: [b1, f]}", "fit is perfect"),
        ("{data: {x: [1, 2, 3], y: [1, 2]}, solve: {ols: y ~ x}, ask: [b1]}", "differ in length"),
        ("{data: {a: 'integer(1, 5)'}, require: a > 9, ask: [a]}", "'a > 9' is not met"),
        ("{data: {x: 'normal(0, 1, 1e9)'}, ask: [{id: m, value: mean(x)}]}", "from 1 to 100,000"),
        ("{data: {a: 1}, text: 'Find $\\nosuch{a}$', ask: [a]}", "cannot be typeset"),
        (
            "{text: '{% for i in range(999) %}{% for j in range(999) %}{% endfor %}{% endfor %}', ask: [pi]}",
            "turns",
        ),
        ("{data: {a: 1}, text: '{{ \"a\" * 10**9 }}', ask: [a]}", "not a number"),
        ("{data: {a: 1}, text: '{{ a.__class__ }}', ask: [a]}", "no '.__class__'"),
        ("{data: {a: 1}, text: '![](../secret.png)', ask: [a]}", "outside the spec's folder"),
        ("{data: {a: 1}, text: '![](https://example.org/a.png)', ask: [a]}", "outside the spec's folder"),
        ("{csv: /etc/passwd, ask: [a]}", "outside the spec's folder"),
        ("{use: ../other.yaml#p}", "outside the spec's folder"),
        ("{use: spec.yaml#p}", "circle"),
    ],
)
def test_a_problem_that_cannot_be_built_names_the_cause_and_the_line(tmp_path, problem, cause):
    output = run("check", write_spec(tmp_path, problem), status=1)
    assert cause in output
    assert output.startswith("spec.yaml, line ")


def test_a_link_out_of_the_folder_is_not_followed(tmp_path):
    (tmp_path / "private.csv").write_text("x\n1\n2\n")
    (tmp_path / "course").mkdir()
    (tmp_path / "course" / "data.csv").symlink_to(tmp_path / "private.csv")
    spec = write_spec(tmp_path / "course", "{csv: data.csv, ask: [{id: m, value: mean(x)}]}")
    assert "outside the spec's folder" in run("check", spec, status=1)


def test_aliases_cannot_multiply_a_spec():
    levels = ["a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1]"]
    levels += [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    assert "too large" in faults("\n".join(levels))[-1][1]
    assert "too large" in faults("a: &a [*a]")[-1][1]


def test_a_late_penalty_needs_a_zone():
    text = spec_text("{data: {a: 1}, ask: [a]}", due="2027-01-15 17:00", late_penalty="10%")
    assert "zone" in faults(text)[0][1]


@pytest.mark.parametrize("path", [BASELINE, *sorted(PROBLEM_SETS.glob("*.yaml"))], ids=lambda path: path.name)
def test_the_json_schema_accepts_real_specs_and_refuses_an_unknown_key(path):
    validator = jsonschema.Draft202012Validator(grader.json_schema())
    document = yaml.safe_load(path.read_text("utf-8"))
    assert not list(validator.iter_errors(document))
    document["problems"][0]["aks"] = []
    assert not validator.is_valid(document)


def test_a_translation_must_keep_its_formulas():
    text = spec_text("{data: {a: 1}, ask: [a]}", phrases={"with rate `rate`": "mit Rate `Rate`"})
    assert "backticks" in faults(text)[0][1]


def test_work_that_would_take_hours_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("grader.formula.time_limit.MAX_SECONDS", 0)
    spec = write_spec(tmp_path, "{data: {x: 'seq(1, 99999)'}, ask: [{id: q, value: 'sum(pchisq(x, 1e5))'}]}")
    assert "Use fewer values or steps" in run("check", spec, status=1)
