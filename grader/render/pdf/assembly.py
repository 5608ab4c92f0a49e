"""From pages of strips to PDF objects: the pages, their tags, form fields and links."""

from dataclasses import dataclass, field
from typing import NamedTuple

from grader.render.glyph_boxes import Glyph
from grader.render.pdf.objects import Resource, deflated, text_string
from grader.render.pdf.strips import Page
from grader.render.tags import Field, Kid, Link, PlainCell, Tag
from grader.sheet_map import Rectangle, SheetMap

_MULTILINE, _DROP_DOWN, _NO_SPELL_CHECK = 1 << 12, 1 << 17, 1 << 22
_PRINTED = 4
FIELD_FONT = "Answers"
FIELD_LOOK = f"(/{FIELD_FONT} 11 Tf 0 g)"
# The objects of the file that a paper refers to. Its own follow: each page's content, and then its `sources`.
SHARED = ROOT_TAG, PAGE_TREE, RESOURCES = range(3)


class TypesetPaper(NamedTuple):
    """A paper that can go into a file by itself or among others. `{7}` in a source is the number of object 7."""

    title: str
    size: tuple[float, float]
    contents: tuple[bytes, ...]  # deflated, one for each page
    sources: str  # an object to a line: the pages, then the paper's own tag, then the rest
    parents: tuple[tuple[int, int], ...]  # each page and annotation, with the object that leads from it to its tags
    fields: tuple[int, ...]
    choices: str  # every character that the fields offer
    glyphs: frozenset[Glyph]
    resources: frozenset[Resource]
    # Of a sheet: the digest in its corner codes, and where its boxes are.
    printing: tuple[str, SheetMap] | None = None


@dataclass(slots=True)
class _Element:
    """A tag that is still open to more kids."""

    number: int
    role: str
    opening: str
    page: int
    kids: list[str] = field(default_factory=list)
    last: "_Element | None" = None  # its last kid, if that is a tag


class Assembly:
    def __init__(self, pages: list[Page], size: tuple[float, float], with_fields: bool) -> None:
        self._pages, self._size, self._with_fields = pages, size, with_fields
        self._first = len(SHARED) + len(pages)
        self._sources = [""] * len(pages)
        self._elements: list[_Element] = []
        self._parents: list[tuple[int, int]] = []
        self._fields: list[int] = []
        self._choices = ""
        self._heading_level = 0
        # Of the page in hand: its number, its annotations, and the tag of each stretch of its drawing.
        self._page = self._first
        self._annotations: list[int] = []
        self._owners: dict[int, int] = {}

    def paper(self, title: str) -> TypesetPaper:
        root = self._element(Tag("Part"), ROOT_TAG)
        contents = tuple(self._add_page(place, page, root) for place, page in enumerate(self._pages))
        for element in self._elements:
            self._sources[element.number - self._first] = f"{element.opening}/K[{' '.join(element.kids)}]>>"
        strips = [strip for page in self._pages for _, strip in page]
        return TypesetPaper(
            title=title,
            size=self._size,
            contents=contents,
            sources="\n".join(self._sources),
            parents=tuple(sorted(self._parents)),
            fields=tuple(self._fields),
            choices=self._choices,
            glyphs=frozenset().union(*(strip.glyphs for strip in strips)),
            resources=frozenset().union(*(strip.resources for strip in strips)),
        )

    def _add(self, source: str) -> int:
        self._sources.append(source)
        return self._first + len(self._sources) - 1

    def _add_page(self, place: int, page: Page, root: _Element) -> bytes:
        self._page, self._annotations, self._owners = self._first + place, [], {}
        stretches = 0
        for y, strip in page:
            self._add_kids(root, strip.tags, stretches, y)
            stretches += strip.stretches
        owners = self._add(_array([self._owners[number] for number in range(stretches)]))
        self._parents.append((self._page, owners))
        annotations = f"/Annots{_array(self._annotations)}" if self._annotations else ""
        self._sources[place] = (
            f"<</Type/Page/Parent {{{PAGE_TREE}}} 0 R/Resources {{{RESOURCES}}} 0 R{media_box(self._size)}"
            f"/Contents {{{len(SHARED) + place}}} 0 R/StructParents {{{self._page}}}/Tabs/S{annotations}>>"
        )
        content = "".join([f"q 1 0 0 1 0 {-y:.2f} cm\n{strip.operators}\nQ\n" for y, strip in page])
        return deflated((content % tuple(range(stretches))).encode("latin-1"))

    def _element(self, tag: Tag, parent: int) -> _Element:
        role = tag.role
        if role[0] == "H":  # Headings may skip no level, whatever an author or a theme wrote.
            self._heading_level = min(int(role[1]), self._heading_level + 1)
            role = f"H{self._heading_level}"
        opening = f"<</S/{role}/P {{{parent}}} 0 R/Pg {{{self._page}}} 0 R"
        if tag.description:
            opening += f"/Alt{text_string(tag.description)}"
        if tag.scope:
            opening += f"/A<</O/Table/Scope/{tag.scope}>>"
        element = _Element(self._add(""), role, opening, self._page)
        self._elements.append(element)
        return element

    def _add_kids(self, parent: _Element, kids: tuple[Kid, ...], first_stretch: int, y: float) -> None:
        for kid in kids:
            if isinstance(kid, PlainCell):
                entries = f"/S/TD/P {{{parent.number}}} 0 R/Pg {{{self._page}}} 0 R/K {first_stretch + kid}"
                self._owners[first_stretch + kid] = number = self._add(f"<<{entries}>>")
                parent.kids.append(f"{{{number}}} 0 R")
            elif isinstance(kid, int):
                number = first_stretch + kid
                self._owners[number] = parent.number
                is_here = parent.page == self._page
                parent.kids.append(str(number) if is_here else f"<</Type/MCR/Pg {{{self._page}}} 0 R/MCID {number}>>")
            elif isinstance(kid, Tag):
                if not (kid.continues and parent.last and parent.last.role == kid.role):
                    parent.last = self._element(kid, parent.number)
                    parent.kids.append(f"{{{parent.last.number}}} 0 R")
                self._add_kids(parent.last, kid.kids, first_stretch, y)
            elif isinstance(kid, Link):
                address = kid.address.encode().hex()
                entries = f"/Subtype/Link/Border[0 0 0]/A<</S/URI/URI<{address}>>>/Contents{text_string(kid.address)}"
                self._annotate(parent, entries, kid.area, y)
            elif self._with_fields:
                parent.last = self._element(Tag("Form"), parent.number)
                parent.kids.append(f"{{{parent.last.number}}} 0 R")
                self._fields.append(self._annotate(parent.last, _widget(kid), kid.area, y))
                self._choices += "".join(kid.choices)

    def _annotate(self, owner: _Element, entries: str, area: Rectangle, y: float) -> int:
        left, top, right, bottom = area
        corners = f"{left:.2f} {self._size[1] - y - bottom:.2f} {right:.2f} {self._size[1] - y - top:.2f}"
        number = self._first + len(self._sources)
        self._add(f"<</Type/Annot/P {{{self._page}}} 0 R/StructParent {{{number}}}/Rect[{corners}]{entries}>>")
        owner.kids.append(f"<</Type/OBJR/Pg {{{self._page}}} 0 R/Obj {{{number}}} 0 R>>")
        self._annotations.append(number)
        self._parents.append((number, owner.number))
        return number


def media_box(size: tuple[float, float]) -> str:
    return f"/MediaBox[0 0 {size[0]:.3f} {size[1]:.3f}]"


def _array(numbers: list[int]) -> str:
    return f"[{' '.join([f'{{{number}}} 0 R' for number in numbers])}]"


def _widget(asked: Field) -> str:
    entries = (
        f"/Subtype/Widget/F {_PRINTED}/T{text_string(asked.name)}/TU{text_string(asked.description)}/DA{FIELD_LOOK}/V()"
    )
    if asked.choices:
        # The empty option lets a student take a choice back.
        return f"{entries}/FT/Ch/Ff {_DROP_DOWN}/Opt[{''.join(map(text_string, ('', *asked.choices)))}]"
    return f"{entries}/FT/Tx/Ff {_MULTILINE if asked.is_multiline else _NO_SPELL_CHECK}"
