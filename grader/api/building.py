"""`build`: issue the data, then write the sheets and keys."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.api.opening import StrPath, open_assignment
from grader.api.publishing import publish
from grader.course.assignment import Assignment
from grader.course.issuing import issue
from grader.errors import GraderError
from grader.exchange.matching import identifier_key
from grader.exchange.roster import read_roster
from grader.exchange.sources import Sources
from grader.people import Student, sheet_code
from grader.render.printer import require_pango
from grader.store.folder import DATABASE
from grader.store.records import Fact
from grader.workers import Progress, Workers, no_progress

MAX_COPIES = 20_000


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
    progress: Progress = no_progress,
    workers: int | None = None,
) -> Built:
    """Issue data to a roster's students, or to anonymous copies, and write the assignment folder `out`.

    On an existing folder it keeps all issued data, and needs no roster. `columns` names a roster's headers.
    """
    sources = Sources.at(Path(spec))
    is_new = not Path(out, DATABASE).is_file()
    if (roster is not None and copies is not None) or (is_new and roster is None and copies is None):
        raise GraderError("Say who gets a sheet, with either --roster FILE or --copies N.")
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
        known = assignment.handouts
        if copies is not None:
            students = _copies(sources, copies, [each.student for each in known.values()])
        assignment.folder.notes += notes + _compare_rosters(assignment, students, roster is not None)
        assignment.store.put(facts)
        printed = publish(assignment, issue(assignment, sources, students, pool, reissue), pool, pdf)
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
        found = assignment.directory.find(student)
        printed = publish(assignment, issue(assignment, assignment.sources, [], pool, make_up=[found.id]), pool, pdf)
        if assignment.layout.spec.deadline:
            assignment.folder.notes.append(f"The due date still applies to {found.id}; `grader extend` moves it.")
        return Built(Path(folder), len(assignment.handouts), 0, printed, assignment.folder.notes)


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


def _copies(sources: Sources, count: int, known: Sequence[Student]) -> list[Student]:
    if not 0 < count <= MAX_COPIES:
        raise GraderError(f"The number of copies must be from 1 to {MAX_COPIES:,}.")
    copies = [each for each in known if each.is_anonymous]
    spec = sources.spec
    return copies + [Student(sheet_code(spec.seed, spec.title, str(place))) for place in range(len(copies), count)]


def _compare_rosters(assignment: Assignment, students: Sequence[Student], has_roster: bool) -> list[str]:
    """Someone who came back under another spelling of their id would get new data, and lose their sheet."""
    known, listed = assignment.handouts, {each.id for each in students}
    if len({identifier_key(each.id) for each in students} - {""}) < len(students) or not (students or known):
        raise GraderError("The roster needs at least one student, each with an id of their own.")
    absent = [each.student for key, each in known.items() if key not in listed and not each.student.is_anonymous]

    def spellings(student: Student) -> set[str]:
        return {identifier_key(text).lstrip("0") for text in (student.id, student.email, student.login)} - {""}

    by_spelling = {spelling: student for student in absent for spelling in spellings(student)}
    for student in students:
        if student.id not in known and (same := spellings(student) & by_spelling.keys()):
            old = by_spelling[min(same)].id
            raise GraderError(
                f"The roster's '{student.id}' looks like '{old}', who has a sheet already. Write the id as '{old}', "
                "or list both if they are two people."
            )
    ids = ", ".join(each.id for each in absent[:10])
    return [f"{len(absent)} student(s) not on this roster keep their sheets: {ids}"] if absent and has_roster else []
