"""What a box, its ticks and the paper around it are taken to say."""

import io
import random

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw

from grader.api.piles import read_pages
from grader.scan.frames import find_frame
from grader.scan.ink import without_shadows
from grader.scan.writing import read_box
from tests.scan.simulated import HANDWRITING, POINT, Sheet, held_out_cases, photographed, scanned

EMPTY = ("", "")


def boxes(pile, page, imaged=scanned):
    (reading,) = read_pages(pile.out, imaged(page, random.Random(4)).convert("L"), "")
    return reading.boxes


def stroke(sheet, label, start, end, shade=40):
    """The ends are in millimetres from the box's top left."""
    page, place = sheet.find(label)
    points = [(POINT * place.box[0] + 8 * x, POINT * place.box[1] + 8 * y) for x, y in (start, end)]
    ImageDraw.Draw(page).line(points, shade, 3)


@pytest.mark.parametrize("imaged", [scanned, photographed])
def test_a_clean_box_is_empty_beside_a_written_one(pile, imaged):
    read = boxes(pile, Sheet(pile.out, "s1").write("1b", "-20.935").pages[0], imaged)
    assert read == {"1a": EMPTY, "1b": ("-20.935", ""), "1c": EMPTY}


@pytest.mark.parametrize("imaged", [scanned, photographed])
@pytest.mark.parametrize(
    "moved",
    [{"shade": 222}, {"across": -60}, {"across": 44}, {"down": 4.5}, {"down": 9}, {"across": -90, "down": 60}],
    ids=["faint", "by the prompt", "in the margin", "on the frame", "below", "at the foot"],
)
def test_an_answer_that_is_faint_or_outside_its_box_is_not_taken_for_none(pile, imaged, moved):
    assert boxes(pile, Sheet(pile.out, "s1").write("1c", "4.5", **moved).pages[0], imaged)["1c"] != EMPTY


def test_the_crop_of_an_empty_box_reaches_down_to_faint_writing(pile):
    page = Sheet(pile.out, "s1").write("1c", "4.5", across=-90, down=60, shade=222).pages[0]
    (reading,) = read_pages(pile.out, scanned(page, random.Random(4)))
    assert 70 < Image.open(io.BytesIO(reading.images["1c"])).height / 8 < 90


def test_strokes_through_or_beside_a_number_put_it_in_doubt(pile):
    sheet = Sheet(pile.out, "s1").fill({"1a": "12.345", "1b": "12.345", "1c": "12.345"})
    stroke(sheet, "1a", (1, 4), (26, 5))
    stroke(sheet, "1b", (1, 7.5), (25, 1.5))
    stroke(sheet, "1c", (-2.8, 4.4), (-0.8, 4.4))
    doubts = [each.doubt for each in boxes(pile, sheet.pages[0]).values()]
    assert doubts == ["It may be struck out.", "It may be struck out.", "The writing goes beyond the box."]


def test_a_pencil_stroke_through_ink_is_seen(pile):
    sheet = Sheet(pile.out, "s1").write("1a", "12.345")
    page, writing = sheet.pages[0], sheet.pages[0].copy()
    stroke(sheet, "1a", (1, 4), (26, 4.5), shade=185)
    assert boxes(pile, ImageChops.darker(page, writing))["1a"].doubt == "It may be struck out."


def test_without_the_sheet_to_compare_with_no_box_is_taken_as_empty(pile):
    page = Sheet(pile.out, "s1").pages[0]
    (pile.out / "sheets" / "s1.pdf").unlink()
    assert all("to compare" in each.doubt for each in boxes(pile, page).values())


@pytest.mark.parametrize("imaged", [scanned, photographed])
def test_ticks_are_read_as_their_options(pile, imaged):
    read = boxes(pile, Sheet(pile.out, "s1").tick("2b", 1).tick("2c", 0, 2).pages[1], imaged)
    assert (read["2b"], read["2c"]) == (("Positive", ""), ("A; C", ""))


def test_two_ticks_for_one_choice_and_a_blacked_out_square_are_in_doubt(pile):
    sheet = Sheet(pile.out, "s1").tick("2b", 0, 1)
    page, place = sheet.find("2c")
    ImageDraw.Draw(page).rectangle([POINT * each for each in place.ticks[0]], 30)
    read = boxes(pile, page)
    assert read["2b"].doubt == read["2c"].doubt == "The ticks are unclear."


def test_a_circled_option_is_no_blank(pile):
    page, place = Sheet(pile.out, "s1").find("2b")
    _, top, right, bottom = (POINT * each for each in place.ticks[1])
    ImageDraw.Draw(page).ellipse((right + 6, top - 12, right + 150, bottom + 12), outline=40, width=3)
    assert "writing near it" in boxes(pile, page)["2b"].doubt


def confident(folder, step):
    for image, text in list(held_out_cases(folder))[::step]:
        dark = without_shadows(np.array(image))
        frame = find_frame(np.pad(dark, 60, constant_values=np.median(dark)), (67, 67, 429, 133))
        reading = read_box(frame.dark, "number")
        assert reading != EMPTY
        yield not reading.doubt and reading.text.replace(",", ".") == text.replace(",", ".")


@pytest.mark.skipif(not HANDWRITING.is_file(), reason="../shared/cases/handwriting is absent")
def test_most_real_handwriting_is_read_and_none_that_is_struck_out():
    assert np.mean([*confident("written", 12), *confident("composed", 12)]) > 0.7
    assert not any(confident("struck", 3))
