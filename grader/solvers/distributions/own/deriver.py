"""The process in which SymPy works. One serves a whole spec, since starting it takes longer than most derivations."""

import json
import os
import subprocess
import sys
import threading
from contextlib import ExitStack
from dataclasses import asdict
from tempfile import TemporaryFile
from typing import IO, Self

from grader.solvers.distributions.own.density import Density
from grader.solvers.steps import SolveError

MAX_SECONDS = 90


class Deriver(ExitStack):
    """Use it in a `with`. The process starts only if there is something to derive."""

    _child: "subprocess.Popen[str] | None" = None
    _errors: IO[str]

    def __enter__(self) -> Self:
        return self

    def derive(self, density: Density, methods: tuple[str, ...]) -> str:
        """JSON of all that SymPy finds. It raises SolveError for what is not a distribution."""
        if density.known:
            density.check()
        child = self._child = self._child or self._started()
        assert child.stdin and child.stdout
        deadline = threading.Timer(MAX_SECONDS, child.kill)
        deadline.start()
        try:
            print(json.dumps([asdict(density.declaration), density.known, methods]), file=child.stdin, flush=True)
            findings = child.stdout.readline().strip()
            is_late = deadline.finished.is_set() or not deadline.is_alive()
        finally:
            deadline.cancel()
        if findings:
            return findings
        self._child = None
        if is_late:
            raise SolveError(
                density.key, f"its estimators were not derived in {MAX_SECONDS} seconds. Write it more simply"
            )
        self._errors.seek(0)
        raise RuntimeError(f"deriving the estimators of {density.declaration.name} failed:\n{self._errors.read()}")

    def _started(self) -> "subprocess.Popen[str]":
        self._errors = self.enter_context(TemporaryFile("w+", errors="replace"))  # noqa: SIM115
        search_path = os.pathsep.join(map(os.path.abspath, sys.path))
        child = subprocess.Popen(
            # With -P and our search path, the child imports just what this process would.
            [sys.executable, "-P", "-m", "grader.solvers.distributions.own"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
            env=os.environ | {"PYTHONPATH": search_path, "PYTHONHASHSEED": "0"},
        )
        self.enter_context(child)
        self.callback(child.kill)
        return child
