"""The store's maintenance, as a Reflex lifespan task."""

import asyncio
import contextlib
from datetime import timedelta

from memory_manager import InvalidInput, MemoryStore
from memory_manager.state.kit.failures import report

_sleeping: dict[asyncio.Event, MemoryStore] = {}


async def run_maintenance(*, store: MemoryStore, every: timedelta = timedelta(minutes=5)) -> None:
    """For `app.register_lifespan_task(run_maintenance, store=store)`. Every worker may run it at once."""
    if not isinstance(every, timedelta) or every <= timedelta(0):
        raise InvalidInput("every must be a timedelta above zero.")
    alarm = asyncio.Event()
    _sleeping[alarm] = store
    try:
        while True:
            alarm.clear()
            try:
                await asyncio.to_thread(store.maintain)
            except Exception as error:
                report(error)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(every.total_seconds()):
                    await alarm.wait()
    finally:
        del _sleeping[alarm]


def maintain_soon(store: MemoryStore) -> None:
    """Has `run_maintenance` go now, if this worker runs it. Call it on the event loop."""
    for alarm, its_store in _sleeping.items():
        if its_store is store:
            alarm.set()
