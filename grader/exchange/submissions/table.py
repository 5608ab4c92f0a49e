"""Answers in a table: a column a question (our template, Google and Microsoft Forms) or a row an answer."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from grader.exchange.columns import IDENTIFIERS, Roles, filled_mostly_with, find_roles, names, value, values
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
from grader.exchange.submissions.times import (
    DoubtfulTimeError,
    are_clock_times,
    date_order,
    is_date,
    likeliest_time,
    looks_like_time,
    may_be_late,
    read_time,
)
from grader.exchange.tables import InputTable, Row, heading_key
from grader.people import SHEET_CODE

_WHO = {*IDENTIFIERS, "name", "last_name", "code"}
_QUIZ_EXTRA = re.compile(r"\[(?:score|feedback)\]$|^(?:points|feedback)\s+-\s", re.IGNORECASE)
_BOOKKEEPING = re.compile(
    "id|starttime|lastmodifiedtime|score|totalscore|totalpoints|quizfeedback|gradepostedtime|status|institution"
    r"|department|language|state|startedon|timetaken|grade\d+|startdate|responsetype|responseid|ipaddress|progress"
    "|durationinseconds|finished|locationlatitude|locationlongitude|distributionchannel|userlanguage"
)
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
_RESULTS = "this is a table of results, not of answers. A review file is applied only where you name the file itself"
_SAMPLE = 200  # rows
_SPLIT_NUMBER = re.compile(r"(?:^|\0)[-+−]?\d+\0\d+(?:\0|$)")


def identity_in(cells: Sequence[str], roles: Roles, outer: Identity) -> Identity:
    """What a row says about its author, added to what the file's name says."""
    return Identity(
        ids=tuple(text for role in ("id", "login", "code") for text in values(cells, roles, role)),
        emails=tuple(values(cells, roles, "email")),
        name=names(cells, roles)[0],
        codes=(*outer.codes, *filter(SHEET_CODE.fullmatch, map(str.upper, values(cells, roles, "code")))),
        canvas_id=outer.canvas_id or value(cells, roles, "canvas_id"),
        moodle_id=outer.moodle_id or value(cells, roles, "moodle_id"),
        uploader=outer.uploader,
        file_names=outer.file_names,
        version=value(cells, roles, "version"),
    )


def _question_columns(header: Sequence[str], questions: Questions, options: ReadOptions) -> dict[int, str]:
    mapped = {heading_key(heading): questions.find(role) for role, heading in options.columns.items()}
    return {
        index: name
        for index, heading in enumerate(header)
        if not _QUIZ_EXTRA.search(heading) and (name := mapped.get(heading_key(heading)) or questions.find(heading))
    }


def unmapped_columns(table: InputTable, upload: Upload, questions: Questions, options: ReadOptions) -> Unusable | None:
    """For a table that lists students, and names no question."""
    if len(table.above) < 2:
        return None
    header, *rows = (row.cells for row in table.above)
    roles = find_roles(header, options.columns)
    known = {index for indices in roles.values() for index in indices}
    others = [each for index, each in enumerate(header) if index not in known and not _is_bookkeeping(each)]
    if len(header) < 2 or not roles.keys() & _WHO or not any(others) or any(questions.find(row[0]) for row in rows):
        return None
    option = f'--column "{questions.first_label}={next(filter(None, others))}"'
    reason = f"no answers were found, since no heading names a question. Grade it again, naming each like {option}"
    about = tuple(identity_in(row, roles, Identity()) for row in rows if len(row) == len(header))
    return replace(upload.unusable(reason), about=about)


def _is_bookkeeping(heading: str) -> bool:
    return bool(_BOOKKEEPING.fullmatch(heading_key(heading)) or _QUIZ_EXTRA.search(heading))


def recognise(cells: Sequence[str], questions: Questions, options: ReadOptions) -> int:
    roles = find_roles(cells, options.columns)
    # A bare number is far more often an answer than a heading.
    asked = _question_columns(cells, questions, options)
    named = sum(not cells[index].isdigit() for index in asked)
    is_after_headings = named == 1 and min(asked) > 0 and all(re.search(r"[^\W\d]", cell) for cell in cells if cell)
    if asked and (named > 1 or is_after_headings or roles.keys() & _WHO):
        return len(asked) + len(roles)
    return len(roles) if "question" in roles and "answer" in roles else 0


def _is_about_columns(row: Row) -> bool:
    """Qualtrics's third header row."""
    return row.cells[0].startswith('{"ImportId"')


class AnswerTable:
    def __init__(self, table: InputTable, upload: Upload, questions: Questions, options: ReadOptions) -> None:
        self.table, self.upload, self.questions, self.options = table, upload, questions, options
        self.roles = find_roles(table.header, options.columns)
        self.asked = _question_columns(table.header, questions, options)
        self.filled = [row for row in table.rows if not row.is_empty and not _is_about_columns(row)]
        self.understood = {*self.asked, *(index for indices in self.roles.values() for index in indices)}
        if self.asked:
            self.understood -= set(self.roles.get("answer", ()))
        self.doubtful_times: tuple[int, list[Row]] | None = None  # a column, and the rows that it would make late
        self._find_roles_by_content()
        self.names_students = bool(self.roles.keys() & _WHO)
        # The name of a file that lists its students says nothing about a row that lacks one.
        self.outer = replace(upload.identity, file_names=()) if self.names_students else upload.identity
        self.sheet = table.name.removeprefix(upload.source)
        self.order = date_order((value(row.cells, self.roles, "time") for row in self.filled), options.date_order)

    def _find_roles_by_content(self) -> None:
        """Columns of addresses and of times show what they are in any language."""
        rows, width = [row.cells for row in self.filled[:_SAMPLE]], len(self.table.header)
        addresses, times, dates = (
            [index for index in filled_mostly_with(test, width, rows) if index not in self.understood]
            for test in (_ADDRESS.fullmatch, looks_like_time, is_date)
        )
        self.understood.update(addresses, times, dates)
        if addresses:
            self.roles.setdefault("email", addresses[:1])
        if times and not any(value(row.cells, self.roles, "time") for row in self.filled):
            self._find_times(times)

    def _find_times(self, columns: Sequence[int]) -> None:
        """Dates may as well say when the instructor typed a row in, so only a form's are taken without asking."""
        said = {index: self.options.time_columns.get(self.table.header[index].casefold()) for index in columns}
        stamps = {
            index: [row.cells[index] for row in self.filled if row.cells[index]]
            for index in columns
            if said[index] is not False
        }
        clocked = [index for index in stamps if are_clock_times(stamps[index])]
        candidates = [index for index in stamps if said[index]] or clocked or list(stamps)
        if not candidates:
            return
        # A form may note when work began, too. It was handed in at the latest of its times.
        full = next((row for row in self.filled if all(row.cells[index] for index in candidates)), self.filled[0])
        order = date_order((each for index in candidates for each in stamps[index]), self.options.date_order)
        moments = {index: likeliest_time(full.cells[index], order, self.options) for index in reversed(candidates)}
        column = max(moments, key=lambda index: each.timestamp() if (each := moments[index]) else 0)
        doubtful = [index for index in stamps if index not in clocked and not said[index]]
        if said[column] or (column in clocked and 2 * len(self._late_by(column)) <= len(stamps[column])):
            self.roles["time"] = [column]
        else:
            doubtful.insert(0, column)
        for index in () if self.upload.is_from_lms else doubtful:
            if late := self._late_by(index):
                self.doubtful_times = index, late
                return

    def _late_by(self, column: int) -> list[Row]:
        dated = [row for row in self.filled if row.cells[column]]
        order = date_order((row.cells[column] for row in dated), self.options.date_order)
        return [row for row in dated if may_be_late(row.cells[column], order, self.options)]

    def _identities(self, rows: Iterable[Row]) -> tuple[Identity, ...]:
        return tuple(identity_in(row.cells, self.roles, self.outer) for row in rows)

    def items(self) -> Iterator[Item]:
        table = self.table
        if problem := self._problem():
            about = () if problem == _RESULTS else self._identities(self.filled)
            yield replace(self.upload.unusable(problem), source=table.name, about=about)
            return
        yield from (Skipped(table.place(row), "above the header") for row in table.above)
        yield from self._stray_columns()
        if self.doubtful_times:
            yield self._question_about_times(*self.doubtful_times)
        yield from map(self._item, table.rows)
        if not table.rows:
            yield Skipped(table.name, "no rows below the header")

    def _problem(self) -> str | None:
        if self.table.column("max_score") is not None or self.table.column("max_points") is not None:
            return _RESULTS
        if self.asked and not self.names_students and len(self.filled) > 1 and not self.outer.says_who:
            return "no column says whose each row is. Name the column with --column id=HEADING"
        if self.order is None and self.options.need_times:
            return "its dates may have the day or the month first. Pass --date-order dmy or --date-order mdy"
        return self.table.header_problem()

    def _stray_columns(self) -> Iterator[Unusable]:
        for index, heading in enumerate(self.table.header):
            is_row_counter = index == 0 and not heading
            filled = [row for row in self.filled if row.cells[index]]
            if index in self.understood or is_row_counter or _is_bookkeeping(heading) or not filled:
                continue
            # Words beside a full set of answers are a comment. Anything else may be an answer or a time.
            doubtful = [row for row in filled if re.search(r"\d", row.cells[index]) or not self._answers_all(row)]
            yield Unusable(
                f"{self.table.name}, column {repr(heading) if heading else index + 1}",
                digest_of("column", self.table.header, index, self.outer.canvas_id, self.outer.moodle_id),
                "it names no question, so it was not marked. If it holds answers, start its heading with "
                f"the question, like {self.questions.example}, and grade the file again",
                replace(self.outer, file_names=()),
                about=self._identities(doubtful),
            )

    def _question_about_times(self, column: int, late: Sequence[Row]) -> Unusable:
        heading = self.table.header[column]
        remedy = "" if heading else ". If they do, give it the heading Timestamp and grade the file again"
        return Unusable(
            f"{self.table.name}, column {repr(heading) if heading else column + 1}",
            digest_of("times", self.table.name, heading),
            f"its dates may say when the work was handed in, and some of it is then late{remedy}",
            replace(self.outer, file_names=()),
            about=self._identities(late),
            time_heading=heading,
        )

    def _answers_all(self, row: Row) -> bool:
        return not self.asked or len(dict(self._typed(row))) == self.questions.count

    def _item(self, row: Row) -> Item:
        source = self.table.place(row)
        if row.is_empty:
            return Skipped(source, "empty")
        if row.cells == self.table.header or _is_about_columns(row):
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
        asked = frozenset(self.asked.values() or filter(None, [self._question_in(row)]))
        submission = Submission(
            source,
            digest,
            identity,
            {},
            late=self.upload.late,
            file_digest=self.upload.digest,
            stamp=stamp,
            asked=asked,
        )
        if stamp:
            heading = next(self.table.header[index] for index in self.roles["time"] if row.cells[index] == stamp)
            stated = likeliest_time(stamp, self.order, self.options)
            submission = replace(submission, stated=stated, time_heading=heading)
        if all(answer == "-" for _, answer in typed):
            return Skipped(source, "no answers", submission)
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
        return replace(submission, answers=answers, time=time)

    def _question_in(self, row: Row) -> str | None:
        return self.questions.find(value(row.cells, self.roles, "question"))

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
