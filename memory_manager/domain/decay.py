"""How short-term memories fade, and how use holds them."""

import math

from memory_manager.domain.moments import DAY
from memory_manager.domain.record import Record
from memory_manager.domain.types import Lifetime, Scope

HALF_LIFE_DAYS: dict[Scope, int] = {"conversation": 2, "channel": 3, "workspace": 7, "account": 14}
FADING_BELOW = 0.5
FADED_BELOW = 0.1

_LENGTH: dict[Lifetime, int] = {"conversation": 0, "short": 1, "long": 2}


def half_life(lifetime: Lifetime, scope: Scope, uses: int, pinned: bool) -> float:
    """In microseconds; 0 for a memory that never fades. Each doubling of uses adds half the base again."""
    if lifetime != "short" or pinned:
        return 0.0
    return HALF_LIFE_DAYS[scope] * DAY * (1 + math.log2(1 + uses) / 2)


def strength(record: Record, now: int) -> float:
    """1 when just learned or used, falling towards 0."""
    half = half_life(record.lifetime, record.scope, record.uses, record.pinned)
    return float(0.5 ** (max(0, now - record.touched_at) / half)) if half else 1.0


def longer_life(first: Record, second: Record) -> tuple[Lifetime, int | None]:
    """The lifetime and expiry that one memory gets when it stands for both."""
    lifetime = max(first.lifetime, second.lifetime, key=_LENGTH.__getitem__)
    if first.expires_at is None or second.expires_at is None:
        return lifetime, None
    return lifetime, max(first.expires_at, second.expires_at)
