"""Reads that run while memories are written, narrowed and erased."""

import threading
from contextlib import suppress

import numpy as np
import pytest
from sqlalchemy import event

from memory_manager import HashedEmbedder, NotFound
from tests.durability.contents import all_rows, put_back, texts
from tests.durability.workers import in_threads

READS = {
    "browse": lambda person, _: person.browse("northfield"),
    "recall": lambda person, _: person.recall("Northfield seats", min_score=0, response_id="r2"),
    "get": lambda person, id_: person.get(id_),
    "history": lambda person, id_: person.history(id_),
    "usages": lambda person, id_: person.usages(id_),
    "recalled_for": lambda person, _: person.recalled_for("r1"),
    "conflicts": lambda person, _: person.conflicts(),
    "requests": lambda person, _: person.requests(),
    "recently_deleted": lambda person, _: person.recently_deleted(),
}


def narrow_and_confide(dana, memory_id):
    dana.set_audience(memory_id, "me")
    dana.edit(memory_id, "Northfield Dental is CONFIDENTIAL")


INTERRUPTIONS = {
    "narrow_and_confide": narrow_and_confide,
    "erase": lambda dana, memory_id: dana.erase(memory_id),
    "erase_user": lambda dana, _: dana.store.erase_user("dana"),
}


@pytest.mark.parametrize("interruption", INTERRUPTIONS)
def test_a_write_between_any_two_statements_of_a_read_breaks_nothing_and_leaks_nothing(
    store, open_store, interruption
):
    for user in ("dana", "sam"):
        store.workspace("acme").add_member(user)
    dana, sam = open_store().as_user("dana", "acme"), store.as_user("sam", "acme")
    shared = dana.remember("Northfield Dental has 25 seats", audience="org", key="seats")
    own = sam.remember("Northfield Dental has 40 seats", key="seats")
    sam.recall("Northfield seats", response_id="r1")
    sam.claim(shared.id)
    before, remaining = all_rows(store), [0]

    @event.listens_for(store._core.database._engine, "before_cursor_execute")
    def interrupt(_connection, _cursor, statement, *_):
        remaining[0] -= 1
        if remaining[0] >= 0 and statement.startswith("BEGIN"):
            remaining[0] = 1_000  # No other write can land inside a transaction.
        elif remaining[0] == 0:
            INTERRUPTIONS[interruption](dana, shared.id)

    faults = []
    for name, read in READS.items():
        for n in range(1, 30):
            remaining[0], result = n, None
            with suppress(NotFound):
                result = read(sam, shared.id)
            interrupted, remaining[0] = remaining[0] <= 0, 0
            if not interrupted:
                break
            faults += [(name, n, sign) for sign in ("CONFIDENTIAL", "text=''") if sign in repr(result)]
            assert texts(sam) == [own.text], (name, n)
            put_back(store, before)
        assert n > 1
    assert faults == []


def test_threads_that_search_never_see_what_was_erased_before_they_began(store, dana):
    anchor = dana.remember("Northfield Dental is the anchor")
    erased, finished = set(), threading.Event()

    def write():
        try:
            for number in range(12):
                memory = dana.remember(f"Northfield Dental has note n{number}")
                assert memory.text in texts(dana)
                dana.edit(memory.id, f"Northfield Dental has note m{number}")
                dana.erase(memory.id)
                erased.add(memory.id)
        finally:
            finished.set()

    def search(number):
        searches = 0
        while not finished.wait(0.002):
            gone = set(erased)
            hits = dana.recall("Northfield Dental", min_score=0, response_id=f"r{number}.{searches}")
            for found in ([hit.memory for hit in hits], dana.browse("north").items):
                ids = [memory.id for memory in found]
                assert ids.count(anchor.id) == 1
                assert gone.isdisjoint(ids)
                assert all(memory.text for memory in found)
            searches += 1
        return searches

    _, *searches = in_threads(4, lambda number: search(number) if number else write())

    assert dana.get(anchor.id).uses == sum(searches) > 0


class Flaky(HashedEmbedder):
    """Of every three calls, one raises and one returns NaN."""

    calls, broken = 0, True

    def embed(self, texts):
        self.calls += 1
        if self.broken and self.calls % 3 == 0:
            raise RuntimeError("out of memory")
        return super().embed(texts) * (np.nan if self.broken and self.calls % 3 == 1 else 1)


def test_an_embedder_that_fails_now_and_then_under_many_threads_loses_nothing(store, open_store):
    dana = open_store(embedder=(embedder := Flaky())).as_user("dana")

    def work(thread):
        for number in range(4):
            memory = dana.remember(f"Draft d{thread}x{number}")
            edited = dana.edit(memory.id, f"Final f{thread}x{number}")
            assert dana.recall(edited.text, k=1)[0].memory.id == memory.id

    in_threads(4, work)
    embedder.broken = False
    store.maintain()

    rows = all_rows(store)
    current = {row["memory_no"]: row["text"] for row in rows["mm_version"]}
    assert len(rows["mm_vector"]) == len(current) == 16
    for row in rows["mm_vector"]:
        [expected] = HashedEmbedder().embed([current[row["memory_no"]]])
        assert np.frombuffer(row["data"], np.float32) @ expected == pytest.approx(np.linalg.norm(expected))
