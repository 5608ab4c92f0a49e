"""Recording what was handed in, file by file, by who vouches for it: the instructor, a form or only a student."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby

from grader.course import intake_notes, time_columns
from grader.course.assignment import Assignment, now
from grader.course.cells import filled
from grader.course.entries import Entries
from grader.course.forms import FormReading
from grader.course.matching import SubmissionMatcher
from grader.course.rows import DISPUTED, FileRecorder, disagree, joined, without_blanks
from grader.course.scans import ScannedFile, ScanRecorder
from grader.course.tables import TableReading
from grader.documents.results import Intake
from grader.exchange.matching import Match
from grader.exchange.submissions import Item, Origin, Skipped, Submission, Unusable
from grader.exchange.submissions.times import are_clock_times
from grader.marking.typed import is_blank
from grader.store.records import Received

_NO_TIME = "it has no time, although other rows of its table do. Accepting it counts it as on time"


@dataclass(frozen=True)
class Batch:
    """What one name on the command line stands for."""

    arguments: Sequence[str]  # that would read it again
    items: Iterable[Item]
    scans: Sequence[ScannedFile] = ()


class Recorder:
    """`received` is the time of submissions that carry none."""

    def __init__(self, assignment: Assignment, received: datetime | None, intake: Intake) -> None:
        self._assignment, self._received, self._intake, self._now = assignment, received, intake, now()
        self._entries = Entries(assignment)
        self._matcher = SubmissionMatcher(assignment, self._entries)

    def record(self, batches: Iterable[Batch]) -> None:
        first = self._entries.next_number
        for entry in list(self._entries.by_number.values()):  # the roster may have grown since these came
            is_waiting = entry.state == "held" and not (entry.student or entry.group or entry.decided_by)
            if is_waiting and (found := self._matcher.identified(entry)).student:
                self._entries.update(found)
                if found.answers:
                    self._matcher.placed(found)
        scans = ScanRecorder(self._assignment, self._entries, self._matcher, self._received)
        for batch in batches:
            _ = self._assignment.handouts  # quicker read at once than one by one
            self._matcher.next_batch()
            for origin, items in groupby(batch.items, lambda item: item.origin):
                self._record_file(origin, list(items), batch.arguments)
            for file in batch.scans:
                self._record_scan(scans, file)
        scans.note_missing_pages()
        added = [self._entries.by_number[number] for number in range(first, self._entries.next_number)]
        self._intake.held += sum(each.state == "held" and not each.awaits for each in added)
        intake_notes.work_of_the_excused(self._assignment, added)
        self._entries.save()

    def _record_scan(self, scans: ScanRecorder, file: ScannedFile) -> None:
        known = scans.known(file)
        self._move_earlier(known)
        self._intake.repeated += len(known)
        added = scans.record(file)
        self._intake.recorded += sum(each.state == "counted" for each in added)
        if blank := sum(each.state == "ignored" for each in added):
            self._intake.skipped.append(f"{file.item.source}: {blank:,} blank page{'s' * (blank > 1)}")

    def _record_file(self, origin: Origin, items: Sequence[Item], arguments: Sequence[str]) -> None:
        items = self._matcher.seated(items)
        recorder, intake = FileRecorder(self._assignment, self._entries, self._matcher), self._intake
        submissions = [item.empty_row if isinstance(item, Skipped) else item for item in items]
        rows = [self._as_row(each, origin) for each in submissions if isinstance(each, Submission)]
        unusable = [item for item in items if isinstance(item, Unusable) and not self._is_answered(item)]
        intake.skipped += [
            f"{item.source}: {item.reason}" for item in items if isinstance(item, Skipped) and not item.empty_row
        ]
        intake.skipped += [f"{row.source}: no answers" for row in rows if not any(row.answers.values())]
        table, versions = 0, set[int]()
        heading = next((each.time_heading for each in submissions if isinstance(each, Submission) and each.stamp), "")
        is_own = bool(rows) and self._is_students_own(origin, rows)
        self._matcher.take_versions(rows, is_vouched=not is_own)
        if is_own:
            self._record_own(recorder, origin, rows)
        elif rows:
            table, versions = self._record_listed(recorder, origin, rows, unusable)
            if heading:
                time_columns.remember(self._assignment, origin.path, heading)
        readable = {each.file_digest for each in submissions if isinstance(each, Submission)}
        self._retire_outdated(recorder, origin, readable | {row.digest for row in rows}, versions, unusable)
        for item in unusable:
            self._record_unusable(recorder, item, table, arguments)
        recorder.hold_if_surprising(rows)
        counted = [each for each in recorder.added if each.state == "counted"]
        intake.recorded += len(counted)
        intake.corrected += sum(bool(each.corrects) for each in counted)
        intake.repeated += recorder.repeated
        intake_notes.answers_without_effect(self._assignment, self._entries, counted)
        intake_notes.lateness(self._assignment, heading, counted)

    def _is_answered(self, item: Unusable) -> bool:
        """`received` says when rows came, whatever dates stand beside them. It makes no recorded row later, though."""
        deadline = self._assignment.layout.spec.deadline
        if not (item.time_heading and self._received and deadline):
            return False
        return self._received <= deadline.time or item.digest not in self._entries.by_digest

    def _entry(self, item: Submission | Unusable) -> Received:
        return Received(
            number=0,
            recorded_in=self._assignment.store.change,
            kind="table",
            digest=item.digest,
            source=item.source,
            path=item.origin.path,
            identity=item.identity,
            recorded=self._now,
            time=self._received,
            is_marked_late=item.late,
        )

    def _as_row(self, item: Submission, origin: Origin) -> Received:
        labels = self._assignment.layout.labels
        cells = {name: "" for name in labels if name in item.asked} | {
            key: text for key, text in item.answers.items() if not is_blank(text)
        }
        entry = replace(
            self._entry(item), path=origin.path, answers={labels[name]: text for name, text in cells.items()}
        )
        if item.stamp:
            return replace(entry, kind="form", stamp=item.stamp, stated=item.stated, time=item.time)
        return entry

    def _owner(self, origin: Origin) -> str | None:
        """The student whom the file's own name or its place in a download points at."""
        if origin.is_upload:
            match = self._matcher.match(origin.identity)
            return match.student_id if isinstance(match, Match) else None
        names = origin.identity.file_names[: 2 if origin.is_nested else 1]
        found = (self._assignment.directory.called(name) for name in names if len(name) > 2 or not name.isdigit())
        return next((each.id for each in found if each), None)

    def _is_students_own(self, origin: Origin, rows: Sequence[Received]) -> bool:
        if not origin.is_table or self._owner(origin):
            return True
        is_about_one = len({self._matcher.row_key(row.identity) for row in rows}) == 1
        if origin.is_upload:
            return origin.is_nested or is_about_one or rows[0].is_marked_late
        # Whoever says when a lone student's file came does not believe the date that it gives itself.
        is_dated_by_hand = bool(self._received and rows[0].stamp) and rows[0].digest not in self._entries.by_digest
        return is_about_one and (origin.is_nested or is_dated_by_hand)

    def _record_own(self, recorder: FileRecorder, origin: Origin, rows: Sequence[Received]) -> None:
        owner, by_student = self._owner(origin), defaultdict[str, list[Received]](list)
        for row in rows:
            if any(row.answers.values()):
                by_student[self._matcher.row_key(row.identity)].append(without_blanks(row))
        for student, own in by_student.items():
            doubt = DISPUTED if disagree(own) else ""
            is_known = all(row.digest in self._entries.by_digest for row in own)
            if owner not in (None, student) or (owner is None and len(by_student) > 1):
                whose = f"{self._assignment.handout(owner).student.title}'s" if owner else "one student's"
                doubt = f"it is in {whose} own file, which cannot speak for another student"
            for row in own if doubt or is_known else [joined(own)]:
                is_proven = origin.is_upload and origin.identity.is_account and owner == student
                entry = replace(row, kind="file", time=self._time_of_own(origin, row), is_proven=is_proven)
                known = self._entries.by_digest.get(entry.digest)
                if known and known.answers and not self._is_changed_back(known, entry):
                    recorder.repeated += 1
                    self._move_earlier([known])
                else:
                    recorder.add(entry, doubt)

    def _time_of_own(self, origin: Origin, row: Received) -> datetime | None:
        """The date that a student gives can only admit that the work is late."""
        deadline = self._assignment.layout.spec.deadline
        is_admitted = row.stamp and row.time and deadline and row.time > deadline.time and not origin.is_upload
        return self._received or (row.time if is_admitted else None)

    def _is_changed_back(self, known: Received, entry: Received) -> bool:
        since = [each for each in self._entries.counted(known.student) if each.recorded_in > known.recorded_in]
        return known.state == "counted" and any(each.path == entry.path == known.path for each in since)

    def _record_listed(
        self, recorder: FileRecorder, origin: Origin, rows: Sequence[Received], unusable: Sequence[Unusable]
    ) -> tuple[int, set[int]]:
        """Returns the table's number, and those of the tables that it is a version of."""
        key, deadline = self._matcher.row_key, self._assignment.layout.spec.deadline
        events, stated = defaultdict[tuple[str, str], list[Received]](list), defaultdict[str, list[Received]](list)
        for row in rows:
            (events[key(row.identity), row.stamp] if row.stamp else stated[key(row.identity)]).append(row)
        number, versions = 0, set[int]()
        if events:
            groups = [each for own in events.values() for each in ([[row] for row in own] if disagree(own) else [own])]
            form = FormReading(recorder, list(map(joined, groups)), origin.path)
            form.record()
            number, versions = form.number, form.tables
        elif not any(item.is_whole_file for item in unusable):
            versions = self._take_back_times(recorder, stated, origin.path)
        if stated:
            unreadable = {key(item.identity) for item in unusable} | {student for student, _ in events}
            is_time_missing = events and deadline and deadline.penalty and not self._received
            table = TableReading(recorder, stated, unreadable, origin.path)
            table.record(_NO_TIME if is_time_missing else "")
            number, versions = number or table.number, versions | {each.number for each in table.versions}
            entries = [each for each in self._entries.by_number.values() if each.table == table.number]
            self._move_earlier(entries if not recorder.added else [], is_table=True)
        return number, versions

    def _take_back_times(self, recorder: FileRecorder, rows: Mapping[str, Sequence[Received]], path: str) -> set[int]:
        """A table that has lost its column of dates replaces the version with it. A form's timestamps stay facts."""
        key, entries = self._matcher.row_key, self._entries.by_number.values()
        dated = [each for each in entries if each.kind == "form" and each.path == path and each.state != "replaced"]
        listed = [each for each in dated if key(each.identity) in rows]
        kept = [
            each
            for each in listed
            if filled(each.answers).items() & filled(joined(rows[key(each.identity)]).answers).items()
        ]
        if 2 * len(kept) <= len(dated):
            return set()
        if not time_columns.gave_times(self._assignment, path) and are_clock_times([each.stamp for each in dated]):
            return set()
        time_columns.forget(self._assignment, path)
        recorder.retire(each for each in listed if each.state != "ignored")
        self._assignment.note(
            f"{listed[0].source.rpartition(', row ')[0]} has lost its dates, so they no longer count."
        )
        return {each.table for each in listed}

    def _move_earlier(self, known: Sequence[Received], is_table: bool = False) -> None:
        """`received` can only make work earlier: a folder that is graded again also holds what came on time."""
        deadline = self._assignment.layout.spec.deadline
        for entry in known if self._received else ():
            assert self._received
            if entry.kind == "form" or entry.time == self._received:
                continue
            is_from_photo = is_table and any(each.is_unread for each in self._entries.of(entry.student))
            latest = entry.time or (deadline.time if deadline and is_from_photo else None)
            if latest and self._received <= latest:
                self._entries.update(replace(entry, time=self._received))
            elif entry is known[-1] and not (deadline and self._received <= deadline.time):
                undo = self._assignment.command("undo", entry.recorded_in)
                self._assignment.note(
                    f"--received does not make what was already recorded any later. For that, run {undo} and grade "
                    "the file again."
                )

    def _retire_outdated(
        self,
        recorder: FileRecorder,
        origin: Origin,
        readable: Collection[str],
        versions: Collection[int],
        unusable: Sequence[Unusable],
    ) -> None:
        """What could not be read of a file no longer needs a person once a version of it can be."""
        still = {item.digest for item in unusable}
        now_read = {self._entries.by_digest[each].number for each in readable if each in self._entries.by_digest}
        if origin.is_table and readable:
            with_answers = {each.table for each in self._entries.by_number.values() if each.answers}
            for each in self._entries.by_number.values():
                is_in_place = each.path == origin.path and (
                    not each.table or each.table not in with_answers or versions
                )
                if is_in_place or each.table in versions:
                    now_read.add(each.number)
        outdated = [self._entries.by_number[number] for number in sorted(now_read)]
        recorder.retire(
            each for each in outdated if each.state == "held" and not each.answers and each.digest not in still
        )

    def _record_unusable(self, recorder: FileRecorder, item: Unusable, table: int, arguments: Sequence[str]) -> None:
        entry = self._entries.by_digest.get(item.digest)
        if entry and entry.state != "replaced":
            recorder.repeated += 1
            self._move_earlier([entry] if entry.kind == "unread" else [])
        else:
            entry = replace(self._entry(item), kind="unread" if item.is_whole_file else "remark", reason=item.reason)
            if item.time_heading:
                yes = self._assignment.command("grade", *arguments, "--column", f"time={item.time_heading}")
                no = self._assignment.command("assign", f"S{self._entries.next_number}", "ignore")
                reason = f"{item.reason}. If they do, run {yes}; if not, run {no}"
                entry = replace(entry, reason=reason, stamp=item.time_heading)
            entry = self._entries.add(self._matcher.identified(replace(entry, table=table)))
        if entry.state == "held":
            self._matcher.concern(entry, [item.identity, *item.about])
