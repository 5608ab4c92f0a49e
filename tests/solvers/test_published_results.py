"""Published data and results, through the command line. They are kept beside the repository, not in it."""

import json
from decimal import Decimal
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from grader.cli import app

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "cases" / "truth"
ABSENT = pytest.param(None, marks=pytest.mark.skip(reason="the published cases are not in ../shared/cases/truth"))
OUR_NAMES = {"lambda": "rate", "xm": "minimum"}
POWER = {"pdf": "(theta + 1) * x^theta", "support": [0, 1], "parameters": {"theta": [-1, "inf"]}}


def problem_for(case):
    """The problem's keys, with a question for each expected value."""
    if case["task"] == "ols":
        return {"solve": {"ols": case["model"]}, "ask": list(case["expected"])}
    if case["task"] == "summary":
        return {"ask": [{"id": f"{name}_y", "value": f"{name}(y)"} for name in case["expected"]]}
    names = OUR_NAMES | ({"alpha": "shape"} if case["distribution"] == "pareto" else {})
    known = ", ".join(f"{names.get(name, name)}={value}" for name, value in case.get("fixed", {}).items())
    return {
        "solve": {case["task"]: f"x ~ {case['distribution']}({known})"},
        "ask": [f"{names.get(name, name)}_hat" for name in case["expected"]],
    }


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.json")) or [ABSENT], ids=lambda path: path and path.stem)
def test_a_published_result_holds_to_its_digits(path, tmp_path):
    case = json.loads(path.read_text(encoding="utf-8"))
    problem = {"id": "case", "text": "Data.", "data": case["data"], **problem_for(case)}
    spec = {"title": "Published", "seed": 1, "problems": [problem]}
    if case.get("distribution") == "power":
        spec["distributions"] = {"power": POWER}
    (tmp_path / "spec.yaml").write_text(yaml.safe_dump(spec), encoding="utf-8")

    result = CliRunner().invoke(app, ["solve", str(tmp_path / "spec.yaml"), "--json"], catch_exceptions=False)

    assert result.exit_code == 0, result.output
    answers = json.loads(result.stdout)["problems"][0]["answers"]
    for (name, published), answer in zip(case["expected"].items(), answers.values(), strict=True):
        allowed = 5 * Decimal(10) ** -case["digits"] * abs(Decimal(published))
        assert abs(Decimal(answer) - Decimal(published)) <= allowed, name
