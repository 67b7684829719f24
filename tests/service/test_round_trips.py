"""What an operation asks of the database, counted and not timed."""

import pytest
from sqlalchemy import event

from benchmarks import facts, round_trips
from benchmarks.chatter import AGENT, Chatter
from memory_manager import HashedEmbedder, MemoryStore, NewMemory, StoreUnavailable
from memory_manager.agent import Archivist
from memory_manager.service.conversations import sessions
from memory_manager.service.runtime import handles
from memory_manager.storage import conversations, meta
from memory_manager.storage.tables import META
from tests.durability.workers import in_threads


@pytest.fixture
def on_postgresql(postgres):
    with postgres.empty_database() as url, MemoryStore(url, HashedEmbedder()) as store:
        yield store


@pytest.mark.parametrize(
    ("member", "samples", "limits"),
    [(False, 20, (7, 5, 15, 23, 27)), (True, 4, (8, 8, 21, 27, 28))],
    ids=["as the benchmark", "a member's first turns"],
)
def test_round_trips_on_postgresql(postgres, member, samples, limits):
    with postgres.empty_database() as url:
        trips = round_trips.measure(url, member=member, samples=samples)
    turns = (f"A turn: {kind}" for kind in ("small talk", "a question", "a new fact"))
    most = dict(zip(("`remember`", "`recall`, recording usage", *turns), limits, strict=True))
    assert {name: count for name, count in trips.items() if not 3 < count <= most[name]} == {}


def test_no_turn_pays_for_all_the_reviews_that_follow_a_reflection(postgres):
    texts = facts.facts(200)
    with postgres.empty_database() as url, round_trips.relayed(url) as (store, relay):
        store.as_user(facts.PERSON).remember_many(facts.memories(texts))
        turn = Chatter(store).turn
        trips = [relay.usual(turn, [question]) for question in facts.questions(texts, 60)]
        assert Archivist(store, agent=AGENT).living_memory().reflected_at
    assert max(trips) <= 40


def test_a_turn_writes_once_before_the_reply_and_once_after_it_and_once_more_for_a_command(store, dana):
    dana.remember_many(["Acme has 25 seats", NewMemory(text="Likes short answers", category="Preferences")])
    archivist, commits = Archivist(store, agent="Milky", past_conversations=True), []
    archivist.observe(archivist.prepare(dana, "We sold seats to Acme in May.", conversation="c1"), "Good.")

    @event.listens_for(store._core.database._engine, "before_cursor_execute")
    def note(_connection, _cursor, statement, *_):
        commits.extend([statement] * (statement == "COMMIT"))

    context = archivist.prepare(dana, "How many seats has Acme?", conversation="c2")
    assert ({hit.via for hit in context.hits}, len(commits)) == ({"match", "preloaded", "quote"}, 1)
    archivist.observe(context, "It has 25.")
    assert len(commits) == 2
    archivist.prepare(dana, "Remember that Acme pays in euros", conversation="c2")
    assert len(commits) == 4


def test_recall_does_the_same_work_however_often_an_edited_fact_was_used(tmp_path):
    with MemoryStore(tmp_path / "memory.db", HashedEmbedder()) as store:
        dana, steps = store.as_user("dana"), []
        memory = dana.remember("Acme has 25 seats")
        dana.edit(memory.id, "Acme has 40 seats")
        with store._core.database.reading() as tx:
            tx.connection.connection.dbapi_connection.set_progress_handler(lambda: steps.append(1), 1)

        def work_after(uses):
            for number in uses:
                dana.recall("seats", response_id=f"r{number}")
            steps.clear()
            [hit] = dana.recall("seats")
            assert (hit.memory.last_used.response_id, hit.memory.used_before_edit) == (f"r{uses[-1]}", False)
            return len(steps)

        assert 0 < work_after(range(3)) == work_after(range(3, 40))


def test_an_answer_asked_for_ahead_is_not_used_after_a_write_to_its_table(on_postgresql):
    with handles.writing(on_postgresql.as_user("dana", agent="Milky", conversation="c1")) as step:
        key = sessions.key_of(step.viewer)
        step.tx.ahead(conversations.get, step.tx, key)
        step.tx.flush()
        conversations.add(step.tx, key, "Milky", step.now)
        assert conversations.get(step.tx, key).agent == "Milky"


def test_an_answer_asked_for_ahead_serves_again_only_in_a_write_and_until_a_lock(on_postgresql):
    database = on_postgresql._core.database

    def set_elsewhere(value):
        with database.writing() as tx:
            tx.replace(META, [{"key": "scrub_pending", "value": value}])

    def read_twice_around_a_change(tx):
        in_threads(1, lambda _: set_elsewhere("old"))
        tx.ahead(meta.value_of, tx, "scrub_pending")
        first = meta.value_of(tx, "scrub_pending")
        in_threads(1, lambda _: set_elsewhere("new"))
        return first, meta.value_of(tx, "scrub_pending")

    with database.reading() as tx:
        assert read_twice_around_a_change(tx) == ("old", "new")
    with database.writing() as tx:
        assert read_twice_around_a_change(tx) == ("old", "old")
        tx.lock("person", "dana")
        assert meta.value_of(tx, "scrub_pending") == "new"


@pytest.mark.parametrize("after", [0, 50])
def test_a_waiting_statement_that_fails_is_the_one_explained_and_nothing_is_kept(
    on_postgresql, caplog, after
):
    database = on_postgresql._core.database

    def write():
        with database.writing() as tx:
            for key in ("scrub_pending", "scrub_pending", *map(str, range(after))):
                tx.insert(META, [{"key": key, "value": "secret"}])

    with pytest.raises(StoreUnavailable, match="duplicate key") as raised:
        write()
    assert "secret" not in str(raised.value)
    assert caplog.text == ""
    with database.reading() as tx:
        assert meta.get(tx, "scrub_pending") is None


def test_a_glance_sees_its_own_writes_and_ends_with_its_block(store, open_store, dana):
    elsewhere = open_store().as_user("dana", "acme")
    with handles.glancing():
        assert (dana.count(), dana.paused) == (0, False)
        dana.remember("Likes tea")
        assert dana.count() == 1
        in_threads(1, lambda _: elsewhere.remember("Keeps bees"))
        assert dana.count() == 1
    assert dana.count() == 2
