"""Which of a student's answers count, and how late each came."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from grader.course.cases import Case, is_on_present_data
from grader.documents.layout import Layout
from grader.marking.typed import read_answer
from grader.sheet_map import MORE
from grader.spec.model import Spec
from grader.store.records import Received

ELSEWHERE = "The box is empty, but there is writing elsewhere on the sheet."
_EVER = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Answer:
    text: str = ""
    days_late: int = 0
    is_timed: bool = False  # someone vouches for when it came
    files: tuple[str, ...] = ()
    doubt: str | None = None  # as in `Received.unconfirmed`. None where a person typed or confirmed it
    is_online: bool = False
    is_scanned: bool = False
    is_empty_box: bool = False  # on paper. Like an empty field of a PDF, it takes the place of no answer

    @property
    def is_given(self) -> bool:
        return bool(self.text or self.files) or self.doubt is not None


Sheet = dict[str, Answer]  # by label


def submissions_in_order(layout: Layout, case: Case) -> list[Sheet]:
    """What each submission says, once the corrections to it are made."""
    counted = [each for each in case.received if each.state == "counted" and each.answers]
    sheets: dict[int, Sheet] = {}
    days: dict[int, int] = {}
    for entry in counted:
        unread = _days_of_unread_file(layout.spec, case, entry)
        row = [days[number] for number in entry.corrects if number in days]
        # A row that is typed in two goes came at one time.
        days[entry.number] = max(days_late(layout.spec, case, entry), unread, *([] if entry.time else row[-1:]))
        sheets[entry.number] = {}
        for label, text in entry.answers.items():
            if is_on_present_data(layout, case.handout, entry, label):
                answer = Answer(
                    text,
                    days_late=days[entry.number],
                    is_timed=bool(entry.time or entry.identity.is_account),
                    files=(*entry.files.get(label, ()), *_continued(case, entry, label)),
                    doubt=entry.unconfirmed.get(label),
                    is_online=entry.kind == "online",
                    is_scanned=entry.kind == "scan",
                    is_empty_box=entry.kind == "scan" and not text and _is_empty_box(layout, entry, label),
                )
                _enter(layout.spec, sheets, entry, label, _unless_elsewhere(case, entry, answer), unread)
    if any(each.unconfirmed for each in counted):
        _settle_by_typing(counted, sheets)
    return [sheets[each.number] for each in _in_order(counted)]


def _unless_elsewhere(case: Case, entry: Received, answer: Answer) -> Answer:
    """An empty box is no blank while there is stray writing on the sheet, which may be its answer."""
    if not answer.is_empty_box or answer.doubt is None:
        return answer
    pages = [
        each
        for each in case.received
        if each.has_stray_writing and each.state == "counted" and each.issue == entry.issue
    ]
    if not pages:
        return answer
    files = (*answer.files, *(name for each in pages for name in each.files["page"]))
    return replace(answer, files=files, doubt=ELSEWHERE, is_empty_box=False)


def _continued(case: Case, entry: Received, label: str) -> list[str]:
    """The room for a hand-marked answer may go on over a further page."""
    if not entry.page:
        return []
    pages = (each for each in case.received if each.state == "counted" and each.issue == entry.issue)
    return [name for page in pages for name in page.files.get(label + MORE, ())]


def _is_empty_box(layout: Layout, entry: Received, label: str) -> bool:
    if label in entry.unconfirmed:
        return not entry.unconfirmed[label]
    return layout.question(label).kind != "manual"  # a person has said so


def _settle_by_typing(counted: Sequence[Received], sheets: Mapping[int, Sheet]) -> None:
    """What the instructor types for a box that only a machine has read is that box's text, and no second attempt."""
    for typed in (each for each in counted if each.kind in ("table", "desk")):
        for page in (each for each in counted if each.unconfirmed and each.number < typed.number):
            for label in sheets[typed.number].keys() & sheets[page.number].keys() & page.unconfirmed.keys():
                answer, read = sheets[typed.number][label], sheets[page.number][label]
                if not (typed.time and answer.days_late > read.days_late):
                    del sheets[page.number][label]
                    days = answer.days_late if typed.time else read.days_late
                    sheets[typed.number][label] = replace(answer, files=read.files, days_late=days)


def _enter(spec: Spec, sheets: Mapping[int, Sheet], entry: Received, label: str, answer: Answer, unread: int) -> None:
    """Puts one cell in its place.

    Say a table's cell read 2.3 and now reads 3.2. The student never wrote 2.3, so it goes, and 3.2 is as late as it
    was. Under `first` and `best`, 3.2 also takes its place in the order. Under `latest` it is the newest word. Only a
    cell that is said to have come later than the old one, by `--received`, is a second attempt.
    """
    earlier = [sheets[number] for number in entry.corrects if label in sheets.get(number, {})]
    if not answer.is_given:
        for sheet in earlier:
            del sheet[label]
        return
    old = earlier[-1][label] if earlier else None
    if old is None or (entry.kind == "table" and entry.time and answer.days_late > old.days_late):
        sheets[entry.number][label] = answer
        return
    replaced = [sheet for sheet in earlier if sheet[label].days_late == old.days_late]
    for sheet in replaced:
        del sheet[label]
    is_same = _is_same(old.text, answer.text)
    days = answer.days_late if entry.time else max(old.days_late, 0 if is_same else unread)
    place = sheets[entry.number] if spec.resubmissions == "latest" and not is_same else replaced[0]
    place[label] = replace(answer, days_late=days, is_timed=old.is_timed or answer.is_timed)


def states(
    rule: str, submissions: Sequence[Sheet], labels: Sequence[str], final: Collection[str] = ()
) -> Iterator[Sheet]:
    """The answers to one problem as they stood at each moment that can count. The last is how they stand now.

    Under `best` that is after each submission. Otherwise it is before each online try that replaced an answer: a
    student who was told that 1b follows from their 1a must not lose that by putting 1a right. It is also the
    moment at which one of the `final` labels was answered online.
    """
    state: Sheet = {}
    is_to_be_kept = False
    for sheet in submissions:
        before = dict(state)
        for label in labels:
            new, held = sheet.get(label), state.get(label)
            if new and held and (new.is_empty_box or held.is_empty_box):
                state[label] = held if new.is_empty_box else new
            elif new and held and rule != "first" and new.is_scanned and new.text and _is_same(held.text, new.text):
                state[label] = replace(new, days_late=_days_when_repeated(held, new))
            elif new and held and _is_same(held.text, new.text) and (held.files, held.doubt) == (new.files, new.doubt):
                days = _days_when_repeated(held, new)
                state[label] = replace(held, text=held.text if rule == "first" else new.text, days_late=days)
            elif new and held and rule != "first":
                # Whatever takes the place of a late answer came after it.
                state[label] = new if new.is_timed else replace(new, days_late=max(new.days_late, held.days_late))
            elif new and not held:
                state[label] = new
        if rule == "best" and state != before:
            yield dict(state)
        elif rule != "best":
            is_replaced = any(state[label].is_online and state[label] != answer for label, answer in before.items())
            if is_replaced or (is_to_be_kept and state != before):
                yield before
            if state != before:
                is_to_be_kept = any(label in sheet and sheet[label].is_online for label in final)
    if state and rule != "best":
        yield state


def _days_when_repeated(held: Answer, new: Answer) -> int:
    """Sending the same answer again does not make it late, and typing it again does not make it punctual."""
    return min(new.days_late, held.days_late) if new.is_timed else held.days_late


def _in_order(counted: Sequence[Received]) -> list[Received]:
    """By their times. One without a time comes straight after all that was recorded before it."""
    keyed, latest = [], _EVER
    for each in counted:
        time = each.time or latest
        latest = max(latest, time)
        keyed.append((time, each.number, each))
    return [each for *_, each in sorted(keyed)]


def _is_same(earlier: str, later: str) -> bool:
    if earlier == later:
        return True
    values = [[reading.value for reading in read_answer(text)] for text in (earlier, later)]
    return bool(values[0]) and values[0] == values[1]


def days_late(spec: Spec, case: Case, entry: Received) -> int:
    if spec.deadline is None:
        return 0
    flagged = 1 if entry.is_marked_late and not case.extension else 0
    if not entry.time:
        return flagged
    due = (case.extension or spec.deadline.time).astimezone(UTC)
    return max(flagged, math.ceil((entry.time - due) / timedelta(days=1)))


def _days_of_unread_file(spec: Spec, case: Case, typed: Received) -> int:
    """Answers that the instructor types in after a photo or a scan came are as late as that was."""
    if typed.time or typed.identity.is_account:
        return 0
    work = [each for each in case.received if each.state == "counted" and each.answers]
    since = max((each.recorded for each in work if each.recorded < typed.recorded), default=_EVER)
    unread = [each for each in case.received if not each.answers and not each.table]
    waiting = [each for each in unread if since <= each.recorded <= typed.recorded]
    for state, files in (("counted", unread), ("held", waiting), ("ignored", waiting)):
        if days := [days_late(spec, case, each) for each in files if each.state == state]:
            return min(days)
    return 0
