"""Deadlines."""

import re
from datetime import datetime, time, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from grader.errors import GraderError
from grader.formula.kinds import did_you_mean

_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)(?:[ T]+(\d\d?:\d\d(?::\d\d)?))? *(Z|[-+]\d\d:?\d\d)? *([A-Za-z_]+/\S+|UTC)?")


def read_zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        advice = did_you_mean(name, available_timezones()) or " Write one such as America/New_York."
        raise GraderError(f"there is no time zone '{name}'.{advice}") from None


def read_moment(text: str, zone: tzinfo | None) -> datetime | None:
    """The last instant of the day, minute or second that is written; None if it is no date with a zone."""
    found = _MOMENT.fullmatch(text.strip())
    if not found:
        return None
    day, clock, offset, named = found.groups("")
    clock = clock.zfill(8 if clock.count(":") == 2 else 5) if clock else "23:59"
    try:
        moment = datetime.fromisoformat(f"{day}T{clock}{':59' * (clock.count(':') == 1)}{offset}")
    except ValueError as error:
        raise GraderError(f"'{text}' is not a real date and time ({error}).") from None
    moment = moment.replace(microsecond=time.max.microsecond)
    zone = moment.tzinfo or (read_zone(named) if named else zone)
    return moment.replace(tzinfo=zone) if zone else None
