"""What a student does on their own page. `time` is when the request came, by the server's clock."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from grader.api.opening import OpenAssignment, StrPath, open_assignment
from grader.course.direct import record_online
from grader.course.ledger import recording_for
from grader.course.online import MAX_CHARACTERS, MAX_HAND_INS, OnlineWork
from grader.errors import RefusedError
from grader.marking.readings import readings_of
from grader.store.records import Appeal, Attachment

MAX_APPEAL_CHARACTERS = 2000


@dataclass(frozen=True)
class Typed:
    """What came from the page's form."""

    code: str  # of the sheet that the page showed
    answers: Mapping[str, str]  # by label
    attached: Mapping[str, Sequence[Attachment]] = field(default_factory=dict)
    removed: Collection[str] = ()  # kept files
    as_they_are: Collection[str] = ()  # the labels of unreadable answers that a person is to read
    untouched: Collection[str] = ()  # labels whose text is as the page showed it. Another tab may have a newer draft


def _drafted(assignment: OpenAssignment, student: str, typed: Typed, time: datetime) -> OnlineWork:
    work, say = OnlineWork(assignment, student, time), assignment.layout.spec.say
    if typed.code and typed.code != work.handout.code:
        raise RefusedError(say("You have been given a new sheet since that page was opened, so nothing was handed in."))
    if work.window.is_released:
        raise RefusedError(say("Handing in has closed."))
    files = {}
    for label, question in work.questions.items():
        before, added = work.in_box(label)[1], typed.attached.get(label, ()) if question.kind == "manual" else ()
        after = [name for name in dict.fromkeys([*before, *(each.file for each in added)]) if name not in typed.removed]
        assignment.store.put(added)
        if after != before:
            files[label] = after
    work.type({label: text for label, text in typed.answers.items() if label not in typed.untouched}, files)
    assignment.store.put([work.draft])
    return work


def save_draft(folder: StrPath, student: str, typed: Typed, time: datetime) -> None:
    """It counts for nothing. The student's page says how each new answer would be read."""
    with open_assignment(folder, "append") as assignment:
        _drafted(assignment, student, typed, time)
        assignment.store.commit()


def hand_in(folder: StrPath, student: str, typed: Typed, time: datetime) -> int | None:
    """Returns the receipt's number, or None where nothing was new. Whatever is not handed in stays in the draft."""
    with open_assignment(folder, "append", author=student) as assignment:
        layout, work = assignment.layout, _drafted(assignment, student, typed, time)
        say = layout.spec.say
        work.type(typed.answers)  # what counts is what the student was shown

        def can_count(label: str) -> bool:
            text = work.in_box(label)[0]
            is_read = label in typed.as_they_are or readings_of(
                text, work.questions[label], layout.problem_of(label), say
            )
            return bool(is_read) and len(text) <= MAX_CHARACTERS

        labels = [label for label in work.unsent() if label in typed.answers and can_count(label)]
        if not (labels and work.window.is_open and len(work.entries) < MAX_HAND_INS):
            assignment.store.commit()
            if labels and not work.window.is_open:
                raise RefusedError(
                    say("Handing in has closed. What you typed is kept as a draft, which does not count.")
                )
            if labels:
                raise RefusedError(say("You have handed in too often. Ask your instructor."))
            return None
        with recording_for(assignment, [student], f"hand in {', '.join(labels)} for {student}", "online"):
            return record_online(assignment, work, labels, time).number


def appeal(folder: StrPath, student: str, label: str, text: str, time: datetime) -> None:
    """Ask for a second look at one answer, once."""
    with open_assignment(folder, "append", author=student) as assignment:
        work, say = OnlineWork(assignment, student, time), assignment.layout.spec.say
        if not work.window.is_released or label not in work.marks:
            raise RefusedError(say("You can ask for a second look once you have your marks."))
        if not 0 < len(text) <= MAX_APPEAL_CHARACTERS:
            raise RefusedError(say("Say why, in up to {count} characters.", count=MAX_APPEAL_CHARACTERS))
        earlier = assignment.store.get(Appeal, student, label)
        if earlier and earlier.issue == work.handout.issue:
            if earlier.text == text:
                return  # the button was pressed twice
            raise RefusedError(say("You have asked about this answer already."))
        with recording_for(assignment, [student], f"ask for a second look at {label} for {student}", "online"):
            assignment.store.put([Appeal(student, label, work.handout.issue, text, time)])
