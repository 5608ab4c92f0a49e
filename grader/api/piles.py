"""Reading scans and photos in worker processes, and keeping their images."""

import faulthandler
import hashlib
import logging
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from grader.api.opening import OpenAssignment, open_assignment
from grader.course.scans import ScannedFile, ScannedPage, page_digest
from grader.errors import GraderError
from grader.exchange import limits
from grader.exchange.submissions import Unusable
from grader.exchange.writing import safe_name
from grader.scan.model import Original, PageReading
from grader.sheet_map import PageCode
from grader.store.folder import keep, kept_name
from grader.store.records import Issue, Printing
from grader.workers import Workers

if TYPE_CHECKING:
    from PIL.Image import Image

_SECONDS_A_PAGE = 0.15
_MOST_WORKERS = 3  # each takes a quarter of a gigabyte
_PAGES_A_JOB = 8  # a PDF that stays open holds on to all that it has read
_log = logging.getLogger("grader")


class _TimeLimit(NamedTuple):
    spool: Path  # for markers
    seconds: int


class _Job(NamedTuple):
    file: Path
    indexes: Sequence[int]


def read_piles(
    assignment: OpenAssignment, items: Sequence[Unusable], spool: Path, workers: Workers
) -> list[ScannedFile | Unusable]:
    """For each item its pages, or else the item with the reason why it cannot be read."""
    known = {each.digest: each for each in assignment.received()}
    files: list[ScannedFile | Unusable] = []
    jobs: list[tuple[list[ScannedPage], _Job]] = []
    for item in items:
        assert item.paper
        if item.digest in known and known[item.digest].decided_by:  # a person has dealt with it
            files.append(item)
            continue
        try:
            count = _count(item.paper)
        except GraderError as error:
            files.append(replace(item, reason=str(error)))
            continue
        files.append(ScannedFile(item, count, pages := list[ScannedPage]()))
        new = [index for index in range(count) if page_digest(item.digest, index) not in known]
        jobs += [(pages, _Job(item.paper, new[at : at + _PAGES_A_JOB])) for at in range(0, len(new), _PAGES_A_JOB)]
    folder = assignment.folder
    with workers.apart(min(_MOST_WORKERS, len(jobs))) as readers:
        work = partial(_read_job, folder.path, _TimeLimit(spool, limits.PAGE_SECONDS) if readers.is_apart else None)
        seconds = _SECONDS_A_PAGE * _PAGES_A_JOB
        results = readers.map("Reading scans", work, [job for _, job in jobs], seconds, _given_up)
        for (pages, job), readings in zip(jobs, results, strict=True):
            for index, of_image in zip(job.indexes, readings, strict=True):
                pages += [kept_page(folder.path, index, each, folder.is_trial) for each in of_image]
    return [_unless_damaged(each) if isinstance(each, ScannedFile) else each for each in files]


def _count(file: Path) -> int:
    from grader.scan.images import Pages

    with closing(Pages(file, limits.SCAN_PAGES)) as pages:
        return pages.count


def _unless_damaged(file: ScannedFile) -> ScannedFile | Unusable:
    if len(file.pages) == file.count and all(each.reading.outcome == "damaged" for each in file.pages):
        return replace(file.item, reason=file.pages[0].reading.reason if file.pages else "it has no pages")
    return file


def kept_page(folder: Path, index: int, reading: PageReading, is_trial: bool = False) -> ScannedPage:
    name = kept_name if is_trial else partial(keep, folder)
    files = {label: [name(image, ".jpg")] for label, image in reading.images.items()}
    return ScannedPage(index, replace(reading, images={}), files)


def _read_job(folder: Path, limit: _TimeLimit | None, job: _Job) -> list[list[PageReading]]:
    from grader.scan.images import Pages

    with closing(Pages(job.file, limits.SCAN_PAGES)) as pages:
        readings = []
        for index in job.indexes:
            try:
                with _within(limit, job.file, index) if limit else nullcontext():
                    shown = pages.image(index, is_grey=True), pages.text(index), pages.notes(index)
            except GraderError as error:
                readings.append([PageReading("damaged", str(error))])
            else:
                readings.append(read_pages(folder, *shown))
        return readings


@contextmanager
def _within(limit: _TimeLimit, file: Path, index: int) -> Iterator[None]:
    """A decoder cannot be interrupted, so its worker is ended. A marker tells the next worker to pass the page by."""
    spool, seconds = limit
    stem = hashlib.sha256(bytes(file)).hexdigest()
    marker = spool / f"{stem}-{index}.slow"
    with marker.open("a") as note:
        slow = [each for each in spool.glob(f"{stem}-*.slow") if _has_run_out(each)]
        if marker in slow:
            raise GraderError(f"it took over the limit of {seconds} seconds to open. Scan it again")
        if len(slow) >= limits.SLOW_PAGES:
            raise GraderError(f"it was not read, since {len(slow)} pages of its file took too long. Scan it again")
        faulthandler.dump_traceback_later(seconds, exit=True, file=note)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
    marker.unlink()


def _has_run_out(marker: Path) -> bool:
    try:
        return marker.stat().st_size > 0
    except OSError:  # another worker has just finished that page
        return False


def _given_up(job: _Job) -> list[list[PageReading]]:
    return [[PageReading("damaged", "reading it took too much time or memory. Scan it again")] for _ in job.indexes]


def read_pages(folder: Path, image: "Image", text: str = "", notes: Sequence[str] = ()) -> list[PageReading]:
    from grader.scan.pages import read_image, unplaced

    try:
        return read_image(image, text, notes, partial(_original, folder))
    except GraderError:
        raise
    except Exception:  # a fault of ours on one page must not stop the pile
        _log.exception("A page could not be read.")
        return [unplaced(image, "it could not be read")]


def _original(folder: Path, code: PageCode) -> Original | None:
    with open_assignment(folder, "read") as assignment:
        store = assignment.store
        printing = store.get(Printing, code.sheet, code.printing)
        if printing is None:
            return None
        # A copy that has been tied to a student was printed under its code.
        for owner in (code.sheet, *(each.student for each in store.where(Issue, "code", code.sheet))):
            if content := assignment.folder.intact(f"sheets/{safe_name(owner)}.pdf"):
                return Original(printing.sheet_map, content)
        return Original(printing.sheet_map, None)
