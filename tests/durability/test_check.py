"""`check()` against each way of changing the tables behind the store's back."""

import pytest

from memory_manager import HashedEmbedder, MemoryStore
from tests.durability.contents import all_rows, direct_connection, is_postgresql, put_back

EDITED, DELETED, ERASED, SHARED = 1, 2, 3, 4

TAMPERING = [
    (
        f"UPDATE mm_memory SET state = 'live' WHERE no = {DELETED}",
        "state is live, but the ledger says deleted",
    ),
    (f"UPDATE mm_memory SET state = 'deleted' WHERE no = {EDITED}", "the ledger says live"),
    (f"UPDATE mm_memory SET version = 1 WHERE no = {EDITED}", "version is 1, but the ledger says 2"),
    (f"UPDATE mm_memory SET owner = 'sam' WHERE no = {SHARED}", "owner is not the one in the ledger"),
    (f"UPDATE mm_memory SET audience = 'org' WHERE no = {EDITED}", "the ledger says me"),
    (f"UPDATE mm_memory SET team = 'support' WHERE no = {SHARED}", "the ledger says sales"),
    (f"UPDATE mm_memory SET lifetime = 'short' WHERE no = {EDITED}", "the ledger says long"),
    (f"UPDATE mm_memory SET expires_at = 1 WHERE no = {EDITED}", "expires_at is 1"),
    (f"UPDATE mm_memory SET reason = 'faded' WHERE no = {DELETED}", "reason is faded"),
    (f"UPDATE mm_memory SET owner_left = true WHERE no = {SHARED}", "owner_left is True"),
    (f"UPDATE mm_memory SET workspace = 'other' WHERE no = {EDITED}", "another audience's partition"),
    (f"UPDATE mm_memory SET uses = 0 WHERE no = {EDITED}", "counts 0 uses, but the trail has 1"),
    (f"DELETE FROM mm_memory WHERE no = {EDITED}", "mm_ledger: it has rows for memory number 1"),
    (f"DELETE FROM mm_ledger WHERE memory_no = {EDITED}", "does not say how it was learned"),
    ("DELETE FROM mm_ledger WHERE action = 'edited'", "version 2 is not in the ledger"),
    ("DELETE FROM mm_ledger WHERE action = 'deleted'", "state is deleted, but the ledger says live"),
    ("UPDATE mm_ledger SET version = 5 WHERE action = 'edited'", "goes from version 1 to 5"),
    ("UPDATE mm_ledger SET action = 'tidied' WHERE action = 'edited'", "unknown action"),
    (f"UPDATE mm_ledger SET memory_no = {ERASED} WHERE action = 'edited'", "goes on after its erasure"),
    ("UPDATE mm_version SET text = 'Zanzibar has 99 seats' WHERE number = 2", "version 2 was changed"),
    (f"UPDATE mm_version SET text = 'Zanzibar' WHERE memory_no = {DELETED}", "version 1 was changed"),
    (f"UPDATE mm_version SET audience = 'org' WHERE memory_no = {EDITED}", "has other readers"),
    ("DELETE FROM mm_version WHERE number = 2", "version 2 is missing"),
    (f"DELETE FROM mm_version WHERE memory_no = {EDITED} AND number = 1", "version 1 is missing"),
    (f"UPDATE mm_version SET memory_no = {ERASED} WHERE number = 2", "erased, but its text or vector"),
    (
        f"UPDATE mm_vector SET memory_no = {ERASED} WHERE memory_no = {EDITED}",
        "erased, but its text or vector",
    ),
    ("UPDATE mm_vector SET data = substr(data, 1, 8)", "vector has the wrong size"),
    ("UPDATE mm_vector SET embedder = 'x/1', data = {nan}", "vector holds NaN"),
    ("UPDATE mm_partition SET revision = 0", "searches can miss it"),
    ("DELETE FROM mm_partition", "searches can miss it"),
]


@pytest.fixture
def used_store(open_store):
    store = open_store()
    store.workspace("acme").add_member("dana", teams=["sales"])
    dana = store.as_user("dana", "acme")
    edited, deleted, erased = dana.remember_many(["Zanzibar has 25 seats", "Zanzibar pays", "Zanzibar left"])
    dana.remember("Zanzibar renews", audience="team")
    dana.delete(deleted.id)
    dana.erase(erased.id)
    dana.recall(dana.edit(edited.id, "Zanzibar has 40 seats").text, k=1, response_id="r1")
    assert store.check() == []
    return store


def test_each_kind_of_tampering_is_reported_and_no_report_quotes_a_memory(database, used_store):
    sound = all_rows(used_store)
    nan = r"'\xffffffff'" if is_postgresql(database) else "x'ffffffff'"
    for statement, expected in TAMPERING:
        with direct_connection(database) as connection:
            connection.execute(statement.format(nan=nan))
        report = "\n".join(used_store.check())
        assert expected in report, statement
        assert "Zanzibar" not in report
        put_back(used_store, sound)


def test_a_dropped_table_column_or_index_is_reported(database, used_store):
    with direct_connection(database) as connection:
        connection.execute("DROP TABLE mm_paused")
        connection.execute("ALTER TABLE mm_ledger DROP COLUMN actor")
        connection.execute("DROP INDEX mm_memory_owner")

    assert sorted(used_store.check()) == [
        "mm_ledger: the column actor is missing",
        "mm_memory: the index mm_memory_owner is missing",
        "mm_paused: the table is missing",
    ]


@pytest.mark.parametrize("part", ["mm_version", "mm_memory_owner"])
def test_an_overwritten_page_of_a_sqlite_file_is_reported(tmp_path, part):
    path = tmp_path / "memory.db"
    with MemoryStore(path, HashedEmbedder()) as store:
        store.as_user("dana").remember("Zanzibar")
    with direct_connection(path) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [part]).fetchone()
        (size,) = connection.execute("PRAGMA page_size").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\x55" * size)

    with MemoryStore(path, HashedEmbedder()) as store:
        assert "damaged" in store.check()[0]
