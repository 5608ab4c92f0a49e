"""Descriptive statistics of one column."""

from collections.abc import Iterator
from dataclasses import dataclass

from grader.content import Block, Prose, Table
from grader.solvers.inference import hypotheses, samples
from grader.solvers.inference.options import in_words, read_measurements
from grader.solvers.intervals import add_interval
from grader.solvers.solver import Example, Solver
from grader.solvers.steps import Request, Steps
from grader.working.display import Display
from grader.working.graph import Working

_MAX_LISTED = 40


@dataclass(frozen=True)
class QuartileRule:
    position: str  # of the lower quartile among the ordered values. The upper one is as far from the other end
    title: str
    sentence: str


_RULES = {
    "r": QuartileRule(
        "1 + (n - 1) / 4",
        "Position $1 + (n - 1)p$, as in R",
        "Take a quartile at position $1 + (n - 1)p$ of the ordered values, interpolating as R does.",
    ),
    "halves": QuartileRule(
        "(floor(n / 2) + 1) / 2",
        "Halves without the median",
        "Take the quartiles as the medians of the two halves. If $n$ is odd, leave the median out of both.",
    ),
    "hinges": QuartileRule(
        "(ceil(n / 2) + 1) / 2",
        "Halves with the median",
        "Take the quartiles as the medians of the two halves. If $n$ is odd, count the median in both.",
    ),
    "n+1": QuartileRule(
        "(n + 1) / 4",
        "Position $(n + 1)p$",
        "Take a quartile at position $(n + 1)p$ of the ordered values, interpolating between neighbours.",
    ),
}


def add(working: Working, request: Request) -> dict[str, str]:
    steps = Steps(working, "describe", request.say)
    column = read_measurements(working, request, "describe", request.options["describe"])
    sample = samples.Sample(in_words(column), letter=samples.letter_of(column))
    samples.add_column(steps, "x", column, sample.entry)
    samples.add_summaries(steps, sample)
    samples.add_mistakes(steps, [sample])
    _add_order(steps, sample.letter)
    named = request.one_of("quartiles", *_RULES)
    _add_quartiles(steps, sample.letter, [_RULES[named]] if named else list(_RULES.values()))
    steps.add("se", "s / sqrt(n)", r"\mathrm{se}", "The standard error of the mean", low="0")
    steps.add("df", "n - 1", r"\mathrm{df}", exact=True)
    hypotheses.add_level(steps, request)
    hypotheses.add_critical_value(steps, hypotheses.STUDENT)
    add_interval(steps, "", "xbar", "t_crit * se", "confidence interval for the mean")
    hypotheses.add_mistakes(steps, hypotheses.STUDENT)
    return steps.finish()


def _add_order(steps: Steps, letter: str) -> None:
    steps.add("ordered", "sort(x)", f"{letter}_{{({{i}})}}", exact=True, silent=True)
    steps.add("minimum", "min(x)", f"{letter}_{{(1)}}", "The smallest value")
    steps.add("maximum", "max(x)", f"{letter}_{{(n)}}", "The largest value")
    steps.add("range", "maximum - minimum", "R", "The range", low="0")
    steps.add("middle", "(n + 1) / 2", "m", why="The median lies at this position of the ordered values.", exact=True)
    _add_neighbours(steps, "middle", "m", letter)
    steps.add(
        "median",
        "(middle_below + middle_above) / 2",
        rf"\tilde{{{letter}}}",
        "The median",
        "Between two values, take their mean.",
        low="minimum",
        high="maximum",
    )
    steps.mistake("values not in order", "The values must be put in order first.", ordered="x")
    steps.mistake("mean for median", "This is the mean. The median is the middle value.", median="xbar")

    def in_order(display: Display) -> Iterator[Block]:
        values = display.evaluation.value(steps.key("ordered"))
        if len(values) <= _MAX_LISTED:
            written = r"$, $".join(each.strip("$") for each in display.column(values))
            yield Prose(display.say("In order, the values are {values}.", values=f"${written}$"))

    steps.key_figure("ordered", in_order)


def _add_neighbours(steps: Steps, position: str, symbol: str, letter: str) -> None:
    for side, rounding in (("below", "floor"), ("above", "ceil")):
        entry = rf"{letter}_{{(\l{rounding} {symbol}\r{rounding})}}"
        steps.add(f"{position}_{side}", f"ordered[{rounding}({position})]", entry, exact=True, silent=True)


def _add_quartiles(steps: Steps, letter: str, rules: list[QuartileRule]) -> None:
    """Each rule has its own pair, `lower0` and `upper0` for the first, so that no answer mixes two rules."""
    for number, rule in enumerate(rules):
        lower, upper = f"lower{number}", f"upper{number}"
        positions = {lower: ("1", rule.position), upper: ("3", f"n + 1 - {lower}_at")}
        for name, (quarter, position) in positions.items():
            at, symbol = f"{name}_at", f"h_{quarter}"
            needs = {"n > 2": "quartiles need at least three observations"}
            steps.add(at, position, symbol, why=rule.sentence, needs=needs, exact=True)
            _add_neighbours(steps, at, symbol, letter)
            steps.add(
                f"{at}_share", f"{at} - floor({at})", rf"({symbol} - \lfloor {symbol}\rfloor)", exact=True, silent=True
            )
            between = f"{at}_below + {at}_share * ({at}_above - {at}_below)"
            steps.add(name, between, f"Q_{quarter}", low="minimum", high="maximum")

    def add_by_each_rule(name: str, formula: str, symbol: str, label: str, from_typed: dict[str, str]) -> None:
        printed, *others = (formula.format(q1=f"lower{each}", q3=f"upper{each}") for each in range(len(rules)))
        low = "0" if name == "iqr" else None
        steps.add(name, printed, symbol, label, conventions=others, from_typed=from_typed, low=low)

    add_by_each_rule("q1", "{q1}", "Q_1", "The lower quartile", {})
    add_by_each_rule("q3", "{q3}", "Q_3", "The upper quartile", {})
    add_by_each_rule("iqr", "{q3} - {q1}", r"\mathrm{IQR}", "The interquartile range", {})
    fences = {"lower_fence": ("{q1} -", "F_1", "The lower fence"), "upper_fence": ("{q3} +", "F_3", "The upper fence")}
    for name, (start, symbol, label) in fences.items():
        from_iqr = f"{start} 1.5 * iqr".format(q1="q1", q3="q3")
        add_by_each_rule(name, start + " 1.5 * ({q3} - {q1})", symbol, label, {from_iqr: "iqr"})
    steps.mistake(
        "range for IQR",
        "This uses the whole range. The IQR runs between the quartiles.",
        iqr="range",
        lower_fence="q1 - 1.5 * range",
        upper_fence="q3 + 1.5 * range",
    )
    if len(rules) == 1:
        steps.state(rules[0].sentence, "lower0_at")
        return

    def by_rule(display: Display) -> Iterator[Block]:
        rows = []
        for number, rule in enumerate(rules):
            q1, q3 = (display.evaluation.value(steps.key(f"{name}{number}")) for name in ("lower", "upper"))
            rows.append((display.say(rule.title), *map(display.cell, (q1, q3, q3 - q1))))
        yield Table((display.say("Each of these rules is right"), "$Q_1$", "$Q_3$", display.say("IQR")), tuple(rows))

    steps.key_figure("lower0_at", by_rule)


SOLVER = Solver(("describe",), ("level", "quartiles"), add, (Example("{describe: x}"),))
