import shlex
import zipfile

import pikepdf
import pytest
import xlsxwriter

import grader
from tests.exchange.samples import xlsx
from tests.support import DATA, run, write_csv, write_spec
from tests.workflow.conftest import DUE, filled, review, run_as_printed, scores

FILES = DATA / "files"
MISSING = ("", "missing")


@pytest.fixture
def pair(course):
    due = {"due": "2026-01-26 17:00", "timezone": "Europe/Berlin", "late_penalty": "50%"}
    roster = [grader.Student(f"10{n}", email=f"p{n}@example.edu") for n in (0, 1)]
    grader.build(write_spec(course.home, "{data: {a: 3}, ask: [a]}", **due), course.out, roster=roster, pdf=False)
    return course


@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        ("spanish-form.csv", [("1", "complete"), ("0.5", "complete")]),
        ("long-timestamps.csv", [("0.5", "complete"), ("0.5", "complete")]),
        ("three-header-rows.csv", [("0.5", "complete"), MISSING]),
    ],
)
def test_forms_are_read_whole(pair, name, outcome):
    run("grade", pair.out, FILES / name, "--no-pdf")
    assert (scores(pair), review(pair)) == (outcome, [])


def test_a_quiz_export_says_how_to_name_its_columns(pair):
    run("grade", pair.out, FILES / "moodle-quiz-responses.csv", "--no-pdf")
    assert scores(pair) == [("", "incomplete"), MISSING]
    option = shlex.split(review(pair)[0]["reason"].partition("naming each like ")[2].partition(". Once")[0])
    run("grade", pair.out, FILES / "moodle-quiz-responses.csv", "--no-pdf", *option)
    assert (scores(pair), review(pair)) == ([("1", "complete"), MISSING], [])


def test_two_rows_without_times_go_to_review_until_the_table_is_mended(pair):
    for _ in range(2):
        run("grade", pair.out, FILES / "two-rows-no-times.csv", "--no-pdf")
        assert (scores(pair), len(review(pair))) == ([("", "incomplete"), ("1", "complete")], 2)
    pair.grade({"100": {"1a": "3"}, "101": {"1a": "3"}})
    assert (scores(pair), review(pair)) == ([("1", "complete")] * 2, [])


def test_an_encoding_that_is_not_read_is_named_as_the_cause(course):
    spec = write_spec(course.home, "{data: {a: 3}, ask: [a]}")
    assert "encoding" in run("build", spec, "--roster", FILES / "roster-cp1250.csv", "--out", course.out, status=1)


@pytest.mark.parametrize(
    "stamp",
    [
        "lunes, 26 de enero de 2026, 6:30 p. m.",
        "lundi 26 janvier 2026 à 18:30",
        "2026/01/26 下午6:30:00 GMT+1",
        "2026. 1. 26 오후 6:30:00",
        "26 января 2026 г., 18:30",
        "26.01.2026 18:30 Uhr",
        "27.01.2026",
    ],
)
def test_a_column_of_times_is_known_in_any_language(pair, stamp):
    rows = [["?", "student_id", "1a", "!"], ["2026-01-20 10:00", "100", "3", stamp]]
    run_as_printed(run("grade", pair.out, write_csv(pair.home / "form.csv", rows), "--no-pdf"), "time=")
    assert scores(pair)[0] == ("0.5", "complete")


def test_a_time_that_is_not_recognised_leaves_the_score_open_until_it_is_named(pair):
    form = write_csv(pair.home / "form.csv", [["Wann", "student_id", "1a"], ["46050.5", "100", "3"]])
    run("grade", pair.out, form, "--no-pdf")
    assert scores(pair)[0] == ("1", "incomplete")
    run("grade", pair.out, form, "--no-pdf", "--column", "time=Wann")
    assert (scores(pair)[0], review(pair)) == (("0.5", "complete"), [])


@pytest.mark.parametrize("name", ["शर्माप्रिया", "ใจดีสมศักดิ์"])
def test_canvas_names_with_combining_marks_keep_their_user_and_lateness(course, name):
    spec = write_spec(course.home, "{data: {a: 3}, ask: [a]}", **DUE)
    grader.build(spec, course.out, roster=[grader.Student("1", name, canvas_id="4107")], pdf=False)
    with zipfile.ZipFile(course.home / "all.zip", "w") as archive:
        archive.writestr(f"{name}_LATE_4107_991_hw.txt", "1a: 3")
    run("grade", course.out, course.home / "all.zip", "--no-pdf")
    assert scores(course) == [("0.75", "complete")]


def test_a_formula_without_a_stored_value_is_no_blank(pair):
    (pair.home / "a.xlsx").write_bytes(xlsx([["student_id", "1a"], ["100", "=1+2"]]))
    with xlsxwriter.Workbook(pair.home / "b.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["student_id", "1a"])
        sheet.write_row(1, 0, ["101", "=1+2"])
    run("grade", pair.out, pair.home / "a.xlsx", pair.home / "b.xlsx", "--no-pdf")
    assert scores(pair) == [("0", "incomplete")] * 2


def annotated(kind):
    note = pikepdf.Dictionary(Subtype=pikepdf.Name(kind), Rect=[0, 0, 9, 9], Contents="I meant 2.5")
    return lambda pdf: pdf.pages[0].Annots.append(note)


def typed_on(pdf):
    font = pikepdf.Dictionary(Type=pikepdf.Name.Font, Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Helvetica)
    name = pdf.pages[0].add_resource(font, pikepdf.Name.Font)
    pdf.pages[0].contents_add(f"BT {name} 10 Tf 100 100 Td (2.5) Tj ET".encode())


def test_anything_written_on_a_filled_sheet_leaves_the_score_open(course):
    edits = [annotated("/Text"), annotated("/FreeText"), annotated("/StrikeOut"), typed_on, lambda pdf: None]
    course.build(students=len(edits), options=())
    for (student, key), edit in zip(course.key.items(), edits, strict=True):
        (course.home / f"{student}.pdf").write_bytes(filled(course, student, key, edit))
    run("grade", course.out, *course.home.glob("*.pdf"), "--no-pdf")
    assert scores(course) == [("3", "incomplete")] * 4 + [("3", "complete")]
