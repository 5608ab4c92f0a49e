"""From a fresh clone: `python3 tools/dev.py demo`, `test`, `lint`, `benchmark`, `serving` or `scans`.

Each installs what it needs in .venv, at the versions in requirements.lock. `lock` writes that file anew, and `floors`
runs the demo on the oldest versions that pyproject.toml allows.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
LOCK = "requirements.lock"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

UV = ["-m", "uv", "--quiet", "--system-certs"]
LOCKING = ["--extra", "dev", "--universal", "--python-version", "3.11", "--no-header", "--no-annotate"]

# What each task installs, and what it then runs with that Python.
TASKS = {
    "demo": (".[scan]", [["-m", "grader", "demo"]]),
    "test": (".[dev]", [["-m", "pytest", "-n", "auto"]]),
    "lint": (
        ".[dev]",
        [["-m", "ruff", "check"], ["-m", "ruff", "format", "--check"], ["-m", "mypy", "--strict", "grader"]],
    ),
    "benchmark": (".", [["benchmark/run.py"]]),
    "serving": (".", [["benchmark/serving.py"]]),
    "scans": (".[scan]", [["benchmark/scans.py"]]),
    "lock": (".[dev]", [[*UV, "pip", "compile", "pyproject.toml", *LOCKING, "--output-file", LOCK]]),
    "floors": (".[dev]", [["tools/floors.py"]]),
}


def run(*arguments: str) -> None:
    if status := subprocess.call([PYTHON, *arguments], cwd=ROOT):
        sys.exit(status)


def install(requirement: str) -> None:
    listed = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", LOCK))
    wanted = hashlib.sha256(requirement.encode() + listed).hexdigest()
    receipt = ENVIRONMENT / f"installed-{wanted[:12]}"
    if not receipt.exists():
        print("Installing into .venv ...", flush=True)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        run("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-c", LOCK, "--editable", requirement)
        receipt.touch()


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("grader needs Python 3.11 or later.")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    requirement, commands = TASKS[sys.argv[1]]
    install(requirement)
    for command in commands:
        run(*command, *sys.argv[2:])


if __name__ == "__main__":
    main()
