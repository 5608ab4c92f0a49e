"""The instructor's pages about the whole assignment: the log, release, markers and downloads."""

from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, abort, g, request
from flask.typing import ResponseReturnValue

from grader.api import decisions, links
from grader.api.exporting import export
from grader.api.history import undo_at_desk
from grader.course.links import staff_link
from grader.errors import GraderError
from grader.web import forms
from grader.web.site import site
from grader.web.staff import admit_instructor, decider, deciding, show

pages = Blueprint("managing", __name__, url_prefix="/desk")
pages.before_request(admit_instructor)
_CHANGES_A_PAGE = 100
_FILES = {
    "xlsx": "grades.xlsx",
    "canvas": "canvas.csv",
    "moodle": "moodle.csv",
    "blackboard": "blackboard.csv",
    "brightspace": "brightspace.csv",
    "links": "links.csv",
}


@pages.route("/log", methods=["GET", "POST"])
def log() -> ResponseReturnValue:
    def page(problem: GraderError | None = None) -> ResponseReturnValue:
        entries = [each for each in reversed(site().desk.log()) if each.kind != "online" or "students" in request.args]
        return show("log.html", problem, entries=entries, page_size=_CHANGES_A_PAGE)

    def undo() -> str:
        number = request.form.get("number", 0, type=int)
        undo_at_desk(site().folder, number, g.staff.name)
        return f"Change {number} is undone."

    return deciding(undo, page) if request.method == "POST" else page()


@pages.route("/release", methods=["GET", "POST"])
def release() -> ResponseReturnValue:
    def page(problem: GraderError | None = None) -> ResponseReturnValue:
        return show("release.html", problem, outlook=site().desk.release_outlook())

    def decide() -> str:
        are_shown = forms.field("action") == "release"
        decisions.release(site().folder, are_shown, by=decider())
        return "Solutions are released." if are_shown else "Solutions are withheld again."

    return deciding(decide, page) if request.method == "POST" else page()


@pages.route("/markers", methods=["GET", "POST"])
def markers() -> ResponseReturnValue:
    served = site()

    def page(problem: GraderError | None = None) -> ResponseReturnValue:
        address = served.address or request.url_root.rstrip("/")
        known = [
            (each, staff_link(address, each.token)) for each in links.staff(served.folder) if not each.is_instructor
        ]
        sections = dict.fromkeys(filter(None, (each.section for each in served.desk.students())))
        return show("markers.html", problem, markers=known, sections=sections, rows=served.desk.question_rows(g.staff))

    def decide() -> str:
        if name := forms.field("withdraw"):
            links.remove_marker(served.folder, name, by=g.staff.name)
            return f"The link of {name} opens nothing now. Their marks stay."
        shares = request.form.getlist("section"), request.form.getlist("label")
        return f"{links.add_marker(served.folder, forms.field('name'), *shares, by=g.staff.name).name} has a link now."

    return deciding(decide, page) if request.method == "POST" else page()


def _download_path(to: str) -> Path:
    return site().folder / "results" / "downloads" / (_FILES.get(to) or abort(404))


@pages.route("/downloads", methods=["GET", "POST"])
def downloads() -> ResponseReturnValue:
    """The file comes in a second step, since what was left out of it must be read first."""
    address = site().address or request.url_root.rstrip("/")
    if request.method == "GET":
        return show("downloads.html", address=address)
    to, own = forms.field("to"), request.files.get("gradebook")
    with TemporaryDirectory() as scratch:
        given = Path(scratch, "your-gradebook") if own and own.filename else None
        if own and given:
            own.save(given)
        try:
            exported = export(
                site().folder,
                to,
                _download_path(to),
                gradebook=given,
                column=forms.field("column") or None,
                include_incomplete="incomplete" in request.form,
                address=forms.field("address"),
            )
        except GraderError as error:
            return show("downloads.html", error, address=address)
    return show("downloads.html", address=address, exported=exported, to=to)


@pages.get("/downloads/<to>")
def download(to: str) -> ResponseReturnValue:
    path = _download_path(to)
    return forms.download(path, path.name) if path.is_file() else abort(404)
