"""A class for the report's tests, and ways to read the page."""

import shutil
import subprocess

import pytest

import grader
from grader.api.opening import open_assignment
from grader.documents.report import report

PROBLEM = """
data: {a: 'integer(100, 999)'}
ask:
  - {id: half, value: a / 2, prompt: 'Halve {{ a }}.', mistakes: [{value: a * 2, message: Doubled it.}]}
  - {id: third, value: a / 3, prompt: A third.}
"""
AWKWARD = '</script><!-- <b id="bold">Zoë</b> & {{ 7 * 7 }}'
AWKWARD_ANSWER = "</script><i id=bold>1 or 2"
NAMES = {
    7: AWKWARD,
    21: "Đặng Thu",
    22: "Ewa Wałęsa",
    23: "Søren Jørgensen",
    24: "Aoife O’Brien",
    25: "Kim D'Arcy",
    26: "Jan Strauß",
    27: "Eva Weiss",
    28: "Åse Sæther",
    29: "Tom Mueller",
    30: "Anne-Marie Işık",
    31: "Ola Lukasz",
}


def write_report(out, change=lambda grades: grades, folder=None):
    """`change` stands for whatever else may have made the grades."""
    grades = change(grader.grade(out, pdf=False))
    with open_assignment(out, "read") as assignment:
        page = report(grades, assignment.layout.spec, assignment.handouts)
    path = (folder or out.parent) / "report.html"
    path.write_bytes(page.html)
    return path


def texts(page, selector):
    return [each.strip() for each in page.locator(selector).all_inner_texts()]


def open_student(page, query):
    page.keyboard.press("Escape")
    page.fill("#search", query)
    page.press("#search", "Enter")


def printed_pages(pdf):
    """By Poppler, since PDFium splits some of Chromium's words into letters."""
    if not shutil.which("pdftotext"):
        pytest.skip("This needs pdftotext on PATH.")
    text = subprocess.check_output(["pdftotext", "-layout", "-", "-"], input=pdf).decode()
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]
