"""From a keystroke to the painted list, in Chromium, against a bare Reflex page."""

import random
import statistics
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks import facts
from benchmarks.bench import PERSON, Bench
from benchmarks.panel_browser import chromium, open_page, server
from benchmarks.tables import Table, at_most
from memory_manager import Embedder, HashedEmbedder, MemoryStore

_WATCH = Path(__file__).with_name("panel_keystroke.js").read_text()
_PANEL_ROWS = ".mm-results .mm-text"
_PAGE, _RELATED = 50, 5
_TURN = 10


@dataclass
class Typist:
    """One page, what its list should show for each query, and what typing into it has cost."""

    page: Page
    selector: str
    expected: Callable[[str], list[str]]
    times: list[float] = field(default_factory=list)
    frames: list[str] = field(default_factory=list)

    def type_last_key(self, query: str, pause_ms: float) -> None:
        box = self.page.locator("input").first
        box.focus()
        if box.input_value() != query[:-1]:
            box.fill(query[:-1])
            self.page.wait_for_function(
                "([selector, texts]) => [...document.querySelectorAll(selector)]"
                ".map((row) => row.textContent).join() === texts.join()",
                arg=[self.selector, self.expected(query[:-1])],
            )
        self.page.wait_for_timeout(pause_ms)
        self.page.evaluate(_WATCH, [self.selector, self.expected(query)])
        self.page.keyboard.press(query[-1])
        self.times.append(self.page.evaluate("keystroke"))
        self.frames.append(self.page.evaluate("wire.received.join('')"))


def run(bench: Bench) -> Iterator[Table]:
    texts = facts.facts(bench.scaled(10_000))
    with ExitStack() as stack:
        browser = stack.enter_context(chromium())
        floor = stack.enter_context(server("panel_floor"))
        bare_rows = facts.facts(_PAGE)
        bare = Typist(
            open_page(browser, floor.url, "li"), "li", lambda query: [f"{text} {query}" for text in bare_rows]
        )
        panels = {
            "hashed embedder": _panel(stack, browser, bench.new_path(), HashedEmbedder(), texts),
            "default model": _panel(stack, browser, bench.new_path(), bench.model, texts),
        }
        shown = panels["hashed embedder"].expected
        # A key that leaves the list as it was has nothing to time.
        typed = [q for q in facts.keystrokes(texts, bench.scaled(300)) if shown(q) != shown(q[:-1])]
        full = [at for at, query in enumerate(typed) if len(shown(query)) == _PAGE]
        _take_turns([bare, *panels.values()], typed)

    table = Table(
        f"Keystroke to painted list, {len(texts):,} memories",
        ("Page", "Keys", "Median (ms)", "90th percentile (ms)", "Ratio of medians", "Target"),
    )
    floor_ms = statistics.median(bare.times)
    table.add("Bare Reflex page, 50 rows", *_spread(bare.times))
    for name, panel in panels.items():
        ratio = statistics.median(panel.times) / floor_ms
        table.add(f"Panel, {name}", *_spread(panel.times), f"{ratio:.2f}×", at_most(ratio, 3))
        if times := [panel.times[at] for at in full]:
            ratio = statistics.median(times) / floor_ms
            table.add(
                "The same, keys that show a full page", *_spread(times), f"{ratio:.2f}×", at_most(ratio, 3)
            )
    yield table

    table = Table(
        "On the wire for one keystroke", ("Page", "Median (kB)", "Most (kB)", "Most rows", "Target")
    )
    table.add("Bare Reflex page, 50 rows", *_sizes(bare.frames), str(_PAGE))
    for name, panel in panels.items():
        rows = max(frame.count('"text":') for frame in panel.frames)
        verdict = at_most(rows, _PAGE + _RELATED, "{:g} (a page, and the related)")
        table.add(f"Panel, {name}", *_sizes(panel.frames), str(rows), verdict)
    yield table


def _panel(stack: ExitStack, browser: Browser, path: Path, embedder: Embedder, texts: list[str]) -> Typist:
    embedder.embed(["ready"])
    person = stack.enter_context(MemoryStore(path, embedder)).as_user(PERSON)
    person.remember_many(facts.memories(texts))
    kind = "hashed" if isinstance(embedder, HashedEmbedder) else "default"
    app = stack.enter_context(server("panel_app", BENCHMARK_DB=str(path), BENCHMARK_EMBEDDER=kind))

    def expected(query: str) -> list[str]:
        page = person.browse(query, related=False)
        paired = [memory.text for pair in page.conflicts for memory in (pair.first, pair.second)]
        return paired + [memory.text for memory in page.items if memory.text not in paired]

    return Typist(open_page(browser, f"{app.url}/?person={PERSON}", _PANEL_ROWS), _PANEL_ROWS, expected)


def _take_turns(typists: list[Typist], typed: list[str]) -> None:
    """The first turn is typed twice, once to warm up."""
    chance = random.Random(0)
    for number, start in enumerate([0, *range(0, len(typed), _TURN)]):
        for typist in typists:
            typist.page.bring_to_front()
            for query in typed[start : start + _TURN]:
                # A quick typist's gap, which also lands each key at another point between two frames.
                typist.type_last_key(query, chance.uniform(80, 120))
            if number == 0:
                typist.times, typist.frames = [], []


def _spread(times: list[float]) -> tuple[str, str, str]:
    slow = sorted(times)[int(len(times) * 0.9)]
    return str(len(times)), f"{statistics.median(times):.1f}", f"{slow:.1f}"


def _sizes(frames: list[str]) -> tuple[str, str]:
    sizes = [len(frame.encode()) / 1000 for frame in frames]
    return f"{statistics.median(sizes):.1f}", f"{max(sizes):.1f}"
