"""What `run_autograder` starts, with Gradescope's folder. With `--check`, it only tries whether marking works."""

import sys
import traceback
from importlib import import_module
from pathlib import Path

from grader.api.autograder.attempts import Attempts
from grader.api.autograder.frozen import thawed
from grader.api.autograder.marking import Run
from grader.course.assignment import now
from grader.course.keys import Keys
from grader.exchange.gradescope.archive import FROZEN
from grader.exchange.gradescope.metadata import History, Upload, read_metadata
from grader.exchange.gradescope.results import fault_json
from grader.files import replacing


def run(root: Path) -> None:
    history = None
    try:
        metadata = read_metadata((root / "submission_metadata.json").read_bytes())
        history = metadata.history
        with thawed((root / "source" / FROZEN).read_bytes()) as assignment:
            results = Run(assignment, metadata, print).results((root / "submission").resolve())
    except Exception:  # the earlier uploads are handed on, and this one uses no try
        traceback.print_exc()
        results = fault_json(history)
    with replacing(root / "results" / "results.json") as scratch:
        scratch.write_bytes(results)


def check(root: Path) -> None:
    """Marks one student's key."""
    import_module("grader.exchange.submissions.pdf")
    with thawed((root / "source" / FROZEN).read_bytes()) as assignment:
        student, handout = next(iter(assignment.handouts.items()))
        key = {label: text for label, text in Keys(assignment).of(student).items() if text}
        attempts = Attempts(assignment, student, History([Upload(now(), handout.code, key)]), None)
        marks = attempts.last_tries().values()
    if failed := [mark.label for mark in marks if mark.submitted and mark.verdict not in ("correct", "blank")]:
        sys.exit(f"The key to {', '.join(failed)} is not marked as correct here.")
    print("The autograder is ready.")


if __name__ == "__main__":
    (check if "--check" in sys.argv[2:] else run)(Path(sys.argv[1]))
