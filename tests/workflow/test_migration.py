"""A folder that grader 0.1.0 wrote over a whole week. Never regenerate it."""

import shutil
import sqlite3
from contextlib import closing

import pytest

import grader
from grader.store import connecting
from tests.support import DATA, read_csv, run, write_csv

HISTORY = DATA / "history-v1"
AS_RELEASED = [
    ("2.75", "complete"),
    ("3", "complete"),
    ("None", "missing"),
    ("2.5", "complete"),
    ("2.25", "complete"),
    ("None", "incomplete"),
    ("3", "complete"),
    ("None", "missing"),
]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "hw").mkdir()
    with closing(sqlite3.connect(tmp_path / "hw" / "assignment.db")) as store:
        store.executescript((HISTORY / "store.sql").read_text("utf-8"))
    return tmp_path / "hw"


def outcome(folder, *files):
    return [(str(each.score), each.status) for each in grader.grade(folder, files, pdf=False).students]


def dump(path):
    with closing(sqlite3.connect(path)) as store:
        return list(store.iterdump())


def test_it_opens_whole_and_the_old_file_is_kept(folder):
    before = dump(folder / "assignment.db")
    assert grader.result(folder, "s1").score == 2.75
    assert grader.grade(folder, dry_run=True).changes == []
    assert dump(folder / "assignment.db") == before
    assert outcome(folder) == AS_RELEASED
    assert [row["item"] for row in read_csv(folder / "results" / "review.csv")] == ["S10", "S12"]
    assert dump(folder / "backups" / "assignment-format-1.db") == before
    assert [(each.number, each.effects) for each in grader.log(folder)] == [(1, [])]


def test_its_files_are_known_again_and_can_be_corrected(folder, tmp_path):
    assert outcome(folder, *(HISTORY / name for name in ("table.csv", "form.csv", "s1.txt"))) == AS_RELEASED
    rows = read_csv(HISTORY / "table.csv")
    rows[1]["1c"] = ""
    assert outcome(folder, write_csv(tmp_path / "new.csv", [rows[0], *(row.values() for row in rows)]))[1][0] == "2"
    run("undo", folder)
    assert outcome(folder) == AS_RELEASED


def test_a_late_photo_does_not_make_earlier_work_late(folder):
    with closing(sqlite3.connect(folder / "assignment.db")) as store, store:
        store.execute("UPDATE submissions SET student = 's2' WHERE number = 12")
    assert outcome(folder)[1] == ("3", "incomplete")


def test_what_was_sent_is_remembered(folder):
    assert grader.submit(folder, "s8", {"1a": "1"}).status == "incomplete"


@pytest.mark.parametrize("seed", [b"seed: keep this secret\n", b""])
def test_a_published_seed_keeps_its_data_and_draws_no_more(folder, tmp_path, seed):
    with closing(sqlite3.connect(folder / "assignment.db")) as store:
        (spec,) = store.execute("SELECT content FROM spec_files").fetchone()
    (tmp_path / "spec.yaml").write_bytes(spec.replace(b"seed: keep this secret\n", seed))
    twin = shutil.copytree(folder, tmp_path / "twin")
    for each in (folder, twin):
        assert "published" in run("build", tmp_path / "spec.yaml", "--out", each, "--no-pdf")
        assert read_csv(each / "keys" / "answers.csv") == read_csv(HISTORY / "answers.csv")
        run("makeup", each, "s8", "--no-pdf")
    assert read_csv(folder / "keys" / "answers.csv") != read_csv(twin / "keys" / "answers.csv")


def test_the_first_grading_lists_the_scores_that_new_rules_change(folder):
    with closing(sqlite3.connect(folder / "assignment.db")) as store, store:
        store.execute("UPDATE scores SET score = '1' WHERE student = 's2'")
    grader.override(folder, "s4", "1c", 1)
    assert "(s2): 1 -> 3" in run("grade", folder, "--no-pdf")
    assert [[effect.student.id for effect in each.effects] for each in grader.log(folder)] == [["s2"], ["s4"]]


def test_an_interrupted_upgrade_leaves_the_old_store(folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = dump(folder / "assignment.db")
    with monkeypatch.context() as patch:
        patch.setattr(connecting, "from_format_1", interrupt)
        run("grade", folder, "--no-pdf", status=130)
    assert dump(folder / "assignment.db") == before
    assert outcome(folder) == AS_RELEASED


def test_format_2_opens_with_its_whole_history(tmp_path):
    (folder := tmp_path / "hw").mkdir()
    with closing(sqlite3.connect(folder / "assignment.db")) as store:
        store.executescript((DATA / "history-v2" / "store.sql").read_text("utf-8"))
    before = dump(folder / "assignment.db")
    as_written = [("4.5", "complete"), ("3.5", "complete"), ("3", "incomplete"), ("3", "complete"), ("None", "missing")]
    assert outcome(folder) == as_written
    assert dump(folder / "backups" / "assignment-format-2.db") == before
    assert [each.is_undone for each in grader.log(folder)] == [False] * 4 + [True] + [False] * 3
    grader.undo(folder, 6)
    assert grader.result(folder, "s3").score == 4.5
