"""Made-up handwriting on a sheet, for the demo. It is neater than any class's."""

import random
from collections.abc import Mapping
from itertools import pairwise

from PIL import Image, ImageDraw

from grader.sheet_map import Place, Rectangle

Point = tuple[float, float]

# The strokes of each character, as points on a grid of 6 across and 10 down. `|` lifts the pen.
_STROKES = {
    "0": "3,0 0,1 0,9 3,10.5 6,9 6,1 2.5,0",
    "1": "3,0 3,10",
    "2": "0,2 2,-0.5 6,0 6,4 0,10 0,10 0,10 6,10",
    "3": "0,1 3,-0.5 6,1 5,4.5 2,5 2,5 6,5.5 6,9 3,10.5 0,9",
    "4": "2,0 0,6.5 0,6.5 0,6.5 6,6.5|4.5,1 4.5,10",
    "5": "6,0 1,0 1,0 1,0 0.5,4.5 0.5,4.5 4,3.5 6.5,6 5,10.5 0,9.5",
    "6": "5,0 1,1 -0.5,8 3,10.5 6,9 6,5 2,4.5 0,7",
    "7": "0,0 6,0 6,0 6,0 2,10",
    "8": "5.5,1 3,-0.5 0,1 1,4 6,6 6,10 0,10 0,6 5,4 5.5,1",
    "9": "5.5,1 3,-0.5 0,1 0,5 4,5 5.5,1 5.5,1 5.5,10",
    "-": "0,5.5 4,5.5",
    ".": "1,9.6 1.3,10",
    "✓": "0,5 3,9 3,9 3,9 11,-2",
}
_POINT_WIDTH, _WIDTH = 4.5, 8.5


def write(page: Image.Image, area: Rectangle, text: str, chance: random.Random, shade: int = 40) -> None:
    """`area` is in the image's pixels, and `text` is a number or a tick."""
    left, top, _, bottom = area
    pen, unit = ImageDraw.Draw(page), (bottom - top) * chance.uniform(0.048, 0.058)
    x, slant = left + unit * chance.uniform(4, 7), chance.uniform(0, 0.2)
    for character in text:
        y = (top + bottom) / 2 + unit * chance.gauss(-5, 0.3)
        for stroke in _STROKES[character].split("|"):
            grid = [tuple(map(float, point.split(","))) for point in stroke.split()]
            shaky = {each: (each[0] + chance.gauss(0, 0.2), each[1] + chance.gauss(0, 0.2)) for each in grid}
            curve = _rounded(_rounded([shaky[each] for each in grid]))
            points = [(x + unit * (across + slant * (10 - down)), y + unit * down) for across, down in curve]
            radius = max(1.5, unit * (0.75 if character == "." else 0.45))
            pen.line(points, shade, round(2 * radius), joint="curve")
            for end_x, end_y in (points[0], points[-1]):
                pen.ellipse((end_x - radius, end_y - radius, end_x + radius, end_y + radius), shade)
        x += unit * (_POINT_WIDTH if character == "." else _WIDTH)


def _rounded(points: list[Point]) -> list[Point]:
    """Cuts each corner. A point that is given three times stays sharp."""
    cuts = [
        (a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1]))
        for a, b in pairwise(points)
        for share in (0.25, 0.75)
    ]
    return [points[0], *cuts, points[-1]]


def fill_in(
    page: Image.Image, width: float, places: tuple[Place, ...], texts: Mapping[str, str], chance: random.Random
) -> None:
    """`width` is the page's in points, and `texts` are by label."""
    for place in places:
        left, top, right, bottom = (length * page.width / width for length in place.box)
        write(page, (left, top, right, bottom), texts.get(place.label, ""), chance)
