"""A form's export. Its rows are events, which are known again by their times in any later export."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from grader.course import time_columns
from grader.course.cells import filled
from grader.course.matching import merged
from grader.course.rows import FileRecorder
from grader.store.records import Answers, Received

_Event = list[Received]  # the entry for a row, and its corrections
_REDATED = (
    "a later export has these answers only with a later time, which you may have mended or the student renewed. "
    "Accepting this row keeps its time, and ignoring it takes the later one"
)


def _minute(row: Received) -> object:
    """As the form's clock showed it. No zone, order of day and month or lost seconds change that."""
    at = row.stated
    return (at.year, frozenset((at.month, at.day)), at.hour, at.minute) if at else row.stamp


def _seconds_agree(one: datetime | None, other: datetime | None) -> bool:
    return not (one and other and one.second and other.second) or abs(one.second - other.second) <= 1


def _share_most(old: Answers, new: Answers) -> bool:
    return 2 * len(filled(old).items() & filled(new).items()) > len(filled(old))


class FormReading:
    def __init__(self, recorder: FileRecorder, rows: Sequence[Received], path: str) -> None:
        self._recorder, self._rows, self._path = recorder, rows, path
        self._entries, self._key = recorder.entries, recorder.matcher.row_key
        self._events: dict[int, _Event] = {}
        self._event_of: dict[int, int] = {}
        self._untimed: dict[str, list[Received]] = defaultdict(list)  # the rows of tables, by whose they are
        for entry in self._entries.by_number.values():
            if entry.kind == "form":
                first = self._event_of.get(min(entry.corrects, default=0), entry.number)
                self._event_of[entry.number] = first
                self._events.setdefault(first, []).append(entry)
            elif (
                entry.kind == "table" and entry.state in ("counted", "held") and (entry.path == path or not entry.time)
            ):
                self._untimed[self._key(entry.identity)].append(entry)
        self._by_minute: dict[object, list[int]] = defaultdict(list)
        for first, event in self._events.items():
            self._by_minute[_minute(event[0])].append(first)
        self._taken: set[int] = set()
        self._stood_for: set[int] = set()
        self.tables: set[int] = set()  # the earlier exports that this one shares rows with
        self.number = 0

    def record(self) -> None:
        rest = [row for row in self._rows if not self._is_repeated_exactly(row)]
        rest = [row for row in rest if not self._is_repeated(row)]
        self._keep_copies_without_times()
        redated = self._redated(rest)
        highest = max((each.table for each in self._entries.by_number.values()), default=0)
        self.number = min(self.tables, default=highest + 1)
        recorder, changes = self._recorder, list[Received]()
        for row in (replace(each, table=self.number) for each in rest):
            event = redated.get(row.digest)
            if event and filled(merged(event)) != filled(row.answers):
                self._take(event)
                number = self._entries.next_number
                recorder.revise(event, row)
                changes += [each for each in recorder.added if each.number == number]
                continue
            if event:
                self._give_way(event, row)
            self._record_changed(row)
        recorder.ask_if_attempts(changes)
        self._account_for_missing_rows()

    def _keep_copies_without_times(self) -> None:
        """Of the tables, only those matter that are this export without its times: it has most of their rows."""
        listed, shared = defaultdict[int, set[str]](set), defaultdict[int, set[str]](set)
        for key, entries in self._untimed.items():
            for entry in entries:
                listed[entry.table].add(key)
        for row in self._rows:
            for entry in self._untimed_version(row):
                shared[entry.table].add(self._key(row.identity))
        copies = {table for table, keys in shared.items() if 2 * len(keys) > len(listed[table])}
        self.tables |= copies
        for entries in self._untimed.values():
            entries[:] = [each for each in entries if each.table in copies]

    def _untimed_version(self, row: Received) -> list[Received]:
        """The entry that had this row's answers and no time, and the corrections to it."""
        entries, cells = self._untimed.get(self._key(row.identity), []), filled(row.answers)
        for first in entries:
            chain = [first, *(each for each in entries if first.number in each.corrects)]
            stages = [filled(merged(chain[: end + 1])) for end in range(len(chain))]
            is_mended = first.path == self._path and 2 * len(cells.items() & stages[-1].items()) > len(cells)
            if cells and (cells in stages or is_mended):
                return chain
        return []

    def _redated(self, rows: Sequence[Received]) -> dict[str, _Event]:
        """By a new row's digest, the event with the same answers whose place it has taken in the export.

        Times under an unknown heading may be the instructor's, who renews one with a correction. Where corrections
        count otherwise than attempts, most of the answers are therefore enough.
        """
        assignment = self._recorder.assignment
        is_loose = assignment.layout.spec.resubmissions != "latest" and time_columns.gave_times(assignment, self._path)
        minutes = {(self._key(row.identity), _minute(row)) for row in self._rows}
        events = [each for each in self._events.values() if each[0].state == "counted" and self._is_same_export(each)]
        lacking = defaultdict[str, list[_Event]](list)
        for event in events:
            key = self._key(event[0].identity)
            if event[0].number not in self._taken and (key, _minute(event[0])) not in minutes:
                lacking[key].append(event)
        found = {}
        for row in rows:
            own = lacking[self._key(row.identity)]
            alike = [each for each in own if filled(merged(each)) == filled(row.answers)]
            alike += [each for each in own if is_loose and _share_most(merged(each), row.answers)]
            if same := next(iter(alike), None):
                own.remove(same)
                found[row.digest] = same
        if sum(map(len, lacking.values())) * 2 >= len(events):
            return {}  # only a part of the export, in which students have sent their answers again
        self.tables.update(each[0].table for each in found.values())
        return found

    def _give_way(self, event: _Event, row: Received) -> None:
        """A form that lets students edit a response renews its whole timestamp. A mended one keeps its minutes."""
        self._take(event)
        old, new, deadline = event[0].time, row.time, self._recorder.assignment.layout.spec.deadline
        if old and new and deadline and deadline.penalty and new > max(old, deadline.time):
            is_renewed = (old.minute, old.second) != (new.minute, new.second)
            if is_renewed and (old <= deadline.time or deadline.is_daily):
                self._entries.update(replace(event[0], state="held", reason=_REDATED))
                return
        self._recorder.retire(event)

    def _account_for_missing_rows(self) -> None:
        """What happened stays so. But to delete a held row from the export is a way to mend it."""
        lacking = [each[0] for first, each in self._events.items() if first not in self._taken]
        lacking = [each for each in lacking if each.table in self.tables and each.state in ("counted", "held")]
        lacking = [each for each in lacking if each.reason != _REDATED and each.number not in self._stood_for]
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
        if event[0].state == "replaced":  # the row with the mended id or time stands for this one
            for first, other in self._events.items():
                is_at_its_time = other[0].stated == event[0].stated or other[0].student == event[0].student
                if first > event[0].number and is_at_its_time and _share_most(merged(event), merged(other)):
                    self._stood_for.add(first)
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
        untimed = self._untimed_version(row)
        recorder.retire(untimed)
        own = self._untimed[self._key(row.identity)]
        own[:] = [each for each in own if each not in untimed]
        number = self._entries.next_number
        recorder.add(row, self._doubt_about_time(row))
        corrections = merged(each for each in untimed[1:] if each.state == "counted" and each.path != self._path)
        if corrections and (added := self._entries.by_number.get(number)):
            mended = replace(row, answers=row.answers | corrections, digest=untimed[-1].digest)
            recorder.revise([added], mended)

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
