"""A student's sheet, key and feedback, put together for the printer."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import zip_longest
from types import MappingProxyType
from typing import TYPE_CHECKING

from grader.content import Block, Prose
from grader.documents.feedback_notes import is_missed, lateness_apart, note_while_withheld
from grader.documents.hints import hint, printed_options
from grader.documents.layout import Handout, Layout
from grader.documents.results import Mark, StudentResult, as_points, written_points
from grader.documents.worked_answers import WorkedAnswers
from grader.exchange.writing import guard, plain_csv
from grader.formula.numbers import ZERO, Undefined
from grader.marking.ranges import Ranges
from grader.marking.screening import fault
from grader.people import Student
from grader.phrases import Phrases
from grader.render.pages import Asked, Look, Marked, Paper, Part, ProblemPage, WorkedAnswer
from grader.render.printer import Printer
from grader.spec.model import Problem, Question, Spec
from grader.spec.template import Template
from grader.spec.variant import Variant
from grader.spec.wording import Wording
from grader.working.explained import Explained
from grader.working.graph import Rank

if TYPE_CHECKING:
    from PIL.Image import Image

Pictures = Mapping[str, tuple["Image", ...]]  # of a student's own writing, by label


@lru_cache(maxsize=2)
def printer(spec: Spec) -> Printer:
    look = Look(
        title=spec.title,
        course=spec.course,
        due=spec.due,
        instructions=spec.instructions,
        paper=spec.paper,
        logo=spec.logo,
        say=spec.say,
        files=spec.assets,
        language=spec.language,
        duration=spec.duration,
        has_cover=spec.has_cover,
    )
    return Printer(look)


def data_file(handout: Handout, problem: Problem) -> str:
    return handout.file("sheets", f"-{problem.id}.csv")


class ProblemWriter:
    """One variant's text, questions and solutions."""

    def __init__(self, layout: Layout, variant: Variant, data_file_name: str = "", files_all: bool = False) -> None:
        self._layout, self._variant, self._problem, self._say = (
            layout,
            variant,
            variant.problem,
            layout.spec.say,
        )
        self.wording = Wording(self._problem, variant.source, self._say, data_file_name, files_all)
        self.ranges, self.data_file = Ranges(variant), data_file_name
        try:
            working = self._problem.working
            steps = working.steps_for(part.key for part in self._problem.as_marked)
            needed = filter(None, (working.conventions_of.get(step.name) for step in steps))
            conventions = " ".join(dict.fromkeys([*working.conventions, *needed]))
            self._conventions = self.wording.line(Template(conventions)) if conventions else ""
            self._blocks = self.wording.blocks(self._problem.text)
            self.asked = {question: self._asked(question) for question in layout.asked_in(self._problem)}
        except Undefined as error:
            raise fault(self._problem, f"in its text, {error}.") from None
        shown = self.wording.shown
        self._file_columns = dict(shown.file_columns)  # only what the sheet shows, whatever is worded later
        self._unnamed_file = shown.mention_file() if self._file_columns and not shown.is_file_named else ""

    @cached_property
    def text(self) -> tuple[Block, ...]:
        """On first use, since the sentence on shortcuts takes every range."""
        remarks = [" ".join(filter(None, (self._conventions, *self._on_precision())))]
        if self._unnamed_file:
            remarks.append(self._say("The data are also in the file {file}.", file=self._unnamed_file))
        return *self._blocks, *map(Prose, filter(None, remarks))

    def _on_precision(self) -> Iterator[str]:
        if carry := self._variant.carry:
            yield self._say("Keep at least {count} significant digits in your working.", count=carry)
        if self.ranges.precision.routes < Rank.FRAGILE:
            yield self._say("In a shortcut formula that subtracts large sums, do not round at all.")

    def data_csv(self) -> bytes | None:
        """The data file, if the sheet names one. It has no byte-order mark, which R would take into a name."""
        columns = self._file_columns
        rows = [list(columns), *zip_longest(*columns.values(), fillvalue="")]
        return plain_csv(([guard(cell) for cell in row] for row in rows), bom=False) if columns else None

    def _asked(self, question: Question) -> Asked:
        return Asked(
            label=self._layout.labels[question.name],
            prompt=self.wording.line(question.prompt),
            points=self._say.number(written_points(question.points)),
            kind=question.kind,
            hint=hint(question, self._variant, self._say),
            unit=question.unit,
            choices=printed_options(question),
            lines=question.space,
            letters=question.letters,
        )

    def solutions(
        self,
        questions: Iterable[Question],
        known: Iterable[Question] = (),
        explained: Explained | None = None,
        is_whole: bool = True,
    ) -> dict[Question, WorkedAnswer]:
        """The author's solution to the whole problem follows the last, unless some answers must stay unseen."""
        questions, number = list(questions), self._layout.numbers[self._problem.id]
        if not questions:
            return {}
        try:
            answers = WorkedAnswers(
                self.ranges,
                self._say,
                questions,
                known=known,
                explained=explained,
                number=number,
                data_file=self.data_file,
            )
            found = {question: answers.of(question) for question in questions}
            found[questions[-1]] = replace(found[questions[-1]], closing=answers.of_problem() if is_whole else ())
        except Undefined as error:
            raise fault(self._problem, f"in its solution, {error}.") from None
        return found

    def page(self, part: Callable[[Question, Asked], Part], excluded: Collection[Question] = ()) -> ProblemPage:
        problem = self._problem
        total = sum((each.points for each in problem.questions if each not in excluded), ZERO)
        parts = tuple(part(question, asked) for question, asked in self.asked.items())
        return ProblemPage(
            self._layout.numbers[problem.id],
            problem.title,
            self._say.number(written_points(total)),
            self.text,
            parts,
        )


class Papers:
    def __init__(self, layout: Layout, handout: Handout) -> None:
        self._layout, self._handout, self._say = layout, handout, layout.spec.say
        self._writers = [
            ProblemWriter(layout, handout.variant(problem), data_file(handout, problem).removeprefix("sheets/"))
            for problem in layout.problems_of(handout)
        ]

    def _paper(self, pages: Iterable[ProblemPage]) -> Paper:
        total = as_points(sum(each.points for each in self._layout.problems_of(self._handout)))
        handout = self._handout
        student = handout.student if handout.code else Student("")  # a version's key is nobody's
        return Paper(
            "sheet", student, handout.code, self._say.number(str(total)), tuple(pages), version=handout.version
        )

    def data_files(self) -> dict[str, bytes]:
        return {writer.data_file: table for writer in self._writers if (table := writer.data_csv())}

    def sheet(self) -> Paper:
        paper = self._paper(writer.page(lambda _, asked: Part(asked)) for writer in self._writers)
        return replace(paper, notices=tuple(filter(None, [pool_notice(self._layout, self._handout)])))

    def key(self) -> Paper:
        explained = Explained()
        return replace(self._paper(_key_page(writer, explained) for writer in self._writers), kind="key")

    def feedback(self, result: StudentResult, with_solutions: bool, pictures: Pictures = MappingProxyType({})) -> Paper:
        say = self._say
        notices = [say("Some answers await a person, so this score may rise.")] if result.status == "incomplete" else []
        marks, lateness = lateness_apart(result.marks, say)
        notices += lateness
        if not with_solutions:
            notices.append(say("Worked solutions are withheld while others may still submit."))
        by_name, explained = {mark.question: mark for mark in marks}, Explained()
        pages = [self._feedback_page(writer, by_name, with_solutions, explained, pictures) for writer in self._writers]
        score, most = (say.number(str(each or 0)) for each in (result.score, result.max_score))
        return replace(
            self._paper(pages),
            kind="feedback",
            student=result.student,
            score=score,
            points=most,
            notices=tuple(notices),
        )

    def _feedback_page(
        self,
        writer: ProblemWriter,
        marks: Mapping[str, Mark],
        with_solutions: bool,
        explained: Explained,
        pictures: Pictures,
    ) -> ProblemPage:
        missed = [question for question in writer.asked if with_solutions and is_missed(marks[question.name])]
        right = [question for question in writer.asked if marks[question.name].verdict == "correct"]
        solutions, number = writer.solutions(missed, right, explained), self._say.number

        def part(question: Question, asked: Asked) -> Part:
            mark = marks[question.name]
            marked = as_marked(question, mark, writer.ranges.variant, self._say, with_solutions)
            marked = replace(marked, pictures=pictures.get(mark.label, ()))
            return Part(replace(asked, points=number(str(mark.max_points))), solutions.get(question), marked)

        return writer.page(part, [each for each in writer.asked if not marks[each.name].max_points])


def pool_notice(layout: Layout, handout: Handout) -> str:
    """Problems have one number throughout the class, so a student's may have gaps."""
    numbers = [layout.numbers[each.id] for each in layout.problems_of(handout)]
    if not layout.spec.pools or numbers[-1] == len(numbers):
        return ""
    return layout.spec.say(
        "Your problems are numbered {numbers}. Nothing is missing.", numbers=", ".join(map(str, numbers))
    )


def as_marked(question: Question, mark: Mark, variant: Variant, say: Phrases, with_solutions: bool) -> Marked:
    """What the student is told of one answer."""
    verdict = "partly_right" if question.parts and _is_partly_right(question, mark) else mark.verdict
    return Marked(
        # What a machine doubtfully read is not what the student wrote.
        "" if mark.is_unconfirmed and mark.verdict == "pending" else mark.submitted,
        mark.read_as,
        "by_hand" if mark.is_overridden else verdict,
        say.number(str(mark.points)),
        mark.note if with_solutions else note_while_withheld(question, mark, variant, say),
    )


def _is_partly_right(question: Question, mark: Mark) -> bool:
    return (
        mark.verdict == "wrong"
        and as_points(question.points * question.credit["wrong"]) < mark.points < mark.max_points
    )


def _key_page(writer: ProblemWriter, explained: Explained) -> ProblemPage:
    solutions = writer.solutions(writer.asked, explained=explained)
    return writer.page(lambda question, asked: Part(asked, solutions[question]))
