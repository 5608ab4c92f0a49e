"""From an estimate and its standard error to a critical value and a p-value, by the t or the normal distribution."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.formula.tree import Expr
from grader.solvers.steps import Request, Steps

_RELATIONS = {"two-sided": r"\ne", "less": "<", "greater": ">"}
_REASONS = {
    "two-sided": "The test is two-sided, so both tails count.",
    "less": "Small values speak for the alternative, so take the lower tail.",
    "greater": "Large values speak for the alternative, so take the upper tail.",
}
_SPELLINGS = {"two.sided": "two-sided", "two sided": "two-sided", "two_sided": "two-sided", "<": "less", ">": "greater"}
_OTHER_SIDE = {"less": "greater", "greater": "less"}


@dataclass(frozen=True)
class Reference:
    """The distribution that a statistic is referred to, as formulas with a blank."""

    letter: str
    quantile: str
    below: str
    above: str

    def p_value(self, alternative: str, statistic: str) -> str:
        if alternative == "two-sided":
            return f"2 * {self.smaller_tail(statistic)}"
        return (self.below if alternative == "less" else self.above).format(statistic)

    def smaller_tail(self, statistic: str) -> str:
        return self.above.format(f"abs({statistic})")


STUDENT = Reference("t", "qt({}, df)", "pt({}, df)", "pt_upper({}, df)")
NORMAL = Reference("z", "qnorm({})", "pnorm({})", "pnorm(-{})")


def read_alternative(request: Request) -> str:
    spelled = _SPELLINGS.get(str(request.options.get("alternative")))
    return spelled or request.one_of("alternative", *_RELATIONS) or "two-sided"


def add_level(steps: Steps, request: Request) -> None:
    """Also adds the blank {significance}."""
    steps.add_level(request.level())
    steps.add("significance", "100 - percent", "", exact=True, silent=True)
    steps.blanks["significance"] = steps.printed("significance") + "%"


def add_hypotheses(steps: Steps, parameter: str, symbol: str, h0: Expr, alternative: str) -> None:
    """Adds `h0` under this symbol, and the blanks {null} and {alternative}."""
    steps.add("h0", h0, symbol, exact=True, silent=True)
    steps.blanks["null"] = rf"$H_0: {parameter} = {steps.printed('h0')}$"
    steps.blanks["alternative"] = rf"$H_1: {parameter} {_RELATIONS[alternative]} {steps.printed('h0')}$"


def add_critical_value(steps: Steps, reference: Reference, alternative: str = "two-sided") -> None:
    """Adds `t_crit` or `z_crit`, for an interval."""
    name = f"{reference.letter}_crit"
    steps.add(
        name,
        reference.quantile.format("tail_end"),
        f"{reference.letter}^*",
        "The critical value for a {level} interval",
        "Read the two-sided critical value from a table, or use software.",
        conventions=_table_rows(reference, "tail_end"),
        low="0",
        table_decimals=2,
    )
    if alternative != "two-sided":  # R would give a bound on one side only
        steps.state("Confidence intervals are two-sided.", name)


def _table_rows(reference: Reference, area: str) -> Sequence[str]:
    """Past 30 degrees of freedom a printed table goes in tens, or has only 40, 60 and 120.

    Books say to take the row above, or the nearest.
    """
    rows = "10 * floor(df / 10)", "10 * round(df / 10)", "if(df >= 120, 120, if(df >= 60, 60, if(df >= 40, 40, 30)))"
    return [f"qt({area}, if(df > 30, {row}, df))" for row in rows] if reference is STUDENT else []


def add_test(steps: Steps, reference: Reference, alternative: str) -> None:
    """Adds `p` and `critical` for the statistic `t` or `z`."""
    letter = reference.letter
    is_two_sided, formula = alternative == "two-sided", reference.p_value(alternative, letter)
    from_table = []
    if reference is NORMAL:  # a normal table is entered with two decimals, and gives four
        area = NORMAL.smaller_tail("round(z, 2)") if is_two_sided else NORMAL.p_value(alternative, "round(z, 2)")
        from_table = [f"2 * {each}" if is_two_sided else each for each in (area, f"round({area}, 4)")]
    steps.add(
        "p",
        formula,
        "p",
        "The p-value against {alternative}",
        _REASONS[alternative],
        conventions=from_table,
        low="0",
        high="1",
        p_value=True,
    )
    label = "The critical value of the test at the {significance} level, without its sign"
    if is_two_sided:
        steps.add("critical", f"{letter}_crit", f"{letter}^*", label, low="0")
    else:
        steps.add(
            "critical",
            reference.quantile.format("level"),
            rf"{letter}_{{\mathrm{{crit}}}}",
            label,
            "The test is one-sided, so all of its level lies in one tail.",
            conventions=_table_rows(reference, "level"),
            low="0",
            table_decimals=2,
        )


def add_mistakes(steps: Steps, reference: Reference, alternative: str = "two-sided") -> None:
    letter = reference.letter
    one_tail = {f"{letter}_crit": reference.quantile.format("level")}
    if alternative == "two-sided":
        one_tail["p"] = reference.smaller_tail(letter)
    else:
        steps.mistake(
            "two tails for one",
            "Both tails were counted. The alternative is one-sided, so only one tail counts.",
            p=reference.p_value("two-sided", letter),
            critical=reference.quantile.format("tail_end"),
        )
        steps.mistake(
            "wrong tail",
            "This is the other tail. Take the side to which the alternative points.",
            p=reference.p_value(_OTHER_SIDE[alternative], letter),
        )
    steps.mistake(
        "one tail for two", "Only one tail was counted. A two-sided test or interval uses both tails.", **one_tail
    )
    if reference is STUDENT:
        by_normal = {"t_crit": "qnorm(tail_end)", "p": NORMAL.p_value(alternative, "t")}
        if alternative != "two-sided":
            by_normal["critical"] = "qnorm(level)"
        steps.mistake(
            "z for t",
            "This uses the normal distribution. The standard deviation is estimated, so the t distribution applies.",
            **by_normal,
        )


def add_upper_tail_test(steps: Steps, distribution: str, statistic: str, freedom: str, symbol: str) -> None:
    """Adds `p` and `critical` for a statistic that only large values make significant: `chisq` or `f`."""
    upper_tail = f"p{distribution}_upper({statistic}, {freedom})"
    steps.add(
        "p",
        upper_tail,
        "p",
        "The p-value",
        "Only large values speak against the null hypothesis, so take the upper tail.",
        low="0",
        high="1",
        p_value=True,
    )
    steps.add(
        "critical",
        f"q{distribution}(level, {freedom})",
        rf"{symbol}_{{\mathrm{{crit}}}}",
        "The critical value of the test at the {significance} level",
        "Read the critical value from a table, or use software.",
        low="0",
        table_decimals=2,
    )
    steps.mistake(
        "wrong tail",
        "This is the lower tail. Only large values speak against the null hypothesis.",
        p=f"p{distribution}({statistic}, {freedom})",
        critical=f"q{distribution}(1 - level, {freedom})",
    )
    steps.mistake(
        "two tails for one",
        "Two tails were counted. Departures in any direction make this statistic large, so one tail holds them all.",
        p=f"2 * {upper_tail}",
        critical=f"q{distribution}(tail_end, {freedom})",
    )


def state_order(steps: Steps, first: str, second: str, step: str = "estimate") -> None:
    steps.blanks |= {"first": first, "second": second}
    steps.state("Take differences as {first} minus {second}.", step)


def add_reversed_order(steps: Steps, **formulas: str) -> None:
    steps.mistake("order reversed", "The difference is taken the other way round, so its sign is reversed.", **formulas)
