import io
import os
import random
from pathlib import Path

import grader
from tests.browser import DESKTOP, PHONE, chromium, new_page, violations  # noqa: F401
from tests.scan.simulated import Sheet, photographed, saved, scanned
from tests.support import key_answers, write_roster, write_spec
from tests.web.conftest import LABELS, LINE, running


def test_an_exam_goes_from_the_pile_to_the_roster(tmp_path, new_page):  # noqa: F811
    out, chance = tmp_path / "exam", random.Random(1)
    spec = write_spec(tmp_path, LINE, duration="50 minutes", versions=2)
    grader.build(spec, out, roster=write_roster(tmp_path), copies=2, workers=1)
    pages = []
    for number, (code, key) in enumerate(key_answers(out).items(), 1):
        numbers = {LABELS[name]: key[name] for name in ("p.xbar", "p.b1", "p.b0")}
        pages += Sheet(out, code).fill(numbers | {"1c": "77.5", "id": str(number), "1e": "42"}).pages
    grader.grade(out, saved([scanned(page, chance) for page in pages], tmp_path / "pile.pdf"), pdf=False, workers=1)

    def look(name):
        for viewport in (PHONE, DESKTOP):
            desk.set_viewport_size(viewport)
            assert (violations(desk), desk.evaluate("document.documentElement.scrollWidth")) == ([], viewport["width"])
            if folder := os.environ.get("SCREENSHOTS"):
                desk.screenshot(path=Path(folder, f"{name}-{viewport['width']}.png"), full_page=True)

    def press(name, role="link"):
        with desk.expect_navigation():
            desk.get_by_role(role, name=name).click()

    with running(out) as (_, _, staff_link):
        desk = new_page()
        desk.goto(staff_link)
        press("Review")
        press("copies to tie")
        look("copies")
        assert desk.get_by_alt_text("The id on the copy").count() == 2
        for place, student in enumerate(("Student Number1 (s1)", "s2")):
            desk.get_by_role("combobox").nth(place).fill(student)
        press("Confirm these", "button")
        press("Scans")
        look("scans")
        boxes = desk.get_by_role("textbox", name="1c of")
        assert [each.input_value() for each in boxes.all()] == ["77.5", "77.5"]
        boxes.first.fill("77.6")
        press("Confirm these", "button")
        press("credited unseen")
        assert desk.locator(".crops img").count() > 0
        desk.goto(desk.url.replace("scans?state=credited", "mark/1e"))
        assert desk.get_by_alt_text("The student's writing").evaluate("image => image.naturalWidth") > 500
        look("marking-scan")
    marks = [{mark.label: mark for mark in grader.result(out, student).marks} for student in ("s1", "s2")]
    assert sorted((each["1c"].submitted, each["1c"].verdict) for each in marks) == [
        ("77.5", "wrong"),
        ("77.6", "wrong"),
    ]
    assert {each[label].verdict for each in marks for label in ("1a", "1b")} == {"correct"}


def test_a_students_photo_is_no_way_round_the_tries_and_tells_no_verdict(serve):
    served = serve(LINE, tries=1)
    student, key = served.student("s1").hand_in({"1a": "99"}), served.key("s1")
    student.client.get(f"{student.address}/sheet.pdf")  # the folder was built without PDFs
    (page,) = Sheet(served.out, "s1").fill({label: key[label] for label in ("1a", "1b")}).pages
    photographed(page, random.Random(2)).save(content := io.BytesIO(), "JPEG")
    content.seek(0)
    student.follow("Hand in paper").press("Hand in", {"pages": (content, "photo.jpg")})
    assert "Page 1 of your sheet is handed in" in student.text
    marks = served.marks("s1")
    assert (marks["1a"].submitted, marks["1b"].is_unconfirmed) == ("99", True)
    assert ("Correct" in student.open().text, "On paper: photo.jpg" in student.follow("Receipt").text) == (False, True)
    assert (
        "was not taken"
        in student.follow("Hand in paper").press("Hand in", {"pages": (io.BytesIO(b"no"), "a.png")}).text
    )
