"""Intervals, several options, formulas and authors' solutions, from the spec to feedback and quizzes."""

import re

import pypdfium2
import pytest

import grader
from tests.support import marks, run, write_spec
from tests.workflow.conftest import filled

KINDS = """
    data: {x: 'sample(1, 20, 6)', y: 'round(10 + 2 * x + normal(0, 3, 6))', pattern: 'integer(1, 1)'}
    text: '{{ table(x, y) }}'
    solve: {ols: y ~ x}
    define: {gain: {value: 10 * b1, symbol: G, why: 'Ten steps of {{ b1 | round(2) }} each.'}}
    solution: "Closing words on {{ n }} points.\\n\\n{{ table(x, residual) }}\\n\\n{{ scatter(x, residual) }}"
    ask:
      - {id: slope, type: interval, value: [b1_low, b1_high], points: 2}
      - {id: signs, type: multiple, prompt: Pick, choices: {Rises: b1 > 0, Fits: r2 > 0, Falls: b1 < 0}}
      - {id: bias, prompt: The bias, value: -theta / n, variables: {theta: [0, inf], n: [2, 9]}, solution: Subtract it.}
      - id: shape
        prompt: Which shape?
        choices:
          Curved: {when: pattern == 1, why: The middle sags.}
          Funnel: {when: pattern == 2, why: That would widen.}
          Even: {when: else, why: Look for the curve.}
      - {id: size, prompt: The gain, value: gain + count(x), solution: 'It comes to {{ size | round(1) }}.'}
"""


def words_of(path):
    document = pypdfium2.PdfDocument(path)
    return " ".join(" ".join(page.get_textpage().get_text_bounded() for page in document).split())


def test_from_sheet_to_feedback(course):
    course.build(KINDS, options=())
    sheet, key = (words_of(course.out / folder / "s1.pdf") for folder in ("sheets", "keys"))
    assert all(each in sheet for each in ("Choose all that apply", "(C) Falls", "(lower, upper)", "use theta (θ), n"))
    explanations = ("Closing words", "Subtract it", "The middle sags", "It comes to", "Ten steps of")
    assert all(each in key and each not in sheet for each in explanations)
    assert not re.search(r"pattern|\bcount|size|signs|ask\.|step \d", sheet + key)

    right = course.key
    assert right["s1"]["p.signs"] == "Rises; Fits"
    (course.home / "s1.pdf").write_bytes(filled(course, "s1", right["s1"]))
    half = {"p.slope": right["s2"]["p.slope"].split(",")[0] + ", 99)", "p.signs": "A", "p.shape": "Funnel"}
    course.grade({"s2": half, "s3": {"p.signs": "A, B, C", "p.shape": "Even"}}, course.home / "s1.pdf")
    found = marks(course.out)
    assert {row["verdict"] for (student, _), row in found.items() if student == "s1"} == {"correct"}
    assert [float(found[each]["points"]) for each in (("s2", "p.slope"), ("s2", "p.signs"), ("s3", "p.signs"))] == [
        1,
        0.5,
        0,
    ]

    def feedback(*options):
        run("grade", course.out, *options)
        return [words_of(next(course.out.rglob(f"feedback/{student}.pdf"))) for student in ("s2", "s3")]

    second, third = feedback("--withhold-solutions")
    assert "That would widen" in second and "Partly right" in second
    assert not any(each in second + third for each in (*explanations, "urve"))
    second, third = feedback("--solutions")
    assert all(each in second for each in explanations) and "Look for the curve" in third


def test_solve_and_quizzes(course):
    course.build(KINDS)
    (problem,) = grader.solve(course.out, "s1").as_dict()["problems"]
    exact, printed = (
        re.findall(r"-?[\d.]+", each) for each in (problem["answers"]["slope"], course.key["s1"]["p.slope"])
    )
    assert list(map(float, printed)) == pytest.approx(list(map(float, exact)), abs=5e-4)
    assert problem["solutions"]["bias"] == "Subtract it."
    assert problem["solution"].startswith("Closing words on 6 points.\n\n| $x$ | residual |")
    for to, name in (("canvas-qti", "quiz.zip"), ("moodle-xml", "quiz.xml")):
        notes = run("export", course.out, "--to", to, "--out", course.home / name, "--variants", 2)
        assert "several options may be right: 1b" in " ".join(notes.split())
    quiz = (course.home / "quiz.xml").read_text("utf-8")
    assert quiz.count("{1:NUMERICAL") == 2 * 3
    assert all(each in quiz for each in ("Give the upper limit.", "Closing words", "The middle sags"))


def test_check_asks_for_the_words_that_cannot_be_made_up(tmp_path):
    problem = """
        text: '{{ x }} {% if kind == 1 %}One{% else %}Two{% endif %}. Let $w$ be twice the sum.'
        data: {kind: 'integer(1, 2)', x: 'sample(1, 90, 5)'}
        ask:
          - {id: d, choices: {One: kind == 1, Two: else}}
          - {id: high, prompt: High, choices: {Yes: mean(x) > 45, No: else}}
          - {id: m, value: mean(x)}
          - {id: k, value: 3 * mean(x)}
          - {id: w, value: 2 * sum(x)}
    """
    spec = write_spec(tmp_path, problem)
    advice = " ".join(grader.check(spec, 5)[0].warnings)
    assert re.findall(r"(\w+) has no prompt", advice) == ["d", "k"]
    assert re.findall(r"no reason for the answer to (\w+)", advice) == ["d"]
    key = grader.solve(spec).key().problems[0]
    prompts = ["Which option is right?", "High", "The mean of $x$", "Give your answer as a number.", "Find $w$."]
    assert [part.asked.prompt for part in key.parts] == prompts
    assert [bool(part.solution.steps) for part in key.parts[:2]] == [False, True]
