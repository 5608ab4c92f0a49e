import csv
import io
import zipfile

import openpyxl
import pytest

from grader.files import decode
from tests.support import ROOT, grades, key_answers, read_csv, run, write_answers, write_csv, write_spec
from tests.workflow.conftest import LINE

ROSTERS = ROOT / "tests" / "exchange" / "rosters"
EXPORTS = {
    "canvas": ("canvas_gradebook.csv", "SIS User ID", "00123456", "Homework 1 (50101)"),
    "moodle": ("moodle_offline_worksheet.csv", "Identifier", "Participant 70314", "Grade"),
    "blackboard": (
        "blackboard_gradecenter.xls",
        "Username",
        "jalvarez",
        "Homework 1 [Total Pts: 10 Score] |880101",
    ),
    "brightspace": ("brightspace_grades.csv", "OrgDefinedId", "#00123456", "Homework 1 Points Grade"),
}
OUT_OF_TEN = LINE.replace("[xbar, b1, b0]", "[{id: xbar, points: 2}, {id: b1, points: 5}, {id: b0, points: 3}]")


@pytest.fixture
def send(smtp, monkeypatch):
    monkeypatch.setenv("GRADER_SMTP_PASSWORD", smtp.password)
    login = ["--host", smtp.host, "--port", smtp.port, "--user", smtp.user, "--from", "teacher@example.edu"]
    return lambda out, *options, status=0: run("send", out, *options, *login, "--per-minute", 60_000, status=status)


def attachments(message):
    return {part.get_filename(): part.get_content() for part in message.iter_attachments()}


@pytest.mark.parametrize("system", EXPORTS)
def test_from_roster_to_gradebook(tmp_path, smtp, send, system):
    roster, key_column, identifier, grade_column = EXPORTS[system]
    out, book = tmp_path / "hw", tmp_path / "book.csv"
    run("build", write_spec(tmp_path, OUT_OF_TEN), "--roster", ROSTERS / roster, "--out", out)
    # Blackboard's export has no addresses.
    send(out, "sheets", "--confirm", *(["--domain", "example.edu"] if system == "blackboard" else []))
    assert len(set(smtp.recipients)) == 8
    first = smtp.received[smtp.recipients.index("jalvarez@example.edu")][1]
    assert attachments(first) == {"00123456.pdf": (out / "sheets" / "00123456.pdf").read_bytes()}

    key = key_answers(out)
    answers = {"123456": key["00123456"] | {"p.b0": "9999"}, "20481102": key["20481102"] | {"p.b0": "?"}}
    run("grade", out, write_answers(tmp_path / "answers.csv", answers), "--no-pdf")
    assert "Held back as incomplete" in run("export", out, "--to", system, "--out", book)
    rows = {row[key_column]: row for row in csv.DictReader(io.StringIO(decode(book.read_bytes())))}
    assert float(next(cell for name, cell in rows[identifier].items() if name.startswith(grade_column))) == 7
    assert len(rows) == 1


def test_sending_is_a_preview_until_confirmed_and_resumes_without_repeats(course, smtp, send):
    course.build(students=4, options=())
    assert "4 letters to send" in send(course.out)
    assert not smtp.received
    smtp.refuse.add("s2@example.edu")
    smtp.drop_after_data.add("s3@example.edu")
    output = send(course.out, "--confirm", status=1)
    assert "No such user" in output
    assert "may or may not have arrived" in output
    smtp.refuse.clear()
    send(course.out, "--confirm", status=1)
    assert sorted(smtp.recipients) == [f"s{n}@example.edu" for n in (1, 2, 3, 4)]
    send(course.out, "--confirm", "--again", "--student", "s3")
    assert smtp.recipients[4:] == ["s3@example.edu"]


def test_a_key_in_the_place_of_a_sheet_is_never_sent(course, smtp, send):
    course.build(options=())
    (course.out / "keys" / "s3.pdf").replace(course.out / "sheets" / "s3.pdf")
    assert "not as it was written" in send(course.out, "--confirm", status=1)
    assert not smtp.received


def test_what_arrives_after_solutions_were_sent_goes_to_review(course, smtp, send):
    course.build()
    course.grade({"s1": course.key["s1"] | {"p.b0": "9999"}})
    assert "grader grade" in send(course.out, "feedback", "--confirm", status=1)
    run("grade", course.out)
    send(course.out, "feedback", "--confirm")
    assert smtp.recipients == ["s1@example.edu"]
    course.grade({"s1": course.key["s1"]})
    (held,) = read_csv(course.out / "results" / "review.csv")
    assert "after worked solutions were sent" in held["reason"]
    assert (grades(course.out)["s1"]["score"], grades(course.out)["s1"]["status"]) == ("2", "incomplete")
    assert "2 -> 3" in run("assign", course.out, held["item"], "accept")


def test_files_for_a_mail_merge_for_moodle_and_for_a_workbook(tmp_path):
    out = tmp_path / "hw"
    run(
        "build",
        write_spec(tmp_path, LINE),
        "--roster",
        ROSTERS / "moodle_offline_worksheet.csv",
        "--out",
        out,
    )
    run("export", out, "--to", "mail-merge", "--out", tmp_path / "merge.csv")
    first = read_csv(tmp_path / "merge.csv")[0]
    assert (first["email"], first["attachment"]) == (
        "jalvarez@example.edu",
        str(out / "sheets" / "00123456.pdf"),
    )
    run("export", out, "--to", "moodle-zip", "--out", tmp_path / "sheets.zip")
    with zipfile.ZipFile(tmp_path / "sheets.zip") as archive:
        assert "José Álvarez Muñoz_70314_assignsubmission_file_00123456.pdf" in archive.namelist()
    run("grade", out, write_answers(tmp_path / "answers.csv", key_answers(out)), "--no-pdf")
    run("export", out, "--to", "xlsx", "--out", tmp_path / "grades.xlsx")
    assert [cell.value for cell in openpyxl.load_workbook(tmp_path / "grades.xlsx")["Grades"][2]][:3] == [
        "00123456",
        "José Álvarez Muñoz",
        3,
    ]


def test_an_export_replaces_only_an_earlier_export(course):
    course.build()
    course.grade(course.key)
    for _ in range(2):
        run("export", course.out, "--to", "xlsx", "--out", course.home / "grades.xlsx")
    mine = write_csv(course.home / "mine.csv", [["mine"]])
    assert "not an earlier export" in run("export", course.out, "--to", "xlsx", "--out", mine, status=1)
    assert mine.read_text().strip() == "mine"


def test_a_corrected_address_or_sheet_is_sent_again(course, smtp, send):
    course.build(options=())
    send(course.out, "--confirm")
    roster = course.home / "roster.csv"
    roster.write_text(roster.read_text().replace("s2@", "second@"))
    run("build", course.home / "spec.yaml", "--roster", roster, "--out", course.out)
    send(course.out, "--confirm", "--subject", "For {name}")
    assert (smtp.recipients[3:], smtp.received[3][1]["Subject"]) == (
        ["second@example.edu"],
        "For Student Number2",
    )
    course.build(LINE.replace("'{{ table", "'Mended: {{ table"), options=())
    assert "3 students changed since" in send(course.out)


def test_an_address_that_always_drops_the_connection_holds_up_nobody(course, smtp, send):
    course.build(options=())
    smtp.drop_before_data["s2@example.edu"] = 99
    assert "Not sent to Student Number2" in send(course.out, "--confirm", status=1)
    assert smtp.recipients == ["s1@example.edu", "s3@example.edu"]


def test_an_export_needs_a_fitting_name_outside_the_sheets(course):
    course.build()
    assert "is a .xlsx file" in run("export", course.out, "--to", "xlsx", "--out", course.home / "a.csv")
    assert "among the sheets" in run(
        "export", course.out, "--to", "xlsx", "--out", course.out / "sheets/a.xlsx", status=1
    )
