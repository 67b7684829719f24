"""Work that takes too long to do under the tab's lock, and whose result only its owner may see."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from memory_manager import Memories
from memory_manager.state.kit.bound import BoundState
from memory_manager.state.kit.identity import person_of
from memory_manager.state.kit.watcher import watcher

T = TypeVar("T")

# Threads of their own, so that large imports neither starve the panel's reads nor all fill memory at once.
_WORKERS = ThreadPoolExecutor(max_workers=3, thread_name_prefix="memory-transfer")


class JobState(BoundState, mixin=True):
    """A bound state with at most one job whose result is still wanted."""

    _job: str = ""

    async def _asker(self) -> Memories | None:
        """Who sent this event, unless they are signed out or are not who the browser was showing."""
        shown_to = self._person
        try:
            memories = await self._identify()
        except Exception:
            return None
        if memories is None or shown_to != self._person:
            await self._show(memories)
            return None
        return memories

    def _begin_job(self) -> str:
        self._job = uuid.uuid4().hex
        return self._job


def in_background(work: Callable[[], T]) -> "asyncio.Future[T]":
    return asyncio.get_running_loop().run_in_executor(_WORKERS, work)


@asynccontextmanager
async def locked(proxy: Any) -> AsyncIterator[Any]:
    """The real state behind a background handler's `self`, whose type has the resolver."""
    async with proxy:
        yield proxy.__wrapped__


async def still_wanted(state: JobState, job: str, owner: Memories) -> bool:
    """Also brings the component up to date, since the job may have changed the store."""
    watcher.check_now()
    if state._job != job or person_of(await state._asker()) != person_of(owner):
        return False
    await state._show(owner)
    return True
