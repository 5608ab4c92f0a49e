"""Marking one question across the class. Markers see only their share."""

from flask import Blueprint, abort, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.api import decisions, hand_marking
from grader.api.kept_files import kept_file
from grader.course.hand_marking import ConflictError, HandMark
from grader.errors import GraderError
from grader.web import forms
from grader.web.site import site
from grader.web.staff import admit_instructor, admit_marker, decider, deciding, show

pages = Blueprint("marking", __name__, url_prefix="/desk")
pages.before_request(admit_marker)


@pages.route("/questions", methods=["GET", "POST"])
def questions() -> ResponseReturnValue:
    def page(problem: GraderError | None = None) -> ResponseReturnValue:
        return show("questions.html", problem, rows=site().desk.question_rows(g.staff))

    def rule() -> str:
        admit_instructor()
        label, word = forms.field("label"), forms.field("ruling")
        decisions.rule(
            site().folder, label, "void" if word == "void" else "full" if word == "full" else None, by=decider()
        )
        return f"{label} is changed for the whole class."

    return deciding(rule, page) if request.method == "POST" else page()


def _address(label: str, **where: str) -> str:
    """It keeps the marker's choice of hiding names."""
    return url_for(".question", label=label, names=request.args.get("names"), **where)  # type: ignore[arg-type]


def _page(label: str, handle: str, problem: GraderError | None = None) -> ResponseReturnValue:
    served, name = site(), g.staff.name
    busy = served.claimed(label, but=name)
    page = served.desk.marking(g.staff, label, handle, request.args.get("after", ""), busy) or abort(404)
    if page.answer:
        served.claim(name, label, page.answer.handle)
    is_busy = page.answer and page.answer.handle in busy
    return show("marking.html", problem, page=page, is_busy=is_busy, address=_address)


@pages.route("/mark/<label>", methods=["GET", "POST"])
def question(label: str) -> ResponseReturnValue:
    if request.method == "GET":
        return _page(label, request.args.get("answer", ""))
    served, by, handle, action = site(), decider(), forms.field("answer"), forms.field("action")
    alike = dict(each.partition(" ")[::2] for each in request.form.getlist("alike"))
    students = served.desk.students_called(g.staff, label, [handle, *alike])
    if not served.desk.may_mark(g.staff, label) or (handle and handle not in students):
        abort(404)
    try:
        if action.startswith("item"):
            _set_item(label, action.removeprefix("item").lstrip("-"))
            return _page(label, handle)  # with the mark that was being filled in
        student = students.get(handle) or abort(404)
        if action == "keep":
            hand_marking.keep_mark(served.folder, student, label, forms.field("comment"), by)
        elif action == "take-back":
            decisions.override(served.folder, student, label, None, by=by)
            return redirect(_address(label, answer=handle), 303)
        else:
            bases = {students[each]: basis for each, basis in alike.items() if each in students}
            _mark(label, student, bases | {student: forms.field("basis")})
    except GraderError as error:
        return _page(label, handle, error)
    following = forms.field("following")
    return redirect(_address(label, answer=following) if following else _address(label, after=handle), 303)


def _set_item(label: str, known_id: str) -> None:
    text, points = forms.field(f"text-{known_id}"), forms.field(f"points-{known_id}")
    item = hand_marking.set_rubric_item(site().folder, label, known_id, text, points, decider())
    g.added_item = "" if known_id else item.id
    flash("The item is changed for everyone who has it." if known_id else "The item is added.")


def _mark(label: str, student: str, bases: dict[str, str]) -> None:
    given = HandMark(
        forms.field("points"), request.form.getlist("item"), forms.field("comment"), "final" in request.form
    )
    in_the_way = hand_marking.mark(site().folder, label, bases, given, decider())
    if change := in_the_way.get(student):
        raise ConflictError(
            f"{change.author} marked this answer while you had it open. Their mark stands, and is shown below. "
            "To replace it with yours, save again."
        )
    saved = len(bases) - len(in_the_way)
    others = f" {len(in_the_way)} had been marked by someone else, and stay as they were." if in_the_way else ""
    flash(f"Saved for {saved} student{'s' * (saved != 1)}.{others}")


@pages.get("/file/<name>")
def file(name: str) -> ResponseReturnValue:
    """A file's name is a digest of its bytes, which only a page within the marker's share tells."""
    return forms.kept(kept_file(site().folder, name))
