"""Whose a submission is, and whether it counts."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from grader.course.assignment import Assignment
from grader.exchange.matching import Match
from grader.exchange.submissions import Identity
from grader.store.records import Issue, Received

SOLUTIONS_SENT = "solutions sent"
NO_ANSWERS = "{}"


def file_of(item: Received) -> str:
    return item.source.rpartition(", row ")[0] or item.source


def _table_of(item: Received) -> str:
    """The same for the versions of one table, as browsers and file managers name them. Empty for a whole file."""
    return re.sub(r"( ?\(\d+\)|( -)? copy( \d+)?)+(?=\.)", "", file_of(item).lower()) * (file_of(item) != item.source)


class SubmissionMatcher:
    def __init__(self, assignment: Assignment, received: str) -> None:
        """`received` is the time given to submissions that carry none."""
        self._assignment, self._received = assignment, received
        issues = assignment.store.all(Issue)
        self._by_code = {issue.code: issue for issue in issues}
        self._latest = {issue.student: issue for issue in issues}
        self._solutions_sent = json.loads(assignment.store.fact(SOLUTIONS_SENT, "[]"))
        self._counted: dict[str, list[Received]] = defaultdict(list)
        for each in assignment.store.all(Received):
            if each.state == "counted":
                self._counted[each.student].append(each)
        self._in_batch: dict[str, Received] = {}

    def next_batch(self) -> None:
        """Files that are named one after another are in that order. Those in one folder or zip are in none."""
        self._in_batch = {}

    def is_superseded(self, item: Received) -> bool:
        """Whether a later file of the same name has said otherwise since."""
        later = [each for each in self._counted[item.student] if each.recorded > item.recorded]
        since = _answers(each for each in later if file_of(each) == file_of(item))
        return not item.time and any(since.get(name, text) != text for name, text in _answers([item]).items())

    def _earlier_versions(self, item: Received) -> list[Received]:
        if item.time not in ("", self._received) or not _table_of(item):
            return []
        return [each for each in self._counted[item.student] if _table_of(each) == _table_of(item)]

    def placed(self, item: Received) -> Received:
        """The item as counted, held with a reason, or ignored because nothing in it is new."""
        claims = json.loads(item.claims)
        claims |= {name: tuple(each) for name, each in claims.items() if type(each) is list}
        match = self._assignment.directory.match(Identity(**claims))
        if not isinstance(match, Match):
            nearest = f" Nearest: {', '.join(each.title for each in match.candidates)}." * bool(match.candidates)
            return item if item.answers == NO_ANSWERS else replace(item, reason=f"{match.reason}.{nearest}")
        latest = self._latest[match.student_id]
        number = self._by_code[match.code].number if match.code else latest.number
        item = replace(item, student=match.student_id, issue=number)
        if item.answers == NO_ANSWERS:
            return item
        if number < latest.number:
            reason = f"it is the earlier sheet {match.code}. Accepting it counts only problems that were not reissued"
            return replace(item, reason=reason)
        answers = self._new_in(item, has_code=bool(match.code))
        if not answers:
            return replace(item, state="ignored")
        item = replace(item, answers=json.dumps(answers))
        if reason := self._doubt(item, latest, has_code=bool(match.code)):
            return replace(item, reason=reason)
        item = replace(item, state="counted", reason="")
        self._counted[item.student].append(item)
        self._in_batch[item.student] = item
        return item

    def _new_in(self, item: Received, has_code: bool) -> dict[str, str]:
        answers: dict[str, str] = json.loads(item.answers)
        # A table that grows is graded again and again. Its old cells must not undo what came in between.
        before = _answers(each for each in self._earlier_versions(item) if each.issue == item.issue)
        answers = {name: text for name, text in answers.items() if before.get(name) != text}
        if self._is_after_solutions(item) and answers.items() <= _answers(self._counted[item.student]).items():
            return {}
        if has_code or item.issue == 1:
            return answers
        # A row names no sheet. One that only repeats the answers to an earlier sheet is not about the new data.
        variants = self._assignment.handouts[item.student].variants
        reissued = {
            name: text for name, text in answers.items() if variants[name.partition(".")[0]].issue == item.issue
        }
        if (
            reissued.items()
            <= _answers(each for each in self._counted[item.student] if each.issue < item.issue).items()
        ):
            return {name: text for name, text in answers.items() if name not in reissued}
        return answers

    def _is_after_solutions(self, item: Received) -> bool:
        issued, arrival = (
            datetime.fromisoformat(each) for each in (self._latest[item.student].time, item.time or item.recorded)
        )
        return any(issued < datetime.fromisoformat(sent) < arrival for sent in self._solutions_sent)

    def _doubt(self, item: Received, latest: Issue, has_code: bool) -> str:
        if self._is_after_solutions(item):
            return "it arrived after worked solutions were sent"
        is_older = item.time and datetime.fromisoformat(item.time) < datetime.fromisoformat(latest.time)
        if is_older and latest.number > 1 and not has_code:
            return "it is dated before this student's new sheet was issued. Accepting it marks it on the new data"
        other = self._in_batch.get(item.student)
        if other and file_of(other) != file_of(item) and not (item.time and other.time != item.time):
            theirs = json.loads(other.answers)
            if any(theirs.get(name, text) != text for name, text in json.loads(item.answers).items()):
                return f"{other.source} came with it and has other answers, which count unless this is accepted"
        return ""


def _answers(items: Iterable[Received]) -> dict[str, str]:
    return {name: text for each in items for name, text in json.loads(each.answers).items()}
