"""Telling next week's spec from this one under a new title."""

import re
from difflib import SequenceMatcher

from grader.commands import command
from grader.course.assignment import Assignment
from grader.course.seeds import private_seed
from grader.errors import GraderError
from grader.exchange.sources import Sources
from grader.store.records import Delivery, Release

_ALIKE = 0.7  # how much of a title stays when a typo in it is mended


def refuse_another_assignment(assignment: Assignment, sources: Sources, is_copy: bool, *options: object) -> None:
    """It would get this one's data, whose solutions may be out, and its scores. `options` are those of the build."""
    store = assignment.store
    if not store.fact("spec") or (old := assignment.layout.spec.title) == (new := sources.spec.title):
        return
    is_another = (
        sources.main != assignment.sources.main
        or re.findall(r"\d+", old) != re.findall(r"\d+", new)
        or SequenceMatcher(None, old.casefold(), new.casefold()).ratio() < _ALIKE
    )
    is_in_use = any((assignment.received(), store.all(Release), store.all(Delivery)))
    if not (is_copy or (is_another and is_in_use)):
        return
    path = sources.folder / sources.main if sources.folder else sources.main
    retitle = command("build", path, "--out", assignment.name, *options, "--retitle")
    seed = ", and give it another seed or none" if private_seed(sources.spec) else ""
    raise GraderError(
        f"{assignment.name} {'is a copy of the folder of' if is_copy else 'holds'} '{old}', so '{new}' would get its "
        f"data and any scores. Another homework needs a folder of its own: build it with a new --out{seed}. If it is "
        f"the same one under a new title, run {retitle}"
    )
