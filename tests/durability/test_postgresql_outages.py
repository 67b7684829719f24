"""The server restarts, crashes, fills up or turns read-only under a store that stays open."""

import random
import threading
from contextlib import suppress

import pytest
from sqlalchemy import event

from memory_manager import StoreUnavailable
from tests.durability.contents import after_a_failover, texts
from tests.durability.workers import PATIENCE


@pytest.fixture
def database(own_postgres):
    with own_postgres.empty_database() as url:
        yield url


def test_while_the_server_is_down_calls_fail_clearly_and_afterwards_the_first_one_works(own_postgres, dana):
    seats = dana.remember("Northfield Dental has 25 seats")
    own_postgres.stop()
    try:
        for call in (lambda: dana.remember("Refused"), lambda: dana.recall("seats")):
            with pytest.raises(StoreUnavailable, match="connection"):
                call()
    finally:
        own_postgres.start()

    dana.remember("Written")
    assert texts(dana) == [seats.text, "Written"]


def test_a_crash_under_busy_writers_loses_nothing_that_was_acknowledged(own_postgres, store):
    stop, progress = threading.Event(), threading.Semaphore(0)
    acknowledged = {name: [] for name in "abc"}

    def write(name):
        for number in range(10**6):
            with suppress(StoreUnavailable):
                pair = store.as_user(name).remember_many([f"Left {name}{number}", f"Right {name}{number}"])
                acknowledged[name] += (memory.text for memory in pair)
                progress.release()
            if stop.wait(0.01):
                return

    threads = [threading.Thread(target=write, args=[name]) for name in acknowledged]
    for thread in threads:
        thread.start()
    try:
        assert all(progress.acquire(timeout=PATIENCE) for _ in range(6))
        own_postgres.stop("immediate")
        while progress.acquire(blocking=False):
            pass
        own_postgres.start()
        assert all(progress.acquire(timeout=PATIENCE) for _ in range(6))
    finally:
        stop.set()
        for thread in threads:
            thread.join()

    for name, written in acknowledged.items():
        stored = texts(store.as_user(name))
        assert set(stored) >= set(written)
        lefts = {text.split()[1] for text in stored if text.startswith("Left")}
        assert lefts == {text.split()[1] for text in stored if text.startswith("Right")}


def test_a_connection_lost_at_the_commit_says_that_the_outcome_is_unknown(own_postgres, store, dana):
    engine = store._core.database._engine

    def cut(_connection, cursor, statement, *_):
        if statement == "COMMIT":
            own_postgres.execute(f"SELECT pg_terminate_backend({cursor.connection.info.backend_pid}, 60000)")

    event.listen(engine, "before_cursor_execute", cut)
    with pytest.raises(StoreUnavailable, match="may or may not"):
        dana.remember("Safe to repeat")
    event.remove(engine, "before_cursor_execute", cut)

    dana.remember("Safe to repeat")
    assert texts(dana) == ["Safe to repeat"]


def test_after_a_failover_to_a_standby_that_was_behind_search_follows_the_database(own_postgres, open_store):
    dana = after_a_failover(own_postgres, open_store)

    assert texts(dana) == ["Replicated", "Written after the failover"]


def test_a_full_disk_refuses_writes_whole_and_reads_go_on(own_postgres, dana):
    chance, acknowledged = random.Random(1), []
    own_postgres.stop()
    own_postgres.start(largest_file=1_200_000)
    try:
        with pytest.raises(StoreUnavailable, match=r"disk is full|could not extend file"):  # noqa: PT012
            for _ in range(100):
                facts = [chance.randbytes(9_000).hex() for _ in range(10)]
                acknowledged += (memory.text for memory in dana.remember_many(facts))
        assert texts(dana) == sorted(acknowledged)
    finally:
        own_postgres.stop()
        own_postgres.start()

    dana.remember_many(facts)
    assert texts(dana) == sorted([*acknowledged, *facts])


def test_a_read_only_server_can_be_searched_and_takes_writes_again_once_it_is_writable(
    own_postgres, open_store
):
    seats = open_store().as_user("dana").remember("Northfield Dental has 25 seats")
    own_postgres.execute("ALTER ROLE test SET default_transaction_read_only = on")
    try:
        dana = open_store().as_user("dana")
        assert dana.recall("Northfield Dental seats")[0].memory.id == seats.id
        with pytest.raises(StoreUnavailable, match="read-only"):
            dana.remember("Refused")
        assert texts(dana) == [seats.text]
    finally:
        own_postgres.execute("BEGIN READ WRITE; ALTER ROLE test RESET ALL; COMMIT")

    dana.remember("Written")
    assert texts(dana) == [seats.text, "Written"]
