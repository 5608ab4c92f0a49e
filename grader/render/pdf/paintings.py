"""Reading back the tagged PDF that WeasyPrint wrote for a strip: its operators, slots, tags and resources."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, pairwise
from typing import NamedTuple

import pikepdf

from grader.render import fonts
from grader.render.glyph_boxes import Glyph
from grader.render.pdf.objects import Portable, Resource, compressed, portable
from grader.render.slots import SLOT_SIGN
from grader.render.tags import BEGIN_ARTIFACT, END_CONTENT, Kid, Link, Tag, contents
from grader.sheet_map import Rectangle

_BUNDLED = {
    "Grader-Text": fonts.REGULAR,
    "Grader-Text-Italic": fonts.ITALIC,
    "Grader-Text-Bold": fonts.BOLD,
    "Grader-Text-Bold-Italic": fonts.BOLD_ITALIC,
    "Grader-Maths": fonts.MATHS,
}
_NAME = re.compile(r"/([^\s/\[\]<>()]+)")
_REFERENCE = re.compile(rb"(?<= )([0-9]+) 0 R\b")
_COPIED_AS = re.compile(r"^<(?!0000)([0-9a-f]{4})> <([0-9a-f]*)>$", re.MULTILINE)
_MARKED = re.compile(r"/\w+\s*<<\s*/MCID ([0-9]+)\s*>>\s*BDC\n?(.*?)\bEMC\b\n?", re.DOTALL)
_IMAGE = re.compile(r"/\S+ Do\b")
_POSITION = re.compile(r"^1 0 0 -?1 (\S+) \S+ (?:Tm|cm)$", re.MULTILINE)
_INLINE = ("Link", "Figure")
_BLOCKS = ("P", "H1", "H2", "H3", "H4", "H5", "H6", "Lbl", "LBody", "TH", "TD", "Caption", "Art")
_GROUPS = ("L", "LI", "Table", "THead", "TBody", "TFoot", "TR", "BlockQuote")


class Stretch(NamedTuple):
    """What a tag refers to. If it is a slot, that is the unit square where it comes between the operators."""

    number: int
    before: str
    slot: int | None
    after: str
    needs_space: bool


class Painting(NamedTuple):
    """A strip at the head of an otherwise empty page."""

    parts: tuple[str | Stretch, ...]  # what is only decoration comes as operators
    tags: tuple[Kid, ...]
    glyphs: frozenset[Glyph]
    resources: frozenset[Resource]
    height: float = 0.0
    areas: Mapping[str, Rectangle] = {}  # of the elements that have an id
    room: float = 0.0  # the width of its paragraph's slot, as a multiple of that slot's height


def read_paintings(written: bytes) -> list[Painting]:
    """One for each page."""
    with pikepdf.open(io.BytesIO(written), inherit_page_attributes=False) as pdf:
        names, glyphs, resources = _resources(pdf)
        paintings = []
        for page in pdf.pages:
            operators = page.obj.Contents.read_bytes().decode("latin-1").replace("%", "%%")
            operators = _NAME.sub(lambda name: "/" + names.get(name[1], name[1]), operators)
            reader = _TagReader(page, {int(marked[1]) for marked in _MARKED.finditer(operators)})
            tags = _in_paragraphs(reader.kids(pdf.Root.StructTreeRoot.K[0]))
            parts = tuple(_parts(operators, set(contents(tags)), reader.slots))
            kept = "".join(part if isinstance(part, str) else part.before + part.after for part in parts)
            used = frozenset(resource for resource in resources if resource[1] in kept)
            paintings.append(Painting(parts, tags, glyphs, used))
        return paintings


def _parts(operators: str, tagged: set[int], slots: dict[int, int]) -> Iterator[str | Stretch]:
    pieces = _MARKED.split(operators)
    decoration = pieces[0]
    spaced = _before_spaces(pieces[2::3])
    for place in range(1, len(pieces), 3):
        number, inside, following = int(pieces[place]), pieces[place + 1], pieces[place + 2]
        if number not in tagged:
            decoration += f"{BEGIN_ARTIFACT}{inside}{END_CONTENT}{following}"
            continue
        yield decoration
        if number in slots and (image := _IMAGE.search(inside)):
            yield Stretch(number, inside[: image.start()], slots[number], inside[image.end() :], place // 3 in spaced)
        else:
            yield Stretch(number, inside, None, "", place // 3 in spaced)
        decoration = following
    yield decoration


def _before_spaces(stretches: list[str]) -> set[int]:
    """The places of the stretches after which WeasyPrint drew no space, though a listener needs one.

    It draws nothing for a space that stands alone, and drops the one where it breaks a line.
    """
    positions = map(_POSITION.search, stretches)
    lefts = [(place, float(position[1])) for place, position in enumerate(positions) if position]
    return {
        place for (place, left), (following, next_left) in pairwise(lefts) if following > place + 1 or next_left <= left
    }


class _TagReader:
    """WeasyPrint has a tag for every box. Only those that mean something to a listener are kept."""

    def __init__(self, page: pikepdf.Page, drawn: set[int]) -> None:
        self.slots: dict[int, int] = {}  # by the number of the stretch
        self._page, self._height, self._drawn = page.obj.objgen, float(page.mediabox[3]), drawn

    def kids(self, element: pikepdf.Object) -> list[Kid]:
        found: list[Kid] = []
        for kid in element.K.as_list():
            if isinstance(kid, int):
                found += [kid] if kid in self._drawn else []
            elif kid.Pg.objgen != self._page:
                continue
            elif "/S" in kid:
                found += self._tag(kid)
            elif element.S == "/Link" and "/A" in kid.Obj:
                x1, y1, x2, y2 = map(float, kid.Obj.Rect.as_list())
                area = x1, self._height - max(y1, y2), x2, self._height - min(y1, y2)
                found.append(Link(str(kid.Obj.A.URI), area))
        return found

    def _tag(self, element: pikepdf.Object) -> Iterable[Kid]:
        role, kids = str(element.S)[1:], self.kids(element)
        if role == "Figure":
            description = str(element.get("/Alt", ""))
            if description.startswith(SLOT_SIGN):
                self.slots |= dict.fromkeys(contents(kids), int(description[1:]))
                return kids
            return [Tag(role, description, tuple(kids))] if description and kids else []
        if role in ("Div", "Sect", "Part"):
            return _in_paragraphs(kids)
        if role in ("P", "Lbl") or role[0] == "H":
            return [Tag(role, kids=tuple(_without_blocks(kids)))] if kids else []
        if role in (*_BLOCKS, *_GROUPS, "Link"):
            return [Tag(role, kids=tuple(kids), scope="Column" if role == "TH" else "")]
        return kids


def _is_inline(kid: Kid) -> bool:
    return not isinstance(kid, Tag) or kid.role in _INLINE


def _in_paragraphs(kids: list[Kid]) -> tuple[Kid, ...]:
    """Text that stands directly in a `div` becomes a paragraph."""
    blocks: list[Kid] = []
    for is_inline, group in groupby(kids, _is_inline):
        run = tuple(group)
        blocks += [Tag("P", kids=run)] if is_inline else run
    return tuple(blocks)


def _without_blocks(kids: Iterable[Kid]) -> Iterator[Kid]:
    """A box that CSS adds inside a heading or a paragraph is tagged as another."""
    for kid in kids:
        yield from _without_blocks(kid.kids) if isinstance(kid, Tag) and not _is_inline(kid) else [kid]


def _resources(pdf: pikepdf.Pdf) -> tuple[dict[str, str], frozenset[Glyph], list[Resource]]:
    """New names that cannot clash with another painting's, the glyphs of bundled fonts, and all the rest."""
    names = {}
    glyphs: set[Glyph] = set()
    resources = []
    exporter = _Exporter(pdf)
    for kind, entries in pdf.pages[0].obj.Resources.items():
        for name, item in entries.items():
            if kind == "/Font" and (face := _BUNDLED.get(str(item.BaseFont).partition("+")[2])):
                names[name[1:]] = face
                for number, text in _COPIED_AS.findall(item.ToUnicode.read_bytes().decode()):
                    glyphs.add((face, int(number, 16), fonts.as_copied(bytes.fromhex(text).decode("utf-16-be"))))
            else:
                taken = exporter.take(item)
                names[name[1:]] = f"R{taken.digest[:12]}"
                resources.append((kind[1:], names[name[1:]], taken))
    return names, frozenset(glyphs), resources


class _Exporter:
    """Takes objects out of an open file."""

    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf = pdf
        self._taken: dict[int, Portable] = {}

    def take(self, item: pikepdf.Object) -> Portable:
        if not isinstance(item, pikepdf.Stream):
            return portable(*self._parts(item.unparse(resolved=True)))
        if "/Filter" in item:
            return portable(*self._parts(item.stream_dict.unparse()), stream=item.read_raw_bytes())
        entries = pikepdf.Dictionary({key: value for key, value in item.items() if key != "/Length"})
        return compressed(item.read_raw_bytes(), *self._parts(entries.unparse()[2:-2]))

    def _parts(self, source: bytes) -> list[bytes | Portable]:
        pieces = _REFERENCE.split(source)
        return [self._numbered(int(piece)) if place % 2 else piece for place, piece in enumerate(pieces)]

    def _numbered(self, number: int) -> Portable:
        if number not in self._taken:
            self._taken[number] = self.take(self._pdf.get_object(number, 0))
        return self._taken[number]
