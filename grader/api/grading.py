"""`grade`: record submissions, mark all that is recorded, and write the results."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Literal

from grader.api.feedback import SOLUTIONS, write_feedback
from grader.api.opening import StrPath, open_assignment
from grader.api.publishing import publish
from grader.course import review
from grader.course.assignment import Assignment
from grader.course.intake import Recorder
from grader.course.issuing import issue
from grader.course.matching import NO_ANSWERS
from grader.course.scoring import Case, score
from grader.digests import digest
from grader.documents.report import report
from grader.documents.results import Grades, Intake, ScoreChange, StudentResult
from grader.errors import GraderError
from grader.exchange.sources import Sources
from grader.exchange.submissions import ReadOptions
from grader.exchange.writing import csv_bytes
from grader.render.printer import require_pango
from grader.spec.model import Spec
from grader.spec.times import read_moment
from grader.store.records import Extension, Fact, Override, Received, Ruling, Score
from grader.workers import Progress, Workers, no_progress

_NO_PDF = "graded without PDFs"
Rows = tuple[list[str], list[list[object]]]


def grade(
    folder: StrPath,
    submissions: Iterable[StrPath] = (),
    *,
    spec: StrPath | None = None,
    pdf: bool | None = True,
    solutions: bool | None = None,
    dry_run: bool = False,
    columns: Mapping[str, str] = {},
    date_order: Literal["dmy", "mdy"] | None = None,
    received: str | None = None,
    progress: Progress = no_progress,
    workers: int | None = None,
) -> Grades:
    """Record these submissions and any filled-in review.csv among them, then mark everything recorded so far.

    `spec` is a corrected spec to mark by from now on. `solutions` says whether feedback shows worked solutions,
    and is remembered; by default they are withheld until every deadline has passed. `received` is the time of
    submissions that carry none. `pdf=None` writes feedback if the last grading did.
    """
    paths = [Path(submissions)] if isinstance(submissions, str | Path) else list(map(Path, submissions))
    for path in paths:
        if not path.exists():
            raise GraderError(f"There is no file or folder {path}. Check the name; nothing was recorded.")
    if pdf and spec and not dry_run:
        require_pango()
    with (
        open_assignment(folder, is_trial=dry_run, progress=progress) as assignment,
        Workers(progress, workers) as pool,
    ):
        pdf = not assignment.store.fact(_NO_PDF) if pdf is None else pdf
        assignment.store.put([Fact(_NO_PDF, "" if pdf else "yes")])
        before = {each.student: each.score for each in assignment.store.all(Score)}
        # Whatever can be refused comes first, so that a refusal changes nothing.
        intake = Intake()
        paths = _take_decisions(assignment, paths, intake)
        arrival = moment(assignment.layout.spec, received) if received else None
        if spec is not None:
            sources = Sources.at(Path(spec))
            sources.recall(assignment.sources)
            publish(assignment, issue(assignment, sources, [], pool), pool, pdf)
            assignment = Assignment(assignment.folder)
        settings = assignment.layout.spec
        zone = settings.zone or datetime.now().astimezone().tzinfo
        options = ReadOptions(columns, date_order, zone, need_times=settings.deadline is not None)
        Recorder(assignment, options, arrival, intake).record(paths)
        if solutions is not None:
            assignment.store.put([Fact(SOLUTIONS, "shown" if solutions else "withheld")])
        assignment.store.commit()

        results = mark_all(assignment, pool)
        items = list(review.review_items(assignment, results))
        grades = Grades(
            Path(folder),
            settings.title,
            results,
            items,
            _changes(before, results),
            intake,
            assignment.folder.notes,
        )
        _write_results(assignment, grades)
        write_feedback(assignment, results, pool, pdf)
        assignment.store.put(Score(each.student.id, "" if each.score is None else str(each.score)) for each in results)
        assignment.store.commit()
        return grades


def moment(spec: Spec, text: str) -> datetime:
    found = read_moment(text, spec.zone)
    if found is None:
        raise GraderError(f"'{text}' is not a time with a zone. Write it like '2027-01-15 23:59 Europe/Berlin'.")
    return found


def _take_decisions(assignment: Assignment, paths: list[Path], intake: Intake) -> list[Path]:
    """Applies each filled-in review.csv, also one that was filled in where it lies. Returns the other paths."""
    folder = assignment.folder
    in_place = [folder.path / review.REVIEW] if folder.is_edited(review.REVIEW) else []
    given = {path.resolve(): path for path in (*in_place, *paths)}.values()
    tables = {path: review.as_review(path) for path in given}
    for path, table in tables.items():
        if table is None:
            continue
        # The same file twice changes nothing, so an old copy cannot undo a later decision.
        applied = f"review {digest([row.cells for row in table.rows])}"
        if assignment.store.fact(applied) and path not in in_place:
            intake.repeated += 1
        else:
            intake.decisions += review.apply_review(assignment, table, cases(assignment))
            assignment.store.put([Fact(applied, "applied")])
    if in_place and intake.decisions:
        folder.adopt(review.REVIEW)
    return [path for path in paths if not tables.get(path, True)]


def cases(assignment: Assignment) -> dict[str, Case]:
    counted, held = defaultdict[str, list[Received]](list), defaultdict[str, list[Received]](list)
    for each in assignment.store.all(Received):
        if each.state == "counted":
            counted[each.student].append(each)
        elif each.state == "held" and each.student:
            held[each.student].append(each)
    overrides = defaultdict[str, dict[str, Override]](dict)
    for override in assignment.store.all(Override):
        overrides[override.student][override.question] = override
    extensions = {each.student: datetime.fromisoformat(each.due) for each in assignment.store.all(Extension)}

    def has_held_work(student: str) -> bool:
        # Answers that came on a later day of grading take the place of a file that could not be read.
        last_counted = max((each.recorded for each in counted[student]), default="")
        return any(each.answers != NO_ANSWERS or each.recorded >= last_counted for each in held[student])

    return {
        student: Case(handout, counted[student], overrides[student], extensions.get(student), has_held_work(student))
        for student, handout in assignment.handouts.items()
    }


def mark_all(assignment: Assignment, workers: Workers) -> list[StudentResult]:
    rulings = {each.question: each.ruling for each in assignment.store.all(Ruling)}
    work = partial(score, assignment.layout, rulings)
    return list(workers.map("Marking", work, list(cases(assignment).values()), 0.0002 * len(assignment.layout.labels)))


def _changes(before: Mapping[str, str], results: Sequence[StudentResult]) -> list[ScoreChange]:
    """A first score is no change."""
    return [
        ScoreChange(each.student, Decimal(before[each.student.id]), each.score)
        for each in results
        if before.get(each.student.id) and Decimal(before[each.student.id]) != each.score
    ]


def grade_rows(results: Sequence[StudentResult]) -> Rows:
    header = [
        "student_id",
        "name",
        "score",
        "max_score",
        "status",
        *(mark.question for mark in results[0].marks),
    ]
    return header, [
        [
            *(each.student.id, each.student.name, each.score, each.max_score, each.status),
            *(None if each.score is None else mark.points for mark in each.marks),
        ]
        for each in results
    ]


def mark_rows(results: Sequence[StudentResult]) -> Rows:
    header = ["student_id", "question", "submitted", "expected", "points", "max_points", "verdict", "note"]
    return header, [
        [each.student.id, m.question, m.submitted, m.expected, m.points, m.max_points, m.verdict, m.note]
        for each in results
        if each.score is not None
        for m in each.marks
    ]


def _write_results(assignment: Assignment, grades: Grades) -> None:
    folder = assignment.folder
    folder.write("results/grades.csv", csv_bytes(*grade_rows(grades.students)))
    folder.write("results/marks.csv", csv_bytes(*mark_rows(grades.students)))
    folder.write(review.REVIEW, review.review_csv(grades.review))
    page = report(grades, assignment.layout.spec)
    folder.write("results/report.html", page.html)
    if labels := ", ".join(page.doubtful_keys):
        folder.notes.append(f"Check the key of {labels}: many students agree on something else. See report.html.")
    assignment.store.commit()
