"""results.json. All of it is plain text, since Gradescope's default would show a student's answer as HTML."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from grader.exchange.gradescope.metadata import History

_FAULT = (
    "NOT MARKED: the autograder failed. This is a fault on our side, and it is not a zero. "
    "Please tell your instructor, who can run it again on this upload."
)


@dataclass(frozen=True)
class Published:
    """A part that students see once grades are published. Until then, having one also hides the total."""

    name: str
    text: str
    points: Decimal | None = None  # None where it has none yet
    most: Decimal | None = None


def results_json(score: Decimal, text: str, parts: Sequence[Published], history: History) -> bytes:
    """`text` is all that the student sees at once."""
    assert parts, "without one the total would be visible"
    return _dumped(text, history, score=score, tests=list(map(_test, parts)))


def fault_json(history: History | None = None) -> bytes:
    """It has no score, so Gradescope reports an error of the autograder and enters no zero."""
    return _dumped(_FAULT, history)


def _test(part: Published) -> dict[str, Any]:
    test = {"name": part.name, "name_format": "text", "output": part.text, "output_format": "text"}
    points = {} if part.points is None else {"score": part.points, "max_score": part.most}
    return {**test, **points, "visibility": "after_published"}


def _dumped(text: str, history: History | None, **more: object) -> bytes:
    extra = {"extra_data": history.as_extra_data()} if history else {}
    results = {**more, "output": text, "output_format": "text", "stdout_visibility": "hidden", **extra}
    return json.dumps(results, indent=1, default=float).encode()
