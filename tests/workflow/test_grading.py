import json
import shutil
import zipfile

import openpyxl
import pytest

import grader
from grader.marking.verdicts import Marker
from tests.support import grades, marks, run, write_csv, write_spec
from tests.workflow.conftest import DUE, LINE, MANUAL, filled, hand_back, review, scores
from tests.workflow.test_building import pdf_text


def test_statuses_and_verdicts(course):
    course.build()
    key = course.key
    course.grade({"s1": key["s1"] | {"p.b0": ""}, "s2": key["s2"] | {"p.xbar": "1 or 2", "p.b0": "=9999"}, "s3": {}})
    assert scores(course) == [("2", "complete"), ("1", "incomplete"), ("", "missing")]
    assert [row["verdict"] for row in marks(course.out).values()] == [
        "correct",
        "correct",
        "blank",
        "unreadable",
        "correct",
        "wrong",
    ]
    assert marks(course.out)["s2", "p.b0"]["submitted"] == "'=9999"
    assert [(row["student_id"], row["question"], row["submitted"]) for row in review(course)] == [
        ("s2", "p.xbar", "1 or 2")
    ]


def test_grading_accumulates_and_the_same_file_twice_changes_nothing(course):
    course.build()
    key = course.key["s1"]
    course.grade({"s1": key | {"p.b0": "999"}}, name="first.csv")
    course.grade({"s1": {"p.b0": key["p.b0"]}}, name="second.csv")
    shutil.copy(course.home / "first.csv", course.home / "copy.csv")
    assert "1 already recorded" in run("grade", course.out, course.home / "copy.csv", "--no-pdf")
    assert scores(course)[0] == ("3", "complete")


@pytest.mark.parametrize(("rule", "score"), [("latest", "1"), ("first", "2"), ("best", "3")])
def test_the_rule_for_resubmissions(course, rule, score):
    course.build(resubmissions=rule)
    key = course.key["s1"]
    course.grade({"s1": key | {"p.b0": "9999"}})
    course.grade({"s1": {"Sheet code": course.code("s1"), "p.xbar": "9999", "p.b1": "-9999", "p.b0": key["p.b0"]}})
    assert scores(course)[0][0] == score


def test_a_late_penalty_touches_only_what_came_late_and_an_extension_lifts_it(course):
    course.build(**DUE)
    key = course.key["s1"]
    rows = [
        ["Timestamp", "Username", "1a) The mean", "1b) The slope", "1c) The intercept"],
        ["2027/01/16 6:00:00 PM GMT-5", "s1@example.edu", *key.values()],
        ["2027/01/15 5:00:30 PM GMT-5", "S1@example.edu", key["p.xbar"], key["p.b1"], ""],
    ]
    run("grade", course.out, write_csv(course.home / "form.csv", rows), "--no-pdf")
    assert [row["points"] for row in marks(course.out).values()] == ["1", "1", "0.5"]
    assert "2.5 -> 3" in run("extend", course.out, "s1", "2027-01-16")


def test_day_and_month_order_is_asked_about(course):
    course.build(**DUE)
    rows = [["Timestamp", "student_id", "1a"], ["02/01/2027 10:00:00", "s1", course.key["s1"]["p.xbar"]]]
    form = write_csv(course.home / "form.csv", rows)
    assert "--date-order" in run("grade", course.out, form, "--no-pdf")
    run("grade", course.out, form, "--no-pdf", "--date-order", "dmy")
    assert (scores(course)[0], review(course)) == (("1", "complete"), [])


def test_a_folder_of_every_shape_with_one_bad_file(course):
    course.build(students=6, options=())
    key, inbox = course.key, course.home / "inbox"
    inbox.mkdir()
    (inbox / "s1.txt").write_text(
        "".join(f"1{letter}: {text}\n" for letter, text in zip("abc", key["s1"].values(), strict=True))
    )
    (inbox / "mine.json").write_text(json.dumps({"student_id": "s2", **key["s2"]}))
    write_csv(
        inbox / "long.csv",
        [["email", "question", "answer"], *(["s3@example.edu", *pair] for pair in key["s3"].items())],
    )
    book = openpyxl.Workbook()
    book.active.append(["student_id", *key["s4"]])
    book.active.append(["s4", *map(float, key["s4"].values())])
    book.save(inbox / "wide.xlsx")
    with zipfile.ZipFile(inbox / "download.zip", "w") as archive:
        archive.writestr("Student Number5_70314_assignsubmission_file/scan.pdf", filled(course, "s5", key["s5"]))
    shutil.copy(course.out / "sheets" / "s6.pdf", inbox / "untouched.pdf")
    (inbox / "broken.pdf").write_bytes(b"%PDF-1.7 cut short")
    run("grade", course.out, inbox, "--no-pdf")
    assert scores(course) == [("3", "complete")] * 5 + [("", "incomplete")]
    assert sorted(row["student_id"] for row in review(course)) == ["", "s6"]


def test_a_make_up_gets_fresh_data_and_the_old_sheet_goes_to_review(course):
    course.build(options=())
    old = course.key
    (course.home / "old.pdf").write_bytes(filled(course, "s1", old["s1"]))
    course.grade(old)
    run("makeup", course.out, "s1")
    assert course.key["s1"] != old["s1"]
    assert course.key["s2"] == old["s2"]
    run("grade", course.out, course.home / "old.pdf", "--no-pdf")
    assert scores(course)[:2] == [("", "incomplete"), ("3", "complete")]
    assert "earlier sheet" in review(course)[0]["reason"]
    course.grade({"s1": course.key["s1"]})
    run("assign", course.out, review(course)[0]["item"], "ignore")
    assert scores(course)[0] == ("3", "complete")


def test_an_unknown_id_is_held_with_candidates_and_can_be_assigned(course):
    course.build()
    course.grade({"s22": course.key["s2"]})
    assert "(s2)" in review(course)[0]["reason"]
    run("assign", course.out, "s22", "s2")
    assert (scores(course)[1], review(course)) == (("3", "complete"), [])


def test_review_csv_can_be_filled_in_where_it_lies(course):
    course.build(MANUAL)
    course.grade({"s1": course.key["s1"] | {"p.why": "It goes up."}})
    assert (scores(course)[0], marks(course.out)["s1", "p.why"]["verdict"]) == (
        ("3", "incomplete"),
        "pending",
    )
    hand_back(course, course.out / "results" / "review.csv", points="1,5", comment="By how much?")
    course.grade()
    assert (scores(course)[0], review(course)) == (("4.5", "complete"), [])
    assert marks(course.out)["s1", "p.why"]["note"] == "By how much?"


def test_a_faulty_review_row_is_named(course):
    course.build(MANUAL)
    course.grade(course.key)
    output = run("grade", course.out, hand_back(course, course.home / "mine.csv", points="7"), "--no-pdf", status=1)
    assert "mine.csv, row 2: '7' is not a number of points from 0 to 2" in output


def test_an_override_survives_until_its_answer_or_key_changes(course):
    course.build()
    course.grade({student: key | {"p.b0": "999"} for student, key in course.key.items()})
    for student in ("s1", "s2"):
        run("override", course.out, student, "1c", "0.5", "--comment", "Right method.")
    course.grade({"s1": {"p.b0": course.key["s1"]["p.b0"]}})
    assert scores(course)[:2] == [("3", "incomplete"), ("2.5", "complete")]
    run(
        "regrade",
        course.out,
        write_spec(course.home, LINE.replace("b0]", "{id: b0, value: -b0}]")),
        "--no-pdf",
    )
    assert scores(course)[1] == ("2.5", "incomplete")
    assert "key has changed" in review(course)[1]["reason"]


def test_a_question_can_be_voided_or_given_to_everyone(course):
    course.build()
    course.grade({"s1": course.key["s1"] | {"p.b0": "??"}})
    run("void", course.out, "1c")
    assert [grades(course.out)["s1"][name] for name in ("score", "max_score", "status")] == [
        "2",
        "2",
        "complete",
    ]
    run("void", course.out, "p.b0", "--give")
    assert scores(course) == [("3", "complete"), ("", "missing"), ("", "missing")]


def test_a_regrade_lists_changes_and_a_dry_run_writes_nothing(course):
    course.build()
    right = course.key
    course.build(LINE.replace("b0]", "{id: b0, value: b0 + 500}]"))
    course.grade(right)
    before, mended = course.files(), write_spec(course.home, LINE)
    assert "Student Number2 (s2): 2 -> 3" in run("regrade", course.out, mended, "--dry-run")
    assert course.files() == before
    assert "3 scores changed" in run("regrade", course.out, mended, "--no-pdf")
    assert course.key == right


def test_a_classmates_answers_are_listed_and_never_reach_the_student(course):
    course.build()
    course.grade({"s1": {"Sheet code": course.code("s1"), **course.key["s2"]}})
    assert "match the key of Student Number2 (s2)" in review(course)[0]["reason"]
    assert scores(course)[0][1] == "complete"
    run("grade", course.out)
    assert "Number2" not in pdf_text(course.out / "results" / "feedback" / "s1.pdf")
    hand_back(course, course.out / "results" / "review.csv", assign_to="ignore")
    course.grade()
    assert review(course) == []


def test_feedback_shows_solutions_only_for_what_was_missed_and_can_withhold_them(course):
    course.build()
    key, feedback = course.key["s1"], course.out / "results" / "feedback" / "s1.pdf"
    course.grade({"s1": key | {"p.xbar": "<b>1/0", "p.b0": "1998/2"}})
    run("grade", course.out)
    text = pdf_text(feedback)
    assert all(words in text for words in ("<b>1/0", "1998/2", "999", "outside the accepted range", key["p.b0"]))
    run("grade", course.out, "--withhold-solutions")
    assert key["p.b0"] not in pdf_text(feedback)
    assert [path.name for path in feedback.parent.iterdir()] == ["s1.pdf"]


def test_solutions_are_withheld_until_the_deadline_has_passed(course):
    course.build(due="2999-01-01 UTC")
    course.grade({"s1": {"p.b0": "999"}})
    assert "withholds" in run("grade", course.out)
    assert course.key["s1"]["p.b0"] not in pdf_text(course.out / "results" / "feedback" / "s1.pdf")


def test_a_fault_of_ours_is_never_a_zero(course, monkeypatch):
    course.build()
    monkeypatch.setattr(Marker, "mark", lambda self, answers: 1 / 0)
    course.grade({"s1": course.key["s1"]})
    assert [status for _, status in scores(course)] == ["incomplete", "missing", "missing"]
    assert len(review(course)) == 3


def test_the_api_returns_the_marks(course):
    course.build()
    course.grade({"s1": course.key["s1"]})
    first = grader.grade(course.out, pdf=False).students[0]
    assert (first.student.id, first.score, first.marks[1].label, first.marks[1].verdict) == (
        "s1",
        3,
        "1b",
        "correct",
    )


def test_old_cells_of_a_growing_table_do_not_undo_a_resubmission(course):
    course.build()
    key = course.key
    course.grade({"s1": {"p.xbar": "999"}})
    course.grade({"s1": {"p.xbar": key["s1"]["p.xbar"]}}, name="resent.csv")
    assert "1 recorded, 1 already" in course.grade({"s1": {"p.xbar": "999"}, "s2": key["s2"]}, name="answers (1).csv")
    assert scores(course)[:2] == [("1", "complete"), ("3", "complete")]


def test_a_cell_can_be_changed_back(course):
    course.build()
    right = course.key["s1"]["p.xbar"]
    course.grade({"s1": {"p.xbar": right}})
    course.grade({"s1": {"p.xbar": "999"}})
    assert scores(course)[0][0] == "0"
    course.grade({"s1": {"p.xbar": right}})
    assert scores(course)[0][0] == "1"


def test_two_files_in_one_folder_that_disagree_go_to_review(course):
    course.build()
    (course.home / "in").mkdir()
    for name, typed in (("final", course.key["s1"]["p.xbar"]), ("old draft", "999")):
        (course.home / "in" / f"{name}.txt").write_text(f"student_id: s1\n1a: {typed}\n")
    run("grade", course.out, course.home / "in", "--no-pdf")
    assert scores(course)[0] == ("1", "incomplete")
    assert "has other answers" in review(course)[0]["reason"]


def test_held_answers_still_await_review_after_an_empty_sheet_is_replaced(course):
    course.build(options=())
    (course.home / "in").mkdir()
    for name, typed in (("a", "999"), ("b", course.key["s1"]["p.xbar"])):
        (course.home / "in" / f"{name}.txt").write_text(f"student_id: s1\n1a: {typed}\n")
    run("grade", course.out, course.home / "in", shutil.copy(course.out / "sheets" / "s1.pdf", course.home), "--no-pdf")
    course.grade({"s1": {"p.b1": course.key["s1"]["p.b1"]}})
    assert "has other answers" in review(course)[0]["reason"]
    assert scores(course)[0] == ("1", "incomplete")
    run("assign", course.out, review(course)[0]["item"], "accept")
    assert scores(course)[0] == ("2", "complete")


def test_a_row_dated_before_a_make_up_is_listed_and_can_be_accepted(course):
    course.build()
    run("makeup", course.out, "s1", "--no-pdf")
    course.grade({"s1": {"Timestamp": "2020-01-20 10:00", **course.key["s1"]}})
    assert "dated before" in review(course)[0]["reason"]
    run("assign", course.out, "S1", "accept")
    assert scores(course)[0] == ("3", "complete")


def test_the_same_value_sent_again_is_not_late_and_a_mistyped_time_can_be_put_right(course):
    course.build(**DUE)
    key = course.key["s1"]
    course.grade({"s1": {"p.xbar": key["p.xbar"]}}, name="first.csv")
    again = {"s1": key | {"p.xbar": key["p.xbar"] + "0"}}
    course.grade(again, "--received", "2027-01-16 09:00")
    assert scores(course)[0][0] == "2.5"
    course.grade(again, "--received", "2027-01-14 09:00")
    assert "any later" in course.grade(again, "--received", "2027-01-20 09:00")
    assert scores(course)[0][0] == "3"


def test_a_refused_regrade_changes_nothing_and_an_old_review_file_undoes_nothing(course):
    course.build(MANUAL)
    course.grade({"s1": course.key["s1"]})
    key, saved = course.key, hand_back(course, course.home / "saved.csv", points="1")
    changed = write_spec(course.home, LINE.replace("10 + 2", "11 + 2"))
    run("regrade", course.out, changed, "--no-pdf", status=1)
    assert course.key == key
    run("grade", course.out, saved, "--no-pdf")
    assert marks(course.out)["s1", "p.why"]["verdict"] == "by_hand"
    run("override", course.out, "s1", "1d", "2")
    run("grade", course.out, saved, "--no-pdf")
    assert scores(course)[0] == ("5", "complete")


def test_a_class_that_agrees_against_the_key_is_mentioned(course):
    course.build(LINE.replace("b1,", "{id: b1, value: -b1},"), students=6)
    answers = {student: {"p.b1": key["p.b1"].lstrip("-")} for student, key in course.key.items()}
    assert "Check the key of 1b" in course.grade(answers)


def test_an_authors_message_does_not_give_away_a_withheld_answer(course):
    course.build(
        "{data: {a: 11}, define: {b: a / 7}, ask: [{id: b, mistakes: [{value: 0, message: 'It is {{ b }}.'}]}]}"
    )
    course.grade({"s1": {"p.b": "0"}})
    run("grade", course.out, "--withhold-solutions")
    assert "It is" not in pdf_text(course.out / "results" / "feedback" / "s1.pdf")


def test_work_without_a_time_stays_on_time_and_gives_way_to_what_is_recorded_later(course):
    course.build(**DUE | {"due": "2020-01-15 17:00"})
    key = course.key["s1"]
    course.grade({"s1": key | {"p.b0": "9999"}}, name="first.csv")
    course.grade({"s1": key}, "--received", "2020-01-16 09:00")
    assert [row["points"] for row in marks(course.out).values()] == ["1", "1", "0.75"]
