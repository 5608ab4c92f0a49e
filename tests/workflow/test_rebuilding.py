"""Slips in a spec or a roster that is built again, and the secrecy of keys."""

import re

import pytest

import grader
from grader.course.seeds import PUBLISHED
from tests.support import ROOT, key_answers, run, write_csv, write_spec
from tests.workflow.conftest import LINE, points, run_as_printed
from tests.workflow.test_building import pdf_text


def values(course):
    return [list(each.values()) for each in course.key.values()]


@pytest.mark.parametrize(
    "changed",
    [
        "    id: fit" + LINE,
        LINE.replace("b1,", "{id: slope, value: b1, prompt: The slope},"),
        "    id: fit" + LINE.replace("b1,", "{id: slope, value: b1},"),
        LINE.replace("{x:", "{limit: 4, x:").replace("6))'}", "6))', twice: 2 * x}"),
    ],
)
def test_new_names_and_constants_keep_data_answers_and_decisions(course, changed):
    course.build()
    old, before = course.key, values(course)
    course.grade({"s1": old["s1"], "s2": old["s2"]})
    run("override", course.out, "s2", "1b", "0.5")
    course.build(changed)
    course.grade(old)
    assert (values(course), points(course)) == (before, ["3", "2.5", "3"])
    run("undo", course.out, 4)
    assert (course.key, points(course)) == (old, ["3", "2.5", "3"])
    course.build(changed)
    course.build()
    assert course.key == old


def test_an_added_constant_can_be_used_at_once(course):
    course.build()
    course.build(LINE.replace("{x:", "{k: 2, x:").replace("b0]", "b0, {id: more, value: k * xbar}]"))
    assert all(
        float(key["p.more"]) == pytest.approx(2 * float(key["p.xbar"]), abs=0.002) for key in course.key.values()
    )


@pytest.mark.parametrize(
    "changed",
    [
        "{id: other, data: {a: 'integer(1, 99)'}, ask: [a]}",
        "    id: fit" + LINE.replace("10 + 2", "11 + 2"),
        LINE.replace("b1,", "{id: slope, value: 2 * b1},"),
        LINE.replace("{x:", "{z: 'integer(1, 9)', x:"),
    ],
)
def test_what_would_drop_recorded_answers_needs_reissue_and_can_be_undone(course, changed):
    course.build()
    old = course.key
    course.grade(old)
    output = course.build(changed, status=1)
    assert course.key == old
    run_as_printed(output, "--reissue")
    assert course.key != old
    run("undo", course.out)
    assert (course.key, points(course)) == (old, ["3"] * 3)


@pytest.mark.parametrize(
    ("name", "email", "is_same"),
    [
        ("Anne Li", "ann@example.edu", True),
        ("Ann Okafor", "ann@example.edu", True),
        ("Li, Ann B.", "new@example.edu", True),
        ("Bo Li", "bo@example.edu", False),
        ("Bo Li", "", False),
        ("Bo Ek", "ann@example.edu", False),
    ],
)
def test_an_id_cannot_pass_to_another_person(course, name, email, is_same):
    spec = write_spec(course.home, LINE)
    grader.build(spec, course.out, roster=[grader.Student("7", "Ann Li", email="ann@example.edu")], pdf=False)
    roster = write_csv(course.home / "roster.csv", [["id", "name", "email"], ["7", name, email]])
    build = ("build", spec, "--roster", roster, "--out", course.out, "--no-pdf")
    assert ("--same-person 7" in run(*build, status=0 if is_same else 1)) != is_same
    run(*build, "--same-person", "7")


def test_a_student_who_left_gets_no_mail_until_they_are_back(course):
    course.build(options=())
    course.build(students=2, options=())
    assert [student.id for student, _ in grader.send(course.out, "sheets").waiting] == ["s1", "s2"]
    assert len(grader.send(course.out, "sheets", students=["s3"]).waiting) == 1
    course.build(options=())
    assert len(grader.send(course.out, "sheets").waiting) == 3


@pytest.mark.parametrize(("seed", "is_private"), [("", False), ("keep this secret", False), ("mine", True)])
def test_only_a_private_seed_gives_the_same_data_and_codes_twice(tmp_path, seed, is_private):
    spec = write_spec(tmp_path, LINE, seed=seed)
    for name in "ab":
        grader.build(spec, tmp_path / name, copies=2, pdf=False)
    first, second = key_answers(tmp_path / "a"), key_answers(tmp_path / "b")
    assert (first.keys() == second.keys(), list(first.values()) == list(second.values())) == (is_private, is_private)
    grader.build(write_spec(tmp_path, LINE, seed=""), tmp_path / "a", copies=3, pdf=False)
    assert key_answers(tmp_path / "a").items() > first.items()


def test_nothing_that_is_shipped_has_a_seed_that_would_count():
    files = [
        ROOT / "README.md",
        *(each for name in ("docs", "problem_sets", "templates", "benchmark") for each in (ROOT / name).rglob("*")),
    ]
    texts = [path.read_text("utf-8") for path in files if path.suffix in (".md", ".yaml")]
    assert len(texts) > 20
    assert {seed for text in texts for seed in re.findall(r"^seed: (.*)$", text, re.MULTILINE)} <= set(PUBLISHED)


@pytest.mark.parametrize(
    ("due", "is_shown"), [("2999-03-01", False), ("Friday in class", False), ("2020-03-01 17:00", True)]
)
def test_a_due_date_without_a_zone_withholds_solutions_until_it_is_surely_past(course, due, is_shown):
    course.build(due=due)
    course.grade({"s1": {"p.b0": "999"}})
    run("grade", course.out)
    assert (course.key["s1"]["p.b0"] in pdf_text(course.out / "results" / "feedback" / "s1.pdf")) == is_shown


def carries(course):
    return [each.carry for each in grader.solve(course.out, "s1").handout.variants.values()]


def test_a_question_added_later_is_not_held_to_digits_that_the_sheet_never_asked_for(course):
    years = LINE.replace("sample(1, 20, 6)", "sample(2001, 2020, 6)")
    course.build(years.replace("xbar, b1, b0", "xbar"))
    assert carries(course) == [0]
    course.build(years)
    assert carries(course) == [None]
