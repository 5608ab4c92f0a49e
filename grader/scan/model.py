"""What reading paper takes and gives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Literal, NamedTuple

from grader.sheet_map import PageCode, SheetMap

INSTALL = 'To read scans and photos, install the extra: pip install "stats-grader[scan]"'


def is_installed() -> bool:
    return all(map(find_spec, ("cv2", "onnxruntime", "rapidocr")))


class Original(NamedTuple):
    """What is known of a printed sheet. Nothing in it tells an answer."""

    sheet_map: SheetMap
    blank: bytes | None  # the student's sheet as a PDF. It may have been reworded since this one was printed


Originals = Callable[[PageCode], Original | None]


class BoxReading(NamedTuple):
    """Without a text or a doubt, the box is empty. A hand-marked answer is not read, and its doubt is None."""

    text: str
    doubt: str | None


@dataclass(frozen=True)
class PageReading:
    """A `foreign` page has corner codes that the assignment never printed, and an `unplaced` one too few or none."""

    outcome: Literal["placed", "blank", "foreign", "unplaced", "damaged"]
    reason: str = ""  # why it is not placed
    sheets: tuple[str, ...] = ()  # the sheet codes on it
    number: int = 0  # within its sheet
    boxes: dict[str, BoxReading] = field(default_factory=dict)  # by label, with `name` and `id`
    images: dict[str, bytes] = field(default_factory=dict)  # JPEGs: `page`, and a crop for each place
    has_stray_writing: bool = False  # outside its questions, it is not known to be as it was printed
    others: dict[int, tuple[str, ...]] = field(default_factory=dict)  # the labels on its sheet's other pages
