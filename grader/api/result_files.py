"""Bringing results/ up to the ledger."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from grader.api.feedback import write_feedback
from grader.api.opening import OpenAssignment
from grader.course.cases import cases
from grader.course.ledger import record_effects
from grader.course.markers import review_version
from grader.course.results import max_score, results_of, score_text
from grader.course.review import review_items
from grader.documents.layout import Layout
from grader.documents.report import report
from grader.documents.results import Grades, Intake, ReviewItem, ScoreChange, StudentResult
from grader.exchange.review_file import ReviewRow, review_csv
from grader.exchange.writing import cell_text, csv_bytes
from grader.store.folder import REVIEW
from grader.store.records import Memo, Score
from grader.workers import Workers

_NO_PDF = "graded without PDFs"
Rows = tuple[list[str], list[list[object]]]


def write_results(assignment: OpenAssignment, intake: Intake, workers: Workers, pdf: bool | None = None) -> Grades:
    """`pdf=None` writes feedback if the last grading did."""
    store, folder, spec = assignment.store, assignment.folder, assignment.layout.spec
    pdf = not store.memo(_NO_PDF) if pdf is None else pdf
    store.put([Memo(_NO_PDF, "" if pdf else "yes")])
    received = assignment.received()
    results = results_of(assignment, list(cases(assignment, received=received).values()), workers)
    record_effects(store, results)
    store.commit()
    before = {each.student: each.score for each in store.all(Score)}
    items = list(review_items(assignment, received, results))
    changes = _changes(before, results)
    grades = Grades(folder.path, spec.title, results, items, changes, intake, folder.notes, max_score(assignment))

    folder.write("results/grades.csv", csv_bytes(*grade_rows(assignment.layout, results)))
    folder.write("results/marks.csv", csv_bytes(*mark_rows(results)))
    version = review_version(assignment)
    folder.write(REVIEW, review_csv(_review_row(item, version) for item in items))
    store.delete(Memo, f"read {REVIEW}")
    page = report(grades, spec, assignment.handouts)
    folder.write("results/report.html", page.html)
    if labels := ", ".join(page.doubtful_keys):
        assignment.note(f"Check the key of {labels}: many students agree on something else. See report.html.")
    store.commit()
    write_feedback(assignment, results, workers, pdf)
    scores = (Score(each.student.id, score_text(each.score)) for each in results)
    store.put(each for each in scores if before.get(each.student) != each.score)
    store.commit()
    return grades


def _changes(before: Mapping[str, str], results: Sequence[StudentResult]) -> list[ScoreChange]:
    """A first score is no change."""
    return [
        ScoreChange(each.student, Decimal(before[each.student.id]), each.score)
        for each in results
        if before.get(each.student.id) and Decimal(before[each.student.id]) != each.score
    ]


def grade_rows(layout: Layout, results: Sequence[StudentResult]) -> Rows:
    names, rows = [question.name for question in layout.questions], list[list[object]]()
    for each in results:
        points = {} if each.score is None else {mark.question: mark.points for mark in each.marks}
        rows.append(
            [each.student.id, each.student.name, each.score, each.max_score, each.status, *map(points.get, names)]
        )
    return ["student_id", "name", "score", "max_score", "status", *names], rows


def mark_rows(results: Sequence[StudentResult]) -> Rows:
    header = ["student_id", "question", "submitted", "expected", "points", "max_points", "verdict", "note"]
    return header, [
        [each.student.id, m.question, m.submitted, m.expected, m.points, m.max_points, m.verdict, m.note]
        for each in results
        if each.score is not None
        for m in each.marks
    ]


def _review_row(item: ReviewItem, version: str) -> ReviewRow:
    student, mark = item.student, item.mark
    return ReviewRow(
        student_id=student.id if student else "",
        name=student.name if student else "",
        question=mark.question if mark else "",
        submitted=item.submitted,
        expected=mark.expected if mark else "",
        reason=item.reason,
        max_points=cell_text(mark.max_points) if mark else "",
        item=item.item,
        version=version,
    )
