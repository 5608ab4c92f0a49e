"""Each student's feedback PDF, and whether it shows the worked solutions."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from grader.api.opening import OpenAssignment
from grader.api.publishing import glyph_notes, paper_inputs
from grader.course.release import given_solutions
from grader.digests import digest
from grader.documents.layout import Handout, Layout
from grader.documents.papers import Papers, Pictures, printer
from grader.documents.results import StudentResult
from grader.errors import GraderError
from grader.render.printer import require_pango
from grader.store.folder import KEPT
from grader.workers import Workers

if TYPE_CHECKING:
    from PIL.Image import Image

FEEDBACK = "results/feedback"
_PICTURES = (".jpg", ".jpeg", ".png")
_log = logging.getLogger("grader")


def feedback_inputs(layout: Layout, handout: Handout, result: StudentResult, with_solutions: bool) -> str:
    marks = [(m.submitted, m.points, m.max_points, m.verdict, m.note, bool(m.review), m.files) for m in result.marks]
    return digest(paper_inputs(layout, handout), result.student, result.status, marks, with_solutions)


def write_feedback(assignment: OpenAssignment, results: Sequence[StudentResult], workers: Workers, pdf: bool) -> None:
    folder, layout = assignment.folder, assignment.layout
    if folder.is_trial or not (pdf or folder.written_in(FEEDBACK)):
        return
    solved = given_solutions(assignment)
    marked = [(assignment.handouts[each.student.id], each) for each in results if each.score is not None]
    inputs = {
        handout.file(FEEDBACK): feedback_inputs(layout, handout, each, each.student.id in solved)
        for handout, each in marked
    }
    for name in folder.written_in(FEEDBACK):
        if folder.inputs(name) != inputs.get(name):
            folder.remove(name)
    stale = [pair for pair in marked if pdf and not folder.is_current(name := pair[0].file(FEEDBACK), inputs[name])]
    if stale:
        require_pango()
    missing: set[str] = set()
    printed = workers.map(
        "Printing feedback",
        partial(_print, folder.path, layout),
        [(*pair, pair[0].student.id in solved) for pair in stale],
        0.05,
        lambda _: None,
    )
    with folder.ledger_open_to_others():
        for (handout, _), outcome in zip(stale, printed, strict=True):
            if outcome is None:
                assignment.note(f"The feedback for {handout.student.title} could not be printed.")
                continue
            content, glyphs = outcome
            folder.write(handout.file(FEEDBACK), content, inputs[handout.file(FEEDBACK)])
            missing |= glyphs
    folder.notes += glyph_notes(missing)
    if pdf and solved and (waiting := sum(each.student.id not in solved for _, each in marked)):
        assignment.note(f"Feedback withholds the worked solutions from {waiting:,} student(s) who can still hand in.")
    elif pdf and marked and not solved:
        assignment.note(
            f"Feedback withholds the worked solutions. {assignment.command('grade', '--solutions')} shows them."
        )


def _print(folder: Path, layout: Layout, marked: tuple[Handout, StudentResult, bool]) -> tuple[bytes, set[str]] | None:
    press, (handout, result, with_solutions) = printer(layout.spec), marked
    try:
        paper = Papers(layout, handout).feedback(result, with_solutions, _pictures(folder, result))
    except Exception:  # what kept one student from being marked must not cost the class its feedback
        _log.exception("The feedback for %s could not be put together.", handout.student.id)
        return None
    return press.pdf(paper), press.missing_glyphs


def _pictures(folder: Path, result: StudentResult) -> Pictures:
    """An attachment that is no image, or a file that has been lost, is left out."""
    shown = [(mark.label, name) for mark in result.marks for name in mark.files if name.lower().endswith(_PICTURES)]
    pictures: dict[str, tuple[Image, ...]] = {}
    for label, name in shown:
        from grader.scan.images import page_images

        with suppress(OSError, GraderError):
            pictures[label] = (*pictures.get(label, ()), *page_images((folder / KEPT / name).read_bytes(), 1))
    return pictures
