import pytest

from grader.errors import GraderError
from grader.exchange.roster import read_roster
from grader.people import Student
from tests.exchange.samples import ROSTERS, ods, ods_row, xlsx

CLASS = {
    "00123456": "José Álvarez Muñoz",
    "20481102": "Zoë Müller",
    "20481177": "Thị Lan Nguyễn",
    "20481133": "Siobhán O'Brien",
    "20481140": "Alex Smith",
    "20481209": "Alex Smith",
    "20481251": "Priya van der Berg",
    "20481198": "小明 王",
}


@pytest.fixture
def roster(tmp_path):
    def read(content, **columns):
        path = tmp_path / "class.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_roster(path, columns)

    return read


@pytest.mark.parametrize("path", sorted(ROSTERS.glob("*_*")), ids=lambda path: path.name)
def test_every_system_gives_the_same_class(path):
    assert {student.id: student.name for student in read_roster(path).students} == CLASS


def test_canvas_keeps_every_identifier_and_explains_what_it_skips():
    found = read_roster(ROSTERS / "canvas_gradebook.csv")
    email = "zmuller@example.edu"
    assert found.students[1] == Student("20481102", "Zoë Müller", "Müller, Zoë", "STAT 101-02", email, email, "41022")
    assert found.skipped == [
        "canvas_gradebook.csv, row 2: no name or id",
        "canvas_gradebook.csv, row 3: “Points Possible” is not a student",
        "canvas_gradebook.csv, row 12: Canvas's test student",
    ]


@pytest.mark.parametrize(
    "content",
    [
        "student_id,name\n007,Zoë Müller\n",
        "STUDENT ID;NAME\r\n007;Zoë Müller\r\n;\r\n".encode("cp1252"),
        "Student ID\tName\r007\tZoë Müller".encode("utf-16"),
        'Class list, autumn\n\n student_id , name \n="007", "Zoë  Müller"\nTotal,1\nExported on Monday\n',
        "sep=;\nid;Name;First name\n007;Müller;Zoë\n",
        xlsx([["Class list"], [], [None, "ID", "Name"], [None, "007", "Zoë Müller"]]),
        ods(ods_row("id", "name") + ods_row("007", "Zoë Müller")),
    ],
    ids=range(7),
)
def test_the_way_it_was_saved_does_not_matter(roster, content):
    assert [(student.id, student.name) for student in roster(content).students] == [("007", "Zoë Müller")]


def test_headers_in_another_language(roster):
    text = "Matrikelnummer;Vorname;Nachname\n7;Zoë;Müller\n"
    found = roster(text, id="matrikelnummer", first_name="Vorname", last_name="Nachname")
    assert found.students == [Student("7", "Zoë Müller", "Müller, Zoë")]


def test_the_id_falls_back_row_by_row(roster):
    found = roster("id,username,email\n1,a,a@example.edu\n,b,b@example.edu\n,,c@example.edu\n")
    assert [student.id for student in found.students] == ["1", "b", "c@example.edu"]


def test_students_who_resemble_other_rows_are_kept(roster):
    found = roster("name,id\nTest Student,1\nSum,2\nMean,3\n")
    assert [student.id for student in found.students] == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\nab1,Ann\nAB1,Bo\n", "row 3: the id 'AB1' is also in row 2"),
        ("id,name\n1,Ann\n,Bo\n", "row 3: Bo has no id"),
        ("id,name\n1,Lee, Ann\n", "row 2: it has 3 cells where the header has 2"),
        ('id,name\n1,"Ann\n2,Bo\n', "row 2: a quotation mark is not closed"),
        ("id,name\n2.04811E+11,Ann\n", "has rounded the id"),
        ("Matrikel,Name\n1,Ann\n", "--column id=HEADING"),
        ("id,name\n1,Ann\nid,name,email\n2,Bo,bo@example.edu\n", "second header"),
        ("id,name\n", "lists no students"),
        ("", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x81\x8d", "neither text nor a workbook"),
    ],
)
def test_mistakes_are_named(roster, content, message):
    with pytest.raises(GraderError, match=message):
        roster(content)


def test_a_wrong_column_option_lists_the_columns(roster):
    with pytest.raises(GraderError, match="Its columns are: id, Vorname"):
        roster("id,Vorname\n1,Ann\n", name="Name")
