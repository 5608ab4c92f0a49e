import random
import shutil
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest

import grader
from grader.api.opening import open_assignment
from tests.scan.simulated import Sheet, saved, scanned
from tests.support import key_answers, write_roster, write_spec

LINE = """
    data: {x: 'sample(1, 20, 6)', y: 'round(10 + 2 * x + normal(0, 3, 6))'}
    text: '{{ table(x, y) }}'
    solve: {ols: y ~ x}
    ask: [xbar, b1, b0]
"""
# Its room for working puts it on a second page.
KINDS = """
    data: {k: 'integer(2, 9)'}
    text: Take {{ k }}.
    ask:
      - {id: twice, prompt: Double it., value: 2 * k, space: 18}
      - {id: sign, prompt: Its sign, choices: {Negative: k < 0, Positive: else}}
      - {id: facts, type: multiple, prompt: 'Which hold?', choices: {Over 1: k > 1, Over 20: k > 20, Under 30: k < 30}}
      - {id: why, type: manual, prompt: Explain., answer: Because.}
"""
DUE = {"due": "2027-01-15 17:00", "timezone": "UTC", "late_penalty": "50%"}
_names = count()


@dataclass
class Pile:
    home: Path

    @property
    def out(self):
        return self.home / "hw"

    def build(self, *problems, **keys):
        spec = write_spec(self.home, *(problems or (LINE, KINDS)), **DUE | keys)
        grader.build(spec, self.out, roster=write_roster(self.home), workers=1)

    def key(self, student):
        """Of the numbers, by label."""
        return dict(zip(("1a", "1b", "1c", "2a"), key_answers(self.out)[student].values(), strict=False))

    def sheet(self, student, **instead):
        """With the right numbers, but for such as `b="1.5"` in 1b."""
        return Sheet(self.out, student).fill(self.key(student) | {f"1{at}": text for at, text in instead.items()})

    def scan(self, *pages):
        chance = random.Random(1)
        return saved([scanned(page, chance) for page in pages], self.home / f"pile-{next(_names)}.pdf")

    def grade(self, *files, **options):
        return grader.grade(self.out, files, **{"pdf": False, "workers": 1} | options)

    def marks(self, student):
        return {mark.label: mark for mark in grader.result(self.out, student).marks}

    def verdicts(self, student):
        return [mark.verdict for mark in self.marks(student).values()]

    def entries(self):
        with open_assignment(self.out, "read") as assignment:
            return assignment.received()


def held(grades):
    return [item for item in grades.review if item.kind == "submission"]


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    pile = Pile(tmp_path_factory.mktemp("built"))
    pile.build()
    return pile.home


@pytest.fixture
def pile(built, tmp_path):
    return Pile(shutil.copytree(built, tmp_path / "class"))
