"""Small assignments for tests, and ways to read what the commands wrote."""

import csv
from pathlib import Path

import pypdfium2
import yaml
from typer.testing import CliRunner

from grader.cli import app
from grader.exchange.sources import Sources
from grader.marking.screening import Screen
from grader.marking.verdicts import Marker
from grader.phrases import Phrases

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
BASELINE = ROOT / "benchmark" / "homework.yaml"


def run(*arguments, status=0):
    """A command's output. A traceback fails the test."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def spec_text(*problems, **keys):
    """Problems are mappings or YAML text, and get an id and a text where they have none."""
    read = [yaml.load(each, yaml.BaseLoader) if isinstance(each, str) else each for each in problems]
    listed = [{"id": "pqrs"[place], "text": "A problem.", **each} for place, each in enumerate(read)]
    return yaml.safe_dump({"title": "Homework 1", "seed": "test", **keys, "problems": listed}, sort_keys=False)


def write_spec(folder, *problems, **keys):
    path = folder / "spec.yaml"
    path.write_text(spec_text(*problems, **keys), "utf-8")
    return path


def load_text(text):
    return Sources("spec.yaml", {"spec.yaml": text.encode()}).spec


def variant_of(problem, student="s1", **keys):
    (loaded,) = load_text(spec_text(problem, **keys)).problems
    return Screen("test", loaded).issue(student).variant


def judge(problem, **answers):
    return Marker(variant_of(problem), Phrases()).mark(answers)


def verdicts(problem, **answers):
    """The verdicts of the answers given, in their order."""
    judged = judge(problem, **answers)
    return [judged[question].verdict for question in answers]


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def write_roster(folder, count=3):
    rows = [[f"s{n}", f"Student Number{n}", f"s{n}@example.edu"] for n in range(1, count + 1)]
    return write_csv(folder / "roster.csv", [["student_id", "name", "email"], *rows])


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def key_answers(folder):
    answers = {}
    for row in read_csv(folder / "keys" / "answers.csv"):
        answers.setdefault(row["student_id"], {})[row["question"]] = row["answer"]
    return answers


def write_answers(path, answers):
    """`answers` is by student and then by column."""
    columns = list(dict.fromkeys(name for each in answers.values() for name in each))
    rows = [[student, *(each.get(name, "") for name in columns)] for student, each in answers.items()]
    return write_csv(path, [["student_id", *columns], *rows])


def grades(folder):
    return {row["student_id"]: row for row in read_csv(folder / "results" / "grades.csv")}


def marks(folder):
    return {(row["student_id"], row["question"]): row for row in read_csv(folder / "results" / "marks.csv")}


def text_of(pdf):
    return "\n".join(page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(pdf))
