"""A student's pages. The token in their address is all that says who they are, so these pages set no cookie."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from flask import Blueprint, abort, g, get_template_attribute, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage

from grader.api import handing_in, kept_files, scanning
from grader.api.handing_in import Typed
from grader.api.links import student_with
from grader.api.student_page import practice, student_page
from grader.documents.online import StudentPage
from grader.errors import GraderError, RefusedError
from grader.exchange.limits import MEGABYTE
from grader.scan.model import is_installed
from grader.store.records import Attachment
from grader.web import forms
from grader.web.site import site

pages = Blueprint("student", __name__, url_prefix="/s/<token>")
_SECONDS_A_FILE = 45


@pages.url_value_preprocessor
def _take_token(endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.token = (values or {}).pop("token")


@pages.url_defaults
def _give_token(endpoint: str, values: dict[str, Any]) -> None:
    values.setdefault("token", g.get("token"))


@pages.before_request
def _identify() -> None:
    with site().turn:
        g.student = student_with(site().folder, g.token) or abort(404)
    limit = site().drafts if request.endpoint == "student.draft" else site().requests
    if not limit.allows(g.student):
        abort(429, "That was too many requests. Wait a minute, then go back and try again.")


def _show(template: str, page: StudentPage, problems: Sequence[str] = (), **more: object) -> ResponseReturnValue:
    g.spec = page.spec
    text = render_template(
        template, page=page, say=page.spec.say, problems=problems, limit=kept_files.MAX_FILE_BYTES, **more
    )
    return text, 422 if problems else 200


def _page() -> StudentPage:
    return student_page(site().folder, g.student)


def _typed() -> Typed:
    form, answers = request.form, forms.answers()
    untouched = [label for label, text in answers.items() if form.get(f"was-{label}") == forms.fingerprint(text)]
    return Typed(forms.field("sheet"), answers, {}, form.getlist("remove"), form.getlist("as-it-is"), untouched)


@pages.get("", strict_slashes=False)
def sheet() -> ResponseReturnValue:
    with site().turn:
        page, number = _page(), request.args.get("receipt", type=int)
        return _show("sheet.html", page, receipt=next((each for each in page.receipts if each.number == number), None))


@pages.post("", strict_slashes=False)
def answer() -> ResponseReturnValue:
    """The sheet's form leads to a page that says how its answers were read. Only that page's form hands them in."""
    typed, action, folder = _typed(), request.form.get("action"), site().folder
    attached, problems = _attachments()
    typed = replace(typed, attached=attached)
    with site().turn:
        try:
            if action == "hand-in":
                number = handing_in.hand_in(folder, g.student, typed, g.arrival)
                return redirect(url_for(".sheet", receipt=number), 303)
            handing_in.save_draft(folder, g.student, typed, g.arrival)
        except RefusedError as error:
            page = _page()
            is_kept = typed.code == page.code and not page.window.is_released
            return _show("sheet.html", page, [str(error)], lost={} if is_kept else typed.answers)
        if problems:
            return _show("sheet.html", _page(), problems)
    return redirect(url_for(".sheet", saved=1) if action == "save" else url_for(".check"), 303)


@pages.get("/check")
def check() -> ResponseReturnValue:
    with site().turn:
        page = _page()
        return _show("confirm.html", page) if page.window.is_open else redirect(url_for(".sheet"), 303)


def _attachments() -> tuple[dict[str, list[Attachment]], list[str]]:
    """By label, with what was wrong with any file."""
    sent = [(name.removeprefix("file-"), file) for name, file in request.files.items(multi=True) if file.filename]
    if not sent:
        return {}, []
    page, attached, problems = _page(), dict[str, list[Attachment]](), []
    for label, file in sent:
        box = page.boxes.get(label)
        try:
            if box is None or box.question.kind != "manual" or box.is_closed:
                raise GraderError(page.spec.say("this question takes no file now"))
            content = _admitted(file, page, [each.size for own in attached.values() for each in own])
            work = partial(kept_files.as_attachment, site().folder, g.student, file.filename or "", content)
            attached.setdefault(label, []).append(site().apart.run(work, _SECONDS_A_FILE))
        except GraderError as error:
            problems.append(_not_taken(file, page, error))
    return attached, problems


def _admitted(file: FileStorage, page: StudentPage, sizes_so_far: list[int]) -> bytes:
    say, content = page.spec.say, file.stream.read(kept_files.MAX_FILE_BYTES + 1)
    if len(content) > kept_files.MAX_FILE_BYTES:
        raise GraderError(say("it is over {size} MB", size=kept_files.MAX_FILE_BYTES // MEGABYTE))
    if not site().uploads.allows(g.student):
        raise GraderError(say("you have sent many files. Wait ten minutes"))
    if not kept_files.has_room_for(site().folder, g.student, [*sizes_so_far, len(content)]):
        raise GraderError(say("you have no room for more files. Ask your instructor"))
    return content


def _not_taken(file: FileStorage, page: StudentPage, error: GraderError) -> str:
    cause = str(error).removeprefix(f"{file.filename}: ").rstrip(".")
    return page.spec.say("{name} was not taken: {cause}.", name=file.filename, cause=cause)


@pages.route("/paper", methods=["GET", "POST"])
def paper() -> ResponseReturnValue:
    """Photos or a scan of the printed sheet."""
    served, page, outcomes, problems = site(), _page(), [], []
    for file in filter(lambda each: each.filename, request.files.getlist("pages")):
        try:
            if not (page.window.is_open and is_installed()):
                raise GraderError(page.spec.say("Handing in has closed."))
            name, content = kept_files.shown_name(file.filename or ""), _admitted(file, page, [])
            read = served.apart.run(partial(scanning.read_upload, served.folder, name, content), _SECONDS_A_FILE)
            outcomes += [(name, each) for each in scanning.hand_in_pages(served.folder, g.student, read, g.arrival)]
        except GraderError as error:
            problems.append(_not_taken(file, page, error))
    return _show("paper.html", _page() if outcomes else page, problems, outcomes=outcomes)


@pages.post("/draft")
def draft() -> ResponseReturnValue:
    """For the page's script: saves what is being typed, and says how it would be read."""
    with site().turn:
        try:
            handing_in.save_draft(site().folder, g.student, typed := _typed(), g.arrival)
        except RefusedError as error:
            return {"refusal": str(error)}, 409
        page = _page()
        reading = get_template_attribute("parts.html", "reading")
        return {label: str(reading(page.boxes[label], page.spec.say)) for label in typed.answers if label in page.boxes}


@pages.get("/receipt")
def receipt() -> ResponseReturnValue:
    with site().turn:
        return _show("receipt.html", _page())


@pages.post("/second-look")
def second_look() -> ResponseReturnValue:
    label, text = forms.field("label"), forms.field("text")
    with site().turn:
        try:
            handing_in.appeal(site().folder, g.student, label, text, g.arrival)
        except RefusedError as error:
            return _show("sheet.html", _page(), [str(error)], appeal_texts={label: text})
    return redirect(url_for(".sheet", _anchor=f"q{label}"), 303)


@pages.get("/sheet.pdf")
def pdf() -> ResponseReturnValue:
    served = site()
    content = kept_files.written_sheet(served.folder, g.student)
    content = content or served.apart.run(partial(kept_files.printed_sheet, served.folder, g.student), _SECONDS_A_FILE)
    return forms.download(content, "sheet.pdf", "application/pdf")


@pages.get("/data/<problem>.csv")
def data(problem: str) -> ResponseReturnValue:
    with site().turn:
        table = next((each.data for each in _page().problems if each.id == problem), None)
    return forms.download(table or abort(404), f"{problem}.csv", "text/csv")


@pages.get("/file/<name>")
def file(name: str) -> ResponseReturnValue:
    return forms.kept(kept_files.kept_file(site().folder, name, g.student))


@pages.get("/practice/<problem>")
def new_practice(problem: str) -> ResponseReturnValue:
    return redirect(url_for(".practise", problem=problem, number=secrets.randbelow(10**9)), 303)


@pages.route("/practice/<problem>/<int(max=999999999):number>", methods=["GET", "POST"])
def practise(problem: str, number: int) -> ResponseReturnValue:
    typed = forms.answers() if request.method == "POST" else None
    with site().turn:
        found = practice(site().folder, g.student, problem, number, typed)
        if found and found.shown.data and "csv" in request.args:
            return forms.download(found.shown.data, f"practice-{problem}.csv", "text/csv")
        return _show("practice.html", _page(), practice=found, problem=problem)
