"""The tokens of a formula as a student writes it: from a textbook, in LaTeX, or for R, Python or Excel."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from grader.formula.functions import FUNCTIONS
from grader.formula.parser import NUMBER, SYNONYMS, FormulaError
from grader.formula.values import Kind
from grader.marking.foreign_functions import FOREIGN_FUNCTIONS

_FUNCTION_NAMES = {*(name for name, each in FUNCTIONS.items() if each.help), *SYNONYMS, *FOREIGN_FUNCTIONS}
_FUNCTION_NAMES |= {"frac", "binom"}
_WITHOUT_BRACKETS = ("sum", "sqrt", "ln", "log", "exp")  # these may touch their operand, as in lnx

_LOWER_LIMIT = r"_? ?(?:[({] ?[ijk] ?(?:= ?1 ?)?[)}]|[ijk] ?= ?1)|_[ijk](?![a-z])"
_UPPER_LIMIT = r"\^ ?(?:[({] ?[nNk] ?[)}]|[nNk])"
_RANGE = r"_?[({] ?[ijk] ?= ?1 ?(?:to|\.\.\.?|,|:) ?[nNk] ?[)}]"
_LIMITS = re.compile(
    rf"(Σ|Π|sum|prod) ?(?:{_RANGE}|(?:{_LOWER_LIMIT}) ?(?:{_UPPER_LIMIT})?|{_UPPER_LIMIT} ?(?:{_LOWER_LIMIT})?)"
)
_ACCENTED = re.compile(r"\\?(bar|overline|(?:wide)?hat)(?: ?[({] ?(\\?[A-Za-z]+|[^\W\d])(?:_i)? ?[)}])")
_BARE_ACCENTED = re.compile(r"\\(bar|overline|(?:wide)?hat) ?(\\[a-z]+|[^\W\d])")
_TOKEN = re.compile(
    rf"(?P<number>{NUMBER})"
    r"|(?P<order>[A-Za-z](?:_ ?\{ ?\([n1]\) ?\}|_\([n1]\)))"
    r"|(?P<library>(?:(?:np|numpy|math|scipy|stats|statistics)\.)+[a-z_0-9]+)"
    r"|(?P<dotted>(?i:(?:var|stdev|covariance)\.[sp]|weighted\.mean)\b)"
    r"|\.(?P<method>[a-z]+)"
    r"|(?P<word>\\[A-Za-z]+(?:_\{\w+\}|_\d+)?|[^\W\dΣΠ_](?:[^\WΣΠ]|(?<=_)\{[\w ]+\})*)"
    r"|(?P<sign>\*\*|[<>=!]=|\S)"
)


@dataclass(frozen=True)
class Token:
    kind: Literal["number", "name", "function", "method", "sign"]
    text: str
    touches: bool = True  # no space comes before it


def without_limits(text: str) -> str:
    """Limits that take in the whole sample say nothing. Any others stay, and cannot be read."""
    return _LIMITS.sub(lambda found: "Σ " if found[1] in ("Σ", "sum") else "Π ", text)


def tokens_of(text: str, names: Mapping[str, Kind]) -> list[Token]:
    """The text is normalized. `nΣxᵢyᵢ` gives n, Σ, x and y."""
    text = _with_accents_as_words(without_limits(text))
    vocabulary, tokens = _Vocabulary(names), []
    for found in _TOKEN.finditer(text):
        first, *others = _read(found, vocabulary)
        touches = not text[: found.start()].endswith(" ")
        tokens += [Token(first.kind, first.text, touches), *others]
    return tokens


def _with_accents_as_words(text: str) -> str:
    def as_word(found: re.Match[str]) -> str:
        stem = found[2].lstrip("\\")
        if "hat" in found[1]:
            return f" {stem}hat"
        return f" {stem}bar" if len(stem) == 1 else found[0]

    text = _BARE_ACCENTED.sub(as_word, _ACCENTED.sub(as_word, text))
    text = unicodedata.normalize("NFD", text).replace("\u0304", "bar").replace("\u0302", "hat")
    return re.sub(r"(?<![A-Za-z])([A-Za-z])[ -]bar\b", r"\1bar", text)


def _read(found: re.Match[str], vocabulary: "_Vocabulary") -> Iterator[Token]:
    text = found[0]
    if found["number"]:
        yield Token("number", text)
    elif found["order"]:
        yield from vocabulary.split(f"{text[0]}_{'max' if 'n' in text[1:] else 'min'}")
    elif found["library"]:
        name = text.rpartition(".")[2]
        if name in ("pi", "e"):
            yield from vocabulary.split(name)
        else:
            yield Token("function", f"np.{name}" if name in ("var", "std", "cov") else name)
    elif found["dotted"]:
        yield Token("function", text.lower())
    elif found["method"]:
        yield Token("method", found["method"])
    elif found["word"]:
        word = re.sub(r"\\var(?=theta|phi|epsilon|rho|sigma)|[\\{} ]", "", text)
        yield from vocabulary.split(word, found.string.startswith("(", found.end()))
    else:
        yield Token("sign", {"**": "^", ";": ","}.get(text, text))


def _folded(word: str) -> str:
    """`S_xy` and `sxy` are one name, and so are `θ_0` and `theta0`."""
    letters = (_greek_name(letter) or letter for letter in word.lower())
    return "".join(letters).replace("_", "")


def _greek_name(letter: str) -> str:
    is_greek = "α" <= letter <= "ω"
    return unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda") if is_greek else ""


class _Vocabulary:
    def __init__(self, names: Mapping[str, Kind]) -> None:
        self._names = names
        self._by_folded = {_folded(name): name for name in sorted(names, key=len, reverse=True)}

    def split(self, word: str, is_called: bool = False) -> list[Token]:
        """A known word, or else the fewest that run together into it: `nxbar` is n and xbar."""
        function = _folded(word) if _folded(word) in ("log10", "log2") else word.lower()
        if function in _FUNCTION_NAMES and (is_called or not self._name(word)):
            return [Token("function", function)]
        if is_called and word.endswith("Γ"):
            return [*(self.split(word[:-1]) if word[:-1] else ()), Token("function", "gammafn")]
        if word == "ddof":
            return [Token("sign", word)]
        if whole := self._name(word):
            return whole
        shortest: dict[int, list[list[Token]]] = {0: []}  # the pieces that make up so many letters
        for start in range(len(word)):
            if start not in shortest or word[start] == "_":
                continue
            for end in range(start + 1, min(len(word), start + 30) + 1):
                before = shortest[start]
                piece = self._piece(word[start:end])
                # Nobody writes xx for a square, so a doubled letter is some other word.
                if piece and before[-1:] != [piece] and (end not in shortest or len(before) + 1 < len(shortest[end])):
                    shortest[end] = [*before, piece]
        if len(word) not in shortest:
            raise FormulaError(f"'{word}' is not known")
        return [token for piece in shortest[len(word)] for token in piece]

    def _piece(self, word: str) -> list[Token]:
        if word in _WITHOUT_BRACKETS:
            return [Token("function", word)]
        return [] if word.endswith("_") or word.lower() == "e" else self._name(word)

    def _known(self, word: str) -> str:
        return word if word in self._names else self._by_folded.get(_folded(word), "")

    def _name(self, word: str) -> list[Token]:
        if name := self._known(word):
            return [Token("name", name)]
        indexed = re.fullmatch(r"(.+?)(?:_?[ij]|_(k|n|\d+|max|min))", word)
        column = self._known(indexed[1]) if indexed else ""
        if not indexed or self._names.get(column) != "column":
            return []
        entry, place = Token("name", column), indexed[2]
        if place in ("max", "min"):
            return [Token("function", place), Token("sign", "("), entry, Token("sign", ")")]
        if place in (None, "k"):
            return [entry]
        index = [Token("number", place)] if place.isdecimal() else self._name(place)
        return [entry, Token("sign", "["), *index, Token("sign", "]")]
