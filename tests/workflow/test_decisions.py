"""Decisions, the log and undo."""

import os
from decimal import Decimal

import pytest

import grader
from grader.course import results, scoring
from grader.formula.time_limit import TooSlow
from grader.spec.variant import Variant
from grader.workers import Workers
from tests.support import grades, marks, read_csv, run, write_csv, write_spec
from tests.workflow.conftest import LINE, MANUAL, Course, hand_back, points, review, run_as_printed, scores
from tests.workflow.test_building import pdf_text


@pytest.fixture
def essays(course):
    course.build(MANUAL)
    course.grade(course.key)
    return course


def hand_in(course, *files, status=0):
    return run("grade", course.out, *files, "--no-pdf", status=status)


def test_an_old_row_in_a_markers_copy_does_not_undo_an_appeal(essays):
    rows = review(essays)

    def save(*given):
        cells = [(row | {"points": each}).values() for row, each in zip(rows, given, strict=True)]
        return write_csv(essays.home / "ann.csv", [list(rows[0]), *cells])

    hand_in(essays, save("1", "", ""))
    run("override", essays.out, "s1", "1d", "2")
    run("override", essays.out, "s2", "1d", "2")
    output = hand_in(essays, save("1", "0", "1"))
    assert scores(essays) == [("5", "complete"), ("5", "complete"), ("4", "complete")]
    hand_in(essays, save("1", "0", "0.5"))
    assert points(essays) == ["5", "5", "3.5"]
    run_as_printed(output, "override")
    assert points(essays) == ["5", "3", "3.5"]


def test_a_row_that_was_filled_in_but_not_graded_gives_way_to_a_later_override(essays):
    hand_back(essays, essays.out / "results" / "review.csv", points="1")
    run("override", essays.out, "s1", "1d", "2")
    assert points(essays) == ["5", "4", "4"]


def test_two_markers_who_disagree_are_shown(essays):
    ann, bo, cy = (
        hand_back(essays, essays.home / f"{name}.csv", points=each) for name, each in zip("abc", "121", strict=True)
    )
    hand_in(essays, ann, cy)
    assert scores(essays) == [("4", "complete")] * 3
    hand_in(essays, bo)
    assert scores(essays) == [("4", "incomplete")] * 3
    assert all(name in review(essays)[0]["reason"] for name in ("a.csv", "b.csv"))
    hand_back(essays, essays.out / "results" / "review.csv", points="1.5")
    hand_in(essays, ann, bo)
    assert scores(essays) == [("4.5", "complete")] * 3


def test_two_markers_who_place_a_row_differently_are_shown(course):
    course.build()
    course.grade({"nobody": course.key["s1"]})
    hand_in(course, *[hand_back(course, course.home / f"{each}.csv", assign_to=each) for each in ("s1", "s2")])
    assert (points(course), "s2.csv says s2" in review(course)[0]["reason"]) == (["", "", ""], True)


def test_another_assignments_review_file_is_refused(essays, tmp_path):
    other = Course(tmp_path)
    other.build(MANUAL)
    other.grade(other.key)
    assert "another assignment" in hand_in(essays, hand_back(other, tmp_path / "review.csv", points="2"), status=1)
    assert points(essays) == ["3"] * 3


def test_a_row_about_data_that_have_been_replaced_is_refused(essays):
    saved = hand_back(essays, essays.home / "ann.csv", points="2")
    run("makeup", essays.out, "s1", "--no-pdf")
    assert "new data" in hand_in(essays, saved, status=1)
    assert points(essays) == ["", "5", "5"]


def test_one_bad_row_refuses_only_itself_and_is_kept(essays):
    path = hand_back(essays, essays.out / "results" / "review.csv", points="2")
    path.write_text(path.read_text().replace(",2,2,", ",2,1,5,", 1))
    assert "row 2" in hand_in(essays, status=1)
    assert points(essays) == ["3", "5", "5"]
    assert ",1,5," in (essays.out / "edited" / "review-1.csv").read_text()


def test_an_export_takes_a_filled_in_review_file_and_marks_only_what_changed(essays, monkeypatch):
    hand_back(essays, essays.out / "results" / "review.csv", points="2")
    run("export", essays.out, "--to", "canvas", "--out", essays.home / "up.csv")
    assert [row["Homework 1"] for row in read_csv(essays.home / "up.csv")] == ["5"] * 4
    monkeypatch.setattr(results, "score", lambda *_: pytest.fail("marked again"))
    assert grader.export(essays.out, "xlsx", essays.home / "all.xlsx").count == 3


def test_the_log_says_what_each_change_did_and_any_can_be_undone(course):
    course.build()
    course.grade(course.key)
    course.grade(course.key)
    grader.override(course.out, "s1", "1a", 0)
    grader.rule(course.out, "1c", "void")
    output = run("undo", course.out, 3)
    assert points(course) == ["2", "2", "2"]
    log = [
        (each.what, each.is_undone, [(str(e.before), str(e.after)) for e in each.effects])
        for each in grader.log(course.out)
    ]
    assert log == [
        ("build spec.yaml", False, []),
        ("grade answers.csv", False, [("None", "3")] * 3),
        ("override s1 1a 0", True, [("3", "2")]),
        ("void 1c", False, [("2", "1"), ("3", "2"), ("3", "2")]),
        ("undo 3: override s1 1a 0", False, [("1", "2")]),
    ]
    assert "Student Number1 (s1): 3 -> 2" in run("log", course.out)
    assert "undone already" in run("undo", course.out, 3, status=1)
    run_as_printed(output, "undo")
    assert points(course) == ["1", "2", "2"]
    assert "There is no change 9" in run("undo", course.out, 9, status=1)


def test_undoing_a_make_up_brings_back_the_sheet_and_the_score(course):
    course.build(options=())
    key, sheet = course.key, pdf_text(course.out / "sheets" / "s1.pdf")
    course.grade(key)
    run("makeup", course.out, "s1")
    assert "no score -> 3" in run("undo", course.out)
    run("undo", course.out)
    course.grade({"s1": course.key["s1"]}, name="makeup.csv")
    run("undo", course.out, 5)
    assert (course.key, pdf_text(course.out / "sheets" / "s1.pdf")) == (key, sheet)
    assert (scores(course)[0], "withdrawn" in review(course)[0]["reason"]) == (("3", "incomplete"), True)


def test_a_change_that_another_rests_on_is_undone_after_it(course):
    course.build()
    course.build(students=4)
    course.grade({"s4": course.key["s4"]})
    run_as_printed(run("undo", course.out, 2, status=1), "undo")
    run("undo", course.out, 2)
    assert list(course.key) == list(grades(course.out)) == ["s1", "s2", "s3"]


def test_an_excuse_leaves_the_share_of_the_points_and_reaches_the_gradebook(course):
    course.build()
    course.grade({"s1": course.key["s1"] | {"p.b0": "?"}, "s3": course.key["s3"]})
    run("excuse", course.out, "s1", "1c")
    run("excuse", course.out, "s2")
    assert [(row["score"], row["max_score"], row["status"]) for row in grades(course.out).values()] == [
        ("2", "2", "complete"),
        ("", "3", "excused"),
        ("3", "3", "complete"),
    ]
    run("export", course.out, "--to", "canvas", "--out", course.home / "up.csv")
    assert [row["Homework 1"] for row in read_csv(course.home / "up.csv")] == ["3", "3", "EX", "3"]
    run("excuse", course.out, "s2", "--undo")
    assert scores(course)[1] == ("", "missing")


def test_a_regrade_can_keep_the_higher_score(course):
    course.build(LINE.replace("b0]", "{id: b0, value: b0 + 500}]"))
    by_old_key = course.key
    course.build()
    right = course.key
    run("undo", course.out)
    course.grade({"s1": by_old_key["s1"], "s2": right["s2"], "s3": right["s3"] | {"p.b0": "9999"}})
    run("regrade", course.out, write_spec(course.home, LINE), "--keep-higher", "--no-pdf")
    assert points(course) == ["3", "3", "2"]
    run("override", course.out, "s1", "1a", "0")
    assert points(course)[0] == "2"


def test_sixths_add_up(course):
    asked = [{"id": name, "value": "a", "points": "1/6"} for name in "uvwxyz"]
    course.build({"data": {"a": 3}, "ask": asked}, options=())
    course.grade({"s1": course.key["s1"], "s2": course.key["s2"] | {"p.u": "9"}})
    assert (points(course), grades(course.out)["s1"]["max_score"]) == (["1", "0.8333", ""], "1")
    run("override", course.out, "s2", "1a", "0.1667")
    assert points(course)[1] == "1"
    assert "1/6 points" in pdf_text(course.out / "sheets" / "s1.pdf")


@pytest.mark.parametrize(
    "call",
    [
        lambda out: grader.rule(out, "1a", "viod"),
        lambda out: grader.send(out, "sheet"),
        lambda out: grader.export(out, "mail-merge", out / "a.csv", what="keys"),
        lambda out: grader.grade(out, date_order="ymd"),
        lambda out: grader.grade(out, solutions="no"),
    ],
)
def test_unknown_values_are_errors(course, call):
    course.build()
    with pytest.raises(grader.GraderError, match="cannot be"):
        call(course.out)


def test_a_fault_for_one_student_leaves_the_class_marked_and_is_not_remembered(course, monkeypatch):
    course.build()
    key, key_text = course.key, Variant.key_text
    data = grader.solve(course.out, "s2").as_dict()["problems"][0]["data"]["y"]

    def slow_for_one(variant, question):
        if list(map(str, variant.data["y"])) == data:
            raise TooSlow
        return key_text(variant, question)

    with monkeypatch.context() as patch:
        patch.setattr(Variant, "key_text", slow_for_one)
        course.grade(key)
        run("grade", course.out)
    assert scores(course) == [("3", "complete"), ("0", "incomplete"), ("3", "complete")]
    assert marks(course.out)["s2", "p.b1"]["verdict"] == "pending"
    course.grade()
    assert scores(course)[1] == ("3", "complete")


def test_an_item_that_kills_its_worker_costs_only_itself():
    def work(number):
        return os._exit(1) if number == 3 else number

    with Workers(count=2) as workers:
        assert list(workers.map("", work, range(6), 10, if_it_dies=lambda _: "died")) == [0, 1, 2, "died", 4, 5]


def test_another_version_of_the_program_marks_again_and_lists_what_changes(course, monkeypatch):
    course.build()
    course.grade(course.key)
    monkeypatch.setattr(scoring, "ONE", scoring.ONE / 2)
    assert grader.grade(course.out, pdf=False).changes == []
    monkeypatch.setattr(results, "PROGRAM_VERSION", "next")
    assert [each.after for each in grader.grade(course.out, pdf=False).changes] == [Decimal("1.5")] * 3


def test_under_best_a_note_names_the_attempt_that_it_rests_on(course):
    course.build("{data: {a: 17}, define: {b: 3.1 * a, c: 7.3 * b}, ask: [b, c]}", resubmissions="best")
    grader.submit(course.out, "s1", {"1a": "61.3", "1b": "447.49"})
    first, second = grader.submit(course.out, "s1", {"1a": "52.7"}).marks
    assert (first.submitted, second.verdict) == ("52.7", "follow_through")
    assert second.note.startswith("In this attempt, your answer to 1a was 61.3.")
