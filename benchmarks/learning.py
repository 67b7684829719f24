"""What the Archivist learns, changes and obeys. Every case goes through `prepare` and `observe`."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import TypeVar

from benchmarks import chats, dialogues
from benchmarks.bench import DATA, Bench
from benchmarks.dialogues import Clock, Player
from benchmarks.tables import Table, Verdict, at_least, at_most, share
from memory_manager import MemoryStore
from memory_manager.agent import Archivist
from memory_manager.agent.understanding.close_reading.reader import CloseReader
from memory_manager.service.runtime.handles import model_supply

T = TypeVar("T")

_PERCENT = "{:.0%}"


def labelled_messages(name: str) -> list[tuple[bool, str]]:
    lines = (DATA / f"statements-{name}.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return [(label == "yes", message) for label, message in (line.split("\t") for line in lines)]


def run(bench: Bench) -> Iterator[Table]:
    clock, people = Clock(), count()
    bench.model.embed(["ready"])
    with MemoryStore(bench.new_path(), bench.model, clock) as store:
        archivist = Archivist(store, agent="Milky", model=bench.language_model)
        players = (Player(archivist, clock, f"person-{number}") for number in people)
        # A model costs money, and was not tuned on anything.
        names = ("held-out",) if bench.language_model else ("held-out", "tuning")
        tables = [_statements(bench, names, players), *_dialogues(bench, (*names, "misleading"), players)]
        tables.append(_chats(bench, players))
        if not CloseReader(model_supply(store)).is_ready():
            raise SystemExit("These would be the figures without close reading.")
        if problem := store.status().message:
            raise SystemExit(f"These would not be the model's figures. {problem}")
    yield from tables


def _some(bench: Bench, cases: list[T]) -> list[T]:
    return cases[:: max(len(cases) // bench.scaled(len(cases)), 1)]


def _statements(bench: Bench, names: tuple[str, ...], players: Iterator[Player]) -> Table:
    table = Table("Learning", ("Messages", "Facts learned", "Target", "Junk learned", "Target"))
    for name in names:
        kept: dict[bool, list[bool]] = {True: [], False: []}
        for (lasting, message), player in zip(_some(bench, labelled_messages(name)), players, strict=False):
            player.say(message)
            kept[lasting].append(bool(player.facts()))
        facts, junk = kept[True], kept[False]
        table.add(
            name.capitalize(),
            share(sum(facts), len(facts)),
            at_least(sum(facts) / len(facts), 0.85, _PERCENT) if name == "held-out" else "",
            share(sum(junk), len(junk)),
            at_most(sum(junk) / len(junk), 0.05, _PERCENT) if name == "held-out" else "",
        )
    return table


def _dialogues(bench: Bench, names: tuple[str, ...], players: Iterator[Player]) -> Iterator[Table]:
    table = Table(
        "Dialogues", ("Dialogues", "Right", "Target", "Wrongly deleted, replaced or kept", "Target")
    )
    by_kind = Table("Held-out dialogues by kind", ("Kind", "Right"))
    for name in names:
        cases = _some(bench, dialogues.read(DATA / f"dialogues-{name}.jsonl"))
        faults = [player.play(case) for case, player in zip(cases, players, strict=False)]
        right = Counter(case["kind"] for case, found in zip(cases, faults, strict=True) if not found)
        harmed = sum(any(fault.harmful for fault in found) for found in faults)
        held_out = name == "held-out"
        table.add(
            name.capitalize(),
            share(right.total(), len(cases)),
            at_least(right.total() / len(cases), 0.85, _PERCENT) if held_out else "",
            str(harmed),
            Verdict("none", not harmed) if held_out else "",
        )
        for kind, total in Counter(case["kind"] for case in cases).most_common() if held_out else ():
            by_kind.add(kind, f"{right[kind]} of {total}")
    yield from (table, by_kind)


def _chats(bench: Bench, players: Iterator[Player]) -> Table:
    totals = []
    for name in ("chats-plain-held-out.jsonl", "chats-held-out.jsonl"):
        cases = dialogues.read(DATA / name)
        cases = cases[: bench.scaled(len(cases), least=1)]
        totals.append(sum(map(chats.play, cases, players), Counter[str](chats=len(cases))))
    table = Table("Whole chats", ("Measure", "Ordinary", "Changes only implied"))
    for measure, part, whole in (
        ("Unchanged facts kept", "kept", "facts"),
        ("Changes that updated the old fact", "updated", "changes"),
        ("Changes left as a conflict with it", "asked", "changes"),
        ("Changes missed", "missed", "changes"),
        ("Changes of a fact that was never learned", "old not learned", "changes"),
        ("Messages that changed some other fact", "wrongly updated", "messages"),
        ("Messages that raised a needless conflict", "wrongly asked", "messages"),
        ("Messages with nothing lasting that left a memory", "junk", "idle"),
        ("Chats with no fault and no conflict left", "right", "chats"),
    ):
        table.add(measure, *(share(counts[part], counts[whole]) for counts in totals))
    return table
