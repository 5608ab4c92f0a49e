"""A form's export. Its rows are events, which are known again by their times in any later export."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from grader.course.cells import filled
from grader.course.matching import merged
from grader.course.rows import FileRecorder
from grader.store.records import Received

_Event = list[Received]  # the entry for a row, and its corrections


def _minute(row: Received) -> object:
    """As the form's clock showed it. No zone, order of day and month or lost seconds change that."""
    at = row.stated
    return (at.year, frozenset((at.month, at.day)), at.hour, at.minute) if at else row.stamp


def _seconds_agree(one: datetime | None, other: datetime | None) -> bool:
    return not (one and other and one.second and other.second) or abs(one.second - other.second) <= 1


class FormReading:
    def __init__(self, recorder: FileRecorder, rows: Sequence[Received], path: str) -> None:
        self._recorder, self._rows, self._path = recorder, rows, path
        self._entries, self._key = recorder.entries, recorder.matcher.row_key
        self._events: dict[int, _Event] = {}
        self._event_of: dict[int, int] = {}
        self._untimed: dict[str, list[Received]] = defaultdict(list)
        for entry in self._entries.by_number.values():
            if entry.kind == "form":
                first = self._event_of.get(min(entry.corrects, default=0), entry.number)
                self._event_of[entry.number] = first
                self._events.setdefault(first, []).append(entry)
            elif entry.kind == "table" and entry.state != "replaced":
                self._untimed[entry.source].append(entry)
        self._by_minute: dict[object, list[int]] = defaultdict(list)
        for first, event in self._events.items():
            self._by_minute[_minute(event[0])].append(first)
        self._taken: set[int] = set()
        self.tables: set[int] = set()  # the earlier exports that this one shares rows with
        self.number = 0

    def record(self) -> None:
        rest = [row for row in self._rows if not self._is_repeated_exactly(row)]
        rest = [row for row in rest if not self._is_repeated(row)]
        highest = max((each.table for each in self._entries.by_number.values()), default=0)
        self.number = min(self.tables, default=highest + 1)
        for row in rest:
            self._record_changed(replace(row, table=self.number))
        self._account_for_missing_rows()

    def _account_for_missing_rows(self) -> None:
        """What happened stays so. But to delete a held row from the export is a way to mend it."""
        lacking = [each[0] for first, each in self._events.items() if first not in self._taken]
        lacking = [each for each in lacking if each.table in self.tables and each.state in ("counted", "held")]
        if len(lacking) > len(self._taken):
            return  # only a part of the export
        self._recorder.retire(each for each in lacking if each.state == "held" and each.path == self._path)
        if gone := [each for each in lacking if each.state == "counted"]:
            assignment = self._recorder.assignment
            assignment.note(
                f"{len(gone):,} row(s) of an earlier export are not in this one, and still count, such as "
                f"{gone[0].source}. To drop that: {assignment.command('assign', f'S{gone[0].number}', 'ignore')}"
            )

    def _candidates(self, row: Received) -> list[_Event]:
        events = [self._events[first] for first in self._by_minute.get(_minute(row), ()) if first not in self._taken]
        return [event for event in events if _seconds_agree(event[0].stated, row.stated)]

    def _take(self, event: _Event) -> None:
        self._taken.add(event[0].number)
        self.tables.add(event[0].table)

    def _is_repeated_exactly(self, row: Received) -> bool:
        known = self._entries.by_digest.get(row.digest)
        if known is None or not known.answers:
            return False
        event = self._events.get(self._event_of.get(known.number, 0), [known])
        self._repeat(event, row, is_outdated=known is not event[-1] or known.state == "replaced")
        if row.time and row.time != known.time:  # the zone or the date order has been put right
            for entry in event:
                self._entries.update(replace(entry, time=row.time, stated=row.stated))
        return True

    def _is_repeated(self, row: Received) -> bool:
        cells = filled(row.answers)
        for event in self._candidates(row):
            if self._key(event[0].identity) != self._key(row.identity):
                continue
            stages = [filled(merged(event[: end + 1])) for end in range(len(event))]
            stages = [{label: text for label, text in each.items() if label in row.answers} for each in stages]
            if cells in stages:
                self._repeat(event, row, is_outdated=cells != stages[-1] or event[0].state == "replaced")
                for entry in event if row.time and not event[0].time else ():
                    self._entries.update(replace(entry, time=row.time, stated=row.stated))
                return True
        return False

    def _repeat(self, event: _Event, row: Received, is_outdated: bool) -> None:
        """A fresh download still has the row as it was before the instructor mended it, and must not undo that."""
        self._take(event)
        self._recorder.repeated += 1
        if is_outdated:
            assignment = self._recorder.assignment
            assignment.note(
                f"{row.source.rpartition(', row ')[0]} has rows as they were before they were corrected. The "
                f"corrections stand; {assignment.command('log')} shows which change to undo to go back."
            )

    def _record_changed(self, row: Received) -> None:
        recorder = self._recorder
        if (known := self._entries.by_digest.get(row.digest)) and known.answers:
            recorder.repeated += 1  # twice in this file
            return
        events = [each for each in self._candidates(row) if each[0].state != "replaced"]
        if corrected := next((each for each in events if self._is_correction(each, row)), None):
            self._take(corrected)
            recorder.revise(corrected, replace(row, time=corrected[0].time or row.time))
            return
        if misfiled := next((each for each in events if self._is_mended_id(each, row)), None):
            self._take(misfiled)
            recorder.retire(misfiled)
            row = replace(row, time=misfiled[0].time or row.time)
        # The same row, from when its column of times was not known for one.
        untimed = [each for each in self._untimed[row.source] if filled(each.answers) == filled(row.answers)]
        self.tables.update(each.table for each in untimed)
        recorder.retire(each for each in untimed if self._key(each.identity) == self._key(row.identity))
        recorder.add(row, self._doubt_about_time(row))

    def _is_same_export(self, event: _Event) -> bool:
        return event[0].table in self.tables or event[0].path == self._path

    def _is_correction(self, event: _Event, row: Received) -> bool:
        old = filled(merged(event))
        if self._key(event[0].identity) != self._key(row.identity) or not old.keys() & row.answers.keys():
            return False
        has_seconds = bool(row.stated and row.stated.second)
        return has_seconds or self._is_same_export(event) or bool(old.items() & filled(row.answers).items())

    def _is_mended_id(self, event: _Event, row: Received) -> bool:
        cells, first = filled(row.answers), event[0]
        old = filled(merged(event))
        if old != cells:  # a cell may have been mended along with the id
            is_same_second = bool(row.stated and row.stated.second) and self._is_same_export(event)
            return is_same_second and 2 * len(old.items() & cells.items()) > len(old)
        # Two students of two sections may send the same answers in one minute.
        if first.state != "counted" or first.table in self.tables:
            return True
        keys, student = self._recorder.matcher.keys, self._key(row.identity)
        if first.path == self._path and row.stated and row.stated.second:
            return not keys.are_mostly_right(cells, first.student)
        return not student.startswith("?") and keys.fit_better(cells, student, than=first.student)

    def _doubt_about_time(self, row: Received) -> str:
        deadline = self._recorder.assignment.layout.spec.deadline
        if not (deadline and deadline.penalty and row.time) or row.time.time() != datetime.min.time():
            return ""
        is_midday = (deadline.time.hour, deadline.time.minute) != (23, 59)
        if ":" not in row.stamp and is_midday and row.time.date() == deadline.time.date():
            return "it is dated on the day that it was due, with no time of day. Accepting it counts it as on time"
        return ""
