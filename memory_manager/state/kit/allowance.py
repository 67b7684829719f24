"""A handler holds its tab's lock, which under Redis runs out. Its calls on the store must end before that."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from reflex_base.config import get_config

from memory_manager import StoreUnavailable
from memory_manager.domain import patience

T = TypeVar("T")

# Shares of the lock's life, which is 10 s unless the app has changed it.
_WAITING_TO_WRITE, _WRITING, _WAITING_TO_READ, _READING = 0.5, 0.7, 0.8, 0.9


class Allowance:
    """One handler's time: first for what it does, then for reading the result."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._life = get_config().redis_lock_expiration / 1000

    async def write(self, work: Callable[..., T], /, *args: Any, **kwargs: Any) -> T:
        """Its waits are cut short. Without Redis it is never left behind, as it may change the live state."""
        end = self._until(_WRITING) if get_config().redis_url else None
        return await _run(partial(work, *args, **kwargs), self._until(_WAITING_TO_WRITE), end)

    async def read(self, work: Callable[..., T], /, *args: Any) -> T:
        """One that is left behind goes on, so the index that it is building is there for the next."""
        # After long work without Redis, no lock has run out, and the result should still be shown.
        if not get_config().redis_url:
            self._started = time.monotonic()
        return await _run(partial(work, *args), self._until(_WAITING_TO_READ), self._until(_READING))

    def _until(self, share: float) -> float:
        return self._started + share * self._life - time.monotonic()


async def _run(work: Callable[[], T], waiting: float, end: float | None) -> T:
    with patience.within(waiting):
        try:
            return await asyncio.wait_for(asyncio.to_thread(work), end)
        except TimeoutError:
            raise StoreUnavailable("The store did not answer within the life of Reflex's lock.") from None
