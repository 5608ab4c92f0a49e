"""Reading a number as people type it."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from grader.formula.evaluate import Scope
from grader.formula.numbers import ONE, ZERO, Number, Undefined, unit
from grader.formula.parser import FormulaError, parse, read_number
from grader.formula.spelling import with_point
from grader.formula.tree import CONSTANTS

MAX_LENGTH = 200
_LARGEST = unit(-300)
ARITHMETIC = frozenset(["+", "-", "*", "/", "^", "neg", "sqrt", "ln", "log10", "exp", "abs"])

_SUPERSCRIPTS = re.compile("[⁺⁻⁰¹²³⁴-⁹]+")
_FRACTION_SIGN = re.compile(r"(\d*) ?([¼-¾⅐-⅞])")
_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑‒―", "-")
    | dict.fromkeys("×⋅∙∗·", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("≈≃≅", "=")
    | dict.fromkeys("’‘′`", "'")
    | {"≤": "<", "≥": ">", "π": " pi ", "{": "(", "}": ")", "٫": ".", "٬": ","}
)
_DATE = re.compile(r"\d{1,4}([-/])\d{1,2}\1\d{1,4}(\D|$)|\d\d?:\d\d")
_UNIT = re.compile(r"(?<=[\d.)%]) ?(?:/ ?)?((?:[^\W\d_]|[°$€£¥])(?:[^\W\d_]|[ ./*°$€£¥-]|\^\(?-?[1-3]\)?)*)$")
# After a number these change or hedge its value, or make it a date.
_NOT_UNITS = re.compile(
    r"or|and|not|to|pi|e|k|i|sqrt|ln|log|exp|nan|inf|times|over|plus|minus|hundred|thousand|[mb]illion|am|pm"
    r"|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?"
)
_SCIENTIFIC = re.compile(r"([-+]?) ?(\d*\.?\d*)(?:[eE]([-+]?\d{1,3})| ?\* ?10 ?\^ ?\(?([-+]?\d{1,3})\)?)?")
_DIGITS = re.compile(r"[.,]?\d(?:[.,']?\d| (?=\d{3}(?![\d/])))*")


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


def normalized(text: str) -> str:
    if not text.isascii():
        # Unicode normalization alone would make 10³ into 103, and 1½ into 11/2.
        text = re.sub(r"^(\W?\d+)·(\d+)$", r"\1.\2", text.strip())  # a raised decimal point
        text = _SUPERSCRIPTS.sub(lambda found: f"^({found[0]})", text)
        text = _FRACTION_SIGN.sub(lambda found: f"({found[1] or 0}+{found[2]})", text)
        text = unicodedata.normalize("NFKC", text)
        text = "".join(str(unicodedata.decimal(c, c)) for c in text if unicodedata.category(c) != "Cf")
        text = re.sub(r"√ ?([\d.]+|\w+)?", lambda found: f" sqrt({found[1]})" if found[1] else " sqrt", text)
    return " ".join(text.translate(_SIGNS).split()).lstrip("'").strip('" ')


def is_blank(text: str) -> bool:
    return len(text) <= MAX_LENGTH and normalized(text) in ("", "-")


def read_answer(text: str, unit_asked: str = "", names: Collection[str] = (), comma: bool = False) -> list[Reading]:
    """Every way to read it: none if it is unreadable, two for `1,234`.

    `names` are the problem's quantities, which cannot pass for units. With `comma`, `1.234` has two readings too.
    """
    if len(text) > MAX_LENGTH:
        return []
    sides = [side.strip() for side in normalized(text).removeprefix("~").split("=")]
    if len(sides) > 1 and re.fullmatch(r"([^\W\d]|[\\$^])[^<>!]*|", sides[0]):
        del sides[0]  # a label
    readings = [list(_read_side(side, normalized(unit_asked), names, comma)) for side in sides]
    # In 8/5 = 1.6 the last side is the answer, provided that the others lead to it.
    is_working = all(
        any(abs(each.value - last.value) <= abs(last.value) / 50 for each in side for last in readings[-1])
        for side in readings[:-1]
    )
    return readings[-1] if is_working else []


def _read_side(text: str, unit_asked: str, names: Collection[str], comma: bool) -> Iterator[Reading]:
    text = re.sub(r"^(?:about|approx\.?|approximately|ca\.) |(?<=[^\d ])\.$|(?<=\.\d)\.$", "", text.rstrip(";"))
    text = re.sub(r"(\.\d+)\.$", r"\1", re.sub(r"^([-+]?) ?[$€£¥] ?", r"\1", text))
    text = re.sub(r" ?per ?cent$", "%", text)
    is_percent = text.endswith("%")
    text = text.removesuffix("%") if is_percent else _without_unit(text, unit_asked, names)
    text = re.sub(r"(?<=\d) ?[xX] ?(?=10 ?\^)", "*", text.strip().replace("**", "^"))
    if _DATE.search(text):
        return
    text = re.sub(r"^(-?)(\d+) (\d+/\d+)$", r"\1(\2+\3)", text)
    for spelling in dict.fromkeys([_respelled(text, ""), _respelled(text, ",." if comma else ",")]):
        reading = _read_plain(spelling)
        if reading and is_percent and unit_asked != "%":
            places = None if reading.places is None else reading.places + 2
            reading = replace(reading, value=reading.value / 100, places=places)
        if reading:
            yield reading


def _without_unit(text: str, unit_asked: str, names: Collection[str]) -> str:
    if unit_asked and not unit_asked[0].isdigit() and text.casefold().endswith(unit_asked.casefold()):
        return text[: -len(unit_asked)]
    found = _UNIT.search(text)
    words = re.findall(r"[^\W\d]+", found[1]) if found else []
    # s and m are units far more often than they are the problem's quantities.
    if any(_NOT_UNITS.fullmatch(word.lower()) or (word in names and word not in ("s", "m")) for word in words[:1]):
        return text
    return text[: found.start()] if found and not {"or", "not"} & set(words) else text


def _respelled(text: str, grouping: str) -> str:
    return _DIGITS.sub(lambda found: with_point(found[0], grouping), text)


def _read_plain(text: str) -> Reading | None:
    try:
        literal = _SCIENTIFIC.fullmatch(text)
        if literal and literal[2].strip("."):
            exponent = int(literal[3] or literal[4] or 0)
            value = read_number(f"{literal[2]}e{exponent}") * (-1 if literal[1] == "-" else 1)
            places = len(literal[2].partition(".")[2]) - exponent
            reading = Reading(value, places, len(literal[2].replace(".", "").lstrip("0")))
        else:
            tree = parse(re.sub(r"(?<=[\d)]) ?(?=\(|sqrt|pi)", "*", text).replace("log10*", "log10"))
            if not (tree.names <= CONSTANTS.keys() and tree.calls() <= ARITHMETIC and re.search(r"\d|pi", text)):
                return None
            reading = Reading(tree.bind(CONSTANTS).evaluate(Scope({})))
    except (FormulaError, Undefined, TypeError):  # TypeError: a function with too many arguments
        return None
    return reading if abs(reading.value) < _LARGEST else None


def read_bound(text: str) -> Bound | None:
    if len(text) > MAX_LENGTH:
        return None
    text = re.sub(r"^p[\w -]*= ?", "", normalized(text).lower())
    text = re.sub(r"^(?:between )?(0?[.,]\d+) ?(?:-|to|and) ?(0?[.,]\d+)$", r"\1<p<\2", text)
    parts = re.split(r" ?([<>])=? ?", text)
    sides, signs = parts[::2], set(parts[1::2])
    if len(signs) != 1 or len(sides) > 3:
        return None
    sides = sides[::-1] if signs == {">"} else sides
    names = [place for place, side in enumerate(sides) if re.fullmatch(r"(p[\w -]*)?", side, re.IGNORECASE)]
    if len(names) != 1 or (len(sides) == 3 and names != [1]):
        return None
    ends = [read_answer(side)[:1] for side in sides[: names[0]] or ["0"]]
    ends += [read_answer(side)[:1] for side in sides[names[0] + 1 :] or ["1"]]
    if not all(ends) or not ZERO <= ends[0][0].value < ends[1][0].value <= ONE:
        return None
    return Bound(ends[0][0].value, ends[1][0].value)


def read_choice(text: str, options: Collection[str]) -> int | None:
    """The option's number, from its words or from how only it begins."""

    def words(phrase: str) -> list[str]:
        phrase = normalized(phrase[: 5 * MAX_LENGTH]).casefold().replace("h_0", "h0")
        return re.findall(r"[^\W_]+|[<>=+]|-(?=\d)", phrase)

    def gist(phrase: list[str]) -> list[str]:
        """The usual ways to word the outcome of a test."""
        text = re.sub(r" (the )?(h ?[0o]|null( hypothesis)?)$", "", " ".join(phrase))
        return re.sub(r"^(we )?(fail to|(don|can) t|cannot|do not) ", "not ", text).removeprefix("we ").split()

    typed, known = words(text), list(map(words, options))
    beginnings = [each[: len(typed)] for each in known]
    for said, heard in ((typed, known), (gist(typed), list(map(gist, known))), (typed, beginnings)):
        if typed and heard.count(said) == 1:
            return heard.index(said) + 1
    return None
