"""A plot as a PNG, which every learning system and its phone app shows."""

import io

import pydyf
import pypdfium2

from grader.content import Plot
from grader.phrases import Phrases
from grader.render import fonts, plots
from grader.render.glyph_boxes import Box, Glyph, beside, operators, shrunk_to
from grader.render.markup import spans
from grader.render.maths import inline_pieces
from grader.render.pdf.embedding import embedded
from grader.render.pdf.objects import Importer

_MARGIN = 1.6  # in em, for the name of an axis
_PIXELS_TO_THE_EM = 16
_SHARPNESS = 2  # dense screens have two pixels for each of the page's
WIDTH_IN_PAGE = round((plots.WIDTH + _MARGIN) * _PIXELS_TO_THE_EM)


def png(plot: Plot, say: Phrases) -> bytes:
    across = shrunk_to(_name(plot.x_label, say), plots.WIDTH)
    up = shrunk_to(_name(plot.y_label, say), plots.HEIGHT)
    glyphs: set[Glyph] = set()
    placed = {
        f"1 0 0 1 {_MARGIN} {_MARGIN}": plots.ink(plot, say),
        f"1 0 0 1 {_MARGIN + 1 + (plots.WIDTH - across.width) / 2:.2f} 0.5": across,
        f"0 1 -1 0 1.2 {_MARGIN + (plots.HEIGHT - up.width) / 2:.2f}": up,
    }
    drawing = "\n".join(f"q {matrix} cm {operators(box, glyphs)} Q" for matrix, box in placed.items())
    out = io.BytesIO()
    with pypdfium2.PdfDocument(_page(drawing, glyphs)) as pdf:
        pdf[0].render(scale=_PIXELS_TO_THE_EM * _SHARPNESS, grayscale=True).to_pil().save(out, "PNG")
    return out.getvalue()


def _name(markdown: str, say: Phrases) -> Box:
    return beside(
        beside(inline_pieces(span.content, say.decimal_mark))
        if span.kind == "maths"
        else fonts.words(span.content, span.face)
        for span in spans(markdown)
    )


def _page(drawing: str, glyphs: set[Glyph]) -> bytes:
    pdf, content = pydyf.PDF(), pydyf.Stream([drawing])
    pdf.add_object(content)
    importer = Importer(pdf)
    faces = {face: importer.reference(font) for face, font in embedded(glyphs).items()}
    page = {
        "Type": "/Page",
        "Parent": pdf.pages.reference,
        "MediaBox": pydyf.Array([0, 0, plots.WIDTH + _MARGIN, plots.HEIGHT + _MARGIN]),
        "Contents": content.reference,
        "Resources": pydyf.Dictionary({"Font": pydyf.Dictionary(faces)}),
    }
    pdf.add_page(pydyf.Dictionary(page))
    out = io.BytesIO()
    pdf.write(out)
    return out.getvalue()
