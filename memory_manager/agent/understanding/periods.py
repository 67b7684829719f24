"""The stretch of the past that words such as "yesterday" and "since March" name."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from memory_manager.agent.understanding.dates import MONTHS, WEEKDAYS
from memory_manager.agent.understanding.sentences import pattern
from memory_manager.search.conflicts.measures import NUMBERS

_COUNT = rf"\d{{1,3}}|(?:a )?(?:few|couple(?: of)?)|several|some|an?|{'|'.join(NUMBERS)}"
_UNIT = "minute|hour|day|week|fortnight|month|year"
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS)
_PART_OF_DAY = "morning|afternoon|evening|night"
_PERIOD = pattern(
    r"\b(?:(?P<lead>since|before|after|on|in|over|during|within|from|between|at) )?(?:earlier )?(?:"
    rf"(?P<day>(?:the )?day before yesterday|yesterday|today|tonight|this(?= (?:{_PART_OF_DAY})))"
    r"|(?P<night>last night)"
    r"|(?P<lately>recently|lately|the other day)"
    rf"|(?:(?:the|these) last|(?:the |this |these )?past|last(?= (?:{_COUNT}) ))"
    rf"(?: (?P<many>{_COUNT}))? (?P<span>{_UNIT})s?"
    r"|(?P<step>last|this|the(?= weekend)) (?P<unit>weekend|week|month|year)"
    rf"|(?P<count>{_COUNT}) (?P<ago>{_UNIT})s? (?:ago|back)"
    r"|(?P<iso>\d{4}-\d\d-\d\d)"
    rf"|(?:(?:{'|'.join(WEEKDAYS)}),? )?(?:last )?(?:(?:the )?(?P<date>\d\d?)(?:st|nd|rd|th)? (?:of )?)?"
    rf"(?P<month>{_MONTH})(?: (?P<date_after>\d\d?)(?:st|nd|rd|th)?\b)?(?:,? (?P<of_year>\d{{4}}))?"
    rf"|(?:last |this )?(?P<weekday>{'|'.join(WEEKDAYS)})"
    r"|(?<=in )(?P<year>20\d\d)"
    rf")(?: (?:{_PART_OF_DAY}))?\b(?:['’]s\b)?"
)
_DAY = timedelta(days=1)
_LATELY = timedelta(days=14)
_YEARS = range(1000, 9000)
_A_FEW = (1, 6)


class Period(NamedTuple):
    """From `since` up to `until`. None leaves that end open."""

    since: datetime | None
    until: datetime | None

    def holds(self, moment: datetime | None) -> bool:
        if moment is None:
            return False
        return (self.since is None or self.since <= moment) and (self.until is None or moment < self.until)


ANY_TIME = Period(None, None)


def period_in(text: str, now: datetime) -> tuple[Period | None, str]:
    """What it names, by the calendar of `now`'s time zone, and the text without those words."""
    named: list[Period] = []

    def take(found: re.Match[str]) -> str:
        said = {name: (words or "").lower() for name, words in found.groupdict().items()}
        try:
            since, until = _bounds(said, now)
        except (ValueError, OverflowError):
            return found[0]
        if since.year not in _YEARS or until.year not in _YEARS:
            return found[0]
        open_ended = {
            "since": Period(since, None),
            "after": Period(until, None),
            "before": Period(None, since),
        }
        named.append(open_ended.get(said["lead"], Period(since, until)))
        return ""

    rest = " ".join(_PERIOD.sub(take, text).split())
    starts, ends = [p.since for p in named if p.since], [p.until for p in named if p.until]
    if not named or (starts and ends and min(starts) > max(ends)):
        return None, text
    return Period(min(starts, default=None), max(ends, default=None)), rest


def without_periods(text: str) -> str:
    return _PERIOD.sub("", text)


def _bounds(said: dict[str, str], now: datetime) -> tuple[datetime, datetime]:
    """Raises ValueError for what only looks like a date."""
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    if said["day"]:
        start = today - _DAY * (("yesterday" in said["day"]) + ("before" in said["day"]))
    elif said["weekday"]:
        start = today - _DAY * ((now.weekday() - WEEKDAYS.index(said["weekday"].title())) % 7 or 7)
    elif said["iso"]:
        start = datetime.fromisoformat(said["iso"]).replace(tzinfo=now.tzinfo)
    elif said["night"]:
        return today - timedelta(hours=12), today + timedelta(hours=6)
    elif said["lately"]:
        return today - _LATELY, today + _DAY
    elif said["span"]:
        return now - _length(said["span"]) * _counts(said["many"] or "a")[1], today + _DAY
    elif said["ago"]:
        return _ago(said["ago"], _counts(said["count"]), now, today)
    elif said["step"]:
        return _calendar(said["unit"], today, back=said["step"] != "this")
    else:
        return _dated(said, today)
    return start, start + _DAY


def _counts(count: str) -> tuple[int, int]:
    """The least and the most that it may mean."""
    exact = int(count) if count.isdigit() else 1 if count in ("a", "an") else NUMBERS.get(count)
    return _A_FEW if exact is None else (exact, exact)


def _length(unit: str) -> timedelta:
    days = {
        "minute": 1 / 1440,
        "hour": 1 / 24,
        "day": 1,
        "week": 7,
        "fortnight": 14,
        "month": 31,
        "year": 365,
    }
    return timedelta(days[unit])


def _ago(unit: str, counts: tuple[int, int], now: datetime, today: datetime) -> tuple[datetime, datetime]:
    """Days are counted exactly. "Two weeks ago" is give or take half a week."""
    least, most = counts
    if unit == "day":
        return today - _DAY * most, today - _DAY * (least - 1)
    leeway = max(_length(unit) / 2, timedelta(minutes=15))
    return now - _length(unit) * most - leeway, now - _length(unit) * least + leeway


def _calendar(unit: str, today: datetime, *, back: bool) -> tuple[datetime, datetime]:
    monday = today - _DAY * today.weekday()
    if unit == "weekend":
        saturday = monday + _DAY * (5 if today.weekday() >= 5 and not back else -2)
        return saturday, saturday + 2 * _DAY
    start, length = {
        "week": (monday, relativedelta(weeks=1)),
        "month": (today.replace(day=1), relativedelta(months=1)),
        "year": (today.replace(month=1, day=1), relativedelta(years=1)),
    }[unit]
    return (start - length, start) if back else (start, start + length)


def _dated(said: dict[str, str], today: datetime) -> tuple[datetime, datetime]:
    """Without a year, the latest that has begun."""
    day, year = said["date"] or said["date_after"], said["year"] or said["of_year"]
    if not (day or year or said["lead"]):
        raise ValueError("May and April are names too.")
    month = [name[:3].lower() for name in MONTHS].index(said["month"][:3] or "jan") + 1
    ahead = (month, int(day or 1)) > (today.month, today.day)
    start = today.replace(year=int(year or today.year - ahead), month=month, day=int(day or 1))
    return start, start + (_DAY if day else relativedelta(months=1 if said["month"] else 12))
