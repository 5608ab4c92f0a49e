"""The keys of a whole class: what is the same for all stands once at the front, and each student has the rest."""

from dataclasses import replace

from grader.people import Student
from grader.phrases import Phrases
from grader.render.pages import Paper, Part


def methods(key: Paper, say: Phrases) -> Paper | None:
    """The derivations and explanations in any student's key, if it has some."""
    problems = []
    for problem in key.problems:
        blocks = tuple(block for part in problem.parts if part.solution for block in part.solution.method)
        if blocks:
            problems.append(replace(problem, text=blocks, parts=()))
    notice = say("These derivations and formulas hold for every student. Each student's own numbers follow.")
    return Paper("key", Student(""), "", key.points, tuple(problems), notices=(notice,)) if problems else None


def calculations(key: Paper) -> Paper:
    """A student's key without what `methods` holds, and without the plots of its solutions."""
    problems = (replace(problem, parts=tuple(map(calculation_only, problem.parts))) for problem in key.problems)
    return replace(key, problems=tuple(problems))


def calculation_only(part: Part) -> Part:
    if not part.solution:
        return part
    return Part(part.asked, replace(part.solution, steps=part.solution.calculation))
