"""The instructor's pages about students: the class, one student, and what is in review."""

from collections import Counter
from functools import partial

from flask import Blueprint, Response, g, request, send_file
from flask.typing import ResponseReturnValue

from grader.api import decisions, hand_marking, links
from grader.course.links import student_link
from grader.documents.desk import ClassRow
from grader.errors import GraderError
from grader.resources import TEMPLATES
from grader.web import forms
from grader.web.site import site
from grader.web.staff import admit_instructor, decider, deciding, show

pages = Blueprint("desk", __name__, url_prefix="/desk")
pages.before_request(admit_instructor)
_HELD_A_PAGE = 30


def _states(row: ClassRow) -> set[str]:
    flags = {"handed in": row.handed_in, "late": row.is_late, "draft": row.has_draft}
    return {row.result.status, *(name for name, is_so in flags.items() if is_so)}


@pages.get("/")
def students() -> ResponseReturnValue:
    everyone, wanted = site().desk.class_rows(), request.args
    state, section = wanted.get("state"), wanted.get("section")
    rows = [
        row
        for row in everyone
        if (not state or state in _states(row)) and (not section or section == row.result.student.section)
    ]
    return show(
        "students.html",
        counts=Counter(state for row in everyone for state in _states(row)),
        size=len(everyone),
        sections=list(dict.fromkeys(filter(None, (row.result.student.section for row in everyone)))),
        rows=rows,
    )


@pages.route("/student", methods=["GET", "POST"])
def student() -> ResponseReturnValue:
    who = request.args.get("id", "")

    def page(problem: GraderError | None = None) -> ResponseReturnValue:
        file = site().desk.student_file(who)
        link = file.token and student_link(site().address or request.url_root.rstrip("/"), file.token)
        return show("student.html", problem, file=file, link=link)

    return deciding(partial(_decide_on_student, who), page) if request.method == "POST" else page()


def _decide_on_student(who: str) -> str:
    folder, by = site().folder, decider()
    match forms.field("action"):
        case "extend":
            decisions.extend(folder, who, forms.field("due").replace("T", " "), by=by)
            return "The deadline is changed."
        case "excuse" | "unexcuse" as action:
            decisions.excuse(folder, who, forms.field("label") or None, undo=action == "unexcuse", by=by)
            return "Excused." if action == "excuse" else "The excuse is taken back."
        case "type-in":
            entry = hand_marking.type_in(folder, who, forms.answers(), forms.field("received").replace("T", " "), by)
            if entry and entry.state == "held":
                return f"The answers are held for review, since {entry.reason}."
            return "The answers are recorded." if entry else "Nothing was new."
        case "draft":
            hand_marking.hand_in_draft(folder, who, forms.field("saved"), by)
            return "The draft is handed in."
        case "sat":
            decisions.sat(folder, who, forms.field("version"), by=by)
            return "Their answers are marked on that version now."
        case "link":
            links.token_of(folder, who)
            return "The link is made."
        case "relink":
            links.relink(folder, who, by=by.name)
            return "The link is replaced, and the old one opens nothing."
    raise GraderError("The form did not say what to do. Press one of its buttons.")


@pages.route("/review", methods=["GET", "POST"])
def review() -> ResponseReturnValue:
    def page(problem: GraderError | None = None) -> ResponseReturnValue:
        desk = site().desk
        items = desk.review()
        held = [each for each in items if each.item.kind in ("submission", "resemblance")]
        copies = sum(each.item.kind == "copy" for each in items)
        unread = sum(bool(each.item.mark and each.item.mark.is_unconfirmed) for each in items)
        questions = [row for row in desk.question_rows(g.staff) if row.waiting]
        return show(
            "review.html",
            problem,
            held=held,
            copies=copies,
            unread=unread,
            questions=questions,
            students=desk.roster() or desk.students(),
            page_size=_HELD_A_PAGE,
        )

    def decide() -> str:
        item, decision = forms.field("item"), forms.field("decision") or forms.field("student")
        if not decision:
            raise GraderError("Say whose it is, by an id or a name.")
        decisions.assign(site().folder, item, decision, by=decider())
        return f"{item} is decided."

    return deciding(decide, page) if request.method == "POST" else page()


@pages.get("/search.js")
def search_script() -> Response:
    return send_file(TEMPLATES / "report" / "search.js")


@pages.get("/report")
def report() -> ResponseReturnValue:
    # The report carries its own policy, which lets only its own script and style run.
    return Response(site().desk.report(), headers={"Content-Security-Policy": "frame-ancestors 'none'"})
