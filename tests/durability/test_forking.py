"""Reflex imports the app, and with it the store, and then forks its workers."""

import os
import signal
import threading

import pytest

from memory_manager import HashedEmbedder, MemoryStore, StoreUnavailable
from tests.durability.contents import is_postgresql, texts
from tests.durability.workers import FORK, PATIENCE, Worker, in_processes


def test_workers_forked_from_a_used_store_share_nothing_but_the_database(dana):
    dana.remember_many(f"Account a{number} is open" for number in range(600))
    dana.recall("account")

    def work(number):
        memory = dana.remember(f"Worker w{number} started")
        return dana.recall(f"Worker w{number} started", k=1)[0].memory.id == memory.id

    assert in_processes(4, work) == [True] * 4
    dana.remember("The parent still writes")
    assert dana.count() == 605


def test_a_fork_while_other_threads_write_leaves_the_child_a_working_store(dana):
    stop, written = threading.Event(), []

    def write(name):
        while not stop.is_set():
            written.append(dana.remember(f"Thread {name}{len(written)}").text)

    threads = [threading.Thread(target=write, args=[name]) for name in "ab"]
    for thread in threads:
        thread.start()
    try:
        children = [Worker(lambda n=n: dana.remember(f"Child c{n}").text).result() for n in range(6)]
    finally:
        stop.set()
        for thread in threads:
            thread.join()

    assert written
    assert texts(dana) == sorted({*written, *children})


def test_a_childs_writes_survive_the_parent_closing_the_store(open_store):
    store = open_store()
    dana = store.as_user("dana")
    dana.remember("From the parent")
    turn = FORK.Barrier(2, timeout=PATIENCE)

    def work():
        dana.remember("Before the parent closed")
        turn.wait()
        turn.wait()
        dana.remember("Once the parent had closed")

    child = Worker(work)
    turn.wait()
    store.close()
    turn.wait()
    child.result()

    assert len(texts(open_store().as_user("dana"))) == 3


def test_a_child_forked_inside_an_open_read_refuses_sqlite_and_does_not_risk_the_file(database, dana):
    dana.remember_many(["One", "Two"])
    reading = dana.dossiers()
    next(reading)

    def work():
        if is_postgresql(database):
            return dana.remember("Three")
        with pytest.raises(StoreUnavailable, match="forked in the middle"):
            dana.remember("Three")
        with pytest.raises(StoreUnavailable, match="forked in the middle"):
            MemoryStore(database, HashedEmbedder())
        return None

    Worker(work).result()

    assert [dossier.memory.text for dossier in reading] == ["Two"]


def test_an_orphaned_child_does_not_keep_its_dead_parents_write_lock(tmp_path):
    store = MemoryStore(tmp_path / "memory.db", HashedEmbedder(), timeout=10)
    listening, telling = FORK.Pipe(duplex=False)

    def die_while_writing():
        with store._core.database.writing():
            if os.fork() == 0:
                telling.send(os.getpid())
                signal.alarm(PATIENCE)
            signal.pause()

    parent = Worker(die_while_writing)
    orphan = listening.recv()
    try:
        parent.kill()
        store.as_user("dana").remember("Written after the crash")
    finally:
        os.kill(orphan, signal.SIGKILL)

    assert texts(store.as_user("dana")) == ["Written after the crash"]
