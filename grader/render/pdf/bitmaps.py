"""A plot as a PNG, which every learning system and its phone app shows."""

import io
from contextlib import closing

import pypdfium2

from grader.content import Plot
from grader.phrases import Phrases
from grader.render import fonts, plots
from grader.render.glyph_boxes import Box, Drawing, beside, shrunk_to
from grader.render.markup import spans
from grader.render.maths import inline_pieces
from grader.render.pdf.assembly import media_box
from grader.render.pdf.embedding import embedded
from grader.render.pdf.objects import compressed
from grader.render.pdf.writer import PdfWriter
from grader.render.tags import BEGIN_ARTIFACT, BEGIN_CONTENT

_MARGIN = 1.6  # in em, for the name of an axis
_PIXELS_TO_THE_EM = 16
_SHARPNESS = 2  # dense screens have two pixels for each of the page's
WIDTH_IN_PAGE = round((plots.WIDTH + _MARGIN) * _PIXELS_TO_THE_EM)


def png(plot: Plot, say: Phrases) -> bytes:
    across = shrunk_to(_name(plots.name_across(plot), say), plots.WIDTH)
    up = shrunk_to(_name(plot.y_label, say), plots.HEIGHT)
    placed = {
        f"1 0 0 1 {_MARGIN} {_MARGIN}": plots.ink(plot, say),
        f"1 0 0 1 {_MARGIN + 1 + (plots.WIDTH - across.width) / 2:.2f} 0.5": across,
        f"0 1 -1 0 1.2 {_MARGIN + (plots.HEIGHT - up.width) / 2:.2f}": up,
    }
    drawing = Drawing()
    for matrix, box in placed.items():
        drawing.operators.append(f"q {matrix} cm\n")
        drawing.draw(box)
        drawing.operators.append("Q\n")
    out = io.BytesIO()
    with closing(pypdfium2.PdfDocument(_page(drawing))) as pdf:
        pdf[0].render(scale=_PIXELS_TO_THE_EM * _SHARPNESS, grayscale=True).to_pil().save(out, "PNG")
    return out.getvalue()


def _name(markdown: str, say: Phrases) -> Box:
    return beside(
        beside(inline_pieces(span.content, say.decimal_mark))
        if span.kind == "maths"
        else fonts.words(span.content, span.face)
        for span in spans(markdown)
    )


def _page(drawing: Drawing) -> bytes:
    """A PDF of one page, with no tags."""
    out = io.BytesIO()
    writer = PdfWriter(out)
    operators = "".join(drawing.operators).replace(BEGIN_CONTENT, BEGIN_ARTIFACT)
    content = writer.reference(compressed(operators.encode("latin-1")))
    faces = "".join(f"/{face} {writer.reference(font)}" for face, font in embedded(drawing.glyphs).items())
    pages, size = writer.reserve(), media_box((plots.WIDTH + _MARGIN, plots.HEIGHT + _MARGIN))
    page = writer.add(f"<</Type/Page/Parent {pages} 0 R{size}/Contents {content}/Resources<</Font<<{faces}>>>>>>")
    writer.put(pages, f"<</Type/Pages/Count 1/Kids[{page} 0 R]>>".encode())
    writer.finish(writer.add(f"<</Type/Catalog/Pages {pages} 0 R>>"), writer.add("<<>>"))
    return out.getvalue()
