"""Whether Moodle will take what is made from a grading worksheet. It skips what it cannot place without a word."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass

from grader.api.opening import OpenAssignment
from grader.digests import digest
from grader.errors import GraderError
from grader.exchange.roster import read_class_list
from grader.store.records import Memo

_SHEETS_SENT, _GRADES_SENT, _EXPORTED = "moodle sheets", "moodle grades", "moodle grades by student"


@dataclass(frozen=True)
class Download:
    """The instructor's own export from another system."""

    content: bytes
    name: str
    columns: Mapping[str, str]
    saved: float | None = None  # when its file was written; None for the roster, which stands in by default

    def is_from_before(self, moment: str) -> bool:
        """`moment` is a memo's time, and is empty for what has not happened."""
        return bool(moment) and (self.saved is None or self.saved < float(moment))


class Worksheet:
    def __init__(self, assignment: OpenAssignment, download: Download, again: str) -> None:
        """`again` is the command that repeats the export with a fresh worksheet."""
        self._assignment, self._store, self._download = assignment, assignment.store, download
        listed = read_class_list(download.content, download.name, download.columns)
        self.numbers = {student.moodle_id for _, student in listed.entries} - {""}
        self._remedy = f"Download this assignment's grading worksheet now, and run {again} with that file's name."

    def check_assignment(self, is_for_sheets: bool) -> None:
        """Participant numbers differ between assignments, and the downloaded submissions show this one's."""
        name, students = self._download.name, self._assignment.directory.students.values()
        submitted = {each.identity.moodle_id for each in self._assignment.received() if each.state == "counted"} - {""}
        on_roster = {each.moodle_id for each in students} - {""}
        if submitted and submitted.isdisjoint(self.numbers) and not is_for_sheets:
            raise GraderError(f"{name} is from another Moodle assignment than the submissions. {self._remedy}")
        if not submitted and on_roster and on_roster.isdisjoint(self.numbers):
            self._assignment.note(
                f"{name} is from another Moodle assignment than the roster. Upload nothing until you have checked "
                "that it is this assignment's, and not last week's."
            )
        else:
            self._assignment.note(f"Upload it to the assignment that {name} came from. Any other takes nothing of it.")

    def check_fresh(self) -> None:
        """An upload dates every record that it touches, and Moodle then skips the rows of any earlier download."""
        download = self._download
        if download.is_from_before(self._store.memo(f"{_SHEETS_SENT} {digest(download.content)}")):
            raise GraderError(
                f"{download.name} is from before the sheets were uploaded, so Moodle would update no grade from it. "
                f"{self._remedy}"
            )
        if download.is_from_before(self._store.memo(_GRADES_SENT)):
            self._assignment.note(
                f"{download.name} is from before the last export. If you uploaded that, Moodle skips its students now. "
                f"{self._remedy}"
            )

    def note_sheets(self) -> None:
        known = self._download.content, self._store.fact("roster", b"")
        self._store.put(Memo(f"{_SHEETS_SENT} {digest(each)}", str(time.time())) for each in known)

    def exported(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = json.loads(self._store.memo(_EXPORTED) or "{}")
        return found

    def note_grades(self, grades: Mapping[str, str], present: Mapping[str, str]) -> None:
        """Once Moodle shows one of our grades, an earlier one there can only have been typed in."""
        exported = self.exported()
        for student, grade in grades.items():
            earlier = [present[student]] if student in present else exported.get(student, [])
            exported[student] = sorted({grade, *earlier})
        self._store.put([Memo(_EXPORTED, json.dumps(exported)), Memo(_GRADES_SENT, str(time.time()))])
