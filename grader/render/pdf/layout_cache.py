"""WeasyPrint lays out and paints each distinct piece of HTML once, and its slots are kept open."""

import weakref
from collections.abc import Hashable
from functools import lru_cache, partial
from html import escape
from typing import Any

from weasyprint import CSS, HTML, Document
from weasyprint.text.fonts import FontConfiguration

from grader.errors import GraderError
from grader.render import fonts
from grader.render.pages import Look
from grader.render.pdf.embedding import subset
from grader.render.pdf.paintings import Painting, read_paintings
from grader.render.pdf.theme import BUNDLED_ADDRESS, SPEC_ADDRESS, THEME, AssetFetcher, Theme
from grader.resources import TEMPLATES
from grader.sheet_map import Rectangle

_POINTS_PER_PIXEL = 0.75
_LEAST_MARGIN = 56.69  # 20 mm at each side, whatever a theme says, or the corner codes would cover text
# Measured together with the page, since every layout has a fixed cost.
_USUAL_ROOMS = [
    *(("step", inner) for inner in ("equation", "prose", "table")),
    *((outer, "table") for outer in ("text", "text repeated", "answers")),
]


class _UsedFonts(dict[Any, Any]):
    """Stands for a document's `fonts`, and has uharfbuzz subset each.

    WeasyPrint would need the system's libharfbuzz-subset, and without it takes fourteen times as long.
    """

    def __setitem__(self, key: Any, font: Any) -> None:
        font.subset = partial(self._subset, font)
        super().__setitem__(key, font)

    @staticmethod
    def _subset(font: Any, texts: dict[int, str], hinting: bool) -> None:
        font.file_content = subset(font.file_content, font.index, texts)

    def missing_characters(self) -> set[str]:
        return {chr(code) for font in self.values() for code in font.missing}


class Styles:
    """The templates, style sheets and fonts, which take long to load and serve either way of turning the page."""

    def __init__(self, look: Look) -> None:
        self.theme = Theme(look)
        self.files = AssetFetcher(look)
        self.fonts = FontConfiguration()
        # It keeps copies of the fonts in a temporary folder, and Python may exit without ever deleting it.
        weakref.finalize(self, self.fonts.__del__)
        self.language, self._paper = look.language, look.paper
        self._shipped = self._css((TEMPLATES / "style.css").read_text(encoding="utf-8"), BUNDLED_ADDRESS)
        self._own = self._css(self.theme.override("style.css") or "", SPEC_ADDRESS + THEME)

    def _css(self, text: str, address: str) -> CSS:
        return CSS(string=text, base_url=address, url_fetcher=self.files, font_config=self.fonts)

    def sheets(self, landscape: bool) -> list[CSS]:
        size = f"@page {{ size: {self._paper} {'landscape' if landscape else 'portrait'} }}"
        return [self._shipped, self._css(size, BUNDLED_ADDRESS), self._own]


class LayoutCache:
    def __init__(self, styles: Styles, landscape: bool) -> None:
        self.missing_glyphs: set[str] = set()
        self.theme = styles.theme
        self._styles, self._sheets = styles, styles.sheets(landscape)
        self._opening = f'<!DOCTYPE html><html lang="{escape(styles.language)}"><body>'
        self._images: dict[str, Any] = {}
        self._measure()
        margins = {"left": self.text_area[0], "right": self.page_size[0] - self.text_area[2]}
        if narrow := [side for side, margin in margins.items() if margin < _LEAST_MARGIN - 0.1]:
            widened = "".join(f"margin-{side}: {_LEAST_MARGIN}pt !important;" for side in narrow)
            self._sheets.append(CSS(string=f"@page {{ {widened} }}"))
            self._measure()
        self.paint = lru_cache(maxsize=2048)(self._paint)
        self.room = lru_cache(maxsize=32)(self._room)

    def _measure(self) -> None:
        rulers = "".join(_ruler(outer, inner) for outer, inner in _USUAL_ROOMS)
        page = self._laid_out(f'<div id="area" style="position:absolute;top:0;bottom:0;width:100%"></div>{rulers}')
        self._rulers = page.pages[0]
        self.text_area = _in_points(self._rulers.anchors["area"])
        self.text_height = self.text_area[3] - self.text_area[1]
        self.page_size: tuple[float, float] = _in_points((0, 0, self._rulers.width, self._rulers.height))[2:]

    def _room(self, outer: str, inner: str) -> float:
        """The width inside elements of these classes, in their own em."""
        if f"{outer} {inner}" in self._rulers.anchors:
            return _room_on(self._rulers, f"{outer} {inner}")
        return _room_on(self._laid_out(_ruler(outer, inner)).pages[0], f"{outer} {inner}")

    def _laid_out(self, body: str) -> Document:
        html = HTML(string=self._opening + body, base_url=SPEC_ADDRESS, url_fetcher=self._styles.files)
        document = html.render(self._styles.fonts, stylesheets=self._sheets, cache=self._images)
        self._raise_if_files_failed()
        return document

    def _raise_if_files_failed(self) -> None:
        # The cache holds None for an image that failed. Left there, it would keep the failure quiet next time.
        failed = [address for address, image in self._images.items() if image is None]
        for address in failed:
            del self._images[address]
        self._styles.files.raise_if_refused()
        if failed:
            name = failed[0].removeprefix(SPEC_ADDRESS)[:200]
            raise GraderError(f"{name} cannot be read as an image. Use PNG, JPEG or SVG.")

    def _paint(self, template: str, place: str, /, **values: Hashable) -> tuple[Painting, ...]:
        """One painting, or one a page of what is taller than a page. `place` is the wrapper's class."""
        return self._painted(f'<div id="strip" class="{place}">{self.theme.html(template, dict(values))}</div>')

    def _painted(self, body: str) -> tuple[Painting, ...]:
        document = self._laid_out(body)
        document.fonts = used_fonts = _UsedFonts()
        written = document.write_pdf(uncompressed_pdf=True, pdf_tags=True)
        self._raise_if_files_failed()  # an SVG image asks for its files as it is painted
        missing = used_fonts.missing_characters()
        self.missing_glyphs |= missing
        replaced = body.translate(dict.fromkeys(map(ord, missing), fonts.MISSING_SIGN))
        if replaced != body:
            return self._painted(replaced)
        paintings = []
        for page, painting in zip(document.pages, read_paintings(written), strict=True):
            areas = {name: _in_points(area) for name, area in page.anchors.items()}
            _, top, _, bottom = areas.get("strip", (0, 0, 0, 0))
            paintings.append(painting._replace(height=bottom - top, areas=areas, room=_room_on(page)))
        return tuple(paintings)


def _ruler(outer: str, inner: str) -> str:
    return f'<div class="{outer}"><div class="{inner}"><div id="{outer} {inner}" style="height:1em"></div></div></div>'


def _room_on(page: Any, anchor: str = "room") -> float:
    left, top, right, bottom = page.anchors.get(anchor, (0, 0, 0, 0))
    return float((right - left) / (bottom - top)) if bottom > top else 0.0


def _in_points(pixels: Rectangle) -> Rectangle:
    left, top, right, bottom = (length * _POINTS_PER_PIXEL for length in pixels)
    return left, top, right, bottom
