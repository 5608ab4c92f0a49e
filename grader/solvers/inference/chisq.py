"""Pearson's chi-squared tests of fit and of independence."""

from collections.abc import Iterator

from grader.content import Block, Prose, Table
from grader.formula.tree import Expr, Name
from grader.solvers.inference import hypotheses
from grader.solvers.inference.options import read_column, read_grouping, read_measurements, read_switch
from grader.solvers.solver import Example, Solver
from grader.solvers.steps import Request, SolveError, Steps
from grader.working.display import Display
from grader.working.graph import Working

_DF = r"\mathrm{df}"
_PEARSON = "sum((observed - expected)^2 / expected)"
_YATES = "sum(pmax(abs(observed - expected) - 0.5, 0)^2 / expected)"
_ZERO_EXPECTED = "an expected count is zero"


def add(working: Working, request: Request) -> dict[str, str]:
    steps = Steps(working, "chisq", request.say)
    rows = _read_rows(steps, request)
    for key in ("probabilities", "estimated") if rows else ("correction",):
        if key in request.options:
            wanted = "a test of fit, with one column of counts" if rows else "a table of two rows and two columns"
            raise SolveError(key, f"this is for {wanted}")
    if rows:
        _add_independence(steps, rows)
    else:
        _add_fit(steps, request)
    _add_statistic(steps, request, len(rows) == 2)
    hypotheses.add_level(steps, request)
    hypotheses.add_upper_tail_test(steps, "chisq", "chi2", "df", r"\chi^2")
    return steps.finish()


def _read_rows(steps: Steps, request: Request) -> list[Expr]:
    """The rows of a two-way table. A test of fit has none."""
    written = request.options["chisq"]
    if isinstance(written, str) and "~" in written:
        down, across = (read_grouping(steps.working, request, "chisq", each) for each in written.split("~", 1))
        if len(down.labels) < 2:
            raise SolveError("chisq", "a ~ b counts a column of two or more labels by another. Else list the rows")
        down.add(steps, "down")
        across.add(steps, "across")
        numbers = range(1, len(down.labels) + 1)
        return [steps.formula(f"tally(select(across, down == {number}), unique(across))") for number in numbers]
    if not isinstance(written, list) or not any(_is_row(request, each) for each in written):
        return []
    if len(written) < 2:
        raise SolveError("chisq", "a table needs two or more rows. For a test of fit, leave out the brackets")
    return [read_measurements(steps.working, request, "chisq", each) for each in written]


def _is_row(request: Request, written: object) -> bool:
    return not isinstance(written, str) or request.kind_of(request.formula("chisq", written)) == "column"


def _add_observed(steps: Steps, counts: str | Expr) -> None:
    steps.add("observed", counts, "O_i", "The observed count", exact=True, silent=True)
    steps.add("n", "sum(observed)", "n", "The total count", exact=True, silent=True)
    steps.require("observed >= 0 and observed == floor(observed)", "the counts are not all whole numbers from 0 up")
    steps.require("n > 0", f"{_ZERO_EXPECTED}, since all counts are")


def _add_fit(steps: Steps, request: Request) -> None:
    counts = read_column(request, "chisq", request.options["chisq"])
    if isinstance(counts, Name) and (labels := steps.working.levels.get(counts.id)):
        steps.add("labelled", counts, "", exact=True, silent=True)
        counts = steps.formula(f"tally(labelled, seq(1, {len(labels)}))")
    _add_observed(steps, counts)
    steps.add("k", "count(observed)", "k", exact=True, silent=True)
    if "probabilities" in request.options:
        shares = read_column(request, "probabilities", request.options["probabilities"])
        steps.add("shares", shares, "p_i", silent=True)
        steps.require("count(shares) == k", "the counts and the probabilities differ in number")
        steps.require("shares > 0", f"{_ZERO_EXPECTED} or negative, since its probability is")
        steps.require("abs(sum(shares) - 1) < 1e-9", "the probabilities do not total 1 (for ratios, write p / sum(p))")
        steps.mistake(
            "equal expected counts",
            "This expects the same count everywhere. Multiply the total by each category's own probability.",
            expected="rep(n / k, k)",
        )
    else:
        steps.add("shares", "rep(1 / k, k)", "p_i", silent=True)
    why = "An expected count is the total times the category's probability."
    steps.add("expected", "n * shares", "E_i", "The expected count", why, low="0")
    if "estimated" in request.options:
        steps.add("m", request.number("estimated", request.options["estimated"]), "m", exact=True, silent=True)
        steps.require("m >= 0 and m == floor(m)", "estimated is not a whole number of parameters")
        formula, why = "k - 1 - m", "The total takes one degree of freedom, and so does each estimated parameter."
        steps.mistake("estimates not counted", "Each estimated parameter takes a degree of freedom too.", df="k - 1")
    else:
        formula, why = "k - 1", "The total is fixed, which takes one degree of freedom from the $k$ categories."
    steps.add("df", formula, _DF, "The degrees of freedom", why, low="1", exact=True)
    steps.require("df >= 1", "there are too few categories to leave a degree of freedom")
    steps.mistake("a degree of freedom for each cell", "The total is fixed, which takes a degree of freedom.", df="k")


def _add_independence(steps: Steps, rows: list[Expr]) -> None:
    """The table is one column, row after row. `R` and `C` hold the totals of each cell's row and column."""
    names = [f"row{number}" for number in range(1, len(rows) + 1)]
    for name, row in zip(names, rows, strict=True):
        steps.add(name, row, "", exact=True, silent=True)
        steps.require(f"count({name}) == count(row1)", "the table's rows differ in length")
    steps.add("r", str(len(rows)), "r", exact=True, silent=True)
    steps.add("c", "count(row1)", "c", exact=True, silent=True)
    steps.require("c > 1", "the table has only one column")
    _add_observed(steps, f"[{', '.join(names)}]")
    steps.add("R", f"[{', '.join(f'rep(sum({name}), c)' for name in names)}]", "R_i", exact=True, silent=True)
    steps.add("C", f"rep({' + '.join(names)}, r)", "C_i", exact=True, silent=True)
    steps.require("R * C > 0", f"{_ZERO_EXPECTED}, since a row or a column of the table is empty")
    why = "Under independence, a cell expects its row's total $R$ times its column's total $C$, over the whole count."
    steps.add("expected", "R * C / n", "E_i", "The expected count", why, low="0")
    steps.working.row_lengths |= {steps.key(name): steps.key("c") for name in ("observed", "expected")}
    why = "With the totals of $r$ rows and $c$ columns fixed, only so many cells are free."
    steps.add("df", "(r - 1) * (c - 1)", _DF, "The degrees of freedom", why, low="1", exact=True)
    steps.mistake(
        "cells minus one",
        "This counts the cells and takes one off. A two-way table has (rows - 1) times (columns - 1).",
        df="r * c - 1",
    )
    steps.mistake(
        "equal expected counts",
        "This expects the same count in every cell. Use the totals of the cell's row and column.",
        expected="rep(n / (r * c), r * c)",
    )

    def expected_table(display: Display) -> Iterator[Block]:
        cells = display.column(display.evaluation.value(steps.key("expected")))
        width = len(cells) // len(rows)
        header = [display.say("Column {number}", number=number) for number in range(1, width + 1)]
        lines = [
            (display.say("Row {number}", number=place + 1), *cells[place * width : (place + 1) * width])
            for place in range(len(rows))
        ]
        yield Table((display.say("Expected"), *header), tuple(lines))

    steps.key_figure("expected", expected_table)


def _add_statistic(steps: Steps, request: Request, has_two_rows: bool) -> None:
    correction = read_switch(request, "correction")
    if correction:
        steps.require("df == 1", "Yates's correction is for a table of two rows and two columns")
        steps.state("Use Yates's continuity correction.", "chi2")
    elif correction is not None:
        steps.state("Use no continuity correction.", "chi2")
    may_correct = has_two_rows and correction is None
    steps.add(
        "chi2",
        _YATES if correction else _PEARSON,
        r"\chi^2",
        "The test statistic",
        "Weigh each cell's squared difference against its expected count, and add these up.",
        shortcuts=[] if correction else ["sum(observed^2 / expected) - n"],
        conventions=[f"if(c == 2, {_YATES}, 1 / 0)"] if may_correct else [],
        low="0",
    )
    steps.mistake(
        "divided by observed",
        "This divides by the observed counts. Divide each squared difference by the expected count.",
        chi2="sum((observed - expected)^2 / observed)",
    )

    def corrected(display: Display) -> Iterator[Block]:
        if display.evaluation.value(steps.key("c")) == 2:
            value = display.number(steps.formula(_YATES).evaluate(display.evaluation))
            sentence = "With Yates's continuity correction, as in R, the statistic is {value}. That is right too."
            yield Prose(display.say(sentence, value=f"${value}$"))

    if may_correct:
        steps.key_figure("chi2", corrected)


SOLVER = Solver(
    ("chisq",),
    ("probabilities", "estimated", "correction", "level"),
    add,
    (Example("{chisq: x, probabilities: [0.25, 0.75]}"), Example("{chisq: [x, y]}")),
    hints={
        "h0": "The null hypothesis is independence, or is given by probabilities.",
        "alternative": "This test always takes the upper tail.",
        "given": "The counts are the summaries: list them after chisq.",
    },
)
