"""Commands for marking, and for a person's decisions about marks."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import grader
from grader.cli.console import (
    Columns,
    Folder,
    NoPdf,
    SpecFile,
    StudentId,
    column_names,
    counted,
    progress_bars,
    say,
    say_notes,
)
from grader.errors import GraderError

if TYPE_CHECKING:
    from grader.documents.results import Grades, Intake

DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would change, and write nothing.")]
Question = Annotated[str, typer.Argument(metavar="QUESTION", help="Such as 1c or line.b1.")]
_LISTED = 8


def grade(
    folder: Folder,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Tables, PDFs, folders, zips, or review.csv."),
    ] = None,
    no_pdf: NoPdf = False,
    dry_run: DryRun = False,
    solutions: Annotated[
        bool | None,
        typer.Option("--solutions/--withhold-solutions", help="In feedback. By default, once all deadlines are past."),
    ] = None,
    date_order: Annotated[Literal["dmy", "mdy"] | None, typer.Option(help="For dates such as 01/02/2027.")] = None,
    received: Annotated[str | None, typer.Option(metavar="TIME", help="When files without a time came in.")] = None,
    column: Columns = None,
) -> None:
    """Record submissions, and mark all that is recorded."""
    with progress_bars() as progress:
        grades = grader.grade(
            folder, files or (), pdf=not no_pdf, dry_run=dry_run, solutions=solutions, date_order=date_order,
            received=received, columns=column_names(column), progress=progress,
        )  # fmt: skip
    if files or grades.intake.decisions:
        _say_intake(grades.intake)
    _say_results(grades, dry_run)


def regrade(folder: Folder, spec: SpecFile, no_pdf: NoPdf = False, dry_run: DryRun = False) -> None:
    """Mark again by a corrected spec, and list what changes."""
    with progress_bars() as progress:
        grades = grader.grade(folder, spec=spec, pdf=not no_pdf, dry_run=dry_run, progress=progress)
    if not grades.changes:
        say("No score changes.")
    _say_results(grades, dry_run)


def override(
    folder: Folder,
    student: StudentId,
    question: Question,
    points: Annotated[str | None, typer.Argument(metavar="POINTS")] = None,
    comment: Annotated[str, typer.Option(help="The student reads this.")] = "",
    undo: Annotated[bool, typer.Option("--undo", help="Take the override back.")] = False,
) -> None:
    """Set the points for one answer."""
    if undo == (points is not None):
        raise GraderError("Give either the points, or --undo.")
    grader.override(folder, student, question, points, comment)
    _mark_again(folder)


def assign(
    folder: Folder,
    item: Annotated[str, typer.Argument(help="Its item in review.csv, such as S12, or the id as it was typed.")],
    student: Annotated[str, typer.Argument(help="Whose it is, or accept, or ignore.")],
) -> None:
    """Decide on a submission that is held for review."""
    grader.assign(folder, item, student)
    _mark_again(folder)


def void(
    folder: Folder,
    question: Question,
    give: Annotated[bool, typer.Option("--give", help="Give its points to everyone instead.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Mark it as usual again.")] = False,
) -> None:
    """Take a question out of the total, or give it to everyone."""
    grader.rule(folder, question, None if undo else "full" if give else "void")
    _mark_again(folder)


def extend(
    folder: Folder,
    student: StudentId,
    due: Annotated[str, typer.Argument(help="Such as '2027-01-20 17:00'.")],
) -> None:
    """Give one student a later deadline."""
    grader.extend(folder, student, due)
    _mark_again(folder)


def _mark_again(folder: Path) -> None:
    say("Recorded. Marking again.")
    with progress_bars() as progress:
        _say_results(grader.grade(folder, pdf=None, progress=progress), False)


def _say_intake(intake: "Intake") -> None:
    counts = {
        "recorded": intake.recorded,
        "already recorded": intake.repeated,
        "held for review": intake.held,
        "skipped": len(intake.skipped),
    }
    say("Rows and files: " + ", ".join(f"{count:,} {what}" for what, count in counts.items()) + ".")
    for line in intake.skipped[:_LISTED]:
        say(f"  skipped {line}")
    if len(intake.skipped) > _LISTED:
        reasons = Counter(line.rpartition(": ")[2] for line in intake.skipped[_LISTED:])
        say("  and " + ", ".join(f"{count:,} more ({reason})" for reason, count in reasons.items()))
    if intake.decisions:
        say(f"Applied {counted(intake.decisions, 'decision')} from the review file.")


def _say_results(grades: "Grades", is_dry: bool) -> None:
    say_notes(grades.notes)
    if grades.changes:
        say(f"{counted(len(grades.changes), 'score')} {'would change' if is_dry else 'changed'}:")
    for change in grades.changes:
        say(f"  {change.student.title}: {change.before} -> {'no score' if change.after is None else change.after}")
    statuses = Counter(each.status for each in grades.students)
    scores = [each.score for each in grades.students if each.score is not None]
    mean = f" The mean is {sum(scores) / len(scores):.1f} of {grades.students[0].max_score}." if scores else ""
    listed = ", ".join(f"{statuses[status]:,} {status}" for status in ("complete", "incomplete", "missing"))
    say(f"{counted(len(grades.students), 'student')}: {listed}.{mean}")
    results = grades.folder / "results"
    if grades.review:
        say(f"{counted(len(grades.review), 'item')} for you in {results / 'review.csv'}")
        for item in [each for each in grades.review if each.kind == "submission"][:_LISTED]:
            say(f"  {item.item} {item.reason.partition(' Under assign_to')[0].partition(' Once it is')[0]}")
    say(
        "This was a dry run: nothing was written."
        if is_dry
        else f"See {results / 'grades.csv'} and {results / 'report.html'}"
    )
