"""Answers in a table: a column a question (our template, Google and Microsoft Forms) or a row an answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.exchange.columns import IDENTIFIERS, Roles, find_roles, names, value, values
from grader.exchange.identity import Identity
from grader.exchange.submissions.model import (
    Item,
    ReadOptions,
    Skipped,
    Submission,
    Unusable,
    Upload,
    digest_of,
)
from grader.exchange.submissions.questions import Questions
from grader.exchange.submissions.times import DoubtfulTimeError, date_order, read_time
from grader.exchange.tables import InputTable, Row, heading_key

_WHO = {*IDENTIFIERS, "name", "last_name", "code"}
_QUIZ_EXTRA = re.compile(r"\[(?:score|feedback)\]$|^(?:points|feedback)\s+-\s", re.IGNORECASE)
_BOOKKEEPING = {
    "id", "starttime", "lastmodifiedtime", "score", "totalscore", "totalpoints", "quizfeedback",
    "gradepostedtime", "status", "institution", "department", "language",
}  # fmt: skip
_SPLIT_NUMBER = re.compile(r"(?:^|\0)[-+−]?\d+\0\d+(?:\0|$)")


def identity_in(cells: Sequence[str], roles: Roles, outer: Identity) -> Identity:
    """What a row says about its author, added to what the file's name says."""
    return Identity(
        ids=tuple(text for role in ("id", "login", "code") for text in values(cells, roles, role)),
        emails=tuple(values(cells, roles, "email")),
        name=names(cells, roles)[0],
        codes=outer.codes,
        canvas_id=outer.canvas_id or value(cells, roles, "canvas_id"),
        moodle_id=outer.moodle_id or value(cells, roles, "moodle_id"),
        uploader=outer.uploader,
        file_names=outer.file_names,
    )


def _question_columns(header: Sequence[str], questions: Questions) -> dict[int, str]:
    return {
        index: name
        for index, heading in enumerate(header)
        if not _QUIZ_EXTRA.search(heading) and (name := questions.find(heading))
    }


def recognise(cells: Sequence[str], questions: Questions, options: ReadOptions) -> int:
    roles = find_roles(cells, options.columns)
    # A bare number is far more often an answer than a heading.
    asked = _question_columns(cells, questions)
    named = sum(not cells[index].isdigit() for index in asked)
    if asked and (named > 1 or roles.keys() & _WHO):
        return len(asked) + len(roles)
    return len(roles) if "question" in roles and "answer" in roles else 0


class AnswerTable:
    def __init__(self, table: InputTable, upload: Upload, questions: Questions, options: ReadOptions) -> None:
        self.table, self.upload, self.questions, self.options = table, upload, questions, options
        self.roles = find_roles(table.header, options.columns)
        self.asked = _question_columns(table.header, questions)
        self.names_students = bool(self.roles.keys() & _WHO)
        # The name of a file that lists its students says nothing about a row that lacks one.
        self.outer = replace(upload.identity, file_names=()) if self.names_students else upload.identity
        self.sheet = table.name.removeprefix(upload.source)
        self.filled = [row for row in table.rows if not row.is_empty]
        self.order = date_order((value(row.cells, self.roles, "time") for row in self.filled), options.date_order)

    def items(self) -> Iterator[Item]:
        table = self.table
        if problem := self._problem():
            yield replace(self.upload.unusable(problem), source=table.name)
            return
        yield from (Skipped(table.place(row), "above the header") for row in table.above)
        yield from self._stray_columns()
        yield from map(self._item, table.rows)
        if not table.rows:
            yield Skipped(table.name, "no rows below the header")

    def _problem(self) -> str | None:
        if self.table.column("max_score") is not None or self.table.column("max_points") is not None:
            return "this is a table of results, not of answers"
        if self.asked and not self.names_students and len(self.filled) > 1 and not self.outer.says_who:
            return "no column says whose each row is. Name the column with --column id=HEADING"
        if self.order is None and self.options.need_times:
            return "its dates may have the day or the month first. Pass --date-order dmy or --date-order mdy"
        return self.table.header_problem()

    def _stray_columns(self) -> Iterator[Unusable]:
        understood = {*self.asked, *(index for indices in self.roles.values() for index in indices)}
        if self.asked:
            understood -= set(self.roles.get("answer", ()))
        for index, heading in enumerate(self.table.header):
            is_row_counter = index == 0 and not heading
            if index in understood or is_row_counter or heading_key(heading) in _BOOKKEEPING:
                continue
            if not _QUIZ_EXTRA.search(heading) and any(row.cells[index] for row in self.filled):
                yield Unusable(
                    f"{self.table.name}, column {repr(heading) if heading else index + 1}",
                    digest_of("column", self.table.header, index, self.outer.canvas_id, self.outer.moodle_id),
                    "it names no question, so it was not marked. If it holds answers, start its heading with "
                    f"the question, like {self.questions.example}",
                    replace(self.outer, file_names=()),
                )

    def _item(self, row: Row) -> Item:
        source = self.table.place(row)
        if row.is_empty:
            return Skipped(source, "empty")
        if row.cells == self.table.header:
            return Skipped(source, "the header again")
        identity = identity_in(row.cells, self.roles, self.outer)
        stamp = value(row.cells, self.roles, "time")
        typed = self._typed(row)
        if stamp:
            digest = digest_of(stamp, str(identity), identity.canvas_id, identity.moodle_id, sorted(typed))
        else:
            digest = digest_of(self.upload.digest_for(identity), self.sheet, row.line)
        if row.is_shifted or self._may_be_shifted(row):
            return Unusable(source, digest, self.table.shift_problem(row), identity)
        if all(answer == "-" for _, answer in typed):
            return Skipped(source, "no answers")
        answers: dict[str, str] = {}
        for heading, answer in typed:
            name = heading if self.asked else self.questions.find(heading)
            if name is None:
                reason = f"{heading!r} names no question. Write it like {self.questions.example}"
                return Unusable(source, digest, reason, identity)
            if answers.setdefault(name, answer) != answer:
                return Unusable(source, digest, f"two columns give different answers to {name}", identity)
        time = None
        try:
            time = read_time(stamp, self.order, self.options) if stamp else None
        except DoubtfulTimeError as doubt:
            if self.options.need_times:
                return Unusable(source, digest, f"the time {stamp!r} {doubt}", identity)
        return Submission(source, digest, identity, answers, time, self.upload.late, self.upload.digest)

    def _typed(self, row: Row) -> list[tuple[str, str]]:
        if self.asked:
            return [(name, row.cells[index]) for index, name in self.asked.items() if row.cells[index]]
        answer = row.cells[self.roles["answer"][0]]
        return [(value(row.cells, self.roles, "question"), answer)] if answer else []

    def _may_be_shifted(self, row: Row) -> bool:
        """An empty cell too many is a trailing comma, or a decimal comma before an unanswered question."""
        if not row.overflow or self.table.delimiter != "," or not self.asked:
            return False
        answers = "\0".join(row.cells[min(self.asked) :])
        return "." not in answers and _SPLIT_NUMBER.search(answers) is not None
