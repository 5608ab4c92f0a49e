"""Timestamps as forms and spreadsheets write them."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from grader.exchange.submissions.model import DateOrder, ReadOptions

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?!\d)")
# A date cell that lost its format: days since the epoch of spreadsheets.
_SERIAL = re.compile(r"[45]\d{4}(?:[.,]\d+)?")
_SERIAL_EPOCH = datetime(1899, 12, 30)
_CLOCK = re.compile(r"(?:[T,\s]+(\d\d?)[:.](\d\d)(?:[:.](\d\d)(?:[.,](\d{1,6})\d*)?)?\s*(?:([AP])\.?M\.?)?)?", re.I)
_START_OF_CLOCK = re.compile(r"[,\s]+(?:at\s+)?(?=\d\d?:\d\d)|$")
_OFFSET = re.compile(r"(?:GMT|UTC)?\s*([-+−])(\d\d?):?(\d\d)?")
# Abbreviations with several meanings (CST, IST, BST) are understood only as the assignment's own zone.
_HOURS_AHEAD = {
    "Z": 0, "UTC": 0, "GMT": 0, "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
    "AKST": -9, "AKDT": -8, "HST": -10, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3,
    "JST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip


class DoubtfulTimeError(ValueError):
    """The message completes "the time … "."""


def date_order(stamps: Iterable[str], given: DateOrder | None) -> DateOrder | None:
    """The order that a file's own dates prove, or else the one given."""
    pairs = [(int(date[1]), int(date[2])) for stamp in stamps if (date := _YEAR_LAST.match(stamp))]
    day_first, month_first = any(first > 12 for first, _ in pairs), any(second > 12 for _, second in pairs)
    if day_first != month_first:
        return "dmy" if day_first else "mdy"
    return given or ("dmy" if all(first == second for first, second in pairs) else None)


def read_time(stamp: str, order: DateOrder | None, options: ReadOptions) -> datetime:
    if _SERIAL.fullmatch(stamp):
        seconds = round(float(stamp.replace(",", ".")) * 86_400)
        stamp = str(_SERIAL_EPOCH + timedelta(seconds=seconds))
    try:
        year, month, day, rest = _date(stamp, order)
        clock = _CLOCK.match(rest)
        assert clock  # every part of it is optional
        hour, minute, second = (int(part or 0) for part in clock.group(1, 2, 3))
        if clock[5]:
            hour = hour % 12 + (12 if clock[5].upper() == "P" else 0)
        moment = datetime(year, month, day, hour, minute, second, int((clock[4] or "").ljust(6, "0")))
        moment = moment.replace(tzinfo=_zone(rest[clock.end() :].strip().upper(), moment, options))
        moment.astimezone(UTC)  # overflows at the ends of the calendar
    except DoubtfulTimeError:
        raise
    except (ValueError, OverflowError) as error:
        raise DoubtfulTimeError("is not understood. Write it like 2025-09-15 14:05") from error
    return moment


def _date(stamp: str, order: DateOrder | None) -> tuple[int, int, int, str]:
    if date := _YEAR_FIRST.match(stamp):
        return int(date[1]), int(date[2]), int(date[3]), stamp[date.end() :]
    if date := _YEAR_LAST.match(stamp):
        if order is None:
            raise DoubtfulTimeError("may have its day or its month first")
        first, second, year = map(int, date.groups())
        month, day = (second, first) if order == "dmy" else (first, second)
        return year + 2000 if year < 100 else year, month, day, stamp[date.end() :]
    from dateutil.parser import parse

    words, *clock = _START_OF_CLOCK.split(stamp[:100], maxsplit=1)
    # dateutil fills what is missing from the default, so a whole date is one that two defaults agree on.
    one, other = (parse(words, default=datetime(2000 + n, n, n), ignoretz=True) for n in (1, 3))
    if one != other or not re.search(r"[A-Za-z]{3}", words):
        raise ValueError(stamp)
    return one.year, one.month, one.day, f" {clock[0]}"


def _zone(text: str, moment: datetime, options: ReadOptions) -> tzinfo:
    if offset := _OFFSET.fullmatch(text):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(ahead if offset[1] == "+" else -ahead)
    if options.zone and text in ("", options.zone.tzname(moment)):
        return options.zone
    if text in _HOURS_AHEAD:
        return timezone(timedelta(hours=_HOURS_AHEAD[text]))
    if text and not text.isalpha():
        raise ValueError(text)
    if options.need_times:
        raise DoubtfulTimeError("has no time zone that is certain. Give `due` the zone that the form uses")
    return options.zone or UTC  # good enough to put one file's rows in order
