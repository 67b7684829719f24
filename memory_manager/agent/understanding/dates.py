"""Putting dates in place of words such as "tomorrow", so that a fact stays true."""

import re
from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta

from memory_manager.agent.understanding.sentences import masked, pattern
from memory_manager.search.conflicts.measures import NUMBERS

# Spelled out, because strftime follows the host's locale and these go into English sentences.
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905

_DAYS = {
    "day before yesterday": -2,
    "day after tomorrow": 2,
    "yesterday": -1,
    "last night": -1,
    "tomorrow": 1,
}
_STEPS = {"last": -1, "this": 0, "next": 1}
_COUNT = rf"\d{{1,3}}|an?|{'|'.join(NUMBERS)}"
_RELATIVE = pattern(
    r"(?P<lead>\b(?:on|by|until|till|since|from|for|before|after|of|to|about|around) "
    r"|\bthe (?=last|next))?\b(?:"
    r"(?P<day>(?:the )?day (?:before yesterday|after tomorrow)|yesterday|last night|tomorrow|today|tonight"
    r"|this (?:morning|afternoon|evening))"
    r"|(?P<step>last|this|next) (?P<period>weekend|week|month|year)"
    rf"|(?:(?P<which>last|this|next) )?(?P<weekday>{'|'.join(WEEKDAYS)})"
    rf"(?!,? (?:the )?\d+(?:st|nd|rd|th| \w+ \d{{4}}))"
    rf"|in (?P<ahead>{_COUNT}) (?P<later>day|week|month|year)s?"
    rf"|(?P<ago>{_COUNT}) (?P<earlier>day|week|month|year)s? ago"
    r")\b(?!['’]s)"
)
_WHILE = pattern(rf"(?:\b(?P<count>{_COUNT}) )?\b(?P<unit>hour|day(?=s)|week|fortnight|month)(?P<several>s)?")
_LASTS = pattern(
    rf"\b(?:for (?:the (?:next|coming) )?(?:(?:{_COUNT}|a few|a couple of) )?(?:day|week|fortnight|month)s?"
    rf"|(?:over|for) the weekend|this month|(?:till|until) next (?:{'|'.join(WEEKDAYS)}))"
    r"(?=[.!]*$|,| (?:while|so|and|then)\b)"
)
_STARTS = pattern(rf"\b(?:going|off to|next|from|(?:in|on) (?:\d|{'|'.join([*MONTHS, *WEEKDAYS])}))")
_PAST_OR_HABIT = pattern(r"\w{3}ed\b|\b(?:can|every|usually|once|wrote|ran|built|did|made|lost)\b")
_RECURS = pattern(r"\b(?:every|each|other|my|our|first|second|third|fourth|\d(?:st|nd|rd|th)) $")
_SHORTEST_DAY = timedelta(hours=8)


def while_in(state: str) -> str | None:
    """The words that say how long it will last: "for two months", but not "for two hours a day"."""
    found = _LASTS.search(state)
    starts_later = found and _STARTS.search(state[: found.start()])
    return found[0] if found and not starts_later else None


def end_of(period: str, now: datetime) -> datetime:
    """Of "today", "the next two hours" or "until Friday". Never so soon that the person is still at it."""
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
    named = [at for at, weekday in enumerate(WEEKDAYS) if weekday in period.title()]
    if named:
        return max(midnight + timedelta((named[0] - now.weekday()) % 7), now + _SHORTEST_DAY)
    if "weekend" in period.lower():
        return max(midnight + timedelta(6 - now.weekday()), now + _SHORTEST_DAY)
    if re.search(r"(?i)\b(?:this|the) month", period):
        return max((midnight - timedelta(1)).replace(day=1) + relativedelta(months=1), now + _SHORTEST_DAY)
    found = _WHILE.search(period)
    if found is None:
        return max(midnight + timedelta(days="tomorrow" in period.lower()), now + _SHORTEST_DAY)
    count = (found["count"] or "").lower()
    number = int(count) if count.isdigit() else NUMBERS.get(count, 3 if found["several"] else 1)
    hours = {"hour": 1, "day": 24, "week": 168, "fortnight": 336, "month": 744}[found["unit"].lower()]
    return now + max(timedelta(hours=number * hours), _SHORTEST_DAY)


def dated(text: str, now: datetime, *, upcoming: bool) -> str:
    """A bare weekday is a date only in what is `upcoming`: elsewhere it is a habit."""
    for found in reversed(list(_RELATIVE.finditer(masked(text)))):
        lead = found["lead"] or ""
        habit = _RECURS.search(text[max(0, found.start() - 7) : found.start()])
        if lead.lower() != "the " and not habit and (date := _date(found, now, upcoming)):
            is_subject = re.match(r" (?:is|was|has|will)\b", text[found.end() :]) and not found.start()
            lead = (
                "around "
                if lead.lower() in ("about ", "around ")
                else lead or ("" if is_subject else date[0])
            )
            text = f"{text[: found.start()]}{lead}{date[1]}{text[found.end() :]}"
    return text


def _day(moment: datetime) -> str:
    return f"{moment.day} {MONTHS[moment.month - 1]} {moment.year}"


def _named_day(moment: datetime) -> tuple[str, str]:
    return "on ", f"{WEEKDAYS[moment.weekday()]} {_day(moment)}"


def _date(found: re.Match[str], now: datetime, upcoming: bool) -> tuple[str, str] | None:
    """Its preposition, and the date."""
    said = {name: (words or "").lower() for name, words in found.groupdict().items()}
    if said["day"]:
        return _named_day(now + timedelta(_DAYS.get(said["day"].removeprefix("the "), 0)))
    if said["weekday"]:
        ahead = (WEEKDAYS.index(said["weekday"].title()) - now.weekday()) % 7
        days = {"last": ahead - 7, "next": ahead or 7}.get(said["which"], ahead)
        return _named_day(now + timedelta(days)) if upcoming or said["which"] else None
    if said["step"]:
        return _period(now, said["period"], _STEPS[said["step"]])
    count, unit = said["ahead"] or said["ago"], said["later"] or said["earlier"]
    number = int(count) if count.isdigit() else NUMBERS.get(count, 1)
    if said["ahead"] and not upcoming and _PAST_OR_HABIT.search(found.string):
        return None
    return _period(now, unit, number if said["ahead"] else -number)


def _period(now: datetime, unit: str, steps: int) -> tuple[str, str]:
    if unit == "day":
        return _named_day(now + timedelta(steps))
    if unit == "year":
        return "in ", str(now.year + steps)
    if unit == "month":
        then = now + relativedelta(months=steps)
        return "in ", f"{MONTHS[then.month - 1]} {then.year}"
    monday = now + timedelta(7 * steps - now.weekday())
    if unit == "week":
        return "in ", f"the week of {_day(monday)}"
    return "on ", f"the weekend of {_day(monday + timedelta(5))}"
