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
        student: {question.name: keys.of(student)[label] for label, question in layout.questions_of(handout).items()}
        for student, handout in assignment.handouts.items()
    }
    papers = {each.file("sheets"): each for each in handouts} | {
        each.keyed.file("keys"): each.keyed for each in handouts
    }
    inputs = {name: paper_inputs(layout, each) for name, each in papers.items()}
    stale = {name: digested for name, digested in inputs.items() if not folder.is_current(name, digested)}
    everyone = digest(inputs)
    written = [name for name in (*folder.written_in("sheets"), *folder.written_in("keys")) if name.endswith(".pdf")]
    # A paper that nobody has is that of someone whose joining was undone.
    outdated = [name for name in written if name in stale or name not in papers]
    for name in outdated + [each for each in folder.written_in("print") if folder.inputs(each) != everyone]:
        folder.remove(name)
    _write_tables(folder, layout, handouts, answers)
    _write_data_files(folder, layout, handouts)
    folder.store.commit()
    if not pdf or folder.is_trial:
        return 0
    with folder.ledger_open_to_others():
        folder.notes += glyph_notes(print_class(folder, layout, handouts, stale, answers, everyone, workers))
    return sum(each.file("sheets") in stale or each.keyed.file("keys") in stale for each in handouts)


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
    rows = ((each.student.id, *answer) for each in handouts for answer in answers[each.student.id].items())
    folder.write("keys/answers.csv", csv_bytes(["student_id", "question", "answer"], rows))
    version = ["version"] if layout.spec.versions else []
    blank = csv_bytes(
        ["student_id", "name", *version, *names],
        ([each.student.id, each.student.name, *[each.version] * len(version), *[""] * len(names)] for each in handouts),
    )
    if not folder.is_edited(TEMPLATE):
        folder.write(TEMPLATE, blank, digest(blank))
    elif folder.inputs(TEMPLATE) != digest(blank) and (folder.path / TEMPLATE).read_bytes() != blank:
        if not folder.is_edited(NEW_TEMPLATE) or folder.inputs(NEW_TEMPLATE) != digest(blank):
            folder.write(NEW_TEMPLATE, blank, digest(blank))
        folder.notes.append(f"{TEMPLATE} has been filled in, so the new one is {NEW_TEMPLATE}.")
    titles = ["Student ID", "Sheet code"]
    for problem in layout.problems:
        holder = next((each for each in handouts if problem.id in each.variants), None)
        for question, asked in ProblemWriter(layout, holder.variant(problem)).asked.items() if holder else ():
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
        for problem in layout.problems_of(handout):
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
