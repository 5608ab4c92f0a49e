"""`log` and `undo`."""

from dataclasses import replace

from grader.api.opening import StrPath, open_assignment
from grader.api.publishing import publish
from grader.api.result_files import write_results
from grader.api.taking_in import take_edits
from grader.course import ledger
from grader.documents.results import Grades, Intake, LogEntry
from grader.store.records import Change
from grader.workers import Progress, Workers, no_progress


def log(folder: StrPath, *, progress: Progress = no_progress) -> list[LogEntry]:
    """Every change, oldest first, with what it did to scores."""
    with open_assignment(folder, "trial") as assignment, Workers(progress) as workers:
        ledger.score_last_change(assignment, workers)
        return ledger.log(assignment)


def undo_at_desk(folder: StrPath, number: int, by: str) -> None:
    """Like `undo`, but it leaves results/ to the next `grade`, and so waits for no command."""
    with open_assignment(folder, "append", author=by) as assignment, Workers() as workers:
        are_sheets_stale = ledger.undo(assignment, number, workers)
        ledger.score_last_change(assignment, workers)
        assignment.store.commit()
    if are_sheets_stale:
        with open_assignment(folder, shows_notes=False) as assignment, Workers() as workers:
            publish(assignment, workers, None)


def back_up(folder: StrPath) -> None:
    """Every command that writes ends with a backup, but what comes through the server does not."""
    with open_assignment(folder, shows_notes=False):
        pass


def undo(
    folder: StrPath,
    number: int | None = None,
    *,
    pdf: bool | None = None,
    progress: Progress = no_progress,
    workers: int | None = None,
) -> Grades:
    """Reverse the last change, or the one with this number, and bring the folder's files up to date.

    That is a change itself, so it can be undone in turn. `pdf=None` writes the PDFs that the folder has had so far.
    """
    with open_assignment(folder, progress=progress) as assignment, Workers(progress, workers) as pool:
        intake = Intake()
        number = ledger.change_to_undo(assignment) if number is None else number
        take_edits(assignment, pool, intake)
        if ledger.undo(assignment, number, pool):
            publish(assignment, pool, pdf)
        undone, last = assignment.store.get(Change, number), assignment.store.highest(Change, "number")
        assert undone
        assignment.note(f"Change {number} ({undone.what}) is undone. {assignment.command('undo', last)} restores it.")
        grades = write_results(assignment, intake, pool, pdf)
        return replace(grades, changes=ledger.log(assignment)[-1].effects)  # also the scores that come back
