"""A full disk and a read-only file, as the operating system reports them, and recovery without a restart."""

import os
import pwd
import resource
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from sqlalchemy import event

from memory_manager import HashedEmbedder, MemoryStore, StoreUnavailable
from tests.durability.contents import direct_connection, texts
from tests.durability.workers import Worker


@contextmanager
def files_limited_to(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def write_until_refused(dana):
    acknowledged = []
    with pytest.raises(StoreUnavailable, match="disk is full"):  # noqa: PT012
        for number in range(2_000):
            acknowledged.append(dana.remember(f"Fact f{number} " + "padding " * 200).text)
    return acknowledged


@pytest.mark.parametrize("room", [0, 10_000, 400_000])
def test_when_the_disk_fills_up_writes_are_refused_whole_and_reads_go_on(tmp_path, room):
    def story():
        store = MemoryStore(tmp_path / "memory.db", HashedEmbedder())
        dana = store.as_user("dana")
        first = dana.remember("Northfield Dental has 25 seats")
        with files_limited_to((tmp_path / "memory.db-wal").stat().st_size + room):
            acknowledged = [first.text, *write_until_refused(dana)]
            assert texts(dana) == sorted(acknowledged)
            assert dana.recall("Northfield Dental seats")[0].memory.id == first.id
        return [*acknowledged, dana.remember("There is room again").text]

    acknowledged = Worker(story).result()

    with MemoryStore(tmp_path / "memory.db", HashedEmbedder()) as store:
        assert texts(store.as_user("dana")) == sorted(acknowledged)
        assert store.check() == []


def test_sqlites_own_report_of_a_full_disk_is_named(tmp_path):
    with MemoryStore(tmp_path / "memory.db", HashedEmbedder()) as store:
        dana, pages = store.as_user("dana"), 1

        @event.listens_for(store._core.database._engine, "before_cursor_execute")
        def limit(_, cursor, *__):
            cursor.connection.execute(f"PRAGMA max_page_count = {pages}").fetchall()

        acknowledged = write_until_refused(dana)
        pages = 10**6
        acknowledged.append(dana.remember("There is room again").text)

        assert texts(dana) == sorted(acknowledged)
        assert store.check() == []


def test_an_erasure_with_no_room_to_rewrite_the_file_says_so_and_maintenance_finishes_it(tmp_path):
    def story():
        with MemoryStore(tmp_path / "memory.db", HashedEmbedder()) as store:
            secret, *_ = store.as_user("dana").remember_many(
                ["Zanzibar", *(f"Fact f{n}" for n in range(600))]
            )
        store = MemoryStore(tmp_path / "memory.db", HashedEmbedder())
        with files_limited_to(300_000), pytest.raises(StoreUnavailable, match="erasure is committed"):
            store.as_user("dana").erase(secret.id)
        assert store.as_user("dana").count() == 600
        store.maintain()
        assert store.check() == []

    Worker(story).result()

    assert not any(b"Zanzibar" in file.read_bytes() for file in tmp_path.iterdir())


@pytest.fixture
def folder():
    """Outside pytest's own folder, which only its owner may enter."""
    with tempfile.TemporaryDirectory() as name:
        if os.geteuid() == 0:
            os.chown(name, *pwd.getpwnam("nobody")[2:4])
        yield Path(name)


@pytest.fixture
def as_ordinary_user(tmp_path):
    """Root may write to any file."""
    # Whatever is imported on first use is imported now, while Python's own files can be read.
    with MemoryStore(tmp_path / "warm.db", HashedEmbedder()) as store:
        store.as_user("dana").remember_many(["One seat", "Two seats"])
        store.as_user("dana").recall("seats")
        store.check()

    def demoted(function):
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.setgid(nobody.pw_gid)
            os.setuid(nobody.pw_uid)
        return function()

    return lambda function: Worker(demoted, function).result()


def test_a_read_only_file_can_be_searched_and_takes_writes_again_once_it_is_writable(
    folder, as_ordinary_user
):
    path = folder / "memory.db"

    def story():
        with MemoryStore(path, HashedEmbedder()) as store:
            seats = store.as_user("dana").remember("Northfield Dental has 25 seats")
        path.chmod(0o400)
        store = MemoryStore(path, HashedEmbedder())
        dana = store.as_user("dana")
        assert dana.recall("Northfield Dental seats")[0].memory.id == seats.id
        with pytest.raises(StoreUnavailable, match="read-only"):
            dana.remember("Refused")
        assert texts(dana) == [seats.text]

        for file in folder.iterdir():
            file.chmod(0o600)
        dana.remember("Written")
        assert texts(dana) == [seats.text, "Written"]
        assert store.check() == []

    as_ordinary_user(story)


def test_a_recall_records_its_trail_again_once_the_file_is_writable(folder, as_ordinary_user):
    path = folder / "memory.db"

    def story():
        with MemoryStore(path, HashedEmbedder()) as store:
            seats = store.as_user("dana").remember("Northfield Dental has 25 seats")
        path.chmod(0o400)
        dana = MemoryStore(path, HashedEmbedder()).as_user("dana")
        with pytest.raises(StoreUnavailable, match="read-only"):
            dana.recall("Northfield Dental seats", response_id="r1")
        assert texts(dana) == [seats.text]
        for file in folder.iterdir():
            file.chmod(0o600)
        dana.recall("Northfield Dental seats", response_id="r1")
        assert dana.get(seats.id).uses == 1

    as_ordinary_user(story)


def test_a_read_only_folder_is_named_and_the_store_works_once_it_is_writable(folder, as_ordinary_user):
    def story():
        with MemoryStore(folder / "memory.db", HashedEmbedder()) as store:
            store.as_user("dana").remember("Before")
        dana = MemoryStore(folder / "memory.db", HashedEmbedder()).as_user("dana")
        dana.store._core.database._engine.dispose()
        folder.chmod(0o500)
        try:
            with pytest.raises(StoreUnavailable, match="folder must be writable"):
                dana.remember("Refused")
            with pytest.raises(StoreUnavailable, match="cannot be created: Permission denied"):
                MemoryStore(folder / "new.db", HashedEmbedder())
        finally:
            folder.chmod(0o700)
        dana.remember("Written")
        assert texts(dana) == ["Before", "Written"]

    as_ordinary_user(story)


def test_lock_files_that_an_administrator_made_do_not_shut_the_apps_user_out(folder, as_ordinary_user):
    def remember(text):
        with MemoryStore(folder / "memory.db", HashedEmbedder()) as store:
            store.as_user("dana").remember(text)
            return texts(store.as_user("dana"))

    as_ordinary_user(lambda: remember("App"))
    for file in folder.glob("memory.db-*"):
        file.unlink()
    remember("Root")

    assert as_ordinary_user(lambda: remember("Then the app")) == ["App", "Root", "Then the app"]


def test_a_damaged_file_is_reported_without_quoting_it(tmp_path):
    path = tmp_path / "memory.db"
    with MemoryStore(path, HashedEmbedder()) as store:
        memory = store.as_user("dana").remember("Zanzibar")
        with direct_connection(path) as connection:
            connection.execute("UPDATE mm_version SET text = text || CAST(x'ff' AS TEXT)")

        with pytest.raises(StoreUnavailable, match="damaged") as refusal:
            store.as_user("dana").get(memory.id)

    assert "Zanzibar" not in str(refusal.value)
