"""Opening a database: from many workers at once, and when it is missing or moves."""

import os
import sqlite3
import stat
from pathlib import Path

import pytest
from sqlalchemy import text

from memory_manager import HashedEmbedder, MemoryStore, NotFound, StoreUnavailable
from memory_manager.storage import migrations
from tests.durability.contents import direct_connection, is_postgresql, texts
from tests.durability.workers import FORK, PATIENCE, in_processes, in_threads
from tests.servers import free_port


def open_together(open_store, then):
    barrier = FORK.Barrier(12, timeout=PATIENCE)

    def worker(number):
        barrier.wait()
        then(open_store(), number)

    in_processes(6, lambda process: in_threads(2, lambda thread: worker(process * 2 + thread)))


def test_twelve_workers_opening_one_new_database_together_all_succeed(open_store):
    open_together(open_store, lambda store, number: store.as_user("dana").remember(f"Worker w{number} is up"))

    assert open_store().as_user("dana").count() == 12
    assert open_store().check() == []


def add_a_table(connection):
    connection.execute(text("CREATE TABLE mm_later (note TEXT)"))
    connection.execute(text("INSERT INTO mm_later VALUES ('once')"))


def test_twelve_workers_upgrading_together_run_each_step_once(database, open_store, monkeypatch):
    open_store().as_user("dana").remember("From the older release")
    monkeypatch.setattr(migrations, "STEPS", [*migrations.STEPS, add_a_table])

    open_together(open_store, lambda store, _: store.users())

    assert texts(open_store().as_user("dana")) == ["From the older release"]
    with direct_connection(database) as connection:
        assert connection.execute("SELECT * FROM mm_later").fetchall() == [("once",)]


def test_a_folder_is_not_a_database(tmp_path):
    with pytest.raises(StoreUnavailable, match="must be a file"):
        MemoryStore(tmp_path, HashedEmbedder())


def test_without_create_a_missing_store_is_not_made(database, open_store, tmp_path):
    with pytest.raises(NotFound, match="There is no memory store at"):
        open_store(create=False)

    assert list(tmp_path.iterdir()) == []
    if is_postgresql(database):
        with direct_connection(database) as connection:
            assert connection.execute("SELECT to_regclass('mm_meta')").fetchone() == (None,)
    open_store().as_user("dana").remember("Now it exists")
    assert texts(open_store(create=False).as_user("dana")) == ["Now it exists"]


def test_without_create_an_empty_file_stays_empty(tmp_path):
    (path := tmp_path / "memory.db").touch()

    with pytest.raises(NotFound):
        MemoryStore(path, HashedEmbedder(), create=False)

    assert [(file, file.stat().st_size) for file in tmp_path.iterdir()] == [(path, 0)]


def test_errors_do_not_show_the_password(postgres):
    with postgres.empty_database() as url:
        empty = url.replace("test@", "test:hunter2@") + "&password=hunter2"
        for location in (empty, empty.replace(str(postgres.port), str(free_port()), 1)):
            with pytest.raises((NotFound, StoreUnavailable)) as refusal:
                MemoryStore(location, HashedEmbedder(), create=False)
            assert "127.0.0.1" in str(refusal.value)
            assert "hunter2" not in str(refusal.value)


def test_only_the_owner_can_read_the_files(tmp_path):
    with MemoryStore(tmp_path / "memory.db", HashedEmbedder()) as store:
        store.as_user("dana").remember("A private fact")
        modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()}

    assert modes == {f"memory.db{end}": 0o600 for end in ("", "-wal", "-shm", "-lock", "-queue")}


def test_commits_are_durable_even_where_the_server_default_is_not(database, clock):
    postgresql = is_postgresql(database)
    location = f"{database}%20-csynchronous_commit%3Doff" if postgresql else database
    with MemoryStore(location, HashedEmbedder()) as store, store._core.database.writing() as tx:
        setting = tx.execute(text("SHOW synchronous_commit" if postgresql else "PRAGMA synchronous")).scalar()

    assert setting == ("local" if postgresql else 2)


def test_a_write_to_a_file_that_was_moved_away_is_refused_until_it_is_back(tmp_path):
    folder, elsewhere = tmp_path / "data", tmp_path / "moved"
    with MemoryStore(folder / "memory.db", HashedEmbedder()) as store:
        dana = store.as_user("dana")
        dana.remember("Before")
        os.rename(folder, elsewhere)
        with pytest.raises(StoreUnavailable, match="deleted or replaced"):
            dana.remember("Would have been lost")
        assert not Path(folder).exists()

        os.rename(elsewhere, folder)
        dana.remember("After")
        assert texts(dana) == ["After", "Before"]


def test_closing_lets_go_of_the_file_even_if_an_operation_is_under_way(tmp_path):
    store = MemoryStore(tmp_path / "memory.db", HashedEmbedder())
    in_threads(8, lambda number: store.as_user("dana").remember(f"Fact f{number}"))
    with store._core.database.reading():
        store.close()
        assert (tmp_path / "memory.db-wal").exists()
    # SQLite removes its log with the last connection.
    assert not (tmp_path / "memory.db-wal").exists()


def test_an_operation_that_begins_as_the_store_closes_leaves_the_file_closed(tmp_path, monkeypatch):
    store = MemoryStore(tmp_path / "memory.db", HashedEmbedder())
    threads = store._core.database._threads
    enter = threads.enter
    monkeypatch.setattr(threads, "enter", lambda: store.close() or enter())
    assert store.users() == []
    assert not (tmp_path / "memory.db-wal").exists()


def test_an_old_sqlite_is_refused_before_any_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StoreUnavailable, match=r"needs SQLite 3\.35 or later, and this Python has 3\.34\.1"):
        MemoryStore(tmp_path / "data" / "memory.db", HashedEmbedder())
    assert list(tmp_path.iterdir()) == []


def test_commits_and_checkpoints_ask_macos_to_flush_the_drive(tmp_path):
    with MemoryStore(tmp_path / "memory.db", HashedEmbedder()) as store, store._core.database.writing() as tx:
        for pragma in ("fullfsync", "checkpoint_fullfsync"):
            assert tx.execute(text(f"PRAGMA {pragma}")).scalar() == 1
