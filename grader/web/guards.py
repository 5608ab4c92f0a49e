"""What every request must pass, and what every response carries."""

import socket
from collections.abc import Iterable
from functools import cache
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Response, abort, request

from grader.api.links import known_address
from grader.web.site import Site, site

_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
INERT = "default-src 'none'; frame-ancestors 'none'; sandbox"  # for files that someone else made
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    # A student's address is their secret. With `no-referrer`, browsers would also blank the Origin of our own forms.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "X-Robots-Tag": "noindex, nofollow",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_OWN_PATHS = ("/s/", "/desk/", "/static/", "/font/", "/image/")


def under_address(application: WSGIApplication, served: Site) -> WSGIApplication:
    """Pages are also found under the path of the students' address, such as /hw1. A command may change that."""

    def handle(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path, prefix = environ.get("PATH_INFO", ""), _prefix(served)
        if not path.startswith(tuple(f"{start}{each}" for start in ("", prefix) for each in _OWN_PATHS)):
            served.address = known_address(served.folder)
            prefix = _prefix(served)
        if prefix and f"{path}/".startswith(f"{prefix}/") and not path.startswith(_OWN_PATHS):
            environ["SCRIPT_NAME"], environ["PATH_INFO"] = prefix, path.removeprefix(prefix)
        return application(environ, start_response)

    return handle


def _prefix(served: Site) -> str:
    return unquote(urlsplit(served.address).path, "latin-1")


def check_request() -> None:
    """Another site can neither give its own name to this server, nor have a visitor's browser post to it."""
    served, origin = site(), request.headers.get("Origin")
    if not (_is_our_host(served) and _is_our_origin(served, origin)):
        served.address = known_address(served.folder)
    if not _is_our_host(served):
        abort(400, "This server does not go by that name. Start `grader serve` with --address to give it one.")
    is_foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
    if request.method not in ("GET", "HEAD") and (is_foreign or not _is_our_origin(served, origin)):
        abort(403, "That form came from another site, so nothing was done.")


def _is_our_host(served: Site) -> bool:
    name = urlsplit(f"//{request.host}").hostname or ""
    try:
        return ip_address(name).is_loopback or served.is_public or name == urlsplit(served.address).hostname
    except ValueError:
        return name in ("localhost", urlsplit(served.address).hostname, *(_own_names() if served.is_public else ()))


def _is_our_origin(served: Site, origin: str | None) -> bool:
    ours = {request.host.lower(), urlsplit(served.address).netloc.lower().removesuffix(":443").removesuffix(":80")}
    return origin is None or origin.lower().partition("://")[2] in ours - {""}


@cache
def _own_names() -> tuple[str, ...]:
    name = socket.gethostname().lower()
    return name, f"{name}.local"


def is_encrypted() -> bool:
    """Whether the browser spoke HTTPS to a proxy. Someone who claims so falsely only locks themselves out."""
    address = urlsplit(site().address)
    is_addressed = address.scheme == "https" and address.netloc.lower() == request.host.lower()
    return is_addressed or request.headers.get("X-Forwarded-Proto") == "https"


def add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response
