"""Opening an assignment folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from grader.course.assignment import Assignment
from grader.errors import GraderError
from grader.store.connecting import BACKUP, DATABASE, KEPT_BACKUP, Mode
from grader.store.folder import Folder, open_folder
from grader.store.records import Memo
from grader.workers import Progress, no_progress

StrPath = str | PathLike[str]


class OpenAssignment(Assignment):
    """An assignment with the folder around it."""

    def __init__(self, folder: Folder, mode: Mode) -> None:
        super().__init__(folder.store, str(folder.path), folder.notes, mode)
        self.folder = folder


@contextmanager
def open_assignment(
    path: StrPath,
    mode: Mode = "write",
    *,
    may_create: bool = False,
    shows_notes: bool = True,
    progress: Progress = no_progress,
    author: str = "",
) -> Iterator[OpenAssignment]:
    def on_wait() -> None:
        progress("Waiting for another command to finish with this folder", 0, 1)

    with open_folder(Path(path), mode, may_create=may_create, on_wait=on_wait) as folder:
        folder.store.author = author
        if not may_create and not folder.store.fact("spec"):
            raise GraderError(f"Nothing has been issued in {path} yet. Run the same build again, to the end.")
        if mode == "write" and shows_notes and (kept := folder.store.memo(KEPT_BACKUP)):
            backup = (folder.path / BACKUP).with_name(kept)
            folder.notes.append(
                f"The backup held changes that {DATABASE} lacks, so it is kept as {backup}. "
                f"If an older {DATABASE} was copied here by mistake, copy that file over it."
            )
            folder.store.delete(Memo, KEPT_BACKUP)
        yield OpenAssignment(folder, mode)
