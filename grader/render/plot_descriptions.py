"""A plot in words, for a screen reader.

It tells what a sighted reader could read off, and no more exactly. It draws no conclusions, since a question
may ask for them.
"""

from collections.abc import Callable, Iterator, Sequence
from math import isfinite

from grader.content import Plot, Point
from grader.phrases import Phrases
from grader.render import plots
from grader.render.markup import spoken
from grader.render.maths import Speech

_MOST_LISTED_POINTS = 30
_BANDS = 8
_CURVE_STRETCHES = 4


def describe(plot: Plot, speech: Speech) -> str:
    say = speech.say
    names = {"x": spoken(plot.x_label, speech), "y": spoken(plot.y_label, speech)}
    across, up = plots.axes(plot)

    def x(value: float) -> str:
        return say.number(across.reading(value))

    def y(value: float) -> str:
        return say.number(up.reading(value))

    def listed(points: Sequence[Point]) -> str:
        return "; ".join(say("{y} at {x}", x=x(point[0]), y=y(point[1])) for point in points)

    if plot.categories:
        return " ".join(_by_category(plot, names["y"], names["x"], y, say))
    sentences = [say("A plot of {y} against {x}.", **names)]
    if plot.bars:
        bars = [
            say("{height} from {low} to {high}", height=say.number(f"{top:g}"), low=x(left), high=x(right))
            for left, right, top in plot.bars
        ]
        sentences.append(say("The heights of the bars are {bars}.", bars="; ".join(bars)))
    if curve := _finite(plot.curve):
        sentences.append(say("A line runs through about {points}.", points=listed(_outline(curve))))
    if plot.guide:
        sentences.append(say("A dashed line runs through about {points}.", points=listed(plot.guide)))
    points = sorted(_finite(plot.points))
    if len(points) == 1:
        sentences.append(say("A point is marked: about {points}.", points=listed(points)))
    elif len(points) > _MOST_LISTED_POINTS:
        sentences += _bands(points, x, y, say)
    elif points:
        sentences.append(say("From left to right, the points are about {points}.", points=listed(points)))
    if len(plot.dashes) > 1:
        sentences.append(say("Dashes join the points to the line."))
    return " ".join(sentences)


def _by_category(plot: Plot, up: str, across: str, y: Callable[[float], str], say: Phrases) -> Iterator[str]:
    """A box is told as it looks, without the words median, quartile or outlier."""
    yield say("A box plot.") if plot.boxes else say("A bar plot.")
    if up:
        yield say("Up: {name}.", name=up)
    if across:
        yield say("Across: {name}.", name=across)
    if plot.bars:
        bars = [f"{name}: {y(top)}" for name, (_, _, top) in zip(plot.categories, plot.bars, strict=True)]
        yield say("The heights of the bars are about {bars}.", bars="; ".join(bars))
    for name, box in zip(plot.categories, plot.boxes, strict=False):
        if name:
            yield f"{name}:"
        yield say(
            "The box runs from about {lower} to {upper}, with a line at {middle}. "
            "The whiskers reach {lowest} and {highest}.",
            lower=y(box.lower),
            upper=y(box.upper),
            middle=y(box.middle),
            lowest=y(box.lowest),
            highest=y(box.highest),
        )
        if len(box.beyond) > _MOST_LISTED_POINTS:
            low, high = y(min(box.beyond)), y(max(box.beyond))
            yield say("Many dots lie beyond them, between {low} and {high}.", low=low, high=high)
        elif box.beyond:
            yield say("Dots lie at {values}.", values="; ".join(map(y, box.beyond)))


def _finite(points: Sequence[Point]) -> list[Point]:
    return [point for point in points if isfinite(point[0]) and isfinite(point[1])]


def _outline(curve: list[Point]) -> list[Point]:
    """A few evenly spaced points, with the highest and the lowest."""
    places = {round(step * (len(curve) - 1) / _CURVE_STRETCHES) for step in range(_CURVE_STRETCHES + 1)}
    heights = [height for _, height in curve]
    places |= {heights.index(max(heights)), heights.index(min(heights))}
    return [curve[place] for place in sorted(places)]


def _bands(points: list[Point], x: Callable[[float], str], y: Callable[[float], str], say: Phrases) -> Iterator[str]:
    """Too many points to list are told in equal groups, from left to right."""
    for band in range(_BANDS):
        group = points[band * len(points) // _BANDS : (band + 1) * len(points) // _BANDS]
        heights = sorted(height for _, height in group)
        yield say(
            "From {left} to {right} the points lie between {low} and {high}, around {middle}.",
            left=x(group[0][0]),
            right=x(group[-1][0]),
            low=y(heights[0]),
            high=y(heights[-1]),
            middle=y(heights[len(heights) // 2]),
        )
