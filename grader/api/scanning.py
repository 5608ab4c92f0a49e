"""Paper at the desk and on a student's page: confirming what was read, and handing in photos."""

import hashlib
from collections.abc import Collection, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from grader.api.opening import StrPath, open_assignment
from grader.api.piles import kept_page, read_pages
from grader.course.answers import ELSEWHERE
from grader.course.cases import cases
from grader.course.entries import Entries
from grader.course.ledger import recording_for
from grader.course.matching import SubmissionMatcher
from grader.course.online import OnlineWork
from grader.course.results import results_of
from grader.course.scans import ScannedFile, ScanRecorder
from grader.digests import digest
from grader.errors import GraderError, RefusedError
from grader.exchange import limits
from grader.exchange.submissions import Unusable
from grader.phrases import Phrases
from grader.scan.model import INSTALL, PageReading, is_installed
from grader.store.records import Confirmation, Received
from grader.workers import Workers

State = Literal["pending", "credited", "blank"]
_STATES: dict[str, State] = {"correct": "credited", "blank": "blank"}


@dataclass(frozen=True, slots=True)
class Reading:
    entry: int
    student: str
    label: str
    text: str
    doubt: str  # empty where the machine is confident
    crop: str  # its name among the kept files
    state: State
    page: str  # the image of its whole page
    elsewhere: tuple[str, ...]  # those of pages with stray writing, where the box is empty


@dataclass(frozen=True)
class UploadedPages:
    name: str
    digest: str
    images: list[list[PageReading]]  # one photo may show several pages


def readings(folder: StrPath) -> list[Reading]:
    """Every box that counts and that only a machine has read, by question and then by student.

    A box is left out once a person has typed its answer, set its points or taken it out of the total.
    """
    with open_assignment(folder, "read") as assignment:
        wanted = [case for case in cases(assignment).values() if any(each.unconfirmed for each in case.received)]
        labels = [assignment.layout.labels[each.name] for each in assignment.layout.questions if each.kind != "manual"]
        found: dict[str, list[Reading]] = {label: [] for label in labels}
        for case, result in zip(wanted, results_of(assignment, wanted, Workers(count=1)), strict=True):
            pages = {
                (label, each.files[label][0]): each
                for each in case.received
                if each.state == "counted"
                for label in each.unconfirmed
            }
            for mark in result.marks if result.score is not None else ():
                is_decided = (
                    mark.is_overridden or not mark.max_points or (mark.verdict == "pending" and not mark.review)
                )
                if mark.is_unconfirmed and mark.label in found and not is_decided:
                    label, crop, entry = mark.label, mark.files[0], pages[mark.label, mark.files[0]]
                    state = _STATES.get(mark.verdict, "pending")
                    elsewhere = mark.files[1:]
                    reading = Reading(
                        entry=entry.number,
                        student=entry.student,
                        label=label,
                        text=mark.submitted,
                        doubt=ELSEWHERE if elsewhere else entry.unconfirmed[label],
                        crop=crop,
                        state=state,
                        page=entry.files["page"][0],
                        elsewhere=elsewhere,
                    )
                    found[label].append(reading)
        return [reading for of_label in found.values() for reading in of_label]


def confirm(folder: StrPath, texts: Mapping[tuple[int, str], str], *, by: str = "") -> list[tuple[int, str]]:
    """Record a person's word on boxes, by entry and label. An empty text says that the box is empty.

    Returns the boxes that someone else has confirmed otherwise, which are left alone.
    """
    with open_assignment(folder, "append", author=by) as assignment:
        store, new, disputed, students = assignment.store, [], [], set()
        for (number, label), text in texts.items():
            entry = store.get(Received, number)
            if entry is None or entry.kind != "scan" or label not in entry.answers:
                raise GraderError(
                    f"S{number} has no scanned box {label}. It may have been undone; load the page again."
                )
            word, earlier = Confirmation(number, label, text.strip(), by), store.get(Confirmation, number, label)
            if earlier and earlier.text != word.text and earlier.author != by:
                disputed.append((number, label))
            elif not earlier or earlier.text != word.text:
                new.append(word)
                students.add(entry.student)
        if new:
            what = f"confirm {len(new)} scanned box{'es' * (len(new) > 1)}"
            with recording_for(assignment, sorted(students - {""}), what):
                store.put(new)
        return disputed


def read_upload(folder: StrPath, name: str, content: bytes) -> UploadedPages:
    """The slow step, which takes no lock and writes nothing. The caller limits its time."""
    if not is_installed():
        raise GraderError(INSTALL)
    from grader.scan.images import Pages

    try:
        with closing(Pages(content, limits.UPLOAD_PAGES)) as pages:
            images = [
                read_pages(Path(folder), pages.image(index, is_grey=True), pages.text(index), pages.notes(index))
                for index in range(pages.count)
            ]
    except GraderError as error:
        raise GraderError(f"{name}: {error}.") from None
    return UploadedPages(name, hashlib.sha256(content).hexdigest(), images)


def hand_in_pages(folder: StrPath, student: str, pages: UploadedPages, time: datetime) -> list[str]:
    """Record what `read_upload` read as this student's. Returns a sentence for them on each page."""
    kept = [kept_page(Path(folder), index, each) for index, image in enumerate(pages.images) for each in image]
    with open_assignment(folder, "append") as assignment:
        found = assignment.find(student).id
        work = OnlineWork(assignment, found, time)
        if not work.window.is_open:
            raise RefusedError(assignment.layout.spec.say("Handing in has closed."))
        # Paper is no way round the limit on tries, and cannot spoil an answer that is known to be right.
        settled = [label for label in work.questions if work.is_settled(label)]
        kept = [replace(each, reading=_without(each.reading, settled)) for each in kept]
        file = ScannedFile(Unusable(pages.name, digest(found, pages.digest), ""), len(pages.images), kept)
        assignment.store.author = found
        with recording_for(assignment, [found], f"upload {found}", "online"):
            entries = Entries(assignment, found)
            recorder = ScanRecorder(assignment, entries, SubmissionMatcher(assignment, entries), time)
            recorded = [recorder.record_own(file, page, found) for page in kept]
            recorder.note_missing_pages()
            entries.save()
        say = assignment.layout.spec.say
        return [_outcome(say, entry, page.reading) for entry, page in zip(recorded, kept, strict=True)]


def _without(reading: PageReading, labels: Collection[str]) -> PageReading:
    return replace(reading, boxes={label: box for label, box in reading.boxes.items() if label not in labels})


def _outcome(say: Phrases, entry: Received, reading: PageReading) -> str:
    if reading.outcome == "blank":
        return say("This page is blank, so it was passed over.")
    if reading.outcome == "foreign" or (reading.outcome == "placed" and not entry.identity.codes):
        return say("This page is not from your sheet for this assignment, so it does not count.")
    if reading.outcome != "placed":
        return say(
            "This page could not be read, so it is kept for a person. If it is a page of your sheet, send a sharper "
            "photo that shows all four corner codes."
        )
    if entry.state == "counted":
        return say("Page {page} of your sheet is handed in.", page=entry.page)
    return say("Page {page} of your sheet has arrived. A person will decide whether it counts.", page=entry.page)
