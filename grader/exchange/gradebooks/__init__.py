"""Scores in the form that each system imports, starting from the instructor's own export."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal

from grader.errors import GraderError
from grader.exchange.gradebooks import blackboard, brightspace, canvas, moodle
from grader.exchange.gradebooks.common import Transfer, match_entries
from grader.exchange.matching import Directory
from grader.exchange.roster import read_class_list

SYSTEMS = {
    "canvas": canvas.write,
    "moodle": moodle.write,
    "blackboard": blackboard.write,
    "brightspace": brightspace.write,
}


@dataclass(frozen=True, slots=True)
class Gradebook:
    content: bytes  # always CSV
    written: dict[str, str]  # grades by student id
    unmatched: list[str]  # ids of scored students whom the export lacks or cannot identify
    notes: list[str]
    present: dict[str, str]  # the grades that the export had already


def write_gradebook(
    system: str,
    export: bytes,
    export_name: str,
    scores: Mapping[str, str],
    directory: Directory,
    *,
    title: str,
    max_score: str,
    column: str | None = None,
    columns: Mapping[str, str] = {},
    exported: Mapping[str, Collection[str]] | None = None,
) -> Gradebook:
    """`column` is the grade column to fill, and `columns` names other headings, as for a roster.

    `exported` has the grades that each student was given before. Any other in Moodle's worksheet is then kept.
    """
    if system not in SYSTEMS:
        raise GraderError(f"There is no gradebook format {system!r}. Use one of {', '.join(SYSTEMS)}.")
    listed = read_class_list(export, export_name, columns)
    scores = {student_id: score for student_id, score in scores.items() if score}
    entries = [entry for entry in match_entries(listed, directory) if entry.student_id in scores]
    if scores and not entries:
        raise GraderError(
            f"None of the students with a score is in {export_name}. Check that it is this course's export, "
            "and that it shares an id, login or email with the roster."
        )
    transfer = Transfer(listed, entries, scores, title, Decimal(max_score), column, exported)
    content = SYSTEMS[system](transfer)
    found = {entry.student_id for entry in transfer.entries}
    return Gradebook(
        content, transfer.written, [key for key in scores if key not in found], transfer.notes, transfer.present
    )
