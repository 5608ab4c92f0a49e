"""An instructor's and a class's ordinary slips in what is handed in."""

import shutil
import zipfile

import pytest

import grader
from tests.exchange.samples import xlsx
from tests.support import marks, run, write_answers, write_csv
from tests.workflow.conftest import DUE, LINE, points, review, run_as_printed, scores

FULL, MISSING = ("3", "complete"), ("", "missing")
HEADER = ["Timestamp", "Student ID", "1a) Mean", "1b) Slope", "1c) Intercept"]


def form(course, *rows, name="form.csv", header=HEADER):
    """A row is a time, an id and answers by name."""
    table = [header, *([f"2027-01-{time}", student, *answers.values()] for time, student, answers in rows)]
    return run("grade", course.out, write_csv(course.home / name, table), "--no-pdf")


def wrong(number):
    return {"p.xbar": f"9{number}1", "p.b1": f"-9{number}2", "p.b0": f"9{number}3"}


@pytest.mark.parametrize("decision", ["ignore", "accept"])
def test_another_homeworks_export_is_held_as_a_whole(course, decision):
    course.build(students=4)
    form(course, *((f"10 10:0{n}:07", f"s{n}", course.key[f"s{n}"]) for n in (1, 2, 3)))
    output = form(course, *((f"17 10:0{n}:07", f"s{n}", wrong(n)) for n in (1, 2, 3, 4)), name="hw2.csv")
    assert (scores(course), len(review(course))) == ([("3", "incomplete")] * 3 + [("", "incomplete")], 1)
    run_as_printed(output, decision)
    assert scores(course) == {"ignore": [FULL] * 3 + [MISSING], "accept": [("0", "complete")] * 4}[decision]


def test_the_right_export_brings_the_scores_back_when_the_wrong_one_came_first(course):
    course.build()
    form(course, *((f"17 10:0{n}:07", f"s{n}", wrong(n)) for n in (1, 2, 3)), name="hw2.csv")
    form(course, *((f"10 10:0{n}:07", f"s{n}", course.key[f"s{n}"]) for n in (1, 2, 3)))
    assert scores(course) == [("3", "incomplete")] * 3


def test_a_form_that_asks_for_the_sheet_code_knows_another_assignments_rows(course):
    course.build()
    assert "Sheet code" in (course.out / "form-questions.txt").read_text().splitlines()
    form(course, ("10 10:00:07", "s1", wrong(1) | {"code": "abcd-efgh"}), header=[*HEADER, "Sheet code"])
    assert (scores(course)[0], "not issued" in review(course)[0]["reason"]) == (("", "incomplete"), True)


def test_a_mistyped_id_replaces_nothing_and_mending_the_export_places_it(course):
    course.build()
    first = ("10 10:00:07", "s1", course.key["s1"])
    mistyped, mended = (("10 11:00:07", student, course.key["s2"]) for student in ("s1", "s2"))
    form(course, first, mistyped)
    assert scores(course) == [("3", "incomplete"), ("", "incomplete"), MISSING]
    form(course, first, mended)
    assert (scores(course), review(course)) == ([FULL, FULL, MISSING], [])
    form(course, first, mistyped, ("11 09:00:07", "s3", course.key["s3"]), name="fresh download.csv")
    assert (scores(course), review(course)) == ([FULL] * 3, [])


@pytest.mark.parametrize("rule", ["latest", "first", "best"])
@pytest.mark.parametrize("seconds", [":37", ""])
def test_a_corrected_cell_of_an_export_counts(course, rule, seconds):
    course.build(resubmissions=rule, **DUE)
    key = course.key
    form(course, ("10 10:00:37", "s1", key["s1"] | {"p.b0": "999"}), ("10 10:00:41", "s2", key["s2"]))
    form(course, (f"10 10:00{seconds}", "s1", key["s1"]), ("10 10:00", "s2", key["s2"] | {"p.b0": ""}), name="b.csv")
    assert scores(course) == [FULL, ("2", "complete"), MISSING]


@pytest.mark.parametrize("rule", ["latest", "first", "best"])
def test_a_new_version_of_a_table_replaces_the_old_under_any_name(course, rule):
    course.build(students=4, resubmissions=rule)
    key = course.key
    course.grade({"s1": key["s1"] | {"p.b0": "999"}, "s2": key["s2"], "s3": wrong(3), "s4": {}})
    mended = {"s1": key["s1"], "s2": key["s2"] | {"p.b0": ""}, "s3": {}, "s4": wrong(3)}
    output = course.grade(mended, name="mended.csv")
    if rule != "latest":
        run_as_printed(output, "accept")
    assert (scores(course), review(course)) == ([FULL, ("2", "complete"), MISSING, ("0", "complete")], [])


def test_answers_in_the_wrong_row_are_held_and_move_with_the_row(course):
    course.build()
    course.grade({"s1": course.key["s2"]})
    assert scores(course) == [("", "incomplete"), ("", "incomplete"), MISSING]
    course.grade({"s2": course.key["s2"]}, name="other.csv")
    assert (scores(course), review(course)) == ([MISSING, FULL, MISSING], [])


def test_a_deleted_row_goes_but_a_file_with_a_few_rows_only_adds(course):
    course.build(students=4)
    key = course.key
    course.grade(key)
    course.grade({"s1": key["s1"] | {"p.b0": "999"}}, name="one.csv")
    assert points(course) == ["2", "3", "3", "3"]
    course.grade({student: key[student] for student in ("s1", "s2", "s3")})
    assert points(course) == ["2", "3", "3", ""]


def test_saving_a_table_as_a_workbook_revives_nothing(course):
    course.build()
    key = course.key["s1"]
    course.grade({"s1": key | {"p.b0": "999.500"}})
    (course.home / "s1.txt").write_text(f"1c: {key['p.b0']}")
    run("grade", course.out, course.home / "s1.txt", "--no-pdf")
    book = course.home / "mine.xlsx"
    book.write_bytes(xlsx([["student_id", *key], ["s1", float(key["p.xbar"]), float(key["p.b1"]), 999.5]]))
    assert "0 recorded, 1 already" in run("grade", course.out, book, "--no-pdf")
    assert scores(course)[0] == FULL


@pytest.mark.parametrize("problem", [LINE, "{data: {xbar: 1, b1: 2, b0: 3}, ask: [xbar, b1, b0]}"])
def test_two_sections_files_with_one_name_are_two_tables(course, problem):
    course.build(problem, students=4)
    key = course.key
    course.grade({"s1": key["s1"], "s2": key["s2"]})
    course.grade({"s3": key["s3"], "s4": key["s4"]})
    assert scores(course) == [FULL] * 4


@pytest.mark.parametrize("name", ["answers.csv", "other.csv"])
def test_two_students_with_the_same_wrong_answers_both_keep_them(course, name):
    course.build(students=4)
    course.grade({"s1": wrong(1)})
    course.grade({"s2": wrong(1)}, name=name)
    form(course, ("10 10:00:07", "s3", wrong(1)))
    form(course, ("10 10:00:07", "s4", wrong(1)), name="section B.csv")
    assert scores(course) == [("0", "complete")] * 4


def test_two_copies_of_one_table_do_not_wipe_each_others_rows(course):
    course.build(students=4)
    key = course.key
    start = {"s1": key["s1"] | {"p.b0": "999"}, "s2": key["s2"], "s3": {}, "s4": {}}
    course.grade(start, name="ann.csv")
    course.grade(start | {"s1": key["s1"], "s3": key["s3"]}, name="bo.csv")
    course.grade(start | {"s4": key["s4"]}, name="ann.csv")
    assert scores(course) == [FULL] * 4
    course.grade(start, name="backup.csv")
    assert points(course) == ["3"] * 4
    assert "earlier version" in review(course)[0]["reason"]


def test_old_cells_are_never_marked_on_new_data(course):
    course.build()
    old = course.key
    course.grade({"s1": old["s1"], "s2": old["s2"]})
    course.build(LINE.replace("10 + 2", "90 + 3"), options=("--no-pdf", "--reissue"))
    course.grade(old | {"s2": old["s2"] | {"p.b1": course.key["s2"]["p.b1"]}}, name="later.csv")
    assert scores(course) == [MISSING, ("1", "complete"), ("", "incomplete")]
    assert marks(course.out)["s2", "p.b0"]["verdict"] == "blank"


def test_our_own_files_are_no_submissions(course):
    course.build(options=())
    write_answers(course.out / "responses-template.csv", {"s1": course.key["s1"], "s2": {}})
    zipped = shutil.make_archive(course.home / "all", "zip", course.out / "keys", ".")
    copy = shutil.copy(course.out / "keys" / "answers.csv", course.home / "mine.csv")
    run("grade", course.out, course.out, copy, zipped, "--no-pdf")
    assert (scores(course), review(course)) == ([FULL, MISSING, MISSING], [])


def test_a_column_that_lost_its_label_leaves_scores_open_until_it_is_mended(course):
    course.build()
    rows = [(f"10 10:0{n}:07", f"s{n}", course.key[f"s{n}"]) for n in (1, 2)]
    form(course, *rows, header=[title.removeprefix("1b) ") for title in HEADER])
    assert scores(course) == [("2", "incomplete")] * 2 + [MISSING]
    assert "No score is complete" in run("export", course.out, "--to", "moodle", "--out", course.home / "o", status=1)
    form(course, *rows)
    assert (scores(course), review(course)) == ([FULL, FULL, MISSING], [])


def test_words_beside_a_full_row_leave_nothing_open(course):
    course.build()
    course.grade({"s1": course.key["s1"] | {"Comments": "Fun!"}})
    assert (scores(course)[0], len(review(course))) == (FULL, 1)


def canvas(course, name, content):
    with zipfile.ZipFile(course.home / "canvas.zip", "w") as archive:
        archive.writestr(name, content)
    return run("grade", course.out, course.home / "canvas.zip", "--no-pdf")


def test_a_students_own_table_vouches_for_no_time_and_no_classmate(course):
    course.build(**DUE)
    rows = [HEADER, *(["2027-01-10 10:00", student, *course.key[student].values()] for student in ("s1", "s2"))]
    canvas(course, "number1student_LATE_41051_991_hw.csv", write_csv(course.home / "own.csv", rows).read_bytes())
    assert points(course) == ["2.25", "", ""]
    rows = [HEADER, ["2027-01-10 10:00", "s3", *course.key["s3"].values()]]
    run("grade", course.out, write_csv(course.home / "mailed.csv", rows), "--received", "2027-01-16 09:00", "--no-pdf")
    assert points(course)[2] == "2.25"


@pytest.mark.parametrize("order", ["typed", "ignored, typed", "typed before"])
def test_answers_typed_in_from_a_late_photo_are_late(course, order):
    course.build(**DUE)
    answers = {"s1": course.key["s1"], "s2": course.key["s2"]}
    if order == "typed before":
        course.grade(answers)
    canvas(course, "number1student_LATE_41051_991_photo.jpg", b"a photo")
    assert scores(course)[0][1] == "incomplete"
    if order != "typed":
        run("assign", course.out, review(course)[0]["item"], "accept" if order == "typed before" else "ignore")
    course.grade(answers)
    assert (scores(course), review(course)) == ([("2.25", "complete"), FULL, MISSING], [])


def test_neither_a_correction_nor_typing_it_again_makes_late_work_punctual(course):
    course.build(**DUE)
    key = course.key
    course.grade({"s1": key["s1"] | {"p.b0": "999"}}, "--received", "2027-01-16 09:00")
    form(course, ("16 09:00:07", "s2", key["s2"] | {"p.b0": "illegible"}))
    course.grade({"s1": key["s1"], "s2": key["s2"]})
    assert points(course) == ["2.25", "2.25", ""]


@pytest.mark.parametrize("row", ["s1", "s22"])
def test_a_late_row_is_still_late_when_it_has_been_moved_or_mended(course, row):
    course.build(**DUE)
    key = course.key["s2"]
    course.grade({row: key | {"p.b0": "999"}}, "--received", "2027-01-16 09:00")
    course.grade({row: key})
    course.grade({"s2": key})
    assert scores(course) == [MISSING, ("2.25", "complete"), MISSING]


@pytest.mark.parametrize("mended", [[], ["s2"]])
def test_a_held_row_can_be_deleted_or_mended_in_two_places(course, mended):
    course.build()
    first = ("10 10:00:07", "s1", course.key["s1"])
    form(course, first, ("10 11:00:07", "s1", course.key["s2"] | {"p.b0": "999"}))
    form(course, first, *(("10 11:00:07", each, course.key[each]) for each in mended))
    assert (scores(course), review(course)) == ([FULL, FULL if mended else MISSING, MISSING], [])


def test_a_deadline_that_is_added_later_asks_about_doubtful_times(course):
    course.build()
    table = write_csv(course.home / "form.csv", [HEADER, ["02/01/2027 10:00", "s1", *course.key["s1"].values()]])
    run("grade", course.out, table, "--no-pdf")
    course.build(**DUE)
    assert grader.result(course.out, "s1").status == "incomplete"
    run("grade", course.out, table, "--no-pdf", "--date-order", "mdy")
    assert scores(course)[0] == ("0", "complete")


def test_a_filled_in_template_is_read_without_being_named_and_stays_undone(course):
    course.build()
    write_answers(course.out / "responses-template.csv", {"s1": course.key["s1"]})
    assert "responses-template.csv had been filled in" in course.grade()
    assert scores(course)[0] == FULL
    run("undo", course.out)
    course.grade()
    assert scores(course)[0] == MISSING
