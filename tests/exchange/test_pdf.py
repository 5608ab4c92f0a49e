import ctypes
import io

import pikepdf
import pypdfium2
import pypdfium2.raw as pdfium
import pytest

from tests.exchange.samples import read


@pytest.fixture(scope="module")
def blank():
    from weasyprint import HTML

    choices = '<option value=""></option><option value="Reject">Reject</option>'
    page = '<p>Sheet ABCD-EFGH</p><p><input name="1a"></p><p><input name="1b"></p>'
    page += f'<select name="2a">{choices}</select>'
    return HTML(string=page).write_pdf(pdf_forms=True)


def typed_in_pdfium(content, text, flatten=False):
    document = pypdfium2.PdfDocument(content)
    document.init_forms()
    page = document[0]
    box = pdfium.FPDFPage_GetAnnot(page, 0)
    pdfium.FORM_SetFocusedAnnot(document.formenv, box)
    keys = ctypes.create_string_buffer(text.encode("utf-16-le") + b"\0\0")
    pdfium.FORM_ReplaceSelection(document.formenv, page, ctypes.cast(keys, pdfium.FPDF_WIDESTRING))
    pdfium.FORM_ForceToKillFocus(document.formenv)
    pdfium.FPDFPage_CloseAnnot(box)
    if flatten:
        pdfium.FPDFPage_Flatten(page, pdfium.FLAT_PRINT)
    out = io.BytesIO()
    document.save(out)
    document.close()
    return out.getvalue()


def edited(content, edit, **saving):
    out = io.BytesIO()
    with pikepdf.open(io.BytesIO(content)) as pdf:
        edit(pdf)
        pdf.save(out, **saving)
    return out.getvalue()


def test_a_sheet_filled_in_pdfium_reads_back_exactly(tmp_path, blank):
    [item] = read(tmp_path, "whatever", typed_in_pdfium(blank, "−1,60 × 10^3"))
    assert (item.answers, item.identity.codes) == ({"line.b0": "−1,60 × 10^3"}, ("ABCD-EFGH",))


@pytest.mark.filterwarnings("ignore:This document has 3 form widget")
def test_widgets_are_read_where_the_form_was_lost(tmp_path, blank):
    def choose_and_lose_form(pdf):
        pdf.pages[0].Annots[2].V = "Reject"
        del pdf.Root.AcroForm

    [item] = read(tmp_path, "a.pdf", edited(blank, choose_and_lose_form))
    assert item.answers == {"fit.mle.theta_hat": "Reject"}


def test_writing_beside_empty_boxes_goes_to_review(tmp_path, blank):
    def scribble(pdf):
        pdf.pages[0].Annots.append(pikepdf.Dictionary(Subtype=pikepdf.Name.Ink, Rect=[0, 0, 9, 9]))

    marked, rest = read(tmp_path, "a.pdf", edited(typed_in_pdfium(blank, "1"), scribble))
    assert marked.answers == {"line.b0": "1"}
    assert "writing on the page" in rest.reason


def test_no_pdf_becomes_a_silent_zero(tmp_path, blank):
    def scan(pdf):
        pdf.add_blank_page()
        del pdf.pages[0], pdf.Root.AcroForm

    cases = {
        "every answer box is empty": blank,
        "flattened": typed_in_pdfium(blank, "1", flatten=True),
        "scanned": edited(blank, scan),
        "damaged": blank[:200],
        "password": edited(blank, lambda pdf: None, encryption=pikepdf.Encryption(user="a", owner="b")),
    }
    for reason, content in cases.items():
        [item] = read(tmp_path, "a.pdf", content)
        assert reason in item.reason
    assert read(tmp_path, "a.pdf", blank)[0].identity.codes == ("ABCD-EFGH",)
