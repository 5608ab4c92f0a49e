"""Recording pages of paper. Each is an entry of its own, and every page is accounted for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from grader.course.assignment import Assignment, now
from grader.course.entries import Entries
from grader.course.matching import SubmissionMatcher
from grader.course.paper import NO_BOXES, has_answers_elsewhere, is_empty_page, places_on
from grader.digests import digest
from grader.exchange.identity import Identity
from grader.exchange.submissions import Unusable
from grader.scan.model import PageReading
from grader.store.records import Concern, Received


@dataclass(frozen=True)
class ScannedPage:
    index: int  # in its file, from 0
    reading: PageReading
    files: dict[str, list[str]]  # its images, by their names among the kept files


@dataclass(frozen=True)
class ScannedFile:
    item: Unusable  # the file, as it would be recorded if it could not be read
    count: int
    pages: Sequence[ScannedPage]  # those that were not recorded before


def page_digest(file: str, index: int) -> str:
    return digest(file, index)


class ScanRecorder:
    """`time` is when the paper was handed in, where someone vouches for that."""

    def __init__(
        self, assignment: Assignment, entries: Entries, matcher: SubmissionMatcher, time: datetime | None
    ) -> None:
        self._assignment, self._entries, self._matcher = assignment, entries, matcher
        self._time, self._now = time, now()
        self._placed: list[tuple[Received, PageReading]] = []

    def known(self, file: ScannedFile) -> list[Received]:
        digests = (page_digest(file.item.digest, index) for index in range(file.count))
        return [self._entries.by_digest[each] for each in digests if each in self._entries.by_digest]

    def record(self, file: ScannedFile) -> list[Received]:
        """A file that the instructor gave: a copier's pile, or what a student uploaded to an LMS."""
        unread = self._entries.by_digest.get(file.item.digest)  # from before the extra was installed
        if unread and unread.state == "held":
            self._entries.update(replace(unread, state="replaced"))
        is_all_blank = len(file.pages) == file.count and all(each.reading.outcome == "blank" for each in file.pages)
        added: list[Received] = []
        for page in file.pages:
            entry = self._entry(file, page)
            if entry.digest in self._entries.by_digest:  # the same file was given twice
                continue
            entry = replace(entry, time=unread.time) if unread and unread.time else entry
            if page.reading.outcome == "placed":
                added.append(self._place(entry, page.reading, may_repeat=False))
            elif page.reading.outcome == "blank" and not is_all_blank:
                added.append(self._entries.add(replace(entry, state="ignored")))
            else:
                added.append(self._hold(entry, file.item.identity, added[-1] if added else None))
        return added

    def record_own(self, file: ScannedFile, page: ScannedPage, student: str) -> Received:
        """A page from a student's own link. It may be a new try, and it speaks for nobody else."""
        entry = self._entry(file, page)
        if known := self._entries.by_digest.get(entry.digest):
            return known
        if page.reading.outcome == "placed" and self._matcher.identified(entry).student == student:
            return self._place(entry, page.reading, may_repeat=True)
        if page.reading.outcome == "blank":
            return self._entries.add(replace(entry, state="ignored"))
        reason = entry.reason or f"this student uploaded a page of the sheet {page.reading.sheets[0]}, not their own"
        issue, identity = self._assignment.handout(student).issue, Identity(ids=(student,))
        return self._entries.add(replace(entry, student=student, issue=issue, identity=identity, reason=reason))

    def _entry(self, file: ScannedFile, page: ScannedPage) -> Received:
        item, reading = file.item, page.reading
        labels = set(self._assignment.layout.labels.values())
        boxes = {label: box for label, box in reading.boxes.items() if label in labels}
        # One photo may show two pages.
        place = [each for each in file.pages if each.index == page.index].index(page)
        return Received(
            number=0,
            recorded_in=self._assignment.store.change,
            kind="scan",
            digest=page_digest(item.digest, page.index) + "+" * place,
            source=item.source + (f", page {page.index + 1}" if file.count > 1 else ""),
            path=item.origin.path,
            identity=replace(item.identity, codes=reading.sheets),
            recorded=self._now,
            answers={label: box.text for label, box in boxes.items()},
            time=self._time,
            is_marked_late=item.late,
            reason="nothing can be seen on it" if reading.outcome == "blank" else reading.reason,
            files=page.files,
            unconfirmed={label: box.doubt for label, box in boxes.items() if box.doubt is not None},
            page=reading.number,
            has_stray_writing=reading.has_stray_writing,
        )

    def _place(self, entry: Received, reading: PageReading, may_repeat: bool) -> Received:
        entry = self._matcher.identified(entry)
        if entry.student:
            # Only now, since a misread name must not move the page away from its copy.
            name, written_id = (reading.boxes[each].text if each in reading.boxes else "" for each in ("name", "id"))
            ids = (written_id,) if written_id else ()
            entry = replace(entry, identity=replace(entry.identity, name=name, ids=ids))
        elif not entry.reason:
            entry = replace(entry, reason="its sheet and its uploader are not the same student's")
        doubt = ""
        for twin in self._twins(entry):
            if is_empty_page(twin) and not is_empty_page(entry):  # a spare copy lay in the pile
                self._entries.update(replace(twin, state="replaced"))
            elif not may_repeat:
                doubt = (
                    f"it is a second copy of this student's page {entry.page}. The first, {twin.source}, counts "
                    "unless this is accepted"
                )
        entry = self._matcher.placed(entry, doubt)
        self._placed.append((entry, reading))
        return entry

    def _twins(self, entry: Received) -> list[Received]:
        """After a rewording, the same boxes may be on a page with another number."""
        return [
            each
            for each in (self._entries.of(entry.student) if entry.student else ())
            if each.page and each.state == "counted" and each.issue == entry.issue
            if places_on(entry) & places_on(each)
        ]

    def _hold(self, entry: Received, uploader: Identity, before: Received | None) -> Received:
        entry = self._matcher.identified(entry)
        is_back = before and not (entry.student or entry.identity.codes) and before.page and before.student
        if before and is_back and has_answers_elsewhere(before):
            title = self._assignment.handout(before.student).student.title
            entry = replace(entry, reason=f"{entry.reason}. It may be the back of a page of {title}")
            self._entries.concerns.append(Concern(before.student, self._entries.next_number))
        entry = self._entries.add(entry)
        self._matcher.concern(entry, [uploader, entry.identity])
        return entry

    def note_missing_pages(self) -> None:
        """Call it once all files are recorded. Each remark needs a person only until its boxes have come."""
        for entry, reading in self._placed:
            for number, on_page in reading.others.items() if entry.student else ():
                labels = on_page or (f"{NO_BOXES}{number}",)
                work = [each for each in self._entries.of(entry.student) if each.issue == entry.issue]
                here = {label for each in work if each.state == "counted" and each.page for label in places_on(each)}
                if here.issuperset(labels) or any(each.awaits == labels for each in work):
                    continue
                remark = Received(
                    number=0,
                    recorded_in=entry.recorded_in,
                    kind="remark",
                    digest=digest(entry.digest, number),
                    source=f"Sheet {reading.sheets[0]}",
                    path="",
                    identity=Identity(codes=reading.sheets),
                    recorded=self._now,
                    time=entry.time,
                    is_marked_late=entry.is_marked_late,
                    student=entry.student,
                    issue=entry.issue,
                    reason=f"page {number} is missing",
                    awaits=labels,
                )
                self._entries.add(remark)
