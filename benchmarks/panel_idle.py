"""What open panels cost a worker while nobody touches them."""

import time
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import psutil
from playwright.sync_api import Page

from benchmarks import facts
from benchmarks.bench import Bench
from benchmarks.panel_browser import chromium, open_page, server
from benchmarks.tables import Table, at_least, at_most
from memory_manager import HashedEmbedder, MemoryStore

_OPEN_MORE = Path(__file__).with_name("panel_idle.js").read_text()
# Long enough for every panel to check its login again, which it does once a minute.
_SECONDS = 70
_NEWS = "Written while the panel was open"


def run(bench: Bench) -> Iterator[Table]:
    people = [f"person-{number:03}" for number in range(bench.scaled(200, least=3))]
    path, items = bench.new_path(), facts.memories(facts.facts(bench.scaled(200)))
    with MemoryStore(path, HashedEmbedder()) as store:
        with patch("memory_manager.service.conflicts.comparison.after_write"):
            for person in people:
                store.as_user(person).import_memories(items)
        with (
            server("panel_app", BENCHMARK_DB=str(path), BENCHMARK_EMBEDDER="hashed") as app,
            chromium() as browser,
        ):
            tab = open_page(browser, f"{app.url}/?person={people[0]}", ".mm-text")
            tab.evaluate(_OPEN_MORE, [people[0], people[1:]])
            tab.wait_for_function("panels.every((panel) => panel.shown)")

            launcher = psutil.Process(app.pid)
            processes = [launcher, *launcher.children(recursive=True)]
            began, used = time.monotonic(), _cpu_seconds(processes)
            tab.wait_for_timeout(bench.scaled(_SECONDS, least=1) * 1000)
            seconds = time.monotonic() - began
            percent = 100 * (_cpu_seconds(processes) - used) / seconds
            memory = max(process.memory_info().rss for process in processes) / 2**20

            for person in people:
                store.as_user(person).remember(_NEWS, category="A first category")
            live = _count_live(tab, len(people))

    table = Table(
        f"{len(people)} open, idle panels of {len(items)} memories each, on one worker",
        ("Measure", "Value", "Target"),
    )
    table.add(f"Share of a core over {seconds:.0f} s", f"{percent:.1f}%", at_most(percent, 10, "{:g}%"))
    table.add("Panels that then show another process's write", str(live), at_least(live, len(people)))
    table.add("The worker's memory (MB)", f"{memory:.0f}")
    yield table


def _cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def _count_live(tab: Page, everyone: int) -> int:
    """Gives up before the next minute's check could be mistaken for a notice of the write."""
    deadline = time.monotonic() + 30
    while True:
        live: int = tab.evaluate("(news) => panels.filter(({shown}) => shown.includes(news)).length", _NEWS)
        live += tab.get_by_text(_NEWS, exact=True).count()
        if live == everyone or time.monotonic() > deadline:
            return live
        tab.wait_for_timeout(200)
