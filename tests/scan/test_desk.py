"""Confirming readings, a student's own upload, and what feedback shows."""

import pickle
from datetime import UTC, datetime

import pikepdf
import pytest

import grader
from grader.api.scanning import confirm, hand_in_pages, read_upload, readings
from grader.errors import GraderError
from tests.scan.conftest import held
from tests.scan.simulated import Sheet

ON_TIME, LATE = datetime(2027, 1, 15, 9, tzinfo=UTC), datetime(2027, 1, 16, 9, tzinfo=UTC)


def upload(pile, student, *pages, time=ON_TIME):
    read = read_upload(pile.out, "mine.pdf", pile.scan(*pages).read_bytes())
    return hand_in_pages(pile.out, student, pickle.loads(pickle.dumps(read)), time)


def test_readings_are_listed_until_a_person_has_dealt_with_them(pile):
    pile.grade(pile.scan(pile.sheet("s1", b="99.9", c="").pages[0]))
    listed = readings(pile.out)
    assert [(each.student, each.label, each.text, each.state) for each in listed] == [
        ("s1", "1a", pile.key("s1")["1a"], "credited"),
        ("s1", "1b", "99.9", "pending"),
        ("s1", "1c", "", "blank"),
    ]
    assert confirm(pile.out, {(listed[0].entry, "1a"): "", (listed[0].entry, "1b"): "99.9"}, by="Ada") == []
    assert pile.verdicts("s1")[:3] == ["blank", "wrong", "blank"]
    assert pile.marks("s1")["1b"].files == (listed[1].crop,)
    last = grader.log(pile.out)[-1]
    assert (last.author, [(each.before, each.after) for each in last.effects]) == ("Ada", [(1, 0)])
    grader.override(pile.out, "s1", "1c", 1)
    assert readings(pile.out) == []


def test_confirmed_answers_follow_through(pile):
    key = {label: float(text) for label, text in pile.key("s1").items()}
    slope, intercept = key["1b"] + 0.3, key["1c"] - 0.3 * key["1a"]
    pile.grade(pile.scan(pile.sheet("s1", b=f"{slope:.3f}", c=f"{intercept:.3f}").pages[0]))
    assert pile.verdicts("s1")[:3] == ["correct", "pending", "pending"]
    confirm(pile.out, {(each.entry, each.label): each.text for each in readings(pile.out)})
    assert pile.verdicts("s1")[:3] == ["correct", "wrong", "follow_through"]


def test_another_persons_word_stands_and_each_can_be_undone_alone(pile):
    pile.grade(pile.scan(pile.sheet("s1", a="1.5", b="99.9").pages[0]))
    first, second = ((each.entry, each.label) for each in readings(pile.out)[:2])
    confirm(pile.out, {first: "1.5"}, by="Ada")
    adas = grader.log(pile.out)[-1].number
    assert confirm(pile.out, {first: "7.5", second: "99.9"}, by="Bo") == [first]
    assert pile.marks("s1")["1a"].submitted == "1.5"
    grader.undo(pile.out, adas)
    assert pile.verdicts("s1")[:2] == ["pending", "wrong"]
    assert confirm(pile.out, {second: "99.4"}, by="Bo") == []
    assert pile.marks("s1")["1b"].submitted == "99.4"
    with pytest.raises(GraderError, match="no scanned box"):
        confirm(pile.out, {(first[0], "2a"): "1"})


def test_an_upload_counts_only_the_students_own_pages(pile):
    told = upload(pile, "s1", pile.sheet("s1").pages[0], pile.sheet("s2").pages[0])
    assert told[0] == "Page 1 of your sheet is handed in."
    assert "not from your sheet" in told[1]
    assert pile.verdicts("s1")[:3] == ["correct"] * 3
    assert grader.result(pile.out, "s2").status == "missing"
    assert {each.student.id for each in held(pile.grade())} == {"s1"}


def test_a_late_second_upload_costs_only_what_it_changes(pile):
    upload(pile, "s1", pile.sheet("s1", b="99.9").pages[0])
    upload(pile, "s1", Sheet(pile.out, "s1", seed=1).fill(pile.key("s1") | {"1c": ""}).pages[0], time=LATE)
    assert [each.points for each in pile.marks("s1").values()][:3] == [1, 0.5, 1]


def test_an_uploaded_sheet_that_was_filled_in_on_screen_is_read(pile):
    with pikepdf.open(pile.out / "sheets" / "s1.pdf") as pdf:
        pdf.Root.AcroForm.Fields[0].V = pile.key("s1")["1a"]
        pdf.save(pile.home / "typed.pdf")
    hand_in_pages(pile.out, "s1", read_upload(pile.out, "typed.pdf", (pile.home / "typed.pdf").read_bytes()), ON_TIME)
    assert pile.verdicts("s1")[:3] == ["correct", "blank", "blank"]


def test_a_damaged_upload_is_refused_by_name(pile):
    with pytest.raises(GraderError, match=r"mine\.jpg: it is damaged"):
        read_upload(pile.out, "mine.jpg", b"not a photo")


def test_feedback_shows_the_writing_and_survives_files_that_are_no_images(pile):
    def pictures():
        (feedback := pile.out / "results" / "feedback" / "s1.pdf").unlink(missing_ok=True)
        pile.grade(pdf=True)
        with pikepdf.open(feedback) as pdf:
            return len(pdf.pages[0].Resources.XObject)

    pile.grade(pile.scan(*pile.sheet("s1").pages))
    assert pictures() == 7
    marks = pile.marks("s1")
    (pile.out / "handed-in" / marks["1a"].files[0]).unlink()
    (pile.out / "handed-in" / marks["1b"].files[0]).write_bytes(b"%PDF-1.4 and no more")
    assert pictures() == 5
