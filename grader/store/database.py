"""The SQLite file. Every command changes it in whole transactions."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import fields
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar

from grader.errors import GraderError
from grader.people import Student
from grader.store import records

FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"grad")
# Each record's table, and how many of its first fields are the key. Changing either needs a new format version.
_TABLES: dict[type, tuple[str, int]] = {
    records.Fact: ("facts", 1),
    records.SpecFile: ("spec_files", 1),
    Student: ("students", 1),
    records.IssuedProblem: ("problems", 1),
    records.Label: ("labels", 1),
    records.Issue: ("issues", 2),
    records.IssuedVariant: ("variants", 3),
    records.Received: ("submissions", 1),
    records.Override: ("overrides", 2),
    records.Ruling: ("rulings", 1),
    records.Extension: ("extensions", 1),
    records.Score: ("scores", 1),
    records.Delivery: ("deliveries", 3),
    records.Written: ("written", 1),
}

Record = TypeVar("Record")


def _columns(kind: type) -> list[str]:
    return [field.name for field in fields(kind)]


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def all(self, kind: type[Record]) -> list[Record]:
        """In the order in which they were first put."""
        query = f"SELECT {', '.join(_columns(kind))} FROM {_TABLES[kind][0]} ORDER BY rowid"
        return [kind(*row) for row in self._connection.execute(query)]

    def put(self, items: Iterable[Any]) -> None:
        """Records of one kind. Each replaces any that has its key."""
        items = list(items)
        if not items:
            return
        columns = _columns(type(items[0]))
        changes = ", ".join(f"{column} = excluded.{column}" for column in columns)
        self._connection.executemany(
            f"INSERT INTO {_TABLES[type(items[0])][0]} VALUES ({', '.join('?' * len(columns))})"
            f" ON CONFLICT DO UPDATE SET {changes}",
            map(attrgetter(*columns), items),
        )

    def delete(self, kind: type, *key: object) -> None:
        """Every record whose key starts so."""
        tests = "".join(f" AND {column} = ?" for column in _columns(kind)[: len(key)])
        self._connection.execute(f"DELETE FROM {_TABLES[kind][0]} WHERE 1{tests}", key)

    def fact(self, name: str, default: Any = "") -> Any:
        row = self._connection.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return row[0] if row else default

    def commit(self) -> None:
        self._connection.commit()


@contextmanager
def open_store(path: Path, is_trial: bool = False) -> Iterator[Store]:
    """What is not committed is undone. A trial works on a copy in memory."""
    try:
        with (
            closing(sqlite3.connect(path, timeout=60)) as on_disk,
            closing(sqlite3.connect(":memory:")) as copy,
        ):
            _prepare(on_disk, path)
            if is_trial:
                on_disk.backup(copy)
            yield Store(copy if is_trial else on_disk)
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.ProgrammingError | sqlite3.IntegrityError):
            raise
        remedy = "Free some space and run the command again; nothing that was recorded is lost."
        if error.sqlite_errorname.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
            remedy = "Restore it from a backup."
        elif not error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            remedy = "Check that you may write to it and that no other program has it open."
        raise GraderError(f"{path} cannot be used: {error}. {remedy}") from None


def _prepare(connection: sqlite3.Connection, path: Path) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        tables = [
            f"CREATE TABLE {table} ({', '.join(_columns(kind))}, PRIMARY KEY ({', '.join(_columns(kind)[:key])}));"
            for kind, (table, key) in _TABLES.items()
        ]
        marks = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
        connection.executescript(f"BEGIN; {''.join(tables)} {marks} COMMIT;")
    elif application != _APPLICATION_ID:
        raise GraderError(f"{path} belongs to another program. Choose another folder.")
    elif version > FORMAT_VERSION:
        raise GraderError(
            f"{path} was written by a newer version of grader (format {version}; this one reads up to "
            f"{FORMAT_VERSION}). Upgrade grader to open it."
        )
    elif version == 1:
        connection.executescript("BEGIN; ALTER TABLE variants ADD COLUMN carry; PRAGMA user_version = 2; COMMIT;")
