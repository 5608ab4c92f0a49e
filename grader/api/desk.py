"""What staff see at the desk. One `Desk` serves every request, and writes nothing."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.api.opening import OpenAssignment, StrPath, open_assignment
from grader.course import ledger
from grader.course.answers import days_late
from grader.course.assignment import now
from grader.course.cases import cases, doubt_about
from grader.course.direct import typed_so_far
from grader.course.live_results import LiveResults
from grader.course.marking_queue import handle_of, is_in_share, is_own_question, marking_page
from grader.course.online import OnlineWork
from grader.course.release import is_released
from grader.course.results import max_score, rulings
from grader.course.review import open_appeals, review_items
from grader.course.ties import roster_of
from grader.documents.desk import ClassRow, Heading, Held, MarkingPage, QuestionRow, ReleaseOutlook, StudentFile
from grader.documents.report import report
from grader.documents.results import Grades, Intake, LogEntry, ReviewItem, StudentResult
from grader.marking.typed import is_blank
from grader.people import Student
from grader.store.records import Attachment, Change, Draft, Extension, Issue, Link, Received, StaffLink


class Desk:
    def __init__(self, folder: StrPath) -> None:
        self.folder, self._live = Path(folder), LiveResults()

    @contextmanager
    def _opened(self) -> Iterator[tuple[OpenAssignment, dict[str, StudentResult]]]:
        with open_assignment(self.folder, "read") as assignment:
            yield assignment, self._live.of(assignment)

    def heading(self) -> Heading:
        """Ask for it before the rest of a page, so that `seen` is never later than what the page shows."""
        with open_assignment(self.folder, "read") as assignment:
            return Heading(assignment.layout.spec, assignment.store.highest(Change, "number"), is_released(assignment))

    def students(self) -> list[Student]:
        with self._opened() as (_, results):
            return sorted((each.student for each in results.values()), key=lambda each: each.place_in_class)

    def roster(self) -> list[Student]:
        """Everyone whose an anonymous copy can be."""
        with open_assignment(self.folder, "read") as assignment:
            return sorted(roster_of(assignment), key=lambda each: each.place_in_class)

    def share_of(self, staff: StaffLink) -> set[str]:
        with self._opened() as (_, results):
            return {key for key, each in results.items() if is_in_share(staff, each.student)}

    def may_confirm(self, staff: StaffLink, boxes: Collection[tuple[int, str]]) -> bool:
        """`boxes` are by entry and label."""
        students = self.share_of(staff)
        with open_assignment(self.folder, "read") as assignment:
            entries = filter(None, (assignment.store.get(Received, number) for number, _ in boxes))
            are_own = all(is_own_question(assignment, staff, label) for _, label in boxes)
            return are_own and (staff.is_instructor or all(each.student in students for each in entries))

    def class_rows(self) -> list[ClassRow]:
        with self._opened() as (assignment, results):
            spec, drafts, rows = (
                assignment.layout.spec,
                {each.student: each for each in assignment.store.all(Draft)},
                [],
            )
            for student, case in cases(assignment).items():
                work = [each for each in case.received if each.state in ("counted", "held")]
                given = {pair for each in work for pair in each.answers.items()}
                sent = {name for each in work for names in each.files.values() for name in names}
                draft = drafts.get(student)
                typed = draft.answers.items() if draft and draft.code == case.handout.code else ()
                attached = {name for names in draft.files.values() for name in names} if draft and typed else set()
                rows.append(
                    ClassRow(
                        results[student],
                        handed_in=max((each.time or each.recorded for each in work), default=None),
                        is_late=any(days_late(spec, case, each) > 0 for each in work),
                        has_draft=not attached <= sent
                        or any(pair not in given and not is_blank(pair[1]) for pair in typed),
                    )
                )
            return sorted(rows, key=lambda row: row.result.student.place_in_class)

    def question_rows(self, staff: StaffLink) -> list[QuestionRow]:
        """Within this person's share."""
        with self._opened() as (assignment, results):
            layout, ruled, appeals = assignment.layout, rulings(assignment), open_appeals(assignment)
            answered, waiting, appealed = Counter[str](), Counter[str](), Counter[str]()
            for result in results.values():
                for mark in result.marks if result.score is not None and is_in_share(staff, result.student) else ():
                    has_appeal = (result.student.id, mark.label) in appeals
                    answered[mark.label] += bool(mark.submitted or mark.files) and mark.verdict != "blank"
                    waiting[mark.label] += bool(mark.review) or has_appeal
                    appealed[mark.label] += has_appeal
            return [
                QuestionRow(label, question, answered[label], waiting[label], appealed[label], ruled.get(label, ""))
                for question in layout.questions
                if is_own_question(assignment, staff, label := layout.labels[question.name])
            ]

    def review(self) -> list[Held]:
        with self._opened() as (assignment, results):
            return [
                Held(
                    item,
                    {mark.label: mark for mark in results[item.student.id].marks}
                    if item.student and item.student.id in results
                    else {},
                )
                for item in _review(assignment, results)
            ]

    def marking(
        self, staff: StaffLink, label: str, handle: str = "", after: str = "", busy: frozenset[str] = frozenset()
    ) -> MarkingPage | None:
        """The answer with this handle, or else the next that waits `after` one. Others have the `busy` ones open."""
        with self._opened() as (assignment, results):
            return marking_page(assignment, results, staff, label, handle, after, busy)

    def may_mark(self, staff: StaffLink, label: str) -> bool:
        with open_assignment(self.folder, "read") as assignment:
            return is_own_question(assignment, staff, label)

    def students_called(self, staff: StaffLink, label: str, handles: list[str]) -> dict[str, str]:
        """The ids of those within this person's share, by handle."""
        with self._opened() as (assignment, results):
            handle = handle_of(assignment)
            known = {
                handle(key): key
                for key, each in results.items()
                if is_in_share(staff, each.student) and any(mark.label == label for mark in each.marks)
            }
            return {each: known[each] for each in handles if each in known}

    def student_file(self, student: str) -> StudentFile:
        with open_assignment(self.folder, "read") as assignment:
            store, found = assignment.store, assignment.find(student).id
            work, link = OnlineWork(assignment, found, now()), store.get(Link, found)
            case, attached = work.case, {each.file: each for each in store.all(Attachment, found)}
            return StudentFile(
                result=work.result,
                code=work.handout.code,
                version=work.handout.version,
                is_tied=any(each.is_tied for each in store.all(Issue, found, work.handout.issue)),
                window=work.window,
                extension=case.extension,
                excused=case.excused,
                handle=handle_of(assignment)(found),
                authors={label: each.author for label, each in case.overrides.items()},
                received=case.received,
                doubts=list(
                    filter(None, (doubt_about(assignment.layout, each, case.received) for each in case.received))
                ),
                draft={label: work.in_box(label)[0] for label in work.unsent()},
                draft_files=[attached[name] for label in work.unsent() for name in work.in_box(label)[1]],
                draft_time=work.draft.time,
                typed_in=typed_so_far(assignment, found),
                token=link.token if link else "",
            )

    def release_outlook(self) -> ReleaseOutlook:
        with self._opened() as (assignment, results):
            deadline, moment = assignment.layout.spec.deadline, now()
            extended = [
                results[each.student].student
                for each in assignment.store.all(Extension)
                if each.due > moment and each.student in results
            ]
            newer = [each.student for each in assignment.handouts.values() if not is_released(assignment, each)]
            return ReleaseOutlook(
                is_early=deadline is not None and moment < deadline.time,
                statuses=Counter(each.status for each in results.values()),
                extended=extended,
                on_newer_sheets=newer if is_released(assignment) else [],
            )

    def log(self) -> list[LogEntry]:
        with open_assignment(self.folder, "read") as assignment:
            return ledger.log(assignment)

    def report(self) -> bytes:
        with self._opened() as (assignment, results):
            spec, items = assignment.layout.spec, _review(assignment, results)
            grades = Grades(
                self.folder, spec.title, list(results.values()), items, [], Intake(), [], max_score(assignment)
            )
            return report(grades, spec, assignment.handouts).html


def _review(assignment: OpenAssignment, results: dict[str, StudentResult]) -> list[ReviewItem]:
    return list(review_items(assignment, assignment.received(), list(results.values())))
