"""A formula with stand-ins for its numbers, so that what is worked out for one student serves many."""

import re
from functools import lru_cache

_LONG_NUMBER = re.compile(r"[0-9]+\.[0-9]+|[0-9]{2,}")
_MOST_NUMBERS = 100  # as many as two digits can tell apart


@lru_cache(maxsize=64)
def with_stand_ins(latex: str, decimal_mark: str) -> tuple[str, dict[str, str]]:
    """`52.5 + 107` gives `00.0 + 001`, and each stand-in with its number as they are printed.

    Digits are equally wide, so both are laid out alike. Single digits stay, since `x^2` is "x squared".
    """
    numbers: dict[str, str] = {}

    def stand_in(number: re.Match[str]) -> str:
        whole, point, decimals = number[0].partition(".")
        digits = str(len(numbers)).zfill(len(whole) + len(decimals))
        text = digits[: len(whole)] + point + digits[len(whole) :]
        numbers[text.replace(".", decimal_mark)] = number[0].replace(".", decimal_mark)
        return text

    pattern, count = _LONG_NUMBER.subn(stand_in, latex)
    return (pattern, numbers) if count <= _MOST_NUMBERS else (latex, {})
