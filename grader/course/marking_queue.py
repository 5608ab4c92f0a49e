"""One question across the class: whose answer comes next, and who else gave the same."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from grader.course.answers import states, submissions_in_order
from grader.course.assignment import Assignment, now
from grader.course.cases import cases
from grader.course.online import OnlineWork
from grader.course.review import open_appeals
from grader.course.rubrics import rubric_of
from grader.course.scoring import basis
from grader.digests import digest
from grader.documents.desk import Alike, AnswerToMark, MarkingPage
from grader.documents.layout import number_in
from grader.documents.online import issued_problem
from grader.documents.results import Mark, StudentResult
from grader.formula.labels import escaped
from grader.people import Student
from grader.spec.wording import Wording
from grader.store.connecting import TAG
from grader.store.records import Appeal, Attachment, Override, StaffLink

_MOST_ALIKE = 200  # on one screen


class _Row(NamedTuple):
    handle: str
    result: StudentResult
    mark: Mark
    has_appeal: bool

    @property
    def is_waiting(self) -> bool:
        return bool(self.mark.review) or self.has_appeal


def is_in_share(staff: StaffLink, student: Student) -> bool:
    return not staff.sections or student.section in staff.sections


def is_own_question(assignment: Assignment, staff: StaffLink, label: str) -> bool:
    return label in assignment.layout.labels.values() and (not staff.labels or label in staff.labels)


def handle_of(assignment: Assignment) -> Callable[[str], str]:
    """A name for a student that says nothing of who they are. The queue is in its order."""
    return partial(_handle, assignment.store.memo(TAG))


@lru_cache(maxsize=32_768)
def _handle(tag: str, student: str) -> str:
    return digest(tag, student)[:10]


def marking_page(
    assignment: Assignment,
    results: Mapping[str, StudentResult],
    staff: StaffLink,
    label: str,
    handle: str,
    after: str,
    busy: frozenset[str],
) -> MarkingPage | None:
    """None where the question or the student is not this person's to mark."""
    layout, appeals, handle_for = assignment.layout, open_appeals(assignment), handle_of(assignment)
    if not is_own_question(assignment, staff, label):
        return None
    everyone = [
        _Row(handle_for(student), result, mark, (student, label) in appeals)
        for student, result in results.items()
        if is_in_share(staff, result.student)
        for mark in result.marks
        if mark.label == label
    ]
    rows = sorted(
        (row for row in everyone if row.result.score is not None or row.handle == handle), key=lambda row: row.handle
    )
    waiting = [row for row in rows if row.is_waiting]
    if handle:
        row = next((each for each in rows if each.handle == handle), None)
        if row is None:
            return None
    else:
        row = min(waiting, key=lambda each: (each.handle in busy, each.handle <= after), default=None)
    place, question = rows.index(row) if row else 0, layout.question(label)
    rubric = rubric_of(assignment, question)
    marked = assignment.store.where(Override, "label", label) if rubric else []
    return MarkingPage(
        label=label,
        question=question,
        rubric=list(rubric.values()),
        uses=Counter(item for each in marked for item in each.rubric),
        total=len(rows),
        waiting=len(waiting),
        answer=_answer(assignment, row, waiting) if row else None,
        previous=rows[place - 1].handle if rows else "",
        next=rows[(place + 1) % len(rows)].handle if rows else "",
    )


def _answer(assignment: Assignment, row: _Row, waiting: Sequence[_Row]) -> AnswerToMark:
    layout, store, student, mark = assignment.layout, assignment.store, row.result.student, row.mark
    case, attached = (
        cases(assignment, student.id)[student.id],
        {each.file: each for each in store.all(Attachment, student.id)},
    )
    tries = [
        state[mark.label]
        for state in states(layout.spec.resubmissions, submissions_in_order(layout, case), [mark.label])
    ]
    appeal = store.get(Appeal, student.id, mark.label)
    return AnswerToMark(
        handle=row.handle,
        student=student,
        mark=mark,
        basis=basis(mark),
        shown=issued_problem(layout, case.handout, layout.problem_of(mark.label), with_solutions=True),
        other_marks=[
            each for each in row.result.marks if each != mark and number_in(each.label) == number_in(mark.label)
        ],
        attachments=[attached[name] for name in mark.files if name in attached],
        writing=[name for name in mark.files if name not in attached],
        days_late=next((each.days_late for each in reversed(tries) if each.text == mark.submitted), 0),
        has_draft=OnlineWork(assignment, student.id, now()).is_new(mark.label),
        override=case.overrides.get(mark.label) if mark.is_overridden or mark.review else None,
        appeal=appeal if appeal and appeal.issue == case.handout.issue else None,
        alike=_alike(assignment, row, waiting),
    )


def _alike(assignment: Assignment, row: _Row, waiting: Sequence[_Row]) -> list[Alike]:
    """The same words may be right for one student's data and wrong for another's, so each comes with their task."""

    def words(each: _Row) -> list[str] | None:
        # An empty box may stand for an answer on paper.
        is_all_there_is = each.mark.submitted and not (each.mark.files or each.has_appeal)
        return each.mark.submitted.rstrip(". ").casefold().split() if is_all_there_is else None

    own = words(row)
    others = [each for each in waiting if own and each is not row and words(each) == own][:_MOST_ALIKE]
    task = _task(assignment, row) if others else None
    return [
        Alike(each.handle, each.result.student, basis(each.mark), theirs[1], has_same_task=theirs == task)
        for each in others
        if (theirs := _task(assignment, each))
    ]


def _task(assignment: Assignment, row: _Row) -> tuple[str, str]:
    """The prompt and the model answer, as Markdown with this student's numbers."""
    layout, label = assignment.layout, row.mark.label
    question, problem = layout.question(label), layout.problem_of(label)
    variant = assignment.handout(row.result.student.id).variant(problem)
    wording = Wording(problem, variant.evaluation, layout.spec.say)
    return wording.line(question.prompt), wording.line(question.model_answer) if question.model_answer else escaped(
        row.mark.expected
    )
