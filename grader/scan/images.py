"""The pages of a PDF, a TIFF or a photo as images, within limits."""

import ctypes
import io
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from PIL import Image, ImageFile, ImageOps, UnidentifiedImageError

from grader.errors import GraderError

MEGAPIXELS = 65
_TOO_LARGE = f"an image in it is over the limit of {MEGAPIXELS} megapixels. Scan or photograph it at a lower resolution"
# In pixels. A PDF's page gets 200 to the inch on A4. A photo gets more, since the paper fills only a part of it.
_LONGEST_PAGE, _LONGEST_PHOTO = 2400, 3600
_LONGEST_NOTE = 500  # characters
_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "BMP", "GIF", "HEIF")


def page_images(content: bytes, limit: int) -> Iterator[Image.Image]:
    """Upright, and in grey or RGB. `limit` is the most pages that the file may have."""
    with closing(Pages(content, limit)) as pages:
        for index in range(pages.count):
            yield pages.image(index)


@contextmanager
def _decoding() -> Iterator[None]:
    # WeasyPrint turns this on when it is imported, and half a photo would then pass for a whole one.
    was_lenient, ImageFile.LOAD_TRUNCATED_IMAGES = ImageFile.LOAD_TRUNCATED_IMAGES, False
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except GraderError:
        raise
    except Image.DecompressionBombError:
        raise GraderError(_TOO_LARGE) from None
    except UnidentifiedImageError:
        raise GraderError("it is damaged, or no image. Save it again as a JPEG, PNG or PDF") from None
    except Exception:  # a broken file surfaces as almost any error
        raise GraderError("it is damaged, or locked with a password. Scan or save it again") from None
    finally:
        ImageFile.LOAD_TRUNCATED_IMAGES = was_lenient


class Pages:
    """A file is read a page at a time, so a long one takes no more memory than a short one."""

    def __init__(self, source: bytes | Path, limit: int) -> None:
        self._pdf: Any = None
        self._stream = io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")
        try:
            with _decoding():
                self.count = self._open_pdf() if b"%PDF-" in self._stream.read(1024) else self._open_image(limit)
            if self.count > limit:
                raise GraderError(f"it is over the limit of {limit:,} pages. Split it")
        except GraderError:
            self.close()
            raise

    def _open_pdf(self) -> int:
        import pypdfium2

        self._pdf = pypdfium2.PdfDocument(self._stream)
        self._pdf.init_forms()
        return len(self._pdf)

    def _open_image(self, limit: int) -> int:
        with suppress(ImportError):
            import pi_heif

            pi_heif.register_heif_opener()
        Image.init()
        self._picture = Image.open(self._stream, formats=[each for each in _FORMATS if each in Image.OPEN])
        count = 1
        # The further frames of a photo are previews and depth maps.
        with suppress(EOFError):
            while self._picture.format == "TIFF" and count <= limit:
                self._picture.seek(count)
                count += 1
        return count

    def close(self) -> None:
        if self._pdf is not None:
            self._pdf.close()
        self._stream.close()

    def image(self, index: int, is_grey: bool = False) -> Image.Image:
        with _decoding():
            return self._frame(index, is_grey) if self._pdf is None else self._rendered(index, is_grey)

    def text(self, index: int) -> str:
        """What a PDF's page holds as text."""
        if self._pdf is None:
            return ""
        with _decoding(), closing(self._pdf[index]) as page:
            return str(page.get_textpage().get_text_bounded())

    def notes(self, index: int) -> list[str]:
        """The text of a PDF page's comments and text boxes, which its image may not show."""
        if self._pdf is None:
            return []
        from pypdfium2 import raw

        found = []
        with _decoding(), closing(self._pdf[index]) as page:
            for place in range(raw.FPDFPage_GetAnnotCount(page)):
                note, text = raw.FPDFPage_GetAnnot(page, place), (raw.FPDF_WCHAR * _LONGEST_NOTE)()
                size = raw.FPDFAnnot_GetStringValue(note, b"Contents", text, ctypes.sizeof(text))
                if size > 2 and raw.FPDFAnnot_GetSubtype(note) not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_WIDGET):
                    found.append(bytes(text).decode("utf-16-le", "replace").rstrip("\0") or "(too long to quote)")
                raw.FPDFPage_CloseAnnot(note)
        return found

    def _rendered(self, index: int, is_grey: bool) -> Image.Image:
        from pypdfium2 import raw

        with closing(self._pdf[index]) as page:
            for picture in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]):
                width, height = ctypes.c_uint(), ctypes.c_uint()
                raw.FPDFImageObj_GetImagePixelSize(picture, width, height)
                _check_size(width.value, height.value)
            bitmap = page.render(scale=_LONGEST_PAGE / max(page.get_size()), grayscale=is_grey)
            image: Image.Image = bitmap.to_pil().convert("L" if is_grey else "RGB")
            return image

    def _frame(self, index: int, is_grey: bool) -> Image.Image:
        if self._picture.format == "TIFF":
            self._picture.seek(index)
        # A JPEG can be decoded at a half or a quarter of its size.
        scale = _LONGEST_PAGE / max(self._picture.size)
        wanted = max(1, int(self._picture.width * scale)), max(1, int(self._picture.height * scale))
        self._picture.draft("L" if is_grey else None, wanted)
        _check_size(*self._picture.size)
        image = _on_white(ImageOps.exif_transpose(self._picture))
        image = image.convert("L" if is_grey or image.mode in ("1", "L") else "RGB")
        return image.reduce(round(max(image.size) / _LONGEST_PHOTO + 0.3) or 1)


def _check_size(width: int, height: int) -> None:
    if width * height > MEGAPIXELS * 10**6:
        raise GraderError(_TOO_LARGE)


def _on_white(image: Image.Image) -> Image.Image:
    """A tablet may leave the paper transparent, and a scanner may write 16 bits, which converting would clip."""
    if image.mode.startswith("I"):
        return image.convert("I").point(lambda value: value * (1 / 257)).convert("L")
    if image.mode in ("RGBA", "LA", "PA") or "transparency" in image.info:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image
