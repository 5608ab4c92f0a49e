"""The assignment folder. It knows which files are ours, and never overwrites what someone else wrote."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import count
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from grader.errors import GraderError
from grader.files import replacing
from grader.store.connecting import BACKUP, DATABASE, Mode, open_store, restoring
from grader.store.database import Store
from grader.store.records import Memo, Printing, Written

TEMPLATE = "responses-template.csv"
NEW_TEMPLATE = "responses-template-new.csv"
REVIEW = "results/review.csv"
KEPT = "handed-in"  # scans and attachments, which the store knows only by name
_HOME = "home"  # the memo that says where the folder was built
_FILES_A_COMMIT = 50
_POLL_SECONDS = 0.005
_OURS = ("sheets", "keys", "print", "results", TEMPLATE, "form-questions.txt")


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Folder:
    def __init__(self, path: Path, store: Store, ledger_lock: BaseFileLock | None) -> None:
        """Without the lock, nothing is written."""
        self.path, self.store, self.is_trial = path, store, ledger_lock is None
        self._ledger_lock = ledger_lock
        self._unsaved: list[Written] = []
        self._printings: list[Printing] = []
        self.notes: list[str] = []  # for the user, when the command ends

    @cached_property
    def _written(self) -> dict[str, Written]:
        return {each.path: each for each in self.store.all(Written)}

    @contextmanager
    def ledger_open_to_others(self) -> Iterator[None]:
        """For long work that adds nothing to the ledger, such as printing: students can hand in meanwhile."""
        self._save()
        if self._ledger_lock:
            self._ledger_lock.release()
        try:
            yield
        finally:
            if self._ledger_lock:
                self._ledger_lock.acquire(poll_interval=_POLL_SECONDS)
            self.store.forget_undos()
            self._save()

    def _save(self) -> None:
        self.store.put(self._printings)
        self._printings.clear()
        self.store.put(self._unsaved)
        self._unsaved.clear()
        self.store.commit()

    def remember(self, printing: Printing) -> None:
        """Call it before writing the file that shows it. The two are then committed together."""
        self._printings.append(printing)

    def is_copy(self) -> bool:
        """The folder that it was built as is still there. One that has only been moved is no copy."""
        original = Path(self.store.memo(_HOME) or self.path) / DATABASE
        try:
            return not original.samefile(self.path / DATABASE)
        except OSError:
            return False

    def settle(self) -> None:
        """From now on, this is the original."""
        self.store.put([Memo(_HOME, str(self.path.resolve()).encode(errors="replace").decode())])

    def is_current(self, name: str, inputs: str) -> bool:
        return self.inputs(name) == inputs and (self.path / name).is_file()

    def inputs(self, name: str) -> str | None:
        return self._written[name].inputs if name in self._written else None

    def fingerprint(self, name: str) -> str:
        return self._written[name].content

    def is_edited(self, name: str) -> bool:
        path, written = self.path / name, self._written.get(name)
        return path.is_file() and (written is None or file_digest(path) != written.content)

    def read(self, name: str) -> bytes:
        """A file exactly as we wrote it."""
        if name not in self._written or not (self.path / name).is_file():
            raise GraderError(f"{self.path / name} is missing")
        content = (self.path / name).read_bytes()
        if hashlib.sha256(content).hexdigest() != self._written[name].content:
            raise GraderError(f"{self.path / name} is not as it was written")
        return content

    def intact(self, name: str, inputs: str | None = None) -> bytes | None:
        """The file, if it is as we wrote it, and from these inputs. No other file's record is read."""
        written, path = self.store.get(Written, name), self.path / name
        content = path.read_bytes() if written and inputs in (None, written.inputs) and path.is_file() else b""
        return content if written and hashlib.sha256(content).hexdigest() == written.content else None

    def write(self, name: str, content: bytes | Callable[[Path], None], inputs: str = "") -> None:
        """`content` may be a function that writes to the path it is given."""
        if self.is_trial:
            return
        with replacing(self.path / name) as scratch:
            scratch.write_bytes(content) if isinstance(content, bytes) else content(scratch)
            written = Written(name, inputs, file_digest(scratch))
            if self.is_edited(name) and file_digest(self.path / name) != written.content:
                self._set_aside(name)
        self._written[name] = written
        if self._ledger_lock and self._ledger_lock.is_locked:
            self.store.put([written])
        else:
            self._unsaved.append(written)  # an open transaction would keep the others waiting
        if len(self._written) % _FILES_A_COMMIT == 0:
            self._save()  # so that an interrupted command need not start over

    def adopt(self, name: str) -> None:
        """What a person wrote in this file has been recorded, so it may be replaced."""
        self._written[name] = Written(name, "", file_digest(self.path / name))
        self.store.put([self._written[name]])

    def remove(self, name: str) -> None:
        """An outdated file must not pass for a current one."""
        if self.is_trial or name not in self._written:
            return
        if self.is_edited(name):
            self._set_aside(name)
        (self.path / name).unlink(missing_ok=True)
        del self._written[name]
        self.store.delete(Written, name)

    def written_in(self, folder: str) -> list[str]:
        return [name for name in self._written if name.startswith(f"{folder}/")]

    def _set_aside(self, name: str) -> None:
        # Out of its own folder, since a filled-in sheet holds answers.
        path = self.path / name
        places = (self.path / "edited" / path.with_stem(f"{path.stem}-{n}").name for n in count(1))
        aside = next(each for each in places if not each.exists())
        aside.parent.mkdir(exist_ok=True)
        path.rename(aside)
        self.notes.append(f"{name} had been changed, so that copy is kept as edited/{aside.name}.")


def kept_name(content: bytes, suffix: str) -> str:
    return f"{hashlib.sha256(content).hexdigest()[:32]}{suffix}"


def keep(folder: Path, content: bytes, suffix: str) -> str:
    """Puts a scan or an attachment among the kept files, for good, and returns its name there."""
    name = kept_name(content, suffix)
    if not (folder / KEPT / name).is_file():
        with replacing(folder / KEPT / name) as scratch, scratch.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    return name


@contextmanager
def open_folder(
    path: Path, mode: Mode, *, may_create: bool = False, on_wait: Callable[[], None] = lambda: None
) -> Iterator[Folder]:
    """One command at a time changes a folder. A reader or a trial writes nothing, and waits for no command.

    To `append` takes only the ledger, which a command lets go of during its long steps.
    """
    taken = [name for name in (*_OURS, BACKUP) if (path / name).exists()]
    if not (path / DATABASE).is_file():
        if BACKUP in taken or (taken and not may_create):
            raise GraderError(f"{path / DATABASE} is missing. {restoring(path)}")
        if not may_create:
            raise GraderError(f"{path} is not an assignment folder: it has no {DATABASE}. Name the --out of a build.")
        if path.is_file() or taken:
            what = "is a file" if path.is_file() else f"already holds {', '.join(taken)}"
            raise GraderError(f"{path} {what}, which grader did not write. Choose a new folder for --out.")
    try:
        with ExitStack() as stack:
            if mode == "write":
                path.mkdir(parents=True, exist_ok=True)
                stack.enter_context(_locked(path / ".lock", on_wait))
                _remove_leftovers(path)
            is_writer = mode in ("write", "append")
            lock = stack.enter_context(_locked(path / ".ledger.lock", lambda: None)) if is_writer else None
            # An empty store beside our files has lost its contents, and must not be filled with other data.
            yield Folder(path, stack.enter_context(open_store(path, mode, may_create and not taken)), lock)
    except OSError as error:
        remedy = "Close it in other programs" if isinstance(error, PermissionError) else "Put that right"
        raise GraderError(
            f"{error.filename2 or error.filename or path}: {error.strerror or error}. {remedy} and run the command "
            "again; nothing that was recorded is lost."
        ) from None


@contextmanager
def _locked(path: Path, on_wait: Callable[[], None]) -> Iterator[BaseFileLock]:
    lock = FileLock(path)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        on_wait()
        lock.acquire(poll_interval=_POLL_SECONDS)
    try:
        yield lock
    finally:
        lock.release()


def _remove_leftovers(path: Path) -> None:
    """Those of a command that was killed."""
    for folder in ("", "sheets", "keys", "print", "results", "results/feedback", "backups"):
        for leftover in (path / folder).glob(".*.[0-9]*.part"):
            leftover.unlink()
