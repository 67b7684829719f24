"""SQLite's shortcut past SQLAlchemy must be invisible."""

import gc
import sqlite3
import traceback
from contextlib import closing

import pytest
from sqlalchemy import bindparam, event, insert, select

from memory_manager import HashedEmbedder, MemoryStore, StoreUnavailable
from memory_manager.storage import prepared
from memory_manager.storage.tables import MEMORY, META


@pytest.fixture
def file(tmp_path):
    with MemoryStore(tmp_path / "memory.db", HashedEmbedder()) as store:
        store.as_user("dana").remember_many(["One", "Two", "Three"])
        yield store._core.database


@pytest.mark.parametrize("nos", [[], [2], [3, 1], list(range(100))])
def test_a_repeated_statement_gives_the_rows_that_sqlalchemy_does(file, nos):
    statement = (
        select(MEMORY.c.no, MEMORY.c.owner_left, MEMORY.c.team, (MEMORY.c.no > 1).label("later"))
        .where(MEMORY.c.no.in_(bindparam("nos", expanding=True)), MEMORY.c.state == "live")
        .order_by(MEMORY.c.no)
    )
    with file.reading() as tx:
        first, again = tx.rows(statement, nos=nos), tx.rows(statement, nos=nos)
    assert (prepared.prepared(statement, {"nos": nos}) is not None) == (len(nos) < 100)
    assert repr([dict(row._mapping) for row in again]) == repr([dict(row._mapping) for row in first])
    assert [(row.no, row[1:]) for row in again] == [(row.no, row[1:]) for row in first]


def test_a_failure_is_explained_without_its_values(file):
    statement = insert(META)
    with file.writing() as tx:
        tx.run(statement, [{"key": "secret", "value": "secret"}])
    with pytest.raises(StoreUnavailable) as raised, file.writing() as tx:
        tx.run(statement, [{"key": "secret", "value": "secret"}])
    assert "secret" not in str(raised.value)


def test_listeners_hear_every_statement(file):
    statement, heard = select(META.c.key), []
    event.listen(file._engine, "before_cursor_execute", lambda *details: heard.append(details[2]))
    with file.reading() as tx:
        assert tx.rows(statement) == tx.rows(statement) == tx.rows(statement) != []
    assert len(heard) == 3


def test_statements_built_for_one_call_are_not_kept(file):
    gc.collect()
    before = len(prepared._known)
    with file.reading() as tx:
        for no in range(30):
            statement = select(MEMORY.c.id).where(MEMORY.c.no == no)
            assert tx.rows(statement) == tx.rows(statement)
    gc.collect()
    assert len(prepared._known) < before + 5


def test_a_text_that_cannot_be_decoded_is_not_quoted_and_leaves_no_read_open(tmp_path):
    path = tmp_path / "memory.db"
    with MemoryStore(path, HashedEmbedder()) as store, MemoryStore(path, HashedEmbedder()) as elsewhere:
        dana, sam = store.as_user("dana"), store.as_user("sam")
        memory = dana.remember("Secret plans")
        assert dana.get(memory.id) == dana.get(memory.id)
        with closing(sqlite3.connect(path)) as damage, damage:
            damage.execute("UPDATE mm_version SET text = text || CAST(x'ff' AS TEXT)")
        with pytest.raises(StoreUnavailable, match="damaged") as raised:
            dana.get(memory.id)
        assert "Secret" not in "".join(traceback.format_exception(raised.value))

        # While someone holds the error, as a log or an error tracker may.
        elsewhere.as_user("sam").remember("Sam likes tea")
        assert sam.count() == 1
        assert sam.remember("Sam keeps bees").version == 1
