"""Time inside the store is whole microseconds since the epoch: the same on every database, and quick."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)

DAY = 86_400_000_000
NEVER = 2**62


class Period(NamedTuple):
    """From `since` up to, but without, `until`."""

    since: int = -NEVER
    until: int = NEVER


ALWAYS = Period()


def to_moment(when: datetime) -> int:
    return (when - _EPOCH) // _MICROSECOND


def to_span(length: timedelta) -> int:
    return length // _MICROSECOND


def to_datetime(moment: int) -> datetime:
    return _EPOCH + timedelta(0, 0, moment)


def to_optional_datetime(moment: int | None) -> datetime | None:
    return None if moment is None else to_datetime(moment)
