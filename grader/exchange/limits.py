"""Bounds on what is read, set well above real use."""

from pathlib import Path

from grader.errors import GraderError

MEGABYTE = 2**20
FILE_BYTES = 100 * MEGABYTE
ANSWER_FILE_BYTES = 1 * MEGABYTE
ROWS = 200_000
CELLS = 5_000_000
WORKBOOK_UNPACKED_BYTES = 200 * MEGABYTE
PDF_PAGES = 200  # of one that was filled in on screen
SCAN_BYTES = 4096 * MEGABYTE  # of a PDF or TIFF outside a zip, which is read a page at a time
SCAN_PAGES = 5000
UPLOAD_PAGES = 30
PAGE_SECONDS = 10  # to decode one
SLOW_PAGES = 2  # after so many, the rest of a file is given up
ZIP_UNPACKED_BYTES = 4096 * MEGABYTE
ZIP_FILES = 20_000
ZIP_DEPTH = 3


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise GraderError(
            f"{name} holds more than the limit of {limit // MEGABYTE:,} MB. "
            "Check that it is the right file, or split it."
        )


def check_extent(name: str, rows: int, columns: int) -> None:
    if rows > ROWS or rows * columns > CELLS:
        raise GraderError(
            f"{name} is over the limit of {ROWS:,} rows or {CELLS:,} cells. "
            "Delete any stray cells far from the table, or split it."
        )


def read_file(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise GraderError(f"{path} {'is not a file' if path.exists() else 'does not exist'}. Check the path.")
        check_size(path.name, path.stat().st_size, FILE_BYTES)
        return path.read_bytes()
    except OSError as error:
        raise GraderError(f"{path} cannot be opened: {error.strerror}. Check its permissions.") from error
