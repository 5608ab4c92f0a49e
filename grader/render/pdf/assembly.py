"""Pages of strips into the PDF that WeasyPrint writes: content, fonts, form fields and links."""

import pydyf

from grader.render import fonts
from grader.render.glyph_boxes import Glyph
from grader.render.pages import Asked
from grader.render.pdf.embedding import embedded
from grader.render.pdf.layout_cache import LayoutCache, Rectangle, Resource
from grader.render.pdf.objects import Importer, Portable, compressed, portable
from grader.render.pdf.strips import Page

_MULTILINE, _DROP_DOWN, _NO_SPELL_CHECK = 1 << 12, 1 << 17, 1 << 22
_PRINTED = 4
# Every viewer has Helvetica, so the fields need no font in the file.
_FIELD_FONT = portable("<</Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding>>")
_FIELD_LOOK = "/Helv 10 Tf 0 g"


def assemble(layouts: LayoutCache, pages: list[Page], title: str, missing_glyphs: set[str]) -> bytes:
    glyphs: set[Glyph] = set()
    resources: set[Resource] = set()
    for page in pages:
        for _, strip in page:
            glyphs |= strip.glyphs
            resources |= strip.painting.resources
    missing_glyphs.update(text for _, number, text in glyphs if number == fonts.NO_GLYPH)
    resources.update(("Font", face, font) for face, font in embedded(glyphs).items())

    def finish(document: object, pdf: pydyf.PDF) -> None:
        importer = Importer(pdf)
        shared = importer.reference(_dictionary(resources))
        fields = pydyf.Array()
        for page, number in zip(pages, pdf.pages["Kids"][::3], strict=True):
            content = "".join(f"q 1 0 0 1 0 {-y:.2f} cm\n{strip.operators}\nQ\n" for y, strip in page)
            target = pdf.objects[number]
            target["Contents"] = importer.reference(compressed(content.encode("latin-1")))
            target["Resources"] = shared
            fields += _annotate(pdf, target, page, layouts.page_height)
        if fields:
            pdf.catalog["AcroForm"] = pydyf.Dictionary(
                {
                    "Fields": fields,
                    "NeedAppearances": "true",
                    "DA": pydyf.String(_FIELD_LOOK),
                    "DR": importer.reference(portable("<</Font <</Helv ", _FIELD_FONT, ">>>>")),
                }
            )
        pdf.info["Title"] = pydyf.String(title)

    return layouts.write(len(pages), finish)


def _dictionary(resources: set[Resource]) -> Portable:
    kinds: dict[str, list[str | Portable]] = {}
    for kind, name, item in sorted(resources, key=lambda resource: resource[:2]):
        kinds.setdefault(kind, []).extend([f" /{name} ", item])
    return portable("<<", *(part for kind, parts in kinds.items() for part in (f"/{kind} <<", *parts, ">>")), ">>")


def _annotate(pdf: pydyf.PDF, target: pydyf.Dictionary, page: Page, page_height: float) -> list[bytes]:
    """Add the page's fields and links, and return references to the fields."""

    def add(entries: dict[str, object], area: Rectangle, y: float) -> bytes:
        left, top, right, bottom = area
        corners = (left, page_height - y - bottom, right, page_height - y - top)
        annotation = pydyf.Dictionary({"Type": "/Annot", "P": target.reference, **entries})
        annotation["Rect"] = pydyf.Array([round(corner, 2) for corner in corners])
        pdf.add_object(annotation)
        target.setdefault("Annots", pydyf.Array()).append(annotation.reference)
        return bytes(annotation.reference)

    fields = []
    for y, strip in page:
        if strip.asks and strip.painting.field:
            fields.append(add(_field(strip.asks), strip.painting.field, y))
        for address, area in strip.painting.links:
            action = pydyf.Dictionary({"S": "/URI", "URI": pydyf.String(address)})
            add({"Subtype": "/Link", "Border": "[0 0 0]", "A": action}, area, y)
    return fields


def _field(asked: Asked) -> dict[str, object]:
    entries: dict[str, object] = {
        "Subtype": "/Widget",
        "F": _PRINTED,
        "T": pydyf.String(asked.label),
        "TU": pydyf.String(asked.label),
        "DA": pydyf.String(_FIELD_LOOK),
        "V": pydyf.String(""),
    }
    if asked.kind == "choice":
        # The empty option lets a student take a choice back.
        options = pydyf.Array([pydyf.String(choice) for choice in ("", *asked.choices)])
        return entries | {"FT": "/Ch", "Ff": _DROP_DOWN, "Opt": options}
    return entries | {"FT": "/Tx", "Ff": _MULTILINE if asked.kind == "manual" else _NO_SPELL_CHECK}
