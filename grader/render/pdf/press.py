"""The way from a paper to a PDF: compose strips, make up pages, assemble the file."""

from grader.content import Table
from grader.render.pages import Look, Paper
from grader.render.pdf.assembly import assemble
from grader.render.pdf.compose import Composer
from grader.render.pdf.layout_cache import LayoutCache
from grader.render.pdf.strips import Strip, paginate
from grader.render.slots import printable


class Press:
    def __init__(self, look: Look, landscape: bool, missing_glyphs: set[str]) -> None:
        self._look = look
        self._layouts = LayoutCache(look, landscape)
        self._composer = Composer(look, self._layouts)
        self._missing_glyphs = missing_glyphs

    def paper(self, paper: Paper) -> bytes:
        student = paper.student
        names = [name for name in dict.fromkeys((student.name, student.id)) if name and name != paper.code]
        return self._pdf(self._composer.paper(paper), paper.kind, " · ".join(names), paper.code)

    def answer_table(self, table: Table) -> bytes:
        return self._pdf(self._composer.answer_table(table), "answers", "", "")

    def _pdf(self, strips: list[Strip], kind: str, student: str, code: str) -> bytes:
        pages = paginate(strips, self._layouts.text_height)
        for number, page in enumerate(pages, start=1):
            page.insert(0, (0.0, self._composer.frame(kind, student, code, number, len(pages))))
        self._missing_glyphs |= self._layouts.missing_glyphs
        title = printable(" · ".join(filter(None, (self._look.title, student))))
        return assemble(self._layouts, pages, title, self._missing_glyphs)
