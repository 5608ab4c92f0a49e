"""What a problem or a solution is made of, whatever it is later printed on.

Markdown here is CommonMark with tables, `$…$` and `$$…$$`; `\\$` is a dollar sign and raw HTML is text.
Numbers in maths and in table cells have a decimal point and an ASCII minus; whoever prints them applies
the assignment's decimal mark.
"""

from dataclasses import dataclass

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Prose:
    markdown: str


@dataclass(frozen=True, slots=True)
class Equation:
    """Displayed LaTeX. It may be broken before a top-level relation, and then before + or -."""

    latex: str


@dataclass(frozen=True, slots=True)
class Table:
    """Each cell is a number such as `-1.25`, or inline Markdown. The footer holds totals."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    footer: tuple[str, ...] = ()
    # Data for a sheet: it may be set sideways, a row for each column, and wrapped.
    is_data: bool = False
    # A key's calculation. Its first column numbers the rows, and it is set sideways where that is shorter.
    is_working: bool = False


@dataclass(frozen=True, slots=True)
class BoxAndWhiskers:
    lowest: float
    lower: float
    middle: float
    upper: float
    highest: float
    beyond: tuple[float, ...] = ()  # the values that the whiskers do not reach


@dataclass(frozen=True, slots=True)
class Plot:
    """Axis labels are inline Markdown."""

    x_label: str
    y_label: str
    points: tuple[Point, ...] = ()
    curve: tuple[Point, ...] = ()
    dashes: tuple[tuple[Point, Point], ...] = ()
    bars: tuple[tuple[float, float, float], ...] = ()  # left, right, height
    guide: tuple[Point, ...] = ()  # the ends of a dashed line to compare the points with
    categories: tuple[str, ...] = ()  # plain text that stands at 1, 2 … across, in the place of numbers
    boxes: tuple[BoxAndWhiskers, ...] = ()  # one for each category


Block = Prose | Equation | Table | Plot
