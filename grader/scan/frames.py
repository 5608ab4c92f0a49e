"""Finding a box by its printed frame, since paper is never quite flat, and taking the frame away from the writing."""

from typing import NamedTuple

import cv2
import numpy as np

from grader.scan.ink import MM, Area, Pixels, cut, grown, rank, square

# What is cut out around a box. Nothing is printed this near it.
ACROSS, DOWN = 3 * MM, 2 * MM
_SEARCH = 4 * MM  # a third of the way to the next box
_BEND = MM  # how far a side may be from where the other three put it
_LINE = 1  # from a box's outer edge to the middle of its frame
_HALF_BAND = 4  # of the pixels that a blurred frame covers
_FAINTEST_FRAME = 18  # of 255


class Frame(NamedTuple):
    dark: Pixels  # the box with `ACROSS` and `DOWN` around it
    shift: tuple[int, int]  # from where the map has it


def find_frame(dark: Pixels, box: Area) -> Frame | None:
    """None unless all four sides are there."""
    width, height = box[2] - box[0] - 2 * _LINE, box[3] - box[1] - 2 * _LINE
    room = _SEARCH + _BEND
    near = cut(dark, grown(box, room - _LINE + 1, room - _LINE + 1)).astype(np.float32)
    left, top = _likeliest_corner(near, width, height)
    upper, lower = (_side(near, row, left, width, 9) for row in (top, top + height))
    first, last = (_side(near.T, column, top, height, 4) for column in (left, left + width))
    if not (upper and lower and first and last):
        return None
    seen = [(first[0], upper[0]), (last[0], upper[1]), (last[1], lower[1]), (first[1], lower[0])]
    x, y = ACROSS + _LINE, DOWN + _LINE
    wanted = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
    offset = np.array([box[0], box[1]]) - (room - _LINE + 1)
    to_page = cv2.getPerspectiveTransform(np.array(wanted, np.float32), (seen + offset).astype(np.float32))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    upright = cv2.warpPerspective(dark, to_page, (width + 2 * x + 1, height + 2 * y + 1), flags=flags)
    return Frame(upright, (left - room - 1, top - room - 1))


def _likeliest_corner(near: Pixels, width: int, height: int) -> tuple[int, int]:
    """The top left from which the four sides are darkest. Roots keep one heavy line from outweighing three."""
    thick = cv2.dilate(np.minimum(near, 100), square(3))
    across = np.sqrt(np.abs(cv2.blur(thick, (width, 3), anchor=(0, 1))))
    down = np.sqrt(np.abs(cv2.blur(thick, (3, height), anchor=(1, 0))))
    span = 2 * _SEARCH + 1

    def at(values: Pixels, x: int, y: int) -> Pixels:
        return values[_BEND + 1 + y :, _BEND + 1 + x :][:span, :span]

    total = at(across, 0, 0) + at(across, 0, height) + at(down, 0, 0) + at(down, width, 0)
    top, left = divmod(int(total.argmax()), span)
    return left + _BEND + 1, top + _BEND + 1


def _side(near: Pixels, row: int, start: int, length: int, pieces: int) -> tuple[float, float] | None:
    """The rows of both ends of a line near this row. Writing may hide some of its pieces, so medians decide."""
    band = near[row - _BEND : row + _BEND + 1, start + _HALF_BAND : start + length - _HALF_BAND]
    size = band.shape[1] // pieces
    profiles = rank(band[:, : size * pieces].reshape(len(band), pieces, size), 0.4)
    profiles = cv2.GaussianBlur(profiles, (1, 3), 0)
    profiles -= profiles.min(axis=0)
    # A pen is darker than the frame, so of the rows that stand out, the nearest one is taken.
    is_ridge = (profiles > np.maximum(_FAINTEST_FRAME, profiles.max(axis=0) / 3)) & (
        profiles >= cv2.dilate(profiles, np.ones((5, 1), np.uint8))
    )
    distances = np.where(is_ridge, np.abs(np.arange(len(band)) - _BEND)[:, None], np.inf)
    rows, columns = distances.argmin(axis=0), _HALF_BAND + size * (np.arange(pieces) + 0.5)
    is_line = is_ridge.any(axis=0)
    if 2 * is_line.sum() < pieces:
        return None
    rows, columns = rows[is_line], columns[is_line]
    first, second = np.triu_indices(len(rows), 1)
    # A short side is too short to show its slope.
    slope = rank((rows[second] - rows[first]) / (columns[second] - columns[first]), 0.5) if pieces > 4 else 0.0
    level = rank(rows - slope * columns, 0.5)
    if 2 * (np.abs(rows - level - slope * columns) < 2.5).sum() < pieces:
        return None
    return float(row - _BEND + level), float(row - _BEND + level + slope * length)


def inside(patch: Pixels) -> Pixels:
    """The part of a frame's patch that is within the box, clear of the frame."""
    across, down = ACROSS + _LINE + _HALF_BAND, DOWN + _LINE + _HALF_BAND
    return patch[down:-down, across:-across]


def without_frame(smooth: Pixels) -> Pixels:
    """Strokes that cross the frame are joined up again."""
    clean = smooth.copy()
    for view, margin in ((clean, DOWN), (clean.T, ACROSS)):
        for line in (margin + _LINE, len(view) - 1 - margin - _LINE):
            halo = view[line - _HALF_BAND - 2 : line + _HALF_BAND + 3]
            halo -= np.maximum(rank(halo, 0.4)[:, None], 0)
            before, after = (cv2.dilate(halo[at : at + 1].copy(), square(5)) for at in (2, -3))
            # What is darker than the frame could make it is a stroke that runs along it.
            halo[3:-3] = np.maximum(np.minimum(before, after), np.where(halo[3:-3] > 0.3, halo[3:-3], 0))
    return clean
