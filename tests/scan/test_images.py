import io
import struct
import zlib

import pikepdf
import pytest
from PIL import Image

from grader.errors import GraderError
from grader.scan.images import page_images


def saved(image, kind, **options):
    image.save(out := io.BytesIO(), kind, **options)
    return out.getvalue()


def huge_png(side):
    content = saved(Image.new("L", (8, 8)), "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
def test_pages_come_in_order_up_to_the_limit(kind):
    first, *rest = (Image.new("L", (60, 80), shade) for shade in (0, 120, 240))
    content = saved(first, kind, save_all=True, append_images=rest)
    assert [each.convert("L").getpixel((30, 40)) for each in page_images(content, 3)] == [0, 120, 240]
    with pytest.raises(GraderError, match="limit of 2 pages"):
        next(page_images(content, 2))


def test_a_photo_is_turned_as_its_camera_says():
    exif = Image.Exif()
    exif[0x0112] = 6
    (image,) = page_images(saved(Image.new("RGB", (80, 60)), "JPEG", exif=exif), 1)
    assert image.size == (60, 80)


@pytest.mark.parametrize(("mode", "colour", "shade"), [("RGBA", (0, 0, 0, 0), 255), ("I;16", 257 * 100, 100)])
def test_transparent_and_deep_images_look_as_on_screen(mode, colour, shade):
    (image,) = page_images(saved(Image.new(mode, (9, 9), colour), "PNG"), 1)
    assert image.convert("L").getpixel((4, 4)) == pytest.approx(shade, abs=1)


@pytest.mark.parametrize("side", [9_000, 60_000])
def test_a_huge_image_is_refused_before_it_is_decoded(side):
    with pytest.raises(GraderError, match="65 megapixels"):
        next(page_images(huge_png(side), 1))


def test_a_huge_image_inside_a_pdf_is_refused():
    with pikepdf.open(io.BytesIO(saved(Image.new("L", (8, 8)), "PDF"))) as pdf:
        ((_, picture),) = pdf.pages[0].Resources.XObject.items()
        picture.Width = picture.Height = 40_000
        pdf.save(out := io.BytesIO())
    with pytest.raises(GraderError, match="65 megapixels"):
        next(page_images(out.getvalue(), 1))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "PDF"])
def test_half_a_file_is_refused(kind):
    content = saved(Image.effect_noise((200, 200), 50), kind)
    with pytest.raises(GraderError, match="damaged"):
        list(page_images(content[: len(content) // 2], 5))
