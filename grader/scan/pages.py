"""What one image shows: pages of a sheet, a blank back, or something that a person must look at."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image

from grader.people import SHEET_CODE
from grader.scan.answers import StraightPage
from grader.scan.corners import Corners, completed, find_codes, straightened, transforms
from grader.scan.ink import Pixels, blots, jpeg, smoothed, without_shadows
from grader.scan.model import Original, Originals, PageReading
from grader.sheet_map import PageCode

_KEPT_PIXELS = 1800  # along a kept page: 150 to the inch
_FEWEST_PIXELS = 300
_QUOTED = 1000  # characters
_NO_CODES = (
    "no corner code could be read on it. It is cut off or blurred, a sheet from before there were codes, or no sheet"
)

cv2.setNumThreads(1)  # pages are spread over the cores instead


def read_image(image: Image.Image, text: str, notes: Sequence[str], originals: Originals) -> list[PageReading]:
    """`image` is grey, and `text` and `notes` are those of a PDF's page. There is at least one reading."""
    grey = np.asarray(image)
    if min(grey.shape) < _FEWEST_PIXELS:
        return [unplaced(image, f"it has only {image.width} × {image.height} pixels, which is too few to read")]
    found = sorted(find_codes(grey).items(), key=lambda pair: -len(pair[1]))
    if not found:
        if not notes and _is_blank(grey):
            return [PageReading("blank", images={"page": _kept(grey, _KEPT_PIXELS // 2)})]
        return [unplaced(image, _NO_CODES, *dict.fromkeys(SHEET_CODE.findall(text)))]
    # A photo may also show a corner or an edge of the pages that lie beside or under its own.
    whole = [(code, corners) for code, corners in found if len(corners) > 2]
    pages = [_read_page(grey, code, corners, originals(code)) for code, corners in whole or found]
    return [_with_notes(page, notes) for page in pages] if notes else pages


def _with_notes(page: PageReading, notes: Sequence[str]) -> PageReading:
    """A comment may hold any of the page's answers, or change one."""
    doubt = f"The PDF has notes on this page: {'; '.join(notes)[:_QUOTED]}"
    boxes = {label: box._replace(doubt=f"{box.doubt or ''} {doubt}".strip()) for label, box in page.boxes.items()}
    return replace(page, boxes=boxes, has_stray_writing=True)


def unplaced(image: Image.Image | Pixels, reason: str, *sheets: str) -> PageReading:
    return PageReading("unplaced", reason, sheets, images={"page": _kept(np.asarray(image))})


def _read_page(grey: Pixels, code: PageCode, corners: Corners, original: Original | None) -> PageReading:
    if original is None or not 0 < code.page <= len(original.sheet_map.pages):
        reason = f"it is page {code.page} of a sheet {code.sheet} that was printed for another assignment"
        return PageReading("foreign", reason, (code.sheet,), images={"page": _kept(grey)})
    size, pages = original.sheet_map
    places, corners = pages[code.page - 1], completed(grey, code, corners, size)
    page = None
    for to_image in transforms(corners, size) if len(corners) > 1 else ():
        tried = StraightPage(straightened(grey, to_image, size), original, code.page)
        page = tried if page is None or tried.lost < page.lost else page
        if not page.lost:
            break
    # Two codes may be the edge of a page that lies under another, unless every box is where they say.
    if page is None or (len(corners) == 2 and (page.lost or not page.found)) or page.lost > max(page.found, 1):
        reason = f"it is page {code.page} of the sheet {code.sheet}, but too cut off, bent or blurred to be read"
        return unplaced(grey, reason, code.sheet)
    read = {place.label: page.read(place, is_anchored=len(corners) == 4) for place in places}
    return PageReading(
        "placed",
        sheets=(code.sheet,),
        number=code.page,
        boxes={label: reading for label, (reading, _) in read.items()},
        images={"page": _kept(page.grey)} | {label: crop for label, (_, crop) in read.items()},
        has_stray_writing=page.has_stray_writing(),
        others={
            number: tuple(place.label for place in each)
            for number, each in enumerate(pages, start=1)
            if number != code.page
        },
    )


def _kept(grey: Pixels, longest: int = _KEPT_PIXELS) -> bytes:
    scale = min(1.0, longest / max(grey.shape))
    shape = max(1, round(grey.shape[1] * scale)), max(1, round(len(grey) * scale))
    return jpeg(cv2.resize(grey, shape, interpolation=cv2.INTER_AREA if scale < 0.7 else cv2.INTER_LINEAR), 60)


def _is_blank(grey: Pixels) -> bool:
    """Bright paper with no more than dust, what shines through, and holes or staples near its edges."""
    edge = min(grey.shape) // 12
    if np.median(grey[::8, ::8]) < 150:
        return False
    smooth, faintest = smoothed(without_shadows(grey)[edge:-edge, edge:-edge])
    return len(blots(smooth > max(faintest, 0.13), 40)[1]) == 0
