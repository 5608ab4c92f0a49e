"""A question's rubric: the spec's items, with what was added or changed while marking."""

from collections.abc import Mapping

from grader.course.assignment import Assignment
from grader.digests import digest
from grader.spec.model import Question
from grader.store.records import RubricItem

Rubric = Mapping[str, RubricItem]  # by id


def item_id(text: str) -> str:
    return digest(" ".join(text.casefold().split()))[:8]


def rubric_of(assignment: Assignment, question: Question) -> Rubric:
    label = assignment.layout.labels[question.name]
    items = {
        item_id(text): RubricItem(label, item_id(text), text, str(points), in_spec=str(points))
        for text, points in question.rubric.items()
    }
    for changed in assignment.store.all(RubricItem, label):
        if changed.id not in items or items[changed.id].in_spec == changed.in_spec:
            items[changed.id] = changed
    return items


def rubrics(assignment: Assignment) -> dict[str, Rubric]:
    """By label."""
    layout = assignment.layout
    return {layout.labels[each.name]: rubric_of(assignment, each) for each in layout.questions}
