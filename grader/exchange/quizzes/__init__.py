"""Online quizzes, one module a format. Each turns a Quiz into a file's bytes and notes on what was lost."""

from collections.abc import Callable

from grader.exchange.quizzes.canvas_qti import canvas_qti
from grader.exchange.quizzes.model import Quiz
from grader.exchange.quizzes.moodle_xml import moodle_xml

WRITERS: dict[str, Callable[[Quiz], tuple[bytes, list[str]]]] = {
    "moodle-xml": moodle_xml,
    "canvas-qti": canvas_qti,
}
