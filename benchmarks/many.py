"""Deleting, restoring and erasing a selection, at two sizes."""

from collections.abc import Callable, Iterator
from statistics import median

from benchmarks.bench import Bench
from benchmarks.facts import facts
from benchmarks.tables import Table, at_most
from benchmarks.timing import seconds
from memory_manager import HashedEmbedder, Memories, MemoryStore

_SIZES = (1_000, 10_000)
_RUNS = 3


def run(bench: Bench) -> Iterator[Table]:
    small, large = map(bench.scaled, _SIZES)
    runs = [(_measure(bench, small), _measure(bench, large)) for _ in range(_RUNS)]
    table = Table("Many at once", ("Step", f"{small:,}, ms", f"{large:,}, ms", "Ratio", "Target"))
    for step in runs[0][0]:
        few, many = (median(pair[side][step] for pair in runs) for side in (0, 1))
        table.add(step, f"{few:.0f}", f"{many:.0f}", f"{many / few:.1f}×", at_most(many / few, 12))
    yield table


def _measure(bench: Bench, size: int) -> dict[str, float]:
    with MemoryStore(bench.new_path(), HashedEmbedder()) as store:
        dana = store.as_user("dana")
        ids = [memory.id for memory in dana.remember_many(facts(size))]
        dana.browse()
        both = _until_shown(dana, dana.delete_many, ids) + _until_shown(dana, dana.restore_many, ids)
        return {
            "`delete_many`, then `restore_many`": both,
            "`erase_many`": _until_shown(dana, dana.erase_many, ids),
        }


def _until_shown(person: Memories, act: Callable[[list[str]], object], ids: list[str]) -> float:
    """With the next page, for which the index has to catch up."""
    began = seconds()
    act(ids)
    person.browse()
    return (seconds() - began) * 1000
