from decimal import Decimal

import pytest

from grader.errors import GraderError
from grader.exchange.tables import read_table
from grader.exchange.writing import csv_bytes, safe_name
from tests.exchange.samples import ods, ods_row, xlsx


@pytest.mark.parametrize(
    ("text", "header", "rows"),
    [
        ("x,y\n1,2\n\n3,4\n", ["x", "y"], {2: ["1", "2"], 4: ["3", "4"]}),
        ("Heights, 2025\nx;y\n1,5;2,5\n", ["x", "y"], {3: ["1,5", "2,5"]}),
        ("Heights\nx\n1,5\n2,5\n", ["x"], {3: ["1,5"], 4: ["2,5"]}),
        ('a,b\n"one\ntwo",3\nfour\n', ["a", "b"], {2: ["one\ntwo", "3"], 4: ["four", ""]}),
    ],
)
def test_any_table(text, header, rows):
    table = read_table(text.encode(), "data.csv")
    assert (table.header, {row.line: row.cells for row in table.rows}) == (header, rows)


def test_required_columns():
    assert read_table(b"Note\nStudent ID;Due\n7;Friday\n", "more.csv", ["student_id", "due"]).column("due") == 1
    with pytest.raises(GraderError, match="student_id, due"):
        read_table(b"who,when\n7,Friday\n", "more.csv", ["student_id", "due"])


def test_formulas_are_guarded_and_numbers_are_not():
    written = csv_bytes(["a", "b", "c", "d"], [["=1+1", "-1.5", Decimal("1E-7"), None]])
    assert written == b"\xef\xbb\xbfa,b,c,d\r\n'=1+1,-1.5,0.0000001,\r\n"


@pytest.mark.parametrize("text", ["=A1", "'=A1", "'-1", "-8/5", "@home", "+a", '="7"', "-", "'t Hooft", 'a,"b"'])
def test_the_guard_is_undone(text):
    assert read_table(csv_bytes(["id", "answer"], [["7", text]]), "t.csv", ["id"]).rows[0].cells == [
        "7",
        text,
    ]


def test_safe_names():
    for ordinary in ("00123456", "a.b+c@example.edu", "ABCD-EFGH", "zoë_1"):
        assert safe_name(ordinary) == ordinary
    awkward = ["a/b", "a\\b", "a:b", "a b", "..", "", "CON", "nul.x", "x.", "-rf", "é" * 300, "é" * 301]
    names = [safe_name(text) for text in awkward]
    assert len(set(names)) == len(awkward)
    assert all("~" in name and len(name.encode()) < 120 and not set(name) & set("/\\: ") for name in names)
    assert names[6].startswith("_CON~")


def test_a_distant_cell_is_refused_before_it_is_loaded():
    far = '<table:table-row table:number-rows-repeated="900000"><table:table-cell/></table:table-row>'
    for content in (
        xlsx([["x"]], lambda sheet: sheet.cell(1048576, 16384, 1)),
        ods(ods_row("x") + far + ods_row("y")),
    ):
        with pytest.raises(GraderError, match="over the limit"):
            read_table(content, "far")
    assert read_table(ods(ods_row("x") + ods_row("1") + far), "padded").rows[0].cells == ["1"]
