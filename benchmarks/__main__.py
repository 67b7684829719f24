"""Run sections and print their tables as Markdown. Exits with 1 if a target is missed."""

import argparse
import os
import platform
import sqlite3
import sys
import tempfile
from contextlib import closing
from importlib import import_module, metadata
from pathlib import Path

from benchmarks.timing import PROCESSOR_TIME

# Each is a module with `run(bench)`, which yields tables.
STANDARD = (
    "quality",
    "conflicts",
    "learning",
    "conversations",
    "turn",
    "round_trips",
    "speed",
    "sentences",
    "many",
    "leaving",
    "overlap",
    "tenants",
    "cold",
    "panel",
    "panel_idle",
)
OPTIONAL = ("importing", "languages", "peers")


def _arguments(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "sections",
        nargs="*",
        help=f"any of {', '.join(STANDARD)} (the default is all of these), or {', '.join(OPTIONAL)}",
    )
    parser.add_argument("--locomo", type=Path, help="LoCoMo's JSON file; without it, its rows are left out")
    parser.add_argument("--model", help="for `learning`: a Pydantic AI model's name, to score it")
    parser.add_argument("--embedder", help="for `languages`: another multilingual model's name")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies every size; targets need 1")
    parser.add_argument(
        "--processor-time",
        action="store_true",
        help="for a busy machine: time the store by processor, which leaves out waiting for the disk",
    )
    arguments = parser.parse_args(argv)
    if unknown := [name for name in arguments.sections if name not in STANDARD + OPTIONAL]:
        parser.error(f"there is no section called {unknown[0]}")
    if arguments.locomo and not arguments.locomo.is_file():
        parser.error(f"{arguments.locomo} is not a file")
    if not 0 < arguments.scale <= 100:
        parser.error("--scale must be above 0 and at most 100")
    return arguments


def _machine() -> str:
    processor = platform.processor() or platform.machine()
    if (listing := Path("/proc/cpuinfo")).exists():
        names = (line for line in listing.read_text().splitlines() if line.startswith("model name"))
        processor = next((line.split(":", 1)[1].strip() for line in names), processor)
    return (
        f"{processor}, {os.cpu_count()} cores (one used), Python {platform.python_version()}, "
        f"SQLite {sqlite3.sqlite_version}, faiss-cpu {metadata.version('faiss-cpu')}"
    )


def main(argv: list[str] | None = None) -> int:
    arguments = _arguments(argv)
    from benchmarks.bench import Bench

    if arguments.processor_time:
        os.environ[PROCESSOR_TIME] = "1"
    print(f"{_machine()}; {'processor' if os.environ.get(PROCESSOR_TIME) else 'elapsed'} time")
    if arguments.scale != 1:
        print("The targets for time and memory are set for --scale 1, and mean nothing at this size.")
    missed = False
    with (
        tempfile.TemporaryDirectory(prefix="memory-benchmarks-") as folder,
        closing(
            Bench(Path(folder), arguments.locomo, arguments.scale, arguments.model, arguments.embedder)
        ) as bench,
    ):
        for name in arguments.sections or STANDARD:
            for table in import_module(f"benchmarks.{name}").run(bench):
                print(f"\n{table.markdown()}", flush=True)
                missed |= table.missed
    return int(missed and arguments.scale == 1)


if __name__ == "__main__":
    # Before NumPy and FAISS load, so that the floor and the store both get one thread.
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    sys.exit(main())
