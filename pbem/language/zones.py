"""A time zone's stored name, its clock, and how it is shown.

A zone is stored by its IANA name. IANA has whole offsets, with the sign reversed: UTC+2 is
"Etc/GMT-2". It has none with minutes, so those are stored as they are shown: "UTC+5:30".
"""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from babel import Locale

_HOUR = timedelta(hours=1)
_WITH_MINUTES = re.compile(r"UTC([+-])(\d+):(\d\d)")


def at_offset(offset: timedelta) -> str:
    """Return the name to store for a zone that is always this far ahead of UTC."""
    if offset % _HOUR or not offset:
        return _offset_label(offset)
    return f"Etc/GMT{-offset // _HOUR:+}"


def clock(zone: str) -> tzinfo:
    if found := _WITH_MINUTES.fullmatch(zone):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3]))
        return timezone(offset if found[1] == "+" else -offset)
    return ZoneInfo(zone)


def label(zone: str) -> str:
    """Return the zone as a mail shows it, which can also be typed back."""
    if zone.startswith("Etc/"):
        return _offset_label(clock(zone).utcoffset(None) or timedelta())
    return zone


def city(zone: str, language: str) -> str:
    """Return the city that a zone is named after, in that language."""
    names = Locale(language).time_zones.get(zone, {})
    return str(names.get("city") or label(zone).rpartition("/")[2].replace("_", " "))


def abbreviation(moment: datetime) -> str:
    """Return what follows a time of day: "CEST", or "UTC+4" where the zone has no letters."""
    letters = moment.tzname() or ""
    return letters if letters.isalpha() else _offset_label(moment.utcoffset() or timedelta())


def _offset_label(offset: timedelta) -> str:
    if not offset:
        return "UTC"
    hours, minutes = divmod(abs(offset) // timedelta(minutes=1), 60)
    return f"UTC{'-' if offset.days < 0 else '+'}{hours}" + (f":{minutes:02}" if minutes else "")
