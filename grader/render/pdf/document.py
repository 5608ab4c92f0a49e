"""A PDF/UA-1 file of one typeset paper, or of a whole class's for the printer."""

import io
from collections.abc import Sequence
from html import escape
from itertools import groupby
from typing import BinaryIO, NamedTuple

from grader.render.glyph_boxes import Glyph
from grader.render.pdf.assembly import FIELD_FONT, FIELD_LOOK, SHARED, TypesetPaper, media_box
from grader.render.pdf.embedding import embedded, field_font
from grader.render.pdf.objects import Resource, text_string
from grader.render.pdf.writer import PdfWriter

_METADATA = """<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:pdfuaid="http://www.aiim.org/pdfua/ns/id/">
<dc:title><rdf:Alt><rdf:li xml:lang="x-default">{title}</rdf:li></rdf:Alt></dc:title>
<pdfuaid:part>1</pdfuaid:part>
</rdf:Description></rdf:RDF></x:xmpmeta>
<?xpacket end="w"?>"""


class _Bookmark(NamedTuple):
    title: str
    page: int
    children: Sequence["_Bookmark"] = ()


class PdfDocument:
    """Add papers, and then finish it. They share one subset of each bundled font."""

    def __init__(self, out: BinaryIO, title: str, language: str) -> None:
        self._writer = PdfWriter(out)
        self._title, self._language = title, language
        self._shared = [self._writer.reserve() for _ in SHARED]
        self._pages: list[int] = []
        self._parts: list[int] = []
        self._fields: list[int] = []
        self._parents: list[str] = []
        self._bookmarks: list[tuple[str, _Bookmark]] = []
        self._glyphs: set[Glyph] = set()
        self._resources: set[Resource] = set()
        self._choices = ""

    def add(self, paper: TypesetPaper) -> None:
        pages = len(paper.contents)
        count = pages + paper.sources.count("\n") + 1
        first = self._writer.reserve(count)
        numbers = [*self._shared, *range(first, first + count)]
        for place, content in enumerate(paper.contents):
            self._writer.put_deflated(first + place, content)
        self._writer.put_many(first + pages, paper.sources.format(*map(str, numbers)).split("\n"))
        self._pages += range(first + pages, first + 2 * pages)
        self._parts.append(first + 2 * pages)
        self._fields += [numbers[field] for field in paper.fields]
        self._parents += [f"{numbers[key]} {numbers[owners]} 0 R" for key, owners in paper.parents]
        self._glyphs |= paper.glyphs
        self._resources |= paper.resources
        self._choices += paper.choices

    def add_for_duplex(self, paper: TypesetPaper, bookmark: str, section: str = "") -> None:
        """With a bookmark, and a blank page after an odd number, so that the next paper starts a new leaf."""
        self.add(paper)
        self._bookmarks.append((section, _Bookmark(bookmark, self._pages[-len(paper.contents)])))
        if len(paper.contents) % 2:
            _, page_tree, _ = self._shared
            blank = f"<</Type/Page/Parent {page_tree} 0 R/Resources<<>>{media_box(paper.size)}>>"
            self._pages.append(self._writer.add(blank))

    def finish(self) -> None:
        writer = self._writer
        root_tag, page_tree, resources = self._shared
        writer.put(page_tree, f"<</Type/Pages/Count {len(self._pages)}/Kids{_array(self._pages)}>>".encode())
        writer.put(resources, self._resource_dictionary().encode())
        parents = writer.add(f"<</Nums[{' '.join(self._parents)}]>>")
        tags = writer.add(f"<</Type/StructTreeRoot/K {root_tag} 0 R/ParentTree {parents} 0 R>>")
        writer.put(root_tag, f"<</S/Document/P {tags} 0 R/K{_array(self._parts)}>>".encode())
        xml = _METADATA.format(title=escape(self._title)).encode()
        metadata = writer.add(f"<</Type/Metadata/Subtype/XML/Length {len(xml)}>>", xml)
        catalog = writer.add(
            f"<</Type/Catalog/Pages {page_tree} 0 R/StructTreeRoot {tags} 0 R/MarkInfo<</Marked true>>"
            f"/Lang{text_string(self._language)}/Metadata {metadata} 0 R/ViewerPreferences<</DisplayDocTitle true>>"
            f"{self._form()}{self._outline()}>>"
        )
        writer.finish(catalog, writer.add(f"<</Title{text_string(self._title)}/Producer(grader)>>"))

    def _resource_dictionary(self) -> str:
        fonts = {("Font", face, font) for face, font in embedded(self._glyphs).items()}
        kinds = []
        for kind, group in groupby(sorted(self._resources | fonts, key=lambda each: each[:2]), lambda each: each[0]):
            kinds.append(f"/{kind}<<{''.join(f'/{name} {self._writer.reference(item)}' for _, name, item in group)}>>")
        return f"<<{''.join(kinds)}>>"

    def _form(self) -> str:
        if not self._fields:
            return ""
        font = self._writer.reference(field_font(self._choices))
        look = f"/NeedAppearances true/DA{FIELD_LOOK}/DR<</Font<</{FIELD_FONT} {font}>>>>"
        return f"/AcroForm<</Fields{_array(self._fields)}{look}>>"

    def _outline(self) -> str:
        bookmarks: list[_Bookmark] = []
        for section, group in groupby(self._bookmarks, key=lambda each: each[0]):
            students = [bookmark for _, bookmark in group]
            bookmarks += [_Bookmark(section, students[0].page, students)] if section else students
        if not bookmarks:
            return ""
        outline = self._writer.reserve()
        self._writer.put(outline, f"<</Type/Outlines{self._put_bookmarks(bookmarks, outline)}>>".encode())
        return f"/Outlines {outline} 0 R/PageMode/UseOutlines"

    def _put_bookmarks(self, bookmarks: Sequence[_Bookmark], parent: int) -> str:
        """Returns the entries by which their parent refers to them."""
        if not bookmarks:
            return ""
        first = self._writer.reserve(len(bookmarks))
        last = first + len(bookmarks) - 1
        for number, bookmark in enumerate(bookmarks, start=first):
            entries = f"/Title{text_string(bookmark.title)}/Parent {parent} 0 R/Dest[{bookmark.page} 0 R/Fit]"
            entries += f"/Prev {number - 1} 0 R" if number > first else ""
            entries += f"/Next {number + 1} 0 R" if number < last else ""
            self._writer.put(number, f"<<{entries}{self._put_bookmarks(bookmark.children, number)}>>".encode())
        return f"/First {first} 0 R/Last {last} 0 R/Count {sum(1 + len(each.children) for each in bookmarks)}"


def _array(numbers: list[int]) -> str:
    return f"[{' '.join(f'{number} 0 R' for number in numbers)}]"


def alone(paper: TypesetPaper, language: str) -> bytes:
    out = io.BytesIO()
    document = PdfDocument(out, paper.title, language)
    document.add(paper)
    document.finish()
    return out.getvalue()
