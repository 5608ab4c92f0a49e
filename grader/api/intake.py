"""Recording what was handed in. Each row or file is counted, held for a person, or skipped with a reason."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path

from grader.api.assignment import Assignment, now
from grader.api.results import Intake
from grader.exchange.matching import Match
from grader.exchange.submissions import (
    Claims,
    QuestionName,
    ReadOptions,
    Skipped,
    Submission,
    read_submissions,
)
from grader.marking.typed import is_blank
from grader.store.records import Issue, Received

SOLUTIONS_SENT = "solutions sent"


def record(
    assignment: Assignment,
    paths: Sequence[Path],
    options: ReadOptions,
    received: datetime | None,
    intake: Intake,
) -> None:
    layout, desk, recorded = assignment.layout, _Desk(assignment), now()
    names = [QuestionName(question.name, layout.labels[question.name]) for question in layout.questions]
    by_digest = {each.digest: each for each in assignment.store.all(Received)}
    # The roster may have grown since these came.
    changed = [desk.placed(each) for each in by_digest.values() if each.state == "held" and not each.student]
    for item in read_submissions(paths, names, options) if paths else ():
        if isinstance(item, Skipped):
            intake.skipped.append(f"{item.source}: {item.reason}")
            continue
        known = by_digest.get(item.digest)
        is_readable = isinstance(item, Submission)
        if known and not (is_readable and known.answers == "{}"):
            intake.repeated += 1
            continue
        claims = json.dumps({name: value for name, value in asdict(item.claims).items() if value})
        number = known.number if known else len(by_digest) + 1
        new = Received(number, item.digest, item.source, claims, "{}", "", recorded, False, "", 0, "held", "")
        if isinstance(item, Submission):
            time = item.time or received
            answers = {name: text for name, text in item.answers.items() if not is_blank(text)}
            if not answers:
                intake.skipped.append(f"{item.source}: no answers")
                continue
            new = replace(
                new,
                answers=json.dumps(answers),
                time=time.isoformat() if time else "",
                is_marked_late=item.late,
            )
            if (
                (whole := by_digest.get(item.file_digest))
                and whole.answers == "{}"
                and whole.number != number
            ):
                changed.append(replace(whole, state="ignored"))  # the file can be read after all
        else:
            new = replace(new, reason=item.reason)
        new = by_digest[item.digest] = desk.placed(new)
        changed.append(new)
        intake.recorded += new.state == "counted"
        intake.held += new.state == "held"
        intake.repeated += new.state == "ignored"
    assignment.store.put(changed)


class _Desk:
    """Decides whose a submission is, and whether it counts."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        issues = assignment.store.all(Issue)
        self._by_code = {issue.code: issue for issue in issues}
        self._latest = {issue.student: issue for issue in issues}
        self._solutions_sent = json.loads(assignment.store.fact(SOLUTIONS_SENT, "[]"))
        self._counted: dict[str, list[Received]] = {}
        for each in assignment.store.all(Received):
            if each.state == "counted":
                self._counted.setdefault(each.student, []).append(each)

    def placed(self, item: Received) -> Received:
        claims = json.loads(item.claims)
        claims |= {name: tuple(each) for name, each in claims.items() if type(each) is list}
        match = self._assignment.directory.match(Claims(**claims))
        is_readable = item.answers != "{}"
        if not isinstance(match, Match):
            nearest = (
                f" Nearest: {', '.join(each.title for each in match.candidates)}." if match.candidates else ""
            )
            return replace(item, reason=f"{match.reason}.{nearest}") if is_readable else item
        latest = self._latest[match.student_id]
        issue = self._by_code[match.code].number if match.code else self._issue_of(item, latest)
        item = replace(item, student=match.student_id, issue=issue)
        if not is_readable:
            return item
        if issue < latest.number and match.code:
            reason = f"it is the earlier sheet {match.code}. Accepting it counts only problems that were not reissued"
            return replace(item, reason=reason)
        arrival = datetime.fromisoformat(item.time or item.recorded)
        issued = datetime.fromisoformat(latest.time)
        if any(issued < datetime.fromisoformat(sent) < arrival for sent in self._solutions_sent):
            if json.loads(item.answers).items() <= self._answers(item.student, latest.number).items():
                return replace(item, state="ignored")  # nothing in it is new
            return replace(item, reason="it arrived after worked solutions were sent")
        item = replace(item, state="counted", reason="")
        self._counted.setdefault(item.student, []).append(item)
        return item

    def _answers(self, student: str, up_to_issue: int) -> Mapping[str, str]:
        counted = [each for each in self._counted.get(student, ()) if each.issue <= up_to_issue]
        return {name: text for each in counted for name, text in json.loads(each.answers).items()}

    def _issue_of(self, item: Received, latest: Issue) -> int:
        """A row names no sheet. One that only repeats answers to an earlier sheet is not about the new data."""
        if latest.number == 1:
            return 1
        variants = self._assignment.handouts[latest.student].variants
        earlier = self._answers(latest.student, latest.number - 1)
        fresh = {
            name: text
            for name, text in json.loads(item.answers).items()
            if variants[name.partition(".")[0]].issue == latest.number
        }
        is_older = bool(item.time) and datetime.fromisoformat(item.time) < datetime.fromisoformat(latest.time)
        return latest.number - (is_older or (bool(fresh) and fresh.items() <= earlier.items()))
