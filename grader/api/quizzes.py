"""Online quizzes: pools of screened variants that no student was given."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from grader.content import Prose
from grader.course.assignment import Assignment
from grader.course.seeds import seed_for
from grader.digests import digest
from grader.documents.layout import Layout
from grader.documents.quiz_variants import html_of, quiz_variant
from grader.errors import GraderError
from grader.exchange.quizzes import WRITERS
from grader.exchange.quizzes.model import Pool, Quiz, QuizVariant
from grader.formula.plain import plain_markdown
from grader.marking.screening import described, pilot
from grader.spec.model import Problem, Question
from grader.spec.variant import Variant, as_json, from_json
from grader.store.records import IssuedVariant
from grader.workers import Workers

DEFAULT_VARIANTS, MAX_VARIANTS = 30, 1000
_CARRIED_KINDS = ("number", "interval", "choice")
_NOBODYS_ISSUE = 0  # students' issues count from 1
_Drawn = tuple[str, int | None]  # the data as JSON, and the significant digits to carry


def export_quiz(
    assignment: Assignment, to: str, variants: int | None, workers: Workers
) -> tuple[bytes, int, list[str]]:
    """The file, the size of its largest pool, and notes on what it could not carry."""
    wanted = DEFAULT_VARIANTS if variants is None else variants
    if not 1 <= wanted <= MAX_VARIANTS:
        raise GraderError(f"A pool holds from 1 to {MAX_VARIANTS:,} variants. Give --variants such a number.")
    layout, spec = assignment.layout, assignment.layout.spec
    seed = seed_for(assignment, spec)
    issued, pools, notes = assignment.store.all(IssuedVariant), [], list(_losses(layout))
    for problem in layout.problems:
        if not _carried(layout, problem):
            continue
        taken = {each.data for each in issued if each.problem == problem.id}
        drawn, remarks = _fresh_data(seed, problem, wanted, taken)
        notes += remarks
        work = partial(_written, layout, problem.id)
        if written := tuple(workers.map(f"Writing variants of '{problem.id}'", work, drawn, 0.02)):
            pools.append(Pool(layout.numbers[problem.id], plain_markdown(problem.title) or problem.id, written))
    if not pools:
        raise GraderError("\n".join(["Nothing is left to make a quiz of.", *notes]))
    quiz = Quiz(
        f"q{digest(spec.title, seed)[:12]}",
        spec.title,
        html_of([Prose(spec.instructions)], spec),
        spec.say("Earlier parts, which you need not answer here:"),
        tuple(pools),
    )
    content, format_notes = WRITERS[to](quiz)
    return content, max(len(pool.variants) for pool in pools), [*notes, *format_notes]


def _carried(layout: Layout, problem: Problem) -> list[Question]:
    return [each for each in layout.asked_in(problem) if each.kind in _CARRIED_KINDS and each.points]


def _losses(layout: Layout) -> Iterator[str]:
    carried = [each for problem in layout.problems for each in _carried(layout, problem)]
    losses: dict[str, Callable[[Question], bool]] = {
        "Left out, since a quiz cannot mark formulas": lambda each: each.kind == "formula",
        "Left out, since several options may be right": lambda each: each.kind == "multiple",
        "An interval has a box for each limit, with half of the points": lambda each: (
            each in carried and each.kind == "interval"
        ),
        "Left out, since they are marked by hand": lambda each: each.kind == "manual",
        "Left out, since they have no points": lambda each: not each.points,
        "A p-value must be typed as a number, not as a bound": lambda each: each in carried and each.is_p_value,
        "A right answer earns all the points, whatever its credit": lambda each: (
            each in carried and each.credit["correct"] != 1
        ),
    }
    for loss, applies in losses.items():
        if labels := [layout.labels[each.name] for each in layout.questions if applies(each)]:
            yield f"{loss}: {', '.join(labels)}."
    if layout.spec.pools:
        yield "A quiz asks every problem of a pool, and not only some."
    if any(each.follows_through for problem in layout.problems for each in _carried(layout, problem)[1:]):
        yield "A quiz gives no follow-through marks: each answer is compared with the key alone."


def _fresh_data(seed: str, problem: Problem, wanted: int, taken: set[str]) -> tuple[Sequence[_Drawn], list[str]]:
    """A quiz shows worked solutions, so `taken`, the data that students hold, is never used."""
    screen = pilot(seed, problem).screen
    if not problem.recipe.is_random:
        remark = f"Problem '{problem.id}' has fixed data, so the quiz shows the solution to every sheet."
        variant = screen.issue("", _NOBODYS_ISSUE).variant
        return [(as_json(variant.data), variant.carry)], [remark]
    drawn, unmet, remarks = list[_Drawn](), set(), []
    for number in range(1, wanted + 1):
        screened = screen.issue(f"quiz {number}", _NOBODYS_ISSUE, taken)
        data = as_json(screened.variant.data)
        if data in taken:
            outcome = f"its pool holds {len(drawn)}" if drawn else "it is left out"
            remarks.append(f"Problem '{problem.id}' has too few variants that no student holds, so {outcome}.")
            break
        taken.add(data)
        drawn.append((data, screened.variant.carry))
        unmet.update(screened.unmet)
    if unmet:
        remarks.append(f"{described(problem, unmet)}, in some variants.")
    return drawn, remarks


def _written(layout: Layout, problem_id: str, drawn: _Drawn) -> QuizVariant:
    data, carry = drawn
    problem = next(each for each in layout.problems if each.id == problem_id)
    return quiz_variant(layout, Variant(problem, from_json(data), carry=carry), _carried(layout, problem))
