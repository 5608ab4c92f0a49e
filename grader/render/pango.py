"""Finding Pango, which WeasyPrint needs, and saying what to do where it is not found."""

import contextlib
import ctypes.util
import io
import os
import platform
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

from grader.errors import GraderError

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


def _look_in_homebrew() -> None:
    """On Apple silicon only Homebrew's own Python looks in Homebrew's folder. Any Python reads this variable."""
    if sys.platform == "darwin" and (folder := _mac_pango_folder()):
        searched = os.environ.get(_MAC_SEARCH_PATH) or "/usr/local/lib:/usr/lib"
        if folder not in searched.split(":"):
            os.environ[_MAC_SEARCH_PATH] = f"{folder}:{searched}"


def require_pango() -> None:
    """Loading WeasyPrint is slow, and a process that leaves the printing to workers can mostly do without it."""
    if not _is_found_by_name():
        load_weasyprint()


def _is_found_by_name() -> bool:
    """Whether the system loads Pango, and all that it needs, by its usual name on Linux."""
    if sys.platform == "linux":
        from cffi import FFI  # type: ignore[import-untyped]  # WeasyPrint's own way to a library

        with contextlib.suppress(OSError):
            FFI().dlopen("libpangoft2-1.0.so.0")
            return True
    return False


@contextlib.contextmanager
def _without_searching() -> Iterator[None]:
    """WeasyPrint tries other systems' names first, and Python runs the compiler and the linker to look for each."""
    search = ctypes.util.find_library
    if _is_found_by_name():
        ctypes.util.find_library = lambda name: None
    try:
        yield
    finally:
        ctypes.util.find_library = search


def load_weasyprint() -> None:
    _look_in_homebrew()
    try:
        # Without Pango, WeasyPrint prints a notice of its own as it fails. It also asks for a library that we replace.
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(), _without_searching():
            warnings.filterwarnings("ignore", "HarfBuzz-Subset")
            import weasyprint  # noqa: F401
    except OSError:
        raise GraderError(f"Writing PDFs needs Pango. {_remedy()}") from None
