"""The way through a Moodle assignment, against a stand-in that follows Moodle's rules for uploads."""

import csv
import zipfile
from datetime import datetime, timedelta

import pytest

from tests.support import key_answers, read_csv, run, write_answers, write_csv, write_spec
from tests.workflow.conftest import LINE

HEADER = [
    "Identifier",
    "Full name",
    "ID number",
    "Grade",
    "Maximum grade",
    "Last modified (grade)",
    "Feedback comments",
]
DATE = "%A, %d %B %Y, %I:%M %p"


class Moodle:
    def __init__(self, first_number):
        self.now = datetime(2027, 1, 4, 9)
        self.students = {f"Participant {first_number + n}": f"s{n}" for n in (1, 2)}
        self.grades, self.modified, self.comments = {}, {}, {"s1": "<p>See me.</p>"}

    def touch(self, student):
        self.now += timedelta(hours=1)
        self.modified[student] = self.now

    def download(self, path):
        rows = [
            [number, f"Student {each}", each, self.grades.get(each, ""), "3.00", self._date(each), "See me."]
            for number, each in self.students.items()
        ]
        return write_csv(path, [HEADER, *rows])

    def _date(self, student):
        return self.modified[student].strftime(DATE) if student in self.modified else "-"

    def upload_zip(self, path):
        for name in zipfile.ZipFile(path).namelist():
            self.touch(self.students[f"Participant {name.split('_')[1]}"])

    def upload_grades(self, path):
        with path.open(encoding="utf-8-sig") as file:
            for row in csv.DictReader(file):
                student, date = self.students[row["Identifier"]], row["Last modified (grade)"]
                if student not in self.modified or (
                    date != "-" and datetime.strptime(date, DATE) >= self.modified[student]
                ):
                    self.grades[student] = f"{float(row['Grade']):.2f}"
                    self.comments[student] = row.get("Feedback comments", self.comments.get(student))
                    self.touch(student)


@pytest.fixture
def moodle(tmp_path):
    moodle = Moodle(700)
    run(
        "build",
        write_spec(tmp_path, LINE),
        "--roster",
        moodle.download(tmp_path / "first.csv"),
        "--out",
        tmp_path / "hw",
    )
    return moodle


def test_grades_arrive_after_the_sheets_and_replace_only_our_own(tmp_path, moodle):
    out, upload = tmp_path / "hw", tmp_path / "upload.csv"
    run("export", out, "--to", "moodle-zip", "--out", tmp_path / "sheets.zip")
    moodle.upload_zip(tmp_path / "sheets.zip")
    run("grade", out, write_answers(tmp_path / "answers.csv", key_answers(out)), "--no-pdf")
    for stale in ([], ["--gradebook", tmp_path / "first.csv"]):
        assert "Download this" in run("export", out, "--to", "moodle", "--out", upload, *stale, status=1)

    def deliver(*options):
        worksheet = moodle.download(tmp_path / "worksheet.csv")
        said = run("export", out, "--to", "moodle", "--out", upload, "--gradebook", worksheet, *options)
        moodle.upload_grades(upload)
        return said

    deliver()
    assert (moodle.grades, moodle.comments["s1"]) == ({"s1": "3.00", "s2": "3.00"}, "<p>See me.</p>")
    moodle.grades["s2"] = "1.50"
    run("override", out, "s1", "1a", "0")
    assert "--overwrite: s2" in deliver()
    assert moodle.grades == {"s1": "2.00", "s2": "1.50"}
    deliver("--overwrite")
    assert moodle.grades == {"s1": "2.00", "s2": "3.00"}
    moodle.grades["s1"] = "3.00"  # the appeal is taken back by hand
    deliver()
    assert moodle.grades["s1"] == "3.00"


def test_the_roster_serves_while_nothing_has_been_uploaded(tmp_path, moodle):
    out = tmp_path / "hw"
    run("grade", out, write_answers(tmp_path / "answers.csv", key_answers(out)), "--no-pdf")
    run("export", out, "--to", "moodle", "--out", tmp_path / "upload.csv")
    assert [row["Grade"] for row in read_csv(tmp_path / "upload.csv")] == ["3", "3"]


def test_another_assignments_worksheet_is_found_out(tmp_path, moodle):
    out, other = tmp_path / "hw", Moodle(900).download(tmp_path / "other.csv")
    zipped = ["export", out, "--to", "moodle-zip", "--out", tmp_path / "files.zip"]
    assert "another Moodle assignment than the roster" in run(*zipped, "--gradebook", other)
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as archive:
        answers = write_answers(tmp_path / "answers.csv", {"s1": key_answers(out)["s1"]})
        archive.write(answers, "Student s1_901_assignsubmission_file/answers.csv")
    run("grade", out, tmp_path / "submissions.zip")
    assert "another Moodle assignment than the submissions" in run(*zipped, "--what", "feedback", status=1)
    assert "another Moodle" not in run(*zipped, "--what", "feedback", "--gradebook", other)
