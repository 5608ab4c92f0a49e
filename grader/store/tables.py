"""Each kind of record as a table, and its fields as SQLite's values. Changing either needs a new format version."""

import json
from collections.abc import Callable, Sequence
from dataclasses import MISSING, dataclass, fields
from datetime import datetime
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, get_origin

from grader.exchange.identity import Identity
from grader.people import Student
from grader.sheet_map import SheetMap, map_from_json
from grader.store import records

Row = tuple[Any, ...]
_Convert = Callable[[Any], Any]


def identity_from_json(text: str) -> Identity:
    parts: dict[str, Any] = {
        name: tuple(each) if type(each) is list else each for name, each in json.loads(text).items()
    }
    return Identity(**parts)


def _identity_as_json(identity: Identity) -> str:
    return json.dumps({each.name: value for each in fields(identity) if (value := getattr(identity, each.name))})


def _conversions(kind: Any) -> tuple[_Convert, _Convert] | None:
    """To SQLite and back, for a type that it lacks."""
    if kind is bool:
        return int, bool
    if kind in (datetime, datetime | None):
        return datetime.isoformat, datetime.fromisoformat
    if kind is Identity:
        return _identity_as_json, identity_from_json
    if kind is SheetMap:
        return partial(json.dumps, separators=(",", ":")), map_from_json
    if get_origin(kind) is tuple:
        return json.dumps, lambda text: tuple(json.loads(text))
    if get_origin(kind) in (dict, list):
        return json.dumps, json.loads
    return None


@dataclass(frozen=True)
class RecordTable:
    """A table of the ledger keeps a row for each change that wrote or removed a record. Any other keeps the last."""

    kind: type
    name: str
    key_size: int  # how many of the first fields are the key
    is_ledger: bool = True

    @cached_property
    def columns(self) -> list[str]:
        return [f'"{each.name}"' for each in fields(self.kind)]

    @cached_property
    def _converted(self) -> list[tuple[int, _Convert, _Convert]]:
        return [(place, *pair) for place, each in enumerate(fields(self.kind)) if (pair := _conversions(each.type))]

    @cached_property
    def _getters(self) -> list[_Convert]:
        return [attrgetter(each.name) for each in fields(self.kind)]

    @property
    def definition(self) -> str:
        columns, key = self.columns, self.columns[: self.key_size]
        if self.is_ledger:
            columns, key = [*columns, "change", "is_removed"], [*key, "change"]
        return f"CREATE TABLE {self.name} ({', '.join(columns)}, PRIMARY KEY ({', '.join(key)}))"

    def row_of(self, record: object) -> Row:
        values = [get(record) for get in self._getters]
        for place, write, _ in self._converted:
            if values[place] is not None:
                values[place] = write(values[place])
        return tuple(values)

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """By column, as SQLite holds them: what a row of an earlier format gets for a field that it lacks."""
        values = [
            each.default_factory() if each.default_factory is not MISSING else each.default
            for each in fields(self.kind)
        ]
        for place, write, _ in self._converted:
            if values[place] not in (None, MISSING):
                values[place] = write(values[place])
        return {each.name: value for each, value in zip(fields(self.kind), values, strict=True) if value is not MISSING}

    def record_of(self, row: Sequence[Any]) -> Any:
        values = list(row)
        for place, _, read in self._converted:
            if values[place] is not None:
                values[place] = read(values[place])
        return self.kind(*values)


TABLES = {
    table.kind: table
    for table in (
        RecordTable(records.Fact, "facts", 1),
        RecordTable(records.SpecFile, "spec_files", 1),
        RecordTable(Student, "students", 1),
        RecordTable(records.Enrolled, "enrolled", 1),
        RecordTable(records.Dropped, "dropped", 1),
        RecordTable(records.IssuedProblem, "problems", 1),
        RecordTable(records.Label, "labels", 1),
        RecordTable(records.Issue, "issues", 2),
        RecordTable(records.IssuedVariant, "variants", 3),
        RecordTable(records.Received, "submissions", 1),
        RecordTable(records.Confirmation, "confirmations", 2),
        RecordTable(records.Concern, "concerns", 2),
        RecordTable(records.TableCopy, "table_copies", 2),
        RecordTable(records.Override, "overrides", 2),
        RecordTable(records.RubricItem, "rubric_items", 2),
        RecordTable(records.Appeal, "appeals", 2),
        RecordTable(records.TakenRow, "taken_rows", 1),
        RecordTable(records.Dismissal, "dismissals", 1),
        RecordTable(records.Ruling, "rulings", 1),
        RecordTable(records.Excuse, "excuses", 2),
        RecordTable(records.Extension, "extensions", 1),
        RecordTable(records.KeptPoints, "kept_points", 2),
        RecordTable(records.Release, "releases", 1),
        RecordTable(records.Change, "changes", 1, is_ledger=False),
        RecordTable(records.Effect, "effects", 2, is_ledger=False),
        RecordTable(records.Memo, "memos", 1, is_ledger=False),
        RecordTable(records.Score, "scores", 1, is_ledger=False),
        RecordTable(records.CachedKey, "cached_keys", 1, is_ledger=False),
        RecordTable(records.CachedMarks, "cached_marks", 1, is_ledger=False),
        RecordTable(records.Delivery, "deliveries", 3, is_ledger=False),
        RecordTable(records.Link, "links", 1, is_ledger=False),
        RecordTable(records.StaffLink, "staff_links", 1, is_ledger=False),
        RecordTable(records.Draft, "drafts", 1, is_ledger=False),
        RecordTable(records.Attachment, "attachments", 2, is_ledger=False),
        RecordTable(records.Printing, "printings", 2, is_ledger=False),
        RecordTable(records.Written, "written", 1, is_ledger=False),
    )
}
DEFINITIONS = [
    *(table.definition for table in TABLES.values()),
    "CREATE INDEX submissions_by_student ON submissions (student)",
    "CREATE INDEX issues_by_code ON issues (code)",
    "CREATE INDEX links_by_token ON links (token)",
    "CREATE INDEX undos ON changes (undoes) WHERE undoes IS NOT NULL",
    "CREATE INDEX effects_by_student ON effects (student)",
]
