"""`solve` and `preview`: one variant, with its working."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.api.opening import StrPath, open_assignment
from grader.documents.as_text import key_as_text
from grader.documents.layout import Handout, Layout
from grader.documents.papers import Papers, ProblemWriter, printer
from grader.documents.proofreading import proofread
from grader.exchange.sources import Sources
from grader.files import write_whole
from grader.formula.labels import Levels, label_of
from grader.formula.numbers import precise
from grader.marking.screening import pilot
from grader.people import Student, sheet_code
from grader.render.pages import Paper
from grader.render.printer import require_pango
from grader.spec.variant import Variant, as_json
from grader.store.records import IssuedVariant
from grader.working.solution import Solution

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
        problems = [self._problem(self.handout.variant(problem)) for problem in self.layout.problems]
        return {"student": self.handout.student.id, "problems": problems}

    def _problem(self, variant: Variant) -> dict[str, Any]:
        problem, answers = variant.problem, {}
        worked = Solution(variant.evaluation, self.layout.spec.say, derivations=False)
        for question in self.layout.asked_in(problem):
            if question.kind == "manual":
                model = question.model_answer
                answers[question.id] = ProblemWriter(self.layout, variant).wording.line(model) if model else ""
                continue
            worked.of(question.key, variant.decimals(question), question.kind == "choice")
            is_number = question.kind == "number"
            answers[question.id] = precise(variant.answer(question)) if is_number else variant.key_text(question)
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
            for step in worked.steps
        ]
        data = {name: _texts(value, problem.working.levels.get(name, ())) for name, value in variant.data.items()}
        return {"id": problem.id, "data": data, "carry": variant.carry or None, "answers": answers, "steps": steps}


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
