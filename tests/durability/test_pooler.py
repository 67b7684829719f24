"""Through PgBouncer in transaction mode, where each transaction may get another server connection."""

import psycopg
import pytest

from memory_manager.agent import Archivist
from tests.agent.chatting import Chat
from tests.durability.contents import after_a_failover, texts
from tests.durability.workers import in_threads
from tests.servers import pgbouncer


@pytest.fixture
def database(own_postgres):
    with pgbouncer(own_postgres) as url:
        yield url


def test_every_call_works_with_more_threads_than_connections(store, database):
    archivist = Archivist(store, agent="helper", past_conversations=True)

    def work(number):
        store.workspace(f"w{number % 2}").add_member(f"u{number}")
        me = store.as_user(f"u{number}", f"w{number % 2}")
        facts = [me.remember(f"Fact f{n}") for n in range(8)]
        assert all(me.recall(fact.text, response_id=fact.id) for fact in facts)
        Chat(archivist, me).say("Remember that I live in Lisbon")
        me.erase(facts[0].id)
        store.maintain()
        return me.count(), store.erase_user(me.user)

    assert in_threads(6, work) == [(8, 8)] * 6

    with psycopg.connect(database, autocommit=True, prepare_threshold=None) as neighbour:
        for _ in range(3):
            assert neighbour.execute("SELECT name FROM pg_settings WHERE source = 'session'").fetchall() == []
            assert neighbour.execute("SELECT 1 FROM pg_prepared_statements").fetchall() == []


def test_a_failover_behind_the_pooler_is_noticed(own_postgres, open_store):
    dana = after_a_failover(own_postgres, open_store)

    assert [hit.memory.text for hit in dana.recall("failover")] == ["Written after the failover"]
    assert texts(dana) == ["Replicated", "Written after the failover"]
