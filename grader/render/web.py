"""Blocks as HTML for a browser, with maths as MathML and plots as SVG."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from hashlib import sha256
from html import escape, unescape
from urllib.parse import unquote
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from grader.content import Block, Plot, Prose
from grader.phrases import Phrases
from grader.render import plots
from grader.render.markup import to_html
from grader.render.maths import Speech
from grader.render.plot_descriptions import describe

# The converter passes on whatever \href, \style and \class are given.
_ATTRIBUTES = {
    *("accent", "columnalign", "display", "displaystyle", "fence", "form", "linethickness", "lspace", "mathvariant"),
    *("maxsize", "minsize", "movablelimits", "rspace", "scriptlevel", "stretchy", "width"),
}
_ACCENTS: dict[str | None, str] = {"^": "\u0302", "~": "\u0303", "¯": "\u203e"}  # those that the font can place
_RELATIONS = {"=", "≈"}
_SCROLLS = '<div class="scrolls" tabindex="0">'


class WebWriter:
    """One for a spec. `images` is the address under which its images are served, each by `image_name`."""

    def __init__(self, say: Phrases, files: Mapping[str, bytes], images: str) -> None:
        self._say, self._images = say, images
        self._names = {path: image_name(content) for path, content in files.items()}
        self.paths = {name: path for path, name in self._names.items()}
        self.block = lru_cache(maxsize=4096)(self._block)

    def line(self, markdown: str) -> str:
        """Without a paragraph around it, where it is one."""
        html = self.block(Prose(markdown)).strip()
        return html[3:-4] if html.startswith("<p>") and html.count("<p>") == 1 and html.endswith("</p>") else html

    def _block(self, block: Block) -> str:
        html = to_html([block], self._say, mathml, self._image, self._plot)
        html = html.replace(' style="text-align:right"', ' class="number"').replace(' style="text-align:', ' class="')
        return html.replace("<table>", f"{_SCROLLS}<table>").replace("</table>", "</table></div>")

    def _image(self, address: str) -> str:
        name = self._names.get(address) or self._names.get(unquote(address))
        return f"{self._images}{name}" if name else "data:,"

    def _plot(self, plot: Plot) -> str:
        label = escape(describe(plot, Speech(self._say)))
        return plots.svg(plot, self._say).replace("<svg ", f'<svg class="plot" role="img" aria-label="{label}" ', 1)


def image_name(content: bytes) -> str:
    """Nobody can ask for an image of a solution before a page has named it."""
    return sha256(content).hexdigest()[:32]


@lru_cache(maxsize=4096)
def mathml(latex: str, is_displayed: bool) -> str:
    try:
        root = convert_to_element(latex)
    except Exception:  # it has an error class for each kind of slip, with no common base
        return f"<code>{escape(latex)}</code>"
    for node in root.iter():
        node.text = node.text and unescape(node.text)
        node.attrib = {name: value for name, value in node.attrib.items() if name in _ATTRIBUTES}
        if node.text and (style := node.get("mathvariant", "normal")) != "normal":
            node.text = "".join(_styled(letter, style) for letter in node.text)
    for base_and_mark in root.iter("mover"):
        if (mark := base_and_mark[-1]).text in _ACCENTS:
            mark.text = _ACCENTS[mark.text]
            base_and_mark.set("accent", "true")
            mark.set("stretchy", "true")  # or else Chromium sets it to the left of its letter
    if not is_displayed:
        return _written(root)
    return f'<span class="equation" tabindex="0">{"".join(map(_written, _sides(root)))}</span>'


def _styled(letter: str, style: str) -> str:
    """Chromium shows bold and other styles only as Unicode's own letters, such as MATHEMATICAL BOLD SMALL BETA."""
    name = re.sub(r"^(LATIN|GREEK) | LETTER", "", unicodedata.name(letter, ""))
    try:
        return unicodedata.lookup(f"MATHEMATICAL {style.upper().replace('BOLD-', 'BOLD ')} {name}")
    except KeyError:
        return letter


def _sides(root: Element) -> list[Element]:
    """MathML has no line breaks, so each side of an equation is an element of its own, and they wrap."""
    sides: list[Element] = []
    for node in [node for row in root for node in (row if row.tag == "mrow" else [row])]:
        is_relation = node.tag == "mo" and node.text in _RELATIONS
        if is_relation or not sides:
            sides.append(Element("math", displaystyle="true"))
        sides[-1].append(node)
    return sides


def _written(element: Element) -> str:
    return tostring(element, encoding="unicode", short_empty_elements=False)
