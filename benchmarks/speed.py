"""One person's recall, remember and browse against the floor, with hashed vectors."""

from collections.abc import Iterator
from contextlib import closing
from itertools import count

from benchmarks import facts
from benchmarks.bench import PERSON, Bench
from benchmarks.floor import Floor
from benchmarks.tables import Table, at_most
from benchmarks.timing import medians
from memory_manager import HashedEmbedder, MemoryStore

# For each size, the most that an operation may cost, in floors.
_TARGETS: dict[int, dict[str, float]] = {
    10_000: {"recall": 2.5, "usage": 4, "remember": 3, "browse": 5},
    100_000: {"recall": 0.8, "remember": 3},
}
_MIXED = {"recall": 2, "usage": 4, "remember": 3, "browse": 4}
_NAMES = {
    "recall": "`recall(k=10)`",
    "usage": "`recall(k=10)`, recording usage",
    "browse": "`browse(query)`",
    "remember": "`remember`",
}


def run(bench: Bench) -> Iterator[Table]:
    table = Table("Speed (median ms)", ("Operation", "Memories", "Store", "Floor", "Ratio", "Target"))
    for nominal, targets in _TARGETS.items():
        size = bench.scaled(nominal)
        for name, (ours, floor) in _measure(
            bench, size, bench.scaled(400 if nominal == 10_000 else 120)
        ).items():
            verdict = at_most(ours / floor, targets[name]) if name in targets else ""
            table.add(
                _NAMES[name], f"{size:,}", f"{ours:.2f}", f"{floor:.2f}", f"{ours / floor:.2f}×", verdict
            )
    yield table

    size = bench.scaled(10_000)
    columns = ("Operation", "Store", "Floor", "Ratio", "Target")
    table = Table(f"Speed with {size:,} memories of mixed kinds", columns)
    for name, (ours, floor) in _measure(bench, size, bench.scaled(400), mixed=True).items():
        verdict = at_most(ours / floor, _MIXED[name])
        table.add(_NAMES[name], f"{ours:.2f}", f"{floor:.2f}", f"{ours / floor:.2f}×", verdict)
    yield table


def _measure(bench: Bench, size: int, samples: int, *, mixed: bool = False) -> dict[str, tuple[float, float]]:
    filled = bench.filled(size, mixed=mixed)
    questions = facts.questions(filled.texts, samples)
    known = set(filled.texts)
    new = [text for text in facts.facts(samples, seed=size) if text not in known]
    replies = map(str, count())
    with (
        MemoryStore(filled.store, HashedEmbedder()) as store,
        closing(Floor(filled.floor, HashedEmbedder())) as floor,
    ):
        person = store.as_user(PERSON)
        floor.load()
        person.browse("warm")
        recall, usage, search = medians(
            questions,
            lambda question: person.recall(question, k=10, min_score=0),
            lambda question: person.recall(question, k=10, min_score=0, response_id=next(replies)),
            floor.search,
        )
        browse, browse_floor = medians(facts.keystrokes(filled.texts, samples), person.browse, floor.search)
        remember, insert, remember_floor = medians(
            new, person.remember, lambda text: floor.add([text]), floor.search
        )
    filled.texts.extend(new)
    return {
        "recall": (recall, search),
        "usage": (usage, search),
        "browse": (browse, browse_floor),
        "remember": (remember, insert + remember_floor),
    }
