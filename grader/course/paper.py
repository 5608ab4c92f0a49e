"""What a student's recorded pages say about each other: which are empty, and whether one is missing."""

from collections.abc import Sequence

from grader.documents.layout import Layout
from grader.sheet_map import MORE
from grader.store.records import Received

NOTHING_WRITTEN = (
    "nothing is written on this student's sheet, so it may be a spare copy. Accepting it counts it as handed in"
)


def places_on(page: Received) -> set[str]:
    return page.files.keys() - {"page"}


def is_empty_page(entry: Received) -> bool:
    is_unanswered = all(not text and entry.unconfirmed.get(label) == "" for label, text in entry.answers.items())
    return bool(entry.page and entry.answers) and is_unanswered


def has_answers_elsewhere(page: Received) -> bool:
    """A box that is empty or unread, or a hand-marked answer, may go on overleaf."""
    return not all(page.answers.values())


def is_first_of_empty_sheet(entry: Received, work: Sequence[Received]) -> bool:
    if not is_empty_page(entry):
        return False
    counted = [each for each in work if each.state == "counted" and each.answers]
    return entry in counted[:1] and all(is_empty_page(each) and not each.decided_by for each in counted)


def is_still_missing(layout: Layout, remark: Received, work: Sequence[Received]) -> bool:
    """Some of the sheet counts, and an answer on this page has come neither on paper nor in any other way."""
    counted = [each for each in work if each.state == "counted" and each.issue >= remark.issue]
    here = {label for each in counted if each.page for label in places_on(each)}
    typed = {label for each in counted if not each.page for label, text in each.answers.items() if text}
    asked = {*layout.labels.values(), "name", "id"} - typed
    is_awaited = any(label not in here and label.removesuffix(MORE) in asked for label in remark.awaits)
    return is_awaited and any(each.page and each.issue == remark.issue for each in counted)
