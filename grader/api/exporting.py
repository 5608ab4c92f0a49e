"""`export`: grades, files to hand out and online quizzes, as other systems take them."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from grader.api.autograder.exporting import export_autograder
from grader.api.links import class_links
from grader.api.moodle_worksheet import Download, Worksheet
from grader.api.opening import OpenAssignment, StrPath, open_assignment
from grader.api.result_files import grade_rows, mark_rows
from grader.api.sending import email_of
from grader.api.student_files import What, bring_up_to_date, note_release, student_files
from grader.course.ledger import recording
from grader.course.results import class_results, max_score
from grader.course.ties import absentees, how_to_tie
from grader.errors import GraderError, require_one_of
from grader.exchange.gradebooks import SYSTEMS, write_gradebook
from grader.exchange.gradebooks.common import EXCUSED
from grader.exchange.limits import read_file
from grader.exchange.moodle_feedback import feedback_zip, participants
from grader.exchange.workbook import xlsx_bytes
from grader.exchange.writing import csv_bytes
from grader.formula.kinds import did_you_mean
from grader.store.connecting import DATABASE
from grader.workers import Progress, Workers, no_progress

FORMATS = (*SYSTEMS, "xlsx", "links", "mail-merge", "moodle-zip", "moodle-xml", "canvas-qti", "gradescope")
_SUFFIXES = {"xlsx": ".xlsx", "moodle-zip": ".zip", "canvas-qti": ".zip", "moodle-xml": ".xml", "gradescope": ".zip"}


@dataclass(frozen=True)
class Exported:
    path: Path
    count: int  # students, or for a quiz, variants of each problem
    notes: list[str] = field(default_factory=list)


def export(
    folder: StrPath,
    to: str,
    out: StrPath,
    *,
    gradebook: StrPath | None = None,
    column: str | None = None,
    include_incomplete: bool = False,
    overwrite: bool = False,
    what: What = "sheets",
    variants: int | None = None,
    address: str = "",
    progress: Progress = no_progress,
) -> Exported:
    """`gradebook` is your own export from that system, by default the roster, and `column` its column to fill.

    With `overwrite`, grades that were entered by hand in Moodle are replaced too. `what` is for `mail-merge` and
    `moodle-zip`, and `variants` for quizzes. For `links`, `address` is where students reach the server.
    """
    if to not in FORMATS:
        raise GraderError(f"There is no format '{to}'.{did_you_mean(to, FORMATS)} The formats: {', '.join(FORMATS)}.")
    require_one_of("what", what, ("sheets", "feedback"))
    path = Path(out)
    if path.is_dir() or path.name == DATABASE or (gradebook and path.resolve() == Path(gradebook).resolve()):
        raise GraderError(f"{path} is not a file to write over. Give --out a new file name.")
    if path.resolve().is_relative_to(Path(folder, "sheets").resolve()):
        raise GraderError(f"{path} lies among the sheets, which go to students. Give --out another place.")
    with open_assignment(folder, progress=progress) as assignment, Workers(progress) as workers:
        store = assignment.store
        source = Download(store.fact("roster", b""), store.fact("roster name"), json.loads(store.fact("columns", "{}")))
        if gradebook:
            given = Path(gradebook)
            source = Download(read_file(given), given.name, source.columns, given.stat().st_mtime)
        # Only an earlier export, untouched since, may be replaced.
        name = str(path.resolve())
        if assignment.folder.is_edited(name):
            raise GraderError(f"{path} exists, and is not an earlier export. Give --out a new name, or delete it.")
        bring_up_to_date(assignment, workers)
        options = ("--what", what) if to == "moodle-zip" else ()
        again = assignment.command("export", "--to", to, *options, "--out", path, "--gradebook", "worksheet.csv")
        worksheet = _checked_worksheet(assignment, to, what, source, again)
        if to in ("moodle-xml", "canvas-qti"):
            content, count, notes = _quiz(assignment, to, variants, workers)
        elif to == "gradescope":
            content, count, notes = export_autograder(assignment)
        elif to == "links":
            content, count, notes = _links(assignment, address)
        elif to in ("mail-merge", "moodle-zip"):
            content, count, notes = _handouts(assignment, to, what, include_incomplete, source, workers)
        else:
            content, count, notes = _grades(
                assignment, to, source, column, include_incomplete, workers, worksheet, overwrite
            )
        assignment.folder.write(name, content)
        store.commit()
        if path.suffix.lower() in {".csv", *_SUFFIXES.values()} - {suffix := _SUFFIXES.get(to, ".csv")}:
            notes.append(f"This is a {suffix} file, which other programs may open only under a name that ends so.")
        return Exported(path, count, [*assignment.notes, *notes])


def _checked_worksheet(
    assignment: OpenAssignment, to: str, what: What, source: Download, again: str
) -> Worksheet | None:
    worksheet = Worksheet(assignment, source, again) if to in ("moodle", "moodle-zip") and source.content else None
    if not worksheet or not worksheet.numbers:
        return None
    worksheet.check_assignment(is_for_sheets=to == "moodle-zip" and what == "sheets")
    if to == "moodle":
        worksheet.check_fresh()
    elif what == "sheets":
        worksheet.note_sheets()
    else:
        assignment.note("Upload the grades before this zip, since it makes every earlier worksheet out of date.")
    return worksheet


def _links(assignment: OpenAssignment, address: str) -> tuple[bytes, int, list[str]]:
    rows = [[each.id, each.name, email_of(each), link] for each, link in class_links(assignment, address)]
    assignment.store.commit()  # a link must work before anyone holds it
    note = "Whoever has a link can answer as that student, so give each student only their own."
    return csv_bytes(["student_id", "name", "email", "link"], rows), len(rows), [note]


def _quiz(assignment: OpenAssignment, to: str, variants: int | None, workers: Workers) -> tuple[bytes, int, list[str]]:
    from grader.api.quizzes import export_quiz  # it draws plots, which other exports need not load

    return export_quiz(assignment, to, variants, workers)


def _grades(
    assignment: OpenAssignment,
    to: str,
    source: Download,
    column: str | None,
    include_incomplete: bool,
    workers: Workers,
    worksheet: Worksheet | None,
    overwrite: bool,
) -> tuple[bytes, int, list[str]]:
    results, most = class_results(assignment, workers), max_score(assignment)
    if to == "xlsx":
        return (
            xlsx_bytes({"Grades": grade_rows(assignment.layout, results), "Marks": mark_rows(results)}),
            len(results),
            [],
        )
    untied = [
        each
        for each in results
        if assignment.handouts[each.student.id].student.is_anonymous and each.status != "missing"
    ]
    if untied:
        advice = how_to_tie(assignment)
        if len(untied) == sum(each.status != "missing" for each in results):
            raise GraderError(f"No copy is tied to a student yet. {advice}")
        assignment.note(f"{len(untied)} copies are tied to no student yet, and are left out. {advice}")
    results = [each for each in results if not assignment.handouts[each.student.id].student.is_anonymous]
    if not source.content:
        raise GraderError(f"This needs your own export from {to.capitalize()}. Give it with --gradebook FILE.")
    held = [each for each in results if each.status == "incomplete" and (each.score is None or not include_incomplete)]
    missing = [each for each in results if each.status == "missing"]
    excused = [each for each in results if each.status == "excused" or (most and not each.max_score)]
    left_out = {each.student.id for each in held + missing + excused}
    scores = {each.student.id: str(each.out_of(most)) for each in results if each.student.id not in left_out}
    scaled = [each for each in results if each.student.id in scores and each.max_score != most]
    if to == "canvas":
        scores |= {each.student.id: EXCUSED for each in excused}
        excused = []
    if not scores:
        grade = assignment.command("grade")
        raise GraderError(f"No score is complete yet. Run {grade}, and work through results/review.csv.")
    book = write_gradebook(
        to,
        source.content,
        source.name,
        scores,
        assignment.directory,
        title=assignment.layout.spec.title,
        max_score=str(most),
        column=column,
        columns=source.columns,
        exported=worksheet.exported() if worksheet and not overwrite else None,
    )
    if worksheet:
        worksheet.note_grades(book.written, book.present)
    lesser = "With a question that does not count" if assignment.layout.spec.pools else "Excused from a question"
    groups = {
        "Held back as incomplete (see review.csv, or use --include-incomplete)": [each.student for each in held],
        "Left out, with nothing submitted": [*(each.student for each in missing), *absentees(assignment)],
        "Excused, so left out; excuse them in the gradebook too": [each.student for each in excused],
        f"{lesser}, so scaled to {most} points": [each.student for each in scaled],
        f"Not found in {source.name}": [assignment.directory.students[each] for each in book.unmatched],
    }
    notes = [f"{why}: {', '.join(each.title for each in students)}" for why, students in groups.items() if students]
    return book.content, len(book.written), [*book.notes, *notes]


def _handouts(
    assignment: OpenAssignment, to: str, what: What, include_incomplete: bool, source: Download, workers: Workers
) -> tuple[bytes, int, list[str]]:
    found, left_out = student_files(assignment, what, include_incomplete)
    if to == "mail-merge":
        width = max((len(files.names) for files in found), default=1)
        header = [
            "student_id",
            "name",
            "email",
            "attachment",
            *(f"attachment{n}" for n in range(2, width + 1)),
        ]
        rows = []
        for files in found:
            files.contents(assignment)
            paths = [(assignment.folder.path / name).resolve() for name in files.names]
            student = files.student
            rows.append([student.id, student.name, email_of(student), *paths, *[""] * (width - len(paths))])
        content = csv_bytes(header, rows)
    else:
        if not source.content:
            raise GraderError(
                "This needs the assignment's grading worksheet from Moodle. Give it with --gradebook FILE."
            )
        listed = participants(source.content, source.name, assignment.directory, source.columns)
        left_out += [f"{each.student.title}: not in {source.name}" for each in found if each.student.id not in listed]
        found = [each for each in found if each.student.id in listed]
        content = feedback_zip((listed[each.student.id], each.contents(assignment)) for each in found)
    with recording(assignment, f"export --to {to} --what {what}", workers):
        note_release(assignment, found)
    return content, len(found), [f"Left out: {'; '.join(left_out)}"] if left_out else []
