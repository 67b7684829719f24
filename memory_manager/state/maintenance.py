"""The store's maintenance, as a Reflex lifespan task."""

import asyncio
from datetime import timedelta

from memory_manager import InvalidInput, MemoryStore
from memory_manager.state.kit.failures import report


async def run_maintenance(*, store: MemoryStore, every: timedelta = timedelta(minutes=5)) -> None:
    """For `app.register_lifespan_task(run_maintenance, store=store)`. Every worker may run it at once."""
    if not isinstance(every, timedelta) or every <= timedelta(0):
        raise InvalidInput("every must be a timedelta above zero.")
    while True:
        try:
            await asyncio.to_thread(store.maintain)
        except Exception as error:
            report(error)
        await asyncio.sleep(every.total_seconds())
