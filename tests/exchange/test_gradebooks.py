import csv
import io
import zipfile
from decimal import Decimal

import openpyxl
import pytest

from grader.errors import GraderError
from grader.exchange.gradebooks import write_gradebook
from grader.exchange.moodle_feedback import feedback_zip, participants
from grader.exchange.workbook import xlsx_bytes
from tests.exchange.samples import ROSTERS, directory

CLASS = directory("plain_excel_semicolon.csv")
SCORES = {"00123456": "17.5", "20481209": "0", "20481102": ""}
CANVAS = (ROSTERS / "canvas_gradebook.csv").read_bytes()
WORKSHEET = (ROSTERS / "moodle_offline_worksheet.csv").read_bytes()


def export(system, source, scores=SCORES, title="Homework 2: regression", max_score="20", **more):
    content = source if isinstance(source, bytes) else (ROSTERS / source).read_bytes()
    return write_gradebook(system, content, "export.csv", scores, CLASS, title=title, max_score=max_score, **more)


def lines(gradebook):
    return gradebook.content.decode("utf-8-sig").splitlines()


@pytest.mark.parametrize(
    ("system", "source", "expected"),
    [
        (
            "canvas",
            "canvas_gradebook.csv",
            [
                "Student,ID,SIS User ID,SIS Login ID,Section,Homework 2 (50102)",
                '"Álvarez Muñoz, José",41007,00123456,jalvarez@example.edu,STAT 101-01,17.5',
                '"Smith, Alex",41064,20481209,asmith2@example.edu,STAT 101-02,0',
            ],
        ),
        (
            "canvas",
            "plain_excel_semicolon.csv",
            [
                "Student,ID,SIS User ID,SIS Login ID,Section,Homework 2: regression",
                "Points Possible,,,,,20",
                '"Álvarez Muñoz, José",,00123456,jalvarez@example.edu,1,17.5',
                ",,20481209,asmith2@example.edu,2,0",
            ],
        ),
        (
            "blackboard",
            "blackboard_gradecenter.xls",
            [
                '"Last Name","First Name","Username","Student ID","Homework 2 [Total Pts: 20 Score] |880102"',
                '"Álvarez Muñoz","José","jalvarez","00123456","17.5"',
                '"Smith","Alex","asmith2","20481209","0"',
            ],
        ),
        (
            "brightspace",
            "brightspace_grades.csv",
            [
                "OrgDefinedId,Username,Homework 2 Points Grade,End-of-Line Indicator",
                "#00123456,#jalvarez,17.5,#",
                "#20481209,#asmith2,0,#",
            ],
        ),
        (
            "moodle",
            "moodle_participants.csv",
            ["Email address,Homework 2: regression", "jalvarez@example.edu,17.5", "asmith2@example.edu,0"],
        ),
    ],
)
def test_what_each_system_imports(system, source, expected):
    gradebook = export(system, source)
    assert lines(gradebook) == expected
    assert (list(gradebook.written), gradebook.unmatched) == (["00123456", "20481209"], [])


@pytest.mark.parametrize(
    "headings",
    [["Identifier", "Grade", "Last modified (grade)"], ["Identifier", "Bewertung", "Zuletzt geändert (Bewertung)"]],
)
def test_moodles_worksheet_goes_back_without_its_comments(headings):
    source = WORKSHEET.replace(b",Grade,", f",{headings[1]},".encode())
    gradebook = export("moodle", source.replace(b"Last modified (grade)", headings[2].encode()), column=headings[1])
    assert list(csv.reader(lines(gradebook))) == [
        headings,
        ["Participant 70314", "8.75", "-"],
        ["Participant 70313", "0.00", "-"],
    ]
    assert "out of 10.00 and the assignment out of 20" in gradebook.notes[0]


def test_an_unreadable_maximum_never_leaves_scores_unscaled():
    assert list(csv.reader(lines(export("moodle", WORKSHEET.replace(b",10.00,Yes", b",n/a,Yes", 1)))))[1][1] == "8.75"
    with pytest.raises(GraderError, match="no maximum grade"):
        export("moodle", WORKSHEET.replace(b",10.00,Yes", b",n/a,Yes"))


def test_a_locked_grade_is_left_alone():
    gradebook = export("moodle", WORKSHEET.replace(b"Yes", b"No", 1))
    assert (list(gradebook.written), gradebook.unmatched) == (["20481209"], [])
    assert "Locked in Moodle, and left so: 00123456." in gradebook.notes


def test_excused_replaced_and_absent_students_are_reported():
    source = CANVAS.replace(b"101-01,8.50", b"101-01,EX")
    gradebook = export("canvas", source, {"00123456": "1", "20481102": "2", "gone": "3"}, "homework 1", "10")
    assert (list(gradebook.written), gradebook.unmatched) == (["20481102"], ["gone"])
    assert gradebook.notes[1:] == [
        "Excused in the gradebook, and left so: 00123456.",
        "The import will replace a different grade for: 20481102.",
    ]


def test_choosing_the_column():
    twins = CANVAS.replace(b"Homework 1 (", b"Homework 2 (")
    with pytest.raises(GraderError, match=r"several columns.*\(50101\).*\(50102\)"):
        export("canvas", twins)
    assert lines(export("canvas", twins, column="Homework 2 (50101)"))[1].endswith(",8.75")
    with pytest.raises(GraderError, match="no column for “Homewrok”"):
        export("canvas", CANVAS, column="Homewrok")
    assert lines(export("canvas", CANVAS, title="Homework 12"))[0].endswith(",Homework 12")


@pytest.mark.parametrize(
    ("system", "source", "message"),
    [
        ("blackboard", "plain_excel_semicolon.csv", "no Username"),
        ("canvas", b"id\n1\n", "None of the students"),
    ],
)
def test_what_is_missing_is_named(system, source, message):
    with pytest.raises(GraderError, match=message):
        export(system, source)


def test_moodles_feedback_zip():
    student = participants(WORKSHEET, "worksheet.csv", CLASS)["20481133"]
    archive = zipfile.ZipFile(io.BytesIO(feedback_zip([(student, [("feedback.pdf", b"%PDF-")])])))
    assert archive.read("Siobhán O Brien_70312_assignsubmission_file_feedback.pdf") == b"%PDF-"
    with pytest.raises(GraderError, match="grading worksheet"):
        feedback_zip([(CLASS.students["20481133"], [])])


def test_workbook_keeps_text_and_numbers_apart():
    content = xlsx_bytes({"Grades": (["id", "answer", "score"], [["007", "=1+1", Decimal("-1.5")]])})
    cells = openpyxl.load_workbook(io.BytesIO(content))["Grades"][2]
    assert [(cell.value, cell.data_type) for cell in cells] == [("007", "s"), ("=1+1", "s"), (-1.5, "n")]


@pytest.mark.parametrize("printed", ["20.000", "20,00", "20"])
def test_a_maximum_in_any_notation_is_not_rescaled(printed):
    gradebook = export("moodle", WORKSHEET.replace(b",10.00,Yes", f',"{printed}",Yes'.encode()))
    assert list(csv.reader(lines(gradebook)))[1][1] == "17.5"
