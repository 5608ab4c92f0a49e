"""Paper at the desk: confirming what a machine read, and saying whose each anonymous copy is."""

from collections import Counter

from flask import Blueprint, abort, g, request
from flask.typing import ResponseReturnValue

from grader.api import decisions, scanning
from grader.api.scanning import Reading
from grader.course.hand_marking import ConflictError
from grader.course.ties import DOUBLED
from grader.errors import GraderError
from grader.web import forms
from grader.web.site import site
from grader.web.staff import admit_instructor, admit_marker, decider, deciding, show

pages = Blueprint("paper", __name__, url_prefix="/desk")
pages.before_request(admit_marker)
_SCREENFUL = 12


def _own_readings() -> list[Reading]:
    served = site()
    students = served.desk.share_of(g.staff)
    own = (each for each in scanning.readings(served.folder) if each.student in students)
    return [each for each in own if not g.staff.labels or each.label in g.staff.labels]


@pages.route("/scans", methods=["GET", "POST"])
def scans() -> ResponseReturnValue:
    """The key is not shown, so that it cannot sway what a person reads."""
    state, label = request.args.get("state", "pending"), request.args.get("label", "")

    def page(problem: GraderError | None = None) -> ResponseReturnValue:
        readings = _own_readings()
        in_state = [each for each in readings if each.state == state]
        return show(
            "scans.html",
            problem,
            state=state,
            states=Counter(each.state for each in readings),
            labels=Counter(each.label for each in in_state),
            readings=[each for each in in_state if label in ("", each.label)],
            questions={row.label: row.question for row in site().desk.question_rows(g.staff)},
            page_size=_SCREENFUL,
        )

    def confirm() -> str:
        texts = {}
        for name in set(request.form.getlist("box")) - set(request.form.getlist("later")):
            entry, _, of_box = name.partition("-")
            texts[int(entry) if entry.isdecimal() else abort(400), of_box] = forms.field(f"text-{name}")
        if not site().desk.may_confirm(g.staff, texts):
            abort(404)
        if disputed := scanning.confirm(site().folder, texts, by=g.staff.name):
            listed = ", ".join(f"{of_box} of S{entry}" for entry, of_box in disputed)
            raise ConflictError(
                f"A colleague read {listed} otherwise, and their reading stands. The rest is confirmed."
            )
        return f"{len(texts)} confirmed."

    return deciding(confirm, page) if request.method == "POST" else page()


@pages.route("/copies", methods=["GET", "POST"])
def copies() -> ResponseReturnValue:
    admit_instructor()

    def page(problem: GraderError | None = None) -> ResponseReturnValue:
        items = [each.item for each in site().desk.review() if each.item.kind == "copy"]
        return show(
            "copies.html", problem, items=items, doubled=DOUBLED, students=site().desk.roster(), page_size=_SCREENFUL
        )

    def tie() -> str:
        typed = {code: forms.field(f"student-{code}") for code in request.form.getlist("copy")}
        students = {code: text.rpartition("(")[2].removesuffix(")") for code, text in typed.items() if text}
        if refused := decisions.tie_copies(site().folder, students, decider()):
            raise GraderError("\n".join([*(f"{code}: {why}" for code, why in refused.items()), "Any others are tied."]))
        return f"{len(students)} tied."

    return deciding(tie, page) if request.method == "POST" else page()
