"""Who is at the desk. A staff link is exchanged for a cookie, so that it is not on the screen during a class."""

from collections.abc import Callable
from secrets import compare_digest

from flask import Blueprint, abort, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from grader.api.links import staff_with
from grader.course.hand_marking import ConflictError, Decider
from grader.digests import digest
from grader.errors import GraderError
from grader.web.guards import is_encrypted
from grader.web.site import site

pages = Blueprint("staff", __name__)


def _cookie_name() -> str:
    """A browser sends a host's cookies to all its ports, where other assignments may be served."""
    return f"desk-{digest(site().folder.resolve())[:8]}"


@pages.get("/staff/<token>")
def enter(token: str) -> ResponseReturnValue:
    link = staff_with(site().folder, token) or abort(404)
    response = redirect(url_for("desk.students" if link.is_instructor else "marking.questions"), 303)
    response.set_cookie(
        _cookie_name(), token, path=f"{request.script_root}/desk", secure=is_encrypted(), httponly=True, samesite="Lax"
    )
    return response


@pages.post("/desk/leave")
def leave() -> ResponseReturnValue:
    admit_marker()
    response = redirect(url_for("home"), 303)
    response.delete_cookie(_cookie_name(), path=f"{request.script_root}/desk")
    return response


def admit_marker() -> None:
    link = staff_with(site().folder, request.cookies.get(_cookie_name(), ""))
    if link is None:
        abort(403, "The desk opens with a staff link. `grader serve` prints the instructor's.")
    g.form_token = digest("form", link.token)
    if request.method == "POST" and not compare_digest(
        request.form.get("form-token", "").encode(), g.form_token.encode()
    ):
        abort(403, "That form was opened with another staff link. Go back, reload the page and try again.")
    g.staff, g.heading = link, site().desk.heading()
    g.spec = g.heading.spec


def admit_instructor() -> None:
    admit_marker()
    if not g.staff.is_instructor:
        abort(403, "Only the instructor's link opens this page.")


def decider() -> Decider:
    return Decider(g.staff.name, request.form.get("seen", 0, type=int))


def show(template: str, problem: GraderError | None = None, **values: object) -> ResponseReturnValue:
    """After a problem, the page's form is filled with what was sent."""
    text = render_template(f"desk/{template}", problem=problem, say=g.spec.say, sent=request.form, **values)
    return text, 409 if isinstance(problem, ConflictError) else 422 if problem else 200


def deciding(act: Callable[[], str], page: Callable[[GraderError], ResponseReturnValue]) -> ResponseReturnValue:
    """`act` says what it did. The same address is then loaded afresh, or its `page` is shown with the problem."""
    try:
        flash(act())
    except GraderError as error:
        return page(error)
    return redirect(request.script_root + request.full_path.rstrip("?"), 303)
