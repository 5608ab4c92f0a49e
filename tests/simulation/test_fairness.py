"""A small run of the simulation. docs/fairness.md has the full one."""

import pytest

from grader.marking.ranges import bearing_on
from tests.simulation.run import ALONE, HONEST, WRONG_METHOD, shipped, simulate
from tests.simulation.shelf import BOOKS

VARIANTS = 1


def test_every_shipped_problem_has_a_book():
    assert BOOKS.keys() == shipped().keys()


@pytest.mark.parametrize("problem_id", [*BOOKS, *map(str, range(30))])
def test_marking_is_fair(problem_id):
    tally = simulate(problem_id, VARIANTS, seed="quick")
    assert tally.tries[HONEST]
    assert {case: work for case, work in tally.examples.items() if case[0] in (HONEST, WRONG_METHOD, ALONE)} == {}


def test_some_student_uses_each_wrong_method_that_a_shipped_problem_names():
    missing = {
        (problem.id, mistake.name)
        for problem in shipped().values()
        for question in problem.as_marked
        for mistake in (bearing_on(problem.working, question.key) if question.kind == "number" else ())
        if mistake.name not in BOOKS[problem.id].mistakes
    }
    assert missing == set()
