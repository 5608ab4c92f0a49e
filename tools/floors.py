"""Installs grader with the oldest version of each dependency that it allows, and runs the demo."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
UV = [sys.executable, "-m", "uv", "--quiet", "--system-certs"]

with tempfile.TemporaryDirectory() as scratch:
    home = Path(scratch, "environment")
    programs = home / ("Scripts" if os.name == "nt" else "bin")
    for command in (
        [*UV, "venv", "--python", sys.executable, home],
        [*UV, "pip", "install", "--python", home, "--resolution", "lowest-direct", f"{ROOT}[scan]"],
        [programs / "grader", "demo"],
        # Own distributions need SymPy, which the demo does not load.
        [programs / "grader", "check", ROOT / "problem_sets" / "07-own-densities.yaml"],
    ):
        subprocess.run(command, cwd=scratch, check=True)
