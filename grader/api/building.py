"""`build`: issue the data, then write the sheets and keys."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from grader.api.opening import OpenAssignment, StrPath, open_assignment
from grader.api.printing import prepare_printing
from grader.api.publishing import publish
from grader.api.taking_in import take_edits
from grader.course.assignment import now
from grader.course.issuing import issue
from grader.course.ledger import recording
from grader.course.roster import has_only_copies, take_class_list, take_roster
from grader.course.seeds import SEED, seed_advice, seed_for
from grader.course.titles import refuse_another_assignment
from grader.documents.results import Intake
from grader.errors import GraderError
from grader.exchange.roster import read_roster
from grader.exchange.sources import Sources
from grader.people import Student, sheet_code
from grader.render.printer import require_pango
from grader.store.connecting import BACKUP, DATABASE
from grader.store.records import Excuse, Fact, Issue
from grader.workers import Progress, Workers, no_progress

MAX_COPIES = 20_000
_WHO = "Say who gets a sheet, with --roster FILE or --copies N."


@dataclass(frozen=True)
class Built:
    folder: Path
    students: int
    new_students: int
    printed: int  # students whose sheet and key were written in this run
    notes: list[str]


def build(
    spec: StrPath,
    out: StrPath,
    *,
    roster: StrPath | Iterable[Student] | None = None,
    copies: int | None = None,
    columns: Mapping[str, str] = {},
    pdf: bool = True,
    reissue: bool = False,
    retitle: bool = False,
    same_person: Collection[str] = (),
    progress: Progress = no_progress,
    workers: int | None = None,
) -> Built:
    """Issue data to a roster's students, or to anonymous copies, and write the assignment folder `out`.

    On an existing folder it keeps all issued data, and needs no roster. With `copies`, or on a folder of copies, a
    roster only says whose they can be. `columns` names a roster's headers.
    `same_person` holds the ids of students whose names have changed beyond recognition. `retitle` says that a
    spec whose title is like another homework's is still this one.
    """
    sources = Sources.at(Path(spec))
    is_new = not (Path(out, DATABASE).is_file() or Path(out, BACKUP).is_file())
    if is_new and roster is None and copies is None:
        copies = len(sources.spec.versions) or None
        if copies is None:
            raise GraderError(_WHO)
    if is_new:
        _ = sources.spec  # a faulty spec leaves no folder behind
    students, facts, notes = _roster(roster, columns)
    if pdf:
        require_pango()
    with (
        open_assignment(out, may_create=True, progress=progress) as assignment,
        Workers(progress, workers) as pool,
    ):
        sources.recall(assignment.sources)
        is_copy = assignment.folder.is_copy()
        if not retitle:
            given: list[object] = ["--roster", roster] if isinstance(roster, str | Path) else []
            given += ["--copies", copies] if copies else []
            given += [word for role, heading in columns.items() for word in ("--column", f"{role}={heading}")]
            given += ["--reissue"] if reissue else []
            refuse_another_assignment(assignment, sources, is_copy, *given)
        known = assignment.handouts
        if not known:
            assignment.notes += seed_advice(sources.spec)
        if pdf and not known:
            prepare_printing(sources, copies or len(students), pool)
        assignment.notes += notes
        if known:
            _take_edits(assignment, pool)
        elif roster is None and copies is None:
            raise GraderError(_WHO)
        with recording(assignment, f"build {sources.main}{' --reissue' if reissue else ''}", pool):
            is_class_list = copies is not None or has_only_copies(assignment)
            if roster is not None and is_class_list:
                take_class_list(assignment, students)
                students = [each for each in students if each.id in known]
            elif roster is not None:
                take_roster(assignment, students, same_person)
            if copies is not None:
                students += _copies(assignment, sources, copies)
            assignment.store.put(facts)
            issue(assignment, sources, students, pool, reissue)
            if retitle or not is_copy:
                assignment.folder.settle()
        printed = publish(assignment, pool, pdf)
        new = len({each.id for each in students} - known.keys())
        return Built(Path(out), len(known) + new, new, printed, assignment.folder.notes)


def make_up(
    folder: StrPath,
    student: str,
    *,
    pdf: bool = True,
    progress: Progress = no_progress,
    workers: int | None = None,
) -> Built:
    """Issue one student fresh data. Their earlier answers are kept, and no longer count."""
    if pdf:
        require_pango()
    with open_assignment(folder, progress=progress) as assignment, Workers(progress, workers) as pool:
        found = assignment.find(student)
        _take_edits(assignment, pool)
        with recording(assignment, f"makeup {found.id}", pool):
            issue(assignment, assignment.sources, [], pool, make_up=[found.id])
            if assignment.store.get(Excuse, found.id, ""):
                assignment.store.delete(Excuse, found.id, "")
                assignment.note(f"{found.id} is no longer excused, so the make-up will count.")
        printed = publish(assignment, pool, pdf)
        if deadline := assignment.layout.spec.deadline:
            extend = assignment.command("extend", found.id, max(now(), deadline.time).date() + timedelta(days=7))
            assignment.note(f"The due date still applies to {found.id}. To move it, run for example {extend}")
        return Built(Path(folder), len(assignment.handouts), 0, printed, assignment.folder.notes)


def _take_edits(assignment: OpenAssignment, workers: Workers) -> None:
    """What was typed so far is about the data that were issued so far."""
    intake = Intake()
    take_edits(assignment, workers, intake)
    assignment.notes += intake.refused


def _roster(
    roster: StrPath | Iterable[Student] | None, columns: Mapping[str, str]
) -> tuple[list[Student], list[Fact], list[str]]:
    if roster is None or (isinstance(roster, Iterable) and not isinstance(roster, str)):
        return list(roster or ()), [], []
    path = Path(roster)
    listed = read_roster(path, columns)
    # Gradebooks are written from the instructor's own export.
    facts = [
        Fact("roster", path.read_bytes()),
        Fact("roster name", path.name),
        Fact("columns", json.dumps(dict(columns))),
    ]
    skipped = [f"{len(listed.skipped)} roster row(s) skipped: {'; '.join(listed.skipped[:5])}"]
    return listed.students, facts, skipped if listed.skipped else []


def _copies(assignment: OpenAssignment, sources: Sources, count: int) -> list[Student]:
    if not 0 < count <= MAX_COPIES:
        raise GraderError(f"The number of copies must be from 1 to {MAX_COPIES:,}.")
    printed = sum(each.is_tied or each.student == each.code for each in assignment.store.all(Issue))
    seed = seed_for(assignment, sources.spec)
    assignment.store.put([Fact(SEED, seed)])
    return [Student(sheet_code(seed, sources.spec.title, str(place))) for place in range(printed, count)]
