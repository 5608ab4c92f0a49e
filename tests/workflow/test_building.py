import re
import sqlite3
from contextlib import closing

import numpy as np
import pypdfium2
import pytest

import grader
from tests.support import (
    BASELINE,
    grades,
    marks,
    read_csv,
    run,
    write_answers,
    write_csv,
    write_roster,
    write_spec,
)
from tests.workflow.conftest import LINE


def pdf_text(path):
    with closing(pypdfium2.PdfDocument(path)) as document:
        return "\n".join(page.get_textpage().get_text_range() for page in document).replace("\r", "")


def numbers(text):
    return np.array(re.findall(r"-?\d+(?:\.\d+)?", text), float)


def answers_from_the_printed_data(sheet):
    text = " ".join(sheet.split())
    table = numbers(re.search(r"students\.(.*?)Fit", text)[1])
    x, y = table[:8], table[8:]
    hours = float(re.search(r"after (\d+) hours", text)[1])
    weights = numbers(re.search(r"sample from .*?:(.*?)2a", text)[1])[:8]
    times = numbers(re.search(r"scale .*?:(.*?)Use the method", text)[1])
    slope, intercept = np.polyfit(x, y, 1)
    values = [x.mean(), y.mean(), slope, intercept, intercept + slope * hours, np.corrcoef(x, y)[0, 1] ** 2]
    values += [weights.mean(), weights.var(), weights.var(ddof=1)]
    values += [times.mean(), times.mean() ** 2 / times.var(), times.var() / times.mean()]
    return dict(zip(["1a", "1b", "1c", "1d", "1e", "1f", "2a", "2b", "2c", "3a", "3b", "3c"], values, strict=True))


def test_answers_worked_with_numpy_from_the_printed_sheets_get_full_marks(tmp_path):
    out = tmp_path / "hw"
    run("build", BASELINE, "--roster", write_roster(tmp_path, 30), "--out", out)
    worked = {f"s{n}": answers_from_the_printed_data(pdf_text(out / "sheets" / f"s{n}.pdf")) for n in range(1, 31)}
    assert len({str(each) for each in worked.values()}) == 30
    run("grade", out, write_answers(tmp_path / "right.csv", worked), "--no-pdf")
    assert {(row["score"], row["max_score"], row["status"]) for row in grades(out).values()} == {
        ("12", "12", "complete")
    }

    off = {student: {label: -3 * value - 500 for label, value in each.items()} for student, each in worked.items()}
    run("grade", out, write_answers(tmp_path / "wrong.csv", off), "--no-pdf")
    run("assign", out, "F31", "accept")
    assert {row["score"] for row in grades(out).values()} == {"0"}

    slope = next(row["answer"] for row in read_csv(out / "keys" / "answers.csv") if row["question"] == "line.b1")
    assert slope in pdf_text(out / "keys" / "s1.pdf")
    assert slope not in pdf_text(out / "sheets" / "s1.pdf")
    assert {path.name for path in (out / "print").iterdir()} == {"sheets.pdf", "keys.pdf", "answers.pdf"}


def test_a_new_student_is_the_only_one_printed_and_changes_nobody(course):
    course.build(options=())
    before, written = course.key, (course.out / "sheets" / "s1.pdf").stat().st_mtime_ns
    assert "key of 1 student." in course.build(students=4, options=())
    assert course.key.items() >= before.items()
    assert (course.out / "sheets" / "s1.pdf").stat().st_mtime_ns == written
    assert "Number4" in pdf_text(course.out / "print" / "sheets.pdf")


def test_marking_reads_issued_data_and_never_draws(course, monkeypatch):
    course.build()
    key = course.key
    monkeypatch.setattr(np.random, "default_rng", lambda seed: np.random.Generator(np.random.MT19937(seed)))
    course.build(LINE.replace("[xbar, b1, b0]", "[xbar, {id: b1, points: 3}, b0]"))
    course.grade(key)
    assert course.key == key
    assert {row["score"] for row in grades(course.out).values()} == {"5"}


@pytest.mark.parametrize(
    ("problem", "keys"),
    [
        (LINE.replace("10 + 2", "11 + 2"), {}),
        (LINE, {"seed": "other"}),
        (LINE + "    require: r2 > 0.999", {}),
    ],
)
def test_a_change_to_issued_data_is_refused(course, problem, keys):
    course.build()
    before = course.files()
    output = course.build(problem, status=1, **keys)
    assert "problem 'p'" in output
    assert "--reissue" in output
    assert course.files() == before


def test_a_reissue_keeps_the_old_data_and_leaves_other_problems_alone(course):
    course.build(LINE, LINE)
    old = course.key
    course.grade(old)
    course.build(LINE.replace("10 + 2", "90 + 2"), LINE, options=("--no-pdf", "--reissue"))
    assert course.key["s1"]["p.b0"] != old["s1"]["p.b0"]
    assert course.key["s1"]["q.b0"] == old["s1"]["q.b0"]
    with closing(sqlite3.connect(course.out / "assignment.db")) as store:
        assert store.execute("SELECT count(*) FROM variants WHERE problem = 'p'").fetchone() == (6,)
    course.grade({"s2": old["s2"]})
    assert [marks(course.out)["s2", name]["verdict"] for name in ("p.b0", "q.b0")] == ["blank", "correct"]


def test_labels_and_decimals_keep_their_meaning(course):
    course.build()
    slope = course.key["s1"]["p.b1"]
    newcomer = {"id": "new", "data": {"a": 1}, "ask": ["a"]}
    changed = "    id: p\n    decimals: 1" + LINE.replace("[xbar, b1, b0]", "[r2, b0, b1]")
    assert "keep the decimals" in course.build(newcomer, changed)
    assert course.key["s1"]["p.b1"] == slope
    course.grade({"s1": {"1b": slope, "1d": course.key["s1"]["p.r2"], "2a": "1"}})
    assert {name for (_, name), row in marks(course.out).items() if row["verdict"] == "correct"} == {
        "p.b1",
        "p.r2",
        "new.a",
    }


def test_sheets_of_old_data_do_not_outlive_a_reissue(course):
    course.build(options=())
    course.build(LINE.replace("10 + 2", "90 + 2"), options=("--no-pdf", "--reissue"))
    assert not list(course.out.rglob("*.pdf"))


def test_no_two_students_share_data_while_there_are_enough_variants(course):
    problem = "{data: {a: 'integer(1, 25)'}, ask: [a]}"
    assert "too few" not in course.build(problem, students=25)
    assert len({each["p.a"] for each in course.key.values()}) == 25
    assert "too few variants: 5 student(s)" in course.build(problem, students=30)


def test_anonymous_copies_are_graded_by_their_codes(tmp_path):
    out = tmp_path / "hw"
    run("build", write_spec(tmp_path, LINE), "--copies", 3, "--out", out)
    key = read_csv(out / "keys" / "answers.csv")[4]
    code = key["student_id"]
    assert code in pdf_text(out / "sheets" / f"{code}.pdf")
    run(
        "grade",
        out,
        write_answers(tmp_path / "a.csv", {code.lower(): {"name": "A Name", "1b": key["answer"]}}),
        "--no-pdf",
    )
    assert (grades(out)[code]["score"], grades(out)[code]["name"]) == ("1", "A Name")


def test_files_that_are_not_ours_are_never_overwritten(course):
    (course.out / "keys").mkdir(parents=True)
    (course.out / "keys" / "answers.csv").write_text("mine")
    assert "did not write" in course.build(status=1)
    assert course.files() == {course.out / "keys" / "answers.csv": b"mine"}


def test_what_a_person_typed_into_our_files_is_kept(course):
    course.build()
    template = write_answers(course.out / "responses-template.csv", course.key)
    filled = template.read_bytes()
    run("grade", course.out, template, "--no-pdf")
    (course.out / "results" / "grades.csv").write_text("my notes")
    course.build(students=4)
    assert "edited/grades-1.csv" in course.grade()
    assert template.read_bytes() == filled
    assert (course.out / "edited" / "grades-1.csv").read_text() == "my notes"


def test_an_id_that_lost_its_zeros_does_not_become_a_second_student(tmp_path):
    spec, out = write_spec(tmp_path, LINE), tmp_path / "hw"
    grader.build(spec, out, roster=[grader.Student("007", "A")], pdf=False)
    roster = write_csv(tmp_path / "roster.csv", [["student_id", "name"], ["7", "A"]])
    assert "looks like '007'" in run("build", spec, "--roster", roster, "--out", out, "--no-pdf", status=1)


def test_workers_give_the_same_results_as_one_process(tmp_path, monkeypatch):
    monkeypatch.setattr("grader.workers._WORTH_SPREADING_SECONDS", 0)
    roster = write_roster(tmp_path, 12)
    (tmp_path / "spec.yaml").write_text(f"{BASELINE.read_text('utf-8')}\nseed: private\n", "utf-8")
    for workers in (1, 2):
        grader.build(tmp_path / "spec.yaml", tmp_path / str(workers), roster=roster, pdf=False, workers=workers)
    assert (tmp_path / "1/keys/answers.csv").read_bytes() == (tmp_path / "2/keys/answers.csv").read_bytes()
