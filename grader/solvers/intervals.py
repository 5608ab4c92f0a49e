"""An estimate plus or minus a margin."""

from grader.solvers.steps import Steps


def add_interval(steps: Steps, name: str, centre: str, margin: str, what: str) -> None:
    """Adds `<name>_margin`, `<name>_low` and `<name>_high`. `what` is such as "confidence interval for β"."""
    steps.blanks["interval"] = steps.say(what)
    low, high = f"{name}_low", f"{name}_high"
    steps.add(
        f"{name}_margin", margin, "E", "The margin of error of the {level} {interval}",
        "The margin of error is the critical value times the standard error.", low="0",
    )  # fmt: skip
    # One limit mirrors the other, unless that is on the wrong side of the estimate.
    steps.add(
        low, f"{centre} - {name}_margin", "L", "The lower limit of the {level} {interval}",
        from_typed={f"if({high} > {centre}, 2 * {centre} - {high}, 1 / 0)": high},
    )  # fmt: skip
    steps.add(
        high, f"{centre} + {name}_margin", "U", "The upper limit of the {level} {interval}",
        from_typed={f"if({low} < {centre}, 2 * {centre} - {low}, 1 / 0)": low},
    )  # fmt: skip
