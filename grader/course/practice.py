"""Practice: variants that nobody was issued, with only the questions whose solutions give no key away."""

from functools import lru_cache
from itertools import islice

from grader.course.assignment import Assignment
from grader.course.seeds import seed_for
from grader.marking.screening import Screen, pilot
from grader.spec.model import Problem, Question, Spec
from grader.spec.variant import Variant, as_json
from grader.store.records import IssuedVariant

_NOBODYS_ISSUE = 0  # students' issues count from 1
_SAMPLES = 20  # draws on which an answer must be the same to count as everyone's


def is_offered_early(spec: Spec) -> bool:
    """An exam offers none until solutions are released."""
    return spec.offers_practice and not (spec.holds_feedback or spec.duration)


@lru_cache(maxsize=256)
def safe_questions(problem: Problem) -> frozenset[Question]:
    """Those that can be worked in front of a student whose own answers still count.

    Words and formulas are the same on every sheet. So are some numbers, such as the degrees of freedom or the mean of
    a fixed x, and a solution that passes through one of them would show it.
    """
    if not problem.recipe.is_random or any(each.has_variables for each in problem.questions):
        return frozenset()
    samples = [variant for _, variant in islice(Screen("practice", problem).candidates("", _NOBODYS_ISSUE), _SAMPLES)]
    computed = [each for each in problem.questions if each.kind not in ("manual", "formula")]
    shared = {
        problem.working.origin(part.key)
        for question in computed
        for part in question.as_marked
        if len({variant.answer(part) for variant in samples}) == 1
    }
    shared |= {problem.working.origin(each.key) for each in problem.questions if each.kind == "formula"}

    def is_safe(question: Question) -> bool:
        named = [problem.names[name] for text in question.explanations for name in text.names & problem.names.keys()]
        keys = [*(part.key for part in question.as_marked), *(name for each in named for name in each.names)]
        return not shared & {*keys, *(step.name for step in problem.working.steps_for(keys))}

    return frozenset(filter(is_safe, computed))


def practice_variant(assignment: Assignment, problem: Problem, number: int, is_released: bool) -> Variant | None:
    """The same for the same number. There is none where students hold every variant, until that is no secret."""
    taken = set(assignment.store.values(IssuedVariant, "data"))
    screen = _screen(seed_for(assignment, assignment.layout.spec), problem)
    variant = screen.issue(f"practice {number}", _NOBODYS_ISSUE, taken).variant
    return variant if is_released or as_json(variant.data) not in taken else None


@lru_cache(maxsize=256)
def _screen(seed: str, problem: Problem) -> Screen:
    return pilot(seed, problem).screen
