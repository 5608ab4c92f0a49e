"""The SQLite file: making it, bringing it up to this format, and keeping a backup of it."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path
from typing import Literal

from grader.errors import GraderError
from grader.files import replacing
from grader.store.connections import connected
from grader.store.database import Store, UnreadableRecordError
from grader.store.migration import from_format_1, from_format_2
from grader.store.records import Change, Memo
from grader.store.tables import DEFINITIONS

DATABASE = "assignment.db"
BACKUP = "backups/assignment.db"
FORMAT_VERSION = 3
_BEFORE_UPGRADE = "backups/assignment-format-{}.db"
TAG = "tag"  # the memo that tells this assignment's review files from another's
KEPT_BACKUP = "kept backup"  # the memo that names a backup which was set aside, until the user has been told
BACKED_UP = "backed up"  # the memo that names the last change in the backup
_IRREPLACEABLE = (("submissions", "answers"), ("submissions", "identity"), ("variants", "data"))
_APPLICATION_ID = int.from_bytes(b"grad")

# `write` checks the file first and backs it up afterwards, which `append` is too brief for. `read` sees one moment's
# state beside any writer. `trial` works on a copy in memory.
Mode = Literal["write", "append", "read", "trial"]


def restoring(folder: Path) -> str:
    earlier = [(_BEFORE_UPGRADE.format(version), "the upgrade") for version in range(FORMAT_VERSION - 1, 0, -1)]
    for name, what in [(BACKUP, "the last command that finished"), *earlier]:
        if (folder / name).is_file():
            return f"Copy the backup {folder / name} to {folder / DATABASE}. It holds everything up to {what}."
    return f"Put your own backup of it at {folder / DATABASE}."


@contextmanager
def open_store(folder: Path, mode: Mode, may_create: bool = False) -> Iterator[Store]:
    """What is not committed is undone."""
    path = folder / DATABASE
    try:
        with ExitStack() as stack:
            connection = stack.enter_context(connected(path))
            # Until it commits, a writer then keeps no reader waiting.
            connection.execute("PRAGMA cache_spill = OFF")
            version = _version(connection, path, may_create)
            if mode == "write" and _is_damaged(connection, version):
                raise UnreadableRecordError("it is damaged")
            if mode == "trial" or (mode == "read" and version < FORMAT_VERSION):
                on_disk, connection = connection, stack.enter_context(closing(sqlite3.connect(":memory:")))
                on_disk.backup(connection)
            elif 0 < version < FORMAT_VERSION:
                _copy(connection, folder / _BEFORE_UPGRADE.format(version))
            if version < FORMAT_VERSION:
                _upgrade(connection, version)
            if mode == "read":
                connection.execute("BEGIN")
            store = Store(connection)
            if mode == "write":
                _keep_newer_backup(connection, store, folder / BACKUP)
            yield store
            if mode == "write":
                _back_up(connection, store, folder / BACKUP)
    except UnreadableRecordError as error:
        raise GraderError(f"{path} cannot be used: {error}. {restoring(folder)}") from None
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.ProgrammingError | sqlite3.IntegrityError):
            raise
        raise GraderError(f"{path} cannot be used: {error}. {_remedy(error, folder)}") from None


def _remedy(error: sqlite3.DatabaseError, folder: Path) -> str:
    cause = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT")  # text that is not UTF-8 has no code
    if cause.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return "Free some space and run the command again; nothing that was recorded is lost."
    if cause.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_ERROR")):
        return restoring(folder)
    return "Check that you may write to it and that no other program has it open."


def _version(connection: sqlite3.Connection, path: Path, may_create: bool) -> int:
    """0 for a file that is yet to be filled."""
    if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        if not may_create:
            raise UnreadableRecordError("it is empty")
        return 0
    if connection.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
        raise GraderError(f"{path} belongs to another program. Choose another folder.")
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise GraderError(
            f"{path} was written by a newer version of grader (format {version}; this one reads up to "
            f"{FORMAT_VERSION}). Upgrade grader to open it."
        )
    if version < 1:
        raise UnreadableRecordError("it names no format")
    return version


def _is_damaged(connection: sqlite3.Connection, version: int) -> bool:
    """Asked before writing, so that damage never reaches the backup. SQLite's own check sees only the structure."""
    if connection.execute("PRAGMA quick_check").fetchone() != ("ok",):
        return True
    queries = [f"SELECT 1 FROM {table} WHERE NOT json_valid({column})" for table, column in _IRREPLACEABLE]
    return version > 1 and any(connection.execute(query).fetchone() for query in queries)


def _upgrade(connection: sqlite3.Connection, version: int) -> None:
    """In one transaction, so that an interruption leaves the file as it was."""
    connection.execute("BEGIN")
    old = {}
    for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        cursor = connection.execute(f'SELECT * FROM "{name}" ORDER BY rowid')
        old[name] = [dict(zip((each[0] for each in cursor.description), row, strict=True)) for row in cursor]
        connection.execute(f'DROP TABLE "{name}"')
    for definition in DEFINITIONS:
        connection.execute(definition)
    store = Store(connection)
    if version == 2:
        from_format_2(old, connection)
    else:
        store.put([Memo(TAG, secrets.token_hex(4))])
    if version == 1:
        try:
            from_format_1(old, store)
        except (KeyError, ValueError, TypeError) as error:
            raise UnreadableRecordError("it is damaged") from error
    connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    connection.commit()


def _keep_newer_backup(connection: sqlite3.Connection, store: Store, path: Path) -> None:
    """An older store may have been copied over the present one, and the backup then holds the only later changes."""
    if not path.is_file():
        return
    try:
        with closing(sqlite3.connect(path)) as backup:
            last = backup.execute("SELECT number, time FROM changes ORDER BY number DESC LIMIT 1").fetchone()
    except sqlite3.DatabaseError:
        return  # nothing could be restored from it
    if last is None or connection.execute("SELECT 1 FROM changes WHERE number = ? AND time = ?", last).fetchone():
        return
    kept = next(each for n in count(1) if not (each := path.with_stem(f"{path.stem}-kept-{n}")).exists())
    store.put([Memo(KEPT_BACKUP, kept.name)])
    store.commit()
    path.rename(kept)
    _copy(connection, path)


def _back_up(connection: sqlite3.Connection, store: Store, path: Path) -> None:
    connection.rollback()
    last = Memo(BACKED_UP, str(store.highest(Change, "number")))
    if store.memo(last.name) != last.value or not path.exists():
        _copy(connection, path)
        store.put([last])
        store.commit()


def _copy(connection: sqlite3.Connection, path: Path) -> None:
    with replacing(path) as scratch, closing(sqlite3.connect(scratch)) as copy:
        copy.execute("PRAGMA journal_mode = OFF")
        connection.backup(copy)
