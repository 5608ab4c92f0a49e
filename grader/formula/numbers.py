"""Exact numbers: rationals throughout, with irrational results held to 77 digits."""

import math
from functools import cache
from typing import Any, TypeAlias

import gmpy2
from gmpy2 import mpq

Number: TypeAlias = mpq

ZERO, HALF, ONE, TEN = mpq(0), mpq(1, 2), mpq(1), mpq(10)
REAL = gmpy2.context(precision=256)
MAX_DIGITS = 5000
_MAX_BITS = int(MAX_DIGITS * math.log2(10))
_IRRATIONAL_BITS = 180  # a denominator this long comes from an irrational step
# What is left below this, relative to the operands, is the error of an irrational result.
_NOISE = mpq(1, 10**55)


class Undefined(Exception):
    """A value that does not exist for these data. The message gives the cause."""


def rational(real: Any, cause: str = "the result is undefined") -> Number:
    if not gmpy2.is_finite(real):
        raise Undefined(cause)
    exponent = gmpy2.get_exp(real) if real else 0
    if exponent > _MAX_BITS:
        raise Undefined(f"a number has more than {MAX_DIGITS} digits")
    return ZERO if exponent < -_MAX_BITS else mpq(real)


def shortened(value: Number) -> Number:
    return rational(gmpy2.mpfr(value, REAL.precision))


def bounded(value: Number) -> Number:
    """Keep a chain of exact steps from growing without limit."""
    if value.denominator.bit_length() < 2000 and value.numerator.bit_length() < _MAX_BITS:
        return value
    return shortened(value)


def compact(value: Number) -> Number:
    """For the entries of a long column, where thousands of digits each would fill the memory."""
    if value.numerator.bit_length() < 600 > value.denominator.bit_length():
        return value
    if abs(value) > unit(-300):
        raise Undefined("a number in a long column is beyond 10^300")
    return shortened(value) if abs(value) > unit(300) else ZERO


def denoised(result: Number, size: Number) -> Number:
    """ln(4) - 2 ln(2) is zero, and not the difference of two approximations."""
    if result.denominator.bit_length() >= _IRRATIONAL_BITS and abs(result) < abs(size) * _NOISE:
        return ZERO
    return result


def subtract(left: Number, right: Number) -> Number:
    result = left - right
    return result if result.denominator.bit_length() < _IRRATIONAL_BITS else denoised(result, left)


def add(left: Number, right: Number) -> Number:
    result = left + right
    return result if result.denominator.bit_length() < _IRRATIONAL_BITS else denoised(result, left)


def power(base: Number, exponent: Number) -> Number:
    if exponent == 2 and base.numerator.bit_length() < 1000 > base.denominator.bit_length():
        return base * base
    if not base and exponent < 0:
        raise ZeroDivisionError
    if exponent.denominator == 1:
        size = max(base.numerator.bit_length(), base.denominator.bit_length())
        if size * abs(exponent) < _MAX_BITS:
            return base**exponent.numerator
    elif base < 0:
        raise Undefined("a negative number is raised to a fractional power")
    real = REAL.pow(gmpy2.mpfr(base, REAL.precision), gmpy2.mpfr(exponent, REAL.precision))
    return rational(real, f"a number has more than {MAX_DIGITS} digits")


def square_root(value: Number) -> Number:
    if gmpy2.is_square(value.numerator) and gmpy2.is_square(value.denominator):
        return mpq(gmpy2.isqrt(value.numerator), gmpy2.isqrt(value.denominator))
    return rational(REAL.sqrt(value), "a negative number has no square root")


@cache
def unit(decimals: int) -> Number:
    """One in the last of so many decimal places."""
    return TEN**-decimals


def _steps_in(value: Number, decimals: int, halves: int) -> Any:
    """How many units of the last place its size holds, with so many half units added. Whole numbers are quickest."""
    step = unit(decimals)
    above, below = abs(value.numerator) * step.denominator, value.denominator * step.numerator
    if value.denominator.bit_length() >= _IRRATIONAL_BITS:
        above, below = above * (_NOISE.denominator + 1), below * _NOISE.denominator
    return (2 * above + halves * below) // (2 * below)


def round_to(value: Number, decimals: int) -> Number:
    """Ties go away from zero."""
    size = _steps_in(value, decimals, 1) * unit(decimals)
    return -size if value < 0 else size


def cut_to(value: Number, decimals: int) -> Number:
    size = _steps_in(value, decimals, 0) * unit(decimals)
    return -size if value < 0 else size


def floor_to(value: Number, decimals: int) -> Number:
    cut = cut_to(value, decimals)
    return cut - unit(decimals) if subtract(value, cut) < 0 else cut


def ceil_to(value: Number, decimals: int) -> Number:
    return -floor_to(-value, decimals)


def magnitude(value: Number) -> int:
    """The power of ten of the leading digit."""
    size = abs(value)
    if not size:
        return 0
    guess: int = value.numerator.num_digits() - value.denominator.num_digits() + 1
    while size < unit(-guess):
        guess -= 1
    return guess


def decimals_for(value: Number, at_least: int, significant: int = 3) -> int:
    """So many decimals, or more where that is needed to show the significant digits."""
    if not value or abs(value) >= unit(at_least + 1 - significant):
        return at_least
    return significant - 1 - magnitude(value)


def exact_decimals(value: Number, at_most: int) -> int | None:
    """The fewest decimals that hold the value exactly, if `at_most` do."""
    if value.denominator == 1:
        return 0
    if subtract(round_to(value, at_most), value):
        return None
    return len(fixed(value, at_most).partition(".")[2].rstrip("0"))


def fixed(value: Number, decimals: int) -> str:
    whole = _steps_in(value, decimals, 1)
    digits = str(whole).rjust(decimals + 1, "0")
    text = f"{digits[:-decimals]}.{digits[-decimals:]}" if decimals > 0 else digits
    return f"-{text}" if value < 0 and whole else text


def trimmed(value: Number, decimals: int) -> str:
    """Rounded to `decimals`, or shorter where that is exact."""
    text = fixed(value, decimals)
    is_exact = (value / unit(decimals)).denominator == 1 or not subtract(round_to(value, decimals), value)
    return text.rstrip("0").rstrip(".") if is_exact and "." in text else text


def precise(value: Number) -> str:
    """Exact, or thirty significant digits."""
    return trimmed(value, decimals_for(value, 30, 30))
