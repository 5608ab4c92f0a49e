"""Many students' PDFs as one file for the printer."""

import os
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import pikepdf
import pydyf

from grader.errors import GraderError
from grader.files import replacing
from grader.render.pdf.objects import Exporter, Importer


class _Bookmark(NamedTuple):
    title: str
    page: bytes
    children: Sequence["_Bookmark"] = ()


def merge(parts: Sequence[tuple[str, str, Path]], out: Path) -> None:
    """A part is a section, a bookmark's title and a PDF. Each starts a new leaf and loses its fields."""
    pdf = pydyf.PDF()
    with replacing(out) as scratch, TemporaryFile(dir=out.parent) as spool:

        def on_disk(data: bytes) -> Callable[[], bytes]:
            start, length = spool.seek(0, os.SEEK_END), spool.write(data)

            def read() -> bytes:
                spool.seek(start)
                return spool.read(length)

            return read

        importer = Importer(pdf, on_disk)
        bookmarks: list[_Bookmark] = []
        for section, members in groupby(parts, key=lambda part: part[0]):
            students = [_Bookmark(title, _append(pdf, importer, path)) for _, title, path in members]
            bookmarks += [_Bookmark(section, students[0].page, students)] if section else students
        if bookmarks:
            outline = pydyf.Dictionary({"Type": "/Outlines"})
            pdf.add_object(outline)
            _add_bookmarks(pdf, outline, bookmarks)
            pdf.catalog.update({"Outlines": outline.reference, "PageMode": "/UseOutlines"})
        with scratch.open("wb") as file:
            pdf.write(file)


def _append(pdf: pydyf.PDF, importer: Importer, path: Path) -> bytes:
    """Add a file's pages, and a blank one if they are odd. Return a reference to the first."""
    pages = []
    try:
        with pikepdf.open(path) as source:
            exporter = Exporter(source)
            for page in source.pages:
                entries = {
                    "Type": "/Page",
                    "Parent": pdf.pages.reference,
                    "MediaBox": page.mediabox.unparse(),
                }
                blank = pydyf.Dictionary({**entries, "Resources": "<<>>"})
                for key in ("Contents", "Resources"):
                    entries[key] = importer.reference(exporter.take(page.obj[f"/{key}"]))
                pages.append(pydyf.Dictionary(entries))
    except (pikepdf.PdfError, FileNotFoundError):
        raise GraderError(f"{path} is missing or damaged. Delete it if it is there, and build again.") from None
    for page in pages + [blank] * (len(pages) % 2):
        pdf.add_page(page)
    return bytes(pages[0].reference)


def _add_bookmarks(pdf: pydyf.PDF, parent: pydyf.Dictionary, bookmarks: Sequence[_Bookmark]) -> None:
    previous = None
    for bookmark in bookmarks:
        item = pydyf.Dictionary({"Title": pydyf.String(bookmark.title), "Parent": parent.reference})
        item["Dest"] = pydyf.Array([bookmark.page, "/Fit"])
        pdf.add_object(item)
        if previous is None:
            parent["First"] = item.reference
        else:
            previous["Next"], item["Prev"] = item.reference, previous.reference
        parent["Last"] = item.reference
        _add_bookmarks(pdf, item, bookmark.children)
        previous = item
    if bookmarks:
        parent["Count"] = sum(1 + len(bookmark.children) for bookmark in bookmarks)
