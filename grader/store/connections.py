"""Connections to the store. A server reuses them, since opening one costs as much as a request's queries."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

_idle: dict[Path, list[tuple[int, sqlite3.Connection]]] = {}  # each with its file's number on the disk


@contextmanager
def reusing_connections(path: Path) -> Iterator[None]:
    _idle[path] = []
    try:
        yield
    finally:
        for _, connection in _idle.pop(path):
            connection.close()


@contextmanager
def connected(path: Path) -> Iterator[sqlite3.Connection]:
    """What is not committed is undone."""
    idle = _idle.get(path)
    if idle is None:
        with closing(_connect(path)) as own:
            yield own
        return
    file, connection = path.stat().st_ino, None
    with suppress(IndexError):
        opened, connection = idle.pop()
        if opened != file:  # a backup has been moved into its place
            connection.close()
            connection = None
    connection = connection or _connect(path)
    try:
        yield connection
    finally:
        connection.rollback()
        idle.append((file, connection))


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=60, check_same_thread=False)
