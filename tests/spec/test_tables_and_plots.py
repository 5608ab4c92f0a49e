"""What the helpers in a text print, plot and put into the data file."""

import csv
import io

import numpy
import pytest
from scipy import stats

import grader
from grader.content import Plot
from grader.phrases import Phrases
from grader.render import plots
from grader.render.maths import Speech
from grader.render.pdf import bitmaps
from grader.render.plot_descriptions import describe
from grader.spec.wording import Wording
from tests.support import run, variant_of, write_roster, write_spec

DATA = {
    "g": ["b", "a", "b", "b", "a"],
    "ill": ["no", "yes", "yes", "no", "yes"],
    "x": ["1", "2", "4", "8", "16"],
    "y": ["2.10", "3.3", "4.1", "7.2", "9.9"],
    "secret": "round(normal(0, 1, 5), 3)",
}
ASK = [{"id": "q", "value": "sum(x)"}]


def block(text, data=DATA, **keys):
    variant = variant_of({"text": text, "data": data, "ask": ASK, **keys})
    (found,) = Wording(variant.problem, variant.source, Phrases()).blocks(variant.problem.text)
    return found


def test_groups_of_unequal_size():
    table = block("{{ table(y, by=g) }}")
    assert (table.header, table.rows) == (("a", "b"), (("3.3", "2.10"), ("9.9", "4.1"), ("", "7.2")))
    assert block('{{ table(a=y[g == "a"], b=y[g == "b"]) }}') == table


def test_two_way_tables():
    table = block("{{ crosstab(g, ill, margins=true) }}")
    assert table.header == ("$g$", "ill: no", "ill: yes", "Total")
    assert (*table.rows, table.footer) == (("a", "0", "2", "2"), ("b", "2", "1", "3"), ("Total", "2", "3", "5"))
    written = block('{{ crosstab(a=[0, 2], b=[2, 1], headers=["No", "Yes"]) }}')
    assert (written.header, written.rows, written.footer) == (("", "No", "Yes"), (("a", "0", "2"), ("b", "2", "1")), ())


def test_a_box_is_drawn_as_r_draws_it():
    # boxplot.stats(c(1, 2, 4, 7, 8, 9, 11, 30)) has hinges at 3 and 10, so its fences are at -7.5 and 20.5.
    plot = block("{{ boxplot(x) }}", {"x": [1, 2, 4, 7, 8, 9, 11, 30]})
    (box,) = plot.boxes
    assert (box.lowest, box.lower, box.middle, box.upper, box.highest, box.beyond) == (1, 3, 7.5, 10, 11, (30,))


def test_a_description_tells_what_is_seen_and_no_more_exactly():
    plot = block("{{ boxplot(x) }}", {"x": [10.37, 23.41, 41.93, 77.26, 88.19, 300.77]})
    words = describe(plot, Speech(Phrases()))
    assert "from about 23 to 88, with a line at 60" in words
    assert "Dots lie at 301" in words
    assert not any(each in words for each in ("median", "quartile", "outlier", "skew"))


def test_a_qq_plot_has_normal_scores_and_a_line_through_the_quartiles():
    values = numpy.random.default_rng(1).integers(0, 99, 15).tolist()
    plot = block("{{ qqplot(x) }}", {"x": values})
    scores = stats.norm.ppf((numpy.arange(15) + 0.5) / 15)
    assert numpy.array(plot.points) == pytest.approx(numpy.column_stack([scores, sorted(values)]))
    on_line = numpy.interp(stats.norm.ppf([0.25, 0.75]), *zip(*plot.guide, strict=True))
    assert on_line == pytest.approx(numpy.quantile(values, [0.25, 0.75]))


def test_a_residual_plot_has_a_zero_line():
    plot = block("{{ residualplot() }}", solve={"ols": "y ~ x"})
    x, y = (numpy.array(DATA[name], float) for name in "xy")
    fitted = numpy.polyval(numpy.polyfit(x, y, 1), x)
    assert numpy.array(plot.points) == pytest.approx(numpy.column_stack([fitted, y - fitted]))
    assert numpy.array(plot.guide) == pytest.approx(numpy.array([[min(fitted), 0], [max(fitted), 0]]))


def test_bars_count_labels_or_take_heights():
    counted, given = block("{{ barplot(g) }}"), block('{{ barplot(["up", "down"], [2.5, -1]) }}')
    assert (counted.categories, [top for *_, top in counted.bars]) == (("a", "b"), [2, 3])
    assert (given.categories, [top for *_, top in given.bars]) == (("up", "down"), [2.5, -1])
    assert plots.axes(given)[1].low < -1


@pytest.mark.parametrize("call", ["boxplot(y, by=g)", "boxplot([5, 5])", "barplot(x)", "qqplot([5])", "qqplot(y)"])
def test_each_plot_can_go_into_a_quiz(call):
    assert bitmaps.png(block("{{ " + call + " }}"), Phrases()).startswith(b"\x89PNG")


def test_names_that_do_not_fit_below_their_boxes_are_numbered():
    plot = block(
        "{{ boxplot(x, by=g) }}", {"x": [1, 2], "g": ["a name that is much too long to stand below a box", "b"]}
    )
    assert [text for _, text in plots.axes(plot)[0].ticks] == ["1", "2"]
    assert "much too long" in plots.name_across(plot)


def test_a_key_plots_a_transformed_fit_on_its_own_scale(tmp_path):
    key = grader.solve(write_spec(tmp_path, {"data": DATA, "solve": {"ols": "ln(y) ~ ln(x)"}, "ask": ["b0"]})).key()
    (plot,) = [each for each in key.problems[0].parts[0].solution.steps if isinstance(each, Plot)]
    logs = numpy.log(numpy.array([DATA["x"], DATA["y"]], float))
    assert (plot.x_label, plot.y_label) == (r"$\ln x$", r"$\ln y$")
    assert numpy.array(plot.points) == pytest.approx(logs.T)
    assert [y for _, y in plot.curve] == pytest.approx(numpy.polyval(numpy.polyfit(*logs, 1), logs[0][[0, -1]]))


def test_a_key_prints_labels_and_never_their_numbers(tmp_path):
    ask = [{"id": "q", "value": 'sum(ill == "yes")'}, {"id": "r", "value": 'if(ill[1] == "no", 2, 3) * 1.5'}]
    key = " ".join(run("solve", write_spec(tmp_path, {"data": DATA, "ask": ask})).split())
    assert "1 no 0 2 yes 1" in key
    assert "if no = no" in key


@pytest.mark.parametrize(
    ("text", "data_file", "expected"),
    [
        (
            "{{ table(g, y | round(0)) }} {{ scatter(x, secret) }}",
            True,
            {"g": "babba", "y": ["2", "3", "4", "7", "10"]},
        ),
        ("{{ x }} {{ unique(g) }} {{ table(x) }}", True, {"x": DATA["x"]}),
        ("{% for a, b in zip(g, y) %}{{ a }}: {{ b }} {% endfor %}{{ x[1] }}", True, {"g": "babba", "y": DATA["y"]}),
        ("{{ table(y, by=g) }}", True, {"a": ["3.3", "9.9", ""], "b": ["2.10", "4.1", "7.2"]}),
        ('{{ y[g == "a"] }}', True, {"y_a": ["3.3", "9.9"]}),
        ("See {{ file(g, Dose=x) }} and {{ y }}.", False, {"g": "babba", "Dose": DATA["x"]}),
    ],
)
def test_the_data_file_holds_what_the_sheet_shows(tmp_path, text, data_file, expected):
    manual = {"id": "why", "type": "manual", "prompt": "Why?", "answer": "{{ secret }}"}
    spec = write_spec(tmp_path, {"text": text, "data": DATA, "data_file": data_file, "ask": [*ASK, manual]})
    run("build", spec, "--roster", write_roster(tmp_path, 1), "--out", tmp_path / "out", "--no-pdf")
    rows = csv.reader(io.StringIO((tmp_path / "out" / "sheets" / "s1-p.csv").read_text("utf-8")))
    assert {name: cells for name, *cells in zip(*rows, strict=True)} == {
        name: list(each) for name, each in expected.items()
    }
    assert run("solve", tmp_path / "out").count("s1-p.csv") == 1


def test_a_data_file_is_safe_in_a_spreadsheet_and_numeric_in_r(tmp_path):
    data = {"g": ["=1+1", 'a, "b"'], "x": ["1/3", "-2"]}
    spec = write_spec(tmp_path, {"text": "{{ file(g, x) }}", "data": data, "ask": ASK})
    run("build", spec, "--roster", write_roster(tmp_path, 1), "--out", tmp_path / "out", "--no-pdf")
    lines = (tmp_path / "out" / "sheets" / "s1-p.csv").read_text("utf-8").splitlines()
    assert lines == ["g,x", "'=1+1,0.333333333333333", '"a, ""b""",-2']
