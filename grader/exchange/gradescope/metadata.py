"""submission_metadata.json, and the record of a student's uploads that each result hands on to the next."""

import json
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

_OURS = "grader"  # our key in a result's extra_data


@dataclass(frozen=True)
class Upload:
    """The answers that one upload changed."""

    time: datetime
    code: str  # of the sheet that they answer
    answers: dict[str, str]  # by label


@dataclass(frozen=True)
class History:
    """It holds only what the student typed, so it gives nothing away wherever Gradescope shows it."""

    uploads: list[Upload] = field(default_factory=list)
    count: int = 0  # of the submissions that it covers, with those that changed nothing
    has_gap: bool = False  # an earlier submission ran, and what it held is not known

    def as_extra_data(self) -> dict[str, Any]:
        uploads = [{"time": each.time.isoformat(), "code": each.code, "answers": each.answers} for each in self.uploads]
        return {_OURS: {"uploads": uploads, "count": self.count, "has_gap": self.has_gap}}


@dataclass(frozen=True)
class Account:
    email: str
    sid: str
    extension: datetime | None  # their own due date in Gradescope, if it is later than the assignment's


@dataclass(frozen=True)
class Metadata:
    time: datetime  # of the upload, which a regrade does not change
    accounts: list[Account]  # none in an instructor's test run
    history: History  # its count includes this submission


def read_metadata(content: bytes) -> Metadata:
    given = json.loads(content)
    time, due = _time(given["created_at"]), _due(given)
    accounts = [
        Account(str(user.get("email") or ""), str(user.get("sid") or ""), _if_later(_due(user), due))
        for user in given.get("users") or ()
    ]
    return Metadata(time, accounts, _history(given.get("previous_submissions") or [], time))


def _time(text: str) -> datetime:
    time = datetime.fromisoformat(text)
    if time.tzinfo is None:
        raise ValueError(f"the time {text} names no zone")
    return time


def _due(holder: dict[str, Any]) -> datetime | None:
    text = (holder.get("assignment") or {}).get("due_date")
    return _time(text) if text else None


def _if_later(own: datetime | None, usual: datetime | None) -> datetime | None:
    return own if own and usual and own > usual else None


def _history(previous: list[dict[str, Any]], time: datetime) -> History:
    """Gradescope passes on the results of the latest submission only. On a regrade, that may be a later one."""
    known = max(map(_recorded_in, previous), key=lambda each: each.count, default=History())
    earlier = [each for each in previous if _time(each["submission_time"]) < time]
    earlier.sort(key=lambda each: _time(each["submission_time"]))
    # A run that ended in an error told its student nothing.
    is_lacking = any(not each.get("autograder_error") for each in earlier[known.count :])
    uploads = [each for each in known.uploads if each.time < time]
    return replace(known, uploads=uploads, count=len(earlier) + 1, has_gap=known.has_gap or is_lacking)


def _recorded_in(submission: dict[str, Any]) -> History:
    ours = ((submission.get("results") or {}).get("extra_data") or {}).get(_OURS)
    if not ours:
        return History()
    uploads = [Upload(_time(each["time"]), each["code"], each["answers"]) for each in ours["uploads"]]
    return History(uploads, ours["count"], ours["has_gap"])
