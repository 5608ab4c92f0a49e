"""Which dates say when work was handed in, and mending them."""

import pytest

from tests.support import run, write_csv
from tests.workflow.conftest import DUE, points, review, run_as_printed, scores
from tests.workflow.test_accidents import FULL, HEADER, MISSING, form

LATE = ("2.25", "complete")


def dated(course, heading, *dates):
    return {student: key | {heading: date} for (student, key), date in zip(course.key.items(), dates, strict=True)}


@pytest.mark.parametrize("date", ["2027-01-16", "2027-01-16 00:00:00", "2027-01-16 09:30"])
@pytest.mark.parametrize(("word", "outcome"), [("time=", LATE), ("ignore", FULL)])
def test_dates_that_would_make_work_late_are_asked_about_once(course, date, word, outcome):
    course.build(**DUE)
    table = dated(course, "entered on", "2027-01-10", date, date)
    output = course.grade(table)
    assert (scores(course), len(review(course))) == ([FULL, ("3", "incomplete"), ("3", "incomplete")], 1)
    run_as_printed(output, word)
    assert (scores(course), review(course)) == ([FULL, outcome, outcome], [])
    course.grade(table, name="copy.csv")
    assert (scores(course), review(course)) == ([FULL, outcome, outcome], [])


@pytest.mark.parametrize("was_confirmed", [False, True])
def test_deleting_the_column_of_dates_ends_the_lateness(course, was_confirmed):
    course.build(**DUE)
    options = ["--column", "time=Date marked"] if was_confirmed else []
    course.grade(dated(course, "Date marked", *["2027-01-16"] * 3), *options)
    course.grade(course.key)
    assert (scores(course), review(course)) == ([FULL] * 3, [])


def test_received_answers_the_question_about_dates(course):
    course.build(**DUE)
    table = dated(course, "entered on", *["2027-01-16"] * 3)
    course.grade(table)
    course.grade(table, "--received", "2027-01-15 12:00")
    assert (scores(course), review(course)) == ([FULL] * 3, [])


@pytest.mark.parametrize(("heading", "date"), [("entered on", "2027-01-1{}"), ("Date of birth", "2005-03-1{}")])
def test_dates_that_make_nobody_late_are_just_a_column(course, heading, date):
    course.build(resubmissions="first", **DUE)
    table = dated(course, heading, *[date.format(0)] * 3)
    course.grade(table | {"s1": table["s1"] | {"p.b0": "999"}})
    course.grade(table | {"s1": table["s1"] | {heading: date.format(1)}})
    assert (scores(course), review(course)) == ([FULL] * 3, [])


def test_a_forms_times_need_no_question_and_the_column_is_named(course):
    course.build(**DUE)
    output = course.grade(dated(course, "Wann", "2027-01-10 10:01", "2027-01-11 12:30", "2027-01-16 09:12"))
    assert (scores(course), review(course), "column 'Wann'" in output) == ([FULL, FULL, LATE], [], True)


def test_deleting_a_forms_timestamps_makes_nothing_punctual(course):
    course.build(**DUE)
    form(course, *((f"16 10:0{n}:07", f"s{n}", course.key[f"s{n}"]) for n in (1, 2, 3)))
    course.grade(course.key, name="form.csv")
    assert scores(course) == [LATE] * 3


def test_a_copy_without_times_takes_those_of_the_export_and_keeps_its_corrections(course):
    course.build(**DUE)
    sent = course.key | {"s1": course.key["s1"] | {"p.b0": "999"}}
    course.grade(sent)
    course.grade(course.key)
    for _ in range(2):
        form(course, *((f"{day} 10:00:07", each, sent[each]) for day, each in zip((10, 11, 16), sent, strict=True)))
        assert (scores(course), review(course)) == ([FULL, FULL, LATE], [])


def test_work_that_was_typed_in_is_not_made_late_by_one_student_sending_it_again(course):
    course.build(**DUE)
    course.grade(course.key)
    form(course, ("16 10:00:07", "s1", course.key["s1"]))
    assert scores(course) == [FULL] * 3


@pytest.mark.parametrize(("before", "after", "outcome"), [(11, 16, LATE), (16, 11, FULL)])
def test_a_mended_timestamp_counts_and_a_fresh_download_does_not_undo_it(course, before, after, outcome):
    course.build(**DUE)
    for day in (before, after, before):
        output = form(course, ("10 10:00:07", "s1", course.key["s1"]), (f"{day} 10:30:07", "s2", course.key["s2"]))
    assert (scores(course), review(course), "ignore" in output) == ([FULL, outcome, MISSING], [], False)


@pytest.mark.parametrize(("word", "outcome"), [("accept", FULL), ("ignore", LATE)])
def test_a_timestamp_that_the_form_may_have_renewed_is_asked_about(course, word, outcome):
    course.build(**DUE)
    for time in ("11 10:30:07", "16 08:12:44", "16 08:12:44"):
        form(course, ("10 10:00:07", "s1", course.key["s1"]), (time, "s2", course.key["s2"]))
    assert scores(course)[1][1] == "incomplete"
    run("assign", course.out, review(course)[0]["item"], word)
    assert scores(course) == [FULL, outcome, MISSING]


def test_an_export_of_only_the_new_rows_makes_no_repeated_answer_late(course):
    course.build(**DUE)
    form(course, *((f"10 10:0{n}:07", f"s{n}", course.key[f"s{n}"]) for n in (1, 2, 3)))
    rows = [HEADER, ["2027-01-16 10:01:07", "s1", *course.key["s1"].values()]]
    run("grade", course.out, write_csv(course.home / "form.csv", rows), "--no-pdf")
    assert points(course) == ["3"] * 3


@pytest.mark.parametrize(("word", "outcome"), [("accept", FULL), ("attempt", ("2", "complete"))])
def test_a_correction_whose_time_of_entry_was_renewed_is_asked_about(course, word, outcome):
    course.build(resubmissions="first")
    table = dated(course, "entered on", "2027-01-10 10:01", "2027-01-10 10:03", "2027-01-10 10:04")
    course.grade(table | {"s1": table["s1"] | {"p.b0": "999"}})
    mended = table | {"s1": table["s1"] | {"entered on": "2027-01-11 09:15"}}
    run_as_printed(course.grade(mended), word)
    course.grade(mended)
    assert (scores(course), review(course)) == ([outcome, FULL, FULL], [])
