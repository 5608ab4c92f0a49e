"""`build`: issue the data, then write the sheets and keys."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

from grader.api.assignment import Assignment, Handout, Layout, StrPath, open_assignment
from grader.api.issuing import issue
from grader.api.papers import Papers, ProblemWriter, data_file, printer
from grader.api.sources import Sources
from grader.api.workers import Progress, Workers, no_progress
from grader.content import Table
from grader.errors import GraderError
from grader.exchange.matching import identifier_key
from grader.exchange.roster import read_roster
from grader.exchange.writing import csv_bytes
from grader.formula.plain import plain_markdown
from grader.people import Student, sheet_code
from grader.store.folder import TEMPLATE, Folder, digest
from grader.store.records import Fact
from grader.working.corners import MAX_BY_HAND

MAX_COPIES = 20_000
Answers = Mapping[str, Mapping[str, str]]  # by student, then by question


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
    is_new = not Path(out, "assignment.db").is_file()
    if (roster is not None and copies is not None) or (is_new and roster is None and copies is None):
        raise GraderError("Say who gets a sheet, with either --roster FILE or --copies N.")
    if is_new:
        _ = sources.spec  # a faulty spec leaves no folder behind
    students, facts, notes = _roster(roster, columns)
    if pdf:
        require_printer()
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
        require_printer()
    with open_assignment(folder, progress=progress) as assignment, Workers(progress, workers) as pool:
        found = assignment.directory.find(student)
        printed = publish(
            assignment, issue(assignment, assignment.sources, [], pool, make_up=[found.id]), pool, pdf
        )
        if assignment.layout.spec.deadline:
            assignment.folder.notes.append(
                f"The due date still applies to {found.id}; `grader extend` moves it."
            )
        return Built(Path(folder), len(assignment.handouts), 0, printed, assignment.folder.notes)


def require_printer() -> None:
    from grader.render.printer import require_pango

    require_pango()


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
    return copies + [
        Student(sheet_code(spec.seed, spec.title, str(place))) for place in range(len(copies), count)
    ]


def _compare_rosters(assignment: Assignment, students: Sequence[Student], has_roster: bool) -> list[str]:
    """Someone who came back under another spelling of their id would get new data, and lose their sheet."""
    known, listed = assignment.handouts, {each.id for each in students}
    if len({identifier_key(each.id) for each in students} - {""}) < len(students) or not (students or known):
        raise GraderError("The roster needs at least one student, each with an id of their own.")
    absent = [
        each.student for key, each in known.items() if key not in listed and not each.student.is_anonymous
    ]

    def spellings(student: Student) -> set[str]:
        return {identifier_key(text).lstrip("0") for text in (student.id, student.email, student.login)} - {
            ""
        }

    by_spelling = {spelling: student for student in absent for spelling in spellings(student)}
    for student in students:
        if student.id not in known and (same := spellings(student) & by_spelling.keys()):
            old = by_spelling[min(same)].id
            raise GraderError(
                f"The roster's '{student.id}' looks like '{old}', who has a sheet already. Write the id as '{old}', "
                "or list both if they are two people."
            )
    ids = ", ".join(each.id for each in absent[:10])
    return (
        [f"{len(absent)} student(s) not on this roster keep their sheets: {ids}"]
        if absent and has_roster
        else []
    )


def publish(issued: Assignment, answers: Answers, workers: Workers, pdf: bool) -> int:
    """Commits what was issued and brings the folder's files up to it. Returns how many students were printed."""
    issued.store.commit()
    assignment = Assignment(issued.folder)
    folder, layout = assignment.folder, assignment.layout
    handouts = list(assignment.handouts.values())
    inputs = {each.student.id: paper_inputs(layout, each) for each in handouts}
    stale = [
        each
        for each in handouts
        if not all(folder.is_current(each.file(name), inputs[each.student.id]) for name in ("sheets", "keys"))
    ]
    everyone = digest(inputs)
    outdated = [each.file(name) for each in stale for name in ("sheets", "keys")]
    for name in outdated + [each for each in folder.written_in("print") if folder.inputs(each) != everyone]:
        folder.remove(name)
    _write_tables(folder, layout, handouts, answers)
    _write_long_data(folder, layout, handouts)
    folder.store.commit()
    if not pdf or folder.is_trial:
        return 0
    missing: set[str] = set()
    printed = workers.map("Printing sheets and keys", partial(_print, layout), stale, 0.06)
    for handout, (sheet, key, glyphs) in zip(stale, printed, strict=True):
        folder.write(handout.file("sheets"), sheet, inputs[handout.student.id])
        folder.write(handout.file("keys"), key, inputs[handout.student.id])
        missing |= glyphs
    folder.store.commit()
    folder.notes += glyph_notes(missing)
    _write_print_files(folder, layout, handouts, answers, everyone, workers)
    folder.store.commit()
    return len(stale)


def glyph_notes(missing: set[str]) -> list[str]:
    note = f"No font here has {' '.join(sorted(missing))}, so it was not printed. Install a font that does, such as Noto."
    return [note] if missing else []


_VERSION = version("stats-grader")


def paper_inputs(layout: Layout, handout: Handout) -> str:
    return digest(
        _VERSION,
        layout.sources.version,
        layout.labels,
        handout.student,
        handout.code,
        sorted(handout.variants.items()),
    )


def _print(layout: Layout, handout: Handout) -> tuple[bytes, bytes, set[str]]:
    papers, press = Papers(layout, handout), printer(layout.spec)
    return press.pdf(papers.sheet()), press.pdf(papers.key()), press.missing_glyphs


def _write_tables(folder: Folder, layout: Layout, handouts: Sequence[Handout], answers: Answers) -> None:
    names = [question.name for question in layout.questions]
    rows = ((each.student.id, name, answers[each.student.id][name]) for each in handouts for name in names)
    folder.write("keys/answers.csv", csv_bytes(["student_id", "question", "answer"], rows))
    blank = csv_bytes(
        ["student_id", "name", *names],
        ([each.student.id, each.student.name, *[""] * len(names)] for each in handouts),
    )
    if not folder.is_edited(TEMPLATE):
        folder.write(TEMPLATE, blank, digest(blank))
    elif folder.inputs(TEMPLATE) != digest(blank) and (folder.path / TEMPLATE).read_bytes() != blank:
        folder.write("responses-template-new.csv", blank)
        folder.notes.append(f"{TEMPLATE} has been filled in, so the new one is responses-template-new.csv.")
    titles = ["Student ID"]
    for problem in layout.problems:
        for question, asked in ProblemWriter(layout, handouts[0].variant(problem)).asked.items():
            # A prompt with one student's numbers in it would mislead all the others.
            is_personal = problem.recipe.is_random and (
                question.prompt.names or "⟦" in question.prompt.source
            )
            words = layout.spec.say("See your sheet") if is_personal else plain_markdown(asked.prompt)
            options = f" [{' / '.join(question.choices)}]" if question.choices else ""
            titles.append(f"{asked.label}) {' '.join(words.split())}{options}")
    folder.write("form-questions.txt", "".join(f"{title}\n" for title in titles).encode())


def _write_long_data(folder: Folder, layout: Layout, handouts: Sequence[Handout]) -> None:
    """Data too long to print go out as a CSV file beside the sheet."""
    wanted = set()
    for handout in handouts:
        for problem in layout.problems:
            if handout.variants[problem.id].data.count(",") < MAX_BY_HAND:
                continue
            name, inputs = data_file(handout, problem), paper_inputs(layout, handout)
            if folder.is_current(name, inputs):
                wanted.add(name)
            elif table := ProblemWriter(layout, handout.variant(problem)).long_data():
                folder.write(name, table, inputs)
                wanted.add(name)
    for name in folder.written_in("sheets"):
        if name.endswith(".csv") and name not in wanted:
            folder.remove(name)


def _write_print_files(
    folder: Folder,
    layout: Layout,
    handouts: Sequence[Handout],
    answers: Answers,
    inputs: str,
    workers: Workers,
) -> None:
    from grader.render.merge import merge

    ordered = sorted(handouts, key=lambda each: each.student.place_in_class)
    for done, name in enumerate(("sheets", "keys")):
        workers.progress("Merging for print", done, 3)
        if not folder.is_current(f"print/{name}.pdf", inputs):
            parts = [
                (each.student.section, each.student.title, folder.path / each.file(name)) for each in ordered
            ]
            folder.write(f"print/{name}.pdf", partial(merge, parts), inputs)
    if not folder.is_current("print/answers.pdf", inputs):
        say, questions = layout.spec.say, [each for each in layout.questions if each.kind != "manual"]
        header = (say("Student"), say("Code"), *(layout.labels[each.name] for each in questions))
        rows = tuple(
            (
                each.student.title,
                each.code,
                *(answers[each.student.id][question.name] for question in questions),
            )
            for each in ordered
        )
        folder.write("print/answers.pdf", printer(layout.spec).answer_table(Table(header, rows)), inputs)
    workers.progress("Merging for print", 3, 3)
