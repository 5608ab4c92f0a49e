import io
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

import pikepdf
import pytest

import grader
from tests.support import grades, key_answers, read_csv, run, write_answers, write_csv, write_roster, write_spec

LINE = """
    data: {x: 'sample(1, 20, 6)', y: 'round(10 + 2 * x + normal(0, 3, 6))'}
    text: '{{ table(x, y) }}'
    solve: {ols: y ~ x}
    ask: [xbar, b1, b0]
"""
MANUAL = LINE.replace("b0]", "b0, {id: why, type: manual, points: 2, answer: 'It rises by {{ b1 }}.'}]")
DUE = {"due": "2027-01-15 17:00", "timezone": "America/New_York", "late_penalty": "25% per day"}


@dataclass
class Course:
    home: Path

    @property
    def out(self):
        return self.home / "hw"

    @property
    def key(self):
        return key_answers(self.out)

    def code(self, student):
        return grader.solve(self.out, student).handout.code

    def build(self, *problems, students=3, options=("--no-pdf",), status=0, **keys):
        spec = write_spec(self.home, *(problems or [LINE]), **keys)
        return run(
            "build",
            spec,
            "--roster",
            write_roster(self.home, students),
            "--out",
            self.out,
            *options,
            status=status,
        )

    def grade(self, answers=None, *options, name="answers.csv"):
        files = [write_answers(self.home / name, answers)] if answers else []
        return run("grade", self.out, *files, "--no-pdf", *options)

    def files(self):
        return {path: path.read_bytes() for path in self.out.rglob("*") if path.is_file()}


def scores(course):
    return [(row["score"], row["status"]) for row in grades(course.out).values()]


def points(course):
    return [row["score"] for row in grades(course.out).values()]


def review(course):
    return read_csv(course.out / "results" / "review.csv")


def hand_back(course, path, **cells):
    rows = [row | cells for row in review(course)]
    return write_csv(path, [list(rows[0]), *(row.values() for row in rows)])


def filled(course, student, answers, edit=lambda pdf: None):
    with pikepdf.open(course.out / "sheets" / f"{student}.pdf") as sheet:
        for field, text in zip(sheet.Root.AcroForm.Fields, answers.values(), strict=True):
            field.V = text
        edit(sheet)
        sheet.save(content := io.BytesIO())
    return content.getvalue()


def run_as_printed(output, word):
    """Runs the command in a message that holds this word."""
    printed = next(each for each in re.findall(r"`grader ([^`]+)`", output) if word in each)
    return run(*shlex.split(printed))


@pytest.fixture
def course(tmp_path):
    (tmp_path / "my course").mkdir()  # so that commands in messages need quotes
    return Course(tmp_path / "my course")
