"""Telling ink from paper. A straightened page has `MM` pixels to the millimetre."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from grader.sheet_map import Rectangle

Pixels = NDArray[Any]
Area = tuple[int, int, int, int]  # left, top, right, bottom, in pixels

MM = 8
POINT = MM * 25.4 / 72
_WIDEST_BLOT = 11 * MM  # anything dark that is wider counts as shadow
_FAINTEST = 0.045  # of the paper's brightness
_ABOVE_NOISE = 5.0  # standard deviations


def in_pixels(rectangle: Rectangle) -> Area:
    left, top, right, bottom = (round(length * POINT) for length in rectangle)
    return left, top, right, bottom


def grown(area: Area, across: int, down: int) -> Area:
    return area[0] - across, area[1] - down, area[2] + across, area[3] + down


def cut(image: Pixels, area: Area) -> Pixels:
    """A copy. What lies beyond the image is 0."""
    left, top, right, bottom = area
    inside = image[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)]
    part = np.zeros((bottom - top, right - left), image.dtype)
    part[max(-top, 0) :, max(-left, 0) :][: inside.shape[0], : inside.shape[1]] = inside
    return part


def square(side: int) -> Pixels:
    return np.ones((side, side), np.uint8)


def rank(values: Pixels, share: float) -> Pixels:
    """The value that this share lies below, along the last axis. `np.quantile` is slow on small arrays."""
    return np.sort(values)[..., int(share * values.shape[-1])]


def without_shadows(grey: Pixels) -> Pixels:
    """Each pixel's darkness against the paper around it, from 0 to 255."""
    half = cv2.blur(cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), (3, 3))
    paper = cv2.morphologyEx(half, cv2.MORPH_CLOSE, square(_WIDEST_BLOT // 2 | 1))
    return cv2.bitwise_not(cv2.divide(grey, cv2.resize(paper, grey.shape[::-1]), scale=255))


def smoothed(dark: Pixels) -> tuple[Pixels, float]:
    """Darkness from 0 to 1 with the paper's grain evened out, and the least that stands out from that grain."""
    smooth = cv2.GaussianBlur(dark.astype(np.float32) / 255, (0, 0), 0.9)
    # Ink spoils only the darker half of the values.
    low, middle = (rank(smooth[::3, ::3].ravel(), share) for share in (0.16, 0.5))
    return smooth - np.float32(middle), max(_FAINTEST, _ABOVE_NOISE * float(middle - low))


def blots(mask: Pixels, least: int) -> tuple[Pixels, dict[int, Area]]:
    """Each pixel's number, and the area of each connected blot that has at least so many pixels."""
    _, numbers, facts, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    return numbers, {
        number: (left, top, left + width, top + height)
        for number, (left, top, width, height, size) in enumerate(facts.tolist())
        if number and size >= least
    }


def jpeg(grey: Pixels, quality: int = 80) -> bytes:
    return cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
