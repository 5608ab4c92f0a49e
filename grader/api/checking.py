"""`check`: try a spec on many seeds, and say what an author should know before a class sees it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from grader.api.opening import StrPath
from grader.documents.layout import Layout
from grader.documents.papers import ProblemWriter
from grader.documents.proofreading import proofread, typesetting_problem
from grader.errors import GraderError
from grader.exchange.sources import Sources
from grader.formula.numbers import Number
from grader.marking.precision import Clash
from grader.marking.screening import Pilot, Screen, described, pilot
from grader.marking.verdicts import Marker
from grader.spec.model import Problem, Question
from grader.spec.source import Fault, Place, SpecError
from grader.spec.variant import as_json
from grader.workers import Progress, Workers, no_progress

DEFAULT_SEEDS = 100
_MOST_SELECTIONS = 4  # that are listed for a question with several right options
_NEARLY_ALWAYS = 0.9


@dataclass(frozen=True)
class QuestionCheck:
    name: str
    label: str
    spread: str  # the least, middle and greatest answer, or how often each option is right
    distinct: int


@dataclass(frozen=True)
class ProblemCheck:
    id: str
    seeds: int
    redraw_rate: float
    duplicates: int
    questions: list[QuestionCheck]
    warnings: list[str]
    carries: list[int]  # the significant digits that are asked for, on each draw whose sheet has to say


@dataclass(frozen=True)
class _Trial:
    data: str
    draws: int
    unmet: list[Clash]
    answers: dict[str, str]
    carry: int | None


def check(
    spec: StrPath, seeds: int = DEFAULT_SEEDS, *, progress: Progress = no_progress, workers: int | None = None
) -> list[ProblemCheck]:
    """Raises SpecError with every mistake. A failure names the student id that shows it to `solve`."""
    if not 0 < seeds <= 100_000:
        raise GraderError("The number of seeds must be from 1 to 100,000.")
    layout = Layout.of(Sources.at(Path(spec)))
    checks, faults = [], list[Fault]()
    if cause := typesetting_problem([layout.spec.instructions]):
        faults.append(Fault(Place(layout.sources.main, 1), "instructions", cause))
    with Workers(progress, workers) as pool:
        for problem in layout.problems:
            try:
                tried = pilot(layout.spec.seed, problem)
                advice = proofread(tried.sample)
                students = [f"seed-{number + 1}" for number in range(seeds if problem.recipe.is_random else 1)]
                work = partial(_try, layout, problem.id, tried.screen.skipped)
                trials = list(pool.map(f"Trying {problem.id}", work, students, 0.005))
                checks.append(_summary(layout, tried, trials, advice))
            except SpecError as error:
                faults += error.faults
    if faults:
        raise SpecError(faults)
    return checks


def _try(layout: Layout, problem_id: str, skipped: frozenset[Clash], student: str) -> _Trial:
    problem = next(each for each in layout.problems if each.id == problem_id)
    shown_by = f" See it with: grader solve {layout.sources.main} --student {student}"
    try:
        screened = Screen(layout.spec.seed, problem, skipped).issue(student)
        writer = ProblemWriter(layout, screened.variant)
        writer.solutions(writer.asked)
    except SpecError as error:
        raise SpecError([Fault(each.place, each.field, each.message + shown_by) for each in error.faults]) from None
    variant = screened.variant
    answers = {question.id: variant.key_text(question) for question in problem.questions}
    for key, judgement in Marker(variant, layout.spec.say).mark(answers).items():
        if judgement.verdict not in ("correct", "pending"):
            message = f"the key's answer '{answers[key]}' to {key} is marked {judgement.verdict}.{shown_by}"
            raise SpecError([Fault(problem.place, f"problem '{problem.id}'", message)])
    return _Trial(as_json(variant.data), screened.draws, screened.unmet, answers, variant.carry)


def _summary(layout: Layout, tried: Pilot, trials: Sequence[_Trial], advice: Sequence[str]) -> ProblemCheck:
    problem = tried.screen.problem
    questions = [
        QuestionCheck(
            question.name,
            layout.labels[question.name],
            _spread(question, [trial.answers[question.id] for trial in trials]),
            len({trial.answers[question.id] for trial in trials}),
        )
        for question in problem.questions
    ]
    redraw_rate = 1 - len(trials) / sum(trial.draws for trial in trials)
    duplicates = len(trials) - len({trial.data for trial in trials})
    warnings = [
        *advice,
        *_warnings(problem, trials),
    ]
    if duplicates:
        warnings.append(f"Problem '{problem.id}' has few variants: {duplicates} of {len(trials)} draws were repeats.")
    if tried.warnings:
        warnings.append(f"{described(problem, tried.warnings)}. Ask for more decimals, or change the data.")
    if unmet := {clash for trial in trials for clash in trial.unmet}:
        warnings.append(f"{described(problem, unmet)}, on some draws.")
    carries = sorted(trial.carry for trial in trials if trial.carry)
    return ProblemCheck(problem.id, len(trials), redraw_rate, duplicates, questions, warnings, carries)


def _spread(question: Question, answers: Sequence[str]) -> str:
    if question.kind == "interval":
        limits = zip(*(answer.strip("()").split(", ") for answer in answers), strict=True)
        return " to ".join(f"({_spread(part, each)})" for part, each in zip(question.parts, limits, strict=True))
    if question.kind == "multiple":
        counts = Counter(answers).most_common(_MOST_SELECTIONS)
        return ", ".join(f"[{picked}] {count / len(answers):.0%}" for picked, count in counts)
    if question.kind == "choice":
        return ", ".join(f"{option} {count / len(answers):.0%}" for option, count in Counter(answers).most_common())
    if question.kind != "number":
        return answers[0] or "marked by hand"
    ordered = sorted(answers, key=Number)
    return " … ".join(dict.fromkeys([ordered[0], ordered[len(ordered) // 2], ordered[-1]]))


def _warnings(problem: Problem, trials: Sequence[_Trial]) -> Iterator[str]:
    if problem.working.data and not problem.recipe.is_random:
        yield f"Problem '{problem.id}' has fixed data, so every student has the same."
    for question in problem.questions:
        answer, count = Counter(trial.answers[question.id] for trial in trials).most_common(1)[0]
        if question.choices and len(trials) > 1 and count >= _NEARLY_ALWAYS * len(trials):
            share = count / len(trials)
            yield f"{question.name}: '{answer}' is nearly always right ({share:.0%}), so it can be guessed."
        is_count = question.kind == "number" and problem.working.quantities[question.key].is_exact
        if question.kind in ("number", "interval") and count == len(trials) > 4 and not is_count:
            yield f"{question.name}: the answer is {answer} for everyone."
