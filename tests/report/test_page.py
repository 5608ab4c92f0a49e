"""report.html as a browser shows it: the class."""
# ruff: noqa: F811

import re

import pytest

import grader
from tests.browser import DESKTOP, PHONE, chromium, new_page, violations  # noqa: F401
from tests.report.classes import (
    AWKWARD,
    AWKWARD_ANSWER,
    NAMES,
    PROBLEM,
    open_student,
    printed_pages,
    texts,
    write_report,
)
from tests.support import key_answers, write_answers, write_csv, write_roster, write_spec

OFF_THE_SCREEN = """() => [...document.querySelectorAll("main *, dialog *")]
    .filter(each => each.getBoundingClientRect().right > innerWidth).map(each => each.outerHTML.slice(0, 60))"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Of 60 students the last two hand nothing in, ten double, and all give the third with a minus."""
    folder = tmp_path_factory.mktemp("class")
    out = folder / "out"
    rows = [[f"s{n}", NAMES.get(n, f"Student Number{n}"), "AB"[n % 2]] for n in range(1, 61)]
    roster = write_csv(folder / "roster.csv", [["student_id", "name", "section"], *rows])
    grader.build(write_spec(folder, PROBLEM), out, roster=roster, pdf=False)
    answers = key_answers(out)
    del answers["s59"], answers["s60"]
    for own in answers.values():
        own["p.third"] = f"-{own['p.third']}"
    for n in range(11, 21):
        answers[f"s{n}"]["p.half"] = str(float(answers[f"s{n}"]["p.half"]) * 4)
    answers["s7"]["p.half"] = AWKWARD_ANSWER
    grader.grade(out, [write_answers(folder / "answers.csv", answers)], pdf=False)
    return write_report(out)


@pytest.fixture
def page(new_page, report):
    """What the page's own policy refuses is logged, and so fails the test."""
    page, requests, messages = new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    page.goto(report.as_uri())
    yield page
    assert (requests, messages) == ([report.as_uri()], [])


def listed_ids(page):
    return texts(page, "#rows td:nth-child(2)")


def test_the_summary(page):
    assert texts(page, ".figures b") == ["58", "0.8", "1", "2", "1"]
    assert texts(page, ".warning h2") == ["Check the key of 1b p.third"]
    assert texts(page, "aside b") == ["58 gave their key with the opposite sign"]
    assert texts(page, "#questions tbody tr:first-child > *") == [
        "1a", "Halve [a]. p.half", "82%\n57 of 58 marked", "–", "81% correct, 17% named mistake, 2% unreadable",
    ]  # fmt: skip
    assert texts(page, "#questions td b") == ["0%"]
    assert texts(page, "#mistakes tbody td")[:4] == ["Doubled it.", "1a", "10", "17%"]
    assert texts(page, "#sections tbody tr > :nth-child(-n+2)") == ["A", "29 of 30", "B", "29 of 30"]
    bar, whole = (page.locator(each).first.bounding_box()["width"] for each in (".stack i", ".stack"))
    assert bar / whole == pytest.approx(47 / 58, abs=0.005)


def test_search_and_open_a_student_by_keyboard(page, report):
    page.keyboard.type("/number12")
    assert texts(page, "#rows th") == ["Student Number12"]
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert texts(page, "dialog[open] h2") == ["Student Number12"]
    key = float(key_answers(report.parent / "out")["s12"]["p.half"])
    assert texts(page, "#answers tbody tr:first-child td") == [
        f"Halve {key * 2:.0f}.", str(key * 4), f"{key:.3f}", "Named mistake\nDoubled it.", "0 / 1",
    ]  # fmt: skip
    page.keyboard.press("Escape")
    assert texts(page, "dialog[open]") == []
    assert texts(page, ":focus") == ["Student Number12"]


def test_a_name_is_found_however_it_is_typed(page):
    spellings = {
        "s21": ["dang", "ĐẶNG", "thu, dang"],
        "s22": ["walesa", "Wałęsa"],
        "s23": ["jorgensen", "joergensen", "Jörgensen"],
        "s24": ["o'brien", "O’Brien", "obrien", "o´brien"],
        "s25": ["d’arcy", "darcy"],
        "s26": ["strauss", "STRAUẞ"],
        "s27": ["weiß"],
        "s28": ["saether", "aase", "ase sæther"],
        "s29": ["müller"],
        "s30": ["anne marie isik", "annemarie", "ANNE–MARIE", "İŞİK"],
        "s31": ["Łukasz"],
    }
    for student, queries in spellings.items():
        for query in queries:
            page.fill("#search", query)
            assert listed_ids(page) == [student], query


def test_filters_for_status_and_section(page):
    page.select_option("#status", "missing")
    assert sorted(listed_ids(page)) == ["s59", "s60"]
    page.select_option("#section", label="B")
    assert listed_ids(page) == ["s59"]
    page.select_option("#status", "complete")
    assert set(listed_ids(page)) == {f"s{n}" for n in range(1, 58, 2)} - {"s7"}
    page.fill("#search", "number5")
    assert texts(page, "#listed") == [
        "5 of 60 students · Status: complete · Section: B · Name, id or email has “number5”"
    ]


def test_names_and_answers_stay_text(page):
    open_student(page, "zoe")
    assert texts(page, "dialog[open] h2") == [AWKWARD]
    assert texts(page, "#answers .typed")[0] == AWKWARD_ANSWER
    assert texts(page, "#review tbody td")[:2] == [f"{AWKWARD} (s7)", AWKWARD_ANSWER]
    assert texts(page, "#bold") == []


def test_show_all_sort_and_list_by_mistake(page):
    assert texts(page, "#found") == ["The first 50 of 60."]
    page.click("#all")
    page.click("[data-sort=score]")
    assert texts(page, "#rows .num") == ["0"] * 11 + ["1"] * 47 + ["–"] * 2
    page.select_option("#status", "missing")
    page.click("#mistakes button")
    assert sorted(listed_ids(page)) == [f"s{n}" for n in range(11, 21)]
    for key, order in [("success", ["1b", "1a"]), ("success", ["1a", "1b"]), ("place", ["1a", "1b"])]:
        page.click(f"[data-sort={key}]")
        assert texts(page, "#questions tbody th") == order


def test_a_printed_list_says_what_it_lists_and_has_everyone(page):
    text = " ".join(printed_pages(page.pdf()))
    assert "Commonest mistakes" in text
    assert set(re.findall(r"\bs\d+\b", text.partition("All 60 students")[2])) == {f"s{n}" for n in range(1, 61)}
    assert len(listed_ids(page)) == 50
    page.click("#mistakes button")
    page.select_option("#section", label="A")
    page.evaluate("window.print = () => {}")
    page.click("#print-list")
    (text,) = printed_pages(page.pdf())
    assert "Homework 1 Students 5 of 60 students · Made the mistake “Doubled it.” · Section: A" in text


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_all_is_on_the_screen_and_accessible(page, viewport):
    page.set_viewport_size(viewport)
    page.fill("#search", "7")
    assert page.evaluate(OFF_THE_SCREEN) == violations(page) == []
    open_student(page, "s7")
    assert page.evaluate(OFF_THE_SCREEN) == violations(page) == []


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
