"""Every format that was ever released still opens whole."""

import json
import shutil
from typing import get_args

import pytest

from memory_manager.agent import Archivist
from memory_manager.domain.conversations import NoticeKind
from memory_manager.domain.types import Action, Audience, Lifetime, Reason, RequestKind, Scope, State
from memory_manager.storage import migrations
from tests.compatibility import sample
from tests.durability.contents import all_rows, direct_connection, put_back

FORMATS = range(1, migrations.latest_version() + 1)


def copy_of(version, folder):
    return shutil.copyfile(sample.FOLDER / f"format-{version}.db", folder / f"format-{version}.db")


def cut_to(now, then):
    """`now` without the fields that were added since `then`."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: cut_to(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [cut_to(*pair) for pair in zip(now, then, strict=True)]
    return pytest.approx(now) if isinstance(now, float) else now


def assert_whole(store, version):
    then = json.loads((sample.FOLDER / f"format-{version}.json").read_text("utf-8"))
    assert store.check() == []
    assert cut_to(sample.shown(store), then) == then


@pytest.mark.parametrize("version", FORMATS)
def test_an_old_store_shows_all_that_it_showed_and_can_be_used(version, tmp_path):
    with sample.open_sample(copy_of(version, tmp_path)) as store:
        assert_whole(store, version)

        dana = store.as_user("dana", "acme")
        assert store.status().search == "hybrid"
        seats = dana.recall("Northfield Dental has 40 seats", response_id="r3")[0].memory
        assert [entry.text[-8:] for entry in dana.history(seats.id)] == ["25 seats", "40 seats", "40 seats"]
        assert dana.remember("northfield dental has 40 seats").id == seats.id
        assert store.as_user("dana", "acme", agent="Other").offer(["Likes tea"])[0].outcome == "forgotten"
        dana.edit(seats.id, "Northfield Dental has 60 seats", version=seats.version)
        store.maintain()
        store.erase_user("sam")
        assert store.check() == []


def test_postgresql_holds_the_same_rows_with_the_same_meaning(postgres, tmp_path):
    with sample.open_sample(copy_of(FORMATS[-1], tmp_path)) as store:
        rows = all_rows(store)
    with postgres.empty_database() as url, sample.open_sample(url) as store:
        put_back(store, rows)
        assert_whole(store, FORMATS[-1])


def schema(path):
    """Columns by name, since one that a migration adds comes last."""
    questions = {
        "columns": 'SELECT t.name, c.name, c.type, c."notnull", c.pk FROM {}, pragma_table_info(t.name) c',
        "keys": 'SELECT t.name, k."from", k."table", k."to" FROM {}, pragma_foreign_key_list(t.name) k',
        "indexes": 'SELECT t.name, i.name, i."unique", i.partial, c.seqno, c.name '
        "FROM {}, pragma_index_list(t.name) i, pragma_index_info(i.name) c",
        "numbers never reused": "SELECT t.name FROM {} WHERE t.sql LIKE '%AUTOINCREMENT%'",
    }
    tables = "(SELECT * FROM sqlite_master WHERE type = 'table') t"
    with direct_connection(path) as connection:
        return {what: set(connection.execute(sql.format(tables))) for what, sql in questions.items()}


@pytest.mark.parametrize("version", FORMATS)
def test_a_migrated_store_has_the_schema_of_a_new_one(version, tmp_path):
    """If this fails, a table changed without a step in storage/migrations.py."""
    old, new = copy_of(version, tmp_path), tmp_path / "new.db"
    for path in (old, new):
        sample.open_sample(path).close()

    assert schema(old) == schema(new)


@pytest.mark.parametrize("source", ["committed", "written now"])
def test_the_sample_has_every_kind_of_record(source, tmp_path):
    path = copy_of(FORMATS[-1], tmp_path) if source == "committed" else tmp_path / "new.db"
    if source == "written now":
        sample.write(path)
    with sample.open_sample(path) as store:
        rows = all_rows(store)

    assert [table for table, found in rows.items() if not found] == []
    for table, column, kinds in (
        ("mm_ledger", "action", Action),
        ("mm_ledger", "reason", Reason),
        ("mm_memory", "state", State),
        ("mm_memory", "audience", Audience),
        ("mm_memory", "scope", Scope),
        ("mm_memory", "lifetime", Lifetime),
        ("mm_notice", "kind", NoticeKind),
        ("mm_request", "kind", RequestKind),
    ):
        assert set(get_args(kinds)) - {row[column] for row in rows[table]} == set()


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("was_reset", [False, True])
def test_an_old_stores_copies_of_living_memory_become_one_that_a_reset_removes(version, was_reset, tmp_path):
    path = copy_of(version, tmp_path)
    with direct_connection(path) as connection:
        [(text,)] = connection.execute("SELECT text FROM mm_living")
        assert connection.execute("SELECT count(*) FROM mm_chunk WHERE text = ?", [text]).fetchone()[0] > 1
        if was_reset:
            connection.execute("UPDATE mm_living SET text = ''")
    with sample.open_sample(path) as store:
        if was_reset:
            store.maintain()
        else:
            assert [row["text"] for row in all_rows(store)["mm_reflection"]] == [text]
            Archivist(store, agent=sample.AGENT).reset_living_memory("acme")
    assert text.encode() not in path.read_bytes()


def test_an_old_store_loses_the_key_that_an_erased_account_left(tmp_path):
    path = copy_of(2, tmp_path)
    with direct_connection(path) as connection:
        handed_on = "SELECT memory_no FROM mm_version WHERE text = 'Support answers within a day'"
        assert connection.execute(
            f"UPDATE mm_memory SET key = 'xylograph' WHERE no IN ({handed_on})"
        ).rowcount
    with sample.open_sample(path) as store:
        store.maintain()
    assert b"xylograph" not in path.read_bytes()
