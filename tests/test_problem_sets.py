"""The shipped problems build without a warning, and can be taken into a homework of one's own."""

import re

import pytest
import yaml

from grader.api.catalog import problems
from grader.api.checking import check
from grader.exchange.sources import Sources
from grader.marking.screening import Screen
from grader.resources import PROBLEM_SETS
from grader.solvers.distributions import BUILT_IN

SETS = sorted(PROBLEM_SETS.glob("*.yaml"))
HOMEWORKS = [path for path in SETS if path.name != "notes-example.yaml"]
SEEDS = 30


def written(path):
    return yaml.load(path.read_text("utf-8"), yaml.BaseLoader)["problems"]


@pytest.mark.parametrize("path", HOMEWORKS, ids=lambda path: path.stem)
def test_a_homework_has_no_warning_over_many_seeds(path):
    assert [warning for each in check(path, SEEDS, workers=1) for warning in each.warnings] == []


def test_the_worked_example_is_fixed_and_has_its_known_answers():
    (found,) = check(PROBLEM_SETS / "notes-example.yaml", workers=1)
    assert [float(each.spread) for each in found.questions] == [2.5, 4.5, 1.6, 0.5, 8.5, 0.2, 0.9846]
    assert len(found.warnings) == 1


def test_every_problem_is_listed_once_with_a_title():
    ids = [each["id"] for path in SETS for each in written(path)]
    assert len(set(ids)) == len(ids) >= 32
    assert sorted(each.id for each in problems() if each.title) == sorted(ids)


def test_every_built_in_distribution_has_a_problem():
    models = [model for path in SETS for each in written(path) for model in map(str, each.get("solve", {}).values())]
    assert set(BUILT_IN) <= set(re.findall(r"~ (\w+)", " ".join(models)))


def test_every_problem_can_be_taken_with_use(tmp_path):
    """Its CSV file and its own distributions must come with it."""
    ids = [each.id for each in problems()]
    path = tmp_path / "homework.yaml"
    path.write_text(
        yaml.safe_dump({"title": "Mine", "seed": "mine", "problems": [{"id": f"my-{i}", "use": i} for i in ids]})
    )
    taken = Sources.at(path).spec.problems
    assert [each.id for each in taken] == [f"my-{each}" for each in ids]
    for problem in taken:
        _, variant = next(Screen("mine", problem).candidates("s1", 1))
        assert all(variant.key_text(each) for each in problem.questions if each.kind != "manual")
