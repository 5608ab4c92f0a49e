"""The recipe in docs/writing-solvers.md, installed as another package would be."""

import re
import sys
import tomllib

import numpy
import pytest
import yaml
from scipy import stats

import grader
from tests.support import ROOT, load_text, run, spec_text, variant_of, verdicts

PAGE = (ROOT / "docs" / "writing-solvers.md").read_text("utf-8")
MODULE, ENTRY, PROBLEMS = (
    re.search(rf"```{kind}\n(.*?)```", PAGE, re.DOTALL)[1] for kind in ("python", "toml", "yaml")
)
(PROBLEM,) = yaml.load(PROBLEMS, yaml.BaseLoader)


@pytest.fixture
def install(tmp_path, monkeypatch):
    def write(source, method="variance"):
        ((group, entries),) = tomllib.loads(ENTRY)["project"]["entry-points"].items()
        (tmp_path / "variance_solver.py").write_text(source, "utf-8")
        record = tmp_path / "spread_tools-1.0.dist-info"
        record.mkdir()
        (record / "METADATA").write_text("Metadata-Version: 2.1\nName: spread-tools\nVersion: 1.0\n")
        (record / "entry_points.txt").write_text(f"[{group}]\n{method} = {entries['variance']}\n")
        monkeypatch.syspath_prepend(tmp_path)

    yield write
    sys.modules.pop("variance_solver", None)


def test_the_recipe_is_solved_and_marked(install):
    install(MODULE)
    variant = variant_of(PROBLEM)
    x = numpy.array(variant.data["x"], float)
    expected = [x.var(ddof=1), *(7 * x.var(ddof=1) / stats.chi2.ppf([0.95, 0.05], 7))]
    assert [float(variant.answer(each)) for each in variant.problem.questions] == pytest.approx(expected)
    slip = {"s2": f"{x.var():.4f}", "low": f"{7 * x.var() / 14.07:.4f}"}
    assert verdicts(PROBLEM, **slip) == ["mistake", "follow_through"]


def test_the_recipe_is_listed_and_gives_its_hints(install):
    install(MODULE)
    assert "The lower 95% limit for the variance" in run("list", "variance")
    with pytest.raises(grader.SpecError, match=r"Ask for sqrt\(s2\)"):
        load_text(spec_text(PROBLEM | {"ask": ["sd"]}))
    with pytest.raises(grader.SpecError, match="Did you mean 'variance'"):
        load_text(spec_text(PROBLEM | {"solve": {"varience": "x"}}))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import a_missing_module", "could not be loaded"),
        ("SOLVER = 3", "is not a Solver"),
        (MODULE.replace("squares / df", "squares / / df"), "failed"),
    ],
)
def test_a_broken_package_is_named(install, source, cause):
    install(source)
    with pytest.raises(grader.SpecError, match=f"package spread-tools {cause}"):
        load_text(spec_text(PROBLEM))
    with pytest.raises(grader.GraderError, match=f"package spread-tools {cause}"):
        grader.solver_summaries("variance")


def test_a_built_in_method_never_runs_another_package(install):
    install(MODULE, method="mle")
    load_text(spec_text(PROBLEM | {"solve": {"mle": "x ~ normal"}, "ask": ["mle.mu_hat"]}))
    assert "variance_solver" not in sys.modules


def test_a_spec_cannot_name_a_module(install):
    install(MODULE)
    with pytest.raises(grader.SpecError, match="is not one of"):
        load_text(spec_text(PROBLEM | {"solve": {"variance_solver:SOLVER": "x"}}))
    assert "variance_solver" not in sys.modules
