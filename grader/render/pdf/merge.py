"""Many students' PDFs as one file for the printer."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import pikepdf

from grader.errors import GraderError
from grader.files import replacing


def merge(parts: Sequence[tuple[str, str, Path]], out: Path) -> None:
    """A part is a section, a bookmark's title and a PDF. Each starts a new leaf and loses its fields."""
    with replacing(out) as scratch, pikepdf.new() as merged:
        with merged.open_outline() as outline:
            for section, members in groupby(parts, key=lambda part: part[0]):
                first = len(merged.pages)
                students = [pikepdf.OutlineItem(title, _append(merged, path)) for _, title, path in members]
                heading = pikepdf.OutlineItem(section, first)
                heading.children += students
                outline.root.extend([heading] if section else students)
        merged.save(scratch, deterministic_id=True)


def _append(merged: pikepdf.Pdf, path: Path) -> int:
    """Add a file's pages, and a blank one if they are odd. Return the place of the first."""
    first = len(merged.pages)
    try:
        with pikepdf.open(path) as source:
            for page in source.pages:
                if "/Annots" in page.obj:
                    del page.obj.Annots
                merged.pages.append(page)
    except (pikepdf.PdfError, FileNotFoundError):
        raise GraderError(f"{path} is missing or damaged. Delete it if it is there, and build again.") from None
    if len(merged.pages) % 2:
        merged.add_blank_page(page_size=(float(merged.pages[-1].mediabox[2]), float(merged.pages[-1].mediabox[3])))
    return first
