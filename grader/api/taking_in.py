"""Reading what comes back: the files that are named, and those of ours that were filled in where they lie."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from grader.api.opening import OpenAssignment
from grader.course import time_columns
from grader.course.intake import Batch, Recorder
from grader.course.ledger import recording, score_last_change
from grader.course.markers import ReviewReturn
from grader.course.scans import ScannedFile
from grader.documents.results import Intake
from grader.exchange.review_file import read_review
from grader.exchange.submissions import QuestionName, ReadOptions, Unusable, read_submissions
from grader.scan.model import INSTALL, is_installed
from grader.store.folder import NEW_TEMPLATE, REVIEW, TEMPLATE, file_digest
from grader.store.records import Issue, Label, Memo
from grader.workers import Workers


def take_edits(assignment: OpenAssignment, workers: Workers, intake: Intake, named: Sequence[Path] = ()) -> bool:
    """Records, as a change of its own, what was typed into review.csv or a template. Returns whether anything was."""
    folder, given = assignment.folder, {path.resolve() for path in named}
    edited = [
        folder.path / name
        for name in (REVIEW, TEMPLATE, NEW_TEMPLATE)
        if folder.is_edited(name)
        and (folder.path / name).resolve() not in given
        and assignment.store.memo(f"read {name}") != file_digest(folder.path / name)
    ]
    if not edited:
        return False
    names = " and ".join(path.name for path in edited)
    skipped = len(intake.skipped)
    with recording(assignment, f"read {names}, as filled in", workers):
        take_files(assignment, edited, intake, workers)
    del intake.skipped[skipped:]  # a template's empty rows
    assignment.note(f"{names} had been filled in, and was read.")
    return True


def take_files(
    assignment: OpenAssignment,
    paths: Sequence[Path],
    intake: Intake,
    workers: Workers,
    *,
    columns: Mapping[str, str] = {},
    date_order: Literal["dmy", "mdy"] | None = None,
    received: datetime | None = None,
) -> None:
    """Review files are applied first, as they speak of what was there before."""
    folder, spec = assignment.folder, assignment.layout.spec
    submissions = [path for path in paths if not _take_review(assignment, path, intake, workers)]
    options = ReadOptions(
        columns,
        date_order,
        zone=spec.zone or datetime.now().astimezone().tzinfo,
        need_times=spec.deadline is not None,
        due=spec.deadline.time if spec.deadline and spec.deadline.penalty else None,
        time_columns=time_columns.known_columns(assignment) if submissions else {},
        passed_over=_passed_over(assignment, submissions) if submissions else {},
        issued_sheet=lambda code: _issued_sheet(assignment, code),
    )
    names = _question_names(assignment)
    given = [word for role, heading in columns.items() for word in ("--column", f"{role}={heading}")]
    given += ["--date-order", date_order] if date_order else []
    with TemporaryDirectory(prefix="grader-") as spool:
        options = replace(options, spool=Path(spool) if is_installed() else None)
        batches = [Batch([str(path), *given], list(read_submissions([path], names, options))) for path in submissions]
        batches = _with_scans(assignment, batches, Path(spool), workers)
    Recorder(assignment, received, intake).record(batches)
    # After an undo, a file is read again only if it is named or changed.
    for name in (REVIEW, TEMPLATE, NEW_TEMPLATE):
        own = (folder.path / name).resolve()
        if own.is_file() and any(
            own.is_relative_to(path.resolve()) for path in paths if name != REVIEW or path.is_file()
        ):
            assignment.store.put([Memo(f"read {name}", file_digest(own))])


def _with_scans(assignment: OpenAssignment, batches: list[Batch], spool: Path, workers: Workers) -> list[Batch]:
    """Scans and photos are read, and leave the items."""
    papers = [item for batch in batches for item in batch.items if isinstance(item, Unusable) and item.is_paper]
    if not any(item.paper for item in papers):
        assignment.notes += [INSTALL] if papers else []
        return batches
    from grader.api.piles import read_piles

    # This is long, so students can hand in meanwhile, unless a part of this change is written already.
    is_begun = assignment.store.is_change_logged
    with nullcontext() if is_begun else assignment.folder.ledger_open_to_others():
        read = dict(zip(map(id, papers), read_piles(assignment, papers, spool, workers), strict=True))
    if not is_begun:
        score_last_change(assignment, workers)
        assignment.store.renumber_change()
    found = []
    for batch in batches:
        items = [read.get(id(item), item) for item in batch.items]
        scans = [each for each in items if isinstance(each, ScannedFile)]
        found.append(Batch(batch.arguments, [each for each in items if not isinstance(each, ScannedFile)], scans))
    return found


def _take_review(assignment: OpenAssignment, path: Path, intake: Intake, workers: Workers) -> bool:
    rows = read_review(path)
    if rows is None:
        return False
    is_in_place, refused = path.resolve() == (assignment.folder.path / REVIEW).resolve(), len(intake.refused)
    ReviewReturn(assignment, REVIEW if is_in_place else str(path.resolve()), is_in_place, intake, workers).apply(rows)
    # Otherwise it holds something that the ledger does not, and is set aside rather than replaced.
    if is_in_place and len(intake.refused) == refused and any(row.cells.points or row.cells.assign_to for row in rows):
        assignment.folder.adopt(REVIEW)
    return True


def _question_names(assignment: OpenAssignment) -> list[QuestionName]:
    layout, known = assignment.layout, assignment.store.all(Label)
    former = [each for each in known if each.question not in layout.labels]
    return [
        QuestionName(question.name, label, tuple(each.question for each in former if each.label == label))
        for question in layout.questions
        if (label := layout.labels[question.name])
    ]


def _passed_over(assignment: OpenAssignment, named: Sequence[Path]) -> dict[Path | str, str]:
    """Our own files are no submissions. A key is known by its bytes, wherever it has been copied to."""
    folder, home = assignment.folder, assignment.folder.path.resolve()
    inputs = [*assignment.sources.held.values(), assignment.store.fact("roster", b"")]
    found: dict[Path | str, str] = {
        hashlib.sha256(each).hexdigest(): "the spec or the roster" for each in inputs if each
    }
    found |= {folder.fingerprint(name): "a key, not a submission" for name in folder.written_in("keys")}
    found |= {folder.fingerprint(name): "as it was made for the printer" for name in folder.written_in("print")}
    if any(home.is_relative_to(path.resolve()) or path.resolve().is_relative_to(home / "sheets") for path in named):
        found |= {
            home / name: "as it was handed out" for name in folder.written_in("sheets") if not folder.is_edited(name)
        }
    return found


def _issued_sheet(assignment: OpenAssignment, code: str) -> bytes | None:
    for issue in assignment.store.where(Issue, "code", code):
        name = assignment.handout(issue.student).file("sheets")
        if (assignment.folder.path / name).is_file() and not assignment.folder.is_edited(name):
            return assignment.folder.read(name)
    return None
