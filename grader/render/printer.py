"""Sheets, keys, feedback and the class's answer table as PDF. Importing this module loads nothing heavy."""

import contextlib
import io
import os
import platform
import sys
import warnings
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from grader.content import Table
from grader.errors import GraderError
from grader.render.pages import Look, Paper

if TYPE_CHECKING:
    from grader.render.pdf.assembly import TypesetPaper
    from grader.render.pdf.layout_cache import Styles
    from grader.render.pdf.press import Press

_LINUX_COMMANDS = {
    "fedora": "sudo dnf install pango",
    "rhel": "sudo dnf install pango",
    "arch": "sudo pacman -S pango",
    "alpine": "sudo apk add pango",
    "suse": "sudo zypper install libpango-1_0-0",
}
_MAC_LIBRARY_FOLDERS = ("/opt/homebrew/lib", "/usr/local/lib", "/opt/local/lib")
_MAC_SEARCH_PATH = "DYLD_FALLBACK_LIBRARY_PATH"


def _mac_pango_folder() -> str | None:
    return next((each for each in _MAC_LIBRARY_FOLDERS if Path(each, "libpango-1.0.dylib").exists()), None)


def _remedy() -> str:
    if sys.platform == "darwin" and (folder := _mac_pango_folder()):
        return (
            f"It is in {folder}, but Python cannot load it. Run this, and then try again in a new window:\n"
            f"echo 'export {_MAC_SEARCH_PATH}={folder}:${_MAC_SEARCH_PATH}' >> ~/.zshrc\n"
            "If that does not help, this Python is for another processor than Pango is. "
            "Then run: brew install python, and install grader again with that Python."
        )
    return f"Install it with: {_install_command()}"


def _install_command() -> str:
    if sys.platform == "darwin":
        return "brew install pango"
    if sys.platform == "win32":
        return "pacman -S mingw-w64-ucrt-x86_64-pango (in the shell of MSYS2, from msys2.org)"
    with contextlib.suppress(OSError):
        release = platform.freedesktop_os_release()
        for family in f"{release.get('ID', '')} {release.get('ID_LIKE', '')}".split():
            if family in _LINUX_COMMANDS:
                return _LINUX_COMMANDS[family]
    return "sudo apt install libpango-1.0-0 libpangoft2-1.0-0"


def require_pango() -> None:
    if sys.platform == "darwin" and (folder := _mac_pango_folder()):
        # On Apple silicon only Homebrew's own Python looks in Homebrew's folder. Any Python reads this variable.
        searched = os.environ.get(_MAC_SEARCH_PATH) or "/usr/local/lib:/usr/lib"
        if folder not in searched.split(":"):
            os.environ[_MAC_SEARCH_PATH] = f"{folder}:{searched}"
    try:
        # Without Pango, WeasyPrint prints a notice of its own as it fails. It also asks for a library that we replace.
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "HarfBuzz-Subset")
            import weasyprint  # noqa: F401
    except OSError:
        raise GraderError(f"Writing PDFs needs Pango. {_remedy()}") from None


class Printer:
    """Keep one for many papers: it remembers the layouts that they share."""

    def __init__(self, look: Look) -> None:
        self.missing_glyphs: set[str] = set()
        self._look = look

    def pdf(self, paper: Paper) -> bytes:
        return self._file(self._upright.paper(paper, with_fields=True))

    def for_print(self, paper: Paper) -> "TypesetPaper":
        """Without form fields, to go into a `PdfDocument` among others."""
        return self._upright.paper(paper, with_fields=False)

    def answer_table(self, table: Table) -> bytes:
        """The cells are plain text. The first two columns are repeated where the rest must be divided."""
        return self._file(self._press(landscape=True).answer_table(table))

    def _file(self, paper: "TypesetPaper") -> bytes:
        from grader.render.pdf.document import alone

        return alone(paper, self._look.language)

    @cached_property
    def _upright(self) -> "Press":
        return self._press(landscape=False)

    @cached_property
    def _styles(self) -> "Styles":
        require_pango()
        from grader.render.pdf.layout_cache import Styles

        return Styles(self._look)

    def _press(self, landscape: bool) -> "Press":
        styles = self._styles  # Pango must be found before the import below.
        from grader.render.pdf.press import Press

        return Press(self._look, styles, landscape, self.missing_glyphs)
