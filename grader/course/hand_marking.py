"""Marking at the desk, where several people decide at once and each sees a page that may be old."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.course.assignment import Assignment
from grader.course.decisions import put_override, read_points
from grader.course.rubrics import item_id, rubric_of
from grader.errors import GraderError
from grader.formula.numbers import Number
from grader.spec.model import Question
from grader.store.database import Store
from grader.store.records import Change, Override, RubricItem

MAX_ITEMS, MAX_ITEM_CHARACTERS, MAX_COMMENT_CHARACTERS = 30, 200, 5000


@dataclass(frozen=True)
class Decider:
    name: str
    seen: int  # the last change that their page showed


class ConflictError(GraderError):
    """Someone has decided the same thing since the page was shown."""


def change_since(store: Store, by: Decider, kind: type[object], *key: object) -> Change | None:
    history = store.history(kind, *key)
    return store.get(Change, history[-1][0]) if history and history[-1][0] > by.seen else None


def refuse_if_decided(store: Store, by: Decider | None, kind: type, *key: object) -> None:
    if by and (change := change_since(store, by, kind, *key)):
        raise ConflictError(
            f"{change.author} decided on this while your page was open (change {change.number}: {change.what}). "
            "Nothing was changed. Look at it, and decide again if you still want to."
        )


@dataclass(frozen=True)
class HandMark:
    points: str  # as typed
    items: Sequence[str] = ()  # ids in the rubric
    comment: str = ""
    is_final: bool = False  # no late penalty is taken from it


def mark_by_hand(
    assignment: Assignment, student: str, question: Question, basis: str, mark: HandMark, by: Decider
) -> Change | None:
    """`basis` tells the answer that the marker saw. Returns the change that stood in the way, if one did."""
    rubric = rubric_of(assignment, question)
    if len(mark.comment) > MAX_COMMENT_CHARACTERS:
        raise GraderError(f"A comment can have up to {MAX_COMMENT_CHARACTERS:,} characters.")
    if not (mark.points or mark.items):
        raise GraderError("Give the points, or tick an item of the rubric.")
    if not set(mark.items) <= rubric.keys():
        raise GraderError("The rubric has changed since your page was opened. Tick the items again.")
    new = Override(
        student=student,
        label=assignment.layout.labels[question.name],
        points=str(read_points(mark.points or "0", question)),
        comment=mark.comment,
        issue=assignment.handout(student).issue,
        basis=basis,
        author=by.name,
        rubric=tuple(each for each in rubric if each in mark.items),
        is_marking=not mark.is_final,
    )
    change = change_since(assignment.store, by, Override, student, new.label)
    current = assignment.store.get(Override, student, new.label)
    if change:
        return None if current and replace(current, author=by.name) == new else change
    put_override(assignment.store, new)
    return None


def put_rubric_item(
    assignment: Assignment, question: Question, known_id: str, text: str, points: str, by: Decider
) -> RubricItem:
    """Adds an item, or with `known_id` changes one for everyone who has it."""
    rubric, text = rubric_of(assignment, question), " ".join(text.split())
    if not 0 < len(text) <= MAX_ITEM_CHARACTERS:
        raise GraderError(f"Describe the item in up to {MAX_ITEM_CHARACTERS} characters. Students read it.")
    amount = _signed_points(points, question)
    if known_id in rubric:
        item = replace(rubric[known_id], text=text, points=amount)
        change = change_since(assignment.store, by, RubricItem, item.label, item.id)
        if change and change.author != by.name and item != rubric[known_id]:  # one page may make several changes
            refuse_if_decided(assignment.store, by, RubricItem, item.label, item.id)
    elif item_id(text) in rubric or len(rubric) >= MAX_ITEMS:
        raise GraderError(f"The rubric has that item already, or is full at {MAX_ITEMS}. Change an item instead.")
    else:
        item = RubricItem(assignment.layout.labels[question.name], item_id(text), text, amount)
    assignment.store.put([item])
    return item


def _signed_points(text: str, question: Question) -> str:
    written = text.strip()
    amount: Number = read_points(written.lstrip("+-−– "), question)
    return str(-amount if written.startswith(("-", "−", "–")) else amount)
