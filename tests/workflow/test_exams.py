"""Versions, pools, and anonymous copies that are tied to a roster."""

from collections import Counter

import pytest
import yaml

import grader
from tests.support import grades, read_csv, run, text_of, write_answers, write_csv, write_roster, write_spec
from tests.workflow.conftest import LINE, hand_back, review, run_as_printed

PEOPLE = [["2027001", "Ann Li"], ["2027002", "Bo Li"], ["2027003", "Chidi Okafor"], ["2027004", "Dana Ek"]]


def versions(course):
    return {row["student_id"]: row["version"] for row in read_csv(course.out / "responses-template.csv")}


def scores(course):
    return {row["name"] or key: row["score"] for key, row in grades(course.out).items() if row["score"]}


def table(course, rows, name="answers.csv"):
    return write_csv(course.home / name, [list(rows[0]), *(row.values() for row in rows)])


def test_four_versions_have_four_keys_and_each_student_their_own_marks(course):
    course.build(students=9, versions=4, options=())
    dealt, key = versions(course), course.key
    assert sorted(Counter(dealt.values()).items()) == [("A", 3), ("B", 2), ("C", 2), ("D", 2)]
    assert len({(dealt[student], str(key[student])) for student in key}) == len(set(map(str, key.values()))) == 4
    assert sorted(path.name for path in (course.out / "keys").glob("*.pdf")) == [f"version-{x}.pdf" for x in "ABCD"]
    assert key["s2"]["p.b1"].lstrip("-") in text_of(course.out / "keys" / f"version-{dealt['s2']}.pdf")
    assert f"Version {dealt['s2']}" in text_of(course.out / "sheets" / "s2.pdf")
    assert "Student Number" not in text_of(course.out / "print" / "keys.pdf")
    course.grade({"s1": key["s1"], "s5": key["s5"] | {"p.xbar": "0"}})
    assert (dealt["s1"], scores(course)) == (dealt["s5"], {"Student Number1": "3", "Student Number5": "2"})


def test_versions_stay_whole_through_joiners_reissues_and_make_ups(course):
    course.build(students=4, versions=2)
    run("makeup", course.out, "s1", "--no-pdf")
    course.build(LINE.replace("1, 20", "1, 30"), students=4, versions=2, options=("--no-pdf", "--reissue"))
    before = course.key
    course.build(LINE.replace("1, 20", "1, 30"), students=8, versions=3)
    dealt, key = versions(course), course.key
    assert (dealt["s1"], {student: key[student] for student in before}) == ("", before)
    assert len({(dealt[student], str(key[student])) for student in key}) == len(set(map(str, key.values()))) == 4
    assert "issued in 3 versions" in course.build(LINE.replace("1, 20", "1, 30"), students=8, status=1)


def test_a_row_says_which_version_was_sat(course):
    course.build(students=4, versions=2)
    key = course.key
    rows = [{"student_id": "s1", "version": "b", **key["s2"]}, {"student_id": "s3", "version": "A", **key["s2"]}]
    output = run("grade", course.out, table(course, rows), "--no-pdf")
    assert scores(course) == {"Student Number1": "3"}
    run_as_printed(output, "sat")
    run("assign", course.out, "S2", "accept")
    assert scores(course) == {"Student Number1": "3", "Student Number3": "3"}
    assert "No sheet has the version 'E'" in run("sat", course.out, "s1", "e", status=1)


@pytest.mark.parametrize("column", ["sheet code", "version"])
def test_two_students_on_one_photocopied_version_are_two_rows(course, column):
    run("build", write_spec(course.home, LINE, versions=2), "--out", course.out, "--no-pdf")
    code = next(each for each, letter in versions(course).items() if letter == "A")
    key, said = course.key[code], {column: code if column == "sheet code" else "A"}
    rows = [{"name": "Ann Li", **said, **key}, {"name": "Bo Li", **said, **key, "p.xbar": "0"}]
    for _ in range(2):
        run("grade", course.out, table(course, rows), "--no-pdf")
        assert scores(course) == {"Ann Li": "3", "Bo Li": "2"}
    run("grade", course.out, table(course, [{"name": "Chidi Okafor", **said, **key}], "more.csv"), "--no-pdf")
    rows[1]["p.xbar"] = key["p.xbar"]
    run("grade", course.out, table(course, rows), "--no-pdf")
    assert scores(course) == {"Ann Li": "3", "Bo Li": "3", "Chidi Okafor": "3"}
    nameless = table(course, [{"sheet code": code, "1a": "0"}], "nameless.csv")
    assert "several students sat" in run("grade", course.out, nameless, "--no-pdf")


@pytest.fixture
def exam(course):
    """Three of four students sat anonymous copies, and their rows were typed in."""
    canvas = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]]
    canvas += [[name, n, key, f"u{n}", "A"] for n, (key, name) in enumerate(PEOPLE, 1)]
    course.roster = write_csv(course.home / "canvas.csv", canvas)
    run("build", write_spec(course.home, LINE), "--copies", 5, "--out", course.out, "--no-pdf")
    course.codes, key = list(course.key), course.key
    written = [("Ann Li", ""), ("Chidy Okafr", ""), ("", "2027002")]
    course.rows = [
        {"code": code, "name": name, "student id": number, **key[code]}
        for code, (name, number) in zip(course.codes, written, strict=False)
    ]
    course.rows[1]["p.xbar"] = "0"
    run("grade", course.out, table(course, course.rows), "--no-pdf")
    return course


def exported(course, status=0):
    output = run("export", course.out, "--to", "canvas", "--out", course.home / "out.csv", status=status)
    rows = read_csv(course.home / "out.csv") if not status else []
    return output, {row["SIS User ID"]: row["Homework 1"] for row in rows if row["SIS User ID"] and row["Homework 1"]}


def test_copies_reach_the_gradebook_once_a_person_confirms(exam):
    assert "Give the class list first" in exported(exam, status=1)[0]
    run("build", exam.home / "spec.yaml", "--roster", exam.roster, "--out", exam.out, "--no-pdf")
    run("override", exam.out, exam.codes[1], "1a", "0.5")
    assert [row["reason"].split("Suggested: ")[1].split(" (")[0] for row in review(exam)] == [
        "Ann Li",
        "Chidi Okafor",
        "Bo Li",
    ]
    assert "No copy is tied" in exported(exam, status=1)[0]
    run("grade", exam.out, hand_back(exam, exam.home / "decided.csv", assign_to="accept"), "--no-pdf")
    output, written = exported(exam)
    assert (written, "Dana Ek" in output, review(exam)) == (
        {"2027001": "3", "2027002": "3", "2027003": "2.5"},
        True,
        [],
    )
    assert "has tied the copy" in run("undo", exam.out, 4, status=1)

    exam.rows[0]["p.b0"] = ""
    run("grade", exam.out, table(exam, exam.rows), "--no-pdf")
    run("build", exam.home / "spec.yaml", "--copies", 6, "--out", exam.out, "--no-pdf")
    assert (exported(exam)[1]["2027001"], len(exam.key)) == ("2", 6)


def test_a_wrong_tie_is_moved_or_undone(exam):
    run("build", exam.home / "spec.yaml", "--roster", exam.roster, "--out", exam.out, "--no-pdf")
    first, second = exam.codes[:2]
    run("assign", exam.out, second, "Ann Li")
    run_as_printed(run("assign", exam.out, first, "accept", status=1), "nobody")
    run("assign", exam.out, first, "accept")
    run("assign", exam.out, second, "2027004")
    run("assign", exam.out, second, "2027003")
    assert exported(exam)[1] == {"2027001": "3", "2027003": "2"}
    run("undo", exam.out, grader.log(exam.out)[-1].number)
    assert exported(exam)[1] == {"2027001": "3", "2027004": "2"}


def test_a_spare_copy_takes_the_place_of_a_students_own_sheet(course):
    course.build()
    run("build", course.home / "spec.yaml", "--copies", 1, "--out", course.out, "--no-pdf")
    code = list(course.key)[-1]
    course.grade({code: course.key[code]})
    run("assign", course.out, code, "s2")
    assert (scores(course), len(grades(course.out))) == ({"Student Number2": "3"}, 3)


def pool_spec(course, pick=2, last=LINE):
    problems = [{"id": name, **yaml.safe_load(last if name == "d" else LINE)} for name in "abcd"]
    listed = [problems[0], {"pick": pick, "of": problems[1:]}]
    (course.home / "spec.yaml").write_text(
        yaml.safe_dump({"title": "Homework 1", "seed": "a test seed", "problems": listed})
    )
    return course.home / "spec.yaml"


def given(course):
    return {student: "".join(sorted({name[0] for name in key})) for student, key in course.key.items()}


def test_a_pool_gives_each_student_some_problems_for_good(course):
    run("build", pool_spec(course), "--roster", write_roster(course.home, 12), "--out", course.out)
    dealt, key = given(course), course.key
    assert set(dealt.values()) == {"abc", "abd", "acd"}
    student = next(each for each in dealt if dealt[each] == "acd")
    sheet = text_of(course.out / "sheets" / f"{student}.pdf")
    assert ("numbered 1, 3, 4" in sheet, "Problem 2" in sheet, "9 points" in sheet) == (True, False, True)
    run("grade", course.out, write_answers(course.home / "answers.csv", key))
    assert {(row["score"], row["max_score"], row["status"]) for row in grades(course.out).values()} == {
        ("9", "9", "complete")
    }
    assert (grades(course.out)[student]["b.b1"], grades(course.out)[student]["d.b1"]) == ("", "1")
    assert "was not given" in run("override", course.out, student, "2a", 1, status=1)
    assert "was not given" in course.grade({student: {"2a": "5"}}, name="slip.csv")
    run("makeup", course.out, student, "--no-pdf")
    run("build", pool_spec(course), "--roster", write_roster(course.home, 13), "--out", course.out, "--no-pdf")
    assert dealt.items() <= given(course).items()
    assert "would lose some" in run("build", pool_spec(course, pick=1), "--out", course.out, status=1)
    run("build", course.home / "spec.yaml", "--out", course.out, "--no-pdf", "--reissue")
    assert {len(each) for each in given(course).values()} == {2}


@pytest.mark.parametrize(
    ("options", "cause"), [({"pick": 4}, "only 3 problems"), ({"last": LINE.replace(", b0]", "]")}, "'d' has 2")]
)
def test_a_faulty_pool_is_refused(course, options, cause):
    assert cause in run("check", pool_spec(course, **options), status=1)


def test_two_students_who_swapped_versions(course):
    course.build(students=2, versions=2)
    key = course.key
    rows = [{"student_id": "s1", "version": "B", **key["s2"]}, {"student_id": "s2", "version": "A", **key["s1"]}]
    run("grade", course.out, table(course, rows), "--no-pdf")
    assert list(scores(course).values()) == ["3", "3"]


def test_a_table_of_photocopies_is_known_again_while_only_some_are_tied(course):
    roster = write_csv(course.home / "roster.csv", [["id", "name"], *PEOPLE])
    run(
        "build",
        write_spec(course.home, LINE, versions=1),
        "--copies",
        1,
        "--roster",
        roster,
        "--out",
        course.out,
        "--no-pdf",
    )
    ((code, key),) = course.key.items()
    rows = [{"name": name, "version": "A", **key} for _, name in PEOPLE]
    run("grade", course.out, table(course, rows), "--no-pdf")
    run("assign", course.out, code, "accept")
    rows[3]["p.xbar"] = "0"
    run("grade", course.out, table(course, rows), "--no-pdf")
    assert (list(scores(course).values()), len(grades(course.out))) == (["3", "3", "2", "3"], 4)


@pytest.fixture
def photocopies(course):
    """Cy's id is mistyped as Di's, and Flo's answers are another version's."""
    run("build", write_spec(course.home, LINE, versions=2), "--out", course.out, "--no-pdf")
    keys = {letter: course.key[code] for code, letter in versions(course).items()}
    sat = [
        ("Ann Li", "101", "A"),
        ("Bo Ek", "102", "B"),
        ("Cy Cole", "104", "A"),
        ("Di Dun", "", "B"),
        ("Flo Fox", "106", "A"),
    ]
    course.rows = [{"name": name, "student id": key, "version": letter, **keys[letter]} for name, key, letter in sat]
    course.rows[2]["p.b0"], course.full = "", keys["A"]
    course.rows[4] |= keys["B"]
    run("grade", course.out, table(course, course.rows), "--no-pdf")
    people = [["101", "Ann Li"], ["102", "Bo Ek"], ["103", "Cy Cole"], ["104", "Di Dunn"], ["106", "Flo Fox"]]
    roster = write_csv(course.home / "roster.csv", [["id", "name"], *people])
    run("build", course.home / "spec.yaml", "--roster", roster, "--out", course.out, "--no-pdf")
    return course


def test_a_corrected_name_or_id_stays_on_its_copy(photocopies):
    course = photocopies
    before = list(grades(course.out))
    course.rows[2]["student id"] = "103"
    course.rows[3] |= {"name": "Di Dunn", "student id": "104"}
    run("grade", course.out, table(course, course.rows, "corrected.csv"), "--no-pdf")
    assert list(grades(course.out)) == before
    for row in review(course):
        if "Whose is" in row["reason"]:
            run("assign", course.out, row["item"], "accept")
    assert {key: row["score"] for key, row in grades(course.out).items() if row["score"]} == {
        "101": "3",
        "102": "3",
        "103": "2",
        "104": "3",
    }


def test_a_tie_outlasts_a_slip_in_its_row(photocopies):
    course = photocopies
    copies = {row["name"]: code for code, row in grades(course.out).items()}
    for name, student in {"Ann Li": "101", "Bo Ek": "102", "Di Dun": "104", "Cy Cole": "103"}.items():
        run("assign", course.out, copies[name], student)
    course.rows[2] |= course.full
    run("grade", course.out, table(course, course.rows), "--no-pdf")
    assert ([grades(course.out)[each]["score"] for each in ("103", "104")], len(grades(course.out))) == (["3", "3"], 5)
    run("makeup", course.out, "104", "--no-pdf")
    assert "would move with this copy" in run("assign", course.out, copies["Di Dun"], "106", status=1)


def test_someone_who_joins_after_release_gets_no_released_version(course):
    course.build(students=2, versions=2)
    course.grade(None, "--solutions")
    course.build(students=3, versions=2)
    assert (versions(course)["s3"], len(set(map(str, course.key.values())))) == ("", 3)
