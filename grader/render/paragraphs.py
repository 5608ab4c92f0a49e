"""Text and maths that the bundled fonts can set, as one line or broken into several."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from grader.render import fonts, markup
from grader.render.glyph_boxes import Box, Run, beside, overlay, tagged
from grader.render.maths import Speech, inline_pieces
from grader.render.tags import Tag

# Controls, and the sign by which a slot is known.
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufdd0\ufeff\ufffe]")
_HYPHEN_FOR_MINUS = re.compile(r"(?<![\w.,/:-])-(?=[0-9]+(?:[.,][0-9]+)*(?![\w/-]|[.,:][0-9]))")
_WORD = re.compile(r"[^ ]+ *| +")
_LINE_SPACING = 1.35  # as in style.css
_LEAST_GAP = 0.15  # between the maths of two lines
_TRAILING_SPACE = 0.2  # may hang past the end of a line


class Word(NamedTuple):
    box: Box
    may_end_line: bool
    face: str = ""  # where it is one run of glyphs, which can be joined to its neighbours


@dataclass(frozen=True, eq=False)
class Paragraph:
    """Compared by identity, so that how it breaks is quick to look up."""

    words: list[Word]


def printable(text: str) -> str:
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text))


def with_minus_signs(text: str) -> str:
    return _HYPHEN_FOR_MINUS.sub("−", text)


def spoken_pieces(pieces: list[Box] | tuple[Box, ...], latex: str, speech: Speech) -> list[Box]:
    """The pieces or lines of one formula, tagged so that it is read out whole."""
    words = speech.of(latex)
    if not words or fonts.NUMBER.fullmatch(latex):
        return list(pieces)
    return [tagged(piece, Tag("Formula", words, continues=place > 0)) for place, piece in enumerate(pieces)]


@lru_cache(maxsize=2048)
def inline_maths(latex: str, speech: Speech) -> list[Box]:
    return spoken_pieces(inline_pieces(latex, speech.say.decimal_mark), latex, speech)


@lru_cache(maxsize=512)
def one_line(markdown: str, speech: Speech) -> Box | None:
    """Inline Markdown, unless it needs more than the bundled fonts and emphasis."""
    if fonts.NUMBER.fullmatch(number := markdown.strip("$")):
        return fonts.figures(speech.say.number(number))
    words = _words(markup.spans(markdown), speech)
    return None if words is None else as_line(words)


@lru_cache(maxsize=1024)
def from_markdown(markdown: str, speech: Speech) -> Paragraph | None:
    """The same for Markdown that is one paragraph."""
    spans = markup.paragraph_spans(markdown)
    words = _words(spans, speech) if spans else None
    return Paragraph(words) if words else None


@lru_cache(maxsize=256)
def from_plain_text(text: str, speech: Speech) -> Paragraph | None:
    words = _words([markup.Span("text", " ".join(text.split()), fonts.REGULAR)], speech)
    return Paragraph(words) if words else None


@lru_cache(maxsize=1024)
def plain_line(text: str, face: str = fonts.REGULAR) -> Box:
    """Set a word at a time, since a class's lines differ far more than their words do."""
    return as_line([_word(word, face) for word in _WORD.findall(text)])


def _word(text: str, face: str) -> Word:
    return Word(fonts.words(text, face), text.endswith(" "), face if fonts.covers(text, face) else "")


def _words(spans: list[markup.Span], speech: Speech) -> list[Word] | None:
    words = []
    for span in spans:
        if span.kind == "maths":
            *pieces, last = inline_maths(span.content.strip(), speech)
            words += [*(Word(piece, True) for piece in pieces), Word(last, False)]
            continue
        text = with_minus_signs(re.sub(" +", " ", printable(span.content)))
        if span.kind != "text" or not fonts.can_set(text, span.face):
            return None
        words += [_word(word, span.face) for word in _WORD.findall(text)]
    return words


@lru_cache(maxsize=1024)
def broken(paragraph: Paragraph, room: float) -> Box | None:
    """Lines filled in turn. The first is on the box's baseline. None if some word is wider than the room."""
    lines: list[list[Word]] = [[]]
    unbroken: list[Word] = []
    filled = 0.0
    for place, word in enumerate(paragraph.words, start=1):
        unbroken.append(word)
        if word.may_end_line or place == len(paragraph.words):
            width = sum(each.box.width for each in unbroken)
            if width > room:
                return None
            if filled + width > room + _TRAILING_SPACE:
                lines.append([])
                filled = 0.0
            lines[-1] += unbroken
            filled += width
            unbroken = []
    placed: list[tuple[float, float, Box]] = []
    y = 0.0
    for line in map(as_line, lines):
        if placed:
            y -= max(_LINE_SPACING, placed[-1][2].depth + _LEAST_GAP + line.height)
        placed.append((0.0, y, line))
    box = overlay(room, placed)
    # A last line with no descenders takes the same room as any other.
    return box._replace(depth=max(box.depth, 0.3 - y))


def as_line(words: list[Word]) -> Box:
    boxes = []
    for face, group in groupby(words, key=lambda word: word.face):
        neighbours = [word.box for word in group]
        boxes += [_joined(neighbours, face)] if face and len(neighbours) > 1 else neighbours
    return beside(boxes)


def _joined(boxes: list[Box], face: str) -> Box:
    runs = [mark[3] for box in boxes for mark in box.marks if isinstance(mark[3], Run)]
    glyphs = frozenset().union(*(run.glyphs for run in runs))
    run = Run(face, "".join(run.shown for run in runs), glyphs, "".join(run.text for run in runs))
    height, depth = max(box.height for box in boxes), max(box.depth for box in boxes)
    return Box(sum(box.width for box in boxes), height, depth, ((0.0, 0.0, 1.0, run),))
