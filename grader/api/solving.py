"""`solve` and `preview`: one variant, with its working."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.api.opening import StrPath, open_assignment
from grader.documents.as_text import as_markdown, key_as_text
from grader.documents.layout import Handout, Layout
from grader.documents.papers import Papers, printer
from grader.documents.proofreading import proofread
from grader.documents.worked_answers import WorkedAnswers
from grader.exchange.sources import Sources
from grader.files import write_whole
from grader.formula.labels import Levels, label_of
from grader.formula.numbers import precise
from grader.marking.ranges import Ranges
from grader.marking.screening import pilot
from grader.people import Student, sheet_code
from grader.render.pages import Paper
from grader.render.printer import require_pango
from grader.spec.model import Question
from grader.spec.variant import Variant, as_json
from grader.spec.wording import Wording
from grader.store.records import IssuedVariant

SAMPLE_STUDENT = "sample"


@dataclass(frozen=True)
class Solved:
    layout: Layout
    handout: Handout

    def key(self) -> Paper:
        """All that the printed key holds."""
        return Papers(self.layout, self.handout).key()

    def as_text(self) -> str:
        return key_as_text(self.key())

    def as_dict(self) -> dict[str, Any]:
        """What `solve --json` prints. Numbers are decimal strings: exact, or to thirty significant digits."""
        problems = [self._problem(self.handout.variant(problem)) for problem in self.layout.problems_of(self.handout)]
        return {"student": self.handout.student.id, "problems": problems}

    def _problem(self, variant: Variant) -> dict[str, Any]:
        problem, questions, say = variant.problem, self.layout.asked_in(variant.problem), self.layout.spec.say
        worked, wording = WorkedAnswers(Ranges(variant), say, questions), Wording(problem, variant.evaluation, say)
        answers = {}
        for question in questions:
            worked.of(question)
            model = question.model_answer
            answers[question.id] = wording.line(model) if model else _in_full(variant, question)
        solutions = {each.id: as_markdown(wording.blocks(each.solution)) for each in questions if each.solution}
        steps = [
            {
                "name": step.name,
                "explanation": step.explanation,
                "symbol": step.symbol,
                "formula": step.formula,
                "substitution": step.substitution,
                "result": step.result,
                "value": _texts(variant.evaluation.value(step.name)),
            }
            for step in worked.solution.steps
        ]
        data = {name: _texts(value, problem.working.levels.get(name, ())) for name, value in variant.data.items()}
        return {
            "id": problem.id,
            "data": data,
            "carry": variant.carry or None,
            "answers": answers,
            "steps": steps,
            "solutions": solutions,
            "solution": as_markdown(wording.blocks(problem.solution)) if problem.solution else None,
        }


def _in_full(variant: Variant, question: Question) -> str:
    if question.kind == "interval":
        return f"({', '.join(_in_full(variant, part) for part in question.parts)})"
    return precise(variant.answer(question)) if question.kind == "number" else variant.key_text(question)


def _texts(value: Any, levels: Levels = ()) -> Any:
    if isinstance(value, tuple | list):
        return [_texts(each, levels) for each in value]
    return label_of(value, levels) if levels else precise(value)


def solve(source: StrPath, student: str | None = None) -> Solved:
    """From an assignment folder, the variant that was issued. From a spec, a sample, unless it has its own seed."""
    if not Path(source).is_dir():
        return drawn(Sources.at(Path(source)), student or SAMPLE_STUDENT)
    with open_assignment(source, "read") as assignment:
        found = assignment.directory.find(student).id if student else next(iter(assignment.handouts))
        return Solved(assignment.layout, assignment.handouts[found])


def drawn(sources: Sources, student: str) -> Solved:
    spec, variants = sources.spec, {}
    for problem in spec.problems:
        tried = pilot(spec.seed, problem)
        proofread(tried.sample)
        variant = tried.screen.issue(student).variant
        variants[problem.id] = IssuedVariant(student, problem.id, 1, as_json(variant.data), {}, variant.carry)
    who = Student(student, "Sample Student" if student == SAMPLE_STUDENT else "")
    return Solved(Layout.of(sources), Handout(who, 1, sheet_code("preview", student), variants))


def preview(spec: StrPath, out: StrPath | None = None, student: str | None = None) -> list[Path]:
    """Write one sheet and its key beside the spec, or into `out`. Nothing is issued."""
    solved = drawn(Sources.at(Path(spec)), student or SAMPLE_STUDENT)
    require_pango()
    papers, press = Papers(solved.layout, solved.handout), printer(solved.layout.spec)
    folder = Path(spec).parent if out is None else Path(out)
    paths = [folder / f"{Path(spec).stem}-preview-{name}.pdf" for name in ("sheet", "key")]
    for path, paper in zip(paths, (papers.sheet(), papers.key()), strict=True):
        write_whole(path, press.pdf(paper))
    for name, table in papers.data_files().items():
        paths.append(folder / name)
        write_whole(paths[-1], table)
    return paths
