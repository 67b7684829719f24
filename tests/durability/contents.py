"""Looking at a database from outside the store."""

import sqlite3
from contextlib import closing, contextmanager

import psycopg
from sqlalchemy import delete, select

from memory_manager.storage.base import Row


def is_postgresql(database):
    return "://" in str(database)


@contextmanager
def direct_connection(database):
    """As an administrator's shell would open it: each statement commits, and foreign keys are off."""
    if is_postgresql(database):
        with psycopg.connect(database, autocommit=True) as connection:
            connection.execute("SET session_replication_role = replica")
            yield connection
    else:
        with closing(sqlite3.connect(database, isolation_level=None, check_same_thread=False)) as connection:
            yield connection


def all_rows(store):
    with store._core.database.snapshot() as tx:
        return {
            table.name: [dict(row._mapping) for row in tx.rows(select(table).order_by(*table.primary_key))]
            for table in Row.metadata.sorted_tables
        }


def put_back(store, rows):
    with store._core.database.writing(alone=True) as tx:
        for table in reversed(Row.metadata.sorted_tables):
            tx.execute(delete(table))
        for table in Row.metadata.sorted_tables:
            tx.insert(table, rows[table.name])
    store._core.indexes.clear()


def after_a_failover(own_postgres, open_store):
    """Dana, on a store that stayed open while a standby that was behind took over."""
    dana, elsewhere = open_store().as_user("dana"), open_store()
    dana.remember("Replicated")
    standby = all_rows(elsewhere)
    dana.remember("Never reached the standby")
    assert dana.count() == 2

    own_postgres.stop()
    own_postgres.start()
    put_back(elsewhere, standby)
    elsewhere.as_user("dana").remember("Written after the failover")
    return dana


def texts(memories):
    return sorted(memory.text for memory in memories.browse(limit=10_000).items)
