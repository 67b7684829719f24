"""Someone else holds the database."""

import threading

import pytest

from memory_manager import HashedEmbedder, MemoryStore, StoreUnavailable
from memory_manager.service.runtime.handles import writing
from tests.durability.contents import direct_connection, is_postgresql, texts
from tests.durability.workers import FORK, PATIENCE, Worker


def refused_but_readable(dana):
    with pytest.raises(StoreUnavailable, match="locked by another writer"):
        dana.remember("Refused")
    return texts(dana) == ["Before"]


def test_while_another_program_holds_the_lock_writes_time_out_and_reads_go_on(database, open_store):
    dana = open_store(timeout=0.2).as_user("dana")
    dana.remember("Before")
    with direct_connection(database) as connection:
        postgresql = is_postgresql(database)
        connection.execute("BEGIN; LOCK mm_memory IN EXCLUSIVE MODE" if postgresql else "BEGIN IMMEDIATE")
        assert refused_but_readable(dana)
        connection.execute("ROLLBACK")

    dana.remember("Written")
    assert texts(dana) == ["Before", "Written"]


def test_a_worker_that_hangs_while_writing_holds_up_only_writers_and_only_until_it_dies(open_store):
    open_store().as_user("dana").remember("Before")
    holding = FORK.Event()

    def hang():
        with open_store()._core.database.writing(alone=True):
            holding.set()
            threading.Event().wait(PATIENCE)

    worker = Worker(hang)
    try:
        assert holding.wait(PATIENCE)
        assert refused_but_readable(open_store(timeout=0.2).as_user("dana"))
    finally:
        worker.kill()

    assert open_store().as_user("dana").remember("Written").text == "Written"


def test_an_erasure_that_waits_for_a_long_export_does_not_hold_up_other_writers(tmp_path):
    with MemoryStore(tmp_path / "memory.db", HashedEmbedder(), timeout=PATIENCE) as store:
        dana, sam = store.as_user("dana"), store.as_user("sam")
        secret, _ = dana.remember_many(["Zanzibar", "Another fact"])
        export = dana.dossiers()
        next(export)
        erasing = threading.Thread(target=dana.erase, args=[secret.id])
        erasing.start()
        while dana.count() == 2:
            erasing.join(0.01)
        for number in range(4):
            sam.remember(f"Written meanwhile m{number}")
        assert erasing.is_alive()

        export.close()
        erasing.join()
        assert sam.count() == 4
    assert not any(b"Zanzibar" in file.read_bytes() for file in tmp_path.iterdir())


def test_on_postgresql_a_private_conflict_does_not_wait_for_someone_elses_long_write(postgres):
    with postgres.empty_database() as url, MemoryStore(url, HashedEmbedder(), timeout=0.2) as store:
        dana = store.as_user("dana")
        dana.remember("Northfield Dental has 25 seats")
        with writing(store.as_user("sam")):
            dana.remember("Northfield Dental has 40 seats")
            assert [pair.reason for pair in dana.conflicts()] == ["number"]


def test_on_postgresql_a_leaver_takes_back_uses_of_shared_facts_only_between_members_writes(postgres):
    with postgres.empty_database() as url, MemoryStore(url, HashedEmbedder(), timeout=0.2) as store:
        dana, sam = store.as_user("dana"), store.as_user("sam")
        for user in ("dana", "sam"):
            store.workspace().add_member(user)
        fact = sam.remember("Renewals close on Fridays", audience="org")
        dana.recall("renewals", response_id="r1")
        store.workspace().remove_member("dana")
        with writing(sam):
            store.as_user("visitor").discard_trail("r1")
            with pytest.raises(StoreUnavailable, match="locked by another writer"):
                dana.discard_trail("r1")
        dana.discard_trail("r1")
        assert sam.get(fact.id).uses == 0
