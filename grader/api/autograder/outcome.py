"""What a student reads at once, what they read after publication, and their score."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from grader.api.autograder.attempts import Attempts
from grader.course.scoring import Scored
from grader.documents.feedback_notes import note_while_withheld
from grader.documents.layout import Layout
from grader.documents.results import Mark, as_points
from grader.exchange.gradescope.results import Published
from grader.render.pages import verdict_name

_QUOTED = 200  # characters of an answer


def at_once(layout: Layout, attempts: Attempts) -> Iterator[str]:
    """A paragraph for each question. It has no key, range, points or marker's comment."""
    say, shows_verdicts = layout.spec.say, attempts.shows_verdicts
    for label, mark in attempts.last_tries().items():
        if not mark.submitted:
            yield f"{label}: {say('No answer') if mark.max_points else mark.note}"
            continue
        remarks, left = [], attempts.tries_left(label)
        if mark.verdict == "unreadable":
            remarks.append(say("This could not be read, so it used no try. Please type it another way."))
        elif shows_verdicts:
            remarks += [f"{verdict_name(mark.verdict, say)}.", _note(layout, attempts, mark)]
        if left is not None and not (shows_verdicts and mark.verdict == "correct"):
            remarks.append(say("Tries left: {count}.", count=left))
        yield _paragraph(f"{label}: {_quoted(mark.submitted)}", remarks)


def _note(layout: Layout, attempts: Attempts, mark: Mark) -> str:
    question, say = layout.question(mark.label), layout.spec.say
    if mark.review:  # its variant may be what could not be worked out
        return mark.note
    return note_while_withheld(question, mark, attempts.case.handout.variant(layout.problem_of(mark.label)), say)


def _paragraph(heading: str, remarks: Sequence[str]) -> str:
    return "\n    ".join(filter(None, [heading, " ".join(filter(None, remarks))]))


def _quoted(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _QUOTED else f"{line[:_QUOTED]}…"


def published(layout: Layout, mark: Mark) -> Published:
    """An answer that awaits a person has no points, which is not a zero."""
    say = layout.spec.say
    lines = [
        mark.submitted and f"{say('You wrote')}: {mark.submitted}",
        mark.note,
        mark.expected and f"{say('Answer')}: {mark.expected}",
        mark.accepted and say("Accepted: {range}", range=mark.accepted),
    ]
    text = "\n".join(filter(None, lines))
    if not mark.max_points:
        return Published(mark.label, text)
    if mark.review and not mark.points:
        is_manual = layout.question(mark.label).kind == "manual"
        return Published(f"{mark.label}: {say('Marked by hand') if is_manual else say('Not marked yet')}", text)
    return Published(mark.label, text, mark.points, mark.max_points)


def scaled_score(layout: Layout, scored: Scored, excused: Sequence[str]) -> Decimal | None:
    """On the autograder's points, which are the same for the class. None if the student is excused from all of them.

    `excused` has the labels that count for others. Hand-marked questions have their own points in Gradescope.
    """
    assert scored.score is not None
    manual = [mark for mark in scored.marks if layout.question(mark.label).kind == "manual"]
    left_out = sum(each.points for each in map(layout.question, excused) if each.kind != "manual")
    if not left_out:
        return scored.score
    by_hand, most = sum(mark.points for mark in manual), scored.max_score - sum(mark.max_points for mark in manual)
    return as_points((scored.score - by_hand) * (most + as_points(left_out)) / most + by_hand) if most else None
