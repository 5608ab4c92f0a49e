from xml.etree import ElementTree

import pytest

from grader.content import Equation, Plot, Prose, Table
from grader.phrases import Phrases
from grader.render import plots
from grader.render.markup import to_html


def test_blocks_as_html_for_a_quiz() -> None:
    blocks = (
        Prose(r"Pay \$5 for $x_1 = 1.5$ <script> ![a](p.png)"),
        Equation("y = 2"),
        Table(("$x$",), (("-1.25",),)),
        Plot("x", "y"),
    )
    html = to_html(
        blocks,
        Phrases(decimal_mark=","),
        lambda latex, displayed: rf"\[{latex}\]" if displayed else rf"\({latex}\)",
        lambda path: f"files/{path}",
        lambda plot: "PLOT",
    )
    assert r'Pay $5 for \(x_1 = 1{,}5\) &lt;script&gt; <img src="files/p.png" alt="a">' in html
    for expected in (r"\[y = 2\]", r"<th>\(x\)</th>", ">-1,25</td>", "PLOT"):
        assert expected in html


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ((2, 20), ["5", "10", "15", "20"]),
        ((-0.21, 0.2), ["-0.2", "-0.1", "0.0", "0.1", "0.2"]),
        ((0, 4e9), ["0", "1e+09", "2e+09", "3e+09", "4e+09"]),
        ((0, 0), ["-1.0", "-0.5", "0.0", "0.5", "1.0"]),
    ],
)
def test_ticks_are_round(values: tuple[float, float], labels: list[str]) -> None:
    assert [label for _, label in plots.axis(values).ticks] == labels


def test_svg_stands_alone() -> None:
    plot = Plot(r"$\theta$ <cm>", "count", points=((0.1, 1),), bars=((0, 0.5, 2),), curve=((0, float("-inf")),))
    root = ElementTree.fromstring(plots.svg(plot, Phrases(decimal_mark=",")))
    assert {"θ <cm>", "count", "0,5", "2"} <= {element.text for element in root}
