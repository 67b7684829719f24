"""From format 1, with data, on both databases."""

import hashlib

import pytest
from sqlalchemy import create_engine, inspect, make_url

from memory_manager import NotRemembered
from memory_manager.domain import record, wording
from memory_manager.service.facts import twins
from memory_manager.service.retrieval.trails import removed_hits
from memory_manager.storage import format_2
from memory_manager.storage.base import Row
from tests.compatibility import sample
from tests.compatibility.test_formats import assert_whole, copy_of
from tests.durability.contents import all_rows, direct_connection, is_postgresql, put_back, texts


def back_to_format_1(database):
    """The only way to a format-1 store on PostgreSQL, since the committed one is a SQLite file."""
    slot = "%s" if is_postgresql(database) else "?"
    with direct_connection(database) as connection:
        for statement in (
            "DROP TABLE mm_news",
            "DROP TABLE mm_tally",
            "DROP INDEX mm_memory_ending",
            "UPDATE mm_chunk SET text = (SELECT max(r.text) FROM mm_reflection r WHERE r.id = mm_chunk.id) "
            "WHERE via = 'living_memory'",
            "DROP TABLE mm_reflection",
            "ALTER TABLE mm_memory DROP COLUMN metadata_json",
            "ALTER TABLE mm_ledger DROP COLUMN claimed",
            "ALTER TABLE mm_conflict ADD COLUMN edited BOOLEAN NOT NULL DEFAULT false",
            *(
                f"DROP TABLE mm_quote{rest}"
                for rest in ("_use", "_sifted", "_basis", "_tie", "", "s_off", "d")
            ),
            "DROP INDEX mm_origin_reply",
            "DROP TABLE mm_notice",
            "DROP INDEX ix_mm_exclusion_item_id",
            "ALTER TABLE mm_exclusion DROP COLUMN version",
            "ALTER TABLE mm_memory DROP COLUMN pinned",
            "ALTER TABLE mm_ledger DROP COLUMN pinned",
            "ALTER TABLE mm_conversation DROP COLUMN last_reply",
            "ALTER TABLE mm_turn DROP COLUMN follows",
            "ALTER TABLE mm_turn DROP COLUMN said_at",
            "DELETE FROM mm_meta WHERE key = 'last_format_1_memory'",
            "UPDATE mm_meta SET value = '1' WHERE key = 'schema_version'",
            "UPDATE mm_memory SET reason = NULL WHERE reason = 'agent_choice'",
            "UPDATE mm_ledger SET reason = NULL WHERE reason = 'agent_choice'",
        ):
            connection.execute(statement)
        versions = "SELECT memory_no, number, owner, text FROM mm_version WHERE owner IS NOT NULL"
        for no, number, owner, text in connection.execute(versions).fetchall():
            mark = hashlib.blake2b(f"text\0{owner}\0{wording.normalise(text)}".encode(), digest_size=16)
            connection.execute(
                f"UPDATE mm_version SET fingerprint = {slot} WHERE memory_no = {slot} AND number = {slot}",
                (mark.hexdigest(), no, number),
            )


def schema(url):
    engine = create_engine(make_url(url).set(drivername="postgresql+psycopg"))
    found = inspect(engine)
    parts = (found.get_indexes, found.get_foreign_keys, found.get_pk_constraint, found.get_unique_constraints)
    described = {
        table: ({repr(column) for column in found.get_columns(table)}, *(part(table) for part in parts))
        for table in Row.metadata.tables
    }
    engine.dispose()
    return described


def test_postgresql_migrates_the_sample_to_the_schema_of_a_new_store(postgres, tmp_path):
    with sample.open_sample(copy_of(1, tmp_path)) as store:
        rows = all_rows(store)
    with postgres.empty_database() as url:
        with sample.open_sample(url) as store:
            put_back(store, rows)
        new = schema(url)
        back_to_format_1(url)
        with sample.open_sample(url) as store:
            assert_whole(store, 1)
        assert schema(url) == new


@pytest.fixture
def migrated(database, open_store, clock, monkeypatch):
    """Written as format 1 would have, where another wording was another fact."""
    with monkeypatch.context() as patch:
        for module in (record, twins):
            patch.setattr(module, "canonical", wording.normalise)
        store = open_store()
        dana, agent = store.as_user("dana"), store.as_user("dana", agent="milky")
        dana.remember_many(["Priya is my manager", "My manager is Priya.", "I don't smoke"])
        dana.delete(dana.remember("I do not smoke").id)
        dana.delete(dana.remember("On Fridays, I swim").id)
        agent.delete(agent.remember("Likes tea!").id)
        clock.advance(hours=1)
        dana.undo_import(dana.import_memories(["Likes tea"]).id)
        store.close()
    back_to_format_1(database)
    monkeypatch.setattr(format_2, "_BATCH", 2)
    store = open_store()
    yield store
    assert store.check() == []


def test_wordings_that_only_now_count_as_the_same_both_stay(migrated):
    dana = migrated.as_user("dana")
    assert migrated.maintain().merged == 0
    for text in ("Priya is my manager", "My manager is Priya."):
        assert dana.remember(text.upper()).text == text
    dana.remember("Priya's my manager")
    assert texts(dana) == ["I don't smoke", "My manager is Priya.", "Priya is my manager"]


def test_a_removal_that_kept_no_version_shows_the_latest(database, open_store):
    with open_store() as store:
        dana = store.as_user("dana")
        seats = dana.remember("Has 25 seats")
        dana.recall("seats", response_id="r1")
        dana.remove_from_reply("r1", seats.id)
        dana.edit(seats.id, "Has 40 seats")
    back_to_format_1(database)
    [hit] = removed_hits(open_store().as_user("dana"), "r1")
    assert (hit.memory.text, hit.memory.edited_at is not None) == ("Has 40 seats", True)


def test_a_pair_that_an_edit_had_hidden_is_compared_again(database, open_store):
    with open_store() as store:
        store.as_user("dana").remember_many(["Northfield has 25 seats", "Northfield has 40 seats"])
        store.maintain()
    back_to_format_1(database)
    with direct_connection(database) as connection:
        connection.execute("UPDATE mm_conflict SET edited = true")
    store = open_store()
    assert store.as_user("dana").conflicts() == []
    store.maintain()
    assert len(store.as_user("dana").conflicts()) == 1


def test_every_deletion_still_holds(migrated):
    dana, agent = migrated.as_user("dana"), migrated.as_user("dana", agent="milky")
    deleted = ["I do not smoke", "On Fridays, I swim", "I swim on Fridays", "Likes tea!"]
    assert {offered.outcome for offered in agent.offer(deleted)} == {"forgotten"}
    assert set(dana.preview_import(deleted)) == {"forgotten"}
    [live] = agent.offer(["I don't smoke"])
    assert live.outcome == "duplicate"
    for text in deleted:
        with pytest.raises(NotRemembered):
            agent.edit(live.memory.id, text)
