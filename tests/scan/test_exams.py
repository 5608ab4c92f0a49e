"""Covers, name boxes, and room for an essay over several pages."""

import random
from contextlib import closing
from dataclasses import replace

import pikepdf
import pypdfium2
import pytest

import grader
from grader.api.opening import open_assignment
from grader.documents.papers import Papers, printer
from grader.scan import pen
from tests.scan.conftest import LINE, Pile, held
from tests.scan.simulated import Sheet
from tests.support import key_answers, write_roster, write_spec


@pytest.fixture
def exam(tmp_path):
    pile = Pile(tmp_path)
    grader.build(write_spec(tmp_path, LINE, duration="90 minutes"), pile.out, copies=2, workers=1)
    return pile


def texts(content):
    with closing(pypdfium2.PdfDocument(content)) as pdf:
        return [page.get_textpage().get_text_bounded() for page in pdf]


def test_the_cover_has_the_terms_and_every_page_the_version(exam):
    with open_assignment(exam.out, "read") as assignment:
        papers, press = (
            Papers(assignment.layout, next(iter(assignment.handouts.values()))),
            printer(assignment.layout.spec),
        )
        sheet, key = (texts(press.pdf(replace(each, version="C"))) for each in (papers.sheet(), papers.key()))
    assert all(words in sheet[0] for words in ("Homework 1", "90 minutes", "3 points", "Name", "Student ID"))
    assert ["Problem 1" in each for each in sheet] == [False, True]
    assert all("Version C" in page for page in sheet + key)


def test_a_written_id_arrives_with_its_crop_and_the_cover_of_a_copy_is_needed(exam):
    copy = next(iter(key_answers(exam.out)))
    cover, questions = Sheet(exam.out, copy).fill({"id": "20270358", "1a": "5"}).pages
    assert "page 1 is missing" in held(exam.grade(exam.scan(questions)))[0].reason
    assert held(exam.grade(exam.scan(cover))) == []
    entry = exam.entries()[-1]
    assert (entry.student, entry.identity.ids, entry.files.keys()) == (copy, ("20270358",), {"page", "name", "id"})


def test_a_typed_name_and_id_stay_with_their_copy_even_beside_a_roster(exam):
    copy = next(iter(key_answers(exam.out)))
    with pikepdf.open(exam.out / "sheets" / f"{copy}.pdf") as pdf:
        for field, text in zip(pdf.Root.AcroForm.Fields, ("Student Number2", "s2", "5"), strict=False):
            field.V = text
        pdf.save(exam.home / "filled.pdf")
    grader.build(exam.home / "spec.yaml", exam.out, roster=write_roster(exam.home), pdf=False)
    exam.grade(exam.home / "filled.pdf")
    (entry,) = exam.entries()
    assert (entry.student, entry.state) == (copy, "counted")
    assert (entry.identity.name, entry.identity.ids) == ("Student Number2", ("s2",))


def test_a_named_cover_may_be_missing_but_not_the_second_page_of_an_essay(tmp_path):
    pile = Pile(tmp_path)
    pile.build("ask: [{id: why, type: manual, prompt: Explain., answer: Because., space: 40}]", cover=True)
    *_, first, second = Sheet(pile.out, "s1").pages
    pen.write(first, (400, 600, 900, 670), "1.25", random.Random(1))
    (item,) = held(pile.grade(pile.scan(first)))
    assert "is missing" in item.reason
    assert held(pile.grade(pile.scan(second))) == []
    assert len(pile.marks("s1")["1a"].files) == 2


def test_a_page_without_boxes_matters_while_a_box_is_empty(tmp_path):
    pile = Pile(tmp_path)
    pile.build(LINE, cover=True)
    full, partly = (Sheet(pile.out, each).fill({"1a": "1", "1b": "2"}).pages for each in ("s1", "s2"))
    pen.write(full[0], (400, 1600, 900, 1670), "1.25", random.Random(1))
    (item,) = held(pile.grade(pile.scan(*full, partly[1])))
    assert ["writing elsewhere" in pile.marks("s1")["1c"].review, "page 1 is missing" in item.reason] == [True, True]
    grader.submit(pile.out, "s1", {"1c": "1.25"})
    assert held(pile.grade(pile.scan(partly[0]))) == []
    assert pile.marks("s1")["1c"].review == ""


def test_the_pages_of_a_photocopy_can_be_given_to_a_second_student(exam):
    grader.build(exam.home / "spec.yaml", exam.out, roster=write_roster(exam.home), pdf=False)
    copy = next(iter(key_answers(exam.out)))
    pages = [page for text in ("5", "6") for page in Sheet(exam.out, copy).fill({"id": text, "1a": text}).pages]
    grades = exam.grade(exam.scan(*pages))
    assert "two students may have used it" in next(each.reason for each in grades.review if each.kind == "copy")
    for item in held(grades):
        grader.assign(exam.out, item.item, "s2")
    grader.assign(exam.out, copy, "s1")
    assert [exam.marks(each)["1a"].submitted for each in ("s1", "s2")] == ["5", "6"]


def test_a_themes_narrow_margins_leave_room_for_the_codes(tmp_path):
    (tmp_path / "theme").mkdir()
    (tmp_path / "theme" / "style.css").write_text("@page { margin: 12mm 8mm }")
    pile = Pile(tmp_path)
    pile.build(LINE, paper="letter")
    sheet = Sheet(pile.out, "s1")
    assert sheet.find("1a")[1].region[0] == pytest.approx(56.7)
    pile.grade(pile.scan(sheet.write("1a", pile.key("s1")["1a"]).pages[0]))
    assert pile.verdicts("s1") == ["correct", "blank", "blank"]
