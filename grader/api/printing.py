"""Printing a class: each student's sheet and key, and the three files for the printer."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from grader.content import Table
from grader.documents import class_keys
from grader.documents.layout import Handout, Layout
from grader.documents.papers import Papers, printer
from grader.exchange.sources import Sources
from grader.render.paragraphs import printable
from grader.render.pdf.assembly import TypesetPaper
from grader.render.pdf.document import PdfDocument
from grader.store.folder import Folder
from grader.store.records import Printing
from grader.workers import Workers

_SHEETS, _KEYS, _ANSWERS = "print/sheets.pdf", "print/keys.pdf", "print/answers.pdf"
_SECONDS_A_QUESTION = 0.003


class _Job(NamedTuple):
    handout: Handout
    has_key: bool  # of those who sit one version, only the first does
    stale: tuple[str, ...]  # which of the student's own files are to be written
    # The first job also prints what the class shares: the derivations in this key, and this table if it is given.
    shared_key: Handout | None = None
    answer_table: Table | None = None


class _Printed(NamedTuple):
    files: dict[str, bytes]
    sheet: TypesetPaper
    calculations: TypesetPaper | None
    methods: TypesetPaper | None
    missing_glyphs: set[str]


def prepare_printing(sources: Sources, students: int, workers: Workers) -> None:
    """Workers load the printer while the data are drawn."""
    workers.warm_up(partial(_load_printer, sources), students, _SECONDS_A_QUESTION * len(sources.spec.questions))


def _load_printer(sources: Sources) -> None:
    printer(sources.spec).prepare()


def print_class(
    folder: Folder,
    layout: Layout,
    handouts: Sequence[Handout],
    stale: Mapping[str, str],
    answers: Mapping[str, Mapping[str, str]],
    inputs: str,
    workers: Workers,
) -> set[str]:
    """`stale` has the inputs of the students' files that are to be written, by name, and `inputs` those of the class.

    Returns the characters that no font has.
    """
    ordered = sorted(handouts, key=lambda each: each.student.place_in_class)
    say, missing = layout.spec.say, set[str]()
    is_merged = folder.is_current(_SHEETS, inputs) and folder.is_current(_KEYS, inputs)
    jobs = [job for job in _jobs(ordered, stale) if job.stale or not is_merged]
    if not folder.is_current(_ANSWERS, inputs):
        first = jobs[0] if jobs else _Job(ordered[0], has_key=False, stale=())
        jobs[:1] = [first._replace(answer_table=_answer_table(layout, ordered, answers))]
    every_problem = {key: variant for each in reversed(ordered) for key, variant in each.variants.items()}
    jobs[:1] = [job._replace(shared_key=replace(ordered[0], variants=every_problem)) for job in jobs[:1]]
    seconds = _SECONDS_A_QUESTION * len(layout.questions)
    results = zip(jobs, workers.map("Printing sheets and keys", partial(_print, layout), jobs, seconds), strict=True)
    with (
        _print_file(folder, layout, _SHEETS, layout.spec.title, inputs) as sheets,
        _print_file(folder, layout, _KEYS, f"{layout.spec.title} · {say('Answer key')}", inputs) as keys,
    ):
        for job, printed in results:
            student = job.handout.student
            assert printed.sheet.printing
            folder.remember(Printing(job.handout.code, *printed.sheet.printing))
            for name, content in printed.files.items():
                folder.write(name, content, inputs if name == _ANSWERS else stale[name])
            missing |= printed.missing_glyphs
            if sheets:
                sheets.add_for_duplex(printed.sheet, student.title, student.section)
            if keys and printed.methods:
                keys.add_for_duplex(printed.methods, say("Derivations"))
            if keys and printed.calculations:
                version = job.handout.version and say("Version {letter}", letter=job.handout.version)
                keys.add_for_duplex(printed.calculations, version or student.title, "" if version else student.section)
    return missing


def _jobs(ordered: Sequence[Handout], stale: Mapping[str, str]) -> Iterator[_Job]:
    keyed = set()
    for handout in ordered:
        key = handout.keyed.file("keys")
        files = [handout.file("sheets"), *([] if key in keyed else [key])]
        yield _Job(handout, key not in keyed, tuple(name for name in files if name in stale))
        keyed.add(key)


@contextmanager
def _print_file(folder: Folder, layout: Layout, name: str, title: str, inputs: str) -> Iterator[PdfDocument | None]:
    """A document to add papers to, which then becomes the file. None if the file is current."""
    if folder.is_current(name, inputs):
        yield None
        return
    with TemporaryFile(dir=folder.path) as spool:
        document = PdfDocument(spool, printable(title), layout.spec.language)
        yield document
        document.finish()

        def copy(path: Path) -> None:
            spool.seek(0)
            with path.open("wb") as file:
                shutil.copyfileobj(spool, file)

        folder.write(name, copy, inputs)


def _print(layout: Layout, job: _Job) -> _Printed:
    handout, press = job.handout, printer(layout.spec)
    papers = Papers(layout, handout)
    sheet, key = papers.sheet(), None
    if job.has_key:
        key = Papers(layout, handout.keyed).key() if handout.version else papers.key()
    files = {name: press.pdf(key if key and name.startswith("keys/") else sheet) for name in job.stale}
    if job.answer_table:
        files[_ANSWERS] = press.answer_table(job.answer_table)
    methods = class_keys.methods(Papers(layout, job.shared_key).key(), layout.spec.say) if job.shared_key else None
    return _Printed(
        files=files,
        sheet=press.for_print(sheet),
        calculations=press.for_print(class_keys.calculations(key)) if key else None,
        methods=press.for_print(methods) if methods else None,
        missing_glyphs=press.missing_glyphs,
    )


def _answer_table(layout: Layout, handouts: Sequence[Handout], answers: Mapping[str, Mapping[str, str]]) -> Table:
    say, questions = layout.spec.say, [each for each in layout.questions if each.kind != "manual"]
    header = (say("Student"), say("Code"), *(layout.labels[each.name] for each in questions))
    # Those who sit one version share a row.
    holders = {each.version or each.student.id: each for each in handouts}
    rows = tuple(
        (
            *((say("Version {letter}", letter=each.version), "") if each.version else (each.student.title, each.code)),
            *(answers[each.student.id].get(question.name, "") for question in questions),
        )
        for each in holders.values()
    )
    return Table(header, rows)
