"""On PostgreSQL, one tenant's long write holds up nobody else. A wait of a second would be an error."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta

import pytest

from memory_manager import StoreUnavailable
from memory_manager.agent import Archivist
from memory_manager.service.conversations.reflections import Reflections
from memory_manager.service.facts import admission, corrections
from memory_manager.service.facts.drafts import draft_all
from memory_manager.service.facts.intake import intake
from memory_manager.storage import erasure, locks, records, turns
from tests.agent.chatting import Chat, visit
from tests.durability.contents import all_rows, direct_connection, texts
from tests.durability.workers import PATIENCE
from tests.service.test_embedders import Unreliable

pytestmark = pytest.mark.parametrize("database", ["postgresql"], indirect=True)


@pytest.fixture
def store(open_store):
    store = open_store(timeout=1)
    store.workspace("big").add_member("importer")
    for user in ("dana", "sam"):
        store.workspace("acme").add_member(user, teams=["sales"])
    yield store
    assert store.check() == []


@contextmanager
def importing(store, user="importer", workspace="big"):
    importer = store.as_user(user, workspace)
    drafts = draft_all(importer, ["The first of very many"])
    with intake(importer) as write:
        admission.offer(write, drafts)
        yield write


def until_someone_waits(database):
    with direct_connection(database) as connection:
        for _ in range(PATIENCE * 100):
            if connection.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone():
                return
            threading.Event().wait(0.01)
    pytest.fail("Nobody waited.")


def test_directory_changes_shared_conflicts_and_erasures_go_on(store, dana):
    sam = store.as_user("sam", "acme")
    with importing(store):
        dana.remember("Northfield Dental has 25 seats")
        shared = sam.remember("Northfield Dental has 40 seats", audience="org")
        assert len(dana.conflicts()) == 1
        dana.recall("seats", response_id="r1")
        store.workspace("acme").add_member("lee")
        store.workspace("acme").remove_member("lee")
        sam.erase(shared.id)
        assert store.erase_user("dana") == 1


def test_one_tenants_erasure_does_not_wait_for_anothers(store, dana):
    doomed = store.as_user("importer", "big").remember("Erased slowly")
    with importing(store) as write:
        erasure.erase_records(write.tx, write.actor, records.by_ids(write.tx, [doomed.id]), ())
        dana.erase(dana.remember("Erased meanwhile").id)
    assert texts(dana) == []


def test_reflection_goes_on_even_if_the_importer_is_in_its_log(store):
    archivist = Archivist(store, agent="helper", past_conversations=timedelta(days=30))
    Chat(archivist, store.as_user("importer", "shop")).say("Do you ship to Europe?")
    with importing(store, workspace="shop"):
        for number in range(3):
            visit(archivist, f"v{number}", "Do you ship to Europe?", "Yes. " * 700, workspace="shop")
        assert "europe" in archivist.living_memory("shop").text
        Reflections(store, "shop", "helper").reset()
        assert archivist.living_memory("shop").text == ""


def test_a_reflection_is_dropped_if_an_erasure_of_its_log_is_under_way(store, open_store, database):
    archivist = Archivist(store, agent="helper")
    Chat(archivist, store.as_user("importer", "shop")).say("Do you ship to Europe?")
    with direct_connection(database) as connection:
        connection.execute("UPDATE mm_turn SET reply = repeat('x', 10000)")
    reflections = Reflections(open_store(), "shop", "helper")
    log = reflections.take(10**9)
    with ThreadPoolExecutor() as threads:
        with importing(store) as write:
            turns.drop(write.tx, [log.turns[0].no])
            settled = threads.submit(reflections.settle, log, "From an erased turn", "model")
            until_someone_waits(database)
        assert (settled.result(), reflections.read().text) == (False, "")


def test_maintenance_does_everyone_elses_work_and_the_importers_next_time(store, open_store, clock):
    embedder = Unreliable()
    other = open_store(embedder=embedder, timeout=0.1)
    archivist = Archivist(other, agent="helper", past_conversations=timedelta(hours=1))
    for memories in (other.as_user("importer", "big"), other.as_user("dana", "acme")):
        embedder.fault = None
        Chat(archivist, memories).say("Any film tips?")
        memories.remember("The trial is running", expires_at=clock() + timedelta(hours=1))
        embedder.fault = "raises"
        other.as_user(memories.user, "elsewhere").remember("Likes tea")
    embedder.fault = None
    clock.advance(days=1)

    with importing(store):
        first = other.maintain()
        assert {row["person"] for row in all_rows(store)["mm_quote"] if row["text"]} == {"importer"}
    second = other.maintain()

    assert (first.pruned, first.embedded, second.pruned, second.embedded) == (1, 1, 1, 1)
    assert not any(row["text"] for row in all_rows(store)["mm_quote"])


def test_a_write_does_not_wait_to_clear_someone_elses_marker(store, dana):
    fact = store.as_user("importer", "big").remember("Has 25 seats")
    dana.remember("Northfield Dental has 25 seats")
    with importing(store) as write:
        corrections.edit(write, fact.id, "Has 40 seats")
        dana.remember("Northfield Dental has 40 seats")
        assert len(dana.conflicts()) == 1


@pytest.mark.parametrize("most_locks", [1_000, 1])
def test_an_erasure_that_must_wait_for_a_reader_lets_others_past(
    store, open_store, dana, database, monkeypatch, most_locks
):
    monkeypatch.setattr(locks, "_MOST", most_locks)
    store.as_user("sam", "acme").remember("Renewals close on Fridays", audience="org")
    store.workspace("acme").add_member("importer")
    for reader in (dana, store.as_user("importer", "acme")):
        assert reader.recall("renewals", response_id="r1")
    with ThreadPoolExecutor() as threads:
        with importing(store):
            with pytest.raises(StoreUnavailable, match="locked by another writer"):
                open_store(timeout=0.1).erase_user("sam")
            erased = threads.submit(open_store().erase_user, "sam")
            until_someone_waits(database)
            dana.remember("Written meanwhile")
            assert not erased.done()
        assert erased.result() == 1
