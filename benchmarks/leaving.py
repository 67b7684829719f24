"""Erasing the account of someone whose facts a team has relied on, at two sizes."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.bench import Bench
from benchmarks.facts import facts
from benchmarks.tables import Table, at_most
from benchmarks.timing import seconds
from memory_manager import HashedEmbedder, MemoryStore, NewMemory
from memory_manager.agent import Archivist

_SIZES = (300, 3_000)
_TEAMMATES = ("sam", "kim", "lee")
_FACTS_FOR_EACH_TURN = 10
_RUNS = 3


def run(bench: Bench) -> Iterator[Table]:
    small, large = map(bench.scaled, _SIZES)
    table = Table(
        "`erase_user` in a team", ("Teammates have", f"{small:,}, ms", f"{large:,}, ms", "Ratio", "Target")
    )
    for name, quotes in (("A trail and chat logs", False), ("Quotes too", True)):
        stores = [_team(bench, size, quotes) for size in (small, large)]
        runs = [[_erase(bench, store) for store in stores] for _ in range(_RUNS)]
        few, many = map(median, zip(*runs, strict=True))
        table.add(name, f"{few:.0f}", f"{many:.0f}", f"{many / few:.1f}×", at_most(many / few, 12))
    yield table


def _team(bench: Bench, size: int, quotes: bool) -> Path:
    """The leaver has shared `size` facts, and the others have as many, and as many labelled answers."""
    texts = facts(2 * size)
    with MemoryStore(path := bench.new_path(), HashedEmbedder()) as store:
        for user in ("dana", *_TEAMMATES):
            store.workspace().add_member(user, teams=["sales"])
        store.as_user("dana").remember_many(NewMemory(text=text, audience="team") for text in texts[:size])
        archivist = Archivist(store, agent="helper", past_conversations=quotes)
        for place, user in enumerate(_TEAMMATES):
            person = store.as_user(user)
            person.remember_many(texts[size + place :: len(_TEAMMATES)])
            for n in range(place, size, len(_TEAMMATES)):
                person.recall(texts[2 * n], k=3, response_id=f"r{n}", label=f"Ticket t{n}x from desk d{n}x")
                if n % _FACTS_FOR_EACH_TURN == 0:
                    context = archivist.prepare(
                        person, f"Is it so that {texts[2 * n]}?", conversation=f"c{n}"
                    )
                    archivist.observe(context, f"Yes, {texts[2 * n]}.", wait=True)
    return path


def _erase(bench: Bench, filled: Path) -> float:
    with MemoryStore(shutil.copyfile(filled, bench.new_path()), HashedEmbedder()) as store:
        began = seconds()
        store.erase_user("dana")
        return (seconds() - began) * 1000
