"""Files, copies and folders that are taken for one another."""

import shutil

import pytest

from tests.exchange.samples import xlsx
from tests.support import run, spec_text, write_answers, write_csv, write_spec
from tests.workflow.conftest import LINE, MANUAL, hand_back, points, review, run_as_printed, scores
from tests.workflow.test_accidents import FULL, MISSING, form, wrong

TWO = ("2", "complete")


def slip(answers):
    return answers | {"p.b0": "999"}


def only(key, *students):
    return {each: key[each] for each in students}


def retitled(course, title, name="spec.yaml"):
    (course.home / name).write_text(spec_text(LINE, title=title))
    return course.home / name


@pytest.mark.parametrize(("title", "name"), [("Homework 2", "spec.yaml"), ("Homework 1b", "next.yaml")])
def test_next_weeks_spec_is_refused_in_a_folder_that_has_work(course, title, name):
    course.build()
    course.grade(course.key)
    spec = retitled(course, title, name)
    assert "new --out" in run("regrade", course.out, spec, "--no-pdf", status=1)
    run_as_printed(run("build", spec, "--out", course.out, status=1), "--retitle")
    course.grade()
    assert scores(course) == [FULL] * 3


def test_a_title_is_free_until_work_comes_and_a_typo_always(course):
    course.build(title="Quiz 7")
    course.build(title="Homewrok 1")
    course.grade(course.key)
    course.build(title="Homework 1")


def test_a_copied_folder_takes_no_new_title_but_a_moved_one_does(course):
    course.build()
    copy = shutil.copytree(course.out, course.home / "hw2")
    run("build", course.home / "spec.yaml", "--out", copy, "--no-pdf")
    arguments = ["build", retitled(course, "Homework 2"), "--out", copy, "--no-pdf"]
    assert "is a copy" in run(*arguments, status=1)
    shutil.rmtree(course.out)
    run(*arguments)


@pytest.mark.parametrize("rule", ["latest", "first"])
def test_the_wrong_weeks_export_is_held_although_nobody_has_handed_in(course, rule):
    course.build(students=4, resubmissions=rule)
    output = form(course, *((f"03 10:0{n}:07", f"s{n}", wrong(n)) for n in (1, 2, 3, 4)), name="hw0.csv")
    assert (scores(course), len(review(course))) == ([("", "incomplete")] * 4, 1)
    form(course, *((f"10 10:0{n}:07", f"s{n}", course.key[f"s{n}"]) for n in (1, 2, 3)))
    run_as_printed(output, "ignore")
    assert scores(course) == [FULL] * 3 + [MISSING]


@pytest.mark.parametrize(
    "slip", [lambda right, n: right * (1.3 if n % 2 else 0.8), lambda right, n: 3 * right + 7, lambda right, n: 9999]
)
def test_a_class_that_gets_everything_wrong_on_its_own_data_is_marked(course, slip):
    course.build(students=5)
    rows = enumerate(course.key.items())
    course.grade({who: {name: f"{slip(float(text), n):.3f}" for name, text in own.items()} for n, (who, own) in rows})
    assert [item for item in review(course) if item["item"].startswith("F")] == []


def test_a_weak_class_and_a_lone_student_are_not_held(course):
    course.build(students=5)
    course.grade({f"s{n}": wrong(n) | {"p.xbar": course.key[f"s{n}"]["p.xbar"]} for n in (1, 2, 3, 4)})
    course.grade({"s5": wrong(5)}, name="late.csv")
    assert (scores(course), review(course)) == ([("1", "complete")] * 4 + [("0", "complete")], [])


@pytest.mark.parametrize("was_graded", [False, True])
def test_swapped_headings_are_held_until_they_are_mended(course, was_graded):
    course.build(LINE.replace("b0]", "b0, ybar]"))
    key = course.key
    course.grade(key if was_graded else None)
    course.grade({student: own | {"p.b0": own["p.b1"], "p.b1": own["p.b0"]} for student, own in key.items()})
    assert (scores(course), len(review(course))) == ([("4" if was_graded else "", "incomplete")] * 3, 1)
    course.grade(key)
    assert (scores(course), review(course)) == ([("4", "complete")] * 3, [])


def test_two_markers_files_at_one_path_are_two_opinions(course):
    course.build(MANUAL, students=4)
    course.grade(course.key)
    rows = review(course)

    def save(*given):
        cells = [(row | {"points": each}).values() for row, each in zip(rows, given, strict=True)]
        run("grade", course.out, write_csv(course.home / "review.csv", [list(rows[0]), *cells]), "--no-pdf")

    save("2", "2", "", "")
    save("", "0", "1", "1")
    assert scores(course) == [("5", "complete"), ("5", "incomplete"), ("4", "complete"), ("4", "complete")]
    save("", "0", "1", "2")
    assert scores(course)[1:] == [("5", "incomplete"), ("4", "complete"), ("5", "complete")]


def test_two_markers_files_at_one_path_place_a_row_differently(course):
    course.build()
    course.grade({"nobody": course.key["s1"]})
    for each in [hand_back(course, course.home / f"{each}.csv", assign_to=each) for each in ("s1", "s2")]:
        run("grade", course.out, shutil.copy(each, course.home / "review.csv"), "--no-pdf")
    assert (points(course), len(review(course))) == (["", "", ""], 1)


def test_a_markers_file_outlives_the_renaming_of_its_question(course):
    course.build(MANUAL)
    course.grade(course.key)
    saved = hand_back(course, course.home / "ann.csv", points="2")
    course.build(MANUAL.replace("id: why", "id: explain"))
    run("grade", course.out, saved, "--no-pdf")
    assert scores(course) == [("5", "complete")] * 3


@pytest.mark.parametrize("blanks", [{}, {"s4": {}, "s5": {}}])
def test_a_copy_that_is_saved_over_anothers_takes_nothing_back(course, blanks):
    course.build(students=5)
    key = course.key
    base = only(key, "s1", "s2", "s3") | blanks
    course.grade(base)
    course.grade(base | {"s1": slip(key["s1"]), "s4": key["s4"]})
    for _ in range(2):
        course.grade(base | {"s5": key["s5"]})
        assert scores(course) == [("2", "incomplete"), FULL, FULL, ("3", "incomplete"), FULL]


def test_taking_back_ones_own_last_edit_is_a_correction(course):
    course.build()
    key = course.key
    for table in (only(key, "s1", "s2"), key, only(key, "s1", "s2")):
        course.grade(table)
    assert (scores(course), review(course)) == ([FULL, FULL, MISSING], [])


def test_a_copy_with_a_blank_column_empties_nothing(course):
    course.build()
    course.grade(course.key)
    output = course.grade({student: own | {"p.b0": ""} for student, own in course.key.items()}, name="monday.csv")
    assert (scores(course), len(review(course))) == ([("3", "incomplete")] * 3, 1)
    run_as_printed(output, "accept")
    assert scores(course) == [TWO] * 3


def test_a_fresh_download_with_a_slip_in_an_id_lacks_no_row(course):
    course.build()
    others = [(f"10 10:0{n}:07", f"s{n}", course.key[f"s{n}"]) for n in (2, 3)]
    for typed in ("x9", "s1", "x9"):
        output = form(course, ("10 09:00:07", typed, course.key["s1"]), *others)
    assert (scores(course), "ignore" in output) == ([FULL] * 3, False)


@pytest.mark.parametrize(
    ("rule", "word", "outcome"),
    [
        ("first", "accept", [FULL, TWO]),
        ("first", "attempt", [TWO, FULL]),
        ("best", "accept", [FULL, TWO]),
        ("best", "attempt", [FULL, FULL]),
    ],
)
def test_changed_cells_under_another_name_may_be_second_attempts(course, rule, word, outcome):
    course.build(students=4, resubmissions=rule)
    key = course.key
    first, second = key | {"s1": slip(key["s1"])}, only(key, "s1", "s3") | {"s2": slip(key["s2"])}
    course.grade(first)
    output = course.grade(second, name="attempt2.csv")
    assert (scores(course)[1:], len(review(course))) == ([("3", "incomplete"), FULL, FULL], 1)
    run_as_printed(output, word)
    course.grade(first)
    course.grade(second, name="attempt2.csv")
    assert (scores(course), review(course)) == ([*outcome, FULL, FULL], [])


def test_received_says_second_attempt_and_the_same_stem_says_correction(course):
    course.build(resubmissions="best", timezone="UTC")
    key = course.key
    course.grade(key)
    course.grade(key | {"s1": slip(key["s1"])}, "--received", "2027-01-10 10:00 UTC", name="attempt2.csv")
    assert (scores(course), review(course)) == ([FULL] * 3, [])
    rows = [[student, *own.values()] for student, own in (key | {"s2": slip(key["s2"])}).items()]
    (course.home / "answers.xlsx").write_bytes(xlsx([["student_id", *key["s1"]], *rows]))
    run("grade", course.out, course.home / "answers.xlsx", "--no-pdf")
    assert (scores(course), review(course)) == ([FULL, TWO, FULL], [])


def test_an_unknown_id_points_to_the_student_whose_key_it_fits(course):
    course.build()
    output = form(course, ("10 10:00:07", "s1", slip(course.key["s1"])), ("11 10:00:07", "7781", course.key["s1"]))
    assert scores(course) == [("2", "incomplete"), MISSING, MISSING]
    run_as_printed(output, "assign")
    assert scores(course) == [FULL, MISSING, MISSING]


def test_a_make_up_ends_an_excuse_and_work_of_the_excused_is_pointed_out(course):
    course.build()
    run("excuse", course.out, "s1")
    run("excuse", course.out, "s2")
    assert "no longer excused" in run("makeup", course.out, "s1", "--no-pdf")
    output = course.grade(course.key)
    assert scores(course) == [FULL, ("", "excused"), FULL]
    run_as_printed(output, "excuse")
    assert scores(course) == [FULL] * 3


def test_an_older_store_does_not_destroy_the_newer_backup(course):
    course.build()
    store, kept = course.out / "assignment.db", course.out / "backups" / "assignment-kept-1.db"
    early = store.read_bytes()
    course.grade(course.key)
    store.write_bytes(early)
    assert str(kept) in run("excuse", course.out, "s2")
    assert "kept" not in course.grade()
    shutil.copy(kept, store)
    course.grade()
    assert scores(course) == [FULL] * 3


def test_kept_points_survive_another_spelling(course):
    course.build()
    key = course.key
    course.grade(key)
    spec = write_spec(course.home, LINE.replace("b0]", "{id: b0, value: b0 + 500}]"))
    run("regrade", course.out, spec, "--keep-higher", "--no-pdf")
    course.grade(key | {"s1": key["s1"] | {"p.b0": key["s1"]["p.b0"] + "0"}})
    assert scores(course) == [FULL] * 3


@pytest.mark.parametrize("commands", [["AB"], ["BA"], ["A", "B", "A"], ["B", "A"]])
def test_rows_that_turn_up_in_another_file_are_not_gone(course, commands):
    course.build(students=6)
    key = course.key
    course.grade(key)
    parts = {"A": only(key, "s1", "s2", "s3", "s4"), "B": only(key, "s5", "s6")}
    for names in commands:
        files = [write_answers(course.home / f"{name}.csv", parts[name]) for name in names]
        output = run("grade", course.out, *files, "--no-pdf")
    assert (scores(course), review(course), "0 held" in output) == ([FULL] * 6, [], True)
    run("assign", course.out, "S7", "accept", status=1)
    course.grade(parts["B"] | {"s6": key["s6"] | {"p.b0": ""}}, name="B.csv")
    assert (scores(course), review(course)) == ([FULL] * 5 + [TWO], [])


def test_a_sections_file_does_not_drop_the_other_section_once_they_are_merged(course):
    course.build(students=6)
    key = course.key
    for name, students in (("A", "56"), ("B", "1234"), ("all", "123456"), ("B", "1234"), ("A", "56")):
        course.grade(only(key, *(f"s{n}" for n in students)), name=f"{name}.csv")
    assert (scores(course), review(course)) == ([FULL] * 6, [])


def test_a_grading_is_undone_after_its_corrected_version_and_restored_before_it(course):
    course.build()
    course.grade(course.key | {"s1": slip(course.key["s1"])})
    course.grade(course.key)
    run_as_printed(run("undo", course.out, 2, status=1), "undo")
    run("undo", course.out, 2)
    assert scores(course) == [MISSING] * 3
    run_as_printed(run("undo", course.out, 4, status=1), "undo")
    run("undo", course.out, 4)
    assert scores(course) == [FULL] * 3


@pytest.mark.parametrize(("seed", "is_advised"), [("42", True), ("20270115", True), ("plum kettle 8 orbit", False)])
def test_a_guessable_seed_gets_advice(course, seed, is_advised):
    assert ("easy to guess" in course.build(seed=seed)) == is_advised
