"""Students' answers, from whatever files they came in. Every row and file gives at least one item."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.errors import GraderError
from grader.exchange.columns import check_roles
from grader.exchange.identity import Identity
from grader.exchange.spreadsheets import is_workbook
from grader.exchange.submissions import text
from grader.exchange.submissions.model import (
    Item,
    QuestionName,
    ReadOptions,
    Skipped,
    Submission,
    Unusable,
    Upload,
)
from grader.exchange.submissions.questions import Questions
from grader.exchange.submissions.table import AnswerTable, recognise
from grader.exchange.submissions.uploads import find_uploads
from grader.exchange.tables import read_tables

__all__ = [
    "Identity",
    "Item",
    "QuestionName",
    "ReadOptions",
    "Skipped",
    "Submission",
    "Unusable",
    "read_submissions",
]

_TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xls", ".xlsx", ".ods"}
_PLAIN_SUFFIXES = {".txt", ".text", ".md", ".dat", ""}


def read_submissions(paths: Sequence[Path], questions: Sequence[QuestionName], options: ReadOptions) -> Iterator[Item]:
    check_roles(options.columns)
    known = Questions(questions)
    for path in paths:
        for found in find_uploads(path):
            if not isinstance(found, Upload):
                yield found
                continue
            try:
                yield from _read(found, known, options)
            except GraderError as error:
                yield found.unusable(str(error))


def _read(upload: Upload, questions: Questions, options: ReadOptions) -> Iterator[Item]:
    if not upload.content:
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
        if tables[0].delimiter:
            yield from text.read_answer_file(upload, questions, options)
        else:
            yield upload.unusable(
                f"no row names the questions. Add a header with student_id and names like {questions.example}"
            )
        return
    for table in tables:
        if table.header:
            yield from AnswerTable(table, upload, questions, options).items()
        else:
            yield Skipped(table.name, "no row names the questions")
