"""Telling maths from money in an author's Markdown."""

import re
from collections.abc import Iterator

from grader.formula.plain import plain

# A dollar sign opens maths only when the next one can close it: "$5 and $10" is money.
_MATHS = re.compile(
    r"\\[\\$]"
    r"|\$\$(?P<display>(?:\\.|[^$\\])+)\$\$"
    r"|\$(?P<inline>(?![\s$])(?:\\.|[^$\\\n]|\n(?!\n))+?)(?<![\s(])\$(?![\d\ue000])"
    r"|\$ +(?P<spaced>[A-Za-z]|(?=[^$\n]*[\\^_=])[^$\n]+?) +\$(?![\d\ue000])"
    r"|\\\((?P<bracketed>[^\n$]+?)\\\)"
    r"|\\\[(?P<set_apart>(?=[^$\]]*(?:[_^=]|\\[a-zA-Z]))[^$]+?)\\\]"
    r"|\$",
    re.DOTALL,
)
_IMAGE = re.compile(r"!\[[^\]]*\]\(\s*(?:<([^>]+)>|([^)\s]+))")


def pieces(markdown: str) -> Iterator[tuple[str, str]]:
    """Each stretch with its delimiter: "" for prose, in which a dollar sign is escaped, "$" or "$$"."""
    start = 0
    for found in _MATHS.finditer(markdown):
        yield "", markdown[start : found.start()]
        start = found.end()
        if found.lastgroup:
            yield "$$" if found.lastgroup in ("display", "set_apart") else "$", found[found.lastgroup]
        else:
            yield "", r"\$" if found[0] == "$" else found[0]
    yield "", markdown[start:]


def tidied(markdown: str) -> str:
    return "".join(sign + text + sign for sign, text in pieces(markdown))


def without_latex(text: str) -> str:
    """For titles, units and options, which are plain text: $H_0$ becomes H0 and $R^2$ becomes R²."""
    return "".join(
        re.sub(r"_(?=\d)", "", plain(piece)).replace("^2", "²") if sign else piece.replace(r"\$", "$")
        for sign, piece in pieces(text)
    )


def images(markdown: str) -> list[str]:
    return [spaced or plain for spaced, plain in _IMAGE.findall(markdown)]
