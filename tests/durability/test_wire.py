"""PostgreSQL's shortcut past SQLAlchemy and psycopg's cursors must be invisible."""

import pytest
from sqlalchemy import bindparam, func, select, text
from sqlalchemy.exc import OperationalError, PendingRollbackError

from memory_manager import StoreUnavailable
from memory_manager.storage import meta, wire
from memory_manager.storage.tables import MEMORY, META

pytestmark = pytest.mark.parametrize("database", ["postgresql"], indirect=True)

AWKWARD = ['say "hi"', "back\\slash", "a,b", "{}", "NULL", "", " spaced ", "%s $1", "ü😀"]
KEYS = select(META.c.key).where(META.c.key.in_(bindparam("keys", expanding=True)))


def prepared_on_the_server(store):
    with store._core.database.reading() as tx:
        return tx.execute(text("SELECT count(*) FROM pg_prepared_statements")).scalar()


@pytest.mark.parametrize("nos", [[], [2], (3, 1), range(100)])
def test_a_repeated_statement_gives_the_rows_that_sqlalchemy_does(store, dana, nos):
    dana.remember_many(["One", "Two", "Three"])
    statement = (
        select(MEMORY, (MEMORY.c.no > 1).label("later"))
        .where(MEMORY.c.no.in_(bindparam("nos", expanding=True)), MEMORY.c.state.not_in(["erased"]))
        .order_by(MEMORY.c.no)
    )
    with store._core.database.reading() as tx:
        usual = [dict(row._mapping) for row in tx.execute(statement, {"nos": list(nos)})]
        for _ in range(4):
            assert repr([dict(row._mapping) for row in tx.rows(statement, nos=nos)]) == repr(usual)


def test_any_text_is_one_item_of_a_list(store):
    with store._core.database.writing() as tx:
        tx.insert(META, [{"key": key, "value": ""} for key in (*AWKWARD, "a", "b")])
        for key in AWKWARD:
            assert tx.tuples(KEYS, keys=[key, None]) == [(key,)]


def test_a_text_is_never_cut_short_at_a_nul(store):
    with pytest.raises(StoreUnavailable, match="NUL"), store._core.database.writing() as tx:
        tx.insert(META, [{"key": "one\0two", "value": ""}])


def test_more_rows_than_the_sockets_hold_are_written(store):
    rows = [{"key": f"k{number}", "value": "v" * 1_000} for number in range(20_000)]
    with store._core.database.writing() as tx:
        tx.insert(META, rows)
        assert tx.tuples(select(func.count()).where(META.c.key.like("k%")))[0][0] == len(rows)


def test_statements_are_prepared_once_and_planned_again_now_and_then(store, dana, monkeypatch):
    def work():
        for _ in range(10):
            dana.recall("seats")
        return prepared_on_the_server(store)

    dana.remember("Has 25 seats")
    assert 0 < work() == work()
    monkeypatch.setattr(wire, "_REPLAN_AFTER", 3)
    assert work() == work()
    assert len(dana.recall("seats")) == 1


def test_a_store_whose_prepared_statements_vanish_carries_on_without_them(store, dana):
    memory = dana.remember("Has 25 seats")
    assert dana.get(memory.id) == dana.get(memory.id) == dana.get(memory.id)
    with store._core.database.reading() as tx:
        tx.execute(text("DEALLOCATE ALL"))
    for _ in range(4):
        assert dana.get(memory.id) == memory
    assert prepared_on_the_server(store) == 0


def test_a_write_that_lost_its_connection_does_not_go_on_with_another(store, postgres):
    def write():
        with store._core.database.writing() as tx:
            [(pid,)] = tx.tuples(select(func.pg_backend_pid()))
            postgres.execute(f"SELECT pg_terminate_backend({pid}, 60000)")
            with pytest.raises(OperationalError):
                meta.value_of(tx, "scrub_pending")
            tx.execute(META.insert().values(key="stray", value=""))

    with pytest.raises(PendingRollbackError):
        write()
    with store._core.database.reading() as tx:
        assert meta.value_of(tx, "stray") is None
