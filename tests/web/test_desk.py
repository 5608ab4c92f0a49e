import io
import re

import pytest

import grader
from tests.support import run, write_answers, write_spec
from tests.web.conftest import LINE, due, photo

WORDS = LINE.replace("answer: 'The yield rises by {{ b1 }} a kilogram.'", "answer: It rises.")


def handed_in(served, **texts):
    for student, text in texts.items():
        served.student(student).hand_in({"1e": text})
    return served


def item(desk, words):
    return desk.page.xpath("//label[span=$words]/input/@value", words=words)[0]


def points(served, *students):
    return [str(served.marks(each)["1e"].points) for each in students]


def open_answer(desk, student, label="1e"):
    return desk.open(f"/desk/student?id={student}").follow(f"{label}: set the points")


def test_changing_an_item_changes_everyone_who_has_it(serve):
    served = handed_in(serve(), s1="Up", s2="Up by two", s3="Down")
    desk = open_answer(served.desk(), "s1")
    direction, size = item(desk, "Gives the direction"), item(desk, "Gives the size")
    desk.press("Add", {"item": direction, "comment": "Kept", "text-": "Too short", "points-": "-1/4"})
    assert desk.value("comment") == "Kept"
    desk.press("Save and go on")
    open_answer(desk, "s2").press("Save and go on", {"item": [direction, size]})
    open_answer(desk, "s3").press("Save and go on", {"item": item(desk, "No units")})
    assert points(served, "s1", "s2", "s3") == ["0.75", "2", "0"]
    desk.open("/desk/mark/1e").press("Change item 1", {f"points-{direction}": "0,5"})
    assert points(served, "s1", "s2", "s3") == ["0.25", "1.5", "0"]
    assert served.marks("s1")["1e"].note == "Gives the direction (+0.5). Too short (−0.25). Kept"
    assert len(grader.log(served.out)[-1].effects) == 2
    run("regrade", served.out, write_spec(served.home, LINE.replace("direction: 1", "direction: 0.75")), "--no-pdf")
    assert points(served, "s2") == ["1.75"]
    run("regrade", served.out, write_spec(served.home, LINE.replace("Gives the size", "Size")), "--no-pdf")
    assert "no longer has" in served.marks("s2")["1e"].review


@pytest.mark.parametrize(("problem", "expected"), [(WORDS, ["2", "2", "0"]), (LINE, ["2", "0", "0"])])
def test_identical_answers_to_the_same_task_are_marked_once(serve, problem, expected):
    served = handed_in(serve(problem), s1="It rises.", s2="it  rises", s3="It falls.")
    desk = open_answer(served.desk(), "s1")
    assert "1 more gave this answer" in desk.text
    desk.press("Save and go on", {"points": "2"})
    assert points(served, "s1", "s2", "s3") == expected


def test_a_mark_is_never_silently_overwritten(serve):
    served = handed_in(serve(), s1="Up")
    first, second = (served.marker(name).open("/desk/mark/1e") for name in ("Ana", "Ben"))
    first.press("Save and go on", {"points": "2"})
    second.press("Save and go on", {"points": "1", "comment": "Mine"})
    assert (second.status, "Ana marked this answer" in second.text, points(served, "s1")) == (409, True, ["2"])
    second.press("Save and go on")
    assert (points(served, "s1"), served.marks("s1")["1e"].note) == (["1"], "Mine")
    assert [each.author for each in grader.log(served.out)[-2:]] == ["Ana", "Ben"]


def test_two_markers_start_on_different_answers(serve):
    served = handed_in(serve(), s1="Up", s2="Down")
    assert len({served.marker(name).open("/desk/mark/1e").value("answer") for name in ("Ana", "Ben")}) == 2


def test_an_answer_that_changed_while_it_was_open_waits_again(serve):
    served = handed_in(serve(), s1="Down")
    desk = served.desk("mark/1e")
    handed_in(served, s1="Up")
    desk.press("Save and go on", {"points": "0"})
    assert "earlier answer" in served.marks("s1")["1e"].review


def test_a_marker_has_only_their_share(serve):
    served = handed_in(serve(), s1="Up", s2="Down")
    outside = open_answer(served.desk(), "s2").value("answer")
    marker = served.marker("Ana", section="A", label="1e").open("/desk/mark/1e")
    assert ("1 of 1 waiting" in marker.text, "Wałęsa" in marker.text) == (True, False)
    token = marker.value("form-token")
    assert marker.press("Save and go on", {"answer": outside, "points": "2"}).status == 404
    assert marker.client.post("/desk/questions", data={"form-token": token, "label": "1e"}).status_code == 403
    for path in ("", "review", "log", "report", "markers", "release", "downloads/links", "student?id=s1"):
        assert marker.open(f"/desk/{path}").status == 403
    assert [marker.open(f"/desk/mark/{path}").status for path in ("1a", f"1e?answer={outside}")] == [404, 404]
    served.desk("markers").press("Withdraw this link")
    assert marker.open("/desk/mark/1e").status == 403


def test_lateness_costs_in_a_mark_by_hand_unless_it_is_waived(serve):
    served = handed_in(serve(**due(-2, late_penalty="25%")), s1="Up", s2="Down")
    open_answer(served.desk(), "s1").press("Save and go on", {"points": "2"})
    open_answer(served.desk(), "s2").press("Save and go on", {"points": "2", "final": "on"})
    assert points(served, "s1", "s2") == ["1.5", "2"]


@pytest.mark.parametrize("typed", ["", "3", "two", "-1"])
def test_bad_points_are_refused_and_the_comment_is_kept(serve, typed):
    desk = handed_in(serve(), s1="Up").desk("mark/1e").press("Save and go on", {"points": typed, "comment": "Long"})
    assert (desk.status, desk.value("comment"), desk.value("points")) == (422, "Long", typed)


def test_a_paper_is_typed_in_and_corrected(serve):
    served = serve(resubmissions="first")
    desk, key = served.desk("student?id=s1"), served.key("s1")
    desk.press("Record the answers", key | {"1a": "99", "1e": "A slip"}).press("Record the answers", key | {"1e": ""})
    assert (grader.result(served.out, "s1").score, served.marks("s1")["1e"].submitted) == (4, "")
    assert "held for review" in served.desk("student?id=s2").press("Record the answers", served.key("s3")).text
    served.desk("review").press("Place it", {"student": "s3"})
    run("grade", served.out, write_answers(served.home / "table.csv", {"s4": served.key("s4")}), "--no-pdf")
    assert [grader.result(served.out, f"s{n}").score for n in range(1, 5)] == [4, None, 4, 4]


def test_the_class_page_follows_commands_and_decisions(serve):
    served = serve(**due(2))
    served.student("s1").hand_in(served.key("s1"))
    served.student("s2").press("Save a draft", {"1a": "5"})
    desk = served.desk()

    def scores():
        return re.findall(r"[\d.]+ / \d", desk.open("/desk/").text)

    assert (scores(), "1 with a draft" in desk.text, "Ida <b>Jørgensen</b>" in desk.text) == (["4 / 6"], True, True)
    run("override", served.out, "s1", "1e", "1.5")
    assert scores() == ["5.5 / 6"]
    desk.open("/desk/questions").press("Void it", {"label": "1a"})
    desk.open("/desk/student?id=s1").press("Excuse", {"label": "1b"})
    assert scores() == ["3.5 / 4"]
    desk.open("/desk/log").press("Undo change 4")
    assert scores() == ["4.5 / 5"]
    stale = served.desk("student?id=s2")
    grader.extend(served.out, "s2", "2099-01-01 10:00")
    assert stale.press("Extend", {"due": "2098-01-01T10:00"}).status == 409
    assert "2098-01-01 10:00 UTC" in stale.press("Extend").text


def test_a_request_for_a_second_look_can_be_declined(serve):
    served = serve()
    student = served.student("s1").hand_in({"1a": "1"})
    served.desk("release").press("Release the solutions")
    student.open().press("Send", {"text": "Please"})
    served.desk("mark/1a").press("Keep the mark, and reply with the comment", {"comment": "It is far off."})
    assert re.search("Wrong 0 / 1.*It is far off", student.open().about("1a"))


def test_a_draft_that_missed_the_deadline_is_handed_in_with_its_photo(serve):
    served = serve(**due(1))
    student = served.student("s1")
    student.press("Save a draft", {"1a": served.key("s1")["1a"], "file-1e": (io.BytesIO(photo()), "mine.jpg")})
    run("regrade", served.out, write_spec(served.home, LINE, **due(-1)), "--no-pdf")
    desk = open_answer(served.desk(), "s1")
    assert "They have a draft" in desk.text
    desk.open("/desk/student?id=s1").press("Hand it in for them, as on time")
    marks = served.marks("s1")
    assert (marks["1a"].points, marks["1a"].note, len(marks["1e"].files)) == (1, "", 1)
    assert "Not handed in" not in student.open().text
