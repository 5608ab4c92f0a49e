import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pikepdf
import pytest

import grader
from grader.api.opening import open_assignment
from grader.store.records import Ruling
from tests.support import BASELINE, DATA, grades, key_answers, run, write_answers, write_roster

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def start(*arguments, **options):
    command = [sys.executable, "-m", "grader", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)


def assert_whole(folder):
    for path in folder.rglob("*.pdf"):
        with pikepdf.open(path, attempt_recovery=False) as document:
            assert document.pages
    with closing(sqlite3.connect(folder / "assignment.db")) as store:
        assert store.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def kill_once_it_writes(process, folder, chance):
    """Waits for the folder to change, so that the kill falls amid the work on a slow machine too."""

    def state():
        return {
            path: path.exists() and path.stat().st_mtime_ns
            for path in folder.rglob("[!.]*")
            if "journal" not in path.name
        }

    before = state()
    while process.poll() is None and state() == before:
        time.sleep(0.005)
    time.sleep(chance.uniform(0, 0.3))
    process.kill()
    process.communicate()


def test_killed_commands_lose_nothing_and_the_next_run_finishes(tmp_path):
    chance, out, roster = random.Random(1), tmp_path / "hw", write_roster(tmp_path, 8)
    spec = tmp_path / "spec.yaml"
    spec.write_text(f"{BASELINE.read_text('utf-8')}\nseed: private\n", "utf-8")
    for _ in range(3):
        kill_once_it_writes(start("build", spec, "--roster", roster, "--out", out), out, chance)
        assert_whole(out)
    run("build", spec, "--roster", roster, "--out", out)
    run("build", spec, "--roster", roster, "--out", tmp_path / "calm", "--no-pdf")
    assert key_answers(out) == key_answers(tmp_path / "calm")
    answers = write_answers(tmp_path / "answers.csv", key_answers(out))
    for _ in range(2):
        kill_once_it_writes(start("grade", out, answers), out, chance)
        assert_whole(out)
    run("grade", out)
    assert [row["score"] for row in grades(out).values()] == ["12"] * 8
    assert len(list(out.rglob("*.pdf"))) == 3 * 8 + 3
    assert not list(out.rglob("*.part"))
    assert not (out / "edited").exists()


def test_a_full_disk_gives_a_message_and_the_next_run_finishes(course):
    import resource

    course.build(students=40)
    answers = write_answers(course.home / "answers.csv", course.key)
    # A limit on file size makes writes fail as a full disk does.
    process = start(
        "grade",
        course.out,
        answers,
        "--no-pdf",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000)),
    )
    output, _ = process.communicate()
    assert process.returncode == 1
    assert "nothing that was recorded is lost" in output
    assert "Traceback" not in output
    run("grade", course.out, answers, "--no-pdf")
    assert {row["score"] for row in grades(course.out).values()} == {"3"}


def test_commands_at_the_same_time_both_count(course):
    course.build(students=4)
    files = [write_answers(course.home / f"{student}.csv", {student: key}) for student, key in course.key.items()]
    processes = [start("grade", course.out, file, "--no-pdf") for file in files]
    assert [process.communicate() and process.returncode for process in processes] == [0] * 4
    assert {row["score"] for row in grades(course.out).values()} == {"3"}


def test_a_store_from_a_newer_version_is_refused(course):
    course.build()
    with closing(sqlite3.connect(course.out / "assignment.db")) as store:
        store.execute("PRAGMA user_version = 99")
    assert "newer version" in run("grade", course.out, "--no-pdf", status=1)


def test_a_version_1_store_opens_whole(tmp_path):
    """Never regenerate the fixture: a change of format needs a migration, and this test unchanged."""
    with closing(sqlite3.connect(tmp_path / "assignment.db")) as store:
        store.executescript((DATA / "store-v1.sql").read_text("utf-8"))
        (spec,) = store.execute("SELECT content FROM spec_files WHERE path = 'spec.yaml'").fetchone()
    results = grader.grade(tmp_path, pdf=False)
    assert [(each.student.id, str(each.score), each.status) for each in results.students] == [
        ("s1", "4", "complete"),
        ("s2", "2", "complete"),
        ("s3", "None", "missing"),
    ]
    assert ([item.item for item in results.review], results.changes) == (["S3"], [])
    issued = grader.solve(tmp_path, "s3").as_dict()
    (tmp_path / "spec.yaml").write_bytes(spec)
    grader.build(tmp_path / "spec.yaml", tmp_path, pdf=False)
    assert grader.solve(tmp_path, "s3").as_dict() == issued


@pytest.mark.parametrize("damage", ["emptied", "cut short", "overwritten", "garbled", "deleted"])
def test_a_damaged_store_points_to_a_backup_that_has_everything(course, damage):
    course.build()
    course.grade(course.key)
    store, backup = course.out / "assignment.db", course.out / "backups" / "assignment.db"
    whole = store.read_bytes()
    damaged = {
        "emptied": b"",
        "cut short": whole[: len(whole) // 2],
        "overwritten": b"student_id,name\n" * 100,
        "garbled": whole.replace(b'"1a":', b'"1a"?'),
    }
    store.unlink() if damage == "deleted" else store.write_bytes(damaged[damage])
    assert str(backup) in run("grade", course.out, "--no-pdf", status=1)
    assert str(backup) in course.build(status=1)
    shutil.copy(backup, store)
    assert [each.score for each in grader.grade(course.out, pdf=False).students] == [3, 3, 3]


def test_a_reader_does_not_wait_for_a_writer_and_sees_only_what_is_committed(course):
    course.build()
    assert grader.submit(course.out, "s1", {"1a": course.key["s1"]["p.xbar"]}).score == 1
    with open_assignment(course.out) as writer:
        writer.store.begin_change("unfinished")
        writer.store.put([Ruling("1b", "full")])
        assert grader.result(course.out, "s1").score == 1


def test_without_pango_only_printing_stops(tmp_path):
    hidden = (
        "import sys, cffi; from grader.cli import main\n"
        "def missing(*_): raise OSError('cannot load library libpango')\n"
        "cffi.FFI.dlopen = missing; main()"
    )
    command = [sys.executable, "-c", hidden, "demo", tmp_path]
    failed = subprocess.run(command, capture_output=True, text=True)
    (line,) = (failed.stdout + failed.stderr).splitlines()
    assert (failed.returncode, "pango" in line.lower(), "install" in line) == (1, True, True)
    assert subprocess.run([*command, "--no-pdf"], capture_output=True).returncode == 0
    assert (tmp_path / "results" / "report.html").exists()
