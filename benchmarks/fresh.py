"""Jobs that need a process of their own, for an honest first call and an honest peak of memory."""

import json
import resource
import sqlite3
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.timing import seconds


def in_fresh_process(
    job: str, path: Path, question: str = "", *, people: Sequence[str] = (), cache_mb: int | None = None
) -> dict[str, float]:
    order = json.dumps([job, str(path), question, list(people), cache_mb])
    command = [sys.executable, "-m", "benchmarks.fresh"]
    answer = subprocess.check_output(command, input=order, text=True, cwd=Path(__file__).parent.parent)
    figures: dict[str, float] = json.loads(answer)
    return figures


def _peak_mb() -> float:
    # On Linux, ru_maxrss starts from the parent's size.
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def _fetch_all(path: str) -> dict[str, float]:
    database = sqlite3.connect(path)
    began = seconds()
    rows = database.execute("SELECT no, text, vector FROM fact").fetchall()
    return {"first_ms": (seconds() - began) * 1000, "rows": len(rows)}


def _recall(path: str, question: str, people: list[str], cache_mb: int | None) -> dict[str, float]:
    from memory_manager import HashedEmbedder, MemoryStore

    options: dict[str, Any] = {} if cache_mb is None else {"cache_bytes": cache_mb * 10**6}
    with MemoryStore(path, HashedEmbedder(), **options) as store:
        began = seconds()
        hits = store.as_user(people[0]).recall(question, k=10, min_score=0)
        first = {"first_ms": (seconds() - began) * 1000, "first_peak_mb": _peak_mb()}
        for person in people:
            store.as_user(person).recall(question, k=10, min_score=0)
        return {**first, "hits": len(hits), "peak_mb": _peak_mb()}


if __name__ == "__main__":
    job, path, *details = json.load(sys.stdin)
    print(json.dumps(_fetch_all(path) if job == "fetchall" else _recall(path, *details)))
