"""The commands and the Alembic filter in docs/deployment.md, run as they are printed."""

import os
import re
import stat
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, create_engine

from memory_manager import HashedEmbedder, MemoryStore
from tests.durability.contents import direct_connection, texts
from tests.servers import find_program

GUIDE = (Path(__file__).parents[2] / "docs/deployment.md").read_text()


def snippet(holding):
    [found] = [block for block in re.findall(r"```\w+\n(.*?)```", GUIDE, re.DOTALL) if holding in block]
    return found


def run(holding, folder, *, beside=sys.executable, **variables):
    path = os.pathsep.join([os.path.dirname(sys.executable), os.path.dirname(beside), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, **variables}
    subprocess.run(["sh", "-ec", snippet(holding)], cwd=folder, env=environment, check=True)


@contextmanager
def busy_store(location):
    """Writes pairs of facts all the while, and one more fact at the end."""
    stop = threading.Event()
    with MemoryStore(location, HashedEmbedder()) as store:
        dana = store.as_user("dana")
        dana.edit(dana.remember("Northfield Dental has 25 seats").id, "Northfield Dental has 40 seats")

        def write():
            for number in range(10**6):
                store.as_user("sam").remember_many([f"Left l{number}", f"Right r{number}"])
                if stop.wait(0.01):
                    return

        writer = threading.Thread(target=write)
        writer.start()
        try:
            yield
        finally:
            stop.set()
            writer.join()
        dana.remember("Written after the backup")


def assert_restored(location):
    with MemoryStore(location, HashedEmbedder(), create=False) as store:
        dana = store.as_user("dana")
        assert texts(dana) == ["Northfield Dental has 40 seats"]
        assert len(dana.history(dana.recall("Northfield Dental seats")[0].memory.id)) == 2
        assert store.as_user("sam").count() % 2 == 0
        dana.remember("Written after the restore")
        assert store.check() == []


def test_a_sqlite_backup_taken_under_writes_restores_whole(tmp_path):
    path = tmp_path / ".data/memory.db"
    with busy_store(path):
        run("VACUUM INTO", tmp_path)
    run("cp backup.db", tmp_path)

    assert_restored(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with direct_connection(path) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_a_postgresql_backup_taken_under_writes_restores_over_the_store_and_into_nothing(
    own_postgres, tmp_path
):
    for name in ("live", "spare"):
        own_postgres.execute(f"CREATE DATABASE {name}")
    live, tools = own_postgres.url("live"), find_program("pg_dump")
    with busy_store(live), direct_connection(live) as host:
        host.execute("CREATE TABLE customer (name TEXT)")
        run("pg_dump", tmp_path, beside=tools, MEMORY_DB=live)
        host.execute("INSERT INTO customer VALUES ('Signed up after the backup')")

    for url in (live, own_postgres.url("spare")):
        run("pg_restore", tmp_path, beside=tools, MEMORY_DB=url)
        assert_restored(url)
    with direct_connection(live) as host:
        assert host.execute("SELECT count(*) FROM customer").fetchone() == (1,)


def test_with_the_filter_the_hosts_alembic_leaves_the_store_alone(own_postgres):
    defined = {}
    exec(snippet("def include_name"), defined)
    with own_postgres.empty_database() as url:
        MemoryStore(url, HashedEmbedder()).close()
        engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
        with engine.connect() as connection:
            connection.exec_driver_sql("CREATE TABLE retired (name TEXT)")

            def proposals(**options):
                changes = compare_metadata(MigrationContext.configure(connection, opts=options), MetaData())
                return [(kind, item.name) for kind, item in changes]

            assert ("remove_table", "mm_memory") in proposals()
            assert proposals(include_name=defined["include_name"]) == [("remove_table", "retired")]
        engine.dispose()


def test_in_a_schema_of_its_own_the_store_needs_no_filter(own_postgres):
    with own_postgres.empty_database() as url:
        MemoryStore(url, HashedEmbedder()).close()
        engine = create_engine(own_postgres.url().replace("postgresql:", "postgresql+psycopg:"))
        with engine.connect() as connection:
            assert compare_metadata(MigrationContext.configure(connection), MetaData()) == []
        engine.dispose()
