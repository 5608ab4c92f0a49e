"""A sheet that was filled in on screen."""

import ctypes
import io
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import pikepdf
import pypdfium2

from grader.errors import GraderError
from grader.exchange import limits
from grader.exchange.submissions.entries import Entry, read_entries
from grader.exchange.submissions.model import Item, ReadOptions, Submission, Unusable, Upload, digest_of
from grader.exchange.submissions.questions import Questions
from grader.people import SHEET_CODE

_NOT_WRITING = ("/Widget", "/Link", "/Popup")
_EMPHASIS = ("/Highlight", "/Underline", "/Squiggly")
_SUBSET_PREFIX = re.compile(r"^[A-Z]{6}\+")
_OUR_FONTS = ("Grader-", "STIXTwo")
_FIELD_DEPTH = 8
_NAME_FIELDS = ("name", "student_id")
_REMEDY = "Enter the answers by hand, or ask for the sheet to be filled in and saved again"


def read_pdf(upload: Upload, questions: Questions, options: ReadOptions) -> Iterator[Item]:
    try:
        fields, has_markup = _form(upload)
        # Pages that are going to be read as images are opened only there, within a time limit.
        codes = () if options.spool and not fields else _printed_codes(upload.content)
        has_markup = has_markup or (bool(fields and codes) and _has_added_print(upload.content, codes, options))
    except GraderError:
        raise
    except pikepdf.PasswordError:
        yield upload.unusable("the PDF is locked with a password. Ask for a copy without one")
        return
    except Exception:  # a broken object surfaces as almost any error
        yield upload.unusable("the PDF is damaged. Ask for it again")
        return
    identity = replace(upload.identity, codes=codes)
    is_filled = any(text.strip() for name, text in fields if name not in _NAME_FIELDS)
    if not fields:
        problem = "the PDF has no answer boxes: it was " + (
            "flattened or printed to PDF" if codes else "scanned, or is not one of the sheets"
        )
    elif is_filled:
        problem = "none of the PDF's filled boxes belongs to a question of this assignment"
    else:
        problem = "every answer box is empty" + (", but there is writing on the page" if has_markup else "")
    if not fields or (has_markup and not is_filled):
        yield upload.as_paper(f"{problem}. {_REMEDY}", options.spool, upload.identity if options.spool else identity)
        return
    for item in read_entries(fields, upload, identity, questions, options, if_empty=f"{problem}. {_REMEDY}"):
        yield item
        if has_markup and isinstance(item, Submission):
            reason = (
                "the boxes were read, but there is a note or writing on the page that was not. If it changes an "
                "answer, enter that by hand"
            )
            yield Unusable(item.source, digest_of(item.digest, "markup"), reason, item.identity, item.late)


def _form(upload: Upload) -> tuple[list[Entry], bool]:
    """Every field's name and value, and whether anything was written over the pages."""
    with pikepdf.open(io.BytesIO(upload.content)) as pdf:
        if len(pdf.pages) > limits.SCAN_PAGES:
            raise GraderError(f"{upload.source} is over the limit of {limits.SCAN_PAGES:,} pages. Split it.")
        annotations = [note for page in pdf.pages for note in _dictionaries(page.obj.get("/Annots"))]
        # Some viewers drop fields from the form's list and keep their widgets, and others do the reverse.
        widgets = [note for note in annotations if note.get("/Subtype") == "/Widget"]
        form = pdf.Root.get("/AcroForm")
        listed = _dictionaries(form.get("/Fields")) if isinstance(form, pikepdf.Dictionary) else []
        fields = [(_inherited(field, "/T"), _inherited(field, "/V")) for field in widgets + listed]
        if fields and len(pdf.pages) > limits.PDF_PAGES:
            raise GraderError(f"{upload.source} has over {limits.PDF_PAGES} pages. Give one PDF for each student.")
        has_markup = any(map(_is_writing, annotations))
    return list(dict.fromkeys(fields)), has_markup


def _is_writing(note: pikepdf.Object) -> bool:
    kind = str(note.get("/Subtype"))
    return bool(_inherited(note, "/Contents").strip()) if kind in _EMPHASIS else kind not in _NOT_WRITING


def _has_added_print(content: bytes, codes: tuple[str, ...], options: ReadOptions) -> bool:
    """Some programs put typed text, pictures and ink into the page itself.

    The text comes in a font that the sheet lacks, and the ink as more slanted lines than it has.
    """
    (fonts, pictures), strokes = _print_in(content), _slanted_lines(content)
    foreign = {font for font in fonts if not font.startswith(_OUR_FONTS)}
    if not (foreign or pictures or strokes):
        return False
    issued = next(filter(None, map(options.issued_sheet, codes)), None)
    if issued is None:
        return bool(foreign) and len(fonts) > 1
    issued_fonts, issued_pictures = _print_in(issued) if foreign or pictures else (fonts, 0)
    return bool(foreign - issued_fonts) or pictures > issued_pictures or strokes > _slanted_lines(issued)


def _slanted_lines(content: bytes) -> int:
    """With curves. Level and upright lines are left out, since programs respell a rectangle as four of them."""
    count, last, seen = 0, (0.0, 0.0), set[tuple[int, int]]()
    with pikepdf.open(io.BytesIO(content)) as pdf:
        drawings: list[pikepdf.Object] = [page.obj for page in pdf.pages]
        for drawing in drawings:
            resources = drawing.get("/Resources", pikepdf.Dictionary()).get("/XObject", pikepdf.Dictionary())
            forms = [
                each for _, each in resources.items() if each.get("/Subtype") == "/Form" and each.objgen not in seen
            ]
            seen.update(each.objgen for each in forms)
            drawings += forms
            for step in pikepdf.parse_content_stream(drawing, "m l c v y"):
                point, name = (float(step.operands[-2]), float(step.operands[-1])), str(step.operator)
                count += name in "cvy" or (name == "l" and point[0] != last[0] and point[1] != last[1])
                last = point
    return count


def _print_in(content: bytes) -> tuple[set[str], int]:
    """The fonts of the pages' text, and the number of their pictures."""
    raw, name = pypdfium2.raw, ctypes.create_string_buffer(256)
    fonts, pictures = set(), 0
    with closing(pypdfium2.PdfDocument(content)) as document:
        for page in document:
            for each in page.get_objects(filter=(raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_IMAGE)):
                if each.type == raw.FPDF_PAGEOBJ_IMAGE:
                    pictures += 1
                else:
                    raw.FPDFFont_GetBaseFontName(raw.FPDFTextObj_GetFont(each), name, len(name))
                    fonts.add(_SUBSET_PREFIX.sub("", name.value.decode(errors="replace")))
    return fonts, pictures


def _dictionaries(array: pikepdf.Object | None) -> list[pikepdf.Object]:
    if not isinstance(array, pikepdf.Array):
        return []
    return [item for item in array.as_list() if isinstance(item, pikepdf.Dictionary)]


def _inherited(field: pikepdf.Object | None, key: str) -> str:
    for _ in range(_FIELD_DEPTH):
        if not isinstance(field, pikepdf.Dictionary):
            break
        if key in field:
            return _text(field[key])
        field = field.get("/Parent")
    return ""


def _text(value: pikepdf.Object) -> str:
    if isinstance(value, pikepdf.Array):
        return ", ".join(map(str, value.as_list()))
    if isinstance(value, pikepdf.Stream):
        value = pikepdf.String(value.read_bytes())
    if isinstance(value, pikepdf.Name):
        return "" if value == "/Off" else str(value)[1:]
    return "" if isinstance(value, pikepdf.Dictionary) else str(value).replace("\r\n", "\n").replace("\r", "\n")


def _printed_codes(content: bytes) -> tuple[str, ...]:
    with closing(pypdfium2.PdfDocument(content)) as document:
        text = "\n".join(page.get_textpage().get_text_bounded() for page in document)
    return tuple(dict.fromkeys(SHEET_CODE.findall(text)))
