import pytest

from grader.errors import GraderError
from grader.exchange.identity import Identity
from grader.exchange.matching import Directory, Match
from grader.people import Student
from tests.exchange.samples import directory

CLASS = directory(codes={"ABCD-EFGH": "20481102", "JKMN-PQRS": "20481140"})
SHEET = ("ABCD-EFGH",)


@pytest.mark.parametrize(
    ("identity", "match"),
    [
        (Identity(ids=(" 2048 1102",)), Match("20481102")),
        (Identity(emails=("ZMuller@Example.edu",)), Match("20481102")),
        (Identity(ids=("123456",)), Match("00123456")),
        (Identity(ids=("20481102",), emails=("zoe@example.org",), name="Zo"), Match("20481102")),
        (Identity(name="muller, zoe"), Match("20481102")),
        (Identity(ids=("20481209",), name="Alex Smith"), Match("20481209")),
        (Identity(ids=("abcd efgh",)), Match("20481102", "ABCD-EFGH")),
        (Identity(codes=("STAT-2345", *SHEET), file_names=("20481140",)), Match("20481102", "ABCD-EFGH")),
        (Identity(codes=SHEET, moodle_id="1", uploader="Zoë Müller"), Match("20481102", "ABCD-EFGH")),
    ],
)
def test_matches(identity, match):
    assert CLASS.match(identity) == match


@pytest.mark.parametrize(
    ("identity", "reason", "candidates"),
    [
        (Identity(name="Alex Smith"), "more than one", {"20481140", "20481209"}),
        (Identity(ids=("20481290",)), "nobody", {"20481209"}),
        (Identity(ids=("999",), name="Zoë Müller"), "nobody", {"20481102"}),
        (Identity(ids=("20481102",), emails=("asmith@example.edu",)), "different", {"20481102", "20481140"}),
        (Identity(ids=("20481102",), name="Priya van der Berg"), "different", {"20481102", "20481251"}),
        (Identity(codes=("WXYZ-WXYZ",), uploader="müllerzoë"), "not issued", {"20481102"}),
        (Identity(codes=SHEET, canvas_id="41013"), "different", {"20481102", "20481140"}),
        (Identity(codes=SHEET, canvas_id="5"), "not on the roster", {"20481102"}),
        (Identity(codes=(*SHEET, "JKMN-PQRS")), "different", {"20481102", "20481140"}),
        (Identity(file_names=("homework",)), "nothing says", set()),
    ],
)
def test_doubts(identity, reason, candidates):
    found = CLASS.match(identity)
    assert reason in found.reason
    assert {student.id for student in found.candidates} >= candidates


def test_lost_zeros_match_only_where_one_student_fits():
    twins = Directory([Student("007"), Student("07")])
    assert twins.match(Identity(ids=("07",))) == Match("07")
    assert len(twins.match(Identity(ids=("7",))).candidates) == 2


def test_find():
    assert CLASS.find("Priya van der Berg").id == "20481251"
    with pytest.raises(GraderError, match=r"Did you mean Zoë Müller \(20481102\)"):
        CLASS.find("zmuler")
    with pytest.raises(GraderError, match="more than one"):
        CLASS.find("alex smith")
