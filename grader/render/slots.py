"""Slots: empty boxes in the HTML for what differs between students, so that one layout serves many."""

import re
import unicodedata
from math import ceil

from markupsafe import Markup, escape

from grader.render import fonts, markup
from grader.render.glyph_boxes import Box, beside
from grader.render.maths import display_lines, inline_pieces

SLOT_ADDRESS = "https://slots.invalid/"
_DIGITS = r"[0-9]+(?:[.,][0-9]+)*"
# A long list goes three numbers to a slot: fewer slots, and far fewer patterns of widths.
_LISTED = rf"[-−]?{_DIGITS}"
_NUMBERS = re.compile(rf"(?<![\w.,/:-]){_LISTED}(?:, {_LISTED}){{0,2}}(?![\w/-]|[.,:][0-9])")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_LONGEST_LINE = 20.0
_LINE_STEP = 5.0
# What fits a line of text without opening it up.
_USUAL_HEIGHT, _USUAL_DEPTH = 0.8, 0.3


def printable(text: str) -> str:
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text))


def _rounded_up(length: float, step: float) -> float:
    return round(ceil(length / step - 1e-6) * step, 3)


class Slots:
    """Collects the ink for one strip, and hands out the HTML that keeps its place."""

    def __init__(self, decimal_mark: str, room: float) -> None:
        self.boxes: list[Box] = []
        self._decimal_mark = decimal_mark
        self._room = room

    def add(self, box: Box, width: float | None = None) -> Markup:
        width = max(0.01, round(box.width if width is None else width, 3))
        height = max(_USUAL_HEIGHT, _rounded_up(box.height, 0.1))
        depth = max(_USUAL_DEPTH, _rounded_up(box.depth, 0.1))
        self.boxes.append(Box(width, height, depth, box.marks))
        return Markup(
            f'<img class="slot" src="{SLOT_ADDRESS}{len(self.boxes)}" '
            f'style="width:{width}em;height:{height + depth:.1f}em;vertical-align:-{depth}em">'
        )

    def line(self, text: str, face: str = fonts.REGULAR, flush_right: bool = False) -> Markup:
        """Plain text that ends its line, so its slot may be wider than it is."""
        text = printable(text)
        if not text or len(text) > 80 or not fonts.covers(text, face):
            return escape(text)
        box = fonts.words(text, face)
        if box.width > _LONGEST_LINE:
            return escape(text)
        width = _rounded_up(box.width, _LINE_STEP)
        box = beside([Box(width - box.width), box]) if flush_right else box
        return self.add(Box(width, marks=box.marks))

    def last(self, box: Box) -> Markup:
        """Ink that ends its line."""
        return self.add(box, _rounded_up(box.width, _LINE_STEP))

    def text(self, text: str, face: str = fonts.REGULAR) -> Markup:
        """Plain text, with a slot for each number."""
        text = printable(text)
        if _RIGHT_TO_LEFT.search(text):  # Pango can order only what it sees.
            return escape(text)
        html = []
        end = 0
        for number in _NUMBERS.finditer(text):
            html += [
                escape(text[end : number.start()]),
                self.add(fonts.figures(number[0].replace("−", "-"), face)),
            ]
            end = number.end()
        return Markup("".join([*html, escape(text[end:])]))

    def markdown(self, markdown: str, inline: bool = False) -> Markup:
        return Markup(markup.markdown_html(markdown, markup.Hooks(self._maths, str, self._plain), inline))

    def _plain(self, text: str, face: str) -> str:
        return str(self.text(text, face))

    def _maths(self, latex: str, displayed: bool) -> str:
        if not displayed:
            return "".join(map(self.add, inline_pieces(latex, self._decimal_mark)))
        lines = display_lines(latex, self._room * 0.8, self._decimal_mark)
        return "".join(f'<span class="equation">{self.last(line)}</span>' for line in lines)


def one_line(markdown: str, decimal_mark: str) -> Box | None:
    """Inline Markdown as ink, unless it needs more than the bundled fonts and emphasis."""
    boxes: list[Box] = []
    for span in markup.spans(markdown):
        if span.kind == "maths":
            boxes += inline_pieces(span.content, decimal_mark)
        elif span.kind == "text" and fonts.covers(span.content, span.face):
            boxes.append(fonts.words(span.content, span.face))
        else:
            return None
    return beside(boxes)
