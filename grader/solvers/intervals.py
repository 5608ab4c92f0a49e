"""An estimate plus or minus a margin."""

from collections.abc import Mapping, Sequence

from grader.solvers.steps import Steps


def add_interval(steps: Steps, name: str, centre: str, margin: str, what: str) -> None:
    """Adds `<name>_margin`, `<name>_low` and `<name>_high`, or with no name `margin`, `low` and `high`.

    `what` is such as "confidence interval for β".
    """
    prefix = f"{name}_" if name else ""
    add_margin(steps, prefix, margin, what)
    add_limits(steps, prefix, centre, [f"{centre} - {prefix}margin"], [f"{centre} + {prefix}margin"])


def add_margin(steps: Steps, prefix: str, margin: str, what: str, from_typed: Mapping[str, str] = {}) -> None:
    steps.blanks["interval"] = steps.say(what)
    steps.add(
        f"{prefix}margin",
        margin,
        "E",
        "The margin of error of the {level} {interval}",
        "The margin of error is the critical value times the standard error.",
        from_typed=from_typed,
        low="0",
    )


def add_limits(
    steps: Steps, prefix: str, centre: str, lows: Sequence[str], highs: Sequence[str], is_symmetric: bool = True
) -> None:
    """The key prints the first formula of each limit. The others are conventions."""
    low, high = f"{prefix}low", f"{prefix}high"
    # One limit mirrors the other, unless that is on the wrong side of the estimate.
    from_high = {f"if({high} > {centre}, 2 * {centre} - {high}, 1 / 0)": high} if is_symmetric else {}
    from_low = {f"if({low} < {centre}, 2 * {centre} - {low}, 1 / 0)": low} if is_symmetric else {}
    steps.add(
        low, lows[0], "L", "The lower limit of the {level} {interval}", conventions=lows[1:], from_typed=from_high
    )
    steps.add(
        high, highs[0], "U", "The upper limit of the {level} {interval}", conventions=highs[1:], from_typed=from_low
    )
