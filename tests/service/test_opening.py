import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from sqlmodel import SQLModel

from memory_manager import HashedEmbedder, IncompatibleStore, MemoryStore, StoreUnavailable
from memory_manager.storage import migrations


def test_another_process_sees_each_write_at_once(open_store):
    writer, reader = open_store().as_user("dana"), open_store().as_user("dana")
    memory = writer.remember("25 seats")
    assert reader.browse("25").total == 1
    writer.edit(memory.id, "40 seats")
    assert (reader.browse("25").total, reader.browse("40").total) == (0, 1)
    writer.erase(memory.id)
    assert reader.browse().total == 0


def test_a_cache_too_small_for_everyone_stays_bounded_and_gives_the_same_answers(open_store):
    store = open_store(cache_bytes=50_000)
    for _ in range(2):
        for number in range(12):
            handle = store.as_user(f"person{number}")
            saved = handle.remember(f"Has {number} seats")
            assert [hit.memory for hit in handle.recall("seats")] == [saved]
            assert 0 < store._core.indexes.nbytes <= 50_000


def test_an_index_that_fills_the_cache_is_named_and_outlasts_a_small_search(open_store, caplog):
    store = open_store(cache_bytes=200_000)
    large, indexes = store.as_user("dana"), store._core.indexes
    large.remember_many(f"Secret s{number}" for number in range(501))
    large.recall("secret")
    alone = indexes.nbytes
    store.as_user("sam").remember("Has 25 seats")
    assert 200_000 < alone < indexes.nbytes <= alone + 25_000
    assert caplog.text.count("cache_bytes") == 1
    assert "Secret" not in caplog.text
    for number in range(5):
        store.as_user(f"person{number}").remember("Has 25 seats")
    assert indexes.nbytes <= 200_000


def test_a_store_from_a_newer_release_is_refused(open_store, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(migrations, "STEPS", [*migrations.STEPS, lambda connection: None])
        open_store()
    with pytest.raises(IncompatibleStore, match="newer release"):
        open_store()


def test_a_migration_runs_once_and_a_failed_one_changes_nothing(open_store, monkeypatch):
    memory = open_store().as_user("dana").remember("Likes tea")

    def add_column(connection):
        connection.exec_driver_sql("ALTER TABLE mm_memory ADD COLUMN mood TEXT")

    def fail(connection):
        connection.exec_driver_sql("SELECT * FROM nowhere")

    steps = migrations.STEPS
    monkeypatch.setattr(migrations, "STEPS", [*steps, add_column, fail])
    with pytest.raises(StoreUnavailable):
        open_store()
    monkeypatch.setattr(migrations, "STEPS", [*steps, add_column])
    for _ in range(2):
        assert open_store().as_user("dana").get(memory.id) == memory


def test_another_programs_file_is_refused_and_left_as_it_was(tmp_path):
    with closing(sqlite3.connect(tmp_path / "app.db")) as connection:
        connection.execute("CREATE TABLE users (name)")
    (tmp_path / "notes.txt").write_text("Not a database, though long enough to have a header. " * 9)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for path in before:
        with pytest.raises(IncompatibleStore):
            MemoryStore(path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_url_and_a_path_open_the_same_file_and_a_closed_store_says_so(tmp_path):
    path = tmp_path / "new" / "folder" / "memory.db"
    with MemoryStore(path, HashedEmbedder()) as store:
        dana = store.as_user("dana")
        memory = dana.remember("Likes tea")
    with pytest.raises(StoreUnavailable, match="closed"):
        dana.browse()
    with MemoryStore(f"sqlite:///{path}", HashedEmbedder()) as store:
        assert store.as_user("dana").get(memory.id) == memory
    assert not [name for name in SQLModel.metadata.tables if name.startswith("mm_")]


def test_opening_a_store_imports_no_reflex_and_loads_no_model(tmp_path):
    script = "import sys, memory_manager as m; m.MemoryStore('memory.db'); print(*sys.modules)"
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert {"reflex", "memory_manager_ui", "onnxruntime"} & set(result.stdout.split()) == set()
