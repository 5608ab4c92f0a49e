import io
import re

import pytest

import grader
from grader.api import kept_files
from grader.render.web import mathml
from tests.support import grades, run, text_of, write_answers
from tests.web.conftest import LINE, due, photo

MEAN = """
    data: {x: 'round(normal(50, 9, 7), 1)'}
    text: '{{ x }}'
    solve: {describe: x}
    ask: [xbar, {id: twice, value: 2 * xbar, tries: 1}]
"""


def test_a_typo_and_a_repeat_cost_no_try(serve):
    student = serve().student("s1")
    student.press("Check and hand in", {"1a": "4.1 or 4.2", "1b": "3/4"})
    assert "Read as 0.75" in student.text
    assert "Wrong" not in student.text
    student.press("Hand in").hand_in({"1b": "3/4", "1c": "1"})
    assert student.value("1a") == "4.1 or 4.2"
    assert [re.search(r"Tries left: (\d)", student.about(label))[1] for label in ("1a", "1b", "1d")] == ["3", "2", "1"]


def test_an_unreadable_answer_can_go_to_a_person(serve):
    served = serve()
    served.student("s1").press("Check and hand in", {"1a": "about four"}).press("Hand in", {"as-it-is": "1a"})
    assert served.marks("s1")["1a"].verdict == "unreadable"


@pytest.mark.parametrize(
    ("keys", "label", "allowed"),
    [
        ({}, "1a", 3),
        ({}, "1d", 1),
        ({"tries": 5}, "1a", 5),
        ({"tries": 5}, "1d", 1),
        ({"resubmissions": "first"}, "1a", 1),
    ],
)
def test_tries_run_out(serve, keys, label, allowed):
    served = serve(**keys)
    student, right = served.student("s1"), served.key("s1")[label]
    for number in range(allowed):
        student.hand_in({label: f"10{number}" if label == "1a" else {"Yes": "No", "No": "Yes"}[right]})
    student.client.post(student.address, data={"action": "hand-in", label: right})
    assert served.marks("s1")[label].verdict == "wrong"
    assert "Tries left: 0" in student.open().about(label)


def test_a_named_mistake_is_told_and_a_right_answer_cannot_be_spoiled(serve):
    served = serve(MEAN.replace("[xbar,", "[{id: xbar, mistakes: [{value: sum(x), message: That is the sum.}]},"))
    data = grader.solve(served.out, "s1").as_dict()["problems"][0]
    student = served.student("s1").hand_in({"1a": f"{sum(map(float, data['data']['x'])):.3f}"})
    assert "That is the sum." in student.about("1a")
    student.hand_in({"1a": f"{float(data['answers']['xbar']):.3f}"})
    student.client.post(student.address, data={"action": "hand-in", "1a": "1"})
    assert served.marks("s1")["1a"].verdict == "correct"


def test_putting_an_answer_right_does_not_cost_what_followed_from_it(serve):
    served = serve(MEAN)
    mean = float(served.key("s1")["1a"])
    student = served.student("s1").hand_in({"1a": f"{mean + 2:.3f}", "1b": f"{2 * (mean + 2):.3f}"})
    assert "Follows through" in student.about("1b")
    student.hand_in({"1a": f"{mean:.3f}"})
    assert grader.result(served.out, "s1").score == 2


def test_under_best_the_last_try_is_told_and_the_best_counts(serve):
    served = serve(MEAN, resubmissions="best")
    mean = float(served.key("s2")["1a"])
    student = served.student("s2").hand_in({"1a": f"{mean:.1f}"}).hand_in({"1a": "55555"})
    assert "Wrong" in student.about("1a")
    assert served.marks("s2")["1a"].verdict == "imprecise"


def test_held_feedback_tells_nothing(serve):
    served = serve(feedback="held")
    right, wrong = served.student("s1").hand_in(served.key("s1")), served.student("s2").hand_in({"1a": "77"})
    for student in (right, wrong):
        assert not re.search("Correct|Wrong|Tries left|Practise", student.text)
    for number in range(5):
        right.hand_in({"1a": str(number)})
    assert served.marks("s1")["1a"].submitted == "4"
    assert "no practice until" in right.open(f"{right.address}/practice/p").text


def test_no_key_is_in_any_response_until_release(serve):
    served = serve(LINE, decimals=6, **due(1))
    student, key = served.student("s1"), served.key("s1")
    student.hand_in({"1a": "1", "1b": "2", "1c": "3", "1e": "No idea"})
    grader.override(served.out, "s1", "1e", 0, f"It rises by {key['1b']}")
    served.student("s2")

    def everything():
        paths = ["", "/receipt", "/data/p.csv", "/practice/p/1"]
        pages = [student.client.get(student.address + path).text for path in paths]
        return " ".join([*pages, student.client.post(f"{student.address}/practice/p/1").text])

    assert not any(secret in everything() for secret in (key["1b"][:6], key["1c"][:6], "The yield rises", "Gives the"))
    run("grade", served.out, "--solutions", "--no-pdf")
    assert all(secret in everything() for secret in (key["1b"], key["1c"], "The yield rises", "It rises by"))


@pytest.mark.parametrize("keys", [{}, due(-1)])
def test_the_clock_alone_releases_nothing(serve, keys):
    assert "Worked solution" not in serve(**keys).student("s1").text


def test_the_deadline_closes_the_page_and_an_extension_opens_it(serve):
    served = serve(**due(-2))
    student, key = served.student("s1"), served.key("s1")
    response = student.client.post(student.address, data={"action": "hand-in", **key})
    assert (response.status_code, grader.result(served.out, "s1").score) == (422, None)
    assert key["1b"] in student.open().about("1b")
    grader.extend(served.out, "s1", due(2)["due"])
    grader.release(served.out)
    assert "Worked solution" not in student.hand_in({}).text
    assert grader.result(served.out, "s1").score == 4
    assert "Worked solution" in served.student("s2").text


def test_late_work_is_taken_where_it_has_a_price(serve):
    served = serve(**due(-30, late_penalty="10% per day"))
    served.student("s1").hand_in(served.key("s1"))
    assert str(grader.result(served.out, "s1").score) == "3.2"


def test_whoever_saw_the_solutions_of_an_undone_release_is_held(serve):
    served = serve()
    grader.release(served.out)
    looked = served.student("s1")
    grader.undo(served.out)
    looked.hand_in(served.key("s1"))
    served.student("s2").hand_in(served.key("s2"))
    assert [grader.result(served.out, each).score for each in ("s1", "s2")] == [None, 4]


def test_a_make_up_is_not_released_and_an_old_page_hands_nothing_in(serve):
    served = serve()
    student = served.student("s1").press("Check and hand in", served.key("s1"))
    grader.release(served.out)
    grader.make_up(served.out, "s1", pdf=False)
    student.press("Hand in")
    assert (student.status, "new sheet" in student.text, "Worked solution" in student.text) == (422, True, False)
    student.hand_in(served.key("s1"))
    assert grader.result(served.out, "s1").score == 4


def test_practice_is_nobodys_data_and_shows_no_shared_answer(serve):
    few = "{data: {k: 'integer(1, 5)'}, text: 'Take k={{ k }}.', ask: [{id: a, value: k / 7}]}"
    fixed_x = LINE.replace("'sample(1, 20, 6)'", "[1, 2, 4, 7, 9, 14]").replace("- b0", "- ybar")
    served = serve(few, fixed_x, "{data: {k: 3}, text: 'Take {{ k }}.', ask: [{id: a, value: k / 7}]}")
    student = served.student("s1")
    issued = {grader.solve(served.out, f"s{n}").as_dict()["problems"][0]["data"]["k"] for n in range(1, 5)}
    drawn = {re.search(r"k=(\d)", student.open(f"{student.address}/practice/p/{n}").text)[1] for n in range(8)}
    assert drawn == set("12345") - issued
    solved = student.open(f"{student.address}/practice/q/1").press("Mark and show the solution")
    assert ("2a, 2b, 2d, 2e can be practised once" in solved.text, "6.16" in solved.text) == (True, False)
    assert "no practice until" in student.open(f"{student.address}/practice/r").text
    grader.release(served.out)
    assert "0.429" in student.open(f"{student.address}/practice/r").press("Mark and show the solution").text


def test_the_data_and_the_pdf(serve):
    served = serve(LINE.replace("{x: ", "{secret: 'sample(100, 200, 6)', x: "))
    student, data = served.student("s1"), grader.solve(served.out, "s1").as_dict()["problems"][0]["data"]
    rows = student.client.get(f"{student.address}/data/p.csv").text.split()
    assert rows == ["x,y", *map(",".join, zip(data["x"], data["y"], strict=True))]
    assert student.client.get(f"{student.address}/sheet.pdf").data.startswith(b"%PDF")


def test_attachments_are_their_owners_and_never_active(serve, monkeypatch):
    served = serve()
    student, other = served.student("s1"), served.student("s2")
    for content, cause in [(b"<svg onload='alert(1)'/>", "no image"), (photo()[:200], "damaged")]:
        student.press("Check and hand in", {"1e": "Kept", "file-1e": (io.BytesIO(content), "a.jpg")})
        assert (student.status, cause in student.text, student.value("1e")) == (422, True, "Kept")
    student.press("Check and hand in", {"file-1e": (io.BytesIO(photo(kind="PDF")), "../<b>.html")}).press("Hand in")
    (name,) = served.marks("s1")["1e"].files
    response = student.client.get(f"{student.address}/file/{name}")
    assert (response.mimetype, response.headers["Content-Disposition"][:10]) == (
        "application/octet-stream",
        "attachment",
    )
    assert other.client.get(f"{other.address}/file/{name}").status_code == 404
    monkeypatch.setattr(kept_files, "MAX_FILE_BYTES", 100)
    assert "it is over" in student.press("Check and hand in", {"file-1e": (io.BytesIO(photo()), "b.jpg")}).text
    student.press("Check and hand in", {"remove": name}).press("Hand in")
    assert served.marks("s1")["1e"].files == ()


def test_a_second_look_goes_to_review_until_points_are_set(serve):
    served = serve()
    student = served.student("s1").hand_in({"1a": "1"})
    assert student.client.post(f"{student.address}/second-look", data={"label": "1a", "text": "?"}).status_code == 422
    grader.release(served.out)
    student.open().press("Send", {"text": "=See <my> working"})
    assert any("=See <my> working" in each.reason for each in grader.grade(served.out, pdf=False).review)
    grader.override(served.out, "s1", "1a", 1, "So it is.")
    assert [each.mark.label for each in grader.grade(served.out, pdf=False).review] == ["1e"]
    assert re.search("Marked by hand 1 / 1.*So it is.*It has been looked at", student.open().about("1a"))


def test_a_bare_undo_does_not_take_a_students_work(serve):
    served = serve()
    run("grade", served.out, write_answers(served.home / "paper.csv", {"s2": {"1a": "1"}}), "--no-pdf")
    served.student("s1").hand_in(served.key("s1"))
    assert "The last one by staff is 2 (grade paper.csv)" in run("undo", served.out, status=1)
    run("undo", served.out, 2)
    assert [row["score"] for row in grades(served.out).values()] == ["4", "", "", ""]


def test_phrases_are_translated(serve):
    served = serve(phrases={"Check and hand in": "Prüfen"}, decimal_mark=",", language="de")
    assert "Read as 0,75" in served.student("s1").press("Prüfen", {"1a": "3/4"}).text
    assert "Check and hand in" in grader.phrases_of(served.home / "spec.yaml")


def test_maths_keeps_its_styles_and_tall_brackets():
    html = mathml(r"\boldsymbol{\beta} = (a) \begin{pmatrix} 1 \\ 2 \end{pmatrix}", True)
    assert "\N{MATHEMATICAL BOLD ITALIC SMALL BETA}" in html
    assert re.findall(r'<mo( stretchy="false")?>\(', html) == [' stretchy="false"', ""]


@pytest.mark.parametrize("rule", ["latest", "best", "first"])
def test_a_choice_follows_only_from_what_came_with_it_or_before(serve, rule):
    served = serve(resubmissions=rule)
    for name, is_together in (("s1", False), ("s2", True)):
        student, key = served.student(name), served.key(name)
        wrong, slope = {"Yes": ("No", "1.111"), "No": ("Yes", "2.999")}[key["1d"]]
        student.hand_in({"1a": key["1a"], "1d": wrong} | ({"1b": slope} if is_together else {}))
        student.hand_in({"1c": "1"} if is_together else {"1b": slope}).client.post(
            student.address, data={"action": "hand-in", "1b": key["1b"]}
        )
    assert [served.marks(name)["1d"].verdict for name in ("s1", "s2")] == ["wrong", "follow_through"]


def test_an_old_tab_erases_no_newer_draft(serve):
    served = serve()
    laptop, phone = served.student("s1"), served.student("s1")
    laptop.press("Save a draft", {"1e": "An essay", "1b": "2"})
    phone.press("Check and hand in", {"1a": "1"})
    laptop.press("Save a draft", {"1e": "A longer essay"})
    phone.press("Hand in")
    assert (served.marks("s1")["1e"].submitted, laptop.open().value("1e")) == ("An essay", "A longer essay")


def test_answers_that_come_both_ways_are_never_replaced_unseen(serve):
    served = serve()
    student, key = served.student("s1").hand_in({"1a": served.key("s1")["1a"]}), served.key("s1")
    table = write_answers(served.home / "paper.csv", {"s1": {"1a": "99", "1b": key["1b"]}})
    assert "would replace what this student handed in online for 1a" in run("grade", served.out, table, "--no-pdf")
    run("assign", served.out, "S2", "accept")
    assert re.search("another way is recorded.99", student.open().about("1a"))
    assert "Correct" not in student.text
    assert "takes the place" in student.press("Check and hand in", {"1b": "5"}).text


def test_a_regrade_lists_only_its_own_effects(serve):
    served = serve()
    student = served.student("s1").hand_in({"1a": "1"})
    run("grade", served.out, "--no-pdf")
    student.hand_in(served.key("s1"))
    assert "No score changes" in run("regrade", served.out, served.home / "spec.yaml", "--dry-run")


def test_feedback_has_no_solutions_for_someone_who_can_still_hand_in(serve):
    served = serve(**due(-1, late_penalty="10%"))
    grader.extend(served.out, "s2", due(5)["due"])
    for name in ("s1", "s2"):
        served.student(name).hand_in({"1b": "77"})

    def with_solutions(*options):
        run("grade", served.out, *options)
        texts = {name: text_of(served.out / "results" / "feedback" / f"{name}.pdf") for name in ("s1", "s2")}
        return [name for name, text in texts.items() if served.key(name)["1b"] in text]

    assert (with_solutions(), with_solutions("--solutions")) == ([], ["s1"])
    run(
        "grade",
        served.out,
        write_answers(served.home / "paper.csv", {"s2": {"1a": served.key("s2")["1a"]}}),
        "--no-pdf",
    )
    assert served.marks("s2")["1a"].verdict == "correct"
    assert "before the class's deadline" in run("extend", served.out, "s1", "2020-01-01 10:00", status=1)


def test_held_feedback_is_not_sent_while_the_page_is_open(serve):
    served = serve(MEAN, feedback="held")
    served.student("s1").hand_in({"1a": "1"})
    run("grade", served.out)
    assert "the spec holds feedback" in run("send", served.out, "feedback")
    run("grade", served.out, "--solutions")
    assert "1 letter to send" in run("send", served.out, "feedback")
