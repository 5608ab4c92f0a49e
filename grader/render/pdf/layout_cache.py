"""WeasyPrint lays out and paints each distinct piece of HTML once, and its slots are kept open."""

import io
import logging
import re
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, NamedTuple

import pikepdf
from weasyprint import CSS, HTML, Document
from weasyprint.text.fonts import FontConfiguration

from grader.errors import GraderError
from grader.render import fonts
from grader.render.glyph_boxes import Glyph
from grader.render.pages import Look
from grader.render.pdf.objects import Exporter, Portable
from grader.render.pdf.theme import BUNDLED_ADDRESS, SPEC_ADDRESS, THEME, AssetFetcher, Theme
from grader.resources import TEMPLATES

POINTS_PER_PIXEL = 0.75
Rectangle = tuple[float, float, float, float]  # left, top, right, bottom, in points from the page's top left
Resource = tuple[str, str, Portable]  # kind, name, object

_BUNDLED = {
    "Grader-Text": fonts.REGULAR,
    "Grader-Text-Italic": fonts.ITALIC,
    "Grader-Text-Bold": fonts.BOLD,
    "Grader-Text-Bold-Italic": fonts.BOLD_ITALIC,
    "Grader-Maths": fonts.MATHS,
}
_NAME = re.compile(r"/([^\s/\[\]<>()]+)")
_SLOT = re.compile(r"/Slot([0-9]+) Do")
_COPIED_AS = re.compile(r"^<(?!0000)([0-9a-f]{4})> <([0-9a-f]*)>$", re.MULTILINE)


class Painting(NamedTuple):
    """At the head of an otherwise empty page. A slot is the unit square where it comes among `operators`."""

    height: float
    operators: tuple[str, ...]
    slots: tuple[int, ...]
    glyphs: frozenset[Glyph]
    resources: frozenset[Resource]
    field: Rectangle | None
    links: tuple[tuple[str, Rectangle], ...]


class _Complaints(logging.Handler):
    """WeasyPrint tells of a missing glyph or an unreadable image only in its log."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.missing: set[str] = set()
        self.images: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if isinstance(record.args, tuple) and str(record.msg).startswith(".notdef"):
            self.missing.add(str(record.args[0]))
        elif isinstance(record.args, tuple) and str(record.msg).startswith("Failed to load image"):
            self.images.append(str(record.args[0]).removeprefix(SPEC_ADDRESS))


class LayoutCache:
    def __init__(self, look: Look, landscape: bool = False) -> None:
        self.missing_glyphs: set[str] = set()
        self._theme = Theme(look)
        self._files = AssetFetcher(look)
        self._fonts = FontConfiguration()
        self._images: dict[str, Any] = {}
        size = f"@page {{ size: {look.paper} {'landscape' if landscape else 'portrait'} }}"
        self._styles = [
            CSS(string=text, base_url=address, url_fetcher=self._files, font_config=self._fonts)
            for text, address in (
                ((TEMPLATES / "style.css").read_text(encoding="utf-8") + size, BUNDLED_ADDRESS),
                (self._theme.override("style.css") or "", SPEC_ADDRESS + THEME),
            )
        ]
        self._blank = self._laid_out('<div id="area" style="position:absolute;top:0;bottom:0;width:1px"></div>')
        _, top, _, bottom = _in_points(self._blank.pages[0].anchors["area"])
        self.text_height = bottom - top
        self.page_height: float = self._blank.pages[0].height * POINTS_PER_PIXEL
        self.paint = lru_cache(maxsize=2048)(self._paint)
        self.room = lru_cache(maxsize=32)(self._room)

    def write(self, page_count: int, finisher: Callable[[Any, Any], None]) -> bytes:
        return bytes(self._blank.copy(self._blank.pages[:1] * page_count).write_pdf(finisher=finisher))

    def _room(self, outer: str, inner: str) -> float:
        """The width inside elements of these classes, in their own em."""
        probe = '<div id="room" style="height:1em"></div>'
        page = self._laid_out(f'<div class="{outer}"><div class="{inner}">{probe}</div></div>').pages[0]
        left, top, right, bottom = page.anchors["room"]
        return float((right - left) / (bottom - top))

    def _laid_out(self, body: str) -> Document:
        html = HTML(string=f"<!DOCTYPE html><body>{body}", base_url=SPEC_ADDRESS, url_fetcher=self._files)
        document = html.render(self._fonts, stylesheets=self._styles, cache=self._images)
        self._files.raise_if_refused()
        return document

    def _paint(self, template: str, place: str, /, **values: Hashable) -> tuple[Painting, ...]:
        """One painting, or one a page of what is taller than a page. `place` is the wrapper's class."""
        body = f'<div id="strip" class="{place}">{self._theme.html(template, dict(values))}</div>'
        complaints = _Complaints()
        logging.getLogger("weasyprint").addHandler(complaints)
        try:
            document = self._laid_out(body)
            written = document.write_pdf(uncompressed_pdf=True)
        except GraderError:
            self._images.clear()  # It would remember the failure and keep quiet next time.
            raise
        finally:
            logging.getLogger("weasyprint").removeHandler(complaints)
        if complaints.images:
            self._images.clear()
            raise GraderError(f"{complaints.images[0]} cannot be read as an image. Use PNG, JPEG or SVG.")
        self.missing_glyphs |= complaints.missing
        with pikepdf.open(io.BytesIO(written), inherit_page_attributes=False) as pdf:
            names, glyphs, resources = _resources(pdf)
            paintings = []
            for page, painted in zip(document.pages, pdf.pages, strict=True):
                operators = painted.obj.Contents.read_bytes().decode("latin-1")
                pieces = _SLOT.split(_NAME.sub(lambda name: "/" + names.get(name[1], name[1]), operators))
                _, top, _, bottom = _in_points(page.anchors.get("strip", (0, 0, 0, 0)))
                slots = tuple(int(number) - 1 for number in pieces[1::2])
                used = frozenset(resource for resource in resources if any(resource[1] in p for p in pieces))
                field = _in_points(page.anchors["field"]) if "field" in page.anchors else None
                links = tuple((to, _in_points(area)) for kind, to, area, _ in page.links if kind == "external")
                paintings.append(Painting(bottom - top, tuple(pieces[::2]), slots, glyphs, used, field, links))
        return tuple(paintings)


def _in_points(pixels: Rectangle) -> Rectangle:
    left, top, right, bottom = (length * POINTS_PER_PIXEL for length in pixels)
    return left, top, right, bottom


def _resources(pdf: pikepdf.Pdf) -> tuple[dict[str, str], frozenset[Glyph], list[Resource]]:
    """New names that cannot clash with another painting's, the glyphs of bundled fonts, and all the rest."""
    names = {}
    glyphs: set[Glyph] = set()
    resources = []
    exporter = Exporter(pdf)
    for kind, entries in pdf.pages[0].obj.Resources.items():
        for name, item in entries.items():
            if kind == "/XObject" and item.get("/Height") == 1 and item.get("/ColorSpace") == "/DeviceGray":
                names[name[1:]] = f"Slot{item.Width}"
            elif kind == "/Font" and (face := _BUNDLED.get(str(item.BaseFont).partition("+")[2])):
                names[name[1:]] = face
                for number, text in _COPIED_AS.findall(item.ToUnicode.read_bytes().decode()):
                    glyphs.add((face, int(number, 16), fonts.as_copied(bytes.fromhex(text).decode("utf-16-be"))))
            else:
                taken = exporter.take(item)
                names[name[1:]] = f"R{taken.digest[:12]}"
                resources.append((kind[1:], names[name[1:]], taken))
    return names, frozenset(glyphs), resources
