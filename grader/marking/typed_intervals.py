"""Reading an interval as people type it, and as software prints it. What is in doubt is not read."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import product

from grader.formula.parser import NUMBER
from grader.marking import pasted
from grader.marking.characters import MAX_LENGTH
from grader.marking.typed import Reading, read_answer

_MAX_PASTED = 2000
_VALUE = rf"[-+]?{NUMBER}"
_TWO = rf"({_VALUE}) ({_VALUE})"
_PRINTED = (
    re.compile(rf".*\bpercent confidence interval: {_TWO}(?: sample estimates:.*)?"),  # R's tests
    re.compile(rf'\[1\] {_TWO}(?: attr\(,"conf\.level"\) \[1\] {NUMBER})?'),
    re.compile(rf"{NUMBER} ?% {NUMBER} ?% (?:[^\s\d+-]\S* )?{_TWO}"),  # confint, with one row
    re.compile(rf"fit lwr upr \d+ {_VALUE} {_TWO}"),  # predict
    re.compile(rf"(?:lwr upr|lower upper) {_TWO}"),
)
_CALLED = re.compile(r"^(?:c|(?:np\.)?array|ConfidenceInterval)(?=\()")
_NAMED = re.compile(r"^(?:the )?(?:\d\d(?:[.,]\d)? ?% ?)?(?:[CP]\.?I\.?|(?:confidence |prediction )?interval) ?", re.I)
_LABELLED = re.compile(r"(.*?) ?(?:=|:|∈|\\in\b|\bis\b) ?(.+)")
_BRACKETED = re.compile(r"[(\[\]{](.+)[)\]\[}]([^\d()\[\]]*)")
_MARGIN = re.compile(r" ?(?:±|\+ ?/? ?-|\\pm(?![a-z])) ?")
# What stands between the limits. A later kind counts only where no earlier one gives two numbers.
_BETWEEN = [
    re.compile(pattern)
    for pattern in (
        r" ?; ?",
        r",? (?:to|and) | ?\.\.+ ?",
        r" ?<=? ?[^\W\d][^<>]{0,20}<=? ?| ?<=? ?\\[^<>]{1,20}<=? ?",
        r" ?, ",
        r" ?,",
        r" - |(?<=[\d%])- ?",
        r" ",
    )
]


@dataclass(frozen=True, slots=True)
class Limits:
    low: Reading
    high: Reading
    has_margin: bool = False  # it was typed as a centre and a margin, each of which may be rounded


def read_interval(text: str, unit_asked: str = "", names: Collection[str] = (), comma: bool = False) -> list[Limits]:
    """Every way to read it: none if it is unreadable."""
    if len(text) > _MAX_PASTED:
        return []
    text = pasted.cleaned(text)
    if printed := next(filter(None, (pattern.fullmatch(text) for pattern in _PRINTED)), None):
        text, comma = f"{printed[1]}; {printed[2]}", False
    return _Reader(unit_asked, names, comma).after_labels(text.rstrip(". ")) if len(text) <= MAX_LENGTH else []


@dataclass(frozen=True)
class _Reader:
    unit_asked: str
    names: Collection[str]
    comma: bool

    def after_labels(self, text: str) -> list[Limits]:
        """In `95% CI: 2.3 ± 1.1 = (1.2, 3.4)` the last part is the answer."""
        text = _NAMED.sub("", text)
        labelled = _LABELLED.fullmatch(text)
        is_dropped = labelled and (pasted.is_label(labelled[1]) or _MARGIN.search(labelled[1]))
        if labelled and is_dropped and (found := self.after_labels(labelled[2])):
            return found
        return self._unlabelled(text)

    def _unlabelled(self, text: str) -> list[Limits]:
        if re.fullmatch(r"[-+]?\d+,\d+", text):  # one number, as likely as two
            return []
        text, suffix = re.sub(r"^(?:between|from) ", "", _CALLED.sub("", text), flags=re.I), ""
        while not (found := self._inside(text, suffix)) and (bracketed := _BRACKETED.fullmatch(text)):
            text, suffix = bracketed[1].strip(), bracketed[2] + suffix
        return found

    def _inside(self, text: str, suffix: str) -> list[Limits]:
        if _MARGIN.search(text):
            return [_around(*pair) for pair in self._pairs(_MARGIN, text, suffix) if pair[1].value >= 0]
        for between in _BETWEEN:
            if pairs := list(self._pairs(between, text, suffix)):
                return [Limits(a, b) if a.value <= b.value else Limits(b, a) for a, b in pairs]
        return []

    def _pairs(self, between: re.Pattern[str], text: str, suffix: str) -> Iterator[tuple[Reading, Reading]]:
        for found in between.finditer(text):
            first, second = text[: found.start()] + suffix, text[found.end() :] + suffix
            firsts = self._number(first)
            if second.endswith("%") and not first.endswith("%"):  # 12 to 15%, but also 0.45 ± 3%
                firsts = self._number(f"{first}%") + (firsts if between is _MARGIN else [])
            yield from product(dict.fromkeys(firsts), self._number(second))

    def _number(self, text: str) -> list[Reading]:
        return read_answer(text.strip(), self.unit_asked, self.names, self.comma)


def _around(centre: Reading, margin: Reading) -> Limits:
    places = None if centre.places is None or margin.places is None else max(centre.places, margin.places)
    significant = min(centre.significant, margin.significant)
    low, high = (Reading(centre.value + sign * margin.value, places, significant) for sign in (-1, 1))
    return Limits(low, high, has_margin=True)
