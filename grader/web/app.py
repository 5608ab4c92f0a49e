"""The Flask application for one assignment folder."""

import logging
import mimetypes
import secrets
from datetime import datetime
from io import BytesIO

from flask import Flask, Response, abort, g, render_template, send_file, send_from_directory
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from grader.content import Block, Prose
from grader.course.assignment import now
from grader.digests import digest
from grader.documents.results import signed_points, written_points
from grader.errors import GraderError
from grader.exchange.limits import MEGABYTE
from grader.formula.numbers import Number
from grader.phrases import Phrases
from grader.render.pages import verdict_name
from grader.resources import TEMPLATES
from grader.scan.model import is_installed
from grader.web import desk, forms, guards, managing, marking, paper, staff, students
from grader.web.site import Site, site, writer_for

MAX_REQUEST_BYTES = 64 * MEGABYTE
_YEAR = 365 * 24 * 3600
_log = logging.getLogger("grader")
_EXPLAINED = {
    404: "There is no such page. If you followed a link, check that you have all of it, or ask for a new one.",
    413: "That is more than the server takes at once. Go back, and send less text or smaller files.",
    500: "Something went wrong here. All that was acknowledged is safe. Go back and try again.",
}


def create_app(served: Site) -> Flask:
    app = Flask(__name__, template_folder=TEMPLATES / "web", static_folder=TEMPLATES / "web" / "static")
    app.extensions["grader"] = served
    app.config.update(
        SECRET_KEY=secrets.token_hex(32),  # it signs only the desk's passing messages
        SESSION_COOKIE_NAME=f"messages-{digest(served.folder.resolve())[:8]}",
        SESSION_COOKIE_SAMESITE="Strict",
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=MEGABYTE,
    )
    mimetypes.add_type("text/javascript", ".js")  # some Windows registries say text/plain
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(
        block=_block,
        prose=lambda markdown: _block(Prose(markdown)),
        line=lambda markdown: Markup(writer_for(g.spec).line(markdown)),
        when=_when,
        fingerprint=forms.fingerprint,
        points=lambda amount: written_points(Number(amount)),
        signed=lambda amount: signed_points(Number(amount)),
    )
    app.jinja_env.globals.update(in_english=Phrases(), verdict_name=verdict_name, reads_paper=is_installed())
    app.before_request(_note_arrival)
    app.before_request(guards.check_request)
    app.after_request(guards.add_headers)
    app.register_error_handler(HTTPException, _refusal)
    app.register_error_handler(GraderError, _trouble)
    app.add_url_rule("/", "home", _home)
    app.add_url_rule("/font/<name>", "font", _font)
    app.add_url_rule("/image/<name>", "image", _image)
    for pages in (students.pages, staff.pages, desk.pages, marking.pages, paper.pages, managing.pages):
        app.register_blueprint(pages)
    app.wsgi_app = guards.under_address(app.wsgi_app, served)  # type: ignore[method-assign, assignment]
    return app


def _note_arrival() -> None:
    """Before any waiting, so that a busy server makes nobody late."""
    g.arrival = now()


def _block(block: Block) -> Markup:
    return Markup(writer_for(g.spec).block(block))


def _when(time: datetime, with_seconds: bool = False) -> str:
    return f"{time.astimezone(g.spec.zone):%Y-%m-%d %H:%M{':%S' if with_seconds else ''} %Z}"


def _home() -> ResponseReturnValue:
    return render_template("message.html", title="grader", text="Open the link that you were given.")


def _font(name: str) -> Response:
    return send_from_directory(TEMPLATES / "fonts", name, max_age=_YEAR)


def _image(name: str) -> Response:
    spec = site().desk.heading().spec
    path = writer_for(spec).paths.get(name) or abort(404)
    response = send_file(BytesIO(spec.assets[path]), mimetypes.guess_type(path)[0] or "application/octet-stream")
    response.headers["Content-Security-Policy"] = guards.INERT
    return response


def _refusal(error: HTTPException) -> ResponseReturnValue:
    code = error.code or 500
    return render_template("message.html", title=error.name, text=_EXPLAINED.get(code, error.description)), code


def _trouble(error: GraderError) -> ResponseReturnValue:
    """Such a message may name files and classmates, so only staff are shown it."""
    if "staff" in g:
        return render_template("message.html", title="That could not be done", text=str(error)), 400
    _log.error("%s", error)
    text = "The server cannot use its files just now, and nothing was recorded. Go back and try again."
    return render_template("message.html", title="Please try again", text=text), 503
