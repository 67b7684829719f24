"""Dates as files spell them. A date with no zone is in UTC, so a file reads the same on every machine."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Literal, NamedTuple, NoReturn

from dateutil import parser

from memory_manager.transfer.errors import ImportQuestion, UnreadableFile

DateOrder = Literal["dmy", "mdy", "ymd"]
_Numeric = tuple[int, str, re.Match[str]]

_LONGEST = 80
_RECENT_YEARS = range(20, 32)
_NO_DATE = re.compile(
    r"|[-–—?]+|n/?a|none|null|nan|nat|never|0|(date )?(unknown|unavailable|not available)|undated"
    r"|no (date|expiry|expiration)( \w+)?|unknown date|nie|unbekannt|なし|不明"
    r"|\\N|#N/A|0000-00-00(?:[ T]00:00:00)?|0001-01-01T00:00:00Z?",
    re.IGNORECASE,
)
_NO_END = re.compile(r"no|false|permanent|forever|indefinite(ly)?|nein|unbefristet|無期限", re.IGNORECASE)
# What says nothing about the moment: a weekday, and a zone's name beside its offset. Left in, the "GMT" of
# JavaScript's "GMT+0100 (Central European Time)" would make dateutil turn the sign round.
_REDUNDANT = re.compile(
    r"^(?:(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche"
    r"|lunes|martes|miercoles|jueves|viernes|sabado|domingo),? | ?\([月火水木金土日]\)|[月火水木金土日]曜日"
    r"|(?<=[\dZ])\[[\w/+-]+\]$|(?:GMT|UTC)(?=[+-]\d)| \(.*\)$",
    re.IGNORECASE,
)
_JAPANESE_CLOCK = re.compile(r"(\d{1,2})時(\d{1,2})分(?:(\d{1,2})秒)?")
_NUMERIC = re.compile(r"(\d{1,2}) ?([/.-]) ?(\d{1,2}) ?\2 ?(\d{4}|\d{2})(?!\d)(.*)")
_YEAR_FIRST = re.compile(r"(\d{4}) ?([/.年년-]) ?(\d{1,2}) ?[/.月월-] ?(\d{1,2})(?!\d)[日일.]?(.*)")
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?")
_YEAR_MONTH = re.compile(r"(\d{4})(?:[/-](\d{1,2}))?")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d{1,2})?")
_CLOCK = re.compile(r"\d:\d|\dT\d|\d ?[ap]\.?m\b", re.IGNORECASE)
_OTHER_CLOCK = re.compile(r"^(\d{1,2}) ?[.h] ?(\d\d)(?:\.(\d\d))?(?![\d.])")
_SPREADSHEET_DAY_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ZONE_HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONE_HOURS |= {"BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "JST": 9}


class _Words(parser.parserinfo):
    """Month names in Arabic and seven European languages, without their accents."""

    MONTHS = [  # noqa: RUF012
        tuple(names.split())  # type: ignore[misc]
        for names in (
            "jan january januar janner janvier janv enero ene gennaio gen janeiro januari يناير",
            "feb february februar fevrier fevr febrero febbraio fevereiro fev februari فبراير",
            "mar march marz mrz mars marzo marco maart mrt مارس",
            "apr april avril avr abril abr aprile ابريل",
            "may mai mayo maggio mag maio mei مايو",
            "jun june juni juin junio giugno giu junho يونيو",
            "jul july juli juillet juil julio luglio lug julho يوليو",
            "aug august aout agosto ago augustus اغسطس",
            "sep sept september septembre septiembre settembre setembro set سبتمبر",
            "oct october oktober okt octobre octubre ottobre ott outubro out اكتوبر",
            "nov november novembre noviembre novembro نوفمبر",
            "dec december dezember dez decembre diciembre dic dicembre dezembro ديسمبر",
        )
    ]
    JUMP = [*parser.parserinfo.JUMP, "de", "um", "uhr", "er"]  # noqa: RUF012

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year if century_specified or year >= 100 else year + (1900 if year >= 70 else 2000)


_PARSER = parser.parser(_Words())


def means_no_date(spelled: str) -> bool:
    return bool(_NO_DATE.fullmatch(spelled))


def means_no_expiry(spelled: str) -> bool:
    return means_no_date(spelled) or bool(_NO_END.fullmatch(spelled))


def looks_like_date(spelled: str) -> bool:
    """For telling a date from other words. A bare number is not taken for one."""
    if _NUMBER.fullmatch(spelled):
        return bool(re.fullmatch(r"(19|20)\d\d", spelled))
    return _read(spelled, "dmy") is not None or _read(spelled, "mdy") is not None


class Orders(NamedTuple):
    """Dates with dots, and those with slashes or hyphens, come from different hands and may differ."""

    dotted: DateOrder
    slashed: DateOrder

    def of(self, spelled: str) -> DateOrder:
        parts = self.dotted != self.slashed and _NUMERIC.fullmatch(_plain(spelled))
        return self.dotted if parts and parts[2] == "." else self.slashed


@dataclass
class _Evidence:
    """Among dates of one style, the first that proves each order, and the first that could be either."""

    proof: dict[DateOrder, tuple[int, str]] = field(default_factory=dict)
    doubtful: tuple[int, str] | None = None

    @property
    def order(self) -> DateOrder | None:
        return next(iter(self.proof), None)

    @property
    def unsettled(self) -> tuple[int, str] | None:
        return None if self.proof else self.doubtful


def settle_order(dates: Iterable[tuple[int, str]], chosen: DateOrder | None, unit: str) -> Orders:
    """Whether 03/04/2026 is in April or March: as the file's other dates of that style show, or as chosen."""
    numeric = [
        (row, spelled, parts) for row, spelled in dates if (parts := _NUMERIC.fullmatch(_plain(spelled)))
    ]
    if chosen == "ymd":
        for row, spelled, _ in numeric:
            if not _read(spelled, "ymd"):
                raise _does_not_fit(row, spelled, unit, chosen)
        return Orders("ymd", "ymd")
    if not chosen and _year_may_come_first(numeric):
        _ask(*numeric[0][:2], unit, "year")
    dotted, slashed = _evidence(numeric)
    if chosen and not (dotted.unsettled or slashed.unsettled):
        for style in (slashed, dotted):
            if against := style.proof.get("mdy" if chosen == "dmy" else "dmy"):
                raise _does_not_fit(*against, unit, chosen)
    for style in (slashed, dotted):
        if len(style.proof) == 2:
            (row, day_first), (other, month_first) = style.proof["dmy"], style.proof["mdy"]
            raise UnreadableFile(
                "bad_date",
                f"{unit} {row} puts the day first ({day_first}) and {unit.lower()} {other} the month "
                f"({month_first}). Write the dates one way.",
                max(row, other),
            )
    if slashed.unsettled:
        return Orders(dotted.order or "dmy", chosen or _ask(*slashed.unsettled, unit))
    # With dots the day comes first. But a German Excel turns an American 04/03 into 04.03 and leaves 03/25.
    if dotted.unsettled and slashed.order == "mdy":
        return Orders(chosen or _ask(*dotted.unsettled, unit), "mdy")
    return Orders(dotted.order or chosen or "dmy", slashed.order or "dmy")


def _year_may_come_first(dates: Sequence[_Numeric]) -> bool:
    """As in 26-03-04. Asked only if that gives likelier years: 25/03/26 is simply a day in March 2026."""
    firsts, lasts = ({int(parts[place]) for *_, parts in dates} for place in (1, 4))
    if not dates or not firsts.issubset(_RECENT_YEARS) or not all(_read(date[1], "ymd") for date in dates):
        return False
    return min(lasts) not in _RECENT_YEARS or max(lasts) - min(lasts) > max(max(firsts) - min(firsts), 2)


def _evidence(dates: Iterable[_Numeric]) -> tuple[_Evidence, _Evidence]:
    dotted, slashed = _Evidence(), _Evidence()
    for row, spelled, parts in dates:
        style = dotted if parts[2] == "." else slashed
        first, second = int(parts[1]), int(parts[3])
        if (first > 12) != (second > 12):
            style.proof.setdefault("dmy" if first > 12 else "mdy", (row, spelled))
        elif first != second and not style.doubtful and _read(spelled, "dmy") and _read(spelled, "mdy"):
            style.doubtful = row, spelled
    return dotted, slashed


def _does_not_fit(row: int, spelled: str, unit: str, order: DateOrder) -> UnreadableFile:
    return UnreadableFile("bad_date", f"{unit} {row}: {spelled} does not fit the date order {order}.", row)


def _ask(row: int, spelled: str, unit: str, rival: Literal["month", "year"] = "month") -> NoReturn:
    orders: tuple[DateOrder, ...] = ("dmy", "mdy" if rival == "month" else "ymd")
    raise ImportQuestion(
        "date_order",
        f"{unit} {row}: {spelled} could have the day or the {rival} first.",
        {order: when.isoformat() for order in orders if (when := learned_at(spelled, order))},
    )


def learned_at(spelled: str, order: DateOrder) -> datetime | None:
    """A bare day is taken at noon, which is the same day for nearly every viewer."""
    return _at(_read(spelled, order), time(12))


def expires_at(spelled: str, order: DateOrder) -> datetime | None:
    """An expiry date includes its day."""
    when = _read(spelled, order, whole=True)
    # An expiry of 31/12/99 stands for "never", and does not lie in the last century.
    if when and 1970 <= when.year < 2000 and str(when.year) not in spelled and not _NUMBER.fullmatch(spelled):
        when = when.replace(year=when.year + 100)
    return _at(when, time.max)


def _at(when: date | None, clock: time) -> datetime | None:
    return when if when is None or isinstance(when, datetime) else datetime.combine(when, clock, UTC)


def _plain(spelled: str) -> str:
    if not spelled.isascii():
        letters = unicodedata.normalize("NFKD", spelled[: _LONGEST + 1])
        kept = "".join(char for char in letters if unicodedata.category(char) not in ("Mn", "Cf"))
        spelled = unicodedata.normalize("NFC", re.sub("[‐-―−]", "-", kept))
    if len(spelled) > _LONGEST:
        return ""
    spelled = _JAPANESE_CLOCK.sub(_with_colons, spelled)
    return _REDUNDANT.sub("", spelled)


def _with_colons(clock: re.Match[str]) -> str:
    return ":".join(part.zfill(2) for part in clock.groups("0"))


def _read(spelled: str, order: DateOrder, *, whole: bool = False) -> date | None:
    try:
        when = _parse(_plain(spelled), order, whole)
        if isinstance(when, datetime):
            return when.replace(tzinfo=when.tzinfo or UTC).astimezone(UTC)
    except (ValueError, ArithmeticError):
        return None
    return when


def _parse(spelled: str, order: DateOrder, whole: bool) -> date | None:
    if parts := _YEAR_MONTH.fullmatch(spelled):
        return None if whole or int(parts[1]) < 1900 else date(int(parts[1]), int(parts[2] or 1), 1)
    if _NUMBER.fullmatch(spelled) and not re.fullmatch(r"(19|20|21)\d{6}", spelled):
        return _from_number(spelled)
    if parts := _ISO.fullmatch(spelled):
        # What most files hold, and far faster than dateutil.
        with suppress(ValueError):
            return (datetime if parts[1] else date).fromisoformat(spelled)
    if parts := _NUMERIC.fullmatch(spelled) or _YEAR_FIRST.fullmatch(spelled):
        return _from_digits(parts, order if parts.re is _NUMERIC else "ymd")
    return _from_words(spelled, whole)


def _from_number(spelled: str) -> date | None:
    number = float(spelled.replace(",", "."))
    if 20_000 <= number < 2_958_466:
        when = _SPREADSHEET_DAY_ZERO + timedelta(seconds=round(number * 86_400))
        return when.date() if number.is_integer() else when
    # Seconds, milliseconds, microseconds or nanoseconds since 1970.
    for per_second in (1, 10**3, 10**6, 10**9):
        if 10**8 <= number / per_second < 10**11:
            return _EPOCH + timedelta(seconds=number / per_second)
    return None


def _from_digits(parts: re.Match[str], order: DateOrder) -> date | None:
    clock = _OTHER_CLOCK.sub(_with_colons, parts[5].lstrip(" ,Tt"))
    when = _dateutil(f"{parts[1]}/{parts[3]}/{parts[4]} {clock}", order)
    # dateutil takes the order as a hint, and tries another where it does not fit.
    fits = when.day == int(parts.group(1, 3, 4)[order.index("d")])
    return when if fits and (isinstance(when, datetime) or not clock) else None


def _from_words(spelled: str, whole: bool) -> date | None:
    if not re.search(r"\d\d", spelled):
        return None
    order: DateOrder = "dmy" if re.match(r"\d\d?(?!\d)", spelled) else "mdy"
    early, late = _dateutil(spelled, order), _dateutil(spelled, order, datetime(1908, 3, 2, tzinfo=UTC))
    # What differs between the two readings came from the default and not from the file.
    if (early.year, early.month) != (late.year, late.month) or (whole and early.day != late.day):
        return None
    return early


@lru_cache(maxsize=4096)
def _dateutil(spelled: str, order: DateOrder, default: datetime = datetime(1904, 1, 1, tzinfo=UTC)) -> date:
    when = _PARSER.parse(spelled, default, dayfirst=order == "dmy", yearfirst=order == "ymd", tzinfos=_zone)
    return when if _CLOCK.search(spelled) else when.date()


def _zone(name: str | None, offset: int | None) -> tzinfo:
    if offset is None and name and name not in _ZONE_HOURS:
        raise ValueError("unknown time zone")
    return timezone(timedelta(seconds=_ZONE_HOURS.get(name or "", 0) * 3600 if offset is None else offset))
