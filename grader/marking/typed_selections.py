"""Reading several options from one box. What is in doubt is not read."""

import re
from collections.abc import Sequence

from grader.marking.typed import option_words, read_choice

_MAX_LENGTH = 5000
_NONE = re.compile(r"(none|neither|no options?)( of (them|these|the above))?")
_ALL = re.compile(r"all( of (them|these|the above))?")
_BETWEEN = re.compile(r"[,;/&\n]|\band\b")
_Words = list[str]


def read_selection(text: str, options: Sequence[str], letters: Sequence[str], none: str = "none") -> set[int] | None:
    """The options' numbers, from `A, C`, from their words as a web form joins them, or from how they begin."""
    if len(text) > _MAX_LENGTH:
        return None
    spellings = [(option_words(option), number) for number, option in enumerate(options, 1)]
    for number, letter in enumerate(map(str.casefold, letters), 1):
        spellings += [([letter], number), ([letter, *option_words(options[number - 1])], number)]
    lines = [_in_full(option_words(line), spellings) for line in re.split(r"[;\n]", text) if line.strip()]
    whole = _in_full(option_words(text), spellings)
    # A semicolon parts options for certain, unless one of them holds it.
    if lines and all(lines) and not any(";" in option for option in options):
        return set().union(*filter(None, lines))
    if whole:
        return whole
    said = " ".join(option_words(text))
    if _NONE.fullmatch(said) or said == " ".join(option_words(none)):
        return set()
    if _ALL.fullmatch(said):
        return set(range(1, len(options) + 1))
    # Letters that run together must be in order, since "bad" is a word.
    if said and list(said.upper()) == [letter for letter in letters if letter in said.upper()]:
        return {letters.index(letter) + 1 for letter in said.upper()}
    numbers = [_one(piece, options, letters) for piece in _BETWEEN.split(text) if piece.strip()]
    return set(filter(None, numbers)) if numbers and all(numbers) else None


def _in_full(words: _Words, spellings: list[tuple[_Words, int]]) -> set[int] | None:
    """Takes the longest option that the words start with, again and again."""
    picked = set()
    while words:
        fitting = [each for each in spellings if each[0] and words[: len(each[0])] == each[0]]
        if fitting:
            spelling, number = max(fitting, key=lambda each: len(each[0]))
            if any(other == spelling and its != number for other, its in fitting):
                return None
            picked.add(number)
            words = words[len(spelling) :]
        elif words[0] in ("and", "+") and picked:
            words = words[1:]
        else:
            return None
    return picked


def _one(piece: str, options: Sequence[str], letters: Sequence[str]) -> int | None:
    letter = "".join(option_words(piece)).upper()
    return letters.index(letter) + 1 if letter in letters else read_choice(piece, options)
