"""What the autograder counts, and what it lets a student see."""

from datetime import UTC, datetime, timedelta

import pytest

import grader
from grader.api.opening import open_assignment
from tests.gradescope.service import DEADLINE, DUE, Service, lines, points, visible
from tests.support import key_answers, write_answers, write_roster, write_spec

PROBLEM = """
data: {a: 'integer(1000, 9999)'}
ask:
  - {id: part, value: a / 7, prompt: 'Divide {{ a }} by 7.',
     mistakes: [{value: a * 7, message: 'It is {{ round(a / 7, 3) }}.'}]}
  - {id: twice, value: 2 * part, prompt: Double that.}
  - {id: sign, prompt: Its sign., choices: {Positive: a > 0, Negative: else}}
  - {id: why, type: manual, points: 2, prompt: Say why.}
"""
HOUR = timedelta(hours=1)


@pytest.fixture
def start(tmp_path):
    """Gives the service, and the key of s1 by label."""

    def started(**keys):
        out = tmp_path / "out"
        grader.build(write_spec(tmp_path, PROBLEM, **keys), out, roster=write_roster(tmp_path), pdf=False)
        return Service(out, tmp_path / "autograder"), key_of(out)

    return started


def key_of(out, student="s1"):
    return dict(zip(["1a", "1b", "1c"], key_answers(out)[student].values(), strict=False))


def test_verdicts_show_at_once_and_keys_after_publication(start, capsys):
    service, key = start()
    assert "add these to the outline: 1d (out of 2)." in " ".join(service.exported.notes)
    mistaken = round(float(key["1a"]) * 7) * 7
    results = service.upload("s1", f"1a: {mistaken}\n1b: {2 * mistaken}\n1c: negative\n1d: <b>Because</b>")
    assert results["output"].splitlines()[:7] == [
        f"1a: {mistaken}",
        "    Wrong method. This matches a known wrong method. Tries left: 2.",
        f"1b: {2 * mistaken}",
        "    Follows through. This follows from your answer to 1a. Tries left: 2.",
        "1c: negative",
        "    Wrong. This is not the right option. Tries left: 0.",
        "1d: <b>Because</b>",
    ]
    assert [each for each in key.values() if each in visible(results)] == []
    assert (results["score"], points(results)) == (1, {"1a": 0, "1b": 1, "1c": 0, "1d: Marked by hand": None})
    assert f"It is {key['1a']}.\nAnswer: {key['1a']}" in results["tests"][0]["output"]
    assert {each["output_format"] for each in results["tests"]} == {"text"}
    assert "NEEDS A PERSON: 1d: To be marked by hand." in capsys.readouterr().out


def test_uploading_again_is_no_oracle(start):
    service, key = start()
    for guess in ("1", "1", "1 or 2", "2", "3"):  # a repeated answer and an unreadable one are free
        results = service.upload("s1", f"1a: {guess}\n1c: Negative")
        assert ("Tries left: 0.\n1b" in results["output"]) == (guess == "3")
    right, wrong = (service.upload("s1", text) for text in (f"1a: {key['1a']}\n1c: Positive", "1a: 4\n1c: positiv"))
    assert (right["score"], right["output"]) == (0, wrong["output"])
    assert "Your earlier answer to 1a, 1c stands" in right["output"]


def test_an_upload_changes_only_the_answers_that_it_holds(start):
    service, key = start(tries="unlimited")
    service.upload("s1", f"1a: {key['1a']}")
    for guess in range(1, 6):
        service.upload("s1", f"1a:\n1b: {guess}")
    assert service.upload("s1", f"1a: 5\n1b: {key['1b']}")["score"] == 2
    results = service.upload("s1", {"photo.jpg": b"\xff\xd8\xff"})
    assert results["score"] == 2
    assert "No answers were found in this upload. Your earlier ones stand." in results["output"]


def test_held_feedback_is_the_same_for_right_and_wrong(start):
    service, key = start(feedback="held")
    outputs, scores = set(), []
    for text in ("1", key["1a"], "2", "3", key["1a"]):
        results = service.upload("s1", f"1a: {text}\n1b: 1 or 2")
        outputs.add(results["output"].replace(f"1a: {text}\n", ""))
        scores.append(results["score"])
    (output,) = outputs
    assert "1b: 1 or 2\n    This could not be read" in output
    assert scores == [0, 1, 0, 0, 1]
    assert points(results)["1b: Not marked yet"] is None
    assert results["tests"][-1]["name"] == "Some answers await a person, so this score may rise."


def test_under_first_a_typo_can_be_put_right(start):
    service, key = start(resubmissions="first")
    service.upload("s1", "1a: 1 or 2\n1b: 5")
    assert points(service.upload("s1", lines(key))) == {"1a": 1, "1b": 0, "1c": 1, "1d: Marked by hand": None}


def test_no_verdict_is_shown_once_an_earlier_result_is_lost(start, capsys):
    service, key = start()
    earlier = {"submission_time": (DUE - 30 * HOUR).isoformat(), "results": None}
    failed = service.upload("s2", "1a: 1", previous_submissions=[earlier | {"autograder_error": True}])
    assert "Wrong." in failed["output"]
    first = service.upload("s1", lines(key), previous_submissions=[earlier])
    for results in (first, service.upload("s1", lines(key))):
        assert results["score"] == 3
        assert "correct" not in visible(results).lower()
    assert "stands" not in service.upload("s1", "1a: 1")["output"]  # which would say that it was right
    assert "NEEDS A PERSON: Gradescope did not pass on" in capsys.readouterr().out


def test_lateness_goes_by_the_upload_with_extensions_from_either_side(start):
    service, key = start(**DEADLINE, late_penalty="50%")
    grader.extend(service.out, "s2", "2099-01-16 12:00")
    service.configure()
    service.upload("s1", f"1a: {key['1a']}", DUE)
    late = service.upload("s1", lines(key), DUE + HOUR)
    assert list(points(late).values()) == [1, 0.5, 0.5, None]
    assert service.run_again() == late
    assert service.upload("s2", lines(key_of(service.out, "s2")), DUE + HOUR)["score"] == 3
    user = {"email": "s3@example.edu", "assignment": {"due_date": (DUE + 2 * HOUR).isoformat()}}
    assert service.upload([user], lines(key_of(service.out, "s3")), DUE + HOUR)["score"] == 3


def test_the_account_says_whose_it_is(start):
    service, key = start()
    for user in ({"email": "S1@Example.edu", "sid": "s2"}, {"email": "alias@example.edu", "sid": "s1"}):
        assert service.upload([user], lines(key))["score"] == 3
    assert service.upload([], "student_id: s1\n" + lines(key))["score"] == 3
    for users, text, reason in [
        ([{"email": "other@example.edu", "sid": None}], "student_id: s1\n", "not on the class list"),
        ([{"email": "s1@example.edu"}, {"email": "s2@example.edu"}], "", "not as a group"),
        ("s2", "student_id: s1\n", "it is not your sheet or your id"),
        ([], "", "In a test run"),
    ]:
        results = service.upload(users, text + lines(key))
        assert points(results) == {"Not marked yet": None}
        assert reason in visible(results)


def test_unreadable_uploads_and_links_are_not_marked(start):
    service, key = start()
    (service.root / "source" / "secret.txt").write_text(lines(key))
    for files in ({}, {"a.pdf": b"%PDF-1.7 cut"}, {"a.txt": service.root / "source" / "secret.txt"}):
        results = service.upload("s1", files)
        assert results["output"].startswith("NOT MARKED YET. This is not a zero. No answers were taken.")
        assert points(results) == {"Not marked yet": None}
    results = service.upload("s1", {"a.txt": lines(key), "b.txt": "1a: 5"})
    assert results["score"] == 2
    assert "two answers to 1a" in results["output"]


def test_decisions_reach_a_regrade(start):
    service, key = start()
    service.upload("s1", f"1a: 5\n1b: {key['1b']}\n1c: Negative\n1d: Because.", datetime.now(UTC) - HOUR)

    def regraded():
        service.configure()
        return service.run_again()

    grader.override(service.out, "s1", "1a", 0.5, f"Nearly {key['1a']}.")
    grader.override(service.out, "s1", "1d", 2)
    results = regraded()
    assert (results["score"], points(results)) == (3.5, {"1a": 0.5, "1b": 1, "1c": 0, "1d": 2})
    assert key["1a"] not in visible(results)
    grader.excuse(service.out, "s1", "1c")
    assert regraded()["score"] == 1.5 * 3 / 2 + 2
    grader.rule(service.out, "1c", "void")
    assert regraded()["score"] == 3.5
    assert "set the autograder's points to 2." in " ".join(service.exported.notes)
    # The half point was for the earlier answer.
    assert points(service.upload("s1", f"1a: {key['1a']}"))["1a"] == 1
    grader.excuse(service.out, "s1")
    assert "You are excused from this assignment." in regraded()["output"]


def test_a_make_up_has_new_data_and_new_tries(start):
    service, old = start()
    with open_assignment(service.out, "read") as assignment:
        code = assignment.handout("s1").code
    service.upload("s1", f"1a: {old['1a']}\n1c: Negative")
    grader.make_up(service.out, "s1", pdf=False)
    service.configure()
    results = service.upload("s1", f"sheet: {code}\n{lines(old)}")
    assert points(results) == {"Not marked yet": None}
    assert "Answers to data that it replaced do not count." in results["output"]
    assert service.upload("s1", lines(key_of(service.out)))["score"] == 3


def test_an_upload_after_solutions_were_sent_does_not_count(start, tmp_path):
    service, key = start()
    service.upload("s1", f"1a: {key['1a']}", datetime.now(UTC))
    answers = write_answers(tmp_path / "a.csv", {"s2": key_of(service.out, "s2")})
    grader.grade(service.out, [answers], solutions=True)
    grader.export(service.out, "mail-merge", tmp_path / "merge.csv", what="feedback", include_incomplete=True)
    service.configure()
    results = service.upload("s1", lines(key))
    assert results["score"] == 1
    assert "after worked solutions were sent" in results["output"]


def test_anonymous_copies_are_refused(tmp_path):
    grader.build(write_spec(tmp_path, PROBLEM), tmp_path / "out", copies=2, pdf=False)
    with pytest.raises(grader.GraderError, match="Build with --roster"):
        grader.export(tmp_path / "out", "gradescope", tmp_path / "a.zip")
