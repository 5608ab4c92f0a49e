from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support import key_answers, run, write_answers, write_roster, write_spec

LINE = """
    data: {x: 'sample(1, 20, 6)', y: 'round(10 + 2 * x + normal(0, 3, 6))'}
    text: '{{ table(x, y) }}'
    solve: {ols: y ~ x}
    ask: [xbar, b1, b0]
"""


@dataclass
class Course:
    home: Path

    @property
    def out(self):
        return self.home / "hw"

    @property
    def key(self):
        return key_answers(self.out)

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


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)
