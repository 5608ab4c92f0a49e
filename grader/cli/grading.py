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
from grader.commands import command
from grader.errors import GraderError

if TYPE_CHECKING:
    from grader.documents.results import Grades, Intake, ScoreChange

DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would change, and write nothing.")]
Question = Annotated[str, typer.Argument(metavar="QUESTION", help="Such as 1c or line.b1.")]
_LISTED = 8


def grade(
    folder: Folder,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Tables, PDFs, scans, photos, folders, zips, or review.csv."),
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
            folder,
            files or (),
            pdf=not no_pdf,
            dry_run=dry_run,
            solutions=solutions,
            date_order=date_order,
            received=received,
            columns=column_names(column),
            progress=progress,
        )
    if files or grades.intake.recorded or grades.intake.held:
        _say_intake(grades.intake)
    if files and grades.intake.held > 1 and not dry_run:
        say(f"If that was the wrong file, {command('undo', folder)} takes it out again.")
    _say_results(grades, dry_run)


def regrade(
    folder: Folder,
    spec: SpecFile,
    keep_higher: Annotated[bool, typer.Option("--keep-higher", help="Lower nobody's score.")] = False,
    no_pdf: NoPdf = False,
    dry_run: DryRun = False,
) -> None:
    """Mark again by a corrected spec, and list what changes."""
    with progress_bars() as progress:
        grades = grader.grade(
            folder, spec=spec, keep_higher=keep_higher, pdf=not no_pdf, dry_run=dry_run, progress=progress
        )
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
    item: Annotated[
        str, typer.Argument(help="Its item in review.csv, such as S12 or a copy's code, or the id as it was typed.")
    ],
    student: Annotated[str, typer.Argument(help="Whose it is, or accept, attempt or ignore.")],
) -> None:
    """Decide on a submission that is held for review, or say whose a copy is."""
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


def excuse(
    folder: Folder,
    student: StudentId,
    question: Annotated[str | None, typer.Argument(metavar="[QUESTION]", help="By default, all of it.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take the excuse back.")] = False,
) -> None:
    """Excuse one student from a question, or from the assignment."""
    grader.excuse(folder, student, question, undo=undo)
    _mark_again(folder)


def sat(folder: Folder, student: StudentId, version: Annotated[str, typer.Argument(help="Such as B.")]) -> None:
    """Say which version of an exam a student sat."""
    grader.sat(folder, student, version)
    _mark_again(folder)


def log(
    folder: Folder,
    number: Annotated[int | None, typer.Argument(metavar="[N]", help="Only this change, with every score.")] = None,
) -> None:
    """List every change, with what it did to scores."""
    with progress_bars() as progress:
        entries = [each for each in grader.log(folder, progress=progress) if number in (None, each.number)]
    if not entries:
        raise GraderError(f"There is no change {number}. {command('log', folder)} lists them.")
    for entry in entries:
        state = " (undone)" if entry.is_undone else ""
        say(f"{entry.number:>3}  {entry.time.astimezone():%Y-%m-%d %H:%M}  {entry.author}  {entry.what}{state}")
        shown = entry.effects if number else entry.effects[:_LISTED]
        for effect in shown:
            say(f"       {_described(effect)}")
        if more := len(entry.effects) - len(shown):
            say(f"       and {more:,} more: {command('log', folder, entry.number)}")


def undo(
    folder: Folder,
    number: Annotated[int | None, typer.Argument(metavar="[N]", help="From the log. By default, the last.")] = None,
    no_pdf: NoPdf = False,
) -> None:
    """Reverse a change. That is a change too, and can be undone."""
    with progress_bars() as progress:
        _say_results(grader.undo(folder, number, pdf=False if no_pdf else None, progress=progress), False)


def _described(change: "ScoreChange") -> str:
    before, after = ("no score" if each is None else each for each in (change.before, change.after))
    return f"{change.student.title}: {before} -> {after}"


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
    if intake.corrected:
        say(f"  {intake.corrected:,} of the recorded rows corrected an earlier version.")


def _say_results(grades: "Grades", is_dry: bool) -> None:
    say_notes(grades.notes)
    if grades.intake.decisions:
        say(f"Applied {counted(grades.intake.decisions, 'decision')} from the review file.")
    if grades.changes:
        say(f"{counted(len(grades.changes), 'score')} {'would change' if is_dry else 'changed'}:")
    for change in grades.changes:
        say(f"  {_described(change)}")
    statuses = Counter(each.status for each in grades.students)
    scores = [score for each in grades.students if (score := each.out_of(grades.max_score)) is not None]
    mean = f" The mean is {sum(scores) / len(scores):.1f} of {grades.max_score}." if scores else ""
    listed = ", ".join(f"{statuses[status]:,} {status}" for status in ("complete", "incomplete", "missing"))
    listed += f", {statuses['excused']:,} excused" if statuses["excused"] else ""
    say(f"{counted(len(grades.students), 'student')}: {listed}.{mean}")
    results = grades.folder / "results"
    if grades.review:
        say(f"{counted(len(grades.review), 'item')} for you in {results / 'review.csv'}")
        for item in [each for each in grades.review if each.kind == "submission"][:_LISTED]:
            say(f"  {item.item} {item.reason.removesuffix(item.advice).strip()}")
            if item.item.startswith("F") and not is_dry and "`grader " not in item.reason:
                accept, ignore = (command("assign", grades.folder, item.item, word) for word in ("accept", "ignore"))
                say(f"    Decide with {accept} or {ignore}")
    say(
        "This was a dry run: nothing was written."
        if is_dry
        else f"See {results / 'grades.csv'} and {results / 'report.html'}"
    )
    if refused := grades.intake.refused:
        raise GraderError("\n".join([*refused, "That was not applied. Mend it and hand the file back."]))
