"""One watcher serves every open component of a worker."""

import asyncio
import time

import pytest

from memory_manager import HashedEmbedder, MemoryStore, StoreUnavailable
from memory_manager.state.kit import watcher as watcher_module
from memory_manager.state.kit.watcher import Watch, Watcher


class CountingStore(MemoryStore):
    def __init__(self, path):
        super().__init__(path, HashedEmbedder())
        self.asked_about: list[int] = []
        self.down = False

    def revisions(self, handles):
        self.asked_about.append(len(handles))
        if self.down:
            raise StoreUnavailable("Down for the test.")
        return super().revisions(handles)


class Tabs:
    def __init__(self, store: CountingStore):
        self.store, self.watcher = store, Watcher()
        self.told: list[str] = []
        self.connected: set[str] = set()

    def open(self, user: str, *, seconds: float = 600) -> None:
        async def notify():
            if user == "broken":
                raise ConnectionError
            self.told.append(user)

        memories = self.store.as_user(user)
        self.connected.add(user)
        watch = Watch(
            memories=memories,
            revision=MemoryStore.revisions(self.store, [memories])[0],
            deadline=time.monotonic() + seconds,
            is_connected=lambda: user in self.connected,
            notify=notify,
        )
        self.watcher.add(user, watch)

    async def ticks(self, count: int) -> None:
        target = len(self.store.asked_about) + count
        await until(lambda: len(self.store.asked_about) >= target)


async def until(condition) -> None:
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.005)


@pytest.fixture
def tabs(tmp_path, monkeypatch):
    monkeypatch.setattr(watcher_module, "POLL_SECONDS", 0.005)
    with CountingStore(tmp_path / "memory.db") as store:
        yield Tabs(store)


def test_two_hundred_panels_cost_one_query_a_tick_and_only_the_changed_one_is_told(tabs):
    async def scenario():
        for number in range(200):
            tabs.open(f"person-{number}")
        await tabs.ticks(3)
        assert (tabs.told, set(tabs.store.asked_about)) == ([], {200})
        tabs.store.as_user("person-7").remember("Kite & Co is billed in GBP")
        await tabs.ticks(4)
        assert tabs.told == ["person-7"]

    asyncio.run(scenario())


def test_the_task_ends_with_the_last_tab_and_starts_again_with_the_next(tabs):
    async def scenario():
        tabs.open("dana")
        await tabs.ticks(1)
        tabs.connected.clear()
        await until(lambda: not tabs.watcher.running)
        tabs.open("sam", seconds=0)
        await until(lambda: tabs.told)
        assert tabs.told == ["sam"]

    asyncio.run(scenario())


def test_an_outage_or_a_broken_socket_does_not_end_the_watch(tabs):
    async def scenario():
        tabs.open("broken", seconds=0)
        tabs.open("dana")
        tabs.store.down = True
        tabs.store.as_user("dana").remember("Kite & Co is billed in GBP")
        await tabs.ticks(3)
        assert tabs.told == []
        tabs.store.down = False
        await until(lambda: tabs.told)
        assert tabs.told == ["dana"]

    asyncio.run(scenario())
