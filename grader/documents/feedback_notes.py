"""Which of a student's marks call for a worked solution, and what is said of lateness."""

import re
from collections.abc import Sequence
from dataclasses import replace

from grader.documents.results import Mark
from grader.phrases import Phrases


def is_missed(mark: Mark) -> bool:
    """Points lost only to lateness, or to an earlier slip that was rightly carried on, leave nothing to learn."""
    return not mark.review and mark.points < mark.max_points and mark.verdict not in ("correct", "follow_through")


def lateness_apart(marks: Sequence[Mark], say: Phrases) -> tuple[list[Mark], list[str]]:
    """The marks without the remark on lateness that ends their notes, and each such remark once."""
    with_penalty = re.escape(say("Handed in late: {share}% is taken off.")).replace(r"\{share\}", "[0-9.,]+")
    remark = re.compile(f"(?:{re.escape(say('Handed in late.'))}|{with_penalty})$")
    labels: dict[str, list[str]] = {}
    shortened = []
    for mark in marks:
        if found := remark.search(mark.note):
            labels.setdefault(found[0], []).append(mark.label)
            mark = replace(mark, note=mark.note[: found.start()].strip())
        shortened.append(mark)
    answered = [mark.label for mark in marks if mark.submitted]
    notices = [
        text if late == answered else say("{remark} This applies to {labels}.", remark=text, labels=", ".join(late))
        for text, late in labels.items()
    ]
    return shortened, notices
