import re
import shlex

import pytest

import grader
from tests.support import ROOT, run
from tools import reference

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    found = {page: re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL) for page in PAGES}
    return {page.name: blocks for page, blocks in found.items() if blocks}


@pytest.mark.parametrize("page", examples("console"))
def test_commands_run_as_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in "".join(examples("console")[page]).splitlines():
        assert run(*shlex.split(line.removeprefix("$ grader ")))


@pytest.mark.parametrize(
    "text", [text for blocks in examples("yaml").values() for text in blocks if text.startswith("title:")]
)
def test_whole_specs_pass_check(text, tmp_path):
    (tmp_path / "spec.yaml").write_text(text, "utf-8")
    assert grader.check(tmp_path / "spec.yaml", 5)


def test_the_library_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(examples("python")["api.md"][0], {})
    assert (tmp_path / "course" / "hw1" / "results" / "grades.csv").exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_is_current():
    assert reference.PATH.read_text("utf-8") == reference.text(), "run tools/reference.py"
