"""Every check on a caller's input. A message names the argument and the cause, never the value."""

import math
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from itertools import islice
from typing import Any, TypeVar, get_args

from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.moments import NEVER, Period, to_moment
from memory_manager.domain.types import Source

MAX_TEXT = 20_000
MAX_NAME = 200
MAX_LABEL = 1_000
MAX_URL = 4_000
MAX_ITEMS = 500_000
_MAX_NUMBER = 2**31 - 1

T = TypeVar("T")


def string(value: object, what: str, limit: int | None) -> str:
    """Text that both databases can hold."""
    if not isinstance(value, str):
        raise InvalidInput(f"{what} must be a string, not {type(value).__name__}.")
    if limit is not None and len(value) > limit:
        raise InvalidInput(f"{what} is too long: {len(value):,} characters, and the limit is {limit:,}.")
    if "\0" in value:
        raise InvalidInput(f"{what} contains a NUL character.")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise InvalidInput(f"{what} is not valid Unicode: it contains a lone surrogate.") from None
    return value


def text(value: object, what: str = "text", limit: int = MAX_TEXT) -> str:
    """Words for a person to read: trimmed, and with something to see."""
    trimmed = string(value, what, limit).strip()
    if all(char.isspace() or unicodedata.category(char) in ("Cc", "Cf") for char in trimmed):
        raise InvalidInput(f"{what} is blank.")
    return trimmed


def category(value: object) -> str:
    return unicodedata.normalize("NFC", text(value, "category", MAX_NAME))


def identifier(value: object, what: str) -> str:
    """A name that is compared exactly, so it is never trimmed or folded."""
    name = string(value, what, MAX_NAME)
    if not name.strip():
        raise InvalidInput(f"{what} must be a non-empty string.")
    return name


def optional_identifier(value: object, what: str) -> str | None:
    return None if value is None else identifier(value, what)


def optional_string(value: object, what: str, limit: int) -> str | None:
    return None if value is None else string(value, what, limit).strip() or None


def moment(value: object, what: str) -> int:
    if not isinstance(value, datetime):
        raise InvalidInput(f"{what} must be a datetime, not {type(value).__name__}.")
    if value.utcoffset() is None:
        raise InvalidInput(f"{what} is a naive datetime: give it a time zone.")
    try:
        return to_moment(value.astimezone(UTC))
    except OverflowError:
        raise InvalidInput(f"{what} is out of range in UTC.") from None


def optional_moment(value: object, what: str) -> int | None:
    return None if value is None else moment(value, what)


def period(since: object, until: object) -> Period:
    start = -NEVER if since is None else moment(since, "since")
    end = NEVER if until is None else moment(until, "until")
    if start > end:
        raise InvalidInput("since is later than until.")
    return Period(start, end)


def flag(value: object, what: str) -> bool:
    if not isinstance(value, bool):
        raise InvalidInput(f"{what} must be True or False.")
    return value


def optional_flag(value: object, what: str) -> bool | None:
    return None if value is None else flag(value, what)


def ids(values: Iterable[object], what: str = "ids") -> list[str]:
    """Each once, in the order given."""
    return list(dict.fromkeys(identifier(value, f"An id in {what}") for value in several(values, what)))


def source(value: object, now: int) -> tuple[str, str | None, int]:
    """Its label, link and moment."""
    if value is None or isinstance(value, str):
        return optional_string(value, "source", MAX_LABEL) or "", None, now
    if not isinstance(value, Source):
        raise InvalidInput(f"source must be a string or a Source, not {type(value).__name__}.")
    return (
        string(value.label, "source.label", MAX_LABEL).strip(),
        optional_string(value.url, "source.url", MAX_URL),
        now if value.at is None else moment(value.at, "source.at"),
    )


def choice(value: T, what: str, literal: Any) -> T:
    options = get_args(literal)
    if value not in options:
        raise InvalidInput(f"{what} must be one of: {', '.join(options)}.")
    return value


def whole_number(value: object, what: str, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or value < least:
        raise InvalidInput(f"{what} must be a whole number, {least} or more.")
    return min(value, _MAX_NUMBER)


def score(value: Any, what: str) -> float:
    if (
        isinstance(value, bool | str)
        or not hasattr(value, "__float__")
        or math.isnan(value)
        or not 0 <= value <= 1
    ):
        raise InvalidInput(f"{what} must be a number from 0 to 1.")
    return float(value)


def several(values: Iterable[T], what: str) -> list[T]:
    """A collection, and not a string that would be taken letter by letter."""
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InvalidInput(f"{what} must be a list, not {type(values).__name__}.")
    items = list(islice(values, MAX_ITEMS + 1))
    if len(items) > MAX_ITEMS:
        raise InvalidInput(f"{what} is too long: the limit is {MAX_ITEMS:,} items.")
    return items
