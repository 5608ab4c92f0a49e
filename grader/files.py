"""Reading text and writing whole files."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def decode(raw: bytes) -> str | None:
    """The text of a file as people save it, or None where it is not text."""
    from charset_normalizer import from_bytes

    # The default call misreads short Windows-1252 files, so it is told which encodings occur.
    readings = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    # It ranks by how much a reading looks like language, which UTF-8 numbers with a real minus sign do not.
    best = min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset, default=None)
    return None if best is None else str(best)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}{threading.get_ident()}.part")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)
