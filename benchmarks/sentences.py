"""Recall among real sentences, whose few names and common words give keywords far less to go by."""

import inspect
from collections.abc import Iterator
from contextlib import closing
from itertools import cycle

from benchmarks.bench import PERSON, Bench
from benchmarks.floor import Floor
from benchmarks.tables import Table, at_most
from benchmarks.timing import medians
from memory_manager import HashedEmbedder, MemoryStore
from memory_manager.service.runtime import handles

_BATCH = 5_000
_QUESTIONS = 200


def run(bench: Bench) -> Iterator[Table]:
    if not bench.conversations:
        return
    observed = list(dict.fromkeys(fact for one in bench.conversations for fact in one.facts))
    asked = [question for one in bench.conversations for question, _ in one.questions]
    texts = [f"{text} {number}" for number, text in zip(range(bench.scaled(100_000)), cycle(observed))]
    with (
        MemoryStore(bench.new_path(), HashedEmbedder()) as store,
        closing(Floor(bench.new_path(), HashedEmbedder())) as floor,
    ):
        person = store.as_user(PERSON)
        for start in range(0, len(texts), _BATCH):
            person.remember_many(texts[start : start + _BATCH])
            floor.add(texts[start : start + _BATCH])
        person.recall("warm")
        questions = asked[:: max(1, len(asked) // _QUESTIONS)]
        ours, least = medians(questions, lambda text: person.recall(text, k=10, min_score=0), floor.search)
        person.browse("warm")
        size = handles.core_of(store).indexes.nbytes / 2**20
    allowed = inspect.signature(MemoryStore).parameters["cache_bytes"].default / 2**20
    table = Table(f"{len(texts):,} real sentences", ("Measure", "Store", "Floor", "Ratio", "Target"))
    ratio = ours / least
    table.add(
        "`recall(k=10)`, median ms", f"{ours:.2f}", f"{least:.2f}", f"{ratio:.2f}×", at_most(ratio, 0.6)
    )
    table.add("The index, MiB", f"{size:.0f}", "", "", at_most(size, allowed, "{:.0f}"))
    yield table
