"""Whether other people's memories cost one person anything: time, results or memory."""

import statistics
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from benchmarks import facts
from benchmarks.bench import Bench
from benchmarks.fresh import in_fresh_process
from benchmarks.tables import Table, at_least, at_most
from benchmarks.timing import medians, seconds
from memory_manager import HashedEmbedder, MemoryStore

_SMALL_CACHE_MB = 16


def run(bench: Bench) -> Iterator[Table]:
    people, each = bench.scaled(500, least=5), bench.scaled(200)
    names = [f"person-{number}" for number in range(people)]
    # Everyone holds the same facts: the worst case for a store that filters after searching.
    texts = facts.facts(each)
    items, questions = facts.memories(texts), facts.questions(texts, bench.scaled(600))
    crowded, alone, one = bench.new_path(), bench.new_path(), names[people // 2]
    with MemoryStore(crowded, HashedEmbedder()) as many, MemoryStore(alone, HashedEmbedder()) as single:
        # Looking for conflicts would be most of the set-up time, and nothing measured here.
        with patch("memory_manager.service.conflicts.comparison.after_write"):
            single.as_user(one).import_memories(items)
            for name in names:
                many.as_user(name).import_memories(items)
        answers = [(name, many.as_user(name).recall(questions[0], k=10, min_score=0)) for name in names]
        whole = sum([hit.memory.owner for hit in hits] == [name] * 10 for name, hits in answers)
        warm = medians(
            questions,
            lambda question: many.as_user(one).recall(question, k=10, min_score=0),
            lambda question: single.as_user(one).recall(question, k=10, min_score=0),
        )
    firsts = [
        [_first_recall(path, one, question) for path in (crowded, alone)] for question in questions[:15]
    ]
    cold = [statistics.median(times) for times in zip(*firsts, strict=True)]

    table = Table(
        f"{people} people with {each} facts each", ("Measure", "Among all", "Alone", "Ratio", "Target")
    )
    for name, (among, apart) in (("warm", warm), ("cold", cold)):
        verdict = at_most(among / apart, 1.5) if name == "warm" else ""
        table.add(f"`recall`, {name} (ms)", f"{among:.2f}", f"{apart:.2f}", f"{among / apart:.2f}×", verdict)
    table.add("People who get 10 results, all their own", str(whole), "", "", at_least(whole, people))
    yield table

    table = Table(
        f"Memory of a process that recalls for all {people}",
        ("`cache_bytes` (MB)", "Peak (MB)", "Growth after the first person (MB)", "Target"),
    )
    for limit in (_SMALL_CACHE_MB, 128):
        used = in_fresh_process("recall", crowded, questions[0], people=names, cache_mb=limit)
        growth = used["peak_mb"] - used["first_peak_mb"]
        # The limit is on the indexes. A quarter more allows for the allocator and SQLite's page cache.
        table.add(
            str(limit), f"{used['peak_mb']:.0f}", f"{growth:.0f}", at_most(growth, limit * 1.25, "{:g}")
        )
    yield table


def _first_recall(path: Path, person: str, question: str) -> float:
    with MemoryStore(path, HashedEmbedder()) as store:
        began = seconds()
        store.as_user(person).recall(question, k=10, min_score=0)
        return (seconds() - began) * 1000
