"""What `grader.render.pdf` relies on in WeasyPrint. If one of these fails after an upgrade, it names what changed."""

import io

import pikepdf
import pytest
from markupsafe import Markup

from grader.content import Prose
from grader.render import fonts
from grader.render.glyph_boxes import Box
from grader.render.maths import Speech
from grader.render.pages import Look
from grader.render.pdf.layout_cache import LayoutCache, Styles
from grader.render.pdf.paintings import Stretch
from grader.render.printer import Printer
from grader.render.slots import Slots
from grader.render.tags import Tag
from tests.render.papers import with_text


@pytest.fixture(scope="module")
def layouts() -> LayoutCache:
    return LayoutCache(Styles(Look("T")), landscape=False)


def test_text_and_slots_are_marked_content(layouts: LayoutCache) -> None:
    slot = Slots(Speech(Look("T").say), 40).add(Box(3.0))
    (painting,) = layouts.paint("prose.html", "", text=Markup("<p>Before {}<br>after</p>").format(slot))
    stretches = [part for part in painting.parts if isinstance(part, Stretch)]
    assert [each.slot for each in stretches] == [None, 0, None], "paintings.py finds no slot by its image's Alt"
    assert painting.tags == (Tag("P", kids=tuple(each.number for each in stretches)),), "the tags have another shape"
    assert [each.needs_space for each in stretches] == [False, True, False], "positions are written in another way"
    assert f"/{fonts.REGULAR} " in stretches[0].before, "the bundled fonts have other names in the PDF"
    assert set("Before after") == {text for _, _, text in painting.glyphs}, "ToUnicode is written in another way"


def test_fonts_are_subset_without_the_systems_library(monkeypatch: pytest.MonkeyPatch) -> None:
    from weasyprint.pdf.fonts import Font

    def refuse(*_: object) -> None:
        pytest.fail("WeasyPrint subsets fonts itself: layout_cache._UsedFonts no longer takes over Font.subset")

    monkeypatch.setattr(Font, "_harfbuzz_subset", refuse)
    monkeypatch.setattr(Font, "_fonttools_subset", refuse)
    with pikepdf.open(io.BytesIO(Printer(Look("T")).pdf(with_text(Prose("In `a system font`"))))) as pdf:
        system = [font for _, font in pdf.pages[0].Resources.Font.items() if "STIXTwo" not in str(font.BaseFont)]
        descriptors = [font.DescendantFonts[0].FontDescriptor for font in system]
        sizes = [len(each.get("/FontFile2", each.get("/FontFile3")).read_bytes()) for each in descriptors]
    assert sizes and max(sizes) < 20_000
