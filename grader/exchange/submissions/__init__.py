"""Students' answers, from whatever files they came in. Every row and file gives at least one item."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.errors import GraderError
from grader.exchange.columns import check_roles
from grader.exchange.identity import Identity
from grader.exchange.spreadsheets import is_workbook
from grader.exchange.submissions import text
from grader.exchange.submissions.model import (
    Item,
    Origin,
    QuestionName,
    ReadOptions,
    Skipped,
    Submission,
    Unusable,
    Upload,
)
from grader.exchange.submissions.questions import Questions
from grader.exchange.submissions.table import AnswerTable, recognise, unmapped_columns
from grader.exchange.submissions.uploads import find_uploads
from grader.exchange.tables import read_tables

__all__ = [
    "Identity",
    "Item",
    "Origin",
    "QuestionName",
    "ReadOptions",
    "Skipped",
    "Submission",
    "Unusable",
    "read_submissions",
]

_TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xls", ".xlsx", ".ods"}
_IMAGE_SUFFIXES = {".jpg", ".jpeg", ".png", ".tif", ".tiff", ".heic", ".heif", ".webp", ".bmp"}
_PLAIN_SUFFIXES = {".txt", ".text", ".md", ".dat", ""}


def read_submissions(paths: Sequence[Path], questions: Sequence[QuestionName], options: ReadOptions) -> Iterator[Item]:
    """Items come file by file, each with its origin."""
    known = Questions(questions)
    check_roles(role for role in options.columns if not known.find(role))
    for path in paths:
        for found in find_uploads(path, options.passed_over):
            origin = Origin(found.source, str(path.absolute().parent / found.source), is_nested="/" in found.source)
            if not isinstance(found, Upload):
                yield replace(found, origin=origin)
                continue
            origin = replace(origin, identity=found.identity, is_upload=found.is_from_lms)
            try:
                if reason := options.passed_over.get(hashlib.sha256(found.content).hexdigest()):
                    yield Skipped(found.source, reason, origin=origin)
                else:
                    yield from (_from(origin, item) for item in _read(found, known, options))
            except GraderError as error:
                yield _from(origin, found.unusable(str(error)))


def _from(origin: Origin, item: Item) -> Item:
    if table := item.origin.name:
        origin = replace(origin, name=table, path=origin.path + table.removeprefix(origin.name), is_table=True)
    return replace(item, origin=origin)


def _read(upload: Upload, questions: Questions, options: ReadOptions) -> Iterator[Item]:
    is_large_scan = upload.file and not upload.content
    if is_large_scan or (upload.content and upload.suffix in _IMAGE_SUFFIXES):
        yield upload.as_paper("it is a scan or a photo, and was not read. Enter its answers by hand", options.spool)
    elif not upload.content:
        yield upload.unusable("the file is empty. Ask for it again")
    elif upload.suffix == ".pdf" or upload.content.startswith(b"%PDF-"):
        from grader.exchange.submissions.pdf import read_pdf

        yield from read_pdf(upload, questions, options)
    elif upload.suffix in text.SUFFIXES:
        yield from text.read_answer_file(upload, questions, options)
    elif upload.suffix in _TABLE_SUFFIXES | _PLAIN_SUFFIXES or is_workbook(upload.content):
        yield from _read_table_or_lines(upload, questions, options)
    else:
        yield upload.unusable(
            f"{upload.suffix} files are not read. Enter the answers by hand, or ask for the filled-in sheet"
        )


def _read_table_or_lines(upload: Upload, questions: Questions, options: ReadOptions) -> Iterator[Item]:
    tables = read_tables(upload.content, upload.source, lambda cells: recognise(cells, questions, options))
    if not any(table.header for table in tables):
        if unmapped := next(
            filter(None, (unmapped_columns(table, upload, questions, options) for table in tables)), None
        ):
            yield unmapped
        elif tables[0].delimiter:
            yield from text.read_answer_file(upload, questions, options)
        else:
            yield upload.unusable(
                f"no row names the questions. Add a header with student_id and names like {questions.example}"
            )
        return
    for table in tables:
        if table.header:
            items = AnswerTable(table, upload, questions, options).items()
            yield from (replace(item, origin=Origin(table.name)) for item in items)
        else:
            yield Skipped(table.name, "no row names the questions")
