"""Numbers with decimal commas and grouped thousands."""

import re

_GROUPED = re.compile(r"[1-9]\d{0,2}([ ',.])(?:\d{2,3}\1)*\d{3}(?:(?!\1)([.,])\d*)?")


def with_point(digits: str, grouping: str = "") -> str:
    """The digits with a decimal point and no grouping.

    In 1,234 or 1.234 the mark could be either; it groups thousands if it is one of `grouping`.
    """
    grouped = _GROUPED.fullmatch(digits)
    if grouped:
        is_doubtful = grouped[1] in ",." and digits.count(grouped[1]) == 1 and not grouped[2]
        if not is_doubtful or grouped[1] in grouping:
            digits = digits.replace(grouped[1], "")
    return digits.replace(",", ".")
