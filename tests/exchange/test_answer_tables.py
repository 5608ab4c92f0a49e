from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from grader.exchange.submissions import QuestionName, Skipped, Submission, Unusable
from grader.exchange.submissions.questions import Questions
from tests.exchange.samples import QUESTIONS, ods, ods_row, read, xlsx

BERLIN = ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize(
    "heading",
    ["1b", "1B", "LINE.B1", "1b) The slope", "1(b)", "Q1b", "Question 1 (b): slope", "1.b", "q1_b", "1 b)"],
)
def test_ways_to_name_a_question(heading):
    assert Questions(QUESTIONS).find(heading) == "line.b1"


@pytest.mark.parametrize("heading", ["11b", "1c", "1. A shop sells", "line.b12", "1best", "fit.mle"])
def test_near_misses_name_nothing(heading):
    assert Questions(QUESTIONS).find(heading) is None


def test_names_that_differ_only_by_case():
    questions = Questions([QuestionName("p.f", "1a"), QuestionName("p.F", "1b")])
    assert [questions.find(name) for name in ("p.f", "p.F", "P.f")] == ["p.f", "p.F", None]


def test_every_row_of_the_template_is_accounted_for(tmp_path):
    text = "Homework 1\nstudent_id,name,line.b0,1b\n"
    text += "7,Ann,'-1.5,\n8,Bo,,\n\n9,Cy,1,5,2.5\n10,Di,1,5,\n11,Ed,1.5,2,\n"
    items = read(tmp_path, "a.csv", text)
    assert [(type(item), item.source[7:]) for item in items] == [
        (Skipped, "row 1"),
        (Submission, "row 3"),
        (Skipped, "row 4"),
        (Skipped, "row 5"),
        (Unusable, "row 6"),
        (Unusable, "row 7"),
        (Submission, "row 8"),
    ]
    assert (items[1].identity.ids, items[1].identity.name, items[1].answers) == (
        ("7",),
        "Ann",
        {"line.b0": "-1.5"},
    )
    assert "decimal comma" in items[4].reason
    assert read(tmp_path, "renamed.csv", text)[1].digest == items[1].digest != items[6].digest


def test_long_table(tmp_path):
    first, second = read(tmp_path, "a.csv", "Student ID;Question;Answer\n7;fit.mle.theta_hat;1,5\n7;9z;2\n")
    assert first.answers == {"fit.mle.theta_hat": "1,5"}
    assert "'9z' names no question" in second.reason


def test_a_stray_column_goes_to_review_and_the_rest_is_read(tmp_path):
    stray, row = read(tmp_path, "a.csv", "id,1a,slope,unused\n7,1,2,\n")
    assert (type(stray), stray.source, row.answers) == (Unusable, "a.csv, column 'slope'", {"line.b0": "1"})


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("id,1a,line.b0\n7,1,2\n", "different answers"),
        ("Matrikel,1a,1b\n7,1,2\n8,1,2\n", "--column id="),
        ("student_id,score,max_score,line.b0\n7,1,1,1\n", "results"),
        ("id,1a,1b\n7,1,2\nid,1b,1a\n8,2,1\n", "second header"),
        ("id,1a\n7,1\nid,1a,1b\n8,2,1\n", "second header"),
        ("id,x,y\n7,1,2\n", "no answers were found"),
    ],
)
def test_doubtful_tables(tmp_path, text, reason):
    [item] = read(tmp_path, "a.csv", text)
    assert reason in item.reason


def test_google_quiz_and_its_later_export(tmp_path):
    text = (
        '"Timestamp","Username","Total score","What is your student ID?","1b) Slope","1b) Slope [Score]"\n'
        '"2025/08/08 6:07:50 PM GMT+5:30","ann@example.edu","0.00 / 0","7","1.6","-- / 0"'
    )
    [row] = read(tmp_path, "form.csv", text, need_times=True)
    assert (row.identity.ids, row.answers) == (("7", "ann@example.edu"), {"line.b1": "1.6"})
    assert row.time == datetime(2025, 8, 8, 12, 37, 50, tzinfo=UTC)
    grown = read(tmp_path, "form.csv", text + '\n"2025/08/09 6:00:00 PM GMT+5:30","","","7","1.6",""')
    assert grown[0].digest == row.digest != grown[1].digest


def test_microsoft_forms_and_spreadsheet_cells(tmp_path):
    def as_percentage(sheet):
        sheet["H2"].number_format = "0.0%"

    header = [
        "ID",
        "Start time",
        "Completion time",
        "Email",
        "Name",
        "Student ID",
        "1a",
        "1b\xa0x",
        "Points - 1b",
        "2a",
    ]
    times = [datetime(2025, 3, 4, 9), datetime(2025, 3, 4, 10, 30)]
    content = xlsx([header, [1, *times, "anonymous", "", 123456, 1e-05, 0.853, 0, date(2025, 1, 2)]], as_percentage)
    [row] = read(tmp_path, "form.xlsx", content, need_times=True, zone=BERLIN)
    assert (row.identity.ids, row.identity.emails) == (("123456",), ())
    assert row.answers == {"line.b0": "0.00001", "line.b1": "85.3%", "fit.mle.theta_hat": "2025-01-02"}
    assert row.time == datetime(2025, 3, 4, 9, 30, tzinfo=UTC)


def test_a_percentage_in_ods(tmp_path):
    cell = '<table:table-cell office:value-type="percentage" office:value="0.07"/>'
    [row] = read(tmp_path, "a.ods", ods(ods_row("id", "1a") + ods_row("7", more=cell)))
    assert row.answers == {"line.b0": "7%"}


@pytest.mark.parametrize(
    ("stamp", "utc"),
    [
        ("2025/02/19 12:09:45 AM PST", "2025-02-19 08:09:45"),
        ("10/26/2025 12:19:28", "2025-10-26 11:19:28"),
        ("45916.41666666666", "2025-09-16 08:00:00"),
        ("27.7.25 19:06", "2025-07-27 17:06:00"),
        ("Monday, 15 September 2025, 9:05 PM", "2025-09-15 19:05:00"),
        ("2025-07-01T14:22:32.5-07:00", "2025-07-01 21:22:32.5"),
    ],
)
def test_timestamps(tmp_path, stamp, utc):
    [row] = read(tmp_path, "a.csv", f"Timestamp;id;1a\n{stamp};7;1\n", need_times=True, zone=BERLIN)
    assert row.time == datetime.fromisoformat(f"{utc}+00:00")


def test_day_and_month_are_never_guessed(tmp_path):
    text = "Timestamp,id,1a\n03/04/2025 10:00,7,1\n"
    [asked] = read(tmp_path, "a.csv", text, need_times=True, zone=UTC)
    [told] = read(tmp_path, "a.csv", text, need_times=True, zone=UTC, date_order="dmy")
    proved, _ = read(tmp_path, "a.csv", text + "03/14/2025 10:00,8,1\n", need_times=True, zone=UTC)
    [needless] = read(tmp_path, "a.csv", text)
    assert "--date-order" in asked.reason
    assert told.file_digest == asked.digest
    assert (told.time.month, proved.time.month, needless.time) == (4, 3, None)


@pytest.mark.parametrize("stamp", ["soon", "September 2025", "2025-13-01 10:00", "2025-03-04 10:00 IST"])
def test_a_doubtful_time_matters_only_with_a_due_date(tmp_path, stamp):
    text = f"Timestamp,id,1a\n{stamp},7,1\n"
    assert stamp in read(tmp_path, "a.csv", text, need_times=True, zone=BERLIN)[0].reason
    assert read(tmp_path, "a.csv", text)[0].answers == {"line.b0": "1"}
