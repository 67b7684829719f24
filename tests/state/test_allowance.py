"""A handler's calls on the store end before Reflex's lock does."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from memory_manager import HashedEmbedder, StoreUnavailable
from memory_manager.service.runtime.handles import writing
from memory_manager.state.kit import allowance
from memory_manager.state.kit.allowance import Allowance
from tests.durability.contents import direct_connection, is_postgresql, texts


@pytest.fixture(autouse=True)
def config(monkeypatch):
    config = SimpleNamespace(redis_lock_expiration=400, redis_url=None)
    monkeypatch.setattr(allowance, "get_config", lambda: config)
    return config


def handle(work):
    return asyncio.run(asyncio.wait_for(work, 60))


def test_an_action_gives_up_on_another_writer_and_changes_nothing(open_store, database):
    dana = open_store(timeout=120).as_user("dana")
    with writing(dana), pytest.raises(StoreUnavailable, match="locked"):
        handle(Allowance().write(dana.remember, "Behind our own writer"))
    with direct_connection(database) as connection:
        connection.execute(
            "BEGIN; LOCK mm_memory IN EXCLUSIVE MODE" if is_postgresql(database) else "BEGIN IMMEDIATE"
        )
        with pytest.raises(StoreUnavailable, match="locked"):
            handle(Allowance().write(dana.remember, "Behind another program"))
        with ThreadPoolExecutor(1) as script:
            written = script.submit(dana.remember, "A script still waits")
            threading.Event().wait(0.4)
            connection.execute("ROLLBACK")
            written.result()
    assert texts(dana) == ["A script still waits"]


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_an_embedder_that_hangs_is_done_without_and_not_asked_again_meanwhile(open_store):
    answering, calls = threading.Event(), []

    class Hanging(HashedEmbedder):
        def embed(self, texts):
            calls.append(texts)
            answering.wait(120)
            return super().embed(texts)

    store = open_store(embedder=Hanging())
    dana = store.as_user("dana")
    try:
        handle(Allowance().write(dana.remember, "Likes tea"))
        assert len(handle(Allowance().write(dana.recall, "tea"))) == 1
        assert (calls, store.status().search) == ([["Likes tea"]], "keyword")
    finally:
        answering.set()
    assert (store.maintain().embedded, store.status().search) == (1, "hybrid")


@pytest.mark.parametrize("call", ["read", "write"])
def test_under_redis_work_that_never_ends_is_left_behind(config, call):
    config.redis_url, finished = "set", threading.Event()

    async def handler():
        try:
            await getattr(Allowance(), call)(finished.wait, 120)
        finally:
            finished.set()

    with pytest.raises(StoreUnavailable, match="Reflex's lock"):
        handle(handler())


def test_without_redis_long_work_is_finished_and_shown():
    async def handler():
        time = Allowance()
        await time.write(threading.Event().wait, 0.5)
        return await time.read(str, "rows")

    assert handle(handler()) == "rows"
