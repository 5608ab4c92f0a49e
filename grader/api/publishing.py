"""Bringing the folder's sheets, keys and tables up to what was issued. Only stale files are written."""

from collections.abc import Mapping, Sequence
from functools import partial

from grader.api.opening import OpenAssignment
from grader.content import Table
from grader.course.assignment import PROGRAM_VERSION
from grader.course.keys import Keys
from grader.digests import digest
from grader.documents.layout import Handout, Layout
from grader.documents.papers import Papers, ProblemWriter, data_file, printer
from grader.exchange.writing import csv_bytes
from grader.formula.plain import plain_markdown
from grader.formula.values import MAX_BY_HAND
from grader.store.folder import NEW_TEMPLATE, TEMPLATE, Folder
from grader.workers import Workers

Answers = Mapping[str, Mapping[str, str]]  # by student, then by question


def publish(assignment: OpenAssignment, workers: Workers, pdf: bool | None) -> int:
    """Returns how many students were printed. `pdf=None` prints if the folder has sheets."""
    folder, layout, keys = assignment.folder, assignment.layout, Keys(assignment)
    pdf = bool(folder.written_in("print")) if pdf is None else pdf
    handouts = list(assignment.handouts.values())
    answers = {
        student: {name: keys.of(student)[label] for name, label in layout.labels.items()}
        for student in assignment.handouts
    }
    inputs = {each.student.id: paper_inputs(layout, each) for each in handouts}
    stale = [
        each
        for each in handouts
        if not all(folder.is_current(each.file(name), inputs[each.student.id]) for name in ("sheets", "keys"))
    ]
    everyone = digest(inputs)
    outdated = [each.file(name) for each in stale for name in ("sheets", "keys")]
    owned = {each.file(name) for each in handouts for name in ("sheets", "keys")}
    papers = [name for name in (*folder.written_in("sheets"), *folder.written_in("keys")) if name.endswith(".pdf")]
    outdated += [name for name in papers if name not in owned]  # of a student whose joining was undone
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
    note = (
        f"No font here has {' '.join(sorted(missing))}, so it was not printed. Install a font that does, such as Noto."
    )
    return [note] if missing else []


def paper_inputs(layout: Layout, handout: Handout) -> str:
    return digest(
        PROGRAM_VERSION,
        layout.sources.version,
        layout.labels,
        handout.student,
        handout.stamp,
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
        if not folder.is_edited(NEW_TEMPLATE) or folder.inputs(NEW_TEMPLATE) != digest(blank):
            folder.write(NEW_TEMPLATE, blank, digest(blank))
        folder.notes.append(f"{TEMPLATE} has been filled in, so the new one is {NEW_TEMPLATE}.")
    titles = ["Student ID", "Sheet code"]
    for problem in layout.problems:
        for question, asked in ProblemWriter(layout, handouts[0].variant(problem)).asked.items():
            # A prompt with one student's numbers in it would mislead all the others.
            is_personal = problem.recipe.is_random and (question.prompt.names or "⟦" in question.prompt.source)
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
    from grader.render.pdf.merge import merge

    ordered = sorted(handouts, key=lambda each: each.student.place_in_class)
    for done, name in enumerate(("sheets", "keys")):
        workers.progress("Merging for print", done, 3)
        if not folder.is_current(f"print/{name}.pdf", inputs):
            parts = [(each.student.section, each.student.title, folder.path / each.file(name)) for each in ordered]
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
