import re
import subprocess
import sys
import zipfile

import yaml

import grader
from tests.support import ROOT, marks, run, write_spec
from tests.workflow.conftest import LINE
from tests.workflow.test_building import pdf_text


def test_the_demo_names_files_that_exist_and_can_be_run_twice(tmp_path):
    run("demo", tmp_path, "--no-pdf")
    named = re.findall(rf"{re.escape(str(tmp_path))}/(\S+)", run("demo", tmp_path, "--no-pdf"))
    assert "results/report.html" in named
    assert {row["verdict"] for row in marks(tmp_path).values()} >= {
        "correct",
        "follow_through",
        "mistake",
        "unreadable",
    }


def test_what_init_writes_builds_at_once_and_is_never_overwritten(tmp_path):
    run("init", tmp_path)
    spec = tmp_path / "homework.yaml"
    run("build", spec, "--roster", tmp_path / "roster.csv", "--out", tmp_path / "hw1", "--no-pdf")
    run("preview", spec)
    assert "typing speed" in pdf_text(tmp_path / "homework-preview-key.pdf")
    (tmp_path / "homework.yaml").write_text("title: Mine")
    assert "exists already" in run("init", tmp_path, status=1)


def test_preview_watches_for_saves(tmp_path):
    spec = write_spec(tmp_path, LINE)
    command = [sys.executable, "-m", "grader", "preview", spec, "--watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as watching:
        try:
            assert "Wrote" in watching.stdout.readline()
            (tmp_path / "next.txt").write_text(spec.read_text().replace("Homework 1", "Second thoughts"))
            (tmp_path / "next.txt").replace(spec)
            assert "Wrote" in watching.stdout.readline()
        finally:
            watching.kill()
    assert "Second thoughts" in pdf_text(tmp_path / "spec-preview-sheet.pdf")


def test_list_shows_problems_quantities_and_mistakes():
    assert all(word in run("list") for word in ("notes-line", "sigma2_hat", "x and y swapped"))
    assert "The slope" in run("list", "ols")


def test_every_phrase_on_paper_can_be_replaced(tmp_path):
    problem = LINE.replace("b0]", "b0, f, {id: c, choices: {1: b1 > 2, 2: else}}, {id: 9, type: manual}]")
    spec = write_spec(
        tmp_path,
        problem,
        "{data: {x: [1, 2, 6]}, text: '…', solve: {mle: x ~ gamma}, ask: [shape_hat, s2]}",
        title="…",
        phrases="ru.yaml",
        decimal_mark=",",
    )
    (tmp_path / "ru.yaml").write_text("")
    phrases = yaml.safe_load(run("phrases", spec))
    (tmp_path / "ru.yaml").write_text(
        yaml.safe_dump({each: " ".join(["да", *re.findall(r"(?<![\w}])\{[a-z_]{3,}\}", each)]) for each in phrases})
    )
    grader.build(spec, tmp_path / "hw", roster=[grader.Student("7", "Я")])
    (tmp_path / "7.txt").write_text("student_id: 7\n1a: 1 or 2\n1b: 999\n1e: 1\n")
    grader.grade(tmp_path / "hw", [tmp_path / "7.txt"])
    for folder in ("sheets", "keys", "results/feedback"):
        text = pdf_text(tmp_path / "hw" / folder / "7.pdf")
        assert not re.findall(r"[a-z]{4,}", text)
        assert not re.search(r"\d\.\d", text)


def test_help_and_completion_load_nothing_heavy():
    script = (
        "import sys, grader.cli; print(sorted({'numpy', 'gmpy2', 'pydantic', 'yaml', 'jinja2'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
    typed = {"_GRADER_COMPLETE": "complete_bash", "COMP_WORDS": "grader pre", "COMP_CWORD": "1"}
    assert subprocess.check_output([sys.executable, "-m", "grader"], env=typed, text=True).split() == ["preview"]


def test_every_public_name_loads():
    assert all(callable(getattr(grader, name)) for name in grader.__all__)


def test_the_demo_runs_from_the_wheel_alone(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("stats_grader-*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    script = "import grader; grader.init('new'); grader.preview('new/homework.yaml')\n"
    script += "grader.demo('demo', pdf=False); print(grader.__file__)"
    output = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env={"PYTHONPATH": "site"}, text=True
    )
    assert "site" in output
    assert (tmp_path / "demo" / "results" / "report.html").exists()
