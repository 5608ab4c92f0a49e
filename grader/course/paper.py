"""What a student's recorded pages say about each other: which are empty, and whether one is missing."""

from collections.abc import Sequence

from grader.documents.layout import Layout
from grader.sheet_map import MORE
from grader.store.records import Received

NO_BOXES = "page "  # with its number, this stands in for the labels of a page that has none
_NOTHING_WRITTEN = (
    "nothing is written on this student's sheet, so it may be a spare copy. Accepting it counts it as handed in"
)


def places_on(page: Received) -> set[str]:
    return page.files.keys() - {"page"} or {f"{NO_BOXES}{page.page}"}


def _empty_boxes(page: Received) -> set[str]:
    return {label for label, doubt in page.unconfirmed.items() if not doubt and not page.answers[label]}


def is_empty_page(entry: Received) -> bool:
    return bool(entry.page and entry.answers) and _empty_boxes(entry) == entry.answers.keys()


def has_answers_elsewhere(page: Received) -> bool:
    """A box that is empty or unread, or a hand-marked answer, may go on overleaf."""
    return not all(page.answers.values())


def doubt_about_paper(layout: Layout, entry: Received, work: Sequence[Received]) -> str:
    """Why a page that counts, or the remark that one is missing, needs a person.

    A missing page without boxes matters only while some box is empty, whose answer might be on it.
    """
    counted = [each for each in work if each.state == "counted" and each.issue >= entry.issue]
    answered = {label for each in counted for label in each.answers.keys() - _empty_boxes(each)}
    is_some_box_empty = any(_empty_boxes(each) - answered for each in counted)
    if entry.awaits:
        pages = [each for each in counted if each.page]
        awaited = set(entry.awaits).difference(*map(places_on, pages))
        typed = {label for each in counted if not each.page for label, text in each.answers.items() if text}
        asked = {*layout.labels.values(), "name", "id"} - typed
        matters = any(
            is_some_box_empty if label.startswith(NO_BOXES) else label.removesuffix(MORE) in asked for label in awaited
        )
        return entry.reason if matters and any(each.issue == entry.issue for each in pages) else ""
    boxed = [each for each in counted if each.answers]
    is_spare = entry in boxed[:1] and all(is_empty_page(each) and not each.decided_by for each in boxed)
    return _NOTHING_WRITTEN if is_spare else ""
