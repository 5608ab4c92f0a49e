"""The four QR codes by which a scan of a page is known and straightened."""

import base64
import hashlib
import re
from collections.abc import Sequence
from functools import cache, lru_cache

import zxingcpp

from grader.render.pdf.strips import Page, Strip
from grader.render.tags import BEGIN_ARTIFACT, END_CONTENT
from grader.sheet_map import CODE_MODULES, CODE_SIDE, PageCode, SheetMap, code_area

_DARK_RUN = re.compile(b"\0+")


def map_of(pages: Sequence[Page], size: tuple[float, float]) -> SheetMap:
    return SheetMap(
        size, tuple(tuple(place.lowered(y) for y, strip in page for place in strip.places) for page in pages)
    )


def printing_digest(pages: Sequence[Page], sheet_map: SheetMap) -> str:
    shown = "".join([repr(sheet_map), *(strip.operators for page in pages for _, strip in page)])
    return base64.b32encode(hashlib.sha256(shown.encode()).digest()[:5]).decode()


@lru_cache(maxsize=32)  # a sheet is printed twice: by itself, and for the class's file
def corner_codes(code: PageCode, size: tuple[float, float]) -> Strip:
    module, drawn = CODE_SIDE / CODE_MODULES, []
    for corner in range(4):
        left, top, _, _ = code_area(size, corner)
        drawn.append(f"q 0 g {module:.2f} 0 0 {-module:.2f} {left:.2f} {size[1] - top:.2f} cm\n")
        drawn += [_dark_modules(code.text(corner)), "f Q\n"]
    return Strip(0.0, "".join([BEGIN_ARTIFACT, *drawn, END_CONTENT]), 0, (), frozenset(), frozenset())


def _dark_modules(text: str) -> str:
    """As rectangles, since viewers and printers blur an image of so few pixels."""
    image = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode, ec_level="M").to_image(add_quiet_zones=False)
    pixels = bytes(image)  # type: ignore[call-overload]  # its stub does not say that it is a buffer
    assert len(pixels) == CODE_MODULES**2
    runs = (_DARK_RUN.finditer(pixels, start, start + CODE_MODULES) for start in range(0, len(pixels), CODE_MODULES))
    return "".join([_rectangle(run.span()) for row in runs for run in row])


@cache
def _rectangle(span: tuple[int, int]) -> str:
    row, column = divmod(span[0], CODE_MODULES)
    return f"{column} {row} {span[1] - span[0]} 1 re "
