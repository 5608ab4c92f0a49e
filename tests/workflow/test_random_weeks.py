"""Random weeks against a model that is only a list of events, replayed without those that are undone."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

import grader
from tests.support import key_answers, write_csv, write_roster, write_spec

LABELS = ["1a", "1b", "1c"]
students, labels = st.sampled_from(["s1", "s2", "s3"]), st.sampled_from(LABELS)
attempts = st.dictionaries(labels, st.booleans(), min_size=1)


@dataclass(frozen=True)
class Event:
    change: int
    kind: str
    student: str = ""
    label: str = ""
    value: object = None
    sheet: str = ""
    replaces: tuple = ()


class Week(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home = Path(tempfile.mkdtemp())
        self.out = self.home / "hw"
        self.events, self.form, self.wrong = [], [], 0
        self.last, self.scores_after = 0, {}
        self.build("p", 3)
        self.last = 1
        self.first_sheets = {student: self.code(student) for student in ("s1", "s2", "s3")}

    def teardown(self):
        shutil.rmtree(self.home)

    def build(self, name, size):
        problem = {"id": name, "data": dict.fromkeys("abc", "integer(100000, 999999)"), "ask": list("abc")}
        grader.build(write_spec(self.home, problem), self.out, roster=write_roster(self.home, size), pdf=False)

    def code(self, student):
        return grader.solve(self.out, student).handout.code

    def answer(self, student, label, is_right):
        self.wrong -= 1
        return list(key_answers(self.out)[student].values())[LABELS.index(label)] if is_right else str(self.wrong)

    def note(self, kind, student="", label="", value=None, replaces=()):
        self.events.append(Event(self.last + 1, kind, student, label, value, student and self.sheet(student), replaces))

    def note_answer(self, kind, student, label, is_right, replaces=()):
        text = "" if is_right is None else self.answer(student, label, is_right)
        self.note(kind, student, label, (text, is_right), replaces)
        return text

    def grade(self, *files):
        return grader.grade(self.out, files, pdf=False)

    def in_force(self, *kinds, **fields):
        undone = set()
        for event in reversed(self.events):
            if event.kind == "undo" and event.change not in undone:
                undone.add(event.value)
        found = [each for each in self.events if each.kind in kinds and each.change not in undone]
        return [each for each in found if all(getattr(each, name) == value for name, value in fields.items())]

    def latest(self, *kinds, **fields):
        return next((each.value for each in reversed(self.in_force(*kinds, **fields))), None)

    def sheet(self, student):
        return self.latest("makeup", student=student) or self.first_sheets[student]

    def counting(self, student, label):
        given = self.in_force("file", "form", "cell", student=student, label=label, sheet=self.sheet(student))
        replaced = {number for each in given for number in each.replaces}
        return next(
            (each.value for each in reversed(given) if each.value[0] and each.change not in replaced), ("", False)
        )

    def expected(self, student):
        total, has_work = 0, False
        for label in LABELS:
            text, is_right = self.counting(student, label)
            override = self.latest("override", student=student, label=label, sheet=self.sheet(student))
            has_work = has_work or bool(text or override)
            earned = override[1] if override and override[0] == text else int(is_right)
            ruling = self.latest("rule", label=label)
            if ruling != "void" and not self.latest("excuse", student=student, label=label):
                total += 1 if ruling == "full" else earned
        return total if has_work else None

    @rule(student=students, attempt=attempts)
    def a_student_hands_in_a_file(self, student, attempt):
        lines = [f"{label}: {self.note_answer('file', student, label, each)}" for label, each in attempt.items()]
        path = self.home / "mine.txt"
        path.write_text("\n".join([f"# {len(self.events)}", f"Sheet code: {self.sheet(student)}", *lines]))
        self.grade(path)

    @rule(student=students, attempt=attempts, has_seconds=st.booleans())
    def the_form_grows(self, student, attempt, has_seconds):
        cells = [self.note_answer("form", student, each, attempt[each]) if each in attempt else "" for each in LABELS]
        time = datetime(2100, 1, 1, 0, 0, 7) + timedelta(minutes=len(self.events))
        self.form.append((self.last + 1, time, [self.sheet(student), *cells]))
        standing = {each.change for each in self.in_force("form")}
        rows = [[str(at)[: 19 if has_seconds else 16], *row] for change, at, row in self.form if change in standing]
        self.grade(write_csv(self.home / "form.csv", [["Timestamp", "Sheet code", *LABELS], *rows]))

    def cell(self, student, label):
        return (self.latest("cell", student=student, label=label, sheet=self.sheet(student)) or [""])[0]

    @rule(student=students, label=labels, is_right=st.sampled_from([True, False, None]))
    def the_instructor_edits_a_cell(self, student, label, is_right):
        earlier = tuple(each.change for each in self.in_force("cell", student=student, label=label))
        before = self.cell(student, label)
        if self.note_answer("cell", student, label, is_right, earlier) == before:
            self.events.pop()
        rows = [[each, self.sheet(each), *(self.cell(each, label) for label in LABELS)] for each in self.first_sheets]
        self.grade(write_csv(self.home / "table.csv", [["student_id", "Sheet code", *LABELS], *rows]))

    @rule(student=students, label=labels, points=st.sampled_from([0, 0.5, 1]))
    def override(self, student, label, points):
        self.note("override", student, label, (self.counting(student, label)[0], points))
        grader.override(self.out, student, label, points, comment=str(len(self.events)))

    @rule(label=labels, ruling=st.sampled_from(["void", "full", None]))
    def rule_on_a_question(self, label, ruling):
        if ruling != self.latest("rule", label=label):
            self.note("rule", label=label, value=ruling)
        grader.rule(self.out, label, ruling)

    @rule(student=students, label=labels)
    def excuse_or_take_it_back(self, student, label):
        is_excused = bool(self.latest("excuse", student=student, label=label))
        self.note("excuse", student, label, not is_excused)
        grader.excuse(self.out, student, label, undo=is_excused)

    @rule(student=students)
    def make_up(self, student):
        grader.make_up(self.out, student, pdf=False)
        self.note("makeup", student, value=self.code(student))

    @rule(name=st.sampled_from("pq"), size=st.sampled_from([3, 4]))
    def build_again(self, name, size):
        self.build(name, size)

    @rule(back=st.sampled_from([0, 0, 1, 2, 5]))
    def undo(self, back):
        number = max(1, self.last - back)
        try:
            results = grader.undo(self.out, number).students
        except grader.GraderError:
            assert back or number == 1, "the last change can always be undone"
            return
        self.note("undo", value=number)
        if not back:
            assert [each.score for each in results[:3]] == self.scores_after[number - 1]

    @invariant()
    def the_ledger_agrees_with_the_model(self):
        results = self.grade().students
        self.last = grader.log(self.out)[-1].number
        self.events = [each for each in self.events if each.change <= self.last]
        self.scores_after[self.last] = [each.score for each in results[:3]]
        assert self.scores_after[self.last] == list(map(self.expected, self.first_sheets))
        for result in results[:3]:
            assert [mark.submitted for mark in result.marks] == [
                self.counting(result.student.id, each)[0] for each in LABELS
            ]

        fresh = self.home / "fresh"
        fresh.mkdir(exist_ok=True)
        with closing(sqlite3.connect(shutil.copy(self.out / "assignment.db", fresh))) as store:
            store.executescript("DELETE FROM cached_marks; DELETE FROM cached_keys;")
            kept = "".join(answers for (answers,) in store.execute("SELECT answers FROM submissions"))
        assert grader.grade(fresh, pdf=False, dry_run=True).students == results
        given = [each.value[0] for each in self.events if each.kind in ("file", "form", "cell")]
        assert [text for text in given if text and f'"{text}"' not in kept] == []


TestWeek = Week.TestCase
TestWeek.settings = settings(max_examples=6, stateful_step_count=30)
