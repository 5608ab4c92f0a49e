"""All that bears on one student's score, and what leaves it in doubt."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TypeVar

from grader.course.assignment import Assignment
from grader.course.paper import doubt_about_paper
from grader.course.rubrics import rubrics
from grader.documents.layout import Handout, Layout, number_in
from grader.store.records import Concern, Excuse, Extension, KeptPoints, Override, Received, RubricItem

_Owned = TypeVar("_Owned", Received, Override, Excuse, KeptPoints, Concern)


@dataclass(frozen=True)
class Case:
    handout: Handout
    received: Sequence[Received]
    overrides: Mapping[str, Override] = field(default_factory=dict)  # by label
    kept: Mapping[str, KeptPoints] = field(default_factory=dict)
    excused: Sequence[str] = ()  # labels; an empty one is the whole assignment
    extension: datetime | None = None
    is_concerned: bool = False  # something that is held may be theirs
    rubric: Mapping[str, Sequence[RubricItem]] = field(default_factory=dict)  # the items that they have, by label

    @property
    def stamp(self) -> tuple[object, ...]:
        """Differs whenever the marks may."""
        received = [
            (
                each.number,
                each.kind,
                each.state,
                each.issue,
                each.answers,
                each.corrects,
                each.time and each.time.isoformat(),
                each.files,
                each.unconfirmed,
            )
            for each in self.received
        ]
        return self.handout.stamp, received, self.overrides, self.kept, self.excused, str(self.extension), self.rubric


def cases(assignment: Assignment, student: str | None = None, received: Sequence[Received] = ()) -> dict[str, Case]:
    """Everyone's, or one student's without reading the others'. `received` saves reading it again."""
    store, key = assignment.store, [student] if student else []
    handouts = {student: assignment.handout(student)} if student else assignment.handouts
    entries = received or assignment.received(student)
    concerns = store.all(Concern, *key)
    if student:
        entries_concerned: Sequence[Received] = [
            entry for each in concerns for entry in store.all(Received, each.entry)
        ]
    else:
        entries_concerned = entries
    held = {each.number for each in entries_concerned if each.state == "held" and each.recorded_in not in store.undone}
    concerned = {each.student for each in concerns if each.entry in held}
    work, overrides = _by_student(entries), _by_student(store.all(Override, *key))
    excuses, kept = _by_student(store.all(Excuse, *key)), _by_student(store.all(KeptPoints, *key))
    extensions = {each.student: each.due for each in store.all(Extension, *key)}
    items = rubrics(assignment) if any(each.rubric for own in overrides.values() for each in own) else {}
    return {
        name: Case(
            handout,
            work[name],
            overrides={each.label: each for each in overrides[name]},
            kept={each.label: each for each in kept[name]},
            excused=sorted(each.label for each in excuses[name]),
            extension=extensions.get(name),
            is_concerned=name in concerned,
            rubric={
                each.label: [item for item in items.get(each.label, {}).values() if item.id in each.rubric]
                for each in overrides[name]
                if each.rubric
            },
        )
        for name, handout in handouts.items()
    }


def _by_student(records: Iterable[_Owned]) -> dict[str, list[_Owned]]:
    grouped = defaultdict(list)
    for each in records:
        grouped[each.student].append(each)
    return grouped


def issue_of(layout: Layout, handout: Handout, label: str) -> int | None:
    """The sheet on which the student got their present data for this question. None if they are not asked it."""
    problem = layout.problem_ids.get(number_in(label))
    return handout.variants[problem].issue if problem and problem in handout.variants else None


def is_on_present_data(layout: Layout, handout: Handout, entry: Received, label: str) -> bool:
    issue = issue_of(layout, handout, label)
    return issue is not None and entry.issue >= issue


def doubt_about(layout: Layout, entry: Received, students_work: Sequence[Received]) -> str:
    """Why this entry needs a person, if it does."""
    if (entry.state == "held" and entry.awaits) or (entry.state == "counted" and entry.page):
        return doubt_about_paper(layout, entry, students_work)
    if entry.state == "held":
        return "" if entry.is_unread and _is_made_up_for(layout, entry, students_work) else entry.reason
    deadline = layout.spec.deadline
    is_time_unknown = entry.kind == "form" and entry.time is None and not entry.decided_by
    if entry.state == "counted" and is_time_unknown and deadline and deadline.penalty:
        return (
            f"its time '{entry.stamp}' was not certain when it was recorded. Grade its file again, with --date-order "
            "if need be. Accepting it counts it as on time"
        )
    return ""


def _is_made_up_for(layout: Layout, unread: Received, work: Sequence[Received]) -> bool:
    """The instructor has typed answers in since, or the student has answered everything again."""
    if len({(each.time, each.is_marked_late) for each in work if each.is_unread and each.state == "held"}) > 1:
        return False  # only a person knows which file the answers come from
    later = [each for each in work if each.state == "counted" and each.recorded > unread.recorded]
    answered = {label for each in later for label, text in each.answers.items() if text or each.page}
    is_typed_in = any(each.kind in ("table", "desk") and any(each.answers.values()) for each in later)
    # Beside pages that were read, what is typed may only settle one of their boxes.
    is_typed_in = is_typed_in and not any(each.page and each.state == "counted" for each in work)
    return is_typed_in or answered >= set(layout.labels.values())


def is_in_doubt(layout: Layout, case: Case) -> bool:
    return case.is_concerned or any(doubt_about(layout, each, case.received) for each in case.received)
