"""Finding a page's corner codes in an image, and straightening the page by them."""

from collections import defaultdict
from collections.abc import Iterator

import cv2
import numpy as np
import zxingcpp

from grader.scan.ink import MM, POINT, Pixels, grown, in_pixels, without_shadows
from grader.sheet_map import PageCode, code_area, read_code

Corners = dict[int, Pixels]  # by corner: its code's own four corners in the image, clockwise from the top left
Size = tuple[float, float]
_QR_ONLY = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)


def find_codes(grey: Pixels) -> dict[PageCode, Corners]:
    """A photo may show several pages, or parts of them."""
    found = defaultdict[PageCode, Corners](dict)
    for attempt, scale in _attempts(grey):
        for code, corner, outline in _codes_in(attempt):
            if not _shines_through(grey, outline / scale):
                found[code].setdefault(corner, outline / scale)
        if any(len(corners) > 2 for corners in found.values()):
            break
    return found


def _shines_through(grey: Pixels, outline: Pixels) -> bool:
    """On the back of thin paper a code shows faintly, and would be read although it is mirrored."""
    left, top, width, height = cv2.boundingRect(outline)
    darkest, lightest = np.percentile(grey[max(top, 0) : top + height, max(left, 0) : left + width], [5, 95])
    return bool(darkest > 0.72 * lightest)


def _attempts(grey: Pixels) -> Iterator[tuple[Pixels, float]]:
    """The image, and then versions of it that mend shadows, small size, blur and a copier's specks."""
    yield grey, 1.0
    even = cv2.bitwise_not(without_shadows(grey))
    scale = min(3.0, max(1.0, 3400 / max(grey.shape)))
    large = cv2.resize(even, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    yield _sharpened(large, 2.5), scale
    yield cv2.GaussianBlur(even, (0, 0), 1.2), 1.0


def _sharpened(grey: Pixels, radius: float, amount: float = 1.5) -> Pixels:
    return cv2.addWeighted(grey, 1 + amount, cv2.GaussianBlur(grey, (0, 0), radius), -amount, 0)


def _codes_in(grey: Pixels) -> Iterator[tuple[PageCode, int, Pixels]]:
    for each in zxingcpp.read_barcodes(grey, formats=_QR_ONLY, try_invert=False):
        if read := read_code(each.text):
            at = each.position
            points = at.top_left, at.top_right, at.bottom_right, at.bottom_left
            yield *read, np.array([(point.x, point.y) for point in points], np.float32)


def completed(grey: Pixels, code: PageCode, corners: Corners, size: Size) -> Corners:
    """With those further codes that a close look finds, where the known ones say that they should be."""
    corners = dict(corners)
    for _ in range(2):  # each code that is found tells better where the rest are
        missing = [corner for corner in range(4) if corner not in corners]
        for corner in missing:
            if (outline := _looked_for(grey, code, corner, corners, size)) is not None:
                corners[corner] = outline
        if not any(corner in corners for corner in missing):
            break
    return corners


def _looked_for(grey: Pixels, code: PageCode, corner: int, known: Corners, size: Size) -> Pixels | None:
    left, top, right, _ = grown(in_pixels(code_area(size, corner)), 35 * MM, 35 * MM)
    to_image = transforms(known, size)[0] @ np.array([[1, 0, left], [0, 1, top], [0, 0, 1]])
    close = _warped(grey, to_image, (right - left, right - left), cv2.INTER_CUBIC)
    for attempt in (close, _sharpened(close, 2.0), _sharpened(close, 3.0, 3.0), cv2.GaussianBlur(close, (0, 0), 1.3)):
        for other, its_corner, outline in _codes_in(attempt):
            if (other, its_corner) == (code, corner):
                found: Pixels = cv2.perspectiveTransform(outline[None], to_image)[0]
                return found
    return None


def transforms(corners: Corners, size: Size) -> list[Pixels]:
    """The ways in which the straightened page may lie in the image.

    Four codes leave one. Fewer fix a flat scan well, and a photo's perspective only roughly, so both are offered.
    """
    areas = [code_area(size, corner) for corner in corners]
    printed = np.array([[(a, b), (c, b), (c, d), (a, d)] for a, b, c, d in areas], np.float32) * np.float32(POINT)
    seen = np.array(list(corners.values()), np.float32)
    if len(corners) == 4:
        return [cv2.getPerspectiveTransform(printed.mean(axis=1), seen.mean(axis=1))]
    printed, seen = printed.reshape(-1, 2), seen.reshape(-1, 2)
    if len(corners) == 3:
        flat: Pixels = np.linalg.lstsq(np.c_[printed, np.ones(len(printed))], seen, rcond=None)[0].T
    else:
        flat = cv2.estimateAffinePartial2D(printed, seen, ransacReprojThreshold=1e4)[0]
    tilted = cv2.findHomography(printed, seen)[0] if len(corners) > 1 else None
    return [np.vstack([flat, [0, 0, 1]]), *([] if tilted is None else [tilted])]


def straightened(grey: Pixels, to_image: Pixels, size: Size) -> Pixels:
    return _warped(grey, to_image, in_pixels((0, 0, *size))[2:], cv2.INTER_LINEAR)


def _warped(grey: Pixels, to_image: Pixels, shape: tuple[int, int], method: int) -> Pixels:
    flags = method | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(grey, to_image, shape, flags=flags, borderMode=cv2.BORDER_REPLICATE)
