"""How much of brute force's top ten the fast path returns."""

from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks import facts
from benchmarks.bench import PERSON, Bench
from benchmarks.brute_force import BruteForce
from benchmarks.quality import holding
from benchmarks.tables import Table, at_least
from memory_manager import Embedder, HashedEmbedder, Memories, MemoryStore


def run(bench: Bench) -> Iterator[Table]:
    table = Table("Agreement with brute force", ("Facts", "Questions", "Overlap of the top 10", "Target"))

    def add(name: str, person: Memories, embedder: Embedder, texts: list[str], asked: Sequence[str]) -> None:
        exact = BruteForce(texts, embedder.embed(texts))
        shared = 0
        for question, vector in zip(asked, embedder.embed(asked), strict=True):
            best = {texts[row] for row in np.argpartition(exact.scores(question, vector), -10)[-10:]}
            shared += sum(hit.memory.text in best for hit in person.recall(question, k=10, min_score=0))
        overlap = shared / (10 * len(asked))
        table.add(f"{len(texts):,} {name}", str(len(asked)), f"{overlap:.3f}", at_least(overlap, 0.97))

    filled = bench.filled(bench.scaled(100_000))
    with MemoryStore(filled.store, HashedEmbedder()) as store:
        asked = facts.questions(filled.texts, bench.scaled(200))
        add("made up, hashed", store.as_user(PERSON), HashedEmbedder(), filled.texts, asked)
    if bench.conversations:
        texts = list(dict.fromkeys(fact for talk in bench.conversations for fact in talk.facts))
        asked = [question for talk in bench.conversations for question, _ in talk.questions]
        with bench.model_store() as store:
            add("from LoCoMo, MiniLM", holding(store, PERSON, texts), bench.model, texts, asked)
    yield table
