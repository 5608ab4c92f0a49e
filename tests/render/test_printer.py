import ctypes
import io
import logging
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pikepdf
import pypdfium2 as pdfium
import pypdfium2.raw as raw
import pytest
import uharfbuzz as hb
from PIL import Image

from grader.content import Equation, Prose, Table
from grader.errors import GraderError
from grader.people import SHEET_CODE, Student
from grader.phrases import Phrases
from grader.render import pango
from grader.render.pages import Asked, Look, Marked, Part
from grader.render.pdf.document import PdfDocument
from grader.render.printer import Printer
from tests.render.listening import texts
from tests.render.papers import LOOK, NAMES, feedback, key, sheet, with_text

MARGIN = 20 / 25.4 * 72


@pytest.fixture(scope="module")
def printer() -> Printer:
    return Printer(LOOK)


@pytest.fixture
def no_warnings(caplog: pytest.LogCaptureFixture) -> Iterator[None]:
    yield
    assert [record.message for record in caplog.get_records("call") if record.levelno >= logging.WARNING] == []


def origin(pdf: bytes, text: str, offset: int = 0) -> tuple[float, float]:
    page = pdfium.PdfDocument(pdf)[0].get_textpage()
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(page, page.search(text, match_case=True).get_next()[0] + offset, x, y)
    return x.value, y.value


def test_every_page_says_whose_and_what_it_is(printer: Printer, no_warnings: None) -> None:
    for paper, stamp in ((sheet(), ""), (key(1), "ANSWER KEY"), (feedback(2), "FEEDBACK")):
        pdf = printer.pdf(paper)
        pages = texts(pdf)
        for number, text in enumerate(pages, start=1):
            assert set(SHEET_CODE.findall(text)) == {paper.code}
            assert all(each in text for each in (paper.student.name, stamp, f"Page {number} of {len(pages)}"))
        assert ("/AcroForm" in pikepdf.open(io.BytesIO(pdf)).Root) == (paper.kind == "sheet")
        assert len(pdf) < 100_000
    assert printer.missing_glyphs == set()


def test_a_shared_layout_gives_the_same_bytes_as_a_fresh_one(printer: Printer) -> None:
    printer.pdf(sheet(3))
    assert printer.pdf(sheet(4)) == Printer(LOOK).pdf(sheet(4))


def test_data_copies_as_numbers_in_reading_order(printer: Printer) -> None:
    data = Table(("$x$", "$y$"), (("-1.5", "2"), ("3", "-40"), ("5", "6")), is_data=True)
    (text,) = texts(printer.pdf(with_text(Prose("Take 4 from $y = -2$: -1.5, 20, 3, 4.25. Then stop."), data)))
    assert "Take 4 from y = -2: -1.5, 20, 3, 4.25. Then stop. x -1.5 3 5 y 2 -40 6" in text


def test_maths_and_numbers_sit_on_the_baseline(printer: Printer) -> None:
    pdf = printer.pdf(with_text(Prose(r"Quoth $z + \frac{a}{b}$ and 987")))
    assert origin(pdf, "z +")[1] == pytest.approx(origin(pdf, "Quoth")[1], abs=0.05)
    assert origin(pdf, "987")[1] == pytest.approx(origin(pdf, "Quoth")[1], abs=0.05)


def test_numbers_align_on_the_decimal_mark() -> None:
    table = Table(("v",), (("-123.5",), ("7.125",)))
    pdf = Printer(Look("T", say=Phrases(decimal_mark=","))).pdf(with_text(table))
    assert origin(pdf, "-123,5", 4)[0] == pytest.approx(origin(pdf, "7,125", 1)[0], abs=0.05)


def test_wide_and_long_things_stay_on_the_page(printer: Printer, no_warnings: None) -> None:
    wide = Table(tuple(f"c{n}" for n in range(30)), (tuple(f"{n}000.25" for n in range(30)),))
    long = Table(("Index", "Remark"), tuple((f"{n}.75", "wordy " * 40 * (n == 5)) for n in range(120)))
    data = Table(("x",), tuple((f"{n}.125",) for n in range(100)), is_data=True)
    pdf = printer.pdf(with_text(long, wide, data, Equation(" + ".join(["123.456"] * 40))))
    pages = texts(pdf)
    words = set(" ".join(pages).split())
    assert words >= {*wide.rows[0], *(row[0] for row in long.rows + data.rows)}
    assert all("Index Remark" in text for text in pages if ".75" in text)
    for page in pdfium.PdfDocument(pdf):
        text = page.get_textpage()
        for left, bottom, right, _ in (text.get_rect(n) for n in range(text.count_rects())):
            assert left > MARGIN - 2 and right < page.get_width() - MARGIN + 2 and bottom > 25


def test_a_heading_stays_with_its_problem(printer: Printer) -> None:
    for lines in range(30, 42):
        first = with_text(*[Prose("Filler.")] * lines)
        pages = texts(printer.pdf(replace(first, problems=(*first.problems, sheet().problems[1]))))
        assert all(("Problem 2" in text) == ("2a" in text) for text in pages)


def test_a_sheets_questions_stay_with_their_data_where_they_fit(printer: Printer) -> None:
    data = Table(("Index", "Value"), tuple((str(n), f"{n}.75") for n in range(20)))
    parts = tuple(Part(Asked(f"2{letter}", "Mean", "1")) for letter in "abcd")
    for lines in range(2, 40, 3):
        first = with_text(*[Prose("Filler.")] * lines)
        second = replace(first.problems[0], number=2, text=(data,), parts=parts)
        pages = texts(printer.pdf(replace(first, problems=(*first.problems, second))))
        assert all((" 0.75" in text) == ("2a" in text) == ("2d" in text) for text in pages)


def test_fields_have_a_font_with_greek_signs_and_every_choice(printer: Printer) -> None:
    asked = Asked("1a", "Decide", "1", "choice", choices=("β₁ ≥ −1", "A ∩ B"))
    with pikepdf.open(io.BytesIO(printer.pdf(with_text(parts=(Part(asked),))))) as pdf:
        form = pdf.Root.AcroForm
        font = form.DR.Font[str(form.Fields[0].DA).split()[0]]
        program = hb.Font(hb.Face(font.DescendantFonts[0].FontDescriptor.FontFile2.read_bytes()))
        copied = font.ToUnicode.read_bytes().decode()
    for character in "β₁≥−∩őЖ":
        number = program.get_nominal_glyph(ord(character))
        assert program.get_glyph_extents(number).width > 0
        assert f"<{number:04x}> <{ord(character):04x}>" in copied


def test_a_sheet_filled_through_pdfium_reads_back(printer: Printer) -> None:
    asked = (
        Asked("1a", "Mean", "1"),
        Asked("1b", "Decide", "1", "choice", choices=("Reject", "Не отвергать")),
        Asked("1c", "Explain", "2", "manual", lines=5),
    )
    document = pdfium.PdfDocument(printer.pdf(with_text(parts=tuple(map(Part, asked)))))
    document.init_forms()
    form, page = document.formenv, document[0]
    for number, typed in enumerate(("−1,5 (kg)", None, "Két sor\rβ > 0")):
        raw.FORM_SetFocusedAnnot(form, raw.FPDFPage_GetAnnot(page, number))
        if typed is None:
            raw.FORM_SetIndexSelected(form, page, 2, True)
        for character in typed or "":
            raw.FORM_OnChar(form, page, ord(character), 0)
    raw.FORM_ForceToKillFocus(form)
    saved = io.BytesIO()
    document.save(saved)
    with pikepdf.open(saved) as pdf:
        values = [(str(field.T), str(field.V)) for field in pdf.Root.AcroForm.Fields]
    assert values == [("1a", "−1,5 (kg)"), ("1b", "Не отвергать"), ("1c", "Két sor\r\nβ > 0")]


def test_text_and_room_longer_than_a_page(printer: Printer) -> None:
    numbers = [f"{n}.5" for n in range(900)]
    essay = Part(Asked("1a", "Discuss", "5", "manual", lines=50))
    pdf = printer.pdf(with_text(Prose(", ".join(numbers)), parts=(essay,)))
    assert set(" ".join(texts(pdf)).replace(",", "").split()) >= set(numbers)
    with pikepdf.open(io.BytesIO(pdf)) as opened:
        assert [str(field.T) for field in opened.Root.AcroForm.Fields] == ["1a"]


def test_names_print_from_bundled_fonts(printer: Printer) -> None:
    for seed, name in enumerate(NAMES):
        pdf = printer.pdf(replace(with_text(), student=Student(str(seed), name)))
        assert texts(pdf)[0].count(name) == 2
        with pikepdf.open(io.BytesIO(pdf)) as opened:
            assert all("STIXTwo" in str(font.BaseFont) for _, font in opened.pages[0].Resources.Font.items())


def test_missing_glyphs_are_reported() -> None:
    printer = Printer(LOOK)
    printer.pdf(replace(with_text(Prose("$\\text{\U0010fffc}$")), student=Student("1", "A\U0010fffd")))
    assert printer.missing_glyphs == {"\U0010fffc", "\U0010fffd"}


def test_an_anonymous_copy_has_a_name_line(printer: Printer) -> None:
    paper = with_text()
    assert "Name" in texts(printer.pdf(replace(paper, student=Student(paper.code))))[0]


def test_what_students_type_stays_text(printer: Printer, no_warnings: None) -> None:
    typed = r'<img src="x.png"> $\oops$ {{ 7*7 }} **b** and more, to be past one slot'
    part = Part(Asked("1a", "Mean", "1"), marked=Marked(typed + "\0\ud800", "", "unreadable", "0", typed))
    paper = replace(with_text(parts=(part,)), kind="feedback", student=Student("1", "<b>Bo</b>"))
    (text,) = texts(printer.pdf(paper))
    assert text.count(typed) == 2
    assert "<b>Bo</b>" in text


def test_a_theme_replaces_templates_and_adds_style(no_warnings: None) -> None:
    logo = io.BytesIO()
    Image.new("RGB", (40, 20)).save(logo, "PNG")
    files = {
        "our logo.png": logo.getvalue(),
        "theme/problem.html": b"<h2>Aufgabe {{ number }}</h2>",
        "theme/style.css": b"@page { margin-left: 100pt }",
    }
    say = Phrases({"Page {page} of {pages}": "Seite {page} von {pages}"})
    pdf = Printer(Look("T", paper="letter", logo="our logo.png", say=say, files=files)).pdf(with_text())
    assert "Seite 1 von 1" in texts(pdf)[0]
    assert origin(pdf, "Aufgabe 1")[0] == pytest.approx(100)
    page = pdfium.PdfDocument(pdf)[0]
    assert page.get_size() == (612, 792)
    assert [image.get_px_size() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])] == [(40, 20)]


@pytest.mark.parametrize("template", [b"{{ nmuber }}", b"{% if %}", b"{{ look.__class__.__mro__ }}"])
def test_a_faulty_template_is_named(template: bytes) -> None:
    with pytest.raises(GraderError, match=r"theme/problem\.html"):
        Printer(Look("T", files={"theme/problem.html": template})).pdf(with_text())


def test_pages_load_only_the_assignments_files(tmp_path: Path) -> None:
    Image.new("RGB", (4, 4)).save(tmp_path / "outside.png")
    template = f'<img src="{(tmp_path / "outside.png").as_uri()}">'.encode()
    printer = Printer(Look("T", files={"theme/equation.html": template, "broken.png": b"no"}))
    for block in (Equation("x"), Prose("![](absent.png)"), Prose("![](absent.png)")):
        with pytest.raises(GraderError, match="not among the assignment's files"):
            printer.pdf(with_text(block))
    with pytest.raises(GraderError, match=r"broken\.png cannot be read"):
        printer.pdf(with_text(Prose("![](broken.png)")))


def test_the_answer_table_names_the_student_beside_every_answer(printer: Printer) -> None:
    rows = tuple((f"*Kim* ${n}$", "ABCD-EFGH", *(f"{n}.{q:03}" for q in range(40))) for n in range(60))
    pages = texts(printer.answer_table(Table(("Student", "Code", *(f"q{q}" for q in range(40))), rows)))
    assert all("Student Code" in text for text in pages)
    assert set(" ".join(pages).split()) >= {answer for row in rows for answer in row[2:]}
    assert all("*Kim* $59$" in text for text in pages if " 59.0" in text)


def test_merged_files_are_safe_for_duplex(printer: Printer, tmp_path: Path) -> None:
    papers = [
        with_text(parts=(Part(Asked("1a", "Mean", "1")),)),
        with_text(*[Prose("Filler.")] * 50),
        sheet(),
    ]
    out = tmp_path / "all.pdf"
    with out.open("wb") as file:
        merged = PdfDocument(file, "All", "en")
        for paper, (section, name) in zip(papers, [("A", "Zoë (1)"), ("A", "王"), ("B", "Al")], strict=True):
            merged.add_for_duplex(printer.for_print(paper), name, section)
        merged.finish()
    first, second, third = (texts(printer.pdf(paper)) for paper in papers)
    assert texts(out) == [*first, "", *second, *third, ""]
    document = pdfium.PdfDocument(out)
    bookmarks = [(mark.level, mark.get_title(), mark.get_dest().get_index()) for mark in document.get_toc()]
    assert bookmarks == [(0, "A", 0), (1, "Zoë (1)", 0), (1, "王", 2), (0, "B", 4), (1, "Al", 4)]
    with pikepdf.open(out) as pdf:
        assert pdf.check_pdf_syntax() == []
        assert "/AcroForm" not in pdf.Root
        assert not any("/Annots" in page for page in pdf.pages)
        assert len({pdf.pages[n].Resources.Font.Regular.objgen for n in (0, 2, 4)}) == 1


def test_a_missing_pango_is_one_line() -> None:
    script = """
import sys, cffi
from grader.render.printer import require_pango
import grader.render.markup, grader.render.plots, grader.render.pdf.document
assert "weasyprint" not in sys.modules
def absent(*_): raise OSError
cffi.FFI.dlopen = absent
try: require_pango()
except Exception as error: print(error)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    (line,) = (done.stdout + done.stderr).splitlines()
    assert line.startswith("Writing PDFs needs Pango. Install it with: ")


def test_a_mac_is_shown_where_homebrew_put_pango(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    def absent(name: str, *_: object) -> None:
        raise OSError(name)

    (tmp_path / "libpango-1.0.dylib").touch()
    monkeypatch.setattr(pango, "_MAC_LIBRARY_FOLDERS", (str(tmp_path),))
    monkeypatch.setenv("DYLD_FALLBACK_LIBRARY_PATH", "/elsewhere")
    with monkeypatch.context() as mac:
        mac.setattr(sys, "platform", "darwin")
        mac.setattr("builtins.__import__", absent)
        try:
            pango.require_pango()
        except GraderError as error:
            message = str(error)
    assert os.environ["DYLD_FALLBACK_LIBRARY_PATH"] == f"{tmp_path}:/elsewhere"
    assert f"export DYLD_FALLBACK_LIBRARY_PATH={tmp_path}:" in message
