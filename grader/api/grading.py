"""`grade` and `regrade`: record submissions or a corrected spec, and bring the results up to date."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal

from grader.api.opening import OpenAssignment, StrPath, open_assignment
from grader.api.publishing import publish
from grader.api.result_files import write_results
from grader.api.taking_in import take_edits, take_files
from grader.course import decisions
from grader.course.issuing import issue
from grader.course.ledger import recording
from grader.course.release import set_solutions
from grader.course.results import class_results, warm_up
from grader.course.titles import refuse_another_assignment
from grader.documents.results import Grades, Intake
from grader.errors import GraderError, require_one_of
from grader.exchange.sources import Sources
from grader.render.printer import require_pango
from grader.spec.model import Spec
from grader.spec.times import read_moment
from grader.workers import Progress, Workers, no_progress

_NAMED_IN_LOG = 3


def grade(
    folder: StrPath,
    submissions: StrPath | Iterable[StrPath] = (),
    *,
    spec: StrPath | None = None,
    keep_higher: bool = False,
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

    `spec` is a corrected spec to mark by from now on, and with `keep_higher` it lowers nobody's score. `solutions`
    says whether feedback shows worked solutions, and is remembered; by default they are withheld until every deadline
    has passed. `received` is the time of submissions that carry none. `pdf=None` writes feedback if the last grading
    did.
    """
    require_one_of("date_order", date_order, ("dmy", "mdy", None))
    require_one_of("solutions", solutions, (True, False, None))
    if keep_higher and spec is None:
        raise GraderError("keep_higher is for a regrade, so it needs the corrected spec.")
    paths = (
        list(map(Path, submissions))
        if isinstance(submissions, Iterable) and not isinstance(submissions, str)
        else [Path(submissions)]
    )
    for path in paths:
        if not path.exists():
            raise GraderError(f"There is no file or folder {path}. Check the name; nothing was recorded.")
    sources = None if spec is None else Sources.at(Path(spec))
    if pdf and sources and not dry_run:
        require_pango()
    with (
        open_assignment(folder, "trial" if dry_run else "write", progress=progress) as assignment,
        Workers(progress, workers) as pool,
    ):
        intake = Intake()
        arrival = moment(assignment.layout.spec, received) if received else None
        warm_up(assignment, pool)
        take_edits(assignment, pool, intake, paths)
        with recording(assignment, _described(paths, sources, keep_higher, solutions), pool):
            if sources:
                _regrade(assignment, sources, keep_higher, pool)
            take_files(assignment, paths, intake, pool, columns=columns, date_order=date_order, received=arrival)
            if solutions is not None:
                set_solutions(assignment, solutions)
        if sources:
            publish(assignment, pool, pdf)
        return write_results(assignment, intake, pool, pdf)


def _regrade(assignment: OpenAssignment, sources: Sources, keep_higher: bool, workers: Workers) -> None:
    before = class_results(assignment, workers) if keep_higher else []
    sources.recall(assignment.sources)
    refuse_another_assignment(assignment, sources, assignment.folder.is_copy())
    issue(assignment, sources, [], workers)
    if keep_higher:
        decisions.keep_higher(assignment, before, class_results(assignment, workers))


def _described(paths: Sequence[Path], sources: Sources | None, keep_higher: bool, solutions: bool | None) -> str:
    words = ["regrade", sources.main] if sources else ["grade"]
    words += [path.resolve().name for path in paths[:_NAMED_IN_LOG]]
    if len(paths) > _NAMED_IN_LOG:
        words.append(f"and {len(paths) - _NAMED_IN_LOG:,} more")
    if keep_higher:
        words.append("--keep-higher")
    if solutions is not None:
        words.append("--solutions" if solutions else "--withhold-solutions")
    return " ".join(words).encode(errors="replace").decode()


def moment(spec: Spec, text: str) -> datetime:
    found = read_moment(text, spec.zone)
    if found is None:
        raise GraderError(f"'{text}' is not a time with a zone. Write it like '2027-01-15 23:59 Europe/Berlin'.")
    return found
