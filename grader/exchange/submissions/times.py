"""Timestamps as forms and spreadsheets write them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from typing import Any

from grader.exchange.submissions.model import DateOrder, ReadOptions

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?!\d)")
# A date cell that lost its format: days since the epoch of spreadsheets.
_SERIAL = re.compile(r"[45]\d{4}(?:[.,]\d+)?")
_SERIAL_EPOCH = datetime(1899, 12, 30)
_CLOCK = re.compile(
    r"(?:[T,\s]+(\d\d?)[:.](\d\d)(?:[:.](\d\d)(?:[.,](\d{1,6})\d*)?)?\s*(?:([AP])\.?M\.?|Uhr\b|h\b)?)?", re.I
)
_ANY_CLOCK = re.compile(r"(?<![\d:+−])\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s*(?:[ap]\.?m\b\.?|uhr\b|h\b))?", re.I)
_SPACED_HALF_OF_DAY = re.compile(r"\b([ap])\.\s+m\.", re.I)
_YEAR = re.compile(r"(?<![\d.])20[2-9]\d(?!\d)")
_OFFSET = re.compile(r"(?:GMT|UTC)?\s*([-+−])(\d\d?):?(\d\d)?(?:\s*\(.*\))?")
# Abbreviations with several meanings (CST, IST, BST) are understood only as the assignment's own zone.
_ZONES_BY_HOURS_AHEAD = {
    -10: "HST",
    -9: "AKST",
    -8: "PST AKDT",
    -7: "MST PDT",
    -6: "MDT",
    -5: "EST CDT",
    -4: "EDT",
    0: "Z UTC GMT WET",
    1: "WEST CET",
    2: "CEST EET",
    3: "EEST",
    9: "JST",
    10: "AEST",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
_HOURS_AHEAD = {name: hours for hours, names in _ZONES_BY_HOURS_AHEAD.items() for name in names.split()}


class DoubtfulTimeError(ValueError):
    """The message completes "the time … "."""


def date_order(stamps: Iterable[str], given: DateOrder | None) -> DateOrder | None:
    """The order that a file's own dates prove, or else the one given."""
    pairs = [(int(date[1]), int(date[2])) for stamp in stamps if (date := _YEAR_LAST.match(stamp))]
    day_first, month_first = any(first > 12 for first, _ in pairs), any(second > 12 for _, second in pairs)
    if day_first != month_first:
        return "dmy" if day_first else "mdy"
    return given or ("dmy" if all(first == second for first, second in pairs) else None)


def looks_like_time(cell: str) -> bool:
    """A date of these years, which a date of birth is not."""
    if _YEAR_LAST.match(cell) and _ANY_CLOCK.search(cell):
        return True
    return bool(_YEAR.search(cell.replace(".", "-"))) and bool(
        _YEAR_FIRST.match(cell) or _YEAR_LAST.match(cell) or _ANY_CLOCK.search(cell)
    )


def is_date(cell: str) -> bool:
    """Of any year."""
    date = _YEAR_FIRST.match(cell) or _YEAR_LAST.match(cell)
    return bool(date and re.search(r"(?:19|20)\d\d", date[0]) and _CLOCK.fullmatch(cell[date.end() :]))


def are_clock_times(stamps: Sequence[str]) -> bool:
    """Mostly different times of day, as a form records them. A spreadsheet's plain date may come as midnight."""
    timed = {each for each in stamps if re.search(r"\d:\d\d|\s\d\d?\.\d\d(?:\.\d\d)?$", each)}
    return 2 * sum(not re.search(r"[T\s]0?0:00(?::00)?$", each) for each in timed) > len(stamps)


def may_be_late(stamp: str, order: DateOrder | None, options: ReadOptions) -> bool:
    """By any reading. One that cannot be read may be."""
    if options.due is None:
        return False
    orders: list[DateOrder] = [order] if order else ["dmy", "mdy"]
    times = [likeliest_time(stamp, each, options) for each in orders]
    return any(each is None or each > options.due for each in times)


def likeliest_time(stamp: str, order: DateOrder | None, options: ReadOptions) -> datetime | None:
    """Good enough to know a row again, and not to call it late."""
    try:
        return read_time(stamp, order or "dmy", replace(options, need_times=False))
    except DoubtfulTimeError:
        return None


def read_time(stamp: str, order: DateOrder | None, options: ReadOptions) -> datetime:
    if _SERIAL.fullmatch(stamp):
        seconds = round(float(stamp.replace(",", ".")) * 86_400)
        stamp = str(_SERIAL_EPOCH + timedelta(seconds=seconds))
    stamp = _SPACED_HALF_OF_DAY.sub(r"\1m", stamp[:200])
    try:
        moment, zone_name, language = _in_digits(stamp, order) or _in_words(stamp)
        moment = moment.replace(tzinfo=_zone(zone_name, moment, language, options))
        moment.astimezone(UTC)  # overflows at the ends of the calendar
    except DoubtfulTimeError:
        raise
    except (ValueError, OverflowError) as error:
        raise DoubtfulTimeError("is not understood. Write it like 2025-09-15 14:05") from error
    return moment


def _in_digits(stamp: str, order: DateOrder | None) -> tuple[datetime, str, str] | None:
    """The time on the clock, what follows it, and its language. The order of day and month is never guessed."""
    if date := _YEAR_FIRST.match(stamp):
        year, month, day = map(int, date.groups())
    elif date := _YEAR_LAST.match(stamp):
        if order is None:
            raise DoubtfulTimeError("may have its day or its month first")
        first, second, year = map(int, date.groups())
        month, day = (second, first) if order == "dmy" else (first, second)
        year += 2000 if year < 100 else 0
    else:
        return None
    rest = stamp[date.end() :]
    clock = _CLOCK.match(rest)
    assert clock  # every part of it is optional
    if not clock[0] and _ANY_CLOCK.search(rest):
        return _in_words(f"{year}-{month:02}-{day:02} {rest}")
    hour, minute, second = (int(part or 0) for part in clock.group(1, 2, 3))
    if clock[5]:
        hour = hour % 12 + (12 if clock[5].upper() == "P" else 0)
    moment = datetime(year, month, day, hour, minute, second, int((clock[4] or "").ljust(6, "0")))
    return moment, rest[clock.end() :].strip(), "en"


@lru_cache(maxsize=16)
def _in_words(stamp: str) -> tuple[datetime, str, str]:
    clock = _ANY_CLOCK.search(stamp)
    # The zone comes last. It is read here, as dateparser takes CST or IST for whichever it lists first.
    end = clock.end() if clock and _YEAR.search(stamp[: clock.start()].replace(".", "-")) else len(stamp)
    words = stamp[:end]
    is_year_first = bool(re.match(r"\d{4}", words))
    if not is_year_first and not re.search(r"[^\W\d]{3}", words):
        raise ValueError(stamp)
    found = _parser(is_year_first).get_date_data(words)
    if found.date_obj is None or found.date_obj.tzinfo:
        raise ValueError(stamp)
    return found.date_obj, stamp[end:].strip(), found.locale


@cache
def _parser(is_year_first: bool) -> Any:
    """One parser for a whole file, since it tries the last language first."""
    from dateparser.date import DateDataParser

    order = {"DATE_ORDER": "YMD"} if is_year_first else {}
    settings: Any = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], **order}
    return DateDataParser(settings=settings)


def _zone(name: str, moment: datetime, language: str, options: ReadOptions) -> tzinfo:
    text = name.upper()
    if offset := _OFFSET.fullmatch(text):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(ahead if offset[1] == "+" else -ahead)
    if options.zone and text in ("", options.zone.tzname(moment)):
        return options.zone
    if text in _HOURS_AHEAD:
        return timezone(timedelta(hours=_HOURS_AHEAD[text]))
    if re.search(r"\d", text):
        raise ValueError(text)
    if options.zone and name.casefold() == _long_name(moment.replace(tzinfo=options.zone), language).casefold():
        return options.zone
    if options.need_times:
        raise DoubtfulTimeError("has no time zone that is certain. Give `due` the zone that the form uses")
    return options.zone or UTC  # good enough to put one file's rows in order


def _long_name(moment: datetime, language: str) -> str:
    """Such as "Mitteleuropäische Normalzeit"."""
    from babel import localedata
    from babel.dates import get_timezone_name

    language = language.partition("-")[0]
    return get_timezone_name(moment, locale=language if localedata.exists(language) else "en")
