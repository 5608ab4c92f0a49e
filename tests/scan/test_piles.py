"""Every page is accounted for, whatever it comes in."""

import io
import random
import zipfile

import numpy as np
import pikepdf
import pytest
from PIL import Image, ImageDraw, ImageOps

import grader
from grader.scan import pen
from grader.scan.model import INSTALL
from tests.scan.conftest import KINDS, LINE, Pile, held
from tests.scan.simulated import POINT, Sheet, photographed, saved, scanned
from tests.scan.test_images import huge_png
from tests.support import write_answers

RIGHT = ["correct"] * 3


def test_a_shuffled_pile_is_marked_and_its_blank_backs_are_skipped(pile):
    one, two = pile.sheet("s1").tick("2b", 1).tick("2c", 0, 2), pile.sheet("s2", b="99.9", c="").tick("2b", 0)
    back = Image.blend(Image.new("L", one.pages[0].size, 255), ImageOps.mirror(one.pages[0]), 0.1)
    scan = pile.scan(two.pages[1], one.pages[0], back, two.pages[0], one.pages[1])
    grades = pile.grade(scan)
    assert pile.verdicts("s1") == [*["correct"] * 6, "pending"]
    assert pile.verdicts("s2") == ["correct", "pending", "blank", "correct", "pending", "blank", "pending"]
    assert (held(grades), grades.intake.skipped) == ([], [f"{scan.name}: 1 blank page"])
    crop = pile.marks("s2")["1b"].files[0]
    assert f"handed-in/{crop}" in (pile.out / "results" / "review.csv").read_text("utf-8")
    assert all((pile.out / "handed-in" / each.files["page"][0]).is_file() for each in pile.entries())


def test_the_same_pile_again_is_not_read_and_changes_nothing(pile, monkeypatch):
    scan = pile.scan(pile.sheet("s1").pages[0], Image.new("L", (1700, 2400), 255))
    pile.grade(scan)
    before = pile.entries(), len(grader.log(pile.out))
    monkeypatch.setattr("grader.api.piles.read_pages", None)
    assert pile.grade(scan).intake.repeated == 2
    assert (pile.entries(), len(grader.log(pile.out))) == before


def test_a_dry_run_keeps_nothing(pile):
    grades = pile.grade(pile.scan(pile.sheet("s1").pages[0]), dry_run=True)
    assert (grades.students[0].score, pile.entries(), (pile.out / "handed-in").exists()) == (3, [], False)


def test_photos_and_a_tiff_in_a_folder(pile):
    (photos := pile.home / "photos").mkdir()
    chance = random.Random(5)
    saved([photographed(pile.sheet("s1").pages[0], chance, 1600)], photos / "a.jpg")
    saved([photographed(pile.sheet("s2").pages[0], chance)], photos / "b.png", compress_level=1)
    pages = [scanned(page, chance, 300, is_bilevel=True) for page in pile.sheet("s3").pages]
    saved(pages, photos / "c.tif", compression="group4")
    pile.grade(photos)
    assert [(each.student, each.page) for each in pile.entries() if each.page] == [
        *[("s1", 1), ("s2", 1), ("s3", 1), ("s3", 2)]
    ]
    assert pile.verdicts("s3")[:3] == RIGHT


@pytest.mark.parametrize(
    ("covered", "is_placed"), [((0, 0, 0.2, 0.1), True), ((0, 0.92, 1, 1), True), ((0, 0.08, 1, 1), False)]
)
def test_a_page_without_some_corners_is_read_only_if_its_boxes_are_there(pile, covered, is_placed):
    page = pile.sheet("s1").pages[0]
    ImageDraw.Draw(page).rectangle(list(np.multiply(covered, page.size * 2)), 255)
    grades = pile.grade(pile.scan(page))
    assert (pile.verdicts("s1")[:3] == RIGHT) == is_placed
    assert [each.student.id for each in held(grades)] == ["s1"]


def test_two_pages_in_one_image_are_both_read(pile):
    both = np.hstack([np.array(pile.sheet(each).pages[0]) for each in ("s1", "s2")])
    pile.grade(saved([Image.fromarray(both)], pile.home / "both.jpg"))
    assert pile.verdicts("s1")[:3] == pile.verdicts("s2")[:3] == RIGHT


def test_ink_from_a_tablet(pile):
    sheet, ink = Sheet(pile.out, "s1"), []

    class Nib:
        def line(self, points, *_, **__):
            ink.append([each for x, y in points for each in (x / POINT, sheet.map.size[1] - y / POINT)])

        def ellipse(self, *_):
            pass

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pen.ImageDraw, "Draw", lambda _: Nib())
        sheet.write("1a", pile.key("s1")["1a"])
    with pikepdf.open(pile.out / "sheets" / "s1.pdf") as pdf:
        note = {"/Subtype": pikepdf.Name.Ink, "/InkList": ink, "/Rect": [0, 0, 595, 842], "/C": [0, 0, 0.6]}
        pdf.pages[0].Annots.append(pdf.make_indirect(pikepdf.Dictionary(note | {"/BS": {"/W": 1.5}})))
        pdf.save(pile.home / "inked.pdf")
    pile.grade(pile.home / "inked.pdf")
    assert pile.verdicts("s1")[:3] == ["correct", "blank", "blank"]


def test_an_answer_in_a_comment_that_is_not_drawn_is_quoted_to_a_person(pile):
    with pikepdf.open(pile.out / "sheets" / "s1.pdf") as pdf:
        note = {"/Subtype": pikepdf.Name.FreeText, "/Contents": "−4.25", "/Rect": pdf.pages[0].Annots[0].Rect}
        pdf.pages[0].Annots.append(pdf.make_indirect(pikepdf.Dictionary(note)))
        pdf.save(pile.home / "noted.pdf")
    pile.grade(pile.home / "noted.pdf")
    assert pile.verdicts("s1")[0] == "pending"
    assert "−4.25" in pile.marks("s1")["1a"].review


def test_a_missing_page_is_listed_until_it_comes_or_is_dismissed(pile):
    one, two = pile.sheet("s1"), pile.sheet("s2")
    grades = pile.grade(pile.scan(one.pages[0], two.pages[0]))
    assert [(each.student.id, "page 2 is missing" in each.reason) for each in held(grades)] == [
        ("s1", True),
        ("s2", True),
    ]
    (left,) = held(pile.grade(pile.scan(one.pages[1])))
    grader.undo(pile.out)
    assert len(held(pile.grade())) == 2
    grader.assign(pile.out, left.item, "ignore")
    assert [each.student.id for each in held(pile.grade())] == ["s1"]
    assert pile.verdicts("s2")[:3] == RIGHT


def test_a_second_copy_is_held_until_it_is_accepted(pile):
    pile.grade(pile.scan(*pile.sheet("s1", a="").pages))
    (item,) = held(pile.grade(pile.scan(pile.sheet("s1").pages[0])))
    assert "second copy" in item.reason
    assert pile.verdicts("s1")[0] == "blank"
    grader.assign(pile.out, item.item, "accept")
    assert pile.verdicts("s1")[:3] == RIGHT


def test_a_spare_copy_is_no_zero_and_gives_way_to_the_written_one(pile):
    grades = pile.grade(pile.scan(*Sheet(pile.out, "s1").pages))
    assert (grades.students[0].status, "spare copy" in held(grades)[0].reason) == ("incomplete", True)
    assert held(pile.grade(pile.scan(*pile.sheet("s1").pages))) == []
    assert pile.verdicts("s1")[:3] == RIGHT


def test_foreign_pages_and_pages_without_codes_are_held_with_their_images(pile, tmp_path):
    other = Pile(tmp_path)
    other.build(LINE.replace("xbar", "ybar"))  # the same title and seed, and so the same sheet codes
    page = pile.sheet("s2").pages[0]
    without_codes = ImageOps.expand(ImageOps.crop(page, 155), 155, 255)
    items = held(pile.grade(pile.scan(Sheet(other.out, "s1").pages[0], without_codes)))
    assert ["another assignment" in items[0].reason, "no corner code" in items[1].reason] == [True, True]
    assert [(each.state, each.answers, list(each.files)) for each in pile.entries()] == [("held", {}, ["page"])] * 2


def test_writing_on_the_back_of_a_page_with_an_empty_box_keeps_its_student_waiting(pile):
    pile.build(LINE)
    back = Image.new("L", (1680, 2376), 255)
    pen.write(back, (400, 600, 900, 670), "1.25", random.Random(1))
    grades = pile.grade(pile.scan(Sheet(pile.out, "s1").write("1a", pile.key("s1")["1a"]).pages[0], back))
    assert (grades.students[0].status, "back of a page of" in held(grades)[0].reason) == ("incomplete", True)


def test_a_page_printed_before_a_rewording_is_read_by_its_own_map(pile):
    page = pile.sheet("s1", b="").pages[0]
    pile.build(LINE.replace("'{{ table", "'New words that move the boxes. " + "More. " * 90 + "{{ table"), KINDS)
    pile.grade(pile.scan(page))
    assert pile.verdicts("s1")[:3] == ["correct", "blank", "correct"]


def test_an_lms_zip_gives_lateness_and_holds_a_classmates_sheet(pile):
    with zipfile.ZipFile(pile.home / "submissions.zip", "w") as download:
        download.write(pile.scan(pile.sheet("s1").pages[0]), "number1student_LATE_11_501_scan.pdf")
        download.write(pile.scan(pile.sheet("s3").pages[0]), "number2student_12_502_scan.pdf")
    grades = pile.grade(pile.home / "submissions.zip")
    assert [each.score for each in grades.students] == [1.5, None, None]
    assert any("different students" in each.reason for each in held(grades))


def test_an_empty_box_does_not_replace_a_typed_answer(pile):
    grader.submit(pile.out, "s1", {"1a": pile.key("s1")["1a"]})
    pile.grade(pile.scan(pile.sheet("s1", a="").pages[0]))
    assert pile.verdicts("s1")[:3] == RIGHT


@pytest.mark.parametrize("rule", ["latest", "first", "best"])
def test_typing_settles_a_box_which_stays_as_late_as_its_page(pile, rule):
    pile.build(resubmissions=rule)
    pile.grade(pile.scan(pile.sheet("s1", a="77.7", b="88.8").pages[0]), received="2027-01-16 09:00")
    pile.grade(write_answers(pile.home / "typed.csv", {"s1": {"1a": pile.key("s1")["1a"], "1b": "88.8"}}))
    marks = pile.marks("s1")
    assert [(marks[at].verdict, marks[at].points, len(marks[at].files)) for at in ("1a", "1b")] == [
        *[("correct", 0.5, 1), ("wrong", 0, 1)]
    ]


def test_without_the_extra_a_scan_waits_and_is_read_later_with_its_time(pile, monkeypatch):
    scan = pile.scan(*pile.sheet("s1").pages)
    with monkeypatch.context() as patch:
        patch.setattr("grader.api.taking_in.is_installed", lambda: False)
        grades = pile.grade(scan, received="2027-01-16 09:00")
    assert (INSTALL in grades.notes, len(held(grades)), grades.students[0].score) == (True, 1, None)
    grades = pile.grade(scan)
    assert (held(grades), grades.students[0].score) == ([], 2)


def test_bad_files_are_refused_and_the_rest_is_read(pile):
    (photos := pile.home / "photos").mkdir()
    good = saved([pile.sheet("s1").pages[0]], photos / "good.jpg")
    (photos / "half.jpg").write_bytes(good.read_bytes()[:30_000])
    (photos / "huge.png").write_bytes(huge_png(50_000))
    saved([Image.new("L", (900, 1200), 0)], photos / "dark.jpg")
    saved([Image.new("L", (1, 1), 255)], photos / "dot.png")
    saved([Image.new("L", (900, 1200), 255)], photos / "white.jpg")
    reasons = sorted(each.reason for each in held(pile.grade(photos)) if each.reason.startswith("photos"))
    expected = ["no corner code", "too few", "damaged", "65 megapixels", "nothing can be seen"]
    assert [word in reason for word, reason in zip(expected, reasons, strict=True)] == [True] * 5
    assert pile.verdicts("s1")[:3] == RIGHT


def test_a_pile_over_the_size_of_other_files_is_read_from_where_it_lies(pile, monkeypatch):
    monkeypatch.setattr("grader.exchange.limits.FILE_BYTES", 1000)
    pile.grade(pile.scan(pile.sheet("s1").pages[0]))
    assert pile.verdicts("s1")[:3] == RIGHT


def test_an_endless_page_is_given_up_and_the_next_is_read(pile, monkeypatch):
    monkeypatch.setattr("grader.exchange.limits.PAGE_SECONDS", 2)
    with pikepdf.open(io.BytesIO(pile.scan(pile.sheet("s1").pages[0]).read_bytes())) as pdf:
        slow = pdf.add_blank_page()
        slow.Contents = pdf.make_stream(b"/G gs " + b"0 0 m 600 800 l 0 800 l 600 0 l B " * 200_000)
        slow.Resources = {"/ExtGState": {"/G": {"/ca": 0.5, "/BM": pikepdf.Name.Multiply}}}
        pdf.pages.reverse()
        pdf.save(pile.home / "slow.pdf")
    grades = pile.grade(pile.home / "slow.pdf", workers=2)
    assert "over the limit of 2 seconds" in held(grades)[0].reason
    assert pile.verdicts("s1")[:3] == RIGHT


def test_an_answer_written_away_from_its_empty_box_waits_for_a_person(pile):
    sheet = pile.sheet("s1", a="")
    pen.write(sheet.pages[0], (800, 190, 1200, 260), pile.key("s1")["1a"], sheet.chance)
    pile.grade(pile.scan(*sheet.pages, *pile.sheet("s2", a="").pages))
    assert [pile.marks(each)["1a"].verdict for each in ("s1", "s2")] == ["pending", "blank"]
    assert len(pile.marks("s1")["1a"].files) == 2


def test_a_correction_beside_a_right_answer_and_a_faint_tick_wait_for_a_person(pile):
    sheet = pile.sheet("s1").write("1b", "25.1", across=-30)
    page, place = sheet.find("2b")
    left, top, right, bottom = (POINT * each for each in place.ticks[1])
    ImageDraw.Draw(page).line([(left + 8, top + 12), (left + 14, bottom - 8), (right - 6, top + 6)], fill=215, width=2)
    pile.grade(pile.scan(*sheet.pages))
    assert [pile.marks("s1")[label].verdict for label in ("1a", "1b", "2b")] == ["correct", "pending", "pending"]


@pytest.mark.parametrize("typed", ["", "5"])
def test_ink_that_is_drawn_into_a_fillable_page_is_not_lost(pile, typed):
    with pikepdf.open(pile.out / "sheets" / "s1.pdf") as sheet:
        sheet.Root.AcroForm.Fields[2].V = typed
        left, bottom = map(float, sheet.Root.AcroForm.Fields[0].Rect.as_list()[:2])
        sheet.pages[0].contents_add(
            f"q {left + 9} {bottom + 18} m {left + 19} {bottom + 18} l {left + 12} {bottom + 5} l S Q".encode()
        )
        sheet.save(pile.home / "inked.pdf")
    grades = pile.grade(pile.home / "inked.pdf")
    assert any("writing on the page" in each.reason for each in held(grades)) if typed else pile.marks("s1")["1a"].files


def test_options_cannot_change_their_letters_after_printing(pile):
    pile.grade(pile.scan(*pile.sheet("s1").tick("2c", 0, 2).pages))
    with pytest.raises(grader.SpecError, match="have moved"):
        pile.build(LINE, KINDS.replace("Over 1: k > 1, Over 20: k > 20", "Over 20: k > 20, Over 1: k > 1"))
    pile.build(LINE, KINDS.replace("Over 1:", "Above one:"))
    assert pile.marks("s1")["2c"].verdict == "correct"
