import io
from dataclasses import replace
from pathlib import Path

import pikepdf
import pytest
from PIL import Image

from grader.content import Equation, Plot, Prose, Table
from grader.people import Student
from grader.phrases import Phrases
from grader.render.maths import Speech
from grader.render.pages import Asked, Look, Part
from grader.render.pdf.document import PdfDocument
from grader.render.plot_descriptions import describe
from grader.render.printer import Printer
from tests.render.listening import listen, needs_verapdf, verapdf_failures
from tests.render.papers import LOOK, feedback, key, sheet, with_text


def png(mode: str, size: tuple[int, int]) -> bytes:
    out = io.BytesIO()
    Image.new(mode, size, 90).save(out, "PNG")
    return out.getvalue()


SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="60" height="20"><text y="15" opacity=".5">Hi</text></svg>'
FILES = {"logo.png": png("RGB", (40, 20)), "grey.png": png("L", (300, 1)), "figure.svg": SVG}
THEME = {
    "theme/style.css": b"html { font-family: sans-serif; color: navy } .answer { background: none; border: 1pt solid }",
    "theme/title.html": b'<h2>{{ look.title }}</h2> {{ name }} <img src="logo.png" alt="">',
    "theme/row.html": b"<div>* {{ cells }}</div>",
}
RICH = with_text(
    Prose(
        "#### Deep heading\n\n- one $x^2$\n- two\n  1. inner\n\n> Quoted [link $y$](https://example.org/a(b)) `code`"
    ),
    Prose("![A grey *rule*](grey.png) ![](figure.svg) 王小明 שלום \U0010fffd $\\text{\U0010fffc}$ 100%"),
    Table(("Name", "Remark"), tuple((f"n{n}", "wordy " * 40 * (n == 5)) for n in range(70))),
    Equation(" + ".join(["123.456"] * 40)),
    Equation(r"\begin{pmatrix} 1 \\ 2 \\ 3 \\ 4 \\ 5 \\ 6 \end{pmatrix} \underbrace{a + b + c + d}_n"),
    Plot("$x$", "Frequency", bars=((0, 5, 2), (5, 10, 7))),
    parts=(
        Part(Asked("1a", r"Decide on $\beta_1 \ge 0$", "1", "choice", choices=("β₁ ≥ 0", "β₁ < −1"))),
        Part(Asked("1b", "Explain {this}", "2", "manual", lines=50)),
    ),
)


@pytest.fixture(scope="module")
def printer() -> Printer:
    return Printer(replace(LOOK, logo="logo.png", files=FILES, language="en-GB"))


@pytest.fixture(scope="module")
def themed() -> Printer:
    return Printer(replace(LOOK, files=FILES | THEME))


@needs_verapdf
def test_every_kind_of_file_is_pdf_ua(printer: Printer, themed: Printer, tmp_path: Path) -> None:
    papers = {"sheet": sheet(), "key": key(1), "feedback": feedback(2), "rich": RICH}
    for name, paper in papers.items():
        (tmp_path / f"{name}.pdf").write_bytes(printer.pdf(paper))
        (tmp_path / f"themed-{name}.pdf").write_bytes(themed.pdf(paper))
    answers = Table(("Student", "Code", "1a"), tuple((f"王 {n}", "ABCD-EFGH", "1.5") for n in range(60)))
    (tmp_path / "answers.pdf").write_bytes(printer.answer_table(answers))
    with (tmp_path / "merged.pdf").open("wb") as file:
        merged = PdfDocument(file, "All <of> them", "en")
        for name, paper in papers.items():
            merged.add_for_duplex(printer.for_print(paper), name, "A")
        merged.finish()
    assert verapdf_failures(sorted(tmp_path.iterdir())) == []


@pytest.mark.parametrize("which", ["printer", "themed"])
def test_a_sheet_is_heard_in_order(which: str, request: pytest.FixtureRequest) -> None:
    heard = listen(request.getfixturevalue(which).pdf(sheet()))
    headings = [(each.role, each.text) for each in heard.all("H1", "H2", "H3")]
    assert headings[:3] == [("H1", "Homework 1"), ("H2", "Problem 1 Hours of study"), ("H3", "1a")]
    assert "Fit y hat equals beta hat sub 0 plus beta hat sub 1 x by least squares. 1a The mean x bar" in heard.text
    assert heard.text.count(sheet().code) == 1
    assert [each.text for each in heard.all("Form")][2] == "1c: The slope beta hat sub 1 (3 decimals)"
    assert [(cell.text, cell.scope) for cell in heard.all("TH")] == [("x", "Row"), ("y", "Row")]


def test_a_table_over_two_pages_is_one_table_with_one_head(printer: Printer) -> None:
    (table,) = listen(printer.pdf(RICH)).all("Table")
    rows = [[(cell.role, cell.scope, cell.text) for cell in row.all("TH", "TD")] for row in table.all("TR")]
    assert rows[0] == [("TH", "Column", "Name"), ("TH", "Column", "Remark")]
    assert [row[0] for row in rows[1:]] == [("TH", "Row", f"n{n}") for n in range(70)]
    assert rows[6][1][2] == " ".join(["wordy"] * 40)


def test_lists_links_pictures_and_broken_equations_keep_their_meaning(printer: Printer) -> None:
    pdf = printer.pdf(RICH)
    heard = listen(pdf)
    assert [each.text for each in heard.all("LBody")][:1] == ["one x squared"]
    assert [each.text for each in heard.all("Link")] == ["link y"]
    assert [each.text for each in heard.all("Figure")][1:3] == ["A grey rule", "A picture with no description"]
    assert [each.text for each in heard.all("Formula")].count(" plus ".join(["123.456"] * 40)) == 1
    with pikepdf.open(io.BytesIO(pdf)) as opened:
        assert opened.Root.Lang == "en-GB"
        assert (300, 1) in [(each.Width, each.get("/Height")) for _, each in opened.pages[0].get_images().items()]


def test_a_name_is_heard_as_it_is_written(printer: Printer) -> None:
    name = "A (b) {0} \\ 100%d"
    assert name in listen(printer.pdf(replace(with_text(), student=Student("1", name)))).text


@pytest.mark.parametrize(
    ("latex", "words"),
    [
        (r"\frac{48}{5}", "48 over 5"),
        (r"\frac12 + 10.5 \phantom{77}", "1 over 2 plus 10.5"),
        (r"\frac{S_{xx}}{n - 1} \approx 2", "the fraction S sub x x, over n minus 1, end fraction, is approximately 2"),
        (r"\hat{\beta}_{1} \ge -2.5", "beta hat sub 1 is at least minus 2.5"),
        (r"\sum_{i=1}^n x_i^2", "the sum from i equals 1 to n of x sub i squared"),
        (r"e^{-\lambda x} y", "e to the power minus lambda x, end power, y"),
        (r"\sqrt{\mathrm{MSE}} \cdot \Gamma", "the square root of MSE, end root, times capital gamma"),
        (r"\mathbf{X}^{\mathsf T}\boldsymbol\beta", "X transposed beta"),
        (r"\left| x \right| {n \choose k}", "the absolute value of x, end absolute value, n choose k"),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", "the 2 by 2 matrix, row 1: 1, 2; row 2: 3, 4; end matrix"),
        (r"\begin{cases} 1 & \text{if $x > 0$} \end{cases}", "by cases: 1, if x is greater than 0; end cases"),
        (r"\phantom{42} \bigl( A \cup B \bigr)", "open parenthesis A union B close parenthesis"),
    ],
)
def test_maths_in_words(latex: str, words: str) -> None:
    assert Speech(Phrases()).of(latex) == words


def test_spoken_maths_is_translated() -> None:
    say = Phrases({"{top} over {bottom}": "{top} durch {bottom}", "equals": "gleich"}, decimal_mark=",")
    assert Speech(say).of(r"\frac{3}{2} = 1.5") == "3 durch 2 gleich 1,5"


def test_a_plot_is_described_no_more_exactly_than_it_is_drawn() -> None:
    speech = Speech(Phrases())
    scatter = Plot(r"$\theta$", "Yield", points=((20.123456, 51.23456), (1.04, 10), (9, 30.55)))
    assert describe(scatter, speech) == (
        "A plot of Yield against theta. From left to right, the points are about 10 at 1; 31 at 9; 51 at 20.1."
    )
    assert describe(Plot("x", "Count", bars=((0, 2.5, 3), (2.5, 5, 12))), speech).endswith(
        "The heights of the bars are 3 from 0 to 2.5; 12 from 2.5 to 5."
    )
    many = describe(Plot("x", "y", points=tuple((n, 2 * n) for n in range(400))), speech)
    assert "From 0 to 50 the points lie between 0 and 100, around 50." in many


def test_a_look_without_a_language_is_english() -> None:
    with pikepdf.open(io.BytesIO(Printer(Look("T")).pdf(with_text()))) as opened:
        assert opened.Root.Lang == "en"
