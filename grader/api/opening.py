"""Opening an assignment folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from grader.course.assignment import Assignment
from grader.errors import GraderError
from grader.store.folder import open_folder
from grader.workers import Progress, no_progress

StrPath = str | PathLike[str]


@contextmanager
def open_assignment(
    path: StrPath, *, may_create: bool = False, is_trial: bool = False, progress: Progress = no_progress
) -> Iterator[Assignment]:
    def on_wait() -> None:
        progress("Waiting for another command to finish with this folder", 0, 1)

    with open_folder(Path(path), may_create=may_create, is_trial=is_trial, on_wait=on_wait) as folder:
        if not may_create and not folder.store.fact("spec"):
            raise GraderError(f"Nothing has been issued in {path} yet. Run `grader build` to the end.")
        yield Assignment(folder)
