"""Sheets, keys, feedback and the class's answer table as PDF. Importing this module loads nothing heavy."""

import contextlib
import io
import platform
import sys
from functools import cached_property
from typing import TYPE_CHECKING

from grader.content import Table
from grader.errors import GraderError
from grader.render.pages import Look, Paper

if TYPE_CHECKING:
    from grader.render.pdf.press import Press

_LINUX_COMMANDS = {
    "fedora": "sudo dnf install pango",
    "rhel": "sudo dnf install pango",
    "arch": "sudo pacman -S pango",
    "alpine": "sudo apk add pango harfbuzz-subset",
    "suse": "sudo zypper install libpango-1_0-0 libharfbuzz-subset0",
}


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
    return "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0"


def require_pango() -> None:
    try:
        # Without Pango, WeasyPrint prints a notice of its own as it fails.
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint  # noqa: F401
    except OSError:
        raise GraderError(f"Writing PDFs needs Pango. Install it with: {_install_command()}") from None


class Printer:
    """Keep one for many papers: it remembers the layouts that they share."""

    def __init__(self, look: Look) -> None:
        self.missing_glyphs: set[str] = set()
        self._look = look

    def pdf(self, paper: Paper) -> bytes:
        return self._upright.paper(paper)

    def answer_table(self, table: Table) -> bytes:
        """The cells are plain text. The first two columns are repeated where the rest must be divided."""
        return self._press(landscape=True).answer_table(table)

    @cached_property
    def _upright(self) -> "Press":
        return self._press(landscape=False)

    def _press(self, landscape: bool) -> "Press":
        require_pango()
        from grader.render.pdf.press import Press

        return Press(self._look, landscape, self.missing_glyphs)
