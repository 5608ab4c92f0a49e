"""Reading forms and sending files."""

import io
import re
from pathlib import Path

from flask import Response, abort, request, send_file

from grader.digests import digest
from grader.web.guards import INERT

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_LABEL = re.compile(r"\d{1,4}[a-z]{1,2}")
_IMAGES = {".jpg": "image/jpeg", ".png": "image/png"}


def clean(text: str) -> str:
    return _CONTROL.sub("", text.replace("\r\n", "\n").replace("\r", "\n")).strip()


def fingerprint(text: str) -> str:
    """A form says what each box held when it was shown, so that one which was not touched changes nothing."""
    return digest(clean(text))[:12]


def field(name: str) -> str:
    return clean(request.form.get(name, ""))


def answers() -> dict[str, str]:
    """By label. Ticked options come as several values under one name."""
    listed = {name: map(clean, values) for name, values in request.form.lists() if _LABEL.fullmatch(name)}
    return {label: "; ".join(filter(None, values)) for label, values in listed.items()}


def download(content: bytes | Path, name: str, kind: str = "application/octet-stream") -> Response:
    file = content.resolve() if isinstance(content, Path) else io.BytesIO(content)
    return _inert(send_file(file, kind, as_attachment=True, download_name=name))


def kept(path: Path | None) -> Response:
    """Plain images are shown. Anything else is saved, and never opened as part of this site."""
    if path is None:
        abort(404)
    if path.suffix in _IMAGES:
        return _inert(send_file(path.resolve(), _IMAGES[path.suffix]))
    return download(path, f"attachment{path.suffix}")


def _inert(response: Response) -> Response:
    response.headers.update({"Content-Security-Policy": INERT, "Cache-Control": "no-store"})
    return response
