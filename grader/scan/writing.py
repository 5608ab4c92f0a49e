"""What is written in one box, and every reason to doubt it."""

from collections.abc import Iterator

import cv2
import numpy as np

from grader.scan.frames import ACROSS, DOWN, inside, without_frame
from grader.scan.ink import MM, Area, Pixels, blots, cut, grown, rank, smoothed, square
from grader.scan.model import BoxReading
from grader.scan.recogniser import read_line
from grader.scan.strikes import is_faintly_struck, is_struck

EMPTY = BoxReading("", "")
# With these doubts, the answer may be outside the box.
_STRUCK, _BEYOND, BESIDE = (
    "It may be struck out.",
    "The writing goes beyond the box.",
    "There is writing beside the box.",
)
LOOK_AROUND = _STRUCK, _BEYOND, BESIDE
_SURE = 0.55  # the least chance of a reading that may be credited unseen
_CRISP = 1.0  # how much the writing is sharpened, so that blur joins fewer digits
_SPECK = 6  # pixels. A decimal point is larger
_GRAINY = 0.14  # on paper that is noisier than this, pencil could hide


def read_box(dark: Pixels, kind: str) -> BoxReading:
    """`dark` is a frame's patch."""
    smooth, faintest = smoothed(dark)
    clean = without_frame(smooth)
    if not blots(inside(clean) > faintest, _SPECK)[1]:
        return BoxReading("", "The image is too grainy to be sure that the box is empty." if faintest > _GRAINY else "")
    clean = cv2.addWeighted(clean, 1 + _CRISP, cv2.GaussianBlur(clean, (0, 0), 2.0), -_CRISP, 0)
    pen = float(rank(inside(clean)[inside(clean) > faintest], 0.9))
    numbers, found = blots(clean > max(faintest, 0.4 * pen), _SPECK)
    own = found.keys() & set(np.unique(inside(numbers)).tolist())
    area = _around([found[number] for number in own]) if own else (0, 0, 0, 0)
    if area[3] - area[1] < MM:
        return BoxReading("", "There is only a small or faint mark in the box.")
    strokes = np.isin(numbers, list(own)).astype(np.uint8)
    ink, height = np.clip(clean / pen, 0, 1) * cv2.dilate(strokes, square(5)), area[3] - area[1]
    line = read_line(_looks(cut(ink, grown(area, height // 2, height // 5))), is_numeric=kind == "number")
    others = [each for number, each in found.items() if number not in own]
    doubt = ""
    is_crossed = is_faintly_struck(clean > max(2 * faintest, 0.2 * pen), strokes, area)
    if is_crossed or is_struck(numbers, {number: found[number] for number in own}, area, len(line.text)):
        doubt = _STRUCK
    elif _leaves_box(area, others, clean.shape):
        doubt = _BEYOND
    elif line.chance < _SURE or not line.text:
        doubt = "The writing is hard to read."
    elif kind == "number" and not line.text.startswith("-") and _starts_with_dash([found[each] for each in own], area):
        doubt = "It may have a minus sign."
    return BoxReading(line.text, doubt)


def _around(areas: list[Area]) -> Area:
    lefts, tops, rights, bottoms = zip(*areas, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _looks(ink: Pixels) -> Iterator[Pixels]:
    """With thinner strokes, more slanted, and as it is."""
    yield np.clip(1.8 * ink - 0.8, 0, 1)
    yield cv2.warpAffine(ink, np.array([[1, -0.15, 0.075 * len(ink)], [0, 1, 0]]), ink.shape[::-1])
    yield ink


def _leaves_box(area: Area, others: list[Area], shape: tuple[int, ...]) -> bool:
    """A sign or a last digit may stand beside the box."""
    height, width = shape
    is_cut = area[0] == 0 or area[1] == 0 or area[2] == width or area[3] == height
    beside = [each for each in others if each[3] > DOWN + MM and each[1] < height - DOWN - MM]
    large = [each for each in beside if max(each[2] - each[0], each[3] - each[1]) > MM]
    return is_cut or any(left < ACROSS - MM // 2 or right > width - ACROSS + MM // 2 for left, _, right, _ in large)


def _starts_with_dash(own: list[Area], area: Area) -> bool:
    (left, top, right, bottom), *rest = sorted(own)
    if rest and rest[0][0] < (left + right) / 2:
        return False  # it is a bar of the first digit
    return right - left > 1.5 * (bottom - top) and bottom - top < 0.35 * (area[3] - area[1]) and right - left >= MM
