"""What a student's own page shows. The caller vouches for who is asking."""

from collections.abc import Iterator, Mapping

from grader.api.opening import OpenAssignment, StrPath, open_assignment
from grader.course.answers import days_late
from grader.course.assignment import now
from grader.course.cases import doubt_about
from grader.course.online import MAX_CHARACTERS, OnlineWork
from grader.course.practice import is_offered_early, practice_variant, safe_questions
from grader.course.release import OWN_SOLUTIONS, note_own_solutions
from grader.course.results import rulings
from grader.documents.layout import Layout
from grader.documents.online import (
    Box,
    Practice,
    Receipt,
    StudentPage,
    issued_problem,
    shown_problem,
    without_derivations,
)
from grader.documents.papers import as_marked, pool_notice
from grader.documents.results import as_points
from grader.marking.readings import options_picked, readings_of
from grader.marking.verdicts import Marker
from grader.render.pages import Marked
from grader.spec.model import Problem
from grader.store.records import Appeal, Attachment, Delivery


def student_page(folder: StrPath, student: str) -> StudentPage:
    with open_assignment(folder, "read") as assignment:
        page = page_of(assignment, OnlineWork(assignment, student, now()))
        is_first_sight = page.window.is_released and not assignment.store.get(
            Delivery, student, OWN_SOLUTIONS, page.code
        )
    if is_first_sight:
        with open_assignment(folder, "append") as assignment:
            note_own_solutions(assignment, [student])
            assignment.store.commit()
    return page


def page_of(assignment: OpenAssignment, work: OnlineWork) -> StudentPage:
    layout, handout, is_released = assignment.layout, work.handout, work.window.is_released
    attached = {each.file: each for each in assignment.store.all(Attachment, handout.student.id)}
    appeals = {
        each.label: each for each in assignment.store.all(Appeal, handout.student.id) if each.issue == handout.issue
    }
    problems, result, number = layout.problems_of(handout), work.result if is_released else None, layout.spec.say.number
    ruled = dict.fromkeys(work.case.excused, "excused") | rulings(assignment)
    return StudentPage(
        spec=layout.spec,
        student=handout.student,
        code=handout.code,
        window=work.window,
        problems=tuple(issued_problem(layout, handout, problem, is_released) for problem in problems),
        boxes={
            label: box for problem in problems for label, box in _boxes(layout, work, problem, attached, appeals, ruled)
        },
        receipts=tuple(_receipts(layout, work, attached)),
        missing_pages=tuple(_awaited(layout, work)),
        notice=pool_notice(layout, handout),
        practised=frozenset(
            each.id for each in problems if is_released or (is_offered_early(layout.spec) and safe_questions(each))
        ),
        score=number(str(result.score)) if result and result.score is not None else "",
        most=number(str(result.max_score)) if result else "",
        status=result.status if result else None,
    )


def _boxes(
    layout: Layout,
    work: OnlineWork,
    problem: Problem,
    attached: Mapping[str, Attachment],
    appeals: Mapping[str, Appeal],
    ruled: Mapping[str, str],
) -> Iterator[tuple[str, Box]]:
    say, window, variant = layout.spec.say, work.window, work.handout.variant(problem)
    for question in layout.asked_in(problem):
        label = layout.labels[question.name]
        (text, files), mark, is_new = work.in_box(label), work.marks.get(label), work.is_new(label)
        if window.is_released:
            files = list(mark.files) if mark else []
        picked = options_picked(text, question, say) if question.choices and text else None
        box = Box(
            question=question,
            text=text,
            picked=None if picked is None else tuple(picked),
            files=tuple(attached[name] for name in files if name in attached),
            handed_in=work.handed_in(label)[0] if work.last_try(label) else None,
            is_new=is_new,
            readings=tuple(readings_of(text, question, problem, say)) if is_new else (),
            is_too_long=len(text) > MAX_CHARACTERS,
            tries_left=work.tries_left(label),
            is_closed=not window.is_open or work.is_settled(label),
            marked=as_marked(question, mark, variant, say, window.is_released) if mark else None,
            most=say.number(str(mark.max_points)) if mark else "",
            writing=tuple(name for name in files if name not in attached),
            appeal=appeals.get(label),
            other_answer=work.other_answers.get(label),
            ruling=ruled.get(label, "") if not mark else "",
        )
        yield label, box


def _awaited(layout: Layout, work: OnlineWork) -> list[str]:
    received = work.case.received
    awaited = {
        label for each in received if each.awaits and doubt_about(layout, each, received) for label in each.awaits
    }
    return [label for label in work.questions if label in awaited]


def _receipts(layout: Layout, work: OnlineWork, attached: Mapping[str, Attachment]) -> Iterator[Receipt]:
    uploads = [each for each in work.case.received if each.kind == "scan" and not each.path and each.state != "ignored"]
    for entry in sorted([*work.entries, *uploads], key=lambda each: each.number):
        names = {
            label: [attached[each].name for each in files if each in attached] for label, files in entry.files.items()
        }
        yield Receipt(
            number=entry.number,
            code=f"S{entry.number}-{entry.digest[:8]}",
            time=entry.time or entry.recorded,
            answers={} if entry.kind == "scan" else entry.answers,
            files=names,
            days_late=days_late(layout.spec, work.case, entry),
            is_held=entry.state == "held",
            upload=entry.source if entry.kind == "scan" else "",
        )


def practice(
    folder: StrPath, student: str, problem_id: str, number: int, answers: Mapping[str, str] | None = None
) -> Practice | None:
    """Variant `number` of one of the student's problems, or None if it has none yet. Nothing is recorded.

    With `answers`, even none, it comes marked and with its worked solution.
    """
    with open_assignment(folder, "read") as assignment:
        layout, work = assignment.layout, OnlineWork(assignment, student, now())
        problem = next((each for each in layout.problems_of(work.handout) if each.id == problem_id), None)
        is_released, say = work.window.is_released, layout.spec.say
        if problem is None or not (is_released or is_offered_early(layout.spec)):
            return None
        asked = [each for each in layout.asked_in(problem) if is_released or each in safe_questions(problem)]
        variant = practice_variant(assignment, problem, number, is_released) if asked else None
    if variant is None:
        return None
    typed = {each: (answers or {}).get(layout.labels[each.name], "") for each in asked}
    judged = Marker(variant, say, layout.labels).mark({each.id: text for each, text in typed.items() if text})
    boxes = {}
    for question, text in typed.items():
        found, picked = judged[question.id], options_picked(text, question, say) if question.choices and text else None
        points = say.number(str(as_points(question.points * found.credit)))
        # Nobody looks at practice, so what would go to a person gets no promise of that.
        note = "" if found.verdict in ("pending", "unreadable") else found.note
        is_marked = text and found.verdict != "pending"
        boxes[layout.labels[question.name]] = Box(
            question,
            text,
            picked=None if picked is None else tuple(picked),
            marked=Marked(text, found.read_as, found.verdict, points, note) if is_marked else None,
            most=say.number(str(as_points(question.points))),
        )
    left_out = tuple(layout.labels[each.name] for each in layout.asked_in(problem) if each not in asked)
    shown = shown_problem(layout, variant, asked, answers is not None)
    if not is_released and any(each.kind in ("manual", "formula") for each in work.questions.values()):
        shown = without_derivations(shown)  # the sheet may ask for one
    return Practice(layout.spec, shown, boxes, left_out)
