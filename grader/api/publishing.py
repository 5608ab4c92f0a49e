"""Bringing the folder's sheets, keys and tables up to what was issued. Only stale files are written."""

from collections.abc import Mapping, Sequence

from grader.api.opening import OpenAssignment
from grader.api.printing import print_class
from grader.course.assignment import PROGRAM_VERSION
from grader.course.keys import Keys
from grader.digests import digest
from grader.documents.layout import Handout, Layout
from grader.documents.papers import ProblemWriter, data_file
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
    _write_data_files(folder, layout, handouts)
    folder.store.commit()
    if not pdf or folder.is_trial:
        return 0
    to_write = {each.student.id: inputs[each.student.id] for each in stale}
    with folder.ledger_open_to_others():
        folder.notes += glyph_notes(print_class(folder, layout, handouts, to_write, answers, everyone, workers))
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
            options = f" [{' / '.join(asked.choices)}]" if asked.choices else ""
            if question.kind == "interval":  # its hint has one student's decimals
                options = " " + layout.spec.say("(lower, upper)")
            elif question.has_variables:
                options = f" ({asked.hint})"
            titles.append(f"{asked.label}) {' '.join(words.split())}{options}")
    folder.write("form-questions.txt", "".join(f"{title}\n" for title in titles).encode())


def _write_data_files(folder: Folder, layout: Layout, handouts: Sequence[Handout]) -> None:
    """Data that are too long to print, or that the author asks for, go out as a CSV file beside the sheet."""
    wanted = set()
    for handout in handouts:
        for problem in layout.problems:
            is_short = handout.variants[problem.id].data.count(",") < MAX_BY_HAND
            if is_short and not problem.may_have_short_data_file:
                continue
            name, inputs = data_file(handout, problem), paper_inputs(layout, handout)
            if folder.is_current(name, inputs):
                wanted.add(name)
            elif table := ProblemWriter(layout, handout.variant(problem)).data_csv():
                folder.write(name, table, inputs)
                wanted.add(name)
    for name in folder.written_in("sheets"):
        if name.endswith(".csv") and name not in wanted:
            folder.remove(name)
