"""JSON Schema's `date-time` format, which is RFC 3339."""

import re
from datetime import date

# 2025-03-01T12:30:00.25+01:00
_DATE_TIME = re.compile(
    r"""
    (?P<year>\d{4}) - (?P<month>\d\d) - (?P<day>\d\d)
    [Tt]
    (?P<hour>[01]\d|2[0-3]) : (?P<minute>[0-5]\d) : (?P<second>[0-5]\d|60) (?:\.\d+)?
    (?: [Zz] | (?P<sign>[+-]) (?P<zone_hour>[01]\d|2[0-3]) : (?P<zone_minute>[0-5]\d) )
    """,
    re.ASCII | re.VERBOSE,
)
_MINUTES_IN_A_DAY = 24 * 60
# Python has no year 0. This one has the same calendar.
_LIKE_YEAR_ZERO = 2000


def is_date_time(text: str) -> bool:
    parts = _DATE_TIME.fullmatch(text)
    if not parts:
        return False
    year = int(parts["year"]) or _LIKE_YEAR_ZERO
    try:
        date(year, int(parts["month"]), int(parts["day"]))
    except ValueError:
        return False
    is_leap_second = parts["second"] == "60"
    return not is_leap_second or _is_last_minute_in_utc(parts)


def _is_last_minute_in_utc(parts: re.Match[str]) -> bool:
    minutes = _minutes(parts["hour"], parts["minute"])
    if parts["sign"] == "+":
        minutes -= _minutes(parts["zone_hour"], parts["zone_minute"])
    elif parts["sign"] == "-":
        minutes += _minutes(parts["zone_hour"], parts["zone_minute"])
    return (minutes + 1) % _MINUTES_IN_A_DAY == 0


def _minutes(hour: str, minute: str) -> int:
    return int(hour) * 60 + int(minute)
