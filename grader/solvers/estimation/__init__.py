"""Maximum likelihood and the method of moments."""

from grader.solvers.steps import Request
from grader.working.graph import Working

OPTIONS = ("freq", "level", "divisor")


def add(working: Working, request: Request) -> dict[str, str]:
    raise NotImplementedError
