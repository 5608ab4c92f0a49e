"""Slots: empty boxes in the HTML for what differs between students, so that one layout serves many."""

import re
from functools import lru_cache
from math import ceil

from markupsafe import Markup, escape

from grader.render import fonts, markup
from grader.render.glyph_boxes import Box, beside
from grader.render.maths import Speech, display_lines
from grader.render.paragraphs import inline_maths, plain_line, printable, spoken_pieces

# A slot is a blank image. Its description is this sign, which `printable` takes out of all text, and its number.
SLOT_ADDRESS = "https://slots.invalid/"
SLOT_SIGN = "\ufdd0"
_DIGITS = r"[0-9]+(?:[.,][0-9]+)*"
# A long list goes three numbers to a slot: fewer slots, and far fewer patterns of widths.
_LISTED = rf"[-−]?{_DIGITS}"
_NUMBERS = re.compile(rf"(?<![\w.,/:-]){_LISTED}(?:, {_LISTED}){{0,2}}(?![\w/-]|[.,:][0-9])")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LONGEST_LINE = 20.0
_LINE_STEP = 5.0
# What fits a line of text without opening it up.
_USUAL_HEIGHT, _USUAL_DEPTH = 1.0, 0.35
_HEIGHT_STEP = 0.25


@lru_cache(maxsize=4096)
def _rounded_up(length: float, step: float, least: float = 0.0) -> float:
    return round(least + max(0, ceil((length - least) / step - 1e-6)) * step, 3)


class Slots:
    """Collects the boxes for one strip, and hands out the HTML that keeps their places."""

    def __init__(self, speech: Speech, room: float) -> None:
        self.boxes: list[Box] = []
        self._speech = speech
        self._room = room

    def add(self, box: Box, width: float | None = None) -> Markup:
        width = max(0.01, round(box.width if width is None else width, 3))
        return self._keep(box, width, f'style="width:{width}em')

    def paragraph(self, box: Box) -> Markup:
        """A slot as wide as the element around it. The painting's `room` tells how wide that is."""
        return Markup("<p>{}</p>").format(self._keep(box, box.width, 'id="room" style="width:100%'))

    def _keep(self, box: Box, width: float, attributes: str) -> Markup:
        height = _rounded_up(box.height, _HEIGHT_STEP, _USUAL_HEIGHT)
        depth = _rounded_up(box.depth, _HEIGHT_STEP, _USUAL_DEPTH)
        self.boxes.append(Box(width, height, depth, box.marks))
        return Markup(
            f'<img class="slot" src="{SLOT_ADDRESS}" alt="{SLOT_SIGN}{len(self.boxes) - 1}" '
            f'{attributes};height:{height + depth:.2f}em;vertical-align:-{depth}em">'
        )

    def line(self, text: str, face: str = fonts.REGULAR, flush_right: bool = False, step: float = _LINE_STEP) -> Markup:
        """Plain text that ends its line, so its slot may be wider than it is: a multiple of `step`."""
        text = printable(text)
        if not text or len(text) > 80 or not fonts.can_set(text, face):
            return escape(text)
        box = plain_line(text, face)
        if box.width > _LONGEST_LINE:
            return escape(text)
        width = _rounded_up(box.width, step)
        box = beside([Box(width - box.width), box]) if flush_right else box
        return self.add(Box(width, marks=box.marks))

    def last(self, box: Box, step: float = _LINE_STEP) -> Markup:
        """A box that ends its line."""
        return self.add(box, _rounded_up(box.width, step))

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
        hooks = markup.Hooks(self._maths, str, self._plain, self._describe_image)
        return Markup(markup.markdown_html(markdown, hooks, inline))

    def _plain(self, text: str, face: str) -> str:
        return str(self.text(text, face))

    def _describe_image(self, markdown: str) -> str:
        return printable(markup.spoken(markdown, self._speech)) or self._speech.say("A picture with no description")

    def _maths(self, latex: str, displayed: bool) -> str:
        if not displayed:
            return "".join(map(self.add, inline_maths(latex, self._speech)))
        lines = display_lines(latex, self._room * 0.8, self._speech.say.decimal_mark)
        lines = spoken_pieces(lines, latex, self._speech)
        return "".join(f'<span class="equation">{self.last(line)}</span>' for line in lines)
