"""A week from link to gradebook, through the real command. Set SCREENSHOTS to a folder to look at every page."""

import os
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.browser import DESKTOP, PHONE, chromium, new_page, violations  # noqa: F401
from tests.support import run, write_answers
from tests.web.conftest import LINE, Class, due, photo, running

KINDS = """
    data: {n: 8, x: 'round(normal(50, 6, n), 1)'}
    text: 'The weights in grams are {{ x }}. {{ histogram(x) }}'
    solve: {ttest: x, h0: 50}
    ask:
      - {id: ci, value: '[low, high]'}
      - id: holds
        select: all
        prompt: Which hold?
        choices: {The mean is above 0: estimate > 0, The mean is above 500: estimate > 500}
      - {id: var, prompt: 'Give the variance of $\\bar X$.', variables: {sigma: [0, 9], m: [2, 50]}, value: sigma^2 / m}
"""


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_week(tmp_path, new_page, viewport):  # noqa: F811
    course = Class(tmp_path, LINE, KINDS, course="Statistics 101", **due(24, late_penalty="10% per day"))

    def look(page, name):
        assert violations(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{viewport['width']}.png"), full_page=True)

    def press(page, name, role="button"):
        with page.expect_navigation():
            page.get_by_role(role, name=name, exact=role == "button").first.click()

    with running(course.out) as (_, address, staff_link):
        links, key, asked = course.links(address), course.key("s1"), []
        student = new_page(viewport)
        student.on("request", lambda request: asked.append(request.url))
        student.on("console", lambda message: asked.append(message.text) if "Policy" in message.text else None)
        student.goto(links["s1"])
        assert student.locator("math").count() > 3
        student.fill("[name='1a']", key["1a"].replace(".", ","))
        student.fill("[name='1b']", "4.1 or 4.2")
        expect(student.locator("#reading-1a")).to_contain_text(f"Read as {key['1a'].rstrip('0').rstrip('.')}")
        expect(student.locator("#reading-1b")).to_contain_text("cannot be read")
        student.fill("[name='1c']", "99")
        student.reload()  # before that one has been saved
        expect(student.locator("[name='1c']")).to_have_value("99")
        expect(student.locator("[name='1b']")).to_have_value("4.1 or 4.2")
        student.get_by_label(key["1d"], exact=True).check()
        student.fill("[name='1e']", "It goes up.")
        student.set_input_files(
            "[name='file-1e']", {"name": "working.jpg", "mimeType": "image/jpeg", "buffer": photo()}
        )
        student.get_by_label("The mean is above 0").check()
        student.fill("[name='2c']", "sigma^2/m")
        press(student, "Check and hand in")
        look(student, "confirm")
        press(student, "Hand in")
        for label, words in {
            "1a": "Correct",
            "1c": "Tries left: 2",
            "1d": "Correct",
            "2b": "Correct",
            "2c": "Correct",
        }.items():
            expect(student.locator(f"#q{label}")).to_contain_text(words)
        student.get_by_text("Copy or download the data").first.click()
        look(student, "sheet")
        press(student, "Practise problem 1", "link")
        student.fill("[name='1a']", "1")
        press(student, "Mark and show the solution")
        look(student, "practice")
        press(student, "Receipt", "link")
        look(student, "receipt")
        press(student, "Hand in paper", "link")
        look(student, "paper")
        student.goto(f"{address}/s/mistyped")
        look(student, "not-found")

        plain = new_page(viewport, java_script_enabled=False)
        for name in ("s2", "s3"):
            plain.goto(links[name])
            for label in ("1a", "1b", "1c"):
                plain.fill(f"[name='{label}']", course.key(name)[label])
            plain.fill("[name='1e']", "It rises")
            press(plain, "Check and hand in")
            press(plain, "Hand in")
        run("grade", course.out, write_answers(tmp_path / "paper.csv", {"s44": course.key("s4")}), "--no-pdf")

        desk = new_page(viewport)
        desk.goto(staff_link)
        look(desk, "class")
        desk.get_by_label("Find by name").fill("walesa")
        expect(desk.locator("tbody tr:visible")).to_have_count(1)
        press(desk, "Review", "link")
        look(desk, "review")
        desk.get_by_label("It belongs to").fill("s4")
        press(desk, "Place it")
        press(desk, "Questions", "link")
        look(desk, "questions")
        press(desk, "Open 1e without names", "link")
        for _ in range(4):
            assert "Wałęsa" not in desk.content()
            has_photo = desk.get_by_alt_text("Page 1 of an attachment").count()
            look(
                desk, "marking" if has_photo else "marking-alike" if "more gave" in desk.content() else "marking-paper"
            )
            for pressed in "13" if has_photo else "f":
                desk.keyboard.press(pressed)
            expect(desk.locator("output")).to_have_text("0.5" if has_photo else "2")
            with desk.expect_navigation():
                desk.keyboard.press("Enter")
        expect(desk.get_by_role("heading", name="0 of 4 waiting")).to_be_visible()
        for name in ("Markers", "Release"):
            press(desk, name, "link")
            look(desk, name.lower())
        press(desk, "Release the solutions")

        student.goto(links["s1"])
        expect(student.get_by_text("Your score: 4.5 of 9")).to_be_visible()
        student.get_by_text("Worked solution").nth(1).click()
        student.get_by_text("Ask for a second look at 1e").click()
        student.locator("#q1e textarea").fill("The size is in my photo.")
        look(student, "released")
        press(student, "Send")
        press(desk, "Review", "link")
        press(desk, "for a second look", "link")
        look(desk, "second-look")
        desk.keyboard.press("2")
        press(desk, "Save and go on")
        press(desk, "Class", "link")
        press(desk, "Đặng Minh", "link")
        look(desk, "student")
        for name in ("Log", "Downloads"):
            press(desk, name, "link")
            look(desk, name.lower())
        press(desk, "Make the gradebook")
        with desk.expect_download() as download:
            desk.get_by_role("link", name="Download grades.xlsx").click()
        download.value.save_as(tmp_path / "grades.xlsx")
        press(desk, "Report", "link")
        look(desk, "report")

    rows = list(openpyxl.load_workbook(tmp_path / "grades.xlsx")["Grades"].values)[1:]
    assert [(row[0], row[2], row[4]) for row in rows] == [
        ("s1", 5.5, "complete"),
        ("s2", 5, "complete"),
        ("s3", 5, "complete"),
        ("s4", 6, "complete"),
    ]
    assert [each for each in asked if not each.startswith(address)] == []
