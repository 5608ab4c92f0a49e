"""Comparing typed cells, which a spreadsheet respells whenever it saves them: 2.500 as 2.5, or as 2,5."""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache

_NUMBER = re.compile(r"[-+]?(?:\d{1,60}\.?\d{0,60}|\.\d{1,60})(?:[eE][-+]?\d{1,2})?")


@lru_cache(maxsize=65_536)
def as_decimal(text: str) -> Decimal | None:
    plain = text.replace(",", ".").replace("−", "-")
    return Decimal(plain) if _NUMBER.fullmatch(plain) else None


@lru_cache(maxsize=65_536)
def respelled(text: str) -> str:
    """The same for every spelling of one value."""
    value = as_decimal(text)
    return text if value is None else f"{value.normalize():f}"


def filled(cells: Mapping[str, str]) -> dict[str, str]:
    return {label: respelled(text) for label, text in cells.items() if text}


def is_unchanged(old: str, new: str) -> bool:
    """Zeros that someone has added are a change, since they may make an answer precise enough."""
    if old == new:
        return True
    before, after = as_decimal(old), as_decimal(new)
    if before is None or after is None or before != after:
        return False
    return int(after.as_tuple().exponent) >= min(0, int(before.as_tuple().exponent))
