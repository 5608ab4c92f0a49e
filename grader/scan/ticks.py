"""Which of a question's options are ticked."""

from collections.abc import Sequence

import cv2
import numpy as np

from grader.scan.ink import MM, Area, Pixels, cut, grown, smoothed
from grader.scan.surroundings import moved

_SEARCH = 5 * MM // 2  # less than half the way to the next option
_MARGIN = MM  # of clear paper around a square
_INSET = 7  # pixels from a square's outer edge to where its frame no longer shows
_LIKENESS = 0.3
_FAINT = 0.05  # of the paper's brightness
# Shares of a square's inside that are ink. One that is blacked out may have been taken back.
_CLEAN, _TICKED, _BLACKED_OUT = 0.02, 0.1, 0.9


def read_ticks(dark: Pixels, squares: Sequence[Area]) -> tuple[list[int], bool]:
    """The places of the ticked squares, and whether every square is clearly ticked or clearly not."""
    ticked, is_clear = [], True
    for place, area in enumerate(squares):
        found, likeness = _located(dark, area)
        smooth, faintest = smoothed(cut(dark, grown(found, 2 * MM, 2 * MM)))
        within = smooth[2 * MM + _INSET : -2 * MM - _INSET, 2 * MM + _INSET : -2 * MM - _INSET]
        threshold = max(faintest, 0.1)
        touched, inked = (float(np.mean(within > each)) for each in (threshold, max(threshold, within.max() / 2)))
        if touched > _CLEAN:
            ticked.append(place)
        is_faint = touched <= _CLEAN < float(np.mean(within > max(faintest, _FAINT)))
        is_unclear = is_faint or _CLEAN < touched < _TICKED or inked > _BLACKED_OUT
        is_clear = is_clear and likeness > _LIKENESS and not is_unclear
    return ticked, is_clear


def _located(dark: Pixels, area: Area) -> tuple[Area, float]:
    outline = np.zeros((area[3] - area[1] + 2 * _MARGIN, area[2] - area[0] + 2 * _MARGIN), np.uint8)
    cv2.rectangle(outline, (_MARGIN + 1,) * 2, (outline.shape[1] - _MARGIN - 2, len(outline) - _MARGIN - 2), (255,), 2)
    near = np.minimum(cut(dark, grown(area, _MARGIN + _SEARCH, _MARGIN + _SEARCH)), 110)
    scores = cv2.matchTemplate(near, cv2.GaussianBlur(outline, (0, 0), 1.0), cv2.TM_CCOEFF_NORMED)
    _, likeness, _, (left, top) = cv2.minMaxLoc(scores)
    return moved(area, left - _SEARCH, top - _SEARCH), likeness
