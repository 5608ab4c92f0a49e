"""Earlier formats. Format 1 kept only the present state, and becomes the first change of a ledger."""

import json
import re
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, time
from typing import Any, Literal

from grader.people import Student
from grader.store import records
from grader.store.database import Store
from grader.store.tables import TABLES, identity_from_json

_Rows = Sequence[dict[str, Any]]
_MEMOS = ("graded without PDFs", "version")
_UNCHANGED = {
    "spec_files": records.SpecFile,
    "students": Student,
    "problems": records.IssuedProblem,
    "labels": records.Label,
    "scores": records.Score,
    "written": records.Written,
}
_WITH_A_TIME = {
    "issues": (records.Issue, "time"),
    "extensions": (records.Extension, "due"),
    "deliveries": (records.Delivery, "time"),
}
_COPY_ENDING = re.compile(r"( ?\(\d+\)|( -)? copy( \d+)?)+(?=\.)")
_PART_OF_A_FILE = re.compile(r", (row|column) |^the rest was read|^some boxes are empty")


def from_format_2(old: Mapping[str, _Rows], connection: sqlite3.Connection) -> None:
    """It lacks some tables, and some fields, which all have defaults."""
    for table in TABLES.values():
        rows = [table.defaults | row for row in old.get(table.name, ())]
        if rows:
            columns, places = ", ".join(f'"{name}"' for name in rows[0]), ", ".join(f":{name}" for name in rows[0])
            connection.executemany(f"INSERT INTO {table.name} ({columns}) VALUES ({places})", rows)


def from_format_1(old: Mapping[str, _Rows], store: Store) -> None:
    change = store.begin_change("upgrade: all that grader 0.1 recorded", "upgrade")
    for name, kind in _UNCHANGED.items():
        store.put(kind(**row) for row in old[name])
    for name, (kind, column) in _WITH_A_TIME.items():
        store.put(kind(**row | {column: datetime.fromisoformat(row[column])}) for row in old[name])
    for row in old["facts"]:
        if row["name"] == "solutions sent":
            store.put(records.Release(datetime.fromisoformat(each)) for each in json.loads(row["value"]))
        else:
            store.put([records.Memo(**row) if row["name"] in _MEMOS else records.Fact(**row)])
    store.put(
        records.IssuedVariant(
            row["student"], row["problem"], row["issue"], row["data"], json.loads(row["decimals"]), None
        )
        for row in old["variants"]
    )
    labels = {row["question"]: row["label"] for row in old["labels"]}
    store.put(records.Ruling(labels[row["question"]], row["ruling"]) for row in old["rulings"])
    store.put(
        records.Override(
            student=row["student"],
            label=labels[row["question"]],
            points=row["points"],
            comment=row["comment"],
            issue=row["issue"],
            basis=row["basis"],
            author="",
        )
        for row in old["overrides"]
    )
    store.put(_submissions(old["submissions"], labels, change))
    store.put(records.Effect(change, row["student"], row["score"], row["score"]) for row in old["scores"])


def _file_of(row: Mapping[str, Any]) -> str:
    return re.sub(r", (row \d+|column .*)$", "", row["source"])


def _submissions(rows: _Rows, labels: Mapping[str, str], change: int) -> Iterator[records.Received]:
    tables = _tables(rows)
    for row in rows:
        identity, answers = identity_from_json(row["claims"]), json.loads(row["answers"])
        moment = datetime.fromisoformat(row["time"]) if row["time"] else None
        # `--received` stands for the last instant of its minute, which no form's timestamp does.
        stated = moment if moment and moment.microsecond != time.max.microsecond else None
        kind: Literal["table", "form", "file", "unread", "remark"]
        if not answers:
            kind = "remark" if any(map(_PART_OF_A_FILE.search, (row["source"], row["reason"]))) else "unread"
        elif identity.uploader or _file_of(row) == row["source"]:
            kind = "file"
        else:
            kind = "form" if stated else "table"
        yield records.Received(
            number=row["number"],
            recorded_in=change,
            kind=kind,
            digest=row["digest"],
            source=row["source"],
            path="",
            identity=identity,
            recorded=datetime.fromisoformat(row["recorded"]),
            answers={labels[name]: text for name, text in answers.items()},
            time=None if kind == "file" and stated else moment,
            stated=stated,
            is_marked_late=bool(row["is_marked_late"]),
            student=row["student"],
            issue=row["issue"],
            is_proven=bool(identity.codes or identity.uploader),
            state=row["state"],
            reason=row["reason"],
            table=tables[row["recorded"], _file_of(row)] if kind in ("table", "form", "remark") else 0,
        )


def _tables(rows: _Rows) -> dict[tuple[str, str], int]:
    """A number for each reading of a file. Format 1 knew a table by its name; two sections share no student."""
    readings: dict[tuple[str, str], set[str]] = {}
    for row in rows:
        readings.setdefault((row["recorded"], _file_of(row)), set()).update(filter(None, [row["student"]]))
    tables: list[tuple[str, set[str]]] = []
    numbers = {}
    for reading, students in readings.items():
        name = _COPY_ENDING.sub("", reading[1].lower())
        same = [place for place, (known, listed) in enumerate(tables) if known == name and listed & students]
        if not same:
            tables.append((name, set()))
        place = same[0] if same else len(tables) - 1
        tables[place][1].update(students)
        numbers[reading] = place + 1
    return numbers
