"""One student's view in the report, on screen and on paper."""
# ruff: noqa: F811

import base64
import re
from dataclasses import replace

import pytest

import grader
from tests.browser import chromium, new_page  # noqa: F401
from tests.report.classes import open_student, printed_pages, texts, write_report
from tests.report.firefox import FIREFOX, firefox
from tests.support import key_answers, write_answers, write_roster, write_spec

PROBLEM = """
text: '{{ x }}'
data: {a: 'integer(100, 999)', n: 3, x: 'integer(1, 50, n)'}
ask:
  - {id: a, value: a, prompt: 'Copy $a_1 = {{ a }}${% if a > 0 %}, which is positive{% endif %}.'}
  - {id: total, value: sum(x), prompt: 'Add {{ x }}, to get about {{ round(sum(x), -1) }}.'}
  - {id: mean, value: a / n, prompt: 'Share it among {{ n }}.'}
  - {id: square, value: a^2, prompt: Square it.}
  - {id: why, type: manual, prompt: Say why.}
"""
ESSAY = "\n".join(f"Line {n} of the essay." for n in range(1, 121))


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    out = folder / "out"
    grader.build(write_spec(folder, PROBLEM), out, roster=write_roster(folder, 5), pdf=False)
    keys = key_answers(out)
    answers = {"s1": dict.fromkeys(keys["s1"], "-7"), "s2": keys["s2"] | {"p.why": ESSAY}, "s3": keys["s3"]}
    grader.grade(out, [write_answers(folder / "answers.csv", answers)], pdf=False)
    # s2 hands in what fits the key of s4, which is held.
    grader.grade(out, [write_answers(folder / "other.csv", {"s2": keys["s4"]})], pdf=False)
    grader.override(out, "s1", "1a", 1, "After your appeal.")
    grader.override(out, "s1", "1e", 0)
    grader.rule(out, "1b", "full")
    grader.excuse(out, "s1", "1c")
    return out


@pytest.fixture(scope="module")
def path(out):
    return write_report(out)


@pytest.fixture
def page(new_page, path):
    page = new_page()
    page.goto(path.as_uri())
    return page


def test_prompts_hold_the_students_own_values(page, out):
    assert texts(page, "#questions .prompt")[2] == "Share it among 3. p.mean"
    for student in ("s1", "s2", "s3"):
        key = key_answers(out)[student]
        open_student(page, student)
        first, second, third, *_ = texts(page, "#answers .prompt")
        assert (first, third) == (f"Copy a₁ = {key['p.a']}, which is positive.", "Share it among 3.")
        *terms, about = map(int, re.fullmatch(r"Add (\d+), (\d+), (\d+), to get about (\d+)\.", second).groups())
        assert sum(terms) == float(key["p.total"]) == pytest.approx(about, abs=5)


def test_verdicts_agree_with_points(page):
    open_student(page, "s1")
    verdicts = [text.splitlines()[0] for text in texts(page, "#answers .verdict")]
    assert list(zip(verdicts, texts(page, "#answers td.num"), strict=True)) == [
        ("Marked by hand", "1 / 1"),
        ("Points given", "1 / 1"),
        ("Does not count", "0 / 0"),
        ("Wrong", "0 / 1"),
        ("Marked by hand", "0 / 1"),
    ]
    assert "2 of 4 points, which counts as 2.5 of 5 · complete" in page.inner_text("#student-facts")
    assert page.is_hidden("#why")
    assert texts(page, "#questions td.num:nth-child(3)")[4] == "0%\n1 of 3 marked"


def test_incomplete_has_its_reasons(page):
    open_student(page, "s3")
    assert texts(page, "#reasons li") == ["1e: To be marked by hand."]
    open_student(page, "s2")
    assert "fit the key of Student Number4" in texts(page, "#reasons li")[1]
    open_student(page, "s4")
    assert "may be this student's is held back" in page.inner_text("#reasons")


def test_students_with_different_questions_and_scanned_answers(new_page, out, tmp_path):
    def change(grades):
        first, second, *others = grades.students
        scanned = replace(second.marks[3], is_unconfirmed=True, files=("ab12.png",))
        students = [replace(first, marks=first.marks[:2]), replace(second, marks=(scanned,)), *others]
        return replace(grades, students=students)

    page = new_page()
    page.goto(write_report(out, change, tmp_path).as_uri())
    assert texts(page, "#questions tbody th") == ["1a", "1b", "1c", "1d", "1e"]
    open_student(page, "s2")
    assert texts(page, "#answers tbody tr > :nth-child(-n+2)") == ["1d", "Square it."]
    assert texts(page, "#answers .typed small") == [
        "read by a machine, and not confirmed",
        "with 1 file",
        "handed-in/ab12.png",
    ]


def check_print_of_s2(pdf):
    """It runs over pages, and names no classmate."""
    pages = printed_pages(pdf)
    text = " ".join(pages)
    assert len(pages) > 1
    assert re.findall(r"Student Number\d+", text) == ["Student Number2"]
    assert re.findall(r"Line (\d+) ", text) == [str(n) for n in range(1, 121)]
    assert "Something that was handed in awaits a decision." in pages[0]
    assert "Close" not in text


def test_an_open_student_prints_alone(page):
    open_student(page, "s2")
    check_print_of_s2(page.pdf())
    page.click("text=Close")
    page.wait_for_selector("body:not(.one-student)")
    assert "Review queue" in " ".join(printed_pages(page.pdf()))


@pytest.mark.skipif(not FIREFOX, reason="This needs Firefox on PATH.")
def test_an_open_student_prints_alone_in_firefox(path, tmp_path):
    with firefox(tmp_path) as call:
        call("Navigate", url=path.as_uri())
        (search,) = call("FindElement", using="css selector", value="#search").values()
        call("ElementSendKeys", id=search, text="s2\ue007")  # WebDriver's Enter
        pdf = base64.b64decode(call("Print"))
    check_print_of_s2(pdf)
