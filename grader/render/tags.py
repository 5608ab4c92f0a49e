"""What a screen reader is told of a strip: a tree of headings, paragraphs, cells, formulas and figures."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Union

from grader.sheet_map import Rectangle

# Opens a stretch of drawing that a tag refers to. A page fills in the numbers, which count its stretches.
BEGIN_CONTENT = "/Span<</MCID %d>>BDC\n"
# Opens drawing that a screen reader passes over.
BEGIN_ARTIFACT = "/Artifact BMC\n"
END_CONTENT = "EMC\n"


class PlainCell(int):
    """Short for a TD tag around this one stretch. Most of a key's tags are these."""


class Link(NamedTuple):
    address: str
    area: Rectangle


class Field(NamedTuple):
    name: str  # the question's label
    description: str
    area: Rectangle
    choices: tuple[str, ...] = ()
    is_multiline: bool = False


class Tag(NamedTuple):
    role: str  # one of PDF's standard types, such as P, H2, TD or Formula
    description: str = ""  # spoken in place of what is drawn
    kids: tuple["Kid", ...] = ()
    scope: str = ""  # of a header cell: Row or Column
    continues: bool = False  # it is the rest of the tag before it, as a table's next row or an equation's next line


Kid = Union[Tag, int, Link, Field]  # noqa: UP007 - a number stands for that stretch of the strip's drawing


def contents(kids: Iterable[Kid]) -> Iterator[int]:
    for kid in kids:
        if isinstance(kid, Tag):
            yield from contents(kid.kids)
        elif isinstance(kid, int):
            yield kid
