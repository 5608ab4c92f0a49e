"""The autograder's zip. It carries this very program, which no package index has under its name."""

import io
import sys
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from grader.exchange.gradescope.results import fault_json
from grader.resources import PROBLEM_SETS, TEMPLATES

FROZEN = "frozen.db"
# What reading a spec, reading an upload and marking import. A test runs the autograder with these alone.
NEEDED = (
    "babel",
    "charset-normalizer",
    "dateparser",
    "gmpy2",
    "pikepdf",
    "pydantic",
    "pypdfium2",
    "python-calamine",
    "pyyaml",
    "tzdata",
)
_DISTRIBUTION = "stats-grader"
_PACKAGE = Path(__file__).parents[2]
_SCRIPTS = ("setup.sh", "run_autograder")
_UNIX, _PROGRAM, _PLAIN_FILE = 3, 0o100755, 0o100644


def autograder_zip(frozen: bytes) -> bytes:
    """Python and each dependency have the versions that are installed here, so that both places mark alike."""
    # Reading as text turns the line endings of a checkout on Windows into those that Bash needs.
    files = {name: (TEMPLATES / "gradescope" / name).read_text("utf-8").encode() for name in (*_SCRIPTS, "README.txt")}
    files["python-version"] = f"{sys.version_info.major}.{sys.version_info.minor}\n".encode()
    files["requirements.txt"] = "".join(f"{name}=={metadata.version(name)}\n" for name in NEEDED).encode()
    files |= {"fault.json": fault_json(), FROZEN: frozen, **dict(_program())}
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = _UNIX, (_PROGRAM if name in _SCRIPTS else _PLAIN_FILE) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def _program() -> Iterator[tuple[str, bytes]]:
    """Laid out as an installed wheel is, whether or not this is a checkout."""
    for folder, pattern, home in (
        (_PACKAGE, "*.py", ""),
        (TEMPLATES, "*", "templates/"),
        (PROBLEM_SETS, "*", "problem_sets/"),
    ):
        for path in sorted(filter(Path.is_file, folder.rglob(pattern))):
            yield f"lib/grader/{home}{path.relative_to(folder).as_posix()}", path.read_bytes()
    installed = metadata.distribution(_DISTRIBUTION)
    home = f"lib/{_DISTRIBUTION.replace('-', '_')}-{installed.version}.dist-info"
    yield f"{home}/METADATA", (installed.read_text("METADATA") or installed.read_text("PKG-INFO") or "").encode()
