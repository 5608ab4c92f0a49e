"""Reading a number, a bound or a choice as people type it. What is in doubt is not read."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from grader.formula.evaluate import Scope
from grader.formula.numbers import ONE, ZERO, Number, Undefined, unit
from grader.formula.parser import MAX_EXPONENT, NUMBER, FormulaError
from grader.formula.spelling import with_point
from grader.formula.tree import CONSTANTS
from grader.formula.values import Kind
from grader.marking import notation, pasted, units
from grader.marking.characters import MAX_LENGTH, normalized

_LARGEST = unit(-300)
_ARITHMETIC = frozenset(["+", "-", "*", "/", "^", "neg", "sqrt", "ln", "log10", "exp", "abs"])
_CONSTANTS: dict[str, Kind] = dict.fromkeys(CONSTANTS, "number")

_PLAIN = re.compile(r"(-?)([0-9]{1,30}(?:[.,][0-9]{1,30})?)")
_SCIENTIFIC = re.compile(
    r"([-+]?) ?(\d*\.?\d*)(?: ?[eE] ?([-+]?\d{1,4})| ?\* ?10 ?\^ ?(?:([-+]?\d{1,4})|[({] ?([-+]?\d{1,4}) ?[)}]))?"
)
_DIGITS = re.compile(r"[.,]?\d(?:[.,']?\d| (?=\d{3}(?![\d/])))*")
_CURRENCY_FIRST = re.compile(rf"^([-+]?) ?(?:{units.CURRENCY}) ?")
_PERCENT = re.compile(r" ?(?:%|per ?cent\b|pct\b)", re.IGNORECASE)
_END_OF_NUMBER = re.compile(r"(?<=[\d.)}%π])(?![\d.])|(?<=pi)")

_DATE = re.compile(r"\d{1,4}([-/])\d{1,2}\1\d{1,4}(\D|$)|\d\d?:\d\d")
_PAIR = re.compile(r"[(\[][^()]*,[^()]*[)\]]$")  # (1,6) is as likely an interval as 1.6
_SIGNED = rf"[-+]? ?{NUMBER}(?:/\d+| ?\* ?10\^[({{]?-?\d+[)}}]?)?"
_RANGE = rf"{_SIGNED} ?- ?{_SIGNED}"
# Each of these could be worked out, but may well mean something else.
_DOUBTFUL = (
    re.compile(rf"^[(\[]? ?{_RANGE} ?[)\]]?$"),
    re.compile(rf"^{_SIGNED} \+{NUMBER}$|^\({_SIGNED}\) \({_SIGNED}\)$"),
    # An estimate with its error or its interval. A whole multiple, as in 2(0.039), is a product.
    re.compile(rf"^(?!-?\d+\([^()]*\.){_SIGNED} ?[(\[{{] ?(?:{_SIGNED}|{_RANGE}) ?[)\]}}]$"),
    re.compile(r"\* ?10(?: ?- ?\d+|[1-9])$"),  # a power of ten that has lost its superscript
    re.compile(r"[\d.] ?[eE] ?\^|(?<![a-zA-Z])[eE](?! ?\^|[xX]|[-+]?\d)|\* ?[eE][-+\d]"),  # e may be the e of 1e-3
)
_P_VALUE = r"(?:the )?p(?:[- ._]?val(?:ue)?|_\w+)?"
_IN_WORDS = {
    "<": r"(?:is )?(?:(?:less|smaller) than|below|under)",
    ">": r"(?:is )?(?:(?:greater|more) than|above|over)",
}


@dataclass(frozen=True, slots=True)
class Reading:
    value: Number
    places: int | None = None  # decimals as typed; None for arithmetic
    significant: int = 0


@dataclass(frozen=True, slots=True)
class Bound:
    """Such as 0.01 < p < 0.02."""

    low: Number
    high: Number


def is_blank(text: str) -> bool:
    return not text[:1].isdigit() and len(text) <= MAX_LENGTH and normalized(text) in ("", "-")


def read_answer(text: str, unit_asked: str = "", names: Collection[str] = (), comma: bool = False) -> list[Reading]:
    """Every way to read it: none if it is unreadable, two for `1,234`.

    `names` are the problem's quantities, which cannot pass for units. With `comma`, `1.234` has two readings too.
    """
    if plain := _PLAIN.fullmatch(text):  # nearly every answer, so it skips the rest
        sign, digits = plain.groups()
        return [_decimal(sign, each) for each in (_spellings(digits, comma) if comma or "," in digits else [digits])]
    if len(text) > MAX_LENGTH:
        return []
    sides = _sides(pasted.cleaned(text))
    readings = [_read_side(pasted.bare(side, names), normalized(unit_asked), names, comma) for side in sides]
    while len(sides) > 1 and not readings[0] and pasted.is_label(sides[0]):
        del sides[0], readings[0]
    # In 8/5 = 1.6 the last side is the answer, provided that the others lead to it.
    is_working = all(
        any(abs(each.value - last.value) <= abs(last.value) / 50 for each in side for last in readings[-1])
        for side in readings[:-1]
    )
    return readings[-1] if is_working else []


def _sides(text: str) -> list[str]:
    """The parts between equals signs and colons, other than those in brackets and in pandas' footer."""
    if "dtype:" in text:
        return [text]
    sides = [side.strip() for side in re.split(r"(?:=|(?<=\D):|(?<=[^\W\d]\d):|: )(?![^()]*\))", text)]
    return sides[1:] if len(sides) > 1 and sides[0] in ("pi", "π") else sides  # a proportion's name, here


def _read_side(text: str, unit_asked: str, names: Collection[str], comma: bool) -> list[Reading]:
    """The number ends at the first place from which all the rest is a unit."""
    text, currency_signs = _CURRENCY_FIRST.subn(r"\1", text)
    asked, is_percent_asked = _PERCENT.subn("", unit_asked, 1) if _PERCENT.match(unit_asked) else (unit_asked, 0)
    for end in [*(found.start() for found in _END_OF_NUMBER.finditer(text)), len(text)]:
        suffix = text[end:]
        percent = _PERCENT.match(suffix)
        suffix = suffix[percent.end() if percent else 0 :].strip()
        is_apart = not suffix[:1].isdigit() or text[end] == " "  # for a unit such as 1/ms
        if not suffix or (is_apart and units.is_harmless(suffix, asked.strip(), names, bool(currency_signs))):
            readings = _read_numerals(text[:end].strip(), comma)
            return list(map(_as_share, readings)) if percent and not is_percent_asked else readings
    return []


def _as_share(percentage: Reading) -> Reading:
    places = None if percentage.places is None else percentage.places + 2
    return replace(percentage, value=percentage.value / 100, places=places)


def _read_numerals(text: str, comma: bool) -> list[Reading]:
    text = re.sub(r"(?<=\d) ?[xX] ?(?=10 ?\^)", "*", text.replace("**", "^"))
    if _DATE.search(text) or _PAIR.match(text):
        return []
    text = re.sub(r"^(-?)(\d+) (\d+/\d+)$", r"\1(\2+\3)", text)  # 1 3/5
    if re.search(r"\d ?\\frac", text):  # a mixed number, or a product
        return []
    readings = map(_read_spelling, _spellings(text, comma))
    return [reading for reading in readings if reading and abs(reading.value) < _LARGEST]


def _spellings(text: str, comma: bool) -> list[str]:
    """With a doubtful mark as a decimal point, and as one that groups thousands."""
    return list(dict.fromkeys([_respelled(text, ""), _respelled(text, ",." if comma else ",")]))


def _decimal(sign: str, digits: str, exponent: int = 0) -> Reading:
    whole, _, fraction = digits.partition(".")
    places = len(fraction) - exponent
    return Reading(int(sign + whole + fraction) * unit(places), places, len((whole + fraction).lstrip("0")))


def _respelled(text: str, grouping: str) -> str:
    return _DIGITS.sub(lambda found: with_point(found[0], grouping), text)


def _read_spelling(text: str) -> Reading | None:
    literal = _SCIENTIFIC.fullmatch(text)
    if literal and literal[2].strip("."):
        exponent = int(literal[3] or literal[4] or literal[5] or 0)
        return _decimal(literal[1], literal[2], exponent) if abs(exponent) <= MAX_EXPONENT else None
    try:
        return _worked_out(text)
    except (FormulaError, Undefined):
        return None


def _worked_out(text: str) -> Reading | None:
    """Arithmetic counts only if every reading of it has the same value."""
    if not re.search(r"\d|pi|π", text) or any(pattern.search(text) for pattern in _DOUBTFUL):
        return None
    values = set()
    for tree in notation.readings(text, _CONSTANTS):
        if not tree.calls() <= _ARITHMETIC:
            return None
        values.add(tree.bind(CONSTANTS).evaluate(Scope({})))
        if len(values) > 1:
            return None
    return Reading(values.pop()) if values else None


def read_bound(text: str) -> Bound | None:
    """`p-value: < 2.2e-16`, `0.01 < p < 0.02` and the like."""
    if len(text) > MAX_LENGTH or _PLAIN.fullmatch(text):
        return None
    text = pasted.bare(pasted.cleaned(text)).lower()
    for sign, words in _IN_WORDS.items():
        text = re.sub(rf"\b{words}\b", sign, text)
    text = re.sub(rf"^{_P_VALUE} ?(?:[=:]|is\b|(?=between)) ?", "", text)
    text = re.sub(r"^(?:between )?(0?[.,]\d+) ?(?:-|to|and) ?(0?[.,]\d+)$", r"\1<p<\2", text)
    parts = re.split(r" ?([<>])\1?=? ?", text)
    sides, signs = parts[::2], set(parts[1::2])
    if len(signs) != 1 or len(sides) > 3:
        return None
    sides = sides[::-1] if signs == {">"} else sides
    names = [place for place, side in enumerate(sides) if not side or re.fullmatch(_P_VALUE, side)]
    if len(names) != 1 or (len(sides) == 3 and names != [1]):
        return None
    ends = [read_answer(side)[:1] for side in sides[: names[0]] or ["0"]]
    ends += [read_answer(side)[:1] for side in sides[names[0] + 1 :] or ["1"]]
    if not all(ends) or not ZERO <= ends[0][0].value < ends[1][0].value <= ONE:
        return None
    return Bound(ends[0][0].value, ends[1][0].value)


def option_words(phrase: str) -> list[str]:
    phrase = re.sub(r"_\{?(?=\w\b)", "", normalized(phrase[: 25 * MAX_LENGTH]).casefold())  # H₀ is H0
    return re.findall(r"[^\W_]+|[<>!]=|[<>=+]|-(?=\d)", phrase)


def read_choice(text: str, options: Collection[str]) -> int | None:
    """The option's number, from its words or from how only it begins."""

    def gist(phrase: list[str]) -> list[str]:
        """The usual ways to word the outcome of a test."""
        text = re.sub(r" (the )?(h ?[0o]|null( hypothesis)?)$", "", " ".join(phrase))
        return re.sub(r"^(we )?(fail to|(don|can) t|cannot|do not) ", "not ", text).removeprefix("we ").split()

    typed, known = option_words(text), list(map(option_words, options))
    beginnings = [each[: len(typed)] for each in known]
    for said, heard in ((typed, known), (gist(typed), list(map(gist, known))), (typed, beginnings)):
        if typed and heard.count(said) == 1:
            return heard.index(said) + 1
    return None
