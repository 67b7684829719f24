import gc
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from memory_manager import (
    HashedEmbedder,
    Knowledge,
    NewMemory,
    NotAllowed,
    NotFound,
    Source,
    StoreUnavailable,
)
from memory_manager.domain.record import fingerprint
from memory_manager.search.index import PartitionIndex, View
from memory_manager.search.matching import match

on_sqlite = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


def stored_bytes(database):
    """Every byte of SQLite's files, or every row of PostgreSQL's tables."""
    if "://" not in database:
        return b"".join(path.read_bytes() for path in Path(database).parent.iterdir())
    with psycopg.connect(database) as connection:
        tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
        rows = [row for (name,) in tables.fetchall() for row in connection.execute(f"SELECT * FROM {name}")]
    return b"".join(
        value if isinstance(value, bytes) else str(value).encode() for row in rows for value in row
    )


def leave_traces(handle, word):
    """Returns a memory, and the bytes that must go with it."""
    texts = [f"{word}old has 25 seats", f"{word}new has 40 seats" + " and more" * 900]
    source = Source(label=f"{word}source", url=f"/{word}link")
    memory = handle.remember(texts[0], category=f"{word}category", source=source, key=f"{word}key")
    handle.recall(texts[0], k=1, response_id="r1", label=f"{word}label")
    handle.edit(memory.id, texts[1])
    marks = [fingerprint(handle.user, text).encode() for text in texts]
    stored = handle.store._core.embedding.vectors(texts)
    return memory, [word.encode(), *marks, *(vector.tobytes() for vector in stored)]


def indexed(word):
    """Whether any index in this process still knows a word."""
    gc.collect()
    indexes = [item for item in gc.get_objects() if type(item) is PartitionIndex]
    return bool(match([View(index, lambda facet: True) for index in indexes], word, now=0))


def test_erase_leaves_no_byte_while_other_connections_are_open(database, open_store, dana):
    bystander = open_store().as_user("sam", "acme")
    kept = bystander.remember("Sam's fact stays")
    memory, traces = leave_traces(dana, "zyzzyva")
    assert indexed("zyzzyva")
    assert all(trace in stored_bytes(database) for trace in (*traces[:3], traces[-1]))

    dana.erase(memory.id)

    remaining = stored_bytes(database)
    assert [trace for trace in traces if trace in remaining] == []
    assert not indexed("zyzzyva")
    assert [(entry.action, entry.actor, entry.text) for entry in dana.history(memory.id)] == [
        ("learned", "dana", None),
        ("edited", "dana", None),
        ("erased", "dana", None),
    ]
    assert dana.recalled_for("r1") == dana.usages(memory.id) == dana.recently_deleted() == []
    with pytest.raises(NotFound):
        dana.restore(memory.id)
    assert bystander.get(kept.id) == kept


@on_sqlite
def test_erase_reaches_the_copies_that_moving_rows_between_pages_leaves(database, open_store):
    """With this seed, secure_delete and a checkpoint alone leave a copy of the 102nd behind."""
    dana = open_store(embedder=HashedEmbedder(4), judge=lambda *_: None).as_user("d")
    chance = random.Random(3)
    saved = dana.remember_many(
        NewMemory(text=f"marker{n:03}x " + "y" * chance.randrange(900), key=f"marker{n:03}x")
        for n in range(150)
    )
    for memory in chance.sample(saved, 140)[:102]:
        dana.erase(memory.id)
        assert memory.key.encode() not in stored_bytes(database)


@on_sqlite
def test_an_erasure_that_a_reader_holds_up_says_so_and_is_finished_later(database, open_store):
    store = open_store(timeout=0.05)
    dana = store.as_user("dana")
    memory = dana.remember("zyzzyva")
    with closing(sqlite3.connect(database, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM mm_version").fetchall()
        with pytest.raises(StoreUnavailable, match="erasure is committed"):
            dana.erase(memory.id)
    assert dana.count() == 0
    assert b"zyzzyva" in stored_bytes(database)
    store.maintain()
    assert b"zyzzyva" not in stored_bytes(database)


def test_an_agent_cannot_erase(store, dana):
    with pytest.raises(NotAllowed):
        store.as_user("dana", "acme", agent="milky").erase(dana.remember("Tea").id)


def test_erasing_a_person_reaches_every_workspace_and_leaves_others_whole(database, store):
    for user in ("quillon", "sam"):
        store.workspace("acme").add_member(user, name=f"{user} name", teams=["sales"])
    leaver, sam = store.as_user("quillon", "acme"), store.as_user("sam", "acme")
    traces = [b"quillon"]
    for workspace in ("acme", "globex"):
        memory, left = leave_traces(store.as_user("quillon", workspace), "xylograph")
        traces += left
    store.as_user("quillon", "globex").delete(memory.id)
    leaver.remember("xylograph everywhere", scope="account")
    leaver.remember("xylograph for the team", audience="team")
    handed_on = leaver.remember("xylograph private draft")
    leaver.edit(handed_on.id, "Kickoff is in July")
    leaver.set_audience(handed_on.id, "team")
    leaver.transfer(handed_on.id, "sam")
    leaver.claim(handed_on.id)
    leaver.recall("kickoff", response_id="r2", label="xylograph chat")
    leaver.attach_knowledge("r2", [Knowledge(text="xylograph chunk")])
    leaver.pause()
    assert [(u.user, u.memories, u.workspaces) for u in store.users()] == [
        ("quillon", 3, ("acme", "globex")),
        ("sam", 1, ("acme",)),
    ]

    assert store.erase_user("quillon") == 4

    remaining = stored_bytes(database)
    assert [trace for trace in traces if trace in remaining] == []
    assert not indexed("xylograph")
    assert [summary.user for summary in store.users()] == ["sam"]
    assert [(m.text, m.reader_count) for m in sam.browse().items] == [("Kickoff is in July", 1)]
    assert [(entry.action, entry.actor) for entry in sam.history(handed_on.id)] == [
        ("learned", None),
        ("audience_changed", None),
        ("transferred", None),
    ]
    assert store.erase_user("quillon") == 0
    assert leaver.remember("A fresh start") == leaver.browse().items[0]
