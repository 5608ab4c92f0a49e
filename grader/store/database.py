"""Reading and writing records. The ledger only grows: what is current is the last word of the changes in force."""

import getpass
import sqlite3
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, TypeVar

from grader.store.records import Change, ChangeKind, Fact, Memo
from grader.store.tables import TABLES, RecordTable, Row

Record = TypeVar("Record")
FEW = 50  # records, which are quicker looked up one by one than with their whole table


class UnreadableRecordError(Exception):
    """The file is damaged in a way that SQLite does not notice."""


def author() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # an account without a name, as in a container
        return "the instructor"


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._change: Change | None = None
        self.author = ""  # of the changes to come, where that is not whoever runs the program

    def begin_change(self, what: str, kind: ChangeKind = "record", undoes: int | None = None) -> int:
        """Returns its number. It enters the log with the first record that it writes, or with `log_change`."""
        number = self.highest(Change, "number") + 1
        self._change = Change(number, datetime.now(UTC), self.author or author(), kind, what, undoes)
        return self._change.number

    def log_change(self) -> None:
        assert self._change
        self.put([self._change])
        if self._change.undoes:
            self.forget_undos()

    def forget_undos(self) -> None:
        self.__dict__.pop("undone", None)

    @property
    def is_change_logged(self) -> bool:
        return self.get(Change, self.change) is not None

    def renumber_change(self) -> None:
        """For a change that has written nothing yet, after others have had the ledger."""
        assert self._change
        self.begin_change(self._change.what, self._change.kind, self._change.undoes)

    def end_change(self) -> None:
        self._change = None

    @property
    def change(self) -> int:
        assert self._change, "the ledger is written only within a change"
        return self._change.number

    @cached_property
    def undone(self) -> frozenset[int]:
        """The changes that are not in force. An undo that was itself undone has no effect."""
        undone: set[int] = set()
        query = "SELECT number, undoes FROM changes WHERE undoes IS NOT NULL ORDER BY number DESC"
        for number, undoes in self._connection.execute(query):
            if number not in undone:
                undone.add(undoes)
        return frozenset(undone)

    def all(self, kind: type[Record], *key: object) -> list[Record]:
        """The current records whose key starts so, in the order in which they were first put."""
        table = TABLES[kind]
        return _records(table, self._current(table, _starts_with(table, key), key).values())

    def get(self, kind: type[Record], *key: object) -> Record | None:
        return next(iter(self.all(kind, *key)), None)

    def where(self, kind: type[Record], column: str, value: object) -> list[Record]:
        table = TABLES[kind]
        first, place = table.columns[0], table.columns.index(f'"{column}"')
        test = f'"{column}" = ?'
        if table.is_ledger:  # a later row of the same record may have another value
            test = f"{first} IN (SELECT {first} FROM {table.name} WHERE {test})"
        rows = self._current(table, test, [value])
        return _records(table, (row for row in rows.values() if row[place] == value))

    def history(self, kind: type[Record], *key: object) -> list[tuple[int, Record]]:
        """Each writing or removal of these records by a change in force, with that change's number."""
        table = TABLES[kind]
        rows = self._rows(table, _starts_with(table, key), key)
        return list(zip((row[-2] for row in rows), _records(table, (row[:-2] for row in rows)), strict=True))

    def written_by(self, kind: type[Record], changes: Collection[int]) -> list[Record]:
        """What these changes wrote or removed, whether or not they are in force."""
        table = TABLES[kind]
        query = f"SELECT {', '.join(table.columns)} FROM {table.name} WHERE change IN ({_listed(changes)})"
        return _records(table, self._connection.execute(query))

    def values(self, kind: type, column: str) -> list[Any]:
        """One column as SQLite has it, also of what was undone or removed."""
        return [value for (value,) in self._connection.execute(f'SELECT "{column}" FROM {TABLES[kind].name}')]

    def last_writing(self, kind: type) -> int:
        """The last change that wrote such a record, in force or not."""
        last = self._connection.execute(
            f"SELECT change FROM {TABLES[kind].name} ORDER BY rowid DESC LIMIT 1"
        ).fetchone()
        return int(last[0]) if last else 0

    def highest(self, kind: type, column: str, *key: object) -> int:
        """Also among what was undone, so that no number is used twice."""
        table = TABLES[kind]
        query = f'SELECT max("{column}") FROM {table.name} WHERE {_starts_with(table, key)}'
        return self._connection.execute(query, key).fetchone()[0] or 0

    def put(self, items: Iterable[Any]) -> None:
        """Records of one kind. Each takes the place of any that has its key."""
        items = list(items)
        if not items:
            return
        table = TABLES[type(items[0])]
        rows = list({(row := table.row_of(each))[: table.key_size]: row for each in items}.values())
        if not table.is_ledger:
            self._insert(table, table.columns, rows)
            return
        keys = [row[: table.key_size] for row in rows] if len(rows) < FEW else [()]
        current = {row for key in keys for row in self._current(table, _starts_with(table, key), key).values()}
        self._append(table, [row for row in rows if row not in current], is_removed=False)

    def delete(self, kind: type, *key: object) -> None:
        """Every record whose key starts so."""
        table = TABLES[kind]
        if table.is_ledger:
            self._append(table, list(self._current(table, _starts_with(table, key), key).values()), is_removed=True)
        else:
            self._connection.execute(f"DELETE FROM {table.name} WHERE {_starts_with(table, key)}", key)

    def remove(self, record: object) -> None:
        table = TABLES[type(record)]
        self.delete(table.kind, *table.row_of(record)[: table.key_size])

    def fact(self, name: str, default: Any = "") -> Any:
        found = self.get(Fact, name)
        return found.value if found else default

    def memo(self, name: str) -> str:
        found = self.get(Memo, name)
        return found.value if found else ""

    def commit(self) -> None:
        self._connection.commit()

    def _rows(self, table: RecordTable, test: str, values: Sequence[object]) -> list[Row]:
        """Each ends with its change and whether it is a removal."""
        ending = "change, is_removed" if table.is_ledger else "0, 0"
        in_force = f"change NOT IN ({_listed(self.undone)})" if table.is_ledger else "1"
        query = f"SELECT {', '.join(table.columns)}, {ending} FROM {table.name} WHERE {test} AND {in_force}"
        return self._connection.execute(f"{query} ORDER BY rowid", values).fetchall()

    def _current(self, table: RecordTable, test: str, values: Sequence[object]) -> dict[Row, Row]:
        last = {row[: table.key_size]: row for row in self._rows(table, test, values)}
        return {key: row[:-2] for key, row in last.items() if not row[-1]}

    def _append(self, table: RecordTable, rows: Sequence[Row], is_removed: bool) -> None:
        if rows:
            self.log_change()
            columns = [*table.columns, "change", "is_removed"]
            self._insert(table, columns, [(*row, self.change, is_removed) for row in rows])

    def _insert(self, table: RecordTable, columns: Sequence[str], rows: Sequence[Row]) -> None:
        changes = ", ".join(f"{column} = excluded.{column}" for column in columns)
        places = ", ".join("?" * len(columns))
        self._connection.executemany(
            f"INSERT INTO {table.name} VALUES ({places}) ON CONFLICT DO UPDATE SET {changes}", rows
        )


def _starts_with(table: RecordTable, key: Sequence[object]) -> str:
    return " AND ".join(f"{column} = ?" for column in table.columns[: len(key)]) or "1"


def _listed(numbers: Iterable[int]) -> str:
    return ", ".join(f"{number:d}" for number in numbers)


def _records(table: RecordTable, rows: Iterable[Row]) -> list[Any]:
    try:
        return list(map(table.record_of, rows))
    except (ValueError, TypeError) as error:
        raise UnreadableRecordError(f"a row of {table.name} is garbled") from error
