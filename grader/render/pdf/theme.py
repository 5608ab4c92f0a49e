"""The templates, style sheets and files that pages may use: ours, and the instructor's."""

import io
import mimetypes
import posixpath
from functools import cache
from urllib.parse import unquote

from jinja2 import FunctionLoader, StrictUndefined, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from PIL import Image
from weasyprint.urls import URLFetcher, URLFetcherResponse

from grader.errors import GraderError
from grader.files import decode
from grader.render import fonts
from grader.render.pages import Look
from grader.render.slots import SLOT_ADDRESS
from grader.resources import TEMPLATES

# Names for the fetcher to tell apart. Nothing is ever asked of a network.
SPEC_ADDRESS = "https://spec.invalid/"
BUNDLED_ADDRESS = "https://bundled.invalid/"
THEME = "theme/"


class Theme:
    def __init__(self, look: Look) -> None:
        self._look = look
        self.is_own = any(path.startswith(THEME) and path.endswith((".css", ".html")) for path in look.files)
        self._templates = ImmutableSandboxedEnvironment(
            loader=FunctionLoader(self._source),
            undefined=StrictUndefined,
            autoescape=True,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._templates.globals |= {"look": look, "say": look.say}

    def override(self, name: str) -> str | None:
        if THEME + name not in self._look.files:
            return None
        text = decode(self._look.files[THEME + name])
        if text is None:
            raise GraderError(f"{THEME}{name} is not text. Save it as UTF-8.")
        return text

    def mentions(self, name: str, word: str) -> bool:
        return word in (self._source(name) or "")

    def _source(self, name: str) -> str | None:
        if (text := self.override(name)) is not None:
            return text
        shipped = {path.name: path for path in TEMPLATES.glob("*.html")}
        return shipped[name].read_text(encoding="utf-8") if name in shipped else None

    def html(self, name: str, values: dict[str, object]) -> str:
        try:
            return self._templates.get_template(name).render(values)
        except (TemplateError, TypeError, ValueError, ArithmeticError) as error:
            overrides = [path for path in self._look.files if path.startswith(THEME) and path.endswith(".html")]
            if not overrides:
                raise
            culprit = THEME + name if THEME + name in overrides else " or ".join(overrides)
            line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
            raise GraderError(f"{culprit}{line}: {error}. Correct the template, or remove it.") from None


@cache
def _slot_image() -> bytes:
    png = io.BytesIO()
    Image.new("L", (1, 1), 255).save(png, "PNG")
    return png.getvalue()


class AssetFetcher(URLFetcher):  # type: ignore[misc]
    """Serves the assignment's files, the bundled fonts and the slots, and notes what else was asked for."""

    def __init__(self, look: Look) -> None:
        super().__init__(allowed_protocols={"data"})
        self._look = look
        self._refused: list[str] = []

    def fetch(self, url: str, headers: object = None) -> URLFetcherResponse:
        if url.startswith("data:"):
            return super().fetch(url)
        if url == SLOT_ADDRESS:
            return URLFetcherResponse(url, _slot_image(), {"Content-Type": "image/png"})
        if url.startswith(BUNDLED_ADDRESS) and url.removeprefix(BUNDLED_ADDRESS) in fonts.FILES.values():
            return URLFetcherResponse(url, (TEMPLATES / url.removeprefix(BUNDLED_ADDRESS)).read_bytes())
        path = posixpath.normpath(unquote(url.removeprefix(SPEC_ADDRESS)))
        if url.startswith(SPEC_ADDRESS) and path in self._look.files:
            kind = mimetypes.guess_type(path)[0] or "application/octet-stream"
            return URLFetcherResponse(url, self._look.files[path], {"Content-Type": kind})
        self._refused.append(unquote(url.removeprefix(SPEC_ADDRESS)))
        raise ValueError(f"{url} is not one of the assignment's files")

    def raise_if_refused(self) -> None:
        """WeasyPrint carries on without a file that it cannot load, which would lose a figure unnoticed."""
        refused, self._refused = self._refused, []
        if refused:
            raise GraderError(
                f"A page asks for {refused[0]}, which is not among the assignment's files. "
                "Put the file in the spec's folder and name it by its path from there."
            )
