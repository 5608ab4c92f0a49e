"""The way from a paper to its PDF objects: compose strips, make up pages, assemble them."""

from grader.content import Table
from grader.render import fonts
from grader.render.pages import Look, Paper
from grader.render.paragraphs import printable
from grader.render.pdf.assembly import Assembly, TypesetPaper
from grader.render.pdf.compose import Composer
from grader.render.pdf.corner_codes import corner_codes, map_of, printing_digest
from grader.render.pdf.layout_cache import LayoutCache, Styles
from grader.render.pdf.strips import Page, Strip, paginate, unspoken
from grader.sheet_map import PageCode, SheetMap


class Press:
    def __init__(self, look: Look, styles: Styles, landscape: bool, missing_glyphs: set[str]) -> None:
        self._look = look
        self._layouts = LayoutCache(styles, landscape)
        self._composer = Composer(look, self._layouts)
        self._missing_glyphs = missing_glyphs

    def paper(self, paper: Paper, with_fields: bool) -> TypesetPaper:
        student = paper.student
        names = [name for name in dict.fromkeys((student.name, student.id)) if name and name != paper.code]
        strips = self._composer.paper(paper)
        return self._typeset(strips, paper.kind, " · ".join(names), paper.code, paper.version, with_fields)

    def answer_table(self, table: Table) -> TypesetPaper:
        return self._typeset(self._composer.answer_table(table), "answers", "", "", "", with_fields=False)

    def _typeset(
        self, strips: list[Strip], kind: str, student: str, code: str, version: str, with_fields: bool
    ) -> TypesetPaper:
        pages = paginate(strips, self._layouts.text_height)
        for number, page in enumerate(pages, start=1):
            frame = self._composer.frame(kind, student, code, version, number, len(pages))
            # The first is read out, since nothing else tells the sheet's code.
            page.insert(0, (0.0, frame if number == 1 else unspoken(frame)))
        printing = self._add_codes(pages, code) if kind == "sheet" else None
        title = printable(" · ".join(filter(None, (self._look.title, student))))
        typeset = Assembly(pages, self._layouts.page_size, with_fields).paper(title)
        self._missing_glyphs |= self._layouts.missing_glyphs
        self._missing_glyphs.update(text for _, number, text in typeset.glyphs if number == fonts.NO_GLYPH)
        return typeset._replace(printing=printing)

    def _add_codes(self, pages: list[Page], code: str) -> tuple[str, SheetMap]:
        sheet_map = map_of(pages, self._layouts.page_size)
        digest = printing_digest(pages, sheet_map)
        for number, page in enumerate(pages, start=1):
            page.append((0.0, corner_codes(PageCode(code, digest, number), sheet_map.size)))
        return digest, sheet_map
