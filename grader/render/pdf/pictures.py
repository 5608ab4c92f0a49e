"""A student's own writing as a strip. Each picture differs, so having WeasyPrint lay it out would gain nothing."""

import io

from PIL import Image

from grader.render.pdf.objects import portable
from grader.render.pdf.strips import Strip
from grader.render.tags import BEGIN_CONTENT, END_CONTENT, Tag
from grader.sheet_map import Rectangle

# In points. A crop of a scan comes out at three quarters of its size on paper.
_PIXEL, _INDENT, _GAP, _TALLEST = 0.266, 32.0, 2.0, 340.0
_LONGEST_PIXELS = 1700


def picture(image: Image.Image, description: str, text_area: Rectangle, page_height: float) -> Strip:
    """`image` is in grey or RGB."""
    left, top, right, bottom = text_area
    scale = min(_PIXEL, (right - left - _INDENT) / image.width, min(_TALLEST, (bottom - top) / 2) / image.height)
    width, height = image.width * scale, image.height * scale
    image = image.reduce(-(-max(image.size) // _LONGEST_PIXELS))
    image.save(jpeg := io.BytesIO(), "JPEG")
    colours = "DeviceGray" if image.mode == "L" else "DeviceRGB"
    drawn = portable(
        f"<</Type/XObject/Subtype/Image/Width {image.width}/Height {image.height}/ColorSpace/{colours}"
        f"/BitsPerComponent 8/Filter/DCTDecode/Length {jpeg.tell()}>>",
        stream=jpeg.getvalue(),
    )
    name, foot = f"R{drawn.digest[:12]}", page_height - top - _GAP - height
    operators = f"{BEGIN_CONTENT}q {width:.2f} 0 0 {height:.2f} {left + _INDENT:.2f} {foot:.2f} cm /{name} Do Q\n"
    tags = (Tag("Figure", description, (0,)),)
    return Strip(
        height + 2 * _GAP, operators + END_CONTENT, 1, tags, frozenset(), frozenset([("XObject", name, drawn)])
    )
