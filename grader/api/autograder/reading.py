"""Whose an upload is, and the answers in its files."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from grader.course.assignment import Assignment
from grader.exchange.gradescope.metadata import Account
from grader.exchange.identity import Identity
from grader.exchange.matching import Match, NoMatch
from grader.exchange.submissions import QuestionName, ReadOptions, Submission, Unusable, read_submissions
from grader.marking.typed import is_blank
from grader.store.records import Answers, Issue, Label

# A reader's reason ends with what an instructor can do about it, which is of no use to a student.
_REMEDY = re.compile(r"\. (?:Ask for|Enter the answers|If it changes|Unpack|Add a header|Name each question).*", re.S)


class NotMarkedError(Exception):
    """Its message is for the student."""


@dataclass
class Found:
    code: str  # of the sheet that is answered
    answers: Answers = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)  # for the student
    for_staff: list[str] = field(default_factory=list)


def read_files(assignment: Assignment, folder: Path) -> list[Submission | Unusable]:
    # A submission from a repository can hold links, and one could lead to the keys.
    files = [path for path in sorted(folder.rglob("*")) if path.is_file() and path.resolve().is_relative_to(folder)]
    labels, known = assignment.layout.labels, assignment.store.all(Label)
    former = [each for each in known if each.question not in labels]
    names = [
        QuestionName(name, label, tuple(each.question for each in former if each.label == label))
        for name, label in labels.items()
    ]
    items = (item for path in files for item in read_submissions([path], names, _options(assignment, path)))
    return [item for item in items if isinstance(item, Submission | Unusable)]


def _options(assignment: Assignment, path: Path) -> ReadOptions:
    # The zip has no sheets to compare a PDF's fonts with, so each stands for its own. The student sees what was read.
    return ReadOptions(zone=assignment.layout.spec.zone, issued_sheet=lambda code: path.read_bytes())


def student_of(assignment: Assignment, accounts: Sequence[Account], items: Sequence[Submission | Unusable]) -> str:
    """The account says who it is. Only an instructor's test run, which has none, goes by the upload."""
    say = assignment.layout.spec.say
    if not accounts:
        for item in items:
            if isinstance(match := assignment.directory.match(_claims(item.identity)), Match):
                return match.student_id
        raise NotMarkedError("In a test run, upload a student's filled-in sheet, or add a line `student_id: …`.")
    if len(accounts) > 1:
        raise NotMarkedError(say("Each student has their own data, so upload your work alone and not as a group."))
    # Students may be able to type their own id into Gradescope, so it never outweighs the email.
    found = (assignment.directory.called(text) for text in (accounts[0].email, accounts[0].sid) if text)
    if student := next(filter(None, found), None):
        return student.id
    raise NotMarkedError(say("Your account's email is not on the class list. Please tell your instructor."))


def own_answers(assignment: Assignment, student: str, items: Sequence[Submission | Unusable], time: datetime) -> Found:
    """Nothing here names a classmate, or depends on a classmate's key."""
    layout, issues = assignment.layout, assignment.store.all(Issue, student)
    say, found = layout.spec.say, Found(([each for each in issues if each.time <= time] or issues[:1])[-1].code)
    by_sheet: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for item in items:
        match = assignment.directory.match(_claims(item.identity, student))
        if isinstance(match, NoMatch):
            found.notices.append(say("{file} was not read: it is not your sheet or your id.", file=item.source))
            found.for_staff.append(f"{item.source} was left out: {match.reason}.")
        elif isinstance(item, Unusable):
            reason = _REMEDY.sub("", item.reason).removeprefix(item.source).strip(":,. ")
            found.notices.append(f"{item.source}: {reason}.")
            found.for_staff.append(f"{item.source}: {item.reason}")
        else:
            for name, text in item.answers.items():
                if not is_blank(text):
                    by_sheet[match.code or found.code][layout.labels[name]].add(text)
    found.code = next((each.code for each in reversed(issues) if each.code in by_sheet), found.code)
    if by_sheet and (len(by_sheet) > 1 or found.code != issues[-1].code):
        found.notices.append(
            say("Your sheet is now {code}. Answers to data that it replaced do not count.", code=issues[-1].code)
        )
    for label, texts in by_sheet[found.code].items():
        if len(texts) == 1:
            found.answers[label] = texts.pop()
        else:
            found.notices.append(say("This upload has two answers to {label}, so neither was taken.", label=label))
            found.for_staff.append(f"{label} has two answers in this upload, and neither was taken.")
    return found


def _claims(identity: Identity, *student: str) -> Identity:
    """What a file says of its owner that can be checked. Names do not travel in the zip."""
    return Identity(ids=(*student, *identity.ids), emails=identity.emails, codes=identity.codes)
