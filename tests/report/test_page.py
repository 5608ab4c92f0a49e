"""report.html as `grade` writes it, and as a browser shows it."""

import io
import os
import re

import pypdfium2
import pytest

import grader
from tests.report.browser import CHROMIUM, Browser
from tests.support import key_answers, write_answers, write_csv, write_roster, write_spec

PROBLEM = """
data: {a: 'integer(100, 999)'}
ask:
  - {id: half, value: a / 2, prompt: 'Halve {{ a }}.', mistakes: [{value: a * 2, message: Doubled it.}]}
  - {id: third, value: a / 3, prompt: A third.}
"""
AWKWARD = '</script><!-- <b id="bold">Zoë</b> & {{ 7 * 7 }}'
AWKWARD_ANSWER = "</script><i id=bold>1 or 2"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Of 60 students the last hands nothing in, ten double, and all give the third with a minus."""
    folder = tmp_path_factory.mktemp("class")
    rows = [[f"s{n}", AWKWARD if n == 7 else f"Student Number{n}", "AB"[n % 2]] for n in range(1, 61)]
    roster = write_csv(folder / "roster.csv", [["student_id", "name", "section"], *rows])
    grader.build(write_spec(folder, PROBLEM), folder / "out", roster=roster, pdf=False)
    answers = key_answers(folder / "out")
    del answers["s60"]
    for own in answers.values():
        own["p.third"] = f"-{own['p.third']}"
    for n in range(11, 21):
        answers[f"s{n}"]["p.half"] = str(float(answers[f"s{n}"]["p.half"]) * 4)
    answers["s7"]["p.half"] = AWKWARD_ANSWER
    grader.grade(folder / "out", [write_answers(folder / "answers.csv", answers)], pdf=False)
    return folder / "out" / "results" / "report.html"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not CHROMIUM or os.name != "posix":
        pytest.skip("This needs Chromium on PATH, and a POSIX system.")
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def page(browser, report):
    browser.open(report)
    yield browser
    assert browser.seen("Runtime.exceptionThrown") == browser.seen("Log.entryAdded") == []
    assert [each["request"]["url"] for each in browser.seen("Network.requestWillBeSent")] == [report.as_uri()]


def printed(page):
    pages = pypdfium2.PdfDocument(io.BytesIO(page.pdf()))
    return " ".join(" ".join(each.get_textpage().get_text_bounded() for each in pages).split())


def test_the_summary(page):
    assert page.texts(".figures b") == ["59", "0.8", "1", "1", "1"]
    assert page.texts(".warning h2") == ["Check the key of 1b p.third"]
    assert page.texts(".warning b") == ["59 gave their key with the opposite sign"]
    assert page.texts("#questions tbody tr:first-child > *") == [
        "1a", "Halve [a]. p.half", "83%", "–", "81% correct, 17% named mistake, 2% unreadable",
    ]  # fmt: skip
    assert page.texts("#mistakes tbody td")[:4] == ["Doubled it.", "1a", "10", "17%"]
    assert page.texts("#sections tbody tr > :nth-child(-n+2)") == ["A", "29 of 30", "B", "30 of 30"]


def test_search_and_open_a_student_by_keyboard(page, report):
    page.press("/", *"number12")
    assert page.texts("#rows th") == ["Student Number12"]
    page.press("ArrowDown", "Enter")
    assert page.texts("dialog[open] h2") == ["Student Number12"]
    key = float(key_answers(report.parents[1])["s12"]["p.half"])
    assert [text.splitlines() for text in page.texts("#answers tbody tr:first-child td")][1:] == [
        [str(key * 4)],
        [f"{key:.3f}"],
        ["Named mistake", "Doubled it."],
        ["0 / 1"],
    ]
    page.press("Escape")
    assert page.texts("dialog[open]") == []
    assert page.texts(":focus") == ["Student Number12"]


def test_names_and_answers_stay_text(page):
    page.press("/", *"zoe", "Enter")
    assert page.texts("dialog[open] h2") == [AWKWARD]
    assert page.texts("#answers .typed")[0] == AWKWARD_ANSWER
    assert page.texts("#review tbody td")[:2] == [f"{AWKWARD} (s7)", AWKWARD_ANSWER]
    assert page.texts("#bold") == []


def test_show_all_sort_and_list_by_mistake(page):
    def activate(selector):
        page.value(f"document.querySelector({selector!r}).focus()")
        page.press("Enter")

    assert page.texts("#found") == ["The first 50 of 60 students."]
    activate("#all")
    assert len(page.texts("#rows tr")) == 60
    activate("[data-sort=score]")
    assert page.texts("#rows tr:first-child td")[:4] == ["s60", "A", "–", "missing"]
    activate("#mistakes button")
    assert sorted(page.texts("#rows td:nth-child(2)")) == [f"s{n}" for n in range(11, 21)]


def test_an_open_student_prints_alone(page):
    assert "Commonest mistakes" in printed(page)
    page.press("/", *"s2", "Enter")
    text = printed(page)
    assert re.findall(r"Student Number\d+", text) == ["Student Number2"]
    assert "This is outside the accepted range." in text


def test_no_submissions_one_student_and_nothing_that_counts(tmp_path):
    def words():
        html = (out / "results" / "report.html").read_text("utf-8")
        text = " ".join(re.sub(r"<(script|style).*?</\1>|<[^>]*>", " ", html, flags=re.DOTALL).split())
        assert not re.search(r"\b(nan|inf|None)\b", text)
        return text

    out = tmp_path / "out"
    grader.build(write_spec(tmp_path, PROBLEM), out, roster=write_roster(tmp_path), pdf=False)
    grader.grade(out, pdf=False)
    assert "Marked 0 of 3 students" in words()
    grader.grade(out, [write_answers(tmp_path / "a.csv", {"s1": key_answers(out)["s1"]})], pdf=False)
    assert "Mean 2 of 2 points, 100%" in words()
    for question in ("1a", "1b"):
        grader.rule(out, question, "void")
    grader.grade(out, pdf=False)
    assert words().count("does not count") == 2
