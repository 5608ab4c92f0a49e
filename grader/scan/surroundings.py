"""Writing outside the boxes, found by comparing a scan with the sheet as it was printed."""

import io
from contextlib import closing
from functools import cached_property

import cv2
import numpy as np
import pikepdf
import pypdfium2

from grader.scan.ink import MM, POINT, Area, Pixels, blots, cut, grown, in_pixels, smoothed, square

_TILE, _SEARCH = 24 * MM, 3 * MM
_HALO = 11  # pixels across, which blur and misalignment may add to a printed stroke
_FAINTEST = 0.08
_SMALLEST = 24  # pixels. Dust is smaller


class BlankSheet:
    """Each question is found by its field, so after a rewording those that have only moved still match."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        self._pages: dict[int, Pixels] = {}

    @cached_property
    def _fields(self) -> dict[str, tuple[int, int, int]]:
        """The page, left and top of each."""
        fields = {}
        with pikepdf.open(io.BytesIO(self._content)) as pdf:
            for number, page in enumerate(pdf.pages):
                for note in page.Annots.as_list() if "/Annots" in page else ():
                    left, top = float(note.Rect[0]), float(page.mediabox[3]) - float(note.Rect[3])
                    fields[str(note.get("/T"))] = number, round(left * POINT), round(top * POINT)
        return fields

    def print_on_page(self, number: int, window: Area) -> Pixels | None:
        """The darkness of what is printed in a window, and a little beyond it."""
        if number not in self._pages:
            with closing(pypdfium2.PdfDocument(self._content)) as pdf:
                if number >= len(pdf):
                    return None
                self._pages[number] = 255 - pdf[number].render(scale=POINT, grayscale=True).to_numpy().squeeze()
        return cut(self._pages[number], grown(window, _SEARCH, _SEARCH))

    def print_around(self, label: str, box: Area, window: Area) -> Pixels | None:
        """The same for a window in a scan that has the question's box at `box`."""
        if label not in self._fields:
            return None
        number, left, top = self._fields[label]
        return self.print_on_page(number, moved(window, left - box[0], top - box[1]))


def moved(area: Area, across: int, down: int) -> Area:
    return area[0] + across, area[1] + down, area[2] + across, area[3] + down


def writing_in(dark: Pixels, window: Area, printed: Pixels, taken: list[Area]) -> list[Area]:
    """The blots in a window of the page that are neither print nor in a `taken` area."""
    seen = cut(dark, window)
    smooth, faintest = smoothed(seen)
    is_ink = smooth > max(faintest, _FAINTEST)
    # The halo of print that lies just outside reaches in.
    is_ink = np.pad(is_ink[_HALO // 2 : -(_HALO // 2), _HALO // 2 : -(_HALO // 2)], _HALO // 2)
    for area in taken:
        left, top, right, bottom = (max(0, each) for each in moved(area, -window[0], -window[1]))
        is_ink[top:bottom, left:right] = False
    is_ink &= _is_clear_of(printed)[_SEARCH:-_SEARCH, _SEARCH:-_SEARCH]
    if is_ink.any():
        is_ink &= _is_clear_of(_fitted(printed, seen, is_ink))
    found = blots(is_ink, _SMALLEST)[1].values() if is_ink.any() else ()
    return [moved(area, window[0], window[1]) for area in found]


def _is_clear_of(printed: Pixels) -> Pixels:
    return cv2.dilate(printed, square(_HALO)) < 25


def _fitted(printed: Pixels, seen: Pixels, is_unexplained: Pixels) -> Pixels:
    """The print, moved tile by tile to where the scan has it. That is slow, so only tiles in doubt are."""
    fitted = np.zeros_like(seen)
    for top in range(0, len(seen), _TILE):
        for left in range(0, seen.shape[1], _TILE):
            # The last tiles overlap their neighbours, so that each is large enough to match.
            y, x = max(0, min(top, len(seen) - _TILE)), max(0, min(left, seen.shape[1] - _TILE))
            tile = seen[y : y + _TILE, x : x + _TILE]
            around = printed[y : y + len(tile) + 2 * _SEARCH, x : x + tile.shape[1] + 2 * _SEARCH]
            near = is_unexplained[max(0, y - _HALO) : y + _TILE + _HALO, max(0, x - _HALO) : x + _TILE + _HALO]
            if near.any() and around.any():
                scores = cv2.matchTemplate(cv2.GaussianBlur(around, (0, 0), 1.2), tile, cv2.TM_CCOEFF)
                *_, (across, down) = cv2.minMaxLoc(scores)
                fitted[y : y + _TILE, x : x + _TILE] |= around[down:, across:][: len(tile), : tile.shape[1]]
    return fitted


def page_area(size: tuple[float, float]) -> Area:
    """Between the running head and foot, and clear of the paper's edges."""
    left, top, right, bottom = in_pixels((0, 0, *size))
    return left + 8 * MM, top + 20 * MM, right - 8 * MM, bottom - 19 * MM
