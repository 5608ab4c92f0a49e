"""Statistics worksheets with their own data for each student, worked keys and fair marking.

Everything that the commands do is here. Each name loads on first use, so that importing stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.api.building import Built, build, make_up
    from grader.api.catalog import phrases_of, problems, solver_summaries
    from grader.api.checking import ProblemCheck, check
    from grader.api.decisions import assign, excuse, extend, override, release, rule, sat
    from grader.api.exporting import Exported, export
    from grader.api.grading import grade
    from grader.api.history import log, undo
    from grader.api.links import relink
    from grader.api.one_student import result, submit
    from grader.api.sending import Mailing, send
    from grader.api.solving import Solved, preview, solve
    from grader.api.starting import demo, init
    from grader.documents.results import Grades, LogEntry, Mark, ReviewItem, StudentResult
    from grader.errors import GraderError
    from grader.exchange.mail import Server
    from grader.people import Student
    from grader.spec.schema import json_schema
    from grader.spec.source import SpecError

_HOMES = {
    "api.building": "Built build make_up",
    "api.catalog": "phrases_of problems solver_summaries",
    "api.checking": "ProblemCheck check",
    "api.decisions": "assign excuse extend override release rule sat",
    "api.exporting": "Exported export",
    "api.grading": "grade",
    "documents.results": "Grades LogEntry Mark ReviewItem StudentResult",
    "api.history": "log undo",
    "api.links": "relink",
    "api.one_student": "result submit",
    "api.sending": "Mailing send",
    "api.solving": "Solved preview solve",
    "api.starting": "demo init",
    "errors": "GraderError",
    "exchange.mail": "Server",
    "people": "Student",
    "spec.schema": "json_schema",
    "spec.source": "SpecError",
}

__all__ = [
    "Built",
    "Exported",
    "GraderError",
    "Grades",
    "LogEntry",
    "Mailing",
    "Mark",
    "ProblemCheck",
    "ReviewItem",
    "Server",
    "Solved",
    "SpecError",
    "Student",
    "StudentResult",
    "assign",
    "build",
    "check",
    "demo",
    "excuse",
    "export",
    "extend",
    "grade",
    "init",
    "json_schema",
    "log",
    "make_up",
    "override",
    "phrases_of",
    "preview",
    "problems",
    "release",
    "relink",
    "result",
    "rule",
    "sat",
    "send",
    "solve",
    "solver_summaries",
    "submit",
    "undo",
]

if not TYPE_CHECKING:

    def __getattr__(name):
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"grader.{module}"), name)
        raise AttributeError(f"module 'grader' has no attribute '{name}'")

    def __dir__():
        return __all__
