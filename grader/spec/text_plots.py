"""The plots that a text can ask for. Nobody can read exact values off one, so nothing in them counts as printed."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import NormalDist

from grader.content import Block, BoxAndWhiskers, Plot, Point
from grader.formula.numbers import HALF, Number, Undefined
from grader.formula.plain import plain_markdown
from grader.formula.sample_quantiles import quantile
from grader.formula.values import Column
from grader.spec.figures import Figures, exact
from grader.spec.shown import Context, heading
from grader.spec.text_tables import by_group, cells_of
from grader.spec.text_values import Thing, as_labels, has_labels

_MOST_CATEGORIES = 30


def _numbers(column: Thing) -> Column:
    if not isinstance(column, Figures) or not column.figures:
        raise Undefined("a plot needs columns of numbers")
    values: Column = exact(column)
    return values


def _points(across: Column, up: Column) -> tuple[Point, ...]:
    if len(across) != len(up):
        raise Undefined("a plot needs columns of numbers, all of the same length")
    return tuple(zip(map(float, across), map(float, up), strict=True))


def _categories(names: Sequence[str]) -> tuple[str, ...]:
    if len(names) > _MOST_CATEGORIES:
        raise Undefined(f"a plot has room for {_MOST_CATEGORIES} groups, not {len(names)}")
    return tuple(names)


def scatter(context: Context, /, x: Thing, y: Thing, xlabel: Thing = "", ylabel: Thing = "") -> list[Block]:
    points = _points(_numbers(x), _numbers(y))
    return [Plot(context.markdown(xlabel) or heading(x), context.markdown(ylabel) or heading(y), points)]


def histogram(context: Context, /, x: Thing, xlabel: Thing = "", ylabel: Thing = "") -> list[Block]:
    bars = tuple((float(left), float(right), float(count)) for (left, right), count in _bins(_numbers(x)).items())
    up = context.markdown(ylabel) or context.say("Frequency")
    return [Plot(context.markdown(xlabel) or heading(x), up, bars=bars)]


def _bins(values: Column) -> Mapping[tuple[Number, Number], int]:
    """Sturges' count of bins, widened to a round width. Whole numbers sit in the middle of narrow bins."""
    rough = float(max(values) - min(values)) / (1 + math.log2(len(values))) or 1
    power = Number(10) ** math.floor(math.log10(rough))
    width = next(power * step for step in (1, 2, 5, 10) if power * step >= rough)
    shift = Number(0)
    if width <= 1 and all(value.denominator == 1 for value in values):
        width, shift = Number(1), Number(1, 2)
    places = Counter(math.floor((value + shift) / width) for value in values)
    edges = range(min(places), max(places) + 1)
    return {(place * width - shift, (place + 1) * width - shift): places[place] for place in edges}


def barplot(context: Context, /, x: Thing, y: Thing = "", xlabel: Thing = "", ylabel: Thing = "") -> list[Block]:
    """The heights y over the names x, or without heights, how often each value of x occurs."""
    if y:
        names = [plain_markdown(context.markdown(each)) if isinstance(each, str) else each.text for each in cells_of(x)]
        heights, up = _numbers(y), heading(y)
        if len(names) != len(heights):
            raise Undefined("a bar plot needs one height for each name")
    else:
        (column,) = [x] if isinstance(x, Figures) else as_labels(x)
        counts = Counter(map(str, cells_of(column)))
        names = list(column.levels or dict.fromkeys(sorted(counts, key=Number)))
        heights, up = tuple(Number(counts[name]) for name in names), context.say("Frequency")
    bars = tuple((place - 0.35, place + 0.35, float(height)) for place, height in enumerate(heights, 1))
    across = context.markdown(xlabel) or heading(x)
    return [Plot(across, context.markdown(ylabel) or up, bars=bars, categories=_categories(names))]


def boxplot(
    context: Context, /, *unnamed: Thing, by: Thing = "", xlabel: Thing = "", ylabel: Thing = "", **named: Thing
) -> list[Block]:
    """A box for each column, or for each group of one column."""
    columns = [*unnamed, *named.values()]
    if len(unnamed) == len(columns) == 2 and not by and has_labels(columns[1]):
        by = columns.pop()
    if not columns or (by and len(columns) > 1):
        raise Undefined("write boxplot(y), boxplot(a, b) or boxplot(y, by=group)")
    up = heading(columns[0]) if len(columns) == 1 else ""
    if by:
        groups = by_group(columns[0], by)
        columns, names = [*groups], [each.name for each in groups]
    else:
        names = [*(plain_markdown(heading(each)) if len(columns) > 1 else "" for each in unnamed), *named]
    boxes = tuple(_box(_numbers(each)) for each in columns)
    across = context.markdown(xlabel) or heading(by)
    return [Plot(across, context.markdown(ylabel) or up, boxes=boxes, categories=_categories(names))]


def _box(values: Column) -> BoxAndWhiskers:
    """As R draws it: the box ends at the medians of the halves, and a whisker reaches at most 1.5 boxes further."""
    ordered = tuple(sorted(values))
    half = (len(ordered) + 1) // 2
    lower, middle, upper = (quantile(each, HALF) for each in (ordered[:half], ordered, ordered[-half:]))
    reach = (upper - lower) * 3 / 2
    near = [each for each in ordered if lower - reach <= each <= upper + reach]
    beyond = tuple(float(each) for each in ordered if not near[0] <= each <= near[-1])
    return BoxAndWhiskers(float(near[0]), float(lower), float(middle), float(upper), float(near[-1]), beyond)


def qqplot(context: Context, /, x: Thing, xlabel: Thing = "", ylabel: Thing = "") -> list[Block]:
    """As R's qqnorm, with qqline's line through the quartiles."""
    values, normal = tuple(sorted(_numbers(x))), NormalDist()
    offset = 3 / 8 if len(values) <= 10 else 1 / 2
    scores = [normal.inv_cdf((rank - offset) / (len(values) + 1 - 2 * offset)) for rank in range(1, len(values) + 1)]
    lower, upper = (float(quantile(values, Number(quarters, 4))) for quarters in (1, 3))
    slope = (upper - lower) / (2 * normal.inv_cdf(0.75))
    left, right = ((score, (lower + upper) / 2 + slope * score) for score in (scores[0], scores[-1]))
    across = context.markdown(xlabel) or context.say("Normal quantile")
    up = context.markdown(ylabel) or context.say("Sample quantile")
    return [Plot(across, up, tuple(zip(scores, map(float, values), strict=True)), guide=(left, right))]


def residualplot(
    context: Context, /, x: Thing = "", y: Thing = "", xlabel: Thing = "", ylabel: Thing = ""
) -> list[Block]:
    """The residuals y against x. By default they are the fit's own, against its fitted values."""
    points = _points(
        *(_numbers(given) if given else _of_fit(context, name) for given, name in ((x, "fitted"), (y, "residual")))
    )
    usual = context.say("Fitted value") if getattr(x, "name", "fitted") == "fitted" else heading(x)
    across, up = context.markdown(xlabel) or usual, context.markdown(ylabel) or context.say("Residual")
    return [Plot(across, up, points, guide=((min(points)[0], 0.0), (max(points)[0], 0.0)))]


def _of_fit(context: Context, name: str) -> Column:
    if f"ols.{name}" not in context.evaluation.working.quantities:
        raise Undefined("without a least-squares fit to data, name the columns: residualplot(x, residuals)")
    values: Column = context.evaluation.value(f"ols.{name}")
    return values
