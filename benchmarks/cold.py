"""The first recall of a new process, which builds the person's index from SQL."""

import statistics
from collections.abc import Iterator

from benchmarks import facts
from benchmarks.bench import PERSON, Bench
from benchmarks.fresh import in_fresh_process
from benchmarks.tables import Table, at_most


def run(bench: Bench) -> Iterator[Table]:
    size = bench.scaled(100_000)
    filled = bench.filled(size)
    fetches, recalls = [], []
    for question in facts.questions(filled.texts, bench.scaled(5, least=1)):
        fetches.append(in_fresh_process("fetchall", filled.floor))
        recalls.append(in_fresh_process("recall", filled.store, question, people=[PERSON]))
    if any(run["hits"] != 10 for run in recalls) or any(run["rows"] < size for run in fetches):
        raise RuntimeError("A cold run did not read the whole store.")
    ours, floor = (statistics.median(run["first_ms"] for run in runs) for runs in (recalls, fetches))
    peak = max(run["peak_mb"] for run in recalls)
    table = Table(
        f"A fresh process, {size:,} memories", ("Measure", "Store", "`fetchall()`", "Ratio", "Target")
    )
    table.add(
        "First recall (ms)", f"{ours:.0f}", f"{floor:.0f}", f"{ours / floor:.2f}×", at_most(ours / floor, 6)
    )
    table.add("Peak memory (MB)", f"{peak:.0f}", "", "", at_most(peak, 300, "{:g}"))
    yield table
