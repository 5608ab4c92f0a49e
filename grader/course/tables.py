"""The instructor's own tables. Each states what students answered, so a new version of one replaces the old."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from grader.course.cells import filled, respelled
from grader.course.matching import SubmissionMatcher, merged
from grader.course.rows import DISPUTED, FileRecorder, disagree, joined, without_blanks
from grader.store.records import Answers, Fact, Received, TableCopy

Rows = Mapping[str, Sequence[Received]]  # by whose they say they are
_FAR_SMALLER = 20  # such a file, as one late row beside a class's table, is not worth comparing cell by cell
_GONE = ", where a row is gone"
_PART = "rows in "  # with a file's path, the fact that lists the rows of a larger table which it holds unchanged


@dataclass
class _Known:
    """A table as it was last stated, beside a file that may be a version of it."""

    number: int
    rows: dict[str, list[Received]] = field(default_factory=lambda: defaultdict(list))
    paths: set[str] = field(default_factory=set)
    copies: list[dict[str, Answers]] = field(default_factory=list)  # each version that was read, oldest first
    moved: dict[str, str] = field(default_factory=dict)  # whom the file gives a row's answers to instead

    def cells(self, key: str, columns: Collection[str]) -> Answers:
        stated = merged(sorted(self.rows[key], key=lambda each: each.state == "counted"))
        return {label: text for label, text in filled(stated).items() if label in columns}


class TableReading:
    def __init__(self, recorder: FileRecorder, rows: Rows, unreadable: Collection[str], path: str) -> None:
        """`unreadable` are those whom the file lists in a row that could not be read."""
        self._recorder, self._rows, self._unreadable, self._path = recorder, rows, unreadable, path
        self._matcher: SubmissionMatcher = recorder.matcher
        self._store = recorder.assignment.store
        self._columns = {label for own in rows.values() for row in own for label in row.answers}
        self._cells = {key: filled(joined(own).answers) for key, own in rows.items()}
        self._pairs = _pairs(self._cells)
        self._holders: dict[tuple[str, str], list[str]] = defaultdict(list)
        for key, cells in self._cells.items():
            for pair in cells.items():
                self._holders[pair].append(key)
        self._known = known = self._known_tables()
        self.versions = [table for table in known if self._is_version_of(table)]
        self._is_extract = not self.versions and any(map(self._is_within, known))
        self.number = self.versions[0].number if self.versions else self._store.highest(TableCopy, "table") + 1
        if not self.versions:
            self.number = max([self.number, *(each.table + 1 for each in recorder.entries.by_number.values())])

    def _known_tables(self) -> list[_Known]:
        tables: dict[int, _Known] = {}
        for entry in self._recorder.entries.by_number.values():
            if entry.kind == "table" and entry.state != "replaced":
                table = tables.setdefault(entry.table, _Known(entry.table))
                table.rows[self._matcher.row_key(entry.identity)].append(entry)
        for _, copy in self._store.history(TableCopy):
            if copy.table in tables:
                tables[copy.table].paths.add(copy.path)
                tables[copy.table].copies.append(copy.rows)
        return list(tables.values())

    def _is_version_of(self, table: _Known) -> bool:
        """It is if it holds half of the table's cells, in their own rows or moved, or most of an earlier version's.

        Two sections, or two markers' copies of the template, share no cells. Little is needed of a file that lies where
        the table lay: one cell that it keeps, or that it is the table with one cell changed or with some emptied.
        """
        part = json.loads(self._store.fact(_PART + self._path, "[]"))
        if any(self._cells_of(table, key).items() & self._cells.get(key, {}).items() for key in part):
            return True  # it was split off the table
        sizes = [sum(len(cells.keys() & self._columns) for cells in copy.values()) for copy in table.copies]
        if self._path not in table.paths and len(self._pairs) * _FAR_SMALLER < min(sizes, default=0):
            return False
        old = {key: self._telling_cells(table, key) for key in table.rows}
        shares_cells = any(cells.items() & self._cells.get(key, {}).items() for key, cells in old.items())
        moves = {key: self._moved_to(table, key, cells, shares_cells) for key, cells in old.items() if cells}
        table.moved = {key: to for key, to in moves.items() if to}
        kept = sum(
            len(cells) if key in table.moved else len(cells.items() & self._cells.get(key, {}).items())
            for key, cells in old.items()
        )
        if kept and 2 * kept >= sum(map(len, old.values())):
            return True
        if any(len(_pairs(copy) & self._pairs) * 2 > len(_pairs(copy)) for copy in table.copies[:-1]):
            return True
        listed = [(key, label) for key, cells in old.items() if key in self._rows for label in cells]
        if self._path not in table.paths or not listed:
            return False
        still_filled = sum(label in self._cells[key] for key, label in listed)
        is_refilled = 2 * still_filled > len(listed) and (kept > 0 or len(listed) == 1)
        return is_refilled or self._is_within(table)

    def _cells_of(self, table: _Known, key: str) -> Answers:
        return table.cells(key, self._columns) if key in table.rows else {}

    def _telling_cells(self, table: _Known, key: str) -> Answers:
        """After a reissue, the instructor may well have cleared the answers to the old data."""
        counted = [each for each in table.rows[key] if each.state == "counted"]
        is_current = {label: self._matcher.is_current(each, label) for each in counted for label in each.answers}
        return {
            label: text
            for label, text in self._cells_of(table, key).items()
            if is_current.get(label, True) or self._cells.get(key, {}).get(label) == text
        }

    def _is_within(self, table: _Known) -> bool:
        return all(cells.items() <= self._cells_of(table, key).items() for key, cells in self._cells.items())

    def _moved_to(self, table: _Known, key: str, cells: Answers, shares_cells: bool) -> str | None:
        if cells.items() <= self._cells.get(key, {}).items():
            return None
        takers = [
            other
            for other in min((self._holders.get(pair, []) for pair in cells.items()), key=len)
            if cells.items() <= self._cells[other].items() and not cells.items() <= self._cells_of(table, other).items()
        ]
        if not takers or key.startswith("?") or (self._path in table.paths and key in self._rows):
            return next(iter(takers), None)
        # Two students' answers may be alike without having moved: the same data, the same slip, or a copy.
        keys = self._matcher.keys
        owners = [each for each in takers if not each.startswith("?") and keys.fit_better(cells, each, than=key)]
        is_plausible = shares_cells and len(cells) > 1 and not keys.are_mostly_right(cells, key)
        return next(iter(owners or (takers if is_plausible else ())), None)

    def record(self, doubt: str) -> None:
        """`doubt` is a reason to hold every new row."""
        unchanged = {table.number: self._unchanged_rows(table) for table in self._known}
        if self._is_extract:
            self._recorder.repeated += sum(map(bool, self._cells.values()))
        else:
            self._record_rows(doubt)
        self._record_turned_up(unchanged)

    def _unchanged_rows(self, table: _Known) -> list[str]:
        shared = self._cells.keys() & table.rows.keys()
        stated = {key: filled(merged(each for each in table.rows[key] if each.state == "counted")) for key in shared}
        return sorted(key for key, cells in stated.items() if cells and cells == self._cells[key])

    def _record_turned_up(self, unchanged: Mapping[int, Sequence[str]]) -> None:
        """A table may be split into a file for each section. Its rows are then not gone, whichever is graded first."""
        part = []
        for table in self._known:
            keys = unchanged[table.number]
            entries = (self._recorder.entries.by_number[each.number] for key in keys for each in table.rows[key])
            self._recorder.retire([each for each in entries if each.state == "held" and each.source.endswith(_GONE)])
            if 2 * len(self._rows.keys() & table.rows.keys()) <= len(table.rows):
                part += [key for key in keys if table.rows[key][0].path != self._path]
        if part or self._store.fact(_PART + self._path):
            self._store.put([Fact(_PART + self._path, json.dumps(part))])

    def _listed_elsewhere(self) -> set[str]:
        parts = (each for each in self._store.all(Fact) if each.name.startswith(_PART))
        return {key for each in parts if each.name != _PART + self._path for key in json.loads(each.value)}

    def _record_rows(self, doubt: str) -> None:
        recorder = self._recorder
        earlier: dict[str, list[Received]] = defaultdict(list)
        for table in self.versions:
            for key, entries in table.rows.items():
                for entry in entries:  # two tables may have been pasted into one
                    is_other = entry.table != self.number
                    earlier[key].append(
                        recorder.entries.update(replace(entry, table=self.number)) if is_other else entry
                    )
        copy = self._store.get(TableCopy, self.number, self._path)
        times = {to: table.rows[key][-1].time for table in self.versions for key, to in table.moved.items()}
        outdated, may_be_attempts = self._earlier_version(copy), self._may_hold_attempts(earlier)
        changes: list[Received] = []
        for key, rows in self._rows.items():
            versions = sorted(earlier.get(key, []), key=lambda each: each.number)
            rows = [replace(row, table=self.number, time=row.time or times.get(key)) for row in rows]
            if disagree(rows):
                self._record_disputed(versions, rows)
            elif key not in self._unreadable:
                row = _own_cells(joined(rows), versions, copy.rows.get(key, {}) if copy else None)
                versions = [each for each in versions if not self._is_attempt_elsewhere(each, versions)]
                reason = doubt or self._doubt_about_going_back(key, row, versions, outdated)
                reason = reason or self._doubt_about_emptying(key, versions, row)
                is_open = may_be_attempts and not self._is_moved(key) and self._changes_another_file(row, versions)
                is_dated = is_open and row.time is not None and all(each.time != row.time for each in versions)
                number = recorder.entries.next_number
                recorder.revise(versions, row, reason, is_attempt=is_dated)
                if is_open and not reason and (added := recorder.entries.by_number.get(number)):
                    changes.append(added)
            elif not versions:
                recorder.add(joined(rows))
        recorder.ask_if_attempts([each for each in changes if each.corrects])
        self._record_unlisted(earlier, outdated, only_adds=bool(changes))
        cells = {key: each for key, each in self._cells.items() if each}
        if cells == outdated:
            recorder.hold_all("it is an earlier version of a table that has been corrected since")
        elif cells or self.versions:
            self._store.put([TableCopy(self.number, self._path, cells)])

    def _is_this_file(self, path: str) -> bool:
        """Also in another format."""
        one, other = PurePath(path), PurePath(self._path)
        return (one.parent, one.stem) == (other.parent, other.stem)

    def _may_hold_attempts(self, earlier: Rows) -> bool:
        """Not if the file is known to be the table: it was read and changed nothing, or a person has said so."""
        if self._recorder.assignment.layout.spec.resubmissions == "latest":
            return False
        if not any(self._is_this_file(path) for table in self.versions for path in table.paths):
            return True
        own = [
            each
            for entries in earlier.values()
            for each in entries
            if self._is_this_file(each.path) and not self._is_this_file(entries[0].path)
        ]
        return bool(own) and not any(each.decided_by and each.corrects and each.state == "counted" for each in own)

    def _changes_another_file(self, row: Received, versions: Sequence[Received]) -> bool:
        stated = {label: each for each in versions if each.state == "counted" for label in each.answers}
        return any(
            each.answers[label]
            and not self._is_this_file(each.path)
            and self._matcher.is_current(each, label)
            and respelled(each.answers[label]) != respelled(row.answers[label])
            for label, each in stated.items()
            if label in row.answers
        )

    def _is_attempt_elsewhere(self, entry: Received, versions: Sequence[Received]) -> bool:
        """A correction to the first attempt leaves the second alone."""
        is_second = not entry.corrects and any(
            each.state == "counted" and each.number < entry.number for each in versions
        )
        return (
            is_second
            and entry.state == "counted"
            and self._is_this_file(versions[0].path)
            and not self._is_this_file(entry.path)
        )

    def _earlier_version(self, last_read: TableCopy | None) -> dict[str, Answers] | None:
        """The one that this file is more like than it is like the latest.

        Say Ann adds row 4 to a table, and Bo saves his copy, with row 5 added, over hers. It descends from the version
        before Ann's. But to take back one cell or one row where the table lies, and do nothing else, is a correction.
        """
        copies = self.versions[0].copies if self.versions else []
        nearest = min(reversed(copies), key=lambda copy: len(_pairs(copy) ^ self._pairs), default=None)
        if nearest is None or nearest is copies[-1]:
            return None
        if last_read:
            table = self.versions[0]
            stated = _pairs({key: self._telling_cells(table, key) for key in table.rows})
            cells = {(key, label) for key, label, _ in stated ^ self._pairs}
            is_one_row = len({key for key, _ in cells}) == 1 and _pairs(nearest) == self._pairs
            if nearest == last_read.rows or len(cells) <= 1 or is_one_row:
                return None
        return nearest

    def _doubt_about_going_back(
        self, key: str, row: Received, versions: Sequence[Received], outdated: Mapping[str, Answers] | None
    ) -> str:
        if not outdated or self._is_moved(key):
            return ""
        stated = {label: each for each in versions if each.state == "counted" for label in each.answers}
        before = outdated.get(key, {})
        for label, each in stated.items():
            is_changed = label in row.answers and self._matcher.is_current(each, label)
            if is_changed and respelled(each.answers[label]) != respelled(row.answers[label]) == before.get(label, ""):
                return "it is as in an earlier version of its table. What was entered since counts until you decide"
        return ""

    def _record_disputed(self, versions: Sequence[Received], rows: Sequence[Received]) -> None:
        present = [filled(row.answers) for row in rows]
        self._recorder.retire(each for each in versions if each.state == "held" and filled(each.answers) not in present)
        known = [*(filled(each.answers) for each in versions), filled(merged(versions))]
        for row, cells in zip(rows, present, strict=True):
            if any(cells.items() <= each.items() for each in known):
                self._recorder.repeated += bool(cells)
            else:
                others = [other for other in rows if disagree([row, other])]
                self._recorder.add(without_blanks(row), DISPUTED if others else "")

    def _doubt_about_emptying(self, key: str, versions: Sequence[Received], row: Received) -> str:
        """A copy that someone else went on with lacks the rows that were typed into the original meanwhile."""
        counted = [each for each in versions if each.state == "counted"]
        if not counted or self._cells[key] or self._is_moved(key) or all(each.path == row.path for each in counted):
            return ""
        if self._matcher.keys.are_mostly_right(merged(counted), counted[-1].student):
            return f"it empties a row of mostly right answers from {counted[-1].source}, which count until you decide"
        return ""

    def _is_moved(self, key: str) -> bool:
        return any(key in table.moved for table in self.versions)

    def _record_unlisted(self, earlier: Rows, outdated: Mapping[str, Answers] | None, only_adds: bool) -> None:
        """A file that lists most of a table's rows has deleted the others. One that lists a few only adds to it."""
        unlisted = [key for key in earlier if key not in self._rows and key not in self._unreadable]
        staying = sum(not self._is_moved(key) for key in unlisted)
        is_in_place = any(self._path in table.paths for table in self.versions)
        is_shortened = is_in_place and 2 * staying == len(earlier) and not self._recorder.added
        is_whole = 2 * staying < len(earlier) or is_shortened
        example = next(iter(self._rows.values()))[0]
        elsewhere = self._listed_elsewhere() if unlisted else set()
        read_here = self._store.where(TableCopy, "path", self._path) if unlisted else []
        listed_before = {key for each in read_here if each.rows.keys() & self._rows.keys() for key in each.rows}
        for key in unlisted:
            was_here = not listed_before or key in listed_before or earlier[key][0].path == self._path
            is_gone = is_whole and was_here and not only_adds and key not in elsewhere
            if not (is_gone or self._is_moved(key)):
                continue
            versions = sorted(earlier[key], key=lambda each: each.number)
            row = replace(
                example,
                identity=versions[-1].identity,
                source=f"{example.source.rpartition(', row ')[0]}{_GONE}",
                answers=dict.fromkeys(self._columns, ""),
                table=self.number,
            )
            is_newer = outdated is not None and key not in outdated
            is_certain = self._is_moved(key) or (not is_newer and all(each.path == self._path for each in versions))
            doubt = f"it drops the answers from {versions[-1].source}, which count until you decide"
            self._recorder.revise(versions, row, "" if is_certain else doubt)


def _pairs(rows: Mapping[str, Answers]) -> set[tuple[str, str, str]]:
    return {(key, label, text) for key, cells in rows.items() for label, text in cells.items()}


def _own_cells(row: Received, versions: Sequence[Received], last_read: Answers | None) -> Received:
    """Without the cells that this file has left as they were while another copy of the table changed them."""
    if last_read is None:
        return row
    sources = {label: each.path for each in versions if each.state in ("counted", "held") for label in each.answers}
    answers = {
        label: text
        for label, text in row.answers.items()
        if sources.get(label, row.path) == row.path or last_read.get(label, "") != respelled(text)
    }
    held = [each for each in versions if each.state == "held" and each.path != row.path]
    return replace(row, answers=merged(held) | answers)
