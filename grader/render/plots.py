"""Black-and-white plots: one drawing, as ink for a page or as SVG."""

from collections.abc import Iterable
from html import escape
from math import ceil, floor, isfinite, log10
from typing import NamedTuple

from grader.content import BoxAndWhiskers, Plot, Point
from grader.formula.labels import label_markdown
from grader.phrases import Phrases
from grader.render import fonts
from grader.render.glyph_boxes import Box, overlay, scaled
from grader.render.markup import spans
from grader.render.maths import inline_pieces

# In em. The margins hold the tick labels.
WIDTH, HEIGHT = 27.0, 14.0
_LEFT, _BOTTOM, _RIGHT, _TOP = 3.2, 1.5, WIDTH - 1.0, HEIGHT - 0.5
_TICK, _LABEL_SIZE, _DASH = 0.3, 0.85, 0.2
_SMALLEST_NAME = 0.65


class Axis(NamedTuple):
    low: float
    high: float
    ticks: list[tuple[float, str]]

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def reading(self, value: float) -> str:
        """The value as exactly as one can read it off: to between a tenth and a fiftieth of the ticks' distance."""
        step = self.ticks[1][0] - self.ticks[0][0] if len(self.ticks) > 1 else self.high - self.low
        decimals = 1 - floor(log10(step) + 1e-9)
        return f"{round(value, decimals) + 0.0:.12g}"


class _Layer(NamedTuple):
    thickness: float
    lines: list[list[Point]]
    dashed: bool = False
    shaded: bool = False


class _Label(NamedTuple):
    x: float
    y: float
    text: str
    share_before: float  # of its width: 0.5 centres it on x
    size: float


def axis(values: Iterable[float], counts: bool = False) -> Axis:
    """Ticks at 1, 2 or 5 times a power of ten. An axis of `counts` starts at zero, unless a bar hangs below it."""
    known = [value for value in values if isfinite(value)] or [0.0, 1.0]
    low, high = min(known), max(known)
    spread = high - low
    margin = spread * 0.06 if spread > abs(high) * 1e-12 else abs(high) * 0.1 or 1.0
    low, high = (0.0 if counts and low >= 0 else low - margin), high + margin
    power = floor(log10((high - low) / 7))
    step = next(size * 10.0**power for size in (1, 2, 5, 10) if (high - low) / (size * 10.0**power) <= 7.5)
    if counts and all(value == int(value) for value in known):
        step = max(step, 1.0)
    last_place = floor(log10(step) + 1e-9)
    first_place = floor(log10(max(abs(low), abs(high))))
    plain = -6 <= last_place <= 5
    form = f".{max(0, -last_place)}f" if plain else f".{max(0, first_place - last_place)}e"
    multiples = range(ceil(low / step), floor(high / step) + 1)
    return Axis(low, high, [(n * step, format(n * step, form if n or plain else ".0f")) for n in multiples])


def _outlines_of_bars(plot: Plot) -> list[list[Point]]:
    return [[(left, 0.0), (left, top), (right, top), (right, 0.0)] for left, right, top in plot.bars]


def _outline_of_box(box: BoxAndWhiskers, x: float, half: float) -> list[Point]:
    corners = [(x - half, box.lower), (x - half, box.upper), (x + half, box.upper), (x + half, box.lower)]
    return [*corners, corners[0]]


def _whiskers(box: BoxAndWhiskers, x: float, half: float) -> list[list[Point]]:
    stems = [[(x, box.lower), (x, box.lowest)], [(x, box.upper), (x, box.highest)]]
    return stems + [[(x - half / 2, end), (x + half / 2, end)] for end in (box.lowest, box.highest)]


def _names_fit(plot: Plot) -> bool:
    room = _room_for_a_name(plot) / _SMALLEST_NAME
    return all(fonts.can_set(name) and fonts.words(name).width <= room for name in plot.categories)


def _room_for_a_name(plot: Plot) -> float:
    return 0.92 * (_RIGHT - _LEFT) / max(len(plot.categories), 1)


def name_across(plot: Plot) -> str:
    """Markdown. Categories whose names do not fit below them are numbered, and named here."""
    if _names_fit(plot):
        return plot.x_label
    legend = "; ".join(f"{place}\xa0=\xa0{label_markdown(name)}" for place, name in enumerate(plot.categories, 1))
    return f"{plot.x_label} ({legend})" if plot.x_label else legend


def axes(plot: Plot) -> tuple[Axis, Axis]:
    """The one across, and the one up."""
    ends = (end for line in (*plot.dashes, plot.guide, *_outlines_of_bars(plot)) for end in line)
    everything = [*plot.points, *plot.curve, *ends]
    of_boxes = [y for box in plot.boxes for y in (box.lowest, box.highest, *box.beyond)]
    up = axis([*(y for _, y in everything), *of_boxes], counts=bool(plot.bars))
    if not plot.categories:
        return axis(x for x, _ in everything), up
    are_named = _names_fit(plot)
    ticks = [(float(place), name if are_named else str(place)) for place, name in enumerate(plot.categories, 1)]
    return Axis(0.5, len(ticks) + 0.5, [tick for tick in ticks if tick[1]]), up


def _drawing(plot: Plot, say: Phrases) -> tuple[list[_Layer], list[_Label]]:
    across, up = axes(plot)

    def at(x: float, y: float) -> Point:
        return _LEFT + across.share(x) * (_RIGHT - _LEFT), _BOTTOM + up.share(y) * (_TOP - _BOTTOM)

    def placed(lines: Iterable[Iterable[Point]]) -> list[list[Point]]:
        finite = ([at(x, y) for x, y in line if isfinite(x) and isfinite(y)] for line in lines)
        return [line for line in finite if line]

    def size(ticks: list[tuple[float, str]], room: float) -> float:
        return min(_LABEL_SIZE, room / max((fonts.words(text).width for _, text in ticks), default=room))

    frame = [[(_LEFT, _TOP), (_LEFT, _BOTTOM), (_RIGHT, _BOTTOM)]]
    labels = []
    across_size, up_size = (
        size(across.ticks, _room_for_a_name(plot) if plot.categories else 2.8),
        size(up.ticks, _LEFT - 0.5),
    )
    for value, text in across.ticks:
        x = at(value, 0)[0]
        frame.append([(x, _BOTTOM), (x, _BOTTOM - _TICK)])
        labels.append(_Label(x, _BOTTOM - 1.2, text if plot.categories else say.number(text), 0.5, across_size))
    for value, text in up.ticks:
        y = at(0, value)[1]
        frame.append([(_LEFT, y), (_LEFT - _TICK, y)])
        labels.append(_Label(_LEFT - 0.5, y - 0.32 * up_size, say.number(text), 1.0, up_size))
    # A dot is a very short line with round ends.
    boxes, half = list(enumerate(plot.boxes, 1)), min(0.3, 0.12 * len(plot.boxes))
    points = [*plot.points, *((x, y) for x, box in boxes for y in box.beyond)]
    dots = [[(x, y), (x + 0.01, y)] for ((x, y),) in placed([point] for point in points)]
    outlines = [*_outlines_of_bars(plot), *(_outline_of_box(box, x, half) for x, box in boxes)]
    if any(top < 0 for _, _, top in plot.bars):
        frame += placed([[(across.low, 0.0), (across.high, 0.0)]])
    layers = [
        _Layer(0.05, placed(outlines), shaded=True),
        _Layer(0.05, frame + placed(line for x, box in boxes for line in _whiskers(box, x, half))),
        _Layer(0.14, placed([(x - half, box.middle), (x + half, box.middle)] for x, box in boxes)),
        _Layer(0.05, placed([*plot.dashes, plot.guide]), dashed=True),
        _Layer(0.09, placed([plot.curve])),
        _Layer(0.42 if len(dots) < 60 else 0.28, dots),
    ]
    return [layer for layer in layers if layer.lines], labels


def ink(plot: Plot, say: Phrases) -> Box:
    """Without the names of the axes, which the page's template sets."""
    layers, labels = _drawing(plot, say)
    paths = ["1 J 1 j 0.85 g"]
    for layer in layers:
        paths.append(f"{layer.thickness} w [{_DASH if layer.dashed else ''}] 0 d")
        for (x, y), *rest in layer.lines:
            paths.append(f"{x:.2f} {y:.2f} m " + " ".join(f"{x:.3f} {y:.3f} l" for x, y in rest))
        paths.append("B" if layer.shaded else "S")
    placed = [(0.0, 0.0, Box(WIDTH, HEIGHT, 0.0, ((0.0, 0.0, 1.0, "\n".join(paths)),)))]
    for label in labels:
        box = scaled((fonts.words if label.text in plot.categories else fonts.figures)(label.text), label.size)
        placed.append((label.x - box.width * label.share_before, label.y, box))
    return overlay(WIDTH, placed)


def svg(plot: Plot, say: Phrases) -> str:
    layers, labels = _drawing(plot, say)
    unit, margin = 16, 1.6  # pixels to the em, and room for the name of an axis

    def at(x: float, y: float) -> str:
        return f"{(x + margin) * unit:.1f} {(HEIGHT - y) * unit:.1f}"

    def text(label: _Label, turn: int = 0) -> str:
        anchor = "end" if label.share_before == 1 else "middle"
        return (
            f'<text transform="translate({at(label.x, label.y)}) rotate({turn})" text-anchor="{anchor}" '
            f'font-size="{label.size * unit:.1f}">{escape(label.text)}</text>'
        )

    width, height = f"{(WIDTH + margin) * unit:.0f}", f"{(HEIGHT + margin) * unit:.0f}"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="serif" stroke-linecap="round" stroke-linejoin="round">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
    ]
    for layer in layers:
        path = " ".join("M" + " L".join(at(*point) for point in line) for line in layer.lines)
        dashes = f' stroke-dasharray="{_DASH * unit:.1f}"' if layer.dashed else ""
        fill = "#d9d9d9" if layer.shaded else "none"
        stroke = f'stroke="black" stroke-width="{layer.thickness * unit:.1f}"{dashes}'
        parts.append(f'<path d="{path}" fill="{fill}" {stroke}/>')
    parts += map(text, labels)
    parts.append(text(_Label((_LEFT + _RIGHT) / 2, -1.1, _plain(name_across(plot), say), 0.5, 1.0)))
    parts.append(text(_Label(-0.4, (_BOTTOM + _TOP) / 2, _plain(plot.y_label, say), 0.5, 1.0), turn=-90))
    return "\n".join([*parts, "</svg>"])


def _plain(markdown: str, say: Phrases) -> str:
    return "".join(
        "".join(piece.text for piece in inline_pieces(span.content, say.decimal_mark))
        if span.kind == "maths"
        else span.content
        for span in spans(markdown)
    )
