"""Large-sample steps that every maximum likelihood solver has."""

from grader.formula.tree import Expr
from grader.solvers.steps import Steps


def add_normal_critical_value(steps: Steps, level: Expr) -> None:
    steps.add_level(level)
    steps.add(
        "z_crit",
        "qnorm(tail_end)",
        "z^*",
        "The critical value for a {level} interval",
        "Read the two-sided critical value from a normal table.",
        low="0",
        table_decimals=2,
    )
    steps.mistake(
        "one tail for two",
        "Only one tail was counted. A two-sided interval leaves half of the rest in each tail.",
        z_crit="qnorm(level)",
    )


def add_ratio_p_value(steps: Steps) -> None:
    """Adds `p_lrt`, from the steps `lrt` and `df_lrt`."""
    steps.add(
        "p_lrt",
        "pchisq_upper(lrt, df_lrt)",
        "p",
        "The p-value of the likelihood-ratio test",
        "In a large sample the statistic is chi-squared if the hypothesis holds. Large values speak against it.",
        low="0",
        high="1",
        p_value=True,
    )
    steps.mistake(
        "lower tail",
        "This is the area below the statistic. The p-value is the area above it.",
        p_lrt="pchisq(lrt, df_lrt)",
    )
    steps.mistake(
        "chi-squared tail doubled",
        "The tail was doubled. The statistic is large on either side of the hypothesis, so one tail covers both.",
        p_lrt="2 * pchisq_upper(lrt, df_lrt)",
    )
