"""Where things are on a printed sheet, and what its corner codes say. Lengths are in points from the top left."""

import json
import re
from typing import NamedTuple

Rectangle = tuple[float, float, float, float]  # left, top, right, bottom

CODE_MODULES = 21  # the smallest QR code, which holds 20 capitals and digits
CODE_SIDE = 33.6  # 12 mm
CODE_INSET = 18.5  # 6.5 mm, which is more than a printer leaves unprinted
MORE = "+"  # after a label: the part of a hand-marked question's room that is on a further page
_CODE = re.compile(r"([A-Z2-9]{4})([A-Z2-9]{4})([A-Z2-7]{8})(\d{3})([0-3])")


class PageCode(NamedTuple):
    sheet: str  # the sheet code
    printing: str  # a digest of all that the sheet shows, which tells assignments and wordings apart
    page: int  # from 1

    def text(self, corner: int) -> str:
        return f"{self.sheet.replace('-', '')}{self.printing}{self.page:03}{corner}"


def read_code(text: str) -> tuple[PageCode, int] | None:
    """With its corner. None for a QR code that is not ours."""
    found = _CODE.fullmatch(text)
    return (PageCode(f"{found[1]}-{found[2]}", found[3], int(found[4])), int(found[5])) if found else None


def code_area(size: tuple[float, float], corner: int) -> Rectangle:
    """Corners are numbered as text is read: 0 is the top left, and 3 the bottom right."""
    left = size[0] - CODE_INSET - CODE_SIDE if corner % 2 else CODE_INSET
    top = size[1] - CODE_INSET - CODE_SIDE if corner > 1 else CODE_INSET
    return left, top, left + CODE_SIDE, top + CODE_SIDE


class Place(NamedTuple):
    """Where one answer is written."""

    label: str  # a question's, or `name` or `id`
    kind: str  # likewise
    box: Rectangle
    region: Rectangle  # the whole question, with its room for working
    ticks: tuple[Rectangle, ...] = ()  # one for each option
    options: tuple[str, ...] = ()

    def lowered(self, by: float) -> "Place":
        box, region, *ticks = (
            (round(left, 1), round(top + by, 1), round(right, 1), round(bottom + by, 1))
            for left, top, right, bottom in (self.box, self.region, *self.ticks)
        )
        return Place(self.label, self.kind, box, region, tuple(ticks), self.options)


class SheetMap(NamedTuple):
    size: tuple[float, float]
    pages: tuple[tuple[Place, ...], ...]


def map_from_json(text: str) -> SheetMap:
    size, pages = json.loads(text)
    places = (
        tuple(
            Place(label, kind, tuple(box), tuple(region), tuple(map(tuple, ticks)), tuple(options))
            for label, kind, box, region, ticks, options in page
        )
        for page in pages
    )
    return SheetMap(tuple(size), tuple(places))
