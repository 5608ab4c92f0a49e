"""Whether writing is struck out. The recogniser reads nearly half of such answers as if they were not."""

import cv2
import numpy as np

from grader.scan.ink import MM, Area, Pixels, cut, square

_LONG = 1.5  # a straight stroke this many times as long as the writing is tall is no part of a digit


def is_struck(numbers: Pixels, own: dict[int, Area], area: Area, characters: int) -> bool:
    """`own` has the writing's blots by their numbers, and `area` is around them all."""
    width, height = area[2] - area[0], area[3] - area[1]
    tall = {number: each for number, each in own.items() if each[3] - each[1] > 0.4 * height}  # no minus or point
    for number, (left, top, right, bottom) in tall.items():
        others = [each for other, each in tall.items() if other != number]
        joins_all = characters > 2 and right - left > 0.8 * width
        sticks_out = others and all(min(each[1] - top, bottom - each[3]) > 0.12 * height for each in others)
        if joins_all or (sticks_out and right - left > 0.6 * height):
            return True
        if right - left > _LONG * height and _holds_line(numbers[top:bottom, left:right] == number, _LONG * height):
            return True
    return False


def _holds_line(blot: Pixels, length: float) -> bool:
    height, width = blot.shape
    thick = cv2.dilate(blot.astype(np.uint8), np.ones((2, 1), np.uint8))
    ruler = np.ones((1, round(length)), np.uint8)
    for slope in np.arange(-0.6, 0.61, 0.04):
        level = np.array([[1, 0, 0], [slope, 1, max(0, -slope * width)]])
        if cv2.erode(cv2.warpAffine(thick, level, (width, height + width)), ruler, borderValue=0).any():
            return True
    return False


def is_faintly_struck(faint: Pixels, strokes: Pixels, area: Area) -> bool:
    """Pencil through ink shows only between the strokes."""
    left, top, right, bottom = area
    between = cut(faint & (cv2.dilate(strokes, square(5)) == 0), (left - MM, top, right + MM, bottom))
    return bool(between.any(axis=0).sum() > max(1.2 * MM, 0.15 * (right - left)))
