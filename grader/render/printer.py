"""Sheets, keys, feedback and the class's answer table as PDF. Importing this module loads nothing heavy."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from grader.content import Table
from grader.render.pages import Look, Paper
from grader.render.pango import load_weasyprint, require_pango

if TYPE_CHECKING:
    from grader.render.pdf.assembly import TypesetPaper
    from grader.render.pdf.layout_cache import Styles
    from grader.render.pdf.press import Press

__all__ = ["Printer", "require_pango"]


@contextmanager
def _garbage_collection_put_off() -> Iterator[None]:
    """A paper makes so many small objects that looking for cycles among them would take a tenth of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Printer:
    """Keep one for many papers: it remembers the layouts that they share."""

    def __init__(self, look: Look) -> None:
        self.missing_glyphs: set[str] = set()
        self._look = look

    @_garbage_collection_put_off()
    def prepare(self) -> None:
        """Loads now what the first paper would."""
        _ = self._upright

    @_garbage_collection_put_off()
    def pdf(self, paper: Paper) -> bytes:
        return self._file(self._upright.paper(paper, with_fields=True))

    @_garbage_collection_put_off()
    def for_print(self, paper: Paper) -> "TypesetPaper":
        """Without form fields, to go into a `PdfDocument` among others."""
        return self._upright.paper(paper, with_fields=False)

    @_garbage_collection_put_off()
    def answer_table(self, table: Table) -> bytes:
        """The cells are plain text. The first two columns are repeated where the rest must be divided."""
        return self._file(self._press(landscape=True).answer_table(table))

    def _file(self, paper: "TypesetPaper") -> bytes:
        from grader.render.pdf.document import alone

        return alone(paper, self._look.language)

    @cached_property
    def _upright(self) -> "Press":
        return self._press(landscape=False)

    @cached_property
    def _styles(self) -> "Styles":
        load_weasyprint()
        from grader.render.pdf.layout_cache import Styles

        if not gc.get_freeze_count():
            gc.freeze()  # The modules stay to the end. Searching them for garbage at exit takes a third of a second.
        return Styles(self._look)

    def _press(self, landscape: bool) -> "Press":
        styles = self._styles  # Pango must be found before the import below.
        from grader.render.pdf.press import Press

        return Press(self._look, styles, landscape, self.missing_glyphs)
