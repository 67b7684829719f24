"""Importing a file and exporting it again, at three sizes, each step in a process of its own."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.facts import facts
from benchmarks.tables import Table, at_most

_SIZES = (10_000, 50_000, 100_000)
_STEPS = ("import", "export")


def run(bench: Bench) -> Iterator[Table]:
    columns = (
        "Memories",
        "Import, CPU s",
        "Peak, MB",
        "JSON export, CPU s",
        "Peak, MB",
        "Import time a memory",
        "Target",
    )
    table = Table("Import of a mem0 file (hashed embedder)", columns)
    first = None
    for size in map(bench.scaled, _SIZES):
        file = bench.new_path().with_suffix(".json")
        rows = [
            {"id": n, "memory": text, "created_at": "2026-01-02T03:04:05Z"}
            for n, text in enumerate(facts(size))
        ]
        file.write_text(json.dumps({"results": rows}))
        command = [sys.executable, "-m", "benchmarks.importing", str(file)]
        root = Path(__file__).parent.parent
        brought, taken = (json.loads(subprocess.check_output([*command, step], cwd=root)) for step in _STEPS)
        first = first or brought[0] / size
        growth = brought[0] / size / first
        cells = (cell for seconds, peak in (brought, taken) for cell in (f"{seconds:.1f}", f"{peak:.0f}"))
        table.add(f"{size:,}", *cells, f"{growth:.2f}×", at_most(growth, 1.5))
    yield table


def _measure(file: Path, step: str) -> tuple[float, float]:
    from benchmarks.fresh import _peak_mb
    from memory_manager import HashedEmbedder, MemoryStore
    from memory_manager.transfer import import_memories, save_export

    with MemoryStore(file.with_suffix(".db"), HashedEmbedder()) as store:
        began = time.process_time()
        if step == "import":
            report = import_memories(store.as_user("dana"), file)
            assert report.added == len(report.rows)
        else:
            save_export(store.as_user("dana"), file.with_suffix(".out.json"))
        return time.process_time() - began, _peak_mb()


if __name__ == "__main__":
    print(json.dumps(_measure(Path(sys.argv[1]), sys.argv[2])))
