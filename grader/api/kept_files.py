"""Files on the web pages: what students attach, and what they and staff may download."""

import io
from pathlib import Path

from grader.api.opening import StrPath, open_assignment
from grader.api.publishing import paper_inputs
from grader.documents.papers import Papers, printer
from grader.errors import GraderError
from grader.exchange.limits import MEGABYTE
from grader.render.printer import require_pango
from grader.store.folder import KEPT, keep
from grader.store.records import Attachment, Printing

MAX_FILE_BYTES, MAX_PAGES = 20 * MEGABYTE, 20
MAX_STUDENT_BYTES, MAX_STUDENT_FILES = 100 * MEGABYTE, 60
_PREVIEW_PIXELS = 1800
_LONGEST_NAME = 80


def has_room_for(folder: StrPath, student: str, sizes: list[int]) -> bool:
    with open_assignment(folder, "read") as assignment:
        every = [*sizes, *(each.size for each in assignment.store.all(Attachment, student))]
        pages = sum(each.kind == "scan" for each in assignment.received(student))
    return len(every) + pages <= MAX_STUDENT_FILES and sum(every) <= MAX_STUDENT_BYTES


def as_attachment(folder: StrPath, student: str, name: str, content: bytes) -> Attachment:
    """Keeps a photo or a PDF with an image of each page. It is slow, and takes no lock."""
    from grader.scan.images import page_images

    previews = []
    for image in page_images(content, MAX_PAGES):
        image.thumbnail((_PREVIEW_PIXELS, _PREVIEW_PIXELS))
        image.convert("RGB").save(out := io.BytesIO(), "JPEG", quality=80)
        previews.append(out.getvalue())
    if not previews:
        raise GraderError("it has no pages")
    file = keep(Path(folder), content, _suffix(content))
    return Attachment(
        student, file, shown_name(name), len(content), tuple(keep(Path(folder), each, ".jpg") for each in previews)
    )


def shown_name(name: str) -> str:
    return "".join(filter(str.isprintable, name))[-_LONGEST_NAME:]


def _suffix(content: bytes) -> str:
    """By what the file is, whatever it was called."""
    from PIL import Image

    if b"%PDF-" in content[:1024]:
        return ".pdf"
    with Image.open(io.BytesIO(content)) as image:
        return f".{image.format}".lower().replace("mpo", "jpeg")


def kept_file(folder: StrPath, name: str, student: str | None = None) -> Path | None:
    """With a `student`, only one of theirs."""
    if student is not None:
        with open_assignment(folder, "read") as assignment:
            own = {name for each in assignment.store.all(Attachment, student) for name in (each.file, *each.previews)}
            counted = (each for each in assignment.received(student) if each.state == "counted")
            if name not in own | {name for each in counted for names in each.files.values() for name in names}:
                return None
    path = Path(folder, KEPT, name)
    return path if path.name == name and path.is_file() else None


def written_sheet(folder: StrPath, student: str) -> bytes | None:
    """As the last build wrote it, if that is still right."""
    with open_assignment(folder, "read") as assignment:
        handout = assignment.handout(student)
        return assignment.folder.intact(handout.file("sheets"), paper_inputs(assignment.layout, handout))


def printed_sheet(folder: StrPath, student: str) -> bytes:
    """For a folder that was built without PDFs. The store learns where its boxes are, as it may come back on paper."""
    with open_assignment(folder, "read") as assignment:
        layout, handout = assignment.layout, assignment.handout(student)
    require_pango()
    press, sheet = printer(layout.spec), Papers(layout, handout).sheet()
    content, printing = press.pdf(sheet), press.for_print(sheet).printing
    assert printing
    with open_assignment(folder, "append") as assignment:
        assignment.store.put([Printing(handout.code, *printing)])
        assignment.folder.write(handout.file("sheets"), content, paper_inputs(layout, handout))
        assignment.store.commit()
    return content
