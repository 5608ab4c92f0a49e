"""The files inside folders and zips, and what Canvas's and Moodle's names for them say.

Zips are read in memory, so a member's name never reaches the file system.
"""

import io
import os
import re
import unicodedata
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO

from grader.errors import GraderError
from grader.exchange import limits
from grader.exchange.identity import Identity
from grader.exchange.spreadsheets import ZIP_ERRORS, ZIP_SIGNATURES, is_workbook
from grader.exchange.submissions.model import Skipped, Unusable, Upload

Found = Upload | Unusable | Skipped

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_")
# The vowel signs of Hindi and Thai are not letters to `\w`.
_CANVAS = re.compile(r"(?P<name>[^\W\d](?:\w|[^\0-\x7f])*?)(?P<late>_LATE)?_(?P<id>\d+)_(?:\d+_.|(?:text|link)\.html$)")
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_")
_CLUTTER = re.compile(r"\.DS_Store|\._.*|~\$.*|\.~lock\..*|Thumbs\.db|desktop\.ini|__MACOSX|\.git.*", re.IGNORECASE)
_ZIPPED_DOCUMENTS = {".docx", ".pptx", ".odt", ".odp", ".pages", ".numbers", ".xlsx", ".xlsb", ".ods"}
_PILES = {".pdf", ".tif", ".tiff"}
_UTF8_NAMES = 0x800
_STORE = "assignment.db"
_OURS = {_STORE, f"{_STORE}-journal", ".lock", ".ledger.lock", "form-questions.txt"}
_OURS |= {"backups", "edited", "handed-in", "keys", "print", "results"}


@dataclass
class _Allowance:
    """Shared by a zip and all the zips inside it."""

    size: int
    files: int


def find_uploads(path: Path, passed_over: Mapping[Path | str, str]) -> Iterator[Found]:
    whole = Path(os.path.abspath(path))  # noqa: PTH100 (resolving a link would change the name)
    yield from _walk(path, whole.name, whole.parent.name, passed_over)


def _walk(path: Path, source: str, folder: str, passed_over: Mapping[Path | str, str]) -> Iterator[Found]:
    source = source.encode(errors="replace").decode()
    about = _named(f"{folder}/{source}", source)
    try:
        if _CLUTTER.fullmatch(path.name):
            yield Skipped(source, "a system file")
        elif reason := passed_over.get(path.resolve()) or _why_ours(path.name, (path.parent / _STORE).is_file()):
            yield Skipped(source, reason)
        elif path.is_dir():
            children = sorted(path.iterdir())
            if not children:
                yield Skipped(source, "an empty folder")
            for child in children:
                if child.is_symlink() and child.is_dir():
                    yield Skipped(f"{source}/{child.name}", "a link to a folder, which is not followed")
                else:
                    yield from _walk(child, f"{source}/{child.name}", folder, passed_over)
        elif path.suffix.lower() == ".zip" and zipfile.is_zipfile(path):
            # A class's download may be far larger than any one file in it.
            with path.open("rb") as stream:
                yield from _unzip(stream, about, 1, None)
        elif path.suffix.lower() in _PILES and path.stat().st_size > limits.FILE_BYTES:
            limits.check_size(path.name, path.stat().st_size, limits.SCAN_BYTES)
            yield replace(about, file=path.absolute())
        else:
            content = limits.read_file(path)
            yield from _open(replace(about, content=content, file=path.absolute() if content else None), 0, None)
    except GraderError as error:
        yield about.unusable(str(error))
    except OSError as error:
        yield about.unusable(f"it cannot be opened: {error.strerror}")


def _why_ours(name: str, is_in_assignment_folder: bool) -> str:
    return "written by grader" if is_in_assignment_folder and name in _OURS else ""


def _open(upload: Upload, depth: int, allowance: _Allowance | None) -> Iterator[Found]:
    zipped = upload.content.startswith(ZIP_SIGNATURES)
    if zipped and upload.suffix not in _ZIPPED_DOCUMENTS and not is_workbook(upload.content):
        yield from _unzip(io.BytesIO(upload.content), upload, depth + 1, allowance)
    else:
        yield upload


def _unzip(stream: IO[bytes], about: Upload, depth: int, allowance: _Allowance | None) -> Iterator[Found]:
    allowance = allowance or _Allowance(limits.ZIP_UNPACKED_BYTES, limits.ZIP_FILES)
    try:
        archive = zipfile.ZipFile(stream)
    except ZIP_ERRORS:
        yield about.unusable("the zip is damaged. Download it again")
        return
    members = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
    allowance.files -= len(members)
    allowance.size -= sum(member.file_size for member in members)
    if depth > limits.ZIP_DEPTH or allowance.files < 0 or allowance.size < 0:
        yield about.unusable(
            f"the zip is over a limit ({limits.ZIP_FILES:,} files, "
            f"{limits.ZIP_UNPACKED_BYTES // limits.MEGABYTE:,} MB unpacked, "
            f"zips nested {limits.ZIP_DEPTH} deep). Give its contents in smaller parts"
        )
        return
    if not members:
        yield about.unusable("the zip is empty")
    homes = {place.parent for member in members if (place := PurePosixPath(_member_name(member))).name == _STORE}
    for member in members:
        name = _member_name(member)
        source = f"{about.source}/{name}"
        if any(map(_CLUTTER.fullmatch, name.split("/"))):
            yield Skipped(source, "a system file")
            continue
        place = PurePosixPath(name)
        if reason := next(
            filter(None, (_why_ours(each.name, each.parent in homes) for each in (place, *place.parents))), ""
        ):
            yield Skipped(source, reason)
            continue
        upload = _named(source, source)
        try:
            limits.check_size(source, member.file_size, limits.FILE_BYTES)
            with archive.open(member) as packed:
                # Asking for the declared size bounds the work where the declaration is false.
                content = packed.read(member.file_size + 1)
        except GraderError as error:
            yield upload.unusable(str(error))
        except ZIP_ERRORS:
            yield upload.unusable("it is damaged or locked with a password. Unpack the zip yourself")
        else:
            yield from _open(replace(upload, content=content), depth, allowance)


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_NAMES:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _named(path: str, source: str) -> Upload:
    """An upload yet to be read. The outermost LMS name counts, since students choose the inner ones."""
    place = PurePosixPath(unicodedata.normalize("NFC", path))
    identity = Identity(file_names=(place.stem, place.parent.name.removesuffix(".zip")))
    for part in place.parts:
        if moodle := _MOODLE.match(part):
            return Upload(
                source, b"", replace(identity, moodle_id=moodle["id"], uploader=moodle["name"]), False, is_from_lms=True
            )
        if anonymous := _CANVAS_ANONYMOUS.match(part):
            return Upload(source, b"", identity, bool(anonymous["late"]), is_from_lms=True)
        if "." in part and (canvas := _CANVAS.match(part)) and not _is_dated(part):
            identity = replace(identity, canvas_id=canvas["id"], uploader=canvas["name"])
            return Upload(source, b"", identity, bool(canvas["late"]), is_from_lms=True)
    return Upload(source, b"", identity, False)


def _is_dated(name: str) -> bool:
    """`scan_2025_09_15.pdf` and `IMG_20250915_101500_1.pdf` only look like Canvas's names."""
    return re.search(r"^[^_]*_(?:20\d\d_\d\d?_|20\d\d[01]\d[0-3]\d_\d{6}_|\d\d?_\d\d?_)", name) is not None
