"""One task in each worker tells open components when the store has changed under them."""

import asyncio
import contextlib
import contextvars
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass

from memory_manager import Memories, MemoryStore

POLL_SECONDS = 0.4


@dataclass(frozen=True, kw_only=True, eq=False)
class Watch:
    """A request to be told, once, that `revision` is out of date or that `deadline` (monotonic) has come."""

    memories: Memories | None
    revision: object
    deadline: float
    is_connected: Callable[[], bool]
    notify: Callable[[], Awaitable[None]]


class Watcher:
    """Asks each store once a tick about all its watchers, and runs only while there are any."""

    def __init__(self) -> None:
        self._watches: dict[Hashable, Watch] = {}
        self._task: asyncio.Task[None] | None = None
        self._hurry = asyncio.Event()

    @property
    def running(self) -> bool:
        return self._task is not None and not self._task.done()

    def add(self, key: Hashable, watch: Watch) -> None:
        self._watches[key] = watch
        if not self.running:
            self._hurry = asyncio.Event()
            # An empty context, so that the task does not keep the event that started it alive.
            self._task = asyncio.create_task(self._run(), context=contextvars.Context())

    def remove(self, key: Hashable) -> None:
        self._watches.pop(key, None)

    def check_now(self) -> None:
        self._hurry.set()

    async def _run(self) -> None:
        while self._watches:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._hurry.wait(), POLL_SECONDS)
            self._hurry.clear()
            self._watches = {key: watch for key, watch in self._watches.items() if watch.is_connected()}
            watched = dict(self._watches)
            changed = await asyncio.to_thread(_changed, list(watched.values()))
            now = time.monotonic()
            for key, watch in watched.items():
                if (watch in changed or watch.deadline <= now) and self._watches.get(key) is watch:
                    del self._watches[key]
                    # One broken socket must not end the watch for everyone else.
                    with contextlib.suppress(Exception):
                        await watch.notify()


def _changed(watches: list[Watch]) -> set[Watch]:
    by_store: defaultdict[MemoryStore, dict[Watch, Memories]] = defaultdict(dict)
    for watch in watches:
        if watch.memories is not None:
            by_store[watch.memories.store][watch] = watch.memories
    changed: set[Watch] = set()
    for store, handles in by_store.items():
        # A store that is down is reported by each component's own next read, at its deadline.
        with contextlib.suppress(Exception):
            revisions = store.revisions(list(handles.values()))
            changed.update(w for w, now in zip(handles, revisions, strict=True) if now != w.revision)
    return changed


watcher = Watcher()
